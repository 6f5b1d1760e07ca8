//! cpkit as one of MiniZinc's solvers. `.ci/run` runs the tests that need MiniZinc and Gecode.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Call, Scratch, cpkit};

/// One constraint a line, over the variables of [`FRAME`].
const CASES: &str = include_str!("minizinc_cases.txt");
const FRAME: &str = r#"include "globals.mzn";
    array[0..2] of var -1..2: x; array[1..2] of var 0..2: y; var 0..3: z;"#;

/// A home folder in which cpkit is installed.
fn home() -> Scratch {
    let home = Scratch::new();
    cpkit(["minizinc", "install"])
        .env("HOME", home.path())
        .env("APPDATA", home.path())
        .run()
        .exits(0);
    home
}

fn minizinc(home: &Scratch, solver: &str, model: &str) -> Call {
    let call = Call::new("minizinc").args(["--solver", solver, &home.file("m.mzn", model)]);
    call.env("HOME", home.path())
}

#[test]
fn install_writes_a_configuration_and_a_library() {
    let scratch = Scratch::new();
    for _ in 0..2 {
        cpkit(["minizinc", "install", "--dir", "a b"]).within(scratch.path()).run().exits(0);
    }
    let folder = scratch.path().join("a b");
    let msc: Value = serde_json::from_slice(&fs::read(folder.join("cpkit.msc")).unwrap()).unwrap();
    assert!(Path::new(msc["executable"].as_str().unwrap()).is_file());
    assert!(folder.join(msc["mznlib"].as_str().unwrap()).join("redefinitions.mzn").is_file());
    let blocked = scratch.file("file", "");
    cpkit(["minizinc", "install", "--dir", &blocked]).run().refuses("cannot create");
}

#[test]
#[ignore = "needs MiniZinc"]
fn minizinc_finds_cpkit_and_passes_its_flags() {
    let home = home();
    let ruler = r#"include "all_different.mzn";
        array[1..6] of var 0..36: m;
        constraint m[1] = 0 /\ forall(i in 2..6)(m[i - 1] < m[i]);
        constraint all_different([m[j] - m[i] | i, j in 1..6 where i < j]);
        solve :: int_search(m, input_order, indomain_min) minimize m[6];
        output ["length \(m[6])\n"];"#;
    for flags in ["", "-a", "-i -f -p 2 -r 3 -t 60000", "--engine plain"] {
        let run = minizinc(&home, "cpkit", ruler).args(flags.split_whitespace()).run();
        run.exits(0).says("length 17\n----------\n==========\n");
    }
    minizinc(&home, "cpkit", ruler).args(["-s"]).run().says("mzn-stat: objectiveBound=17");
    let floats = minizinc(&home, "cpkit", "var 0.0..1.0: f; solve maximize f;").run();
    assert!(floats.code != 0 && floats.err.contains("float variables"), "{floats:?}");
}

/// Compares with Gecode running the decompositions of MiniZinc's standard library.
fn agrees_with_the_standard_library(context: &str, fewest: usize) {
    let (home, mut compared) = (home(), 0);
    for case in CASES.lines() {
        let model = format!("{FRAME} {context} ({case});");
        let solutions = |solver, flags: &[&str]| {
            let run =
                minizinc(&home, solver, &model).args(["-a", "--soln-sep", "|"]).args(flags).run();
            let mut solutions: Vec<_> = run.out.split("|\n").map(String::from).collect();
            solutions.sort();
            (run.code == 0).then_some(solutions).ok_or(run.err)
        };
        // MiniZinc cannot reify everything.
        let Ok(expected) = solutions("gecode", &["-G", "std"]) else { continue };
        let found =
            solutions("cpkit", &["--non-unique"]).unwrap_or_else(|e| panic!("{model}\n{e}"));
        assert!(found == expected, "{model}: {} for {}", found.len() - 1, expected.len() - 1);
        compared += 1;
    }
    assert!(compared >= fewest, "only {compared} cases were compared");
}

#[test]
#[ignore = "needs MiniZinc"]
fn globals_mean_what_minizinc_says() {
    agrees_with_the_standard_library("constraint", CASES.lines().count());
}

#[test]
#[ignore = "needs MiniZinc"]
fn implied_globals_mean_what_minizinc_says() {
    agrees_with_the_standard_library("var bool: b; constraint b ->", 35);
}

#[test]
#[ignore = "needs MiniZinc"]
fn reified_globals_mean_what_minizinc_says() {
    agrees_with_the_standard_library("var bool: b; constraint b <->", 35);
}

#[test]
#[cfg(unix)]
#[ignore = "needs MiniZinc"]
fn the_manual_page_is_true() {
    crate::docs::run_consoles("docs/minizinc.md");
}
