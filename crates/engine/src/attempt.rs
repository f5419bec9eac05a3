//! One run of a program on one input, checked.

use judge_model::{Blob, Difference, Error, Excerpt, Mismatch, TestResult, Verdict, milliseconds};
use judge_problem::{Origin, Test};

use crate::cases::Complaint;
use crate::{Ruling, Run};

const KEPT_STDERR: usize = 2000;
/// In bytes. It is kept for every wrong answer of a class.
const KEPT_OUTPUT: usize = 160;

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
    /// What a case or a function got wrong.
    pub(crate) complaint: Option<Complaint>,
    /// The test, without its answer.
    pub test: Test,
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
        if let Some(death) = run.thread_failure.filter(|_| verdict == Verdict::WA) {
            verdict = death;
            run.failure = Some(death);
            run.flaw = None;
            ruling = None;
            difference = None;
        }
        let Test { name, origin, shape, input, answer, .. } = test.clone();
        let test = Test { answer: None, ..test.clone() };
        Self {
            name,
            origin,
            shape,
            input,
            answer,
            run,
            verdict,
            difference,
            ruling,
            transcript: None,
            complaint: None,
            test,
        }
    }

    pub(crate) fn complained_of(test: &Test, run: Run, complaint: Complaint) -> Self {
        let attempt = Self::unchecked(test, run.failing(Verdict::WA, complaint.words.clone()));
        Self { complaint: Some(complaint).filter(|_| attempt.verdict == Verdict::WA), ..attempt }
    }

    /// A run whose output is taken to be right.
    pub fn unchecked(test: &Test, run: Run) -> Self {
        Self::new(test, run, None, None)
    }

    /// The failure in words, or what the checker said of an output that it accepted.
    pub fn detail(&self) -> String {
        match (&self.difference, &self.ruling) {
            _ if let Some(message) =
                self.test.arguments.expected.message.as_ref().filter(|_| self.verdict != Verdict::AC) =>
            {
                format!("{message}: {}", self.run.detail())
            }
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
        let texts = match (&self.complaint, &self.answer) {
            _ if !in_full || self.verdict != Verdict::WA || self.transcript.is_some() => None,
            (Some(complaint), _) => complaint.texts.as_ref().map(|[expected, actual]| (expected, actual)),
            (None, answer) => answer.as_ref().filter(|_| run.flaw.is_none()).map(|answer| (answer, &run.output)),
        };
        let mismatch = texts
            .map(|(expected, actual)| crate::check::mismatch(self.difference.clone(), expected, actual))
            .transpose()?;
        let stderr = if in_full { run.stderr.trim_end() } else { "" };
        let head = stderr.floor_char_boundary(KEPT_STDERR / 2);
        let tail = stderr.ceil_char_boundary(stderr.len().saturating_sub(KEPT_STDERR / 2));
        Ok(TestResult {
            name: self.name.clone(),
            verdict: self.verdict,
            cpu_ms: milliseconds(run.cpu),
            wall_ms: milliseconds(run.wall),
            memory_kib: run.memory >> 10,
            borderline: run.borderline,
            share: self.ruling.as_ref().and_then(|ruling| ruling.share),
            detail: self.detail(),
            output: match self.verdict {
                Verdict::WA => {
                    String::from_utf8_lossy(&run.output.head(KEPT_OUTPUT)?).into_owned()
                        + if run.output.len() > KEPT_OUTPUT as u64 { "…" } else { "" }
                }
                _ => String::new(),
            },
            transcript: self.transcript.clone().filter(|_| in_full),
            input: in_full.then(|| Excerpt::around(&crate::cases::shown_input(&self.test)?, 1, 1)).transpose()?,
            mismatch: mismatch.map(|mismatch| Mismatch { in_words: self.complaint.is_some(), ..mismatch }.into()),
            hints: Vec::new(),
            stderr: if head < tail { format!("{}\n…\n{}", &stderr[..head], &stderr[tail..]) } else { stderr.into() },
        })
    }
}
