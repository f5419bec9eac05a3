//! Every file of a class, out of its folders and zips.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use judge_engine::{Language, Languages};
use judge_files::{Encoding, Packing, Refusal, Room, decode, name_text, path_text, unpack, unpack_tar};
use judge_languages::is_header;
use judge_languages::{is_in_unknown_language, known};
use judge_model::{Blob, Error, FileError, Located, Skipped, Verdict};
use judge_syntax::{Function, Import, Syntax, Unreadable};
use walkdir::WalkDir;

use crate::output::Output;

/// What a download may unpack to. It bounds what a zip bomb can cost.
const CLASS: Room = Room { files: 200_000, bytes: 4 << 30 };
/// For a zip within the class, together with any zips within it.
const INNER: Room = Room { files: 10_000, bytes: 256 << 20 };
const DEEPEST_ZIP: usize = 3;
const LONGEST_READ: usize = 4 << 20;
/// What systems and archivers leave behind, besides hidden files. Each language knows what its own tools leave.
const LITTER: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];
const OTHER_ARCHIVES: [&str; 7] = ["7z", "rar", "gz", "xz", "bz2", "egg", "alz"];
/// Text that is known to be no program. Any other may be one, in a language that the judge has never heard of.
const DOCUMENTS: &str = "ans csv doc in json log md out rtf text tsv txt";
/// Why a file such as `.gitignore` is not graded. Nobody needs to be warned of that.
pub(crate) const LEFT_BY_TOOL: &str = "was left by a tool";
pub(super) const UNKNOWN_LANGUAGE: &str = "is in a language that is not set up. Add it under [languages] in judge.toml";

#[derive(Clone)]
pub(super) struct Entry {
    /// From the top of the class. A zip stands in it as a folder.
    pub(super) path: String,
    pub(super) modified: Option<i64>,
    /// Found when first needed, since most students hand in one file. Copies of the entry share it.
    names: Arc<OnceLock<Names>>,
    pub(super) kind: Kind,
}

#[derive(Clone)]
pub(super) enum Kind {
    /// `starts` says whether it has an entry point.
    Program { blob: Blob, language: Arc<Language>, starts: bool },
    /// A header, a document or data, and why it is no program.
    Other(Blob, String),
    /// A source in a language that is not set up. A teacher's tests may know what to do with it.
    Foreign(Blob),
    /// Something that may hold a program, with the verdict for one who handed in nothing else.
    Unusable(Verdict, String),
}

/// What a source declares, mentions and imports.
#[derive(Default)]
pub(super) struct Names {
    pub(super) declared: HashSet<String>,
    pub(super) words: HashSet<String>,
    pub(super) imports: Vec<Import>,
    pub(super) functions: Vec<Function>,
}

impl Entry {
    pub(super) fn language(&self) -> Option<&Arc<Language>> {
        if let Kind::Program { language, .. } = &self.kind { Some(language) } else { None }
    }

    pub(super) fn starts(&self) -> bool {
        matches!(self.kind, Kind::Program { starts: true, .. })
    }

    pub(super) fn blob(&self) -> Option<&Blob> {
        match &self.kind {
            Kind::Program { blob, .. } | Kind::Other(blob, _) | Kind::Foreign(blob) => Some(blob),
            Kind::Unusable(..) => None,
        }
    }

    /// The verdict for one who handed in this and no program, with the reason.
    pub(super) fn as_submission(&self, languages: &Languages) -> (Verdict, &str) {
        let is_text = |blob: &Blob| {
            !blob.is_blank()
                && blob.head(8192).is_ok_and(|head| !judge_files::is_binary(&head) && !head.starts_with(b"%PDF"))
        };
        let is_known = || {
            is_among(&extension(&self.path), DOCUMENTS)
                || is_header(&self.path)
                || languages.of_file(&self.path).is_some()
        };
        match &self.kind {
            Kind::Unusable(verdict, why) => (*verdict, why),
            Kind::Foreign(_) => (Verdict::JE, UNKNOWN_LANGUAGE),
            Kind::Other(blob, _) if is_text(blob) && !is_known() => (Verdict::JE, UNKNOWN_LANGUAGE),
            Kind::Other(_, why) => (Verdict::CE, why),
            Kind::Program { .. } => (Verdict::CE, ""),
        }
    }

    /// Has it declare, mention and import nothing, so that it is never parsed.
    pub(super) fn leave_unparsed(&self) {
        self.names.get_or_init(Names::default);
    }

    pub(super) fn text(&self) -> String {
        self.blob().and_then(|blob| blob.head(LONGEST_READ).ok()).map(|bytes| decode(&bytes)).unwrap_or_default()
    }

