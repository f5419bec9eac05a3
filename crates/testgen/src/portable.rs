//! A compiled spec as plain JSON, for a validator in another language to follow. Numbers are strings, since they have 128 bits.

use serde_json::{Value as Json, json};

use crate::expr::{Expr, Op};
use crate::model::{Block, Node, Spec};
use crate::size::Size;
use crate::syntax::Until;
use crate::value::Value;

fn value(own: &Value) -> Json {
    match own {
        Value::Int(number) => json!(["int", number.to_string()]),
        Value::Decimal(digits, places) => json!(["decimal", digits.to_string(), places]),
        Value::Word(_, text) => json!(["text", &**text]),
        Value::Collection(_) => json!(["empty"]),
        Value::None | Value::Table(_) => json!(["none"]),
    }
}

fn expr(own: &Expr) -> Json {
    match &own.form {
        Op::Constant(constant) => value(constant),
        Op::Slot(slot) | Op::Gathered(slot) => json!(["slot", slot]),
        Op::Previous(slot, default) => json!(["previous", slot, expr(default)]),
        Op::Binary(operator, left, right) => json!([format!("{operator:?}"), expr(left), expr(right)]),
        Op::Call(function, arguments) => {
            [json!(format!("{function:?}"))].into_iter().chain(arguments.iter().map(expr)).collect()
        }
    }
}

fn size(own: &Size) -> Json {
    match &own.free {
        Some((slot, [low, high])) => json!({ "least": expr(low), "most": expr(high), "slot": slot }),
        None => json!({ "least": expr(&own.exact), "most": expr(&own.exact), "slot": null }),
    }
}

impl Spec {
    /// `None` if it has a kind that only JSON arguments need.
    pub fn portable(&self) -> Option<Json> {
        Some(
            json!({ "slots": self.bounds.len(), "collectors": self.collectors, "gatherers": self.gatherers, "root": self.portable_block(&self.root)? }),
        )
    }

    fn portable_block(&self, block: &Block) -> Option<Json> {
        let nodes: Vec<Json> = block.nodes.iter().map(|node| self.portable_node(node)).collect::<Option<_>>()?;
        let resets = Vec::from_iter(block.resets.iter().map(|(slot, start)| json!([slot, value(start)])));
        let gathers =
            Vec::from_iter(block.gathers.iter().map(|own| json!([own.slot, format!("{:?}", own.by), expr(&own.term)])));
        Some(json!({ "nodes": nodes, "resets": resets, "gathers": gathers }))
    }

    fn portable_node(&self, node: &Node) -> Option<Json> {
        Some(match node {
            Node::Field(part) => {
                let own = self.field(*part)?;
                let sizes = Vec::from_iter(own.sizes.iter().map(size));
                let needs = Vec::from_iter(own.needs.iter().map(|need| expr(&need.condition)));
                json!({ "do": "field", "name": own.name, "kind": own.kind.portable()?, "slot": own.slot, "sizes": sizes,
                    "range": own.range.each_ref().map(expr), "needs": needs, "among": own.among, "avoids": own.avoids })
            }
            Node::Gap => json!({ "do": "gap" }),
            Node::Mark(mark, _) => json!({ "do": "mark", "text": mark }),
            Node::EndLine(_) => json!({ "do": "end" }),
            Node::Repeat(own) => {
                let until = own
                    .until
                    .as_ref()
                    .map(|until| if let Until::Line(line) = until { format!("{line}\n") } else { String::new() });
                let joint = own
                    .joint
                    .as_ref()
                    .map(|own| json!({ "separator": own.separator, "per_line": own.per_line, "close": own.close }));
                json!({ "do": "repeat", "count": size(&own.count), "until": until, "joint": joint, "body": self.portable_block(&own.body)?,
                    "index": own.index, "is_last": own.is_last, "previous": own.previous, "sets": own.distinct_sets })
            }
            Node::Choice(own) => {
                let arms: Vec<Json> = own.arms.iter().map(|arm| self.portable_block(arm)).collect::<Option<_>>()?;
                json!({ "do": "choice", "condition": own.condition.as_ref().map(expr), "arms": arms })
            }
            Node::Require(own) => json!({ "do": "require", "condition": expr(&own.condition) }),
            Node::Distinct(own) => {
                json!({ "do": "distinct", "set": own.set, "terms": Vec::from_iter(own.terms.iter().map(expr)) })
            }
            Node::Let(slot, own) => json!({ "do": "let", "slot": slot, "value": expr(own) }),
        })
    }
}
