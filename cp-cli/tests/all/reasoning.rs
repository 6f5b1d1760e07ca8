//! `cpkit explain`, `trace` and `compare`.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, cpkit};

const INKALA: [&str; 2] = ["models/sudoku.ron", "models/data/inkala.ron"];

fn on_model(command: &str, model: &str, args: &[&str]) -> Run {
    let scratch = Scratch::new();
    cpkit([command, &scratch.file("model.ron", model)]).args(args).run()
}

const RISING: &str = r#"Model(
    vars: {"x": Ints("1..3", "1..4")},
    constraints: [
        ForAll("i in 1..2", Holds("x[i] < x[i + 1]")),
        Named("not two", Holds("x[2] != 2")),
    ],
    solve: Minimize("sum(x)"),
)"#;

#[test]
fn a_conflict_gives_names_lines_and_loop_values() {
    let model = RISING.replace("x[2] != 2", "x[3] <= 2");
    let conflict = on_model("explain", &model, &["--json"]).exits(0).last_json();
    assert_eq!((&conflict["type"], &conflict["minimal"]), (&json!("conflict"), &json!(true)));
    let members = conflict["constraints"].as_array().unwrap();
    assert_eq!(members.iter().map(|member| &member["line"]).collect::<Vec<_>>(), [4, 4, 5]);
    assert!(members[1]["name"].as_str().unwrap().ends_with("i = 2"));
    on_model("explain", RISING, &[]).exits(0).says("Nothing clashes");
    on_model("explain", RISING, &["--time-limit", "0s"]).exits(3).says("No answer.");
}

#[test]
fn why_not_blames_constraints_or_the_domains_or_gives_a_price() {
    let why_not =
        |model, condition| on_model("explain", model, &["--json", "--why-not", condition]);
    let blamed = why_not(RISING, "x[3] == 3").exits(0).last_json();
    assert_eq!(
        (blamed["constraints"].as_array().unwrap().len(), &blamed["condition"]),
        (3, &json!(true))
    );
    assert_eq!(why_not(RISING, "x[1] == 9").last_json()["constraints"], json!([]));

    let priced = why_not(RISING, "x[1] == 2").exits(0).json();
    assert_eq!(priced[0]["values"], json!({"x": [2, 3, 4]}));
    assert_eq!(priced[1], json!({"type": "cost", "with": 9, "without": 8, "optimal": true}));

    let hopeless = RISING.replace("x[2] != 2", "x[2] > 4");
    assert_eq!(why_not(&hopeless, "x[2] != 0").last_json()["condition"], false);
    why_not(RISING, "y == 2").refuses("--why-not");
}

#[test]
fn a_trace_has_a_version_and_the_counts_of_solve() {
    let golomb = ["models/golomb.ron", "-D", "marks=5"];
    let shop = ["models/job_shop.ron", "models/data/shop_4x4.json"];
    for (model, engine) in
        [&INKALA[..], &golomb, &shop].into_iter().flat_map(|m| [(m, "plain"), (m, "learning")])
    {
        let settings = ["--json", "--engine", engine, "--strength", "domain", "--threads", "1"];
        let lines = cpkit(["trace"]).args(model).args(settings).run().exits(0).json();
        let solved =
            cpkit(["solve", "--search", "model"]).args(model).args(settings).run().last_json();
        let count = |kind: &str| lines.iter().filter(|line| line["type"] == kind).count();
        let (first, last) = (&lines[0], &lines[lines.len() - 1]);
        assert_eq!((&first["type"], &first["version"]), (&json!("trace"), &json!(1)));
        assert_eq!((&last["events"], &last["capped"]), (&json!(lines.len() - 2), &json!(false)));
        let stats = &solved["stats"];
        assert_eq!(
            json!([
                count("decision"),
                count("failure"),
                count("solution"),
                last["stats"]["propagations"]
            ]),
            json!([stats["nodes"], stats["failures"], solved["solutions"], stats["propagations"]]),
            "{model:?} under {engine}"
        );
    }
}

