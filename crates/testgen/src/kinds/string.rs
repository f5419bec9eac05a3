//! `string(1..100, [a-z])`, `line(1..80, [a-z ])` and `quoted(0..9, [a-z ])`, each perhaps with a `pattern` or a `rule` in place of the characters.

use super::grammar::Grammar;
use super::pattern::Pattern;
use crate::SpecError;
use crate::alphabet::{Alphabet, Spaces, wrong_length};
use crate::compile::Arguments;
use crate::compile::declaration::{Declared, KindEntry};
use crate::cursor::{Cursor, Misread};
use crate::expr::Type;
use crate::kind::{Frame, Kind, Reach, rearranged};
use crate::picker::Picker;
use crate::shapes::{Style, strings};
use crate::size::Size;
use crate::syntax::{Form, Term};
use crate::value::{Table, Value};

pub(super) const ENTRY: KindEntry = KindEntry {
    name: "string",
    usage: "string(1..100, [a-z])",
    declare: |arguments| declare(arguments, Ending::Space),
};
pub(super) const LINE: KindEntry =
    KindEntry { name: "line", usage: "line(1..80, [a-z ])", declare: |arguments| declare(arguments, Ending::Line) };

pub(super) const QUOTED: KindEntry = KindEntry {
    name: "quoted",
    usage: "quoted(0..100, [a-z])",
    declare: |arguments| declare(arguments, Ending::Quote),
};

/// What shows where the text ends.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Space,
    Line,
    /// It is a string of JSON.
    Quote,
}

fn declare(arguments: &mut Arguments<'_, '_>, ending: Ending) -> Result<Declared, SpecError> {
    let spaces = if ending == Ending::Space { Spaces::Refused } else { Spaces::Allowed };
    if let Some(rule) = arguments.option("rule") {
        let grammar = Grammar::new(arguments.rules(), rule)?;
        let symbols = Term { form: Form::Class(grammar.symbols.clone()), span: rule.span.clone() };
        let alphabet = arguments.alphabet(&symbols, spaces)?;
        let size = arguments.size()?;
        let range = arguments.positions(alphabet.symbols.len());
        return Ok(Declared::new(Text { alphabet, pattern: None, grammar: Some(grammar), ending }, vec![size], range));
    }
    let pattern = arguments.option("pattern");
    let first = if pattern.is_none() { arguments.option("first") } else { None };
    let size = if pattern.is_none() || arguments.has_more() { Some(arguments.size()?) } else { None };
    let mut alphabet = match arguments.optional() {
        Some(term) => arguments.alphabet(term, spaces)?,
        None if pattern.is_none() && spaces == Spaces::Refused => {
            return Err(arguments.error(&arguments.span, "the allowed characters are missing"));
        }
        None => {
            let lowest = if spaces == Spaces::Allowed { ' ' } else { '!' };
            Alphabet::new(('a'..='z').chain('0'..='9').chain('A'..='Z').chain(lowest..='~').collect())
        }
    };
    let mut machine = None;
    if let Some(term) = pattern {
        let ascii: Vec<char> = alphabet.symbols.iter().copied().filter(char::is_ascii).collect();
        let built =
            Pattern::new(&arguments.text(term)?, &ascii).map_err(|message| SpecError::new(&term.span, message))?;
        alphabet = Alphabet::new(built.symbols.clone());
        machine = Some(built);
    }
    let size = size.or_else(|| machine.as_ref()?.lengths().map(|lengths| arguments.size_between(lengths)));
    let size = size.ok_or_else(|| {
        arguments.error(&arguments.span, "this pattern has no longest match, so the length is needed")
    })?;
    let range = arguments.first_positions(alphabet.symbols.len(), first)?;
    Ok(Declared::new(Text { alphabet, pattern: machine, grammar: None, ending }, vec![size], range))
}

struct Text {
    alphabet: Alphabet,
    pattern: Option<Pattern>,
    grammar: Option<Grammar>,
    ending: Ending,
}

impl Text {
    fn value(&self, cells: Vec<i128>) -> Value {
        Table { alphabet: Some(self.alphabet.symbols.clone()), ..Table::row(cells) }.into()
    }

