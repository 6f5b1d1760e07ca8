//! Tables as people save them.

use cp_lang::Loader;

use crate::support::{assert_refused, constant, model};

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
    let cases: [(&str, &str, &[&str]); 33] = [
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
        (list, "a,b,c\n1,2,", &["t.csv:2:4", "empty cell"]),
        (list, "a,1\nb,2\nc,", &["t.csv:3:1", "`c` has no values"]),
        (list, "a,\nb,2\nc,3", &["t.csv:1:1", "`a` has no values"]),
        (any, "a,b,c\n1,,3\n4,,6", &["t.csv:2:3", "empty cell"]),
        (any, ",x,y\na,,\nb,1,2", &["t.csv:2:1", "`a` has no values"]),
        (any, "a,1,2\nb,3,4\nc,,", &["t.csv:3:1", "`c` has no values"]),
        (r#"Sets("_")"#, "a,\nb,2\nc,3", &["t.csv:1:1", "`a` has no values"]),
        (r#"Bools("_")"#, "ture\nfalse", &["t.csv:1:1", "neither true nor false"]),
        (list, "1,2\n3,4", &["2 rows and 2 columns"]),
        (r#"Ints("_", "0..5")"#, "1,6", &["t.csv:1:3", "outside the domain"]),
    ];
    for (declaration, contents, phrases) in cases {
        assert_refused(table(declaration, contents), phrases);
    }
}
