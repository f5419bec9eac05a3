//! `judge man`.

use std::io::{self, Write};

use clap::{Args, Command, CommandFactory};
use clap_mangen::Man as Page;
use judge_model::Error;
use schemars::JsonSchema;
use serde::Serialize;

use crate::session::Session;
use crate::{Arguments, Status};

const SURROUNDINGS: &str = "\
judge.toml                  the project: the nearest at or above the current folder
~/.config/judge/judge.toml  your own settings, beneath the project's (XDG_CONFIG_HOME)
~/.cache/judge              builds and generated tests (JUDGE_CACHE_DIR, XDG_CACHE_HOME)
NO_COLOR                    turns colour off";

/// Print the manual page, which covers every command
#[derive(Args)]
#[command(after_help = "Examples:\n  judge man | man -l -\n  judge man > ~/.local/share/man/man1/judge.1")]
pub(crate) struct Man;

/// The manual page.
#[derive(Serialize, JsonSchema)]
pub(super) struct ManResult<'a> {
    /// In roff, as `man` reads it.
    text: &'a str,
}

/// Lines that keep their breaks and their spacing.
fn verbatim(text: &impl ToString, page: &mut Vec<u8>) -> io::Result<()> {
    let escaped = text.to_string().replace('\\', "\\e").replace('-', "\\-").replace('\n', "\n\\&");
    writeln!(page, ".PP\n.nf\n\\&{escaped}\n.fi")
}

fn write_examples(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    match command.get_after_help() {
        Some(examples) => verbatim(examples, page),
        None => Ok(()),
    }
}

fn write_subcommand(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    writeln!(page, ".SH \"JUDGE {}\"\n{about}.", command.get_name().to_uppercase())?;
    verbatim(&command.clone().bin_name(format!("judge {}", command.get_name())).render_usage(), page)?;
    let mut options = Vec::new();
    Page::new(command.clone()).render_options_section(&mut options)?;
    page.extend(String::from_utf8_lossy(&options).replace("\n.SH ", "\n.SS ").bytes());
    write_examples(command, page)
}

/// One page, with a part for each command rather than a page for each.
fn page() -> io::Result<String> {
    let mut page = Vec::new();
    let command = Arguments::command();
    let top = Page::new(command.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_options_section(&mut page)?;
    write_examples(&command, &mut page)?;
    writeln!(page, ".SH \"FILES AND ENVIRONMENT\"")?;
    verbatim(&SURROUNDINGS, &mut page)?;
    for subcommand in command.get_subcommands() {
        write_subcommand(subcommand, &mut page)?;
    }
    String::from_utf8(page).map_err(io::Error::other)
}

impl Man {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let text = page().map_err(|error| Error::machine(format!("cannot write the manual page: {error}")))?;
        session.console.result(ManResult { text: &text }, || text.clone())?;
        Ok(Status::Success)
    }
}
