//! Small things that several propagators need.

pub(super) mod backoff;
pub(super) mod loads;
pub(super) mod log;
pub(super) mod open_terms;
pub(super) mod sparse_set;
pub(super) mod values;

use crate::kernel::{VarId, View};

/// The nearest bound that fits. Whatever it cuts off lies outside every domain.
#[inline]
pub(crate) fn clamp(bound: i128) -> i64 {
    bound.clamp((-i64::MAX).into(), i64::MAX.into()) as i64
}

/// Whether no variable occurs twice, so that pruning one term leaves the others as they were.
pub(crate) fn are_independent(terms: impl IntoIterator<Item = View>) -> bool {
    let mut vars: Vec<_> = terms.into_iter().map(View::var).filter(|&v| v != VarId::ZERO).collect();
    vars.sort_unstable();
    vars.windows(2).all(|pair| pair[0] != pair[1])
}

/// The places of the set bits, ascending.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}
