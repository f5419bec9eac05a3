//! Runs a program with its language's run-time checks, to learn what it does that is undefined.

use std::time::Duration;

use judge_model::{Blob, Error, Invocation, Limits};

use crate::{Built, Mode, Notes, Program, Run, Variant, WARM_UP_TO, Warmth};
use judge_languages::first_match;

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

/// Limits for a build with sanitizers, whose checks take time, and whose records take memory.
pub(crate) fn roomy(limits: &Limits) -> Limits {
    Limits { time: limits.time * 3, memory: limits.memory * 3 + (256 << 20), ..*limits }
}

impl Program {
    /// The same source with run-time checks. `None` for a language without any, or a compiler that lacks them.
    pub fn sanitized(&self) -> Result<Option<Program>, Error> {
        if self.source.language.settings.sanitize.is_none()
            || self.source.project == Some(judge_languages::Project::Make)
        {
            return Ok(None);
        }
        for source in crate::warm::with_fork_server(&self.engine, &self.source, crate::warm::Coverage::Without)
            .iter()
            .chain([&self.source])
        {
            let plan = self.engine.plan(source, &self.rule_set, Variant::Sanitized);
            match plan.and_then(|plan| self.engine.program(plan, &self.rule_set)) {
                Ok(Built::Program(checked)) => return Ok(Some(*checked)),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The same source without optimisation, and so with its memory laid out otherwise. `None` if there is no such build.
    pub fn unoptimised(&self) -> Result<Option<Program>, Error> {
        let plan = self.engine.plan(&self.source, &self.rule_set, Variant::Debug)?;
        Ok(self.engine.program(plan, &self.rule_set)?.program())
    }

    /// What a [`Self::sanitized`] program's checks say of an input.
    pub fn report_on(&self, invocation: &Invocation, limits: &Limits) -> Result<Option<SanitizerReport>, Error> {
        match self.run(invocation, &roomy(limits), Mode::Once) {
            Err(Error::Fault(_)) => Ok(None),
            other => Ok(self.report_in(&other?)),
        }
    }

    /// The same within `time`, and warm if the input is small. The line may then be missing.
    pub fn quick_report_on(
        &self,
        input: &Blob,
        limits: &Limits,
        time: Duration,
    ) -> Result<Option<SanitizerReport>, Error> {
        let invocation = Invocation::reading(input);
        self.warm_up(&roomy(limits), Warmth::AsBuilt);
        let warm = if input.len() <= WARM_UP_TO { self.run_warm(&invocation, time, Notes::None)? } else { None };
        match warm.map_or_else(|| self.run(&invocation, &roomy(limits), Mode::Briefly(time)), Ok) {
            Err(Error::Fault(_)) => Ok(None),
            other => Ok(self.report_in(&other?)),
        }
    }

    pub(crate) fn report_in(&self, run: &Run) -> Option<SanitizerReport> {
        // Every check ends the program. One that goes on may print such words for reasons of its own.
        let stderr = run.failure.or(run.thread_failure).map(|_| &run.stderr)?;
        let what =
            judge_languages::known(|lore| lore.sanitizer_reports).find_map(|pattern| first_match(pattern, stderr))?;
        let says = |phrases: &[&str]| phrases.iter().any(|words| what.contains(words));
        let kind = if says(&["out of bounds", "buffer-overflow", "shift exponent", "to shift"]) {
            Undefined::Overrun
        } else if says(&["integer overflow", "with overflow", "cannot be represented", "outside the range"]) {
            Undefined::Overflow
        } else {
            Undefined::Other
        };
        Some(SanitizerReport { kind, what: what.into(), line: self.failing_line(stderr) })
    }

    /// Both steps, for one input.
    pub fn sanitizer_report(&self, invocation: &Invocation, limits: &Limits) -> Result<Option<SanitizerReport>, Error> {
        self.sanitized()?.map_or(Ok(None), |checked| checked.report_on(invocation, limits))
    }
}
