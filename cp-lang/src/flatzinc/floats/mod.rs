//! Decimal numbers over integer variables, solved exactly.
//!
//! MiniZinc turns `1.5 * x <= 4.0` into constraints on float variables. Each of those is a function
//! of integer variables, and so an integer over a fixed denominator. A variable may be used before
//! it is defined, so the constraints wait until all are read.

mod linear;
mod number;
mod predicates;

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use cp_core::{Constraint, IntSet};

pub use linear::Scaled;
use linear::{Linear, Relation, Term, numerators};
pub use number::Decimal;
use number::Ratio;
pub use predicates::is_known;

use super::annotations::Notes;
use super::arguments::Arguments;
use super::reader::Reader;
use super::scanner::{Fault, Result, fault};
use super::value::Value;

pub const ONLY_DECIMALS: &str = "cpkit decides integers: a float must be made from them by `+`, `-`, `*`, `abs`, `min`, `max`, `if` or an index";

/// The ranges of a set of floats.
pub type FloatSet = Rc<Vec<[Decimal; 2]>>;

#[derive(Default)]
pub struct Floats<'a> {
    vars: Vec<FloatVar>,
    calls: Vec<Call<'a>>,
}

struct FloatVar {
    name: Range<usize>,
    /// Its own, and those of its aliases.
    domains: Vec<FloatSet>,
    value: Option<Scaled>,
}

pub struct Call<'a> {
    pub name: &'a str,
    pub span: Range<usize>,
    pub arguments: Vec<(Value, Range<usize>)>,
    pub notes: Notes,
}

fn too_fine(span: Range<usize>) -> Box<Fault> {
    fault(span, "these floats have too many digits to be computed exactly in 64 bits")
        .help("round them, as in `round(100 * c) / 100`")
}

impl<'a> Floats<'a> {
    pub fn declare(&mut self, name: Range<usize>, domain: Option<FloatSet>) -> Value {
        self.vars.push(FloatVar { name, domains: Vec::from_iter(domain), value: None });
        Value::FloatVar(self.vars.len() - 1)
    }

    /// Holds a value to a domain. False if it is a constant that lies outside.
    pub fn restrict(&mut self, value: &Value, domain: &FloatSet) -> bool {
        if let &Value::FloatVar(var) = value {
            self.vars[var].domains.push(domain.clone());
            return true;
        }
        let Some(Scaled { numerator, denominator }) = self.value(value) else { return true };
        numerator.as_const().is_some_and(|n| numerators(domain, denominator).contains(n))
    }

    pub fn defer(&mut self, call: Call<'a>) {
        self.calls.push(call);
    }

    fn term(&self, value: &Value) -> Option<Term> {
        let &Value::FloatVar(var) = value else { return value.decimal().map(Term::Constant) };
        Some(self.vars[var].value.clone().map_or(Term::Unknown(var), Term::Scaled))
    }

    /// A constant's value, or a variable's. That is 0 until it is defined.
    pub fn value(&self, value: &Value) -> Option<Scaled> {
        Linear::new([(1.into(), self.term(value)?)])?.value()
    }
}

impl Call<'_> {
    /// Its float variables, each once.
    fn vars(&self) -> Vec<usize> {
        let values = self.arguments.iter().flat_map(|(value, _)| value.elements());
        let mut vars: Vec<_> = values
            .filter_map(|value| if let &Value::FloatVar(var) = value { Some(var) } else { None })
            .collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }
}

