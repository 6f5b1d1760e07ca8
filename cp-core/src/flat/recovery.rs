//! Postsolve: turns a solution of the presolved model back into one of the model as it was flattened.

use super::{Atom, Image, Linear, Primitive, Signed, VarId, View};

/// Mends a solution of the model after one step of presolve, to suit the model before it. No goal
/// gets worse.
#[derive(Debug)]
pub(crate) enum Undo {
    Copy(VarId, View),
    /// The variable is `low + 1` if the atom holds, and else `low`.
    Boolean {
        var: VarId,
        low: i64,
        atom: Atom,
    },
    /// The term, whose weight is 1, takes the value that makes the two sides equal.
    Solve(Signed, Linear),
    /// The view, which is the function's result, takes its value.
    Compute(View, Box<Primitive>),
    /// Unless the clause or the linear holds, the Boolean's atom is made true.
    Escape(Atom, Box<Primitive>),
}

#[derive(Debug)]
pub(crate) struct Recovery {
    /// What each variable was numbered before presolve.
    pub old_vars: Vec<VarId>,
    /// By old `VarId`: a value from its last domain.
    pub defaults: Vec<i64>,
    pub undos: Vec<Undo>,
    pub model_var_count: usize,
}

fn set(values: &mut [i64], view: View, value: i64) {
    values[view.var().index()] = view.signed.orient(value - view.offset);
}

fn left_side(linear: &Linear, values: &[i64]) -> i128 {
    let value = |x: Signed| i128::from(x.orient(values[x.var().index()]));
    linear.terms.iter().map(|&(weight, x)| i128::from(weight) * value(x)).sum()
}

fn holds(primitive: &Primitive, values: &[i64]) -> bool {
    match primitive {
        Primitive::Clause(atoms) => {
            atoms.iter().any(|atom| atom.admits(values[atom.var().index()]))
        }
        Primitive::LinearLe(linear) => left_side(linear, values) <= linear.constant,
        Primitive::LinearEq(linear) => left_side(linear, values) == linear.constant,
        Primitive::LinearNe(linear) => left_side(linear, values) != linear.constant,
        _ => unreachable!("only clauses and linears are escaped from"),
    }
}

/// The result's domain held every value of the function, so nothing here overflows.
fn compute(function: &Primitive, values: &[i64]) -> i64 {
    let of = |view: &View| Image::View(*view).value(values);
    match function {
        Primitive::Times { a, b, .. } => of(a) * of(b),
        Primitive::Div { a, b, .. } => of(a) / of(b),
        Primitive::Mod { a, b, .. } => of(a) % of(b),
        Primitive::Abs { a, .. } => of(a).abs(),
        Primitive::Max { terms, .. } => terms.iter().map(of).fold(i64::MIN, i64::max),
        Primitive::Element { index, array, .. } => of(&array[of(index) as usize]),
        _ => unreachable!("no other function is removed"),
    }
}

impl Undo {
    fn apply(&self, values: &mut [i64]) {
        let (view, value) = match self {
            Self::Copy(var, view) => ((*var).into(), Image::View(*view).value(values)),
            Self::Boolean { var, low, atom } => {
                ((*var).into(), low + Image::Truth(*atom).value(values))
            }
            Self::Solve(x, linear) => {
                values[x.var().index()] = 0;
                ((*x).into(), (linear.constant - left_side(linear, values)) as i64)
            }
            Self::Compute(result, function) => (*result, compute(function, values)),
            Self::Escape(_, primitive) if holds(primitive, values) => return,
            Self::Escape(atom, _) => (atom.signed.into(), atom.value),
        };
        set(values, view, value);
    }
}

impl Recovery {
    pub fn model_values(&self, flat_values: &[i64]) -> Vec<i64> {
        let mut values = self.defaults.clone();
        for (old, &value) in self.old_vars.iter().zip(flat_values) {
            values[old.index()] = value;
        }
        self.undos.iter().rev().for_each(|undo| undo.apply(&mut values));
        values[1..=self.model_var_count].to_vec()
    }
}
