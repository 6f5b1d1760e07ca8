//! Finds where a JSON or RON value ends, by its brackets, so that it can be handed to its parser.

use std::ops::Range;

/// What the first key shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// There is none so far.
    #[default]
    Lists,
    /// `{"key":`
    Json,
    /// `(key:`
    Ron,
    /// Some other language, or plain text.
    Other,
}

#[derive(Default)]
pub(super) struct Extent {
    /// The lines so far, each with a line feed.
    pub text: String,
    pub kind: Kind,
    /// The outermost values that have closed. A line may hold several.
    pub values: Vec<Range<usize>>,
    /// Where some text begins that is no part of them.
    pub stray: Option<usize>,
    brackets: Vec<u8>,
    start: usize,
    in_string: bool,
    in_comment: bool,
    /// The last byte that was neither a space nor in a comment.
    last: u8,
}

/// Whether a line may begin a value: with a bracket, or with a name and a parenthesis.
pub(super) fn may_begin(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    line.starts_with(['{', '[']) || rest.trim_start().starts_with('(') || line.trim_end() == "Model"
}

impl Extent {
    pub fn is_closed(&self) -> bool {
        self.brackets.is_empty() && !self.values.is_empty()
    }

    /// Whether two items would meet without a comma, if this line came next.
    pub fn is_broken_by(&self, line: &str) -> bool {
        let is_item = |byte: u8| byte.is_ascii_alphanumeric() || b".\"".contains(&byte);
        !(self.in_string || self.in_comment)
            && is_item(self.last)
            && line.trim_start().bytes().next().is_some_and(is_item)
    }

    /// Whether the line begins as the first did, up to its key: the next record of JSON Lines.
    pub fn is_followed_by(&self, line: &str) -> bool {
        let key = line.split_inclusive(':').next().filter(|key| key.ends_with(':'));
        key.is_some_and(|key| key.starts_with('{') && self.text.starts_with(key))
    }

    pub fn push(&mut self, line: &str) {
        let mut at = self.text.len();
        self.text.extend([line, "\n"]);
        while let Some(&byte) = self.text.as_bytes().get(at) {
            let pair = self.text.as_bytes().get(at..at + 2).unwrap_or_default();
            match (self.in_string, self.in_comment, pair) {
                (true, _, [b'\\', _]) => at += 1,
                (true, ..) => self.in_string = byte != b'"',
                (_, true, b"*/") | (_, false, b"/*") => {
                    self.in_comment = !self.in_comment;
                    at += 1;
                }
                (_, true, _) => {}
                (_, _, b"//") => return,
                _ if byte == b'#' && self.is_closed() => return,
                _ if byte.is_ascii_whitespace() => {}
                _ => self.take(byte, at),
            }
            at += 1;
        }
    }

    fn take(&mut self, byte: u8, at: usize) {
        match byte {
            b'"' => self.in_string = true,
            b'[' | b'{' | b'(' => {
                self.start = if self.is_closed() { at } else { self.start };
                self.brackets.push(byte);
            }
            b']' | b'}' | b')' if self.brackets.pop().is_some() && self.brackets.is_empty() => {
                self.values.push(self.start..at + 1);
            }
            b':' if self.kind == Kind::Lists => {
                self.kind = match (self.brackets.last(), self.last) {
                    (Some(b'{'), b'"') => Kind::Json,
                    (Some(b'('), _) => Kind::Ron,
                    _ => Kind::Other,
                }
            }
            _ => {}
        }
        if self.is_closed() && !b"]}),;".contains(&byte) {
            self.stray.get_or_insert(at);
        }
        self.last = byte;
    }
}
