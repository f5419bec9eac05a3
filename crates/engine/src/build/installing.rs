//! From a plan to a finished program in the cache.

use std::path::Path;

use judge_languages::{Build, Compiled, Job, Project, Workshop};
use judge_model::{Blob, CompileError, Error, Key, Located};

use super::workshop::Bench;
use super::{BuildPlan, compiler, make};
use crate::cache::{Entry, Seal, TRIES, keeps_changing, regular_files, unusable, write_public};
use crate::{Compiler, Language, Source, Toolchain, Variant};

/// What a build may leave behind.
pub(super) const LARGEST_OUTPUT: u64 = 512 << 20;

/// The class that it starts in, or the executable that a Makefile made. It is empty for any other build.
/// Or else why there is no program.
pub(super) type Made = Result<String, CompileError>;

impl Compiler {
    /// A name for a language's tools, as they run here.
    pub(crate) fn toolchain_key(&self, language: &Language, tools: &Toolchain) -> Result<Key, Error> {
        let environment = language.settings.build_env.iter().flatten().flat_map(|(name, value)| [name, value]);
        // A compiler outside a box may have read an answer, so what it made is kept apart.
        let is_boxed = u8::from(self.boxes.tier()? != judge_model::Tier::None);
        Ok(Key::default().with(self.build_id).with(tools.key().name()).with([is_boxed]).with_all(environment))
    }

    /// A name for the compiler and how it is called, without the source.
    pub(super) fn compiler_key(&self, plan: &BuildPlan) -> Result<Key, Error> {
        let language = &plan.source.language;
        let key = self.toolchain_key(language, &plan.tools)?;
        Ok(key.with_all(language.settings.build.iter().flatten()).with_all(&plan.flags))
    }

    /// The program's entry in the cache, which is made if need be.
    pub(crate) fn install(&self, plan: &BuildPlan) -> Result<Result<Entry<String>, CompileError>, Error> {
        let mut key = self.compiler_key(plan)?.with_all(plan.source.to_compile());
        let source = &plan.source;
        let driver = plan.source.driver.as_ref();
        key = key.with_value(&(
            source.project,
            &source.interface.function,
            driver.map(|driver| &driver.flags),
            &source.language.settings.crates,
        ));
        for (path, blob) in &plan.source.files {
            key = key.with(path).with(blob.hash()?);
        }
        let key = key.name();
        if plan.variant == Variant::Twin {
            return self.install_twin(plan, &key);
        }
        self.cache.try_entry("builds", &key, |folder| match self.recent.rejection(&key) {
            Some(known) => Ok(Err(known)),
            None => Ok(self.compile_surely(plan, folder)?.inspect_err(|error| self.recent.note_rejection(&key, error))),
        })
    }

    /// Many twins are rejected, and no verdict rests on that. So their rejections are kept too, with all of the message.
    fn install_twin(&self, plan: &BuildPlan, key: &str) -> Result<Result<Entry<String>, CompileError>, Error> {
        if let Some(message) = self.cache.recall("rejected-twins", key) {
            return Ok(Err(CompileError::said(String::from_utf8_lossy(&message.bytes()?).into_owned())));
        }
        let compiler = Self { longest_message: usize::MAX, ..self.clone() };
        let made = self.cache.try_entry("builds", key, |folder| compiler.compile_source(plan, folder))?;
        Ok(made.inspect_err(|error| {
            if super::rejection::points_into(error, &plan.source) {
                self.cache.remember("rejected-twins", key, &Blob::from_bytes(error.message.clone().into_bytes()));
            }
        }))
    }

