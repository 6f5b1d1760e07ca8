//! Finds where the children of a bracketed value start and end. The syntax is already checked, so
//! it is enough to step over strings and comments and to count brackets.

use super::Node;

/// The values inside a pair of brackets, each with its key if it has one.
#[derive(Clone)]
pub(crate) struct Children<'a> {
    /// What is left, up to the closing bracket.
    rest: Node<'a>,
}

impl<'a> Children<'a> {
    /// The children of `node`, if the first thing in it from `from` on is the bracket.
    pub(super) fn of(node: Node<'a>, from: usize, bracket: u8) -> Option<Self> {
        let text = &node.source.text()[..node.end];
        let open = skip_blanks(text, from);
        let rest = Node { start: open + 1, end: node.end - 1, ..node };
        (text.as_bytes().get(open) == Some(&bracket)).then_some(Self { rest })
    }

    pub fn has_keys(&self) -> bool {
        self.clone().next().is_some_and(|(key, _)| key.is_some())
    }

    /// The next key or value, and whether a colon follows it.
    fn take_one(&mut self) -> Option<(Node<'a>, bool)> {
        let text = &self.rest.source.text()[..self.rest.end];
        let start = skip_blanks(text, self.rest.start);
        let end = value_end(text, start);
        let separator = skip_blanks(text, end);
        self.rest.start = (separator + 1).min(text.len());
        let is_key = text.as_bytes().get(separator) == Some(&b':');
        (start < end).then_some((Node { start, end, ..self.rest }, is_key))
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = (Option<Node<'a>>, Node<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        match self.take_one()? {
            (key, true) => Some((Some(key), self.take_one()?.0)),
            (value, false) => Some((None, value)),
        }
    }
}

/// Where the value that starts at `start` ends.
pub(super) fn value_end(text: &str, start: usize) -> usize {
    let (mut at, mut end, mut depth) = (start, start, 0_usize);
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b',' | b':' if depth == 0 => break,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        end = token_end(text, at);
        at = skip_blanks(text, end);
    }
    end
}

/// Where the string, character literal or single character at `at` ends.
pub(super) fn token_end(text: &str, at: usize) -> usize {
    let bytes = text.as_bytes();
    match bytes[at] {
        quote @ (b'"' | b'\'') => {
            // In `'''` the second quote is the character.
            let mut end = at + 1 + usize::from(bytes[at..].starts_with(b"'''"));
            while let Some(&byte) = bytes.get(end).filter(|&&byte| byte != quote) {
                end += if byte == b'\\' { 2 } else { 1 };
            }
            (end + 1).min(text.len())
        }
        b'r' => {
            let hashes = bytes[at + 1..].iter().take_while(|&&byte| byte == b'#').count();
            let Some(inside) = text[at + 1 + hashes..].strip_prefix('"') else {
                return at + 1;
            };
            let closer = format!("\"{}", "#".repeat(hashes));
            text.len() - inside.split_once(&closer).map_or(0, |(_, after)| after.len())
        }
        0..0x80 => at + 1,
        _ => at + text[at..].chars().next().map_or(1, char::len_utf8),
    }
}

/// The first place from `at` on that is neither white space nor a comment.
pub(super) fn skip_blanks(text: &str, mut at: usize) -> usize {
    let is_blank = |c: &char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}');
    loop {
        at += match text.as_bytes()[at..] {
            [b' ' | b'\t'..=b'\r', ..] => 1,
            [b'/', b'/', ..] => text[at..].find('\n').unwrap_or(text.len() - at),
            [b'/', b'*', ..] => block_comment_length(&text.as_bytes()[at..]),
            [0x80..=0xFF, ..] => match text[at..].chars().next().filter(is_blank) {
                Some(blank) => blank.len_utf8(),
                None => return at,
            },
            _ => return at,
        };
    }
}

/// Block comments nest.
fn block_comment_length(comment: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < comment.len() {
        (at, depth) = match comment[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}
