//! Small routing, rostering and sharing problems, which bring out the relaxation's cuts and
//! decompositions. Branch and cut gets nearly all the work, and must agree with plain search.

use cp_core::{Cond, Constraint, Engine, Expr, Model, Options, SearchMode, Solver, Var};

use super::rng::Rng;
use super::{Verdict, same};

fn constants(values: &[i64], index: Var) -> Expr {
    Expr::element(values.to_vec(), index)
}

fn routes(model: &mut Model, rng: &mut Rng) -> Expr {
    let (nodes, depots, capacity) = (7, 1 + rng.below(3), rng.between(12, 30));
    let next: Vec<_> = (0..nodes).map(|_| model.int(0..=nodes as i64 - 1)).collect();
    let loads: Vec<_> =
        (0..nodes).map(|at| model.int(0..=if at < depots { 0 } else { capacity })).collect();
    let demands: Vec<_> = (0..nodes).map(|_| rng.between(0, 10)).collect();
    model.post(Constraint::circuit(&next, 0));
    let is_guarded = rng.chance(0.5);
    for (&to, &load) in next.iter().zip(&loads) {
        for head in (depots..nodes).filter(|_| is_guarded) {
            model.post(to.equals(head as i64).implies((load + demands[head]).at_most(loads[head])));
        }
        if !is_guarded {
            let carried = Expr::element(&loads, to).equals(load + constants(&demands, to));
            model.post(to.at_least(depots as i64).implies(carried));
        }
    }
    let distance =
        |&to: &Var| constants(&Vec::from_iter((0..nodes).map(|_| rng.between(1, 40))), to);
    Expr::sum(next.iter().map(distance))
}

fn roster(model: &mut Model, rng: &mut Rng) -> Expr {
    let (people, days) = (2, 6);
    let shifts: Vec<_> = (0..people * days).map(|_| model.int(0..=2)).collect();
    for line in shifts.chunks(days) {
        for run in line.windows(3) {
            model.post(Cond::any([run[0].at_least(1), run[1].equals(0), run[2].at_least(1)]));
            model.post(run[0].equals(2).implies(!run[1].equals(1)));
        }
        let least = rng.between(1, 4);
        model.post(Expr::sum(line.iter().map(|shift| shift.at_least(1))).within(least..=least + 1));
    }
    let mut costs = Vec::new();
    for (day, kind) in (0..days).flat_map(|day| [(day, 1), (day, 2)]) {
        let staff = Expr::sum(shifts[day..].iter().step_by(days).map(|shift| shift.equals(kind)));
        let lacking = Expr::from(rng.between(0, 2)) - staff;
        costs.push((rng.between(5, 30), Expr::max([lacking, 0.into()])));
    }
    Expr::weighted_sum(costs)
}

fn shares(model: &mut Model, rng: &mut Rng) -> Expr {
    let flags: Vec<_> = (0..12).map(|_| model.int(0..=1)).collect();
    let mut weighted =
        |flags: &[Var]| Expr::weighted_sum(flags.iter().map(|&x| (rng.between(1, 9), x)));
    model.post(weighted(&flags).at_least(25));
    model.post(weighted(&flags[3..9]).at_most(14));
    let squares = Expr::sum(flags.chunks(4).map(&mut weighted).map(|load| load.clone() * load));
    for _ in 0..rng.below(14) {
        model.post((flags[rng.below(12)] + flags[rng.below(12)]).at_most(1));
    }
    squares
}

pub fn try_seed(seed: u64) -> Verdict {
    let (mut model, mut rng) = (Model::new(), Rng::new(seed));
    let cost = [routes, roster, shares][seed as usize % 3](&mut model, &mut rng);
    model.minimize(cost);
    let mut eager = Options::new().engine(Engine::Learning).threads(1).seed(seed);
    let hurry =
        ["lp_delay=0", "min_step=50", "work_per_part=0", "share_of_branch_and_cut=1000,0,0,0"];
    for param in hurry.into_iter().chain(rng.chance(0.3).then_some("rounding_cuts=false")) {
        eager = eager.param(param).expect("a parameter");
    }
    let plain = Options::new().engine(Engine::Plain).search(SearchMode::Model).threads(1);
    let [found, expected] = [eager, plain].map(|options| {
        let outcome = Solver::with_options(&model, options).solve()?;
        let cost = outcome.solution().map(|best| super::small::cost(model.goals(), best.values()));
        Ok::<_, cp_core::Error>((outcome.status(), cost))
    });
    same("the optimum", found?, expected?)
}
