//! `judge new`.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_files::{path_text, write_whole};
use judge_model::{Error, FileError, Located, printable};
use judge_problem::{Config, Test};
use serde_json::json;

use crate::Status;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge new two-sum
  judge new two-sum --samples samples/ --reference brute.py";
const BLANK_SPEC: &str = "\
# One line here for each line of the input. Replace this with the statement's format.
n: int(1..100)
a: ints(n, 1..1000)
";

type NewFile = (PathBuf, Vec<u8>);

/// Start a problem, with a spec drafted from its samples
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct New {
    /// Letters, digits, - and _
    name: String,
    /// A folder of NAME.in with NAME.ans or NAME.out
    #[arg(long, value_name = "DIR")]
    samples: Option<PathBuf>,
    /// A program that is known to be right. A file is copied in
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
}

impl New {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let name = path_text(Path::new(&self.name));
        if name.is_empty() || name.starts_with('-') || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            return Err(Error::usage("usage", format!("`{name}` cannot name a problem. Use letters, digits, - and _")));
        }
        let config =
            session.catalog.project().map_or_else(|| PathBuf::from("judge.toml"), |project| project.file.clone());
        let folder = config.with_file_name("testcases").join(&name);
        if folder.exists() || session.catalog.list().iter().any(|listing| listing.name == name) {
            return Err(Error::usage(
                "usage",
                format!("there already is a problem called `{name}`. Choose another name"),
            ));
        }
        let samples =
            self.samples.as_ref().map(|path| self.read_samples(session, path)).transpose()?.unwrap_or_default();
        let (mut files, reference) = self.files(session, &name, &samples).map_err(judge_model::UsageError::from)?;
        let old = if config.exists() { judge_files::read_text(&config)? } else { "format = 1\n".into() };
        let new = with_problem(&old, &name, reference)
            .map_err(|error| Error::usage("config", format!("{}: {error}", config.display())))?;
        Config::parse(&new, &config)?;
        files.iter_mut().for_each(|(path, _)| *path = folder.join(&path));
        files.push((config, new.into_bytes()));
        let written = files.iter().try_for_each(|(path, bytes)| write_whole(path, bytes));
        written.inspect_err(|_| drop(std::fs::remove_dir_all(&folder))).map_err(judge_model::UsageError::from)?;
        let paths: Vec<String> = files.iter().map(|(path, _)| path_text(path)).collect();
        session.console.result(json!({ "problem": name, "dir": path_text(&folder), "files": paths }), || {
            let reference = if self.reference.is_none() {
                format!(", add a right program as {}", folder.join("reference.EXT").display())
            } else {
                String::new()
            };
            let next = format!(
                "Next, correct {} against the statement{reference}, and try:\n  judge stress FILE -p {name}",
                folder.join("input.spec").display()
            );
            printable(&format!("wrote {}\n\n{next}\n", paths.join("\n      "))).into_owned()
        })?;
        Ok(Status::Success)
    }

    fn read_samples(&self, session: &Session, path: &Path) -> Result<Vec<Test>, Error> {
        std::fs::read_dir(path).at("read", path).map_err(judge_model::UsageError::from)?;
        let tests = session.catalog.find(&format!("{}/", path.display()), self.reference.is_some())?.tests;
        if tests.is_empty() {
            return Err(Error::usage(
                "problem",
                format!("{} holds no samples. Name them NAME.in, with NAME.ans or NAME.out", path.display()),
            ));
        }
        Ok(tests)
    }

    /// The files of the new folder, and the reference's path if it is not copied in.
    fn files(
        &self,
        session: &Session,
        name: &str,
        samples: &[Test],
    ) -> Result<(Vec<NewFile>, Option<String>), FileError> {
        let texts: Vec<String> = samples
            .iter()
            .map(|test| Ok(judge_files::decode(&test.input.bytes()?)))
            .collect::<Result<_, FileError>>()?;
        let spec = if texts.is_empty() {
            BLANK_SPEC.into()
        } else {
            judge_testgen::draft(&texts.iter().map(String::as_str).collect::<Vec<&str>>())
        };
        let statement = format!("# {name}\n\n## Input\n\n## Output\n");
        let mut files = vec![("statement.md".into(), statement.into_bytes()), ("input.spec".into(), spec.into_bytes())];
        for (number, test) in (1..).zip(samples) {
            for (extension, blob) in [("in", Some(&test.input)), ("ans", test.answer.as_ref())] {
                files.extend(
                    blob.map(|blob| {
                        blob.bytes().map(|bytes| (format!("samples/{number}.{extension}").into(), bytes.into()))
                    })
                    .transpose()?,
                );
            }
        }
        let Some(path) = &self.reference else { return Ok((files, None)) };
        if path.is_dir() || path.extension().is_none() {
            let real = path.canonicalize().at("read", path)?;
            let project = session
                .catalog
                .project()
                .map_or(Path::new("."), |project| judge_files::folder_of(&project.file))
                .canonicalize()
                .unwrap_or_default();
            return Ok((files, Some(path_text(real.strip_prefix(project).unwrap_or(&real)))));
        }
        files.push((
            Path::new("reference").with_extension(path.extension().unwrap_or_default()),
            judge_files::read_limited(path, 64 << 20)?,
        ));
        Ok((files, None))
    }
}

/// A `judge.toml` with one more problem, and all else as its author wrote it.
fn with_problem(config: &str, name: &str, reference: Option<String>) -> Result<String, toml_edit::TomlError> {
    let mut document: toml_edit::DocumentMut = config.parse()?;
    let settings = [("title", name), ("time_limit", "2s"), ("memory_limit", "256MB")].into_iter();
    let problem: toml_edit::Table = settings.chain(reference.as_deref().map(|path| ("reference", path))).collect();
    let mut headless = toml_edit::Table::new();
    headless.set_implicit(true);
    if let Some(problems) = document.entry("problems").or_insert(headless.into()).as_table_like_mut() {
        problems.insert(name, problem.into());
    }
    Ok(document.to_string())
}
