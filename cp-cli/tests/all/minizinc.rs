//! cpkit as one of MiniZinc's solvers. `.ci/run` runs the tests that need MiniZinc.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Call, Scratch, cpkit};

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

#[test]
#[cfg(unix)]
#[ignore = "needs MiniZinc"]
fn the_manual_page_is_true() {
    crate::docs::run_consoles("docs/minizinc.md");
}
