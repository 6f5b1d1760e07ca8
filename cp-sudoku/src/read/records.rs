//! Lists and tables with a puzzle on each line. A row that has lost its puzzle keeps its place.
//!
//! Every line waits here until a puzzle accounts for it. Those that are left over are held against
//! the puzzles' lines around them: one of the same shape is an error, and other text a warning.

use std::collections::VecDeque;

use super::names::{Role, plain, quoted};
use super::results::Results;
use super::stated;
use super::symbols::{is_blank, is_blank_word};
use super::{Found, ReadError};

/// More lines than a block holds back, so that only those which it has given up on are judged.
const MAX_WAITING: usize = 8192;
/// The cells of the smallest puzzle.
const MIN_CELLS: usize = 16;

type Line = (usize, String);

/// A line that holds a whole puzzle.
#[derive(Default)]
struct Record {
    line: usize,
    /// `None` if the line is not a table's row.
    separator: Option<char>,
    fields: Vec<String>,
    /// The puzzle's field.
    column: usize,
    /// What leads up to the puzzle, such as `<game data="`.
    lead: Option<String>,
    is_full: bool,
}

#[derive(Default)]
pub(super) struct Records {
    waiting: VecDeque<Line>,
    /// The faults that were found in the waiting lines.
    faults: Vec<ReadError>,
    previous: Option<Record>,
    header: Vec<String>,
    /// Two puzzles have stood on consecutive lines, so text between others is not their title.
    is_dense: bool,
    /// Warnings that count only if the list turns out to be dense.
    doubts: Vec<ReadError>,
}

