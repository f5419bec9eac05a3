//! Finds the Makefile or the language's manifest that says how a student's program is built, or gathers all
//! their files for a teacher's project.

use std::collections::BTreeMap;

use judge_languages::testing::is_test_setting;
use judge_languages::{Project, known};
use judge_model::{Blob, find_words};

use super::placed::Placed;
use super::program::nearness;
use crate::program::Program;

/// A path's folder with its final slash, and its name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// The nearest such file at or above a source.
fn marker<'a>(source: &Placed, files: &'a [Placed]) -> Option<(&'a Placed, Project)> {
    let language = source.entry.language()?;
    let marks = |file: &'a Placed| {
        let (folder, name) = split(&file.inner);
        let project = language.project_marked_by(name)?;
        // One that CMake wrote works only on its author's machine.
        let is_theirs = file.above == source.above
            && source.inner.starts_with(folder)
            && !file.entry.text().starts_with("# CMAKE generated");
        is_theirs.then_some((file, project))
    };
    files.iter().filter_map(marks).max_by_key(|(file, _)| (split(&file.inner).0.len(), file.serial))
}

pub(super) fn is_named_by_makefile(source: &Placed, files: &[Placed]) -> bool {
    let name = split(&source.inner).1;
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_in =
        |text: String| text.lines().filter(|line| !line.starts_with('#')).any(|line| find_words(line, stem).is_some());
    matches!(marker(source, files), Some((makefile, Project::Make)) if is_in(makefile.entry.text()))
}

/// The project that `main` is part of, if any, and its other files.
pub(super) fn gather<'a>(main: &'a Placed, files: &'a [Placed]) -> Option<(Program, Vec<&'a Placed>)> {
    let (marker, project) = marker(main, files)?;
    let root = split(&marker.inner).0;
    let mut uploads: Vec<&Placed> = files.iter().filter(|file| file.above == main.above).collect();
    // Of two uploads of one name, the later is kept.
    uploads.sort_by_key(|file| (std::ptr::eq(*file, main), file.serial));
    let parts: BTreeMap<&str, &Placed> =
        uploads.into_iter().filter_map(|file| Some((file.inner.strip_prefix(root)?, file))).collect();
    let blobs = parts.iter().filter_map(|(path, file)| Some(((*path).to_owned(), file.entry.blob()?.clone())));
    let blobs = blobs.filter(|(_, blob)| judge_engine::is_project_file(blob)).collect();
    let program = Program::sorted(main.entry.language()?, blobs, vec![main.inner[root.len()..].into()], Some(project));
    Some((program, parts.into_values().filter(|file| !std::ptr::eq(*file, main)).collect()))
}

/// No larger file is a student's own work.
const LARGEST_PART: u64 = 4 << 20;
/// A larger build file is a lock file or a framework. The teacher's counts in any case.
const LARGEST_SETTING: u64 = 16 << 10;

/// All that came with `main`, and is nearer to it than to another program. The engine finds each file's place.
pub(super) fn gather_all<'a>(
    main: &'a Placed,
    files: &'a [Placed],
    rivals: &[&Placed],
) -> Option<(Program, Vec<&'a Placed>)> {
    let is_ours = |file: &&Placed| {
        let is_nearest =
            rivals.iter().all(|rival| !std::ptr::eq(*rival, *file) && nearness(file, rival) <= nearness(file, main));
        file.above == main.above && is_nearest
    };
    let is_worth_keeping = |file: &&Placed| {
        let largest = if is_test_setting(&file.inner) { LARGEST_SETTING } else { LARGEST_PART };
        let is_compiled =
            known(|lore| lore.compiled_extensions).any(|ending| file.inner.ends_with(&format!(".{ending}")));
        let is_kept =
            |blob: &Blob| blob.len() <= largest && !is_compiled && !blob.head(4).is_ok_and(|head| *head == *b"\x7fELF");
        std::ptr::eq(*file, main) || file.entry.blob().is_some_and(is_kept)
    };
    let mut uploads: Vec<&Placed> = files.iter().filter(is_ours).filter(is_worth_keeping).collect();
    // Of two uploads of one name, the later is kept.
    uploads.sort_by_key(|file| (std::ptr::eq(*file, main), file.serial));
    let parts: BTreeMap<&str, &Placed> = uploads.into_iter().map(|file| (file.inner.as_str(), file)).collect();
    let blobs =
        parts.iter().filter_map(|(path, file)| Some(((*path).to_owned(), file.entry.blob()?.clone()))).collect();
    let program = Program::sorted(main.entry.language()?, blobs, vec![main.inner.clone()], Some(Project::Tested));
    Some((program, parts.into_values().filter(|file| !std::ptr::eq(*file, main)).collect()))
}
