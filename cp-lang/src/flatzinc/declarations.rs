//! Declarations of parameters and variables, and which of them to print.

use std::iter::repeat_with;
use std::ops::{Range, RangeInclusive};

use cp_core::{Cond, Constraint, IntSet, MAX_VALUE, MIN_VALUE};

use super::output::{Entry, Shown};
use super::reader::{NO_FLOATS, Reader};
use super::scanner::{Result, fault};
use super::value::Value;

/// Old FlatZinc may declare an array of variables without listing them. The limit on their total
/// stops a short file from taking all memory.
const MAX_UNLISTED: usize = 1 << 22;

const MAX_SHOWN_SET: u64 = 1 << 22;
const MAX_DIMENSIONS: usize = 64;

enum Type {
    Bool,
    Int(Option<IntSet>),
    /// The set that its members come from.
    Set(Option<IntSet>),
    Float,
}

impl Reader<'_> {
    pub fn declaration(&mut self) -> Result<()> {
        let length = self.text.eat_word("array").then(|| self.array_length()).transpose()?;
        let start = self.text.position();
        let is_var = self.text.eat_word("var");
        let kind = self.kind()?;
        let kind_span = self.text.span_from(start);
        if is_var && matches!(kind, Type::Float) {
            return Err(fault(kind_span, "float variables are not supported").help(NO_FLOATS));
        }
        self.text.expect(":")?;
        let name_start = self.text.position();
        let name = self.text.name()?;
        let name_span = self.text.span_from(name_start);
        let shown = self.output_annotation()?;

        let value = if self.text.eat("=") {
            let value = self.value()?;
            self.restrict_all(&value, &kind, length, self.text.span_from(start))?;
            value
        } else if is_var {
            let value = self.create(kind, length, kind_span)?;
            self.program.var_names.resize(self.program.model.vars().len(), name_span.clone());
            value
        } else {
            return Err(self.text.expected("`=` and the parameter's value"));
        };
        if let Some(indices) = shown {
            let output = output(name, indices, &value).ok_or_else(|| {
                fault(
                    name_span.clone(),
                    format!("`{name}` cannot be printed as its annotation asks"),
                )
            })?;
            self.program.shown.push(output);
        }
        match self.names.insert(name, value) {
            Some(_) => Err(fault(name_span, format!("`{name}` is declared twice"))),
            None => Ok(()),
        }
    }

    /// `[1..n] of`.
    fn array_length(&mut self) -> Result<usize> {
        self.text.expect("[")?;
        let start = self.text.position();
        let (first, last) = self.range()?.into_inner();
        if first != 1 {
            return Err(fault(self.text.span_from(start), "an array's indices must start at 1"));
        }
        self.text.expect("]")?;
        self.text.expect_word("of")?;
        Ok(last.max(0).try_into().unwrap_or(usize::MAX))
    }

    fn range(&mut self) -> Result<RangeInclusive<i64>> {
        if self.text.eat("{") {
            return self.text.expect("}").map(|()| RangeInclusive::new(1, 0));
        }
        let first = self.text.integer()?;
        self.text.expect("..")?;
        Ok(first..=self.text.integer()?)
    }

    fn kind(&mut self) -> Result<Type> {
        if self.text.eat_word("bool") {
            return Ok(Type::Bool);
        }
        let is_set = self.text.eat_word("set");
        if is_set {
            self.text.expect_word("of")?;
        }
        let start = self.text.position();
        let domain = if self.text.eat_word("int") {
            None
        } else if self.text.eat_word("float") {
            return Ok(Type::Float);
        } else if !matches!(self.text.peek(), Some(b'0'..=b'9' | b'-' | b'{')) {
            return Err(self.text.expected("a type, `constraint` or `solve`"));
        } else {
            match self.scalar_or_name()? {
                Value::Set(domain) => Some(IntSet::clone(&domain)),
                Value::Float => return Ok(Type::Float),
                _ => return Err(fault(self.text.span_from(start), "expected a range or a set")),
            }
        };
        Ok(if is_set { Type::Set(domain) } else { Type::Int(domain) })
    }

    /// Reads all annotations, and gives the index sets to print with if one asks for output.
    fn output_annotation(&mut self) -> Result<Option<Vec<RangeInclusive<i64>>>> {
        let mut shown = None;
        while let Some(annotation) = self.text.annotation()? {
            match annotation {
                "output_var" => shown = Some(Vec::new()),
                "output_array" => {
                    let indices = shown.insert(Vec::new());
                    self.text.expect("(")?;
                    self.text.expect("[")?;
                    self.each_until("]", |reader| reader.range().map(|set| indices.push(set)))?;
                    self.text.expect(")")?;
                }
                _ => self.text.skip_arguments()?,
            }
        }
        Ok(shown)
    }

    fn create(&mut self, kind: Type, length: Option<usize>, span: Range<usize>) -> Result<Value> {
        self.unlisted = self.unlisted.saturating_add(length.unwrap_or(0));
        if self.unlisted > MAX_UNLISTED {
            let message = format!("arrays declare over {MAX_UNLISTED} variables by size alone");
            return Err(fault(span, message).help("declare each variable, and list them"));
        }
        let domain = match kind {
            Type::Bool => None,
            Type::Int(domain) => Some(domain.unwrap_or_else(IntSet::unbounded)),
            Type::Set(_) | Type::Float => {
                let help = "`minizinc --solver cpkit` turns them into Booleans";
                return Err(fault(span, "set variables are not supported in FlatZinc").help(help));
            }
        };
        if domain.as_ref().is_some_and(lists_unusable_values) {
            return Err(fault(span, format!("a variable's values must lie within ±{MAX_VALUE}")));
        }
        let model = &mut self.program.model;
        let mut variable = || match &domain {
            Some(domain) => Value::IntVar(model.int(domain.clone())),
            None => Value::BoolVar(model.bool()),
        };
        Ok(match length {
            Some(length) => Vec::from_iter(repeat_with(variable).take(length)).into(),
            None => variable(),
        })
    }

    /// Holds an assigned value to its declaration.
    fn restrict_all(
        &mut self,
        value: &Value,
        kind: &Type,
        length: Option<usize>,
        span: Range<usize>,
    ) -> Result<()> {
        let Some(length) = length else { return self.restrict(value, kind, span) };
        match value.array().filter(|array| array.items.len() == length) {
            Some(array) => {
                array.items.iter().try_for_each(|v| self.restrict(v, kind, span.clone()))
            }
            None => Err(fault(span, format!("expected an array of {length} elements"))),
        }
    }

    fn restrict(&mut self, value: &Value, kind: &Type, span: Range<usize>) -> Result<()> {
        let model = &mut self.program.model;
        let lies_in = |values: &IntSet, domain| values.intersection(domain) == *values;
        let condition: Cond = match (kind, value) {
            (Type::Int(Some(domain)), &Value::Int(value)) => domain.contains(value).into(),
            (Type::Int(Some(domain)), &Value::IntVar(var)) => match model.domain(var) {
                values if lies_in(values, domain) => return Ok(()),
                _ => var.within(domain.clone()),
            },
            (Type::Set(Some(domain)), Value::Set(members)) => lies_in(members, domain).into(),
            (Type::Bool, Value::Bool(_) | Value::BoolVar(_))
            | (Type::Int(None), Value::Int(_) | Value::IntVar(_))
            | (Type::Set(None), Value::Set(_))
            | (Type::Float, Value::Float | Value::Int(_) | Value::Set(_)) => return Ok(()),
            _ => return Err(fault(span, "the value is not of the declared type")),
        };
        if condition.as_const() != Some(true) {
            model.post(Constraint::from(condition).at(span));
        }
        Ok(())
    }
}

