//! What has been read from the ledger for the gradebook to work on.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::Timestamp;
use judge_model::LineComment;

use crate::ledger::{Attempt, Entry, People, PersonId};

/// A sheet that cannot be read, and so may hold any ruling.
#[derive(Clone)]
pub struct Trouble {
    /// `None` for all of them.
    pub(crate) problem: Option<String>,
    pub message: String,
}

/// The facts, as they were at one moment.
#[derive(Clone, Default)]
pub struct Book {
    /// When it was read.
    pub now: Timestamp,
    pub people: People,
    /// In the order in which they entered the ledger.
    pub attempts: Vec<Attempt>,
    /// Those in force.
    pub rulings: Vec<Entry>,
    /// Everyone's, whatever the book's scope: the teacher's, and the attempts that came with a platform's.
    pub(crate) extensions: Vec<Entry>,
    pub(crate) extended_attempts: Vec<Attempt>,
    pub troubles: Vec<Trouble>,
    /// Each problem with words that its style command is known not to have for every program.
    pub(crate) vouched: HashSet<(String, String)>,
    /// The problems at which some program has passed all of today's tests.
    pub(crate) solved: HashSet<String>,
}

impl Book {
    /// Each person's attempts at each problem, in the order in which they entered the ledger.
    pub fn attempts_by_owner(&self) -> HashMap<(PersonId, &str), Vec<&Attempt>> {
        let mut attempts: HashMap<(PersonId, &str), Vec<&Attempt>> = HashMap::new();
        for attempt in &self.attempts {
            for owner in &attempt.owners {
                attempts.entry((*owner, &attempt.problem)).or_default().push(attempt);
            }
        }
        attempts
    }

    /// One person's, in the order in which they entered the ledger.
    pub fn attempts_of(&self, person: PersonId, problem: &str) -> Vec<&Attempt> {
        self.attempts.iter().filter(|attempt| attempt.problem == problem && attempt.owners.contains(&person)).collect()
    }

    /// The comments on some of one person's work, each once.
    pub fn comments_on(&self, person: PersonId, problem: &str) -> Vec<(&Entry, LineComment)> {
        let team = self.team_of(person, problem);
        let mut entries = Vec::from_iter(
            self.rulings.iter().filter(|entry| entry.problem == problem && team.contains(&entry.person)),
        );
        entries.sort_by_key(|entry| (&entry.field, std::cmp::Reverse(entry.id)));
        entries.dedup_by_key(|entry| &entry.field);
        entries.into_iter().filter_map(|entry| Some((entry, entry.line_comment()?))).collect()
    }

    /// Someone, and all with whom they have handed in for a problem.
    pub fn team_of(&self, person: PersonId, problem: &str) -> BTreeSet<PersonId> {
        let theirs = self.attempts_of(person, problem).into_iter();
        theirs.flat_map(|attempt| attempt.owners.iter().copied()).chain([person]).collect()
    }
}
