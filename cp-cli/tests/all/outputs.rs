//! What the programs write harms neither the user's files nor the terminal.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Run, Scratch, cpkit, fzn_cpkit};

const TINY: &str = r#"Model(vars: {"x": Int("1..2")})"#;
const PAGE_WRITERS: [&str; 3] = ["solve model.ron", "trace model.ron", "sudoku generate --size 4"];

fn write_page(command: &str, path: &str, scratch: &Scratch) -> Run {
    scratch.file("model.ron", TINY);
    cpkit(command.split(' ')).args(["--html", path]).within(scratch.path()).run()
}

#[test]
fn a_page_never_replaces_a_file_of_another_kind() {
    let scratch = Scratch::new();
    let data = scratch.file("data.json", r#"{"n": 4}"#);
    let notes = scratch.file("notes", "<b>mine</b>");
    symlink(&data, scratch.path().join("link.html")).unwrap();
    for command in PAGE_WRITERS {
        for path in ["data.json", "notes", "link.html"] {
            assert_eq!(write_page(command, path, &scratch).refuses("is not a web page").out, "");
        }
    }
    assert_eq!(fs::read_to_string(data).unwrap(), r#"{"n": 4}"#);
    assert_eq!(fs::read_to_string(notes).unwrap(), "<b>mine</b>");
}

#[test]
fn a_page_replaces_a_page_or_an_empty_file() {
    let scratch = Scratch::new();
    for path in [scratch.file("old.HTML", "old"), scratch.file("empty", "")] {
        for command in PAGE_WRITERS {
            write_page(command, &path, &scratch).exits(0);
            assert!(fs::read_to_string(&path).unwrap().contains("</html>"));
        }
    }
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 3, "no temporary file is left");
}

#[test]
fn an_unwritable_path_is_reported_before_any_work() {
    let scratch = Scratch::new();
    symlink("nowhere/page.html", scratch.path().join("dangling.html")).unwrap();
    let long = "n".repeat(300);
    // Even root can create no file in /proc.
    let paths = [".", "new/", "no/page.html", "model.ron/a", "dangling.html", "/proc/a", &long];
    for command in PAGE_WRITERS {
        for path in paths {
            assert_eq!(write_page(command, path, &scratch).refuses("cannot write").out, "");
        }
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let scratch = Scratch::new();
    let odd = "\x1b[2J\x07\u{9b}\x7f";
    let model = format!(
        r#"Model(title: "t{odd}", params: {{"S": Names}}, data: {{"S": ["a{odd}", "b"]}},
            vars: {{"x": Ints("S", "S")}}, constraints: [Named("c{odd}", AllDifferent("x"))])"#
    );
    scratch.file(&format!("m{odd}.ron"), &model);
    scratch
        .file(&format!("free{odd}.ron"), model.replace(r#"AllDifferent("x")"#, r#"Holds("true")"#));
    scratch.file(&format!("other{odd}.ron"), TINY);
    scratch.file(&format!("bad{odd}"), odd);
    scratch.file("twice.json", r#"{"x": ["b", "b"]}"#);
    let commands = [
        ("solve m@.ron", 0),
        ("solve m@.ron --all --json", 0),
        ("trace m@.ron", 0),
        ("trace m@.ron --json", 0),
        ("trace m@.ron --html p@.html", 0),
        ("check m@.ron --solution twice.json", 1),
        ("explain m@.ron --why-not x[1]==x[2]", 0),
        ("compare free@.ron --against m@.ron", 1),
        ("compare other@.ron --against m@.ron", 2),
        ("solve missing@.ron", 2),
        ("solve missing@.mzn", 2),
        ("solve bad@", 2),
        ("solve m@.ron bad@", 2),
        ("solve m@.ron -D a@=1", 2),
        ("solve m@.ron --html bad@", 2),
        ("solve m@.ron --engine @", 2),
        ("examples queens --dir d@", 0),
        ("examples queens --dir d@", 0),
        ("examples queens extra@", 2),
        ("minizinc install --dir z@", 0),
        ("sudoku solve missing@", 2),
    ];
    let calls = commands.map(|(command, exit)| (cpkit(command.replace('@', odd).split(' ')), exit));
    for (call, exit) in calls.into_iter().chain([(fzn_cpkit([format!("bad{odd}")]), 2)]) {
        let Run { out, err, .. } = call.within(scratch.path()).run().exits(exit);
        let printed = out + &err;
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
    }
    let json =
        cpkit(["solve", &format!("m{odd}.ron"), "--json"]).within(scratch.path()).run().json();
    assert!(json[0]["values"]["x"].as_array().unwrap().contains(&format!("a{odd}").into()));
}
