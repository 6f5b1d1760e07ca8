//! The built-in functions.

use std::sync::Arc;

use cp_core::Expr;

use super::arithmetic::Total;
use super::logic::Junction;
use super::{Evaluated, Evaluator};
use crate::Axis;
use crate::diagnostic::words::count;
use crate::syntax::{Ast, Call, Function, Kind};
use crate::value::{Tag, Traits, Value};

impl Evaluator<'_> {
    pub(super) fn call(&mut self, call: &Call, ast: &Ast) -> Evaluated {
        let argument = &call.argument;
        match call.function {
            Some(Function::Sum) => {
                let mut total = Total::default();
                self.add_up(&mut total, argument)?;
                self.total(total, ast)
            }
            Some(Function::Count) => self.count(argument, ast),
            Some(Function::All) => self.quantify(false, argument, ast),
            Some(Function::Any) => self.quantify(true, argument, ast),
            Some(Function::Min) => self.extreme(false, argument, ast),
            Some(Function::Max) => self.extreme(true, argument, ast),
            Some(Function::NValues) => self.nvalues(argument, ast),
            Some(Function::Len) => self.len(argument, ast),
            Some(Function::Abs) => self.abs(argument, ast),
            Some(Function::Indices) => self.indices(argument, ast),
            None => Err(self.error(&call.name_span, "unknown function")),
        }
    }

    fn add_up(&mut self, total: &mut Total, ast: &Ast) -> Evaluated<()> {
        if let Kind::Bare(list) = &ast.kind {
            return self.items(list, &mut |this, item| this.add_up(total, item));
        }
        match self.weighted(ast)? {
            (weight, value) if value.is_scalar() => self.add(total, weight, value, ast),
            (_, list) => {
                self.spread(list, ast, &mut |this, term, ast| this.add(total, 1, term, ast))
            }
        }
    }

    fn count(&mut self, argument: &Ast, ast: &Ast) -> Evaluated {
        let mut total = Total::default();
        self.elements(argument, &mut |this, element, item| match element.is_condition() {
            true => this.add(&mut total, 1, element, item),
            false => Err(this.not_a_condition(item, &element).with_help(
                "`count` counts true conditions, as in `count(x[i] == 3 for i in 1..n)`",
            )),
        })?;
        self.total(total, ast)
    }

    fn quantify(&mut self, any: bool, argument: &Ast, ast: &Ast) -> Evaluated {
        let mut junction = Junction::new(any);
        self.elements(argument, &mut |this, element, item| {
            // The parts are counted once they are all there, which a huge loop would never reach.
            this.afford(junction.parts.len() as u64, &item.span)?;
            if !element.is_condition() {
                return Err(this.not_a_condition(item, &element));
            }
            junction.push(element);
            Ok(())
        })?;
        self.junction(junction, ast)
    }

    fn extreme(&mut self, greatest: bool, argument: &Ast, ast: &Ast) -> Evaluated {
        let mut extreme = Extreme { greatest, ..Extreme::default() };
        self.compete(&mut extreme, argument)?;
        let Extreme { mut terms, constant, traits, tag, .. } = extreme;
        let tag = tag.unwrap_or_default();
        if terms.is_empty() {
            return constant.map(|number| Value::Int(number, tag)).ok_or_else(|| {
                let message = format!("{} has no value, as its list is empty", self.quote(ast));
                self.error(&ast.span, message).with_help("add a default, as in `max(list ++ [0])`")
            });
        }
        terms.extend(constant.map(Expr::from));
        let traits = self.operation(2, Traits { tag, ..traits }, ast)?;
        Ok(Value::Term(if greatest { Expr::max(terms) } else { Expr::min(terms) }, traits))
    }

    fn compete(&mut self, extreme: &mut Extreme, ast: &Ast) -> Evaluated<()> {
        if let Kind::Bare(list) = &ast.kind {
            return self.items(list, &mut |this, item| this.compete(extreme, item));
        }
        let value = match self.value(ast)? {
            // Only one end of a set matters, however wide it is.
            Value::Set(set, tag) => match if extreme.greatest { set.max() } else { set.min() } {
                Some(end) => Value::Int(end, tag),
                None => return Ok(()),
            },
            other => other,
        };
        self.spread(value, ast, &mut |this, element, ast| {
            extreme.tag = Some(Tag::common(extreme.tag.into_iter().chain([element.traits().tag])));
            if let Some(number) = element.as_int() {
                let better = if extreme.greatest { i64::max } else { i64::min };
                extreme.constant = Some(better(number, extreme.constant.unwrap_or(number)));
                return Ok(());
            }
            let (term, traits) = this.term(element, ast)?;
            extreme.terms.push(term);
            extreme.traits = extreme.traits.and(traits);
            this.grow(1, &ast.span)
        })
    }

    fn nvalues(&mut self, argument: &Ast, ast: &Ast) -> Evaluated {
        let (mut terms, mut traits, mut constant) = (Vec::new(), Traits::default(), true);
        self.elements(argument, &mut |this, element, item| {
            constant &= element.is_constant();
            let (term, term_traits) = this.term(element, item)?;
            terms.push(term);
            traits = traits.and(term_traits);
            this.grow(1, &item.span)
        })?;
        if !constant {
            return Ok(Value::Term(Expr::nvalues(terms), self.operation(1, traits, ast)?));
        }
        let mut numbers: Vec<_> = terms.iter().filter_map(Expr::as_const).collect();
        numbers.sort_unstable();
        numbers.dedup();
        Ok(Value::int(numbers.len() as i64))
    }

    fn len(&mut self, argument: &Ast, ast: &Ast) -> Evaluated {
        let length = match self.value(argument)? {
            Value::Set(set, _) => set.size(),
            Value::Array(array) => array.axes[0].len as u64,
            _ => 1,
        };
        length.try_into().map(Value::int).map_err(|_| self.overflow(ast))
    }

    fn abs(&mut self, argument: &Ast, ast: &Ast) -> Evaluated {
        let value = self.value(argument)?;
        if !value.is_scalar() {
            return Err(self.mismatch(argument, "one integer for `abs`", &value));
        }
        if let Some(number) = value.as_int() {
            return number.checked_abs().map(Value::int).ok_or_else(|| self.overflow(ast));
        }
        let (term, traits) = self.term(value, argument)?;
        Ok(Value::Term(term.abs(), self.operation(1, Traits { tag: Tag::NONE, ..traits }, ast)?))
    }

    fn indices(&mut self, argument: &Ast, ast: &Ast) -> Evaluated {
        let (list, dimension) = match argument.comma_separated() {
            [list] => (list, 1),
            [list, dimension] => (list, self.integer(dimension, "a dimension")?.0),
            _ => return Err(self.error(&ast.span, "write `indices(a)` or `indices(a, k)`")),
        };
        let axes = match self.value(list)? {
            Value::Array(array) => array.axes.clone(),
            Value::Set(set, _) if set.size() <= i64::MAX as u64 => {
                vec![Axis::from_one(set.size() as usize)]
            }
            one if one.is_scalar() => vec![Axis::from_one(1)],
            other => return Err(self.mismatch(list, "an array for `indices`", &other)),
        };
        let Some(position) = Axis::from_one(axes.len()).position(dimension) else {
            let (array, has) = (self.quote(list), count(axes.len(), "dimension"));
            let message =
                format!("`indices` asks for dimension {dimension}, and {array} has {has}");
            return Err(self.error(&ast.span, message));
        };
        let axis = &axes[position];
        Ok(Value::Set(Arc::new((axis.first..=axis.last()).into()), axis.tag))
    }
}

/// A minimum or a maximum that is being gathered.
#[derive(Default)]
struct Extreme {
    greatest: bool,
    terms: Vec<Expr>,
    /// The best of the constants.
    constant: Option<i64>,
    traits: Traits,
    tag: Option<Tag>,
}