impl Reader<'_> {
    /// Defines each float variable by a constraint whose other variables are defined, and posts the
    /// rest of the constraints.
    pub fn settle_floats(&mut self) -> Result<()> {
        let calls = std::mem::take(&mut self.floats.calls);
        let (mut users, mut unknowns) = (vec![Vec::new(); self.floats.vars.len()], Vec::new());
        for var in 0..users.len() {
            self.define_if_fixed(var)?;
        }
        for (at, call) in calls.iter().enumerate() {
            let mut vars = call.vars();
            vars.retain(|&var| self.floats.vars[var].value.is_none());
            vars.iter().for_each(|&var| users[var].push(at));
            unknowns.push(vars.len());
        }
        let mut ready: VecDeque<_> = (0..calls.len()).filter(|&at| unknowns[at] <= 1).collect();
        let mut posted = vec![false; calls.len()];
        while let Some(at) = ready.pop_front() {
            if posted[at] {
                continue;
            }
            self.tick(calls[at].span.len())?;
            let defined = self.try_to_post(&calls[at])?;
            posted[at] = defined.is_some() || unknowns[at] == 0;
            for &user in defined.iter().flat_map(|&var| &users[var]) {
                unknowns[user] -= 1;
                ready.extend((unknowns[user] <= 1).then_some(user));
            }
        }
        match self.floats.vars.iter().find(|var| var.value.is_none()) {
            Some(free) => {
                let message = "float variables are supported only where integers determine them";
                Err(fault(free.name.clone(), message).help(ONLY_DECIMALS))
            }
            None => Ok(()),
        }
    }

    fn define_if_fixed(&mut self, var: usize) -> Result<()> {
        let FloatVar { name, domains, .. } = &self.floats.vars[var];
        let Some(&[[low, high]]) = domains.first().map(|domain| &domain[..]) else { return Ok(()) };
        if low.float != high.float {
            return Ok(());
        }
        let value = Linear::new([(1.into(), Term::Constant(low))]).and_then(Linear::value);
        let (span, value) = (name.clone(), value.ok_or_else(|| too_fine(name.clone()))?);
        if let Some(constraint) = self.define(var, value) {
            self.program.model.post(constraint.at(span));
        }
        Ok(())
    }

    /// Posts a call that has no unknown variable, or that defines its only one. Gives that one.
    fn try_to_post(&mut self, call: &Call) -> Result<Option<usize>> {
        let mut args = Arguments::new(call.name, call.span.clone(), &call.arguments);
        let plain = predicates::plain(call.name);
        let Some((terms, relation)) = self.floats.statement(plain, &mut args)? else {
            return Ok(None);
        };
        let truth = (plain != call.name).then(|| args.cond()).transpose()?;
        args.finish()?;
        let too_fine = || too_fine(call.span.clone());
        let (mut unknown, mut its_weight) = (None, Ratio::from(0));
        for (weight, term) in &terms {
            if let &Term::Unknown(var) = term {
                (unknown, its_weight) = (Some(var), its_weight.plus(*weight).ok_or_else(too_fine)?);
            }
        }
        let constraint = match (unknown, its_weight.negated().inverse()) {
            (None, _) => {
                let holds = Linear::new(terms).and_then(|sum| sum.compared(relation));
                let holds = holds.ok_or_else(too_fine)?;
                Some(Constraint::from(match truth {
                    Some(truth) if call.name.ends_with("_imp") => truth.implies(holds),
                    Some(truth) => truth.iff(holds),
                    None => holds,
                }))
            }
            (Some(var), Some(factor)) if relation == Relation::Equal && truth.is_none() => {
                let solved =
                    terms.into_iter().map(|(weight, term)| Some((weight.times(factor)?, term)));
                let value = solved
                    .collect::<Option<Vec<_>>>()
                    .and_then(Linear::new)
                    .and_then(Linear::value);
                self.define(var, value.ok_or_else(too_fine)?)
            }
            _ => return Ok(None),
        };
        if let Some(constraint) = constraint {
            self.post(constraint.at(call.span.clone()), &call.notes, &call.arguments);
        }
        Ok(unknown)
    }

    /// Gives a variable its value, and the constraint that ties them, if one is needed.
    fn define(
        &mut self,
        var: usize,
        Scaled { numerator, denominator }: Scaled,
    ) -> Option<Constraint> {
        let (float, model) = (&mut self.floats.vars[var], &mut self.program.model);
        let each = float.domains.iter().map(|domain| numerators(domain, denominator));
        let allowed = each.fold(IntSet::unbounded(), |all, one| all.intersection(&one));
        let fits = match (numerator.as_const(), numerator.as_var()) {
            (Some(number), _) => allowed.contains(number),
            (_, Some(same)) => model.domain(same).difference(&allowed).is_empty(),
            _ => false,
        };
        if fits {
            float.value = Some(Scaled { numerator, denominator });
            return None;
        }
        let own = model.int(allowed);
        self.program.var_names.push(float.name.clone());
        float.value = Some(Scaled { numerator: own.into(), denominator });
        Some(numerator.equals(own).into())
    }
}
