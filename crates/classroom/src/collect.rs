//! Finds the submissions in a folder: one for each file or subfolder, and for each problem that it names.

use std::collections::BTreeMap;
use std::path::Path;

use judge_engine::{Error, Languages, Source};
use judge_files::{Blob, FileError, Located, decode, natural_order, path_text};
use walkdir::WalkDir;

const DEEPEST: usize = 16;
const MOST_FILES: usize = 200_000;
const HEADERS: [&str; 6] = ["h", "hpp", "hh", "hxx", "inc", "ipp"];
/// Folders that editors, build tools and archivers leave behind.
const LITTER: [&str; 7] =
    ["__MACOSX", "__pycache__", "node_modules", "target", "cmake-build-debug", "CMakeFiles", "venv"];

pub struct Submission {
    pub student: String,
    /// Its main file, from the class's folder.
    pub file: String,
    pub problem: String,
    /// Or why what was handed in is no program.
    pub source: Result<Source, String>,
}

/// A file that was not graded.
pub struct Skipped {
    pub file: String,
    pub reason: String,
}

pub struct Class {
    pub submissions: Vec<Submission>,
    pub skipped: Vec<Skipped>,
}

type Files = BTreeMap<String, Blob>;

fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || LITTER.contains(&name)
        || ["Thumbs.db", "desktop.ini"].contains(&name)
}

/// `problem_of` names the problem that a path within the class is for. `out` is where grades go.
pub fn collect(
    folder: &Path,
    out: &Path,
    languages: &Languages,
    problem_of: &dyn Fn(&str) -> Option<String>,
) -> Result<Class, Error> {
    let mut class = Class { submissions: Vec::new(), skipped: Vec::new() };
    let mut handed_in: BTreeMap<(String, String), Files> = BTreeMap::new();
    for (path, blob) in read(folder, out, &mut class.skipped).map_err(judge_problem::Error::from)? {
        let in_folder = path.split_once('/').map(|(student, _)| student);
        let is_program = Source::language_of(&path, &blob.head(64 << 10)?, languages);
        match (problem_of(&path), is_program) {
            (_, Err(why)) if in_folder.is_none() && languages.of_file(&path).is_none() => {
                class.skip(&path, why.to_string().trim_start_matches(&path).trim())
            }
            (None, _) => class.skip(&path, "names no problem. Put the problem's name in its path, or give -p"),
            (Some(problem), _) => {
                // Two files of one student's name stay apart, since neither is known to be the one meant.
                let owner = in_folder.map_or_else(|| path.clone(), |student| format!("{student}/"));
                handed_in.entry((owner, problem)).or_default().insert(path, blob);
            }
        }
    }
    for ((owner, problem), files) in handed_in {
        let student = owner.strip_suffix('/').or_else(|| Some(owner.rsplit_once('.')?.0)).unwrap_or(&owner).to_owned();
        let (file, source) = class.program(&owner, files, languages)?;
        class.submissions.push(Submission { student, file, problem, source });
    }
    class.submissions.sort_by(|a, b| natural_order(&a.student, &b.student).then_with(|| a.problem.cmp(&b.problem)));
    Ok(class)
}

