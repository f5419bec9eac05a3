//! Builds a Cargo folder. Its box can read the workspace's packages, so this is only for programs
//! that may know the answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_model::{Blob, Error};
use judge_sandbox::host;
use serde::Deserialize;

use super::compiler::Compiled;
use crate::build::installing::LARGEST_OUTPUT;
use crate::cache::write_public;
use crate::toolchain::{ask, find_program};
use crate::{Engine, Source};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
    /// `None` for a package in a local folder.
    source: Option<String>,
    default_run: Option<String>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

/// The executable, or the compiler's message.
pub(super) fn build_cargo(engine: &Engine, folder: &Path) -> Result<Result<Source, String>, Error> {
    let rust = engine.languages.named("rust")?;
    let tools = engine.toolchains.of(&rust)?;
    let cargo = find_program("cargo", tools.compiler.as_deref().and_then(Path::parent));
    let cargo = cargo.ok_or_else(|| Error::machine("`cargo` is not on the PATH. Install it with rustup".into()))?;
    let manifest = folder.join("Cargo.toml").canonicalize().unwrap_or_default();
    let locate = ["--manifest-path".to_owned(), manifest.to_string_lossy().into_owned()];
    // This downloads any dependencies, and runs none of their code.
    let target = format!("--filter-platform={}", host::rust_target());
    let described = ask(
        &cargo,
        &[&["metadata".into(), "--format-version=1".into(), target], &locate[..]].concat(),
        Vec::new(),
        &engine.context.cancel,
    );
    engine.context.cancel.check()?;
    let metadata: Metadata =
        match described.and_then(|text| serde_json::from_str(&text).map_err(|error| error.to_string())) {
            Ok(metadata) => metadata,
            Err(message) => return Ok(Err(message)),
        };
    let Some(binary) = metadata.packages.iter().find(|package| package.manifest_path == manifest).and_then(only_binary)
    else {
        return Ok(Err("its package must have one binary, or name one as `default-run`".into()));
    };
    let home = std::env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")))
        .unwrap_or_default();
    let local: Vec<&Path> = metadata
        .packages
        .iter()
        .filter(|package| package.source.is_none())
        .filter_map(|package| package.manifest_path.parent())
        .collect();
    let mut key = tools.key().with(engine.build_id).with(&locate[1]);
    let roots = ["Cargo.toml", "Cargo.lock"].map(|name| metadata.workspace_root.join(name));
    for file in roots.iter().filter(|file| file.is_file()) {
        key = key.with(Blob::from_file(file)?.hash()?);
    }
    for (name, blob) in
        local.iter().map(|folder| judge_problem::read_folder(folder)).collect::<Result<Vec<_>, _>>()?.iter().flatten()
    {
        key = key.with(name).with(blob.hash()?);
    }
    let built = engine.cache.try_entry("builds", &key.name(), |made| {
        let shared =
            ["registry", "git", "config.toml"].map(|part| home.join(part)).into_iter().filter(|part| part.exists());
        let readable = tools
            .readable
            .iter()
            .cloned()
            .chain(shared)
            .chain(local.iter().map(PathBuf::from))
            .chain(roots.iter().filter(|file| file.is_file()).cloned())
            .chain([cargo.clone()]);
        let options =
            ["build", "--release", "--offline", "--quiet", "--target-dir=target", "--bin", binary].map(String::from);
        let command = [&[cargo.to_string_lossy().into_owned()], &options[..], &locate[..]].concat();
        let workspace = engine.cache.temporary()?;
        match engine.compiler.compile(
            command,
            &rust,
            &tools,
            readable.collect(),
            workspace.path(),
            &[format!("CARGO_HOME={}", home.display())],
        )? {
            Compiled::Done => {
                let program =
                    judge_files::read_limited(&workspace.path().join("target/release").join(binary), LARGEST_OUTPUT)?;
                write_public(&made.join("main"), &program).map(Ok)
            }
            Compiled::Failed(error) if error.at_limit => Err(Error::problem(format!(
                "{}: {}. Build it yourself, and name the executable",
                folder.display(),
                error.message
            ))),
            Compiled::Failed(error) => Ok(Err(error.message)),
        }
    })?;
    let built = match built {
        Ok(entry) => entry.folder,
        Err(message) => return Ok(Err(message)),
    };
    let files = BTreeMap::from([("main".to_owned(), engine.cache.hold(&built.join("main"))?)]);
    Source::of_files(&folder.to_string_lossy(), engine.languages.named("executable")?, files, vec!["main".into()])
        .map(Ok)
}

fn only_binary(package: &Package) -> Option<&str> {
    let mut binaries = package.targets.iter().filter(|target| target.kind.iter().any(|kind| kind == "bin"));
    package
        .default_run
        .as_deref()
        .or_else(|| binaries.next().filter(|_| binaries.next().is_none()).map(|target| target.name.as_str()))
}
