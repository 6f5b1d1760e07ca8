//! What the name of a field or a column says of its value.

/// What a field holds, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Puzzle,
    Answer,
    /// A game in progress, or marks on the cells.
    State,
    Other,
}

const PUZZLES: &str = "puzzle quiz quizze sudoku grid board task given clue mission question problem \
                       input start initial unsolved";
const ANSWERS: &str = "solution solved answer";
const STATES: &str = "state progress current candidate pencil mask fixed editable";

/// In lower case, with only its letters and digits.
pub(super) fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether the word, or its singular, is one of those in the list.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| word.strip_prefix(known).is_some_and(|end| matches!(end, "" | "s")))
}

impl Role {
    pub fn of(name: &str) -> Self {
        let name = plain(name);
        let has = |list: &str| list.split(' ').any(|word| name.contains(word));
        if is_among(&name, PUZZLES) || name.contains("unsolved") {
            Self::Puzzle
        } else if has(ANSWERS) {
            Self::Answer
        } else if has(STATES) {
            Self::State
        } else {
            Self::Other
        }
    }
}

/// A user's text for a message: in quotes, short, and with its control characters escaped.
pub(super) fn quoted(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    let mut quoted = String::from('`');
    for c in text.trim().chars().take(MAX_CHARACTERS) {
        if c.is_control() { quoted.extend(c.escape_default()) } else { quoted.push(c) }
    }
    quoted + if text.trim().chars().nth(MAX_CHARACTERS).is_some() { "…`" } else { "`" }
}
