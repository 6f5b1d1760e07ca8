//! Where each posted constraint came from. Names are put together only when asked for.

use std::ops::Range;
use std::sync::Arc;

use crate::Source;
use crate::diagnostic::words::one_line;
use crate::value::{Names, Value};

/// A place in the source that posts constraints.
#[derive(Debug)]
pub(crate) struct Site {
    pub span: Range<usize>,
    pub name: Name,
}

#[derive(Debug)]
pub(crate) enum Name {
    /// These pieces, with one value between each two.
    Pieces(Vec<String>),
    /// The text of a constraint within its `If`s, and then a value for each loop variable.
    Text { conditions: Vec<Range<usize>>, constraint: Range<usize>, loops: Vec<Arc<str>> },
}

#[derive(Debug, Default)]
pub(crate) struct Origins {
    sites: Vec<Site>,
    /// For each constraint: its site, and where its values start.
    posted: Vec<(usize, usize)>,
    values: Vec<Value>,
    /// The value of `solve`.
    pub goal: Option<Range<usize>>,
    pub goals_are_listed: bool,
}

impl Origins {
    pub fn add_site(&mut self, site: Site) -> usize {
        self.sites.push(site);
        self.sites.len() - 1
    }

    /// Records the next constraint, with the values for the gaps in its site's name.
    pub fn push(&mut self, site: usize, values: &[Value]) {
        self.posted.push((site, self.values.len()));
        self.values.extend_from_slice(values);
    }

    pub fn span(&self, constraint: usize) -> Option<Range<usize>> {
        self.posted.get(constraint).map(|&(site, _)| self.sites[site].span.clone())
    }

    pub fn name(&self, constraint: usize, source: &Source, names: &[Arc<Names>]) -> Option<String> {
        let &(site, start) = self.posted.get(constraint)?;
        let values = self.values[start..].iter().map(|value| value.display(names));
        match &self.sites[site].name {
            Name::Pieces(pieces) => {
                let filled =
                    pieces[1..].iter().zip(values).map(|(piece, value)| format!("{value}{piece}"));
                Some(pieces[0].clone() + &filled.collect::<String>())
            }
            Name::Text { conditions, constraint, loops } => {
                let text = |span: &Range<usize>| one_line(&source.text()[span.clone()]);
                let guard = |inner, condition| format!("If({}, {inner})", text(condition));
                let whole = conditions.iter().rev().fold(text(constraint), guard);
                let loops: Vec<_> =
                    loops.iter().zip(values).map(|(n, v)| format!("{n} = {v}")).collect();
                Some(if loops.is_empty() {
                    whole
                } else {
                    format!("{whole} with {}", loops.join(", "))
                })
            }
        }
    }
}
