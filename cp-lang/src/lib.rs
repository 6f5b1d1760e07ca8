//! Text to [`cp_core::Model`]: the RON language and FlatZinc.
