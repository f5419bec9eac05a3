//! Results go to standard output. Progress, warnings and errors go to standard error.

use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};
use judge_model::{Error, Event, EventKind, lock, printable};
use serde::Serialize;
use serde_json::json;

#[derive(Clone)]
pub(crate) struct Console {
    json: bool,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    warnings: Vec<String>,
}

fn complain(colour: AnsiColor, label: &str, message: &str) {
    let style = colour.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", printable(message));
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, state: Arc::default() }
    }

    pub(crate) fn handle(&self, event: Event) {
        let mut state = lock(&self.state);
        match (event.kind, state.bar.clone()) {
            (EventKind::Warning(warning), _) if state.warnings.contains(&warning) => {}
            (EventKind::Warning(warning), bar) => {
                bar.unwrap_or_else(ProgressBar::hidden).suspend(|| complain(AnsiColor::Yellow, "warning", &warning));
                state.warnings.push(warning);
            }
            (EventKind::Stage { label, steps }, old) if std::io::stderr().is_terminal() => {
                old.inspect(ProgressBar::finish_and_clear);
                let template = if steps.is_some() {
                    "{prefix} {bar:30} {pos}/{len} {wide_msg}"
                } else {
                    "{spinner} {prefix} {wide_msg}"
                };
                let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
                let bar = ProgressBar::new(steps.unwrap_or(0) as u64)
                    .with_style(style)
                    .with_prefix(printable(&label).into_owned());
                bar.enable_steady_tick(Duration::from_millis(120));
                state.bar = Some(bar);
            }
            (
                EventKind::TestPrepared { .. } | EventKind::TestFinished(_) | EventKind::TestSkipped { .. },
                Some(bar),
            ) => bar.inc(1),
            (EventKind::Status(status), Some(bar)) => bar.set_message(printable(&status).into_owned()),
            _ => {}
        }
    }

    pub(crate) fn warn(&self, warning: impl Into<String>) {
        self.handle(Event { job: None, kind: EventKind::Warning(warning.into()) });
    }

    /// A line of progress from a command that runs for days.
    pub(crate) fn log(&self, line: &str) {
        let _ = writeln!(anstream::stderr(), "{}", printable(line).replace('\n', " "));
    }

    /// Text for a person, beside the result.
    pub(crate) fn show(&self, text: &str) {
        let _ = (!self.json).then(|| write!(anstream::stderr(), "{}", printable(text)));
    }

    fn clear(&self) {
        lock(&self.state).bar.take().inspect(ProgressBar::finish_and_clear);
    }

    /// A reader that has gone away is no error.
    fn write(&self, text: &str) -> Result<(), Error> {
        self.clear();
        let mut stdout = anstream::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Error::machine(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// Prints a command's result in the form that was asked for.
    pub(crate) fn result(&self, body: impl Serialize, text: impl FnOnce() -> String) -> Result<(), Error> {
        self.write(&if self.json { judge_report::envelope(&body, &self.warnings())? } else { text() })
    }

    /// Prints a part of a result before the rest is known. In JSON, the [result](Self::result) has it.
    pub(crate) fn early(&self, text: &str) -> Result<(), Error> {
        if self.json || text.is_empty() { Ok(()) } else { self.write(text) }
    }

    /// Those shown so far.
    pub(crate) fn warnings(&self) -> Vec<String> {
        lock(&self.state).warnings.clone()
    }

    /// They may then be shown again.
    pub(crate) fn forget_warnings(&self) {
        lock(&self.state).warnings.clear();
    }

    pub(crate) fn report(&self, error: &Error) {
        let code = match error {
            Error::Usage(error) => error.code,
            Error::Fault(_) => "judge-error",
            Error::Interrupted => "interrupted",
        };
        self.fail(code, &error.to_string());
    }

    pub(crate) fn fail(&self, code: &str, message: &str) {
        self.clear();
        complain(AnsiColor::Red, if code == "judge-error" { "JE" } else { "error" }, message);
        self.fail_in_json(code, message);
    }

    pub(crate) fn fail_in_json(&self, code: &str, message: &str) {
        let _ = self.result(json!({ "error": { "code": code, "message": message } }), String::new);
    }
}
