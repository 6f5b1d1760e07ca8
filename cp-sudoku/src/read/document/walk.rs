//! Finds the puzzles in data of any layout, and accounts for what stands beside them.

use super::node::{Node, Text, Value};
use super::{fpuzzles, model};
use crate::read::names::{Role, quoted};
use crate::read::results::Results;
use crate::read::stated::{self, Statement};
use crate::read::symbols::{is_blank, is_blank_word};
use crate::read::{Found, Nested, Puzzle, ReadError};
use crate::{Grid, MAX_SIZE};

/// Deeper data is refused, which bounds the stack.
const MAX_DEPTH: usize = 32;

pub(super) struct Walk<'a> {
    text: &'a Text<'a>,
    nested: Nested,
    /// A puzzle has come before, so that a record with only a solution has lost its own.
    has_found: bool,
    pub results: Results,
}

/// What a value holds.
#[derive(Default)]
struct Contents {
    found: Vec<Found>,
    /// Rules with no puzzle beside them, which belong to the record around.
    statements: Vec<Statement>,
}

impl From<Vec<Found>> for Contents {
    fn from(found: Vec<Found>) -> Self {
        Self { found, statements: Vec::new() }
    }
}

/// Gives a puzzle or an error the place of this error.
pub(super) fn move_to(found: &mut Found, place: ReadError) {
    match found {
        Ok(puzzle) => puzzle.line = place.line,
        Err(error) => (error.line, error.column) = (place.line, place.column),
    }
}

impl<'a> Walk<'a> {
    pub fn new(text: &'a Text<'a>, nested: Nested, has_found: bool) -> Self {
        Self { text, nested, has_found, results: Results::default() }
    }

    pub fn document(&mut self, node: Node) -> Vec<Found> {
        let Contents { found, statements } = self.value(node, 0);
        let refusal = statements.into_iter().find_map(|statement| match statement {
            Statement::Refusal(error) => Some(vec![Err(error)]),
            _ => None,
        });
        refusal.unwrap_or(found)
    }

    fn error(&self, node: Node, cause: impl Into<String>) -> ReadError {
        self.text.error(node.text, cause)
    }

    fn value(&mut self, node: Node, depth: usize) -> Contents {
        if depth > MAX_DEPTH {
            return vec![Err(self.error(node, "the data is nested too deeply"))].into();
        }
        match node.open() {
            Value::Scalar(text) if text.len() < 16 => Contents::default(),
            Value::Scalar(text) => self.lines(vec![(node, text)]).into(),
            Value::List(items) => match table(node, &items) {
                Some(lines) => self.lines(lines).into(),
                None => self.list(&items, depth),
            },
            Value::Record(fields) if fields.iter().any(|(key, _)| key == "vars") => {
                vec![model::read(self.text, node.text, &self.nested)].into()
            }
            Value::Record(fields) => match fpuzzles::read(self.text, &fields, &self.nested) {
                Some((found, warnings)) => {
                    warnings.into_iter().for_each(|warning| self.results.warn(warning));
                    vec![found].into()
                }
                None => self.record(node, &fields, depth),
            },
        }
    }

    /// Reads lines of cells as a text file is read, and places the results at the lines' nodes.
    fn lines(&mut self, lines: Vec<(Node, String)>) -> Vec<Found> {
        let (mut text, mut nodes) = (String::new(), Vec::new());
        for (node, line) in lines {
            nodes.extend(line.split('\n').map(|_| node));
            text.extend([&line, "\n"]);
        }
        let node = |line: usize| nodes[line.clamp(1, nodes.len()) - 1];
        let Results { ready, warnings } = self.nested.read(text);
        for ReadError { line, cause, .. } in warnings {
            self.results.warn(self.error(node(line), cause));
        }
        let place = |found: Found| match found {
            Ok(puzzle) => Ok(Puzzle { line: self.text.line(node(puzzle.line).text), ..puzzle }),
            Err(error) => Err(self.error(node(error.line), error.cause)),
        };
        ready.into_iter().map(place).collect()
    }

