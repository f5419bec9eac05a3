//! Finds the headers and modules that a source names. They are copied into the build, so no box
//! sees the folders that they came from, which may hold answers.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use judge_files::{decode, folder_of, path_text};
use judge_languages::{INCLUDED, Wanted};
use judge_model::Blob;

use crate::Language;

/// More than any program needs, and few enough to copy for each build.
const MOST_FILES: usize = 500;
/// How many folders up a header may be.
const HIGHEST: usize = 4;

/// A file whose own requests have yet to be followed.
struct Unread {
    /// Where it lies, and where it goes in the build folder.
    real: PathBuf,
    staged: PathBuf,
    text: String,
}

/// A path without `.` and `..`, unless it leaves its root.
fn normal(path: &Path) -> Option<PathBuf> {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => normal.push(name),
            Component::CurDir => {}
            Component::ParentDir if normal.pop() => {}
            _ => return None,
        }
    }
    Some(normal)
}

/// The files that a text asks for.
fn requests(text: &str, language: &Language) -> Vec<Wanted> {
    let Some(imports) = language.imports() else { return Vec::new() };
    if !imports.keyword.is_some_and(|keyword| text.contains(keyword)) {
        return Vec::new();
    }
    // A file that the parser cannot read is built alone, and its compiler says whatever is wrong with it.
    let found = language.syntax(text.as_bytes()).and_then(|syntax| syntax.imports().ok());
    found.into_iter().flatten().flat_map(imports.files).collect()
}

/// The main file's path in the build folder, and the files that go with it.
pub(super) fn gather(
    path: &Path,
    bytes: &[u8],
    language: &Language,
    include: &[PathBuf],
) -> (String, BTreeMap<String, Blob>) {
    let start: PathBuf = ["up"; HIGHEST].iter().collect::<PathBuf>().join(judge_files::file_name(path));
    let mut files: BTreeMap<PathBuf, Blob> = BTreeMap::new();
    let text = if language.has_sources() { decode(bytes) } else { String::new() };
    let mut queue = vec![Unread { real: path.into(), staged: start.clone(), text }];
    while files.len() < MOST_FILES
        && let Some(Unread { real, staged, text }) = queue.pop()
    {
        for Wanted { path: name, may_be_beside: beside } in requests(&text, language) {
            let near = [(folder_of(&real), folder_of(&staged)), (folder_of(path), folder_of(&start))]
                .into_iter()
                .filter(|_| beside);
            let library = if language.headers().is_some() { Path::new(INCLUDED) } else { folder_of(&start) };
            let places = near.chain(include.iter().map(|folder| (folder.as_path(), library)));
            let mut candidates =
                places.filter_map(|(real, staged)| Some((real.join(&name), normal(&staged.join(&name))?)));
            if let Some((real, staged)) = candidates.find(|(real, _)| real.is_file())
                && staged != start
                && !files.contains_key(&staged)
                && let Ok(bytes) = judge_files::read_limited(&real, super::LARGEST_SOURCE)
            {
                queue.push(Unread { real, staged: staged.clone(), text: decode(&bytes) });
                files.insert(staged, Blob::from_bytes(bytes));
            }
        }
    }
    // The made-up folders are kept only as far as some header needs them.
    let climbed = files.keys().filter(|staged| !staged.starts_with(INCLUDED));
    let spare: PathBuf = climbed
        .fold(folder_of(&start), |shared, staged| {
            shared.ancestors().find(|above| staged.starts_with(above)).unwrap_or(shared)
        })
        .into();
    let short = |staged: &Path| path_text(staged.strip_prefix(&spare).unwrap_or(staged));
    (short(&start), files.into_iter().map(|(staged, blob)| (short(&staged), blob)).collect())
}

/// Adds what the files name and would not find: one of them from another folder or in another
/// letter case, as their author's editor found it, or else a file from `include`.
pub(super) fn complete(
    files: &mut BTreeMap<String, Blob>,
    main: &str,
    language: &Language,
    include: &[PathBuf],
) -> Result<(), judge_model::FileError> {
    if files.len() == 1 && include.is_empty() {
        return Ok(());
    }
    let has_headers = language.headers().is_some();
    let library = if has_headers { Path::new(INCLUDED) } else { Path::new(main).parent().unwrap_or(Path::new("")) };
    let mut queue: Vec<String> = if language.has_sources() { files.keys().cloned().collect() } else { Vec::new() };
    while files.len() < MOST_FILES
        && let Some(path) = queue.pop()
    {
        for Wanted { path: name, may_be_beside: beside } in
            requests(&decode(&files[&path].head(super::LARGEST_SOURCE as usize)?), language)
        {
            let [near, staged] =
                [folder_of(Path::new(&path)), library].map(|folder| Some(path_text(&normal(&folder.join(&name))?)));
            let is_there = |place: &String| files.contains_key(place);
            let Some(staged) = staged.filter(|staged| !is_there(staged) && !near.as_ref().is_some_and(is_there)) else {
                continue;
            };
            let last = |path: &str| path.rsplit('/').next().unwrap_or(path).to_lowercase();
            let namesake = files.iter().find(|(path, _)| has_headers && beside && last(path) == last(&name));
            let shared = || {
                let inner = normal(Path::new(&name))?;
                let read =
                    |folder: &PathBuf| judge_files::read_limited(&folder.join(&inner), super::LARGEST_SOURCE).ok();
                include.iter().find_map(read).map(Blob::from_bytes)
            };
            if let Some(blob) = namesake.map(|(_, blob)| blob.clone()).or_else(shared) {
                files.insert(staged.clone(), blob);
                queue.push(staged);
            }
        }
    }
    Ok(())
}
