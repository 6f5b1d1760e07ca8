//! NumPy files.

use cp_sudoku::Grid;

use crate::forms::{INKALA, read};

/// 0 to 9 in float16.
const HALVES: [u16; 10] =
    [0, 0x3C00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x4700, 0x4800, 0x4880];

pub fn file(kind: &str, order: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    let mut bytes = b"\x93NUMPY\x01\x00".to_vec();
    bytes.extend((header.len() as u16).to_le_bytes().into_iter().chain(header.bytes()).chain(data));
    bytes
}

#[test]
fn any_number_type_and_either_order_is_read() {
    let puzzle: Grid = INKALA.parse().unwrap();
    let cells = || puzzle.cells().iter().copied();
    let by_column = (0..81).map(|at| puzzle.cells()[at % 9 * 9 + at / 9]);
    for (bytes, count) in [
        (file("<i8", "False", "9, 9", cells().flat_map(|v| i64::from(v).to_le_bytes())), 1),
        (file(">f4", "False", "9, 9", cells().flat_map(|v| f32::from(v).to_be_bytes())), 1),
        (
            file(
                "<f2",
                "False",
                "9, 9",
                cells().flat_map(|v| HALVES[usize::from(v)].to_le_bytes()),
            ),
            1,
        ),
        (file("|u1", "False", "2, 9, 9", cells().chain(cells())), 2),
        (file("|u1", "True", "2, 9, 9", by_column.flat_map(|v| [v, v])), 2),
    ] {
        assert_eq!(read(bytes), vec![Ok(puzzle.to_string()); count]);
    }
}

#[test]
fn a_faulty_array_is_refused_with_the_cause() {
    for (bytes, cause) in [
        (file("|u1", "False", "9, 8", [0; 72]), "shape is (9, 8)"),
        (file("|u1", "False", "9, 9", [0; 80]), "cut short"),
        (file("|u1", "False", "9, 9", [10; 81]), "r1c1 holds 10"),
        (file("|O", "False", "9, 9", []), "save it as integers"),
        (file("<i8", "True", "999999999999, 9, 9", []), "too large"),
    ] {
        let [Err(error)] = &read(bytes)[..] else { panic!("{cause}") };
        assert!(error.cause.contains(cause), "{error}");
    }
}
