//! The entries of a model's `vars`.

use std::ops::Range;
use std::sync::Arc;

use cp_core::{Expr, Var};

use super::axis::element_name;
use crate::value::{Names, Tag, Value};
use crate::{Axis, Output};

/// One entry of `vars`: a variable, an array of variables, or a `Let`.
///
/// Its elements are numbered from 0 in row order; a single value is one element.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub(crate) name: String,
    pub(crate) span: Range<usize>,
    pub(crate) value: Value,
    pub(crate) is_let: bool,
    /// How many of the model's variables were declared before it.
    pub(crate) vars_before: usize,
    pub(crate) names: Arc<[Arc<Names>]>,
}

impl Declaration {
    /// The declared name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the name stands in the model's source, in bytes.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// Whether it names expressions, and has no variables of its own.
    pub fn is_let(&self) -> bool {
        self.is_let
    }

    /// Its index sets; none for a single value.
    pub fn axes(&self) -> &[Axis] {
        if let Value::Array(array) = &self.value { &array.axes } else { &[] }
    }

    /// Its variables, one for each element; none for a `Let`.
    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.terms().take_while(|_| !self.is_let).filter_map(|term| term.as_var())
    }

    /// Its elements as expressions; none for a `Let` of sets.
    pub fn terms(&self) -> impl Iterator<Item = Expr> {
        self.value.elements().iter().cloned().filter_map(Value::into_expr)
    }

    /// An element's name: `total`, `sudoku[1,4]` or `shift[Ana,3]`.
    pub fn element_name(&self, element: usize) -> String {
        element_name(&self.name, self.axes(), element)
    }

    /// What a number means as the value of an element: itself, a truth value or a name.
    pub fn element_value(&self, element: usize, value: i64) -> Output {
        match self.value.elements().get(element) {
            Some(item) if item.is_condition() && (0..=1).contains(&value) => {
                Output::Bool(value == 1)
            }
            item => self.labelled(value, item.map_or(Tag::NONE, |item| item.traits().tag)),
        }
    }

    /// What printing it takes beyond its elements: the members of sets, and rows that are empty.
    pub(crate) fn printed_size(&self) -> u64 {
        let lengths = self.axes().iter().map(|axis| axis.len() as u64);
        let rows = lengths.take_while(|&length| length > 0).fold(1, u64::saturating_mul);
        let members = self.value.elements().iter().map(|item| match item {
            Value::Set(set, _) => set.size(),
            _ => 0,
        });
        members.fold(rows.saturating_sub(self.value.elements().len() as u64), u64::saturating_add)
    }

    fn labelled(&self, value: i64, tag: Tag) -> Output {
        let label = tag.names(&self.names).and_then(|names| names.label(value));
        label.map_or(Output::Int(value), |label| Output::Name(label.to_owned()))
    }

    /// Its value, given one for each of the model's variables, unless an element is undefined or
    /// passes 64 bits.
    pub fn evaluate(&self, values: &[i64]) -> Option<Output> {
        self.block(self.axes(), &mut 0, values)
    }

    fn block(&self, axes: &[Axis], next: &mut usize, values: &[i64]) -> Option<Output> {
        if let [axis, inner @ ..] = axes {
            let entries = (0..axis.len()).map(|_| self.block(inner, next, values));
            return Some(Output::List(axis.clone(), entries.collect::<Option<_>>()?));
        }
        let element = std::mem::replace(next, *next + 1);
        Some(match &self.value.elements()[element] {
            Value::Set(set, tag) => {
                let members: Vec<_> =
                    set.iter().map(|member| self.labelled(member, *tag)).collect();
                Output::List(Axis::from_one(members.len()), members)
            }
            item => self.element_value(element, item.clone().into_expr()?.evaluate(values)?),
        })
    }
}
