//! Gathers the files that make one program with its main file.

use std::collections::BTreeMap;

use judge_languages::Classes;
use judge_languages::is_header;
use judge_problem::HandedIn;
use judge_syntax::Import;

use super::placed::Placed;
use crate::program::Program;

fn name(file: &Placed) -> &str {
    file.inner.rsplit('/').next().unwrap_or(&file.inner)
}

/// For a file of a language whose programs are classes.
fn classes_of(file: &Placed) -> Option<&'static Classes> {
    file.entry.language()?.classes()
}

/// Whether one file imports, includes or calls into another.
pub(super) fn uses(user: &Placed, other: &Placed) -> bool {
    if user.entry.language().map(|language| &language.name) != other.entry.language().map(|language| &language.name) {
        return false;
    }
    let users_names = user.entry.names();
    if classes_of(other).is_some() {
        let mut offered = other.entry.names().declared.difference(&users_names.declared);
        return offered.any(|name| name != "main" && users_names.words.contains(name));
    }
    let stem = name(other).rsplit_once('.').map_or(name(other), |(stem, _)| stem);
    users_names.imports.iter().any(|import| match import {
        Import::Header { name: path, quoted } => *quoted && path.rsplit(['/', '\\']).next() == Some(name(other)),
        Import::Module(path) => path.split('/').any(|part| part == stem || part == name(other)),
    })
}

/// How many folders two files share.
pub(super) fn nearness(a: &Placed, b: &Placed) -> usize {
    let folders = |file| Placed::folders(file);
    folders(a).zip(folders(b)).take_while(|(a, b)| a == b).count()
}

impl Placed {
    fn folders(&self) -> impl Iterator<Item = &str> {
        self.inner.rsplit_once('/').into_iter().flat_map(|(folders, _)| folders.split('/'))
    }
}

/// The sources in another language that define what some files' headers declare. The build may link them in.
fn in_sister_language<'a>(linked: &[&Placed], others: impl Iterator<Item = &'a Placed>) -> Vec<&'a Placed> {
    let stem = |path: &str| std::path::Path::new(path).file_stem().map(std::ffi::OsStr::to_owned);
    let has_headers = |file: &Placed| file.entry.language().is_some_and(|language| language.headers().is_some());
    let is_declared = |file: &Placed| {
        let mut imports = linked.iter().flat_map(|user| &user.entry.names().imports);
        imports.any(|import| matches!(import, Import::Header { name, quoted: true } if stem(name) == stem(&file.inner)))
    };
    let is_linked = |file: &Placed| linked.iter().any(|other| stem(&other.inner) == stem(&file.inner));
    others.filter(|file| has_headers(file) && !file.entry.starts() && !is_linked(file) && is_declared(file)).collect()
}

/// How many of the `shared` folders at the start of the paths can be dropped. The teacher's code names a file by its
/// package, or as being in `src`, so those folders stay.
fn above_packages(mut shared: usize, main: &Placed, used: &[&Placed], package_marker: Option<&str>) -> usize {
    let folders: Vec<&str> = main.folders().collect();
    let is_package = |depth: usize| {
        let marker = package_marker.map(|marker| folders[..depth].join("/") + marker);
        folders[depth - 1] == "src" || used.iter().any(|file| Some(&file.inner) == marker.as_ref())
    };
    while shared > 0 && is_package(shared) {
        shared -= 1;
    }
    shared
}

/// The program that starts in `main`, and its other files. `rivals` are the student's other programs.
pub(super) fn gather<'a>(
    main: &'a Placed,
    files: &'a [Placed],
    rivals: &[&Placed],
    handed_in: &HandedIn,
) -> Option<(Program, Vec<&'a Placed>)> {
    if matches!(handed_in, HandedIn::Project) {
        return super::project::gather_all(main, files, rivals);
    }
    if let Some(project) = super::project::gather(main, files) {
        return Some(project);
    }
    let language = main.entry.language()?;
    let classes = language.classes();
    let package_marker = language.modules().map(|modules| format!("/{}", modules.package_marker));
    let fits = |file: &&Placed| match file.entry.language() {
        Some(other) => other.name == language.name && language.settings.extensions.is_some(),
        None if is_header(&file.inner) => language.headers().is_some(),
        None => package_marker.as_ref().is_some_and(|marker| file.inner.ends_with(marker)),
    };
    let is_ours = |file: &&Placed| {
        file.above == main.above
            && file.inner != main.inner
            && rivals.iter().all(|rival| !std::ptr::eq(*rival, *file) && nearness(file, rival) <= nearness(file, main))
    };
    // Of two uploads of one name, the later is kept.
    let mut by_path: BTreeMap<&str, &Placed> = BTreeMap::new();
    for file in files.iter().filter(fits).filter(is_ours) {
        by_path
            .entry(&file.inner)
            .and_modify(|known| *known = std::cmp::max_by_key(*known, file, |file| file.serial))
            .or_insert(file);
    }
    let mut spare: Vec<&Placed> = by_path.into_values().collect();
    let mut used: Vec<&Placed> = vec![main];
    for at in 0.. {
        let Some(&user) = used.get(at) else { break };

        used.extend(spare.extract_if(.., |file| file.entry.language().is_some() && uses(user, file)));
    }
    if handed_in.is_called()
        && let Some(classes) = classes
    {
        let is_test = |file: &Placed| file.entry.names().words.contains(classes.test_word);
        used.extend(
            spare.extract_if(.., |file| {
                !is_test(file) && (matches!(handed_in, HandedIn::Library) || !file.entry.starts())
            }),
        );
    }
    // Among classes, what is not used is left out, as it may be a unit test that needs a library. Elsewhere a
    // file that is named by another is found through it, and the rest are linked in.
    let linked: Vec<&Placed> = if classes.is_some() {
        used.clone()
    } else if language.compiles_all() {
        let parts = spare.iter().copied().filter(|file| file.entry.language().is_some() && !file.entry.starts());
        [main].into_iter().chain(parts).collect()
    } else {
        vec![main]
    };
    let may_be_imported = handed_in.is_called() && !language.compiles_all();
    used.extend(spare.into_iter().filter(|file| classes.is_none() && (may_be_imported || !file.entry.starts())));
    used.extend(in_sister_language(&linked, files.iter().filter(is_ours)));
    let mut shared = used.iter().map(|file| nearness(file, main)).min().unwrap_or(0);
    if may_be_imported {
        shared = above_packages(shared, main, &used, package_marker.as_deref());
    }
    let staged = |file: &&Placed| file.inner.split('/').skip(shared).collect::<Vec<&str>>().join("/");
    let blobs = used.iter().filter_map(|file| Some((staged(file), file.entry.blob()?.clone()))).collect();
    let program = Program::sorted(language, blobs, linked.iter().map(staged).collect(), None);
    Some((program, used.split_off(1)))
}
