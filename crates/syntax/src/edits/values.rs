//! Edits of an expression: another variable, operands in another order, a part left out, or a part put in.

use tree_sitter::Node;

use super::variables::{Sort, is_container, is_variable};
use super::{Editor, Rank};
use crate::kinds::{
    is_a, is_assignment, is_call, is_condition, is_member, is_number, is_operation, is_parentheses, is_step,
    is_subscript, parts, role,
};
use crate::{Grammar, is_string};

const ARITHMETIC: [&str; 7] = ["+", "-", "*", "/", "%", "//", "**"];
const LISTS: &str = "argument_list arguments value_arguments tuple expression_list pattern_list list initializer_list";
const PREFIXES: &str = "unary_operator unary_expression not_operator";
/// An expression longer than this, in bytes, is only cut down.
const LONGEST: usize = 90;
/// What a call that reads input, or makes no number, has in its name.
const NO_NUMBERS: &str = "input read next scan print split range map list sorted set( enumerate zip append push parse \
    substr String valueOf equals contains Empty join lower upper strip replace Array format";

impl<'s> Editor<'s> {
    /// The sign of an operation with two operands.
    pub(super) fn sign(&self, node: Node<'_>) -> Option<&'s str> {
        node.child(1).filter(|_| is_operation(node) && node.child_count() == 3).map(|sign| self.code(sign))
    }

    fn is_target(node: Node<'_>) -> bool {
        let is_listed = node
            .parent()
            .is_some_and(|own| is_a(own, "pattern_list tuple_pattern expression_list") && Self::is_target(own));
        is_listed
            || node.parent().is_some_and(|own| is_step(own) || !is_operation(own) && role(node) == "left")
            || node.prev_sibling().is_some_and(|sign| sign.kind() == "&" && sign.prev_sibling().is_none())
    }

    fn is_declared(node: Node<'_>) -> bool {
        ["name", "declarator", "pattern"].contains(&role(node))
            || node.parent().is_some_and(|own| {
                own.kind().contains("parameter")
                    || is_a(own, "variable_declaration global_statement nonlocal_statement")
            })
    }

    /// Whether it looks like a number that is used as one.
    pub(super) fn is_numeric(&self, node: Node<'_>) -> bool {
        let Some(parent) = node.parent() else { return false };
        let code = self.code(node);
        let is_tested = is_condition(node)
            || parent.kind() == "not_operator"
            || self.sign(parent).is_some_and(|sign| ["&&", "||", "and", "or"].contains(&sign));
        let is_read = self.grammar == Grammar::Cpp && self.code(parent).trim_start_matches("std::").starts_with("cin");
        let is_tested = is_tested || is_a(parent, "unary_expression") && self.code(parent).starts_with('!');
        let is_unused = is_a(parent, "expression_statement")
            || is_container(node)
            || Self::is_target(node)
            || Self::is_declared(node);
        !(is_tested || is_read || is_unused || code.len() > LONGEST) && self.looks_numeric(node)
    }

    fn looks_numeric(&self, node: Node<'_>) -> bool {
        let code = self.code(node);
        match self.sign(node) {
            Some(sign) => {
                ARITHMETIC.contains(&sign)
                    && parts(node).into_iter().all(|part| !is_string(part) && part.kind() != "list")
            }
            None if is_variable(node) => self.variables.sort(code) == Some(&Sort::Number),
            None if is_call(node) => {
                let name = code.split_inclusive('(').next().unwrap_or(code);
                !NO_NUMBERS.split(' ').any(|word| name.contains(word)) && !code.contains("input")
            }
            None => is_subscript(node) && !code.contains(':') || is_member(node) && !code.contains("System."),
        }
    }

    /// A sum or the like, in parentheses if it needs them to stand in a node's place.
    fn fitted(&self, node: Node<'_>, sum: String) -> String {
        let binds_tighter = |parent: Node<'_>| match self.sign(parent) {
            Some("-") => parent.child(2) == Some(node),
            Some(sign) => ARITHMETIC[2..].contains(&sign),
            None => is_a(parent, PREFIXES) || parent.kind().contains("cast"),
        };
        if node.parent().is_some_and(binds_tighter) { format!("({sum})") } else { sum }
    }

