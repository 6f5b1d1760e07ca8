//! Inverse functions as rows: `f[i] = j` and `g[j] = i` are equally true.

use crate::constraints::rows::Builder;
use crate::kernel::View;

impl Builder<'_> {
    pub fn inverse(&mut self, f: &[View], g: &[View]) {
        if !self.are_small(f) || !self.are_small(g) {
            return;
        }
        for (i, &forth) in (0..).zip(f) {
            for (j, &back) in (0..).zip(g) {
                let difference = self.atom(forth.equals(j)).plus(-1, &self.atom(back.equals(i)));
                self.add(difference, true);
            }
        }
    }
}