    /// In a list of puzzles, an item without one keeps its place.
    fn list(&mut self, items: &[Node], depth: usize) -> Contents {
        let mut each: Vec<Contents> = Vec::new();
        for &item in items {
            each.push(self.value(item, depth + 1));
            self.has_found |= each.last().is_some_and(|last| !last.found.is_empty());
        }
        let puzzles = each.iter().filter(|contents| !contents.found.is_empty()).count();
        let mut all = Contents::default();
        for (&item, Contents { found, statements }) in items.iter().zip(each) {
            if puzzles == 0 {
                all.statements.extend(statements);
            } else if !found.is_empty() {
                all.found.extend(found);
            } else if !item.is_scalar() || stated::is_off(item.text) {
                let missing = Err(self.error(item, "this item of the list holds no puzzle"));
                all.found.push(stated::apply(&statements, missing));
            } else if puzzles > 1 {
                let cause = format!("{} holds no puzzle, and gets no answer", quoted(item.text));
                self.results.warn(self.error(item, cause));
            }
        }
        all
    }

    fn record(&mut self, node: Node, fields: &[(String, Node)], depth: usize) -> Contents {
        let (mut statements, mut read, mut companions) = (Vec::new(), Vec::new(), Vec::new());
        for &(ref key, value) in fields {
            let said = stated::of_field(key, &value.to_text(), |cause| self.error(value, cause));
            let role = Role::of(key);
            if !said.is_empty() {
                statements.extend(said);
            } else if matches!(role, Role::Answer | Role::State) {
                companions.push((key, value, role));
            } else {
                let contents = self.value(value, depth + 1);
                statements.extend(contents.statements);
                read.push(Field { key, value, role, found: contents.found });
            }
        }
        let mut found = self.choose(read, &mut statements);
        if found.is_empty() {
            companions.sort_by_key(|&(.., role)| role == Role::Answer);
            found = self.fall_back(node, &companions, depth);
        }
        match found.is_empty() {
            true => Contents { found, statements },
            false => self.results.under(&statements, found).into(),
        }
    }

    /// The puzzles among what a record's fields hold.
    fn choose(&mut self, mut fields: Vec<Field>, statements: &mut Vec<Statement>) -> Vec<Found> {
        let is_named = fields.iter().any(|f| f.role == Role::Puzzle && !f.found.is_empty());
        let has_grid = fields.iter().any(|field| field.found.iter().any(Result::is_ok));
        for field in fields.iter_mut().filter(|field| field.role == Role::Other) {
            let is_sound = field.found.iter().any(Result::is_ok);
            if !is_sound
                && has_grid
                && !field.value.is_scalar()
                && stated::names_cell(field.value.text)
            {
                statements
                    .push(Statement::Refusal(self.error(field.value, stated::refusal(field.key))));
            }
            // Ids and dates may look like small puzzles, sound or not.
            let signs = field.value.text.matches(|c: char| c.is_alphanumeric() || is_blank(c));
            if (is_named || !is_sound) && signs.take(MAX_SIZE + 1).count() <= MAX_SIZE {
                field.found.clear();
            }
        }
        let grids = fields.iter().flat_map(|field| field.found.iter().flatten());
        let open: Vec<Grid> =
            grids.map(|p| &p.grid).filter(|g| !g.is_full()).take(2).cloned().collect();
        let is_faulty =
            fields.iter().any(|f| f.role == Role::Puzzle && matches!(f.found[..], [Err(_)]));
        let holding = fields.iter().filter(|field| !field.found.is_empty()).count();
        let lost = fields.iter().find(|field| field.role == Role::Puzzle && field.found.is_empty());
        let has_only_keys =
            fields.iter().all(|field| field.full_grid().is_some() || field.found.is_empty());
        if let Some(Field { key, value, .. }) = lost.filter(|_| has_only_keys) {
            let cause = format!("the field {} holds no puzzle", quoted(key));
            return vec![Err(self.error(*value, cause))];
        }
        let mut found = Vec::new();
        for field in fields {
            let at = |cause: &str| {
                self.error(field.value, format!("the field {} {cause}", quoted(field.key)))
            };
            match (field.full_grid(), &open[..]) {
                (Some(full), [puzzle]) if full.extends(puzzle) => {}
                (Some(full), [_]) if has_repeats(full) => {
                    statements.push(Statement::Refusal(
                        self.error(field.value, stated::refusal(field.key)),
                    ));
                }
                (Some(_), [_]) => {
                    self.results.warn(at("is not the puzzle's solution, and is passed over"))
                }
                (Some(_), []) if is_faulty => {}
                _ if field.found.is_empty() && field.is_suspect(holding) => {
                    self.results.warn(at("holds no puzzle, and is passed over"));
                }
                _ => found.extend(field.found),
            }
        }
        found
    }

