//! A problem, wherever it came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_model::{Blob, FileError, Files, Invocation, Limits, UsageError};
use serde::{Deserialize, Serialize};

use crate::{Checker, Expected, Group, Interface, JuryProgram, Scoring, SpecFile, Submission, Tool, UnitTests};

/// How the time limit relates to the problem's own submissions.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// Whether the limit is to be worked out from them, as a multiple of `resolution`.
    pub inferred: bool,
    pub resolution: Duration,
    /// The limit is at least this many times the slowest accepted time.
    pub fast_margin: f64,
    /// A slow submission takes at least this many times the limit.
    pub slow_margin: f64,
}

impl Default for Timing {
    fn default() -> Self {
        Self { inferred: false, resolution: Duration::from_secs(1), fast_margin: 2.0, slow_margin: 1.5 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Origin {
    Sample,
    Stored,
    Generated,
}

/// What a package or a case says of a test besides its files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Arguments {
    pub program: Vec<String>,
    pub checker: Vec<String>,
    /// Polygon's `--testset` and `--group`, for a testlib checker that asks for them.
    #[serde(default)]
    pub testlib: Vec<String>,
    /// By the name of a validator, or under the empty name for all.
    pub validators: BTreeMap<String, Vec<String>>,
    /// The points that stand for a full score when a checker gives points. With 0, its points do not count.
    pub full_points: Option<f64>,
    /// Its weight in a group that is scored per test or, where failures are deducted, the part of the score that it costs.
    pub weight: Option<f64>,
    #[serde(default)]
    pub expected: Expected,
    /// What the problem's test framework calls it.
    #[serde(default)]
    pub unit_test: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    pub origin: Origin,
    pub input: Blob,
    /// `None` until the reference has supplied it.
    pub answer: Option<Blob>,
    /// Whether the answer's file had other line ends or another encoding. An output may then have them too.
    pub answer_was_tidied: bool,
    /// For a generated test, the shape that it was made in, such as `checkerboard`.
    pub shape: Option<String>,
    pub arguments: Arc<Arguments>,
    /// What the working folder holds at the start, and what it must hold at the end.
    pub files: Files,
    pub writes: Files,
}

impl Test {
    pub fn new(name: &str, origin: Origin, input: Blob, answer: Option<Blob>) -> Self {
        Self {
            name: name.into(),
            origin,
            input,
            answer,
            answer_was_tidied: false,
            shape: None,
            arguments: Arc::default(),
            files: Files::new(),
            writes: Files::new(),
        }
    }

    /// How a submission or a reference is run on it.
    pub fn invocation(&self) -> Invocation {
        let Self { input, files, writes, arguments, .. } = self;
        Invocation { files: files.clone(), collect: writes.keys().cloned().collect(), ..Invocation::reading(input) }
            .with_arguments(arguments.program.iter().chain(&arguments.unit_test))
    }

    /// Whether it is an input and an answer, and no more. Only such a test can be searched from, or saved as two files.
    pub fn is_plain(&self) -> bool {
        let Arguments { program, expected, .. } = &*self.arguments;
        program.is_empty() && self.files.is_empty() && self.writes.is_empty() && *expected == Expected::default()
    }

    /// Writes `STEM.in` and, if it has an answer, `STEM.ans`.
    pub fn save(&self, stem: &Path) -> Result<(PathBuf, Option<PathBuf>), FileError> {
        let write = |extension: &str, content: &Blob| {
            let path = stem.with_added_extension(extension);
            judge_files::write_whole(&path, &content.bytes()?).map(|()| path)
        };
        // The answer goes first, so that no input is ever left without one.
        let answer = self.answer.as_ref().map(|answer| write("ans", answer)).transpose()?;
        Ok((write("in", &self.input)?, answer))
    }
}

/// A test whose input a generator has still to print.
#[derive(Clone, Debug)]
pub struct Scripted {
    pub test: Test,
    pub generator: Tool,
    pub arguments: Vec<String>,
}

/// An input for the validators, or with an output a case for the checker, of which a package says what they must answer.
#[derive(Clone, Debug)]
pub struct Probe {
    pub test: Test,
    pub output: Option<Blob>,
    pub is_valid: bool,
    pub may_crash: bool,
}

#[derive(Clone, Debug)]
pub enum Reference {
    Builtin(String),
    Program(Tool),
}

impl Reference {
    /// `builtin:NAME`, or a path that `resolve` makes usable.
    pub fn parse(text: &str, resolve: impl FnOnce(&Path) -> PathBuf) -> Self {
        text.strip_prefix("builtin:")
            .map_or_else(|| Self::Program(Tool::Path(resolve(Path::new(text)))), |name| Self::Builtin(name.into()))
    }
}

/// How a problem's folder is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackageFormat {
    Plain,
    KattisLegacy,
    Kattis,
    Polygon,
}

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    pub statement: Option<Blob>,
    /// Its folder or zip. `None` for a built-in problem, or one made from flags.
    pub folder: Option<PathBuf>,
    pub format: PackageFormat,
    /// Where a zip lies unpacked, for as long as the problem lives.
    pub unpacked: Option<Arc<tempfile::TempDir>>,
    pub limits: Limits,
    /// What a package grants its checker or interactor. They never get less than [`Limits::patient`].
    pub checker_limits: Option<Limits>,
    pub timing: Timing,
    pub rules: String,
    pub interface: Interface,
    /// What the file to run is called, where a student may hand in several programs.
    pub program_name: Option<String>,
    /// The settings of its unit tests, for naming those that only the reference can list.
    pub unit_tests: Option<UnitTests>,
    pub checker: Checker,
    pub interactor: Option<JuryProgram>,
    pub reference: Option<Reference>,
    pub spec: Option<Arc<SpecFile>>,
    /// Programs that stand for the files which the spec's `require external` lines name.
    pub externals: BTreeMap<String, Tool>,
    pub validators: Vec<JuryProgram>,
    /// Validators that are Checktestdata scripts, by name.
    pub checktestdata: Files,
    pub probes: Vec<Probe>,
    /// Each part of its package that is not supported, with whether no verification can do without it.
    pub left_out: Vec<(String, bool)>,
    pub generator: Option<Tool>,
    /// Files that are laid over every submission, by the package's name for the language, or under `default` for any.
    pub included: BTreeMap<String, Files>,
    /// Samples first.
    pub tests: Vec<Test>,
    pub scripted: Vec<Scripted>,
    /// For inputs that are none of the tests.
    pub arguments: Arc<Arguments>,
    /// `None` leaves the number to the spec.
    pub generated_tests: Option<usize>,
    pub seed: u64,
    pub scoring: Scoring,
    pub feedback: judge_model::Feedback,
    pub policy: crate::Policy,
    /// Files or folders of code that every student was given.
    pub starter: Vec<PathBuf>,
    pub submissions: Vec<Submission>,
    pub warnings: Vec<String>,
    /// Those made in reading it. [`Self::guesses`] has all.
    pub guesses: Vec<crate::Guess>,
}

