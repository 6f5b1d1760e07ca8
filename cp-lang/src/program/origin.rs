//! Where each posted constraint came from. Names are put together only when asked for.

use std::ops::Range;
use std::sync::Arc;

use crate::value::{Names, Value};

/// A place in the source that posts constraints.
#[derive(Debug)]
pub(crate) struct Site {
    pub span: Range<usize>,
    /// The name is these pieces, with one value between each two.
    pub pieces: Vec<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Origins {
    pub sites: Vec<Site>,
    /// For each constraint: its site, and where its values start.
    posted: Vec<(usize, usize)>,
    values: Vec<Value>,
}

impl Origins {
    /// Records the next constraint, with the values for the gaps in its site's name.
    pub fn push(&mut self, site: usize, values: &[Value]) {
        self.posted.push((site, self.values.len()));
        self.values.extend_from_slice(values);
    }

    pub fn span(&self, constraint: usize) -> Option<Range<usize>> {
        self.posted.get(constraint).map(|&(site, _)| self.sites[site].span.clone())
    }

    pub fn name(&self, constraint: usize, names: &[Arc<Names>]) -> Option<String> {
        let &(site, start) = self.posted.get(constraint)?;
        let (first, rest) = self.sites[site].pieces.split_first()?;
        let filled = rest.iter().zip(&self.values[start..]);
        Some(filled.fold(first.clone(), |name, (piece, value)| {
            format!("{name}{}{piece}", value.display(names))
        }))
    }
}
