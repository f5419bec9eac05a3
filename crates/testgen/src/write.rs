//! Writes a tape as text: single spaces, and a newline after every line.

use std::iter::Peekable;
use std::slice::Iter;

use crate::model::{Block, Node, Repeat, Spec};
use crate::syntax::Until;
use crate::value::{Entry, Input};

impl Spec {
    pub fn write(&self, input: &Input) -> Vec<u8> {
        self.write_block(&self.root, &input.tape)
    }

    pub(crate) fn write_block(&self, block: &Block, tape: &[Entry]) -> Vec<u8> {
        let mut writer = Writer { spec: self, tape: tape.iter().peekable(), text: Vec::new(), line: 0, gap: None };
        writer.block(block);
        writer.text
    }
}

struct Writer<'a> {
    spec: &'a Spec,
    tape: Peekable<Iter<'a, Entry>>,
    text: Vec<u8>,
    /// Where the current line starts.
    line: usize,
    /// The length of the text just after the last gap.
    gap: Option<usize>,
}

impl Writer<'_> {
    fn block(&mut self, block: &Block) {
        for node in &block.nodes {
            match node {
                Node::Field(part) => {
                    if let (Some(field), Some(entry)) = (self.spec.field(*part), self.tape.next()) {
                        field.kind.write(&entry.value, &mut self.text);
                    }
                    if self.text.ends_with(b"\n") {
                        self.line = self.text.len();
                    }
                }
                Node::Gap if self.text.len() == self.line || self.gap == Some(self.text.len()) => {}
                Node::Gap => {
                    self.text.push(b' ');
                    self.gap = Some(self.text.len());
                }
                Node::Mark(mark, _) => self.text.extend(mark.as_bytes()),
                Node::EndLine(_) => self.end_line(),
                Node::Repeat(repeat) => self.repeat(repeat),
                Node::Choice(choice) => {
                    let arm = self.tape.next().map_or(0, |entry| entry.value.number(0));
                    self.block(&choice.arms[arm as usize]);
                }
                Node::Require(_) | Node::Distinct(_) | Node::Let(..) => {}
            }
        }
    }

    fn end_line(&mut self) {
        if self.gap.take() == Some(self.text.len()) {
            self.text.pop();
        }
        self.text.push(b'\n');
        self.line = self.text.len();
    }

    fn repeat(&mut self, repeat: &Repeat) {
        let mut done: usize = 0;
        while self.tape.next_if(|entry| entry.part == repeat.part).is_some() {
            match &repeat.joint {
                _ if done == 0 => {}
                Some(joint) if joint.per_line.is_some_and(|per_line| done.is_multiple_of(per_line)) => self.end_line(),
                Some(joint) => self.text.extend(joint.separator.as_bytes()),
                None => {}
            }
            self.block(&repeat.body);
            done += 1;
        }
        if let Some(Until::Line(line)) = &repeat.until {
            self.text.extend(line.as_bytes());
            self.end_line();
        }
    }
}
