//! Named rules that may use each other, as a machine that checks a string and makes one of an exact length.

use std::collections::{HashMap, HashSet};

use crate::SpecError;
use crate::syntax::{Form, Term};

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

/// What is left to do once the first half of a pair has been read.
struct Continuation {
    second: usize,
    callers: Vec<usize>,
    /// The position at which it was last taken.
    taken_at: usize,
}

impl Grammar {
    pub(super) fn new(rules: &[(String, Vec<Vec<Term>>)], start: &Term) -> Result<Self, SpecError> {
        let mut own =
            Self { symbols: Vec::new(), nodes: Vec::new(), found: Vec::new(), period: 1, longest: Vec::new() };
        let intricate = || SpecError::new(&start.span, "these rules are too intricate. Simplify them");
        let Form::Name(_) = start.form else { return Err(SpecError::new(&start.span, "expected the name of a rule")) };
        let mut named = Vec::new();
        let mut done = 0;
        own.add(start, rules, &mut named)?;
        while let Some((rule, node)) = named.get(done).copied() {
            let mut alternatives = Vec::new();
            for terms in &rules[rule].1 {
                let parts: Vec<Vec<usize>> =
                    terms.iter().map(|term| own.add(term, rules, &mut named)).collect::<Result<_, _>>()?;
                let joined = parts.concat().into_iter().rev().reduce(|rest, first| own.push(Node::Pair(first, rest)));
                alternatives.push(joined.unwrap_or_else(|| own.push(Node::Empty)));
            }
            own.nodes[node] = Node::Either(alternatives);
            done += 1;
        }
        if own.nodes.len() > MOST_NODES {
            return Err(intricate());
        }
        (0..2 * SETTLED).for_each(|length| own.find_length(length));
        let possible = |length: usize| own.found[length].iter().map(|when| *when != NEVER);
        let repeats = |period: &usize| {
            (SETTLED..2 * SETTLED - period).all(|length| possible(length).eq(possible(length + period)))
        };
        own.period = (1..=SETTLED / 2).find(repeats).ok_or_else(intricate)?;
        let longest = |node: usize| own.found.iter().rposition(|all| all[node] != NEVER).unwrap_or(0);
        own.longest =
            (0..own.nodes.len()).map(longest).map(|own| if own < SETTLED { own } else { usize::MAX }).collect();
        Ok(own)
    }

    pub(super) fn portable(&self) -> serde_json::Value {
        let node = |node: &Node| match node {
            Node::Empty => serde_json::json!(["empty"]),
            Node::Symbol(all) => {
                serde_json::json!(["symbol", String::from_iter(all.iter().map(|at| self.symbols[*at as usize]))])
            }
            Node::Pair(a, b) => serde_json::json!(["pair", a, b]),
            Node::Either(all) => serde_json::json!(["either", all]),
        };
        self.nodes.iter().map(node).collect()
    }

    fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// The nodes of a term, in a row. `named` has each rule that has been met, with its node.
    fn add(
        &mut self,
        term: &Term,
        rules: &[(String, Vec<Vec<Term>>)],
        named: &mut Vec<(usize, usize)>,
    ) -> Result<Vec<usize>, SpecError> {
        let classes = match &term.form {
            Form::Name(name) => {
                let advice = || judge_model::did_you_mean(name, rules.iter().map(|(name, _)| name.as_str()));
                let unknown = || {
                    SpecError::new(
                        &term.span,
                        format!("no rule `{name}` comes before the line that needs it. {}", advice()),
                    )
                };
                let rule = rules.iter().position(|(own, _)| own == name).ok_or_else(unknown)?;
                if named.iter().all(|(own, _)| *own != rule) {
                    named.push((rule, self.push(Node::Empty)));
                }
                return Ok(named.iter().filter(|(own, _)| *own == rule).map(|(_, node)| *node).collect());
            }
            Form::Text(text) => text.chars().map(|own| vec![own]).collect(),
            Form::Class(members) if (1..=256).contains(&members.len()) => vec![members.clone()],
            _ => return Err(SpecError::new(&term.span, "a class in a rule has 1 to 256 characters")),
        };
        let node = |class: Vec<char>| {
            self.symbols.extend(
                class.iter().filter(|own| !self.symbols.contains(own)).collect::<std::collections::BTreeSet<_>>(),
            );
            let positions = (0..).zip(&self.symbols).filter(|(_, own)| class.contains(own)).map(|(at, _)| at).collect();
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
                        Node::Pair(a, b) => (0..=length).any(|split| can(*a, split) && can(*b, length - split)),
                        Node::Either(all) => all.iter().any(|own| can(*own, length)),
                    }
            };
            let new = Vec::from_iter((0..self.nodes.len()).filter(is_new));
            if new.is_empty() {
                return;
            }
            new.into_iter().for_each(|node| self.found[length][node] = when);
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
        // With each node goes how many steps have been taken at its length. After too many, only those that lead on are.
        let mut cells = Vec::with_capacity(length);
        let mut open = vec![(0, length, 0)];
        let mut one_of = |ways: Vec<usize>| ways.get(if ways.len() > 1 { choose(ways.len()) } else { 0 }).copied();
        while let Some((node, length, steps)) = open.pop() {
            let leads_on = |next: usize, own: usize| {
                self.can(next, own)
                    && (own < length || steps < self.nodes.len() || self.when(next, own) < self.when(node, length))
            };
            let next = |next: usize, own: usize| (next, own, if own == length { steps + 1 } else { 0 });
            match &self.nodes[node] {
                _ if length == 0 && self.can(node, 0) => {}
                Node::Empty => return None,
                Node::Symbol(all) => cells.push(one_of(all.iter().map(|own| *own as usize).collect())? as i128),
                Node::Either(all) => {
                    open.push(next(one_of(all.iter().copied().filter(|own| leads_on(*own, length)).collect())?, length))
                }
                Node::Pair(a, b) => {
                    let least = length.saturating_sub(self.longest[*b]);
                    let most = length.min(self.longest[*a]);
                    let is_open = |split: &usize| leads_on(*a, *split) && leads_on(*b, length - split);
                    // Of many splits, those near the ends and near a few places between are enough.
                    let stride = (most.saturating_sub(least) / 16).max(1);
                    let near = (least..=most)
                        .step_by(stride)
                        .filter_map(|from| (from..=most).take(stride.min(SETTLED)).find(is_open));
                    let last = (least..=most).rev().take(SETTLED).find(is_open).filter(|_| stride > 1);
                    let split = one_of(near.chain(last).collect())?;
                    open.extend([next(*b, length - split), next(*a, split)]);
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
                for own in ended.drain(..) {
                    let Continuation { second, callers, taken_at } = &mut stack[own];
                    if std::mem::replace(taken_at, at) != at {
                        work.extend(callers.iter().map(|caller| (*second, *caller)));
                    }
                }
                fuel = fuel.checked_sub(1).ok_or("the rules read this in too many ways. Make them unambiguous")?;
                let Some((node, then)) = work.pop().filter(|own| seen.insert(*own)) else { continue };
                match &self.nodes[node] {
                    Node::Empty => ended.push(then),
                    Node::Symbol(all) => {
                        advancing.extend(cells.get(at).filter(|cell| all.contains(cell)).map(|_| then))
                    }
                    Node::Either(all) => work.extend(all.iter().map(|own| (*own, then))),
                    Node::Pair(first, second) => {
                        let own = *calls.entry(node).or_insert_with(|| {
                            stack.push(Continuation { second: *second, callers: Vec::new(), taken_at: usize::MAX });
                            work.push((*first, stack.len() - 1));
                            stack.len() - 1
                        });
                        stack[own].callers.push(then);
                        work.extend((stack[own].taken_at == at).then_some((*second, then)));
                    }
                }
            }
            ended = advancing;
        }
        if stack[0].taken_at == cells.len() { Ok(()) } else { Err("this does not follow the rule") }
    }
}
