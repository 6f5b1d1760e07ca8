//! Constraints, and how to state them. `check.rs` says what each one means.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::expr::list;
use super::{Automaton, BoolVar, Cond, DEEPEST_RECURSION, Expr, IntSet, Rectangle, Table, Task};

/// How hard a constraint propagates. It never changes the solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Strength {
    /// Act when a variable becomes fixed (forward checking).
    Value,
    /// Reason on minima and maxima.
    Bounds,
    /// Reason on every value.
    Domain,
}

/// Where a constraint stands in its source text, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes that it covers.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { start: narrow(range.start), end: narrow(range.end) }
    }
}

/// Something that every solution must satisfy. A [`Cond`] converts into one.
///
/// A global constraint is false where one of its arguments is undefined.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub(crate) form: Form,
    name: Option<Box<str>>,
    span: Option<Span>,
    /// How deep the form nests, which is kept shallow enough to recurse into.
    depth: u8,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Holds(Cond),
    All(Vec<Form>),
    If(Cond, Box<Form>),
    /// Of nested strengths, the innermost counts.
    Strength(Strength, Box<Form>),
    Global(Box<Global>),
}

#[derive(Clone, Debug)]
pub(crate) enum Global {
    AllDifferent {
        terms: Vec<Expr>,
        except: IntSet,
    },
    Table {
        terms: Vec<Expr>,
        table: Table,
        allowed: bool,
    },
    Regular {
        terms: Vec<Expr>,
        automaton: Automaton,
    },
    /// Node `i` is numbered `first + i`. If `partial`, nodes may stay off the tour.
    Circuit {
        next: Vec<Expr>,
        first: i64,
        partial: bool,
    },
    Inverse {
        f: Vec<Expr>,
        f_first: i64,
        g: Vec<Expr>,
        g_first: i64,
    },
    Cardinality {
        terms: Vec<Expr>,
        counts: Vec<(i64, Expr)>,
    },
    Disjunctive {
        tasks: Vec<Task>,
    },
    Cumulative {
        tasks: Vec<Task>,
        capacity: Expr,
    },
    NoOverlap2d {
        rectangles: Vec<Rectangle>,
    },
    /// Items are `(bin, size)`, and `loads[i]` is for the bin numbered `first + i`.
    BinPacking {
        items: Vec<(Expr, i64)>,
        loads: Vec<Expr>,
        first: i64,
    },
    Increasing {
        terms: Vec<Expr>,
    },
    Lex {
        a: Vec<Expr>,
        b: Vec<Expr>,
        strict: bool,
    },
    Custom {
        terms: Vec<Expr>,
        propagator: std::sync::Arc<dyn crate::custom::Propagator>,
    },
    ValuePrecedence {
        chain: Vec<i64>,
        terms: Vec<Expr>,
    },
}

impl Constraint {
    pub(super) fn of(form: Form) -> Self {
        Self { form, name: None, span: None, depth: 0 }
    }

    /// Puts one more form around its own.
    fn wrapped(self, wrap: impl FnOnce(Box<Form>) -> Form) -> Self {
        Self { form: wrap(Box::new(self.form)), ..self }.deepened()
    }

    fn deepened(self) -> Self {
        if usize::from(self.depth) < DEEPEST_RECURSION {
            Self { depth: self.depth + 1, ..self }
        } else {
            Self { form: self.form.shallow(), depth: Form::SHALLOW_DEPTH, ..self }
        }
    }

    pub(crate) fn global(global: Global) -> Self {
        Self::of(Form::Global(Box::new(global)))
    }

    /// Each of the parts holds. The whole counts as one constraint, without the parts' names.
    pub fn all(parts: impl IntoIterator<Item = impl Into<Constraint>>) -> Self {
        let mut depth = 0;
        let forms = parts.into_iter().map(Into::into).map(|part| {
            depth = part.depth.max(depth);
            part.form
        });
        let all = Self::of(Form::All(forms.collect()));
        Self { depth, ..all }.deepened()
    }

    /// No two terms are equal.
    pub fn all_different(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        Self::all_different_except(terms, IntSet::default())
    }

    /// No two terms are equal, unless their value is in `except`.
    pub fn all_different_except(
        terms: impl IntoIterator<Item = impl Into<Expr>>,
        except: impl Into<IntSet>,
    ) -> Self {
        Self::global(Global::AllDifferent { terms: list(terms), except: except.into() })
    }

    /// The terms form a row of the table.
    pub fn allowed(terms: impl IntoIterator<Item = impl Into<Expr>>, table: &Table) -> Self {
        Self::global(Global::Table { terms: list(terms), table: table.clone(), allowed: true })
    }

    /// The terms form no row of the table.
    pub fn forbidden(terms: impl IntoIterator<Item = impl Into<Expr>>, table: &Table) -> Self {
        Self::global(Global::Table { terms: list(terms), table: table.clone(), allowed: false })
    }

    /// The automaton accepts the terms.
    pub fn regular(
        terms: impl IntoIterator<Item = impl Into<Expr>>,
        automaton: &Automaton,
    ) -> Self {
        Self::global(Global::Regular { terms: list(terms), automaton: automaton.clone() })
    }

