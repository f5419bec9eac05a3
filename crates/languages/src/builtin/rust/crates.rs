//! Submissions that use crates, or come as a Cargo package.
//!
//! Cargo never sees a submission. It builds the crates that the configuration allows, once, and `rustc` is given those.

use std::collections::BTreeMap;
use std::path::Path;

use judge_model::{CompileError, Error, Key};

use super::cargo::{Cargo, MANIFEST, Metadata};
use crate::{Build, Compiled, Job, LanguageSettings, Project, Workshop, first_match};

type Crates = BTreeMap<String, toml::Value>;

pub(super) fn prepare(
    workshop: &dyn Workshop,
    table: &LanguageSettings,
    build: &mut Build<'_>,
) -> Result<Compiled, Error> {
    if let Some(crates) = &table.crates
        && names_any(build, crates)?
    {
        add_crates(workshop, crates, build)?;
    }
    match build.files.get(MANIFEST) {
        Some(manifest) if build.project == Some(Project::Manifest) => {
            follow_manifest(workshop, &String::from_utf8_lossy(&manifest.bytes()?), build)
        }
        _ => Ok(Compiled::Done),
    }
}

fn names_any(build: &Build<'_>, crates: &Crates) -> Result<bool, Error> {
    // A library's name may be the start of its package's, as `ac_library` is of `ac-library-rs`.
    let names: Vec<String> = crates.keys().map(|name| name.trim_end_matches("-rs").replace('-', "_")).collect();
    for (_, file) in build.files.iter().filter(|(path, _)| path.ends_with(".rs")) {
        let text = file.bytes()?;
        if names.iter().any(|name| memchr::memmem::find(&text, name.as_bytes()).is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn cannot_be_built(said: String) -> Error {
    Error::machine(format!(
        "the `crates` of [languages.rust] cannot be built. Check their names and versions, and the network:\n{said}"
    ))
}

fn add_crates(workshop: &dyn Workshop, crates: &Crates, build: &mut Build<'_>) -> Result<(), Error> {
    let dependencies = toml::to_string(&BTreeMap::from([("dependencies", crates)])).unwrap_or_default();
    let manifest = format!(
        "[package]\nname = \"allowed\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n{dependencies}"
    );
    let make = |folder: &Path| build_crates(workshop, &manifest, folder).map(Ok);
    let kept = workshop
        .kept("crates", Key::default().with(&manifest), &make)?
        .map_err(|error| cannot_be_built(error.message))?;
    build.flags.push(format!("-Ldependency={}", kept.folder.display()));
    for (name, file) in kept.notes.iter().filter_map(|note| note.split_once('=')) {
        build.flags.push(format!("--extern={name}={}", kept.folder.join(file).display()));
    }
    build.readable.push(kept.folder);
    Ok(())
}

/// Fills a folder with the libraries, and gives `NAME=FILE` for each that was asked for.
fn build_crates(workshop: &dyn Workshop, manifest: &str, folder: &Path) -> Result<Vec<String>, Error> {
    workshop.status("fetching and compiling the allowed crates, once".into());
    let workspace = workshop.new_workspace()?;
    let cargo = Cargo::new(workshop)?;
    let path = workspace.path().join(MANIFEST);
    workshop.write(&path, manifest.as_bytes())?;
    workshop.write(&path.with_file_name("lib.rs"), b"")?;
    let metadata: Metadata = cargo.metadata(&path)?.map_err(cannot_be_built)?;
    let wanted = metadata.direct_dependencies();
    // Naming a dependency puts its library at the top of the target folder, under a name without a hash.
    let arguments: Vec<String> = wanted.iter().map(|dependency| format!("--package={}", dependency.package)).collect();
    if let Compiled::Failed(error) = cargo.build(&path, &metadata, &arguments, workspace.path())? {
        return Err(cannot_be_built(error.message));
    }

    let built = workspace.path().join("target/release");
    for file in workshop.files_in(&built)? {
        if file.extension().is_some_and(|ending| ending == "rlib" || ending == "so") && !file.starts_with("build") {
            workshop.copy(&built.join(&file), &folder.join(judge_files::file_name(&file)))?;
        }
    }
    let mut notes = Vec::new();
    for dependency in wanted {
        let files = ["rlib", "so"].map(|ending| format!("lib{}.{ending}", dependency.library));
        notes.extend(
            files.iter().find(|file| folder.join(file).exists()).map(|file| format!("{}={file}", dependency.name)),
        );
    }
    Ok(notes)
}

/// Puts a package's edition among the flags, and compiles its library if it has one beside its program.
fn follow_manifest(workshop: &dyn Workshop, manifest: &str, build: &mut Build<'_>) -> Result<Compiled, Error> {
    let manifest: toml::Table = match manifest.parse() {
        Ok(manifest) => manifest,
        Err(error) => return Ok(Compiled::Failed(CompileError::certain(format!("{MANIFEST}: {error}")))),
    };
    let setting = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    if let Some(edition) = setting("package", "edition") {
        build.flags.retain(|flag| !flag.starts_with("--edition="));
        build.flags.push(format!("--edition={edition}"));
    }

    let library = setting("lib", "path").unwrap_or("src/lib.rs");
    let Some(name) = setting("lib", "name").or(setting("package", "name")) else { return Ok(Compiled::Done) };
    if !build.files.contains_key(library) || library == build.main {
        return Ok(Compiled::Done);
    }
    let name = name.replace('-', "_");
    let arguments =
        [&format!("--crate-name={name}"), "--crate-type=rlib", "-o", "libown.rlib", &format!("./{library}")]
            .map(String::from);
    let command = [&[workshop.compiler()], &build.flags[..], build.driver_flags, &arguments].concat();
    build.flags.push(format!("--extern={name}=libown.rlib"));
    workshop.run(Job { command, workspace: build.workspace, readable: build.readable.clone(), environment: Vec::new() })
}

/// What to add to a compiler's message that a crate is missing.
pub(super) fn advice(message: &str, table: &LanguageSettings) -> Option<String> {
    let pattern = r"(?:unlinked crate|can't find crate for|missing crate|undeclared crate or module) `(\w+)`";
    let name = first_match(pattern, message)?;
    let allowed: Vec<&str> = table.crates.iter().flatten().map(|(name, _)| name.as_str()).collect();
    let allowed = if allowed.is_empty() { "none".into() } else { allowed.join(", ") };
    Some(format!(
        "\n\nThe crates that may be used here: {allowed}. To allow `{name}`, add it to `crates` under [languages.rust] in judge.toml."
    ))
}
