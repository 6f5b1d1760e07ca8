//! `array[index] = result` as rows over the index's values.

use crate::constraints::rows::{Builder, Sum};
use crate::kernel::View;

impl Builder<'_> {
    pub fn element(&mut self, index: View, array: &[View], result: View) {
        if !self.are_small(&[index]) {
            return;
        }
        let entry = |at: i64| Some((index.equals(at), *array.get(usize::try_from(at).ok()?)?));
        let choices: Vec<_> = self.domains.values(index).filter_map(entry).collect();
        let is_constant = choices.iter().all(|choice| self.domains.is_fixed(choice.1));
        for sign in if is_constant { &[1][..] } else { &[1, -1] } {
            let turn = |view: View| if *sign > 0 { view } else { -view };
            let mut excess = Sum::default().plus(-1, &self.view(turn(result)));
            for &(is_chosen, entry) in &choices {
                excess = excess.plus(self.domains.min(turn(entry)), &self.atom(is_chosen));
                if !self.domains.is_fixed(entry) && self.domains.size(entry) <= 2 {
                    self.ordered(turn(entry), turn(result), is_chosen);
                }
            }
            self.add(excess, is_constant);
        }
    }
}
