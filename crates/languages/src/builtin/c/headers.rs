//! `#include` and the linker, for any language whose table has `includes`.

use std::collections::BTreeSet;
use std::path::Path;

use judge_model::Files;
use judge_syntax::Import;

use crate::{Headers, Imports, Wanted};

/// Where the files from `--include` go. The compiler is told to look there.
pub const INCLUDED: &str = "included";
const HEADER_EXTENSIONS: [&str; 8] = ["h", "hpp", "hh", "hxx", "h++", "inc", "ipp", "tcc"];
/// These may be included too, but only from the same folder or below.
const SOURCE_EXTENSIONS: [&str; 4] = ["c", "cpp", "cc", ""];

pub(crate) const HEADERS: Headers =
    Headers { folders, split_for_linking, first_main_counts: "-Wl,--allow-multiple-definition" };

pub(crate) const IMPORTS: Imports = Imports {
    keyword: Some("include"),
    files: included_file,
    requested_file: Some(|name, main| (is_header(name) == is_header(main)).then(|| name.into())),
};

/// Whether a file's name is that of a header.
pub fn is_header(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| HEADER_EXTENSIONS.contains(&&*extension.to_lowercase()))
}

fn included_file(import: Import) -> Vec<Wanted> {
    let Import::Header { name, quoted } = import else { return Vec::new() };
    let extension = Path::new(&name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_code = is_header(&name) || SOURCE_EXTENSIONS.contains(&extension.as_str()) && !name.contains("..");
    if is_code { vec![Wanted { path: name.replace('\\', "/"), may_be_beside: quoted }] } else { Vec::new() }
}

/// Splits flags into those for the compiler, and those for the linker. The linker takes from a library only what the
/// files before it need, so these must follow the sources.
pub(crate) fn split_for_linking(flags: &[String]) -> [Vec<String>; 2] {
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
fn folders(files: &Files) -> Vec<String> {
    let headers = files.keys().filter(|path| is_header(path));
    let above = headers.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]).chain([""]));
    let folders: BTreeSet<&str> = above.filter(|folder| !folder.starts_with(INCLUDED)).collect();
    let others = folders.into_iter().map(|folder| format!("-idirafter./{folder}"));
    [format!("-I{INCLUDED}")].into_iter().chain(others).collect()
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
