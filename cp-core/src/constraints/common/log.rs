//! What a propagator notes at an inference, in order to explain it later.

use crate::constraints::Poster;
use crate::kernel::{Context, TrailedInt};

/// A stack that backtracking shortens. An entry's position serves as the cue of a lazy reason.
pub(crate) struct Log<T> {
    entries: Vec<T>,
    len: TrailedInt,
}

impl<T> Log<T> {
    pub fn new(post: &mut Poster) -> Self {
        Self { entries: Vec::new(), len: post.new_trailed(0) }
    }

    /// Gives the entry's cue. Nothing is kept if nobody can ask for a reason.
    pub fn push(&mut self, cx: &mut Context, entry: T) -> usize {
        let cue = cx.get(self.len) as usize;
        if cx.keeps_reasons() {
            self.entries.truncate(cue);
            self.entries.push(entry);
            cx.set(self.len, cue as u64 + 1);
        }
        cue
    }

    pub fn get(&self, cue: u32) -> &T {
        &self.entries[cue as usize]
    }
}
