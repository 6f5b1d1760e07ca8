//! A table that is damaged in one place gives the clean result, or a fault that names the place.

use cp_lang::{Diagnostic, Loader};
use serde_json::{Value, json};

use crate::support::{Rng, model, rounds};

const LABELS: [&str; 6] = ["tent", "sleeping bag", "Zoë", "rope, long", "nuts; small", "map"];
const HEADINGS: [&str; 4] = ["p", "Mon", "Tue", "Wed"];
const WORDS: [&str; 6] = ["TBD", "n/a", "see below", "#REF!", "-", "x"];
const TOTALS: [&str; 7] = ["Total", "Grand Total", "Summe", "Всего", "All items", "Kokku", ""];
const NOTES: [&str; 4] = ["Source: stock list", "Draft", "Checked by Ana on 3 May", "2026 prices"];

#[derive(Clone)]
struct Table {
    rows: Vec<Vec<String>>,
    /// 1 with a header, and else 0.
    top: usize,
    /// 1 with a column of labels, and else 0.
    left: usize,
}

/// A clean table, the declarations that read it as `p`, and the value of `p`.
fn clean(rng: &mut Rng) -> (Table, String, Value) {
    let (kind, height) = (rng.pick(&["list", "headed", "matrix", "names"]), 2 + rng.below(5));
    let width = if kind == "list" { 1 } else { 2 + rng.below(3) };
    let top = if kind == "headed" || kind == "names" { 1 } else { rng.below(2) };
    let left = if kind == "names" { 1 } else { rng.below(2) };
    // Each value is more than half of any other, so that no row is a sum by chance.
    let values: Vec<Vec<_>> =
        (0..height).map(|_| (0..width).map(|_| 50 + rng.below(50)).collect()).collect();
    let mut headings = if kind == "names" { vec!["p", "a", "b", "c", "d"] } else { vec!["Item"] };
    let column = rng.below(width);
    headings.extend(HEADINGS.iter().take(width).cycle().skip(width - column).take(width));
    let mut rows = vec![headings[1 - left..=width].iter().map(|h| h.to_string()).collect(); top];
    for (label, row) in LABELS.iter().zip(&values) {
        let cells = row.iter().map(usize::to_string);
        rows.push(vec![label.to_string(); left].into_iter().chain(cells).collect());
    }
    let down = rng.pick(&["_", "_", &format!("1..{height}"), "Item"]).to_owned();
    let across = rng.pick(&["_", &format!("1..{width}")]).to_owned();
    let (declaration, value) = match kind {
        "names" => ("Names".into(), json!(LABELS[..height])),
        "matrix" => (format!("Ints(\"{down}, {across}\")"), json!(values)),
        _ => (format!("Ints(\"{down}\")"), values.iter().map(|row| row[column]).collect()),
    };
    let items = if kind == "names" { json!([]) } else { json!(LABELS[..height]) };
    let fields = format!(
        r#"params: {{"Item": Names, "p": {declaration}}}, data: {{"Item": {items}}},
        vars: {{"shown": Let("p")}}"#
    );
    (Table { rows, top, left }, fields, value)
}

