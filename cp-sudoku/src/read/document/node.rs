//! One view of JSON and RON values. A node is a slice of the text, so it knows its place, and is
//! parsed one level at a time, so a long list of puzzles is never held as a tree.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::ReadError;

/// Some lines of the input.
pub(super) struct Text<'a> {
    text: &'a str,
    first_line: usize,
    line_starts: Vec<usize>,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        let ends = text.match_indices('\n').map(|(at, _)| at + 1).filter(|&at| at < text.len());
        Self { text, first_line, line_starts: [0].into_iter().chain(ends).collect() }
    }

    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The line on which a slice of the text starts.
    pub fn line(&self, part: &str) -> usize {
        self.first_line + self.line_starts.partition_point(|&at| at <= self.offset(part)) - 1
    }

    /// An error at the start of a slice of the text.
    pub fn error(&self, part: &str, cause: impl Into<String>) -> ReadError {
        let line = self.line(part);
        let before = &self.text[self.line_starts[line - self.first_line]..self.offset(part)];
        ReadError::new(line, before.chars().count() + 1, cause)
    }

    /// An error at a line and column that count from the start of a slice.
    pub fn error_within(&self, part: &str, line: usize, column: usize, cause: String) -> ReadError {
        let start = self.error(part, cause);
        let last = self.first_line + self.line_starts.len() - 1;
        match line {
            ..=1 => ReadError { column: start.column + column.max(1) - 1, ..start },
            _ => {
                ReadError { line: last.min(start.line + line - 1), column: column.max(1), ..start }
            }
        }
    }

    pub fn json(&self, part: &'a str) -> Result<Node<'a>, ReadError> {
        serde_json::from_str::<IgnoredAny>(part).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            let cause = format!("this is not valid JSON: {cause}");
            self.error_within(part, error.line(), error.column(), cause)
        })?;
        Ok(Node { text: part.trim(), is_ron: false })
    }
}

/// A value whose syntax is known to be right.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub text: &'a str,
    is_ron: bool,
}

pub(super) enum Value<'a> {
    Record(Vec<(String, Node<'a>)>),
    List(Vec<Node<'a>>),
    /// A string without its quotes, or a number or a word as it is written.
    Scalar(String),
}

impl<'a> Node<'a> {
    pub fn ron(text: &'a str) -> Option<Self> {
        Some(Self::from(ron::value::RawValue::from_ron(text).ok()?))
    }

    pub fn is_scalar(self) -> bool {
        !self.text.ends_with([']', '}', ')'])
    }

    pub fn open(self) -> Value<'a> {
        let opened = match (self.is_scalar(), self.is_ron) {
            (true, _) => self.scalar().map(Value::Scalar),
            (false, false) => (&mut serde_json::Deserializer::from_str(self.text))
                .deserialize_any(Parts::<&serde_json::value::RawValue, String>(PhantomData))
                .ok(),
            (false, true) => ron::Deserializer::from_str(self.text).ok().and_then(|mut parser| {
                parser.deserialize_any(Parts::<&ron::value::RawValue, RonKey>(PhantomData)).ok()
            }),
        };
        opened.unwrap_or_else(|| Value::Scalar(self.text.to_owned()))
    }

    fn scalar(self) -> Option<String> {
        if !self.is_ron {
            return self.text.starts_with('"').then(|| serde_json::from_str(self.text).ok())?;
        }
        match ron::from_str(self.text).ok()? {
            ron::Value::String(text) => Some(text),
            ron::Value::Char(c) => Some(c.into()),
            // A long number is a puzzle, whose digits must all be kept.
            ron::Value::Number(n) if self.text.len() < 9 && n.into_f64() < 1e9 => {
                Some(n.into_f64().to_string())
            }
            _ => None,
        }
    }

    /// A scalar's value, or else the text as it is written.
    pub fn to_text(self) -> String {
        self.is_scalar().then(|| self.scalar()).flatten().unwrap_or_else(|| self.text.to_owned())
    }

    pub fn items(self) -> Option<Vec<Self>> {
        match (!self.is_scalar()).then(|| self.open())? {
            Value::List(items) => Some(items),
            _ => None,
        }
    }
}

impl<'a> From<&'a serde_json::value::RawValue> for Node<'a> {
    fn from(raw: &'a serde_json::value::RawValue) -> Self {
        Self { text: raw.get(), is_ron: false }
    }
}

impl<'a> From<&'a ron::value::RawValue> for Node<'a> {
    fn from(raw: &'a ron::value::RawValue) -> Self {
        Self { text: raw.trim().get_ron(), is_ron: true }
    }
}

/// A struct's field, or a map's key of any type.
struct RonKey(String);

impl<'de> Deserialize<'de> for RonKey {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        Ok(Self(match ron::Value::deserialize(parser)? {
            ron::Value::String(name) => name,
            other => ron::to_string(&other).unwrap_or_default(),
        }))
    }
}

impl From<RonKey> for String {
    fn from(key: RonKey) -> Self {
        key.0
    }
}

/// Takes a list or a record apart, and keeps the order and any repeated keys.
struct Parts<Raw, Key>(PhantomData<(Raw, Key)>);

impl<'a, Raw, Key> Visitor<'a> for Parts<Raw, Key>
where
    Raw: Deserialize<'a> + Into<Node<'a>>,
    Key: Deserialize<'a> + Into<String>,
{
    type Value = Value<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a record")
    }

    fn visit_some<D: Deserializer<'a>>(self, parser: D) -> Result<Value<'a>, D::Error> {
        Ok(Raw::deserialize(parser)?.into().open())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Value<'a>, A::Error> {
        let items = std::iter::from_fn(|| list.next_element::<Raw>().transpose());
        items.map(|item| item.map(Into::into)).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Value<'a>, A::Error> {
        let fields = std::iter::from_fn(|| map.next_entry::<Key, Raw>().transpose());
        let fields = fields.map(|field| field.map(|(key, value)| (key.into(), value.into())));
        fields.collect::<Result<_, _>>().map(Value::Record)
    }
}
