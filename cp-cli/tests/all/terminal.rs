//! What only a terminal shows: colour, and the live line.

use std::fs::File;
use std::io::Read;
use std::process::Command;

use rustix::pty::{self, OpenptFlags};

use crate::support::root;

/// All that `cpkit` writes, to either stream, when both are a terminal.
fn on_terminal(args: &str, no_color: &str) -> String {
    let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&master).and_then(|()| pty::unlockpt(&master)).unwrap();
    let name = pty::ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
    let screen = || File::options().write(true).open(&name).unwrap();
    let mut child = (Command::new(env!("CARGO_BIN_EXE_cpkit")).args(args.split_whitespace()))
        .envs([("TERM", "xterm"), ("NO_COLOR", no_color)])
        .current_dir(root())
        .stdout(screen())
        .stderr(screen())
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // A terminal whose other end has closed gives an error, not the end of a file.
    let _ = File::from(master).read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn results_and_errors_have_colour_unless_declined() {
    for args in ["solve models/queens.ron", "solve models/knapsack.ron", "examples", "--help"] {
        assert!(on_terminal(args, "").contains("\x1b["), "{args}");
        assert!(!on_terminal(args, "1").contains("\x1b["), "{args}");
    }
}

#[test]
fn a_long_search_shows_its_best_objective_bound_and_gap() {
    let shown = on_terminal("solve models/golomb.ron -Dmarks=14 --threads=1 --time-limit=2s", "1");
    let (live, result) = shown.split_once("Golomb ruler").unwrap();
    assert!(["· best ", "· bound ", "· gap "].iter().all(|part| live.contains(part)), "{live}");
    assert!(result.contains("Best found") && !result.contains('·'), "{result}");
}
