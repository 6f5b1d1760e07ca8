//! Solutions that people bring: to be checked, or to start from.

use cp_core::Expr;

use crate::Declaration;

/// One value of a solution that was read from a file. It need not lie in the declared domain.
#[derive(Clone, Debug)]
pub struct Given<'a> {
    pub(crate) declaration: &'a Declaration,
    pub(crate) element: usize,
    pub(crate) term: Expr,
    pub(crate) value: i64,
}

impl<'a> Given<'a> {
    /// The variable, array or `Let` that it belongs to.
    pub fn declaration(&self) -> &'a Declaration {
        self.declaration
    }

    /// Which of the declaration's elements it is.
    pub fn element(&self) -> usize {
        self.element
    }

    /// What has the value: a variable, or the expression of a `Let`.
    pub fn term(&self) -> &Expr {
        &self.term
    }

    /// The value; 0 or 1 for a truth value, and its position from 1 for a name.
    pub fn value(&self) -> i64 {
        self.value
    }
}
