//! Runs a program with its language's run-time checks, to learn what it does that is undefined.

use judge_model::{Error, Invocation, Limits};

use crate::languages::first_match;
use crate::{Built, Mode, Program, Variant};

/// How UBSan, the C++ library, ASan and Rust's overflow checks say what they caught.
const REPORTS: [&str; 4] = [
    r"runtime error: ([^\n]{1,120})",
    r"(Assertion [^\n]{1,100} failed)",
    r"AddressSanitizer: ([\w-]+)",
    r"(attempt to [\w ]+ with overflow)",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    /// A whole number does not fit its type.
    Overflow,
    /// An array is too short, or a shift too long.
    Overrun,
    Other,
}

#[derive(Clone, Debug)]
pub struct SanitizerReport {
    pub kind: Undefined,
    /// In the sanitizer's words.
    pub what: String,
    pub line: Option<usize>,
}

impl std::fmt::Display for SanitizerReport {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}`{}", self.what, self.line.map_or(String::new(), |line| format!(" on line {line}")))
    }
}

impl Program {
    /// The same source with run-time checks. `None` for a language without any, or a compiler that lacks them.
    pub fn sanitized(&self) -> Result<Option<Program>, Error> {
        if self.source.language.settings.sanitize.is_none() || self.source.project == Some(judge_problem::Project::Make)
        {
            return Ok(None);
        }
        match self.engine.build(&self.source, &self.rule_set, Variant::Sanitized) {
            Ok(Built::Program(checked)) => Ok(Some(*checked)),
            Err(Error::Interrupted) => Err(Error::Interrupted),
            _ => Ok(None),
        }
    }

    /// What a [`Self::sanitized`] program's checks say of an input.
    pub fn report_on(&self, invocation: &Invocation, limits: &Limits) -> Result<Option<SanitizerReport>, Error> {
        let roomy = Limits { time: limits.time * 3, memory: limits.memory * 3 + (256 << 20), ..*limits };
        let run = match self.run(invocation, &roomy, Mode::Once) {
            Err(Error::Fault(_)) => return Ok(None),
            other => other?,
        };
        let Some(what) = REPORTS.into_iter().find_map(|pattern| first_match(Some(pattern), &run.stderr)) else {
            return Ok(None);
        };
        let says = |phrases: &[&str]| phrases.iter().any(|words| what.contains(words));
        let kind = if says(&["out of bounds", "buffer-overflow", "shift exponent", "to shift"]) {
            Undefined::Overrun
        } else if says(&["integer overflow", "with overflow", "cannot be represented", "outside the range"]) {
            Undefined::Overflow
        } else {
            Undefined::Other
        };
        Ok(Some(SanitizerReport { kind, what: what.into(), line: self.failing_line(&run.stderr) }))
    }

    /// Both steps, for one input.
    pub fn sanitizer_report(&self, invocation: &Invocation, limits: &Limits) -> Result<Option<SanitizerReport>, Error> {
        self.sanitized()?.map_or(Ok(None), |checked| checked.report_on(invocation, limits))
    }
}
