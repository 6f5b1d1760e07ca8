//! Runs generators.

use super::{Evaluated, Evaluator};
use crate::stack::with_room;
use crate::syntax::{Ast, Generator};
use crate::value::Value;

/// What a loop does at each turn.
struct Body<'b, 'a> {
    run: &'b mut dyn FnMut(&mut Evaluator<'a>) -> Evaluated<()>,
    /// The least that a turn adds to the model's size.
    size: u64,
}

impl<'a> Evaluator<'a> {
    /// Calls `run` for each turn of the generators, with their variables among the locals.
    pub fn repeat(
        &mut self,
        generators: &[Generator],
        size_per_turn: u64,
        run: &mut dyn FnMut(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        self.generate(generators, 1, &mut Body { run, size: size_per_turn })
    }

    /// `visits` is how often the loops around are sure to get here, from now on.
    fn generate(
        &mut self,
        generators: &[Generator],
        visits: u64,
        body: &mut Body<'_, 'a>,
    ) -> Evaluated<()> {
        let [generator, inner @ ..] = generators else { return (body.run)(self) };
        let source = self.loop_source(&generator.source)?;
        let length = match &source {
            Value::Set(set, _) => set.size(),
            list => list.elements().len() as u64,
        };
        let visits = if generator.independent { visits } else { 1 };
        let turns = visits.saturating_mul(length.saturating_pow(generator.variables.len() as u32));
        let always_runs = inner.is_empty() && generator.filter.is_none();
        self.foresee(turns, if always_runs { body.size } else { 0 }, &generator.source.span)?;
        let mut visits = if generator.filter.is_none() { turns } else { 1 };
        self.bind(generator, 0, &source, &mut |this| {
            if let Some(filter) = &generator.filter
                && !this.passes(filter)?
            {
                return Ok(());
            }
            this.generate(inner, std::mem::replace(&mut visits, 1), body)
        })
    }

    /// Gives the generator's variables, from the `first` on, every combination of values.
    fn bind(
        &mut self,
        generator: &Generator,
        first: usize,
        source: &Value,
        run: &mut impl FnMut(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let (slot, is_last) = (self.locals.len(), first + 1 == generator.variables.len());
        self.locals.push(Value::int(0));
        self.local_names.push(generator.variables[first].0.clone());
        let mut turn = |value: Value| {
            self.locals[slot] = value;
            self.work(1, &generator.source.span)?;
            if is_last { run(self) } else { self.bind(generator, first + 1, source, run) }
        };
        with_room(|| match source {
            Value::Set(set, tag) => set.iter().try_for_each(|n| turn(Value::Int(n, *tag))),
            list => list.elements().iter().cloned().try_for_each(turn),
        })?;
        self.locals.pop();
        self.local_names.pop();
        Ok(())
    }

    fn loop_source(&mut self, ast: &Ast) -> Evaluated {
        let source = self.value(ast)?;
        if !source.is_constant() {
            let help = "loop over its indices, as in `x[i] for i in indices(x)`";
            return Err(self.not_constant(ast, "the source of a loop").with_help(help));
        }
        if source.is_scalar() {
            let message =
                |this: &Self| format!("this loop runs over the one value {}", this.quote(ast));
            self.warn(&ast.span, message, "write `1..n` for a range, or `[n]` for one value");
        }
        Ok(source)
    }

    #[inline]
    fn passes(&mut self, filter: &Ast) -> Evaluated<bool> {
        if let Some(truth) = self.plain_truth(filter) {
            return Ok(truth);
        }
        match self.value(filter)? {
            Value::Bool(truth) => Ok(truth),
            Value::Cond(..) => Err(self.not_constant(filter, "a `where`").with_help(
                "use `If` around a constraint; in a sum, write `if c then e else 0` or `e * (c)`",
            )),
            other => Err(self.not_a_condition(filter, &other)),
        }
    }
}
