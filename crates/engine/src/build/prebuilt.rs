//! What is compiled once for all the builds of a language: C++'s large header, Go's standard library, and Rust's crates.
//!
//! None is made from anything of a submission's, and a build's box can only read them. So no submission can change
//! what another is built from.

use std::path::{Path, PathBuf};

use judge_model::{Error, Located};
use judge_sandbox::host;

use super::compiler::{Compiled, TEMPORARY, make_open_folder};
use super::{BuildPlan, Variant};
use crate::cache::{regular_files, unusable, write_public};
use crate::{Compiler, Source};

/// What a build needs in order to use them.
#[derive(Default)]
pub(super) struct Extras {
    pub(super) flags: Vec<String>,
    pub(super) readable: Vec<PathBuf>,
    pub(super) environment: Vec<String>,
}

/// Where a compiler's own cache lies in a workspace.
fn cache_in(workspace: &Path) -> PathBuf {
    workspace.join(TEMPORARY).join("build-cache")
}

impl Compiler {
    pub(super) fn prebuilt(&self, plan: &BuildPlan, workspace: &Path) -> Result<Extras, Error> {
        let mut extras = Extras::default();
        if let Some(headers) = self.precompiled_header(plan)? {
            extras.flags.push(format!("-I{}", headers.display()));
            extras.readable.push(headers);
        }
        self.add_crates(plan, &mut extras)?;
        let settings = &plan.source.language.settings;
        if let (Some(variable), Some(text)) = (&settings.build_cache, &settings.warm_up) {
            let (shared, files) = self.warmed_cache(plan, variable, text)?;
            // The compiler must be able to add to its cache, so it gets one of its own, made of links.
            let own = cache_in(workspace);
            [workspace.join(TEMPORARY), own.clone()].iter().try_for_each(|folder| make_open_folder(folder))?;
            for name in files {
                make_open_folder(judge_files::folder_of(&own.join(&name)))?;
                host::link(&shared.join(&name), &own.join(&name)).at("write in", &own).map_err(unusable)?;
            }
            extras.environment.push(format!("{variable}={}", own.display()));
            extras.readable.push(shared);
        }
        Ok(extras)
    }

    /// A folder with the language's one large header compiled, if the source includes it. The
    /// compiler itself passes over a compiled header that does not suit the source.
    fn precompiled_header(&self, plan: &BuildPlan) -> Result<Option<PathBuf>, Error> {
        let BuildPlan { source, tools, flags, variant } = plan;
        let wanted = source.language.settings.header.as_ref();
        let first = source.files[&source.to_compile()[0]].bytes()?;
        let is_included = |header: &&String| memchr::memmem::find(&first, header.as_bytes()).is_some();
        let Some(header) = wanted.filter(|_| matches!(variant, Variant::Plain | Variant::Twin)).filter(is_included)
        else {
            return Ok(None);
        };
        let key = self.compiler_key(plan)?.with(header).name();
        if self.recent.rejection(&key).is_some() {
            return Ok(None);
        }
        let made = self.cache.try_entry("headers", &key, |folder| {
            self.context.status(format!("compiling {header}, once"));
            let workspace = self.cache.temporary()?;
            write_public(&workspace.path().join("all.h"), format!("#include <{header}>\n").as_bytes())?;
            let template = ["{compiler}", "{flags}", "-x", "c++-header", "all.h", "-o", "all.gch"].map(String::from);
            // Given a library, the compiler would try to link.
            let [flags, _] = super::flags::split_for_linking(flags);
            let command = tools.placeholders().with_all("flags", flags).command(&template);
            if let Compiled::Failed(error) =
                self.compile(command, &source.language, tools, tools.readable.clone(), workspace.path(), &[])?
            {
                self.recent.note_rejection(&key, &error);
                return Ok(Err(error));
            }
            let compiled = std::fs::read(workspace.path().join("all.gch")).at("read", &workspace).map_err(unusable)?;
            // Where the header is included a second time, GCC looks for its text in the same folder.
            write_public(
                &folder.join(header),
                format!("#pragma GCC system_header\n#include_next <{header}>\n").as_bytes(),
            )?;
            write_public(&folder.join(format!("{header}.gch")), &compiled).map(Ok)
        })?;
        Ok(made.ok().map(|entry| entry.folder))
    }

    /// The compiler's cache as building the language's `warm_up` program leaves it, and the files in it.
    fn warmed_cache(&self, plan: &BuildPlan, variable: &str, text: &str) -> Result<(PathBuf, Vec<PathBuf>), Error> {
        let language = &plan.source.language;
        let tools = &plan.tools;
        let entry = self.cache.entry("libraries", &self.compiler_key(plan)?.with(text).name(), |folder| {
            self.context.status(format!("compiling the standard library of {}, once", language.title()));
            let workspace = self.cache.temporary()?;
            let source = Source::of_text("warm-up", language.clone(), text)?;
            let (workspace, own) = (workspace.path(), cache_in(workspace.path()));
            write_public(&workspace.join(source.main()), text.as_bytes())?;
            let command = tools.command(
                language.settings.build.as_deref().unwrap_or_default(),
                &source.compiled,
                plan.flags.clone(),
            );
            // Whatever it got done is of use, even if it failed in the end.
            self.compile(
                command,
                language,
                tools,
                tools.readable.clone(),
                workspace,
                &[format!("{variable}={}", own.display())],
            )?;
            let mut files = if own.is_dir() { regular_files(&own).map_err(unusable)? } else { Vec::new() };
            // Those at the top are the compiler's bookkeeping, which it rewrites.
            files.retain(|name| name.components().count() > 1);
            for name in &files {
                write_public(&folder.join(name), &std::fs::read(own.join(name)).at("read", &own).map_err(unusable)?)?;
            }
            Ok(files)
        })?;
        Ok((entry.folder, entry.facts))
    }
}