impl Records {
    /// Whether a line of bare cells needs no judging.
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty()
            && self.doubts.is_empty()
            && self.previous.as_ref().is_none_or(|record| record.separator.is_none())
    }

    /// Notes lines of bare cells that went past, up to this one.
    pub fn pass_plain(&mut self, count: usize, line: usize) {
        self.is_dense |= count > 1 || self.previous.as_ref().is_some_and(|r| r.line + 1 == line);
        self.previous = Some(Record { line, ..Record::default() });
    }

    /// Takes a line, and gives any errors that cannot wait longer.
    pub fn push(&mut self, number: usize, text: String, results: &mut Results) -> Vec<ReadError> {
        self.waiting.push_back((number, text));
        match self.waiting.get(MAX_WAITING) {
            Some(_) => self.judge(self.waiting[MAX_WAITING / 2].0, None, results),
            None => Vec::new(),
        }
    }

    /// Holds a fault of some rows until they are judged.
    pub fn hold(&mut self, fault: ReadError) {
        self.faults.push(fault);
    }

    /// Ends the list, and gives the errors in its last lines.
    pub fn finish(&mut self, results: &mut Results) -> Vec<ReadError> {
        let errors = self.judge(usize::MAX, None, results);
        *self = Self::default();
        errors
    }

    /// Accounts for the lines up to `last`. Gives the errors before what was `found` there, which
    /// becomes an error itself if it stands in the wrong column, or under a rule that is not ours.
    pub fn account(
        &mut self,
        found: &mut Vec<Found>,
        (first, last): (usize, usize),
        results: &mut Results,
    ) -> Vec<ReadError> {
        let own = self.waiting.iter().find(|(number, _)| *number >= first);
        let Some((_, text)) = own.filter(|(number, _)| *number == first) else {
            return self.judge(first, None, results);
        };
        let mut record = (first == last).then(|| Record::new(first, text, found)).flatten();
        if record.is_none() && self.previous.as_ref().is_some_and(|r| r.separator.is_none()) {
            // The text before a grid of rows is its title.
            self.previous = None;
        }
        if let (None, Some(record)) = (&self.previous, &record) {
            self.find_header(record);
        }
        if let Some(record) = &mut record {
            self.check_columns(record, found, results);
        }
        let errors = self.judge(first, record.as_ref(), results);
        while self.take_before(last + 1).is_some() {}
        self.is_dense |=
            record.is_some() && self.previous.as_ref().is_some_and(|r| r.line + 1 == first);
        if self.is_dense {
            self.doubts.drain(..).for_each(|doubt| results.warn(doubt));
        }
        self.previous = record;
        errors
    }

    fn take_before(&mut self, end: usize) -> Option<Line> {
        (self.waiting.front()?.0 < end).then(|| self.waiting.pop_front())?
    }

    /// Looks for a header above the first record. The lines before it are titles.
    fn find_header(&mut self, record: &Record) {
        let above = self.waiting.iter().take_while(|(number, _)| *number < record.line);
        let rows: Vec<Vec<String>> = above.map(|(_, text)| split(text, record.separator)).collect();
        let is_as_wide = |row: &[String]| {
            (record.fields.len().saturating_sub(1).max(record.column + 1)..).contains(&row.len())
        };
        let names_puzzle = |row: &Vec<String>| {
            is_as_wide(row) && row.iter().any(|name| Role::of(name) == Role::Puzzle)
        };
        let has_only_names = |row: &Vec<String>| {
            row.len() > 1
                && is_as_wide(row)
                && kind(&row[record.column]) == Kind::Word
                && row.iter().all(|name| matches!(kind(name), Kind::Word | Kind::Empty))
        };
        let at =
            (rows.iter().rposition(names_puzzle)).or_else(|| rows.iter().position(has_only_names));
        self.header = at.map(|at| rows[at].clone()).unwrap_or_default();
        if let Some(at) = at {
            self.is_dense |= self.waiting[at].0 + 1 == record.line;
            self.waiting.drain(..=at);
        }
    }

    fn check_columns(&self, record: &mut Record, found: &mut Vec<Found>, results: &mut Results) {
        if record.separator.is_none() {
            return;
        }
        let at = |cause| ReadError::new(record.line, 1, cause);
        let previous = self.previous.as_ref().filter(|other| other.separator == record.separator);
        let role = |column: usize| self.header.get(column).map(|name| Role::of(name));
        let named = (0..self.header.len()).find(|&column| role(column) == Some(Role::Puzzle));
        let is_answer = role(record.column) == Some(Role::Answer);
        let expected = match previous {
            _ if is_answer && named.is_some() => named,
            Some(previous) if record.is_full => Some(previous.column),
            _ if record.is_full && role(record.column) != Some(Role::Puzzle) => {
                record.fields.iter().position(|field| kind(field) == Kind::Mangled)
            }
            _ => None,
        };
        if let Some(column) = expected.filter(|&c| c != record.column && c < record.fields.len()) {
            *found = vec![Err(at(no_puzzle(&record.fields[column])))];
            (record.column, record.is_full) = (column, false);
        } else if let Some(previous) = previous.filter(|p| p.is_full && p.column != record.column) {
            let cause = "this full grid is read as a puzzle, though the next row has its puzzle \
                         in another column";
            results.warn(ReadError::new(previous.line, 1, cause));
        }
        let fields = self.header.iter().zip(&record.fields);
        let statements: Vec<_> =
            fields.flat_map(|(name, value)| stated::of_field(name, value, at)).collect();
        *found = results.under(&statements, std::mem::take(found));
    }

    /// The errors in the lines before `end`, in order.
    fn judge(
        &mut self,
        end: usize,
        next: Option<&Record>,
        results: &mut Results,
    ) -> Vec<ReadError> {
        let (mut errors, later): (Vec<_>, _) = self.faults.drain(..).partition(|f| f.line < end);
        self.faults = later;
        while let Some((number, text)) = self.take_before(end) {
            let fault = errors.iter().position(|fault| fault.line == number);
            let at = |cause| ReadError::new(number, 1, cause);
            stated::of_title(&text).into_iter().for_each(|cause| results.warn(at(cause)));
            match (self.verdict(&text, next), fault) {
                (Verdict::Lost(field), None) => errors.push(at(no_puzzle(&field))),
                (Verdict::Lost(field), Some(fault)) if field.len() < MIN_CELLS => {
                    errors[fault] = at(no_puzzle(&field));
                }
                (Verdict::Odd, None) if self.is_dense => results.warn(at(passed_over(&text))),
                (Verdict::Odd, None) if self.doubts.len() < MAX_WAITING => {
                    self.doubts.push(at(passed_over(&text)));
                }
                (Verdict::Stray, None) => results.warn(at(passed_over(&text))),
                _ => {}
            }
        }
        errors.sort_by_key(|error| error.line);
        errors
    }

    fn verdict(&self, text: &str, next: Option<&Record>) -> Verdict {
        let (text, previous) = (text.trim_matches([' ', '\u{FEFF}']), self.previous.as_ref());
        let is_table = |record: &&Record| record.separator.is_some();
        let Some(record) = previous.filter(is_table).or(next).or(previous) else {
            return Verdict::Harmless;
        };
        let fields = split(text, record.separator);
        let own = fields.get(record.column).map_or("", String::as_str);
        let has_begun = previous.is_some() || !self.header.is_empty();
        let is_between = previous.is_some() && next.is_some();
        let is_empty_string =
            fields.iter().all(String::is_empty) && text.matches(['"', '\'']).count() == 2;
        let is_mangled = kind(own) == Kind::Mangled || is_empty_string;
        if !is_mangled && text.starts_with(['#', '%', '/']) || fields == self.header {
            return Verdict::Harmless;
        }
        if is_mangled {
            return Verdict::Lost(own.into());
        }
        let bare = without_digits(text);
        let after_lead = |record: &Record| bare.strip_prefix(record.lead.as_ref()?);
        if let Some(rest) = previous.into_iter().chain(next).find_map(after_lead) {
            let is_word = rest.trim_start().starts_with(char::is_alphabetic);
            return if is_word { Verdict::Stray } else { Verdict::Lost(String::new()) };
        }
        if fields.iter().all(String::is_empty) {
            // In a table of one column, an empty line may be an empty row.
            let is_row = fields.len() > 1 || self.header.len() == 1;
            return match (is_row && is_between, fields.len()) {
                (false, _) => Verdict::Harmless,
                (true, 1) => Verdict::Odd,
                (true, _) => Verdict::Stray,
            };
        }
        let is_frame = !text.contains(|c: char| c.is_alphanumeric() || "?.".contains(c));
        if is_frame || text.starts_with('<') || text.ends_with(':') {
            return Verdict::Harmless;
        }
        if record.separator.is_none() {
            return if has_begun { Verdict::Odd } else { Verdict::Harmless };
        }
        let pairs = fields.iter().zip(&record.fields).map(|(a, b)| (kind(a), kind(b))).enumerate();
        let others: Vec<_> = pairs
            .filter(|&(at, (a, b))| at != record.column && a != Kind::Empty && b != Kind::Empty)
            .map(|(_, kinds)| kinds)
            .collect();
        let is_alike = !others.is_empty() && others.iter().all(|(a, b)| a == b);
        let has_id = record.column > 0 && others.first() == Some(&(Kind::Number, Kind::Number));
        // Above and below the rows, words are as likely to be a title or a note.
        let is_inside = has_begun && next.is_some() && fields.len() > 1;
        let has_figure = others.iter().any(|&(a, _)| a != Kind::Word);
        let has_key = fields.len() > 1 && own.is_empty() && record.column == 0;
        match is_alike && (is_inside || has_id || has_key || own.is_empty() && has_figure) {
            true => Verdict::Lost(own.into()),
            false if has_begun || is_alike && fields.len() > 1 => Verdict::Stray,
            false => Verdict::Harmless,
        }
    }
}

