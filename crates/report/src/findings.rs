//! The results of `stress` and `shrink`.

use std::time::Duration;

use judge_engine::{Attempt, Error, Filtering, Hint, LimitsInForce, TestResult, Tier, Verdict};
use judge_files::{Blob, grouped};
use judge_problem::{Bytes, Time};
use judge_search::{Finding, Minimal, Resource, Worst};
use serde::Serialize;

use crate::comparison;
use crate::layout::{DIM, block, hints, inline, painted, paragraph, styled};
use crate::submission::{stderr, time};

/// How much of a program's own output goes into JSON.
const LONGEST_OUTPUT: usize = 4 << 20;

#[derive(Serialize)]
pub struct FindingReport {
    verdict: Verdict,
    input: String,
    /// `None` where the reference could not answer.
    expected: Option<String>,
    actual: String,
    minimal: Minimal,
    found_after_ms: u64,
    confirmed_after_ms: u64,
    hints: Vec<Hint>,
    /// For `RE`: the exception, signal or exit status.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    detail: String,
    size: String,
    unstable: bool,
    #[serde(skip)]
    simplest: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<String>,
    pub saved_as: Option<String>,
    pub replay: Option<String>,
    #[serde(skip)]
    shown: TestResult,
}

fn text(blob: &Blob, limit: usize) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&blob.head(limit)?).into_owned())
}

impl FindingReport {
    pub fn new(finding: &Finding) -> Result<Self, Error> {
        let Attempt { input, answer, run, verdict, .. } = &finding.attempt;
        let shown = finding.attempt.result(true)?;
        Ok(Self {
            verdict: *verdict,
            input: text(input, usize::MAX)?,
            expected: answer.as_ref().map(|answer| text(answer, usize::MAX)).transpose()?,
            actual: text(&run.output, LONGEST_OUTPUT)?,
            minimal: finding.minimal,
            found_after_ms: finding.found_after.as_millis() as u64,
            confirmed_after_ms: finding.confirmed_after.as_millis() as u64,
            hints: finding.hints.clone(),
            cause: (*verdict == Verdict::RE).then(|| run.cause()),
            detail: shown.detail.clone(),
            size: finding.size.clone(),
            unstable: finding.unstable,
            simplest: finding.simplest,
            advice: finding.advice.clone(),
            transcript: shown.transcript.clone(),
            accepted_by: shown.mismatch.as_ref().and_then(|mismatch| mismatch.accepted_by.clone()),
            saved_as: None,
            replay: None,
            shown,
        })
    }

    fn render(&self) -> String {
        let (what, does) = match (self.verdict, &self.cause) {
            (_, Some(cause)) => (format!("crash with {cause}"), "crashes this way"),
            (Verdict::WA, _) => ("wrong answer".into(), "gives a wrong answer"),
            (other, _) => (other.meaning().into(), "does that"),
        };
        let claim = match self.minimal {
            _ if self.unstable => "The result changes from run to run, so it was not shrunk.".into(),
            Minimal::Proven if self.simplest => format!("No smaller input {does}."),
            Minimal::Proven => format!("No input with fewer values {does}."),
            Minimal::Local => "It shrinks no further.".into(),
            Minimal::No => format!("A smaller input may fail too ({}).", "minimal: no"),
        };
        let mut text = format!(
            "{}  {} on {}. {claim}\n\n",
            painted(self.verdict, &self.verdict.to_string()),
            inline(&what),
            inline(&self.size)
        );
        text += &comparison::evidence(&self.shown, false, 4);
        if self.shown.mismatch.is_none() && self.cause.is_none() {
            text += &format!("\n{}", block(&self.detail, 4));
        }
        if self.hints.is_empty() {
            text += &stderr(&self.shown.stderr, 4);
        }
        text += &hints(&self.hints, 4);
        text.extend(self.advice.iter().map(|advice| format!("\n{}", paragraph("", advice, 4))));
        text + &saved(&self.saved_as, &self.replay)
    }
}

fn saved(path: &Option<String>, replay: &Option<String>) -> String {
    let lines = path.iter().map(|path| format!("\n    saved as {}\n", inline(path)));
    lines.chain(replay.iter().map(|replay| format!("    {} {}\n", styled(DIM, "replay:"), inline(replay)))).collect()
}

#[derive(Serialize)]
pub struct WorstReport {
    resource: Resource,
    input: String,
    size: String,
    cpu_ms: f64,
    memory_kib: u64,
    pub saved_as: Option<String>,
    pub replay: Option<String>,
    #[serde(skip)]
    shown: TestResult,
}

