//! Splits a spec into tokens.

use winnow::Parser;
use winnow::ascii::digit1;
use winnow::combinator::{opt, preceded};
use winnow::error::ContextError;
use winnow::token::{one_of, take_while};

use crate::{Span, SpecError};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(i128, u8),
    Text(String),
    Class(Vec<char>),
    Name(String),
    Symbol(&'static str),
    End,
}

/// Longest first.
const SYMBOLS: [&str; 28] = [
    "..", "==", "!=", "<=", ">=", "&&", "||", "\n", "<", ">", "=", "+", "-", "*", "/", "%", "^", "!", "(", ")", "{",
    "}", "[", "]", ",", ":", ";", "|",
];
/// Room for every Korean syllable or Chinese character in common use, while a slip cannot list all of Unicode.
const LARGEST_CLASS: usize = 1 << 16;

pub(super) fn split(text: &str) -> Result<Vec<(Token, Span)>, SpecError> {
    let mut tokens: Vec<(Token, Span)> = Vec::new();
    let mut rest = text;
    let mut open_parentheses = 0_usize;
    loop {
        rest = rest.trim_start_matches(|character: char| {
            character != '\n' && character.is_whitespace() || character == '\u{feff}'
        });
        if rest.starts_with('#') {
            rest = rest.trim_start_matches(|character: char| character != '\n');
        }
        let start = text.len() - rest.len();
        let Some(first) = rest.chars().next() else {
            tokens.push((Token::End, start..start));
            return Ok(tokens);
        };
        let indexes =
            matches!(tokens.last(), Some((Token::Name(_) | Token::Symbol(")" | "]"), span)) if span.end == start);
        let token = match first {
            '0'..='9' => number(&mut rest),
            '"' => quoted(&mut rest),
            '[' if !indexes => class(&mut rest),
            _ if first.is_alphabetic() || first == '_' => name(&mut rest),
            _ => symbol(&mut rest, first),
        };
        let span = start..(text.len() - rest.len()).max(start + first.len_utf8());
        let token = token.map_err(|message| SpecError::new(&span, message))?;
        match token {
            Token::Symbol("(") => open_parentheses += 1,
            Token::Symbol(")") => open_parentheses = open_parentheses.saturating_sub(1),
            // A long call may go on to the next line after a comma.
            Token::Symbol("\n")
                if open_parentheses > 0 && matches!(tokens.last(), Some((Token::Symbol("," | "("), _))) =>
            {
                continue;
            }
            _ => {}
        }
        tokens.push((token, span));
    }
}

fn name(rest: &mut &str) -> Result<Token, String> {
    let name: Result<&str, ContextError> =
        take_while(1.., |character: char| character.is_alphanumeric() || character == '_').parse_next(rest);
    name.map(|name| Token::Name(name.into())).map_err(|_| "expected a name".into())
}

fn number(rest: &mut &str) -> Result<Token, String> {
    let whole = take_while(1.., ('0'..='9', '_'));
    let parts: Result<(&str, Option<&str>, Option<&str>), ContextError> =
        (whole, opt(preceded('.', digit1)), opt(preceded(one_of(['e', 'E']), (opt('-'), digit1).take())))
            .parse_next(rest);
    let value = parts.ok().and_then(|(whole, fraction, exponent)| {
        let fraction = fraction.unwrap_or("");
        let digits: i128 = format!("{}{fraction}", whole.replace('_', "")).parse().ok()?;
        let places = i64::try_from(fraction.len()).ok()? - i64::from(exponent.unwrap_or("0").parse::<i32>().ok()?);
        match u8::try_from(places) {
            Ok(places @ ..=30) => Some(Token::Number(digits, places)),
            _ => Some(Token::Number(digits.checked_mul(10_i128.checked_pow((-places).try_into().ok()?)?)?, 0)),
        }
    });
    value.ok_or_else(|| "this number overflows: numbers have 128 bits, about 38 digits".into())
}

/// Only `\"` and `\\` are escapes, so that a pattern can be written as it is.
fn quoted(rest: &mut &str) -> Result<Token, String> {
    let mut text = String::new();
    let mut characters = rest[1..].chars();
    loop {
        match characters.next() {
            None | Some('\n') => return Err("this text has no closing quote".into()),
            Some('"') => break,
            Some('\\') if characters.as_str().starts_with(['"', '\\']) => text.extend(characters.next()),
            Some(character) => text.push(character),
        }
    }
    *rest = characters.as_str();
    Ok(Token::Text(text))
}

fn class(rest: &mut &str) -> Result<Token, String> {
    let mut characters = rest[1..].chars();
    let mut members: Vec<char> = Vec::new();
    let member = |characters: &mut std::str::Chars<'_>| match characters.next() {
        Some('\\') => characters.next().filter(|character| *character != '\n'),
        other => other.filter(|character| *character != '\n'),
    };
    while !characters.as_str().starts_with(']') {
        let first = member(&mut characters).ok_or("this class has no closing `]`")?;
        let mut last = first;
        if characters.as_str().starts_with('-') && !characters.as_str().starts_with("-]") {
            characters.next();
            last = member(&mut characters).ok_or("this class has no closing `]`")?;
        }
        if last < first {
            return Err(format!("`{first}-{last}` runs backwards. Write `{last}-{first}`"));
        }
        members.extend((first..=last).take(LARGEST_CLASS + 1));
        if members.len() > LARGEST_CLASS {
            return Err(format!("a class may hold {LARGEST_CLASS} characters at most"));
        }
    }
    *rest = &characters.as_str()[1..];
    Ok(Token::Class(members))
}

fn symbol(rest: &mut &str, first: char) -> Result<Token, String> {
    if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
        *rest = &rest[symbol.len()..];
        return Ok(Token::Symbol(if symbol == ";" { "\n" } else { symbol }));
    }
    let advice = match first {
        '\'' | '“' | '”' | '‘' | '’' => "Put text in straight double quotes",
        '≤' | '≥' | '≠' => "Write <=, >= or !=",
        '×' | '·' | '⋅' => "Multiply with *",
        '−' | '–' => "Write a plain -",
        '…' | '.' | '~' => "Write a range as 1..10",
        _ => "Remove it, or put it in quotes",
    };
    Err(format!("`{}` has no meaning here. {advice}", first.escape_debug()))
}
