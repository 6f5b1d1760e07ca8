//! Tables as people save them.

use cp_lang::Loader;

use crate::support::{assert_refused, constant, load, model};

fn table(declaration: &str, contents: impl Into<Vec<u8>>) -> Loader {
    model(&format!(
        r#"params: {{"Who": Names, "Day": Names, "Room": Names, "cost": {declaration}}},
        data: {{"Who": ["Ana", "Zoë"], "Day": ["Mon", "Tue", "Wed"], "Room": ["101", "102"]}},
        vars: {{"shown": Let("cost")}}"#
    ))
    .table("cost", "t.csv", contents)
}

#[track_caller]
fn assert_all_read(declaration: &str, tables: &[&str], expected: &str) {
    for contents in tables {
        assert_eq!(
            constant(table(declaration, *contents)),
            expected,
            "{declaration}: {contents:?}"
        );
    }
}

const GRID: &str = "[[7,2,3],[4,5,6]]";
const NAMED: &str = r#"Ints("Who, Day")"#;

#[test]
fn a_grid_is_read_whatever_stands_around_it() {
    let tables = [
        "7,2,3\n4,5,6",
        "\u{feff}7,2,3\r\n4,5,6\r\n",
        "7,2,3\r4,5,6\r",
        "7;2;3\n4;5;6\n",
        "7,0;2,0;3,0\n4,0;5,0;6,0\n",
        "7\t2\t3\n4\t5\t6\n",
        "  7  2  3\n  4  5  6\n",
        "sep=;\n7;2;3\n4;5;6\n",
        "\"7\",\"2\",\"3\"\n 4 , 5.0 , +6 \n",
        "\n\n7,2,3\n,,\n\n4,5,6\n,,\n",
        ",,7,2,3,\n,,4,5,6,\n",
        "Costs\n7,2,3\n4,5,6\n",
        "Costs, in euros\n\n7;2;3\n4;5;6\n",
        "Costs; all days\n7,2,3\n4,5,6\n",
        "2026 costs,,\nSaved,2026-01-31,\nMon,Tue,Wed\n7,2,3\n4,5,6\nSource: our books\n",
        "Ana,7,2,3\nZoë,4,5,6\n",
        ",Mon,Tue,Wed\nAna,7,2,3\nZoë,4,5,6\n",
        "Costs,,,\n,,,\nWho,Mon,Tue,Wed\nAna,7,2,3\nZoë,4,5,6\n",
        "Who,Mon,Tue,Wed,Remarks\nAna,7,2,3,\nZoë,4,5,6,new\n",
        "Mon,Tue,Wed,Who\n7,2,3,Ana\n4,5,6,Zoë\n",
        "Mon,Tue,Wed\nAna,7,2,3\nZoë,4,5,6\n",
        "| | Mon | Tue | Wed |\n|---|---|---|---|\n| Ana | 7 | 2 | 3 |\n| Zoë | 4 | 5 | 6 |\n",
    ];
    for declaration in [NAMED, r#"Ints("1..2, 0..2")"#, r#"Ints("_, _")"#] {
        assert_all_read(declaration, &tables, GRID);
    }
    assert_all_read(r#"Ints("_, _")"#, &[",0,1,2\n0,7,2,3\n1,4,5,6\n"], GRID);
}

#[test]
fn labels_decide_the_order() {
    let tables = [",Wed,mon,Tue\nZoë,6,4,5\nAna,3,7,2\n", ",Ana,Zoë\nMon,7,4\nTue,2,5\nWed,3,6\n"];
    assert_all_read(NAMED, &tables, GRID);
    assert_all_read(r#"Ints("Room, Room")"#, &[",102,101\n101,2,1\n102,4,3\n"], "[[1,2],[3,4]]");
}

#[test]
fn every_encoding_gives_the_same() {
    let text = "\u{feff}\tMon\tTue\tWed\r\nAna\t7\t2\t3\r\nZoë\t4\t5\t6\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let legacy = text.chars().skip(1).map(|c| c as u8).collect();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), legacy] {
        assert_eq!(constant(table(NAMED, bytes)), GRID);
    }
}

#[test]
fn a_file_that_is_not_unicode_gets_a_warning() {
    for bytes in [&b"Ana\nJos\xE9"[..], b"Zo\xC3\xAB\nJos\xFF"] {
        let found = warnings("Names", bytes);
        assert!(found.contains("t.csv:2:4") && found.contains("Windows-1252"), "{found}");
    }
    // It explains why a name is not found.
    let damaged = table(r#"Ints("Who")"#, b"Zo\xC3\xAB,1\nAn\xFF,2");
    assert_refused(damaged, &["`ZoÃ«`", "t.csv:2:3", "Windows-1252"]);
}

#[test]
fn a_warning_is_shown_beside_an_error() {
    let phrases = ["wrong shape", "`TBD` was taken for the heading"];
    assert_refused(table(r#"Ints("1..3")"#, "TBD\n4\n3"), &phrases);
    let elsewhere = model(r#"params: {"p": Ints("_")}, vars: {"x": Int("1..p[3]")}"#);
    assert_refused(elsewhere.table("p", "t.csv", "TBD\n4\n3"), &["m.ron:1", phrases[1]]);
}

#[test]
fn a_list_is_a_row_or_a_column() {
    let tables = [
        "8,9",
        "8\n9\n",
        "cost\n8\n9\n",
        "What it costs\n\neuros\n8\n9\n",
        "Ana,8\nZoë,9\n",
        "Ana,Zoë\n8,9\n",
        "who,euros\nAna,8\nZoë,9\n",
        "who,age,cost\nAna,30,8\nZoë,31,9\n",
        "who,town,cost,remark\nAna,Ayr,8,\nZoë,Ely,9,late\n",
        "cost,8,9\n",
        "age,cost,who\n30,8,Ana\n31,9,Zoë\n",
        "who,Ana,Zoë\nage,30,31\ncost,8,9\n",
    ];
    for declaration in [r#"Ints("Who")"#, r#"Ints("_")"#, r#"Ints("0..1")"#] {
        assert_all_read(declaration, &tables, "[8,9]");
    }
    let tables = ["a,b\n1,2", "Prices\n\na,1\nb,2\n\nDraft", "Costs\na,1\nb,2"];
    assert_all_read(r#"Ints("_")"#, &tables, "[1,2]");
}

#[test]
fn every_kind_of_parameter_can_come_from_a_table() {
    assert_all_read("Int", &["5\n", "cost\n5\n", "cost;5"], "5");
    assert_all_read(r#"Bools("_")"#, &["TRUE,false", "1\n0", "open\nyes\nno"], "[true,false]");
    assert_all_read("Set", &["3,1,3"], "[1,3]");
    assert_all_read(r#"Sets("Who")"#, &["Days off\nZoë\nAna,2,1\n"], "[[1,2],[]]");
    assert_all_read(r#"Sets("_")"#, &["1,2\n3\n"], "[[1,2],[3]]");
    let days = ["Wed,Mon", "Zoë,Mon\nAna,Wed", "who,day\nAna,Wed\nZoë,Mon"];
    assert_all_read(r#"Ints("Who", "Day")"#, &days, r#"["Wed","Mon"]"#);
    assert_all_read(r#"Ints("_", "Day")"#, &["Wed\nMon", "day\nWed\nMon"], r#"["Wed","Mon"]"#);
    let partners = ["Zoë,Ana", "Ana,Zoë\nZoë,Ana"];
    assert_all_read(r#"Ints("Who", "Who")"#, &partners, r#"["Zoë","Ana"]"#);
    let names = ["a b,c", "a b\nc\n", "Title\nid;Cost\n1;a b\n2;c\n"];
    assert_all_read("Names", &names, r#"["a b","c"]"#);
}

#[test]
fn a_doubtful_table_is_refused_with_its_cause() {
    let (any, list) = (r#"Ints("_, _")"#, r#"Ints("_")"#);
    let cases: &[(&str, &str, &[&str])] = &[
        (list, "Item,cost\ntent,5\nstove,3\nGrand Total,8", &["t.csv:4:1", "row of totals"]),
        (list, "Item;cost\nZelt;5\nHerd;3\nSumme:;9", &["t.csv:4:1", "row of totals"]),
        (list, "Item,cost\ntent,5\nstove,3\n\n,8", &["t.csv:5:1", "row of totals"]),
        (list, "a,b,合計\n5,3,8", &["t.csv:1:5", "column of totals"]),
        (any, ",x,y,Total général\na,1,2,3\nb,3,4,7", &["t.csv:1:6", "column of totals"]),
        ("Names", "cost,kg\ntent,5\nstove,3\nИтого,8", &["t.csv:4:1", "row of totals"]),
        ("Names", "cost,kg\n,5\n,2\n", &["t.csv:3:1", "empty cell"]),
        ("Names", "kg,cost\n5,\n2,\n", &["t.csv:3:3", "should be one of `cost`"]),
        (r#"Ints("Who")"#, "Who,cost\n", &["t.csv:1:5", "0 rows"]),
        ("Names", "cost\nrope, long\npegs, steel", &["t.csv:2:7", "past the last column"]),
        (list, "Item,cost\ntent,5\nstove,3,50", &["t.csv:3:9", "past the last column"]),
        (list, "Item,cost\ntent,5\nsleeping bag,", &["t.csv:3:1", "has no values"]),
        (list, "Item,cost\ntent,TBD\nstove,3", &["t.csv:2:6", "`TBD`"]),
        (list, "cost\nTBD\n4\n3", &["t.csv:2:1", "`TBD`"]),
        (list, "cost\n5\n\"\"\n3", &["t.csv:3:1", "empty cell"]),
        (list, "cost\n3,5\n4,0", &["t.csv:2:1", "not a whole number"]),
        (list, "cost\n1,200\n900", &["t.csv:2:1", "ambiguous"]),
        (NAMED, "1,2,3\n4,,6", &["t.csv:2:3", "empty cell"]),
        (NAMED, "1,2,3\n4,5", &["t.csv:2:4", "empty cell"]),
        (NAMED, "1,2,3\n4,5.5,6", &["t.csv:2:3", "not a whole number"]),
        (NAMED, "1;2;3\n4;1,000;6", &["t.csv:2:3", "ambiguous"]),
        (NAMED, "1,2,3\n4,5,6\n7,8,9", &["t.csv:3:1", "3 rows and 3 columns", "2 × 3"]),
        (NAMED, "1,2\n3,4\n5,6", &["3 rows and 2 columns"]),
        (NAMED, "Mon,Tus,Wed\n1,2,3\n4,5,6", &["t.csv:1:5", "did you mean `Tue`"]),
        (NAMED, "Ana,1,2,3\nAna,4,5,6", &["`Ana` is given twice"]),
        (NAMED, "Ana,1,2,3", &["nothing for `Zoë`"]),
        (NAMED, "1,2,3\n4,\"5,6", &["never closed"]),
        (NAMED, "\n", &["no values"]),
        (NAMED, "PK\x03\x04", &["workbook"]),
        (any, "a,1,2\nb,3,4\nTotal,4,6", &["t.csv:3:1", "total"]),
        (any, "1,x\n3,4", &["t.csv:1:3", "`x`"]),
        (any, "x,2\n3,4", &["t.csv:1:1", "`x`"]),
        (any, "1,2\nx,4", &["t.csv:2:1", "`x`"]),
        (list, "n/a\n1\n2", &["t.csv:1:1", "not an integer"]),
        (list, "1\n2\nthree", &["t.csv:3:1", "not an integer"]),
        (list, "who,cost,note\nAna,,x\nZoë,9,y", &["t.csv:2:5", "empty cell"]),
        (r#"Ints("_", "Day")"#, "Sunday\nMon\nTue", &["t.csv:1:1", "if it is a heading"]),
        (list, "1,,3", &["t.csv:1:3", "empty cell"]),
        (list, "a,b,c\n1,,3", &["t.csv:2:3", "empty cell"]),
        (list, "a,b,c\n1,x,3", &["t.csv:2:3", "`x`"]),
        (list, "a,b,c\n1,2,", &["t.csv:2:5", "empty cell"]),
        (list, "a,1\nb,2\nc,", &["t.csv:3:1", "`c` has no values"]),
        (list, "a,\nb,2\nc,3", &["t.csv:1:1", "`a` has no values"]),
        (any, "a,b,c\n1,,3\n4,,6", &["t.csv:2:3", "empty cell"]),
        (any, ",x,y\na,,\nb,1,2", &["t.csv:2:3", "empty cell"]),
        (any, "a,1,2\nb,3,4\nc,,", &["t.csv:3:1", "`c` has no values"]),
        (r#"Sets("_")"#, "a,\nb,2\nc,3", &["t.csv:1:1", "`a` has no values"]),
        (r#"Bools("_")"#, "ture\nfalse", &["t.csv:1:1", "neither true nor false"]),
        (list, "1,2\n3,4", &["2 rows and 2 columns"]),
        (r#"Ints("_", "0..5")"#, "1,6", &["t.csv:1:3", "outside the domain"]),
    ];
    for &(declaration, contents, phrases) in cases {
        assert_refused(table(declaration, contents), phrases);
    }
}

fn warnings(declaration: &str, contents: impl Into<Vec<u8>>) -> String {
    let program = load(table(declaration, contents));
    let of_table = program.warnings().iter().filter(|warning| warning.file() == Some("t.csv"));
    of_table.map(|warning| warning.to_string()).collect()
}

#[test]
fn a_plain_table_is_read_without_a_warning() {
    let (any, list) = (r#"Ints("_, _")"#, r#"Ints("_")"#);
    let cases = [
        (list, "cost\n3,0\n4,0\n", "[3,4]"),
        (list, "Our costs\n\ncost\n1 200\n900\n\nSource: our books\n", "[1200,900]"),
        (list, "Item;cost\na;1,234,567\nb;1 200 000\n", "[1234567,1200000]"),
        (list, "Item,cost\n10 Downing St,5\n\"Ayr, 2\",7\n", "[5,7]"),
        (list, "Item,Cost (EUR),kg\r\r\na,5,1\r\r\nb,7,1\r\r\n", "[5,7]"),
        (list, "cost\r\n5\r\n7\r\n\r\n", "[5,7]"),
        (list, "cost\n", "[]"),
        (list, "Item,cost\n", "[]"),
        (any, "Item,Mon,Tue\n", "[]"),
        ("Names", "cost\n", "[]"),
        ("Names", "kg,cost\n", "[]"),
        (list, "1,2,3", "[1,2,3]"),
        (list, "# saved by a script, version 2\ncost\n5\n7\n", "[5,7]"),
        ("Int", "n,4\ncost,5\n", "5"),
        (any, "Costs,,\n,,\n,x,y\na,1,2\nb,4,5\n,,\nSaved,2026-01-31,\n", "[[1,2],[4,5]]"),
        (r#"Sets("Who")"#, "Who,day 1,day 2\nAna,1,2\nZoë,3,\n", "[[1,2],[3]]"),
        ("Names", "cost\n\"nuts, small\"\nbolts; long\n", r#"["nuts, small","bolts; long"]"#),
        ("Names", "cost,kg\na,5\nb,3\n\nSource: stock list\n", r#"["a","b"]"#),
        ("Names", "cost;town\nLee, J;Ayr\nLi, K;Ely\n\nDraft\n", r#"["Lee, J","Li, K"]"#),
    ];
    for (declaration, contents, expected) in cases {
        assert_all_read(declaration, &[contents], expected);
        assert_eq!(warnings(declaration, contents), "", "{contents:?}");
    }
}

#[test]
fn a_doubtful_reading_says_what_was_taken_from_where() {
    let (any, list) = (r#"Ints("_, _")"#, r#"Ints("_")"#);
    let cases = [
        (any, ",2023,2024\nx,1,2\ny,4,5", "[[1,2],[4,5]]", "1:2", "taken for labels"),
        (any, "Item,2023,2024\nx,1,2\ny,4,5", "[[1,2],[4,5]]", "1:6", "taken for labels"),
        (any, "2023,2024\n1,2", "[[2023,2024],[1,2]]", "1:1", "years"),
        (any, "1,2\n3,4\n4,6", "[[1,2],[3,4],[4,6]]", "3:1", "sum of the others"),
        (list, "a,5\nb,3\nall,8", "[5,3,8]", "3:1", "sum of the others"),
        (list, "Shell,5\nTotal,3\nBP,9", "[5,3,9]", "2:1", "may hold totals"),
        (list, "who,max_cost\na,5\nb,3", "[5,3]", "1:5", "`max_cost` was taken for the heading"),
        (list, "TBD\n4\n3", "[4,3]", "1:1", "`TBD` was taken for the heading"),
        (list, "cost\n5\n\n3\n4", "[5,3,4]", "3:1", "empty row"),
        (list, "cost\n1 200", "[1,200]", "2:1", "separate cells"),
        (list, "who,cost,kg\na,5,1\nb,2", "[5,2]", "3:1", "shorter than the header"),
        (list, "a,5\nb,3\nSource: our books", "[5,3]", "3:1", "taken for a note"),
        (r#"Sets("Who")"#, "Who,Day,Kg\nAna,1,2\nZoë,3,4", "[[1,2],[3,4]]", "1:9", "`Kg`"),
        ("Names", "cost,kg\n", r#"["kg"]"#, "1:6", "if these are headings"),
        ("Names", "Name\na\nb", r#"["Name","a","b"]"#, "1:1", "if it is a heading"),
        ("Names", "cost,kg\na,5\n,3\nb,1", r#"["a","b"]"#, "3:1", "empty cell"),
    ];
    for (declaration, contents, expected, place, phrase) in cases {
        assert_all_read(declaration, &[contents], expected);
        let found = warnings(declaration, contents);
        assert!(found.contains(&format!("t.csv:{place}\n")), "{contents:?}:\n{found}");
        assert!(found.contains(phrase), "{contents:?}:\n{found}");
    }
}
