//! One 9×9 puzzle, written in the ways in which people write them.

use cp_sudoku::{Grid, ReadError, Reader};

pub const INKALA: &str =
    "800000000003600000070090200050007000000045700000100030001000068008500010090000400";

pub const SOLVED: &str =
    "812753649943682175675491283154237896369845721287169534521974368438526917796318452";

/// Each puzzle on a line, or its error.
pub fn read(input: impl AsRef<[u8]>) -> Vec<Result<String, ReadError>> {
    Reader::new(input.as_ref()).map(|found| Ok(found?.grid.to_string())).collect()
}

/// Forms in which a line holds a row. `N` stands for the row's number and `R` for its cells.
/// The columns are: before, each row, between cells, the blank, after.
const BY_ROW: &[[&str; 5]] = &[
    ["", "R\n", "", ".", ""],
    ["Grid 01\r\n", "R\r\n", "", "0", ""],
    ["#A Someone\n#B 03-12-2006\n[Puzzle]\n", "R\r", "", ".", ""],
    ["9\n", "R\n", " ", "0", ""],
    ["", "R\n\n", " ", "_", ""],
    ["", "R\n", " ", "-", ""],
    ["", "R\n", "", "*", ""],
    ["", "R\n", "", "x", ""],
    ["", "R\n", " ", "#", ""],
    ["", "R\n", " ", "·", ""],
    ["", "R\n", " ", "2589", ""],
    ["Help, since 2024-01-05!\n```\n", "| R |\n", " | ", " ", "```\nThanks\n"],
    ["", "Row N: R\n", " ", "0", ""],
    ["\u{FEFF}sep=;\n", "R\n", ";", "", ""],
    ["", "R\n", "\t", "", ""],
    ["My puzzle,,,,,,,,\n", "R\n", ",", "", ""],
    [",A,B,C,D,E,F,G,H,I\n", "N,R\n", ",", "", ""],
    [
        "\"\",\"A\",\"B\",\"C\",\"D\",\"E\",\"F\",\"G\",\"H\",\"I\"\n",
        "\"N\",\"R\"\n",
        "\",\"",
        "",
        "",
    ],
    ["c1,c2,c3,c4,c5,c6,c7,c8,c9\n", "R\n", ",", "0", ""],
    ["     [,1] [,2] [,3] [,4] [,5] [,6] [,7] [,8] [,9]\n", " [N,]   R\n", "    ", "0", ""],
    ["{\"id\": 12, \"board\": [", "[R],", ",", "null", "]}"],
    ["board = [", "['R'],\n", "', '", ".", "]"],
    ["int grid[9][9] = {\n", "  {R},\n", ", ", "-1", "};"],
    ["A = [", "R; ", " ", "0", "];"],
    ["puzzle:\n", "  - \"R\"\n", "", ".", ""],
    ["", "R \\\\ \\hline\n", " & ", " ", ""],
    ["<table>", "<tr><td>R</td></tr>", "</td><td>", "&nbsp;", "</table>"],
    ["<?xml version=\"1.0\"?>\n<sudoku>\n", "<row>R</row>\n", "", ".", "</sudoku>"],
];

/// Forms in which a line holds the puzzle, which is `P`.
const BY_LINE: &[&str] = &[
    "P",
    "# Hard ones\nP  ED=11.9/1.2/1.2\n",
    "12) P;Hard;2020-01-01\n",
    "https://example.org/play?s=P&d=3\n",
    "<opensudoku><game data=\"P\"/></opensudoku>",
    "{\"puzzle\": \"P\", \"rating\": 3.5}",
];

pub fn written(puzzle: &Grid) -> Vec<String> {
    let by_row = BY_ROW.iter().map(|[before, each, between, blank, after]| {
        let cell = |&value: &u8| if value == 0 { blank.to_string() } else { value.to_string() };
        let rows = (1..).zip(puzzle.rows()).map(|(number, row)| {
            let cells = row.iter().map(cell).collect::<Vec<_>>().join(between);
            let (start, end) = each.rsplit_once('R').unwrap();
            format!("{}{cells}{end}", start.replace('N', &number.to_string()))
        });
        format!("{before}{}{after}", rows.collect::<String>())
    });
    let by_line = BY_LINE.iter().map(|form| form.replace('P', &puzzle.to_string()));
    by_row.chain(by_line).collect()
}

/// The lines that the warnings name.
pub fn warned(input: impl AsRef<[u8]>) -> Vec<usize> {
    let mut reader = Reader::new(input.as_ref());
    reader.by_ref().for_each(drop);
    reader.take_warnings().iter().map(|warning| warning.line).collect()
}

/// The one error that the input gives, and nothing else.
#[track_caller]
pub fn refusal(input: &str) -> ReadError {
    match &read(input)[..] {
        [Err(error)] => error.clone(),
        other => panic!("{input}\n{other:?}"),
    }
}
