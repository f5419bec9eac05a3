//! Turns flags into the things that commands work with.

use std::io::Read;
use std::path::{Path, PathBuf};

use judge_engine::{Engine, Setup, Source};
use judge_files::file_name;
use judge_languages::is_header;
use judge_model::{Blob, Cancel, Context, Error, Located};
use judge_problem::{Answers, Catalog, Checker, Problem, Reference, SpecFile, Tool};

use crate::builtin;
use crate::console::Console;
use crate::flags::{ProblemFlags, Shared};

const LARGEST_INPUT: u64 = 1 << 30;

pub(crate) struct Session {
    pub(crate) shared: Shared,
    pub(crate) console: Console,
    pub(crate) catalog: Catalog,
    /// Cancelled by Ctrl-C.
    pub(crate) cancel: Cancel,
}

impl Session {
    pub(crate) fn open(shared: Shared, console: &Console, cancel: Cancel) -> Result<Self, Error> {
        shared.encoding.unwrap_or_default().apply();
        let jobs = shared.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(16 << 20).build_global();
        pool.map_err(|error| Error::machine(format!("cannot start {jobs} threads: {error}. Lower -j")))?;
        if let Some(missing) = shared.include.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::usage(
                "file",
                format!("--include {} is not a folder. Check the path", missing.display()),
            ));
        }
        Ok(Self { shared, cancel, console: console.clone(), catalog: Catalog::open(builtin::BUNDLE)? })
    }

    /// With the problems as they are on disk now.
    pub(crate) fn reopened(&self) -> Result<Self, Error> {
        let shared = self.shared.clone();
        let console = self.console.clone();
        let cancel = self.cancel.clone();
        Ok(Self { shared, console, cancel, catalog: Catalog::open(builtin::BUNDLE)? })
    }

    /// The project's `judge.toml`, or where it would be.
    pub(crate) fn project_file(&self) -> PathBuf {
        self.catalog.project().map_or_else(|| "judge.toml".into(), |project| project.file.clone())
    }

    pub(crate) fn has_problem(&self, name: &str) -> bool {
        self.project_file().with_file_name("testcases").join(name).symlink_metadata().is_ok()
            || self.catalog.list().iter().any(|listing| listing.name == name)
    }

    pub(crate) fn context(&self, cancel: &Cancel) -> Context {
        let console = self.console.clone();
        Context::new(None, cancel.clone(), move |event| console.handle(event))
    }

    /// The same engine, for work that can be cancelled by itself.
    pub(crate) fn engine_for(&self, engine: &Engine, cancel: &Cancel) -> Engine {
        engine.in_context(self.context(cancel))
    }

    /// Says so if a condition of the spec keeps its inputs small or alike.
    pub(crate) fn check_spec(&self, problem: &Problem) {
        let file = problem.spec.as_ref().filter(|file| problem.generator.is_none() && !file.is_implied);
        file.and_then(|file| Some(file.mistake(&file.spec.collapse()?)))
            .into_iter()
            .for_each(|warning| self.console.warn(warning.message));
    }

    pub(crate) fn engine(&self) -> Result<Engine, Error> {
        let variables = ["CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "CPATH"].into_iter().filter_map(std::env::var_os);
        let listed =
            variables.flat_map(|own| Vec::from_iter(std::env::split_paths(&own))).filter(|folder| folder.is_dir());
        Engine::new(Setup {
            build_id: crate::BUILD_ID,
            configs: self.catalog.configs(),
            cache: None,
            tier: self.shared.sandbox.tier(),
            builtins: builtin::SOLVERS,
            include: self.shared.include.iter().cloned().chain(listed).collect(),
            context: self.context(&self.cancel),
        })
    }

    /// The problem that the flags name or make up, or else the one that `path` makes plain.
    pub(crate) fn problem(
        &self,
        flags: &ProblemFlags,
        path: Option<&Path>,
        needs_answers: bool,
    ) -> Result<Problem, Error> {
        let makes_inputs = flags.spec.is_some() || flags.generator.is_some() || flags.function.is_some();
        let rules_alone = flags.interactor.is_some()
            || matches!(flags.checker, Some(Checker::Custom(_))) && self.catalog.infer(path).is_none();
        let stands_alone = makes_inputs && (flags.reference.is_some() || rules_alone || path.is_none());
        let name = flags.problem.clone().or_else(|| self.catalog.infer(path).filter(|_| !stands_alone));
        // Whoever names a reference may mean another problem than the project's only one.
        if let (None, Some(_), Some(name), Some(path)) = (&flags.problem, &flags.reference, &name, path)
            && self.catalog.list().iter().any(|listing| listing.name == *name)
            && self.catalog.pointed_to(Some(path)).is_none()
        {
            self.console
                .warn(format!("the problem is taken to be `{name}`. For another, give -p, --statement or --spec"));
        }
        let problem = match (
            name,
            path.or(flags.spec.as_deref())
                .or(flags.generator.as_deref())
                .or(flags.function.as_ref().map(|own| Path::new(&own.name))),
        ) {
            (Some(name), _) => return self.load(&name, flags, needs_answers),
            (None, Some(path)) if makes_inputs || flags.reference.is_some() => {
                let path = if path.is_dir() { path.canonicalize().unwrap_or_default() } else { path.into() };
                Problem::named(&file_name(Path::new(path.file_stem().unwrap_or_default())))
            }
            (None, _) => {
                let names: Vec<String> = self.catalog.list().into_iter().map(|listing| listing.name).collect();
                return Err(Error::usage(
                    "usage",
                    format!(
                        "which problem? Give -p with a folder of tests or one of: {}. For a problem of your own, give --statement and --reference",
                        names.join(", ")
                    ),
                ));
            }
        };
        self.adjusted(problem, flags)
    }

    /// A problem by name, alias or path, as the flags change it.
    pub(crate) fn load(&self, name: &str, flags: &ProblemFlags, needs_answers: bool) -> Result<Problem, Error> {
        let can_do_without = flags.reference.is_some() || flags.interactor.is_some() || !needs_answers;
        let answers = if can_do_without { Answers::Optional } else { Answers::Required };
        self.adjusted(self.catalog.find(name, answers)?, flags)
    }

    pub(crate) fn adjusted(&self, mut problem: Problem, flags: &ProblemFlags) -> Result<Problem, Error> {
        let shared = &self.shared;
        if let Some(time) = shared.time_limit {
            problem.set_time_limit(time.0);
        }
        let limits = &mut problem.limits;
        limits.memory = shared.memory_limit.map_or(limits.memory, |memory| memory.0);
        limits.output = shared.output_limit.map_or(limits.output, |output| output.0);
        problem.rules = shared.rules.clone().unwrap_or(problem.rules);
        problem.checker = flags.checker.clone().unwrap_or(problem.checker);
        problem.interactor = flags.interactor.clone().or(problem.interactor);
        problem.reference =
            flags.reference.as_ref().map(|text| Reference::parse(text, Path::to_path_buf)).or(problem.reference);
        if let Some(path) = &flags.spec {
            problem.spec = Some(SpecFile::read(path)?.into());
            problem.generator = None;
        }
        problem.generator = flags.generator.clone().map(Tool::Path).or(problem.generator);
        let interface = &mut problem.interface;
        interface.function = flags.function.clone().or(interface.function.take());
        interface.input_file = flags.input_file.clone().or(interface.input_file.take());
        interface.output_file = flags.output_file.clone().or(interface.output_file.take());
        problem.settle_interface(None)?;
        if !flags.max.is_empty() {
            let file = problem.spec.as_ref().filter(|_| problem.generator.is_none());
            let file = file.ok_or_else(|| {
                Error::usage(
                    "usage",
                    "--max narrows the inputs made from a spec, and here none are. Give --spec without --generator",
                )
            })?;
            problem.spec = Some(file.narrowed(&flags.max)?.into());
        }
        problem.warnings.drain(..).for_each(|warning| self.console.warn(warning));
        Ok(problem)
    }

    /// A file, or the program in a folder or a zip. `problem` says what to look for there.
    pub(crate) fn source(
        &self,
        engine: &Engine,
        path: &Path,
        language: Option<&str>,
        problem: Option<&Problem>,
    ) -> Result<Source, Error> {
        let mut source = Self::read_source(engine, path, language, problem)?;
        if !self.shared.define.iter().all(|name| source.define(name)) {
            self.console
                .warn(format!("-D does nothing in {}, whose compiler has no such flag", source.language.title()));
        }
        Ok(source)
    }

    fn read_source(
        engine: &Engine,
        path: &Path,
        language: Option<&str>,
        problem: Option<&Problem>,
    ) -> Result<Source, Error> {
        if path.is_dir() || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) {
            let mut source = judge_classroom::read_submission(engine, path, problem.unwrap_or(&Problem::named("")))?;
            source.language = language.map_or(Ok(source.language), |name| engine.languages.named(name))?;
            return Ok(source);
        }
        let is_included = is_header(&file_name(path)) && problem.is_some_and(|problem| !problem.included.is_empty());
        let of_header = is_included.then(|| engine.languages.of_lone_header()).transpose()?;
        let language = language.or(of_header.as_ref().map(|language| language.name.as_str()));
        Source::read(path, language, &engine.languages, &engine.include)
    }

    /// An input from a file, or from standard input for `-`, and what was tidied in its encoding and line ends.
    pub(crate) fn input(&self, path: &Path) -> Result<(Blob, Vec<&'static str>), Error> {
        let read = || {
            if path != Path::new("-") {
                return judge_problem::read_data(&Blob::from_bytes(judge_files::read_limited(path, LARGEST_INPUT)?));
            }
            let mut bytes = Vec::new();
            std::io::stdin().take(LARGEST_INPUT).read_to_end(&mut bytes).at("read", "standard input")?;
            judge_problem::read_data(&Blob::from_bytes(bytes))
        };
        Ok(read().map_err(judge_model::UsageError::from)?)
    }
}
