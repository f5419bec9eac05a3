//! Edits of one token: an operator, a number, a string or a well-known name.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::{Editor, Rank, is_text, parts_hold_code};
use crate::kinds::{ancestors, is_a, is_assignment, is_condition, is_loop, is_number, is_operation, is_step, line};
use crate::{Grammar, is_string};

/// Any operator of a group may have been meant for another.
const OPERATORS: &str = "< <= > >= == !=, + - * / %, && ||, and or, & | ^, << >>, ++ --, \
    = += -= *= /= %=, &= |= ^=, .. ..=";
const PYTHON_OPERATORS: &str = "+ - * / % // **, /= //= %=";
const JAVASCRIPT_OPERATORS: &str = "< <= > >= === !==, == ===, != !==";
/// The same for the names in the languages' libraries.
const NAMES: &str = "true false, True False, break continue, min max, minOf maxOf, floor ceil round, any all, pop popleft, \
    append appendleft, bisect_left bisect_right, lower_bound upper_bound, front back, push_back push_front, \
    pop_back pop_front, first second, first last, less greater, pollFirst pollLast, peekFirst peekLast, addFirst addLast, \
    removeFirst removeLast, getFirst getLast, floorKey lowerKey, ceilingKey higherKey, floor lower, ceiling higher, \
    MAX_VALUE MIN_VALUE, INT_MAX INT_MIN LLONG_MAX LLONG_MIN, MAX MIN, upper lower, startswith endswith, \
    startsWith endsWith, find rfind, indexOf lastIndexOf, print println, shift pop, push unshift, remove discard, \
    min_element max_element, permutations combinations, strip rstrip lstrip, isupper islower, isdigit isalpha";
/// How many of the source's other numbers or strings are tried in the place of one.
const OTHERS: usize = 8;
/// Those are looked for among this many on each side, so that the work does not grow with the square of the source.
const LITERALS_AROUND: usize = 80;

fn alternatives<'a>(groups: &'a str, token: &'a str) -> impl Iterator<Item = &'a str> {
    groups.split(", ").filter(move |group| group.split(' ').any(|own| own == token)).flat_map(|group| group.split(' '))
}

