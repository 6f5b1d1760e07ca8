//! Reads a file's items in one pass, posting each constraint as it comes.

use std::ops::Range;

use cp_core::{IntSet, MAX_VALUE, MIN_VALUE, Model, Strength};
use rustc_hash::FxHashMap;

use super::arguments::Arguments;
use super::scanner::{Number, Result, Scanner, fault};
use super::value::Value;
use super::{FlatZinc, predicates};
use crate::Source;

pub const NO_FLOATS: &str = "cpkit solves over integers and Booleans: scale floats to integers";

pub struct Reader<'a> {
    pub text: Scanner<'a>,
    pub names: FxHashMap<&'a str, Value>,
    pub program: FlatZinc,
    /// The variables made so far for arrays that do not list their elements.
    pub unlisted: usize,
}

impl<'a> Reader<'a> {
    pub fn read(source: &'a Source) -> Result<FlatZinc> {
        let program = FlatZinc {
            source: source.clone(),
            model: Model::new(),
            var_names: Vec::new(),
            shown: Vec::new(),
            warm_start: Vec::new(),
        };
        let text = Scanner::new(source.text());
        let mut reader = Self { text, names: FxHashMap::default(), program, unlisted: 0 };
        reader.items()?;
        let FlatZinc { model, shown, .. } = &mut reader.program;
        model.distinct_on(shown.iter().flat_map(|shown| shown.terms()));
        Ok(reader.program)
    }

    fn items(&mut self) -> Result<()> {
        let mut arguments = Vec::new();
        while !self.text.eat_word("solve") {
            if self.text.eat_word("constraint") {
                self.constraint(&mut arguments)?;
            } else if self.text.eat_word("predicate") {
                self.text.name()?;
                self.text.skip_arguments()?;
            } else if self.text.peek().is_none() {
                return Err(self.text.expected("a `solve` item"));
            } else {
                self.declaration()?;
            }
            self.text.expect(";")?;
        }
        self.solve()?;
        self.text.expect(";")?;
        match self.text.peek() {
            Some(_) => Err(self.text.expected("nothing after the `solve` item")),
            None => Ok(()),
        }
    }

    /// `arguments` is only a buffer.
    fn constraint(&mut self, arguments: &mut Vec<(Value, Range<usize>)>) -> Result<()> {
        let start = self.text.position();
        let name = self.text.name()?;
        self.text.expect("(")?;
        arguments.clear();
        self.each_until(")", |reader| {
            let start = reader.text.position();
            arguments.push((reader.value()?, reader.text.span_from(start)));
            Ok(())
        })?;
        let call = self.text.span_from(start);
        let mut arguments = Arguments::new(name, call.clone(), arguments);
        let Some(mut constraint) = predicates::constraint(name, &mut arguments)? else {
            let help = match name.contains("float") {
                true => NO_FLOATS,
                false => "compile the model for cpkit, with `minizinc --solver cpkit`",
            };
            let unknown = fault(start..start + name.len(), format!("unknown predicate `{name}`"));
            return Err(unknown.help(help));
        };
        arguments.finish()?;

        while let Some(annotation) = self.text.annotation()? {
            self.text.skip_arguments()?;
            let strength = match annotation {
                "value_propagation" => Strength::Value,
                "bounds" | "bounds_propagation" => Strength::Bounds,
                "domain" | "domain_propagation" => Strength::Domain,
                _ => continue,
            };
            constraint = constraint.strength(strength);
        }
        self.program.model.post(constraint.at(call));
        Ok(())
    }

    /// Reads items between commas, and then the closing bracket.
    pub fn each_until(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        while !self.text.eat(close) {
            item(self)?;
            if self.text.eat(close) {
                break;
            }
            if !self.text.eat(",") {
                return Err(self.text.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(())
    }

    pub fn value(&mut self) -> Result<Value> {
        if !self.text.eat("[") {
            return self.scalar_or_name();
        }
        let mut items = Vec::new();
        self.each_until("]", |reader| reader.scalar_or_name().map(|item| items.push(item)))?;
        Ok(items.into())
    }

    pub fn scalar_or_name(&mut self) -> Result<Value> {
        let start = self.text.position();
        match self.text.word() {
            Some("true") => Ok(Value::Bool(true)),
            Some("false") => Ok(Value::Bool(false)),
            Some(name) => self.look_up(name, start),
            None if self.text.eat("{") => self.listed_set(),
            None if matches!(self.text.peek(), Some(b'0'..=b'9' | b'-' | b'+')) => {
                self.number_or_range()
            }
            None => Err(self.text.expected("a value")),
        }
    }

    fn look_up(&mut self, name: &str, start: usize) -> Result<Value> {
        let Some(value) = self.names.get(name) else {
            return Err(fault(self.text.span_from(start), format!("`{name}` is not declared")));
        };
        if !self.text.eat("[") {
            return Ok(value.clone());
        }
        let index = self.text.integer()?;
        self.text.expect("]")?;
        let position = usize::try_from(index).ok().and_then(|index| index.checked_sub(1));
        position.and_then(|at| value.array()?.items.get(at)).cloned().ok_or_else(|| {
            fault(self.text.span_from(start), format!("`{name}` has no element {index}"))
        })
    }

    fn listed_set(&mut self) -> Result<Value> {
        let (mut members, mut floats) = (Vec::new(), false);
        self.each_until("}", |reader| {
            match reader.text.number()? {
                Number::Int(member) => members.push(member),
                Number::Float => floats = true,
            }
            Ok(())
        })?;
        Ok(if floats { Value::Float } else { IntSet::from_iter(members).into() })
    }

    fn number_or_range(&mut self) -> Result<Value> {
        let low = self.bound("-infinity", MIN_VALUE)?;
        let high = self.text.eat("..").then(|| self.bound("infinity", MAX_VALUE)).transpose()?;
        Ok(match (low, high) {
            (Number::Int(value), None) => Value::Int(value),
            (Number::Int(low), Some(Number::Int(high))) => IntSet::from(low..=high).into(),
            _ => Value::Float,
        })
    }

    /// A number, or the word with which MiniZinc leaves a range open on this side.
    fn bound(&mut self, open: &str, limit: i64) -> Result<Number> {
        if self.text.eat_word(open) { Ok(Number::Int(limit)) } else { self.text.number() }
    }
}
