//! `cpkit check`.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, cpkit};

const MODEL: &str = r#"Model(
    vars: {"x": Ints("1..4", "1..5"), "total": Int("0..99"), "twice": Let("2 * x[1]")},
    constraints: [
        Named("distinct", AllDifferent("x")),
        Named("adds up", Holds("total == sum(x)")),
        Named("small", Holds("total <= 12")),
        ForAll("i in 1..2", Holds("x[i] < x[i + 2]")),
    ],
    solve: Minimize("total"),
)"#;

fn check(solution: &str, args: &[&str]) -> Run {
    let scratch = Scratch::new();
    scratch.file("m.ron", MODEL);
    scratch.file("s.json", solution);
    cpkit(["check", "m.ron", "--solution", "s.json"]).args(args).within(scratch.path()).run()
}

fn broken(solution: &str) -> Vec<Value> {
    check(solution, &["--json"]).exits(1).last_json()["broken"].as_array().unwrap().clone()
}

#[test]
fn reports_size_and_faults() {
    cpkit(["check", "models/queens.ron"]).run().exits(0).says("8 variables and 3 constraints");
    cpkit(["check", "models/queens.ron", "-D", "n=3"]).run().exits(0);
    let faulty = Scratch::new();
    let model = faulty.file("m.ron", MODEL.replace("sum(x)", "sum(y)"));
    cpkit(["check", &model]).run().refuses("m.ron:5:");
}

#[test]
fn passes_a_solution_whole_or_partial() {
    check(r#"{"x": [1, 2, 3, 5], "total": 11}"#, &[]).exits(0).says("objective is 11");
    check(r#"{"x": [1, 2, 3, 5]}"#, &[]).exits(0).says("1 variable that it leaves out");
    check(r#"{"x": [null, 1, null, null], "twice": 4}"#, &[]).exits(0);
    check("{}", &["--engine", "plain", "--stats"]).exits(0).says("The check took");
}

#[test]
fn names_each_broken_constraint_and_the_values_to_blame() {
    let solution = r#"{"x": [1, 4, 5, 4], "total": 14}"#;
    let found = broken(solution);
    assert_eq!(found[0], json!({"name": "distinct", "line": 4, "values": {"x[2]": 4, "x[4]": 4}}));
    assert_eq!(found[1], json!({"name": "small", "line": 6, "values": {"total": 14}}));
    assert_eq!((found.len(), &found[2]["line"]), (3, &json!(7)));
    let text = check(solution, &[]).exits(1).says("m.ron:4:").says("x[2] = 4, x[4] = 4");
    assert!(!text.out.contains("breaks adds up"));
}

#[test]
fn domains_and_named_expressions_count_too() {
    assert_eq!(broken(r#"{"x": [0, 2, 3, 4], "total": 9}"#)[0]["values"], json!({"x[1]": 0}));
    let found = broken(r#"{"x": [1, 2, 3, 4], "total": 10, "twice": 3}"#);
    assert_eq!(found[0]["values"], json!({"twice": 3, "x[1]": 1}));
}

#[test]
fn a_partial_solution_can_break_a_constraint_too() {
    let found = broken(r#"{"x": [2, null, null, 2], "total": 13}"#);
    assert_eq!(found[0], json!({"name": "distinct", "line": 4, "values": {"x[1]": 2, "x[4]": 2}}));
    assert_eq!((found.len(), &found[1]["name"]), (2, &json!("small")));
}

#[test]
fn a_dead_end_names_the_constraints_that_close_it() {
    let found = broken(r#"{"x": [2, 3, 4, 5]}"#);
    assert_eq!(
        Value::from_iter(found.iter().map(|f| f["name"].clone())),
        json!(["adds up", "small"])
    );
}

#[test]
fn reads_the_last_solution_that_solve_printed() {
    let scratch = Scratch::new();
    let printed = cpkit(["solve", &scratch.file("m.ron", MODEL), "--all", "--json"]).run().out;
    assert_eq!(check(&printed, &["--json"]).exits(0).last_json()["objective"], 10);
}

#[test]
fn refuses_what_is_not_a_solution_file() {
    for text in ["", "[1]", r#"{"y": 1}"#, r#"{"x": [1]}"#, r#"{"total": "ten"}"#] {
        check(text, &[]).refuses("s.json");
    }
}