    /// Fills `folder` with the files of a program.
    pub(super) fn compile_source(&self, plan: &BuildPlan, folder: &Path) -> Result<Made, Error> {
        let source = &plan.source;
        let settings = &plan.source.language.settings;
        let stage = |folder: &Path| {
            source.files.iter().try_for_each(|(path, blob)| write_public(&folder.join(path), &blob.bytes()?))?;
            Ok::<_, Error>(Seal::of(source.files.keys().map(|path| folder.join(path))))
        };
        let template = match &settings.build {
            Some(template) if !source.to_compile().is_empty() => template,
            _ => return stage(folder).map(|_| Ok(String::new())),
        };
        for _ in 0..TRIES {
            let (workspace, made) = self.cache.in_temporary(|workspace| {
                // A build script may change its own files, so the copies in `folder` stand for them too.
                let seal = stage(workspace).and_then(|_| stage(folder))?;
                let made = self.compile_in(plan, template, workspace, folder);
                // Only a build that succeeded has had its temporary folder cleared away.
                let lost_temporary = matches!(made, Ok(Err(ref error)) if !error.is_certain)
                    && !workspace.join(compiler::TEMPORARY).exists();
                Ok((seal.holds() && workspace.join(source.main()).exists() && !lost_temporary).then_some(made))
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
        let source = &plan.source;
        let has_makefile = source.project == Some(Project::Make);
        let compiled =
            if has_makefile { self.make(plan, workspace)? } else { self.run_compiler(plan, template, workspace)? };
        if let Compiled::Failed(error) = compiled {
            return Ok(Err(error));
        }
        // A Makefile need not have used the compiler as the judge does.
        if !has_makefile {
            self.recent.note_success(&self.compiler_key(plan)?.name());
        }
        if !collect(workspace, folder)? {
            let message = format!("the compiled program is larger than {} MB", LARGEST_OUTPUT >> 20);
            return Ok(Err(CompileError::at_limit(message)));
        }
        let entry = if has_makefile { make::executable(source, folder)? } else { entry_class(source, folder)? };
        for (path, file) in source.driver.iter().flat_map(|driver| &driver.built) {
            write_public(&folder.join(path), &file.bytes()?)?;
        }
        Ok(entry.map_err(CompileError::certain))
    }

    /// Runs the command of the language's table, after whatever the language does first.
    fn run_compiler(&self, plan: &BuildPlan, template: &[String], workspace: &Path) -> Result<Compiled, Error> {
        let BuildPlan { source, tools, variant, .. } = plan;
        let language = &source.language;
        let mut build = Build {
            files: &source.files,
            first: &source.to_compile()[0],
            main: source.main(),
            project: source.project,
            is_ordinary: matches!(variant, Variant::Plain | Variant::Twin),
            workspace,
            flags: plan.flags.clone(),
            driver_flags: source.driver.as_ref().map_or(&[], |driver| &driver.flags),
            readable: Vec::new(),
        };
        let bench = Bench { compiler: self, language, tools };
        if let failed @ Compiled::Failed(_) = language.prepare_build(&bench, &mut build)? {
            return Ok(failed);
        }
        let Build { mut flags, mut readable, driver_flags, .. } = build;
        if let Some(headers) = language.headers() {
            flags.extend((headers.folders)(&source.files));
        }
        flags.extend_from_slice(driver_flags);
        let mut environment = Vec::new();
        if let Some(cache) = self.link_shared_cache(plan, workspace)? {
            readable.push(cache.folder);
            environment.push(cache.setting);
        }
        bench.run(Job { command: command_for(plan, template, flags), workspace, readable, environment })
    }
}

/// With the flags for a linker after the sources.
fn command_for(plan: &BuildPlan, template: &[String], flags: Vec<String>) -> Vec<String> {
    let sources = plan.source.to_compile();
    // A command of the user's own may be a script, which takes its words in their order.
    let calls_compiler =
        template.first().is_some_and(|word| word == "{compiler}") && template.iter().any(|word| word == "{flags}");
    let headers = match plan.source.language.headers() {
        Some(headers) if calls_compiler => headers,
        _ => return plan.tools.command(template, sources, flags),
    };
    let [flags, libraries] = (headers.split_for_linking)(&flags);
    let mut command = plan.tools.command(template, sources, flags);
    let is_source = |word: &String| sources.iter().any(|path| word.strip_prefix("./") == Some(path));
    let after = command.iter().rposition(is_source).map_or(command.len(), |last| last + 1);
    command.splice(after..after, libraries);
    command
}

/// The class that a program starts in, or that has its function. It is empty where there is no need of one.
/// The inner error is the message for a `CE`.
fn entry_class(source: &Source, folder: &Path) -> Result<Result<String, String>, Error> {
    let Some(classes) = source.language.classes() else { return Ok(Ok(String::new())) };
    if let Some(signature) = &source.interface.function {
        return Ok(Ok((classes.holder)(folder, signature)?.unwrap_or_default()));
    }
    if source.driver.as_ref().is_some_and(|driver| driver.entry.is_some()) {
        return Ok(Ok(String::new()));
    }
    let example = source.language.lore().and_then(|lore| lore.entry_point).unwrap_or(classes.usual_entry_point);
    Ok((classes.entry_point)(folder, source.main())?.ok_or_else(|| format!("there is no entry point. Add `{example}`")))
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
