//! Medium models, which take enough conflicts for learning, restarts and the other strategies to
//! come into play. Brute force is out of reach, so the engines must agree with one another.

use cp_core::{
    Constraint, Engine, Expr, Options, Outcome, Rectangle, SearchMode, Solver, Status, Table, Task,
    Var,
};

use super::globals::GLOBALS;
use super::idioms::{DEFINITIONS, IDIOMS};
use super::maker::Maker;
use super::small::cost;
use super::{Verdict, same};

/// How many random assignments judge whether a constraint is too tight.
const SAMPLES: usize = 20;
/// Now and then a search is long enough to forget clauses.
const FAILURE_LIMITS: [u64; 4] = [1000, 1000, 2000, 10_000];

/// Each constrains variables that lie in `0..vars.len()`.
const BACKBONES: [fn(&mut Maker, &[Var]) -> Constraint; 11] = [
    |_, vars| Constraint::all_different(vars),
    |_, vars| Constraint::all_different_except(vars, [0]),
    |_, vars| Constraint::circuit(vars, 0),
    |_, vars| Constraint::subcircuit(vars, 0),
    |_, vars| Constraint::inverse(vars, 0, vars, 0),
    |m, vars| Constraint::cardinality(vars, (0..3).map(|value| (value, m.rng.between(1, 2)))),
    |m, vars| Constraint::regular(vars, &m.automaton()),
    |m, vars| {
        let starts = vars.iter().step_by(2);
        Constraint::disjunctive(starts.map(|&start| task(m, start)).collect::<Vec<_>>())
    },
    |m, vars| {
        let tasks: Vec<_> = vars.iter().map(|&start| task(m, start)).collect();
        Constraint::cumulative(tasks, m.rng.between(3, 5))
    },
    |m, vars| {
        let mut side = || m.rng.between(2, 5);
        let corners = vars.chunks_exact(2);
        Constraint::no_overlap_2d(corners.map(|at| Rectangle::new(at[0], at[1], side(), side())))
    },
    |m, vars| {
        let (last, size) = (vars.len() as i64 - 1, vars.len().pow(3) / 3);
        let table = Table::new(m.many(size, |m| m.many(3, |m| m.rng.between(0, last))));
        Constraint::all(vars.windows(3).map(|terms| Constraint::allowed(terms, &table)))
    },
];

fn task(maker: &mut Maker, start: Var) -> Task {
    let duration = match maker.rng.below(5) {
        0 => Expr::min([maker.var() + 1, 3.into()]),
        _ => maker.rng.between(1, 3).into(),
    };
    let task = Task::new(start, duration).demand(maker.rng.between(1, 3));
    if maker.rng.chance(0.2) { task.present_if(maker.literal()) } else { task }
}

fn add_sampled_var(maker: &mut Maker, last: i64) -> Var {
    let var = if last == 1 {
        maker.bools.push(maker.model.bool());
        maker.bools[maker.bools.len() - 1].into()
    } else {
        maker.model.int(0..=last)
    };
    maker.rows.iter_mut().for_each(|row| row.push(maker.rng.between(0, last)));
    maker.vars.push(var);
    var
}

fn make(seed: u64) -> Maker {
    let mut maker = Maker::new(seed);
    (maker.depth, maker.rows) = (1, vec![Vec::new(); SAMPLES]);
    maker.some(8, |m| add_sampled_var(m, 1));
    for _ in 0..=maker.rng.below(3) {
        let len = 6 + maker.rng.below(6);
        let vars = maker.many(len, |m| add_sampled_var(m, len as i64 - 1));
        let backbone = maker.one_of(&BACKBONES)(&mut maker, &vars);
        maker.model.post(backbone);
    }
    let least_share = SAMPLES * maker.one_of(&[5, 7, 8]) / 10;
    for _ in 0..10 + maker.rng.below(50) {
        if maker.rng.chance(0.15) {
            maker.one_of(&DEFINITIONS)(&mut maker);
        }
        // The kinds left out would add variables by brute force.
        let kinds = [&IDIOMS[..], &GLOBALS[..4], &GLOBALS[6..10], &GLOBALS[11..]].concat();
        let constraint = maker.one_of(&kinds)(&mut maker);
        let constraint = maker.wrap(constraint);
        let holds = maker.satisfying(&constraint).unwrap_or_default();
        if (least_share..SAMPLES).contains(&holds.into_iter().filter(|&holds| holds).count()) {
            maker.model.post(constraint);
        }
    }
    while maker.rng.chance(0.4) {
        maker.add_branch();
    }
    maker
}

fn goal(maker: &mut Maker) -> Expr {
    let terms = maker.many(maker.vars.len() + 20, |m| match m.rng.below(4) {
        0 => (m.rng.between(1, 9), m.condition(0).into()),
        1 => (1, Expr::element(m.many(9, |m| m.rng.between(0, 20)), m.var().abs() % 9)),
        2 => (m.rng.between(-2, 2), (m.var() - m.var()).abs()),
        _ => (m.rng.between(-3, 3), m.var().into()),
    });
    Expr::weighted_sum(terms)
}

/// The first is the reference: the constraints as written, and no learning.
fn contestants(maker: &mut Maker) -> Vec<Options> {
    let limit = maker.one_of(&FAILURE_LIMITS);
    let plain = Options::new().engine(Engine::Plain).search(SearchMode::Model);
    let others = [Engine::Plain, Engine::Learning, Engine::Learning, Engine::Auto];
    let all = [plain].into_iter().chain(others.map(|engine| maker.options(engine)));
    all.map(|options| options.failure_limit(limit)).collect()
}

fn is_proved(outcome: &Outcome) -> bool {
    matches!(outcome.status(), Status::Optimal | Status::Complete | Status::Unsatisfiable)
}

/// Asks everyone, and lets no answer beat one that is claimed to be proved.
fn compare<T: Ord + std::fmt::Debug>(
    maker: &mut Maker,
    question: fn(&mut Solver) -> Result<Outcome, cp_core::Error>,
    merit: impl Fn(&Outcome) -> T,
) -> Verdict {
    let mut answers = Vec::new();
    for options in contestants(maker) {
        let outcome = question(&mut Solver::with_options(&maker.model, options.clone()));
        answers
            .push((outcome.map_err(|error| super::Trouble::from(error).with(&options))?, options));
    }
    let best = answers.iter().map(|answer| merit(&answer.0)).max();
    answers.iter().filter(|answer| is_proved(&answer.0)).try_for_each(|(outcome, options)| {
        let verdict = same("a proved answer", Some(&merit(outcome)), best.as_ref());
        verdict.map_err(|fault| fault.with(options))
    })
}

pub fn try_seed(seed: u64) -> Verdict {
    let mut maker = make(seed);
    let outputs = maker.many(4, Maker::var);
    maker.model.distinct_on(outputs);
    compare(&mut maker, Solver::count, Outcome::solutions)?;
    for _ in 0..maker.one_of(&[1, 1, 2]) {
        let goal = goal(&mut maker);
        maker.model.minimize(goal);
    }
    let goals = maker.model.goals().to_vec();
    compare(&mut maker, Solver::solve, |outcome| {
        outcome.solution().map(|best| std::cmp::Reverse(cost(&goals, best.values())))
    })
}
