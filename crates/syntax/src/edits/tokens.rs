//! Edits of one token: an operator, a number, a string or a well-known name.

use std::collections::BTreeSet;

use super::editor::{Editor, has_code_inside};
use crate::{Kind, Node, Rank, Swap};

/// Any operator of a group may have been meant for another.
const OPERATORS: &str = "< <= > >= == !=, + - * / %, && ||, and or, & | ^, << >>, ++ --, \
    = += -= *= /= %=, &= |= ^=, .. ..=";
/// The same for the words that libraries and programmers share, in any language.
const NAMES: &str = "true false, break continue, min max, floor ceil round, any all, front back, first second, first last, \
    less greater, MAX MIN, upper lower, find rfind, print println";
/// How many of the source's other numbers or strings are tried in the place of one.
const OTHERS: usize = 8;
/// Those are looked for among this many on each side, so that the work does not grow with the square of the source.
const LITERALS_AROUND: usize = 80;
/// A longer string, in bytes, is a message or data, and no answer.
const LONGEST_STRING: usize = 40;
/// A number below this is a step or a count. From here on it may be a size, and so be short by a factor.
const SMALLEST_SIZE: i128 = 8;

fn alternatives<'a>(groups: &'a str, token: &'a str) -> impl Iterator<Item = &'a str> {
    let groups = groups.split(", ").filter(move |group| group.split(' ').any(|member| member == token));
    groups.flat_map(|group| group.split(' '))
}

