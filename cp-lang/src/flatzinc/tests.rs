//! The reader against the meaning of each predicate, against faulty files, and against noise.

use std::env;

use super::FlatZinc;
use crate::{Diagnostic, Source};

fn read(text: &str) -> Result<FlatZinc, Diagnostic> {
    FlatZinc::read(&Source::new("test.fzn", text))
}

const VARIABLES: &str =
    "var -2..3: x; var -2..3: y; var -2..3: z; var bool: p; var bool: q; var bool: r;";

/// Values of `x`, `y`, `z`, `p` and `q`.
type Meaning = fn(i64, i64, i64, bool, bool) -> bool;

/// Checks, on every assignment, that the constraint holds just when `expected(meaning, r)` does.
fn agrees(call: &str, meaning: Meaning, expected: fn(bool, bool) -> bool) {
    let file = read(&format!("{VARIABLES} constraint {call}; solve satisfy;")).unwrap();
    for code in 0..6 * 6 * 6 * 8 {
        let [x, y, z] = [8, 48, 288].map(|step| code / step % 6 - 2);
        let [p, q, r] = [1, 2, 4].map(|bit| code / bit % 2);
        let holds = file.model().broken_constraints(&[x, y, z, p, q, r]).unwrap().is_empty();
        let wanted = expected(meaning(x, y, z, p == 1, q == 1), r == 1);
        assert_eq!(holds, wanted, "{call} at {:?}", [x, y, z, p, q, r]);
    }
}

const BUILTINS: &[(&str, &str, Meaning)] = &[
    ("int_eq", "x, y", |x, y, _, _, _| x == y),
    ("int_ne", "x, 0x2", |x, _, _, _, _| x != 2),
    ("int_le", "-0o1, y", |_, y, _, _, _| -1 <= y),
    ("int_lt", "x, y", |x, y, _, _, _| x < y),
    ("int_lin_eq", "[2, -1], [x, y], 1", |x, y, _, _, _| 2 * x - y == 1),
    ("int_lin_le", "[2, -1, 3], [x, y, 1], 1", |x, y, _, _, _| 2 * x - y + 3 <= 1),
    ("int_lin_ne", "[1, 1], [x, x], 2", |x, _, _, _, _| x != 1),
    ("int_plus", "x, y, z", |x, y, z, _, _| x + y == z),
    ("int_times", "x, y, z", |x, y, z, _, _| x * y == z),
    ("int_div", "x, y, z", |x, y, z, _, _| y != 0 && x / y == z),
    ("int_mod", "x, y, z", |x, y, z, _, _| y != 0 && x % y == z),
    ("int_pow_fixed", "x, 2, z", |x, _, z, _, _| x * x == z),
    ("int_abs", "x, y", |x, y, _, _, _| x.abs() == y),
    ("int_min", "x, y, z", |x, y, z, _, _| x.min(y) == z),
    ("int_max", "x, y, z", |x, y, z, _, _| x.max(y) == z),
    ("array_int_maximum", "x, [y, z, 1]", |x, y, z, _, _| x == y.max(z).max(1)),
    ("array_int_minimum", "x, [y, z]", |x, y, z, _, _| x == y.min(z)),
    ("array_var_int_element", "x, [y, 2], z", |x, y, z, _, _| [(1, y), (2, 2)].contains(&(x, z))),
    ("array_bool_element", "x, [true, false], p", |x, _, _, p, _| x == 2 - i64::from(p)),
    ("cpkit_int_element", "x, -1, [y, 2], z", |x, y, z, _, _| [(-1, y), (0, 2)].contains(&(x, z))),
    ("cpkit_int_element2d", "x, 0, 1, y, 2, 2, [-1, 0], z", |x, y, z, _, _| {
        x == 0 && y >= 2 && z == y - 3
    }),
    ("cpkit_nvalue", "[x, y], z", |x, y, z, _, _| z == 1 + i64::from(x != y)),
    ("set_in", "x, {-2, 1}", |x, _, _, _, _| x == -2 || x == 1),
    ("set_in", "x, 1..infinity", |x, _, _, _, _| x >= 1),
    ("bool2int", "p, x", |x, _, _, p, _| x == i64::from(p)),
    ("bool_eq", "p, q", |_, _, _, p, q| p == q),
    ("bool_not", "p, q", |_, _, _, p, q| p != q),
    ("bool_xor", "p, q", |_, _, _, p, q| p != q),
    ("bool_le", "p, q", |_, _, _, p, q| p <= q),
    ("bool_lt", "p, q", |_, _, _, p, q| !p && q),
    ("bool_and", "p, q", |_, _, _, p, q| p && q),
    ("bool_or", "p, q", |_, _, _, p, q| p || q),
    ("bool_clause", "[p, false], [q]", |_, _, _, p, q| p || !q),
    ("bool_lin_eq", "[1, 2], [p, q], x", |x, _, _, p, q| x == i64::from(p) + 2 * i64::from(q)),
    ("array_bool_and", "[p, q, true]", |_, _, _, p, q| p && q),
    ("array_bool_or", "[p, q]", |_, _, _, p, q| p || q),
    ("array_bool_xor", "[p, q, true]", |_, _, _, p, q| p == q),
];

