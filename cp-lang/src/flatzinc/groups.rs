//! Puts together again what MiniZinc made of each constraint that its author named, so that an
//! explanation can cite it as one.

use cp_core::{Constraint, Model, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::annotations::Notes;
use super::value::Value;

/// A variable of any type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Int(Var),
    Float(usize),
}

impl Key {
    pub fn of(value: &Value) -> Option<Self> {
        if let &Value::FloatVar(var) = value {
            Some(Self::Float(var))
        } else {
            value.var().map(Self::Int)
        }
    }
}

/// Whom a call serves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// It defines a variable, and no use of that has been seen.
    Nobody,
    /// The constraint with this name, by its position.
    Named(usize),
    /// It stays a constraint of its own.
    Itself,
}

#[derive(Default)]
pub struct Groups {
    names: FxHashMap<String, usize>,
    calls: Vec<(Constraint, Vec<Key>)>,
    owners: Vec<Owner>,
    introduced: FxHashSet<Key>,
    /// The unnamed calls that define the variables which MiniZinc introduced.
    definitions: FxHashMap<Key, usize>,
}

impl Groups {
    pub fn introduce(&mut self, value: &Value) {
        self.introduced.extend(Key::of(value));
    }

    pub fn push(&mut self, constraint: Constraint, notes: &Notes, uses: Vec<Key>) {
        let defines = notes.defines.filter(|var| self.introduced.contains(var));
        self.owners.push(match (&notes.name, defines) {
            (Some(name), _) => {
                let next = self.names.len();
                Owner::Named(*self.names.entry(name.clone()).or_insert(next))
            }
            (None, Some(var)) => {
                self.definitions.insert(var, self.calls.len());
                Owner::Nobody
            }
            (None, None) => Owner::Itself,
        });
        self.calls.push((constraint, uses));
    }

    /// Gives each definition to the named constraint that uses it, if only one does.
    fn share_out(&mut self) {
        let mut changed =
            Vec::from_iter((0..self.calls.len()).filter(|&at| self.owners[at] != Owner::Nobody));
        while let Some(user) = changed.pop() {
            for &definition in self.calls[user].1.iter().filter_map(|var| self.definitions.get(var))
            {
                let owner = match self.owners[definition] {
                    owner if owner == self.owners[user] || owner == Owner::Itself => continue,
                    Owner::Nobody => self.owners[user],
                    _ => Owner::Itself,
                };
                self.owners[definition] = owner;
                changed.push(definition);
            }
        }
    }

    pub fn post_to(mut self, model: &mut Model) {
        self.share_out();
        let mut groups = vec![(String::new(), Vec::new()); self.names.len()];
        self.names.into_iter().for_each(|(name, at)| groups[at].0 = name);
        let mut others = Vec::new();
        for ((constraint, _), owner) in self.calls.into_iter().zip(self.owners) {
            if let Owner::Named(at) = owner { &mut groups[at].1 } else { &mut others }
                .push(constraint);
        }
        let named = groups.into_iter().map(|(name, mut parts)| {
            let span = parts[0].span().expect("each call has its place");
            let whole = if parts.len() == 1 { parts.remove(0) } else { Constraint::all(parts) };
            whole.at(span).named(name)
        });
        let mut all: Vec<_> = named.chain(others).collect();
        all.sort_by_key(|constraint| constraint.span().map(|span| span.range().start));
        for constraint in all {
            model.post(constraint);
        }
    }
}
