//! A backup is a folder with a copy of the ledger, and of the teacher's files that lie beside it.

use std::fs;
use std::path::{Path, PathBuf};

use judge_model::{Context, Error, Located, UsageError, lock};
use rusqlite::Connection;

use super::{Ledger, Locks, Opener, connect, failure, migrations};
use crate::folder::{ACCESS_FILE, OVERRIDES, RUBRIC_FOLDER, TEACHER_FILE};
use crate::remembered::Remembered;

/// What a restore brings back besides the ledger and the rubric's sheets.
const SETTINGS: [&str; 2] = [OVERRIDES, Remembered::FILE];
/// These are brought back only where they are gone, since people have the newest links.
const LINKS: [&str; 2] = [ACCESS_FILE, TEACHER_FILE];

/// It is the ledger as it was at one moment, whoever is writing meanwhile.
pub(super) fn copy(connection: &Connection, from: &Path, to: &Path) -> Result<(), Error> {
    let done = connection.execute("VACUUM INTO CAST(?1 AS TEXT)", [to.as_os_str().as_encoded_bytes()]);
    done.map_err(|error| failure(from, &error))?;
    Ok(fs::File::open(to).and_then(|file| file.sync_all()).at("write", to)?)
}

/// The sheets and the settings that a folder has, by their paths within it.
fn teachers_files(folder: &Path) -> Vec<PathBuf> {
    let sheets = fs::read_dir(folder.join(RUBRIC_FOLDER)).into_iter().flatten().flatten();
    let sheets = sheets.map(|sheet| Path::new(RUBRIC_FOLDER).join(sheet.file_name()));
    sheets.chain(SETTINGS.map(PathBuf::from)).filter(|file| folder.join(file).is_file()).collect()
}

fn copy_file(from: &Path, to: &Path, file: &Path) -> Result<(), UsageError> {
    let target = to.join(file);
    fs::create_dir_all(judge_files::folder_of(&target)).at("create", to)?;
    Ok(fs::copy(from.join(file), &target).map(drop).at("write", &target)?)
}

/// A path in a folder that nothing has yet, named for the time.
fn dated(folder: &Path, prefix: &str) -> PathBuf {
    let name = format!("{prefix}{}", jiff::Timestamp::now().strftime("%Y-%m-%dT%H%M%SZ"));
    let names = [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
    names.map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// Makes a new backup of the course in `out` within the folder `shelf`, and returns its path. It appears whole or not at all.
pub fn back_up(out: &Path, shelf: &Path, context: &Context) -> Result<PathBuf, Error> {
    let ledger = Ledger::open(out, Opener::Command, context)?;
    fs::create_dir_all(shelf).at("create", shelf).map_err(UsageError::from)?;
    // It is readable by its owner only, as it has the students' links.
    let unfinished = tempfile::Builder::new().prefix(judge_files::UNFINISHED).tempdir_in(shelf);
    let unfinished = unfinished.at("write in", shelf).map_err(UsageError::from)?;
    judge_sandbox::host::make_private(unfinished.path()).at("write in", shelf)?;
    // A link that is made meanwhile is then in the ledger and not in the file, which does no harm.
    let links = LINKS.map(PathBuf::from).into_iter().filter(|file| out.join(file).is_file());
    for file in links.chain(teachers_files(out)) {
        copy_file(out, unfinished.path(), &file)?;
    }
    copy(&lock(&ledger.writer), &ledger.path, &unfinished.path().join(Ledger::FILE))?;
    let backup = dated(shelf, "");
    fs::rename(unfinished.path(), &backup).at("write", &backup)?;
    Ok(backup)
}

/// Puts a backup, or a bare copy of a ledger, in the place of the course in `out`. What was there is moved to a folder
/// within it, which is returned.
pub fn restore(backup: &Path, out: &Path, context: &Context) -> Result<Option<PathBuf>, Error> {
    let source = if backup.is_dir() { backup.join(Ledger::FILE) } else { backup.into() };
    if !source.is_file() {
        let remedy = "Give one of the dated folders that `judge backup` made";
        return Err(Error::usage("file", format!("{} is no backup. {remedy}", backup.display())));
    }
    let connection = connect(&source)?;
    migrations::check_identity(&connection, &source)?;
    judge_sandbox::host::create_private_folder(out).at("create", out).map_err(UsageError::from)?;
    let locks = Locks::take(out, Opener::Command, context)?;
    if locks.is_served {
        return Err(Error::usage("usage", format!("a server is using {}. Stop it first", out.display())));
    }
    let staging = tempfile::Builder::new().prefix(judge_files::UNFINISHED).tempdir_in(out).at("write in", out)?;
    copy(&connection, &source, &staging.path().join(Ledger::FILE))?;
    drop(connection);

    let ledgers = ["", "-wal", "-shm"].map(|ending| PathBuf::from(format!("{}{ending}", Ledger::FILE)));
    let mut replaced = Vec::from_iter(ledgers.into_iter().filter(|file| out.join(file).is_file()));
    if backup.is_dir() {
        replaced.extend(teachers_files(out));
    }
    let aside = dated(out, "before-restore-");
    replaced.iter().try_for_each(|file| copy_file(out, &aside, file))?;
    for file in &replaced {
        fs::remove_file(out.join(file)).at("remove", out.join(file))?;
    }
    let is_gone = |file: &PathBuf| backup.join(file).is_file() && !out.join(file).exists();
    for file in LINKS.map(PathBuf::from).into_iter().filter(is_gone).chain(teachers_files(backup)) {
        copy_file(backup, out, &file)?;
    }
    fs::rename(staging.path().join(Ledger::FILE), out.join(Ledger::FILE)).at("write in", out)?;
    Ok((!replaced.is_empty()).then_some(aside))
}
