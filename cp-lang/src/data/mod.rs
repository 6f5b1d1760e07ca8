//! The values of parameters: where each comes from, and how it is read.

mod nested;
mod number;
mod solution;
mod table;
mod wanted;

use std::collections::HashMap;

pub(crate) use solution::read_solution;
pub(crate) use wanted::{Element, Grow, Wanted};

use crate::diagnostic::words::quote;
use crate::outline::{Entry, Node};
use crate::stop::Stop;
use crate::value::{Names, Value};
use crate::{Diagnostic, Loader, Source};

/// What an input supplies.
#[derive(Clone, Debug)]
pub(crate) enum Layer {
    /// Any number of parameters, by name.
    File,
    /// This parameter, in RON or JSON.
    Value(String),
    /// This parameter, as a spreadsheet saves it.
    Table(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub layer: Layer,
    pub name: String,
    pub bytes: Vec<u8>,
}

pub(crate) type Decoded = (Layer, Result<Source, Diagnostic>);

impl Input {
    pub fn decode(self) -> Decoded {
        (self.layer, decode(&self.name, self.bytes))
    }
}

/// The text of a file that is within the limit on size.
pub(crate) fn decode(name: &str, bytes: Vec<u8>) -> Result<Source, Diagnostic> {
    let refuse = |message| Diagnostic::error(message).at(&Source::new(name, ""), 0..0);
    if bytes.len() > Loader::MAX_FILE_SIZE {
        let limit = Loader::MAX_FILE_SIZE >> 20;
        return Err(refuse(format!("{name} is too large: the limit on a file is {limit} MiB")));
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        let fault = refuse(format!("{name} is a workbook or an archive, not text"));
        return Err(fault.with_help("save the sheet as CSV, and pass it as `-D name=@file.csv`"));
    }
    Source::from_bytes(name, bytes)
}

/// The value given for one parameter, not yet read.
#[derive(Clone)]
pub(crate) enum Supplied<'a> {
    Node(Node<'a>),
    Table(&'a Source),
    /// Neither RON nor JSON, which is a fault unless it is a label without its quotes.
    Unquoted(&'a Source, Diagnostic),
    /// It has a fault that is already reported.
    Unreadable,
}

impl Supplied<'_> {
    /// `None` if its fault is already reported.
    pub fn value(
        self,
        wanted: &Wanted,
        grow: &mut Grow,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Value>, Diagnostic> {
        match self {
            Self::Node(node) => nested::value(node, wanted, grow).map(Some),
            Self::Table(source) => table::value(source, wanted, grow, warnings).map(Some),
            Self::Unquoted(source, fault) => {
                let label = wanted.label(source.text().trim()).ok();
                label.filter(|_| wanted.is_scalar()).map(Some).ok_or(fault)
            }
            Self::Unreadable => Ok(None),
        }
    }

    /// `None` if its fault is already reported.
    pub fn names(
        self,
        name: &str,
        grow: &mut Grow,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Names>, Diagnostic> {
        match self {
            Self::Node(node) => nested::names(node, name, grow).map(Some),
            Self::Table(source) => table::names(source, name, grow, warnings).map(Some),
            Self::Unquoted(_, fault) => Err(fault),
            Self::Unreadable => Ok(None),
        }
    }
}

/// The value that wins for each name, over all layers.
#[derive(Default)]
pub(crate) struct Data<'a> {
    pub values: HashMap<String, Supplied<'a>>,
    /// Every name given, with its place if it is in a file.
    pub keys: Vec<(String, Option<Node<'a>>)>,
    /// A file could not be read, so any value may be missing or out of date.
    pub incomplete: bool,
}

impl<'a> Data<'a> {
    pub fn gather(
        defaults: Option<Node<'a>>,
        inputs: &'a [Decoded],
        stop: &Stop,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut data = Self::default();
        let files = inputs.iter().filter(|(layer, _)| matches!(layer, Layer::File));
        let files = files.map(|(_, source)| {
            source.as_ref().map_err(Clone::clone).and_then(|source| file(source, stop))
        });
        for map in defaults.map(Ok).into_iter().chain(files) {
            match map.and_then(|map| map.entries("a map of values, as in {\"n\": 8}")) {
                Ok(entries) => {
                    for Entry { name, key, value } in entries {
                        data.set(name, Some(key), Supplied::Node(value));
                    }
                }
                Err(fault) => {
                    faults.push(fault);
                    data.incomplete = true;
                }
            }
        }
        for (layer, source) in inputs {
            let (Layer::Value(name) | Layer::Table(name)) = layer else { continue };
            let supplied = match (layer, source) {
                (_, Err(fault)) => {
                    faults.push(fault.clone());
                    Supplied::Unreadable
                }
                (Layer::Table(_), Ok(source)) => Supplied::Table(source),
                (_, Ok(source)) => Node::parse_data(source, stop)
                    .map_or_else(|fault| Supplied::Unquoted(source, fault), Supplied::Node),
            };
            data.set(name.clone(), None, supplied);
        }
        data
    }

    fn set(&mut self, name: String, key: Option<Node<'a>>, value: Supplied<'a>) {
        self.keys.push((name.clone(), key));
        self.values.insert(name, value);
    }
}

fn file<'a>(source: &'a Source, stop: &Stop) -> Result<Node<'a>, Diagnostic> {
    let name = source.name().to_lowercase();
    Node::parse_data(source, stop).map_err(|fault| match name.rsplit('.').next() {
        Some("csv" | "tsv") => {
            let option = quote(&format!("-D name=@{}", source.name()));
            fault.with_help(format!("a table holds one parameter: pass it as {option}"))
        }
        Some("dzn") => fault.with_help("write the data in RON or JSON, as in {\"n\": 8}"),
        _ => fault,
    })
}
