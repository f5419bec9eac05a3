//! Named rules that may use each other, as a machine that checks a string and makes one of an exact length.

use std::collections::{HashMap, HashSet};

use crate::SpecError;
use crate::syntax::{Form, Rule, Term};

/// Working out the lengths takes time that grows fast with this.
const MOST_NODES: usize = 400;
/// Lengths are worked out up to twice this. The possible lengths of a grammar repeat, and must do so from here.
const SETTLED: usize = 128;
const NEVER: u32 = u32::MAX;
/// The steps that checking may take for each character. Only a grammar with many ways to one text needs more.
const STEPS: usize = 2000;

enum Node {
    Empty,
    /// Positions among the grammar's symbols.
    Symbol(Vec<i128>),
    Pair(usize, usize),
    Either(Vec<usize>),
}

pub(crate) struct Grammar {
    pub(super) symbols: Vec<char>,
    /// The first is the start.
    nodes: Vec<Node>,
    /// For each length and node, when it was found that the node can have that length. Going to earlier finds only, a derivation ends.
    found: Vec<Vec<u32>>,
    period: usize,
    /// For each node, or `usize::MAX`.
    longest: Vec<usize>,
}

/// A node that is still to be turned into text of some length.
struct Goal {
    node: usize,
    length: usize,
    /// How many steps have been taken at this length. After too many, only those that lead on are.
    steps: usize,
}

/// What is left to do once the first half of a pair has been read.
struct Continuation {
    second: usize,
    callers: Vec<usize>,
    /// The position at which it was last taken.
    taken_at: usize,
}

impl Grammar {
    pub(super) fn new(rules: &[Rule], start: &Term) -> Result<Self, SpecError> {
        let mut grammar =
            Self { symbols: Vec::new(), nodes: Vec::new(), found: Vec::new(), period: 1, longest: Vec::new() };
        let intricate = || SpecError::new(&start.span, "these rules are too intricate. Simplify them");
        let Form::Name(_) = start.form else { return Err(SpecError::new(&start.span, "expected the name of a rule")) };
        let mut named = Vec::new();
        let mut done = 0;
        grammar.add(start, rules, &mut named)?;
        while let Some((rule, node)) = named.get(done).copied() {
            let mut alternatives = Vec::new();
            for terms in &rules[rule].alternatives {
                let parts: Vec<Vec<usize>> =
                    terms.iter().map(|term| grammar.add(term, rules, &mut named)).collect::<Result<_, _>>()?;
                let joined =
                    parts.concat().into_iter().rev().reduce(|rest, first| grammar.push(Node::Pair(first, rest)));
                alternatives.push(joined.unwrap_or_else(|| grammar.push(Node::Empty)));
            }
            grammar.nodes[node] = Node::Either(alternatives);
            done += 1;
        }
        if grammar.nodes.len() > MOST_NODES {
            return Err(intricate());
        }
        grammar.work_out_lengths().ok_or_else(intricate)?;
        Ok(grammar)
    }

    /// `None` if the possible lengths do not repeat soon enough.
    fn work_out_lengths(&mut self) -> Option<()> {
        for length in 0..2 * SETTLED {
            self.find_length(length);
        }
        let possible = |length: usize| self.found[length].iter().map(|when| *when != NEVER);
        let repeats = |period: &usize| {
            (SETTLED..2 * SETTLED - period).all(|length| possible(length).eq(possible(length + period)))
        };
        self.period = (1..=SETTLED / 2).find(repeats)?;

        let longest = |node: usize| {
            let known = self.found.iter().rposition(|all| all[node] != NEVER).unwrap_or(0);
            if known < SETTLED { known } else { usize::MAX }
        };
        self.longest = (0..self.nodes.len()).map(longest).collect();
        Some(())
    }

    pub(super) fn portable(&self) -> serde_json::Value {
        let node = |node: &Node| match node {
            Node::Empty => serde_json::json!(["empty"]),
            Node::Symbol(all) => {
                serde_json::json!(["symbol", String::from_iter(all.iter().map(|at| self.symbols[*at as usize]))])
            }
            Node::Pair(first, second) => serde_json::json!(["pair", first, second]),
            Node::Either(all) => serde_json::json!(["either", all]),
        };
        self.nodes.iter().map(node).collect()
    }

    fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// The nodes of a term, in a row. `named` has each rule that has been met, with its node.
    fn add(&mut self, term: &Term, rules: &[Rule], named: &mut Vec<(usize, usize)>) -> Result<Vec<usize>, SpecError> {
        let classes = match &term.form {
            Form::Name(name) => {
                let advice = || judge_model::did_you_mean(name, rules.iter().map(|rule| rule.name.as_str()));
                let unknown = || {
                    SpecError::new(
                        &term.span,
                        format!("no rule `{name}` comes before the line that needs it. {}", advice()),
                    )
                };
                let rule = rules.iter().position(|rule| rule.name == *name).ok_or_else(unknown)?;
                if named.iter().all(|(met, _)| *met != rule) {
                    named.push((rule, self.push(Node::Empty)));
                }
                return Ok(named.iter().filter(|(met, _)| *met == rule).map(|(_, node)| *node).collect());
            }
            Form::Text(text) => text.chars().map(|symbol| vec![symbol]).collect(),
            Form::Class(members) if (1..=256).contains(&members.len()) => vec![members.clone()],
            _ => return Err(SpecError::new(&term.span, "a class in a rule has 1 to 256 characters")),
        };
        let node = |class: Vec<char>| {
            self.symbols.extend(
                class.iter().filter(|symbol| !self.symbols.contains(symbol)).collect::<std::collections::BTreeSet<_>>(),
            );
            let positions =
                (0..).zip(&self.symbols).filter(|(_, symbol)| class.contains(symbol)).map(|(at, _)| at).collect();
            self.push(Node::Symbol(positions))
        };
        Ok(classes.into_iter().map(node).collect())
    }