const GLOBALS: &[(&str, &str, Meaning)] = &[
    ("all_different", "[x, y, z]", |x, y, z, _, _| x != y && y != z && x != z),
    ("all_different_except", "[x, y], {0}", |x, y, _, _, _| x != y || x == 0),
    ("table", "[x, y], [1, 2, 3, 0]", |x, y, _, _, _| [(1, 2), (3, 0)].contains(&(x, y))),
    ("regular", "[x, y], -1, 2, [0, 2, 1, 0], 1, {1}", |x, y, _, _, _| (x, y) == (0, -1)),
    ("circuit", "[x, y], -1", |x, y, _, _, _| (x, y) == (0, -1)),
    ("subcircuit", "[x, y], 2", |x, y, _, _, _| x + y == 5),
    ("inverse", "[x], -1, [y], 3", |x, y, _, _, _| (x, y) == (3, -1)),
    ("cardinality", "[x, y], [1], [z]", |x, y, z, _, _| z == i64::from(x == 1) + i64::from(y == 1)),
    ("disjunctive", "[x, y], [2, 1]", |x, y, _, _, _| x + 2 <= y || y < x),
    ("disjunctive_opt", "[x, y], [1, 1], [p, q]", |x, y, _, p, q| x != y || !p || !q),
    ("cumulative", "[x, y], [1, 1], [1, 2], z", |x, y, z, _, _| z >= 2 + i64::from(x == y)),
    ("cumulative_opt", "[x], [1], [2], [p], z", |_, _, z, p, _| z >= 2 * i64::from(p)),
    ("no_overlap_2d", "[x, 0], [y, 0], [1, 2], [1, 1]", |x, y, _, _, _| {
        y != 0 || !(0..2).contains(&x)
    }),
    ("bin_packing", "[x], [3], [y, z], 0", |x, y, z, _, _| {
        [(0, 3, 0), (1, 0, 3)].contains(&(x, y, z))
    }),
    ("increasing", "[x, y, z]", |x, y, z, _, _| x <= y && y <= z),
    ("lex_less", "[x, y], [y, z]", |x, y, z, _, _| (x, y) < (y, z)),
    ("lex_less_eq", "[x, y], [y, z]", |x, y, z, _, _| (x, y) <= (y, z)),
    ("value_precedence", "[1, 2], [x, y]", |x, y, _, _, _| x != 2 && (y != 2 || x == 1)),
];

#[test]
fn builtins_mean_the_same_plain_reified_and_implied() {
    for &(name, arguments, meaning) in BUILTINS {
        agrees(&format!("{name}({arguments})"), meaning, |holds, _| holds);
        agrees(&format!("{name}_reif({arguments}, r)"), meaning, |holds, r| holds == r);
        agrees(&format!("{name}_imp({arguments}, r)"), meaning, |holds, r| holds || !r);
        if ["bool_and", "bool_or", "bool_xor", "array_bool_and", "array_bool_or"].contains(&name) {
            agrees(&format!("{name}({arguments}, r)"), meaning, |holds, r| holds == r);
        }
    }
}

#[test]
fn globals_mean_the_same_plain_and_implied() {
    for &(name, arguments, meaning) in GLOBALS {
        agrees(&format!("cpkit_{name}({arguments}) :: domain"), meaning, |holds, _| holds);
        agrees(&format!("cpkit_{name}_imp({arguments}, r)"), meaning, |holds, r| holds || !r);
    }
}

