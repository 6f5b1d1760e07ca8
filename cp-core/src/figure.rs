//! What a solution looks like: the schedules, packings and tours that its constraints describe.
//!
//! ```
//! use cp_core::figure::{self, Figure};
//! use cp_core::{Constraint, Model, Solver};
//!
//! let mut model = Model::new();
//! let next = model.ints(2, 1..=2);
//! let tour = model.post(Constraint::circuit(&next, 1));
//! let outcome = Solver::new(&model).solve()?;
//! let figures = figure::of(model.constraint(tour), outcome.solution().expect("1 → 2 → 1"));
//! assert!(matches!(&figures[..], [Figure::Tour { stops, .. }] if stops[0].next == 1));
//! # Ok::<(), cp_core::Error>(())
//! ```

use crate::model::constraint::{Form, Global};
use crate::{Constraint, Expr, Rectangle, Solution, Task};

/// One global constraint, with the values that a solution gives it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Figure {
    /// A disjunctive or cumulative constraint.
    #[non_exhaustive]
    Schedule {
        /// The tasks that are present.
        tasks: Vec<Run>,
        /// `None` if no two tasks may run at once.
        capacity: Option<i64>,
    },
    /// Rectangles that do not overlap.
    #[non_exhaustive]
    Packing {
        /// The rectangles, in the order given.
        rectangles: Vec<Area>,
    },
    /// A circuit or subcircuit.
    #[non_exhaustive]
    Tour {
        /// The nodes, in the order given.
        stops: Vec<Stop>,
    },
}

/// A task as it was scheduled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The expression for its start, by which to name it.
    pub term: Expr,
    /// When it starts.
    pub start: i64,
    /// How long it runs.
    pub duration: i64,
    /// How much of the resource it uses.
    pub demand: i64,
}

/// A rectangle as it was placed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Area {
    /// The expression for its `x`, by which to name it.
    pub term: Expr,
    /// Its least `x` and `y`.
    pub corner: (i64, i64),
    /// Its width and height.
    pub size: (i64, i64),
}

/// A node of a tour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stop {
    /// The expression for its successor, by which to name it.
    pub term: Expr,
    /// Its number in the model.
    pub number: i64,
    /// Its successor's position among the stops: its own, if it is off the tour.
    pub next: usize,
}

/// The figures within a constraint, but for those under a condition that the solution makes false.
///
/// # Panics
/// If the solution is of another model.
pub fn of(constraint: &Constraint, solution: &Solution) -> Vec<Figure> {
    let (mut figures, mut pending) = (Vec::new(), vec![&constraint.form]);
    while let Some(form) = pending.pop() {
        match form {
            Form::All(parts) => pending.extend(parts.iter().rev()),
            Form::If(condition, inner) if solution.holds(condition) => pending.push(inner),
            Form::Strength(_, inner) => pending.push(inner),
            Form::Global(global) => figures.extend(of_global(global, solution)),
            _ => {}
        }
    }
    figures
}

fn of_global(global: &Global, solution: &Solution) -> Option<Figure> {
    let value = |expr: &Expr| solution.value(expr);
    let runs = |tasks: &[Task]| -> Option<Vec<Run>> {
        let present = tasks.iter().filter(|task| solution.holds(&task.present));
        present
            .map(|Task { start, duration, demand, .. }| {
                let (duration, demand) = (value(duration)?, value(demand)?);
                Some(Run { term: start.clone(), start: value(start)?, duration, demand })
            })
            .collect()
    };
    Some(match global {
        Global::Disjunctive { tasks } => Figure::Schedule { tasks: runs(tasks)?, capacity: None },
        Global::Cumulative { tasks, capacity } => {
            Figure::Schedule { tasks: runs(tasks)?, capacity: Some(value(capacity)?) }
        }
        Global::NoOverlap2d { rectangles } => {
            let area = |Rectangle { x, y, width, height }: &Rectangle| {
                let (corner, size) = ((value(x)?, value(y)?), (value(width)?, value(height)?));
                Some(Area { term: x.clone(), corner, size })
            };
            Figure::Packing { rectangles: rectangles.iter().map(area).collect::<Option<_>>()? }
        }
        Global::Circuit { next, first, .. } => {
            let stop = |(at, term): (usize, &Expr)| {
                let next = value(term)?.checked_sub(*first)?.try_into().ok()?;
                Some(Stop { term: term.clone(), number: first.checked_add(at as i64)?, next })
            };
            Figure::Tour { stops: next.iter().enumerate().map(stop).collect::<Option<_>>()? }
        }
        _ => return None,
    })
}
