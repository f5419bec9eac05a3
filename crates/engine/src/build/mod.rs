//! Builds a source in a box of its own, once for each content, set of flags and compiler.
//!
//! Only programs are kept in the cache. A rejection may be the machine's doing, so it is confirmed before it
//! counts, and is remembered only for a moment.

mod cargo;
mod compiler;
mod entry_point;
mod prebuilt;
mod rejection;

use std::path::Path;
use std::sync::Arc;

use judge_files::{Key, Located};
use judge_problem::{Code, Limits, Problem, Runtime, Tool};

use self::compiler::Compiled;
pub use self::rejection::CompileError;
pub(crate) use self::rejection::RecentBuilds;
use crate::cache::{Entry, Seal, TRIES, keeps_changing, regular_files, unusable, write_public};
use crate::source::INCLUDED;
use crate::{Engine, Error, Language, Program, Source, Toolchain};

/// What a build may leave behind.
const LARGEST_OUTPUT: u64 = 512 << 20;

pub enum Built<'e> {
    Program(Box<Program<'e>>),
    Rejected(CompileError),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Plain,
    /// With the language's run-time checks, to find where it crashes.
    Sanitized,
}

/// Everything that a build depends on.
#[derive(Clone)]
pub(crate) struct BuildPlan {
    pub(crate) source: Source,
    pub(crate) tools: Arc<Toolchain>,
    pub(crate) variant: Variant,
    flags: Vec<String>,
}

/// The class that a JVM starts in, which is empty for other languages. Or else why there is no program.
type Made = Result<String, CompileError>;

