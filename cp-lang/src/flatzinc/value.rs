//! What a FlatZinc name or argument stands for.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use cp_core::{BoolVar, Cond, Expr, IntSet, Table, Var};

use super::floats::{Decimal, FloatSet};

#[derive(Clone)]
pub enum Value {
    Int(i64),
    Bool(bool),
    IntVar(Var),
    BoolVar(BoolVar),
    Set(Rc<IntSet>),
    Array(Rc<Array>),
    Float(Rc<Decimal>),
    /// By its position among the float variables.
    FloatVar(usize),
    FloatSet(FloatSet),
}

impl Value {
    pub fn int(&self) -> Option<i64> {
        match *self {
            Self::Int(value) => Some(value),
            Self::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    pub fn decimal(&self) -> Option<Decimal> {
        match self {
            Self::Float(number) => Some(**number),
            &Self::Int(whole) => Some(whole.into()),
            _ => None,
        }
    }

    /// An array's elements, or else the value alone.
    pub fn elements(&self) -> &[Value] {
        self.array().map_or(std::slice::from_ref(self), |array| &array.items)
    }

    pub fn var(&self) -> Option<Var> {
        match *self {
            Self::IntVar(var) => Some(var),
            Self::BoolVar(var) => Some(var.into()),
            _ => None,
        }
    }

    pub fn expr(&self) -> Option<Expr> {
        self.var().map(Expr::from).or_else(|| self.int().map(Expr::from))
    }

    pub fn cond(&self) -> Option<Cond> {
        match *self {
            Self::Bool(value) => Some(value.into()),
            Self::BoolVar(var) => Some(var.into()),
            _ => None,
        }
    }

    pub fn set(&self) -> Option<&IntSet> {
        if let Self::Set(set) = self { Some(set) } else { None }
    }

    pub fn array(&self) -> Option<&Array> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    /// Every element of an array, if `convert` takes them all.
    pub fn list<T>(&self, convert: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
        self.array()?.list(convert)
    }
}

impl From<IntSet> for Value {
    fn from(set: IntSet) -> Self {
        Self::Set(Rc::new(set))
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        Self::Array(Rc::new(Array { items, shared: OnceCell::new(), table: OnceCell::new() }))
    }
}

/// An array, with the forms of it that many constraints can share.
pub struct Array {
    pub items: Vec<Value>,
    shared: OnceCell<Option<Arc<[Expr]>>>,
    table: OnceCell<(usize, Option<Table>)>,
}

impl Array {
    fn list<T>(&self, convert: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
        let mut list = Vec::with_capacity(self.items.len());
        for item in &self.items {
            list.push(convert(item)?);
        }
        Some(list)
    }

    pub fn shared(&self) -> Option<Arc<[Expr]>> {
        self.shared.get_or_init(|| self.list(Value::expr).map(Arc::from)).clone()
    }

    /// The elements as rows of this width, if they are constants and fill whole rows.
    pub fn table(&self, width: usize) -> Option<Table> {
        let build = || {
            let whole_rows = self.items.len().checked_rem(width)? == 0;
            self.list(Value::int).filter(|_| whole_rows).map(|all| Table::new(all.chunks(width)))
        };
        match self.table.get_or_init(|| (width, build())) {
            (built_for, table) if *built_for == width => table.clone(),
            _ => build(),
        }
    }
}
