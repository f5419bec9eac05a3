//! Expressions with their names resolved, and their exact values.

use crate::Span;
use crate::arithmetic::{apply, truth};
use crate::functions::{Function, call};
use crate::syntax::Operator;
use crate::value::Value;

/// The place of a named value while an input is read or built.
pub(crate) type Slot = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Int,
    Decimal,
    Condition,
    Word,
    /// A string, or a grid of characters.
    Text,
    /// A sequence or a grid of numbers.
    Numbers,
    Graph,
    /// From whole numbers or text to whole numbers.
    Map,
    /// The values that a name has had.
    Seen(&'static Type),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) form: Op,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Constant(Value),
    Slot(Slot),
    /// What was gathered over the repetitions of an inner block.
    Gathered(Slot),
    /// The value in the repetition before, or the default.
    Previous(Slot, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Call(Function, Vec<Expr>),
}

/// Why an expression has no value, or an input cannot be completed.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) span: Span,
    pub(crate) message: &'static str,
}

impl Expr {
    pub(crate) fn int(number: i128, span: &Span) -> Self {
        Self { form: Op::Constant(Value::Int(number)), span: span.clone() }
    }

    pub(crate) fn slot(slot: Slot, span: &Span) -> Self {
        Self { form: Op::Slot(slot), span: span.clone() }
    }

    pub(crate) fn call(function: Function, arguments: Vec<Self>, span: &Span) -> Self {
        Self { form: Op::Call(function, arguments), span: span.clone() }
    }

    pub(crate) fn then(&self, operator: Operator, right: &Self) -> Self {
        Self { form: Op::Binary(operator, self.clone().into(), right.clone().into()), span: self.span.clone() }
    }

    pub(crate) fn plus(&self, number: i128) -> Self {
        self.then(Operator::Add, &Self::int(number, &self.span))
    }

    pub(crate) fn constant(&self) -> Option<i128> {
        if let Op::Constant(Value::Int(number)) = self.form { Some(number) } else { None }
    }

    /// Whether this or anything in it passes the test.
    pub(crate) fn any(&self, test: &impl Fn(&Op) -> bool) -> bool {
        test(&self.form)
            || match &self.form {
                Op::Previous(_, default) => default.any(test),
                Op::Binary(_, left, right) => left.any(test) || right.any(test),
                Op::Call(_, arguments) => arguments.iter().any(|argument| argument.any(test)),
                Op::Constant(_) | Op::Slot(_) | Op::Gathered(_) => false,
            }
    }

    pub(crate) fn mentions(&self, slot: Slot) -> bool {
        self.any(&|op| matches!(op, Op::Slot(other) if *other == slot))
    }

    /// The value of a whole number or a condition.
    #[inline]
    pub(crate) fn whole(&self, slots: &[Value]) -> Result<i128, Fault> {
        match &self.form {
            Op::Constant(Value::Int(number)) => Ok(*number),
            Op::Slot(slot) => Ok(slots[*slot].number(0)),
            _ => Ok(self.value(slots)?.number(0)),
        }
    }

    pub(crate) fn value(&self, slots: &[Value]) -> Result<Value, Fault> {
        let result = match &self.form {
            Op::Constant(value) => Ok(value.clone()),
            Op::Gathered(slot) if slots[*slot] == Value::None => Err("there are no values here to choose from"),
            Op::Previous(slot, default) if slots[*slot] == Value::None => return default.value(slots),
            Op::Slot(slot) | Op::Gathered(slot) | Op::Previous(slot, _) => Ok(slots[*slot].clone()),
            Op::Binary(operator @ (Operator::And | Operator::Or), left, right) => {
                let decided = (left.whole(slots)? != 0) == (*operator == Operator::Or);
                return if decided { Ok(truth(*operator == Operator::Or)) } else { right.value(slots) };
            }
            Op::Binary(operator, left, right) => apply(*operator, &left.value(slots)?, &right.value(slots)?),
            Op::Call(Function::If, arguments) => {
                return arguments[if arguments[0].whole(slots)? != 0 { 1 } else { 2 }].value(slots);
            }
            Op::Call(function @ (Function::All | Function::Any), arguments)
                if let Op::Slot(variable) = arguments[0].form =>
            {
                let mut slots = slots.to_vec();
                let decisive = *function == Function::Any;
                for number in arguments[1].whole(&slots)?..=arguments[2].whole(&slots)? {
                    slots[variable] = Value::Int(number);
                    if (arguments[3].whole(&slots)? != 0) == decisive {
                        return Ok(truth(decisive));
                    }
                }
                Ok(truth(!decisive))
            }
            Op::Call(function, arguments) => {
                let values: Result<Vec<Value>, Fault> =
                    arguments.iter().map(|argument| argument.value(slots)).collect();
                call(*function, &values?)
            }
        };
        result.map_err(|message| Fault { span: self.span.clone(), message })
    }
}
