//! Takes the wrapping off: look-alike characters, comments, brackets and quotes.
//!
//! An innermost pair of brackets becomes a line of its own, so that JSON, Python, RON, OPL and
//! MiniZinc all reach the later stages as rows.

use super::lookalikes::plain_characters;
use super::markup::Markup;

/// A list that is still open after this many lines is no list, only a stray bracket.
const MAX_LIST_LINES: usize = 2000;

/// A line, or the part of one that counts as a line.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub line: usize,
    /// The characters before it on its line.
    pub offset: usize,
    pub text: String,
    /// It is the inside of a list, or lies between lists.
    pub in_list: bool,
    /// It is no row, though it may hold a puzzle or a label.
    pub is_aside: bool,
}

impl Piece {
    pub fn new(line: usize, offset: usize, text: String) -> Self {
        Self { line, offset, text, in_list: false, is_aside: false }
    }

    pub fn aside(line: usize, offset: usize, text: String) -> Self {
        Self { is_aside: true, ..Self::new(line, offset, text) }
    }
}

#[derive(Default)]
pub(super) struct Unwrapper {
    markup: Markup,
    in_comment: bool,
    /// The lines so far of a list in which no other has opened.
    list: Option<Vec<Piece>>,
    pieces: Vec<Piece>,
}

impl Unwrapper {
    pub fn is_idle(&self) -> bool {
        !self.in_comment && self.list.is_none() && self.markup.is_idle()
    }

    pub fn line(&mut self, number: usize, text: &str) -> Vec<Piece> {
        let text = plain_characters(text);
        if self.markup.claims(&text) {
            return self.markup.line(number, &text);
        }
        let (text, comment) = self.split_comment(&text);
        if comment.is_none() || !text.trim().is_empty() {
            self.split_lists(number, &without_cell_brackets(without_row_marks(text)));
        } else if self.list.is_none() {
            // Only its words are kept: a puzzle in a comment has been switched off.
            let words = comment.unwrap_or_default().replace(|c: char| !c.is_alphabetic(), " ");
            self.pieces.push(Piece::aside(number, 0, format!("# {words}")));
        }
        std::mem::take(&mut self.pieces)
    }

    pub fn finish(&mut self) -> Vec<Piece> {
        self.close_list();
        self.pieces.extend(self.markup.finish());
        std::mem::take(&mut self.pieces)
    }

    fn split_comment(&mut self, text: &str) -> (String, Option<String>) {
        let (mut kept, mut comment, mut rest) = (String::new(), None, text);
        loop {
            if self.in_comment {
                let end = rest.find("*/").map(|at| at + 2);
                let (inside, after) = rest.split_at(end.unwrap_or(rest.len()));
                kept.extend(inside.chars().map(|_| ' '));
                (comment, rest, self.in_comment) = (Some(inside.to_owned()), after, end.is_none());
            }
            // Not the `/*` between two rows that have stars for blanks.
            let opens =
                |at: usize| rest[..at].chars().next_back().is_none_or(|c| " \t,;".contains(c));
            let Some(at) = rest.find("/*").filter(|&at| opens(at)) else { break };
            kept += &rest[..at];
            (rest, self.in_comment) = (&rest[at..], true);
        }
        if has_hashes_for_blanks(rest) {
            return (kept + rest, comment);
        }
        let (mut previous, mut in_quotes) = (' ', false);
        for (at, c) in rest.char_indices() {
            let starts = matches!(c, '#' | '%') || rest[at..].starts_with("//");
            // "Puzzle #12: 8..." goes on after its number.
            let is_number = c == '#' && rest[at + 1..].starts_with(|c: char| c.is_ascii_digit());
            let is_number = is_number && !rest[..at].trim().is_empty();
            if starts && previous.is_whitespace() && !in_quotes && !is_number {
                return (kept + rest[..at].trim_end(), Some(rest[at..].to_owned()));
            }
            in_quotes ^= c == '"';
            previous = c;
        }
        (kept + rest, comment)
    }

    fn split_lists(&mut self, number: usize, text: &str) {
        let has_brackets = text.contains(is_bracket);
        let mut offset = 0;
        for part in text.split_inclusive(is_bracket).chain(text.is_empty().then_some("")) {
            let bracket = part.chars().next_back().filter(|&c| is_bracket(c));
            let inside = &part[..part.len() - usize::from(bracket.is_some())];
            let piece = Piece::new(number, offset, inside.to_owned());
            offset += part.chars().count();
            match &mut self.list {
                Some(list) => list.push(Piece { in_list: true, ..piece }),
                None if has_brackets && is_punctuation(inside) => {}
                None => self.push_strings(piece),
            }
            match bracket {
                Some('[' | '{' | '(') => {
                    self.release_list(true);
                    self.list = Some(Vec::new());
                }
                Some(_) if self.list.is_some() => self.close_list(),
                // The end of a list of lists is the end of a grid.
                Some(_) => self.pieces.push(Piece::aside(number, offset, "]".into())),
                None if self.list.as_ref().is_some_and(|list| list.len() > MAX_LIST_LINES) => {
                    self.release_list(false);
                }
                None => {}
            }
        }
    }

    /// Lets the open list's lines go as they are.
    fn release_list(&mut self, holds_lists: bool) {
        let list = self.list.take().unwrap_or_default();
        // Before an inner list, one line is a name or an argument; many follow a stray bracket.
        let is_aside = holds_lists && list.len() == 1;
        for piece in list.into_iter().filter(|piece| !piece.text.trim().is_empty() || !is_aside) {
            self.push_strings(Piece { is_aside, ..piece });
        }
    }