    pub(super) fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let text = self.text();
            let names = |syntax: Syntax<'_>| -> Result<Names, Unreadable> {
                let words = syntax.words()?;
                let classes = self.language().and_then(|language| language.classes());
                Ok(Names {
                    declared: classes.iter().flat_map(|classes| (classes.declared)(&words)).collect(),
                    words: words.into_iter().collect(),
                    imports: syntax.imports()?,
                    functions: syntax.functions()?,
                })
            };
            let syntax = self.language().and_then(|language| language.syntax(text.as_bytes()));
            syntax.and_then(|syntax| names(syntax).ok()).unwrap_or_default()
        })
    }
}

pub(super) fn extension(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

fn is_among(extension: &str, extensions: &str) -> bool {
    extensions.split(' ').any(|listed| listed == extension)
}

/// When a file was last changed, in seconds since 1970.
fn seconds(file: &std::fs::Metadata) -> Option<i64> {
    Some(file.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs().cast_signed())
}

fn is_litter(name: &str) -> bool {
    let starts = [".", "~$", "cmake-build-", "tempCodeRunnerFile."];
    let mut names = LITTER.iter().chain(known(|lore| lore.caches)).chain(known(|lore| lore.leftovers));
    starts.iter().any(|start| name.starts_with(start)) || name.ends_with('~') || names.any(|litter| *litter == name)
}

/// The start of a path, up to the part that makes it litter.
fn litter(path: &str) -> Option<&str> {
    let mut end = 0;
    path.split('/').find_map(|part| {
        end += part.len() + 1;
        is_litter(part).then(|| &path[..end - 1])
    })
}

pub(super) struct Reader<'a> {
    pub(super) languages: &'a Languages,
    /// Where zips are unpacked.
    pub(super) scratch: &'a Path,
    pub(super) unpacked: usize,
    pub(super) entries: Vec<Entry>,
    pub(super) skipped: Vec<Skipped>,
    /// What the class's own names were taken to be in, if they are not all UTF-8.
    pub(super) encoding: Option<Encoding>,
}

