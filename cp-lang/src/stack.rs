//! Room on the stack for the walks that recurse as deep as a model is nested.

/// More than any walk takes between two calls of [`with_room`], unoptimised too.
const RED_ZONE: usize = 256 << 10;
/// Enough that few models need a second one.
const SEGMENT: usize = 2 << 20;

/// Takes one step down a tree, on a new stretch of stack if this one is nearly full.
#[inline]
pub(crate) fn with_room<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(RED_ZONE, SEGMENT, step)
}
