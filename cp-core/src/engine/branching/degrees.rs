//! Which variables share a constraint, in the model as it was written.

use crate::Model;
use crate::flat::Flat;
use crate::kernel::{Context, VarId};
use crate::stop::Stop;

/// A wider constraint adds about the same to every degree, and its pairs would fill the memory.
const WIDEST_SCOPE: usize = 5_000;

/// A sparse bitset over `VarId`s: its non-zero words, with their indices.
type Row = Vec<(u32, u64)>;

pub(in crate::engine) struct Degrees {
    /// By variable. A variable that has any constraint is its own neighbour.
    rows: Vec<Row>,
    constraint_counts: Vec<u32>,
    constrained: Vec<VarId>,
}

impl Degrees {
    pub fn new(model: &Model, flat: &Flat, stop: &Stop) -> Option<Self> {
        let count = flat.domains.len();
        let (mut rows, mut constraint_counts) = (vec![Row::new(); count], vec![0; count]);
        for (id, constraint) in model.constraints() {
            let vars = constraint.vars().into_iter();
            let scope: Vec<_> = vars.map(|var| flat.model_vars[var.index()].var()).collect();
            if (id.index() % 256 == 0 || scope.len() > 64) && stop.is_due() {
                return None;
            }
            let mut members: Row =
                scope.iter().map(|var| (var.0 / 64, 1 << (var.0 % 64))).collect();
            merge_words(&mut members);
            for var in scope.iter().filter(|&&var| var != VarId::ZERO && scope.len() > 1) {
                constraint_counts[var.index()] += 1;
                if scope.len() <= WIDEST_SCOPE {
                    let row = &mut rows[var.index()];
                    if row.len() + members.len() > row.capacity() {
                        merge_words(row);
                        row.reserve(row.len());
                    }
                    row.extend(&members);
                }
            }
        }
        rows.iter_mut().for_each(merge_words);
        let constrained = (0..count as u32).map(VarId).filter(|var| !rows[var.index()].is_empty());
        Some(Self { constrained: constrained.collect(), rows, constraint_counts })
    }

    pub fn constraint_count(&self, var: VarId) -> u32 {
        self.constraint_counts[var.index()]
    }

    pub fn mark_unfixed(&self, cx: &Context, unfixed: &mut Vec<u64>) {
        unfixed.clear();
        unfixed.resize(self.rows.len().div_ceil(64), 0);
        for &var in &self.constrained {
            unfixed[var.index() / 64] |= u64::from(!cx.is_fixed(var.into())) << (var.0 % 64);
        }
    }

    /// How many other unfixed variables share a constraint with this unfixed one.
    #[inline]
    pub fn degree(&self, var: VarId, unfixed: &[u64]) -> u32 {
        let words = self.rows[var.index()].iter().map(|&(at, word)| word & unfixed[at as usize]);
        words.map(u64::count_ones).sum::<u32>().saturating_sub(1)
    }
}

fn merge_words(row: &mut Row) {
    row.sort_unstable();
    row.dedup_by(|next, kept| {
        kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
}
