//! Parses terms. From loosest to tightest: `..`, `or`, `and`, `not`, comparisons, `+`, `*`, a sign, `^`.

use super::tokens::Token;
use super::{Form, Named, Operator, Parser, Term};
use crate::SpecError;

const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("or", Operator::Or), ("||", Operator::Or)],
    &[("and", Operator::And), ("&&", Operator::And)],
    &[
        ("==", Operator::Equal),
        ("!=", Operator::Unequal),
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::Greater),
        (">=", Operator::AtLeast),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];
/// Their place among the [`LEVELS`].
const COMPARISONS: usize = 2;
/// A chain of comparisons repeats its middle terms, so chains within chains would grow without bound.
const LONGEST_MIDDLE: usize = 64;

fn join(operator: Operator, left: Term, right: Term) -> Term {
    Term { span: left.span.start..right.span.end, form: Form::Binary(operator, left.into(), right.into()) }
}

fn size(term: &Term) -> usize {
    1 + match &term.form {
        Form::Call(_, arguments) => arguments.iter().map(|argument| size(&argument.term)).sum(),
        Form::Not(inner) => size(inner),
        Form::Index(left, right) | Form::Binary(_, left, right) | Form::Range(left, right) => size(left) + size(right),
        _ => 0,
    }
}

impl Parser {
    pub(super) fn term(&mut self) -> Result<Term, SpecError> {
        let depth = self.depth;
        self.deeper()?;
        let mut term = self.level(0)?;
        if self.take("..") {
            let high = self.level(0)?;
            term = Term { span: term.span.start..high.span.end, form: Form::Range(term.into(), high.into()) };
        }
        self.depth = depth;
        Ok(term)
    }

    /// A term that may have a name and `mark` before it.
    pub(super) fn named(&mut self, mark: &str) -> Result<Named, SpecError> {
        let mut name = None;
        if let Token::Name(text) = self.peek()
            && self.sees(1, mark)
        {
            name = Some((text.clone(), self.span()));
            self.at += 2;
        }
        Ok(Named { name, term: self.term()? })
    }

    fn level(&mut self, level: usize) -> Result<Term, SpecError> {
        let start = self.span();
        let depth = self.depth;
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        if level == COMPARISONS && (self.take("not") || self.take("!")) {
            self.deeper()?;
            let inner = self.level(level)?;
            self.depth = depth;
            return Ok(Term { form: Form::Not(inner.into()), span: self.since(&start) });
        }
        let mut term = self.level(level + 1)?;
        let mut middle: Option<Term> = None;
        while let Some((_, operator)) = operators.iter().find(|(text, _)| self.take(text)) {
            self.deeper()?;
            let right = self.level(level + 1)?;
            let next_middle = (level == COMPARISONS).then(|| right.clone());
            term = match middle {
                Some(middle) if size(&middle) > LONGEST_MIDDLE => {
                    return Err(SpecError::new(&middle.span, "this is too long for the middle of a chain. Use `and`"));
                }
                Some(middle) => join(Operator::And, term, join(*operator, middle, right)),
                None => join(*operator, term, right),
            };
            middle = next_middle;
        }
        self.depth = depth;
        Ok(term)
    }

    fn signed(&mut self) -> Result<Term, SpecError> {
        let start = self.span();
        let depth = self.depth;
        let (operator, left) = if self.take("-") {
            (Operator::Subtract, Term { form: Form::Number(0, 0), span: start })
        } else {
            let base = self.atom()?;
            if !self.take("^") {
                return Ok(base);
            }
            (Operator::Power, base)
        };
        self.deeper()?;
        let right = self.signed()?;
        self.depth = depth;
        Ok(join(operator, left, right))
    }

    fn atom(&mut self) -> Result<Term, SpecError> {
        let (token, start) = self.look(0).clone();
        if matches!(token, Token::Symbol("*")) {
            return Err(SpecError::new(&start, "`*` cannot stand here. Write a power as 10^9"));
        }
        if matches!(token, Token::End) || matches!(token, Token::Symbol(symbol) if symbol != "(") {
            return Err(self.expected("a number, a name or text in quotes"));
        }
        self.at += 1;
        let form = match token {
            Token::Number(digits, places) => Form::Number(digits, places),
            Token::Text(text) => Form::Text(text),
            Token::Class(members) => Form::Class(members),
            Token::Name(name) if self.take("(") => Form::Call(name, self.arguments()?),
            Token::Name(name) => Form::Name(name),
            Token::Symbol(_) | Token::End => {
                let inner = self.term()?;
                self.expect(")", "`)`")?;
                inner.form
            }
        };
        let mut term = Term { form, span: self.since(&start) };
        while self.take("[") {
            self.deeper()?;
            let position = self.term()?;
            self.expect("]", "`]`")?;
            term = Term { form: Form::Index(term.into(), position.into()), span: self.since(&start) };
        }
        Ok(term)
    }

    fn arguments(&mut self) -> Result<Vec<Named>, SpecError> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            arguments.push(self.named("=")?);
            if !self.sees(0, ")") {
                self.expect(",", "`,` or `)`. Multiplication needs its `*`, as in 2*n")?;
            }
        }
        Ok(arguments)
    }
}
