//! What came of running a program once, and what to call it.

use std::time::Duration;

use judge_model::{Blob, Bytes, Files, Limits, Time, Verdict};
use judge_sandbox::{Ending, Limit, RunReport, Usage};

use crate::Program;
use crate::running::program::MOST_TASKS;
use judge_languages::first_match;

#[derive(Clone, Debug)]
pub struct Run {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub usage: Usage,
    pub output: Blob,
    /// Those of the files that its invocation asked for which it wrote.
    pub collected: Files,
    /// Whether a file that it was given was gone at its end. The run is then made again: someone may have been deleting
    /// the cache. If that happens twice, it is the program's own doing.
    pub lost_files: bool,
    /// In the author's file names.
    pub stderr: String,
    /// The verdict, unless it depends on the output.
    pub failure: Option<Verdict>,
    /// That failure in words, if it is not one of a limit or a crash: a file that was not written, say.
    pub flaw: Option<String>,
    /// The name of the exception that ended it.
    pub exception: Option<String>,
    /// `RE` or `MLE`, if a thread died of an exception while the program went on to exit with status 0.
    pub thread_failure: Option<Verdict>,
    /// Whether it was run again alone.
    pub borderline: bool,
    /// With the language's allowances.
    pub limits: Limits,
    /// Only of a warm run, and only if it was asked for.
    pub trace: Option<std::sync::Arc<crate::Trace>>,
}

impl Run {
    /// Stands for a run of which only the output is known, such as that of a built-in reference.
    pub fn of_output(output: Blob) -> Self {
        Self::ended(Ending::Exited(0), Usage::default(), output, Limits::default())
    }

    fn ended(ending: Ending, usage: Usage, output: Blob, limits: Limits) -> Self {
        Self {
            ending,
            cpu: usage.cpu,
            wall: usage.wall,
            memory: usage.memory,
            usage,
            output,
            collected: Files::new(),
            lost_files: false,
            stderr: String::new(),
            failure: None,
            flaw: None,
            exception: None,
            thread_failure: None,
            borderline: false,
            trace: None,
            limits,
        }
    }

    pub(crate) fn new(program: &Program, report: RunReport, output: Blob, limits: Limits) -> Self {
        let stderr = &report.stderr;
        let stderr = if stderr.is_empty() {
            String::new()
        } else {
            let folder = format!("{}/", program.folder.display());
            let mut text = String::from_utf8_lossy(stderr).replace(&folder, "");
            // A trace goes through the runtime's library, which may be in someone's home.
            let home = program.names.fill("{runtime_home}");
            if home.starts_with('/') && !crate::toolchain::is_system(home.as_ref()) {
                text = text.replace(&format!("{home}/lib/"), "…/lib/");
            }
            program.source.in_own_terms(&text)
        };
        Self::of_report(&program.source.language.settings, &report, stderr, output, limits)
    }

    /// Why the program was killed comes first, and the figures second.
    pub(crate) fn of_report(
        settings: &judge_languages::LanguageSettings,
        report: &RunReport,
        stderr: String,
        output: Blob,
        limits: Limits,
    ) -> Self {
        let RunReport { ending, usage, .. } = *report;
        let said = |pattern: &Option<String>| first_match(pattern.as_ref()?, &stderr);
        let crash = || match said(&settings.out_of_memory) {
            Some(_) => Verdict::MLE,
            None => Verdict::RE,
        };
        let failure = match ending {
            Ending::Killed(Limit::Cpu | Limit::Wall) => Some(Verdict::TLE),
            Ending::Killed(Limit::Memory) => Some(Verdict::MLE),
            Ending::Killed(Limit::Output | Limit::Folder) => Some(Verdict::OLE),
            Ending::Killed(Limit::Tasks) => Some(Verdict::RE),
            _ if usage.memory > limits.memory => Some(Verdict::MLE),
            _ if usage.cpu > limits.time => Some(Verdict::TLE),
            Ending::Exited(0) => None,
            _ => Some(crash()),
        };
        let thread_died = failure.is_none() && said(&settings.thread_exception).is_some();
        let exception = if ending != Ending::Exited(0) || thread_died {
            said(&settings.exception).map(str::to_owned)
        } else {
            None
        };
        let thread_failure = thread_died.then(crash);
        Self { stderr, failure, exception, thread_failure, ..Self::ended(ending, usage, output, limits) }
    }