impl Engine {
    /// Builds a submission. A rejection is the source's fault: the compiler has been seen to work.
    pub fn build(&self, source: &Source, rules: &str, variant: Variant) -> Result<Built<'_>, Error> {
        let plan = self.plan(source, rules, variant)?;
        let built = self.program(plan.clone(), rules)?;
        if matches!(built, Built::Rejected(_)) && variant == Variant::Plain {
            self.check_compiler(&source.language, rules)?;
            // A stray file beside a program must not cost its author the marks.
            if let Some(source) = source.without_helpers()
                && let program @ Built::Program(_) = self.program(BuildPlan { source, ..plan }, rules)?
            {
                return Ok(program);
            }
        }
        Ok(built)
    }

    /// Builds a submission as a problem has it built.
    pub fn build_for(&self, problem: &Problem, source: &Source) -> Result<Built<'_>, Error> {
        self.build(&source.submitted_to(problem, &self.languages)?, &problem.rules, Variant::Plain)
    }

    /// Builds a program that the judge itself relies on.
    pub fn build_tool(&self, role: &str, tool: &Tool, rules: &str) -> Result<Program<'_>, Error> {
        self.must_build(role, &self.tool_source(role, tool)?, rules)
    }

    pub(crate) fn must_build(&self, role: &str, source: &Source, rules: &str) -> Result<Program<'_>, Error> {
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
                self.build_cargo(path)?.map_err(|message| Self::uncompilable(role, &tool.name(), &message))
            }
            Tool::Path(path) if path.is_dir() => self.tool_source(
                role,
                &Tool::Code(Code { name: tool.name(), files: judge_problem::read_folder(path)?, ..Code::default() }),
            ),
            Tool::Path(path) => Source::read(path, None, &self.languages, &self.include),
        }
    }

    fn uncompilable(role: &str, name: &str, message: &str) -> Error {
        Error::Judge(format!("the {role} {name} does not compile. Fix it first:\n{message}"))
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
            Built::Program(program) => program.run(&judge_files::Blob::empty(), limits)?,
            Built::Rejected(error) => return Err(Self::broken(language, "build", &error.message)),
        };
        if run.failure.is_some() || run.output.bytes()?.trim_ascii() != b"hello" {
            return Err(Self::broken(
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

    fn broken(language: &Language, step: &str, message: &str) -> Error {
        let title = language.title();
        Error::Judge(format!(
            "{title} cannot {step} even a hello-world program here. Check the limits and flags, or run `judge doctor`:\n{}",
            message.trim()
        ))
    }

    fn plan(&self, source: &Source, rules: &str, variant: Variant) -> Result<BuildPlan, Error> {
        let settings = &source.language.settings;
        let (tools, rules) = (self.toolchain(&source.language)?, self.languages.rules(rules, &source.language.name)?);
        let mut flags: Vec<String> = rules
            .build_flags
            .iter()
            .flatten()
            .chain(&source.flags)
            .chain(settings.extra_flags.iter().flatten())
            .cloned()
            .collect();
        if variant == Variant::Sanitized {
            flags.retain(|flag| flag != "-static");
            flags.extend(settings.sanitize.iter().flatten().cloned());
        }
        Ok(BuildPlan { source: source.clone(), tools, variant, flags })
    }

    fn program(&self, plan: BuildPlan, rules: &str) -> Result<Built<'_>, Error> {
        Ok(match self.install(&plan)? {
            Ok(entry) => Built::Program(Program::new(self, plan, rules, entry)?.into()),
            Err(error) => Built::Rejected(error.explained(&plan.source)),
        })
    }

    /// A name for the compiler and how it is called, without the source.
    fn compiler_key(&self, plan: &BuildPlan) -> Result<Key, Error> {
        let settings = &plan.source.language.settings;
        let environment = settings.build_env.iter().flatten().flat_map(|(name, value)| [name, value]);
        // A compiler outside a box may have read an answer, so what it made is kept apart.
        let is_boxed = u8::from(self.tier()? != crate::Tier::None);
        let key = Key::default().with(self.build_id).with(plan.tools.key().name()).with([is_boxed]);
        Ok(key.with_all(environment).with_all(settings.build.iter().flatten()).with_all(&plan.flags))
    }

    /// The program's entry in the cache, which is made if need be.
    pub(crate) fn install(&self, plan: &BuildPlan) -> Result<Result<Entry<String>, CompileError>, Error> {
        let mut key = self.compiler_key(plan)?.with_all(&plan.source.compiled);
        for (path, blob) in &plan.source.files {
            key = key.with(path).with(blob.hash()?);
        }
        let (key, mut rejected) = (key.name(), None);
        let entry = self.cache.entry("builds", &key, |folder| {
            rejected = None;
            let made = match self.recent.rejection(&key) {
                Some(known) => Err(known),
                None => self.compile_surely(plan, folder)?.inspect_err(|error| self.recent.note_rejection(&key, error)),
            };
            made.map_err(|error| Error::Judge(rejected.insert(error).message.clone()))
        });
        rejected.map_or_else(|| entry.map(Ok), |error| Ok(Err(error)))
    }

    /// Fills `folder` with the files of a program.
    fn compile_source(&self, plan: &BuildPlan, folder: &Path) -> Result<Made, Error> {
        let (source, settings) = (&plan.source, &plan.source.language.settings);
        let stage = |folder: &Path| {
            source.files.iter().try_for_each(|(path, blob)| write_public(&folder.join(path), &blob.bytes()?))?;
            Ok::<_, Error>(Seal::of(source.files.keys().map(|path| folder.join(path))))
        };
        let Some(template) = &settings.build else { return stage(folder).map(|_| Ok(String::new())) };
        for _ in 0..TRIES {
            let (workspace, made) = self.cache.in_temporary(|workspace| {
                // A build script may change its own files, so the copies in `folder` stand for them too.
                let seal = stage(workspace).and_then(|_| stage(folder))?;
                let made = self.compile_in(plan, template, workspace, folder);
                Ok((seal.holds() && workspace.join(source.main()).exists()).then_some(made))
            })?;
            drop(workspace);
            if let Some(made) = made {
                return made;
            }
        }
        Err(keeps_changing())
    }

    fn compile_in(
        &self,
        plan: &BuildPlan,
        template: &[String],
        workspace: &Path,
        folder: &Path,
    ) -> Result<Made, Error> {
        let BuildPlan { source, tools, .. } = plan;
        let settings = &source.language.settings;
        let extras = self.prebuilt(plan, workspace)?;
        let included = (settings.includes == Some(true)).then(|| format!("-I{INCLUDED}"));
        let flags = plan.flags.iter().cloned().chain(extras.flags).chain(included).collect();
        let command = tools.command(template, &source.compiled, flags);
        let readable = [tools.readable.clone(), extras.readable].concat();
        match self.compile(command, &source.language, tools, readable, workspace, &extras.environment)? {
            Compiled::Done => self.recent.note_success(&self.compiler_key(plan)?.name()),
            Compiled::Failed(error) => return Ok(Err(error)),
        }
        if !collect(workspace, folder)? {
            return Ok(Err(CompileError::at_limit(format!(
                "the compiled program is larger than {} MB",
                LARGEST_OUTPUT >> 20
            ))));
        }
        Ok(match settings.family {
            Some(Runtime::Jvm) => entry_point::find(&folder.join("classes"), source)?.map_err(CompileError::certain),
            _ => Ok(String::new()),
        })
    }
}

/// Copies what a compiler made, and says whether it was within the limit.
fn collect(workspace: &Path, folder: &Path) -> Result<bool, Error> {
    let _ = std::fs::remove_dir_all(workspace.join(compiler::TEMPORARY));
    let mut left = LARGEST_OUTPUT;
    for name in regular_files(workspace).map_err(unusable)?.into_iter().filter(|name| !folder.join(name).exists()) {
        let path = workspace.join(&name);
        let Some(rest) = left.checked_sub(path.metadata().at("read", &path).map_err(unusable)?.len()) else {
            return Ok(false);
        };
        left = rest;
        write_public(&folder.join(name), &std::fs::read(&path).at("read", &path).map_err(unusable)?)?;
    }
    Ok(true)
}