    /// Its text, in parentheses if it is an operation.
    pub(super) fn operand(&self, node: Node<'_>) -> String {
        if is_operation(node) { format!("({})", self.code(node)) } else { self.code(node).into() }
    }

    /// A call of `abs`, `min` or `max`, as the language spells it.
    fn library_call(&self, name: &str, first: &str, second: Option<&str>) -> String {
        let all = second.map_or(first.into(), |second| format!("{first}, {second}"));
        match (self.grammar, second) {
            (Grammar::Java | Grammar::JavaScript | Grammar::Kotlin, _) => format!("Math.{name}({all})"),
            (Grammar::Rust, _) => format!("({first}).{name}({})", second.unwrap_or_default()),
            // C has neither, and C++ wants both arguments of one type.
            (Grammar::C | Grammar::Cpp, Some(second)) => {
                format!("({first} {} {second} ? {first} : {second})", if name == "min" { '<' } else { '>' })
            }
            (Grammar::C, None) => format!("({first} < 0 ? -({first}) : {first})"),
            _ => format!("{name}({all})"),
        }
    }

    pub(super) fn edit_value(&mut self, node: Node<'_>) {
        let code = self.code(node);
        let inner = parts(node);
        if is_variable(node) && !Self::is_declared(node) {
            self.edit_variable(node);
        }
        if self.is_numeric(node) {
            self.edit_numeric(node);
        } else if is_number(node) {
            self.replace(node, Rank::Addition, self.variables.at(node, |sort| *sort == Sort::Number));
        }
        if let (Some(sign), &[left, right]) = (self.sign(node), &inner[..]) {
            let is_comparison = ["<", "<=", ">", ">=", "==", "!=", "===", "!=="].contains(&sign);
            self.replace(node, Rank::Swap, [self.code(left), self.code(right)].into_iter().filter(|_| !is_comparison));
            if ["-", "/", "//", "%", "**"].contains(&sign) || sign == "+" && self.is_python() {
                self.exchange([left, right]);
            }
            let [left, right] = [left, right].map(|own| self.code(own));
            match sign {
                "%" if !self.is_python() => self.replace(node, Rank::Swap, [format!("({code} + {right}) % {right}")]),
                "/" | "//" => self.replace(node, Rank::Swap, [format!("({left} + {right} - 1) {sign} {right}")]),
                "==" | "!=" if self.grammar == Grammar::Java && !inner.iter().any(|own| is_number(*own)) => {
                    self.replace(node, Rank::Swap, [format!("{}{left}.equals({right})", sign.trim_end_matches('='))]);
                }
                _ => {}
            }
        } else if is_a(node, LISTS) && inner.len() <= 5 {
            for (at, first) in inner.iter().enumerate() {
                inner[at + 1..].iter().for_each(|second| self.exchange([*first, *second]));
            }
        } else if is_a(node, PREFIXES)
            || node.kind() == "cast_expression"
            || is_parentheses(node) && role(node) != "condition"
        {
            self.replace(node, Rank::Swap, inner.last().map(|own| self.code(*own)));
        } else if is_call(node) && !node.parent().is_some_and(|own| is_a(own, "expression_statement")) {
            let arguments = inner.last().map(|list| parts(*list)).unwrap_or_default();
            self.replace(
                node,
                Rank::Swap,
                arguments.iter().filter(|_| arguments.len() <= 2).map(|own| self.operand(*own)).collect::<Vec<_>>(),
            );
        } else if is_subscript(node) && inner.first().is_some_and(|own| is_subscript(*own)) {
            parts(inner[0]).pop().zip(inner.last()).into_iter().for_each(|(row, column)| self.exchange([row, *column]));
        } else if let (true, &[target, value]) = (is_assignment(node), &inner[..]) {
            let kept = ["max", "min"].map(|name| self.library_call(name, self.code(target), Some(self.code(value))));
            let is_plain = node.child(1).is_some_and(|sign| sign.kind() == "=") && self.looks_numeric(target);
            self.replace(value, Rank::Swap, kept.into_iter().filter(|_| is_plain));
        }
        if self.is_python() && code == "[]" {
            let names = self.variables.at(node, |_| true).into_iter().chain(["0", "1", "[]"].map(String::from));
            self.replace(node, Rank::Addition, names.map(|name| format!("[{name}]")));
        }
    }

