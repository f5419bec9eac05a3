//! A value that takes no room in the text. It stands before an inner array or string, so that an empty one still counts
//! towards an input's size. Without it `[[],[],[]]` would be as small as `[]`.

use crate::Span;
use crate::compile::declaration::Declared;
use crate::cursor::{Cursor, Misread};
use crate::expr::{Expr, Type};
use crate::kind::{Frame, Kind};
use crate::picker::Picker;
use crate::shapes::Style;
use crate::value::Value;

pub(super) fn placeholder(span: &Span) -> Declared {
    Declared::new(Placeholder, Vec::new(), [Expr::int(0, span), Expr::int(0, span)])
}

struct Placeholder;

impl Kind for Placeholder {
    fn portable(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!({ "is": "nothing" }))
    }

    fn yields(&self) -> Type {
        Type::Word
    }

    fn fixed_text(&self) -> Option<&str> {
        Some("")
    }

    fn read(&self, _: &Frame, _: &mut Cursor<'_>) -> Result<Value, Misread> {
        Ok(Value::Int(0))
    }

    fn write(&self, _: &Value, _: &mut Vec<u8>) {}

    fn generate(&self, _: &Frame, _: &mut Style<'_>) -> Option<Value> {
        Some(Value::Int(0))
    }

    fn enumerate(&self, _: &Frame, _: &mut Picker) -> Option<Value> {
        Some(Value::Int(0))
    }

    fn fit(&self, _: &Frame, _: &Value) -> Option<Value> {
        Some(Value::Int(0))
    }
}