/// Readers of stored traces rely on these names.
#[test]
fn version_1_of_the_trace_format_keeps_its_fields() {
    let lines = on_model("trace", RISING, &["--json"]).json();
    let wanted = json!({
        "type": "pruning", "level": 0, "constraint": {"name": "not two", "line": 5}, "rule": "given",
        "text": "x[2] cannot be 2", "facts": [{"term": "x[2]", "op": "!=", "value": 2}],
    });
    assert_eq!(lines[1], wanted);
    assert!(
        lines
            .iter()
            .any(|line| line["reason"] == json!([{"term": "x[2]", "op": ">=", "value": 3}]))
    );
    assert!(
        lines
            .iter()
            .any(|line| line["values"] == json!({"x": [1, 3, 4]}) && line["objective"] == 8)
    );
}

#[test]
fn the_cap_stops_an_endless_trace_and_says_so() {
    let endless = ["trace", "models/queens.ron", "-D", "n=30", "--all", "--max-events", "50"];
    cpkit(endless).args(["--search", "model", "--stats"]).run().says("The plain engine took");
    cpkit(endless).run().exits(0).says("Cut short at the cap of 50 events");
    let lines = cpkit(endless).args(["--json"]).run().json();
    assert_eq!((lines.len(), &lines[51]["capped"]), (52, &json!(true)));
    on_model("trace", RISING, &["--engine", "bitset"]).refuses("cannot be traced");
    on_model("trace", RISING, &["--html", "no/such/folder/page.html"]).refuses("cannot write");
}

#[test]
fn a_page_never_replaces_an_input() {
    let scratch = Scratch::new();
    let model = scratch.file("model.ron", RISING);
    for command in ["trace", "solve"] {
        cpkit([command, &model, "--html", &model]).run().refuses("is an input");
    }
    assert_eq!(std::fs::read_to_string(model).unwrap(), RISING);
}

#[test]
fn compare_runs_every_setting_to_the_same_answer() {
    let args =
        ["compare", "models/queens.ron", "-D", "n=6", "--all", "--json", "--time-limit", "1m"];
    let lines = cpkit(args).run().exits(0).json();
    let (spaces, runs) = lines.split_at(4);
    assert!((spaces[0]["log10"].as_f64().unwrap() - 6.0 * 6_f64.log10()).abs() < 1e-9);
    assert_eq!(runs.len(), 4 * 3 * 2);
    assert!(runs.iter().all(|run| run["solutions"] == 4 && run["status"] == "complete"));
    let engines = |name: &str| runs.iter().filter(|run| run["stats"]["engine"] == name).count();
    assert_eq!((engines("plain"), engines("learning")), (12, 12));
}

#[test]
fn compare_against_shows_an_extra_solution_a_missing_one_or_another_optimum() {
    let scratch = Scratch::new();
    let reference = scratch.file("reference.ron", RISING);
    let against = |from, to| {
        on_model("compare", &RISING.replace(from, to), &["--json", "--against", &reference])
    };
    let differences = |run: Run| {
        let line = run.last_json();
        [&line["extra"]["x"], &line["missing"]["x"], &line["optima"]]
            .map(Value::to_string)
            .join(" ")
    };
    assert_eq!(differences(against("x[2] != 2", "x[2] == 3").exits(0)), "null null [8,8]");
    assert_eq!(
        differences(against("x[2] != 2", "x[1] == 1 and x[2] + x[3] != 6").exits(1)),
        "[1,2,3] [2,3,4] null"
    );
    assert_eq!(differences(against("Minimize", "Maximize").exits(1)), "null null [9,8]");
    against("1..3", "1..4").refuses("`x` has another shape");
}

