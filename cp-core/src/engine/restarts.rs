//! The restart policy: Luby's sequence, and a choice of branching for each run.

use super::{Branching, Engine, Run};

/// Takes turns between branchings, favouring those whose clauses have the lower mean LBD.
#[derive(Clone)]
pub(crate) struct RestartPolicy {
    records: Vec<Record>,
    /// The conflicts of the shortest run. Without one, it restarts only to reduce the clauses.
    unit: Option<u64>,
    solution_phase: bool,
    /// The last run's record, and the engine's conflicts and total LBD when it began.
    last: Option<(usize, u64, u64)>,
}

#[derive(Clone)]
struct Record {
    branching: Branching,
    runs: u64,
    /// Fading sums over its runs.
    conflicts: f64,
    lbd: f64,
    /// Its conflicts, each divided by the branching's weight then. The lowest runs next.
    pass: f64,
}

impl RestartPolicy {
    pub fn luby(branchings: &[Branching], unit: u64, solution_phase: bool) -> Self {
        let record =
            |&branching| Record { branching, runs: 0, conflicts: 1.0, lbd: 1.0, pass: 0.0 };
        let records = branchings.iter().map(record).collect();
        Self { records, unit: Some(unit.max(1)), solution_phase, last: None }
    }

    /// The model's order gains nothing from restarts.
    pub fn fixed_order() -> Self {
        Self { unit: None, ..Self::luby(&[Branching::Model], 1, false) }
    }

    /// The engine must be at the root's fixpoint.
    pub fn next(&mut self, engine: &mut Engine) -> Run {
        engine.reduce_if_due(true);
        if engine.conflicts > engine.params.hint_conflicts || engine.target.is_some() {
            engine.hint(Vec::new());
        }
        self.account(engine);
        let passes = self.records.iter().map(|record| record.pass).enumerate();
        let at = passes.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at);
        self.last = Some((at, engine.conflicts, engine.total_lbd));
        self.records[at].runs += 1;
        let Record { branching, runs, .. } = self.records[at];
        let until_conflicts =
            self.unit.map_or(engine.next_reduction(), |unit| engine.conflicts + unit * luby(runs));
        let solution_phase = self.solution_phase && engine.params.solution_phase;
        Run { branching, solution_phase, until_conflicts, until_work: u64::MAX }
    }

    fn account(&mut self, engine: &Engine) {
        let (Some((at, conflicts, lbd)), params) = (self.last, &engine.params) else { return };
        let (record, conflicts) = (&mut self.records[at], (engine.conflicts - conflicts) as f64);
        record.conflicts = params.branching_decay * record.conflicts + conflicts;
        record.lbd = params.branching_decay * record.lbd + (engine.total_lbd - lbd) as f64;
        let mean = |record: &Record| (record.lbd / record.conflicts).max(1.0);
        let least = self.records.iter().map(mean).fold(f64::MAX, f64::min);
        let record = &mut self.records[at];
        let is_vsids = record.branching == Branching::Vsids;
        let handicap = if is_vsids { 1.0 } else { params.branching_handicap };
        let penalty = (mean(record) / least).powi(2).min(params.branching_max_penalty);
        record.pass += (conflicts + 1.0) * handicap * penalty;
    }
}

/// 1, 1, 2, 1, 1, 2, 4, …: within a logarithm of the best restart length, whatever that is.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

#[test]
fn luby_doubles_after_repeating_itself() {
    assert!((1..=15).map(luby).eq([1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]));
}
