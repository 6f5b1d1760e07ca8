//! Reading what people have, and refusing what is unclear.

use cp_sudoku::{Alphabet, Generator, Grid, Reader, Rules};

use crate::forms::{INKALA, read, written};
use crate::meaning::{scattered, size};

fn inkala() -> Grid {
    INKALA.parse().unwrap()
}

fn nine_lines(between: &str) -> Vec<String> {
    let row = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(between);
    inkala().rows().map(row).collect()
}

#[test]
fn every_form_gives_the_puzzle() {
    let made = Generator::new(Rules::CLASSIC).take(30).map(|made| made.unwrap().puzzle);
    for puzzle in made.chain([inkala()]) {
        for text in written(&puzzle) {
            assert_eq!(read(&text), [Ok(puzzle.to_string())], "{text}");
        }
    }
}

#[test]
fn utf_16_needs_no_mark() {
    let text = nine_lines("\t").join("\r\n");
    for (mark, bytes) in [("", u16::to_le_bytes as fn(_) -> _), ("\u{FEFF}", u16::to_be_bytes)] {
        let encoded: Vec<u8> = format!("{mark}{text}").encode_utf16().flat_map(bytes).collect();
        assert_eq!(read(encoded), [Ok(inkala().to_string())]);
    }
}

#[test]
fn windows_1252_blanks_are_read() {
    for blank in [0xB7, 0x95, 0x96, 0x97, 0xD7] {
        for between in ["", " ", ",", "\u{1}"] {
            let byte = |byte| match byte {
                b'0' => blank,
                1 => 0xA0,
                _ => byte,
            };
            let rows = nine_lines(between).join("\n").into_bytes().into_iter().map(byte);
            let text: Vec<u8> = b"R\xE4tsel\n".iter().copied().chain(rows).collect();
            assert_eq!(read(text), [Ok(inkala().to_string())], "{blank:X} {between:?}");
        }
    }
}

#[test]
fn xml_cells_may_say_where_they_are() {
    for origin in [0, 1] {
        let puzzle = inkala();
        let givens = (0..81).rev().filter(|&at| puzzle.cells()[at] != 0).map(|at| {
            let (row, column, value) = (at / 9 + origin, at % 9 + origin, puzzle.cells()[at]);
            format!("<cell row=\"{row}\" col=\"{column}\">{value}</cell>\n")
        });
        let open = format!("<sudoku>\n{}", givens.collect::<String>());
        assert_eq!(read(format!("{open}</sudoku>")), [Ok(puzzle.to_string())]);
        let twice = format!("{open}<cell row=\"{origin}\" col=\"{origin}\" value=\"9\"/></sudoku>");
        assert!([open, twice].iter().all(|text| matches!(read(text)[..], [Err(_)])));
    }
}

#[test]
fn what_is_printed_reads_back_in_every_size_and_alphabet() {
    let mut rng = fastrand::Rng::with_seed(4);
    let alphabets =
        [Alphabet::DIGITS, Alphabet::DIGITS_FROM_ZERO, Alphabet::NUMBERS, Alphabet::LETTERS];
    for rules in [4, 6, 8, 9, 10, 12, 16, 25, 32].map(size) {
        let usable = match rules.size() {
            ..=9 => 1,
            10..=26 => 4,
            _ => 3,
        };
        for alphabet in &alphabets[..usable] {
            for density in [1, 1, 1, 4, 4] {
                let grid = scattered(rules, density * rules.size().pow(2) / 2, &mut rng);
                let grid = grid.with_alphabet(*alphabet);
                for text in [grid.to_string(), grid.draw(rules, |_, symbol| symbol)] {
                    let back = Reader::new(text.as_bytes()).only(rules).single();
                    assert_eq!(back.as_ref().map(Grid::cells), Ok(grid.cells()), "{text}");
                    assert_eq!(back.unwrap().to_string(), grid.to_string());
                }
            }
        }
    }
}

#[test]
fn a_solution_beside_a_puzzle_is_no_second_puzzle() {
    let made = Generator::new(Rules::CLASSIC).next().unwrap().unwrap();
    let (puzzle, solution) = (made.puzzle.to_string(), made.solution.to_string());
    assert_eq!(read(format!("quizzes,solutions\n{puzzle},{solution}\n")), [Ok(puzzle.clone())]);
    assert_eq!(read(format!("{puzzle}\n{solution}\n")), [Ok(puzzle), Ok(solution)]);
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let changed = |between, row: usize, text: &str| {
        let mut lines = nine_lines(between);
        lines[row] = text.into();
        lines.join("\n")
    };
    let narrow =
        (1..).zip(nine_lines(",")).map(|(number, row)| format!("{number},{}\n", &row[2..]));
    for (text, line, cause) in [
        (format!("\n{}", &INKALA[1..]), 2, "80 cells"),
        (changed("", 4, "0000457000"), 5, "10 cells"),
        (changed(" ", 3, "0 5 0 k 0 7 0 0 0"), 4, "'k'"),
        (changed(",", 2, "0,about 7,0,0,9,0,2,0,0"), 3, "starts with 'a'"),
        (nine_lines(" ")[1..].join("\n"), 1, "8 rows"),
        (nine_lines(" ").join("\n").replace("0 ", "").replace(" 0", ""), 1, "ambiguous"),
        (format!(",A,B,C,D,E,F,G,H\n{}", narrow.collect::<String>()), 1, "8 columns"),
        ("\0\u{1}\u{2}".into(), 1, "binary"),
        (" \n".into(), 1, "empty"),
    ] {
        let [Err(error)] = &read(&text)[..] else { panic!("{text}\n{:?}", read(&text)) };
        assert!(error.line == line && error.cause.contains(cause), "{text}\n{error}");
    }
}

#[test]
fn one_bad_puzzle_does_not_lose_the_others() {
    let grid = nine_lines("").join("\n") + "\n";
    for (good, bad) in [(INKALA, &INKALA[1..]), (&grid, &grid[1..]), (&grid, &grid[10..])] {
        let found = read(format!("{good}\n").repeat(700) + bad + &format!("\n{good}").repeat(700));
        assert_eq!(found.len(), 1401);
        for (at, one) in found.into_iter().enumerate() {
            assert_eq!(one.ok(), (at != 700).then(|| inkala().to_string()));
        }
    }
}
