//! The programs, end to end.

#[cfg(unix)]
mod docs;
mod support;
