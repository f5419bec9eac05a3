//! `judge completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use judge_model::Error;
use schemars::JsonSchema;
use serde::Serialize;

use crate::session::Session;
use crate::{Arguments, Status};

const EXAMPLES: &str = "\
Examples:
  judge completions bash > ~/.local/share/bash-completion/completions/judge
  judge completions zsh > ~/.zfunc/_judge
  judge completions fish > ~/.config/fish/completions/judge.fish";

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell that will read it
    shell: Shell,
}

/// The script that completes commands and flags.
#[derive(Serialize, JsonSchema)]
pub(super) struct CompletionsResult<'a> {
    /// For the shell that was named.
    text: &'a str,
}

impl Completions {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "judge", &mut script);
        let text = String::from_utf8_lossy(&script);
        session.console.result(CompletionsResult { text: &text }, || text.to_string())?;
        Ok(Status::Success)
    }
}
