//! The jumps: change one variable at a time, to satisfy the rows of the linear relaxation.
//!
//! Where no change helps, the broken row weighs more from then on, until one does.

use crate::constraints::rows::{Column, Program, linearize};
use crate::flat::{Flat, Primitive};
use crate::kernel::{Atom, Domains, VarId, View};
use crate::rng::Rng;

/// How many of a broken row's terms are tried, and how many other values for each.
const TERMS_TRIED: usize = 24;
const VALUES_TRIED: usize = 12;
/// A variable that has changed may not change back for up to this many steps.
const TENURE: usize = 6;

pub(super) struct Jumps {
    program: Program,
    domains: Domains,
    /// By variable: its value, its columns, and the step at which it may change again.
    values: Vec<i64>,
    columns_of: Vec<Vec<u32>>,
    free_at: Vec<u64>,
    /// By column: its rows and coefficients.
    entries: Vec<Vec<(u32, f64)>>,
    rows: Vec<RowState>,
    /// Every broken row, and some that have been satisfied since.
    suspects: Vec<u32>,
    /// What the change under consideration does to the rows.
    shifts: Vec<(u32, f64)>,
    steps: u64,
    work: u64,
}

struct RowState {
    sum: f64,
    low: f64,
    high: f64,
    /// One over its mean coefficient, and the multiple of that which it weighs now.
    unit: f64,
    weight: f64,
    shift: f64,
    is_suspect: bool,
}

impl RowState {
    #[inline]
    fn excess(&self, shift: f64) -> f64 {
        (self.low - self.sum - shift).max(self.sum + shift - self.high).max(0.0)
    }
}

impl Column {
    fn var(self) -> VarId {
        match self {
            Self::Var(var) => var,
            Self::Atom(atom) => atom.var(),
            Self::Edge { .. } => unreachable!("the rows for a local search have no edges"),
        }
    }

    #[inline]
    fn value_at(self, value: i64) -> f64 {
        match self {
            Self::Var(_) => value as f64,
            Self::Atom(atom) => u8::from(atom.admits(value)).into(),
            Self::Edge { .. } => unreachable!("the rows for a local search have no edges"),
        }
    }
}

impl Jumps {
    /// Whether rows can say enough of the model that satisfying them is likely to solve it.
    pub fn suits(flat: &Flat) -> bool {
        use Primitive::*;
        flat.constraints.iter().all(|posted| {
            matches!(
                posted.primitive,
                Clause(_)
                    | LinearLe(_)
                    | LinearEq(_)
                    | LinearNe(_)
                    | Max { .. }
                    | Abs { .. }
                    | Element { .. }
                    | AllDifferent { .. }
                    | Cardinality { .. }
                    | BinPacking { .. }
            )
        })
    }

    pub fn new(flat: &Flat, domains: &Domains) -> Self {
        let mut program = linearize(flat, domains, None);
        // Rows that only hold a goal to its definition have no say in whether there is a solution.
        let is_goal =
            |column: Column| flat.goals.iter().any(|goal| column == Column::Var(goal.var()));
        let columns = &program.columns;
        program.rows.retain(|row| !row.terms.iter().any(|term| is_goal(columns[term.0 as usize])));
        let mut columns_of = vec![Vec::new(); domains.var_count()];
        (0..).zip(columns).for_each(|(at, column)| columns_of[column.var().index()].push(at));
        let values: Vec<_> = domains.vars().map(|var| domains.min(var.into())).collect();
        let (mut entries, mut rows) = (vec![Vec::new(); columns.len()], Vec::new());
        for row in &program.rows {
            let (mut sum, mut size) = (0.0, 0.0);
            for &(at, weight) in &row.terms {
                let (column, weight) = (columns[at as usize], weight as f64);
                entries[at as usize].push((rows.len() as u32, weight));
                (sum, size) = (
                    sum + weight * column.value_at(values[column.var().index()]),
                    size + weight.abs(),
                );
            }
            let (low, high) =
                (row.low.map_or(f64::MIN, |v| v as f64), row.high.map_or(f64::MAX, |v| v as f64));
            let unit = row.terms.len() as f64 / size;
            rows.push(RowState {
                sum,
                low,
                high,
                unit,
                weight: unit,
                shift: 0.0,
                is_suspect: true,
            });
        }
        let (suspects, free_at) = ((0..rows.len() as u32).collect(), vec![0; values.len()]);
        let (domains, shifts) = (domains.clone(), Vec::new());
        Self {
            program,
            domains,
            values,
            columns_of,
            free_at,
            entries,
            rows,
            suspects,
            shifts,
            steps: 0,
            work: 0,
        }
    }

    /// Gives the values, as atoms, once every row holds. The next call then looks for others.
    pub fn run(&mut self, work: u64, rng: &mut Rng) -> Option<Vec<Atom>> {
        let until = self.work + work;
        while self.work < until {
            let Some(row) = self.broken_row(rng) else {
                let used: Vec<_> = self
                    .domains
                    .vars()
                    .filter(|var| !self.columns_of[var.index()].is_empty())
                    .collect();
                let atoms = used
                    .iter()
                    .map(|&var| View::from(var).equals(self.values[var.index()]))
                    .collect();
                for &var in &used {
                    if rng.chance(0.2) {
                        self.change(var, self.any_value(var, rng));
                    }
                }
                return Some(atoms);
            };
            self.step(row, rng);
        }
        None
    }

    fn broken_row(&mut self, rng: &mut Rng) -> Option<usize> {
        loop {
            let at = rng.below(self.suspects.len());
            let row = *self.suspects.get(at)? as usize;
            if self.rows[row].excess(0.0) > 0.5 {
                return Some(row);
            }
            self.rows[row].is_suspect = false;
            self.suspects.swap_remove(at);
        }
    }

