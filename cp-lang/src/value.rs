//! What an expression evaluates to while a model is unrolled.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use cp_core::{Cond, Expr, IntSet, Table};

use crate::Axis;
use crate::diagnostic::words::count;

/// A `Names` parameter: its labels stand for 1..n.
#[derive(Debug)]
pub(crate) struct Names {
    pub name: String,
    pub labels: Vec<String>,
    pub positions: HashMap<String, i64>,
}

impl Names {
    /// What a label counts for in a model's size.
    pub const SIZE_OF_LABEL: u64 = 6;

    pub fn label(&self, value: i64) -> Option<&str> {
        let position = usize::try_from(value).ok()?.checked_sub(1)?;
        self.labels.get(position).map(String::as_str)
    }
}

/// Which of the model's `Names` sets an integer is drawn from, if any. It affects printing, labels
/// and warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tag(u32);

impl Tag {
    pub const NONE: Self = Self(0);

    pub fn of(position: usize) -> Self {
        Self(position as u32 + 1)
    }

    pub fn names(self, all: &[Arc<Names>]) -> Option<&Arc<Names>> {
        all.get((self.0 as usize).checked_sub(1)?)
    }

    /// This one, unless it is [`NONE`](Self::NONE).
    pub fn or(self, other: Self) -> Self {
        if self == Self::NONE { other } else { self }
    }

    /// The tag that all share, if they do.
    pub fn common(tags: impl IntoIterator<Item = Self>) -> Self {
        tags.into_iter().reduce(|a, b| if a == b { a } else { Self::NONE }).unwrap_or_default()
    }
}

/// What is known of an expression over variables, which `cp-core` keeps opaque.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    pub tag: Tag,
    /// How many operations lie above its deepest variable.
    pub depth: u16,
    /// It may be undefined for some values of the variables.
    pub partial: bool,
}

impl Traits {
    /// The traits of an operation that needs both operands.
    pub fn and(self, other: Self) -> Self {
        let (depth, partial) = (self.depth.max(other.depth), self.partial || other.partial);
        Self { tag: Tag::NONE, depth, partial }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Int(i64, Tag),
    Bool(bool),
    /// An integer that depends on variables.
    Term(Expr, Traits),
    /// A condition that depends on variables.
    Cond(Cond, Traits),
    Set(Arc<IntSet>, Tag),
    Array(Arc<Array>),
}

impl Value {
    pub fn int(value: i64) -> Self {
        Self::Int(value, Tag::NONE)
    }

    pub fn is_scalar(&self) -> bool {
        !matches!(self, Self::Set(..) | Self::Array(_))
    }

    pub fn is_condition(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Cond(..))
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Term(..) | Self::Cond(..) => false,
            Self::Array(array) => array.constant,
            Self::Int(..) | Self::Bool(_) | Self::Set(..) => true,
        }
    }

    /// The number, if it is a constant one. A truth value is 0 or 1.
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(value, _) => Some(value),
            Self::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    pub fn traits(&self) -> Traits {
        match *self {
            Self::Term(_, traits) | Self::Cond(_, traits) => traits,
            Self::Int(_, tag) | Self::Set(_, tag) => Traits { tag, ..Traits::default() },
            Self::Bool(_) | Self::Array(_) => Traits::default(),
        }
    }

    /// The `Names` set that it, its members or all its elements are drawn from.
    pub fn tag(&self) -> Tag {
        if let Self::Array(array) = self { array.tag } else { self.traits().tag }
    }

    /// The number or condition as an expression; `None` for a set or an array.
    pub fn into_expr(self) -> Option<Expr> {
        match self {
            Self::Term(expr, _) => Some(expr),
            Self::Cond(condition, _) => Some(condition.into()),
            constant => constant.as_int().map(Expr::from),
        }
    }

    /// An array's elements, or else the value alone.
    pub fn elements(&self) -> &[Value] {
        if let Self::Array(array) = self { &array.items } else { std::slice::from_ref(self) }
    }

    /// Its kind, for messages.
    pub fn kind(&self) -> String {
        match self {
            Self::Int(..) | Self::Term(..) => "an integer".into(),
            Self::Bool(_) | Self::Cond(..) => "a condition".into(),
            Self::Set(..) => "a set".into(),
            Self::Array(array) => match &array.axes[..] {
                [axis] => format!("a list of {}", count(axis.len(), "element")),
                axes => {
                    let sides: Vec<_> = axes.iter().map(|axis| axis.len().to_string()).collect();
                    format!("an array of {}", sides.join(" × "))
                }
            },
        }
    }

    /// A constant as people write it, with members of `Names` sets as their strings.
    pub fn display<'a>(&'a self, names: &'a [Arc<Names>]) -> impl fmt::Display + 'a {
        Shown(self, names)
    }
}

