//! Reads a file's items in one pass, posting each constraint as it comes.

use std::ops::Range;
use std::rc::Rc;

use cp_core::{Constraint, IntSet, MAX_VALUE, MIN_VALUE, Model};
use rustc_hash::FxHashMap;

use super::annotations::Notes;
use super::arguments::Arguments;
use super::floats::{self, Decimal, Floats, ONLY_DECIMALS};
use super::groups::{Groups, Key};
use super::rays::Rays;
use super::scanner::{Number, Result, Scanner, fault};
use super::value::Value;
use super::{FlatZinc, predicates};
use crate::Source;
use crate::stop::Stop;

pub struct Reader<'a> {
    pub text: Scanner<'a>,
    pub names: FxHashMap<&'a str, Value>,
    pub program: FlatZinc,
    /// The variables made so far for arrays that do not list their elements.
    pub unlisted: usize,
    pub floats: Floats<'a>,
    /// The outputs that have float variables, by position, with their values.
    pub shown_floats: Vec<(usize, Value)>,
    /// Holds the constraints back, in a file that may have names for them.
    pub groups: Option<Groups>,
    pub rays: Rays,
    /// The annotations that have been warned of.
    pub ignored: Vec<&'a str>,
    stop: &'a Stop<'a>,
}

impl<'a> Reader<'a> {
    pub fn read(source: &'a Source, stop: &'a Stop<'a>) -> Result<FlatZinc> {
        let program = FlatZinc {
            source: source.clone(),
            model: Model::new(),
            var_names: Vec::new(),
            shown: Vec::new(),
            warm_start: Vec::new(),
            warnings: Vec::new(),
            objective_scale: 1,
            rays: None,
            short_arrays: Vec::new(),
            glossary: Default::default(),
        };
        let mut reader = Self {
            text: Scanner::new(source.text()),
            names: FxHashMap::default(),
            program,
            unlisted: 0,
            floats: Floats::default(),
            shown_floats: Vec::new(),
            groups: source.text().contains("_name").then(Groups::default),
            rays: Rays::default(),
            ignored: Vec::new(),
            stop,
        };
        reader.items()?;
        let FlatZinc { model, shown, .. } = &mut reader.program;
        model.distinct_on(shown.iter().flat_map(|shown| shown.numerators()));
        Ok(reader.program)
    }

    /// Counts work, and fails if the caller wants no more.
    #[inline]
    pub fn tick(&self, steps: usize) -> Result<()> {
        self.stop.tick(steps as u64).map_err(|stopped| fault(0..0, stopped.message()))
    }

    fn items(&mut self) -> Result<()> {
        let mut arguments = Vec::new();
        while !self.text.eat_word("solve") {
            self.tick(1)?;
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
        self.settle_floats()?;
        self.show_floats();
        if let Some(groups) = self.groups.take() {
            groups.post_to(&mut self.program.model);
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
        if floats::is_known(name) {
            self.rays.constrain(name, arguments);
            let (arguments, notes) = (std::mem::take(arguments), self.constraint_notes()?);
            self.floats.defer(floats::Call { name, span: call, arguments, notes });
            return Ok(());
        }
        let mut unread = Arguments::new(name, call.clone(), arguments);
        let Some(constraint) = predicates::constraint(name, &mut unread)? else {
            let help = match name.contains("float") {
                true => ONLY_DECIMALS,
                false => "compile the model for cpkit, with `minizinc --solver cpkit`",
            };
            let unknown = fault(start..start + name.len(), format!("unknown predicate `{name}`"));
            return Err(unknown.help(help));
        };
        unread.finish()?;
        self.rays.constrain(name, arguments);
        let notes = self.constraint_notes()?;
        self.post(constraint.at(call), &notes, arguments);
        Ok(())
    }

    pub fn post(
        &mut self,
        constraint: Constraint,
        notes: &Notes,
        arguments: &[(Value, Range<usize>)],
    ) {
        let constraint = notes.strength.into_iter().fold(constraint, Constraint::strength);
        if let Some(groups) = &mut self.groups {
            let values = arguments.iter().flat_map(|(value, _)| value.elements());
            groups.push(constraint, notes, values.filter_map(Key::of).collect());
        } else {
            self.program.model.post(constraint);
        }
    }

    /// Reads items between commas, and then the closing bracket.
    pub fn each_until(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        while !self.text.eat(close) {
            self.tick(1)?;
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
        let (mut members, mut floats) = (Vec::new(), Vec::new());
        self.each_until("}", |reader| {
            match reader.text.number()? {
                Number::Int(member) => members.push(member),
                Number::Float(member) => floats.push([Decimal::new(member); 2]),
            }
            Ok(())
        })?;
        if floats.is_empty() {
            return Ok(IntSet::from_iter(members).into());
        }
        floats.extend(members.into_iter().map(|member| [member.into(); 2]));
        Ok(Value::FloatSet(Rc::new(floats)))
    }

    fn number_or_range(&mut self) -> Result<Value> {
        let low = self.bound("-infinity", MIN_VALUE)?;
        let high = self.text.eat("..").then(|| self.bound("infinity", MAX_VALUE)).transpose()?;
        Ok(match (low, high) {
            (Number::Int(value), None) => Value::Int(value),
            (Number::Int(low), Some(Number::Int(high))) => IntSet::from(low..=high).into(),
            (Number::Float(value), None) => Value::Float(Rc::new(Decimal::new(value))),
            (low, Some(high)) => Value::FloatSet(Rc::new(vec![[low, high].map(decimal)])),
        })
    }

    /// A number, or the word with which MiniZinc leaves a range open on this side.
    fn bound(&mut self, open: &str, limit: i64) -> Result<Number> {
        if self.text.eat_word(open) { Ok(Number::Int(limit)) } else { self.text.number() }
    }
}

fn decimal(number: Number) -> Decimal {
    match number {
        Number::Int(whole) => whole.into(),
        Number::Float(float) => Decimal::new(float),
    }
}
