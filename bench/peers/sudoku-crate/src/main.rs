//! Prints `SOLUTION STATUS` for each line of a file, looking for two solutions as cpkit does.
//! With `--count` after the file, prints each puzzle's number of solutions.

use std::error::Error;
use std::io::{BufWriter, Write};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: sudoku-crate FILE [--count]")?;
    let counts = std::env::args().nth(2).is_some_and(|flag| flag == "--count");
    let mut out = BufWriter::new(std::io::stdout().lock());
    let mut found = [[0; 81]; 2];
    for line in std::fs::read_to_string(path)?.lines() {
        let puzzle = sudoku::Sudoku::from_str_line(line)?;
        if counts {
            writeln!(out, "{}", puzzle.solutions_count_up_to(usize::MAX))?;
            continue;
        }
        let count = puzzle.solutions_up_to_buffer(&mut found, 2);
        match count {
            0 => out.write_all(line.as_bytes())?,
            _ => out.write_all(&found[0].map(|digit| b'0' + digit))?,
        }
        out.write_all([" none\n", " unique\n", " multiple\n"][count].as_bytes())?;
    }
    Ok(out.flush()?)
}
