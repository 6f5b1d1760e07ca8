//! What a declaration asks of its data. Faults here have no place yet: the reader adds it.

use std::sync::Arc;

use cp_core::IntSet;

use crate::diagnostic::words::{quote, suggest};
use crate::value::{Array, Names, Tag, Value};
use crate::{Axis, Diagnostic};

/// Accounts for so many more elements, or refuses them.
pub(crate) type Grow<'a> = dyn FnMut(u64) -> Result<(), Diagnostic> + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    Int,
    Bool,
    Set,
}

#[derive(Clone)]
pub(crate) struct Wanted<'a> {
    pub name: &'a str,
    pub element: Element,
    /// `None` for `_`.
    pub axes: Vec<Option<Axis>>,
    pub domain: Option<(Arc<IntSet>, Tag)>,
    /// The set that the domain is drawn from.
    pub names: Option<Arc<Names>>,
}

impl Wanted<'_> {
    pub fn is_scalar(&self) -> bool {
        self.axes.is_empty() && self.element != Element::Set
    }

    /// An integer, if it is in the domain.
    pub fn integer(&self, number: i64) -> Result<Value, Diagnostic> {
        let Some((domain, tag)) = &self.domain else { return Ok(Value::int(number)) };
        if domain.contains(number) {
            return Ok(Value::Int(number, *tag));
        }
        let label = self.names.as_ref().and_then(|names| names.label(number));
        Err(Diagnostic::error(match label {
            Some(label) => format!("{} is outside the domain of `{}`", quote(label), self.name),
            None => format!("{number} is outside the domain of `{}`, which is {domain}", self.name),
        }))
    }

    /// A member of the domain, by its string.
    pub fn label(&self, label: &str) -> Result<Value, Diagnostic> {
        let Some(names) = &self.names else {
            let message = format!("`{}` holds integers, and {} is text", self.name, quote(label));
            return Err(Diagnostic::error(message).with_help(
                "write a number without quotes; for strings, declare a `Names` set as the domain",
            ));
        };
        let position = names.positions.get(label);
        self.integer(*position.ok_or_else(|| self.stranger(label, names))?)
    }

    /// The fault of a label that is not in the set.
    pub fn stranger(&self, label: &str, names: &Names) -> Diagnostic {
        let (found, set) = (quote(label), &names.name);
        Diagnostic::error(format!("{found} is not one of `{set}`, as `{}` needs", self.name))
            .with_help(suggest(label, names.labels.iter().map(String::as_str)))
    }

    pub fn set(&self, members: &[Value]) -> Value {
        let tag = self.domain.as_ref().map_or(Tag::NONE, |domain| domain.1);
        Value::Set(Arc::new(members.iter().filter_map(Value::as_int).collect()), tag)
    }

    /// The whole value, given the lengths that the data has along each `_`.
    pub fn assemble(&self, lengths: &[usize], mut items: Vec<Value>) -> Value {
        if self.axes.is_empty() {
            return items.remove(0);
        }
        let axes = self.axes.iter().zip(lengths);
        let axes = axes.map(|(axis, &length)| axis.clone().unwrap_or(Axis::from_one(length)));
        Array::declared(axes.collect(), items, self.element == Element::Bool)
    }

    /// "`cost` has the indices Town, 1..3, so its shape is 8 × 3".
    pub fn shape(&self) -> String {
        let each = |show: fn(&Axis) -> String, any: &str| -> Vec<String> {
            self.axes.iter().map(|axis| axis.as_ref().map_or(any.to_owned(), show)).collect()
        };
        let indices = each(Axis::to_string, "_").join(", ");
        let sides = each(|axis| axis.len().to_string(), "any").join(" × ");
        match self.axes.len() {
            0 => format!("`{}` is declared without indices", self.name),
            1 => format!("`{}` has the indices {indices}, so its length is {sides}", self.name),
            _ => format!("`{}` has the indices {indices}, so its shape is {sides}", self.name),
        }
    }
}

impl Names {
    /// Adds the next label, unless it is there already.
    pub(super) fn push(&mut self, label: String) -> Result<(), Diagnostic> {
        if self.positions.insert(label.clone(), self.labels.len() as i64 + 1).is_some() {
            let message = format!("{} is in `{}` twice", quote(&label), self.name);
            return Err(Diagnostic::error(message).with_help("the names in a set must differ"));
        }
        self.labels.push(label);
        Ok(())
    }

    pub(super) fn empty(name: &str) -> Self {
        Self { name: name.to_owned(), labels: Vec::new(), positions: Default::default() }
    }
}
