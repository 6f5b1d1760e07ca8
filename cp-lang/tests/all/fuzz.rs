//! Seeded mutations of sound inputs. Each must load or be refused with a place, and never panic.

use std::panic;

use cp_lang::{Diagnostics, Loader, Severity};

use crate::support::{Rng, load, model, read, rounds};

const PIECES: [&str; 56] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "'",
    ",",
    ":",
    ";",
    "\t",
    "\n",
    "\r",
    " ",
    "..",
    "_",
    "-",
    "^",
    "/0",
    "0",
    "-1",
    "9223372036854775807",
    "99999",
    "1e9",
    ".5",
    "\\",
    "\\u{e9}",
    "\\x41",
    "r#\"",
    "\"#",
    "/*",
    "*/",
    "//",
    "é",
    "\u{feff}",
    "\u{2028}",
    "\0",
    " for ",
    " in ",
    " where ",
    " if ",
    " not ",
    "++",
    "[]",
    "()",
    "{}",
    "Some(",
    "None",
    "null",
    "true",
    "Names",
    "Let(\"[]\")",
    "b\"a\"",
    "#![enable(implicit_some)]",
    "sum(",
];

fn mutate(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..=rng.below(3) {
        let at = rng.below(bytes.len() + 1);
        let end = (at + rng.pick(&[0, 0, 1, 1, 2, 5, 12])).min(bytes.len());
        let from = rng.below(text.len());
        let replacement = match rng.below(8) {
            0 => &[],
            1 | 2 => &text.as_bytes()[from..(from + rng.below(16)).min(text.len())],
            3 => &[rng.below(256) as u8][..],
            _ => rng.pick(&PIECES).as_bytes(),
        };
        bytes.splice(at..end, replacement.iter().copied());
    }
    bytes
}

fn fuzz(
    samples: &[String],
    default_rounds: u64,
    run: impl Fn(usize, Vec<u8>) -> Result<(), Diagnostics>,
) {
    let mut refused = 0;
    for seed in 0..rounds(default_rounds) {
        let sample = seed as usize % samples.len();
        let input = mutate(&samples[sample], &mut Rng(seed));
        let shown = String::from_utf8_lossy(&input).into_owned();
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
            run(sample, input).map_err(|faults| (faults.render(true), faults))
        }));
        if let Err((report, faults)) = outcome.unwrap_or_else(|_| panic!("seed {seed}:\n{shown}")) {
            let mut errors = faults.iter().filter(|fault| fault.severity() == Severity::Error);
            assert!(errors.any(|fault| fault.line().is_some()), "seed {seed}: {report}");
            refused += 1;
        }
    }
    assert!(0 < refused && refused < rounds(default_rounds), "{refused} were refused");
}

fn loads(loader: Loader) -> Result<(), Diagnostics> {
    let program = loader.max_size(50_000).load()?;
    for (id, _) in program.model().constraints() {
        assert!(program.constraint_line(id).is_some(), "{}", program.constraint_name(id));
    }
    Ok(())
}

const GALLERY: [(&str, &str); 6] = [
    ("project_schedule.ron", "house.ron"),
    ("nurse_roster.ron", "ward_week.json"),
    ("exam_timetable.ron", "exams_8.json"),
    ("vehicle_routing.ron", "deliveries_7.json"),
    ("knapsack.ron", "rucksack.ron"),
    ("job_shop.ron", "shop_4x4.json"),
];

fn gallery() -> (Vec<String>, Vec<String>) {
    let code = |path: String| {
        let text = read(&path);
        Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.starts_with("//")))
            .join("\n")
    };
    let texts =
        |(model, data)| (code(format!("models/{model}")), code(format!("models/data/{data}")));
    GALLERY.into_iter().map(texts).unzip()
}

#[test]
fn models() {
    let (models, data) = gallery();
    fuzz(&models, 2000, |at, text| {
        loads(Loader::new("m.ron", text).data(GALLERY[at].1, &*data[at]))
    });
}

#[test]
fn data_files() {
    let (models, data) = gallery();
    fuzz(&data, 1500, |at, text| {
        loads(Loader::new("m.ron", &*models[at]).data(GALLERY[at].1, text))
    });
}

#[test]
fn tables() {
    let cases = [
        ("Ints(\"N, N\")", "Title\n\n,a,b\na,1,2\nb,3.0,\"4\"\n"),
        ("Ints(\"_, _\")", "sep=;\r\nx;y\r\n1;2\r\n3;4\r\n"),
        ("Ints(\"N\", \"N\")", "a\tb\nb\ta\n"),
        ("Bools(\"_\")", "id,p,q\n1,TRUE,0\n"),
        ("Sets(\"N\")", "a,1,2\nb\n"),
        ("Set", "1 2 3"),
        ("Int", "p,3"),
        ("Names", "q,p\n1,a\n2,b"),
    ];
    fuzz(&cases.map(|case| case.1.to_owned()), 1200, |at, table| {
        let params = format!(r#"params: {{"N": Names, "p": {}}}"#, cases[at].0);
        let loader = model(&format!(r#"{params}, data: {{"N": ["a", "b"]}}, vars: {{}}"#));
        loads(loader.table("p", "t.csv", table))
    });
}

const SMALL: &str = r#"params: {"N": Names}, data: {"N": ["a", "b"]},
    vars: {"x": Ints("N, 0..1", "N"), "b": Bools("1..2"), "n": Int("-3..3")}"#;

#[test]
fn expressions() {
    let program = load(model(SMALL));
    let samples = [
        "if b[n] then x['a', 0] ^ 2 % 3 else -n / 2 <= abs(n) < 3 <-> not b[1] -> true",
        "sum(x[i, j] * j for i in N, j in indices(x, 2) where i != j) not in {1, 3..5}",
        "max(x[.., 1] ++ [n] ++ 1..2) == nvalues(x) + len([[1, 2], [3, 4]][n, ..])",
        "all(any(b) or count(b[k], n > k) == 1 for k in [2, 1]) and min({k for k in 1..3}) > 0",
    ];
    fuzz(&samples.map(String::from), 8000, |_, text| {
        program.condition("condition", &String::from_utf8_lossy(&text)).map(drop)
    });
}

#[test]
fn solutions() {
    let program = load(model(SMALL));
    let plain = r#"{"x": {"b": ["a", null]}, "b": [true, false], "n": -1}"#;
    let lines = format!(
        "{{\"type\":\"solution\",\"values\":{plain}}}\n{{\"type\":\"result\",\"status\":0}}\n"
    );
    fuzz(&[plain.into(), lines], 3000, |_, text| program.read_solution("s.json", text).map(drop));
}
