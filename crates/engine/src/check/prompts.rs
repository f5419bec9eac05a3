//! The `prompts` checker: finds the answer amid "Enter a number:" and "The sum is".
//!
//! Both texts are cut into numbers, words and runs of symbols. The answer's must all be in the output, in order, and they
//! are matched from the end. So an output can pass for one answer only, however many it lists. Whatever else the output
//! has must look like talk, and not like another answer: [`Matcher::may_pass_over`] has those rules.

use std::collections::HashSet;
use std::sync::LazyLock;

use judge_model::Difference;
use regex::Regex;

/// A prompt or a label runs from its first word to one of these.
const LABEL_ENDS: [char; 5] = [':', '?', '>', '=', '：'];
/// These never count, in the answer or in the output.
const PUNCTUATION: &str = ".,:;!?'\"：";
const NEGATIONS: [&str; 5] = ["not", "no", "non", "never", "neither"];

/// What a word that is the answer may go with, as in "a prime number".
const NOUNS: [&str; 10] =
    ["number", "integer", "value", "year", "grade", "triangle", "word", "string", "letter", "character"];
/// What a program prints where it has no value.
const NOTHINGS: [&str; 5] = ["none", "null", "undefined", "nan", "nil"];

/// Talk that has numbers or last words in it: an item of a menu, a farewell, the power of a unit, and the loser of a comparison.
static ASIDE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?im)^[ \t]*(?:[0-9][.)] +\pL|thank|good ?bye|bye\b|press\b|have a\b).*$|\b[ck]?m\^[23]\b|\bthan +-?[0-9]+(?:\.[0-9]+)?").ok()
});
static THOUSANDS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\b[0-9]{1,3}(?:,[0-9]{3})+\b").ok());
static PIECE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?<number>(?:\B-)?[0-9]+(?:\.[0-9]+)?)|(?<word>[^\W0-9]\w*(?:'\w+)?)|[^\w\s]").ok());

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Word,
    Symbols,
}

struct Token {
    /// In lower case. A number has no zeros at the end of its fraction.
    text: String,
    kind: Kind,
    /// From 1.
    line: usize,
    column: usize,
    in_label: bool,
    /// How many words its line has, and whether one of them, or a label's end, comes after it.
    words_on_line: usize,
    is_followed: bool,
}

fn tokens(text: &str) -> Vec<Token> {
    let mut all: Vec<Token> = Vec::new();
    for (line, line_text) in (1..).zip(text.lines()) {
        let first = all.len();
        let mut label = None;
        let mut end = 0;
        let mut column = 1;
        let mut followed = all.len();
        for found in PIECE.iter().flat_map(|piece| piece.captures_iter(line_text)) {
            let whole = found.get_match();
            let is_joined = whole.start() == end && all.len() > first;
            column += line_text[end..whole.start()].chars().count();
            let text = whole.as_str();
            let place = column;
            end = whole.end();
            column += text.chars().count();
            let kind = if found.name("number").is_some() {
                Kind::Number
            } else if found.name("word").is_some() {
                Kind::Word
            } else {
                Kind::Symbols
            };
            // The colon of 12:30 ends no label.
            let is_in_number = text == ":"
                && is_joined
                && line_text[end..].starts_with(|c: char| c.is_ascii_digit())
                && all.last().is_some_and(|last| last.kind == Kind::Number);
            if text.starts_with(LABEL_ENDS) && !is_in_number {
                followed = all.len();
                for token in &mut all[label.take().unwrap_or(followed)..] {
                    token.in_label = true;
                }
            } else if kind == Kind::Word {
                followed = all.len();
                label.get_or_insert(followed);
            }
            match all.last_mut() {
                _ if kind == Kind::Symbols && PUNCTUATION.contains(text) => {}
                Some(last) if kind == Kind::Symbols && last.kind == kind && is_joined => last.text += text,
                _ => {
                    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text };
                    let text = if text == "-0" { "0".into() } else { text.to_lowercase() };
                    all.push(Token {
                        text,
                        kind,
                        line,
                        column: place,
                        in_label: false,
                        words_on_line: 0,
                        is_followed: false,
                    });
                }
            }
        }
        let words = all[first..].iter().filter(|token| token.kind == Kind::Word).count();
        for (at, token) in (first..).zip(&mut all[first..]) {
            token.words_on_line = words;
            token.is_followed = at < followed;
        }
    }
    all
}

