//! Many edits in one source, of which a number chooses one when the program runs. These are called *mutant schemata*.
//!
//! Each edit has a *host*: the smallest condition, initial value, statement or block that holds it. The host is written out
//! once as it is, and once for each of its edits, under a tree of tests of the number. Number 0 chooses no edit.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use crate::kinds::{ancestors, is_a, is_condition, is_function, is_initial_value, is_loop, place_in_loop_macro};
use crate::{Edit, Grammar, Parsed};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Form {
    Condition,
    /// With the cast that keeps its type in Java.
    Value(String),
    Statement,
    /// What lies between a block's braces.
    Inside,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Host {
    pub(crate) span: Range<usize>,
    pub(crate) form: Form,
    /// A line in a macro's definition must end with a backslash.
    pub(crate) is_in_macro: bool,
}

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
    pub fn of(grammar: Grammar, source: &str, edits: &[Edit], number: &str) -> Self {
        // An outer host comes before those inside it.
        let mut hosts: BTreeMap<(usize, std::cmp::Reverse<usize>, bool), Hosting<'_>> = BTreeMap::new();
        for (at, host) in edits.iter().enumerate().filter_map(|(at, edit)| Some((at, edit.host.as_ref()?))) {
            let place = (host.span.start, std::cmp::Reverse(host.span.end), host.form != Form::Inside);
            hosts.entry(place).or_insert(Hosting { host, edits: Vec::new() }).edits.push(at);
        }
        let written = Self { numbers: vec![None; edits.len()], ..Self::default() };
        let mut writer = Writer { grammar, source, number, edits, line: 1, numbered: 0, written };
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
    grammar: Grammar,
    source: &'a str,
    number: &'a str,
    edits: &'a [Edit],
    line: usize,
    numbered: u32,
    written: Schemata,
}

impl Parsed<'_> {
    fn form_of(&self, node: Node<'_>) -> Option<Form> {
        if matches!(self.grammar, Grammar::C | Grammar::Cpp) && place_in_loop_macro(node).is_some_and(|place| place > 0)
        {
            return Some(Form::Value(String::new()));
        }
        let declaration = ancestors(node).nth(1).filter(|_| self.grammar != Grammar::Go && is_initial_value(node));
        if let Some(declaration) = declaration {
            let is_fixed = matches!(self.grammar, Grammar::C | Grammar::Cpp)
                && (["const", "static"].iter().any(|word| self.text_of(declaration).starts_with(word))
                    || !ancestors(node).any(is_function));
            let is_plain =
                ["initializer", "lambda", "argument", "function"].iter().all(|word| !node.kind().contains(word));
            let is_array = node.parent().is_some_and(|own| own.child_by_field_name("dimensions").is_some());
            let declared = self.field(declaration, "type").filter(|own| own != "var" && !is_array);
            let cast = declared.filter(|_| self.grammar == Grammar::Java).map(|own| format!("({own})"));
            return (is_plain && !is_fixed).then(|| Form::Value(cast.unwrap_or_default()));
        }
        let is_listed = node
            .parent()
            .is_some_and(|own| !is_a(own, "labeled_statement") && (!is_loop(own) || own.end_byte() == node.end_byte()));
        let is_compound = (is_loop(node) || is_a(node, "if_statement")) && self.grammar != Grammar::Rust;
        // The parser supplies a brace that the text lacks, as where a macro holds it.
        let has_braces = || node.children(&mut node.walk()).all(|child| !child.is_missing());
        match () {
            () if is_condition(node) => Some(Form::Condition),
            () if is_a(node, "block compound_statement statement_block") => has_braces().then_some(Form::Inside),
            () => (is_listed && (is_compound || self.is_simple_statement(node))).then_some(Form::Statement),
        }
    }

    fn host(&self, span: Range<usize>) -> Option<Host> {
        let smallest = self.tree.root_node().descendant_for_byte_range(span.start, span.end)?;
        let hosted = |node: Node<'_>| {
            let form = self.form_of(node)?;
            let whole = node.byte_range();
            let own = if form == Form::Inside { whole.start + 1..whole.end - 1 } else { whole };
            (own.start <= span.start && span.end <= own.end && !own.is_empty()).then_some(Host {
                span: own,
                form,
                is_in_macro: false,
            })
        };
        let is_possible = !self.is_in_constant_function(smallest) && span.start >= self.first_declaration();
        [smallest].into_iter().chain(ancestors(smallest)).filter(|_| is_possible).find_map(hosted)
    }

    /// Where C and C++ have had their first `#include` lines, so that a declaration can be added.
    pub fn first_declaration(&self) -> usize {
        let is_code = |node: &Node<'_>| !node.kind().starts_with("preproc") && !crate::is_comment(*node);
        let root = self.tree.root_node();
        root.named_children(&mut root.walk()).find(is_code).map_or(0, |node| node.start_byte())
    }

    /// Gives each edit its host. Python's need none, since they need no build.
    pub(crate) fn with_hosts(&self, mut edits: Vec<Edit>) -> Vec<Edit> {
        let mut known: HashMap<Range<usize>, Option<Host>> = HashMap::new();
        for edit in edits.iter_mut().filter(|_| self.grammar != Grammar::Python) {
            edit.host = known.entry(edit.span()).or_insert_with(|| self.host(edit.span())).clone();
        }
        edits
    }
}

