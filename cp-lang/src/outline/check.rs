//! Has the syntax checked, and words its errors.

use std::ops::Range;

use ron::Error;
use serde::de::{DeserializeSeed, IgnoredAny};

use super::Node;
use super::skim::Skim;
use super::split::{skip_blanks, value_end};
use super::unclosed::unclosed_bracket;
use crate::diagnostic::words::quote;
use crate::stop::Stop;
use crate::{Diagnostic, Source};

/// `ron` counts two for each pair of brackets, and an `All([…])` has two pairs.
const RECURSION_LIMIT: usize = 4 * 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Ron,
    Json,
}

impl<'a> Node<'a> {
    /// The one value that these bytes of the source hold.
    pub fn parse(
        source: &'a Source,
        span: Range<usize>,
        format: Format,
        stop: &Stop,
    ) -> Result<Self, Diagnostic> {
        let text = &source.text()[..span.end];
        let start = match format {
            _ if skip_blanks(text, span.start) == span.end => {
                let empty = Diagnostic::error(format!("{} is empty", quote(source.name())));
                return Err(empty.at(source, span.start..span.start));
            }
            Format::Ron => check_ron(source, span.clone(), stop)?,
            Format::Json => check_json(source, span.clone())?,
        };
        let start = skip_blanks(text, start);
        Ok(Self { source, format, start, end: value_end(text, start) })
    }

    /// The value of a source in either format. Its name says whose errors to report.
    pub fn parse_data(source: &'a Source, stop: &Stop) -> Result<Self, Diagnostic> {
        let formats = match source.name().to_lowercase().ends_with(".json") {
            true => [Format::Json, Format::Ron],
            false => [Format::Ron, Format::Json],
        };
        let [likely, other] =
            formats.map(|f| move || Self::parse(source, 0..source.text().len(), f, stop));
        likely().or_else(|fault| stop.tick(0).and_then(|()| other()).map_err(|_| fault))
    }
}

/// Gives the place at which the value starts.
fn check_json(source: &Source, span: Range<usize>) -> Result<usize, Diagnostic> {
    let text = &source.text()[span.clone()];
    let Err(error) = serde_json::from_str::<IgnoredAny>(text) else {
        return Ok(span.start);
    };
    let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = span.start + lines_before.map(str::len).sum::<usize>() + error.column().max(1) - 1;
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Err(Diagnostic::error(format!("this is not valid JSON: {cause}")).at(source, at..at))
}

/// Gives the place at which the value starts, after any `#![enable(…)]`.
fn check_ron(source: &Source, span: Range<usize>, stop: &Stop) -> Result<usize, Diagnostic> {
    let text = &source.text()[span.clone()];
    let options = ron::Options::default().with_recursion_limit(RECURSION_LIMIT);
    let mut reader = ron::Deserializer::from_str_with_options(text, &options).map_err(|error| {
        let at = span.start + skip_blanks(text, 0);
        Diagnostic::error(format!("this is not valid RON: {}", error.code)).at(source, at..at)
    })?;
    let start = span.end - reader.remainder().len();
    let Err(error) = Skim(stop).deserialize(&mut reader).and_then(|()| reader.end()) else {
        return Ok(start);
    };
    stop.tick(0)?;
    let at = span.end - reader.remainder().len();
    let fault = explain(&error, source, at);
    Err(foreign_connective(&error, source, at)
        .or_else(|| blame_opener(&error, &fault, source, start..span.end))
        .unwrap_or(fault))
}

/// MiniZinc's `/\` and `\/` get no further than this, since RON takes them for escapes.
fn foreign_connective(error: &Error, source: &Source, at: usize) -> Option<Diagnostic> {
    let (Error::InvalidEscape(_), text) = (error, source.text()) else { return None };
    let backslash = text[..at].rfind('\\')?;
    let (start, ours) = match text[..backslash].ends_with('/') {
        true => (backslash - 1, "and"),
        false => text[backslash + 1..].starts_with('/').then_some((backslash, "or"))?,
    };
    let fault = Diagnostic::error(format!("`{}` is not an operator", &text[start..start + 2]));
    Some(fault.at(source, start..start + 2).with_help(format!("write `{ours}`")))
}

