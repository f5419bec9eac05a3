//! Edits of an expression: another variable, operands in another order, a part left out, or a part put in.

use super::editor::{Editor, filled};
use super::variables::{Sort, is_container, is_variable};
use crate::{Kind, Node, Rank};

/// The first two bind least.
const ARITHMETIC: [&str; 7] = ["+", "-", "*", "/", "%", "//", "**"];
const COMPARISONS: [&str; 8] = ["<", "<=", ">", ">=", "==", "!=", "===", "!=="];
/// An expression longer than this, in bytes, is only cut down.
const LONGEST: usize = 90;
/// Any two items of a list are exchanged if it has no more than this, since the pairs grow with the square.
const MOST_EXCHANGED: usize = 5;
/// What a call that reads input, or makes no number, has in its name.
const NO_NUMBERS: &str = "input read next scan print split range map list sorted set( enumerate zip append push parse \
    substr String valueOf equals contains Empty join lower upper strip replace Array format";

/// Whether it is given a value here, or its address is taken.
fn is_target(node: Node<'_>) -> bool {
    let is_assigned = |parent: Node<'_>| {
        parent.is(Kind::Targets) && is_target(parent)
            || parent.is(Kind::Step)
            || !parent.is(Kind::Operation) && node.role() == "left"
    };
    node.parent().is_some_and(is_assigned)
        || node.previous().is_some_and(|sign| sign.name() == "&" && sign.previous().is_none())
}

fn is_declared(node: Node<'_>) -> bool {
    ["name", "declarator", "pattern"].contains(&node.role()) || node.is_in(Kind::DeclaresNames)
}

impl<'s> Editor<'s> {
    /// The sign of an operation with two operands.
    pub(super) fn sign(&self, node: Node<'_>) -> Option<&'s str> {
        let has_two_operands = node.is(Kind::Operation) && node.raw.child_count() == 3;
        has_two_operands.then(|| node.child(1)).flatten().map(|sign| self.code(sign))
    }

    /// Whether it is an operand of one of these signs.
    fn is_operand_of(&self, node: Node<'_>, signs: &[&str]) -> bool {
        node.parent().and_then(|parent| self.sign(parent)).is_some_and(|sign| signs.contains(&sign))
    }

    /// Whether it looks like a number that is used as one.
    pub(super) fn is_numeric(&self, node: Node<'_>) -> bool {
        let Some(parent) = node.parent() else { return false };
        let is_negated = parent.is(Kind::Prefix) && self.code(parent).starts_with(self.editing.spelling.not.trim());
        let is_tested = node.is_condition() || is_negated || self.is_operand_of(node, &["&&", "||", "and", "or"]);
        let is_read = self.starts_with_stream(parent, self.editing.streams.get(..1).unwrap_or_default());
        let is_unused =
            parent.is(Kind::ExpressionStatement) || is_container(node) || is_target(node) || is_declared(node);
        !(is_tested || is_read || is_unused || node.span().len() > LONGEST) && self.looks_numeric(node)
    }

    fn looks_numeric(&self, node: Node<'_>) -> bool {
        let code = self.code(node);
        if let Some(sign) = self.sign(node) {
            ARITHMETIC.contains(&sign) && !node.parts().iter().any(|part| part.is_any(&[Kind::String, Kind::List]))
        } else if is_variable(node) {
            self.variables.sort(code) == Some(&Sort::Number)
        } else if node.is(Kind::Call) {
            let name = code.split_inclusive('(').next().unwrap_or(code);
            !NO_NUMBERS.split(' ').any(|word| name.contains(word)) && !code.contains("input")
        } else {
            node.is(Kind::Subscript) && !code.contains(':') || node.is(Kind::Member) && !code.contains("System.")
        }
    }

    /// A sum or the like, in parentheses if it needs them to stand in a node's place.
    fn fitted(&self, node: Node<'_>, sum: String) -> String {
        let binds_tighter = |parent: Node<'_>| match self.sign(parent) {
            Some("-") => parent.child(2) == Some(node),
            Some(sign) => ARITHMETIC[2..].contains(&sign),
            None => parent.is_any(&[Kind::Prefix, Kind::Cast]),
        };
        if node.parent().is_some_and(binds_tighter) { format!("({sum})") } else { sum }
    }

    /// Its text, in parentheses if it is an operation.
    pub(super) fn operand(&self, node: Node<'_>) -> String {
        if node.is(Kind::Operation) { format!("({})", self.code(node)) } else { self.code(node).into() }
    }

    pub(super) fn edit_value(&mut self, node: Node<'_>) {
        if is_variable(node) && !is_declared(node) {
            self.edit_variable(node);
        }
        if self.is_numeric(node) {
            self.edit_numeric(node);
        } else if node.is(Kind::Number) {
            self.replace(node, Rank::Addition, self.variables.numbers_at(node));
        }
        self.edit_parts(node);
        if let Some(sequences) = &self.editing.sequences
            && self.code(node) == sequences.empty
        {
            let items =
                self.variables.at(node, |_| true).into_iter().chain(["0", "1", sequences.empty].map(String::from));
            self.replace(node, Rank::Addition, items.map(|item| filled(sequences.single, &item, "")));
        }
    }