impl Writer<'_> {
    fn put(&mut self, text: &str) {
        self.line += text.matches('\n').count();
        self.written.text += text;
    }

    /// Writes a part of the source, with the hosts in it.
    fn span<'h>(&mut self, span: Range<usize>, hosts: &mut std::iter::Peekable<impl Iterator<Item = Hosting<'h>>>) {
        let mut done = span.start;
        while let Some(Hosting { host, edits }) = hosts.next_if(|next| next.host.span.end <= span.end) {
            self.put(&self.source[done..host.span.start]);
            let first_line = self.line;
            let first = self.numbered + 1;
            self.numbered += edits.len() as u32;
            let test = format!("({0}<{first}||{0}>{1})", self.number, self.numbered);
            let [open, middle, close] = self.choice(&host.form, &test);
            let [before, after] = self.wrapping(&host.form);
            let braces =
                if host.form == Form::Statement && self.grammar != Grammar::Kotlin { ["{", "}"] } else { ["", ""] };
            self.put(&[braces[0], &open, &before].concat());
            self.span(host.span.clone(), hosts);
            self.put(&[after, middle].concat());
            self.copies(host, &edits, first);
            self.put(&[&close, braces[1]].concat());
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
            self.put(
                &[line_end, &before, &self.edits[only].apply_within(self.source, host.span.clone()), &after].concat(),
            );
            self.written.numbers[only] = Some(first);
            return self.written.owners.push((first_line..self.line + 1, vec![only]));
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
        match (form, self.grammar) {
            (Form::Statement | Form::Inside, _) => [format!("if {test} {{"), "} else {".into(), "}".into()],
            (_, Grammar::Go) => [format!("({test}&&"), format!("||!{test}&&"), ")".into()],
            (_, Grammar::Kotlin | Grammar::Rust) => [format!("(if {test} {{"), "} else {".into(), "})".into()],
            _ => [format!("({test}?"), ":".into(), ")".into()],
        }
    }

    /// What goes around each copy of a host.
    fn wrapping(&self, form: &Form) -> [String; 2] {
        match form {
            // What is no truth value is then an error on its own line.
            Form::Condition if matches!(self.grammar, Grammar::C | Grammar::Cpp | Grammar::Java) => {
                ["!!(".into(), ")".into()]
            }
            Form::Condition => ["(".into(), ")".into()],
            Form::Value(cast) => [format!("{cast}("), ")".into()],
            Form::Statement | Form::Inside => Default::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Grammar, Parsed, Rank, Schemata};

    #[test]
    fn each_edit_has_a_number_and_is_blamed_for_its_own_line() {
        let text = "int f(int n) {\n  int s = n * 2;\n  while (s < n) s++;\n  return s;\n}\n";
        let syntax = Parsed::parse(Grammar::C, text.as_bytes()).unwrap();
        let edits = syntax.edits(&|_| true, Rank::Token, &[]);
        let schemata = Schemata::of(Grammar::C, text, &edits, "E");
        let mut numbers: Vec<u32> = schemata.numbers.iter().flatten().copied().collect();
        numbers.sort_unstable();
        assert_eq!(numbers, Vec::from_iter(1..=edits.len() as u32));
        assert_eq!(Parsed::parse(Grammar::C, schemata.text.as_bytes()).unwrap().first_error(), None);
        let line = schemata.text.lines().position(|line| line.contains("(s <= n)")).unwrap() + 1;
        let [blamed] = schemata.edits_at(line) else { panic!() };
        assert!(edits[*blamed].apply(text).contains("while (s <= n)"));
    }

    #[test]
    fn a_block_that_lacks_its_brace_holds_no_copies() {
        let text = "class A { void f(int s) { int t; if (s < 2) { s = s + 1; }";
        let syntax = Parsed::parse(Grammar::Java, text.as_bytes()).unwrap();
        let edits = syntax.edits(&|_| true, Rank::Addition, &[]);
        assert!(Schemata::of(Grammar::Java, text, &edits, "E").text.contains("(s <= 2)"));
    }
}
