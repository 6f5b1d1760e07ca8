//! Finds a model's equations modulo 2, however they are written: as XOR, as the clauses of one, as
//! a remainder by an even number, or as a sum that equals twice something.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::gauss::{Gauss, Row, pivot};
use crate::constraints::Poster;
use crate::flat::{Atom, Flat, Linear, Posted, Primitive, VarId, View};
use crate::graph::Graph;

/// A system is left to its clauses if eliminating it could take more than this many operations on
/// words, which is a twentieth of a second.
const MOST_ELIMINATION_STEPS: usize = 100_000_000;
/// An XOR of more atoms than this is not looked for among the clauses.
const LONGEST_SPELLED_XOR: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Column {
    /// Whether an integer is odd. No atom says so, so these come first and are eliminated.
    Hidden(VarId),
    Atom(Atom),
}

/// The number of its columns that hold is odd, or else even. A column may repeat.
#[derive(Clone, Default)]
pub(super) struct Equation {
    pub columns: Vec<Column>,
    pub is_odd: bool,
}

struct Reader<'a>(&'a Flat);

impl Reader<'_> {
    /// One form for an atom and its negation, and whether this is the negation.
    fn column(&self, atom: Atom) -> (Column, bool) {
        let domain = &self.0.domains[atom.var().index()];
        match domain.min().zip(domain.max()) {
            Some((low, high)) if domain.size() == 2 && atom.admits(low) != atom.admits(high) => {
                (Column::Atom(View::from(atom.var()).at_least(high)), atom.admits(low))
            }
            _ => (Column::Atom(atom.min(!atom)), !atom < atom),
        }
    }

    fn add_atom(&self, equation: &mut Equation, atom: Atom) {
        let (column, is_negated) = self.column(atom);
        equation.columns.push(column);
        equation.is_odd ^= is_negated;
    }

    /// Adds the view's value, and says whether that took a column.
    fn add_view(&self, equation: &mut Equation, view: View) -> bool {
        let domain = &self.0.domains[view.var().index()];
        let (low, high) = domain.min().zip(domain.max()).expect("no domain is empty");
        equation.is_odd ^= view.offset & 1 == 1;
        if domain.iter().all(|value| (value ^ low) & 1 == 0) {
            equation.is_odd ^= low & 1 == 1;
            return false;
        }
        match domain.size() {
            2 => self.add_atom(
                equation,
                View::from(view.var()).equals(if low & 1 == 1 { low } else { high }),
            ),
            _ => equation.columns.push(Column::Hidden(view.var())),
        }
        true
    }

    /// The equation modulo 2, and whether it reads as a parity: one term drops out, or one beside
    /// Booleans that count twice. Other weights than 1 and even ones are no sign of a parity.
    fn linear(&self, linear: &Linear) -> Option<(Equation, bool)> {
        let mut equation = Equation { columns: Vec::new(), is_odd: linear.constant & 1 == 1 };
        let (mut dropped, mut integers) = (0, 0);
        for &(weight, x) in &linear.terms {
            let is_dropped = match weight {
                1 => !self.add_view(&mut equation, x.into()),
                _ if weight % 2 == 0 => true,
                _ => return None,
            };
            dropped += usize::from(is_dropped);
            integers += usize::from(is_dropped && self.0.domains[x.var().index()].size() > 2);
        }
        Some((equation, dropped == 1 || integers == 1))
    }

    /// The XOR that these constraints begin with, as a clause against each even or each odd
    /// assignment.
    fn spelled(&self, constraints: &[Posted]) -> Option<Equation> {
        let signed = |posted: &Posted| match &posted.primitive {
            Primitive::Clause(atoms)
                if posted.guard == Atom::TRUE
                    && (2..=LONGEST_SPELLED_XOR).contains(&atoms.len()) =>
            {
                let mut columns: SmallVec<[_; LONGEST_SPELLED_XOR]> =
                    atoms.iter().map(|&atom| self.column(atom)).collect();
                columns.sort_unstable();
                Some(columns)
            }
            _ => None,
        };
        let first = signed(constraints.first()?)?;
        let signs =
            |clause: &[(Column, bool)]| clause.iter().fold(0_u32, |s, c| s << 1 | u32::from(c.1));
        let (parity, mut seen) = (signs(&first).count_ones() % 2, 1_u64 << signs(&first));
        for posted in constraints.get(1..1 << (first.len() - 1))? {
            let clause =
                signed(posted).filter(|c| c.iter().map(|c| c.0).eq(first.iter().map(|c| c.0)))?;
            let is_new =
                seen >> signs(&clause) & 1 == 0 && signs(&clause).count_ones() % 2 == parity;
            seen |= is_new.then_some(1 << signs(&clause))?;
        }
        Some(Equation { columns: first.iter().map(|c| c.0).collect(), is_odd: parity == 0 })
    }

    fn equations(&self) -> Vec<Equation> {
        let (mut equations, constraints) = (Vec::new(), &self.0.constraints);
        let unguarded = || constraints.iter().enumerate().filter(|c| c.1.guard == Atom::TRUE);
        for (at, posted) in unguarded() {
            let mut equation = Equation::default();
            equations.extend(match posted.primitive {
                Primitive::Clause(_) => self.spelled(&constraints[at..]),
                Primitive::Xor(ref atoms) => {
                    equation.is_odd = true;
                    atoms.iter().for_each(|&atom| self.add_atom(&mut equation, atom));
                    Some(equation)
                }
                Primitive::Mod { a, b, result } if b.var() == VarId::ZERO && b.offset % 2 == 0 => {
                    [a, result].into_iter().for_each(|view| _ = self.add_view(&mut equation, view));
                    Some(equation)
                }
                Primitive::LinearEq(ref linear) => self.linear(linear).filter(|e| e.1).map(|e| e.0),
                _ => None,
            });
        }
        // A plain sum counts only if it defines an integer whose parity matters.
        let columns = equations.iter().flat_map(|equation| &equation.columns).copied();
        let hidden: FxHashSet<_> = columns.filter(|c| matches!(c, Column::Hidden(_))).collect();
        for (_, posted) in unguarded().filter(|_| !hidden.is_empty()) {
            if let Primitive::LinearEq(linear) = &posted.primitive
                && let Some((equation, false)) = self.linear(linear)
                && equation.columns.iter().any(|column| hidden.contains(column))
            {
                equations.push(equation);
            }
        }
        equations
    }
}