/// Damages one place, and gives its line: `None` for a column.
fn damage(table: &mut Table, is_names: bool, rng: &mut Rng) -> Option<usize> {
    let Table { rows, top, left } = table;
    let (top, left, width) = (*top, *left, rows[0].len());
    let (row, column) = (top + rng.below(rows.len() - top), rng.below(width));
    let sum = |cells: Vec<&String>| cells.iter().flat_map(|c| c.parse::<usize>()).sum::<usize>();
    match rng.below(7) {
        0 => rows[row][column].clear(),
        // A word in place of a name is just another name.
        1 if !is_names || column > 0 => rows[row][column] = rng.pick(&WORDS).into(),
        2 if width > 1 && (!is_names || column > 0) => drop(rows[row].remove(column)),
        3 => rows[row].insert(left.max(column + 1), rng.pick(&["7", "heavy"]).into()),
        4 => {
            let sums = (left..width).map(|at| sum(rows[top..].iter().map(|r| &r[at]).collect()));
            let label = vec![rng.pick(&TOTALS).to_owned(); left];
            rows.push(label.into_iter().chain(sums.map(|sum| sum.to_string())).collect());
            if rng.below(3) == 0 {
                rows.insert(rows.len() - 1, Vec::new());
            }
            return Some(rows.len());
        }
        5 if width > left + 1 => {
            rows[..top].iter_mut().for_each(|header| header.push(rng.pick(&TOTALS).into()));
            rows[top..].iter_mut().for_each(|row| row.push(sum(row.iter().collect()).to_string()));
            return None;
        }
        _ => {
            let note = vec![rng.pick(&NOTES).to_owned()];
            // Among the rows of names, a note cannot be told from a name without values.
            let at = rng.pick(&[0, rows.len(), if is_names { 0 } else { row }]);
            let is_apart = rng.below(2) == 0 && (at == 0 || at == rows.len());
            rows.splice(at..at, vec![Vec::new(); usize::from(is_apart)]);
            let at = at + usize::from(is_apart && at > 0);
            rows.insert(at, note);
            return Some(at + 1);
        }
    }
    Some(row + 1)
}

/// As a spreadsheet or a script would save it. Only a spreadsheet pads short rows.
fn save(table: &Table, separator: char, ending: &str, pads: bool) -> String {
    let width = table.rows.iter().map(Vec::len).max().filter(|_| pads).unwrap_or(0);
    let line = |row: &Vec<String>| {
        let needs_quotes = |c: &str| c.contains([separator, ',']) || c.is_empty() && row.len() == 1;
        let quoted = |c: &String| if needs_quotes(c) { format!("\"{c}\"") } else { c.clone() };
        let mut cells: Vec<_> = row.iter().map(quoted).collect();
        cells.resize(width.max(row.len()), String::new());
        cells.join(&separator.to_string()) + ending
    };
    table.rows.iter().map(line).collect()
}

fn read(loader: Loader) -> (Option<Value>, Vec<Diagnostic>) {
    let (value, mut faults) = match loader.load() {
        Ok(program) => {
            let value = serde_json::to_value(program.declarations()[0].evaluate(&[]).unwrap());
            (value.ok(), program.warnings().to_vec())
        }
        Err(faults) => (None, faults.to_vec()),
    };
    faults.retain(|fault| fault.file() == Some("t.csv"));
    (value, faults)
}

#[test]
fn a_damaged_table_is_never_misread_in_silence() {
    let mut failures = Vec::new();
    for seed in 0..rounds(1000) {
        let rng = &mut Rng(seed);
        let (mut table, fields, expected) = clean(rng);
        let (separator, ending) = (rng.pick(&[',', ';', '\t']), rng.pick(&["\n", "\r\n"]));
        let text = save(&table, separator, ending, false);
        let (value, faults) = read(model(&fields).table("p", "t.csv", &*text));
        assert!(
            value.as_ref() == Some(&expected) && faults.is_empty(),
            "{fields}\n{text}{faults:?}"
        );

        let width = table.rows[0].len();
        let line = damage(&mut table, expected[0].is_string(), rng);
        // Padding would hide that a cell was taken out or put in.
        let pads = rng.below(2) == 0
            && line.is_none_or(|at| [1, width].contains(&table.rows[at - 1].len()) && width != 2);
        let text = save(&table, separator, ending, pads);
        let (value, faults) = read(model(&fields).table("p", "t.csv", &*text));
        let names = |fault: &Diagnostic, line: usize| {
            let words = format!("{} {}", fault.message(), fault.notes().join(" "));
            fault.line() == Some(line) || words.contains(&format!("line {line} "))
        };
        let is_named = faults.iter().any(|fault| line.is_none_or(|line| names(fault, line)));
        if value.as_ref() != Some(&expected) && !is_named {
            let faults: Vec<_> = faults.iter().map(|f| (f.line(), f.message())).collect();
            let declaration = fields.split("data").next().unwrap_or_default();
            let value = json!(value);
            failures
                .push(format!("{seed}: {declaration} {text:?} line {line:?}: {value} {faults:?}"));
        }
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}
