//! The integration tests, in one program so that they link once.

mod creeping;
mod deep;
mod hard;
mod layers;
mod random;
mod search;
mod stored;
