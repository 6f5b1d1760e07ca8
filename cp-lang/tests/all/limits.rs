//! The stated limits: what is within them loads, and what is past them is refused.

use cp_lang::Loader;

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
