//! A problem's variables and constraints, as its author calls them.

use cp_core::{ConstraintId, Var, Vocabulary};
use serde::Serialize;

use crate::problem::Problem;

/// An unnamed constraint goes by its text, which may be of any length.
const LONGEST_NAME: usize = 120;

impl Vocabulary for Problem {
    fn var(&self, var: Var) -> String {
        self.assignment(var, 0).0
    }

    fn value(&self, var: Var, value: i64) -> String {
        match self {
            Self::Ron(program) => program.var_value(var, value).to_string(),
            Self::Flat(_) => value.to_string(),
        }
    }
}

/// A constraint, as JSON output names it.
#[derive(Serialize)]
pub struct Citation {
    pub name: String,
    pub line: Option<usize>,
}

impl Citation {
    pub fn of(problem: Problem, id: ConstraintId) -> Self {
        let line =
            problem.constraint_span(id).map(|at| problem.source().line_and_column(at.start).0);
        Self { name: problem.constraint_name(id), line }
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
}
