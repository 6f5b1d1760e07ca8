//! Stored models: format 1 stays readable, and a damaged one is refused with its place.

use cp_core::custom::{Conflict, Propagator, Pruner};
use cp_core::{Constraint, Model, Solver};

/// Has every kind of node and part. Never change it: users hold files like it.
const FORMAT_1: &str = include_str!("format_1.json");

fn read(text: &str) -> Result<Model, String> {
    serde_json::from_str(text).map_err(|fault| fault.to_string())
}

#[test]
fn the_first_format_is_read_whole() {
    let model = read(FORMAT_1).unwrap();
    let best = Solver::new(&model).solve().unwrap();
    assert_eq!(best.solution().unwrap().values(), [1, 2, 0, 1]);
    let (_, first) = model.constraints().next().unwrap();
    assert_eq!((first.name(), first.span().map(|span| span.range())), (Some("terms"), Some(3..9)));
    let stored: serde_json::Value = serde_json::from_str(FORMAT_1).unwrap();
    assert_eq!(serde_json::to_value(&model).unwrap(), stored);
}

#[test]
fn a_damaged_model_is_refused_with_its_cause() {
    for (whole, damaged, message) in [
        (r#""format": 1,"#, r#""format": 2, "novelty": 0,"#, "the model has format 2"),
        (r#""format": 1,"#, "", "missing field `format`"),
        (r#""goals""#, r#""gaols""#, "unknown field `gaols`"),
        ("[[0, 1]]]", "[[1, 0]]]", "domain 3: the range from 1 to 0 runs backwards"),
        (r#"{"Abs": {"Node": 4}}"#, r#"{"Abs": {"Node": 5}}"#, "node 5: node 5 is used"),
        (
            r#"{"Maximize": {"Var": 3}}"#,
            r#"{"Maximize": {"Var": 4}}"#,
            "goal 1: variable 4 is used",
        ),
        (r#"{"If": {"Var": 3}}"#, r#"{"If": {"Var": 0}}"#, "constraint 1: an integer stands where"),
        (r#"{"All": 13}"#, r#"{"All": 12}"#, "constraint 1: its parts do not make up one"),
        ("0, 3]]}}", "0, 2]]}}", "node 9: a lookup's indices span 2 entries, not 3"),
        ("[[[1, 2], [2, 0]]]", "[[[1, 2], [2]]]", "table 0: row 1 is not as long"),
        ("[0, 2, 0]", "[0, 1, 0]", "automaton 0: two steps leave state 0 on 1"),
    ] {
        assert_eq!(FORMAT_1.matches(whole).count(), 1, "{whole}");
        let fault = read(&FORMAT_1.replace(whole, damaged)).unwrap_err();
        assert!(fault.contains(message), "{fault}");
    }
}

#[test]
fn no_change_to_a_number_makes_it_panic() {
    let digits = FORMAT_1.match_indices(|c: char| c.is_ascii_digit());
    for (at, number) in
        digits.flat_map(|(at, _)| ["0", "7", "-1", "9223372036854775807"].map(|n| (at, n)))
    {
        if let Ok(model) = read(&format!("{}{number}{}", &FORMAT_1[..at], &FORMAT_1[at + 1..])) {
            _ = model.validate();
            _ = model.broken_constraints(&[1, 2, 0, 1]);
        }
    }
}

#[test]
fn a_custom_propagator_is_refused_by_name() {
    struct Anything;

    impl Propagator for Anything {
        fn holds(&self, _: &[i64]) -> bool {
            true
        }

        fn propagate(&self, _: &mut Pruner) -> Result<(), Conflict> {
            Ok(())
        }
    }

    let mut model = Model::new();
    let x = model.int(0..=1);
    model.post(Constraint::custom([x], Anything).named("mine"));
    let fault = serde_json::to_string(&model).unwrap_err().to_string();
    assert_eq!(fault, r#"constraint "mine" has a custom propagator, which cannot be stored"#);
}