    /// With no givens beside it, a game in progress is the puzzle. So is a solution that stands
    /// alone, which can only be meant for checking.
    fn fall_back(
        &mut self,
        record: Node,
        fields: &[(&String, Node, Role)],
        depth: usize,
    ) -> Vec<Found> {
        for &(key, value, role) in fields {
            let had_found = self.has_found;
            let found = self.value(value, depth + 1).found;
            if found.is_empty() {
                continue;
            }
            if role == Role::Answer {
                let cause = format!("the record has the field {}, but no puzzle", quoted(key));
                if had_found {
                    return vec![Err(self.error(record, cause))];
                }
                self.results.warn(self.error(value, format!("{cause}; it is read as one")));
            }
            return found;
        }
        Vec::new()
    }
}

struct Field<'a> {
    key: &'a str,
    value: Node<'a>,
    role: Role,
    found: Vec<Found>,
}

impl Field<'_> {
    /// Its grid, if it has just one, which is full.
    fn full_grid(&self) -> Option<&Grid> {
        match &self.found[..] {
            [Ok(puzzle)] if puzzle.grid.is_full() => Some(&puzzle.grid),
            _ => None,
        }
    }

    /// Whether it may matter, beside so many fields that hold puzzles: as the data of a rule that
    /// has no known name, or as a gap in a collection.
    fn is_suspect(&self, holding: usize) -> bool {
        let text = self.value.text;
        let is_table = text.starts_with('[') && text[1..].contains(['[', '{', '(']);
        holding > 0 && is_table && text.contains(|c: char| c.is_ascii_digit())
            || holding > 1 && matches!(text, "\"\"" | "null" | "[]")
    }
}

/// A map of regions has a value twice in a row, which a solution has not.
fn has_repeats(grid: &Grid) -> bool {
    grid.rows().any(|row| (1..row.len()).any(|at| row[..at].contains(&row[at])))
}

/// A list of scalars, or of rows of scalars, as the lines of a table.
fn table<'a>(list: Node<'a>, items: &[Node<'a>]) -> Option<Vec<(Node<'a>, String)>> {
    let row = |cells: &[Node]| {
        let cell = |cell: &Node| match cell.to_text().trim() {
            text if text.is_empty() || is_blank_word(text) => ".".to_owned(),
            text if text.contains([',', ';', '\n']) => format!("\"{}\"", text.replace('\n', " ")),
            text => text.to_owned(),
        };
        cells.iter().map(cell).collect::<Vec<_>>().join(",")
    };
    let is_cell = |item: &&Node| item.text.trim_matches('"').len() <= 3 || is_blank_word(item.text);
    if items.iter().all(|item| item.is_scalar())
        && 2 * items.iter().filter(is_cell).count() > items.len()
    {
        return Some(vec![(list, row(items))]);
    }
    let line = |item: Node| match item.open() {
        Value::Scalar(text) if text.trim().is_empty() => Some("\"\"".to_owned()),
        Value::Scalar(text) => Some(text),
        // A longer list of cells, or a list of rows in strings, is a puzzle of its own.
        Value::List(cells) if cells.is_empty() || cells.len() > MAX_SIZE + 2 => None,
        Value::List(cells)
            if cells.len() >= 4
                && cells.iter().all(|c| c.text.len() >= cells.len() + 2 && !is_cell(&c)) =>
        {
            None
        }
        Value::List(cells) => cells.iter().all(|cell| cell.is_scalar()).then(|| row(&cells)),
        Value::Record(_) => None,
    };
    items.iter().map(|&item| Some((item, line(item)?))).collect()
}
