//! Posting the constraints that count: cardinality, bin packing and the number of distinct values.

use crate::IntSet;
use crate::constraints::Poster;
use crate::constraints::all_different::MOST_LITERALS;
use crate::constraints::linear::pseudo_boolean::PseudoBoolean;
use crate::kernel::{Atom, View};

impl Poster<'_> {
    pub(super) fn cardinality(&mut self, terms: &[View], counts: &[(i64, View)]) {
        for &(value, count) in counts {
            self.pseudo_boolean(terms.iter().map(|term| (1, term.equals(value))), count);
        }
        // Implied: the counts share the terms between them.
        let mut counts = counts.to_vec();
        counts.sort_unstable();
        counts.dedup_by_key(|count| count.0);
        let counted: IntSet = counts.iter().map(|count| count.0).collect();
        let is_covered = |&&term: &&View| self.members(term).difference(&counted).is_empty();
        let covered = terms.iter().filter(is_covered).count() as i64;
        self.sum_at_most(counts.iter().map(|count| (1, count.1)), terms.len() as i64);
        self.sum_at_most(counts.iter().map(|count| (-1, count.1)), -covered);
        if counts.iter().map(|count| i128::from(self.min(count.1))).sum::<i128>()
            >= terms.len() as i128
        {
            terms.iter().for_each(|&term| self.restrict(term, &counted));
        }
    }

    pub(super) fn bin_packing(&mut self, items: &[(View, i64)], loads: &[View]) {
        for &(bin, _) in items {
            self.restrict(bin, &(0..=loads.len() as i64 - 1).into());
        }
        for (at, &load) in (0..).zip(loads) {
            self.pseudo_boolean(items.iter().map(|&(bin, size)| (size, bin.equals(at))), load);
        }
        // Implied: every item is in some bin.
        if let Ok(total) = items.iter().map(|item| i128::from(item.1)).sum::<i128>().try_into() {
            self.sum_equals(loads.iter().map(|&load| (1, load)), total);
        }
    }

    /// Counts the values that some term takes or, if they are too many, the terms that differ from
    /// all before them.
    pub(super) fn distinct_values(&mut self, terms: &[View], result: View) {
        let count = terms.len() as u64;
        let mut counted = Vec::new();
        if self.total_size(terms) <= (count * count.max(64)).min(4 * MOST_LITERALS) {
            let uses =
                |&term: &View| self.values(term).map(move |value| (value, term.equals(value)));
            let mut uses: Vec<_> = terms.iter().flat_map(uses).collect();
            uses.sort_unstable();
            for users in uses.chunk_by(|a, b| a.0 == b.0) {
                counted
                    .push(self.disjunction(&users.iter().map(|user| user.1).collect::<Vec<_>>()));
            }
        } else {
            for (i, &term) in terms.iter().enumerate() {
                let repeats: Vec<_> =
                    terms[..i].iter().map(|&other| self.equality(term, other)).collect();
                counted.push(!self.disjunction(&repeats));
            }
        }
        self.pseudo_boolean(counted.into_iter().map(|atom| (1, atom)), result);
        self.restrict(result, &(count.min(1) as i64..=count as i64).into());
        if self.max(result) >= count as i64 {
            self.when(result.at_least(count as i64)).all_different(terms, &IntSet::default());
        }
    }

    fn equality(&mut self, a: View, b: View) -> Atom {
        let equal = self.new_bool();
        self.with_guard(equal).sum_equals([(1, a), (-1, b)], 0);
        self.with_guard(!equal).sum_differs([(1, a), (-1, b)], 0);
        equal
    }

    /// The weights of the atoms that hold add up to the total.
    fn pseudo_boolean(&mut self, items: impl Iterator<Item = (i64, Atom)>, total: View) {
        let items: Vec<_> = items.filter(|item| !self.is_false(item.1)).collect();
        if items.iter().map(|item| i128::from(item.0).abs()).sum::<i128>() < 1 << 62 {
            let propagator = PseudoBoolean::new(self, &items, total);
            return self.propagator(propagator);
        }
        // Each item gets a variable of its own, since merged weights could overflow.
        let mut terms = vec![(-1, total)];
        for (weight, atom) in items {
            let holds = self.new_var(0..=1);
            self.always().clause([!atom, holds.at_least(1)]);
            self.always().clause([atom, holds.at_most(0)]);
            terms.push((weight, holds));
        }
        self.sum_equals(terms, 0);
    }
}

#[cfg(test)]
mod tests {
    use crate::constraints::harness::{self, Case, Values};
    use crate::flat::Primitive;
    use crate::{IntSet, MAX_VALUE};

    fn term(case: &mut Case) -> crate::kernel::View {
        if case.rng.chance(0.15) { case.wild_view() } else { case.view_in(-1..=2) }
    }

    #[test]
    fn cardinality_agrees_with_its_meaning() {
        harness::check(|case| {
            let value = |case: &mut Case| [case.between(-1, 2), MAX_VALUE][case.up_to(8) / 8];
            let counts: Vec<_> = (0..case.up_to(3)).map(|_| (value(case), term(case))).collect();
            let terms: Vec<_> = (0..case.up_to(4)).map(|_| term(case)).collect();
            (
                Primitive::Cardinality { terms: terms.clone(), counts: counts.clone() },
                move |v: &Values| {
                    let uses =
                        |value: i64| terms.iter().filter(|&&x| v.of(x) == value.into()).count();
                    counts.iter().all(|&(value, count)| v.of(count) == uses(value) as i128)
                },
            )
        });
    }

    #[test]
    fn bin_packing_agrees_with_its_meaning() {
        harness::check(|case| {
            let load = |c: &mut Case| if c.rng.chance(0.2) { c.wild_view() } else { c.var(-1..=4) };
            let loads: Vec<_> = (0..case.up_to(3)).map(|_| load(case)).collect();
            let size = |case: &mut Case| match case.up_to(20) {
                0 => MAX_VALUE,
                1 => -MAX_VALUE,
                _ => case.between(-1, 3),
            };
            let items: Vec<_> = (0..case.up_to(4)).map(|_| (term(case), size(case))).collect();
            (
                Primitive::BinPacking { items: items.clone(), loads: loads.clone() },
                move |v: &Values| {
                    let within = |bin| items.iter().filter(move |item| v.of(item.0) == bin);
                    let size = |bin| within(bin).map(|item| i128::from(item.1)).sum::<i128>();
                    items.iter().all(|item| (0..loads.len() as i128).contains(&v.of(item.0)))
                        && (0..).zip(&loads).all(|(bin, &load)| v.of(load) == size(bin))
                },
            )
        });
    }

    #[test]
    fn the_number_of_values_agrees_with_its_meaning() {
        harness::check(|case| {
            let result = case.view_in(-1..=4);
            let terms: Vec<_> = match case.up_to(20) {
                0 => vec![case.var(-60..=70), term(case)],
                _ => (0..case.up_to(4)).map(|_| term(case)).collect(),
            };
            (Primitive::DistinctValues { terms: terms.clone(), result }, move |v: &Values| {
                terms.iter().map(|&x| v.of(x) as i64).collect::<IntSet>().size() as i128
                    == v.of(result)
            })
        });
    }
}
