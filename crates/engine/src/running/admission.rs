//! Admits runs: together while their memory fits the machine, or one alone.

use std::sync::{Condvar, Mutex, PoisonError};

use judge_model::lock;

pub(crate) struct Admission {
    memory: u64,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    running: usize,
    reserved: u64,
    /// Runs that are alone, or waiting to be. While there are any, nobody else starts.
    solitary: usize,
    admitted: u64,
    waiting: usize,
}

/// Whether other runs may go on at the same time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    Together,
    Alone,
}

/// Leave to run, until dropped.
pub(crate) struct Permit<'a> {
    admission: &'a Admission,
    memory: u64,
    alone: bool,
    number: u64,
    found_company: bool,
}

impl Admission {
    pub(crate) fn new(available: u64) -> Self {
        // The rest is for the judge itself, and for what a program takes between two polls.
        Self { memory: available / 10 * 8, state: Mutex::default(), changed: Condvar::new() }
    }

    pub(crate) fn enter(&self, memory: u64, sharing: Sharing) -> Permit<'_> {
        let alone = sharing == Sharing::Alone;
        let mut state = lock(&self.state);
        state.solitary += usize::from(alone);
        state.waiting += 1;
        let blocked = |state: &mut State| match sharing {
            Sharing::Alone => state.running > 0,
            Sharing::Together => state.solitary > 0 || state.running > 0 && state.reserved + memory > self.memory,
        };
        let mut state = self.changed.wait_while(state, blocked).unwrap_or_else(PoisonError::into_inner);
        state.waiting -= 1;
        state.running += 1;
        state.reserved += memory;
        state.admitted += 1;
        Permit { admission: self, memory, alone, number: state.admitted, found_company: state.running > 1 }
    }
}

impl Permit<'_> {
    /// Whether anything else has run at any time since this was admitted.
    pub(crate) fn had_company(&self) -> bool {
        self.found_company || lock(&self.admission.state).admitted != self.number
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.admission.state);
        state.running -= 1;
        state.reserved -= self.memory;
        state.solitary -= usize::from(self.alone);
        if state.waiting > 0 {
            self.admission.changed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use super::*;

    #[test]
    fn runs_together_fit_in_memory_and_a_solitary_one_has_no_company() {
        let admission = Admission::new(100);
        let held = AtomicU64::new(0);
        std::thread::scope(|scope| {
            for thread in 0..8 {
                let admission = &admission;
                let held = &held;
                scope.spawn(move || {
                    for round in 0..200 {
                        let alone = (thread + round) % 7 == 0;
                        let permit = admission.enter(30, if alone { Sharing::Alone } else { Sharing::Together });
                        assert!(held.fetch_add(30, SeqCst) + 30 <= 80);
                        std::thread::yield_now();
                        assert!(!(alone && permit.had_company()));
                        held.fetch_sub(30, SeqCst);
                    }
                });
            }
        });
        // One run larger than the machine is still let in.
        assert!(!admission.enter(1000, Sharing::Together).had_company());
    }
}
