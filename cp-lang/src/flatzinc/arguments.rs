//! A constraint's arguments, taken one after another in the types that its predicate needs.

use std::ops::Range;
use std::sync::Arc;

use cp_core::{Cond, Expr, IntSet, Table};

use super::scanner::{Fault, Result, fault};
use super::value::Value;

pub struct Arguments<'a> {
    predicate: &'a str,
    call: Range<usize>,
    all: &'a [(Value, Range<usize>)],
    taken: usize,
}

impl<'a> Arguments<'a> {
    pub fn new(predicate: &'a str, call: Range<usize>, all: &'a [(Value, Range<usize>)]) -> Self {
        Self { predicate, call, all, taken: 0 }
    }

    pub fn call(&self) -> Range<usize> {
        self.call.clone()
    }

    pub fn remaining(&self) -> usize {
        self.all.len() - self.taken
    }

    /// Fails if some argument was not taken.
    pub fn finish(&self) -> Result<()> {
        match self.all.get(self.taken) {
            Some((_, span)) => {
                let message = format!("`{}` takes only {} arguments", self.predicate, self.taken);
                Err(fault(span.clone(), message))
            }
            None => Ok(()),
        }
    }

    /// A fault at the argument taken last.
    pub fn must_be(&self, wanted: &str) -> Box<Fault> {
        let message = format!("argument {} of `{}` must be {wanted}", self.taken, self.predicate);
        fault(self.all[self.taken - 1].1.clone(), message)
    }

    pub fn take<T>(
        &mut self,
        wanted: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T> {
        let Some((value, _)) = self.all.get(self.taken) else {
            let message = format!("`{}` needs another argument: {wanted}", self.predicate);
            return Err(fault(self.call.clone(), message));
        };
        self.taken += 1;
        convert(value).ok_or_else(|| self.must_be(wanted))
    }

    pub fn int(&mut self) -> Result<i64> {
        self.take("a constant integer", Value::int)
    }

    pub fn expr(&mut self) -> Result<Expr> {
        self.take("an integer", Value::expr)
    }

    pub fn cond(&mut self) -> Result<Cond> {
        self.take("a Boolean", Value::cond)
    }

    pub fn set(&mut self) -> Result<IntSet> {
        self.take("a constant set of integers", |value| value.set().cloned())
    }

    pub fn ints(&mut self) -> Result<Vec<i64>> {
        self.take("an array of constant integers", |value| value.list(Value::int))
    }

    pub fn exprs(&mut self) -> Result<Vec<Expr>> {
        self.take("an array of integers", |value| value.list(Value::expr))
    }

    pub fn conds(&mut self) -> Result<Vec<Cond>> {
        self.take("an array of Booleans", |value| value.list(Value::cond))
    }

    /// An array whose storage is shared by all who name it.
    pub fn shared(&mut self) -> Result<Arc<[Expr]>> {
        self.take("an array of integers or Booleans", |value| value.array()?.shared())
    }

    pub fn table(&mut self, width: usize) -> Result<Table> {
        self.take("whole rows of constants", |value| value.array()?.table(width))
    }

    /// Takes an array with `take`, and checks that it pairs with an earlier one.
    pub fn beside<A, B>(
        &mut self,
        earlier: &[A],
        take: impl FnOnce(&mut Self) -> Result<Vec<B>>,
    ) -> Result<Vec<B>> {
        let list = take(self)?;
        if list.len() != earlier.len() {
            return Err(self.must_be(&format!("{} long, like the array before", earlier.len())));
        }
        Ok(list)
    }

    /// An array of weights and an array of terms, as their scalar product.
    pub fn linear(&mut self) -> Result<Expr> {
        let weights = self.ints()?;
        let terms = self.beside(&weights, Self::exprs)?;
        Ok(Expr::weighted_sum(weights.into_iter().zip(terms)))
    }
}
