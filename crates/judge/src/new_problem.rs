//! Makes a problem's folder and its table in `judge.toml`, from whatever is at hand.

use std::io::Read;
use std::path::{Path, PathBuf};

use judge_files::{path_text, write_whole};
use judge_model::{Error, FileError, Located, UsageError, count};
use judge_problem::{Config, Problem};
use judge_statement::{Draft, LARGEST_PAGE, Statement};

use crate::console::Console;
use crate::flags::ProblemFlags;
use crate::session::Session;

const LARGEST_REFERENCE: u64 = 64 << 20;

#[derive(Default)]
pub(crate) struct NewProblem {
    pub(crate) name: String,
    /// For its table. A later one replaces an earlier one of the same key.
    pub(crate) settings: Vec<(&'static str, String)>,
    /// Each input, with its answer if that is known.
    pub(crate) samples: Vec<(Vec<u8>, Option<Vec<u8>>)>,
    pub(crate) statement: Option<Statement>,
    pub(crate) reference: Option<PathBuf>,
}

/// What was written.
pub(crate) struct Written {
    pub(crate) folder: PathBuf,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) draft: Draft,
}

impl NewProblem {
    /// Takes the limits and, unless there are some, the samples from a file, or from standard input for `-`.
    pub(crate) fn read_statement(&mut self, path: &Path, console: &Console) -> Result<(), Error> {
        let mut bytes = Vec::new();
        let name = if path == "-" { "the pasted text".into() } else { path_text(path) };
        match path == "-" {
            true => std::io::stdin().take(LARGEST_PAGE + 1).read_to_end(&mut bytes).at("read", &name).map(drop),
            false => judge_files::read_limited(path, LARGEST_PAGE).map(|own| bytes = own),
        }
        .map_err(UsageError::from)?;
        let text = judge_files::decode(&bytes);
        let flaw = match () {
            () if bytes.len() as u64 > LARGEST_PAGE => Some(format!("is over {} MB", LARGEST_PAGE >> 20)),
            () if bytes.starts_with(b"%PDF") || text.contains('\0') => Some("is not text, Markdown or HTML".into()),
            () => text.trim().is_empty().then(|| "is empty".into()),
        };
        if let Some(flaw) = flaw {
            return Err(Error::usage("file", format!("{name} {flaw}. Copy the statement's text, and give that")));
        }
        let own = Statement::read(&text);
        let stated = [
            ("time_limit", own.time_limit.clone().filter(|limit| limit.parse::<judge_model::Time>().is_ok())),
            ("memory_limit", own.memory_limit.clone().filter(|limit| limit.parse::<judge_model::Bytes>().is_ok())),
            ("rules", own.is_baekjoon.then(|| "baekjoon".into())),
            (
                "checker",
                own.tolerance
                    .as_ref()
                    .map(|most| format!("float:{most}"))
                    .or(own.ignores_case.then(|| "ignore-case".into())),
            ),
        ];
        if self.samples.is_empty() {
            self.samples =
                own.samples.iter().map(|(input, answer)| (input.clone().into(), Some(answer.clone().into()))).collect();
        }
        let warnings = [
            (
                self.samples.is_empty(),
                "has no sample under a heading such as \"Sample Input\". Give `judge new` some with --samples",
            ),
            (stated[0].1.is_none(), "states no time limit, so it is 2 s"),
            (
                own.has_many_answers,
                "seems to allow several answers. A right program may then differ from the reference: give --checker",
            ),
            (own.is_interactive, "is of an interactive problem, which needs an --interactor"),
        ];
        warnings.into_iter().filter(|(holds, _)| *holds).for_each(|(_, what)| console.warn(format!("{name} {what}")));
        self.settings.extend(stated.into_iter().filter_map(|(key, value)| Some((key, value?))));
        self.statement = Some(own);
        Ok(())
    }

