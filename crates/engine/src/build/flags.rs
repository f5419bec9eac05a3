//! Where the flags of a C or C++ build must stand, and those that its files call for.

use std::collections::BTreeSet;

use crate::source::INCLUDED;
use crate::{Source, is_header};

/// Splits flags into those for the compiler, and those for the linker. The linker takes from a library only what the
/// files before it need, so these must follow the sources.
pub(super) fn split_for_linking(flags: &[String]) -> [Vec<String>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    // For a flag whose value is the next word, the side that it went to.
    let mut pending = None;
    for flag in flags {
        let is_library = !flag.starts_with('-') && (flag.ends_with(".a") || flag.ends_with(".so"));
        let is_for_linker = is_library || ["-l", "-Wl,", "-Xlinker"].iter().any(|start| flag.starts_with(start));
        let side = pending.take().unwrap_or(usize::from(is_for_linker));
        pending = ["-l", "-Xlinker", "-include", "-D"].contains(&flag.as_str()).then_some(side);
        sides[side].push(flag.clone());
    }
    sides
}

/// Has `#include <name>` find the headers of `--include`, and then any other that came with the source. Those come after
/// the system's, so that a file called `math.h` does not take the place of the real one.
pub(super) fn header_folders(source: &Source) -> Vec<String> {
    let headers = source.files.keys().filter(|path| is_header(path));
    let above = headers.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]).chain([""]));
    let folders: BTreeSet<&str> = above.filter(|folder| !folder.starts_with(INCLUDED)).collect();
    let others = folders.into_iter().map(|folder| format!("-idirafter./{folder}"));
    [format!("-I{INCLUDED}")].into_iter().chain(others).collect()
}

/// The ways to build a source together with those of its files that are in the other of C and C++.
pub(super) fn with_sister_sources(source: &Source) -> Vec<Source> {
    let (ending, ways): (&str, &[[&[&str]; 2]]) = match source.language.name.as_str() {
        "c" => (".cpp", &[[&[], &["-lstdc++"]]]),
        "cpp" => (".c", &[[&["-x", "c"], &["-x", "none"]], [&[], &[]]]),
        _ => return Vec::new(),
    };
    let paths = source.files.keys().filter(|path| path.ends_with(ending));
    let paths: Vec<String> = paths.map(|path| format!("./{path}")).collect();
    let build = |[before, after]: &[&[&str]; 2]| {
        let mut source = source.clone();
        source.flags.extend(before.iter().map(|flag| flag.to_string()));
        source.flags.extend(paths.iter().cloned());
        source.flags.extend(after.iter().map(|flag| flag.to_string()));
        source
    };
    ways.iter().filter(|_| !paths.is_empty()).map(build).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libraries_keep_their_order_and_their_values() {
        let flags = "-O2 -lgtest -pthread -l z -Wl,--as-needed x.a -D lib=x.a -L/lib".split(' ').map(String::from);
        assert_eq!(
            split_for_linking(&Vec::from_iter(flags)).map(|side| side.join(" ")),
            ["-O2 -pthread -D lib=x.a -L/lib", "-lgtest -l z -Wl,--as-needed x.a"]
        );
    }
}
