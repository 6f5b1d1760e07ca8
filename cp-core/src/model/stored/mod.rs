//! A model as it is stored: lists that refer to one another by position, with no nesting.
//!
//! Users keep these files, so a name here never changes its meaning. Shared expressions, arrays and
//! tables are written once, and are shared again when read.

mod read;
mod write;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::Model;

/// Goes up when a model can hold something that an earlier release would not understand.
const FORMAT: u32 = 1;

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write::write(self).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read::read(Stored::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Model", deny_unknown_fields)]
struct Stored {
    /// It comes first, so that a later format is refused by its number and not by some detail.
    #[serde(deserialize_with = "known_format")]
    format: u32,
    domains: Vec<Ranges>,
    /// Each refers only to earlier ones, and so does any array that it uses.
    nodes: Vec<Node>,
    arrays: Vec<Vec<Term>>,
    /// The rows of tables, and the transitions of automata.
    tables: Vec<Vec<Vec<i64>>>,
    automata: Vec<Vec<(i64, i64, i64)>>,
    constraints: Vec<Constraint>,
    goals: Vec<Goal>,
    branches: Vec<Branch>,
    outputs: Option<Vec<Term>>,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        format @ 1..=FORMAT => Ok(format),
        other => Err(de::Error::custom(format!(
            "the model has format {other}, and this release of cpkit reads format {FORMAT}"
        ))),
    }
}

/// Both ends are included.
type Ranges = Vec<(i64, i64)>;

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Term {
    Int(i64),
    Var(u32),
    Node(usize),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Node {
    Sum {
        terms: Vec<(i64, Term)>,
        constant: i64,
    },
    Times(Term, Term),
    Div(Term, Term),
    Mod(Term, Term),
    Pow(Term, Term),
    Abs(Term),
    Min(Vec<Term>),
    Max(Vec<Term>),
    DistinctValues(Vec<Term>),
    /// Each axis is its index, its first value and its length.
    Lookup {
        array: usize,
        axes: Vec<(Term, i64, usize)>,
    },
    IfThenElse(Term, Term, Term),
    Equal(Term, Term),
    Unequal(Term, Term),
    AtMost(Term, Term),
    Less(Term, Term),
    Member(Term, Ranges),
    Defined(Term),
    Not(Term),
    And(Vec<Term>),
    Or(Vec<Term>),
    Xor(Vec<Term>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Constraint {
    /// In postfix order: `All`, `If` and `Strength` apply to what comes just before them.
    parts: Vec<Part>,
    name: Option<String>,
    span: Option<(usize, usize)>,
}

/// A task is its start, duration, demand and presence; a rectangle its x, y, width and height.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Part {
    Holds(Term),
    All(usize),
    If(Term),
    Strength(super::Strength),
    AllDifferent { terms: Vec<Term>, except: Ranges },
    Table { terms: Vec<Term>, table: usize, allowed: bool },
    Regular { terms: Vec<Term>, automaton: usize, start: i64, accept: Ranges },
    Circuit { next: Vec<Term>, first: i64, partial: bool },
    Inverse { f: Vec<Term>, f_first: i64, g: Vec<Term>, g_first: i64 },
    Cardinality { terms: Vec<Term>, counts: Vec<(i64, Term)> },
    Disjunctive { tasks: Vec<[Term; 4]> },
    Cumulative { tasks: Vec<[Term; 4]>, capacity: Term },
    NoOverlap2d { rectangles: Vec<[Term; 4]> },
    BinPacking { items: Vec<(Term, i64)>, loads: Vec<Term>, first: i64 },
    Increasing { terms: Vec<Term> },
    Lex { a: Vec<Term>, b: Vec<Term>, strict: bool },
    ValuePrecedence { chain: Vec<i64>, terms: Vec<Term> },
}

#[derive(Serialize, Deserialize)]
enum Goal {
    Minimize(Term),
    Maximize(Term),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Branch {
    terms: Vec<Term>,
    picks: Vec<super::Pick>,
    value: super::ValueOrder,
}
