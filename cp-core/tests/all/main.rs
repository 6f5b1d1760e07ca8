//! The integration tests, in one program so that they link once.

mod creeping;
mod random;
mod search;
