//! Replaces names by what they stand for, so that unrolling looks nothing up.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Ast, Call, FUNCTIONS, Generator, Items, Kind};
use crate::diagnostic::words::{did_you_mean, quote, suggest};
use crate::value::{Names, Tag, Value};
use crate::{Diagnostic, Source};

/// Unrolling recurses once for each loop variable in scope.
const MAX_LOCALS: usize = 200;
const MOST_ERRORS: usize = 1000;

/// The names that a model declares.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    /// Every name in `params` and `vars`, with its place in the order of declaration.
    pub positions: HashMap<String, usize>,
    /// The values of those declared so far; `None` for one with a fault, already reported.
    pub values: Vec<Option<Value>>,
    pub names: Arc<[Arc<Names>]>,
    /// Some `Names` set has a fault, so an unknown label may well be in it.
    pub labels_missing: bool,
}

pub(crate) struct Resolver<'a> {
    source: &'a Source,
    pub scope: Scope,
    /// By position: whether any expression has used the name.
    pub used: Vec<bool>,
    /// The loop variables in scope, outermost first.
    pub locals: Vec<Arc<str>>,
    /// How often each has been used.
    local_uses: Vec<usize>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Cleared when the expression at hand turns out to be unusable.
    sound: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(source: &'a Source, scope: Scope) -> Self {
        let used = vec![false; scope.values.len()];
        let (locals, local_uses, errors, warnings) = Default::default();
        Self { source, scope, used, locals, local_uses, errors, warnings, sound: true }
    }

    /// `None` if it cannot be evaluated; the reason is then among the errors.
    pub fn resolve(&mut self, mut ast: Ast) -> Option<Ast> {
        self.sound = true;
        self.walk(&mut ast);
        self.sound.then_some(ast)
    }

    /// Brings a loop's variables into scope, until [`leave`](Self::leave). False if it cannot run.
    pub fn enter(&mut self, generators: &mut [Generator]) -> bool {
        self.sound = true;
        self.generators(generators);
        self.sound
    }

    /// Keeps only the outermost `depth` loop variables in scope.
    pub fn leave(&mut self, depth: usize) {
        self.locals.truncate(depth);
        self.local_uses.truncate(depth);
    }

    fn fault(&mut self, span: &Range<usize>, message: String, help: Option<String>) {
        self.sound = false;
        if self.errors.len() < MOST_ERRORS {
            let fault = Diagnostic::error(message).at(self.source, span.clone());
            self.errors.push(fault.with_any_help(help));
        }
    }

    /// Guessing at what was meant is slow, and only so many faults are shown.
    fn guess<'b>(&self, word: &str, known: impl IntoIterator<Item = &'b str>) -> Option<String> {
        (self.errors.len() < 100).then(|| did_you_mean(word, known))?
    }

    fn generators(&mut self, generators: &mut [Generator]) {
        let outer = self.locals.len();
        for generator in generators {
            let uses = |resolver: &Self| resolver.local_uses[outer..].iter().sum::<usize>();
            let before = uses(self);
            self.walk(&mut generator.source);
            generator.independent = uses(self) == before;
            for (name, span) in &generator.variables {
                if &**name != "_" && self.locals[outer..].contains(name) {
                    let help = "give each variable of a loop its own name".to_owned();
                    self.fault(span, format!("this loop already has `{name}`"), Some(help));
                }
                if self.locals.len() == MAX_LOCALS {
                    let message = format!("loops are nested more than {MAX_LOCALS} variables deep");
                    return self.fault(span, message, None);
                }
                self.locals.push(name.clone());
                self.local_uses.push(0);
            }
            generator.filter.iter_mut().for_each(|filter| self.walk(filter));
        }
    }

    fn walk(&mut self, ast: &mut Ast) {
        match &mut ast.kind {
            Kind::Known(_) | Kind::Local(_) | Kind::Whole => {}
            Kind::Name(name) => ast.kind = self.name(name, &ast.span).unwrap_or(Kind::Whole),
            Kind::Label(label) => ast.kind = self.label(label, &ast.span).unwrap_or(Kind::Whole),
            Kind::Not(inner) => self.walk(inner),
            Kind::Sum(terms) => self.walk_all(terms.iter_mut().map(|term| &mut term.1)),
            Kind::Product(first, rest) => {
                self.walk(first);
                self.walk_all(rest.iter_mut().map(|factor| &mut factor.1));
            }
            Kind::Compare(first, rest) => {
                self.walk(first);
                self.walk_all(rest.iter_mut().map(|operand| &mut operand.1));
            }
            Kind::Power(pair) | Kind::Range(pair) => self.walk_all(&mut **pair),
            Kind::Join(parts) | Kind::Logic(_, parts) => self.walk_all(parts),
            Kind::If(parts) => self.walk_all(&mut **parts),
            Kind::Index(array, indices) => {
                self.walk(array);
                self.check_labels(array, indices);
                self.walk_all(indices);
            }
            Kind::Call(call) => self.call(call),
            Kind::List(list) | Kind::Set(list) | Kind::Bare(list) => self.items(list),
        }
    }

    fn walk_all<'b>(&mut self, parts: impl IntoIterator<Item = &'b mut Ast>) {
        parts.into_iter().for_each(|part| self.walk(part));
    }

    fn items(&mut self, list: &mut Items) {
        let depth = self.locals.len();
        self.generators(&mut list.generators);
        self.walk_all(&mut list.items);
        self.leave(depth);
    }

    fn name(&mut self, name: &str, span: &Range<usize>) -> Option<Kind> {
        if let Some(slot) = self.locals.iter().rposition(|local| &**local == name) {
            self.local_uses[slot] += 1;
            return Some(Kind::Local(slot));
        }
        let Some(&position) = self.scope.positions.get(name) else {
            let help = self.help_for_name(name);
            self.fault(span, format!("unknown name {}", quote(name)), help);
            return None;
        };
        self.used[position] = true;
        match self.scope.values.get(position) {
            Some(Some(value)) => return Some(Kind::Known(value.clone())),
            Some(None) => self.sound = false,
            None => {
                let help = "a declaration may use only the ones before it, and `params` come first";
                self.fault(span, format!("`{name}` is not declared yet"), Some(help.into()));
            }
        }
        None
    }

    fn help_for_name(&self, name: &str) -> Option<String> {
        if self.scope.names.iter().any(|names| names.positions.contains_key(name)) {
            return Some(format!("write a label in single quotes: '{name}'"));
        }
        if FUNCTIONS.iter().any(|function| function.0 == name) {
            return Some(format!("`{name}` is a function: write `{name}(…)`"));
        }
        let mut declared: Vec<_> = match self.errors.len() {
            0..100 => self.scope.positions.keys().map(String::as_str).collect(),
            _ => Vec::new(),
        };
        declared.sort_unstable();
        let known = self.locals.iter().map(|local| &**local).chain(declared);
        let otherwise = "declare it in `params` or `vars`, or make it a loop variable";
        Some(self.guess(name, known.chain(["true", "false"])).unwrap_or(otherwise.into()))
    }

    fn label(&mut self, label: &str, span: &Range<usize>) -> Option<Kind> {
        let sets = self.scope.names.clone();
        let mut homes = (sets.iter().enumerate())
            .filter_map(|(at, names)| Some((at, names, *names.positions.get(label)?)));
        let Some((at, names, value)) = homes.next() else {
            self.sound = false;
            if !self.scope.labels_missing {
                let known = sets.iter().flat_map(|names| &names.labels).map(String::as_str);
                let help = self.guess(label, known);
                self.fault(span, format!("no `Names` set has the label {}", quote(label)), help);
            }
            return None;
        };
        if let Some((_, other, elsewhere)) = homes.find(|home| home.2 != value) {
            let (label, one, other) = (quote(label), &names.name, &other.name);
            let message = format!(
                "the label {label} is ambiguous: it is number {value} in `{one}` \
                 and number {elsewhere} in `{other}`"
            );
            self.fault(span, message, Some("rename it in one of the two sets".into()));
            return None;
        }
        if let Some(&position) = self.scope.positions.get(&names.name) {
            self.used[position] = true;
        }
        Some(Kind::Known(Value::Int(value, Tag::of(at))))
    }

    /// A label is just a number, so nothing else would notice one from the wrong set.
    fn check_labels(&mut self, array: &Ast, indices: &[Ast]) {
        let Kind::Known(Value::Array(array)) = &array.kind else { return };
        for (axis, index) in array.axes.iter().zip(indices) {
            if let (Some(names), Kind::Label(label)) = (&axis.names, &index.kind)
                && !names.positions.contains_key(label)
                && self.scope.names.iter().any(|other| other.positions.contains_key(label))
            {
                let message = format!("{} is not one of `{}`", quote(label), names.name);
                let warning = Diagnostic::warning(message).at(self.source, index.span.clone());
                self.warnings.push(warning.with_note("it stands for its place in its own set"));
            }
        }
    }

    fn call(&mut self, call: &mut Call) {
        let name = call.name.as_str();
        let position = self.scope.positions.get(name);
        if position.is_some_and(|&position| position < self.scope.values.len()) {
            let help = match call.function {
                Some(_) => format!("a declared name hides the function `{name}`: rename it"),
                None => format!("write `{name}[…]` for an element of an array"),
            };
            self.fault(&call.name_span, format!("`{name}` is not a function here"), Some(help));
        } else if call.function.is_none() {
            let help = match name.to_lowercase().replace('_', "").as_str() {
                "forall" => "write `all(c for i in s)`, or use `ForAll`".to_owned(),
                "exists" => "write `any(c for i in s)`".to_owned(),
                "length" | "card" | "size" => "did you mean `len`?".to_owned(),
                "alldifferent" => "`AllDifferent(\"…\")` is a constraint of its own".to_owned(),
                _ => suggest(name, FUNCTIONS.iter().map(|function| function.0)),
            };
            self.fault(&call.name_span, format!("unknown function {}", quote(name)), Some(help));
        }
        self.walk(&mut call.argument);
    }
}