impl Editor<'_> {
    pub(super) fn edit_token(&mut self, node: Node<'_>) {
        let (code, Some(parent)) = (self.code(node), node.parent()) else { return };
        if is_number(node) {
            return self.edit_number(node);
        }
        if is_text(node) {
            return self.edit_string(node);
        }
        let is_endless = || ancestors(node).find(|own| is_loop(*own)).is_some_and(|own| self.is_endless(own));
        if node.child_count() > 0 || (["while", "continue"].contains(&code) || is_condition(node)) && is_endless() {
            return;
        }
        let is_stream =
            ["cin", "cout", "cerr"].iter().any(|name| self.code(parent).trim_start_matches("std::").starts_with(name));
        let holds_operators = is_operation(parent)
            || is_assignment(parent)
            || is_step(parent)
            || is_a(parent, "token_tree range_expression");
        if holds_operators && !node.is_named() && !is_stream {
            self.replace(node, Rank::Token, alternatives(OPERATORS, code));
            let own = match self.grammar {
                Grammar::Python => PYTHON_OPERATORS,
                Grammar::JavaScript => JAVASCRIPT_OPERATORS,
                _ => "",
            };
            self.replace(node, Rank::Token, alternatives(own, code));
        }
        self.replace(node, Rank::Token, alternatives(NAMES, code));
        match (self.grammar, code) {
            (Grammar::Kotlin, "until") => self.replace(node, Rank::Token, [".."]),
            (Grammar::Kotlin, "..") => self.replace(node, Rank::Token, [" until "]),
            (Grammar::Python, "in") if is_operation(parent) => self.replace(node, Rank::Token, ["not in"]),
            (Grammar::Python, "int") => self.replace(node, Rank::Swap, ["float", "round"]),
            (Grammar::Python, "float") => self.replace(node, Rank::Swap, ["int"]),
            (Grammar::Python, "list") => self.replace(node, Rank::Swap, ["sorted"]),
            (Grammar::Python, "if" | "elif") if is_a(parent, "if_statement elif_clause") => {
                self.replace(node, Rank::Swap, ["if", "elif", "while"]);
            }
            (_, "if" | "while") if is_a(parent, "if_statement while_statement if_expression while_expression") => {
                let repeats = if self.grammar == Grammar::Go { "for" } else { "while" };
                let has_else = parent.child_by_field_name("alternative").is_some();
                self.replace(node, Rank::Swap, ["if", repeats].into_iter().filter(|_| !has_else));
            }
            (_, "else")
                if node.next_sibling().is_some_and(|next| is_a(next, "if_statement"))
                    && self.grammar != Grammar::Go =>
            {
                self.replace(node, Rank::Swap, [""]);
            }
            _ => {}
        }
    }

    /// The texts of the nearest few literals of some sort.
    fn others(&self, node: Node<'_>, is_alike: impl Fn(Node<'_>) -> bool) -> Vec<String> {
        let place = self.literals.partition_point(|other| other.start_byte() < node.start_byte());
        let around =
            &self.literals[place.saturating_sub(LITERALS_AROUND)..self.literals.len().min(place + LITERALS_AROUND)];
        let mut all: Vec<Node<'_>> = around.iter().copied().filter(|other| is_alike(*other)).collect();
        all.sort_by_key(|other| line(*other).abs_diff(line(node)));
        let mut seen = BTreeSet::from([self.code(node)]);
        all.into_iter()
            .map(|other| self.code(other))
            .filter(|code| seen.insert(code))
            .take(OTHERS)
            .map(Into::into)
            .collect()
    }

    /// A whole number with the suffix that the language wants for its size.
    fn literal(&self, number: i128, suffix: &str) -> Option<String> {
        let needs_suffix = self.grammar == Grammar::Java && suffix.is_empty() && i32::try_from(number).is_err();
        let suffix = if needs_suffix { "L" } else { suffix };
        (self.is_python() || i64::try_from(number).is_ok()).then(|| format!("{number}{suffix}"))
    }

    fn edit_number(&mut self, node: Node<'_>) {
        let code = self.code(node).replace(['_', '\''], "");
        let (digits, suffix) = code.split_at(code.find(|c: char| !c.is_ascii_digit()).unwrap_or(code.len()));
        let is_whole = !suffix.starts_with(['.', 'e', 'E', 'x', 'X', 'b']);
        if let Some(number) = digits.parse::<u64>().ok().filter(|_| is_whole).map(i128::from) {
            let follows_sign = self.text[..node.start_byte()].ends_with(['-', '+']);
            let huge = if self.is_python() { 10_i128.pow(18) } else { 1_000_000_000 };
            let square = number.checked_pow(2).unwrap_or(huge);
            let larger = [number * 10, number * 10 + 9, number * 2, number / 10, number / 2, square, huge];
            let others = [0, 1, 2, -1, number + 2, number - 2, -number, -huge];
            let others = others
                .into_iter()
                .filter(|other| other.abs() < huge || node.prev_sibling().is_some_and(|sign| sign.kind() == "="));
            for (rank, numbers) in [
                (Rank::Token, vec![number + 1, number - 1]),
                (Rank::Swap, others.chain(larger.into_iter().filter(|_| number >= 8)).collect()),
            ] {
                let numbers = numbers.into_iter().filter(|new| *new >= 0 || !follows_sign);
                let texts: Vec<String> = numbers.filter_map(|new| self.literal(new, suffix)).collect();
                self.replace(node, rank, texts);
            }
            let is_factor = node.parent().is_some_and(|own| is_operation(own) && self.code(own).contains(['*', '<']));
            let wide = match self.grammar {
                Grammar::C | Grammar::Cpp => Some("LL"),
                Grammar::Java | Grammar::Kotlin => Some("L"),
                _ => None,
            };
            self.replace(
                node,
                Rank::Swap,
                wide.filter(|_| is_factor && suffix.is_empty()).map(|wide| code.clone() + wide),
            );
        } else if let Some((factor, Ok(power))) =
            code.split_once('e').map(|(factor, power)| (factor, power.parse::<i16>().map(i32::from)))
        {
            self.replace(node, Rank::Swap, [power - 1, power + 1, power * 2].map(|power| format!("{factor}e{power}")));
        }
        self.replace(node, Rank::Swap, self.others(node, is_number));
    }

    fn edit_string(&mut self, node: Node<'_>) {
        let code = self.code(node);
        let Some(quote) = code.chars().last().filter(|quote| code.starts_with(*quote) && code.len() < 40) else {
            return;
        };
        if parts_hold_code(node) || code.contains('%') {
            return;
        }
        let inside = code.trim_matches(quote);
        let ending = if code.trim_end_matches(quote).ends_with("\\n") { "\\n" } else { "" };
        let cased = [inside.to_uppercase(), inside.to_lowercase(), inside.chars().rev().collect()]
            .into_iter()
            .filter(|_| !inside.contains('\\'));
        let words = self.words.iter().filter(|_| is_string(node)).map(|word| format!("{word}{ending}"));
        let texts: Vec<String> = words.chain(cased).map(|text| format!("{quote}{text}{quote}")).collect();
        self.replace(node, Rank::Swap, texts);
        self.replace(
            node,
            Rank::Swap,
            self.others(node, |other| other.kind() == node.kind() && other.byte_range().len() < 40),
        );
    }
}