impl Editor<'_> {
    pub(super) fn edit_token(&mut self, node: Node<'_>) {
        let Some(parent) = node.parent() else { return };
        if node.is(Kind::Number) {
            return self.edit_number(node);
        }
        if node.is_any(&[Kind::String, Kind::Character]) {
            return self.edit_string(node);
        }
        let code = self.code(node);
        let is_in_endless_loop =
            || node.ancestors().find(|outer| outer.is(Kind::Loop)).is_some_and(|outer| self.is_endless(outer));
        if !node.is_leaf() || (["while", "continue"].contains(&code) || node.is_condition()) && is_in_endless_loop() {
            return;
        }
        let holds_operators = parent.is_any(&[Kind::Operation, Kind::Assignment, Kind::Step, Kind::HoldsOperators]);
        if holds_operators && !node.is_named() && !self.starts_with_stream(parent, self.editing.streams) {
            self.replace(node, Rank::Token, alternatives(OPERATORS, code));
            self.replace(node, Rank::Token, alternatives(self.editing.alike_operators, code));
        }
        self.replace(node, Rank::Token, alternatives(NAMES, code));
        self.replace(node, Rank::Token, alternatives(self.editing.alike_names, code));
        self.edit_keyword(node, parent);
    }

    fn edit_keyword(&mut self, node: Node<'_>, parent: Node<'_>) {
        let code = self.code(node);
        let spelling = &self.editing.spelling;
        let fits = |swap: &&Swap| swap.word == code && (swap.within.is_empty() || parent.is_any(swap.within));
        if let Some(swap) = self.editing.swaps.iter().find(fits) {
            self.replace(node, swap.rank, swap.others.iter().copied());
        } else if ["if", "while"].contains(&code) && parent.is(Kind::Tested) && parent.field("alternative").is_none() {
            self.replace(node, Rank::Swap, ["if", spelling.repeats]);
        } else if code == "else" && spelling.may_drop_else && node.next().is_some_and(|next| next.is(Kind::If)) {
            self.replace(node, Rank::Swap, [""]);
        }
    }

    /// The texts of the nearest few literals of some sort.
    fn other_literals(&self, node: Node<'_>, is_alike: impl Fn(Node<'_>) -> bool) -> Vec<String> {
        let place = self.literals.partition_point(|other| other.span().start < node.span().start);
        let around =
            &self.literals[place.saturating_sub(LITERALS_AROUND)..self.literals.len().min(place + LITERALS_AROUND)];
        let mut alike: Vec<Node<'_>> = around.iter().copied().filter(|other| is_alike(*other)).collect();
        alike.sort_by_key(|other| other.line().abs_diff(node.line()));
        let mut seen = BTreeSet::from([self.code(node)]);
        let texts = alike.into_iter().map(|other| self.code(other));
        texts.filter(|code| seen.insert(code)).take(OTHERS).map(Into::into).collect()
    }

    /// A whole number with the suffix that the language wants for its size.
    fn literal(&self, number: i128, suffix: &str) -> Option<String> {
        let numbers = &self.editing.numbers;
        let needs_suffix = numbers.needs_wide_suffix && suffix.is_empty() && i32::try_from(number).is_err();
        let suffix = if needs_suffix { numbers.wide_suffix? } else { suffix };
        (numbers.are_unbounded || i64::try_from(number).is_ok()).then(|| format!("{number}{suffix}"))
    }

    fn edit_number(&mut self, node: Node<'_>) {
        let code = self.code(node).replace(['_', '\''], "");
        let (digits, suffix) = code.split_at(code.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(code.len()));
        let is_whole = !suffix.starts_with(['.', 'e', 'E', 'x', 'X', 'b']);
        if is_whole && let Ok(number) = digits.parse::<u64>() {
            self.edit_whole_number(node, number.into(), suffix);
            let is_factor = node
                .parent()
                .is_some_and(|parent| parent.is(Kind::Operation) && self.code(parent).contains(['*', '<']));
            if is_factor && suffix.is_empty() {
                self.replace(node, Rank::Swap, self.editing.numbers.wide_suffix.map(|wide| format!("{code}{wide}")));
            }
        } else if let Some((factor, power)) = code.split_once('e')
            && let Ok(power) = power.parse::<i16>().map(i32::from)
        {
            self.replace(node, Rank::Swap, [power - 1, power + 1, power * 2].map(|power| format!("{factor}e{power}")));
        }
        self.replace(node, Rank::Swap, self.other_literals(node, |other| other.is(Kind::Number)));
    }

    fn edit_whole_number(&mut self, node: Node<'_>, number: i128, suffix: &str) {
        // What programs take for infinity.
        let huge = if self.editing.numbers.are_unbounded { 10_i128.pow(18) } else { 1_000_000_000 };
        let mut others = vec![0, 1, 2, -1, number + 2, number - 2, -number, -huge];
        if !node.follows("=") {
            others.retain(|other| other.abs() < huge);
        }
        if number >= SMALLEST_SIZE {
            let square = number.checked_pow(2).unwrap_or(huge);
            others.extend([number * 10, number * 10 + 9, number * 2, number / 10, number / 2, square, huge]);
        }
        let follows_sign = self.text[..node.span().start].ends_with(['-', '+']);
        for (rank, numbers) in [(Rank::Token, vec![number + 1, number - 1]), (Rank::Swap, others)] {
            let numbers = numbers.into_iter().filter(|new| *new >= 0 || !follows_sign);
            let texts: Vec<String> = numbers.filter_map(|new| self.literal(new, suffix)).collect();
            self.replace(node, rank, texts);
        }
    }

    fn edit_string(&mut self, node: Node<'_>) {
        let code = self.code(node);
        let Some(quote) = code.chars().last().filter(|quote| code.starts_with(*quote)) else { return };
        if code.len() >= LONGEST_STRING || has_code_inside(node) || code.contains('%') {
            return;
        }
        let mut texts = Vec::new();
        if node.is(Kind::String) {
            let ending = if code.trim_end_matches(quote).ends_with("\\n") { "\\n" } else { "" };
            texts.extend(self.words.iter().map(|word| format!("{word}{ending}")));
        }
        let inside = code.trim_matches(quote);
        if !inside.contains('\\') {
            texts.extend([inside.to_uppercase(), inside.to_lowercase(), inside.chars().rev().collect()]);
        }
        self.replace(node, Rank::Swap, texts.iter().map(|text| format!("{quote}{text}{quote}")));
        let is_alike = |other: Node<'_>| other.name() == node.name() && other.span().len() < LONGEST_STRING;
        self.replace(node, Rank::Swap, self.other_literals(node, is_alike));
    }
}