enum Verdict {
    /// A row whose puzzle is missing, with what stands in its place.
    Lost(String),
    /// Text among the rows of a table.
    Stray,
    /// Text among puzzles, which may be the title of one.
    Odd,
    Harmless,
}

impl Record {
    fn new(line: usize, text: &str, found: &[Found]) -> Option<Self> {
        let grids = || found.iter().flatten().map(|puzzle| &puzzle.grid);
        let cells = grids().map(|grid| grid.cells().len()).min().unwrap_or(2 * MIN_CELLS);
        let is_full = grids().filter(|grid| grid.is_full()).count() == found.len();
        let is_long = |field: &String| field.len() >= cells && kind(field) == Kind::Cells;
        let is_open =
            |field: &String| is_long(field) && field.contains(|c| c == '0' || is_blank(c));
        let table = ['\t', ';', ',', '|'].into_iter().filter(|&c| text.contains(c)).find_map(|c| {
            let fields = split(text, Some(c));
            let column =
                fields.iter().position(is_open).or_else(|| fields.iter().position(is_long));
            column.filter(|_| fields.len() > 1).map(|column| (Some(c), fields, column))
        });
        let (separator, fields, column) = table.unwrap_or_default();
        let is_inside = |c: char| c.is_alphanumeric() || is_blank(c);
        let word = text.split(|c| !is_inside(c)).find(|word| word.len() >= cells);
        let lead =
            word.and_then(|word| text.split_once(word)).map(|(lead, _)| without_digits(lead));
        let lead = lead.filter(|lead| {
            lead.contains(char::is_alphabetic) && lead.ends_with([':', '=', '"', '\'', '>'])
        });
        (text.len() >= cells).then_some(Self { line, separator, fields, column, lead, is_full })
    }
}

fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "").trim().to_owned()
}

/// The fields of a row, without their quotes and margins.
fn split(text: &str, separator: Option<char>) -> Vec<String> {
    let mut in_quotes = false;
    let fields = text.split(|c| {
        in_quotes ^= c == '"';
        Some(c) == separator && !in_quotes
    });
    fields.map(|field| field.trim_matches([' ', '\t', '"', '\'', '\u{FEFF}']).to_owned()).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Empty,
    Number,
    /// What a spreadsheet or a data frame leaves of a puzzle: `8E+80`, `#VALUE!` or `NaN`.
    Mangled,
    Cells,
    Word,
}

fn kind(field: &str) -> Kind {
    let is_number = field.replace(',', ".").parse::<f64>().is_ok();
    let is_error = field.starts_with('#')
        && matches!(&*plain(field), "value" | "na" | "num" | "ref" | "name" | "div0" | "null");
    let signs = field.chars().filter(|&c| c.is_alphanumeric() || is_blank(c));
    let is_in_digits = || 2 * field.matches(char::is_alphabetic).count() < signs.clone().count();
    if field.is_empty() {
        Kind::Empty
    } else if is_error || is_blank_word(field) || is_number && field.contains('+') {
        Kind::Mangled
    } else if signs.clone().count() >= MIN_CELLS && (!field.contains(' ') || is_in_digits()) {
        Kind::Cells
    } else if is_number {
        Kind::Number
    } else {
        Kind::Word
    }
}

fn no_puzzle(field: &str) -> String {
    match kind(field) {
        Kind::Empty => "this row's puzzle is empty".into(),
        Kind::Mangled if field.contains('+') => format!(
            "this row's puzzle has become the number {}; keep the column as text in the spreadsheet",
            quoted(field)
        ),
        _ => format!("this row has {} in place of a puzzle", quoted(field)),
    }
}

fn passed_over(text: &str) -> String {
    match text.trim().is_empty() {
        true => "this row is empty, and gets no answer".into(),
        false => format!("{} holds no puzzle, and gets no answer", quoted(text)),
    }
}
