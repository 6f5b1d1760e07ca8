//! One solution, in the model's own terms.

use cp_core::Solution;
use cp_lang::Outputs;

use crate::json::{self, Goals, Line};
use crate::text::{self, Palette, goals, printable};
use crate::{Error, Problem, Report};

/// A solution, with the values that its model shows.
#[derive(Clone, Debug)]
pub struct Found<'a> {
    problem: &'a Problem,
    solution: &'a Solution,
    values: Outputs<'a>,
    /// From 1, if it is one of a series.
    number: Option<u64>,
}

impl<'a> Found<'a> {
    /// It fails if a shown expression passes 64 bits.
    pub(crate) fn new(problem: &'a Problem, solution: &'a Solution) -> Result<Self, Error> {
        Ok(Self { problem, solution, values: problem.outputs(solution)?, number: None })
    }

    pub(crate) fn numbered(self, number: u64) -> Self {
        Self { number: Some(number), ..self }
    }

    /// The value of every variable, and of the goals.
    pub fn solution(&self) -> &'a Solution {
        self.solution
    }

    /// The shown values, by name.
    pub fn values(&self) -> &Outputs<'a> {
        &self.values
    }
}

impl Report for Found<'_> {
    fn text(&self, palette: Palette) -> String {
        let mut out = String::new();
        if let Some(title) = self.problem.title().filter(|_| self.number.unwrap_or(1) == 1) {
            out += &format!("{}\n\n", palette.bold(printable(title)));
        }
        if let Some(number) = self.number {
            out += &palette.dim(match self.solution.objective() {
                [] => format!("Solution {number}"),
                objective => format!("Solution {number}, with objective {}", goals(objective)),
            });
            out += "\n";
        }
        out + &text::values(&self.values, palette) + "\n"
    }

    fn json(&self) -> String {
        let objective = Goals::of(self.problem, self.solution.objective());
        json::line(&Line::Solution { values: &self.values, objective })
    }
}

/// A solution that a report owns. Its shown values are known to fit in 64 bits.
#[derive(Clone, Debug)]
pub(crate) struct Kept {
    problem: Problem,
    solution: Solution,
}

impl Kept {
    pub fn new(problem: &Problem, solution: &Solution) -> Result<Self, Error> {
        problem.outputs(solution)?;
        Ok(Self { problem: problem.clone(), solution: solution.clone() })
    }

    pub fn found(&self) -> Found<'_> {
        Found::new(&self.problem, &self.solution).expect("it was evaluated when it was kept")
    }

    pub fn values_text(&self, palette: Palette) -> String {
        text::values(self.found().values(), palette)
    }
}
