//! An attempt's files, as the ledger keeps them.

use std::sync::Arc;

use judge_engine::{Engine, Language, Source};
use judge_languages::Project;
use judge_model::{Blob, Error, Files, Key, SourceFiles, Verdict};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Form {
    /// One file or zip, as it was sent to the server. The program in it is found when it is judged.
    Upload,
    /// The files of one program. It starts in the first of those that are `compiled`.
    Sorted { language: String, compiled: Vec<String>, project: Option<Project> },
    /// What is no program, with its verdict and why.
    Unusable(Verdict, String),
    /// Several files could each be the program. This says why, and which.
    Undecided(String),
}

fn left_to_teacher(tie: &str) -> (Verdict, String) {
    (Verdict::JE, format!("{tie}. Name the one that counts in overrides.csv, under `file`"))
}

/// It has only the student's own files. The teacher's headers are added each time that it is judged.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) form: Form,
    pub(crate) files: Files,
}

/// A program that is ready to be judged, or the verdict for what is none, and why.
pub(crate) type Assembled = Result<Source, (Verdict, String)>;

/// The verdict for a program that cannot be put together.
pub(crate) fn refusal(error: &Error) -> (Verdict, String) {
    (if matches!(error, Error::Usage(_)) { Verdict::CE } else { Verdict::JE }, error.to_string())
}

/// A program's text files, or the verdict for what is no program, and why.
type Listing = Result<SourceFiles, (Verdict, String)>;

impl Program {
    pub(crate) fn upload(name: &str, content: Vec<u8>) -> Self {
        Self { form: Form::Upload, files: [(name.to_owned(), Blob::from_bytes(content))].into() }
    }

    pub(crate) fn sorted(language: &Language, files: Files, compiled: Vec<String>, project: Option<Project>) -> Self {
        Self { form: Form::Sorted { language: language.name.clone(), compiled, project }, files }
    }

    pub(crate) fn unusable(verdict: Verdict, why: String) -> Self {
        Self { form: Form::Unusable(verdict, why), files: Files::new() }
    }

    pub(crate) fn undecided(tie: String) -> Self {
        Self { form: Form::Undecided(tie), files: Files::new() }
    }

    /// A name for all of it.
    pub(crate) fn hash(&self) -> Result<String, Error> {
        let key = Key::default().with_value(&self.form).with_all(self.files.keys());
        Ok(key.with_all(self.files.values().map(Blob::hash).collect::<Result<Vec<&str>, _>>()?).name())
    }

    /// A name for what a marker reads in it. What its files are called, and how they came, is no part of that.
    pub(crate) fn code(&self) -> Result<String, Error> {
        let mut contents = self.files.values().map(Blob::hash).collect::<Result<Vec<&str>, _>>()?;
        contents.sort_unstable();
        if contents.is_empty() { self.hash() } else { Ok(Key::default().with_all(contents).name()) }
    }

    /// `None` for an upload. `name` is for messages.
    pub(crate) fn assemble(&self, name: &str, engine: &Engine) -> Option<Assembled> {
        let (language, compiled, project) = match &self.form {
            Form::Upload => return None,
            Form::Unusable(verdict, why) => return Some(Err((*verdict, why.clone()))),
            Form::Undecided(tie) => return Some(Err(left_to_teacher(tie))),
            Form::Sorted { language, compiled, project } => (language, compiled, project),
        };
        let language: Arc<Language> = match engine.languages.named(language) {
            Ok(language) => language,
            Err(error) => return Some(Err((Verdict::JE, error.to_string()))),
        };
        let source = match project {
            Some(project) => Source::of_project(name, language, *project, self.files.clone(), &compiled[0]),
            None => Source::assemble(name, language, self.files.clone(), compiled.clone(), &engine.include),
        };
        Some(source.map_err(|error| refusal(&error)))
    }

    /// As a reader sees it. `None` for an upload, whose outcome has that.
    pub(crate) fn listing(&self) -> Result<Option<Listing>, Error> {
        let (language, compiled, project) = match &self.form {
            Form::Upload => return Ok(None),
            Form::Unusable(verdict, why) => return Ok(Some(Err((*verdict, why.clone())))),
            Form::Undecided(tie) => return Ok(Some(Err(left_to_teacher(tie)))),
            Form::Sorted { language, compiled, project } => (language.clone(), compiled, project),
        };
        let mut files = Vec::new();
        let first = compiled.iter().filter_map(|path| self.files.get_key_value(path));
        let is_shown =
            |path: &str| *project != Some(Project::Tested) || judge_languages::testing::is_tested_source(path);
        for (path, content) in
            first.chain(self.files.iter().filter(|(path, _)| !compiled.contains(path) && is_shown(path)))
        {
            // A notebook is read as its code.
            let unwrap = judge_languages::built_ins()
                .find(|built_in| built_in.name == language)
                .and_then(|built_in| built_in.unwrap);
            let code = unwrap.and_then(|unwrap| unwrap(&judge_files::decode(&content.bytes().ok()?)));
            let content = code.map_or_else(|| content.clone(), |code| Blob::from_bytes(code.into_bytes()));
            let bytes = content.head(LONGEST_SHOWN)?;
            let name = if compiled.contains(path) { judge_files::file_name(path.as_ref()) } else { path.clone() };
            if !judge_files::is_binary(&bytes) {
                files.push((name, Blob::from_bytes(judge_files::decode(&bytes).into_bytes())));
            }
        }
        Ok(Some(Ok(SourceFiles { language, files })))
    }
}

/// How much of each of a program's files is given for reading.
pub(crate) const LONGEST_SHOWN: usize = 256 << 10;