/// A range that runs from afar to the end of 64 bits only means "no bound". Any other that passes
/// the solver's limits would silently lose values.
fn lists_unusable_values(domain: &IntSet) -> bool {
    domain
        .ranges()
        .map(RangeInclusive::into_inner)
        .any(|(low, high)| (low < MIN_VALUE || high > MAX_VALUE) && high.abs_diff(low) < 1 << 62)
}

/// `None` unless the value has the shape of the index sets, and can be printed.
fn output(name: &str, indices: Vec<RangeInclusive<i64>>, value: &Value) -> Option<Shown> {
    let entry = |value: &Value| match value {
        Value::Set(set) => (set.size() <= MAX_SHOWN_SET).then(|| Entry::Set(IntSet::clone(set))),
        Value::Bool(_) | Value::BoolVar(_) => value.expr().map(Entry::Bool),
        _ => value.expr().map(Entry::Int),
    };
    let entries = if indices.is_empty() { vec![entry(value)?] } else { value.list(entry)? };
    let sizes = indices.iter().map(|range| IntSet::from(range.clone()).size());
    let fits = sizes.fold(1, u64::saturating_mul) == entries.len() as u64
        && indices.len() <= MAX_DIMENSIONS;
    fits.then(|| Shown { name: name.into(), indices, entries })
}
