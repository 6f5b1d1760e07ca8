//! Values with a name in front: `Min`, `Holds("…")` and `Table(vars: "…")`.

use std::ops::RangeInclusive;

use super::{Entry, Node};
use crate::Diagnostic;
use crate::diagnostic::words::{count, quote, suggest};

impl<'a> Node<'a> {
    /// What the name in front stands for. `what` is the kind of thing that the choices are.
    pub fn variant<T: Copy>(self, what: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let names = choices.iter().map(|choice| choice.0);
        let Some(head) = self.head() else {
            let help = match self.string() {
                Some(word) if names.clone().any(|name| name == word) => {
                    "leave out the quotes".into()
                }
                _ if self.items().is_some() && what == "constraint" => "write `All([…])`".into(),
                _ => suggest("", names),
            };
            return Err(self.expected(&format!("a {what}")).with_help(help));
        };
        let found = choices.iter().find(|choice| choice.0 == head.raw());
        found.map(|choice| choice.1).ok_or_else(|| {
            head.error(format!("unknown {what} {}", quote(head.raw())))
                .with_help(suggest(head.raw(), names))
        })
    }

    /// Like [`variant`](Self::variant), for a name that takes no arguments.
    pub fn choice<T: Copy>(self, what: &str, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        let chosen = self.variant(what, choices)?;
        self.exactly(self.head().unwrap_or(self).raw()).map(|[]| chosen)
    }

    /// Arguments that go by position. `usage` shows how they are written.
    pub fn positional(
        self,
        allowed: RangeInclusive<usize>,
        usage: &str,
    ) -> Result<Vec<Self>, Diagnostic> {
        let (head, arguments) =
            (self.head().unwrap_or(self), self.arguments().into_iter().flatten());
        let (name, given) = (head.raw(), arguments.clone().count());
        let fault = if let Some(key) = arguments.clone().find_map(|(key, _)| key) {
            key.error(format!(
                "the arguments of `{name}` have no names, so {} is out of place",
                quote(key.raw())
            ))
        } else if allowed.contains(&given) {
            return Ok(arguments.map(|(_, argument)| argument).collect());
        } else {
            let nearest = given.clamp(*allowed.start(), *allowed.end());
            let place = arguments.clone().nth(nearest).map_or(head, |(_, extra)| extra);
            place.error(format!(
                "`{name}` takes {}, and is given {given}",
                count(nearest, "argument")
            ))
        };
        Err(fault.with_help(format!("write {usage}")))
    }

    pub fn exactly<const N: usize>(self, usage: &str) -> Result<[Self; N], Diagnostic> {
        let arguments = self.positional(N..=N, usage)?;
        Ok(std::array::from_fn(|at| arguments[at]))
    }

    /// One field of a struct, whatever the others are.
    pub fn field(self, name: &str) -> Option<Self> {
        let mut fields = self.keyed()?;
        fields.find(|(key, _)| key.is_some_and(|key| key.raw() == name))?.1.unwrap_option()
    }

    /// The fields of a struct, in the order of `names`. Any other field is a fault.
    pub fn fields(
        self,
        owner: &str,
        names: &[&str],
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Option<Self>>, Diagnostic> {
        const MOST_FAULTS: usize = 1000;
        let mut fields = vec![None; names.len()];
        for Entry { name, key, value } in
            self.entries(&format!("`{owner}(…)` with named fields"))?
        {
            match names.iter().position(|known| *known == name) {
                Some(at) => fields[at] = value.unwrap_option(),
                None if faults.len() >= MOST_FAULTS => {}
                None => faults.push(
                    key.error(format!("`{owner}` has no field {}", quote(&name)))
                        .with_help(suggest(&name, names.iter().copied())),
                ),
            }
        }
        Ok(fields)
    }

    /// RON may wrap an optional field in `Some`, or give it as `None`.
    fn unwrap_option(self) -> Option<Self> {
        match (self.head().map(Self::raw), self.word()) {
            (_, Some("None")) => None,
            (Some("Some"), _) => Some(self.exactly("").map_or(self, |[inner]| inner)),
            _ => Some(self),
        }
    }
}
