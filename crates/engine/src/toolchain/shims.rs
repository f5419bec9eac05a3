//! Finds the program behind a version manager's shim, which cannot run in a box.

use std::path::{Path, PathBuf};

use judge_files::{file_name, folder_of};
use judge_languages::{first_match, known};
use judge_model::{Blob, Cancel};

use super::asking::everything_said;

/// `None` if the program is no shim, or does not say.
fn real_program(program: &Path, cancel: &Cancel) -> Option<PathBuf> {
    let name = file_name(program);
    let shim = known(|lore| lore.shims).find(|shim| shim.tools.contains(&name.as_str()))?;
    let is_script = || Blob::from_file(program).is_ok_and(|file| file.head(2).is_ok_and(|head| *head == *b"#!"));
    let is_shim = folder_of(program).ends_with("shims") || shim.is_never_a_script && is_script();
    if !is_shim {
        return None;
    }
    let said = everything_said(program, shim.arguments, cancel).ok()?;
    let place = Path::new(first_match(shim.pattern, &said)?.trim());
    // The place may be the program, its folder, its prefix, or a folder within that.
    let places =
        [place.into(), place.join(&name), place.join("bin").join(&name), folder_of(place).join("bin").join(&name)];
    places.into_iter().find(|path: &PathBuf| path.is_file())
}

/// Any other program comes back as it is.
pub(super) fn behind_shim(program: PathBuf, cancel: &Cancel) -> PathBuf {
    real_program(&program, cancel).unwrap_or(program)
}
