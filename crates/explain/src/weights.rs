//! What each kind of evidence against a line is worth.
//!
//! Lines are ranked by [`Strength`] first, so a weight only orders evidence of one strength. The unit is the smallest
//! edit that mends every example and breaks none, which weighs 1. What matters is how the weights lie to each other.

use judge_syntax::Rank;

use crate::evidence::{Evidence, Strength};

/// It stops at undefined behaviour, which is a fault whatever else is. So this is far enough above any edit that no
/// edit's line is named beside it.
pub(crate) const SANITIZER: f64 = 3.0;
/// The mistake often comes before the crash, so an edit that mends all weighs more.
pub(crate) const CRASH: f64 = 0.7;
/// For a line that takes all the time or the memory. It is below 1, since the loop around it may be to blame.
pub(crate) const COST: f64 = 0.6;
/// Shared among the conditions whose flip gives the right answer. A flip mends only one input.
pub(crate) const FLIP: f64 = 0.4;
/// The most that is added to any line for being reached by failing inputs only. It parts lines with like evidence.
/// More would let the path of a run outweigh what edits have shown.
pub(crate) const SPECTRUM: f64 = 0.3;
/// For a line of which nothing is known but that the failing inputs reach it. That is about this failure, as a warning
/// need not be.
pub(crate) const TELLING_REACH: f64 = 2.0 * WARNING;
/// Right programs have warnings too.
pub(crate) const WARNING: f64 = 0.05;

/// What is left of an edit's weight if it breaks any passing input. One rules it out as a fix, however many are spared.
const BREAKS_ANY: f64 = 0.6;
/// The share of the passing inputs that it spares is raised to this power, so that its weight falls fast as it breaks more.
const SPARED_POWER: i32 = 3;
/// What is left for each [`Rank`] above the smallest, since a larger edit fits more often by chance. It is near 1, so that
/// what an edit does counts for more than its size.
const EACH_RANK: f64 = 0.93;
/// An edit must spare more than this share. Turning every answer round mends any counterexample.
const LEAST_SPARED: f64 = 0.5;
/// It must also mend one in this many of the failing inputs, or it may fit the counterexample by chance.
const MENDS_ONE_IN: usize = 4;

/// What an edit that mends the counterexample does to all the examples.
pub(crate) struct Effect {
    /// How many examples the program fails, and how many of those the edit mends. Both count the counterexample.
    pub(crate) failing: usize,
    pub(crate) mended: usize,
    /// How many of the passing ones were tried, and how many of those it breaks.
    pub(crate) tried: usize,
    pub(crate) broken: usize,
}

impl Effect {
    /// Whether it has passed every example that it was given.
    pub(crate) fn mends_all(&self) -> bool {
        self.mended == self.failing && self.broken == 0
    }

    /// Notes it against the edit's line, unless it shows nothing.
    pub(crate) fn add_to(&self, evidence: &mut Evidence, line: usize, rank: Rank) {
        if self.spared() > LEAST_SPARED && self.mended * MENDS_ONE_IN >= self.failing {
            evidence.add(line, self.strength(), self.weight(rank), self.in_words());
        }
    }

    fn spared(&self) -> f64 {
        1.0 - self.broken as f64 / self.tried.max(1) as f64
    }

    fn strength(&self) -> Strength {
        if self.mends_all() {
            Strength::Decisive
        } else if self.broken == 0 {
            Strength::Direct
        } else {
            Strength::Circumstantial
        }
    }

    fn weight(&self, rank: Rank) -> f64 {
        let mended = self.mended as f64 / self.failing as f64;
        let for_breaking = if self.broken > 0 { BREAKS_ANY } else { 1.0 };
        mended * self.spared().powi(SPARED_POWER) * for_breaking * EACH_RANK.powi(rank as i32)
    }

    fn in_words(&self) -> String {
        let Self { failing, mended, tried, broken } = *self;
        let others = match (mended, failing) {
            (_, 1) | (1, _) => String::new(),
            _ => format!(" and {} of {} others that fail", mended - 1, failing - 1),
        };
        let harm = match (broken, tried) {
            (_, 0) => String::new(),
            (0, 1) => ", and does not break the one that passes".into(),
            (0, _) => format!(", and breaks none of {tried} that pass"),
            _ => ", though it breaks some that pass".into(),
        };
        format!("a small edit here mends this input{others}{harm}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MENDS_ALL: Effect = Effect { failing: 8, mended: 8, tried: 10, broken: 0 };

    fn named(evidence: Evidence) -> Vec<usize> {
        evidence.strongest("a = 1\nb = 2\nc = 3\n", |_| 0.0).into_iter().map(|(line, _)| line).collect()
    }

    #[test]
    fn an_edit_that_mends_all_outranks_the_line_of_the_crash() {
        let mut evidence = Evidence::default();
        evidence.add(3, Strength::Direct, CRASH, String::new());
        MENDS_ALL.add_to(&mut evidence, 1, Rank::Addition);
        assert_eq!(named(evidence), [1]);
    }

    #[test]
    fn the_line_where_a_sanitizer_stops_is_named_alone() {
        let mut evidence = Evidence::default();
        evidence.add(1, Strength::Decisive, SANITIZER, String::new());
        MENDS_ALL.add_to(&mut evidence, 2, Rank::Token);
        assert_eq!(named(evidence), [1]);
    }

    #[test]
    fn of_two_edits_that_do_alike_the_smaller_comes_first() {
        let mut evidence = Evidence::default();
        MENDS_ALL.add_to(&mut evidence, 1, Rank::Token);
        MENDS_ALL.add_to(&mut evidence, 2, Rank::Addition);
        assert_eq!(named(evidence), [1, 2]);
    }

    #[test]
    fn mending_some_and_breaking_none_outranks_mending_all_and_breaking_one() {
        let mut evidence = Evidence::default();
        Effect { mended: 4, ..MENDS_ALL }.add_to(&mut evidence, 1, Rank::Token);
        Effect { broken: 1, ..MENDS_ALL }.add_to(&mut evidence, 2, Rank::Token);
        assert_eq!(named(evidence), [1]);
    }

    #[test]
    fn an_edit_that_turns_every_answer_round_or_fits_one_input_is_no_evidence() {
        let mut evidence = Evidence::default();
        Effect { broken: 10, ..MENDS_ALL }.add_to(&mut evidence, 1, Rank::Token);
        Effect { mended: 1, ..MENDS_ALL }.add_to(&mut evidence, 2, Rank::Token);
        assert!(named(evidence).is_empty());
    }
}
