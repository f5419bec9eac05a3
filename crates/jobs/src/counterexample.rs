//! A finding as a plain value.

use judge_engine::{Error, Hint, TestResult, Verdict};
use judge_files::Blob;
use judge_search::Finding;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub verdict: Verdict,
    /// "a 2×3 map", or the like.
    pub size: String,
    /// The input's BLAKE3 hash, which is the same for everyone whom the same input breaks.
    pub hash: String,
    /// `None` for a text too long to keep.
    pub input: Option<String>,
    pub expected: Option<String>,
    pub hints: Vec<Hint>,
    /// The run, with excerpts of the texts.
    pub shown: TestResult,
}

impl Counterexample {
    pub(crate) fn new(finding: &Finding, longest: u64) -> Result<Self, Error> {
        let whole = |blob: &Blob| (blob.len() <= longest).then(|| String::from_utf8(blob.bytes().ok()?.into()).ok())?;
        let attempt = &finding.attempt;
        Ok(Self {
            verdict: attempt.verdict,
            size: finding.size.clone(),
            hash: attempt.input.hash()?.into(),
            input: whole(&attempt.input),
            expected: attempt.answer.as_ref().and_then(whole),
            hints: finding.hints.clone(),
            shown: TestResult { name: finding.size.clone(), ..attempt.result(true)? },
        })
    }
}
