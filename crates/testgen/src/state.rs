//! What is known part of the way through an input, whether it is being read or built.

use std::collections::HashSet;
use std::sync::Arc;

use crate::arithmetic::apply;
use crate::expr::{Fault, Slot};
use crate::interval::Interval;
use crate::model::{Block, Distinct, Repeat, Spec};
use crate::syntax::Operator;
use crate::value::{Entry, Input, Value};

pub(crate) const REPEATED: &str = "this repeats an earlier one, and they must differ";

pub(crate) struct State<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) slots: Vec<Value>,
    /// The slots again, as bounds. The ones not yet reached are scratch space for looking ahead.
    pub(crate) bounds: Vec<Interval>,
    pub(crate) tape: Vec<Entry>,
    pub(crate) values: u64,
    seen: Vec<HashSet<Vec<Value>>>,
    /// What was added to `seen`, in order, so that it can be taken back.
    added: Vec<(usize, Vec<Value>)>,
}

/// A point to go back to.
pub(crate) struct Mark {
    pub(crate) entries: usize,
    pub(crate) values: u64,
    added: usize,
    gathered: Vec<Value>,
}

impl<'a> State<'a> {
    pub(crate) fn new(spec: &'a Spec) -> Self {
        Self {
            spec,
            slots: vec![Value::None; spec.bounds.len()],
            bounds: spec.bounds.clone(),
            tape: Vec::new(),
            values: 0,
            seen: vec![HashSet::new(); spec.distinct_sets],
            added: Vec::new(),
        }
    }

    pub(crate) fn finish(self) -> Input {
        Input { tape: self.tape, values: self.values, recording: None }
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: Slot, value: Value) {
        self.bounds[slot] = Interval::of(&value);
        self.slots[slot] = value;
    }

    #[inline]
    pub(crate) fn record(&mut self, part: usize, slot: Slot, value: Value) {
        self.values += value.count() as u64;
        self.assign(slot, value.clone());
        self.tape.push(Entry { part, value });
    }

    /// Gives a name its next value.
    #[inline]
    pub(crate) fn assign(&mut self, slot: Slot, value: Value) {
        for (_, collector) in self.spec.collectors.iter().filter(|(watched, _)| *watched == slot) {
            if let Value::Collection(all) = &mut self.slots[*collector] {
                Arc::make_mut(all).push(&value);
            }
        }
        self.set(slot, value);
    }

    /// Its bounds stay open, since looking ahead goes past this repetition.
    pub(crate) fn set_is_last(&mut self, slot: Option<Slot>, is_last: bool) {
        if let Some(slot) = slot {
            self.slots[slot] = Value::Int(is_last.into());
        }
    }

    pub(crate) fn mark(&self) -> Mark {
        let gathered = self.spec.gatherers.iter().map(|slot| self.slots[*slot].clone()).collect();
        Mark { entries: self.tape.len(), values: self.values, added: self.added.len(), gathered }
    }

    pub(crate) fn rewind(&mut self, mark: &Mark) {
        self.tape.truncate(mark.entries);
        self.values = mark.values;
        for (set, key) in self.added.drain(mark.added..) {
            self.seen[set].remove(&key);
        }
        for (slot, value) in self.spec.gatherers.iter().zip(&mark.gathered) {
            self.slots[*slot] = value.clone();
        }
    }

    pub(crate) fn enter(&mut self, block: &Block) {
        for (slot, start) in &block.resets {
            self.slots[*slot] = start.clone();
        }
    }

    pub(crate) fn leave(&mut self, block: &Block) -> Result<(), Fault> {
        for gather in &block.gathers {
            let new = gather.term.value(&self.slots)?;
            let old = &self.slots[gather.slot];
            let gathered = match gather.by {
                _ if *old == Value::None => Ok(new),
                Operator::Add => apply(Operator::Add, old, &new),
                better => {
                    apply(better, &new, old).map(|is_better| if is_better == Value::Int(1) { new } else { old.clone() })
                }
            };
            self.slots[gather.slot] = gathered.map_err(|message| Fault { span: gather.term.span.clone(), message })?;
        }
        Ok(())
    }

    pub(crate) fn start_repeating(&mut self, repeat: &Repeat) {
        for (_, keeper) in &repeat.previous {
            self.set(*keeper, Value::None);
        }
        for set in &repeat.distinct_sets {
            self.seen[*set] = HashSet::new();
        }
    }

    /// Starts repetition number `done + 1`.
    pub(crate) fn start_repetition(&mut self, repeat: &Repeat, done: usize) {
        if done > 0 {
            for (slot, keeper) in &repeat.previous {
                self.set(*keeper, self.slots[*slot].clone());
            }
        }
        self.set(repeat.index, Value::Int(done as i128 + 1));
        self.tape.push(Entry { part: repeat.part, value: Value::None });
    }

    pub(crate) fn check_distinct(&mut self, distinct: &Distinct) -> Result<(), Fault> {
        let mut key = Vec::with_capacity(distinct.terms.len());
        for term in &distinct.terms {
            key.push(match term.value(&self.slots)? {
                fraction @ Value::Decimal(..) => fraction.canonical(),
                other => other,
            });
        }
        if !self.seen[distinct.set].insert(key.clone()) {
            return Err(Fault { span: distinct.span.clone(), message: REPEATED });
        }
        self.added.push((distinct.set, key));
        Ok(())
    }
}
