//! `solve`, `search` and `show`.

use std::ops::Range;

use cp_core::{Branch, Cond, Constraint, Expr, Pick, ValueOrder};

use super::Builder;
use crate::Declaration;
use crate::diagnostic::words::{quote, suggest};
use crate::outline::Node;
use crate::program::origin::{Name, Site};
use crate::value::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Minimize,
    Maximize,
    Satisfy,
    InOrder,
}

/// `InOrder` takes the first two.
const AIMS: [(&str, Aim); 4] = [
    ("Minimize", Aim::Minimize),
    ("Maximize", Aim::Maximize),
    ("Satisfy", Aim::Satisfy),
    ("InOrder", Aim::InOrder),
];

const PICKS: [(&str, Pick); 10] = [
    ("InputOrder", Pick::InputOrder),
    ("MinDomain", Pick::MinDomain),
    ("MaxDomain", Pick::MaxDomain),
    ("MaxDegree", Pick::MaxDegree),
    ("DomOverWdeg", Pick::DomOverWdeg),
    ("SmallestMin", Pick::SmallestMin),
    ("LargestMax", Pick::LargestMax),
    ("MaxRegret", Pick::MaxRegret),
    ("Activity", Pick::Activity),
    ("Random", Pick::Random),
];

const VALUE_ORDERS: [(&str, ValueOrder); 6] = [
    ("Min", ValueOrder::Min),
    ("Max", ValueOrder::Max),
    ("Median", ValueOrder::Median),
    ("Split", ValueOrder::Split),
    ("ReverseSplit", ValueOrder::ReverseSplit),
    ("Random", ValueOrder::Random),
];

impl<'a> Builder<'a> {
    pub(super) fn goals(&mut self, solve: Option<Node<'a>>) -> Option<()> {
        let solve = solve?;
        self.origins.goal = Some(solve.span());
        match self.report(solve.variant("goal", &AIMS))? {
            Aim::Satisfy => self.report(solve.exactly("Satisfy")).map(|[]| ()),
            Aim::Minimize | Aim::Maximize => self.goal(solve),
            Aim::InOrder => {
                let [list] =
                    self.report(solve.exactly("InOrder([Minimize(\"a\"), Maximize(\"b\")])"))?;
                if list.items().is_some_and(|mut goals| goals.next().is_none()) {
                    return self
                        .refuse(list.error("`InOrder` has no goal").with_help("write `Satisfy`"));
                }
                self.origins.goals_are_listed = true;
                self.each(Some(list), "a list of goals", Self::goal);
                Some(())
            }
        }
    }

    fn goal(&mut self, node: Node<'a>) -> Option<()> {
        let aim = self.report(node.variant("goal for `InOrder`", &AIMS[..2]))?;
        let [text] =
            self.report(node.exactly(&format!("{}(\"expression\")", AIMS[aim as usize].0)))?;
        let ast = self.expression(text, "an expression")?;
        let (term, traits) =
            self.evaluate(|e| e.number(&ast).and_then(|value| e.term(value, &ast)))?;
        if traits.partial {
            self.require_defined(vec![term.clone()], "the objective", node.span());
        }
        match aim {
            Aim::Minimize => self.evaluator.model.minimize(term),
            _ => self.evaluator.model.maximize(term),
        }
        Some(())
    }

    pub(super) fn require_lets_defined(&mut self) {
        for at in 0..self.declarations.len() {
            let Declaration { name, span, value, .. } = &self.declarations[at];
            let partial = value.elements().iter().filter(|item| item.traits().partial);
            let terms: Vec<_> = partial.cloned().filter_map(Value::into_expr).collect();
            if !terms.is_empty() {
                self.require_defined(terms, &name.clone(), span.clone());
            }
        }
    }

    fn require_defined(&mut self, terms: Vec<Expr>, what: &str, span: Range<usize>) {
        if self.evaluate(|evaluator| evaluator.grow(3 * terms.len() as u64, &span)).is_some() {
            let constraint = Constraint::all(terms.into_iter().map(Cond::defined));
            self.evaluator.model.post(constraint.at(span.clone()));
            let name = Name::Pieces(vec![format!("{what} is defined")]);
            let site = self.origins.add_site(Site { span, name });
            self.origins.push(site, &[]);
        }
    }

    pub(super) fn branch(&mut self, node: Node<'a>) -> Option<()> {
        self.report(node.head().map_or(Ok(()), |_| node.variant("search", &[("Branch", ())])))?;
        let usage = "Branch(vars: \"list\", pick: [MinDomain], value: Min)";
        let fields = self.fields(node, &["vars", "pick", "value"], 1, usage)?;
        let mut picks = Vec::new();
        self.each(fields[1], "a list, such as `[MinDomain]`", |this, pick| {
            this.report(pick.choice("variable order", &PICKS)).map(|pick| picks.push(pick))
        });
        let order =
            fields[2].and_then(|order| self.report(order.choice("value order", &VALUE_ORDERS)));
        let ast = self.expression(fields[0]?, "a list of variables")?;
        let branch = Branch::on(self.evaluate(|evaluator| evaluator.terms(&ast))?);
        let branch = if fields[1].is_some() { branch.pick(picks) } else { branch };
        self.evaluator.model.branch(branch.value(order.unwrap_or_default()));
        Some(())
    }

    /// The positions of the declarations to print, on which solutions are then distinct.
    pub(super) fn show(&mut self, show: Option<Node<'a>>, vars: usize) -> Vec<usize> {
        let mut is_shown = vec![show.is_none(); vars];
        let mut shown = Vec::from_iter(0..if show.is_none() { vars } else { 0 });
        self.each(show, "a list of names from `vars`", |this, item| {
            let position = this.position_in_vars(item, vars)?;
            if std::mem::replace(&mut is_shown[position], true) {
                return this.refuse(item.error(format!("{} is shown twice", item.raw())));
            }
            shown.push(position);
            Some(())
        });
        if self.declarations.len() < vars {
            return Vec::new();
        }
        for &at in &shown {
            let (size, span) = (self.declarations[at].printed_size(), self.declarations[at].span());
            self.evaluate(|evaluator| evaluator.grow(size, &span));
        }
        if self
            .declarations
            .iter()
            .zip(is_shown)
            .any(|(entry, is_shown)| !is_shown && !entry.is_let)
        {
            let terms = shown.iter().flat_map(|&at| self.declarations[at].terms());
            self.evaluator.model.distinct_on(terms);
        }
        shown
    }

    fn position_in_vars(&mut self, item: Node<'a>, vars: usize) -> Option<usize> {
        let name = self.report(item.text("a name"))?.contents;
        let params = self.resolver.used.len() - vars;
        let help = match self.resolver.scope.positions.get(&name) {
            Some(&position) if position >= params => return Some(position - params),
            Some(_) => "it is a parameter; to print it, add a `Let` for it to `vars`".to_owned(),
            None => suggest(&name, self.declarations.iter().map(Declaration::name)),
        };
        let message = format!("`show` takes names from `vars`, and {} is not one", quote(&name));
        self.refuse(item.error(message).with_help(help))
    }
}
