//! Sharpens comparisons of two variables that an allDifferent keeps apart: `x ≤ y` is `x < y`.
//!
//! That is how the Booleans of `x < y` and `y < x` are found to be each other's negation.

use rustc_hash::FxHashMap;

use super::cliques::as_difference;
use super::index::Lists;
use super::{Presolver, is_live};
use crate::compile::Step;
use crate::flat::{Atom, Primitive, VarId};

/// How many of a variable's allDifferent constraints are consulted.
const MOST_GROUPS: usize = 8;

impl Presolver<'_> {
    pub(super) fn use_distinctness(&mut self) -> Step {
        let differences: Vec<_> = (self.constraints.iter().enumerate())
            .filter(|(_, posted)| is_live(posted))
            .filter_map(|(at, posted)| Some((at, as_difference(posted.primitive.linear()?)?)))
            .collect();
        if differences.is_empty() {
            return Ok(());
        }
        let (mut groups, mut offsets) =
            (Lists::default(), FxHashMap::<(usize, VarId), _>::default());
        for (at, posted) in self.constraints.iter().enumerate() {
            if let (Atom::TRUE, Primitive::AllDifferent { terms, except }) =
                (posted.guard, &posted.primitive)
                && except.is_empty()
            {
                self.pace.spend(terms.len())?;
                for term in terms.iter().filter(|term| !term.signed.is_negated()) {
                    groups.push(term.var().index(), at);
                    offsets.insert((at, term.var()), i128::from(term.offset));
                }
            }
        }
        for (at, (x, y, constant)) in differences {
            self.pace.spend(2)?;
            let gap = |group| Some(offsets.get(&(group, y))? - offsets[&(group, x)]);
            if groups.get(x.index()).take(MOST_GROUPS).any(|g| gap(g) == Some(constant.into())) {
                self.rule_out_equality(at);
            }
        }
        self.revise_all()
    }

    fn rule_out_equality(&mut self, at: usize) {
        let guard = self.constraints[at].guard;
        match self.remove(at).primitive {
            Primitive::LinearLe(mut linear) => {
                linear.constant -= 1;
                self.add(guard, Primitive::LinearLe(linear));
            }
            Primitive::LinearEq(_) => self.add_clause([!guard]),
            _ => {}
        }
    }
}
