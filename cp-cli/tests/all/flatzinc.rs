//! `fzn-cpkit` against the FlatZinc specification, and FlatZinc files in `cpkit`.

use serde_json::json;

use crate::support::{Run, Scratch, cpkit, fzn_cpkit};

const VARS: &str =
    "var 1..3: x :: output_var; var {2, 4, 6, 9}: y :: output_var; var bool: hidden;";

fn run(rest: &str, flags: &str) -> Run {
    fzn_cpkit(flags.split_whitespace()).args(["-"]).stdin(format!("{VARS} {rest}")).run()
}

fn solutions(run: &Run) -> usize {
    run.out.lines().filter(|line| *line == "----------").count()
}

#[test]
fn flags_choose_how_many_solutions_are_printed() {
    let climb = "solve :: int_search([y, x], input_order, indomain_min, complete) maximize y;";
    for (goal, flags, printed, complete) in [
        ("solve satisfy;", "", 1, false),
        ("solve satisfy;", "-i", 1, false),
        ("solve satisfy;", "-a", 12, true),
        ("solve satisfy;", "-a -f -p 2 -r -5 -t 60000", 12, true),
        ("solve satisfy;", "-n 5", 5, false),
        ("solve satisfy;", "-n 50", 12, true),
        (climb, "", 1, true),
        (climb, "-f", 1, true),
        (climb, "-a", 4, true),
        (climb, "-i", 4, true),
        (climb, "-n 2", 1, true),
        (climb, "-a -n 2", 4, true),
    ] {
        let run = run(goal, flags).exits(0);
        let found = (solutions(&run), run.out.ends_with("==========\n"));
        assert_eq!(found, (printed, complete), "{goal} {flags}");
    }
}

#[test]
fn follows_search_annotations() {
    // x + y is at most 10, and the first variable to be chosen takes its largest value.
    let limit = "constraint int_lin_le([1, 1], [x, y], 10);";
    for (search, x, y) in [
        ("[x, y], input_order, indomain_max", 3, 6),
        ("[y, x], input_order, indomain_max", 1, 9),
        ("[y, x], first_fail, indomain_max", 3, 6),
        ("[x, y], anti_first_fail, indomain_max", 1, 9),
        ("[y, x], smallest, indomain_max", 3, 6),
        ("[x, y], largest, indomain_reverse_split", 1, 9),
        ("[x, y], max_regret, indomain_max", 1, 9),
        ("[y, x], input_order, indomain_median", 2, 4),
        ("[y, x], input_order, indomain_middle", 2, 6),
        ("[y, x], input_order, indomain_split", 1, 2),
    ] {
        let run = run(&format!("{limit} solve :: int_search({search}, complete) satisfy;"), "");
        assert_eq!(run.out, format!("x = {x};\ny = {y};\n----------\n"), "{search}");
    }
}

#[test]
fn markers_and_statistics_follow_the_specification() {
    let clash = run("constraint int_lt(9, y); solve satisfy;", "").exits(0);
    assert_eq!(clash.out, "=====UNSATISFIABLE=====\n");
    let best = run("solve maximize y;", "-s").exits(0).says("%%%mzn-stat: objective=9\n");
    assert!(best.says("%%%mzn-stat: solveTime=").out.ends_with("%%%mzn-stat-end\n"));
    run("var float: f; solve satisfy;", "").refuses("float").says("=====ERROR=====");
    fzn_cpkit(["nowhere.fzn"]).run().refuses("nowhere.fzn");
}

#[test]
fn an_objective_without_an_optimum_is_not_called_optimal() {
    let open = "var int: a :: output_var; var int: b;";
    let solve = |items: &str| run(&format!("{open} {items} solve maximize a;"), "").exits(0);
    assert_eq!(solve("constraint int_lt(a, b);").out, "=====UNBOUNDED=====\n");
    assert_eq!(solve("constraint int_lt(9, y);").out, "=====UNSATISFIABLE=====\n");
    solve("constraint int_lt(a, y);").says("a = 8;\n----------\n==========\n");
    let no_ray = solve("constraint int_max(b, 5, a);");
    assert!(!no_ray.out.contains("====") && no_ray.err.contains("may be unbounded"), "{no_ray:?}");
}

#[test]
fn ignored_annotations_are_warned_of() {
    let run = run("solve :: restart_luby(100) satisfy;", "").exits(0).says("----------");
    assert!(run.err.contains("warning: the annotation `restart_luby` is ignored"), "{run:?}");
}

#[test]
fn cpkit_solves_and_checks_flatzinc() {
    let scratch = Scratch::new();
    let file = scratch.file("m.fzn", format!("{VARS}\nconstraint int_lt(y, x); solve satisfy;"));
    let solved = cpkit(["solve", &file, "--all", "--json"]).run().exits(0);
    assert_eq!(solved.json()[0]["values"], json!({"x": 3, "y": 2}));
    let check = |text: &str| cpkit(["check", &file, "--solution", &scratch.file("s", text)]).run();
    check(&solved.out).exits(0);
    check(r#"{"x": 1, "y": 2}"#).exits(1).says("int_lt(y, x)").says("m.fzn:2:");
    check(r#"{"z": 1}"#).refuses("`z`");
}
