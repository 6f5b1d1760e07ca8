//! A loaded problem in either language, for the commands that take both.

use std::ops::Range;
use std::path::Path;

use cp_core::{ConstraintId, Expr, Model, Solution, Var};
use cp_lang::{Diagnostic, FlatZinc, Output, Outputs, Program, Source};
use serde_json::{Map, Value};

use crate::args::ModelArgs;
use crate::exit::Failure;
use crate::load;

#[derive(Clone, Copy)]
pub enum Problem {
    Ron(&'static Program),
    Flat(&'static FlatZinc),
}

/// One value of a solution that the user brought.
pub struct Given {
    pub name: String,
    pub term: Expr,
    pub value: i64,
    /// The value as the model calls it.
    pub shown: Output,
    /// Where the model declares it.
    pub span: Option<Range<usize>>,
}

impl Problem {
    pub fn load(args: &ModelArgs) -> Result<Self, Failure> {
        if !load::is_flatzinc(&args.model) {
            load::program(args).map(Self::Ron)
        } else if args.data.is_empty() && args.define.is_empty() {
            load::flatzinc(&args.model).map(Self::Flat)
        } else {
            Err(Failure::input("a FlatZinc file takes no data: give the data to MiniZinc"))
        }
    }

    pub fn model(self) -> &'static Model {
        match self {
            Self::Ron(program) => program.model(),
            Self::Flat(file) => file.model(),
        }
    }

    pub fn source(self) -> &'static Source {
        match self {
            Self::Ron(program) => program.source(),
            Self::Flat(file) => file.source(),
        }
    }

    pub fn title(self) -> Option<&'static str> {
        if let Self::Ron(program) = self { program.title() } else { None }
    }

    pub fn has_ordered_goals(self) -> bool {
        matches!(self, Self::Ron(program) if program.has_ordered_goals())
    }

    /// The values that the model itself suggests starting from.
    pub fn warm_start(self) -> &'static [(Var, i64)] {
        if let Self::Flat(file) = self { file.warm_start() } else { &[] }
    }

    pub fn outputs(self, solution: &Solution) -> Result<Outputs<'static>, Failure> {
        match self {
            Self::Ron(program) => Ok(program.outputs(solution.values())?),
            Self::Flat(file) => Ok(file.outputs(solution)),
        }
    }

    /// A solver's error, placed in the model's text.
    pub fn failure(self, error: &cp_core::Error) -> Failure {
        let diagnostic = match self {
            Self::Ron(program) => program.diagnose(error),
            Self::Flat(file) => file.diagnose(error),
        };
        Failure::of_solver(error, diagnostic)
    }

    pub fn constraint_span(self, id: ConstraintId) -> Option<Range<usize>> {
        match self {
            Self::Ron(program) => program.constraint_span(id),
            Self::Flat(file) => file.model().constraint(id).span().map(|span| span.range()),
        }
    }

    pub fn constraint_name(self, id: ConstraintId) -> String {
        match self {
            Self::Ron(program) => program.constraint_name(id),
            Self::Flat(file) => {
                file.source().text()[self.constraint_span(id).unwrap_or_default()].to_owned()
            }
        }
    }

    /// A variable's name, and what the model calls this value of it.
    pub fn assignment(self, var: Var, value: i64) -> (String, Output) {
        match self {
            Self::Ron(program) => (program.var_name(var), program.var_value(var, value)),
            Self::Flat(file) => (file.var_name(var).to_owned(), Output::Int(value)),
        }
    }

    /// Reads the last solution in the output of `solve --json`, or a plain object of values.
    pub fn read_solution(self, path: &Path) -> Result<Vec<Given>, Failure> {
        let name = path.display().to_string();
        let bytes = load::text(path)?;
        match self {
            Self::Ron(program) => {
                let givens = program.read_solution(&name, bytes)?.into_iter().map(|given| Given {
                    name: given.declaration().element_name(given.element()),
                    term: given.term().clone(),
                    value: given.value(),
                    shown: given.declaration().element_value(given.element(), given.value()),
                    span: Some(given.declaration().span()),
                });
                Ok(givens.collect())
            }
            Self::Flat(file) => {
                flat_solution(file, &Source::from_bytes(name, bytes)?).map_err(|fault| {
                    Diagnostic::error(fault).with_note(path.display().to_string()).into()
                })
            }
        }
    }
}

fn flat_solution(file: &FlatZinc, source: &Source) -> Result<Vec<Given>, String> {
    let mut values = last_values(source.text())?;
    let mut givens = Vec::new();
    for (name, terms) in file.output_terms() {
        let Some(value) = values.remove(name).filter(|_| !terms.is_empty()) else { continue };
        let leaves = leaves(&value);
        if leaves.len() != terms.len() {
            return Err(format!("`{name}` needs {} values, not {}", terms.len(), leaves.len()));
        }
        for (position, (term, leaf)) in terms.into_iter().zip(leaves).enumerate() {
            let name =
                if value.is_array() { format!("{name}[{}]", position + 1) } else { name.into() };
            match leaf.as_i64().or(leaf.as_bool().map(i64::from)) {
                Some(value) => {
                    givens.push(Given { name, term, value, shown: Output::Int(value), span: None })
                }
                None if leaf.is_null() => {}
                None => {
                    return Err(format!("`{name}` must be an integer or a Boolean, not {leaf}"));
                }
            }
        }
    }
    match values.keys().next() {
        Some(name) => Err(format!("`{name}` is not an output variable of the model")),
        None => Ok(givens),
    }
}

fn last_values(text: &str) -> Result<Map<String, Value>, String> {
    let mut last = None;
    for record in serde_json::Deserializer::from_str(text).into_iter::<Map<String, Value>>() {
        let mut record = record.map_err(|error| format!("expected JSON objects: {error}"))?;
        match record.get("type").and_then(Value::as_str) {
            None => last = Some(record),
            Some("solution") => last = record.remove("values").and_then(|v| v.as_object().cloned()),
            Some(_) => {}
        }
    }
    last.ok_or_else(|| "there is no solution in this file".into())
}

fn leaves(value: &Value) -> Vec<&Value> {
    value.as_array().map_or_else(|| vec![value], |items| items.iter().flat_map(leaves).collect())
}