    fn edit_variable(&mut self, node: Node<'_>) {
        let code = self.code(node);
        let Some(sort) = self.variables.sort(code).cloned() else { return };
        self.replace(node, Rank::Swap, self.variables.at(node, |other| *other == sort));
        if !self.is_python() {
            return;
        }
        // Without declarations, the guess at a sort is often wrong.
        self.replace(node, Rank::Addition, self.variables.at(node, |other| *other != sort));
        if sort != Sort::Number && !is_container(node) && !Self::is_target(node) {
            let forms = ["@[1:]", "@[:-1]", "@[::-1]", "sorted(@)", "sorted(set(@))", "@[:]", "len(@)"];
            self.replace(node, Rank::Swap, forms.map(|form| form.replace('@', code)));
            let names = self.variables.at(node, |sort| *sort == Sort::Number);
            self.replace(
                node,
                Rank::Addition,
                names.iter().flat_map(|name| [format!("{code}[{name}:]"), format!("{code}[:{name}]")]),
            );
        }
    }

    fn edit_numeric(&mut self, node: Node<'_>) {
        let code = self.code(node);
        let tight = self.operand(node);
        self.replace(node, Rank::Token, ["+", "-"].map(|sign| self.fitted(node, format!("{code} {sign} 1"))));
        let casts: &[&str] = match self.grammar {
            Grammar::Python => &["int(@)"],
            Grammar::Java => &["(long) #", "(double) #", "(int) #"],
            Grammar::C | Grammar::Cpp => &["(long long) #", "(double) #"],
            Grammar::Kotlin => &["#.toLong()"],
            _ => &[],
        };
        let is_mixed = is_call(node)
            || node.parent().and_then(|own| self.sign(own)).is_some_and(|sign| ["*", "/", "+", "<<"].contains(&sign));
        let casts = casts
            .iter()
            .filter(|_| is_mixed || code.contains('/'))
            .map(|form| form.replace('@', code).replace('#', &tight));
        let bounded = [self.library_call("abs", code, None), self.library_call("max", code, Some("0"))];
        self.replace(node, Rank::Swap, casts.chain(bounded));
        let half = if self.is_python() { "//" } else { "/" };
        let scaled =
            [format!("{tight} * 2"), format!("{tight} {half} 2"), format!("{tight} * {tight}"), format!("-{tight}")];
        self.replace(node, Rank::Addition, scaled.map(|own| self.fitted(node, own)));
        self.replace(node, Rank::Addition, ["0", "1"]);
        // The largest expressions get the most new operands.
        let is_whole = !node.parent().and_then(|own| self.sign(own)).is_some_and(|sign| ARITHMETIC.contains(&sign));
        let rank = if is_whole { Rank::Addition } else { Rank::Invention };
        for name in self
            .variables
            .at(node, |sort| *sort == Sort::Number)
            .into_iter()
            .filter(|_| rank <= self.most)
            .collect::<Vec<_>>()
        {
            let joined = [
                format!("{code} + {name}"),
                format!("{code} - {name}"),
                format!("{tight} % {name}"),
                format!("{tight} * {name}"),
            ];
            self.replace(node, rank, joined.map(|own| self.fitted(node, own)));
            self.replace(node, rank, ["min", "max"].map(|own| self.library_call(own, code, Some(&name))));
            self.replace(node, Rank::Addition, [name]);
        }
    }
}
