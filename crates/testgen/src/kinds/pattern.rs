//! A regular expression as a machine that can also make strings of an exact length.

use std::collections::HashMap;

use regex_automata::Anchored;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::{start, syntax};

/// A table of states by lengths is kept, so this bounds its memory and the time to fill it.
const MOST_STATES: usize = 2000;
/// Lengths are worked out until they repeat, which real patterns do almost at once.
const LONGEST_PERIOD: usize = 2000;
const TOO_INTRICATE: &str = "this pattern is too intricate. Put a length in the first argument rather than in {...}";

pub(super) struct Pattern {
    /// The characters that some match uses.
    pub(super) symbols: Vec<char>,
    /// For each state and symbol, the next state. State 0 is the start.
    moves: Vec<Vec<usize>>,
    /// For each length, the states from which exactly that many more symbols can make a match.
    finishes: Vec<Vec<bool>>,
    /// The length from which `finishes` repeats.
    cycle: usize,
}

impl Pattern {
    /// `candidates` are the ASCII characters that may appear.
    pub(super) fn new(pattern: &str, candidates: &[char]) -> Result<Self, String> {
        let config = dense::Config::new()
            .start_kind(StartKind::Anchored)
            .match_kind(regex_automata::MatchKind::All)
            .dfa_size_limit(Some(1 << 20))
            .determinize_size_limit(Some(1 << 20));
        let machine = dense::Builder::new()
            .configure(config)
            .thompson(regex_automata::nfa::thompson::Config::new().utf8(false).nfa_size_limit(Some(1 << 20)))
            .syntax(syntax::Config::new().unicode(false).utf8(false))
            .build(pattern)
            .map_err(|error| explain(&error))?;
        let first =
            machine.start_state(&start::Config::new().anchored(Anchored::Yes)).map_err(|error| error.to_string())?;
        let mut states = vec![first];
        let mut numbers = HashMap::from([(first, 0)]);
        let mut moves: Vec<Vec<usize>> = Vec::new();
        while let Some(&state) = states.get(moves.len()) {
            let mut number = |symbol: &char| {
                let next = machine.next_state(state, *symbol as u8);
                *numbers.entry(next).or_insert_with(|| {
                    states.push(next);
                    states.len() - 1
                })
            };
            moves.push(candidates.iter().map(&mut number).collect());
            if states.len() > MOST_STATES {
                return Err(TOO_INTRICATE.into());
            }
        }
        let accepting = states.iter().map(|state| machine.is_match_state(machine.next_eoi_state(*state))).collect();
        let (finishes, cycle) = lengths(&moves, accepting)?;
        let alive: Vec<bool> = (0..moves.len()).map(|state| finishes.iter().any(|at| at[state])).collect();
        let used: Vec<usize> =
            (0..candidates.len()).filter(|symbol| moves.iter().any(|row| alive[row[*symbol]])).collect();
        if used.is_empty() {
            return Err("this pattern matches no text of the allowed ASCII characters".into());
        }
        let moves = moves.iter().map(|row| used.iter().map(|symbol| row[*symbol]).collect()).collect();
        Ok(Self { symbols: used.iter().map(|symbol| candidates[*symbol]).collect(), moves, finishes, cycle })
    }

    pub(super) fn portable(&self) -> serde_json::Value {
        serde_json::json!({ "moves": self.moves, "accepts": self.finishes[0] })
    }

    fn can_finish(&self, state: usize, length: usize) -> bool {
        let known = self.finishes.len();
        self.finishes[if length < known { length } else { self.cycle + (length - self.cycle) % (known - self.cycle) }]
            [state]
    }

    /// The shortest and the longest match, if there is a longest.
    pub(super) fn lengths(&self) -> Option<[usize; 2]> {
        let mut possible = (0..self.finishes.len()).filter(|length| self.can_finish(0, *length));
        let shortest = possible.next()?;
        Some([shortest, possible.next_back().unwrap_or(shortest)]).filter(|[_, longest]| *longest < self.cycle)
    }

    pub(super) fn matches(&self, cells: &[i128]) -> bool {
        self.can_finish(cells.iter().fold(0, |state, cell| self.moves[state][*cell as usize]), 0)
    }

    /// A match of this length. `choose` is given each position and a test of which symbols may stand there.
    pub(super) fn make(
        &self,
        length: usize,
        mut choose: impl FnMut(usize, &dyn Fn(&usize) -> bool) -> Option<usize>,
    ) -> Option<Vec<i128>> {
        let mut cells = Vec::with_capacity(length);
        let mut state = 0;
        if !self.can_finish(state, length) {
            return None;
        }
        for at in 0..length {
            let symbol = choose(at, &|symbol| self.can_finish(self.moves[state][*symbol], length - at - 1))?;
            state = self.moves[state][symbol];
            cells.push(symbol as i128);
        }
        Some(cells)
    }
}

fn lengths(moves: &[Vec<usize>], accepting: Vec<bool>) -> Result<(Vec<Vec<bool>>, usize), String> {
    let mut targets = moves.to_vec();
    for row in &mut targets {
        row.sort_unstable();
        row.dedup();
    }
    let mut seen: HashMap<Vec<bool>, usize> = HashMap::new();
    let mut finishes = Vec::new();
    let mut next = accepting;
    while finishes.len() < LONGEST_PERIOD {
        if let Some(cycle) = seen.insert(next.clone(), finishes.len()) {
            return Ok((finishes, cycle));
        }
        let longer = targets.iter().map(|row| row.iter().any(|state| next[*state])).collect();
        finishes.push(std::mem::replace(&mut next, longer));
    }
    Err(TOO_INTRICATE.into())
}

fn explain(error: &dyn std::error::Error) -> String {
    let cause =
        std::iter::successors(Some(error), |error| error.source()).last().map(ToString::to_string).unwrap_or_default();
    match cause.rsplit_once("error: ") {
        Some((_, mistake)) => format!("this pattern has a mistake: {mistake}"),
        None => TOO_INTRICATE.into(),
    }
}
