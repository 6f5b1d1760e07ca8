//! A problem's variables and constraints, as its author calls them.

use std::ops::Range;

use cp_core::{ConstraintId, Var, Vocabulary};
use serde::Serialize;

use crate::Problem;
use crate::text::{Palette, printable};

/// An unnamed constraint goes by its text, which may be of any length.
const LONGEST_NAME: usize = 120;

impl Vocabulary for Problem {
    fn var(&self, var: Var) -> String {
        self.assignment(var, 0).0
    }

    fn value(&self, var: Var, value: i64) -> String {
        match self.program() {
            Some(program) => program.var_value(var, value).to_string(),
            None => value.to_string(),
        }
    }
}

/// A constraint, as JSON output names it.
#[derive(Clone, Debug, Serialize)]
pub struct Citation {
    pub name: String,
    pub line: Option<usize>,
}

impl Citation {
    pub fn of(problem: &Problem, id: ConstraintId) -> Self {
        Self::at(problem, problem.constraint_name(id), problem.constraint_span(id))
    }

    pub fn at(problem: &Problem, name: String, span: Option<Range<usize>>) -> Self {
        Self { name, line: span.map(|at| problem.source().line_and_column(at.start).0) }
    }

    /// The name, cut to fit in a sentence. Both ends stay, since loop values come last.
    pub fn short_name(&self) -> String {
        let letters: Vec<char> = self.name.chars().collect();
        if letters.len() <= LONGEST_NAME {
            return self.name.clone();
        }
        let (head, tail) =
            (&letters[..LONGEST_NAME / 2], &letters[letters.len() - LONGEST_NAME / 3..]);
        head.iter().chain(&[' ', '…', ' ']).chain(tail).collect()
    }

    /// A line for each, with its place in the model.
    pub fn list(citations: &[Self], palette: Palette) -> String {
        let place = |line: Option<usize>| line.map_or(String::new(), |line| format!("line {line}"));
        let width = place(citations.iter().filter_map(|citation| citation.line).max()).len();
        let row = |citation: &Self| {
            let place = palette.dim(format!("{:<width$}", place(citation.line)));
            format!("  {place}  {}\n", printable(&citation.short_name()))
        };
        citations.iter().map(row).collect()
    }
}
