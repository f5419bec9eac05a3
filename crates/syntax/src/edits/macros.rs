//! Edits that have to do with macros: another macro in the place of one, and edits inside a definition.

use std::collections::HashMap;
use std::ops::Range;

use super::editor::Editor;
use crate::edit::{Form, Host};
use crate::macros::{Macro, words_in};
use crate::{Edit, Kind, Node, Parsed, Rank};

/// A macro's body is read as the code of a function.
const AROUND_BODY: [&str; 2] = ["void f() { ", "\n; }"];
/// A longer body, in bytes, is a library's.
const LONGEST_BODY: usize = 400;

impl Editor<'_> {
    /// Another macro that is called alike. Mixing up two loops, such as those from 0 and from 1, is as common as any slip.
    pub(super) fn swap_macro(&mut self, node: Node<'_>) {
        // The name of a loop's macro is parsed as `if`.
        if !node.is(Kind::PlainName) && node.name() != "if" {
            return;
        }
        let start = node.span().start;
        let Some(name) = words_in(&self.text[start..]).next() else { return };
        let Some(used) = self.macros.iter().find(|known| known.name == name && known.parameters.is_some()) else {
            return;
        };
        if node.is_in(Kind::Macro) {
            return;
        }
        let is_alike = |other: &&Macro| other.parameters == used.parameters && other.is_loop == used.is_loop;
        let others: Vec<String> = self.macros.iter().filter(is_alike).map(|other| other.name.clone()).collect();
        // Any other two seldom even take the same types.
        let rank = if used.is_loop { Rank::Token } else { Rank::Invention };
        for other in others {
            self.add(node.line(), rank, vec![(start..start + name.len(), other)]);
        }
    }

    /// The edits inside the macros that are used, with their hosts.
    pub(super) fn edits_inside_macros(&self) -> Vec<Edit> {
        if self.macros.is_empty() {
            return Vec::new();
        }
        let mut mentions: HashMap<&str, usize> = HashMap::new();
        for word in words_in(self.text) {
            *mentions.entry(word).or_default() += 1;
        }
        let is_used = |definition: &&Macro| mentions.get(definition.name.as_str()).is_some_and(|times| *times > 1);
        let used = self.macros.iter().filter(is_used).filter(|definition| definition.body.len() <= LONGEST_BODY);
        used.flat_map(|definition| self.edits_inside(definition)).collect()
    }

    fn edits_inside(&self, definition: &Macro) -> Vec<Edit> {
        let [before, after] = AROUND_BODY;
        let body = &definition.body;
        let code = [before, &self.text[body.clone()].replace("\\\n", " \n"), after].concat();
        let parsed = Parsed::parse(self.grammar, code.as_bytes()).filter(|parsed| parsed.first_error().is_none());
        let Some(parsed) = parsed else { return Vec::new() };
        let in_source = |span: Range<usize>| {
            let start = body.start + span.start.checked_sub(before.len())?;
            Some(start..start + span.len()).filter(|moved| moved.end <= body.end)
        };
        let lines_before = self.text[..body.start].matches('\n').count();
        // Without parameters, it may stand where the compiler must know its value.
        let can_host =
            |host: &Host| definition.parameters.is_some() && matches!(host.form, Form::Condition | Form::Value(_));
        let moved = |edit: Edit| {
            let [(span, new)] = <[_; 1]>::try_from(edit.changes).ok().filter(|[(_, new)]| !new.contains('\n'))?;
            let host = edit
                .host
                .filter(can_host)
                .and_then(|host| Some(Host { span: in_source(host.span)?, form: host.form, is_in_macro: true }));
            // It changes every use of the macro, so it is a larger edit than the same one elsewhere.
            let rank = if edit.rank == Rank::Token { Rank::Swap } else { Rank::Addition };
            Some(Edit { line: lines_before + edit.line, rank, changes: vec![(in_source(span)?, new)], host })
        };
        parsed.edits(&|_| true, self.most.min(Rank::Swap), &[]).into_iter().filter_map(moved).collect()
    }
}
