//! Runs each job's steps in order on shared machines, and finishes as early as possible.

use std::ops::ControlFlow;

use cp_core::{Branch, Constraint, Error, Expr, Model, Outcome, Pick, Solver, Task};

const MACHINES: usize = 3;
/// Each step is a machine and a duration.
const JOBS: [&[(usize, i64)]; 3] =
    [&[(0, 4), (1, 3), (2, 2)], &[(1, 2), (0, 3), (2, 4)], &[(2, 3), (1, 4)]];

fn solve() -> Result<Outcome, Error> {
    let horizon = JOBS.into_iter().flatten().map(|step| step.1).sum();
    let mut model = Model::new();
    let (mut tasks, mut ends) = (vec![Vec::new(); MACHINES], Vec::new());
    for job in JOBS {
        let mut ready = Expr::from(0);
        for &(machine, duration) in job {
            let start = model.int(0..=horizon);
            model.post(start.at_least(ready));
            tasks[machine].push(Task::new(start, duration));
            ready = start + duration;
        }
        ends.push(ready);
    }
    for (machine, tasks) in tasks.into_iter().enumerate() {
        model.post(Constraint::disjunctive(tasks).named(format!("machine {machine}")));
    }
    model.minimize(Expr::max(ends));
    model.branch(Branch::on(model.vars()).pick([Pick::SmallestMin]));

    Solver::new(&model).for_each(|better| {
        println!("finished at {}, with the starts {:?}", better.objective()[0], better.values());
        ControlFlow::Continue(())
    })
}

fn main() -> Result<(), Error> {
    println!("{}", solve()?.status());
    Ok(())
}

#[test]
fn proves_the_optimum() {
    let outcome = solve().unwrap();
    assert_eq!((outcome.status(), outcome.bound()), (cp_core::Status::Optimal, &[13][..]));
}