impl Reader<'_> {
    /// `out` is where grades go, which may be within the folder.
    pub(super) fn read(&mut self, class: &Path, out: &Path) -> Result<(), Error> {
        let usage = |error: FileError| Error::from(judge_model::UsageError::from(error));
        if class.metadata().at("read", class).map_err(usage)?.is_dir() {
            return self.folder(class, out).map_err(usage);
        }
        let refuse = |why: String| Error::usage("archive", format!("{} {why}", class.display()));
        if !class.is_file() || extension(&path_text(class)) != "zip" && Blob::from_file(class)?.head(2)?[..] != *b"PK" {
            return Err(refuse(
                "is neither a folder nor a zip. Unpack it first or, for one program, use `judge run`".into(),
            ));
        }
        self.archive(class, Packing::Zip, "", &mut { CLASS }, 0).map_err(|refusal| match refusal {
            Refusal::Disk(error) => error.into(),
            other => refuse(other.to_string()),
        })
    }

    fn folder(&mut self, folder: &Path, out: &Path) -> Result<(), FileError> {
        std::fs::read_dir(folder).at("read", folder)?;
        let out = out.canonicalize().ok();
        let tops: Vec<std::ffi::OsString> = WalkDir::new(folder)
            .min_depth(1)
            .max_depth(3)
            .into_iter()
            .flatten()
            .take(CLASS.files)
            .map(|entry| entry.file_name().into())
            .collect();
        self.encoding = Encoding::of_names(tops.iter().map(|name| name.as_encoded_bytes()));
        let mut walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        while let Some(found) = walk.next() {
            let place = found.as_ref().map_or_else(|error| error.path().unwrap_or(folder), |entry| entry.path());
            let raw = place.strip_prefix(folder).unwrap_or(place);
            let path = self.encoding.map_or_else(
                || path_text(raw),
                |encoding| name_text(raw.as_os_str().as_encoded_bytes(), Some(encoding)),
            );
            match found.map_err(std::io::Error::from).and_then(|entry| Ok((entry.path().symlink_metadata()?, entry))) {
                Err(error) => self.unusable(path, Verdict::JE, format!("cannot be read: {error}")),
                Ok((facts, entry))
                    if litter(&path).is_some()
                        || Output::is_own(entry.path())
                        || facts.is_dir() && entry.path().canonicalize().ok() == out =>
                {
                    if facts.is_dir() {
                        walk.skip_current_dir();
                    }
                    self.pass_over(&path);
                }
                Ok((facts, _)) if facts.is_dir() => {}
                Ok((facts, entry)) if facts.is_file() => self.file(path, entry.path(), seconds(&facts), None, 0),
                // A link could lead to a reference, or to another student's work.
                Ok(_) => {
                    let why = "is a link or a device, and only plain files are read. Put the file itself in its place";
                    self.unusable(path, Verdict::JE, why.into());
                }
            }
            if self.entries.len() > CLASS.files {
                return Err(std::io::Error::other(format!("it holds over {} files", CLASS.files))).at("grade", folder);
            }
        }
        Ok(())
    }

    fn archive(
        &mut self,
        archive: &Path,
        packing: Packing,
        prefix: &str,
        room: &mut Room,
        depth: usize,
    ) -> Result<(), Refusal> {
        // Numbers stand for the names, which need not suit this file system.
        let mut place = |path: &str| -> Option<PathBuf> {
            self.unpacked += 1;
            litter(path).is_none().then(|| self.scratch.join(self.unpacked.to_string()))
        };
        let judge_files::Contents { members, encoding } = match packing {
            Packing::Zip => unpack(archive, *room, &mut place)?,
            Packing::Tar => unpack_tar(archive, *room, &mut place)?,
        };
        if prefix.is_empty() {
            self.encoding = self.encoding.or(encoding);
        }
        let kept = || members.iter().filter(|member| member.unpacked.is_some());
        room.files -= kept().count();
        room.bytes -= kept().map(|member| member.size).sum::<u64>();
        for member in members {
            let path = format!("{prefix}{}", member.path);
            if member.copies > 1 && !member.is_ambiguous {
                let reason = format!("is in the zip {} times, and is graded once", member.copies);
                self.skipped.push(Skipped { file: path.clone(), reason, routine: true });
            }
            match &member.unpacked {
                Some(_) if member.is_ambiguous => {
                    let why = format!(
                        "is the name of {} different files in the zip. Pack it again with the one that counts",
                        member.copies
                    );
                    self.unusable(path, Verdict::JE, why);
                }
                Some(file) => self.file(path, file, member.modified, (depth > 0).then_some(&mut *room), depth),
                None => self.pass_over(&format!("{prefix}{}", litter(&member.path).unwrap_or_default())),
            }
        }
        Ok(())
    }

    fn file(&mut self, path: String, place: &Path, modified: Option<i64>, room: Option<&mut Room>, depth: usize) {
        let extension = extension(&path);
        if let Some((_, packing)) = Packing::of(&path) {
            let unpacked = match depth {
                DEEPEST_ZIP.. => {
                    Err(Refusal::Unsupported(format!("lies more than {DEEPEST_ZIP} zips deep. Unpack it")))
                }
                _ => {
                    let before = self.entries.len();
                    let unpacked =
                        self.archive(place, packing, &format!("{path}/"), room.unwrap_or(&mut { INNER }), depth + 1);
                    unpacked.and_then(|()| {
                        (self.entries.len() > before).then_some(()).ok_or(Refusal::Unsound("is empty".into()))
                    })
                }
            };
            if let Err(refusal) = unpacked {
                let verdict = if matches!(refusal, Refusal::Unsound(_)) { Verdict::CE } else { Verdict::JE };
                self.unusable(path, verdict, refusal.to_string());
            }
            return;
        }
        let kind = self.classify(&path, &extension, place);
        let kind = kind.unwrap_or_else(|error| Kind::Unusable(Verdict::JE, format!("cannot be read: {}", error.cause)));
        self.entries.push(Entry { path, modified, kind, names: Arc::default() });
    }

    fn classify(&self, path: &str, extension: &str, place: &Path) -> Result<Kind, FileError> {
        let blob = Blob::from_file(place)?;
        let why = match self.languages.of_program(path, &blob.head(64 << 10)?) {
            Ok(language) => {
                // Every later look at it is then sure to succeed, whatever becomes of the file.
                let blob =
                    if blob.len() <= LONGEST_READ as u64 { Blob::from_bytes(blob.bytes()?.into_owned()) } else { blob };
                let starts = language.has_entry_point(&decode(&blob.head(LONGEST_READ)?));
                return Ok(Kind::Program { blob, language, starts });
            }
            Err(why) => why.to_string().trim_start_matches(path).trim().to_owned(),
        };
        Ok(match extension {
            _ if OTHER_ARCHIVES.contains(&extension) => Kind::Unusable(
                Verdict::JE,
                "is an archive, and only zip and tar files are read. Pack its files as a zip of the same name".into(),
            ),
            _ if is_in_unknown_language(path, self.languages) => Kind::Foreign(blob),
            _ => Kind::Other(blob, why),
        })
    }

    pub(super) fn unusable(&mut self, path: String, verdict: Verdict, why: String) {
        self.entries.push(Entry { path, modified: None, names: Arc::default(), kind: Kind::Unusable(verdict, why) });
    }

    fn pass_over(&mut self, path: &str) {
        if self.skipped.last().is_none_or(|last| last.file != path) {
            self.skipped.push(Skipped { file: path.into(), reason: LEFT_BY_TOOL.into(), routine: true });
        }
    }
}