    fn read_quoted(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Vec<i128>, Misread> {
        cursor.start_item("a string in quotes")?;
        let mut strings = serde_json::Deserializer::from_slice(cursor.rest()).into_iter::<String>();
        let text = strings.next().and_then(Result::ok).ok_or_else(|| cursor.expected("a string in quotes"))?;
        cursor.at += strings.byte_offset();
        let position = |symbol: char| {
            let refusal = || cursor.reject(format!("`{}` is not an allowed character", symbol.escape_debug()));
            self.alphabet.position(symbol).ok_or_else(refusal)
        };
        let cells: Vec<i128> = text.chars().map(position).collect::<Result<_, _>>()?;
        if !(frame.shortest..=frame.sizes[0]).contains(&cells.len()) {
            return Err(cursor.reject(wrong_length(cells.len(), frame.shortest, frame.sizes[0])));
        }
        Ok(cells)
    }

    /// The match that departs from `wanted` only where it must.
    fn conform(&self, wanted: Vec<i128>, mut instead: impl FnMut() -> usize) -> Option<Value> {
        let Some(pattern) = &self.pattern else { return Some(self.value(wanted)) };
        let count = pattern.symbols.len();
        let choose = |at: usize, allowed: &dyn Fn(&usize) -> bool| {
            Some(wanted[at] as usize).filter(allowed).or_else(|| {
                let options: Vec<usize> = (0..count).filter(allowed).collect();
                options.get(instead() % options.len().max(1)).copied()
            })
        };
        pattern.make(wanted.len(), choose).map(|cells| self.value(cells))
    }
}

impl Kind for Text {
    fn portable(&self) -> Option<serde_json::Value> {
        if self.is_enclosed() {
            return None;
        }
        Some(serde_json::json!({
            "is": "text",
            "symbols": String::from_iter(&*self.alphabet.symbols),
            "is_line": self.ending == Ending::Line,
            "pattern": self.pattern.as_ref().map(Pattern::portable),
            "rule": self.grammar.as_ref().map(Grammar::portable),
        }))
    }

    fn yields(&self) -> Type {
        Type::Text
    }

    fn values(&self, [length, _]: [u64; 2]) -> u64 {
        length
    }

    fn may_hold(&self, symbol: char) -> bool {
        !self.is_enclosed() && self.alphabet.position(symbol).is_some()
    }

    fn is_enclosed(&self) -> bool {
        self.ending == Ending::Quote
    }

    fn reach(&self, _: &[Size]) -> Reach {
        if self.ending == Ending::Line { Reach::RestOfLine } else { Reach::Item }
    }

    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread> {
        let mut cells = Vec::new();
        let spaced = self.ending == Ending::Line;
        if self.is_enclosed() {
            cells = self.read_quoted(frame, cursor)?;
        } else if frame.sizes[0] > 0 && (spaced || frame.shortest > 0 || !cursor.at_line_end()) {
            if spaced {
                cursor.start_verbatim()
            } else {
                cursor.start_item("a string")?
            }
            let length = self.alphabet.read(cursor, frame.sizes[0], &mut cells)?;
            if !(frame.shortest..=frame.sizes[0]).contains(&length) {
                return Err(cursor.reject(wrong_length(length, frame.shortest, frame.sizes[0])));
            }
        }
        if self.pattern.as_ref().is_some_and(|pattern| !pattern.matches(&cells)) {
            return Err(cursor.reject("this does not match the pattern"));
        }
        self.alphabet.check_range(&cells, frame.range, cursor)?;
        if let Some(grammar) = &self.grammar {
            grammar.check(&cells).map_err(|why| cursor.reject(why))?;
        }
        Ok(self.value(cells))
    }

    fn allows_length(&self, length: usize) -> bool {
        self.grammar.as_ref().is_none_or(|grammar| grammar.allows_length(length))
    }

    fn write(&self, value: &Value, text: &mut Vec<u8>) {
        if self.is_enclosed() {
            text.extend(serde_json::Value::from(value.text()).to_string().as_bytes());
        } else {
            self.alphabet.write(value.cells(), text);
        }
    }

    fn shapes(&self) -> &'static [&'static str] {
        strings::SHAPES
    }

    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value> {
        if let Some(grammar) = &self.grammar {
            // Always the first or the last way gives the flattest and the deepest.
            let choose = |count: usize| match style.shape % 3 {
                1 if !style.dice.one_in(16) => 0,
                2 if !style.dice.one_in(16) => count - 1,
                _ => style.dice.below(count),
            };
            return grammar.derive(frame.sizes[0], choose).map(|cells| self.value(cells));
        }
        self.conform(strings::make(frame.sizes[0], frame.range, style), || style.dice.below(1 << 16))
    }

    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value> {
        if let Some(grammar) = &self.grammar {
            return grammar
                .derive(frame.sizes[0], |count| picker.first_of(count as u128) as usize)
                .map(|cells| self.value(cells));
        }
        let Some(pattern) = &self.pattern else {
            return Some(self.value((0..frame.sizes[0]).map(|_| picker.within(frame.range)).collect()));
        };
        let choose = |_: usize, allowed: &dyn Fn(&usize) -> bool| {
            let options: Vec<usize> = (0..pattern.symbols.len()).filter(allowed).collect();
            options.get(picker.first_of(options.len() as u128) as usize).copied()
        };
        pattern.make(frame.sizes[0], choose).map(|cells| self.value(cells))
    }

    fn fit(&self, frame: &Frame, old: &Value) -> Option<Value> {
        let cells = frame.fitted(old.cells(), frame.sizes[0]);
        match self.grammar.as_ref().filter(|grammar| grammar.check(&cells).is_err()) {
            Some(grammar) => grammar.derive(cells.len(), |_| 0).map(|cells| self.value(cells)),
            None => self.conform(cells, || 0),
        }
    }

    fn simpler(&self, value: &Value) -> Vec<Value> {
        rearranged(value)
    }
}
