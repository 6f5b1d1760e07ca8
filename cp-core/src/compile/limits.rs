//! What to do when arithmetic could pass 64 bits: look for narrower domains before refusing.

use super::Settings;
use super::domains::{Bounds, Domains};
use super::flatten::flatten;
use super::operation::Operation;
use super::presolve::presolve;
use crate::flat::{Atom, Flat, Image, Linear, Primitive, View};
use crate::{Error, IntSet, MAX_VALUE, MIN_VALUE, Model};

/// Bounds may have to pass through several refused constraints in turn.
const MOST_ATTEMPTS: usize = 16;

/// Flattens the model, over narrower domains if that is the only way to stay exact.
pub(super) fn flatten_exactly(model: &Model, settings: &Settings) -> Result<Flat, Error> {
    let usable = IntSet::unbounded();
    let declared = || model.vars().map(|var| model.domain(var).intersection(&usable)).collect();
    let (mut flat, mut overflow) = attempt(model, declared(), settings)?;
    let mut domains: Vec<IntSet> = Vec::new();
    for _ in 0..MOST_ATTEMPTS {
        if overflow.is_none() || flat.interrupted {
            return Ok(flat);
        }
        let keep_all = Settings { keep_all_solutions: true, ..settings.clone() };
        let simplified = presolve(flat.clone(), &keep_all);
        if simplified.interrupted || simplified.is_refuted() {
            // The rest of the model already has no solution.
            return Ok(if settings.presolve || simplified.interrupted { simplified } else { flat });
        }
        let narrower = model_domains(simplified);
        if narrower == domains {
            break;
        }
        domains = narrower;
        (flat, overflow) = attempt(model, domains.clone(), settings)?;
    }
    overflow.map_or(Ok(flat), Err)
}

fn model_domains(flat: Flat) -> Vec<IntSet> {
    let domains = Domains::new(flat.domains);
    let values = |image: &Image| match *image {
        Image::View(view) => domains.values(view),
        Image::Truth(_) => (0..=1).into(),
    };
    flat.model_vars.iter().map(values).collect()
}

/// Like [`flatten`], and also leaves out what would push an unbounded variable past 64 bits, since
/// its domain would then lose solutions that its author never meant to rule out.
fn attempt(
    model: &Model,
    domains: Vec<IntSet>,
    settings: &Settings,
) -> Result<(Flat, Option<Error>), Error> {
    let (mut flat, mut overflow) = flatten(model, domains, settings)?;
    if flat.domains.iter().any(is_unbounded) {
        let domains = Domains::new(flat.domains.clone());
        flat.constraints.retain(|posted| {
            let spills = posted.guard == Atom::TRUE && spills(&posted.primitive, &domains);
            if spills {
                overflow.get_or_insert(Error::Overflow { constraint: posted.origin });
            }
            !spills
        });
    }
    Ok((flat, overflow))
}

fn is_unbounded(domain: &IntSet) -> bool {
    (domain.min() == Some(MIN_VALUE) || domain.max() == Some(MAX_VALUE)) && domain.size() > 1 << 62
}

/// Whether it defines an unbounded variable, from bounded ones, as something that may not fit.
fn spills(primitive: &Primitive, domains: &Domains) -> bool {
    let unbounded = |view: View| is_unbounded(&domains[view.var()]);
    let escapes = |view: View, (low, high): Bounds| {
        let (min, max) = domains.ends(view);
        let below = min == MIN_VALUE && low < min.into();
        unbounded(view) && (below || (max == MAX_VALUE && high > max.into()))
    };
    let operation = |operation: Operation, arguments: [View; 2], result| {
        !arguments.into_iter().any(unbounded)
            && operation.bounds(domains).is_ok_and(|bounds| escapes(result, bounds))
    };
    match *primitive {
        Primitive::Times { a, b, result } => operation(Operation::Times(a, b), [a, b], result),
        Primitive::Pow { a, b, result } => operation(Operation::Pow(a, b), [a, b], result),
        Primitive::LinearEq(Linear { ref terms, constant }) => {
            let (open, rest): (Vec<_>, _) = terms.iter().partition(|term| unbounded(term.1.into()));
            let (low, high) = Linear { terms: rest, constant }.bounds(domains);
            matches!(open[..], [(1, x)] if escapes(x.into(), (constant - high, constant - low)))
        }
        _ => false,
    }
}
