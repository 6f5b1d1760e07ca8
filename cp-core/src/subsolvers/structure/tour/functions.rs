//! The variables that one or two of some chosen variables, the roots, determine, and how to compute
//! them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::flat::{Flat, Posted, Primitive};
use crate::kernel::{Atom, Signed, VarId, View};

/// The places among the roots that a variable depends on, ascending.
pub(super) type Support = SmallVec<[usize; 2]>;

/// No cost is computed through a longer chain of definitions.
const DEEPEST: usize = 6;

enum Definition<'a> {
    Root(View),
    By(&'a Primitive),
    /// The variable's values by the view's, from a table of two columns.
    Listed(View, FxHashMap<i64, i64>),
    /// A Boolean that is only limited, by clauses of its own atom and one about the root.
    Limited(Vec<[Atom; 2]>),
}

struct Function<'a> {
    definition: Definition<'a>,
    support: Support,
    depth: usize,
}

pub(super) struct Functions<'a> {
    flat: &'a Flat,
    known: FxHashMap<VarId, Function<'a>>,
}

/// A constraint that could define one of its variables: its result if it has one, or else any.
struct Candidate<'a> {
    primitive: &'a Primitive,
    result: Option<VarId>,
    vars: Vec<VarId>,
}

fn candidate(posted: &Posted) -> Option<Candidate<'_>> {
    let vars_of = |views: &[View]| views.iter().map(|view| view.var()).collect::<Vec<_>>();
    let (result, mut vars) = match &posted.primitive {
        _ if posted.guard != Atom::TRUE => return None,
        Primitive::Element { index, array, result } => {
            let is_constant = array.iter().all(|entry| entry.var() == VarId::ZERO);
            (Some(result), is_constant.then(|| vec![index.var()])?)
        }
        Primitive::MatrixEntry { indices, result, .. } => (Some(result), vars_of(indices)),
        Primitive::Abs { a, result } => (Some(result), vec![a.var()]),
        Primitive::Times { a, b, result } | Primitive::Div { a, b, result } => {
            (Some(result), vars_of(&[*a, *b]))
        }
        Primitive::Max { terms, result } if terms.len() <= 3 => (Some(result), vars_of(terms)),
        Primitive::LinearEq(linear) if linear.terms.len() <= 4 => {
            (None, linear.terms.iter().map(|term| term.1.var()).collect())
        }
        Primitive::Table { terms, allowed: true, .. } if terms.len() == 2 => (None, vars_of(terms)),
        _ => return None,
    };
    let result = result.map(|view| view.var());
    vars.extend(result);
    vars.retain(|&var| var != VarId::ZERO);
    Some(Candidate { primitive: &posted.primitive, result, vars })
}

/// The value of the view's variable at which the view has this value.
fn solve(view: &View, value: i64) -> i64 {
    view.equals(value).value
}

impl<'a> Functions<'a> {
    /// Finds those that depend on at most `widest` roots.
    pub fn new(flat: &'a Flat, roots: &[View], widest: usize) -> Self {
        let mut this = Self { flat, known: FxHashMap::default() };
        for (at, &root) in roots.iter().enumerate().filter(|(_, root)| root.var() != VarId::ZERO) {
            let (definition, support) = (Definition::Root(root), Support::from_slice(&[at]));
            this.known.insert(root.var(), Function { definition, support, depth: 0 });
        }
        let mut open: Vec<_> = flat.constraints.iter().filter_map(candidate).collect();
        for _ in 0..DEEPEST {
            open.retain(|candidate| !this.try_define(candidate, widest));
        }
        for posted in flat.constraints.iter().filter(|posted| posted.guard == Atom::TRUE) {
            if let Primitive::Clause(atoms) = &posted.primitive
                && let [a, b] = atoms[..]
            {
                this.try_limit(a, b);
                this.try_limit(b, a);
            }
        }
        this
    }

    fn try_limit(&mut self, own: Atom, other: Atom) {
        let root = self.known.get(&other.var()).filter(|function| function.depth == 0);
        let is_boolean = self.flat.domains[own.var().index()].size() == 2;
        let Some(support) = root.filter(|_| is_boolean).map(|root| root.support.clone()) else {
            return;
        };
        let new = Function {
            definition: Definition::Limited(Vec::new()),
            support: support.clone(),
            depth: 1,
        };
        let function = self.known.entry(own.var()).or_insert(new);
        if let Definition::Limited(clauses) = &mut function.definition
            && function.support == support
        {
            clauses.push([own, other]);
        }
    }

