//! Data in RON, JSON and `-D`.

use cp_lang::Loader;

use crate::support::{assert_refused, constant, model};

fn given(declaration: &str) -> Loader {
    model(&format!(
        r#"params: {{"N": Names, "p": {declaration}}}, data: {{"N": ["a", "b c"]}}, vars: {{"v": Let("p")}}"#
    ))
}

#[test]
fn later_layers_override_earlier_ones() {
    let loader = model(r#"params: {"p": Int}, data: {"p": "never read"}, vars: {"v": Let("p")}"#);
    let loader = loader.data("one.ron", "(p: 1)");
    assert_eq!(constant(loader.clone()), "1");
    assert_eq!(constant(loader.clone().data("two.json", r#"{"p": 2}"#)), "2");
    assert_eq!(constant(loader.define("p", "3").data("two.json", r#"{"p": 2}"#)), "3");
}

#[test]
fn every_form_of_a_file_is_read() {
    let files = [
        "(p: 12)",
        "Data(p: 0xC,)",
        "(p: 12i32)",
        "(p: 0xCu8)",
        "(p: 1_2u64)",
        "(p: 12.0f32)",
        "\u{feff}{\"p\": 12.0}\r\n",
        "{p: 1_2} // twelve",
        "{\"p\": 1.2e1}",
    ];
    for file in files {
        assert_eq!(constant(given("Int").data("d.ron", file)), "12", "{file}");
    }
    let escaped = r#"{"p": "b\u0020c"}"#;
    assert_eq!(constant(given(r#"Int("N")"#).data("d.txt", escaped)), r#""b c""#);
    assert_eq!(constant(given("Int").table("p", "p.json", "12")), "12");
}

#[test]
fn every_declaration_takes_its_values() {
    let cases = [
        ("Int", "-9223372036854775808", "-9223372036854775808"),
        (r#"Int("N")"#, "a", r#""a""#),
        (r#"Int("N")"#, "b c", r#""b c""#),
        (r#"Ints("N, _")"#, r#"{"b c": [3], "a": [4]}"#, "[[4],[3]]"),
        (r#"Ints("_, N", "N")"#, r#"[{"b c": "a", "a": "b c"}]"#, r#"[["b c","a"]]"#),
        (r#"Ints("_, 1..2")"#, "[(1, 2), (3, 4)]", "[[1,2],[3,4]]"),
        (r#"Ints("_, _")"#, "[]", "[]"),
        (r#"Bools("0..1")"#, "[true, false]", "[true,false]"),
        ("Set", "[3, 1, 3]", "[1,3]"),
        (r#"Sets("N")"#, "[[], [2]]", "[[],[2]]"),
        (r#"Sets("_", "N")"#, r#"[["b c"]]"#, r#"[["b c"]]"#),
    ];
    for (declaration, value, expected) in cases {
        assert_eq!(constant(given(declaration).define("p", value)), expected);
    }
}

#[test]
fn a_value_that_does_not_fit_is_refused() {
    let cases = [
        ("Int", "2.5", "not a whole number"),
        ("Int", "9223372036854775808", "64 bits"),
        ("Int", "2.5f64", "not a whole number"),
        ("Int", "true", "expected an integer for `p`"),
        ("Int", "\"3\"", "is text"),
        ("Int", "[3]", "found a list"),
        ("Int", "", "empty"),
        ("Bool", "1", "`true` or `false`"),
        (r#"Int("1..3")"#, "4", "4 is outside the domain of `p`"),
        (r#"Int("N")"#, "\"z\"", "`z` is not one of `N`"),
        (r#"Ints("1..2, 1..2")"#, "[[1, 2], [3]]", "`p[2, ..]` has 1 entry, and needs 2"),
        (r#"Ints("_, _")"#, "[[1], [2, 3]]", "as long as the first"),
        (r#"Ints("1..2, 1..2")"#, "[1, 2]", "its shape is 2 × 2"),
        (r#"Ints("N")"#, r#"{"a": 1}"#, "no entry for `b c`"),
        (r#"Ints("N")"#, r#"{"a": 1, "a": 2}"#, "`a` is given twice"),
        (r#"Ints("N")"#, r#"{"a": 1, "b c": 2, "z": 3}"#, "`z` is not one of `N`"),
        ("Set", "3", "a list of members"),
        ("Names", r#"["x", "x"]"#, "`x` is in `p` twice"),
        ("Names", "[1]", "expected a string"),
    ];
    for (declaration, value, phrase) in cases {
        assert_refused(given(declaration).define("p", value), &["-D p:1:", phrase]);
    }
}

#[test]
fn data_that_no_parameter_takes_is_refused() {
    assert_refused(
        given("Int").data("d.json", "{\"p\": 1,\n\"P\": 2}"),
        &["d.json:2:1", "did you mean `p`"],
    );
    assert_refused(given("Int").define("p", "1").define("q", "1"), &["`q`", "-D"]);
    assert_refused(given("Int").define("p", "1").define("v", "1"), &["`v`, which is a variable"]);
    assert_refused(given(r#"Let("1")"#).define("p", "1"), &["derived"]);
    assert_refused(given("Int").data("d.json", r#"{"p": 1, "p": 1}"#), &["given twice"]);
    assert_refused(given("Int").data("d.csv", "1,2\n3,4"), &["-D name=@d.csv"]);
}

#[test]
fn a_number_must_fit_its_type() {
    for (value, number) in [("300u8", "`300u8`"), ("[1, -1u8]", "`-1u8`")] {
        let loader = model(r#"params: {"p": Int}, vars: {"x": Int("1..p")}"#).define("p", value);
        assert_refused(loader, &[number, "does not fit its type"]);
    }
}
