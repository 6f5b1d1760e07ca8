//! Reads a solution that someone brings: the output of `cpkit solve --json`, or a plain object.

use super::nested::{Walk, integer, truth};
use super::{Element, Wanted};
use crate::diagnostic::words::{quote, suggest};
use crate::outline::{Entry, Format, Node};
use crate::stop::Stop;
use crate::value::Value;
use crate::{Declaration, Diagnostic, Diagnostics, Given, Source};

pub(crate) fn read_solution<'d>(
    source: &Source,
    declarations: &'d [Declaration],
) -> Result<Vec<Given<'d>>, Diagnostics> {
    const MOST_FAULTS: usize = 20;
    let mut givens = Vec::new();
    let entries = last_values(source)?.entries("an object of values, as in {\"x\": 3}")?;
    let faults = entries.into_iter().filter_map(|Entry { name, key, value }| {
        match declarations.iter().find(|declaration| declaration.name == name) {
            Some(declaration) => read_values(declaration, value, &mut givens).err(),
            None => Some(
                key.error(format!("the model has no variable {}", quote(&name)))
                    .with_help(suggest(&name, declarations.iter().map(Declaration::name))),
            ),
        }
    });
    let faults: Diagnostics = faults.take(MOST_FAULTS).collect();
    if faults.is_empty() { Ok(givens) } else { Err(faults) }
}

/// One of the objects that `cpkit solve --json` prints.
enum Record<'a> {
    Solution(Node<'a>),
    Other,
}

fn record(node: Node<'_>) -> Option<Record<'_>> {
    let entries = node.entries("an object").ok()?;
    let field = |name: &str| entries.iter().find(|entry| entry.name == name).map(|e| e.value);
    match field("type")?.string()?.as_str() {
        "solution" => field("values").filter(|values| values.has_entries()).map(Record::Solution),
        "result" => field("status").map(|_| Record::Other),
        _ => None,
    }
}

fn last_values(source: &Source) -> Result<Node<'_>, Diagnostic> {
    let none =
        || Diagnostic::error(format!("{} holds no solution", source.name())).at(source, 0..0);
    let fault = match Node::parse_data(source, &Stop::never()).map(|whole| (whole, record(whole))) {
        Ok((values, None) | (_, Some(Record::Solution(values)))) => return Ok(values),
        Ok((_, Some(Record::Other))) => return Err(none()),
        Err(fault) => fault,
    };
    // Each object starts a line, even if a tool has spread it over several.
    let text = source.text();
    let starts = text.rmatch_indices("\n{").map(|(at, _)| at + 1);
    let mut end = text.len();
    for start in starts.chain(text.trim_start().starts_with('{').then_some(0)) {
        match record(Node::parse(source, start..end, Format::Json, &Stop::never())?) {
            Some(Record::Solution(values)) => return Ok(values),
            Some(Record::Other) => end = start,
            None => break,
        }
    }
    Err(if end == 0 { none() } else { fault })
}

fn read_values<'d>(
    declaration: &'d Declaration,
    node: Node,
    givens: &mut Vec<Given<'d>>,
) -> Result<(), Diagnostic> {
    let name = declaration.name();
    let axes = declaration.axes().iter().cloned().map(Some).collect();
    let shape = Wanted { name, element: Element::Int, axes, domain: None, names: None };
    Walk::new(&shape, true).run(node, &mut |node, element| {
        let item: &Value = &declaration.value.elements()[element];
        // A set is a constant, so there is nothing to give.
        let Some(term) = item.clone().into_expr() else { return Ok(()) };
        let value = match (node.string(), item.traits().tag.names(&declaration.names)) {
            _ if item.is_condition() && !matches!(node.raw(), "0" | "1") => {
                truth(node, name)?.into()
            }
            (Some(label), Some(names)) => {
                *names.positions.get(&label).ok_or_else(|| shape.stranger(&label, names))?
            }
            _ => integer(node, name)?,
        };
        givens.push(Given { declaration, element, term, value });
        Ok(())
    })
}
