//! Keeps the flags that change a problem, so that a later command on the same course reads it in the same way.

use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{CommandFactory, Parser};
use judge_classroom::{Flag, Place, Recipe};
use judge_files::path_text;
use judge_model::Error;
use judge_problem::{Answers, Checker, JuryProgram, Problem, Reference, Tool};

use crate::flags::{ProblemFlags, Shared};
use crate::session::Session;

/// Of the shared flags, those that a verdict depends on. All of [`ProblemFlags`] are kept too, but for the problem's name.
const SHARED: [&str; 5] = ["time-limit", "memory-limit", "output-limit", "rules", "include"];

#[derive(Parser)]
struct Kept {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    problem: ProblemFlags,
}

/// The path that a flag's value ends in.
fn path_in(name: &str, value: &str) -> Option<PathBuf> {
    let tool = match name {
        "spec" | "validator" | "generator" | "include" => return Some(value.into()),
        "reference" => match Reference::parse(value, Path::to_path_buf) {
            Reference::Program(tool) => tool,
            Reference::Builtin(_) => return None,
        },
        "checker" => match value.parse().ok()? {
            Checker::Custom(program) => program.tool,
            Checker::Builtin(_) => return None,
        },
        "interactor" => value.parse::<JuryProgram>().ok()?.tool,
        _ => return None,
    };
    if let Tool::Path(path) = tool { Some(path) } else { None }
}

fn flag(name: &str, value: &str) -> Flag {
    let path = path_in(name, value).map(|path| path.to_string_lossy().into_owned());
    let text = path.as_ref().and_then(|path| value.strip_suffix(path)).unwrap_or(value);
    Flag { name: name.into(), text: text.into(), path }
}

/// Those on this process's command line, as they were typed.
pub(crate) fn given_flags() -> Vec<Flag> {
    let all = crate::Arguments::command().get_matches();
    let Some((_, matches)) = all.subcommand() else { return Vec::new() };
    let kept = Kept::command();
    let mut flags = Vec::new();
    for argument in kept.get_arguments() {
        let id = argument.get_id().as_str();
        let Some(name) = argument.get_long() else { continue };
        let is_kept = if argument.is_global_set() { SHARED.contains(&name) } else { name != "problem" };
        if is_kept && matches.value_source(id) == Some(ValueSource::CommandLine) {
            for value in matches.get_raw(id).unwrap_or_default() {
                flags.push(flag(name, &value.to_string_lossy()));
            }
        }
    }
    flags
}

impl Session {
    /// A problem of the ledger's, with the flags that it was last given and none of this command's.
    pub(crate) fn recall(&self, name: &str, recipe: &Recipe) -> Result<Problem, Error> {
        let argument =
            |flag: &Flag| format!("--{}={}{}", flag.name, flag.text, flag.path.as_deref().unwrap_or_default());
        let arguments = ["judge".to_owned()].into_iter().chain(recipe.flags.iter().map(argument));
        let kept = Kept::try_parse_from(arguments).map_err(|error| Error::usage("config", error.to_string()))?;
        let session = Self { shared: kept.shared, ..self.reopened()? };
        match &recipe.place {
            Place::Catalog | Place::Project => session.load(name, &kept.problem, Answers::Required),
            Place::Folder(folder) => session.load(&path_text(folder), &kept.problem, Answers::Required),
            Place::Flags => session.adjusted(Problem::named(name), &kept.problem),
        }
    }
}