impl Poster<'_> {
    /// Posts each group of equations that share columns.
    pub(in crate::constraints) fn parity_systems(&mut self, flat: &Flat) {
        let equations = Reader(flat).equations();
        let (mut first_uses, mut links) = (FxHashMap::default(), Vec::new());
        for (at, equation) in (0..).zip(&equations) {
            for &column in &equation.columns {
                let first = *first_uses.entry(column).or_insert(at);
                links.extend([(at, first, ()), (first, at, ())]);
            }
        }
        let groups = Graph::new(equations.len(), &links).components();
        let mut grouped: Vec<_> = groups.into_iter().zip(equations).collect();
        grouped.sort_by_key(|member| member.0);
        for group in grouped.chunk_by(|a, b| a.0 == b.0) {
            let long = group.iter().filter(|member| member.1.columns.len() > 2);
            if long.count() > 1 && !self.is_stopped() {
                self.parity_system(
                    &group.iter().map(|member| member.1.clone()).collect::<Vec<_>>(),
                );
            }
        }
    }

    pub(super) fn parity_system(&mut self, equations: &[Equation]) {
        let mut columns: Vec<_> = equations.iter().flat_map(|e| &e.columns).copied().collect();
        columns.sort_unstable();
        columns.dedup();
        if equations.len().pow(2).saturating_mul(columns.len().div_ceil(64))
            > MOST_ELIMINATION_STEPS
        {
            return;
        }
        let row = |equation: &Equation| {
            let mut bits = FixedBitSet::with_capacity(columns.len());
            equation
                .columns
                .iter()
                .for_each(|c| bits.toggle(columns.partition_point(|other| other < c)));
            Row { columns: bits, is_odd: equation.is_odd, basic: 0 }
        };
        let mut rows: Vec<_> = equations.iter().map(row).collect();
        for at in 0..rows.len() {
            match rows[at].columns.minimum() {
                Some(column) => _ = pivot(&mut rows, at, column),
                None if rows[at].is_odd => return self.clause([]),
                None => {}
            }
        }
        // A row with a hidden column only says what the parity of that integer is.
        let hidden = columns.partition_point(|column| matches!(column, Column::Hidden(_)));
        rows.retain(|row| row.columns.minimum().is_some_and(|column| column >= hidden));
        let atom =
            |column: &Column| if let Column::Atom(atom) = *column { atom } else { Atom::FALSE };
        if !rows.is_empty() {
            self.strengthen(|_| Gauss::new(columns.iter().map(atom).collect(), rows));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::compile::{Settings, compile};
    use crate::kernel::Mode;
    use crate::rng::Rng;
    use crate::{BoolVar, Cond, Expr, Model};

    /// States that the number of the Booleans that hold is `parity` modulo 2.
    type Wording = fn(&mut Model, &[BoolVar], i64) -> Cond;

    const WORDINGS: [Wording; 5] = [
        |_, x, parity| Expr::from(Cond::odd(x)).equals(parity),
        |_, x, parity| (Expr::sum(x) % 2).equals(parity),
        |_, x, parity| (Expr::sum(x) % 2).differs_from(1 - parity),
        |model, x, parity| Expr::sum(x).equals(2 * model.int(0..=9) + parity),
        |_, x, parity| {
            Expr::from(x.iter().fold(Cond::from(false), |odd, &x| odd ^ x)).equals(parity)
        },
    ];

    #[test]
    fn equations_that_add_up_to_a_contradiction_need_no_search() {
        for (seed, wording) in (0..).zip(WORDINGS) {
            let (mut model, mut rng) = (Model::new(), Rng::new(seed));
            // Each Boolean is in two equations, so that the parities must add up to 0.
            let mut ends = model.bools(60).repeat(2);
            rng.shuffle(&mut ends);
            for (at, row) in ends.chunks(6).enumerate() {
                let equation = wording(&mut model, row, i64::from(at == 0));
                model.post(equation);
            }
            let settings = Settings { presolve: true, ..Settings::default() };
            let flat = compile(&model, &settings).unwrap();
            let mut kernel =
                crate::constraints::build(&flat, Mode::Plain, false, &settings.stop).unwrap();
            assert!(kernel.propagate().is_err(), "wording {seed}");
        }
    }
}
