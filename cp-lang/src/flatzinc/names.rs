//! The author's names for what MiniZinc calls `X_INTRODUCED_7_`.

use std::ops::Range;

use cp_core::Var;
use rustc_hash::FxHashMap;

use super::FlatZinc;
use crate::program::axis::element_name;

pub const INTRODUCED: &str = "X_INTRODUCED";
/// An array that takes more bytes than this keeps its name.
pub const LONGEST_SPELT_OUT: usize = 200;

/// What to write in place of introduced names. Few runs need it, so it is built on demand.
#[derive(Clone, Debug, Default)]
pub struct Glossary {
    /// The output that shows a variable, and its position there.
    elements: FxHashMap<String, (usize, usize)>,
    /// Where an array's items stand in the source.
    arrays: FxHashMap<String, Range<usize>>,
}

impl FlatZinc {
    fn glossary(&self) -> &Glossary {
        self.glossary.get_or_init(|| {
            let mut glossary = Glossary::default();
            for (output, shown) in self.shown.iter().enumerate() {
                for (position, entry) in shown.entries.iter().enumerate() {
                    let name = entry.var().map_or("", |var| self.var_name(var));
                    if name.starts_with(INTRODUCED) {
                        glossary.elements.entry(name.to_owned()).or_insert((output, position));
                    }
                }
            }
            let name = |span: &Range<usize>| self.source.text()[span.clone()].to_owned();
            glossary.arrays.extend(self.short_arrays.iter().map(|[a, b]| (name(a), b.clone())));
            glossary
        })
    }

    /// A variable as the author would write it: `total`, or `queen[3]` if it is an element of an
    /// output array. Any other goes by its [`var_name`](Self::var_name).
    pub fn var_label(&self, var: Var) -> String {
        self.in_authors_words(self.var_name(var))
    }

    /// The text with the author's names, and with short introduced arrays spelt out.
    pub(super) fn in_authors_words(&self, text: &str) -> String {
        let spelt_out = replace_words(text, |word| {
            self.glossary().arrays.get(word).map(|items| self.source.text()[items.clone()].into())
        });
        replace_words(&spelt_out, |word| {
            let &(output, position) = self.glossary().elements.get(word)?;
            Some(element_name(&self.shown[output].name, &self.shown[output].axes(), position))
        })
    }
}

fn replace_words(text: &str, replacement: impl Fn(&str) -> Option<String>) -> String {
    let ends_word = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let pieces = text.split_inclusive(ends_word).map(|piece| {
        let word = piece.trim_end_matches(ends_word);
        replacement(word).map_or_else(|| piece.to_owned(), |new| new + &piece[word.len()..])
    });
    pieces.collect()
}
