//! `result ≤ max(terms)`: some term reaches the result. Edges keep each term at or below it.
//!
//! ```
//! use cp_core::{Expr, Model, Options, trace};
//! let mut model = Model::new();
//! let (x, y, z) = (model.int(1..=4), model.int(1..=9), model.int(1..=5));
//! let greatest = model.int(1..=9);
//! model.post(Expr::max([x, y, z]).equals(greatest));
//! model.post((greatest + z).at_least(11));
//! let domains = trace::propagate(&model, Options::new())?.expect("there is no limit");
//! assert_eq!(domains[1], (6..=9).into()); // Only y can reach 6.
//! # Ok::<(), cp_core::Error>(())
//! ```

use crate::kernel::{
    Atom, Context, Past, Priority, Propagation, Propagator, Rule, Subscriptions, View,
};

pub(crate) struct Maximum {
    terms: Box<[View]>,
    result: View,
    /// The two terms that had the greatest maxima when last searched for. There are at least two.
    leaders: [usize; 2],
}

const CEILING: Rule = Rule::new("maximum-ceiling", "no term can go further, so the extreme cannot");
const SOLE: Rule = Rule::new("maximum-sole", "only one term can still reach the extreme");

impl Maximum {
    pub fn new(terms: Vec<View>, result: View) -> Self {
        Self { terms: terms.into(), result, leaders: [0, 1] }
    }
}

impl Propagator for Maximum {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.terms.iter().for_each(|&term| on.max_change(term));
        on.min_change(self.result);
    }

    fn propagate(&mut self, cx: &mut Context) -> Propagation {
        let [first, second] = self.leaders.map(|i| cx.max(self.terms[i]));
        if first >= cx.max(self.result) && second >= cx.min(self.result) {
            return Ok(());
        }
        let mut top = [(i64::MIN, 0); 2];
        for (i, &term) in self.terms.iter().enumerate() {
            let max = cx.max(term);
            if max > top[1].0 {
                top = if max > top[0].0 { [(max, i), top[0]] } else { [top[0], (max, i)] };
            }
        }
        self.leaders = top.map(|(_, i)| i);
        cx.remove_above(self.result, top[0].0, CEILING.lazily(self.terms.len()))?;
        if top[1].0 < cx.min(self.result) {
            cx.remove_below(self.terms[top[0].1], cx.min(self.result), SOLE.lazily(top[0].1))?;
        }
        Ok(())
    }

    fn explain(&self, cue: u32, then: &Past, because: &mut Vec<Atom>) {
        let others = self.terms.iter().enumerate().filter(|&(i, _)| i != cue as usize);
        let ceiling = match self.terms.get(cue as usize) {
            None => -then.needed_min(-self.result),
            Some(&sole) => {
                let above = others.clone().map(|(_, &term)| then.max(term) + 1);
                let free = then.root_min(self.result).min(then.min(self.result));
                let floor = above.fold(then.needed_min(sole).max(free), i64::max);
                because.push(self.result.at_least(floor));
                floor - 1
            }
        };
        because.extend(others.map(|(_, term)| term.at_most(ceiling)));
    }

    fn priority(&self) -> Priority {
        if self.terms.len() <= 3 { Priority::Constant } else { Priority::Linear }
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::constraints::harness::{self, Values};
    use crate::flat::Primitive;
    harness::check(|case| {
        let result = case.wild_view();
        let terms: Vec<_> = (0..=case.up_to(3)).map(|_| case.wild_view()).collect();
        (Primitive::Max { terms: terms.clone(), result }, move |v: &Values| {
            terms.iter().map(|&term| v.of(term)).max() == Some(v.of(result))
        })
    });
}
