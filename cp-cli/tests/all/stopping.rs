//! Time limits, signals and closed pipes. How soon they act is for `bench/latency.py` to measure.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::thread;
use std::time::Duration;

use crate::support::{Call, Run, Scratch, cpkit, fzn_cpkit};

const ENDLESS: [&str; 4] = ["solve", "models/golomb.ron", "-Dmarks=16", "--json"];

fn signal(child: &Child, name: &str) {
    Call::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).run().exits(0);
}

/// Waits for the first line of output, and leaves the pipe open.
fn await_output(child: &mut Child) {
    let mut reader = BufReader::with_capacity(1, child.stdout.as_mut().unwrap());
    assert!(reader.read_line(&mut String::new()).unwrap() > 0);
}

#[test]
fn a_time_limit_keeps_the_best_solution() {
    let lines = cpkit(ENDLESS).args(["--time-limit", "2s"]).run().exits(0).json();
    assert_eq!(lines[1]["status"], "feasible");
    assert_eq!(lines[0]["objective"], lines[1]["objective"]);
    assert!(lines[1]["bound"].as_i64().unwrap() < lines[1]["objective"].as_i64().unwrap());
}

#[test]
fn a_limit_before_any_answer_is_exit_3() {
    let args = ["solve", "models/magic_square.ron", "-Dn=60", "--time-limit", "1ms"];
    cpkit(args).run().exits(3).says("No answer. The time ran out");
    assert_eq!(cpkit(args).args(["--json"]).run().exits(3).last_json()["status"], "unknown");
}

#[test]
fn a_signal_acts_like_the_limit() {
    for name in ["INT", "TERM"] {
        let mut child = cpkit(ENDLESS).args(["--all"]).spawn();
        await_output(&mut child);
        signal(&child, name);
        assert_eq!(Run::of(child).exits(0).last_json()["status"], "feasible");
    }
}

/// Nobody reads the output, so each program is stuck in a write, where it polls no flag.
#[test]
fn a_second_ctrl_c_or_a_sigterm_ends_a_program_that_is_stuck() {
    let scratch = Scratch::new();
    // One solution is more than a pipe holds.
    let model =
        scratch.file("wide.ron", r#"Model(vars: {"x": Ints("1..30000", "100000..100001")})"#);
    let (size, values) = (30_000, vec!["100000"; 30_000].join(","));
    let flat = format!(
        "array [1..{size}] of var int: x :: output_array([1..{size}]) = [{values}];\nsolve satisfy;"
    );
    let flat = scratch.file("wide.fzn", flat);
    for (signals, number) in [(&["INT", "INT"][..], 2), (&["TERM"], 15)] {
        for mut call in [cpkit(["solve", &model]), fzn_cpkit([&flat])] {
            let mut child = call.spawn();
            child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
            for name in signals {
                thread::sleep(Duration::from_millis(500));
                signal(&child, name);
            }
            let ended = (0..600).find_map(|_| {
                thread::sleep(Duration::from_millis(50));
                child.try_wait().unwrap()
            });
            child.kill().unwrap();
            child.wait().unwrap();
            assert_eq!(ended.and_then(|status| status.signal()), Some(number), "{signals:?}");
        }
    }
}

#[test]
fn a_load_that_never_ends_is_stopped_too() {
    let starved = |mut call: Call| {
        let mut child = call.spawn();
        let _open = child.stdin.take();
        Run::of(child)
    };
    starved(cpkit(["solve", "-", "--time-limit", "50ms"])).exits(3).says("still loading");
    starved(cpkit(["check", "-", "--time-limit", "50ms"])).exits(3).says("No answer.");
    starved(fzn_cpkit(["-t", "50", "-"])).exits(0).says("=====UNKNOWN=====");

    let mut child = cpkit(["solve", "-", "--json"]).spawn();
    let mut input = child.stdin.take().unwrap();
    // More than a pipe holds, so that the program is known to be reading.
    input.write_all(&vec![b' '; 1 << 21]).unwrap();
    signal(&child, "INT");
    assert_eq!(Run::of(child).exits(3).last_json()["status"], "unknown");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = cpkit(["solve", "models/queens.ron", "-Dn=25", "--all"]).spawn();
    await_output(&mut child);
    drop(child.stdout.take());
    assert_eq!(Run::of(child).exits(0).err, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let command = format!("'{}' solve models/queens.ron >/dev/full", env!("CARGO_BIN_EXE_cpkit"));
    Call::new("sh").args(["-c", &command]).run().refuses("cannot write the output");
}
