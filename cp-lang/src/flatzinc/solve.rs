//! The `solve` item: the objective, search annotations and warm starts.

use cp_core::{Branch, Expr, Pick, ValueOrder};

use super::reader::Reader;
use super::scanner::{Result, fault};
use super::value::Value;

const MAX_NESTING: usize = 200;
const FOLLOWED: [&str; 5] =
    ["seq_search", "int_search", "bool_search", "warm_start", "warm_start_array"];

impl<'a> Reader<'a> {
    pub fn solve(&mut self) -> Result<()> {
        while let Some(name) = self.text.annotation()? {
            self.advice(name, 0)?;
        }
        if self.text.eat_word("minimize") {
            self.objective(false).map(|objective| self.program.model.minimize(objective))
        } else if self.text.eat_word("maximize") {
            self.objective(true).map(|objective| self.program.model.maximize(objective))
        } else if self.text.eat_word("satisfy") {
            Ok(())
        } else {
            Err(self.text.expected("`satisfy`, `minimize` or `maximize`"))
        }
    }

    fn objective(&mut self, maximize: bool) -> Result<Expr> {
        let (start, value) = (self.text.position(), self.value()?);
        self.program.rays = std::mem::take(&mut self.rays).improving(&value, maximize);
        if let Some(integer) = value.expr() {
            return Ok(integer);
        }
        let scaled = (self.floats.value(&value))
            .ok_or_else(|| fault(self.text.span_from(start), "the objective must be a number"))?;
        self.program.objective_scale = scaled.denominator;
        Ok(scaled.numerator)
    }

    /// Reads the arguments of the annotation `name`, and follows it if it is known.
    fn advice(&mut self, name: &'a str, depth: usize) -> Result<()> {
        if !FOLLOWED.contains(&name) {
            self.ignore(name);
        }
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
        let picks = self.strategy(picks)?.unwrap_or(&[Pick::InputOrder]);
        let order = self.strategy(value_order)?.unwrap_or(ValueOrder::Min);
        if self.text.peek() == Some(b',') {
            self.strategy(|name| (name == "complete").then_some(()))?;
        }
        self.program.model.branch(Branch::on(terms).pick(picks.iter().copied()).value(order));
        Ok(())
    }

    /// What the name of the next argument stands for, if it is known.
    fn strategy<T>(&mut self, meaning: fn(&str) -> Option<T>) -> Result<Option<T>> {
        self.text.expect(",")?;
        let name = self.text.word().unwrap_or_default();
        let known = meaning(name);
        if known.is_none() {
            self.ignore(name);
        }
        self.text.skip_term().map(|()| known)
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

fn picks(name: &str) -> Option<&'static [Pick]> {
    Some(match name {
        "input_order" => &[Pick::InputOrder],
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
        _ => return None,
    })
}

fn value_order(name: &str) -> Option<ValueOrder> {
    Some(match name {
        "indomain" | "indomain_min" => ValueOrder::Min,
        "indomain_max" => ValueOrder::Max,
        "indomain_middle" => ValueOrder::Middle,
        "indomain_median" | "outdomain_median" => ValueOrder::Median,
        "indomain_split" | "indomain_interval" => ValueOrder::Split,
        "indomain_reverse_split" => ValueOrder::ReverseSplit,
        "indomain_random" | "indomain_split_random" | "outdomain_random" => ValueOrder::Random,
        "outdomain_min" => ValueOrder::ExcludeMin,
        "outdomain_max" => ValueOrder::ExcludeMax,
        _ => return None,
    })
}
