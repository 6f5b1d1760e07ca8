//! The stated limits: what is within them loads, and what is past them is refused.

use std::cell::Cell;

use cp_lang::{FlatZinc, Loader, Source};

use crate::support::{assert_refused, load, model, solutions};

fn stating(constraint: &str) -> Loader {
    model(&format!(
        r#"vars: {{"x": Int("0..1"), "a": Ints("0..1", "0..0")}}, constraints: [{constraint}]"#
    ))
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

fn nestings(depth: usize) -> Vec<String> {
    let terms = [
        ("(", ")"),
        ("-(", ")"),
        ("abs(", ")"),
        ("a[", "]"),
        ("if x > 0 then 1 else ", ""),
        ("sum(", " for i in 1..1)"),
    ];
    let terms =
        terms.map(|(open, close)| format!(r#"Holds("0 == {}")"#, nest(open, "x", close, depth)));
    let rules = [("All([", "])"), ("If(\"x > 0\", ", ")"), ("ForAll(\"i in 1..1\", ", ")")];
    terms
        .into_iter()
        .chain(rules.map(|(open, close)| nest(open, "Holds(\"x == 0\")", close, depth)))
        .collect()
}

#[test]
fn nesting_is_allowed_to_a_depth_of_100_and_refused_far_beyond() {
    // As much stack as a program's main thread has.
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(|| {
        for constraint in nestings(100) {
            assert!(!solutions(&load(stating(&constraint))).is_empty());
        }
        for constraint in nestings(5000) {
            assert_refused(stating(&constraint), &["nested"]);
        }
        let deep = nest("[", "1", "]", 5000);
        let loader = model(r#"params: {"p": Ints("_")}, vars: {}"#);
        assert_refused(loader.data("d.json", format!(r#"{{"p": {deep}}}"#)), &["d.json:1:"]);
    });
    thread.unwrap().join().unwrap();
}

/// Runs with the stack that Windows gives a program's main thread.
fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn the_deepest_models_load_on_a_small_stack() {
    on_a_small_stack(|| {
        // Every level of binding at each level of brackets, inside the deepest constraints.
        let operators = "true <-> true -> false or true and 1 == 0 + 1 * (";
        let deepest = nest(operators, "true", ")", 200);
        let loops = nest("ForAll(\"i in 1..1\", ", &format!("Holds(\"{deepest}\")"), ")", 190);
        load(stating(&loops));
        load(stating(&nest("If(\"true\", ", &format!("Holds(\"{deepest}\")"), ")", 240)));
        let filter = nest("0 + 1 * (", "1", ")", 200);
        load(stating(&format!(r#"ForAll("i in 1..2 where i == {filter}", Holds("x == 0"))"#)));
        assert_refused(stating(&loops.replace("true)", "y)")), &["unknown name"]);
        assert_refused(
            stating(&format!(r#"Holds("0 in {{{}}}")"#, nest(operators, "x", ")", 90))),
            &["cannot use a variable"],
        );
        for constraint in nestings(100) {
            load(stating(&constraint));
        }
        for constraint in nestings(5000) {
            assert_refused(stating(&constraint), &["nested"]);
        }

        let params = format!(
            r#"params: {{"p": Ints("{}")}}, vars: {{"q": Let("p")}}"#,
            ["_"; 100].join(",")
        );
        for name in ["d.json", "d.ron"] {
            let data = |depth| format!(r#"{{"p": {}}}"#, nest("[", "1", "]", depth));
            let program = load(model(&params).data(name, data(100)));
            assert!(program.outputs(&[]).unwrap().to_json().contains("[[1]]"));
            assert_refused(model(&params).data(name, data(5000)), &[name]);
        }

        let read = |depth| {
            let text = format!("solve :: {} satisfy;", nest("seq_search([", "", "])", depth));
            FlatZinc::read(&Source::new("m.fzn", text))
        };
        assert!(read(200).is_ok() && read(5000).is_err());
    });
}

#[test]
fn a_constraint_may_stand_500_operations_above_a_variable() {
    let chain = |operations: usize| {
        let lets = (1..operations).map(|at| format!(r#""v{at}": Let("abs(v{})"),"#, at - 1));
        let (lets, last) = (String::from_iter(lets), operations - 1);
        model(&format!(
            r#"vars: {{"v0": Int("0..1"), {lets}}}, constraints: [Holds("v{last} == 1")], show: ["v0"]"#
        ))
    };
    let solve = move || assert_eq!(solutions(&load(chain(500))), [r#"{"v0":1}"#]);
    std::thread::Builder::new().stack_size(8 << 20).spawn(solve).unwrap().join().unwrap();
    assert_refused(chain(700), &["more than 500 operations"]);
}

#[test]
fn every_phase_of_loading_can_be_stopped() {
    let many = |item: &str| format!("{item}, ").repeat(50_000);
    let numbers = format!("[{}0]", many("0"));
    let list = || model(r#"params: {"p": Ints("_")}, vars: {}"#);
    let loaders = [
        model(&format!("vars: {{}}, unknown: {numbers}")),
        stating(&format!(r#"Holds("{} >")"#, many("x"))),
        stating(r#"Holds("count(i > 1 for i in 1..50000) > x")"#),
        stating(r#"ForAll("i in 1..50000 where i < 0", Holds("true"))"#),
        model(r#"vars: {"x": Bools("1..50000")}"#),
        list().data("d.json", format!(r#"{{"p": {numbers}}}"#)),
    ];
    for (case, loader) in loaders.into_iter().enumerate() {
        let asked = Cell::new(0);
        let loaded = loader.load_until(|| asked.replace(asked.get() + 1) == 4);
        assert!(matches!(loaded, Ok(None)) && asked.get() == 5, "case {case}");
    }
    assert!(stating("").load_until(|| false).unwrap().is_some());
}

#[test]
fn a_long_sum_is_not_nesting() {
    let sum = format!(r#"Holds("{} == 20001")"#, nest("x + ", "x", "", 20_000));
    assert_eq!(solutions(&load(stating(&sum))), [r#"{"x":1,"a":[0,0]}"#]);
}

#[test]
fn what_is_known_to_be_too_large_is_refused_before_it_starts() {
    let constraints = [
        r#"ForAll("i in 1..10^12", Holds("x != i"))"#,
        r#"ForAll("i, j, k in 1..10^4 where i == j", Holds("x != i"))"#,
        r#"ForAll("i in 1..10^5", ForAll("j in 1..10^5", Holds("x != i")))"#,
        r#"Holds("sum(x * i for i in 1..10^6, j in 1..10^6) > 0")"#,
        r#"AllDifferent("1..10^18")"#,
    ];
    for constraint in constraints {
        assert_refused(stating(constraint), &["too large", "--max-size"]);
    }
    for declaration in
        [r#"Bools("1..10^10, 1..10^10")"#, r#"Bools("1..10^10, 1..0")"#, r#"Let("1..10^12")"#]
    {
        assert_refused(model(&format!(r#"vars: {{"x": {declaration}}}"#)), &["too large"]);
    }
}

#[test]
fn the_limit_on_size_can_be_moved() {
    let loader = stating(r#"ForAll("i in 1..100, j in 1..i", Holds("x != i + j"))"#);
    assert_refused(loader.clone().max_size(10_000), &["limit of 10000"]);
    assert_eq!(load(loader.max_size(100_000)).model().constraints().len(), 5050);
}

#[test]
fn a_file_has_a_greatest_size() {
    assert_refused(Loader::new("m.ron", vec![b' '; Loader::MAX_FILE_SIZE + 1]), &["32 MiB"]);
}
