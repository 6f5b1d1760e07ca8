//! The values of a solution, in the model's own terms.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::Axis;

/// The value of one declaration in a solution. It serialises as `cpkit solve --json` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Output {
    /// A number.
    Int(i64),
    /// A truth value.
    Bool(bool),
    /// A member of a `Names` set.
    Name(String),
    /// One entry for each index of the axis. The entries of a grid are its rows.
    List(Axis, Vec<Output>),
    /// The float nearest to the exact value of a float variable in FlatZinc.
    Float(f64),
}

impl Serialize for Output {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Int(value) => value.serialize(serializer),
            Self::Float(value) => value.serialize(serializer),
            Self::Bool(truth) => truth.serialize(serializer),
            Self::Name(label) => label.serialize(serializer),
            Self::List(_, entries) => entries.serialize(serializer),
        }
    }
}

/// Shows it on one line, with names unquoted.
impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => value.fmt(f),
            Self::Bool(truth) => truth.fmt(f),
            Self::Name(label) => label.fmt(f),
            Self::List(_, entries) => {
                let entries: Vec<_> = entries.iter().map(Self::to_string).collect();
                write!(f, "[{}]", entries.join(", "))
            }
        }
    }
}

/// The shown values of one solution. It serialises as an object, in the order shown.
#[derive(Clone, Debug)]
pub struct Outputs<'a>(pub(crate) Vec<(&'a str, Output)>);

impl Outputs<'_> {
    /// Each name with its value, in the order shown.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Output)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    /// The value shown under a name.
    pub fn get(&self, name: &str) -> Option<&Output> {
        self.iter().find(|(shown, _)| *shown == name).map(|(_, value)| value)
    }

    /// The JSON object that `cpkit solve --json` prints as `values`.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("the keys are strings")
    }
}

impl Serialize for Outputs<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
