//! Lists, arrays, sets and ranges.

use std::sync::Arc;

use cp_core::IntSet;

use super::{Evaluated, Evaluator};
use crate::stack::with_room;
use crate::syntax::{Ast, Items, Kind};
use crate::value::{Array, Tag, Value};
use crate::{Axis, Diagnostic};

/// Takes one element of a list, and the expression that gave it.
type Sink<'s, 'a> = dyn FnMut(&mut Evaluator<'a>, Value, &Ast) -> Evaluated<()> + 's;

impl<'a> Evaluator<'a> {
    /// Visits each item, or the one item at each turn of its loop.
    pub(super) fn items(
        &mut self,
        list: &Items,
        visit: &mut dyn FnMut(&mut Self, &Ast) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let mut turn = |this: &mut Self| list.items.iter().try_for_each(|item| visit(this, item));
        with_room(|| self.repeat(&list.generators, 0, &mut turn))
    }

    /// Hands over the elements of whatever stands where a list is expected, without storing them.
    pub fn elements(&mut self, ast: &Ast, sink: &mut Sink<'_, 'a>) -> Evaluated<()> {
        if let Kind::Bare(list) = &ast.kind {
            return self.items(list, &mut |this, item| this.elements(item, sink));
        }
        let value = self.value(ast)?;
        self.spread(value, ast, sink)
    }

    /// A set gives its members, an array its elements, and anything else itself.
    pub fn spread(&mut self, value: Value, ast: &Ast, sink: &mut Sink<'_, 'a>) -> Evaluated<()> {
        match value {
            Value::Set(set, tag) => {
                self.work(set.size(), &ast.span)?;
                set.iter().try_for_each(|member| sink(self, Value::Int(member, tag), ast))
            }
            Value::Array(array) => {
                self.work(array.items.len() as u64, &ast.span)?;
                array.items.iter().try_for_each(|item| sink(self, item.clone(), ast))
            }
            single => sink(self, single, ast),
        }
    }

    pub(super) fn join(&mut self, parts: &[Ast]) -> Evaluated {
        let mut items = Vec::new();
        for part in parts {
            self.elements(part, &mut |this, item, ast| {
                if items.first().is_some_and(|first: &Value| first.is_scalar() != item.is_scalar())
                {
                    return Err(this.uneven(ast, &items[0], &item));
                }
                items.push(item);
                this.grow(1, &ast.span)
            })?;
        }
        Ok(Array::list(items))
    }

    /// A list; or, if its items are arrays, an array with one more dimension.
    pub(super) fn array(&mut self, list: &Items, ast: &Ast) -> Evaluated {
        let (mut items, mut rows, mut first, mut inner) = (Vec::new(), 0, None, Vec::new());
        let has_one_variable = matches!(&list.generators[..], [only] if only.variables.len() == 1);
        let mut built_from = None;
        self.items(list, &mut |this, item| {
            if has_one_variable && let Some(&Value::Int(turn, tag)) = this.locals.last() {
                let follows =
                    |&(first, _): &(i64, Tag)| first.checked_add(rows as i64) == Some(turn);
                built_from = if rows == 0 { Some((turn, tag)) } else { built_from.filter(follows) };
            }
            let value = this.value(item)?;
            match (&first, &value) {
                (None, Value::Array(row)) => inner.clone_from(&row.axes),
                (Some(Value::Array(first)), Value::Array(row)) if first.has_shape_of(row) => {
                    inner.iter_mut().zip(&row.axes).for_each(|(a, b)| *a = b.shared_with(a));
                }
                (None, _) | (Some(Value::Set(..)), Value::Set(..)) => {}
                (Some(first), _) if first.is_scalar() && value.is_scalar() => {}
                (Some(first), _) => return Err(this.uneven(item, first, &value)),
            }
            // A set is kept alive by the list, and an empty row still takes room when shown.
            let size = if let Value::Set(..) = value { 2 } else { value.elements().len().max(1) };
            this.grow(size as u64, &item.span)?;
            items.extend_from_slice(value.elements());
            first.get_or_insert(value);
            rows += 1;
            Ok(())
        })?;
        inner.insert(0, Axis { built_from, ..Axis::from_one(rows) });
        if inner.len() > Array::MAX_DIMENSIONS {
            return Err(self.too_many_dimensions(ast));
        }
        Ok(Array::value(inner, items))
    }

    pub fn too_many_dimensions(&self, ast: &Ast) -> Diagnostic {
        self.error(&ast.span, format!("an array has at most {} dimensions", Array::MAX_DIMENSIONS))
    }

    fn uneven(&self, ast: &Ast, first: &Value, found: &Value) -> Diagnostic {
        let wanted = format!("{} like the list's first item", first.kind());
        self.mismatch(ast, &wanted, found)
            .with_help("the rows of an array are equally long; to join lists, write `a ++ b`")
    }

    pub(super) fn set_of(&mut self, list: &Items, ast: &Ast) -> Evaluated {
        let (mut ranges, mut tags) = (Vec::new(), None);
        self.items(list, &mut |this, item| {
            let value = this.value(item)?;
            let tag = if let Some(member) = value.as_int() {
                this.grow(1, &ast.span)?;
                ranges.push(member..=member);
                value.traits().tag
            } else {
                let (set, tag) = this.as_set(value, item, "a set")?;
                this.grow(set.ranges().len() as u64, &ast.span)?;
                ranges.extend(set.ranges());
                tag
            };
            tags = Some(Tag::common(tags.into_iter().chain([tag])));
            Ok(())
        })?;
        Ok(Value::Set(Arc::new(IntSet::from_ranges(ranges)), tags.unwrap_or_default()))
    }

    pub(super) fn range(&mut self, [low, high]: &[Ast; 2]) -> Evaluated {
        let (low, high) = (self.integer(low, "a range")?, self.integer(high, "a range")?);
        self.budget.steps += 4;
        Ok(Value::Set(Arc::new((low.0..=high.0).into()), Tag::common([low.1, high.1])))
    }
}