    /// The successors form one tour of all nodes, numbered from `first`. One node is its own tour.
    pub fn circuit(next: impl IntoIterator<Item = impl Into<Expr>>, first: i64) -> Self {
        Self::global(Global::Circuit { next: list(next), first, partial: false })
    }

    /// The successors form one tour, or none. A node off the tour is its own successor.
    pub fn subcircuit(next: impl IntoIterator<Item = impl Into<Expr>>, first: i64) -> Self {
        Self::global(Global::Circuit { next: list(next), first, partial: true })
    }

    /// `f[i] == j` exactly when `g[j] == i`, each list being indexed from its own first index.
    pub fn inverse(
        f: impl IntoIterator<Item = impl Into<Expr>>,
        f_first: i64,
        g: impl IntoIterator<Item = impl Into<Expr>>,
        g_first: i64,
    ) -> Self {
        Self::global(Global::Inverse { f: list(f), f_first, g: list(g), g_first })
    }

    /// For each `(value, count)`, exactly `count` terms take the value. Other values are free.
    pub fn cardinality(
        terms: impl IntoIterator<Item = impl Into<Expr>>,
        counts: impl IntoIterator<Item = (i64, impl Into<Expr>)>,
    ) -> Self {
        let counts = counts.into_iter().map(|(value, count)| (value, count.into())).collect();
        Self::global(Global::Cardinality { terms: list(terms), counts })
    }

    /// No two tasks run at once, and no duration is negative, even an absent task's.
    pub fn disjunctive(tasks: impl IntoIterator<Item = Task>) -> Self {
        Self::global(Global::Disjunctive { tasks: tasks.into_iter().collect() })
    }

    /// At every time the running tasks' demand is within the capacity, which is thus at least 0.
    /// No duration or demand is negative, even an absent task's.
    pub fn cumulative(tasks: impl IntoIterator<Item = Task>, capacity: impl Into<Expr>) -> Self {
        let tasks = tasks.into_iter().collect();
        Self::global(Global::Cumulative { tasks, capacity: capacity.into() })
    }

    /// No two rectangles share any area, and no width or height is negative.
    pub fn no_overlap_2d(rectangles: impl IntoIterator<Item = Rectangle>) -> Self {
        Self::global(Global::NoOverlap2d { rectangles: rectangles.into_iter().collect() })
    }

    /// Each item `(bin, size)` is in one of the bins numbered from `first`, and each load is the
    /// total size in its bin.
    pub fn bin_packing(
        items: impl IntoIterator<Item = (impl Into<Expr>, i64)>,
        loads: impl IntoIterator<Item = impl Into<Expr>>,
        first: i64,
    ) -> Self {
        let items = items.into_iter().map(|(bin, size)| (bin.into(), size)).collect();
        Self::global(Global::BinPacking { items, loads: list(loads), first })
    }

    /// The terms never fall.
    pub fn increasing(terms: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        Self::global(Global::Increasing { terms: list(terms) })
    }

    /// `a` comes before `b` in dictionary order, in which a proper prefix comes first.
    pub fn lex_less(
        a: impl IntoIterator<Item = impl Into<Expr>>,
        b: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Self {
        Self::global(Global::Lex { a: list(a), b: list(b), strict: true })
    }

    /// `a` equals `b`, or comes before it in dictionary order.
    pub fn lex_less_eq(
        a: impl IntoIterator<Item = impl Into<Expr>>,
        b: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Self {
        Self::global(Global::Lex { a: list(a), b: list(b), strict: false })
    }

    /// Each value of the chain occurs among the terms only after the value before it has.
    pub fn value_precedence(
        chain: impl IntoIterator<Item = i64>,
        terms: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Self {
        let chain = chain.into_iter().collect();
        Self::global(Global::ValuePrecedence { chain, terms: list(terms) })
    }

    /// A constraint with a [propagator of your own](crate::custom), over these terms.
    pub fn custom(
        terms: impl IntoIterator<Item = impl Into<Expr>>,
        propagator: impl crate::custom::Propagator,
    ) -> Self {
        Self::global(Global::Custom {
            terms: list(terms),
            propagator: std::sync::Arc::new(propagator),
        })
    }

    /// Required only where the condition holds.
    pub fn only_if(self, condition: impl Into<Cond>) -> Self {
        self.wrapped(|inner| Form::If(condition.into(), inner))
    }

    /// Sets how hard it propagates, in the parts that do not already say.
    pub fn strength(self, strength: Strength) -> Self {
        self.wrapped(|inner| Form::Strength(strength, inner))
    }

    /// Names it, for explanations and traces.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into().into()), ..self }
    }

    /// Records where it stands in a source text.
    pub fn at(self, span: impl Into<Span>) -> Self {
        Self { span: Some(span.into()), ..self }
    }

    /// The name given by [`named`](Self::named).
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The place given by [`at`](Self::at).
    pub fn span(&self) -> Option<Span> {
        self.span
    }
}

impl From<Cond> for Constraint {
    fn from(condition: Cond) -> Self {
        Self::of(Form::Holds(condition))
    }
}

impl From<BoolVar> for Constraint {
    fn from(var: BoolVar) -> Self {
        Cond::from(var).into()
    }
}