    fn close_list(&mut self) {
        let Some(list) = &mut self.list else { return };
        let is_edge = |piece: &Piece| piece.text.trim_matches([' ', '\t', '|']).is_empty();
        list.pop_if(|last| is_edge(last));
        if list.first().is_some_and(is_edge) {
            list.remove(0);
        }
        let items =
            |piece: &Piece| piece.text.split([' ', ',', '\t']).filter(|s| !s.is_empty()).count();
        let is_one_item = |piece: &Piece| {
            let item = piece.text.trim_matches([' ', '\t', ',', '"', '\'']);
            item.len() <= 3 || matches!(item, "null" | "None")
        };
        // A list printed with an item a line, or a row that was wrapped, is one line.
        let is_wrapped = list.len() < 4 && list.iter().map(items).sum::<usize>() <= crate::MAX_SIZE;
        if list.len() > 1 && (is_wrapped || list.iter().all(is_one_item)) {
            let texts: Vec<&str> = list.iter().map(|piece| piece.text.trim()).collect();
            list[0].text = texts.join(" ");
            list.truncate(1);
        }
        self.release_list(false);
    }

    /// Passes a piece on. Rows that are quoted, or parted by an escaped line end, become lines.
    fn push_strings(&mut self, piece: Piece) {
        let text = piece.text.replace("\"\"\"", "   ").replace("'''", "   ");
        let quote = if text.contains('"') { '"' } else { '\'' };
        let parts: Vec<&str> = text.split(quote).collect();
        let strings = || parts.iter().skip(1).step_by(2);
        let only_strings =
            parts.len() > 2 && parts.iter().step_by(2).all(|part| is_punctuation(part));
        let splits = (piece.in_list && only_strings && strings().all(|row| is_quoted_row(row)))
            || text.contains("\\n")
            // The fields of a record, any of which may be a puzzle or a label.
            || (piece.in_list && parts.len() > 2 && parts[2].trim_start().starts_with(':'));
        if !splits {
            return self.pieces.push(Piece { text: without_quotes(&parts), ..piece });
        }
        let mut offset = piece.offset;
        for (index, part) in parts.iter().enumerate() {
            let is_string = index % 2 == 1 || parts.len() == 1;
            for row in part.replace("\\r", "").split_terminator("\\n") {
                if is_string || !is_punctuation(row) {
                    let (text, is_aside) = (row.to_owned(), !is_string);
                    self.pieces.push(Piece { offset, text, is_aside, ..piece });
                }
            }
            offset += part.chars().count() + 1;
        }
    }
}

fn is_bracket(c: char) -> bool {
    matches!(c, '[' | ']' | '{' | '}' | '(' | ')')
}

fn is_punctuation(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || ",;+\\".contains(c))
}

fn is_quoted_row(text: &str) -> bool {
    text.len() >= 4 && !matches!(text, "null" | "None")
}

/// Joins the parts between quotes again, with an empty string as a blank.
fn without_quotes(parts: &[&str]) -> String {
    let is_empty_string = |index: usize| {
        index % 2 == 1 && index + 1 < parts.len() && matches!(parts[index], "" | " ")
    };
    let parts =
        (0..parts.len()).map(|index| if is_empty_string(index) { "." } else { parts[index] });
    parts.collect::<Vec<_>>().join(" ")
}

/// Whether the line is nine or 81 cells with `#` for a blank, and so has no comment.
fn has_hashes_for_blanks(text: &str) -> bool {
    let cells = || text.chars().filter(|c| !" \t|,".contains(*c));
    let is_row = || cells().count() == 9 && cells().filter(|&c| c == '#').count() >= 2;
    let is_whole = || cells().count() == 81 && (2..=64).contains(&text.matches('#').count());
    cells().all(|c| matches!(c, '#' | '1'..='9')) && (is_row() || is_whole())
}

/// Takes off the dash of a quoted item in YAML, and the brackets of R's `[1,]` and `[,1]`.
fn without_row_marks(text: String) -> String {
    let start = text.trim_start();
    let is_row_index = |(index, rest): (&str, &str)| {
        index[1..].parse::<u8>().is_ok() && rest.starts_with(' ') && !rest.contains([',', '['])
    };
    if start.starts_with("- \"") || start.starts_with("- '") {
        text.replacen('-', " ", 1)
    } else if start.starts_with("[,1]")
        || (start.starts_with('[') && start.split_once(",]").is_some_and(is_row_index))
    {
        text.replace(['[', ',', ']'], " ")
    } else {
        text
    }
}

/// In `[8][ ][ ]` and `[ 8 . . ][ . . . ]`, brackets are the frame of one row.
fn without_cell_brackets(text: String) -> String {
    let insides: Vec<&str> = match text.trim().strip_prefix('[').and_then(|t| t.strip_suffix(']')) {
        Some(row) if row.len() < 200 && !row.contains(',') => row.split(']').collect(),
        _ => return text,
    };
    let insides: Option<Vec<&str>> = (insides.iter().enumerate())
        .map(
            |(index, inside)| {
                if index == 0 { Some(*inside) } else { inside.trim_start().strip_prefix('[') }
            },
        )
        .map(|inside| inside.filter(|inside| !inside.contains('[')))
        .collect();
    insides
        .filter(|insides| insides.len() > 1)
        .map_or(text.clone(), |row| format!("|{}|", row.join("|")))
}
