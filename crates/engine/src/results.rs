//! Results as plain values. Their serialised form is what `--json` prints.

use std::fmt;
use std::time::Duration;

use judge_files::Blob;
use judge_problem::{Bytes, Comparison, Limits, Time};
use judge_sandbox::Tier;
use serde::{Deserialize, Serialize};

use crate::{Difference, Error, GroupScore, Verdict};

/// How much of a text an [`Excerpt`] keeps.
const LINES: usize = 24;
const LINES_BEFORE: u64 = 4;
const COLUMNS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    pub code: String,
    pub text: String,
    /// What may be said instead to someone who must not see the input. Nothing in it is of the program's choosing.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub public_text: String,
}

/// A window on a text that may be huge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub first_line: u64,
    pub first_column: u64,
    pub lines: Vec<String>,
    /// Whether this is all of the text.
    pub whole: bool,
}

impl Excerpt {
    /// The lines around a place. The window starts at the top left unless that would leave the place out.
    pub fn around(text: &Blob, line: u64, column: u64) -> Result<Self, Error> {
        use std::io::{BufRead, Read};
        let first_line = if line <= LINES as u64 { 1 } else { line - LINES_BEFORE };
        let first_column = if column < COLUMNS as u64 { 1 } else { column - 20 };
        let mut excerpt =
            Self { first_line, first_column, lines: Vec::new(), whole: first_line == 1 && first_column == 1 };
        let mut reader = text.open()?;
        let mut read = || -> std::io::Result<()> {
            (1..first_line).try_for_each(|_| reader.skip_until(b'\n').map(drop))?;
            while excerpt.lines.len() < LINES && !reader.fill_buf()?.is_empty() {
                let mut bytes = Vec::new();
                reader.by_ref().take(4 * (first_column + COLUMNS as u64 + 1)).read_until(b'\n', &mut bytes)?;
                if bytes.pop_if(|last| *last == b'\n').is_none() {
                    reader.skip_until(b'\n')?;
                }
                let text = String::from_utf8_lossy(&bytes);
                let mut characters = text.trim_end_matches('\r').chars().skip(first_column as usize - 1);
                let shown: String = characters.by_ref().take(COLUMNS).collect();
                let more = characters.next().is_some();
                excerpt.whole &= !more;
                excerpt.lines.push(shown + if more { "…" } else { "" });
            }
            excerpt.whole &= reader.fill_buf()?.is_empty();
            Ok(())
        };
        judge_files::Located::at(read(), "read", text.place())?;
        Ok(excerpt)
    }
}

/// A wrong answer, with enough of each text to show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    /// `None` where a custom checker ruled.
    pub difference: Option<Difference>,
    pub expected: Excerpt,
    pub actual: Excerpt,
    /// A `--checker` that would accept the output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted_by: Option<String>,
}

impl Mismatch {
    pub fn new(difference: Option<Difference>, answer: &Blob, output: &Blob) -> Result<Self, Error> {
        let (answer_line, line, column) =
            difference.as_ref().map_or((1, 1, 1), |at| (at.answer_line, at.line, at.column));
        let lenient =
            difference.as_ref().map(|difference| crate::lenient_checker(answer, output, difference)).transpose()?;
        Ok(Self {
            expected: Excerpt::around(answer, answer_line, column)?,
            actual: Excerpt::around(output, line, column)?,
            accepted_by: lenient.flatten().as_ref().map(Comparison::to_string),
            difference,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// Whether it came near a limit beside other runs or on a busy machine, and was run again alone.
    #[serde(default)]
    pub borderline: bool,
    /// The part of its points that it earns, where a checker gives points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// The failure in words, or what a custom checker said.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// The rest are given for the first test that has each verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Box<Mismatch>>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
}

impl TestResult {
    /// Drops the excerpts and hints of all but the first test with each verdict.
    pub(crate) fn keep_first_evidence(results: &mut [Self]) {
        let mut shown: Vec<Verdict> = Vec::new();
        for result in results {
            if shown.contains(&result.verdict) {
                (result.transcript, result.input, result.mismatch, result.stderr, result.hints) = Default::default();
            } else {
                shown.push(result.verdict);
            }
        }
    }
}

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// The limits with a language's allowances.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LimitsInForce {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_kib: u64,
    pub output_kib: u64,
}

impl From<Limits> for LimitsInForce {
    fn from(limits: Limits) -> Self {
        let [cpu_ms, wall_ms] = [limits.time, limits.wall()].map(|time| time.as_millis() as u64);
        Self { cpu_ms, wall_ms, memory_kib: limits.memory >> 10, output_kib: limits.output >> 10 }
    }
}

impl fmt::Display for LimitsInForce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [cpu, wall] = [self.cpu_ms, self.wall_ms].map(|time| Time(Duration::from_millis(time)));
        write!(
            f,
            "{cpu} CPU, {wall} wall, {} memory, {} output",
            Bytes(self.memory_kib << 10),
            Bytes(self.output_kib << 10)
        )
    }
}

/// One submission, judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judged {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    pub file: String,
    pub problem: String,
    /// `None` for a file that is no program.
    pub language: Option<String>,
    pub verdict: Verdict,
    /// From 0 to 100; `None` for `JE`.
    pub score: Option<f64>,
    /// The score on the problem's own scale.
    pub points: Option<f64>,
    pub max_points: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupScore>,
    pub sandbox: Tier,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    pub rules: String,
    /// The problem's interactor or checker, unless tokens are compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checker: Option<String>,
    pub limits: LimitsInForce,
    /// The compiler's message for `CE`, and what went wrong for `JE`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    pub hints: Vec<Hint>,
    pub tests: Vec<TestResult>,
}

impl Judged {
    pub fn passed(&self) -> usize {
        self.tests.iter().filter(|test| test.verdict == Verdict::AC).count()
    }

    /// The most CPU time, in milliseconds, and the most memory, in bytes, that any test took.
    pub fn peaks(&self) -> (f64, u64) {
        let cpu = self.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max);
        (cpu, self.tests.iter().map(|test| test.memory_kib << 10).max().unwrap_or(0))
    }
}