struct Matcher<'a> {
    output: &'a [Token],
    /// What is still to be found.
    wanted: &'a [Token],
    /// The place in the output of the last token that was matched.
    matched: Option<usize>,
    answer: HashSet<&'a str>,
    has_words: bool,
    input: HashSet<String>,
}

impl Matcher<'_> {
    fn may_pass_over(&self, at: usize) -> bool {
        let token = &self.output[at];
        let next = self.matched.map(|at| &self.output[at]);
        let leads_to_answer = next.is_some_and(|next| next.line == token.line);
        let word_before = |at: usize| {
            self.output[..at]
                .last()
                .filter(|last| last.line == self.output[at].line && last.kind == Kind::Word)
                .map(|last| &last.text)
        };
        match token.kind {
            _ if token.in_label => true,
            // The grade A- is not A.
            Kind::Symbols
                if token.text.starts_with(['+', '-'])
                    && self.has_words
                    && !token.is_followed
                    && word_before(at).is_some()
                    && !leads_to_answer =>
            {
                false
            }
            Kind::Symbols => {
                !self
                    .answer
                    .iter()
                    .any(|word| word.starts_with(|c: char| token.text.starts_with(c)) && !word.starts_with('-'))
                    || token.words_on_line > 1
            }
            // "The sum of 3 and 4 is 7" repeats the input.
            Kind::Number if leads_to_answer => {
                token.is_followed
                    && (self.input.contains(&token.text) || self.wanted.is_empty() && !self.follows_rival(at))
            }
            // A heading such as "Enter 2 numbers" may come first, unless it reads like the line of the answer.
            Kind::Number => {
                self.wanted.is_empty()
                    && token.is_followed
                    && token.words_on_line > 1
                    && self.matched.is_some_and(|first| word_before(first) != word_before(at))
            }
            Kind::Word if !self.has_words => !NOTHINGS.contains(&token.text.as_str()) || next.is_some(),
            Kind::Word => {
                let is_negation = NEGATIONS.contains(&token.text.as_str()) || token.text.ends_with("n't");
                let follows_answer = next.is_none()
                    && !NOUNS.contains(&token.text.as_str())
                    && self.wanted.last().is_some_and(|last| last.kind == Kind::Word);
                let is_rival = token.words_on_line == 1 && !leads_to_answer
                    || self.answer.contains(token.text.as_str()) && !self.wanted.is_empty();
                !(is_negation && leads_to_answer || follows_answer || is_rival)
            }
        }
    }

    /// Whether a number that is not from the input stands in a row with the answer, as in "1 or 2 or 3".
    fn follows_rival(&self, at: usize) -> bool {
        self.matched.is_some_and(|first| self.output[first].kind == Kind::Number && first - at <= 2)
    }
}

/// `None` if the output has the answer.
pub(crate) fn amid_prompts(input: &str, answer: &str, output: &str) -> Option<Difference> {
    let (Some(aside), Some(thousands)) = (&*ASIDE, &*THOUSANDS) else { return matched(input, answer, output) };
    let without_commas = |found: &regex::Captures<'_>| found[0].replace(',', "");
    let output = if thousands.is_match(answer) { output.into() } else { thousands.replace_all(output, without_commas) };
    matched(input, answer, &if aside.is_match(answer) { output.clone() } else { aside.replace_all(&output, "") })
}

