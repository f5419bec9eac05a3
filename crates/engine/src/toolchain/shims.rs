//! Finds the program behind a version manager's shim, which cannot run in a box.
//!
//! Languages whose tools can print their own place have `locate` for this. These are the tools that only mention it.

use std::path::{Path, PathBuf};

use judge_files::{file_name, folder_of};
use judge_model::{Blob, Cancel};

use super::asking::everything_said;
use crate::languages::first_match;

const JAVA_HOME: &str = r"(?m)^\s*java\.home = (.+)$";
const C_DRIVER: &str = r"(?m)^(?:COLLECT_GCC=|InstalledDir: )(/.+)$";

/// The arguments that make a tool mention its path, its folder or its prefix, and the pattern that finds that.
fn question(tool: &str) -> Option<(&'static [&'static str], &'static str)> {
    match tool {
        "java" => Some((&["-XshowSettings:properties", "-version"], JAVA_HOME)),
        "javac" => Some((&["-J-XshowSettings:properties", "-version"], JAVA_HOME)),
        "kotlinc" => Some((&["-J-XshowSettings:properties", "-version"], r"(?m)^\s*kotlin\.home = (.+)$")),
        "gcc" | "g++" | "cc" | "c++" | "clang" | "clang++" => Some((&["-v"], C_DRIVER)),
        _ => None,
    }
}

/// Any other program comes back as it is. A script called `gcc` may add flags on purpose, so it counts as a shim only
/// in a folder of them. A real `java` or `javac` is never a script.
pub(super) fn behind_shim(program: PathBuf, cancel: &Cancel) -> PathBuf {
    let name = file_name(&program);
    let is_script = || Blob::from_file(&program).is_ok_and(|file| file.head(2).is_ok_and(|head| *head == *b"#!"));
    let is_shim = folder_of(&program).ends_with("shims") || name.starts_with("java") && is_script();
    let real = || {
        let (arguments, pattern) = question(&name).filter(|_| is_shim)?;
        let said = everything_said(&program, arguments, cancel).ok()?;
        let place = Path::new(first_match(Some(pattern), &said)?.trim());
        // Java 8's home is the `jre` folder of its JDK.
        let places =
            [place.into(), place.join(&name), place.join("bin").join(&name), folder_of(place).join("bin").join(&name)];
        places.into_iter().find(|path: &PathBuf| path.is_file())
    };
    real().unwrap_or(program)
}