    fn find_length(&mut self, length: usize) {
        self.found.push(vec![NEVER; self.nodes.len()]);
        for when in 0.. {
            let can = |node: usize, length: usize| self.found[length][node] != NEVER;
            let is_new = |node: &usize| {
                !can(*node, length)
                    && match &self.nodes[*node] {
                        Node::Empty => length == 0,
                        Node::Symbol(_) => length == 1,
                        Node::Pair(first, second) => {
                            (0..=length).any(|split| can(*first, split) && can(*second, length - split))
                        }
                        Node::Either(all) => all.iter().any(|alternative| can(*alternative, length)),
                    }
            };
            let new = Vec::from_iter((0..self.nodes.len()).filter(is_new));
            if new.is_empty() {
                return;
            }
            for node in new {
                self.found[length][node] = when;
            }
        }
    }

    fn can(&self, node: usize, length: usize) -> bool {
        self.when(node, length) != NEVER
    }

    fn when(&self, node: usize, length: usize) -> u32 {
        self.found[if length < 2 * SETTLED { length } else { SETTLED + (length - SETTLED) % self.period }][node]
    }

    pub(super) fn allows_length(&self, length: usize) -> bool {
        self.can(0, length)
    }

    /// `choose` takes one of so many ways.
    pub(super) fn derive(&self, length: usize, mut choose: impl FnMut(usize) -> usize) -> Option<Vec<i128>> {
        let mut cells = Vec::with_capacity(length);
        let mut open = vec![Goal { node: 0, length, steps: 0 }];
        let mut one_of = |ways: Vec<usize>| ways.get(if ways.len() > 1 { choose(ways.len()) } else { 0 }).copied();
        while let Some(Goal { node, length, steps }) = open.pop() {
            let leads_on = |next: usize, its_length: usize| {
                self.can(next, its_length)
                    && (its_length < length
                        || steps < self.nodes.len()
                        || self.when(next, its_length) < self.when(node, length))
            };
            let next = |next: usize, its_length: usize| Goal {
                node: next,
                length: its_length,
                steps: if its_length == length { steps + 1 } else { 0 },
            };
            match &self.nodes[node] {
                _ if length == 0 && self.can(node, 0) => {}
                Node::Empty => return None,
                Node::Symbol(all) => cells.push(one_of(all.iter().map(|symbol| *symbol as usize).collect())? as i128),
                Node::Either(all) => {
                    open.push(next(one_of(all.iter().copied().filter(|way| leads_on(*way, length)).collect())?, length))
                }
                Node::Pair(first, second) => {
                    let least = length.saturating_sub(self.longest[*second]);
                    let most = length.min(self.longest[*first]);
                    let is_open = |split: &usize| leads_on(*first, *split) && leads_on(*second, length - split);
                    // Of many splits, those near the ends and near a few places between are enough.
                    let stride = (most.saturating_sub(least) / 16).max(1);
                    let near = (least..=most)
                        .step_by(stride)
                        .filter_map(|from| (from..=most).take(stride.min(SETTLED)).find(is_open));
                    let last = if stride > 1 { (least..=most).rev().take(SETTLED).find(is_open) } else { None };
                    let split = one_of(near.chain(last).collect())?;
                    open.extend([next(*second, length - split), next(*first, split)]);
                }
            }
        }
        Some(cells)
    }

    /// Follows every reading at once. The second half of a pair adds nothing to the stack, so a long list takes linear time.
    pub(super) fn check(&self, cells: &[i128]) -> Result<(), &'static str> {
        let mut stack = vec![Continuation { second: 0, callers: Vec::new(), taken_at: usize::MAX }];
        let mut work = vec![(0, 0)];
        let mut ended = Vec::<usize>::new();
        let mut fuel = STEPS * (cells.len() + 500);
        for at in 0..=cells.len() {
            let mut seen = HashSet::new();
            let mut calls = HashMap::new();
            let mut advancing = Vec::new();
            while !work.is_empty() || !ended.is_empty() {
                for finished in ended.drain(..) {
                    let Continuation { second, callers, taken_at } = &mut stack[finished];
                    if std::mem::replace(taken_at, at) != at {
                        work.extend(callers.iter().map(|caller| (*second, *caller)));
                    }
                }
                fuel = fuel.checked_sub(1).ok_or("the rules read this in too many ways. Make them unambiguous")?;
                let Some((node, then)) = work.pop().filter(|task| seen.insert(*task)) else { continue };
                match &self.nodes[node] {
                    Node::Empty => ended.push(then),
                    Node::Symbol(all) => {
                        if cells.get(at).is_some_and(|cell| all.contains(cell)) {
                            advancing.push(then);
                        }
                    }
                    Node::Either(all) => work.extend(all.iter().map(|alternative| (*alternative, then))),
                    Node::Pair(first, second) => {
                        let call = *calls.entry(node).or_insert_with(|| {
                            stack.push(Continuation { second: *second, callers: Vec::new(), taken_at: usize::MAX });
                            work.push((*first, stack.len() - 1));
                            stack.len() - 1
                        });
                        stack[call].callers.push(then);
                        if stack[call].taken_at == at {
                            work.push((*second, then));
                        }
                    }
                }
            }
            ended = advancing;
        }
        if stack[0].taken_at == cells.len() { Ok(()) } else { Err("this does not follow the rule") }
    }
}
