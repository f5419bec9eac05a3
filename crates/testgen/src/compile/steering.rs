//! Reads from ranges and requirements what lets inputs be built rather than found by retrying.
//! None of it changes which inputs are legal.

use super::Compiler;
use crate::expr::{Expr, Op, Slot, Type};
use crate::functions::Function;
use crate::interval::Interval;
use crate::model::{Drift, Field, METERS, Node, Quota, Repeat, SumLimit};
use crate::shapes::End;
use crate::size::Requirement;
use crate::syntax::Operator;

fn looks_back(expr: &Expr) -> bool {
    expr.any(&|op| matches!(op, Op::Previous(..)))
}

impl Compiler<'_> {
    pub(super) fn mark_as_size(&mut self, size: &Expr) {
        for field in self.fields_mut().filter(|field| field.kind.yields() == Type::Int && size.mentions(field.slot)) {
            field.is_size = true;
            field.is_steered = true;
        }
        // Each is taken out, so that a chain of them is followed once.
        let defining: Vec<(Slot, Expr)> = self.definitions.extract_if(.., |(slot, _)| size.mentions(*slot)).collect();
        for (_, expr) in &defining {
            self.mark_as_size(expr);
        }
    }

    /// Notes how a new field's range depends on earlier fields.
    pub(super) fn relate(&mut self, new: &mut Field) {
        let [low, high] = &new.range;
        new.drift = match (looks_back(low), looks_back(high)) {
            (true, false) => Some(Drift::Rising),
            (false, true) => Some(Drift::Falling),
            _ => None,
        };
        for field in self.fields_mut() {
            if high.mentions(field.slot) {
                new.indexes.push(field.slot);
                new.indexes.extend(&field.indexes);
            }
            if low.mentions(field.slot) && !high.mentions(field.slot) && !field.is_size {
                field.end = Some(End::Low);
                new.end = Some(End::High);
                new.drift = new.drift.or(field.drift);
            }
        }
        new.indexes.sort_unstable();
        new.indexes.dedup();
    }

    pub(super) fn steer_by(&mut self, condition: &Expr) {
        match &condition.form {
            Op::Binary(Operator::And, left, right) => {
                self.steer_by(left);
                self.steer_by(right);
            }
            Op::Binary(comparison, left, right) if comparison.compares() => {
                self.steer_by_comparison(left, *comparison, right);
                self.steer_by_comparison(right, comparison.mirrored(), left);
            }
            _ => {}
        }
    }

    fn steer_by_comparison(&mut self, subject: &Expr, comparison: Operator, amount: &Expr) {
        match &subject.form {
            Op::Gathered(slot) if matches!(comparison, Operator::Less | Operator::AtMost | Operator::Equal) => {
                self.limit_sum(*slot, comparison, amount);
            }
            Op::Call(Function::Element, arguments)
                if comparison == Operator::Equal
                    && let [grid, row, column] = &arguments[..] =>
            {
                let Op::Slot(slot) = grid.form else { return };
                let pin = [row, column, amount].map(Expr::clone);
                let from = self.known_from(grid);
                if from > 0 && pin.iter().all(|expr| self.known_from(expr) < from) {
                    for field in self.fields_mut().filter(|field| field.slot == slot && field.sizes.len() == 2) {
                        field.pins.push(pin.clone());
                    }
                }
            }
            Op::Call(measure @ (Function::Count | Function::Sum | Function::Different), arguments) => {
                let Op::Slot(slot) = arguments[0].form else { return };
                let quota =
                    Quota { measure: *measure, counted: arguments.get(1).cloned(), comparison, amount: amount.clone() };
                let known =
                    |expr: &Expr| self.known_from(expr) <= self.known_from(&arguments[0]) && !expr.mentions(slot);
                if known(amount)
                    && quota.counted.as_ref().is_none_or(known)
                    && self.known_from(&arguments[0]) > 0
                    && let Some(field) = self.fields_mut().find(|field| field.slot == slot)
                {
                    field.quotas.push(quota);
                }
            }
            Op::Slot(slot) if looks_back(amount) => {
                let drift = match comparison {
                    Operator::Greater | Operator::AtLeast => Drift::Rising,
                    Operator::Less | Operator::AtMost => Drift::Falling,
                    _ => return,
                };
                for field in self.fields_mut().filter(|field| field.slot == *slot) {
                    field.drift = Some(drift);
                    field.is_steered = true;
                }
            }
            _ => {}
        }
    }

    /// The first node of this block at which an expression has a value.
    fn known_from(&self, expr: &Expr) -> usize {
        let nodes = &self.scopes[self.current].nodes;
        if expr.any(&|op| matches!(op, Op::Gathered(_))) {
            return nodes.len() + 1;
        }
        let uses = |field: &Field| {
            expr.mentions(field.slot)
                || field.sizes.iter().any(|size| size.free.as_ref().is_some_and(|(slot, _)| expr.mentions(*slot)))
        };
        let last = nodes.iter().rposition(|node| match node {
            Node::Field(part) => self.spec.field(*part).is_some_and(uses),
            Node::Let(slot, _) => expr.mentions(*slot),
            _ => false,
        });
        last.map_or(0, |at| at + 1)
    }

    /// Makes `sum(...) <= most` a budget that the repetitions share.
    fn limit_sum(&mut self, slot: Slot, comparison: Operator, most: &Expr) {
        let meter = self.spec.metered.len() + 1;
        if meter == METERS || !self.scopes[self.current].resets.iter().any(|(reset, _)| *reset == slot) {
            return;
        }
        let mut gathers = self.scopes.iter_mut().flat_map(|scope| &mut scope.gathers);
        let Some(gather) = gathers.find(|gather| gather.slot == slot) else { return };
        if gather.by != Operator::Add
            || gather.term.bounds(&self.spec.bounds).low < 0
            || most.bounds(&self.spec.bounds) == Interval::ANY
        {
            return;
        }
        gather.meter = Some(meter);
        let term = gather.term.clone();
        for field in self.fields_mut().filter(|field| term.mentions(field.slot)) {
            field.is_steered = true;
            field.fills_sum |= comparison == Operator::Equal;
        }
        self.spec.metered.push(slot);
        let most = if comparison == Operator::Less { most.plus(-1) } else { most.clone() };
        let known_from = self.known_from(&most);
        self.scopes[self.current].limits.push(SumLimit { meter, most, known_from });
    }

    /// There cannot be more distinct repetitions than their fields have combinations.
    pub(super) fn require_room_for_distinct(&mut self, repeat: &Repeat) {
        if repeat.count.free.is_some() {
            return;
        }
        let inner: Vec<&Field> =
            self.spec.fields().filter(|(part, _)| *part > repeat.part).map(|(_, field)| field).collect();
        let is_defined_within =
            |end: &Expr| repeat.body.nodes.iter().any(|node| matches!(node, Node::Let(slot, _) if end.mentions(*slot)));
        let from_outside = |end: &Expr| {
            !looks_back(end)
                && !is_defined_within(end)
                && !end.any(
                    &|op| matches!(op, Op::Gathered(slot) if self.spec.collectors.iter().any(|(_, collector)| collector == slot)),
                )
                && !end.mentions(repeat.index)
                && inner.iter().all(|field| field.sizes.is_empty() && !end.mentions(field.slot))
        };
        let choices = |term: &Expr| {
            let field = inner.iter().find(|field| matches!(term.form, Op::Slot(slot) if slot == field.slot))?;
            let [low, high] = &field.range;
            (field.kind.places().is_none() && from_outside(low) && from_outside(high))
                .then(|| high.then(Operator::Subtract, low).plus(1))
        };
        let mut requirements = Vec::new();
        for node in &repeat.body.nodes {
            let Node::Distinct(distinct) = node else { continue };
            let all: Option<Vec<Expr>> = distinct.terms.iter().map(choices).collect();
            let room =
                all.and_then(|all| all.into_iter().reduce(|product, next| product.then(Operator::Multiply, &next)));
            if let Some(room) = room.filter(|room| room.bounds(&self.spec.bounds).is_bounded()) {
                let room = Expr::call(Function::Max, vec![room, Expr::int(0, &distinct.span)], &distinct.span);
                let condition =
                    Expr { span: distinct.span.clone(), ..repeat.count.exact.then(Operator::AtMost, &room) };
                requirements
                    .push(Requirement { condition, message: "there are more repetitions than distinct values" });
            }
        }
        for requirement in requirements {
            self.push(Node::Require(requirement));
        }
    }
}