    #[must_use]
    pub(crate) fn failing(self, verdict: Verdict, flaw: String) -> Self {
        Self { failure: Some(verdict), flaw: Some(flaw), ..self }
    }

    /// What tells one crash from another: the exception, the signal or the exit status.
    pub fn cause(&self) -> String {
        match (&self.exception, self.ending) {
            (_, Ending::Killed(_)) => "too many threads or processes".into(),
            (Some(exception), _) => exception.clone(),
            (None, Ending::Exited(status)) => format!("exit status {status}"),
            (None, Ending::Signalled(signal)) => {
                self.signal().map_or_else(|| format!("signal {signal}"), |(name, _)| name.into())
            }
        }
    }

    /// The name of the signal that ended it, and its usual meaning.
    pub fn signal(&self) -> Option<(&'static str, &'static str)> {
        if let Ending::Signalled(signal) = self.ending { judge_sandbox::signals::describe(signal) } else { None }
    }

    /// Whether it spent a good part of its time waiting for a core, as on a machine that is busy with other work.
    pub fn was_kept_waiting(&self) -> bool {
        self.usage.waited * 5 > self.wall
    }

    /// Whether it reached the wall limit while doing next to nothing.
    pub fn was_idle(&self) -> bool {
        self.ending == Ending::Killed(Limit::Wall) && self.cpu < self.limits.time / 4 && self.cpu < self.wall / 10
    }

    /// The failure in words; empty if there was none.
    pub fn detail(&self) -> String {
        let cpu = Time(self.cpu);
        let wall = Time(self.wall);
        let limit = Time(self.limits.time);
        match (self.failure, self.ending) {
            (None, _) => String::new(),
            _ if let Some(flaw) = &self.flaw => flaw.clone(),
            (_, Ending::Killed(Limit::Folder)) => {
                "stopped for writing too much, or too many files, in its working folder".into()
            }
            _ if self.was_idle() => format!(
                "it was idle: stopped after {wall} of wall time with {cpu} of CPU. It sleeps, or waits for something"
            ),
            (_, Ending::Killed(Limit::Wall)) => format!("stopped after {wall} of wall time, with {cpu} of CPU"),
            (_, Ending::Killed(Limit::Cpu)) => format!("stopped after {cpu} of CPU; the limit is {limit}"),
            (_, Ending::Killed(Limit::Tasks)) => {
                format!("stopped for having more than {MOST_TASKS} threads or processes")
            }
            (Some(Verdict::TLE), _) => format!("took {cpu} of CPU; the limit is {limit}"),
            (Some(Verdict::OLE), _) => format!("stopped after printing more than {}", Bytes(self.limits.output)),
            (Some(Verdict::MLE), _) if self.memory > self.limits.memory => {
                format!("reached {}; the limit is {}", Bytes(self.memory), Bytes(self.limits.memory))
            }
            (Some(Verdict::MLE), _) => format!("ran out of memory; the limit is {}", Bytes(self.limits.memory)),
            _ if self.thread_failure.is_some() => {
                format!("a thread ended with {}", self.exception.as_deref().unwrap_or("an exception"))
            }
            _ => format!("ended with {}", self.cause()),
        }
    }
}

impl Program {
    /// The line of the main file at which a trace says that the program failed.
    pub fn failing_line(&self, stderr: &str) -> Option<usize> {
        // A library's file may have the program's name, or end with it.
        let file = format!(r"\b{{start-half}}{}", regex::escape(&self.source.renamed.first()?.1));
        let is_own =
            |line: &&str| !judge_languages::known(|lore| lore.library_folders).any(|folder| line.contains(folder));
        let stderr: String = stderr.split_inclusive('\n').filter(is_own).collect();
        let pattern =
            self.source.language.settings.place.as_deref().unwrap_or(r"{file}:(\d+)").replace("{file}", &file);
        regex::Regex::new(&pattern).ok()?.captures(&stderr)?.get(1)?.as_str().parse().ok()
    }
}
