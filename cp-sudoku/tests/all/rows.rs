//! Files of many puzzles, damaged in one place: nothing changes in silence.
//! `SUDOKU_FUZZ_ROUNDS` sets how often each form is damaged.

use cp_sudoku::{Generated, Generator, Grid, Rules};
use fastrand::Rng;

use crate::damage::rounds;
use crate::forms::{INKALA, SOLVED, read, warned, written};

/// Before, each line, and after. `N` is the number, `P` the puzzle and `S` its solution.
const LISTS: &[[&str; 3]] = &[
    ["", "P", ""],
    ["puzzle\n", "P", ""],
    ["id,puzzle\n", "N,P", ""],
    ["Collection 3\n\nNr;Rätsel;Lösung\n", "N;P;S", ""],
    ["quizzes,solutions\n", "P,S", ""],
    ["solution,puzzle,level\n", "S,P,hard", ""],
    ["\"name\",\"puzzle\"\n", "\"Day N, morning\",\"P\"", ""],
    ["", "N,P,S", ""],
    ["# Rated\n", "P\t2.N", ""],
    ["", "37c9df9310Ne P  3.4", ""],
    ["| id | puzzle |\n|---|---|\n", "| N | P |", ""],
    ["<opensudoku>\n", "  <game data=\"P\" />", "</opensudoku>\n"],
    ["", "https://example.org/play?id=N&s=P", ""],
    ["", "{\"id\": N, \"puzzle\": \"P\", \"solution\": \"S\"}", ""],
    ["{\"puzzles\": [\n", "  {\"grid\": \"P\", \"key\": \"S\"},", "]}\n"],
    ["puzzles = [\n", "    'P',", "]\n"],
];

/// What people and spreadsheets leave in the place of a value.
const SLIPS: &[&str] = &["", " ", "lost", "8E+80", "8,00E+80", "#VALUE!", "N/A", "?", "17"];
const EXTRA_LINES: &[&str] = &["", "Total,45", "Checked by Ann", ",,", "# note", "45"];

fn line(form: &str, number: usize, puzzle: &str, solution: &Grid) -> String {
    let part = |c: char| match c {
        'N' => number.to_string(),
        'P' => puzzle.to_owned(),
        'S' => solution.to_string(),
        _ => c.into(),
    };
    form.chars().map(part).collect::<String>() + "\n"
}

/// The lines that errors and warnings name.
fn named(text: &str) -> Vec<usize> {
    let errors = read(text).into_iter().filter_map(|found| Some(found.err()?.line));
    errors.chain(warned(text)).collect()
}

