//! A solution as a page. `web/solution/data.d.ts` describes the data.

use cp_core::figure::{self, Figure};
use cp_core::{Expr, Outcome, Progress, Solution};
use cp_lang::{Axis, Output};
use serde::Serialize;
use serde_json::{Value, json};

use crate::page::{self, panel::Panels};
use crate::words::Citation;
use crate::{Found, Problem};

/// A browser takes seconds to lay out more cells, or more charts, than these.
const MOST_VALUES: usize = 20_000;
const MOST_FIGURES: usize = 500;

/// Seconds, and the first goal's best value and bound by then.
type Sample = (f64, Option<i64>, Option<i64>);

/// Each change of the objective or its bound.
#[derive(Clone, Debug, Default)]
pub struct History(Vec<Sample>);

impl History {
    pub fn note(&mut self, Progress { objective, bound, stats, .. }: &Progress) {
        let now = (objective.first().copied(), bound.first().copied());
        if self.0.last().map_or((None, None), |&(_, best, bound)| (best, bound)) != now {
            self.0.push((stats.elapsed.as_secs_f64(), now.0, now.1));
        }
    }
}

#[derive(Serialize)]
struct Answer<'a> {
    title: &'a str,
    summary: &'a str,
    #[serde(flatten)]
    panels: Panels<String>,
    schedules: Vec<Value>,
    packings: Vec<Value>,
    tours: Vec<Value>,
    progress: Vec<Sample>,
}

pub fn render(
    problem: &Problem,
    outcome: &Outcome,
    found: Option<Found>,
    summary: &str,
    History(mut progress): History,
) -> String {
    match outcome.solution().and_then(|best| best.objective().first()) {
        Some(&best) => {
            let seconds = outcome.stats().elapsed.as_secs_f64();
            progress.push((seconds, Some(best), outcome.bound().first().copied()));
        }
        None => progress.clear(),
    }
    let mut answer = Answer {
        title: page::title(problem),
        summary,
        panels: Panels::with_room(MOST_VALUES),
        schedules: Vec::new(),
        packings: Vec::new(),
        tours: Vec::new(),
        progress,
    };
    if let Some(found) = found {
        for (name, value) in found.values().iter() {
            answer.panels.add(problem, name, &axes(value), leaves(value), Output::to_string);
        }
        answer.add_figures(problem, found.solution());
    }
    page::SOLUTION.render(&answer)
}

fn axes(value: &Output) -> Vec<Axis> {
    let Output::List(axis, entries) = value else { return Vec::new() };
    [vec![axis.clone()], entries.first().map_or(Vec::new(), axes)].concat()
}

fn leaves(value: &Output) -> Vec<&Output> {
    if let Output::List(_, entries) = value {
        entries.iter().flat_map(leaves).collect()
    } else {
        vec![value]
    }
}

impl Answer<'_> {
    fn add_figures(&mut self, problem: &Problem, solution: &Solution) {
        let figures = problem.model().constraints().flat_map(|(id, constraint)| {
            figure::of(constraint, solution).into_iter().map(move |figure| (id, figure))
        });
        let named = |term: &Expr| term.describe(problem);
        for (id, figure) in figures.take(MOST_FIGURES) {
            let name = Citation::of(problem, id).short_name();
            match figure {
                Figure::Schedule { tasks, capacity, .. } if !tasks.is_empty() => {
                    let tasks = tasks.iter().map(|task| {
                        let (name, group) = (named(&task.term), group(problem, &task.term));
                        json!({"name": name, "group": group, "start": task.start,
                               "duration": task.duration, "demand": task.demand})
                    });
                    let tasks = Value::from_iter(tasks);
                    self.schedules
                        .push(json!({"name": name, "tasks": tasks, "capacity": capacity}));
                }
                Figure::Packing { rectangles, .. } if !rectangles.is_empty() => {
                    let rectangles = rectangles.iter().map(|area| {
                        json!({"name": named(&area.term), "corner": area.corner, "size": area.size})
                    });
                    let rectangles = Value::from_iter(rectangles);
                    self.packings.push(json!({"name": name, "rectangles": rectangles}));
                }
                Figure::Tour { stops, .. } if !stops.is_empty() => {
                    let stops = stops.iter().map(|stop| {
                        let name = stop.term.as_var().map(|_| named(&stop.term));
                        json!({"name": name.unwrap_or(stop.number.to_string()), "next": stop.next})
                    });
                    self.tours.push(json!({"name": name, "stops": Value::from_iter(stops)}));
                }
                _ => {}
            }
        }
    }
}

/// The same for the tasks whose starts are in one row of an array, as the steps of a job are.
fn group(problem: &Problem, start: &Expr) -> String {
    if let (Some(program), Some(var)) = (problem.program(), start.as_var())
        && let Some((array, element)) = program.locate(var)
    {
        let row_length: usize = array.axes().iter().skip(1).map(Axis::len).product();
        return format!("{} {}", array.name(), element / row_length);
    }
    start.describe(problem)
}
