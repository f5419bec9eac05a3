//! Builds a source in a box of its own, once for each content, set of flags and compiler.

mod cargo;
mod compiler;
mod entry_point;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_files::{Key, Located};
use judge_problem::{Code, Limits, Problem, Runtime, Tool};
use serde::{Deserialize, Serialize};

use self::compiler::Compiled;
use crate::cache::{regular_files, unusable, write_public};
use crate::source::INCLUDED;
use crate::{Engine, Error, Language, Program, Source, Toolchain};

/// What a build may leave behind.
const LARGEST_OUTPUT: u64 = 512 << 20;

/// How the message of a `CE` starts when the compiler passed a limit, which it might not on another day.
pub const OVERSTEPPED: &str = "the compiler was stopped: it";

pub enum Built<'e> {
    Program(Box<Program<'e>>),
    /// `CE`, with the compiler's message.
    Rejected(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Plain,
    /// With the language's run-time checks, to find where it crashes.
    Sanitized,
}

#[derive(Serialize, Deserialize)]
enum Outcome {
    Made { entry: String },
    Rejected(String),
}

impl Engine {
    /// Builds a submission. A rejection is the source's fault: the compiler has been seen to work.
    pub fn build(&self, source: &Source, rules: &str, variant: Variant) -> Result<Built<'_>, Error> {
        let built = self.build_unchecked(source, rules, variant)?;
        if matches!(built, Built::Rejected(_)) && variant == Variant::Plain {
            self.hello_program(&source.language, rules)?;
            // A stray file beside a program must not cost its author the marks.
            if let Some(alone) = source.without_helpers()
                && let program @ Built::Program(_) = self.build_unchecked(&alone, rules, variant)?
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
            Built::Rejected(message) => Err(Self::uncompilable(role, &source.name, &message)),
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

    fn hello_program(&self, language: &Arc<Language>, rules: &str) -> Result<Option<Box<Program<'_>>>, Error> {
        let Some(text) = &language.settings.hello else { return Ok(None) };
        match self.build_unchecked(&Source::of_text("hello", Arc::clone(language), text)?, rules, Variant::Plain)? {
            Built::Program(program) => Ok(Some(program)),
            Built::Rejected(message) => Err(Self::broken(language, "build", &message)),
        }
    }

    /// Builds and runs a program that is known to be right, and fails if that does.
    pub fn hello(&self, language: &Arc<Language>, rules: &str, limits: &Limits) -> Result<Option<crate::Run>, Error> {
        let Some(program) = self.hello_program(language, rules)? else { return Ok(None) };
        let run = program.run(&judge_files::Blob::empty(), limits)?;
        if run.failure.is_some() || run.output.bytes()?.trim_ascii() != b"hello" {
            return Err(Self::broken(
                language,
                "run",
                &format!("{}\n{}{}", run.detail(), run.stderr, String::from_utf8_lossy(&run.output.head(500)?)),
            ));
        }
        Ok(Some(run))
    }

    fn broken(language: &Language, step: &str, message: &str) -> Error {
        let title = language.title();
        Error::Judge(format!(
            "{title} cannot {step} even a hello-world program here. Check the limits and flags, or run `judge doctor`:\n{}",
            message.trim()
        ))
    }

    fn build_unchecked(&self, source: &Source, rules: &str, variant: Variant) -> Result<Built<'_>, Error> {
        let settings = &source.language.settings;
        let (tools, rules) = (self.toolchain(&source.language)?, self.languages.rules(rules, &source.language.name)?);
        let mut flags: Vec<String> = rules.build_flags.iter().chain(&settings.extra_flags).flatten().cloned().collect();
        if variant == Variant::Sanitized {
            flags.retain(|flag| flag != "-static");
            flags.extend(settings.sanitize.iter().flatten().cloned());
        }
        let mut key = Key::default()
            .with(env!("CARGO_PKG_VERSION"))
            .with(&tools.version)
            .with(format!("{:?} {:?} {:?}", tools.compiler, tools.runtime, settings.build_env));
        // A compiler outside a box may have read an answer, so what it made is kept apart.
        key = key.with([u8::from(self.tier()? == crate::Tier::None)]);
        key = key.with_all(settings.build.iter().flatten()).with_all(&flags).with_all(&source.compiled);
        for (path, blob) in &source.files {
            key = key.with(path).with(blob.hash()?);
        }
        let mut overstepped = None;
        let made = self.cache.entry("builds", &key.name(), |folder| {
            match self.compile_source(source, &tools, flags, variant, folder)? {
                Ok(outcome) => Ok(outcome),
                // On another day it might fit, so this is not kept.
                Err(limit) => Err(Error::Judge(overstepped.insert(limit).clone())),
            }
        });
        Ok(match (made, overstepped) {
            (_, Some(limit)) => Built::Rejected(limit),
            (Ok((_, Outcome::Rejected(message))), _) => Built::Rejected(source.in_own_terms(&message)),
            (Ok((folder, Outcome::Made { entry })), _) => {
                Built::Program(Program::new(self, source, tools, rules, folder, entry, variant)?.into())
            }
            (Err(error), _) => return Err(error),
        })
    }

    /// Fills `folder` with the files of a program. The inner error is a limit that the compiler passed.
    fn compile_source(
        &self,
        source: &Source,
        tools: &Toolchain,
        mut flags: Vec<String>,
        variant: Variant,
        folder: &Path,
    ) -> Result<Result<Outcome, String>, Error> {
        let settings = &source.language.settings;
        let stage = |folder: &Path| {
            source.files.iter().try_for_each(|(path, blob)| write_public(&folder.join(path), &blob.bytes()?))
        };
        stage(folder)?;
        let Some(template) = &settings.build else { return Ok(Ok(Outcome::Made { entry: String::new() })) };
        let mut readable = tools.readable.clone();
        if let Some(headers) = self.precompiled_header(source, tools, &flags, variant)? {
            flags.push(format!("-I{}", headers.display()));
            readable.push(headers);
        }
        if settings.includes == Some(true) {
            flags.push(format!("-I{INCLUDED}"));
        }
        // With `./`, no name can be taken for an option.
        let sources: Vec<String> = source.compiled.iter().map(|path| format!("./{path}")).collect();
        let names =
            tools.placeholders().with("main", &sources[0]).with_all("sources", sources).with_all("flags", flags);
        let workspace = self.cache.temporary()?;
        stage(workspace.path())?;
        match self.compile(names.command(template), &source.language, tools, readable, workspace.path(), &[])? {
            Compiled::Done => {}
            Compiled::Failed(message) => return Ok(Ok(Outcome::Rejected(message))),
            Compiled::Overstepped(limit) => return Ok(Err(limit)),
        }
        if !collect(workspace.path(), folder)? {
            return Ok(Err(format!("the compiled program is larger than {} MB", LARGEST_OUTPUT >> 20)));
        }
        Ok(Ok(match settings.family {
            Some(Runtime::Jvm) => entry_point::find(&folder.join("classes"), source)?
                .map_or_else(Outcome::Rejected, |entry| Outcome::Made { entry }),
            _ => Outcome::Made { entry: String::new() },
        }))
    }

    /// A folder with the language's one large header compiled, if the source includes it. The
    /// compiler itself passes over a compiled header that does not suit the source.
    fn precompiled_header(
        &self,
        source: &Source,
        tools: &Toolchain,
        flags: &[String],
        variant: Variant,
    ) -> Result<Option<PathBuf>, Error> {
        let Some(header) = source
            .language
            .settings
            .header
            .as_ref()
            .filter(|header| variant == Variant::Plain && source.text().contains(*header))
        else {
            return Ok(None);
        };
        let key = Key::default()
            .with(&tools.version)
            .with(format!("{:?}", tools.compiler))
            .with_all(flags)
            .with(header)
            .name();
        let made = self.cache.entry("headers", &key, |folder| {
            self.emit(crate::Event::Status(format!("compiling {header}, once")));
            let workspace = self.cache.temporary()?;
            write_public(&workspace.path().join("all.h"), format!("#include <{header}>\n").as_bytes())?;
            let template = ["{compiler}", "{flags}", "-x", "c++-header", "all.h", "-o", "all.gch"].map(String::from);
            let command = tools.placeholders().with_all("flags", flags.into()).command(&template);
            if !matches!(
                self.compile(command, &source.language, tools, tools.readable.clone(), workspace.path(), &[])?,
                Compiled::Done
            ) {
                return Ok(false);
            }
            let compiled = std::fs::read(workspace.path().join("all.gch")).at("read", &workspace).map_err(unusable)?;
            write_public(&folder.join(format!("{header}.gch")), &compiled).map(|()| true)
        });
        made.map(|(folder, usable)| usable.then_some(folder))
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