const SAMPLE: &str = r#"predicate cpkit_table(array [int] of var int: x, array [int] of int: t);
int: n = 3; float: rate = -1.5e-3; set of int: odd = {1, 3}; % a comment; with "marks
array [1..4] of int: rows = [1, 2, 3, 0x1];
var 0..9: x :: output_var :: note("a \" ; % b", [1.0, {2}]) :: "plain";
var {1, 2, 5}: y :: var_is_introduced; /* another */ var bool: p :: output_var;
var 1..4: alias :: output_var = x;
array [1..2] of var int: pair :: output_array([0..0, 1..2]) = [y, n];
array [1..2] of var 0..1: unlisted;
constraint cpkit_table([x, y], rows) :: domain :: defines_var(y);
constraint set_in_reif(pair[1], odd, p);
solve :: seq_search([int_search(pair, first_fail, indomain_max, complete), other(1), warm_start_array([
    warm_start([x, n], [3, 3]), warm_start([p], [true])]), bool_search([p], tie([a]), indomain)])
  :: restart_luby(100) maximize x;
"#;

#[test]
fn reads_every_kind_of_item() {
    let file = read(SAMPLE).unwrap();
    let (model, vars) = (file.model(), Vec::from_iter(file.model().vars()));
    let names: Vec<_> = vars.iter().map(|&var| file.var_name(var)).collect();
    assert_eq!(names, ["x", "y", "p", "unlisted", "unlisted"]);
    assert_eq!(file.warm_start(), [(vars[0], 3), (vars[2], 1)]);
    assert_eq!((model.branches().len(), model.goals().len()), (2, 1));

    let outcome = cp_core::Solver::new(model).solve().unwrap();
    let (best, mut printed) = (outcome.solution().unwrap(), Vec::new());
    file.write_solution(best, &mut printed).unwrap();
    let expected = "x = 3;\np = true;\nalias = 3;\npair = array2d(0..0, 1..2, [1, 3]);\n";
    assert_eq!(String::from_utf8(printed).unwrap(), expected);
    assert_eq!(file.outputs(best).to_json(), r#"{"x":3,"p":true,"alias":3,"pair":[[1,3]]}"#);
}

/// Each float is used before it is defined, and the bound of `cost` is a hair too tight.
const DECIMALS: &str = r#"var 0..3: x :: output_var; var 1..2: i; var bool: cheap :: output_var;
var 0.0..3.0: f; var float: price; var 0.0..0.7999999999999999: cost :: output_var;
var 0.5..0.5: half; var 0.0..9.0: alias = cost; var float: square; var float: most;
array [1..2] of var float: shown :: output_array([1..2]) = [most, 1.5];
constraint float_lin_eq([0.1, 1.0, -1.0], [f, price, cost], -0.0) :: defines_var(cost);
constraint float_lt_reif(alias, half, cheap);
constraint float_times(cost, cost, square);
constraint array_float_maximum(most, [square, 0.3333333333333333]);
constraint array_float_element(i, [0.25, 0.7], price);
constraint int2float(x, f);
solve maximize cost;
"#;

fn printed_solutions(file: &FlatZinc) -> Vec<String> {
    let mut all = Vec::new();
    let outcome = cp_core::Solver::new(&file.model().without_goals()).for_each(|solution| {
        all.push(file.outputs(solution).to_json());
        std::ops::ControlFlow::Continue(())
    });
    outcome.unwrap();
    all.sort();
    all
}

#[test]
fn floats_that_integers_determine_are_exact() {
    let file = read(DECIMALS).unwrap();
    let third = 1.0 / 3.0;
    let expected = [
        (0, 0.7, 0.49),
        (0, 0.25, third),
        (1, 0.8, 0.64),
        (1, 0.35, third),
        (2, 0.45, third),
        (3, 0.55, third),
    ];
    let mut expected = expected.map(|(x, cost, most)| {
        format!(r#"{{"x":{x},"cheap":{},"cost":{cost},"shown":[{most},1.5]}}"#, cost < 0.5)
    });
    expected.sort();
    assert_eq!(printed_solutions(&file), expected);
    let outcome = cp_core::Solver::new(file.model()).solve().unwrap();
    assert_eq!((outcome.solution().unwrap().objective(), file.objective_scale()), (&[16][..], 20));
}

#[test]
fn decimal_constraints_agree_with_their_multiples_in_whole_numbers() {
    let head = "var -3..3: x :: output_var; var -3..3: y :: output_var; var bool: r :: output_var;";
    let floats =
        "var float: f; var float: g; constraint int2float(x, f); constraint int2float(y, g);";
    for (a, b, c) in [(1, 2, 3), (-7, 1, -8), (3, 6, 10), (0, -15, 0), (11, -33, -1)] {
        for relation in ["eq", "ne", "le", "lt"] {
            // As MiniZinc would compute them, noise and all.
            let [p, q, s] = [a, b, c].map(|tenths| f64::from(tenths) * 0.1);
            let decimal = format!(
                "{floats} constraint float_lin_{relation}_reif([{p:?}, {q:?}], [f, g], {s:?}, r);"
            );
            let (relation, c) = if relation == "lt" { ("le", c - 1) } else { (relation, c) };
            let whole = format!("constraint int_lin_{relation}_reif([{a}, {b}], [x, y], {c}, r);");
            let solve =
                |text| printed_solutions(&read(&format!("{head} {text} solve satisfy;")).unwrap());
            assert_eq!(solve(&decimal), solve(&whole), "{decimal}");
        }
    }
}

const NAMED: &str = r#"array [1..2] of int: X_INTRODUCED_9_ = [1,-1];
var 1..4: X_INTRODUCED_1_; var 1..4: X_INTRODUCED_2_;
var int: own :: var_is_introduced; var int: shared :: var_is_introduced;
array [1..2] of var int: q :: output_array([0..1]) = [X_INTRODUCED_1_,X_INTRODUCED_2_];
constraint int_lt(own, 3) :: mzn_constraint_name("say \"a\"");
constraint int_lin_ne(X_INTRODUCED_9_,[X_INTRODUCED_1_,X_INTRODUCED_2_],0) :: unheard_of;
constraint int_lt(shared, 9) :: mzn_constraint_name("b") :: mzn_expression_name("c") :: unheard_of;
constraint int_lt(1, shared) :: mzn_constraint_name("say \"a\"");
constraint int_abs(X_INTRODUCED_1_,own) :: defines_var(own);
constraint int_times(X_INTRODUCED_1_,X_INTRODUCED_2_,shared) :: defines_var(shared);
solve satisfy;
"#;

#[test]
fn constraints_and_variables_go_by_their_authors_names() {
    let file = read(NAMED).unwrap();
    let names = file.model().constraints().map(|(id, _)| file.constraint_name(id));
    let expected =
        ["say \"a\"", "int_lin_ne([1,-1],[q[0],q[1]],0)", "b: c", "int_times(q[0],q[1],shared)"];
    assert_eq!(Vec::from_iter(names), expected);
    let labels = file.model().vars().map(|var| file.var_label(var));
    assert_eq!(Vec::from_iter(labels), ["q[0]", "q[1]", "own", "shared"]);
    assert_eq!(printed_solutions(&file).len(), 6);
}

#[test]
fn each_ignored_annotation_is_warned_of_once() {
    for (text, ignored) in [
        (SAMPLE, &["note", "other", "tie", "restart_luby"][..]),
        (NAMED, &["unheard_of"]),
        (DECIMALS, &[]),
        ("solve :: int_search([], smallest, middling, lds(3)) satisfy;", &["middling", "lds"]),
    ] {
        let file = read(text).unwrap();
        let places = file.warnings().iter().map(|warning| &text[warning.span().unwrap()]);
        assert_eq!(Vec::from_iter(places), ignored);
    }
}

#[test]
fn a_ray_keeps_every_constraint_true() {
    let vars = "var int: x; var int: y; var 0..infinity: n; var 0..9: d; var bool: b;";
    for (items, has_ray) in [
        ("solve maximize x;", true),
        ("solve minimize n;", false),
        ("solve maximize d;", false),
        ("constraint int_lin_eq([3, -7, 1], [x, n, d], 5); solve maximize x;", true),
        ("constraint int_lin_eq([3, -7, 1], [x, n, d], 5); solve minimize x;", false),
        ("constraint int_le(x, y); constraint int_gt(d, y); solve maximize x;", false),
        ("constraint int_le(x, y); constraint int_gt(d, y); solve minimize x;", true),
        ("constraint int_le_reif(5, x, b); solve maximize x;", false),
        ("constraint int_plus(x, n, d); solve maximize x;", false),
        ("constraint int_times(x, x, d); solve maximize x;", false),
        ("var 0..5: alias = x; solve maximize x;", false),
        ("var 0.0..5.0: f; constraint int2float(x, f); solve maximize x;", false),
    ] {
        let file = read(&format!("{vars} {items}")).unwrap();
        let solve = |rays| cp_core::Solver::new(rays).solve().unwrap().solution().is_some();
        assert_eq!(file.improving_rays().is_some_and(solve), has_ray, "{items}");
    }
}

#[test]
fn reading_can_be_stopped() {
    let text = format!("array [1..50001] of int: a = [{}0]; solve satisfy;", "0,".repeat(50_000));
    let (source, asked) = (crate::Source::new("long.fzn", text), std::cell::Cell::new(0));
    assert!(
        FlatZinc::read_until(&source, || asked.replace(asked.get() + 1) == 4).unwrap().is_none()
    );
    assert!(FlatZinc::read_until(&source, || false).unwrap().is_some());
}

#[test]
fn faults_name_their_cause_and_place() {
    for (text, message, place) in [
        ("", "expected a `solve` item", ""),
        ("var 1..3: x; var bool: x;", "declared twice", "x"),
        ("var 0.5..1.0: x; constraint float_le(x, 0.7); solve satisfy;", "float variables", "x"),
        ("constraint float_div(1.0, 0.0, 1.0); solve satisfy;", "other than 0", "0.0"),
        (
            "constraint float_le(1e-30, 1e30); solve satisfy;",
            "too many digits",
            "float_le(1e-30, 1e30)",
        ),
        ("var set of 1..3: s;", "set variables", "var set of 1..3"),
        ("int: n = 9223372036854775808;", "64 bits", "9223372036854775808"),
        ("var {9223372036854775807}: x;", "must lie within", "var {9223372036854775807}"),
        ("array [1..99999999999] of var bool: b;", "by size alone", "var bool"),
        ("array [1..2] of int: a = [1];", "2 elements", "int: a = [1]"),
        ("array [0..1] of int: a = [1, 2];", "start at 1", "0..1"),
        ("array [1..1] of int: a :: output_array([1..2]) = [1];", "cannot be printed", "a"),
        ("var bool: b = 3;", "declared type", "var bool: b = 3"),
        ("constraint int_eq(w, 1);", "not declared", "w"),
        ("constraint int_eq(1);", "another argument", "int_eq(1)"),
        ("constraint int_eq(1, 1, true);", "only 2 arguments", "true"),
        ("constraint bool_eq(true, 1);", "must be a Boolean", "1"),
        ("constraint int_lin_le([1, 2], [3], 4);", "2 long", "[3]"),
        ("constraint cpkit_table([1, 2], [3]);", "whole rows", "[3]"),
        ("constraint float_sin(0.5, 1.0);", "unknown predicate", "float_sin"),
        ("constraint int_eq(1, 1) solve satisfy;", "expected `;`", "solve"),
        ("solve satisfy; solve satisfy;", "nothing after", "solve"),
        ("solve :: a(\"b) satisfy;", "closing quote", "\""),
        (&format!("solve :: {}", "seq_search([".repeat(100_000)), "nest", ""),
    ] {
        let fault = read(text).unwrap_err();
        assert!(fault.message().contains(message), "{fault}");
        assert_eq!(&text[fault.span().unwrap()], place, "{fault}");
    }
}

/// `CPKIT_FUZZ_RUNS` makes it run longer.
#[test]
fn no_mutation_makes_it_panic() {
    let runs = env::var("CPKIT_FUZZ_RUNS").map_or(20_000, |runs| runs.parse().unwrap());
    let calls = (BUILTINS.iter().map(|(name, args, _)| format!("{name}({args})")))
        .chain(GLOBALS.iter().map(|(name, args, _)| format!("cpkit_{name}({args})")));
    let files: Vec<_> =
        calls.map(|call| format!("{VARIABLES} constraint {call}; solve satisfy;")).collect();
    let extras = [
        "é",
        "\\",
        "\"",
        "/*",
        "..",
        "::",
        "[]",
        "0",
        "-9223372036854775808",
        "9223372036854775807",
    ];
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut accepted = 0;
    for _ in 0..runs {
        let original = [SAMPLE, DECIMALS, NAMED, &files[below(files.len())]][below(4)];
        let mut text = original.as_bytes().to_vec();
        for _ in 0..=below(3) {
            let (at, from) = (below(text.len() + 1), below(SAMPLE.len() - 8));
            let cut = at..text.len().min(at + below(4).pow(2));
            let copied = &SAMPLE[from..from + below(8)];
            text.splice(cut, [extras[below(extras.len())], copied][below(2)].bytes());
        }
        match read(&String::from_utf8_lossy(&text)) {
            Ok(_) => accepted += 1,
            Err(fault) => assert!(fault.to_string().contains("test.fzn:")),
        }
    }
    assert!(
        0 < accepted && accepted < runs,
        "the mutations should be neither all fatal nor all mild"
    );
}
