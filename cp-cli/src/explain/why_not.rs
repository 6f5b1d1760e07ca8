//! `cpkit explain --why-not`: what rules a condition out, or what it costs.

use std::io::Write;
use std::time::Instant;

use cp_core::conflict::{self, Verdict};
use cp_core::{Goal, Model, Outcome, Solution, Solver, Status};

use super::{Line, Report};
use crate::exit::{Exit, Failure};
use crate::problem::Problem;
use crate::solve::json::Goals;
use crate::solve::text::goals;

impl Report<'_> {
    pub(super) fn why_not(&mut self, text: &str) -> Result<Exit, Failure> {
        let Problem::Ron(program) = self.problem else {
            return Err(Failure::input("--why-not needs a RON model, and this is FlatZinc"));
        };
        let mut model = program.model().clone();
        let wish = model.post(program.condition("--why-not", text)?);
        let verdict = conflict::find(&model, self.args.effort.options()).map_err(|error| {
            match error.constraint() == Some(wish) {
                true => Failure::input(format!("--why-not: {error}")),
                false => self.problem.failure(&error),
            }
        })?;
        match verdict {
            Verdict::Conflict(clash) => {
                let others = clash.constraints().strip_suffix(&[wish]);
                let members = others.unwrap_or(clash.constraints());
                self.conflict(members, clash.is_minimal(), Some(others.is_some()))
            }
            Verdict::Solution(found) if model.goals().is_empty() => self.possible(&found),
            Verdict::Solution(found) => self.cost(&model, &found),
            _ => self.unknown(),
        }
    }

    fn possible(&mut self, solution: &Solution) -> Result<Exit, Failure> {
        self.solution("It is possible, as this solution shows.", solution)
    }

    /// Compares the best solution with the condition, starting from `found`, and the best of all.
    fn cost(&mut self, model: &Model, found: &Solution) -> Result<Exit, Failure> {
        let with = self.optimise(model, found, 2)?;
        let Some(best_with) = with.solution() else { return self.possible(found) };
        let without = self.optimise(self.problem.model(), best_with, 1)?;
        // A solution with the condition is a solution, so the best of all is at least as good.
        let rank = |solution: &&Solution| -> Vec<i64> {
            let pairs = model.goals().iter().zip(solution.objective());
            pairs.map(|(goal, &v)| if matches!(goal, Goal::Maximize(_)) { !v } else { v }).collect()
        };
        let best = without.solution().into_iter().chain([best_with]).min_by_key(rank);
        let (a, b) = (best_with.objective(), best.unwrap_or(best_with).objective());
        let optimal = with.status() == Status::Optimal && without.status() == Status::Optimal;

        self.possible(best_with)?;
        if self.args.json {
            let (with, without) = (Goals::of(self.problem, a), Goals::of(self.problem, b));
            self.out.json_line(&Line::Cost { with, without, optimal })?;
            return Ok(Exit::Answer);
        }
        let price = match (a, b) {
            _ if a == b => "It costs nothing".into(),
            ([a], [b]) => format!("It costs {}", a.abs_diff(*b)),
            _ => "It has a cost".into(),
        };
        let (a, b) = (goals(a), goals(b));
        writeln!(self.out, "\n{price}: the best objective is {a} with it, and {b} without.")?;
        if !optimal {
            writeln!(
                self.out,
                "Not proved: the search was stopped, and these are the best found."
            )?;
        }
        Ok(Exit::Answer)
    }

    /// Takes one of so many equal shares of the time that is left.
    fn optimise(&self, model: &Model, start: &Solution, shares: u32) -> Result<Outcome, Failure> {
        let effort = &self.args.effort;
        let mut options = effort.options().start(model.vars().map(|var| (var, start[var])));
        if let Some(end) = effort.deadline() {
            options = options.time_limit(end.saturating_duration_since(Instant::now()) / shares);
        }
        Solver::with_options(model, options).solve().map_err(|error| self.problem.failure(&error))
    }
}