impl Problem {
    /// A problem with nothing but the defaults.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            title: None,
            statement: None,
            folder: None,
            format: PackageFormat::Plain,
            unpacked: None,
            limits: Limits::default(),
            checker_limits: None,
            timing: Timing::default(),
            rules: "standard".into(),
            interface: Interface::default(),
            program_name: None,
            unit_tests: None,
            checker: Checker::default(),
            interactor: None,
            reference: None,
            spec: None,
            externals: BTreeMap::new(),
            validators: Vec::new(),
            checktestdata: Files::new(),
            probes: Vec::new(),
            left_out: Vec::new(),
            generator: None,
            included: BTreeMap::new(),
            tests: Vec::new(),
            scripted: Vec::new(),
            arguments: Arc::default(),
            generated_tests: None,
            seed: 1,
            scoring: Scoring::default(),
            feedback: Default::default(),
            policy: Default::default(),
            starter: Vec::new(),
            submissions: Vec::new(),
            warnings: Vec::new(),
            guesses: Vec::new(),
        }
    }

    pub(crate) fn leave_out(&mut self, warning: String, is_grave: bool) {
        self.left_out.push((warning.clone(), is_grave));
        self.warnings.push(warning);
    }

    /// The limits of its checker or interactor.
    pub fn limits_for_checker(&self) -> Limits {
        let usual = self.limits.patient();
        self.checker_limits.map_or(usual, |granted| Limits {
            time: granted.time.max(usual.time),
            memory: granted.memory.max(usual.memory),
            output: granted.output.max(usual.output),
        })
    }

    /// Whether it has a spec or a generator.
    pub fn makes_inputs(&self) -> bool {
        self.spec.is_some() || self.generator.is_some()
    }

    /// Whether it has any besides those that its spec names.
    pub fn has_validators(&self) -> bool {
        !self.validators.is_empty() || !self.checktestdata.is_empty()
    }

    /// The problem as one of its groups narrows it. `None` for a group that does not.
    pub fn narrowed_to(&self, group: &Group) -> Result<Option<Self>, UsageError> {
        let Some(file) = self.spec.as_ref().filter(|_| group.narrows()) else { return Ok(None) };
        let spec = Some(group.spec_within(file)?.into());
        let generated_tests = group.generated_tests.map(usize::from);
        Ok(Some(Self { spec, generator: None, generated_tests, ..self.clone() }))
    }

    /// The problem itself and its narrowed forms, as far as tests are generated from them. Each comes with the start of those tests' names.
    pub fn test_makers(&self) -> Result<Vec<(String, Self)>, UsageError> {
        let mut makers = vec![("generated/".to_owned(), self.clone())];
        for group in self.scoring.groups.iter().filter(|group| group.generate.is_empty()) {
            makers.extend(self.narrowed_to(group)?.map(|narrowed| (group.prefix(), narrowed)));
        }
        makers.retain(|(_, maker)| maker.generated_tests != Some(0) && maker.makes_inputs());
        Ok(makers)
    }

    /// Whether its settings name generated tests, and do not merely allow them.
    pub fn asks_for_generated_tests(&self) -> bool {
        self.generated_tests.is_some() || self.scoring.groups.iter().any(crate::Group::makes_tests)
    }

    /// A test of an input that is none of its own.
    pub fn test_of(&self, name: &str, input: Blob, answer: Option<Blob>) -> Test {
        Test { arguments: Arc::clone(&self.arguments), ..Test::new(name, Origin::Generated, input, answer) }
    }

    /// Where under `data/` a Kattis package has its last group, which is the one with the fewest restrictions.
    pub fn last_secret_folder(&self) -> &str {
        let folder = self.tests.last().and_then(|test| test.name.rsplit_once('/')).map(|(folder, _)| folder);
        folder.filter(|folder| folder.starts_with("secret")).unwrap_or("secret")
    }

    /// Lets an accepted submission be the reference if there is none.
    pub fn promote_accepted(&mut self) {
        let is_first_choice = |submission: &&Submission| {
            let mut extensions =
                judge_languages::built_ins().flat_map(|language| language.packages.reference_extensions);
            extensions.any(|extension| submission.name.ends_with(&format!(".{extension}")))
        };
        let accepted = || self.submissions.iter().filter(|submission| submission.is_accepted());
        let chosen = accepted().find(is_first_choice).or_else(|| accepted().next());
        let promoted = chosen.map(|submission| Reference::Program(Tool::Code(submission.code.clone())));
        self.reference = self.reference.take().or(promoted);
    }
}
