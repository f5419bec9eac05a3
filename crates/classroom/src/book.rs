//! What has been read from the ledger for the gradebook to work on.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::ledger::{Attempt, Entry, People, PersonId};

/// A sheet that cannot be read, and so may hold any ruling.
#[derive(Clone)]
pub struct Trouble {
    /// `None` for all of them.
    pub(crate) problem: Option<String>,
    pub message: String,
}

/// The facts, as they were at one moment.
#[derive(Default)]
pub struct Book {
    pub people: People,
    /// In the order in which they entered the ledger.
    pub attempts: Vec<Attempt>,
    /// Those in force.
    pub rulings: Vec<Entry>,
    pub troubles: Vec<Trouble>,
    /// Each problem with words that its style command is known not to have for every program.
    pub(crate) vouched: HashSet<(String, String)>,
    /// The problems at which some program has passed all of today's tests.
    pub(crate) solved: HashSet<String>,
}

impl Book {
    /// Each person's attempts at each problem, in the order in which they entered the ledger.
    pub(crate) fn attempts_by_owner(&self) -> HashMap<(PersonId, &str), Vec<&Attempt>> {
        let mut attempts: HashMap<(PersonId, &str), Vec<&Attempt>> = HashMap::new();
        for attempt in &self.attempts {
            for owner in &attempt.owners {
                attempts.entry((*owner, &attempt.problem)).or_default().push(attempt);
            }
        }
        attempts
    }

    /// Someone, and all with whom they have handed in for a problem.
    pub(crate) fn team_of(&self, person: PersonId, problem: &str) -> BTreeSet<PersonId> {
        let theirs =
            self.attempts.iter().filter(|attempt| attempt.problem == problem && attempt.owners.contains(&person));
        theirs.flat_map(|attempt| attempt.owners.iter().copied()).chain([person]).collect()
    }
}
