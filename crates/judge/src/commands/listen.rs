//! `judge listen`.

use clap::Args;
use judge_files::path_text;
use judge_model::{Error, count};
use judge_problem::{Answers, FileName};
use judge_server::companion::{self, Posted};
use serde_json::json;

use crate::Status;
use crate::new_problem::NewProblem;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge listen
  judge listen --port 27121";
const LONGEST_NAME: usize = 60;

/// Make a problem of each that the Competitive Companion extension sends
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Listen {
    /// [default: the first of the extension's own ports that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

/// Letters and digits, with hyphens between the words.
fn name_of(title: &str) -> String {
    let words = Vec::from_iter(title.split(|own: char| !own.is_alphanumeric()).filter(|word| !word.is_empty()));
    let name: String = words
        .join("-")
        .to_lowercase()
        .chars()
        .filter(|own| own.is_alphanumeric() || *own == '-')
        .take(LONGEST_NAME)
        .collect();
    if name.is_empty() { "problem".into() } else { name }
}

/// Returns what to say of it.
fn add(session: &Session, posted: Posted) -> Result<String, Error> {
    let session = session.reopened()?;
    let stem = name_of(&posted.name);
    let samples =
        Vec::from_iter(posted.tests.into_iter().map(|test| (test.input.into_bytes(), Some(test.output.into_bytes()))));
    let mut name = stem.clone();
    for number in 2.. {
        if !session.has_problem(&name) {
            break;
        }
        let known =
            session.catalog.find(&name, Answers::Optional).ok().filter(|own| own.title.as_ref() == Some(&posted.name));
        let is_same = |tests: &[judge_problem::Test]| {
            samples
                .iter()
                .all(|(input, _)| tests.iter().any(|test| test.input.bytes().is_ok_and(|own| *own == **input)))
        };
        if known.is_some_and(|own| is_same(&own.tests)) {
            return Ok(format!("{name} is here already, and stays as it is"));
        }
        name = format!("{stem}-{number}");
    }
    let mut settings = vec![("title", posted.name)];
    settings
        .extend(posted.time_limit.filter(|own| *own >= 1.0).map(|own| ("time_limit", format!("{}ms", own.round()))));
    settings.extend(
        posted.memory_limit.filter(|own| *own >= 1.0).map(|own| ("memory_limit", format!("{}MB", own.round()))),
    );
    let mut notes = String::from(if posted.interactive { ". It is interactive, and needs an interactor" } else { "" });
    for (key, stream) in [("input_file", posted.input), ("output_file", posted.output)] {
        match stream.file_name.filter(|file| file.parse::<FileName>().is_ok()) {
            Some(file) => settings.push((key, file)),
            None if matches!(&*stream.kind, "file" | "regex") => notes += &format!(". Set its `{key}` in judge.toml"),
            None => {}
        }
    }
    let tests = count(samples.len(), "sample");
    let written = NewProblem { name, settings, samples, ..NewProblem::default() }.write(&session.project_file())?;
    Ok(format!("wrote {}, with {tests}{notes}", path_text(&written.folder)))
}

impl Listen {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let announce = |port: u16| {
            let text = || {
                format!(
                    "Listening on port {port}. Open a problem or a contest, and click Competitive Companion. Ctrl-C stops it.\n"
                )
            };
            session.console.result(json!({ "port": port }), text)
        };
        let take = |posted| {
            let said = add(session, posted).map_err(|error| error.to_string());
            session.console.log(said.as_ref().unwrap_or_else(|why| why));
            said
        };
        companion::listen(self.port, &session.cancel, announce, take).map(|()| Status::Success)
    }
}