impl WorstReport {
    pub fn new(resource: Resource, Worst { attempt, size }: &Worst) -> Result<Self, Error> {
        let (shown, input) = (attempt.result(true)?, text(&attempt.input, usize::MAX)?);
        Ok(Self {
            resource,
            input,
            size: size.clone(),
            cpu_ms: shown.cpu_ms,
            memory_kib: shown.memory_kib,
            saved_as: None,
            replay: None,
            shown,
        })
    }

    fn render(&self) -> String {
        let which = if self.resource == Resource::Time { "slowest" } else { "hungriest" };
        let input = self.shown.input.as_ref().map_or(String::new(), |input| comparison::input(input, 4));
        let used = format!("{} and {}", time(self.cpu_ms), Bytes(self.memory_kib << 10));
        format!(
            "The {which} input found is {}. It takes {used}.\n\n{input}{}",
            inline(&self.size),
            saved(&self.saved_as, &self.replay)
        )
    }
}

#[derive(Serialize)]
pub struct SearchReport {
    pub seed: u64,
    pub trials: u64,
    /// How many of the trials had their output checked. `None` without a reference or a checker.
    pub compared: Option<u64>,
    pub search_ms: u64,
    pub findings: Vec<FindingReport>,
    pub coverage: String,
    /// How many runs, those for shrinking included, were in a warm runtime.
    pub warm_runs: u64,
    pub sandbox: Tier,
    pub limits: LimitsInForce,
    pub generator_version: u32,
    pub interrupted: bool,
    /// Why the search proves nothing, though it found nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inconclusive: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_ceiling: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<Filtering>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst: Option<WorstReport>,
}

impl SearchReport {
    /// The findings alone, as `shrink` shows them.
    pub fn render_findings(&self) -> String {
        self.findings
            .iter()
            .map(FindingReport::render)
            .chain(self.worst.iter().map(WorstReport::render))
            .map(|text| text + "\n")
            .collect()
    }

    /// Whether a wrong answer rests on a comparison, rather than on a checker's ruling.
    pub fn has_difference(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.shown.mismatch.as_ref().is_some_and(|mismatch| mismatch.difference.is_some()))
    }

    pub fn render_limits(&self) -> String {
        styled(DIM, &format!("limits: {}; sandbox: {}", self.limits, self.sandbox)) + "\n"
    }

    pub fn render_inconclusive(&self) -> String {
        let render = |why: &String| {
            let (words, input) = why.split_once('\n').unwrap_or((why, ""));
            paragraph(&painted(Verdict::JE, "No result."), words, 0) + &block(input, 4)
        };
        self.inconclusive.iter().map(render).collect()
    }

    /// That nothing was found, and what that rests on.
    fn all_clear(&self) -> String {
        let (clear, coverage) = (painted(Verdict::AC, "No failure"), &self.coverage);
        match self.compared {
            None => format!("{clear} in {coverage}. That rules out only crashes and limits: no output was checked."),
            Some(compared) if compared == self.trials => format!("{clear} in {coverage}."),
            Some(compared) if compared * 2 >= self.trials => {
                format!("{clear} in {coverage}. The reference answered {} of them.", grouped(compared))
            }
            Some(compared) => format!(
                "{} The reference answered only {} of the {} inputs. The program was right on those, and ran on the rest.",
                painted(Verdict::TLE, "Little was checked."),
                grouped(compared),
                grouped(self.trials)
            ),
        }
    }

    pub fn render(&self) -> String {
        let mut text = self.render_findings();
        let tried = format!(
            "{} trials in {} with seed {}",
            grouped(self.trials),
            Time(Duration::from_millis(self.search_ms)),
            self.seed
        );
        let stopped = if self.interrupted { ", until interrupted" } else { "" };
        text += &match self.findings.len() {
            0 if self.trials == 0 => format!("Nothing was tried{stopped}.\n"),
            0 if self.inconclusive.is_some() => format!("{}{tried}{stopped}.\n", self.render_inconclusive()),
            0 => format!("{}\n{tried}{stopped}.\n", self.all_clear()),
            found => format!("{} from {tried}{stopped}.\n", crate::count(found, "finding")),
        };
        text.extend(
            self.reference_ceiling
                .iter()
                .filter(|_| self.inconclusive.is_none())
                .map(|ceiling| paragraph("", ceiling, 0)),
        );
        text.extend(self.filter.iter().map(|filter| paragraph("Note:", &format!("{filter}."), 0)));
        text + &self.render_limits()
    }
}
