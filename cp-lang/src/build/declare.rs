//! Declarations in general, and the entries of `params`.

use cp_core::IntSet;

use super::Builder;
use crate::data::{Data, Element, Supplied, Wanted};
use crate::diagnostic::words::{quote, suggest};
use crate::outline::{Entry, Node};
use crate::syntax::{Kind, name_fault};
use crate::value::{Array, Tag, Value};
use crate::{Axis, Diagnostic};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    One(Element),
    Array(Element),
    Names,
    Let,
}

/// A sort, how it is written, and the least and the most arguments that it takes.
type Signature = (Sort, &'static str, usize, usize);

const SORTS: [(&str, Signature); 8] = [
    ("Int", (Sort::One(Element::Int), "Int(\"domain\")", 0, 1)),
    ("Ints", (Sort::Array(Element::Int), "Ints(\"indices\", \"domain\")", 1, 2)),
    ("Bool", (Sort::One(Element::Bool), "Bool", 0, 0)),
    ("Bools", (Sort::Array(Element::Bool), "Bools(\"indices\")", 1, 1)),
    ("Set", (Sort::One(Element::Set), "Set", 0, 1)),
    ("Sets", (Sort::Array(Element::Set), "Sets(\"indices\")", 1, 2)),
    ("Names", (Sort::Names, "Names", 0, 0)),
    ("Let", (Sort::Let, "Let(\"expression\")", 1, 1)),
];

pub(super) fn sort_of(declaration: Node<'_>) -> Result<(Sort, Vec<Node<'_>>), Diagnostic> {
    let (sort, usage, least, most) = declaration.variant("declaration", &SORTS)?;
    Ok((sort, declaration.positional(least..=most, usage)?))
}

fn is_let(entry: &Entry) -> bool {
    entry.value.head().is_some_and(|head| head.raw() == "Let")
}

impl<'a> Builder<'a> {
    pub(super) fn entries(&mut self, map: Option<Node<'a>>) -> Option<Vec<Entry<'a>>> {
        let wanted = "a map of declarations, as in {\"x\": Int(\"1..9\")}";
        self.report(map.map_or(Ok(Vec::new()), |map| map.entries(wanted)))
    }

    /// Gives every name its value, in order.
    pub(super) fn declare(&mut self, params: &[Entry<'a>], vars: &[Entry<'a>], mut data: Data<'a>) {
        for (position, Entry { name, key, .. }) in params.iter().chain(vars).enumerate() {
            if let Some(why) = name_fault(name) {
                self.errors.push(key.error(format!("{} cannot be a name: {why}", quote(name))));
            } else if self.resolver.scope.positions.insert(name.clone(), position).is_some() {
                let message = format!("`{name}` is declared in both `params` and `vars`");
                self.errors.push(key.error(message).with_help("rename one of the two"));
            }
        }
        self.resolver.used = vec![false; params.len() + vars.len()];
        self.check_keys(&data, params);
        for entry in params {
            let value = (!self.has_given_up()).then(|| self.parameter(entry, &mut data)).flatten();
            let may_be_names = entry.value.word().is_some_and(|word| word.starts_with('N'));
            self.resolver.scope.labels_missing |= value.is_none() && may_be_names;
            self.resolver.scope.values.push(value);
        }
        for entry in vars {
            let value = (!self.has_given_up()).then(|| self.variable(entry)).flatten();
            self.resolver.scope.values.push(value);
        }
    }

    fn check_keys(&mut self, data: &Data, params: &[Entry]) {
        for (name, key) in &data.keys {
            let position = self.resolver.scope.positions.get(name);
            let (what, help) = match position.map(|&at| params.get(at)) {
                _ if self.has_given_up() => return,
                Some(Some(entry)) if !is_let(entry) => continue,
                Some(Some(_)) => {
                    ("is derived by `Let`", "give the values that it is derived from".into())
                }
                Some(None) => {
                    ("is a variable", "declare it in `params`, or fix it with `Holds`".into())
                }
                None => {
                    let supplied = params.iter().filter(|entry| !is_let(entry));
                    ("is not in the model's `params`", suggest(name, supplied.map(|e| &*e.name)))
                }
            };
            let fault =
                Diagnostic::error(format!("there is data for {}, which {what}", quote(name)));
            self.errors.push(match key {
                Some(key) => key.place(fault.with_help(help)),
                None => fault.with_help(help).with_note("it is given with `-D`"),
            });
        }
    }

    fn parameter(&mut self, entry: &Entry<'a>, data: &mut Data<'a>) -> Option<Value> {
        let (sort, arguments) = self.report(sort_of(entry.value))?;
        if sort == Sort::Let {
            return self.derived(arguments[0]);
        }
        let (name, span) = (&entry.name, entry.key.span());
        let wanted = self.wanted(entry, sort, &arguments);
        // What an unreadable file would have said is not known.
        let supplied = (!data.incomplete).then(|| data.values.remove(name))?.or_else(|| {
            let help =
                format!("give it in a data file, in the model's `data`, or as `-D {name}=…`");
            self.refuse(entry.key.error(format!("`{name}` has no value")).with_help(help))
        })?;
        if sort == Sort::Names {
            return self.names(entry, supplied);
        }
        let wanted = wanted?;
        let mut warnings = Vec::new();
        let value = self.evaluate(|evaluator| {
            supplied.value(&wanted, &mut |size| evaluator.grow(size, &span), &mut warnings)
        });
        self.input_warnings.extend(warnings);
        value?
    }

    fn names(&mut self, entry: &Entry, supplied: Supplied) -> Option<Value> {
        let (name, span) = (&entry.name, entry.key.span());
        let mut warnings = Vec::new();
        let names = self.evaluate(|evaluator| {
            evaluator.work(evaluator.names.len() as u64, &span)?;
            supplied.names(name, &mut |size| evaluator.grow(size, &span), &mut warnings)
        });
        self.input_warnings.extend(warnings);
        let names = names??;
        let members = IntSet::from(1..=names.labels.len() as i64);
        let tag = Tag::of(self.evaluator.names.len());
        self.evaluator.names = self.evaluator.names.iter().cloned().chain([names.into()]).collect();
        self.resolver.scope.names = self.evaluator.names.clone();
        Some(Value::Set(members.into(), tag))
    }

    pub(super) fn derived(&mut self, text: Node<'a>) -> Option<Value> {
        let ast = self.expression(text, "an expression")?;
        self.evaluate(|evaluator| evaluator.value(&ast))
    }

    /// The index sets and the domain of a declaration.
    pub(super) fn wanted<'e>(
        &mut self,
        entry: &'e Entry,
        sort: Sort,
        arguments: &[Node<'a>],
    ) -> Option<Wanted<'e>> {
        let (element, axes, domain) = match sort {
            Sort::One(element) => (element, Some(Vec::new()), arguments.first()),
            Sort::Array(element) => (element, self.axes(arguments[0]), arguments.get(1)),
            Sort::Names | Sort::Let => return None,
        };
        let domain = match domain {
            Some(&text) => {
                let ast = self.expression(text, "a domain")?;
                Some(self.evaluate(|evaluator| evaluator.set(&ast, "a domain"))?)
            }
            None => None,
        };
        let names =
            domain.as_ref().and_then(|domain| domain.1.names(&self.evaluator.names)).cloned();
        Some(Wanted { name: &entry.name, element, axes: axes?, domain, names })
    }

    fn axes(&mut self, text: Node<'a>) -> Option<Vec<Option<Axis>>> {
        let parts = self.parse(text, "index sets")?.into_comma_separated();
        if !(1..=Array::MAX_DIMENSIONS).contains(&parts.len()) {
            let message = format!("an array has from 1 to {} index sets", Array::MAX_DIMENSIONS);
            return self.refuse(text.error(message));
        }
        let axes = parts.into_iter().map(|part| match &part.kind {
            Kind::Name(name) if name == "_" => Some(None),
            _ => {
                let ast = self.resolver.resolve(part)?;
                self.evaluate(|evaluator| evaluator.axis(&ast)).map(Some)
            }
        });
        // Each is evaluated for its faults, even after one has failed.
        axes.collect::<Vec<_>>().into_iter().collect()
    }

    /// A warning for each name that plays no part.
    pub(super) fn unused(
        &self,
        params: &[Entry],
        vars: &[Entry],
        shown: &[usize],
    ) -> Vec<Diagnostic> {
        let mut used = self.resolver.used.clone();
        for &at in shown.iter().filter(|&&at| self.declarations[at].is_let) {
            used[params.len() + at] = true;
        }
        let entries = params.iter().chain(vars).enumerate().filter(|&(at, _)| !used[at]);
        let warnings = entries.map(|(at, entry)| {
            let (what, help) = match at < params.len() {
                _ if is_let(entry) => ("the expression", "use it, or remove it"),
                true => ("the parameter", "is a constraint missing? If not, remove it"),
                false => {
                    ("the variable", "it takes any value of its domain: is a constraint missing?")
                }
            };
            let warning = Diagnostic::warning(format!("{what} `{}` is never used", entry.name));
            entry.key.place(warning.with_help(help))
        });
        warnings.collect()
    }
}
