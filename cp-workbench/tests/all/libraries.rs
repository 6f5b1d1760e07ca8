//! Each library solves a model by itself, with each engine.

use cp_core::{Constraint, Engine, Model, Options, Solver, Status};
use cp_lang::{FlatZinc, Loader, Source};
use cp_sudoku::{Generator, Grid, Rules, Sudoku, Verdict};

const INKALA: &str =
    "800000000003600000070090200050007000000045700000100030001000068008500010090000400";

#[test]
fn cp_core_counts_latin_squares_with_every_engine() {
    let mut model = Model::new();
    let cells = model.ints(16, 1..=4);
    for line in 0..4 {
        model.post(Constraint::all_different((0..4).map(|at| cells[4 * line + at])));
        model.post(Constraint::all_different((0..4).map(|at| cells[4 * at + line])));
    }
    for engine in [Engine::Auto, Engine::Bitset, Engine::Plain, Engine::Learning] {
        let outcome = Solver::with_options(&model, Options::new().engine(engine)).count().unwrap();
        assert_eq!((outcome.status(), outcome.solutions()), (Status::Complete, 576));
    }
}

/// Where no thread can be started, the caller's does all the work.
#[test]
fn cp_lang_proves_the_shortest_golomb_ruler_on_any_number_of_threads() {
    let model = r#"Model(
        vars: {"mark": Ints("1..7", "0..49")},
        constraints: [
            ForAll("i in 1..6", Holds("mark[i] < mark[i + 1]")),
            AllDifferent("mark[j] - mark[i] for i, j in 1..7 where i < j"),
        ],
        solve: Minimize("mark[7]"),
    )"#;
    let program = Loader::new("golomb.ron", model).load().unwrap();
    for threads in [1, 4] {
        let options = Options::new().threads(threads);
        let outcome = Solver::with_options(program.model(), options).solve().unwrap();
        assert_eq!((outcome.status(), outcome.bound()), (Status::Optimal, &[25][..]));
    }
}

#[test]
fn cp_lang_reads_flatzinc_beyond_32_bits() {
    let text =
        "var 0..9000000000: x :: output_var; constraint int_lt(x, 5000000000); solve maximize x;";
    let file = FlatZinc::read(&Source::new("wide.fzn", text)).unwrap();
    let outcome = Solver::new(file.model()).solve().unwrap();
    assert_eq!(file.outputs(outcome.solution().unwrap()).to_json(), r#"{"x":4999999999}"#);
}

#[test]
fn cp_sudoku_solves_hints_and_generates() {
    let (puzzle, mut sudoku): (Grid, _) = (INKALA.parse().unwrap(), Sudoku::new(Rules::CLASSIC));
    let Ok(Verdict::Unique(solution)) = sudoku.solve(&puzzle) else {
        panic!("it has one solution")
    };
    assert!(solution.to_string().starts_with("812753649943682175"));

    let made = Generator::new(Rules::CLASSIC).seed(1).next().unwrap().unwrap();
    assert_eq!(sudoku.solve(&made.puzzle).unwrap().solution(), Some(&made.solution));
    let placed = sudoku.hints(&made.puzzle).unwrap().filter_map(|hint| hint.placement()).count();
    assert_eq!(placed + made.puzzle.givens(), 81);
}
