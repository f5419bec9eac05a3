//! One run of a program on one input, checked.

use judge_files::Blob;
use judge_problem::Checker;

use crate::results::milliseconds;
use crate::{Difference, Error, Excerpt, Mismatch, Run, TestResult, Verdict, check};

const KEPT_STDERR: usize = 2000;

/// One input given to a program, and what came of it.
#[derive(Clone)]
pub struct Attempt {
    pub name: String,
    pub input: Blob,
    /// `None` where the reference could not say.
    pub answer: Option<Blob>,
    pub run: Run,
    pub verdict: Verdict,
    pub difference: Option<Difference>,
}

impl Attempt {
    pub fn new(name: &str, input: &Blob, answer: Option<&Blob>, run: Run, checker: &Checker) -> Result<Self, Error> {
        let difference = answer
            .filter(|_| run.failure.is_none())
            .map(|answer| check(checker, answer, &run.output))
            .transpose()?
            .flatten();
        let verdict = run.failure.unwrap_or(if difference.is_some() { Verdict::WA } else { Verdict::AC });
        Ok(Self { name: name.into(), input: input.clone(), answer: answer.cloned(), run, verdict, difference })
    }

    /// With excerpts of the texts if `in_full`.
    pub fn result(&self, in_full: bool) -> Result<TestResult, Error> {
        let run = &self.run;
        let mismatch = self.difference.clone().zip(self.answer.as_ref()).filter(|_| in_full);
        let stderr = if in_full { run.stderr.trim_end() } else { "" };
        let (head, tail) = (
            stderr.floor_char_boundary(KEPT_STDERR / 2),
            stderr.ceil_char_boundary(stderr.len().saturating_sub(KEPT_STDERR / 2)),
        );
        Ok(TestResult {
            name: self.name.clone(),
            verdict: self.verdict,
            cpu_ms: milliseconds(run.cpu),
            wall_ms: milliseconds(run.wall),
            memory_kib: run.memory >> 10,
            borderline: run.borderline,
            detail: self.difference.as_ref().map_or_else(|| run.detail(), Difference::to_string),
            input: in_full.then(|| Excerpt::around(&self.input, 1, 1)).transpose()?,
            mismatch: mismatch
                .map(|(difference, answer)| Mismatch::new(difference, answer, &run.output).map(Box::new))
                .transpose()?,
            hints: Vec::new(),
            stderr: if head < tail { format!("{}\n…\n{}", &stderr[..head], &stderr[tail..]) } else { stderr.into() },
        })
    }
}
