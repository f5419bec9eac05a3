//! One run of a program on one input, checked.

use judge_model::{Blob, Difference, Error, Excerpt, TestResult, Verdict, milliseconds};
use judge_problem::{Origin, Test};

use crate::{Ruling, Run};

const KEPT_STDERR: usize = 2000;

/// One input given to a program, and what came of it.
#[derive(Clone)]
pub struct Attempt {
    pub name: String,
    pub origin: Origin,
    pub shape: Option<String>,
    pub input: Blob,
    /// `None` where the reference could not say.
    pub answer: Option<Blob>,
    pub run: Run,
    pub verdict: Verdict,
    /// What a comparison found, or else what a checker or an interactor said.
    pub difference: Option<Difference>,
    pub ruling: Option<Ruling>,
    pub transcript: Option<String>,
}

impl Attempt {
    pub(crate) fn new(
        test: &Test,
        mut run: Run,
        mut ruling: Option<Ruling>,
        mut difference: Option<Difference>,
    ) -> Self {
        let ruled = ruling.as_ref().map(|ruling| ruling.verdict);
        let mut verdict = run.failure.or(ruled).unwrap_or(if difference.is_some() { Verdict::WA } else { Verdict::AC });
        // Programs do their work in a thread to get a large stack. Its death explains the wrong output.
        if verdict == Verdict::WA && run.thread_died {
            (verdict, run.failure, ruling, difference) = (Verdict::RE, Some(Verdict::RE), None, None);
        }
        let Test { name, origin, shape, input, answer, .. } = test.clone();
        Self { name, origin, shape, input, answer, run, verdict, difference, ruling, transcript: None }
    }

    /// A run whose output is taken to be right.
    pub fn unchecked(test: &Test, run: Run) -> Self {
        Self::new(test, run, None, None)
    }

    /// The failure in words, or what the checker said of an output that it accepted.
    pub fn detail(&self) -> String {
        match (&self.difference, &self.ruling) {
            (Some(difference), _) => difference.to_string(),
            (_, Some(ruling)) if ruling.message.is_empty() && self.verdict == Verdict::WA => {
                "rejected, with no reason given".into()
            }
            (_, Some(ruling)) => ruling.message.clone(),
            _ if self.transcript.is_some() && self.run.was_idle() => {
                "it and the interactor were left waiting for each other. Flush the output after each line".into()
            }
            _ => self.run.detail(),
        }
    }

    /// With excerpts of the texts if `in_full`.
    pub fn result(&self, in_full: bool) -> Result<TestResult, Error> {
        let run = &self.run;
        let answer =
            self.answer.as_ref().filter(|_| in_full && self.verdict == Verdict::WA && self.transcript.is_none());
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
            share: self.ruling.as_ref().and_then(|ruling| ruling.share),
            detail: self.detail(),
            transcript: self.transcript.clone().filter(|_| in_full),
            input: in_full.then(|| Excerpt::around(&self.input, 1, 1)).transpose()?,
            mismatch: answer
                .map(|answer| crate::check::mismatch(self.difference.clone(), answer, &run.output).map(Box::new))
                .transpose()?,
            hints: Vec::new(),
            stderr: if head < tail { format!("{}\n…\n{}", &stderr[..head], &stderr[tail..]) } else { stderr.into() },
        })
    }
}