#[test]
fn a_damaged_list_gives_the_clean_puzzles_or_names_the_line() {
    let (mut rng, mut failures) = (Rng::with_seed(10), Vec::new());
    let small = Rules::for_size(6).unwrap();
    for (rules, rounds) in [(Rules::CLASSIC, rounds(40)), (small, rounds(10))] {
        let made: Vec<Generated> = Generator::new(rules).take(5).map(Result::unwrap).collect();
        let puzzles: Vec<String> = made.iter().map(|one| one.puzzle.to_string()).collect();
        let clean: Vec<_> = puzzles.iter().cloned().map(Ok).collect();
        for &[before, form, after] in LISTS {
            let row = |at: usize, puzzle: &str| line(form, at + 1, puzzle, &made[at].solution);
            let rows: Vec<String> = (0..5).map(|at| row(at, &puzzles[at])).collect();
            let text = [before, &rows.concat(), after].concat();
            assert_eq!((read(&text), warned(&text)), (clean.clone(), vec![]), "{text}");
            for _ in 0..rounds {
                // With nothing above it, a first line without a puzzle is a title.
                let at = rng.usize(usize::from(before.is_empty() || !before.contains(','))..5);
                let (mut rows, puzzle) = (rows.clone(), &puzzles[at]);
                let cut = rng.usize(1..puzzle.len());
                match rng.u8(..6) {
                    0 | 1 => rows[at] = row(at, rng.choice(SLIPS).unwrap()),
                    2 => rows[at] = row(at, &puzzle[..cut]),
                    3 => rows[at] = row(at, &format!("{}k{}", &puzzle[..cut], &puzzle[cut..])),
                    4 => rows[at] = rows[at].replace('\n', ",see note\n"),
                    _ => rows[at].insert_str(0, &format!("{}\n", rng.choice(EXTRA_LINES).unwrap())),
                }
                let text = [before, &rows.concat(), after].concat();
                let (found, place) = (read(&text), before.lines().count() + at + 1);
                // A line that is now blank or a comment is what a shorter file would have.
                let is_gone = rows[at].trim().is_empty() && (before.is_empty() || at == 4);
                let is_named = named(&text).iter().any(|line| (place..place + 2).contains(line));
                let is_faithful = found.iter().flatten().all(|grid| puzzles.contains(grid));
                if !(is_faithful && (found == clean || is_named || is_gone)) {
                    failures.push(format!("line {place} of\n{text}{found:?}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n\n"));
}

#[test]
fn a_damaged_grid_gives_the_clean_puzzle_or_an_error() {
    let (mut rng, mut failures) = (Rng::with_seed(11), Vec::new());
    for made in Generator::new(Rules::CLASSIC).take(2) {
        let puzzle = made.unwrap().puzzle;
        let key = crate::documents::fpuzzles(serde_json::json!({}));
        for text in written(&puzzle).into_iter().chain([key.to_string(), format!("{key:#}")]) {
            let clean = read(&text);
            let digits: Vec<usize> =
                text.match_indices(['1', '5', '9']).map(|(at, _)| at).collect();
            let ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
            for _ in 0..rounds(10) {
                let (at, end) =
                    (*rng.choice(&digits).unwrap(), *rng.choice(&ends).unwrap_or(&text.len()));
                let mut damaged = text.clone();
                match rng.u8(..4) {
                    0 => damaged
                        .replace_range(at..=at, rng.choice(["lost", "k", "1.5", "8E+80"]).unwrap()),
                    1 => damaged
                        .insert_str(end, rng.choice([",7", " 77", ",note", " see above"]).unwrap()),
                    2 => damaged.insert_str(end, "\nTotal,45,45,45,45,45,45,45,45,45"),
                    _ => {
                        damaged.insert_str(end, &format!("\n{}", rng.choice(EXTRA_LINES).unwrap()))
                    }
                }
                let found = read(&damaged);
                let is_faithful = found.iter().all(|one| one.is_err() || *one == clean[0]);
                if !is_faithful || found != clean && named(&damaged).is_empty() {
                    failures.push(format!("{damaged}\n{found:?}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n\n"));
}

#[test]
fn a_row_without_its_puzzle_keeps_its_place() {
    let small = "1...2..3..4....1";
    for (text, places) in [
        (format!("id,puzzle\n1,{INKALA}\n2,\n3,8E+80\n4,{INKALA}\n5,\n"), "+--+-"),
        (format!("id,puzzle\n1,\n2,lost\n3,{INKALA}\n\nTotal,3\n"), "--+"),
        (format!("1,\n2,{INKALA}\n3\n"), "-+-"),
        (format!("quizzes,solutions\n,{SOLVED}\n{INKALA},{SOLVED}\n8E+80,8.1E+80\n"), "-+-"),
        (format!("{INKALA},{SOLVED}\n{},{SOLVED}\n", &INKALA[50..]), "+-"),
        (format!("{INKALA}\n#VALUE!\n\"\"\n{INKALA}\n"), "+--+"),
        (format!("id,puzzle\n1,{small}\n2,\n3,{small}\n"), "+-+"),
        (format!("[\"\", \"{INKALA}\", null, \"{INKALA}\"]"), "-+-+"),
        (format!("id,puzzle\n{}", format!("1,{INKALA}\n").repeat(2) + &"2,\n".repeat(9000)), ""),
    ] {
        let found: String =
            read(&text).iter().map(|one| if one.is_ok() { '+' } else { '-' }).collect();
        let long = format!("++{}", "-".repeat(9000));
        assert!(
            found == if places.is_empty() { &long } else { places },
            "{:.400}\n{found:.20}",
            text
        );
    }
}

#[test]
fn titles_and_comments_need_no_warning() {
    for text in [
        format!("Easy\n{INKALA}\nHard\n{INKALA}\n"),
        format!("My puzzles\n{INKALA}\n{INKALA}\n\n# more\nHard:\n{INKALA}\n"),
        format!("Book 2,,\n,,\nid,puzzle,\n1,{INKALA},\nid,puzzle,\n2,{INKALA},\n,,\n"),
    ] {
        assert!(named(&text).is_empty(), "{text}");
    }
}
