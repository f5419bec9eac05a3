//! `word("YES", "NO")`. Text in quotes on its own is a word with no alternative.

use std::sync::Arc;

use crate::compile::declaration::{Declared, KindEntry};
use crate::cursor::{Cursor, Misread};
use crate::expr::Type;
use crate::kind::{Frame, Kind};
use crate::picker::Picker;
use crate::shapes::{Style, numbers};
use crate::value::Value;

pub(super) const ENTRY: KindEntry = KindEntry {
    name: "word",
    usage: "word(\"YES\", \"NO\")",
    declare: |arguments| {
        let mut words: Vec<Arc<str>> = Vec::new();
        let mut next = Some(arguments.next("the first word")?);
        while let Some(term) = next {
            let text = arguments.text(term)?;
            if text.is_empty()
                || text.trim() != text
                || text.contains(char::is_control)
                || words.contains(&text.as_str().into())
            {
                return Err(
                    arguments.error(&term.span, "a word cannot be empty, repeated, or start or end with a space")
                );
            }
            words.push(text.into());
            next = arguments.optional();
        }
        let range = arguments.positions(words.len());
        Ok(Declared::new(Word(words), Vec::new(), range))
    },
};

pub(super) const BOOL: KindEntry = KindEntry {
    name: "bool",
    usage: "bool",
    declare: |arguments| {
        Ok(Declared::new(Word(vec!["false".into(), "true".into()]), Vec::new(), arguments.positions(2)))
    },
};

struct Word(Vec<Arc<str>>);

impl Word {
    fn at(&self, index: i128) -> Value {
        Value::Word(index as u32, Arc::clone(&self.0[index as usize]))
    }
}

impl Kind for Word {
    fn portable(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!({ "is": "word", "words": Vec::from_iter(self.0.iter().map(|word| &**word)) }))
    }

    fn yields(&self) -> Type {
        Type::Word
    }

    fn fixed_text(&self) -> Option<&str> {
        if let [only] = &self.0[..] { Some(only) } else { None }
    }

    fn read(&self, frame: &Frame, cursor: &mut Cursor<'_>) -> Result<Value, Misread> {
        let started = cursor.start_item("").is_ok();
        let fits = |index: &i128| {
            let word = self.0[*index as usize].as_bytes();
            let mut after = cursor.clone();
            after.at += word.len();
            started && cursor.rest().starts_with(word) && after.at_item_end()
        };
        let Some(index) = (0..=frame.range.high).filter(fits).max_by_key(|index| self.0[*index as usize].len()) else {
            return Err(cursor.expected(&format!("`{}`", self.0.join("` or `"))));
        };
        cursor.at += self.0[index as usize].len();
        Ok(self.at(index))
    }

    fn write(&self, value: &Value, text: &mut Vec<u8>) {
        text.extend(self.0[value.number(0) as usize].as_bytes());
    }

    fn shapes(&self) -> &'static [&'static str] {
        if self.0.len() > 1 { numbers::SHAPES } else { &["random"] }
    }

    fn generate(&self, frame: &Frame, style: &mut Style<'_>) -> Option<Value> {
        Some(self.at(numbers::one(frame.range, style)))
    }

    fn enumerate(&self, frame: &Frame, picker: &mut Picker) -> Option<Value> {
        Some(self.at(picker.within(frame.range)))
    }

    fn fit(&self, frame: &Frame, old: &Value) -> Option<Value> {
        Some(self.at(frame.range.hold(old.number(0))))
    }
}
