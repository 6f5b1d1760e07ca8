//! Operators and comparisons, alike for variables and expressions.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Sub};
use std::sync::Arc;

use super::expr::{Comparison, Node, Term};
use super::{BoolVar, Cond, Expr, IntSet, Var};

fn times(a: Expr, b: Expr) -> Expr {
    match (a.as_const(), b.as_const()) {
        (Some(weight), _) => Expr::weighted_sum([(weight, b)]),
        (_, Some(weight)) => Expr::weighted_sum([(weight, a)]),
        _ => Node::Times(a, b).into(),
    }
}

/// `a & b` or `a | b`. An unshared list grows in place, so that a long chain stays flat.
fn join(mut a: Cond, b: Cond, conjunction: bool) -> Cond {
    if let Term::Node(node) = &mut a.0.0
        && let (Some(Node::And(list)), true) | (Some(Node::Or(list)), false) =
            (Arc::get_mut(node), conjunction)
    {
        list.push(b);
        return a;
    }
    if conjunction { Cond::all([a, b]) } else { Cond::any([a, b]) }
}

macro_rules! operator {
    ($operand:ty, $trait:ident, $method:ident, $build:expr) => {
        impl<T: Into<Expr>> $trait<T> for $operand {
            type Output = Expr;
            fn $method(self, other: T) -> Expr {
                $build(self.into(), other.into())
            }
        }

        impl $trait<$operand> for i64 {
            type Output = Expr;
            fn $method(self, other: $operand) -> Expr {
                $build(self.into(), other.into())
            }
        }
    };
}

macro_rules! arithmetic {
    ($($operand:ty),*) => {$(
        operator!($operand, Add, add, |a: Expr, b| a.plus(1, b));
        operator!($operand, Sub, sub, |a: Expr, b| a.plus(-1, b));
        operator!($operand, Mul, mul, times);
        operator!($operand, Div, div, |a, b| Node::Div(a, b).into());
        operator!($operand, Rem, rem, |a, b| Node::Mod(a, b).into());

        impl Neg for $operand {
            type Output = Expr;
            fn neg(self) -> Expr {
                Expr::weighted_sum([(-1, self)])
            }
        }
    )*};
}

arithmetic!(Var, BoolVar, Expr, Cond);

macro_rules! comparisons {
    ($($operand:ty),*) => {$(
        impl $operand {
            /// `self == other`.
            pub fn equals(self, other: impl Into<Expr>) -> Cond {
                Cond::of(Node::Compare(Comparison::Equal, self.into(), other.into()))
            }

            /// `self != other`.
            pub fn differs_from(self, other: impl Into<Expr>) -> Cond {
                Cond::of(Node::Compare(Comparison::Unequal, self.into(), other.into()))
            }

            /// `self <= other`.
            pub fn at_most(self, other: impl Into<Expr>) -> Cond {
                Cond::of(Node::Compare(Comparison::AtMost, self.into(), other.into()))
            }

            /// `self >= other`.
            pub fn at_least(self, other: impl Into<Expr>) -> Cond {
                other.into().at_most(self)
            }

            /// `self < other`.
            pub fn less_than(self, other: impl Into<Expr>) -> Cond {
                Cond::of(Node::Compare(Comparison::Less, self.into(), other.into()))
            }

            /// `self > other`.
            pub fn greater_than(self, other: impl Into<Expr>) -> Cond {
                other.into().less_than(self)
            }

            /// The value is a member of the set.
            pub fn within(self, set: impl Into<IntSet>) -> Cond {
                Cond::of(Node::Member(self.into(), set.into()))
            }

            /// The absolute value.
            pub fn abs(self) -> Expr {
                Node::Abs(self.into()).into()
            }

            /// `self` to a power: `0^0` is 1, and `x^-n` is `1 / x^n`.
            pub fn pow(self, exponent: impl Into<Expr>) -> Expr {
                Node::Pow(self.into(), exponent.into()).into()
            }
        }
    )*};
}

comparisons!(Var, Expr);

macro_rules! logic {
    ($($operand:ty),*) => {$(
        impl<T: Into<Cond>> BitAnd<T> for $operand {
            type Output = Cond;
            fn bitand(self, other: T) -> Cond {
                join(self.into(), other.into(), true)
            }
        }

        impl<T: Into<Cond>> BitOr<T> for $operand {
            type Output = Cond;
            fn bitor(self, other: T) -> Cond {
                join(self.into(), other.into(), false)
            }
        }

        impl<T: Into<Cond>> BitXor<T> for $operand {
            type Output = Cond;
            fn bitxor(self, other: T) -> Cond {
                Cond::odd([self.into(), other.into()])
            }
        }

        impl Not for $operand {
            type Output = Cond;
            fn not(self) -> Cond {
                let condition = Cond::from(self);
                condition.as_const().map_or_else(|| Cond::of(Node::Not(condition)), |c| (!c).into())
            }
        }
    )*};
}

logic!(BoolVar, Cond);
