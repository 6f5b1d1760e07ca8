//! Posting the constraints that list their solutions: tables and automata.

mod automaton;
mod compact_table;
mod diagram;
mod layered_graph;
mod rows;

use self::automaton::StateSets;
use self::compact_table::CompactTable;
use self::diagram::Diagram;
use self::layered_graph::LayeredGraph;
use crate::constraints::Poster;
use crate::kernel::View;
use crate::{Automaton, Strength, Table};

/// Under learning, a diagram with up to this many arcs becomes clauses.
const MOST_ENCODED_ARCS: usize = 50_000;
/// An automaton is unrolled into a diagram of up to this many edges, at about 50 bytes each.
const MOST_UNROLLED_EDGES: u64 = 1_500_000;
/// A compact table keeps a bit for each pair of a row and a value, up to this many.
const MOST_TABLE_BITS: u64 = 1 << 28;

impl Poster<'_> {
    pub(super) fn table(&mut self, terms: &[View], table: &Table, allowed: bool) {
        let fits =
            |row: &&[i64]| terms.iter().zip(*row).all(|(&x, &value)| self.contains(x, value));
        let mut rows: Vec<&[i64]> = table.0.iter().map(|row| &row[..]).filter(fits).collect();
        rows.sort_unstable();
        rows.dedup();
        if allowed { self.allow(terms, &rows) } else { self.forbid(terms, &rows) }
    }

    pub(super) fn regular(&mut self, terms: &[View], automaton: &Automaton) {
        let most =
            if self.has_room_for(MOST_UNROLLED_EDGES, u64::MAX) { MOST_UNROLLED_EDGES } else { 16 };
        if let Ok(diagram) = Diagram::of_automaton(automaton, terms, self, most as usize) {
            self.diagram(terms, diagram);
        } else if let Some(propagator) = StateSets::new(self, terms, automaton) {
            self.propagator(propagator);
        } else {
            let automaton = automaton.clone();
            self.check_only(terms, move |values| {
                let end =
                    values.iter().try_fold(automaton.start, |state, &v| automaton.step(state, v));
                end.is_some_and(|state| automaton.accept.contains(state))
            });
        }
    }

    fn allow(&mut self, terms: &[View], rows: &[&[i64]]) {
        if let [a, b] = *terms
            && self.learns()
        {
            return self.pairs(a, b, rows.iter().map(|row| (row[0], row[1])));
        }
        let column = |at: usize| rows.iter().map(|row| row[at]).collect::<crate::IntSet>();
        let columns: Vec<_> = (0..terms.len()).map(column).collect();
        let bits = columns.iter().map(|values| values.size() * rows.len() as u64).sum::<u64>();
        let is_compact = rows.len() > 1 && bits <= MOST_TABLE_BITS;
        if self.learns() || !is_compact {
            let diagram = Diagram::of_rows(rows);
            if !is_compact || diagram.as_ref().is_some_and(|d| d.arc_count() <= MOST_ENCODED_ARCS) {
                return self.diagram(terms, diagram);
            }
        }
        for (&term, values) in terms.iter().zip(&columns) {
            self.restrict(term, values);
            self.name_values(term);
        }
        let propagator = CompactTable::new(self, terms, &columns, rows);
        self.propagator(propagator);
    }

    /// A clause against each row, unless it is no dearer to list the rows that are left.
    fn forbid(&mut self, terms: &[View], rows: &[&[i64]]) {
        let count = terms.iter().map(|&term| self.size(term)).fold(1, u64::saturating_mul);
        let extra = if self.strength == Some(Strength::Domain) { 1 << 16 } else { 0 };
        if count > 2 * rows.len() as u64 + extra {
            for row in rows {
                self.clause(terms.iter().zip(*row).map(|(term, &value)| term.differs_from(value)));
            }
            return;
        }
        let every_row = terms.iter().fold(vec![Vec::new()], |starts: Vec<Vec<i64>>, &term| {
            let extend = |start: &[i64], value| [start, &[value]].concat();
            starts.iter().flat_map(|s| self.values(term).map(move |v| extend(s, v))).collect()
        });
        let others =
            every_row.iter().map(|row| &row[..]).filter(|row| rows.binary_search(row).is_err());
        self.allow(terms, &others.collect::<Vec<_>>());
    }

    fn diagram(&mut self, terms: &[View], diagram: Option<Diagram>) {
        let Some(diagram) = diagram else { return self.clause([]) };
        for (layer, &term) in terms.iter().enumerate() {
            self.restrict(term, &diagram.values(layer));
            self.name_values(term);
        }
        if diagram.widths.iter().all(|&width| width == 1) {
            return;
        }
        if self.learns() && diagram.arc_count() <= MOST_ENCODED_ARCS {
            self.diagram_clauses(terms, &diagram);
        } else {
            let propagator = LayeredGraph::new(self, terms, &diagram);
            self.propagator(propagator);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::constraints::harness::{self, Case, Consistency, Values};
    use crate::flat::Primitive;
    use crate::kernel::View;
    use crate::{Automaton, IntSet, Strength, Table};

    pub(super) fn table(
        case: &mut Case,
        terms: Vec<View>,
    ) -> (Primitive, impl Fn(&Values) -> bool + use<>) {
        let (count, allowed) = ([2, 10, 200][case.up_to(2)], case.rng.chance(0.7));
        let rows: Vec<Vec<i64>> = (0..case.up_to(count))
            .map(|_| terms.iter().map(|&x| case.member(x) + case.between(0, 9) / 9).collect())
            .collect();
        (
            Primitive::Table { terms: terms.clone(), table: Table::new(&rows), allowed },
            move |v: &Values| {
                rows.contains(&terms.iter().map(|&term| v.of(term) as i64).collect()) == allowed
            },
        )
    }

    pub(super) fn regular(
        case: &mut Case,
        terms: Vec<View>,
    ) -> (Primitive, impl Fn(&Values) -> bool + use<>) {
        let (last, mut transitions) = (case.between(0, 4), Vec::new());
        let alphabet: IntSet = terms.iter().map(|&x| case.member(x)).chain(-1..=2).collect();
        for (state, value) in (0..=last).flat_map(|s| alphabet.iter().map(move |v| (s, v))) {
            if case.rng.chance(0.8) {
                transitions.push((state, value, case.between(0, last)));
            }
        }
        let automaton = Automaton::new(0, transitions, [case.between(0, last), case.between(0, 4)]);
        (
            Primitive::Regular { terms: terms.clone(), automaton: automaton.clone() },
            move |v: &Values| {
                let end =
                    terms.iter().try_fold(0, |state, &x| automaton.step(state, v.of(x) as i64));
                end.is_some_and(|state| automaton.accept.contains(state))
            },
        )
    }

    pub(super) fn any_terms(case: &mut Case) -> Vec<View> {
        let term = |c: &mut Case| if c.rng.chance(0.2) { c.wild_view() } else { c.view_in(-1..=2) };
        (0..case.up_to(5)).map(|_| term(case)).collect()
    }

    pub(super) fn independent_terms(case: &mut Case) -> Vec<View> {
        case.claim(Strength::Domain, Consistency::Domain);
        (0..case.up_to(5)).map(|_| case.fresh(-1..=2)).collect()
    }

    /// Checks a propagator for some sorted rows, on terms that have just their columns' values.
    pub(super) fn check_rows(post: fn(&mut super::Poster, &[View], &[&[i64]])) {
        harness::check(|case| {
            case.claim(Strength::Domain, Consistency::Domain);
            let (width, count) = (2 + case.up_to(2), [3, 10, 100][case.up_to(2)]);
            let row = |_| (0..width).map(|_| case.between(0, 3)).collect::<Vec<_>>();
            let rows: std::collections::BTreeSet<_> = (0..count).map(row).collect();
            let column = |at: usize| rows.iter().map(|row| row[at]).collect::<IntSet>();
            let terms: Vec<_> = (0..width).map(|at| case.var(column(at))).collect();
            let posted = (terms.clone(), rows.clone());
            (
                move |poster: &mut super::Poster| {
                    post(
                        poster,
                        &posted.0,
                        &posted.1.iter().map(|row| &row[..]).collect::<Vec<_>>(),
                    );
                },
                move |v: &Values| {
                    rows.contains(&terms.iter().map(|&x| v.of(x) as i64).collect::<Vec<_>>())
                },
            )
        });
    }

    #[test]
    fn a_table_agrees_with_its_meaning() {
        for draw in [any_terms, independent_terms] {
            harness::check(|case| {
                let terms = draw(case);
                table(case, terms)
            });
        }
    }

    #[test]
    fn an_automaton_agrees_with_its_meaning() {
        for draw in [any_terms, independent_terms] {
            harness::check(|case| {
                let terms = draw(case);
                regular(case, terms)
            });
        }
    }
}
