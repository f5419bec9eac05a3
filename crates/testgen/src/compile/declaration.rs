//! How a kind of field turns its arguments in a spec into something that the compiler can use.

use std::sync::Arc;

use crate::SpecError;
use crate::compile::arguments::Arguments;
use crate::expr::Expr;
use crate::kind::Kind;
use crate::size::{Requirement, Size};
use crate::syntax::Operator;

pub(crate) struct KindEntry {
    pub(crate) name: &'static str,
    /// An example, for error messages.
    pub(crate) usage: &'static str,
    pub(crate) declare: fn(&mut Arguments<'_, '_>) -> Result<Declared, SpecError>,
}

/// A kind with the expressions that it depends on. They reach it, worked out, in a [`Frame`].
pub(crate) struct Declared {
    pub(crate) kind: Arc<dyn Kind>,
    pub(crate) sizes: Vec<Size>,
    pub(crate) range: [Expr; 2],
    pub(crate) needs: Vec<Requirement>,
}

impl Declared {
    pub(crate) fn new(kind: impl Kind + 'static, sizes: Vec<Size>, range: [Expr; 2]) -> Self {
        Self { kind: Arc::new(kind), sizes, range, needs: Vec::new() }
    }

    /// Notes that no value exists unless `small <= large`.
    pub(crate) fn need(&mut self, arguments: &Arguments<'_, '_>, small: &Expr, large: &Expr, message: &'static str) {
        let condition = Expr { span: arguments.span.clone(), ..small.then(Operator::AtMost, large) };
        self.needs.push(Requirement { condition, message });
    }
}