    fn try_define(&mut self, candidate: &Candidate<'a>, widest: usize) -> bool {
        let Candidate { primitive, result, vars } = candidate;
        let mut unknown = vars.iter().filter(|var| !self.known.contains_key(var));
        let (Some(&var), None) = (unknown.next(), unknown.next()) else { return false };
        let inputs = || vars.iter().filter_map(|var| self.known.get(var));
        let mut support: Support = inputs().flat_map(|input| input.support.clone()).collect();
        support.sort_unstable();
        support.dedup();
        let depth = 1 + inputs().map(|input| input.depth).max().unwrap_or(0);
        let definition = match primitive {
            _ if !(1..=widest).contains(&support.len()) || depth > DEEPEST => return false,
            _ if result.is_some_and(|result| result != var) => return false,
            Primitive::Table { terms, table, .. } => {
                let out = usize::from(terms[1].var() == var);
                let rows = table.0.iter().map(|row| (row[1 - out], solve(&terms[out], row[out])));
                let values: FxHashMap<_, _> = rows.clone().collect();
                if rows.into_iter().any(|(input, value)| values[&input] != value) {
                    return false;
                }
                Definition::Listed(terms[1 - out], values)
            }
            _ => Definition::By(primitive),
        };
        self.known.insert(var, Function { definition, support, depth });
        true
    }

    pub fn support(&self, var: VarId) -> Option<&Support> {
        self.known.get(&var).map(|function| &function.support)
    }

    /// The least that a sum of known terms can be when each root takes `root(place)`. `None` if the
    /// roots cannot take those values.
    pub fn least_sum(&self, terms: &[(i64, Signed)], root: impl Fn(usize) -> i64) -> Option<i128> {
        terms.iter().try_fold(0_i128, |sum, &(weight, x)| {
            Some(sum.saturating_add(i128::from(weight) * i128::from(self.least(x, &root)?)))
        })
    }

    fn least(&self, x: Signed, root: &impl Fn(usize) -> i64) -> Option<i64> {
        let Definition::Limited(clauses) = &self.known[&x.var()].definition else {
            return self.value(x.var(), root).map(|value| x.orient(value));
        };
        let chosen = self.value(clauses[0][1].var(), root)?;
        let is_allowed = |&value: &i64| {
            clauses.iter().all(|[own, other]| own.admits(value) || other.admits(chosen))
        };
        self.flat.domains[x.var().index()]
            .iter()
            .filter(is_allowed)
            .map(|value| x.orient(value))
            .min()
    }

    fn value(&self, var: VarId, root: &impl Fn(usize) -> i64) -> Option<i64> {
        let Some(function) = self.known.get(&var) else { return Some(0) };
        let of = |view: &View| Some(view.value_at(self.value(view.var(), root)?));
        let domain = &self.flat.domains[var.index()];
        let value = match &function.definition {
            Definition::Root(view) => solve(view, root(function.support[0])),
            Definition::Listed(input, values) => *values.get(&of(input)?)?,
            Definition::By(Primitive::Element { index, array, result }) => {
                solve(result, array.get(usize::try_from(of(index)?).ok()?)?.offset)
            }
            Definition::By(Primitive::MatrixEntry { indices: [row, column], matrix, result }) => {
                solve(result, matrix.get([of(row)?, of(column)?])?)
            }
            Definition::By(Primitive::Abs { a, result }) => solve(result, of(a)?.abs()),
            Definition::By(Primitive::Times { a, b, result }) => {
                solve(result, of(a)?.checked_mul(of(b)?)?)
            }
            Definition::By(Primitive::Div { a, b, result }) => {
                solve(result, of(a)?.checked_div(of(b)?)?)
            }
            Definition::By(Primitive::Max { terms, result }) => {
                solve(result, terms.iter().try_fold(i64::MIN, |most, x| Some(most.max(of(x)?)))?)
            }
            Definition::By(Primitive::LinearEq(linear)) => {
                let (mut rest, mut own) = (linear.constant, 1);
                for &(weight, x) in &linear.terms {
                    if x.var() == var {
                        own = i128::from(x.orient(weight));
                    } else {
                        rest -= i128::from(weight) * i128::from(of(&x.into())?);
                    }
                }
                i64::try_from(rest / own).ok().filter(|_| rest % own == 0)?
            }
            Definition::By(_) | Definition::Limited(_) => {
                unreachable!("no other constraint defines a variable")
            }
        };
        domain.contains(value).then_some(value)
    }
}
