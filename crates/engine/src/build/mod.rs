//! Builds a source in a box of its own, once for each content, set of flags and compiler.
//!
//! Only programs are kept in the cache. A submission's rejection may be the machine's doing, so it is confirmed before it
//! counts, and is remembered only for a moment.

mod compiler;
mod installing;
mod make;
mod own_code;
mod rejection;
mod shared_cache;
mod standing;
mod testlib;
mod workshop;

use std::path::Path;
use std::sync::Arc;

use judge_languages::{BuildPackage, known};
use judge_model::{CompileError, Error, Files, Invocation, Limits};
use judge_problem::{Code, Problem, Tool};

use self::rejection::broken;
use crate::{Engine, Language, Mode, Program, Source, Toolchain, function, unit_tests};

pub use self::compiler::Compiler;
pub(crate) use self::own_code::code_of;
pub(crate) use self::workshop::Bench;

pub enum Built {
    Program(Box<Program>),
    Rejected(CompileError),
}

impl Built {
    /// For a caller that has no use for the compiler's message.
    pub(crate) fn program(self) -> Option<Program> {
        match self {
            Self::Program(program) => Some(*program),
            Self::Rejected(_) => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Plain,
    /// With the language's run-time checks, to find where it crashes.
    Sanitized,
    /// With many edits or probes in it. Warnings do not count, and a rejection keeps all of the compiler's message.
    Twin,
    /// For a debugger.
    Debug,
}

/// Everything that a build depends on.
#[derive(Clone)]
pub(crate) struct BuildPlan {
    pub(crate) source: Source,
    pub(crate) tools: Arc<Toolchain>,
    pub(crate) variant: Variant,
    pub(crate) flags: Vec<String>,
}

impl Engine {
    /// Builds a submission. A rejection is the source's fault: the compiler has been seen to work.
    pub fn build(&self, source: &Source, rules: &str, variant: Variant) -> Result<Built, Error> {
        let mut error = match self.driven_program(source, rules, variant)? {
            Built::Rejected(error) if variant == Variant::Plain => error,
            other => return Ok(other),
        };
        self.check_compiler(&source.language, rules)?;
        // A stray file beside a program must not cost its author the marks.
        let older = self.in_older_standard(source, rules)?.filter(|_| !error.at_limit);
        for source in source.without_helpers().into_iter().chain(older) {
            if let program @ Built::Program(_) = self.driven_program(&source, rules, variant)? {
                return Ok(program);
            }
        }
        // If only the linker objected, it was for want of the files that these add, so the first has the truer message.
        let mut is_about_linking = !rejection::points_into(&error, source);
        for flags in source.language.second_tries(&source.files) {
            let source = Source { flags: [source.flags.clone(), flags].concat(), ..source.clone() };
            match self.driven_program(&source, rules, variant)? {
                Built::Rejected(later) if std::mem::take(&mut is_about_linking) => error = later,
                Built::Rejected(_) => {}
                program => return Ok(program),
            }
        }
        Ok(Built::Rejected(error))
    }

    /// The source under its language's older standard, if the rules choose the newer and no other flag overrides that.
    fn in_older_standard(&self, source: &Source, rules: &str) -> Result<Option<Source>, Error> {
        let Some([newer, older]) = &source.language.settings.standards else { return Ok(None) };
        let flags = self.plan(source, rules, Variant::Plain)?.flags;
        let option = newer.split_inclusive('=').next().unwrap_or(newer);
        let is_chosen = flags.iter().filter(|flag| flag.starts_with(option)).eq([newer]);
        Ok(is_chosen
            .then(|| Source { flags: [&source.flags[..], std::slice::from_ref(older)].concat(), ..source.clone() }))
    }

    /// A source together with whatever of the judge's must start it.
    pub(crate) fn driven(&self, source: &Source) -> Result<Result<Source, CompileError>, Error> {
        Ok(match (&source.interface.function, source.interface.test_command()) {
            (Some(signature), _) if source.driver.is_none() => function::with_driver(self, source, signature)?,
            (_, Some(words)) => Ok(unit_tests::command::with_command(source, words)),
            _ => Ok(source.clone()),
        })
    }

    fn driven_program(&self, source: &Source, rules: &str, variant: Variant) -> Result<Built, Error> {
        match self.driven(source)? {
            Ok(driven) => Ok(match self.program(self.plan(&driven, rules, variant)?, rules)? {
                Built::Rejected(error) => Built::Rejected(function::explained(error, source)),
                program => program,
            }),
            Err(error) => Ok(Built::Rejected(error)),
        }
    }

    /// Builds a submission as a problem has it built.
    pub fn build_for(&self, problem: &Problem, source: &Source) -> Result<Built, Error> {
        let problem = unit_tests::settled(self, problem)?;
        let source = source.submitted_to(&problem, &self.languages)?;
        match problem.interface.project() {
            Some(_) => self.build_in_project(&source, &problem.rules, &[]),
            None => self.build_submitted(&problem, &source),
        }
    }

    /// The same for a source that has the problem's files already. It is rejected too if its function cannot be called.
    pub(crate) fn build_submitted(&self, problem: &Problem, source: &Source) -> Result<Built, Error> {
        let built = self.build(source, &problem.rules, Variant::Plain)?;
        let (program, interface) = match (&built, &problem.interface) {
            (Built::Program(program), interface) => (program, interface),
            (Built::Rejected(error), interface) if interface.unit_tests.is_some() && !source.is_reference => {
                let message = unit_tests::command::without_teachers_lines(&error.message, problem);
                return Ok(Built::Rejected(CompileError { message, ..error.clone() }));
            }
            _ => return Ok(built),
        };
        if let Some(signature) = &interface.function
            && self.cache.recall("probes", &program.key()).is_none()
        {
            if let Some(error) = program.misfit(signature, &problem.limits)? {
                return Ok(Built::Rejected(error));
            }
            self.cache.remember("probes", &program.key(), &judge_model::Blob::empty());
        }
        Ok(built)
    }

    /// Builds a program that the judge itself relies on.
    pub fn build_tool(&self, role: &str, tool: &Tool, rules: &str) -> Result<Program, Error> {
        self.must_build(role, &self.tool_source(role, tool)?.with_testlib_flags(), rules)
    }

    pub(crate) fn must_build(&self, role: &str, source: &Source, rules: &str) -> Result<Program, Error> {
        match self.build(source, rules, Variant::Plain)? {
            Built::Program(program) => Ok(*program),
            Built::Rejected(error) => Err(Self::uncompilable(role, &source.name, &error.message)),
        }
    }

    /// The files of such a program. A folder with its language's manifest is built, and stands as its executable.
    pub fn tool_source(&self, role: &str, tool: &Tool) -> Result<Source, Error> {
        match tool {
            Tool::Code(code) => Source::of_code(code, &self.languages, &self.include),
            Tool::Path(path) if let Some((language, build)) = self.package_in(path) => {
                let tools = self.toolchains.of(language)?;
                let built = build(&Bench { compiler: &self.compiler, language, tools: &tools }, path)?;
                let executable = built.map_err(|message| Self::uncompilable(role, &tool.name(), &message))?;
                let files = Files::from([("main".into(), self.cache.hold(&executable)?)]);
                Source::of_files(&path.to_string_lossy(), self.languages.executable()?, files, vec!["main".into()])
            }
            Tool::Path(path) if path.is_dir() => self.tool_source(
                role,
                &Tool::Code(Code {
                    name: tool.name(),
                    files: judge_problem::read_folder(path)?,
                    may_be_project: role == "reference",
                    ..Code::default()
                }),
            ),
            Tool::Path(path) => Source::read(path, None, &self.languages, &self.include),
        }
    }

    /// The language whose manifest a folder has, and how it builds such a package.
    fn package_in(&self, folder: &Path) -> Option<(&Arc<Language>, BuildPackage)> {
        self.languages.all().find_map(|language| {
            let building = &language.built_in()?.building;
            folder.join(building.manifest?).is_file().then_some((language, building.build_package?))
        })
    }

    pub(crate) fn uncompilable(role: &str, name: &str, message: &str) -> Error {
        Error::problem(format!("the {role} {name} does not compile. Fix it first:\n{message}"))
    }

    /// Builds and runs a program that is known to be right, and fails if that does.
    pub fn hello(&self, language: &Arc<Language>, rules: &str, limits: &Limits) -> Result<Option<crate::Run>, Error> {
        let Some(plan) = self.hello_plan(language, rules)? else { return Ok(None) };
        let mut built = self.program(plan.clone(), rules)?;
        if matches!(built, Built::Rejected(_)) {
            self.check_compiler(language, rules)?;
            built = self.program(BuildPlan { flags: Vec::new(), ..plan }, rules)?;
        }
        let run = match built {
            Built::Program(program) => {
                program.run(&Invocation::reading(&judge_model::Blob::empty()), limits, Mode::Once)?
            }
            Built::Rejected(error) => return Err(broken(language, "build", &error.message)),
        };
        if run.failure.is_some() || run.output.bytes()?.trim_ascii() != b"hello" {
            return Err(broken(
                language,
                "run",
                &format!("{}\n{}{}", run.detail(), run.stderr, String::from_utf8_lossy(&run.output.head(500)?)),
            ));
        }
        Ok(Some(run))
    }

    /// Fails if the compiler cannot build a program that is known to be right.
    fn check_compiler(&self, language: &Arc<Language>, rules: &str) -> Result<(), Error> {
        match self.hello_plan(language, rules)? {
            Some(hello) => self.compiler.check(hello),
            None => Ok(()),
        }
    }

    fn hello_plan(&self, language: &Arc<Language>, rules: &str) -> Result<Option<BuildPlan>, Error> {
        let plan =
            |text: &String| self.plan(&Source::of_text("hello", Arc::clone(language), text)?, rules, Variant::Plain);
        language.settings.hello.as_ref().map(plan).transpose()
    }

    pub(crate) fn plan(&self, source: &Source, rules: &str, variant: Variant) -> Result<BuildPlan, Error> {
        let settings = &source.language.settings;
        let tools = self.toolchains.of(&source.language)?;
        let rules = self.languages.rules(rules, &source.language.name)?;
        let mut flags: Vec<String> = rules
            .build_flags
            .iter()
            .flatten()
            .chain(&source.flags)
            .chain(settings.extra_flags.iter().flatten())
            .cloned()
            .collect();
        let (dropped, added): (Vec<&&str>, _) = match variant {
            Variant::Plain => (Vec::new(), &None),
            Variant::Sanitized => (known(|lore| lore.flags_against_sanitizers).collect(), &settings.sanitize),
            Variant::Twin => (known(|lore| lore.flags_that_fail_on_warnings).collect(), &None),
            Variant::Debug => (known(|lore| lore.flags_against_debuggers).collect(), &settings.debug),
        };
        flags.retain(|flag| !dropped.iter().any(|start| flag.starts_with(**start)));
        flags.extend(added.iter().flatten().cloned());
        let mut source = source.clone();
        if variant == Variant::Twin
            && let Some(flags) = &settings.many_edits
        {
            source.add_flags(flags);
        }
        Ok(BuildPlan { source, tools, variant, flags })
    }

    pub(crate) fn program(&self, plan: BuildPlan, rules: &str) -> Result<Built, Error> {
        Ok(match self.compiler.install(&plan)? {
            Ok(entry) => Built::Program(Program::new(self, plan, rules, entry)?.into()),
            Err(error) => Built::Rejected(rejection::explained(error, &plan.source)),
        })
    }
}
