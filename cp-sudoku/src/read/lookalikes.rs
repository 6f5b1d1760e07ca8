//! Characters that stand in for ASCII ones, and those that only style the text.

/// Replaces each character that only looks like an ASCII one.
pub(super) fn plain_characters(text: &str) -> String {
    if !text.contains(|c: char| !matches!(c, ' '..='[' | ']'..='~' | '\t')) {
        return text.to_owned();
    }
    let mut text = text.replace("\\hline", "").replace("\\\\", "").replace("\\\"", " \"");
    while let Some((before, rest)) = text.split_once("\x1b[") {
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        text = before.to_owned() + after.strip_prefix('m').unwrap_or(after);
    }
    let plain = |c: char| match c {
        '\u{FEFF}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{1A}' | '\u{C}' => None,
        '\u{FE0F}' | '\u{20E3}' => None,
        '！'..='～' => char::from_u32(c as u32 - '！' as u32 + '!' as u32),
        '٠'..='٩' | '۰'..='۹' => char::from_digit(c as u32 & 0xF, 10),
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '¦' => Some('|'),
        '─'..='╿' => Some('='),
        '‐'..='―' | '−' => Some('-'),
        '·' | '•' | '∙' | '⋅' | '・' | '□' | '■' | '▢' | '☐' | '⬜' | '○' | '〇' | '◦' | '。' => {
            Some('.')
        }
        '×' => Some('x'),
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' | '`' => Some('\''),
        '\t' => Some('\t'),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    };
    // Word processors turn three dots into one character.
    text.replace('…', "...").chars().filter_map(plain).collect()
}