    fn step(&mut self, row: usize, rng: &mut Rng) {
        self.steps += 1;
        let (count, mut tried, mut best) = (self.program.rows[row].terms.len(), 0, None);
        let first = rng.below(count);
        for at in (first..count).chain(0..first) {
            self.work += 4;
            let (column, weight) = self.program.rows[row].terms[at];
            let var = self.program.columns[column as usize].var();
            if self.free_at[var.index()] > self.steps || tried == TERMS_TRIED {
                continue;
            }
            let values = self.jump_values(row, column, weight, rng);
            tried += usize::from(!values.is_empty());
            for value in values {
                let gain = self.gain(var, value);
                if best.is_none_or(|(most, _, _)| gain > most) {
                    best = Some((gain, var, value));
                }
            }
        }
        match best {
            Some((gain, var, value)) if gain > 0.0 => {
                self.change(var, value);
                self.free_at[var.index()] = self.steps + 1 + rng.below(TENURE) as u64;
            }
            _ => self.rows[row].weight += self.rows[row].unit,
        }
    }

    /// Values of a column's variable that move a broken row towards its bounds.
    fn jump_values(&self, row: usize, column: u32, weight: i64, rng: &mut Rng) -> Vec<i64> {
        let (state, column) = (&self.rows[row], self.program.columns[column as usize]);
        let (x, now) = (View::from(column.var()), self.values[column.var().index()]);
        let rises = (state.sum < state.low) == (weight > 0);
        let nearest = |side: View, target: i64| {
            self.domains.next_from(side, target.min(self.domains.max(side)))
        };
        let mut values: Vec<_> = match column {
            Column::Var(_) => {
                let (side, from) = if rises { (x, now) } else { (-x, -now) };
                let leap = (state.excess(0.0) / weight.abs() as f64).ceil() as i64;
                let reached = [1, leap]
                    .into_iter()
                    .filter_map(|step| nearest(side, from.saturating_add(step)));
                reached.map(|value| side.signed.orient(value)).collect()
            }
            Column::Edge { .. } => Vec::new(),
            Column::Atom(atom) if atom.admits(now) == rises => Vec::new(),
            Column::Atom(atom) => {
                let wanted = if rises { atom } else { !atom };
                let edge = nearest(wanted.signed.into(), wanted.value)
                    .map(|value| wanted.signed.orient(value));
                let others: Vec<_> = match self.domains.size(x) {
                    _ if wanted.claim == crate::kernel::Claim::Equal => Vec::new(),
                    size if size <= VALUES_TRIED as u64 => self.domains.values(x).collect(),
                    _ => (0..VALUES_TRIED).map(|_| self.any_value(x.var(), rng)).collect(),
                };
                edge.into_iter().chain(others).filter(|&value| wanted.admits(value)).collect()
            }
        };
        values.retain(|&value| value != now);
        values.dedup();
        values
    }

    fn any_value(&self, var: VarId, rng: &mut Rng) -> i64 {
        let (min, max) = (self.domains.min(var.into()), self.domains.max(var.into()));
        self.domains.next_from(var.into(), rng.between(min, max)).unwrap_or(max)
    }

    /// How much of the weighted excess a change would remove. It leaves the change in `shifts`.
    fn gain(&mut self, var: VarId, value: i64) -> f64 {
        self.shifts.clear();
        for &at in &self.columns_of[var.index()] {
            let column = self.program.columns[at as usize];
            let change = column.value_at(value) - column.value_at(self.values[var.index()]);
            for &(row, weight) in self.entries[at as usize].iter().take_while(|_| change != 0.0) {
                self.rows[row as usize].shift += weight * change;
                self.shifts.push((row, 0.0));
            }
        }
        self.work += (10 + self.columns_of[var.index()].len() / 2 + self.shifts.len()) as u64;
        let gain = |(row, shift): &mut (u32, f64)| {
            let row = &mut self.rows[*row as usize];
            *shift = std::mem::take(&mut row.shift);
            row.weight * (row.excess(0.0) - row.excess(*shift))
        };
        self.shifts.iter_mut().map(gain).sum()
    }

    fn change(&mut self, var: VarId, value: i64) {
        self.gain(var, value);
        self.values[var.index()] = value;
        for &(at, shift) in &self.shifts {
            let row = &mut self.rows[at as usize];
            row.sum += shift;
            if row.excess(0.0) > 0.5 && !std::mem::replace(&mut row.is_suspect, true) {
                self.suspects.push(at);
            }
        }
    }
}

#[test]
fn finds_a_tight_assignment_that_the_model_accepts() {
    use crate::compile::{Settings, compile};
    use crate::{Constraint, Expr, Model};

    let (mut model, mut rng) = (Model::new(), Rng::new(1));
    let jobs = model.ints(40, 0..=4);
    for worker in 0..5 {
        let hours = jobs.iter().map(|job| Expr::from(job.equals(worker)) * rng.between(5, 25));
        model.post(Expr::sum(hours).at_most(85));
    }
    model.post(Constraint::all_different(jobs[..5].iter().copied()));
    let flat = compile(&model, &Settings::default()).unwrap();
    let kernel =
        crate::constraints::build(&flat, Default::default(), false, &Default::default()).unwrap();
    let atoms = Jumps::new(&flat, &kernel.cx).run(10_000_000, &mut rng).expect("a solution");
    let mut values = vec![0; flat.domains.len()];
    atoms.iter().for_each(|atom| values[atom.var().index()] = atom.value);
    assert_eq!(model.broken_constraints(&flat.model_values(&values)), Ok(Vec::new()));
}