    /// Keeps only one of its parts, or puts them in another order.
    fn edit_parts(&mut self, node: Node<'_>) {
        let parts = node.parts();
        if let Some(sign) = self.sign(node)
            && let [left, right] = parts[..]
        {
            self.edit_operation(node, left, sign, right);
        } else if node.is(Kind::Listing) && parts.len() <= MOST_EXCHANGED {
            for (at, first) in parts.iter().enumerate() {
                parts[at + 1..].iter().for_each(|second| self.exchange(*first, *second));
            }
        } else if node.is_any(&[Kind::Prefix, Kind::Cast]) || node.is(Kind::Parentheses) && node.role() != "condition" {
            self.replace(node, Rank::Swap, node.field("value").or(parts.last().copied()).map(|inner| self.code(inner)));
        } else if node.is(Kind::Call) && !node.is_in(Kind::ExpressionStatement) {
            let arguments = parts.last().map(|list| list.parts()).unwrap_or_default();
            if arguments.len() <= 2 {
                let bare: Vec<String> = arguments.into_iter().map(|argument| self.operand(argument)).collect();
                self.replace(node, Rank::Swap, bare);
            }
        } else if node.is(Kind::Subscript)
            && let [inner, .., column] = parts[..]
            && inner.is(Kind::Subscript)
            && let Some(row) = inner.parts().pop()
        {
            self.exchange(row, column);
        } else if node.is(Kind::Assignment)
            && let [target, value] = parts[..]
            && node.child(1).is_some_and(|sign| sign.name() == "=")
            && self.looks_numeric(target)
        {
            let call = self.editing.spelling.library_call;
            let best_so_far = ["max", "min"].map(|name| call(name, self.code(target), Some(self.code(value))));
            self.replace(value, Rank::Swap, best_so_far);
        }
    }

    fn edit_operation(&mut self, node: Node<'_>, left: Node<'_>, sign: &str, right: Node<'_>) {
        let first = self.code(left);
        let second = self.code(right);
        if !COMPARISONS.contains(&sign) {
            self.replace(node, Rank::Swap, [first, second]);
        }
        // `+` may join two sequences.
        if ARITHMETIC.contains(&sign) && sign != "*" && (sign != "+" || self.editing.sequences.is_some()) {
            self.exchange(left, right);
        }
        let has_number = left.is(Kind::Number) || right.is(Kind::Number);
        let rewritten = match sign {
            "%" if !self.editing.numbers.are_unbounded => format!("({} + {second}) % {second}", self.code(node)),
            "/" | "//" => format!("({first} + {second} - 1) {sign} {second}"),
            "==" | "!=" if !has_number && let Some(equals) = self.editing.spelling.equals => {
                format!("{}{first}.{equals}({second})", sign.trim_end_matches('='))
            }
            _ => return,
        };
        self.replace(node, Rank::Swap, [rewritten]);
    }

    fn edit_variable(&mut self, node: Node<'_>) {
        let code = self.code(node);
        let Some(sort) = self.variables.sort(code).cloned() else { return };
        self.replace(node, Rank::Swap, self.variables.at(node, |other| *other == sort));
        let Some(sequences) = &self.editing.sequences else { return };
        // Without declarations, the guess at a sort is often wrong.
        self.replace(node, Rank::Addition, self.variables.at(node, |other| *other != sort));
        if sort != Sort::Number && !is_container(node) && !is_target(node) {
            self.replace(node, Rank::Swap, sequences.forms.iter().map(|form| filled(form, code, "")));
            for bound in self.variables.numbers_at(node) {
                self.replace(node, Rank::Addition, sequences.slices.iter().map(|form| filled(form, code, &bound)));
            }
        }
    }

    fn edit_numeric(&mut self, node: Node<'_>) {
        let code = self.code(node);
        let tight = self.operand(node);
        let numbers = &self.editing.numbers;
        let call = self.editing.spelling.library_call;
        self.replace(node, Rank::Token, ["+", "-"].map(|sign| self.fitted(node, format!("{code} {sign} 1"))));
        if node.is(Kind::Call) || self.is_operand_of(node, &["*", "/", "+", "<<"]) || code.contains('/') {
            self.replace(node, Rank::Swap, numbers.casts.iter().map(|form| filled(form, code, &tight)));
        }
        self.replace(node, Rank::Swap, [call("abs", code, None), call("max", code, Some("0"))]);
        let half = format!("{tight} {} 2", numbers.whole_division);
        let scaled = [format!("{tight} * 2"), half, format!("{tight} * {tight}"), format!("-{tight}")];
        self.replace(node, Rank::Addition, scaled.map(|text| self.fitted(node, text)));
        self.replace(node, Rank::Addition, ["0", "1"]);

        // The largest expressions get the most new operands.
        let rank = if self.is_operand_of(node, &ARITHMETIC) { Rank::Invention } else { Rank::Addition };
        if rank > self.most {
            return;
        }
        for name in self.variables.numbers_at(node) {
            let joined = [
                format!("{code} + {name}"),
                format!("{code} - {name}"),
                format!("{tight} % {name}"),
                format!("{tight} * {name}"),
            ];
            self.replace(node, rank, joined.map(|text| self.fitted(node, text)));
            self.replace(node, rank, ["min", "max"].map(|function| call(function, code, Some(&name))));
            self.replace(node, Rank::Addition, [name]);
        }
    }
}