struct Shown<'a>(&'a Value, &'a [Arc<Names>]);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(value, all) = *self;
        let names = value.traits().tag.names(all);
        match (value, names) {
            (Value::Int(number, _), _) => match names.and_then(|names| names.label(*number)) {
                Some(label) => f.write_str(label),
                None => write!(f, "{number}"),
            },
            (Value::Bool(truth), _) => write!(f, "{truth}"),
            (Value::Set(set, _), Some(names)) => {
                let labels: Vec<_> = set.iter().map_while(|member| names.label(member)).collect();
                write!(f, "{{{}}}", labels.join(", "))
            }
            (Value::Set(set, _), None) => write!(f, "{set}"),
            (Value::Array(array), _) => {
                let items: Vec<_> = array.items.iter().map(|v| Shown(v, all).to_string()).collect();
                write!(f, "[{}]", items.join(", "))
            }
            (Value::Term(..) | Value::Cond(..), _) => f.write_str("_"),
        }
    }
}

/// Numbers, conditions or sets, in row order. A list is an array with one axis.
#[derive(Debug)]
pub(crate) struct Array {
    pub axes: Vec<Axis>,
    pub items: Vec<Value>,
    pub constant: bool,
    /// What its elements have in common.
    pub tag: Tag,
    /// Its elements are conditions, even if it is declared with none.
    pub conditions: bool,
    /// Built at the first variable index, and shared by all.
    pub lookup: OnceLock<Lookup>,
    /// Built for the first `Table`, and shared by all.
    pub table: OnceLock<Table>,
}

/// An array's elements as `cp-core` takes them, and what they have in common.
#[derive(Debug)]
pub(crate) struct Lookup {
    pub entries: Arc<[Expr]>,
    pub traits: Traits,
}

impl Array {
    pub const MAX_DIMENSIONS: usize = 100;

    pub fn value(axes: Vec<Axis>, items: Vec<Value>) -> Value {
        let conditions = !items.is_empty() && items.iter().all(Value::is_condition);
        Self::declared(axes, items, conditions)
    }

    pub fn declared(axes: Vec<Axis>, items: Vec<Value>, conditions: bool) -> Value {
        let constant = items.iter().all(Value::is_constant);
        let tag = Tag::common(items.iter().map(Value::tag));
        let (lookup, table) = (OnceLock::new(), OnceLock::new());
        Value::Array(Arc::new(Self { axes, items, constant, tag, conditions, lookup, table }))
    }

    pub fn list(items: Vec<Value>) -> Value {
        Self::value(vec![Axis::from_one(items.len())], items)
    }

    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.axes.iter().map(Axis::len).eq(other.axes.iter().map(Axis::len))
    }

    /// For two arrays of one shape: their index sets where they agree, and from 1 where not.
    pub fn axes_shared_with(&self, other: &Self) -> Vec<Axis> {
        self.axes.iter().zip(&other.axes).map(|(a, b)| a.shared_with(b)).collect()
    }
}
