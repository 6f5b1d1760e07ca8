//! The `solve` item: the objective, search annotations and warm starts.

use cp_core::{Branch, Expr, Pick, ValueOrder};

use super::reader::Reader;
use super::scanner::{Result, fault};
use super::value::Value;

const MAX_NESTING: usize = 200;

impl Reader<'_> {
    pub fn solve(&mut self) -> Result<()> {
        while let Some(name) = self.text.annotation()? {
            self.advice(name, 0)?;
        }
        if self.text.eat_word("minimize") {
            self.objective().map(|objective| self.program.model.minimize(objective))
        } else if self.text.eat_word("maximize") {
            self.objective().map(|objective| self.program.model.maximize(objective))
        } else if self.text.eat_word("satisfy") {
            Ok(())
        } else {
            Err(self.text.expected("`satisfy`, `minimize` or `maximize`"))
        }
    }

    fn objective(&mut self) -> Result<Expr> {
        let start = self.text.position();
        (self.value()?.expr())
            .ok_or_else(|| fault(self.text.span_from(start), "the objective must be an integer"))
    }

    /// Reads the arguments of the annotation `name`, and follows it if it is known.
    fn advice(&mut self, name: &str, depth: usize) -> Result<()> {
        if !self.text.eat("(") {
            return Ok(());
        }
        match name {
            "seq_search" | "warm_start_array" if self.text.eat("[") => self.sequence(depth)?,
            "int_search" | "bool_search" => self.search()?,
            "warm_start" => self.warm_start()?,
            _ => {}
        }
        self.text.skip_to_close()
    }

    fn sequence(&mut self, depth: usize) -> Result<()> {
        if depth == MAX_NESTING {
            let at = self.text.position();
            return Err(fault(at..at, format!("annotations nest more than {MAX_NESTING} deep")));
        }
        self.each_until("]", |reader| match reader.text.word() {
            Some(name) => reader.advice(name, depth + 1),
            None => reader.text.skip_term(),
        })
    }

    fn search(&mut self) -> Result<()> {
        let start = self.text.position();
        let terms = self.value()?.list(Value::expr).ok_or_else(|| {
            fault(self.text.span_from(start), "expected an array of variables to search on")
        })?;
        let (picks, order) = (picks(self.strategy()?), value_order(self.strategy()?));
        self.program.model.branch(Branch::on(terms).pick(picks.iter().copied()).value(order));
        Ok(())
    }

    /// The name of the next argument, without any arguments of its own.
    fn strategy(&mut self) -> Result<&str> {
        self.text.expect(",")?;
        let name = self.text.word().unwrap_or_default();
        self.text.skip_term().map(|()| name)
    }

    fn warm_start(&mut self) -> Result<()> {
        let variables = self.value()?;
        self.text.expect(",")?;
        if let (Some(variables), Some(values)) = (variables.array(), self.value()?.array()) {
            let pairs = variables.items.iter().zip(&values.items);
            let pairs = pairs.filter_map(|(var, value)| var.var().zip(value.int()));
            self.program.warm_start.extend(pairs);
        }
        Ok(())
    }
}

fn picks(name: &str) -> &'static [Pick] {
    match name {
        "first_fail" => &[Pick::MinDomain],
        "anti_first_fail" => &[Pick::MaxDomain],
        "smallest" => &[Pick::SmallestMin],
        "largest" => &[Pick::LargestMax],
        "occurrence" => &[Pick::MaxDegree],
        "most_constrained" => &[Pick::MinDomain, Pick::MaxDegree],
        "max_regret" => &[Pick::MaxRegret],
        "dom_w_deg" => &[Pick::DomOverWdeg],
        "impact" => &[Pick::Activity],
        "random" | "random_order" => &[Pick::Random],
        _ => &[Pick::InputOrder],
    }
}

fn value_order(name: &str) -> ValueOrder {
    match name {
        "indomain_max" => ValueOrder::Max,
        "indomain_middle" => ValueOrder::Middle,
        "indomain_median" | "outdomain_median" => ValueOrder::Median,
        "indomain_split" | "indomain_interval" => ValueOrder::Split,
        "indomain_reverse_split" => ValueOrder::ReverseSplit,
        "indomain_random" | "indomain_split_random" | "outdomain_random" => ValueOrder::Random,
        "outdomain_min" => ValueOrder::ExcludeMin,
        "outdomain_max" => ValueOrder::ExcludeMax,
        _ => ValueOrder::Min,
    }
}
