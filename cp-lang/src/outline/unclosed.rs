//! Finds the bracket that was left open, in a text that does not parse.

use super::split::{skip_blanks, token_end};

/// Where the bracket opens that lacks its partner, given that reading failed at `fault`. `None`
/// unless the text from `start` on has too few closing brackets of that kind.
pub(super) fn unclosed_bracket(text: &str, start: usize, fault: usize) -> Option<usize> {
    // Each open bracket, with the indentation of its line.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut outdented, mut indent) = (None, 0);
    let (mut at, mut last_end) = (start, start);
    let mut surplus = [0_isize; 3];
    while let Some(byte) = text.as_bytes().get(at) {
        let line_break = text[last_end..at].rfind('\n');
        indent = line_break.map_or(indent, |newline| at - last_end - newline - 1);
        if let Some(kind) = b"([{".iter().position(|opener| opener == byte) {
            surplus[kind] += 1;
            open.extend((at < fault).then_some((at, indent)));
        } else if let Some(kind) = b")]}".iter().position(|closer| closer == byte) {
            surplus[kind] -= 1;
            // A closing bracket to the left of its partner's line was meant for an outer one.
            if at < fault
                && let Some((opener, its_indent)) = open.pop()
                && line_break.is_some()
                && indent < its_indent
            {
                outdented = outdented.or(Some(opener));
            }
        }
        last_end = token_end(text, at);
        at = skip_blanks(text, last_end);
    }
    let lacks_partner = |opener: &usize| {
        let kind = b"([{".iter().position(|&byte| byte == text.as_bytes()[*opener]);
        kind.is_some_and(|kind| surplus[kind] > 0)
    };
    let innermost = open.last().map(|&(opener, _)| opener);
    let ran_to_the_end = skip_blanks(text, fault) == text.len();
    outdented.filter(|_| ran_to_the_end).into_iter().chain(innermost).find(lacks_partner)
}
