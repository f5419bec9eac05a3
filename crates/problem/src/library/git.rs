//! Clones a library. git runs outside any box, so it is told to run and to follow nothing that the repository names.

use std::path::Path;
use std::process::{Command, Stdio};

use judge_model::UsageError;

use super::refusal;

/// A link could lead to any of the user's files, which a problem would then show as a test. So links become plain files.
const SETTINGS: [&str; 4] =
    ["core.symlinks=false", "core.hooksPath=/dev/null", "core.fsmonitor=false", "protocol.ext.allow=never"];

pub fn has_git() -> bool {
    Command::new("git").arg("--version").output().is_ok_and(|output| output.status.success())
}

/// Whether a folder is a repository with no files checked out, which can only be cloned.
pub(super) fn is_bare(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir()
}

/// One that holds from any working folder.
pub(super) fn lasting_address(source: &str) -> String {
    Path::new(source).canonicalize().map_or_else(|_| source.into(), |path| judge_files::path_text(&path))
}

fn run(source: &str, folder: &Path, arguments: &[&str]) -> Result<(), UsageError> {
    let mut git = Command::new("git");
    git.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting])).args(arguments).current_dir(folder);
    // In a hook, these would point git at the repository that the hook is of.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    let output = git.env("GIT_LFS_SKIP_SMUDGE", "1").stdin(Stdio::null()).output().map_err(|error| {
        refusal(format!("{source} is no folder here, and git cannot be started to fetch it: {error}. Install git, or download it and give its folder"))
    })?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(refusal(format!(
        "{source} is no folder here, and git cannot fetch it. Check the address. git said:\n{}",
        said.trim()
    )))
}

pub(super) fn clone(source: &str, into: &Path) -> Result<(), UsageError> {
    let arguments = [
        "clone",
        "--quiet",
        "--depth=1",
        "--no-local",
        "--no-recurse-submodules",
        "--",
        source,
        &judge_files::file_name(into),
    ];
    run(source, judge_files::folder_of(into), &arguments)
}

pub(super) fn update(source: &str, folder: &Path) -> Result<(), UsageError> {
    // Without `--git-dir`, git would take any repository above a clone that has lost its own.
    run(
        source,
        folder,
        &["--git-dir=.git", "fetch", "--quiet", "--depth=1", "--no-recurse-submodules", "--", source, "HEAD"],
    )?;
    run(source, folder, &["--git-dir=.git", "reset", "--quiet", "--hard", "FETCH_HEAD"])
}
