//! The entries of `vars`.

use std::sync::Arc;

use cp_core::{IntSet, MAX_VALUE, MIN_VALUE};

use super::Builder;
use super::declare::{Sort, sort_of};
use crate::data::{Element, Wanted};
use crate::eval::Budget;
use crate::outline::{Entry, Node};
use crate::value::{Tag, Traits, Value};
use crate::{Axis, Declaration, Diagnostic};

impl<'a> Builder<'a> {
    pub(super) fn variable(&mut self, entry: &Entry<'a>) -> Option<Value> {
        let (sort, arguments) = self.report(sort_of(entry.value))?;
        let vars_before = self.evaluator.model.vars().len();
        let value = match sort {
            Sort::Let => self.derived(arguments[0])?,
            Sort::Names | Sort::One(Element::Set) | Sort::Array(Element::Set) => {
                let message = format!("`{}` cannot be a variable: sets are constant", entry.name);
                let help = "declare it in `params`, or choose members with `Bools`";
                return self.refuse(entry.value.error(message).with_help(help));
            }
            _ => {
                let wanted = self.wanted(entry, sort, &arguments)?;
                self.report(check_variable(entry.value, &wanted))?;
                self.create(entry.value, wanted)?
            }
        };
        self.declarations.push(Declaration {
            name: entry.name.clone(),
            span: entry.key.span(),
            value: value.clone(),
            is_let: sort == Sort::Let,
            vars_before,
            names: self.evaluator.names.clone(),
        });
        Some(value)
    }

    fn create(&mut self, declaration: Node, wanted: Wanted) -> Option<Value> {
        let lengths: Vec<_> = wanted.axes.iter().flatten().map(Axis::len).collect();
        let (domain, tag) = wanted.domain.clone().unwrap_or((Arc::new((0..=1).into()), Tag::NONE));
        let count = lengths.iter().fold(1_usize, |count, &length| count.saturating_mul(length));
        let size =
            (count as u64).saturating_mul(Budget::VARIABLE + domain.ranges().len() as u64 / 2);
        self.evaluate(|evaluator| evaluator.grow(size, &declaration.span()))?;
        let (model, stop) = (&mut self.evaluator.model, self.evaluator.stop);
        let items = (0..count).take_while(|_| stop.tick(1).is_ok()).map(|_| match wanted.element {
            Element::Bool => Value::Cond(model.bool().into(), Traits::default()),
            _ => Value::Term(
                model.int((*domain).clone()).into(),
                Traits { tag, ..Traits::default() },
            ),
        });
        let items = items.collect();
        (!stop.has_stopped()).then(|| wanted.assemble(&lengths, items))
    }
}

fn check_variable(declaration: Node, wanted: &Wanted) -> Result<(), Diagnostic> {
    let name = wanted.name;
    let (message, help) = match &wanted.domain {
        _ if wanted.axes.iter().any(Option::is_none) => (
            format!("`{name}` has no data to take the length `_` from"),
            "write the indices out, as in \"1..len(weight)\"".to_owned(),
        ),
        None if wanted.element == Element::Int => {
            let example = if wanted.axes.is_empty() { "Int(" } else { "Ints(\"1..n\", " };
            let help = format!("say which values it may take, as in {example}\"0..100\")");
            (format!("the variable `{name}` has no domain"), help)
        }
        Some((domain, _)) if !domain.difference(&IntSet::unbounded()).is_empty() => (
            format!("the domain of `{name}` is too wide for 64 bits"),
            format!("a variable's values lie in {MIN_VALUE}..{MAX_VALUE}"),
        ),
        _ => return Ok(()),
    };
    Err(declaration.error(message).with_help(help))
}