/// The exit code and the JSON of comparing two models of `x`, each with these further fields.
fn compare_fields(mine: &str, reference: &str) -> (i32, Value) {
    let scratch = Scratch::new();
    let model = |fields| format!(r#"Model(show: ["x"], {fields})"#);
    let reference = scratch.file("reference.ron", model(reference));
    let run = on_model("compare", &model(mine), &["--json", "--against", &reference]);
    (run.code, run.last_json())
}

#[test]
fn compare_against_compares_the_objective_on_each_solution() {
    let goal = |goal: &str| format!(r#"vars: {{"x": Int("1..3")}}, solve: {goal}"#);
    let reference = goal(r#"Minimize("x")"#);
    let (exit, line) = compare_fields(&goal(r#"Minimize("1 + 0 * x")"#), &reference);
    let x = &line["values"]["x"];
    assert_eq!((exit, &line["status"], &line["optima"]), (1, &json!("different"), &json!([1, 1])));
    assert!(*x != 1 && line["objectives"] == json!([1, x]), "{line}");
    let (exit, line) = compare_fields(&goal(r#"Minimize("min(x, 2)")"#), &reference);
    assert_eq!((exit, &line["values"]["x"], &line["objectives"]), (1, &json!(3), &json!([2, 3])));
    assert_eq!(compare_fields(&goal(r#"Minimize("max(x, 0)")"#), &reference).0, 0);

    // The first goal decides the optimum, so the second's direction shows only elsewhere.
    let second = |sense| goal(&format!(r#"InOrder([Minimize("x / 2"), {sense}("x")])"#));
    assert_eq!(compare_fields(&second("Minimize"), &second("Maximize")).0, 1);

    let scratch = Scratch::new();
    let constant = RISING.replace("sum(x)", "8 + 0 * x[1]");
    on_model("compare", &constant, &["--against", &scratch.file("reference.ron", RISING)])
        .exits(1)
        .says("the objective of this one is 8, and the reference's is 9:\n\nx = [2, 3, 4]");
}

#[test]
fn a_hidden_objective_counts_at_its_best() {
    let hidden = |rule| {
        format!(
            r#"vars: {{"x": Int("1..3"), "cost": Int("0..1000000")}},
               constraints: [Holds("{rule}")], solve: Maximize("cost")"#
        )
    };
    let plain = r#"vars: {"x": Int("1..3")}, solve: Maximize("10 * x")"#;
    for rule in ["cost <= 10 * x", "cost == 10 * x"] {
        assert_eq!(compare_fields(&hidden(rule), plain).0, 0, "{rule}");
        assert_eq!(compare_fields(plain, &hidden(rule)).0, 0, "{rule}");
    }
    let (exit, line) = compare_fields(&hidden("cost <= max(10 * x, 15)"), plain);
    assert_eq!((exit, &line["values"]["x"], &line["objectives"]), (1, &json!(1), &json!([15, 10])));
}

#[test]
fn compare_against_names_what_rules_an_extra_solution_out() {
    let free = r#"vars: {"x": Int("1..3")}"#;
    let blamed = |reference| {
        let (exit, line) = compare_fields(free, reference);
        assert_eq!((exit, &line["extra"]["x"]), (1, &json!(3)));
        Value::from_iter(line["broken"].as_array().unwrap().iter().map(|it| it["name"].clone()))
    };
    assert_eq!(blamed(r#"vars: {"x": Int("1..2")}"#), json!(["the domain {1, 2} of x"]));
    let hidden = r#"vars: {"x": Int("1..3"), "y": Int("1..9")}, constraints: [
        Named("above", Holds("y > x")), Named("idle", Holds("y != 9")), Named("low", Holds("y < 4"))]"#;
    assert_eq!(blamed(hidden), json!(["above", "low"]));

    let scratch = Scratch::new();
    let lax = RISING.replace("x[2] != 2", "x[2] > 0");
    on_model("compare", &lax, &["--against", &scratch.file("reference.ron", RISING)])
        .exits(1)
        .says("What rules it out in the reference:\n\n  line 5  not two\n");
}