fn read(folder: &Path, out: &Path, skipped: &mut Vec<Skipped>) -> Result<Files, FileError> {
    std::fs::read_dir(folder).at("read", folder)?;
    let (mut files, out) = (Files::new(), out.canonicalize().ok());
    let wanted = |entry: &walkdir::DirEntry| {
        let is_out = entry.file_type().is_dir() && entry.path().canonicalize().ok() == out;
        entry.depth() == 0 || !(is_out || is_litter(&entry.file_name().to_string_lossy()))
    };
    for entry in WalkDir::new(folder).max_depth(DEEPEST).into_iter().filter_entry(wanted) {
        let entry = entry.at("read", folder)?;
        let file = path_text(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
        match Blob::from_file_if_regular(entry.path()) {
            _ if entry.file_type().is_dir() => {}
            Ok(Some(blob)) => drop(files.insert(file, blob)),
            // A link could lead to a reference, or to another student's work.
            Ok(None) => {
                skipped.push(Skipped { file, reason: "is a link or a device, and only plain files are read".into() })
            }
            Err(error) => skipped.push(Skipped { file, reason: error.to_string() }),
        }
        if files.len() > MOST_FILES {
            return Err(std::io::Error::other(format!("it holds over {MOST_FILES} files"))).at("grade", folder);
        }
    }
    Ok(files)
}

impl Class {
    fn skip(&mut self, file: &str, reason: &str) {
        self.skipped.push(Skipped { file: file.into(), reason: reason.into() });
    }

    /// The main file among one student's files for one problem, and the program that they make.
    fn program(
        &mut self,
        owner: &str,
        files: Files,
        languages: &Languages,
    ) -> Result<(String, Result<Source, String>), Error> {
        let (mut sources, mut reasons) = (Vec::new(), BTreeMap::new());
        for (path, blob) in &files {
            let head = blob.head(4 << 20)?;
            match Source::language_of(path, &head, languages) {
                Ok(language) => sources.push((path, language.has_entry_point(&decode(&head)), language)),
                Err(why) => drop(reasons.insert(path, why.to_string())),
            }
        }
        // An executable or a script beside real sources is a by-product.
        if sources.iter().any(|(_, _, language)| language.settings.extensions.is_some()) {
            sources.retain(|(_, _, language)| language.settings.extensions.is_some());
        }
        let named_main =
            |path: &str| path.rsplit('/').next().is_some_and(|name| name.to_lowercase().starts_with("main."));
        let mut mains: Vec<_> = sources.iter().filter(|(_, starts, _)| *starts).collect();
        if mains.is_empty() {
            mains = sources.iter().collect();
        }
        if mains.iter().any(|(path, ..)| named_main(path)) {
            mains.retain(|(path, ..)| named_main(path));
        }
        let (main, language) = match mains[..] {
            [] => {
                return Ok((
                    files.keys().next().cloned().unwrap_or_default(),
                    Err(reasons.into_values().collect::<Vec<String>>().join("\n")),
                ));
            }
            [(main, _, language)] => (*main, language),
            _ => {
                let names: Vec<&str> = mains.iter().map(|(path, ..)| path.as_str()).collect();
                return Ok((
                    owner.into(),
                    Err(format!("{AMBIGUOUS}: {}. Keep one, or name it main", names.join(", "))),
                ));
            }
        };
        let compiles_all = language.settings.build.iter().flatten().any(|argument| argument == "{sources}");
        let helpers: Vec<&String> = sources
            .iter()
            .filter(|(path, starts, other)| path != &main && other.name == language.name && !(*starts && compiles_all))
            .map(|(path, ..)| *path)
            .collect();
        let is_header = |path: &str| {
            language.settings.includes == Some(true)
                && path.rsplit_once('.').is_some_and(|(_, extension)| HEADERS.contains(&&*extension.to_lowercase()))
        };
        let inner = |path: &String| path.strip_prefix(owner).filter(|rest| !rest.is_empty()).unwrap_or(path).to_owned();
        let main_text = decode(&files[main].head(4 << 20)?);
        let included = |path: &str| main_text.contains(&format!("{}\"", path.rsplit('/').next().unwrap_or(path)));
        let compiled = [main]
            .into_iter()
            .chain(helpers.iter().copied().filter(|path| compiles_all && !included(path)))
            .map(inner)
            .collect();
        let mut kept = Files::new();
        for (path, blob) in &files {
            if path == main || helpers.contains(&path) || is_header(path) {
                kept.insert(inner(path), blob.clone());
            } else {
                self.skip(path, &format!("is not part of the program in {main}"));
            }
        }
        Ok((main.clone(), Source::of_files(main, language.clone(), kept, compiled).map_err(|why| why.to_string())))
    }
}

const AMBIGUOUS: &str = "several files could be the program";

impl Submission {
    /// Whether it is the judge, rather than the student, that cannot go on.
    pub fn is_ambiguous(&self) -> bool {
        self.source.as_ref().is_err_and(|why| why.starts_with(AMBIGUOUS))
    }
}
