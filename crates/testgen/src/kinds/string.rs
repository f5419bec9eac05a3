//! `string(1..100, [a-z])` and `line(1..80, [a-z ])`, either with a `pattern` in place of the characters.

use super::pattern::Pattern;
use crate::SpecError;
use crate::alphabet::{Alphabet, wrong_length};
use crate::compile::Arguments;
use crate::compile::declaration::{Declared, KindEntry};
use crate::cursor::{Cursor, Misread};
use crate::expr::Type;
use crate::kind::{Frame, Kind, Reach, rearranged};
use crate::picker::Picker;
use crate::shapes::{Style, strings};
use crate::size::Size;
use crate::value::{Table, Value};

pub(super) const ENTRY: KindEntry =
    KindEntry { name: "string", usage: "string(1..100, [a-z])", declare: |arguments| declare(arguments, false) };
pub(super) const LINE: KindEntry =
    KindEntry { name: "line", usage: "line(1..80, [a-z ])", declare: |arguments| declare(arguments, true) };

fn declare(arguments: &mut Arguments<'_, '_>, spaced: bool) -> Result<Declared, SpecError> {
    let pattern = arguments.option("pattern");
    let size = if pattern.is_none() || arguments.has_more() { Some(arguments.size()?) } else { None };
    let mut alphabet = match arguments.optional() {
        Some(term) => arguments.alphabet(term, spaced)?,
        None if pattern.is_none() && !spaced => {
            return Err(arguments.error(&arguments.span, "the allowed characters are missing"));
        }
        None => Alphabet::new(
            ('a'..='z').chain('0'..='9').chain('A'..='Z').chain(if spaced { ' ' } else { '!' }..='~').collect(),
        ),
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
    let range = arguments.positions(alphabet.symbols.len());
    Ok(Declared::new(Text { alphabet, pattern: machine, spaced }, vec![size], range))
}

struct Text {
    alphabet: Alphabet,
    pattern: Option<Pattern>,
    /// Whether it may hold spaces, and so takes the rest of its line.
    spaced: bool,
}

impl Text {
    fn value(&self, cells: Vec<i128>) -> Value {
        Table { alphabet: Some(self.alphabet.symbols.clone()), ..Table::row(cells) }.into()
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
    fn yields(&self) -> Type {
        Type::Text
    }

    fn values(&self, [length, _]: [u64; 2]) -> u64 {
        length
    }

    fn may_hold(&self, symbol: char) -> bool {
        self.alphabet.position(symbol).is_some()
    }

    fn reach(&self, _: &[Size]) -> Reach {
        if self.spaced { Reach::RestOfLine } else { Reach::Item }
    }

    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread> {
        let mut cells = Vec::new();
        if frame.sizes[0] > 0 && (self.spaced || frame.shortest > 0 || !cursor.at_line_end()) {
            if self.spaced {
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
        Ok(self.value(cells))
    }

    fn write(&self, value: &Value, text: &mut Vec<u8>) {
        self.alphabet.write(value.cells(), text);
    }

    fn shapes(&self) -> &'static [&'static str] {
        strings::SHAPES
    }

    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value> {
        self.conform(strings::make(frame.sizes[0], frame.range, style), || style.dice.below(1 << 16))
    }

    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value> {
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
        self.conform(frame.fitted(old.cells(), frame.sizes[0]), || 0)
    }

    fn simpler(&self, value: &Value) -> Vec<Value> {
        rearranged(value)
    }
}
