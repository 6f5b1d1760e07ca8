//! SEND + MORE = MONEY, where each letter is a different digit.

use cp_core::{Constraint, Error, Expr, Model, Solver, Var};

fn number(digits: &[Var]) -> Expr {
    digits.iter().fold(Expr::from(0), |number, &digit| 10 * number + digit)
}

fn solve() -> Result<Option<[i64; 3]>, Error> {
    let mut model = Model::new();
    let letters @ [s, e, n, d, m, o, r, y] = std::array::from_fn(|_| model.int(0..=9));
    let words = [number(&[s, e, n, d]), number(&[m, o, r, e]), number(&[m, o, n, e, y])];
    let [send, more, money] = words.clone();
    model.post(Constraint::all_different(letters));
    model.post(s.differs_from(0) & m.differs_from(0));
    model.post((send + more).equals(money));

    let outcome = Solver::new(&model).solve()?;
    Ok(outcome
        .solution()
        .map(|found| words.map(|word| found.value(word).expect("a sum is defined"))))
}

fn main() -> Result<(), Error> {
    match solve()? {
        Some([send, more, money]) => println!("{send} + {more} = {money}"),
        None => println!("There is no solution."),
    }
    Ok(())
}

#[test]
fn finds_the_only_solution() {
    assert_eq!(solve(), Ok(Some([9567, 1085, 10652])));
}
