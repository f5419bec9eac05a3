//! `judge listen`.

use clap::Args;
use judge_files::path_text;
use judge_model::{Error, count};
use judge_problem::{Answers, FileName};
use judge_server::companion::{self, Posted};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Status;
use crate::new_problem::{NewProblem, Sample};
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge listen
  judge listen --port 27121";
/// In characters. The name is a folder's too, and at four bytes each these still fit in the 255 that it may have.
const LONGEST_NAME: usize = 60;

/// Make a problem of each that the Competitive Companion extension sends
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Listen {
    /// [default: the first of the extension's own ports that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

/// Printed as soon as it listens.
#[derive(Serialize, JsonSchema)]
pub(super) struct ListenResult {
    /// The port that it listens on.
    port: u16,
}

/// Letters and digits, with hyphens between the words.
fn name_of(title: &str) -> String {
    let words: Vec<&str> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let lowercase = words.join("-").to_lowercase();
    let name: String = lowercase.chars().filter(|c| c.is_alphanumeric() || *c == '-').take(LONGEST_NAME).collect();
    if name.is_empty() { "problem".into() } else { name }
}

/// Whether the problem called `name` has the title and all the samples of what was posted.
fn is_same_problem(session: &Session, name: &str, posted: &Posted) -> bool {
    let Ok(known) = session.catalog.find(name, Answers::Optional) else { return false };
    let has_input =
        |input: &str| known.tests.iter().any(|test| test.input.bytes().is_ok_and(|bytes| *bytes == *input.as_bytes()));
    known.title.as_ref() == Some(&posted.name) && posted.tests.iter().all(|sample| has_input(&sample.input))
}

/// Returns what to say of it.
fn add(session: &Session, posted: Posted) -> Result<String, Error> {
    let session = session.reopened()?;
    let stem = name_of(&posted.name);
    let mut name = stem.clone();
    let mut number = 1;
    while session.has_problem(&name) {
        if is_same_problem(&session, &name, &posted) {
            return Ok(format!("{name} is here already, and stays as it is"));
        }
        number += 1;
        name = format!("{stem}-{number}");
    }
    write(&session, name, posted)
}

/// Returns what to say of it.
fn write(session: &Session, name: String, posted: Posted) -> Result<String, Error> {
    let mut problem = NewProblem { name, settings: vec![("title", posted.name)], ..NewProblem::default() };
    for test in posted.tests {
        problem.samples.push(Sample { input: test.input.into_bytes(), answer: Some(test.output.into_bytes()) });
    }
    if let Some(milliseconds @ 1.0..) = posted.time_limit {
        problem.settings.push(("time_limit", format!("{}ms", milliseconds.round())));
    }
    if let Some(megabytes @ 1.0..) = posted.memory_limit {
        problem.settings.push(("memory_limit", format!("{}MB", megabytes.round())));
    }
    let mut notes = String::new();
    if posted.interactive {
        notes += ". It is interactive, and needs an interactor";
    }
    for (key, stream) in [("input_file", posted.input), ("output_file", posted.output)] {
        match stream.file_name.filter(|file| file.parse::<FileName>().is_ok()) {
            Some(file) => problem.settings.push((key, file)),
            None if matches!(&*stream.kind, "file" | "regex") => notes += &format!(". Set its `{key}` in judge.toml"),
            None => {}
        }
    }
    let samples = count(problem.samples.len(), "sample");
    let written = problem.write(&session.project_file())?;
    Ok(format!("wrote {}, with {samples}{notes}", path_text(&written.folder)))
}

impl Listen {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let announce = |port: u16| {
            let text = || {
                format!(
                    "Listening on port {port}. Open a problem or a contest, and click Competitive Companion. Ctrl-C stops it.\n"
                )
            };
            session.console.result(ListenResult { port }, text)
        };
        let take = |posted| {
            let said = add(session, posted).map_err(|error| error.to_string());
            session.console.log(said.as_ref().unwrap_or_else(|why| why));
            said
        };
        companion::listen(self.port, &session.cancel, announce, take)?;
        Ok(Status::Success)
    }
}
