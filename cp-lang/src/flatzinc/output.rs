//! The variables that a FlatZinc file asks to see, and their standard printed form.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use cp_core::{Expr, IntSet, Solution, Var};

use super::floats::Scaled;
use crate::{Axis, Output};

/// A variable or an array marked `output_var` or `output_array`.
#[derive(Clone, Debug)]
pub struct Shown {
    pub name: String,
    /// The index set of each dimension; none for a single variable.
    pub indices: Vec<RangeInclusive<i64>>,
    /// In row order.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub enum Entry {
    Int(Expr),
    Bool(Expr),
    Float(Scaled),
    Set(IntSet),
}

impl Shown {
    pub fn terms(&self) -> impl Iterator<Item = &Expr> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Int(term) | Entry::Bool(term) => Some(term),
            Entry::Float(_) | Entry::Set(_) => None,
        })
    }

    /// What tells one printed solution from another.
    pub fn numerators(&self) -> impl Iterator<Item = &Expr> {
        let floats = self.entries.iter().filter_map(|entry| match entry {
            Entry::Float(scaled) => Some(&scaled.numerator),
            _ => None,
        });
        self.terms().chain(floats)
    }

    /// Only for an output that has entries.
    pub fn axes(&self) -> Vec<Axis> {
        let axis = |range: &RangeInclusive<i64>| Axis {
            first: *range.start(),
            ..Axis::from_one(range.end().abs_diff(*range.start()) as usize + 1)
        };
        self.indices.iter().map(axis).collect()
    }

    pub fn evaluate(&self, solution: &Solution) -> Output {
        if self.entries.is_empty() {
            return Output::List(Axis::from_one(0), Vec::new());
        }
        let mut level: Vec<_> = self.entries.iter().map(|entry| entry.evaluate(solution)).collect();
        for axis in self.axes().into_iter().rev() {
            let (rows, mut items) = (level.len() / axis.len, level.into_iter());
            let row = |_| Output::List(axis.clone(), items.by_ref().take(axis.len).collect());
            level = (0..rows).map(row).collect();
        }
        level.remove(0)
    }

    /// As in `x = 3;` or `grid = array2d(1..1, 1..2, [4, 5]);`.
    pub fn write(&self, solution: &Solution, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{} = ", self.name)?;
        if self.indices.is_empty() {
            self.entries[0].write(solution, out)?;
            return out.write_all(b";\n");
        }
        write!(out, "array{}d(", self.indices.len())?;
        for range in &self.indices {
            write!(out, "{}..{}, ", range.start(), range.end())?;
        }
        out.write_all(b"[")?;
        for (position, entry) in self.entries.iter().enumerate() {
            out.write_all(if position == 0 { b"" } else { b", " })?;
            entry.write(solution, out)?;
        }
        out.write_all(b"]);\n")
    }
}

fn value(term: &Expr, solution: &Solution) -> i64 {
    solution.value(term).expect("a variable or a constant has a value")
}

fn float(scaled: &Scaled, solution: &Solution) -> f64 {
    value(&scaled.numerator, solution) as f64 / scaled.denominator as f64
}

impl Entry {
    pub fn var(&self) -> Option<Var> {
        match self {
            Self::Int(term) | Self::Bool(term) => term.as_var(),
            Self::Float(_) | Self::Set(_) => None,
        }
    }

    fn evaluate(&self, solution: &Solution) -> Output {
        match self {
            Self::Int(term) => Output::Int(value(term, solution)),
            Self::Bool(term) => Output::Bool(value(term, solution) != 0),
            Self::Float(scaled) => Output::Float(float(scaled, solution)),
            Self::Set(set) => {
                let members: Vec<_> = set.iter().map(Output::Int).collect();
                Output::List(Axis::from_one(members.len()), members)
            }
        }
    }

    fn write(&self, solution: &Solution, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Int(term) => write!(out, "{}", value(term, solution)),
            Self::Bool(term) => write!(out, "{}", value(term, solution) != 0),
            Self::Float(scaled) => write!(out, "{:?}", float(scaled, solution)),
            Self::Set(set) if set.ranges().len() == 1 => {
                set.ranges().try_for_each(|range| write!(out, "{}..{}", range.start(), range.end()))
            }
            Self::Set(set) => {
                let members: Vec<_> = set.iter().map(|member| member.to_string()).collect();
                write!(out, "{{{}}}", members.join(", "))
            }
        }
    }
}
