//! Counts the ways to place n queens on an n × n board so that none attacks another.

use cp_core::{Constraint, Error, Model, Solver};

fn placements(n: usize) -> Result<u64, Error> {
    let mut model = Model::new();
    let row = model.ints(n, 1..=n as i64);
    let queens = || row.iter().copied().zip(1_i64..);
    model.post(Constraint::all_different(&row));
    model.post(Constraint::all_different(queens().map(|(row, column)| row + column)));
    model.post(Constraint::all_different(queens().map(|(row, column)| row - column)));
    Ok(Solver::new(&model).count()?.solutions())
}

fn main() -> Result<(), Error> {
    for n in 1..=10 {
        println!("{n:2} queens: {}", placements(n)?);
    }
    Ok(())
}

#[test]
fn eight_queens_stand_in_92_ways() {
    assert_eq!(placements(8), Ok(92));
}
