//! What came of recent small inputs, in a fixed amount of memory. Forgetting one costs only a run.

use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use judge_model::lock;

use crate::case::Kind;

/// A megabyte in all.
const SLOTS: usize = 1 << 17;
/// A slot holds the upper bits of a hash, and in these bits a position in `kinds`.
const KIND: u64 = 0xff;

pub(crate) struct Memo {
    slots: Vec<AtomicU64>,
    kinds: Mutex<Vec<Kind>>,
    hasher: RandomState,
}

impl Memo {
    pub(crate) fn new() -> Self {
        Self { slots: (0..SLOTS).map(|_| KIND.into()).collect(), kinds: Mutex::default(), hasher: RandomState::new() }
    }

    fn place(&self, text: &[u8]) -> (&AtomicU64, u64) {
        let hash = self.hasher.hash_one(text);
        (&self.slots[hash as usize % SLOTS], hash & !KIND)
    }

    pub(crate) fn recall(&self, text: &[u8]) -> Option<Kind> {
        let (slot, hash) = self.place(text);
        let held = Some(slot.load(Relaxed)).filter(|held| held & !KIND == hash)?;
        lock(&self.kinds).get((held & KIND) as usize).cloned()
    }

    pub(crate) fn note(&self, text: &[u8], kind: Kind) {
        let (slot, hash) = self.place(text);
        let mut kinds = lock(&self.kinds);
        let position = kinds.iter().position(|known| *known == kind).unwrap_or(kinds.len());
        if position == kinds.len() && position < KIND as usize {
            kinds.push(kind);
        }
        slot.store(hash | position as u64, Relaxed);
    }

    pub(crate) fn clear(&self) {
        for slot in &self.slots {
            slot.store(KIND, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_is_recalled_for_its_own_text_until_the_memo_is_cleared() {
        let memo = Memo::new();
        let kind = Kind { verdict: judge_model::Verdict::RE, cause: "SIGSEGV".into() };
        memo.note(b"1", kind.clone());
        assert_eq!([memo.recall(b"1"), memo.recall(b"2")], [Some(kind), None]);
        memo.clear();
        assert_eq!(memo.recall(b"1"), None);
    }
}
