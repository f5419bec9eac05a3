//! Many edits in one source, of which a number chooses one when the program runs. These are called *mutant schemata*.
//!
//! Each edit's [`Host`] is written out once as it is, and once for each of its edits, under a tree of tests of the number.
//! Number 0 chooses no edit.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter::Peekable;
use std::ops::Range;

use crate::edit::{Form, Host};
use crate::{Choosing, Edit, Grammar};

#[derive(Default)]
pub struct Schemata {
    pub text: String,
    /// For each edit that was given, its number. `None` for one that has no host.
    pub numbers: Vec<Option<u32>>,
    /// The lines that each edit's copy takes, and then those of each host with all of its edits, from the inside out.
    owners: Vec<(Range<usize>, Vec<usize>)>,
}

impl Schemata {
    /// `number` is an expression for the number of the chosen edit.
    pub fn of(grammar: &Grammar, source: &str, edits: &[Edit], number: &str) -> Self {
        let written = Self { numbers: vec![None; edits.len()], ..Self::default() };
        let Some(choosing) = grammar.editing.and_then(|editing| editing.choosing.as_ref()) else {
            return Self { text: source.into(), ..written };
        };
        let mut hosts = BTreeMap::new();
        for (at, edit) in edits.iter().enumerate() {
            let Some(host) = &edit.host else { continue };
            // An outer host comes before those inside it.
            let order = (host.span.start, Reverse(host.span.end), host.form != Form::Inside);
            hosts.entry(order).or_insert(Hosting { host, edits: Vec::new() }).edits.push(at);
        }
        let mut writer = Writer { choosing, source, number, edits, line: 1, numbered: 0, written };
        writer.span(0..source.len(), &mut hosts.into_values().peekable());
        writer.written
    }

    /// The edits that may be to blame for an error on a line.
    pub fn edits_at(&self, line: usize) -> &[usize] {
        let around = self.owners.iter().filter(|(lines, _)| lines.contains(&line));
        around.min_by_key(|(lines, _)| lines.len()).map_or(&[], |(_, edits)| edits)
    }
}

/// A host with the places of its edits.
struct Hosting<'a> {
    host: &'a Host,
    edits: Vec<usize>,
}

struct Writer<'a> {
    choosing: &'a Choosing,
    source: &'a str,
    number: &'a str,
    edits: &'a [Edit],
    line: usize,
    numbered: u32,
    written: Schemata,
}

impl Writer<'_> {
    fn put(&mut self, text: &str) {
        self.line += text.matches('\n').count();
        self.written.text += text;
    }

    /// Writes a part of the source, with the hosts in it.
    fn span<'h>(&mut self, span: Range<usize>, hosts: &mut Peekable<impl Iterator<Item = Hosting<'h>>>) {
        let mut done = span.start;
        while let Some(Hosting { host, edits }) = hosts.next_if(|next| next.host.span.end <= span.end) {
            self.put(&self.source[done..host.span.start]);
            let first_line = self.line;
            let first = self.numbered + 1;
            self.numbered += edits.len() as u32;
            let is_unedited = format!("({0}<{first}||{0}>{1})", self.number, self.numbered);
            let [open, middle, close] = self.choice(&host.form, &is_unedited);
            let [before, after] = self.wrapping(&host.form);
            let [start, end] = if host.form == Form::Statement { self.choosing.around_statement } else { ["", ""] };

            self.put(&[start, &open, &before].concat());
            self.span(host.span.clone(), hosts);
            self.put(&[after, middle].concat());
            self.copies(host, &edits, first);
            self.put(&[&close, end].concat());
            self.written.owners.push((first_line..self.line + 1, edits));
            done = host.span.end;
        }
        self.put(&self.source[done..span.end]);
    }

    /// Writes a host once for each of some edits, whose numbers start at `first`.
    fn copies(&mut self, host: &Host, edits: &[usize], first: u32) {
        if let [only] = *edits {
            let [before, after] = self.wrapping(&host.form);
            let first_line = self.line + 1;
            let line_end = if host.is_in_macro { "\\\n" } else { "\n" };
            let edited = self.edits[only].apply_within(self.source, host.span.clone());
            self.put(&[line_end, &before, &edited, &after].concat());
            self.written.numbers[only] = Some(first);
            self.written.owners.push((first_line..self.line + 1, vec![only]));
            return;
        }
        let (low, high) = edits.split_at(edits.len() / 2);
        let second = first + low.len() as u32;
        let [open, middle, close] = self.choice(&host.form, &format!("({}<{second})", self.number));
        self.put(&open);
        self.copies(host, low, first);
        self.put(&middle);
        self.copies(host, high, second);
        self.put(&close);
    }

    /// What goes before, between and after two branches. `test` is in parentheses.
    fn choice(&self, form: &Form, test: &str) -> [String; 3] {
        let parts = match form {
            Form::Statement | Form::Inside => ["if @ {", "} else {", "}"],
            Form::Condition | Form::Value(_) => self.choosing.between_values,
        };
        parts.map(|part| part.replace('@', test))
    }

    /// What goes around each copy of a host.
    fn wrapping(&self, form: &Form) -> [String; 2] {
        match form {
            Form::Condition => self.choosing.around_condition.map(String::from),
            Form::Value(cast) => [format!("{cast}("), ")".into()],
            Form::Statement | Form::Inside => Default::default(),
        }
    }
}
