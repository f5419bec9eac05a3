//! From a plan to a finished program in the cache.

use std::path::Path;

use judge_model::{Blob, CompileError, Error, Key, Located};
use judge_problem::{Project, Runtime};

use super::compiler::Compiled;
use super::flags::{header_folders, split_for_linking};
use super::{compiler, entry_point, make};
use crate::Compiler;
use crate::build::BuildPlan;
use crate::cache::{Entry, Seal, TRIES, keeps_changing, regular_files, unusable, write_public};

/// What a build may leave behind.
pub(super) const LARGEST_OUTPUT: u64 = 512 << 20;

/// The class that a JVM starts in, or the executable that a Makefile made. It is empty for any other build.
/// Or else why there is no program.
pub(super) type Made = Result<String, CompileError>;

impl Compiler {
    /// A name for the compiler and how it is called, without the source.
    pub(super) fn compiler_key(&self, plan: &BuildPlan) -> Result<Key, Error> {
        let settings = &plan.source.language.settings;
        let environment = settings.build_env.iter().flatten().flat_map(|(name, value)| [name, value]);
        // A compiler outside a box may have read an answer, so what it made is kept apart.
        let is_boxed = u8::from(self.boxes.tier()? != judge_model::Tier::None);
        let key = Key::default().with(self.build_id).with(plan.tools.key().name()).with([is_boxed]);
        Ok(key.with_all(environment).with_all(settings.build.iter().flatten()).with_all(&plan.flags))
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
        if plan.variant == crate::Variant::Twin {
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
        let Some(template) = settings.build.as_ref().filter(|_| !source.to_compile().is_empty()) else {
            return stage(folder).map(|_| Ok(String::new()));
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
        let BuildPlan { source, tools, .. } = plan;
        let settings = &source.language.settings;
        let compiled = match source.project {
            Some(Project::Make) => self.make(plan, workspace)?,
            _ => {
                let extras = self.prebuilt(plan, workspace)?;
                let is_like_c = settings.includes == Some(true);
                let included = if is_like_c { header_folders(source) } else { Vec::new() };
                let of_driver = source.driver.iter().flat_map(|driver| driver.flags.iter().cloned());
                let mut flags: Vec<String> =
                    plan.flags.iter().cloned().chain(extras.flags).chain(included).chain(of_driver).collect();
                let readable = [tools.readable.clone(), extras.readable].concat();
                match self.cargo_package(plan, &mut flags, &readable, workspace)? {
                    Compiled::Done => {
                        // A command of the user's own may be a script, which takes its words in their order.
                        let calls_compiler = is_like_c && template.first().is_some_and(|word| word == "{compiler}");
                        let takes_flags = template.iter().any(|word| word == "{flags}");
                        let [flags, libraries] =
                            if calls_compiler && takes_flags { split_for_linking(&flags) } else { [flags, Vec::new()] };
                        let mut command = tools.command(template, source.to_compile(), flags);
                        let last_source = source
                            .to_compile()
                            .iter()
                            .filter_map(|path| command.iter().rposition(|word| word.strip_prefix("./") == Some(path)));
                        let after = last_source.max().map_or(command.len(), |at| at + 1);
                        command.splice(after..after, libraries);
                        self.compile(command, &source.language, tools, readable, workspace, &extras.environment)?
                    }
                    failed => failed,
                }
            }
        };
        match compiled {
            // A Makefile need not have used the compiler as the judge does.
            Compiled::Done if source.project == Some(Project::Make) => {}
            Compiled::Done => self.recent.note_success(&self.compiler_key(plan)?.name()),
            Compiled::Failed(error) => return Ok(Err(error)),
        }
        if !collect(workspace, folder)? {
            return Ok(Err(CompileError::at_limit(format!(
                "the compiled program is larger than {} MB",
                LARGEST_OUTPUT >> 20
            ))));
        }
        let driver = source.driver.as_ref();
        let classes = folder.join("classes");
        let holder =
            source.interface.function.as_ref().map(|signature| entry_point::holder(&classes, signature)).transpose()?;
        for (path, class) in driver.iter().flat_map(|driver| &driver.classes) {
            write_public(&folder.join(path), &class.bytes()?)?;
        }
        Ok(match settings.family {
            _ if source.project == Some(Project::Make) => {
                make::executable(source, folder)?.map_err(CompileError::certain)
            }
            Some(Runtime::Jvm) if driver.is_some_and(|own| own.class.is_some()) => Ok(holder.unwrap_or_default()),
            Some(Runtime::Jvm) => entry_point::find(&classes, source)?.map_err(CompileError::certain),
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
