//! Rules of the language that the manual's examples leave untried.

use crate::support::{load, model, solutions, solver};

#[test]
fn corner_cases_have_their_number_of_solutions() {
    let cases = [
        (r#"Holds("not (6 / x == 3)")"#, 3),
        (r#"Holds("6 / x != 3")"#, 2),
        (r#"Holds("p[x] not in {5}")"#, 1),
        (r#"Holds("x in s[x]")"#, 1),
        (r#"Holds("2 not in s[x]")"#, 1),
        (r#"Holds("not (3 in s[2 / x])")"#, 3),
        (r#"Holds("p[x] - 4 not in s[3 - x]")"#, 1),
        (r#"Holds("not on[x]")"#, 3),
        (r#"Holds("on[x] == false")"#, 3),
        (r#"Holds("0 * p[x] == 0")"#, 2),
        (r#"Holds("(if x > 0 then 6 / x else 7) > 2")"#, 3),
        (r#"Holds("0 <= x < p[x]")"#, 2),
        (r#"AllDifferent("p[x], 5")"#, 1),
        (r#"If("p[x] == 5", Holds("false"))"#, 3),
        (r#"If("1 > 2", Holds("p[9] == 0"))"#, 4),
        (r#"Holds("if true then x == 0 else 1 / 0 == 0")"#, 1),
        (r#"Circuit("x")"#, 1),
        (r#"Inverse("x", "1, 2")"#, 0),
        (r#"Disjunctive(start: "0", duration: "x - 1")"#, 3),
        (r#"NoOverlap2d(x: "0, 0", y: "0, 0", width: "x, 1", height: "1, 1")"#, 1),
        (r#"Table(vars: "x", allowed: "[]")"#, 0),
        (r#"Table(vars: "x", forbidden: "[]")"#, 4),
        (r#"LexLess("x", "2, 0")"#, 3),
        (r#"ForAll("x in 7..7", Holds("x == 7"))"#, 4),
    ];
    let head = r#"params: {"p": Let("[5, 6]"), "on": Let("[true, false]"), "s": Sets("1..2")},
        data: {"s": [[1, 2], [3]]}, vars: {"x": Int("0..3")}"#;
    for (constraint, count) in cases {
        let program = load(model(&format!("{head}, constraints: [{constraint}]")));
        assert_eq!(solutions(&program).len(), count, "{constraint}");
    }
}

#[test]
fn an_empty_domain_leaves_no_solution() {
    assert!(
        solutions(&load(model(r#"vars: {"x": Int("1..0"), "y": Bool}, show: ["y"]"#))).is_empty()
    );
}

#[test]
fn a_hidden_let_and_the_objective_are_defined() {
    let hidden = model(r#"vars: {"x": Int("0..1"), "q": Let("1 / x")}, show: ["x"]"#);
    assert_eq!(solutions(&load(hidden)), [r#"{"x":1}"#]);
    let program = load(model(r#"vars: {"x": Int("0..3")}, solve: Maximize("6 / x")"#));
    assert_eq!(solver(&program).solve().unwrap().solution().unwrap().objective(), [6]);
}

#[test]
fn a_label_may_be_in_two_sets_where_its_positions_agree() {
    let program = load(model(
        r#"params: {"A": Names, "B": Names}, data: {"A": ["o'clock", "a"], "B": ["o'clock"]},
        vars: {"x": Int("A")}, constraints: [Holds("x != 'o''clock'")]"#,
    ));
    assert_eq!(solutions(&program), [r#"{"x":"a"}"#]);
}

#[test]
fn solutions_are_distinct_on_what_is_shown() {
    let count = |show| {
        let vars = r#"vars: {"x": Int("1..4"), "odd": Let("x % 2 == 1")}"#;
        solutions(&load(model(&format!("{vars}, show: {show}")))).len()
    };
    assert_eq!([r#"["odd", "x"]"#, r#"["odd"]"#, "[]"].map(count), [4, 2, 1]);
}
