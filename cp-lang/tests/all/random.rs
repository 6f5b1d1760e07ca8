//! Random expressions: the solver must find just the solutions that a direct evaluator does.

use std::collections::BTreeSet;

use crate::support::{Rng, model, rounds, solutions};

const PRICES: [i128; 3] = [2, -1, 0];
const GRID: [[i128; 2]; 2] = [[1, 3], [-2, 1]];
const PARAMS: &str = r#"params: {"price": Ints("0..2"), "grid": Ints("1..2, -1..0"), "flag": Bools("1..2")},
    data: {"price": [2, -1, 0], "grid": [[1, 3], [-2, 1]], "flag": [true, false]}"#;
const VARS: &str = r#""x": Int("-2..2"), "y": Int("{-1, 0, 1, 3}"), "z": Int("1..2"), "b": Bool"#;

/// An operator and its operands, or a name or number alone.
struct Tree(&'static str, Vec<Tree>);

/// x, y, z and b.
type Point = [i128; 4];

fn points() -> impl Iterator<Item = Point> {
    (0..80_i128).map(|n| [n % 5 - 2, [-1, 0, 1, 3][n as usize / 5 % 4], n / 20 % 2 + 1, n / 40])
}

/// Each operator with its operands: `i` for an integer, `c` for a condition, `s` for a small integer.
const INTEGERS: [(&str, &str); 18] = [
    ("+", "ii"),
    ("-", "ii"),
    ("*", "ii"),
    ("/", "ii"),
    ("%", "ii"),
    ("^", "ss"),
    ("neg", "i"),
    ("abs", "i"),
    ("sum", "iii"),
    ("min", "ii"),
    ("max", "iii"),
    ("nvalues", "iii"),
    ("count", "cc"),
    ("if", "cii"),
    ("price", "i"),
    ("grid", "ii"),
    ("choose", "iii"),
    ("loop", "i"),
];
const CONDITIONS: [(&str, &str); 19] = [
    ("==", "ii"),
    ("!=", "ii"),
    ("<", "ii"),
    ("<=", "ii"),
    (">", "ii"),
    (">=", "ii"),
    ("chain", "iii"),
    ("in", "i"),
    ("not in", "i"),
    ("not", "c"),
    ("and", "cc"),
    ("or", "cc"),
    ("->", "cc"),
    ("<->", "cc"),
    ("all", "cc"),
    ("any", "ccc"),
    ("if", "ccc"),
    ("flag", "i"),
    ("choose one", "cci"),
];

fn grow(rng: &mut Rng, sort: char, depth: usize) -> Tree {
    let (operator, operands) = match sort {
        'c' if depth == 0 => (rng.pick(&["b", "b", "b", "b", "true", "false"]), ""),
        'c' => rng.pick(&CONDITIONS),
        _ if sort == 's' || depth == 0 || rng.below(5) == 0 => {
            (rng.pick(&["x", "y", "z", "x", "y", "x", "y", "0", "1", "2"]), "")
        }
        _ if rng.below(10) == 0 => rng.pick(&CONDITIONS),
        _ => rng.pick(&INTEGERS),
    };
    Tree(operator, operands.chars().map(|sort| grow(rng, sort, depth - 1)).collect())
}

impl Tree {
    fn level(&self) -> usize {
        match self.0 {
            "if" => 0,
            "<->" => 1,
            "->" => 2,
            "or" => 3,
            "and" => 4,
            "not" => 5,
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "chain" | "in" | "not in" => 6,
            "+" | "-" => 7,
            "*" | "/" | "%" => 8,
            "neg" => 9,
            "^" => 10,
            _ => 11,
        }
    }

    /// With no more brackets than the order of binding needs.
    fn text(&self, least_level: usize) -> String {
        let (Self(operator, operands), level) = (self, self.level());
        let free = |at: usize| operands[at].text(0);
        let (same, tighter) =
            (|at: usize| operands[at].text(level), |at: usize| operands[at].text(level + 1));
        let text = match *operator {
            leaf if operands.is_empty() => leaf.to_owned(),
            "if" => format!("if {} then {} else {}", free(0), free(1), free(2)),
            "not" => format!("not {}", same(0)),
            "neg" => format!("-{}", same(0)),
            "->" | "^" => format!("{} {operator} {}", tighter(0), same(1)),
            "chain" => format!("{} <= {} < {}", tighter(0), tighter(1), tighter(2)),
            "in" | "not in" => format!("{} {operator} {{-1, 1, 2}}", tighter(0)),
            _ if level == 6 => format!("{} {operator} {}", tighter(0), tighter(1)),
            _ if level < 11 => format!("{} {operator} {}", same(0), tighter(1)),
            "price" | "flag" => format!("{operator}[{}]", free(0)),
            "grid" => format!("grid[{}, {}]", free(0), free(1)),
            "choose" | "choose one" => format!("[{}, {}][{}]", free(0), free(1), free(2)),
            "loop" => format!("sum(k * {} for k in 0..3 where k != 2)", operands[0].text(9)),
            _ => {
                format!("{operator}({})", Vec::from_iter((0..operands.len()).map(free)).join(", "))
            }
        };
        if level < least_level { format!("({text})") } else { text }
    }

    fn is_condition(&self) -> bool {
        match self.0 {
            "if" => self.1[1].is_condition() && self.1[2].is_condition(),
            "choose" => self.1[0].is_condition() && self.1[1].is_condition(),
            "b" | "true" | "false" => true,
            operator => CONDITIONS.iter().any(|condition| condition.0 == operator),
        }
    }

    fn value(&self, point: Point) -> Option<i128> {
        let value = self.value_if_defined(point);
        if self.is_condition() { value.or(Some(0)) } else { value }
    }

    fn value_if_defined(&self, point: Point) -> Option<i128> {
        let at = |index: i128, first: i128| usize::try_from(index - first).ok();
        let operand = |position: usize| self.1[position].value(point);
        match self.0 {
            "if" => return operand(if operand(0)? == 1 { 1 } else { 2 }),
            "choose" | "choose one" => return operand(at(operand(2)?, 1).filter(|&at| at < 2)?),
            _ => {}
        }
        let values = (0..self.1.len()).map(operand).collect::<Option<Vec<_>>>()?;
        Some(match (self.0, &values[..]) {
            ("x" | "y" | "z" | "b", _) => point["xyzb".find(self.0)?],
            ("true" | "false", _) => (self.0 == "true").into(),
            (number, []) => number.parse().unwrap(),
            ("+" | "sum" | "count", _) => values.iter().sum(),
            ("-", [a, b]) => a - b,
            ("*", [a, b]) => a * b,
            ("/", &[a, b]) => a.checked_div(b)?,
            ("%", &[a, b]) => a.checked_rem(b)?,
            ("^", &[a, b @ 0..=9]) => a.pow(b as u32),
            ("^", &[a, b]) => 1_i128.checked_div(a.pow(-b as u32))?,
            ("neg", [a]) => -a,
            ("abs", [a]) => a.abs(),
            ("loop", [a]) => 4 * a,
            ("min" | "and" | "all", _) => *values.iter().min()?,
            ("max" | "or" | "any", _) => *values.iter().max()?,
            ("nvalues", _) => BTreeSet::from_iter(&values).len() as i128,
            ("price", &[i]) => *PRICES.get(at(i, 0)?)?,
            ("grid", &[i, j]) => *GRID.get(at(i, 1)?)?.get(at(j, -1)?)?,
            ("flag", &[i]) => *[1, 0].get(at(i, 1)?)?,
            ("==" | "<->", [a, b]) => (a == b).into(),
            ("!=", [a, b]) => (a != b).into(),
            ("<", [a, b]) => (a < b).into(),
            ("<=" | "->", [a, b]) => (a <= b).into(),
            (">", [a, b]) => (a > b).into(),
            (">=", [a, b]) => (a >= b).into(),
            ("chain", [a, b, c]) => (a <= b && b < c).into(),
            ("in" | "not in", [a]) => ([-1, 1, 2].contains(a) == (self.0 == "in")).into(),
            ("not", [a]) => 1 - a,
            (other, _) => unreachable!("{other}"),
        })
    }

    /// Whether some part is undefined at every point, or else at any.
    fn has_undefined_part(&self, everywhere: bool) -> bool {
        let undefined = points().filter(|&point| self.value_if_defined(point).is_none()).count();
        undefined >= if everywhere { points().count() } else { 1 }
            || self.1.iter().any(|operand| operand.has_undefined_part(everywhere))
    }
}

/// Compares a model, unless it is refused with cause. `row` gives what a solution prints after `b`.
fn agrees(fields: &str, trees: &[&Tree], row: impl Fn(Point) -> Option<String>) -> bool {
    let program = match model(&format!("{PARAMS}, {fields}")).load() {
        Ok(program) => program,
        Err(faults) => {
            assert!(trees.iter().any(|tree| tree.has_undefined_part(true)), "{fields}\n{faults}");
            return false;
        }
    };
    let printed = |point @ [x, y, z, b]: Point| {
        Some(format!(r#"{{"x":{x},"y":{y},"z":{z},"b":{}{}}}"#, b == 1, row(point)?))
    };
    let mut expected: Vec<_> = points().filter_map(printed).collect();
    expected.sort();
    assert_eq!(solutions(&program), expected, "{fields}");
    true
}

fn check(mut case: impl FnMut(&mut Rng, usize) -> bool) {
    let rounds = rounds(600);
    let compared = (0..rounds).filter(|&seed| case(&mut Rng(seed), 1 + seed as usize % 3)).count();
    assert!(2 * compared as u64 > rounds, "only {compared} of {rounds} models were compared");
}

#[test]
fn conditions_have_the_evaluators_solutions() {
    check(|rng, depth| {
        let tree = grow(rng, 'c', depth + 1);
        let fields = format!(r#"vars: {{{VARS}}}, constraints: [Holds("{}")]"#, tree.text(0));
        agrees(&fields, &[&tree], |point| (tree.value(point)? == 1).then(String::new))
    });
}

#[test]
fn a_filter_keeps_the_turns_that_the_evaluator_does() {
    check(|rng, depth| {
        let tree = grow(rng, 'c', depth);
        let turns = "b in [false, true], z in 1..2, y in {-1, 0, 1, 3}, x in -2..2";
        let list = format!("[[x, y, z, 0 + b] for {turns} where {}]", tree.text(0));
        let Ok(program) = model(&format!(r#"{PARAMS}, vars: {{"kept": Let("{list}")}}"#)).load()
        else {
            assert!(tree.has_undefined_part(false), "{list}");
            return false;
        };
        let kept = Vec::from_iter(points().filter(|&point| tree.value(point) == Some(1)));
        assert_eq!(
            program.declarations()[0].evaluate(&[]).unwrap().to_string(),
            format!("{kept:?}"),
            "{list}"
        );
        true
    });
}

#[test]
fn a_let_has_the_evaluators_value_and_is_defined() {
    check(|rng, depth| {
        let tree = grow(rng, 'i', depth);
        let fields = format!(r#"vars: {{{VARS}, "e": Let("0 + {}")}}"#, tree.text(8));
        agrees(&fields, &[&tree], |point| Some(format!(r#","e":{}"#, tree.value(point)?)))
    });
}

#[test]
fn a_guarded_global_is_the_nearest_condition_for_its_arguments() {
    check(|rng, depth| {
        let [guard, a, b] = ['c', 'i', 'i'].map(|sort| grow(rng, sort, depth.min(2)));
        let [guard_text, a_text, b_text] = [&guard, &a, &b].map(|tree| tree.text(0));
        let constraint = format!(r#"If("{guard_text}", AllDifferent("{a_text}, {b_text}"))"#);
        agrees(
            &format!("vars: {{{VARS}}}, constraints: [{constraint}]"),
            &[&guard, &a, &b],
            |point| {
                (guard.value(point)? == 0 || a.value(point)? != b.value(point)?).then(String::new)
            },
        )
    });
}