fn matched(input: &str, answer: &str, output: &str) -> Option<Difference> {
    let all = tokens(answer);
    let output = tokens(output);
    let mut matcher = Matcher {
        output: &output,
        wanted: &all,
        matched: None,
        answer: all.iter().map(|token| token.text.as_str()).collect(),
        has_words: all.iter().any(|token| token.kind == Kind::Word),
        input: tokens(input).into_iter().map(|token| token.text).collect(),
    };
    let difference = |expected: Option<&Token>, actual: Option<&Token>| Difference {
        line: actual.or(output.last()).map_or(1, |token| token.line as u64),
        column: actual.map_or(1, |token| token.column as u64),
        answer_line: expected.map_or(1, |token| token.line as u64),
        expected: expected.map(|token| token.text.chars().take(super::QUOTED).collect()),
        actual: actual.map(|token| token.text.chars().take(super::QUOTED).collect()),
    };
    for (at, token) in output.iter().enumerate().rev() {
        match matcher.wanted.split_last() {
            Some((last, rest)) if last.text == token.text && (last.in_label || !token.in_label) => {
                matcher.wanted = rest;
                matcher.matched = Some(at);
            }
            _ if matcher.may_pass_over(at) => {}
            _ => return Some(difference(matcher.wanted.last(), Some(token))),
        }
    }
    matcher.wanted.last().map(|missing| difference(Some(missing), None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_found_amid_talk() {
        for (input, answer, output) in [
            ("3 4", "7", "Enter number 1: Enter number 2: The sum of 3 and 4 is 7.\nGoodbye!\n"),
            ("3 4", "7", "Please enter 2 numbers\n3 + 4 = 7.00\n"),
            ("3 4", "-1", "a? b? a-b=-1"),
            ("3 4 0", "9\n16", "n (0 to quit): Square of 3 is 9\nn (0 to quit): Square of 4 is 16\nn (0 to quit): "),
            ("5 3", "3 5", "Min: 3, Max: 5"),
            ("5 3", "Min: 3\nMax: 5", "Numbers> MIN = 3\nMAX = 5"),
            ("7", "prime", "Prime checker\nWhich number? 7 is Prime!"),
            ("9", "not prime", "Number: 9 is not prime"),
            ("2", "*\n**", "How many rows?\n*\n**\n"),
            ("750", "12:30", "Minutes: 12:30"),
            ("7", "prime", "7 is a prime number\nThank you for using my program!"),
            ("3 8", "8", "8 is larger than 3"),
            ("12", "12000", "Total: $12,000.00"),
            ("8 3", "5", "Enter: 8-3=5"),
            ("1 5 6", "11", "1. Add\n2. Subtract\n3. Quit\nResult: 11\nPress 0 to exit"),
            ("5", "78.54", "Area = 78.54 cm^2"),
            ("3 4", "7", "두 수를 입력하세요: 합은 7입니다"),
        ] {
            assert_eq!(amid_prompts(input, answer, output), None, "{output}");
        }
    }

    #[test]
    fn a_wrong_answer_or_a_list_of_answers_is_not() {
        for (input, answer, output) in [
            ("3 4", "7", "1 2 3 4 5 6 7 8 9"),
            ("3 4", "7", "5 6 7"),
            ("3 4", "7", "It is 5 or 6 or 7"),
            ("3 4", "7", "The sum is 6\nThe sum is 7\n"),
            ("3 4", "7", "Sum: 6\nSum: 7\n"),
            ("3 4", "7", "Sum: 17"),
            ("3 4", "7", "Sum: -7"),
            ("3 4", "4", "The larger of 3 and 4 is 3"),
            ("1 1", "2", "Enter 2 numbers: "),
            ("1 1", "2", "Enter 2 numbers: none"),
            ("5", "2 3 5", "Primes: 1 2 3 5"),
            ("5 3", "Min: 3\nMax: 5", "Max: 3\nMin: 5"),
            ("7", "prime", "7 is not prime"),
            ("7", "odd", "even\nodd"),
            ("3 8", "8", "3 is larger than 8"),
            ("95", "A", "Grade: A-"),
            ("3", "1\n2\n3", "Enter n: 1\n1\n2\n3"),
            ("2", "2", "The factorial of 2 is None"),
            ("7", "yes", "Number: yes no"),
            ("1 2", "yes\nno", "yes\nno\nyes\nno"),
            ("2", "*\n**", "*\n*\n**"),
        ] {
            assert!(amid_prompts(input, answer, output).is_some(), "{output}");
        }
    }
}
