//! The annotations of variables and constraints, and the warning for any that is ignored.

use cp_core::Strength;

use super::groups::Key;
use super::reader::Reader;
use super::scanner::Result;
use crate::Diagnostic;

/// What MiniZinc notes for its own use, and which asks nothing of a solver.
const REMARKS: [&str; 14] = [
    "",
    "add_to_output",
    "cache_result",
    "defines_var",
    "doc_comment",
    "domain_change_constraint",
    "empty_annotation",
    "is_defined_var",
    "is_reverse_map",
    "maybe_partial",
    "no_cse",
    "no_output",
    "output",
    "var_is_introduced",
];
const REMARK_PREFIXES: [&str; 3] = ["mzn_", "ctx_", "promise_"];
const MOST_WARNINGS: usize = 20;

/// What a constraint's annotations say.
#[derive(Default)]
pub struct Notes {
    pub strength: Option<Strength>,
    pub name: Option<String>,
    pub defines: Option<Key>,
}

impl<'a> Reader<'a> {
    pub fn constraint_notes(&mut self) -> Result<Notes> {
        let (mut notes, mut of_expression) = (Notes::default(), None);
        while let Some(annotation) = self.text.annotation()? {
            match annotation {
                "value_propagation" => notes.strength = Some(Strength::Value),
                "bounds" | "bounds_propagation" => notes.strength = Some(Strength::Bounds),
                "domain" | "domain_propagation" => notes.strength = Some(Strength::Domain),
                "mzn_constraint_name" => notes.name = self.text.string_argument(),
                "mzn_expression_name" => of_expression = self.text.string_argument(),
                "defines_var" if self.groups.is_some() => {
                    notes.defines =
                        self.text.name_argument().and_then(|n| Key::of(self.names.get(n)?));
                }
                _ => self.ignore(annotation),
            }
            self.text.skip_arguments()?;
        }
        notes.name = notes.name.into_iter().chain(of_expression).reduce(|a, b| format!("{a}: {b}"));
        Ok(notes)
    }

    /// Warns, once for each name, that the annotation just read has no effect.
    pub fn ignore(&mut self, name: &'a str) {
        let is_remark =
            REMARKS.contains(&name) || REMARK_PREFIXES.iter().any(|start| name.starts_with(start));
        if !is_remark && self.ignored.len() < MOST_WARNINGS && !self.ignored.contains(&name) {
            self.ignored.push(name);
            let warning = Diagnostic::warning(format!("the annotation `{name}` is ignored"));
            self.program.warnings.push(warning.at(&self.program.source, self.text.last_word(name)));
        }
    }
}
