//! A compiler's own cache, filled once for all the builds of a language whose table has `build_cache` and `warm_up`.
//!
//! Nothing of a submission's goes into it, and a build's box can only read it. So no submission can change what another is
//! built from.

use std::path::{Path, PathBuf};

use judge_languages::{Job, Workshop};
use judge_model::{Error, Located};
use judge_sandbox::host;

use super::compiler::{TEMPORARY, make_open_folder};
use super::{Bench, BuildPlan};
use crate::cache::{Entry, regular_files, unusable, write_public};
use crate::{Compiler, Source};

/// What a build needs in order to use it.
pub(super) struct SharedCache {
    pub(super) folder: PathBuf,
    /// The variable that tells the compiler of it, with its value.
    pub(super) setting: String,
}

fn cache_in(workspace: &Path) -> PathBuf {
    workspace.join(TEMPORARY).join("build-cache")
}

impl Compiler {
    /// The compiler must be able to add to its cache, so it gets one of its own in the workspace, made of links.
    pub(super) fn link_shared_cache(&self, plan: &BuildPlan, workspace: &Path) -> Result<Option<SharedCache>, Error> {
        let settings = &plan.source.language.settings;
        let (Some(variable), Some(warm_up)) = (&settings.build_cache, &settings.warm_up) else { return Ok(None) };
        let key = self.compiler_key(plan)?.with(warm_up).name();
        let Entry { folder, facts: files, .. } =
            self.cache.entry("libraries", &key, |folder| self.warm_cache(plan, variable, warm_up, folder))?;
        let linked = cache_in(workspace);
        make_open_folder(&workspace.join(TEMPORARY))?;
        make_open_folder(&linked)?;
        for name in files {
            make_open_folder(judge_files::folder_of(&linked.join(&name)))?;
            host::link(&folder.join(&name), &linked.join(&name)).at("write in", &linked).map_err(unusable)?;
        }
        Ok(Some(SharedCache { folder, setting: format!("{variable}={}", linked.display()) }))
    }

    /// Fills a folder with the cache as building the `warm_up` program leaves it, and gives the files in it.
    fn warm_cache(
        &self,
        plan: &BuildPlan,
        variable: &str,
        warm_up: &str,
        folder: &Path,
    ) -> Result<Vec<PathBuf>, Error> {
        let language = &plan.source.language;
        let tools = &plan.tools;
        self.context.status(format!("compiling the standard library of {}, once", language.title()));
        let workspace = self.cache.temporary()?;
        let filled = cache_in(workspace.path());
        let source = Source::of_text("warm-up", language.clone(), warm_up)?;
        write_public(&workspace.path().join(source.main()), warm_up.as_bytes())?;
        let template = language.settings.build.as_deref().unwrap_or_default();
        let command = tools.command(template, &source.compiled, plan.flags.clone());
        let environment = vec![format!("{variable}={}", filled.display())];
        // Whatever it got done is of use, even if it failed in the end.
        Bench { compiler: self, language, tools }.run(Job { environment, ..Job::new(command, workspace.path()) })?;

        let mut files = if filled.is_dir() { regular_files(&filled).map_err(unusable)? } else { Vec::new() };
        // Those at the top are the compiler's bookkeeping, which it rewrites.
        files.retain(|name| name.components().count() > 1);
        for name in &files {
            write_public(&folder.join(name), &std::fs::read(filled.join(name)).at("read", &filled).map_err(unusable)?)?;
        }
        Ok(files)
    }
}