/// A missing bracket shows only later, and is best blamed where its partner was opened.
fn blame_opener(
    error: &Error,
    fault: &Diagnostic,
    source: &Source,
    value: Range<usize>,
) -> Option<Diagnostic> {
    let (text, at) = (&source.text()[..value.end], fault.span()?.start);
    let other_cause = matches!(
        error,
        Error::ExceededRecursionLimit
            | Error::ExpectedStringEnd
            | Error::UnclosedBlockComment
            | Error::InvalidEscape(_)
    );
    // After a missing quote, strings and brackets have changed places.
    if other_cause || text.replace("\\\"", "").matches('"').count() % 2 == 1 {
        return None;
    }
    let opener = unclosed_bracket(text, value.start, at.min(value.end))?;
    let bracket = &text[opener..=opener];
    let never_closed = Diagnostic::error(format!("this `{bracket}` is never closed"));
    let note = format!("at line {}: {}", fault.line()?, fault.message());
    Some(never_closed.at(source, opener..opener + 1).with_note(note))
}

fn explain(error: &Error, source: &Source, mut at: usize) -> Diagnostic {
    let text = source.text();
    if let Error::UnexpectedChar(c) = error
        && !text[at..].starts_with(*c)
        && text[..at].ends_with(*c)
    {
        at -= c.len_utf8();
    }
    if *error == Error::IntegerOutOfBounds {
        let start =
            text[..at].trim_end_matches(|c: char| c.is_alphanumeric() || "_-".contains(c)).len();
        let fault = Diagnostic::error(format!("{} does not fit its type", quote(&text[start..at])));
        return fault.at(source, start..at).with_help("write the number without a type");
    }
    let (before, rest) = (text[..at].trim_end(), &text[at..]);
    let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    let token = &rest[..word.max(rest.chars().next().map_or(0, char::len_utf8))];
    let found = if token.is_empty() { "the end of the text".to_owned() } else { quote(token) };
    let message = match error {
        Error::ExceededRecursionLimit => "this is nested more than 100 deep".to_owned(),
        Error::ExpectedStringEnd => "this string is never closed".to_owned(),
        Error::UnclosedBlockComment => "a `/*` comment is never closed".to_owned(),
        _ if token.is_empty() => "the text ends before its brackets are closed".to_owned(),
        Error::ExpectedComma => format!("expected `,` or a closing bracket, found {found}"),
        Error::ExpectedMapColon => format!("expected `:` after the name, found {found}"),
        Error::ExpectedIdentifier => format!("expected the name of a field, found {found}"),
        Error::UnexpectedChar(_) => format!("expected a value, found {found}"),
        Error::TrailingCharacters => format!("expected the end of the text, found {found}"),
        _ => format!("this is not valid RON: {error}"),
    };
    let (place, help) = match token {
        "" => (before.len()..before.len(), None),
        _ => (at..at + token.len(), cure(error, before, token)),
    };
    let fault = Diagnostic::error(message).at(source, place).with_any_help(help);
    let (line, column) = source.line_and_column(before.len());
    let opening = before.strip_suffix('"').and_then(|string| string.rfind('"'));
    if let Some((line, column)) =
        opening.map(|at| source.line_and_column(at)).filter(|at| at.0 < line)
    {
        let name = source.name();
        return fault
            .with_note(format!("the string before it runs on from {name}:{line}:{column}"));
    }
    if *error == Error::ExpectedComma && fault.line() != Some(line) {
        return fault
            .with_note(format!("the text before ends at {}:{line}:{column}", source.name()));
    }
    fault
}

fn cure(error: &Error, before: &str, token: &str) -> Option<&'static str> {
    let operator = token.contains(['<', '>', '!', '+', '-', '*', '/', '[', '.']);
    Some(match (error, token) {
        (Error::ExpectedStringEnd | Error::ExceededRecursionLimit, _) => return None,
        (_, "“" | "”" | "„" | "‘" | "’") => "write strings in straight double quotes",
        (Error::ExpectedChar, _) => "write strings in double quotes",
        (_, "#" | "%") => "a comment starts with `//`",
        (_, ";") => "separate entries with `,`",
        (_, "=") => "a field is written `name: value`, and an expression stands in quotes",
        (Error::ExpectedComma, ":") => "a map stands in `{…}`, and fields in `(…)`",
        (Error::ExpectedComma, ")" | "]" | "}") => "this bracket does not match the open one",
        (Error::ExpectedComma, _) if operator || before.ends_with("..") => {
            "write ranges and expressions in quotes, as in \"1..n\""
        }
        (Error::ExpectedComma, _) if before.ends_with('"') => "is a comma or a quote missing?",
        (Error::ExpectedComma, _) => "put a comma before this",
        (Error::TrailingCharacters, _) => "is there one closing bracket too many before this?",
        _ => return None,
    })
}
