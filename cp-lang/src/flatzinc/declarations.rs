//! Declarations of parameters and variables, and which of them to print.

use std::iter::repeat_with;
use std::ops::{Range, RangeInclusive};

use cp_core::{Cond, Constraint, IntSet, MAX_VALUE, MIN_VALUE};

use super::floats::{FloatSet, Floats};
use super::names::{INTRODUCED, LONGEST_SPELT_OUT};
use super::output::{Entry, Shown};
use super::reader::Reader;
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
    Float(Option<FloatSet>),
}

impl Reader<'_> {
    pub fn declaration(&mut self) -> Result<()> {
        let length = self.text.eat_word("array").then(|| self.array_length()).transpose()?;
        let start = self.text.position();
        let is_var = self.text.eat_word("var");
        let kind = self.kind()?;
        let kind_span = self.text.span_from(start);
        self.text.expect(":")?;
        let name_start = self.text.position();
        let name = self.text.name()?;
        let name_span = self.text.span_from(name_start);
        let (shown, introduced) = self.variable_notes()?;

        let value = if self.text.eat("=") {
            let (value_start, value) = (self.text.position(), self.value()?);
            let items = self.text.span_from(value_start);
            if length.is_some() && name.starts_with(INTRODUCED) && items.len() <= LONGEST_SPELT_OUT
            {
                self.program.short_arrays.push([name_span.clone(), items]);
            }
            self.restrict_all(&value, &kind, length, self.text.span_from(start))?;
            value
        } else if is_var {
            let value = self.create(kind, length, kind_span, &name_span)?;
            self.program.var_names.resize(self.program.model.vars().len(), name_span.clone());
            value
        } else {
            return Err(self.text.expected("`=` and the parameter's value"));
        };
        if let Some(groups) = self.groups.as_mut().filter(|_| introduced) {
            groups.introduce(&value);
        }
        if let Some(indices) = shown {
            if value.elements().iter().any(|item| matches!(item, Value::FloatVar(_))) {
                self.shown_floats.push((self.program.shown.len(), value.clone()));
            }
            let output = output(name, indices, &value, &self.floats).ok_or_else(|| {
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
            return Ok(Type::Float(None));
        } else if !matches!(self.text.peek(), Some(b'0'..=b'9' | b'-' | b'{')) {
            return Err(self.text.expected("a type, `constraint` or `solve`"));
        } else {
            match self.scalar_or_name()? {
                Value::Set(domain) => Some(IntSet::clone(&domain)),
                Value::FloatSet(domain) => return Ok(Type::Float((!is_set).then_some(domain))),
                _ => return Err(fault(self.text.span_from(start), "expected a range or a set")),
            }
        };
        Ok(if is_set { Type::Set(domain) } else { Type::Int(domain) })
    }

    /// Reads all annotations. Gives the index sets to print with if one asks for output, and
    /// whether the variable is MiniZinc's own.
    fn variable_notes(&mut self) -> Result<(Option<Vec<RangeInclusive<i64>>>, bool)> {
        let (mut shown, mut introduced) = (None, false);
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
                _ => {
                    introduced |= annotation == "var_is_introduced";
                    self.ignore(annotation);
                    self.text.skip_arguments()?;
                }
            }
        }
        Ok((shown, introduced))
    }

    /// Fills in the outputs that had to wait for the float variables' definitions.
    pub fn show_floats(&mut self) {
        for (output, value) in &self.shown_floats {
            let entries = value.elements().iter().filter_map(|item| entry(item, &self.floats));
            self.program.shown[*output].entries = entries.collect();
        }
    }

    fn create(
        &mut self,
        kind: Type,
        length: Option<usize>,
        span: Range<usize>,
        name: &Range<usize>,
    ) -> Result<Value> {
        self.unlisted = self.unlisted.saturating_add(length.unwrap_or(0));
        if self.unlisted > MAX_UNLISTED {
            let message = format!("arrays declare over {MAX_UNLISTED} variables by size alone");
            return Err(fault(span, message).help("declare each variable, and list them"));
        }
        let assemble = |variable: &mut dyn FnMut() -> Value| match length {
            Some(length) => Vec::from_iter(repeat_with(variable).take(length)).into(),
            None => variable(),
        };
        let domain = match kind {
            Type::Float(domain) => {
                return Ok(assemble(&mut || self.floats.declare(name.clone(), domain.clone())));
            }
            Type::Bool => None,
            Type::Int(domain) => Some(domain.unwrap_or_else(IntSet::unbounded)),
            Type::Set(_) => {
                let help = "`minizinc --solver cpkit` turns them into Booleans";
                return Err(fault(span, "set variables are not supported in FlatZinc").help(help));
            }
        };
        if domain.as_ref().is_some_and(lists_unusable_values) {
            return Err(fault(span, format!("a variable's values must lie within ±{MAX_VALUE}")));
        }
        let model = &mut self.program.model;
        Ok(assemble(&mut || {
            let Some(domain) = &domain else { return Value::BoolVar(model.bool()) };
            let var = model.int(domain.clone());
            self.rays.declare(var, domain);
            Value::IntVar(var)
        }))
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
            | (Type::Float(None), Value::Float(_) | Value::FloatVar(_) | Value::Int(_))
            | (Type::Float(None), Value::FloatSet(_) | Value::Set(_)) => return Ok(()),
            (Type::Float(Some(domain)), Value::Float(_) | Value::FloatVar(_) | Value::Int(_)) => {
                self.floats.restrict(value, domain).into()
            }
            _ => return Err(fault(span, "the value is not of the declared type")),
        };
        if condition.as_const() != Some(true) {
            self.rays.fix(value);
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

fn entry(value: &Value, floats: &Floats) -> Option<Entry> {
    match value {
        Value::Set(set) => (set.size() <= MAX_SHOWN_SET).then(|| Entry::Set(IntSet::clone(set))),
        Value::Bool(_) | Value::BoolVar(_) => value.expr().map(Entry::Bool),
        Value::Float(_) | Value::FloatVar(_) => floats.value(value).map(Entry::Float),
        _ => value.expr().map(Entry::Int),
    }
}

/// `None` unless the value has the shape of the index sets, and can be printed.
fn output(
    name: &str,
    indices: Vec<RangeInclusive<i64>>,
    value: &Value,
    floats: &Floats,
) -> Option<Shown> {
    let entry = |value: &Value| entry(value, floats);
    let entries = if indices.is_empty() { vec![entry(value)?] } else { value.list(entry)? };
    let sizes = indices.iter().map(|range| IntSet::from(range.clone()).size());
    let fits = sizes.fold(1, u64::saturating_mul) == entries.len() as u64
        && indices.len() <= MAX_DIMENSIONS;
    fits.then(|| Shown { name: name.into(), indices, entries })
}
