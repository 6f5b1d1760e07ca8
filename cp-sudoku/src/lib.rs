//! Sudoku as a constraint model.
