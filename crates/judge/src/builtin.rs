//! What is inside the binary: three problems and their references. The build script says where their files are.

use include_dir::{Dir, DirEntry, include_dir};
use judge_engine::SolverFn;
use judge_model::{Blob, Files};
use judge_problem::Bundle;

static TESTCASES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/$JUDGE_BUILTIN/testcases");

pub(crate) const SOLVERS: &[(&str, SolverFn)] =
    &[("cheese", judge_cheese::solve), ("pool", judge_pool::solve), ("walls", judge_walls::solve)];
pub(crate) const BUNDLE: Bundle =
    Bundle { config: include_str!(concat!("../", env!("JUDGE_BUILTIN"), "/judge.toml")), files };

fn files(problem: &str) -> Files {
    let mut files = Files::new();
    let mut folders = Vec::from_iter(TESTCASES.get_dir(problem));
    while let Some(folder) = folders.pop() {
        for entry in folder.entries() {
            match entry {
                DirEntry::Dir(inner) => folders.push(inner),
                DirEntry::File(file) => {
                    let path = file.path().strip_prefix(problem).unwrap_or(file.path());
                    files.insert(path.to_string_lossy().into(), Blob::from_bytes(file.contents()));
                }
            }
        }
    }
    files
}
