//! Builds a source in a box of its own, once for each content, set of flags and compiler.
//!
//! Only programs are kept in the cache. A submission's rejection may be the machine's doing, so it is confirmed before it
//! counts, and is remembered only for a moment.

mod cargo;
mod compiler;
mod crates;
mod entry_point;
mod flags;
mod installing;
mod make;
mod prebuilt;
mod rejection;

use std::sync::Arc;

use judge_model::{CompileError, Error, Invocation, Limits};
use judge_problem::{Code, Framework, Problem, Tool};

use self::rejection::broken;
use crate::{Engine, Language, Mode, Program, Source, Toolchain, function, unit_tests};

pub(crate) use self::compiler::Compiled;
pub use self::compiler::Compiler;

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
        let built = self.driven_program(source, rules, variant)?;
        if let (Built::Rejected(error), Variant::Plain) = (&built, variant) {
            self.hello_plan(&source.language, rules)?.map_or(Ok(()), |hello| self.compiler.check(hello))?;
            // A stray file beside a program must not cost its author the marks.
            let older = self.in_older_standard(source, rules)?.filter(|_| !error.at_limit);
            for source in source.without_helpers().into_iter().chain(older).chain(flags::with_sister_sources(source)) {
                if let program @ Built::Program(_) = self.driven_program(&source, rules, variant)? {
                    return Ok(program);
                }
            }
        }
        Ok(built)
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
        Ok(match (&source.interface.function, &source.interface.unit_tests) {
            (Some(signature), _) if source.driver.is_none() => function::with_driver(self, source, signature)?,
            (_, Some(framework)) => unit_tests::with_framework(source, framework)?.map_err(CompileError::certain),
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
        self.build_submitted(problem, &source.submitted_to(problem, &self.languages)?)
    }

    /// The same for a source that has the problem's files already. It is rejected too if its function cannot be called.
    pub(crate) fn build_submitted(&self, problem: &Problem, source: &Source) -> Result<Built, Error> {
        let built = self.build(source, &problem.rules, Variant::Plain)?;
        let (program, interface) = match (&built, &problem.interface) {
            (Built::Program(program), interface) => (program, interface),
            (Built::Rejected(error), interface) if interface.unit_tests.is_some() && !source.is_reference => {
                let message = unit_tests::without_teachers_lines(&error.message, problem);
                return Ok(Built::Rejected(CompileError { message, ..error.clone() }));
            }
            _ => return Ok(built),
        };
        let needs_probe = interface.function.is_some() || interface.unit_tests == Some(Framework::Pytest);
        if needs_probe && self.cache.recall("probes", &program.key()).is_none() {
            match &interface.function {
                Some(signature) if let Some(error) = program.misfit(signature, &problem.limits)? => {
                    return Ok(Built::Rejected(error));
                }
                Some(_) => {}
                None => program.check_framework(&problem.limits)?,
            }
            self.cache.remember("probes", &program.key(), &judge_model::Blob::empty());
        }
        Ok(built)
    }

    /// Builds a program that the judge itself relies on.
    pub fn build_tool(&self, role: &str, tool: &Tool, rules: &str) -> Result<Program, Error> {
        self.must_build(role, &self.tool_source(role, tool)?, rules)
    }

    pub(crate) fn must_build(&self, role: &str, source: &Source, rules: &str) -> Result<Program, Error> {
        match self.build(source, rules, Variant::Plain)? {
            Built::Program(program) => Ok(*program),
            Built::Rejected(error) => Err(Self::uncompilable(role, &source.name, &error.message)),
        }
    }

    /// The files of such a program. A Cargo folder is built, and stands as its executable.
    pub fn tool_source(&self, role: &str, tool: &Tool) -> Result<Source, Error> {
        match tool {
            Tool::Code(code) => Source::of_code(code, &self.languages, &self.include),
            Tool::Path(path) if path.join("Cargo.toml").is_file() => {
                cargo::build_cargo(self, path)?.map_err(|message| Self::uncompilable(role, &tool.name(), &message))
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

    pub(crate) fn uncompilable(role: &str, name: &str, message: &str) -> Error {
        Error::problem(format!("the {role} {name} does not compile. Fix it first:\n{message}"))
    }

    /// Builds and runs a program that is known to be right, and fails if that does.
    pub fn hello(&self, language: &Arc<Language>, rules: &str, limits: &Limits) -> Result<Option<crate::Run>, Error> {
        let Some(plan) = self.hello_plan(language, rules)? else { return Ok(None) };
        let mut built = self.program(plan.clone(), rules)?;
        if matches!(built, Built::Rejected(_)) {
            self.hello_plan(language, rules)?.map_or(Ok(()), |hello| self.compiler.check(hello))?;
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
        let (dropped, added): (&[&str], _) = match variant {
            Variant::Plain => (&[], &None),
            Variant::Sanitized => (&["-static"], &settings.sanitize),
            Variant::Twin => (&["-Werror", "-pedantic", "-Dwarnings"], &None),
            Variant::Debug => (&["-static", "-O", "-Cstrip"], &settings.debug),
        };
        flags.retain(|flag| !dropped.iter().any(|start| flag.starts_with(start)));
        flags.extend(added.iter().flatten().cloned());
        let mut source = source.clone();
        if let Some(flags) = settings.many_edits.clone().filter(|_| variant == Variant::Twin) {
            source.add_flags(&flags);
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
