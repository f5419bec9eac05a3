//! A problem, wherever it came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_model::{Blob, Files, Limits, Located, UsageError};

use crate::test::{Arguments, Origin, Probe, Scripted, Test};
use crate::{Checker, Group, Interface, JuryProgram, Scoring, SpecFile, Submission, Tool, UnitTests};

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
    /// A folder of the testcase.ac repository.
    TestcaseAc,
}

/// How much it matters that a part of a package is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gravity {
    Slight,
    /// No verification can do without it.
    Grave,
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
    /// The settings of its unit tests, which apply once a framework or the reference has listed those.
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
    /// Each part of its package that is not supported.
    pub left_out: Vec<(String, Gravity)>,
    pub generators: Vec<Tool>,
    /// Whether its suite has tests that a validator draws. A search draws from one whatever this says.
    pub draws_tests: bool,
    /// The most of some of the values that its validator names, for inputs that are drawn from that.
    pub maxima: Vec<(String, i128)>,
    /// Programs that its own judge has accepted. Its validator may allow more than its statement does, so a made input
    /// counts only if they all handle it and agree.
    pub accepted: Vec<Tool>,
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
            generators: Vec::new(),
            draws_tests: false,
            maxima: Vec::new(),
            accepted: Vec::new(),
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

    pub(crate) fn leave_out(&mut self, warning: String, gravity: Gravity) {
        self.left_out.push((warning.clone(), gravity));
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

    /// Whether it has a spec, a generator, or a validator to draw from.
    pub fn makes_inputs(&self) -> bool {
        self.spec.is_some() || !self.generators.is_empty() || self.drawing_validator().is_some()
    }

    /// The place among its validators of the one that inputs are drawn from: without a spec, the first that uses testlib.
    pub fn drawing_validator(&self) -> Option<usize> {
        if self.spec.is_some() || self.interface.function.is_some() || self.interface.unit_tests.is_some() {
            return None;
        }
        self.validators.iter().position(|validator| validator.tool.uses_testlib())
    }

    /// Puts a program, or a Checktestdata script, in the place of all its validators.
    pub fn set_validator(&mut self, path: &Path) -> Result<(), UsageError> {
        std::fs::metadata(path).at("read", path)?;
        self.validators.clear();
        self.checktestdata.clear();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ctd")) {
            self.checktestdata.insert(judge_files::path_text(path), Blob::from_file(path)?);
        } else {
            self.validators.push(JuryProgram { tool: Tool::Path(path.into()), convention: None });
        }
        Ok(())
    }

    /// Whether it has any besides those that its spec names.
    pub fn has_validators(&self) -> bool {
        !self.validators.is_empty() || !self.checktestdata.is_empty()
    }

    /// The problem as one of its groups narrows it. `None` for a group that does not.
    pub fn narrowed_to(&self, group: &Group) -> Result<Option<Self>, UsageError> {
        let Some(file) = &self.spec else { return Ok(None) };
        if !group.narrows() {
            return Ok(None);
        }
        let spec = Some(group.spec_within(file)?.into());
        let generated_tests = group.generated_tests.map(usize::from);
        Ok(Some(Self { spec, generators: Vec::new(), generated_tests, ..self.clone() }))
    }

    /// The problem itself and its narrowed forms, as far as tests are generated from them. Each comes with the start of those tests' names.
    pub fn test_makers(&self) -> Result<Vec<(String, Self)>, UsageError> {
        let mut makers = vec![("generated/".to_owned(), self.clone())];
        for group in self.scoring.groups.iter().filter(|group| group.generate.is_empty()) {
            makers.extend(self.narrowed_to(group)?.map(|narrowed| (group.prefix(), narrowed)));
        }
        let makes_tests = |maker: &Self| {
            maker.spec.is_some() || !maker.generators.is_empty() || maker.draws_tests && maker.makes_inputs()
        };
        makers.retain(|(_, maker)| maker.generated_tests != Some(0) && makes_tests(maker));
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
