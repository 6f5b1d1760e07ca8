//! What each predicate on floats means: always a linear form, compared with zero.

use cp_core::Expr;

use super::Floats;
use super::linear::{Relation, Scaled, Term, over_one_denominator};
use super::number::Ratio;
use crate::flatzinc::arguments::Arguments;
use crate::flatzinc::scanner::Result;

pub type Statement = (Vec<(Ratio, Term)>, Relation);

/// The predicates that make one argument a function of the others.
const FUNCTIONS: [&str; 11] = [
    "int2float",
    "float_plus",
    "float_times",
    "float_div",
    "float_abs",
    "float_min",
    "float_max",
    "array_float_minimum",
    "array_float_maximum",
    "array_float_element",
    "array_var_float_element",
];

/// The name without `_reif` or `_imp`.
pub fn plain(name: &str) -> &str {
    name.strip_suffix("_reif").or(name.strip_suffix("_imp")).unwrap_or(name)
}

pub fn is_known(name: &str) -> bool {
    relation(plain(name)).is_some() || FUNCTIONS.contains(&name)
}

fn relation(name: &str) -> Option<Relation> {
    let kind = name.strip_prefix("float_")?;
    Some(match kind.strip_prefix("lin_").unwrap_or(kind) {
        "eq" => Relation::Equal,
        "ne" => Relation::Unequal,
        "le" => Relation::AtMost,
        "lt" => Relation::Less,
        _ => return None,
    })
}

impl Floats<'_> {
    /// `None` if it is not linear in a variable that has no definition yet.
    pub(super) fn statement(&self, name: &str, args: &mut Arguments) -> Result<Option<Statement>> {
        let (one, minus_one) = (Ratio::from(1), Ratio::from(-1));
        let mut terms = match name {
            _ if name.starts_with("float_lin_") => {
                let weights = args.take("an array of constants that fit in 64 bits", |value| {
                    value.list(|item| item.decimal()?.exact)
                })?;
                let terms = args.beside(&weights, |args| self.terms(args))?;
                weights.into_iter().zip(terms).collect()
            }
            _ if relation(name).is_some() => vec![(one, self.one_term(args)?)],
            "float_plus" => vec![(one, self.one_term(args)?), (one, self.one_term(args)?)],
            "float_div" => {
                let dividend = self.one_term(args)?;
                let inverse =
                    args.take("a constant other than 0", |v| v.decimal()?.exact?.inverse())?;
                vec![(inverse, dividend)]
            }
            "array_float_minimum" | "array_float_maximum" => {
                let (result, operands) = (self.one_term(args)?, self.terms(args)?);
                let extreme = if name.ends_with("minimum") { Expr::min } else { Expr::max };
                let Some(value) = apply(&operands, 1, args, extreme)? else { return Ok(None) };
                return Ok(Some((vec![(one, value), (minus_one, result)], Relation::Equal)));
            }
            _ => match self.function(name, args)? {
                Some(value) => vec![(one, value)],
                None => return Ok(None),
            },
        };
        terms.push((minus_one, self.one_term(args)?));
        Ok(Some((terms, relation(name).unwrap_or(Relation::Equal))))
    }

    /// The value of a function that is not linear, from all its arguments but the last.
    fn function(&self, name: &str, args: &mut Arguments) -> Result<Option<Term>> {
        match name {
            "int2float" => {
                Ok(Some(Term::Scaled(Scaled { numerator: args.expr()?, denominator: 1 })))
            }
            "float_abs" => apply(&[self.one_term(args)?], 1, args, |mut one| one.remove(0).abs()),
            "float_times" | "float_min" | "float_max" => {
                let pair = [self.one_term(args)?, self.one_term(args)?];
                match name {
                    "float_min" => apply(&pair, 1, args, Expr::min),
                    "float_max" => apply(&pair, 1, args, Expr::max),
                    _ => apply(&pair, 2, args, |mut two| two.remove(0) * two.remove(0)),
                }
            }
            _ => {
                let (index, entries) = (args.expr()?, self.terms(args)?);
                let axis = (index, 1, entries.len());
                apply(&entries, 1, args, |entries| Expr::lookup(entries.into(), [axis]))
            }
        }
    }

    fn one_term(&self, args: &mut Arguments) -> Result<Term> {
        args.take("a float", |value| self.term(value))
    }

    fn terms(&self, args: &mut Arguments) -> Result<Vec<Term>> {
        args.take("an array of floats", |value| value.list(|item| self.term(item)))
    }
}

/// Applies to the operands' numerators a function that is homogeneous of this degree.
fn apply(
    operands: &[Term],
    degree: u32,
    args: &Arguments,
    function: impl FnOnce(Vec<Expr>) -> Expr,
) -> Result<Option<Term>> {
    if operands.iter().any(|operand| matches!(operand, Term::Unknown(_))) {
        return Ok(None);
    }
    let scaled = over_one_denominator(operands).and_then(|(numerators, common)| {
        Some(Scaled { numerator: function(numerators), denominator: common.checked_pow(degree)? })
    });
    scaled.map(|scaled| Some(Term::Scaled(scaled))).ok_or_else(|| super::too_fine(args.call()))
}