    /// All of it or none. `config` need not exist yet.
    pub(crate) fn write(mut self, config: &Path) -> Result<Written, Error> {
        let folder = config.with_file_name("testcases").join(&self.name);
        let reference = self.take_reference(config).map_err(UsageError::from)?;
        let inputs = Vec::from_iter(self.samples.iter().map(|(input, _)| judge_files::decode(input)));
        let source = reference.as_ref().map(|(_, bytes)| judge_files::decode(bytes));
        let draft = judge_statement::draft(
            self.statement.as_ref(),
            &Vec::from_iter(inputs.iter().map(String::as_str)),
            source.as_deref(),
        );
        let old = if config.exists() { judge_files::read_text(config)? } else { "format = 1\n".into() };
        let new =
            self.added_to(&old).map_err(|error| Error::usage("config", format!("{}: {error}", config.display())))?;
        Config::parse(&new, config)?;
        let statement = self
            .statement
            .map_or_else(|| format!("# {}\n\n## Input\n\n## Output\n", self.name), |own| own.markdown + "\n");
        let mut files = vec![
            ("statement.md".into(), statement.into_bytes()),
            ("input.spec".into(), draft.spec.clone().into_bytes()),
        ];
        for (number, (input, answer)) in (1..).zip(self.samples) {
            files.push((format!("samples/{number}.in"), input));
            files.extend(answer.map(|answer| (format!("samples/{number}.ans"), answer)));
        }
        let files = files.into_iter().chain(reference).map(|(name, bytes)| (folder.join(name), bytes));
        let files = Vec::from_iter(files.chain([(config.into(), new.into_bytes())]));
        let written = files.iter().try_for_each(|(path, bytes)| write_whole(path, bytes));
        written.inspect_err(|_| drop(std::fs::remove_dir_all(&folder))).map_err(UsageError::from)?;
        Ok(Written { folder, files: files.into_iter().map(|(path, _)| path).collect(), draft })
    }

    /// A source file is copied in. Anything else is named in the table.
    fn take_reference(&mut self, config: &Path) -> Result<Option<(String, Vec<u8>)>, FileError> {
        let Some(path) = self.reference.take() else { return Ok(None) };
        if let Some(extension) = path.extension().filter(|_| !path.is_dir()) {
            return Ok(Some((
                format!("reference.{}", extension.display()),
                judge_files::read_limited(&path, LARGEST_REFERENCE)?,
            )));
        }
        let real = path.canonicalize().at("read", &path)?;
        let project = judge_files::folder_of(config).canonicalize().unwrap_or_default();
        self.settings.push(("reference", path_text(real.strip_prefix(project).unwrap_or(&real))));
        Ok(None)
    }

    /// A `judge.toml` with one more problem, and all else as its author wrote it.
    fn added_to(&self, config: &str) -> Result<String, toml_edit::TomlError> {
        let mut document: toml_edit::DocumentMut = config.parse()?;
        let usual = [("title", &*self.name), ("time_limit", "2s"), ("memory_limit", "256MB")];
        let problem: toml_edit::Table =
            usual.into_iter().chain(self.settings.iter().map(|(key, value)| (*key, value.as_str()))).collect();
        let mut headless = toml_edit::Table::new();
        headless.set_implicit(true);
        if let Some(problems) = document.entry("problems").or_insert(headless.into()).as_table_like_mut() {
            problems.insert(&self.name, problem.into());
        }
        Ok(document.to_string())
    }
}

/// The problem that `judge new` would make of a statement, in a folder that is not kept. It is called after `program`.
pub(crate) fn drafted(
    session: &Session,
    statement: &Path,
    program: &Path,
    flags: &ProblemFlags,
) -> Result<(Problem, Draft), Error> {
    let name = judge_files::file_name(Path::new(program.file_stem().unwrap_or("problem".as_ref())));
    let reference = flags.reference.as_ref().map(PathBuf::from).filter(|path| path.is_file());
    let mut new = NewProblem { name, reference, ..NewProblem::default() };
    new.read_statement(statement, &session.console)?;
    let has_samples = !new.samples.is_empty();
    let scratch = tempfile::tempdir().at("write in", std::env::temp_dir())?;
    let Written { folder, draft, .. } = new.write(&scratch.path().join("judge.toml"))?;
    if !has_samples && !draft.is_from_statement {
        let path = statement.display();
        let message = format!("nothing in {path} says what the input is like. Give all of the statement, or --spec");
        return Err(Error::usage("spec", message));
    }
    let problem = session.load(&format!("{}/", folder.display()), flags, false)?;
    Ok((Problem { generated_tests: Some(0), unpacked: Some(scratch.into()), ..problem }, draft))
}

/// What is left to check in a draft, if anything is marked.
pub(crate) fn doubts(draft: &Draft) -> Option<String> {
    let guesses = (draft.guesses > 0).then(|| format!("{} with a guess", count(draft.guesses, "line")));
    let open = (!draft.not_understood.is_empty())
        .then(|| format!("{} not understood", count(draft.not_understood.len(), "sentence")));
    Some(Vec::from_iter(guesses.into_iter().chain(open)).join(", and ")).filter(|text| !text.is_empty())
}
