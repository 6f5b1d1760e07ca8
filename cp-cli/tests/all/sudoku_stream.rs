//! Many puzzles: their order, their statuses, and input that comes slowly.

use std::io::{BufRead, BufReader, Write};

use crate::support::{Run, Scratch, cpkit};

const PUZZLE: &str =
    "800000000003600000070090200050007000000045700000100030001000068008500010090000400";
const SOLUTION: &str =
    "812753649943682175675491283154237896369845721287169534521974368438526917796318452";
/// Three values have two places in the first box.
const IMPOSSIBLE: &str =
    ".4.......5...........123.....1........2........3.................................";

/// The same grid with its digits renamed, so that neighbouring answers differ.
fn renamed(grid: &str, shift: usize) -> String {
    let rename = |digit: u8| b'1' + ((usize::from(digit - b'1') + shift) % 9) as u8;
    grid.bytes().map(|cell| char::from(if cell > b'0' { rename(cell) } else { cell })).collect()
}

#[test]
fn a_long_mixed_file_keeps_its_order_on_any_threads() {
    let (mut input, mut expected) = (String::new(), String::new());
    let (easy, clash) = (format!("....{}", &SOLUTION[4..]), format!("11{}", ".".repeat(79)));
    for number in 1..=5000 {
        let solved = format!("{} unique", renamed(SOLUTION, number));
        let (line, answer) = match number {
            700 => (IMPOSSIBLE.into(), format!("{IMPOSSIBLE} none")),
            1500 => (clash.clone(), format!("{clash} invalid")),
            2500 => (PUZZLE[1..].into(), "? unreadable".into()),
            3000 => ("1234341221434...".into(), "1234341221434321 unique".into()),
            3500..3600 => (format!("# a title\n{}", renamed(&easy, number)), solved),
            _ if number % 97 == 0 => (renamed(PUZZLE, number) + "\r", solved),
            _ => (renamed(&easy, number), solved),
        };
        input += &(line + "\n");
        expected += &(answer + "\n");
    }
    let scratch = Scratch::new();
    let file = scratch.file("many.txt", &input);
    for threads in ["--threads=1", "--threads=5"] {
        let from_file = cpkit(["sudoku", "solve", threads, &file]).run().refuses("many.txt:2500:");
        let from_pipe = cpkit(["sudoku", "solve", threads]).stdin(&*input).run().exits(2);
        assert!(from_file.out == expected && from_pipe.out == expected);
    }
}

#[test]
fn which_of_many_solutions_is_shown_depends_on_nothing_else() {
    let sparse = |number| renamed(&PUZZLE.replace(['7', '8'], "0"), number) + "\n";
    let input: String = (0..300).map(sparse).collect();
    let solve = |threads, vectors| {
        let call = cpkit(["sudoku", "solve", threads]).env("CPKIT_VECTORS", vectors);
        call.stdin(&*input).run().exits(0).says(" multiple\n").out
    };
    assert!(solve("--threads=1", "portable") == solve("--threads=3", ""));
}

#[test]
fn each_answer_comes_before_the_next_puzzle_is_written() {
    let mut child = cpkit(["sudoku", "solve"]).spawn();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for shift in 0..4 {
        stdin.write_all((renamed(PUZZLE, shift) + "\n").as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), renamed(SOLUTION, shift) + " unique");
    }
    drop(stdin);
    Run::of(child).exits(0);
}

#[test]
fn past_the_time_limit_every_puzzle_still_gets_its_line() {
    let empty = ".".repeat(81) + "\n";
    let run = cpkit(["sudoku", "count", "--time-limit=50ms"]).stdin(empty.repeat(100)).run();
    assert_eq!(run.exits(3).out.matches(" or more\n").count(), 100);
}
