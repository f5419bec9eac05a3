//! Runs Cargo on a manifest that is trusted: that of one of a problem's own programs, or that of the allowed crates.
//!
//! Dependencies are fetched outside any box, and the build's box can read the workspace's packages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_model::{Blob, Error};
use judge_sandbox::host;
use serde::Deserialize;

use super::compiler::Compiled;
use crate::build::installing::LARGEST_OUTPUT;
use crate::cache::write_public;
use crate::toolchain::{ask, find_program};
use crate::{Compiler, Engine, Language, Source, Toolchain};

#[derive(Deserialize)]
pub(super) struct Metadata {
    packages: Vec<Package>,
    workspace_root: PathBuf,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Resolve {
    root: Option<String>,
    nodes: Vec<Resolved>,
}

#[derive(Deserialize)]
struct Resolved {
    id: String,
    deps: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    pkg: String,
}

#[derive(Deserialize)]
struct Package {
    id: String,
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

impl Metadata {
    fn local_folders(&self) -> impl Iterator<Item = &Path> {
        self.packages
            .iter()
            .filter(|package| package.source.is_none())
            .filter_map(|package| package.manifest_path.parent())
    }

    fn root_files(&self) -> impl Iterator<Item = PathBuf> {
        ["Cargo.toml", "Cargo.lock"]
            .map(|name| self.workspace_root.join(name))
            .into_iter()
            .filter(|file| file.is_file())
    }

    /// For each: what code calls it, its package's id, and its library's own name.
    pub(super) fn direct_dependencies(&self) -> Vec<(String, String, String)> {
        let root = self.resolve.nodes.iter().filter(|node| Some(&node.id) == self.resolve.root.as_ref());
        let describe = |Dependency { name, pkg }: &Dependency| {
            let targets = &self.packages.iter().find(|package| package.id == *pkg)?.targets;
            let library = targets
                .iter()
                .find(|target| target.kind.iter().any(|kind| kind.ends_with("lib") || kind == "proc-macro"))?;
            Some((name.clone(), pkg.clone(), library.name.replace('-', "_")))
        };
        root.flat_map(|node| &node.deps).filter_map(describe).collect()
    }
}

pub(super) struct Cargo<'a> {
    program: PathBuf,
    compiler: &'a Compiler,
    rust: &'a Language,
    tools: &'a Toolchain,
}

impl<'a> Cargo<'a> {
    pub(super) fn new(compiler: &'a Compiler, rust: &'a Language, tools: &'a Toolchain) -> Result<Self, Error> {
        let program = find_program("cargo", tools.compiler.as_deref().and_then(Path::parent));
        let program =
            program.ok_or_else(|| Error::machine("`cargo` is not on the PATH. Install it with rustup".into()))?;
        Ok(Self { program, compiler, rust, tools })
    }

    /// This downloads any dependencies, and runs none of their code. The inner error is Cargo's message.
    pub(super) fn metadata(&self, manifest: &Path) -> Result<Result<Metadata, String>, Error> {
        let target = format!("--filter-platform={}", host::rust_target());
        let locate = format!("--manifest-path={}", manifest.display());
        let cancel = &self.compiler.context.cancel;
        let described =
            ask(&self.program, &["metadata".into(), "--format-version=1".into(), target, locate], Vec::new(), cancel);
        cancel
            .check()
            .map(|()| described.and_then(|text| serde_json::from_str(&text).map_err(|error| error.to_string())))
    }

    /// Builds into `target/release` in the workspace.
    pub(super) fn build(
        &self,
        manifest: &Path,
        metadata: &Metadata,
        arguments: &[String],
        workspace: &Path,
    ) -> Result<Compiled, Error> {
        let home = std::env::var_os("CARGO_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(std::env::home_dir()?.join(".cargo")))
            .unwrap_or_default();
        let shared =
            ["registry", "git", "config.toml"].map(|part| home.join(part)).into_iter().filter(|part| part.exists());
        let own = metadata
            .local_folders()
            .map(PathBuf::from)
            .chain(metadata.root_files())
            .filter(|path| !path.starts_with(workspace));
        let readable =
            self.tools.readable.iter().cloned().chain(shared).chain(own).chain([self.program.clone()]).collect();
        let options = ["build", "--release", "--offline", "--quiet", "--target-dir=target"].map(String::from);
        let program = self.program.to_string_lossy().into_owned();
        let locate = format!("--manifest-path={}", manifest.display());
        let command = [&[program], &options[..], arguments, &[locate]].concat();
        self.compiler.compile(
            command,
            self.rust,
            self.tools,
            readable,
            workspace,
            &[format!("CARGO_HOME={}", home.display())],
        )
    }
}

/// The executable of a Cargo folder, or the compiler's message.
pub(super) fn build_cargo(engine: &Engine, folder: &Path) -> Result<Result<Source, String>, Error> {
    let rust = engine.languages.named("rust")?;
    let tools = engine.toolchains.of(&rust)?;
    let cargo = Cargo::new(&engine.compiler, &rust, &tools)?;
    let manifest = folder.join("Cargo.toml").canonicalize().unwrap_or_default();
    let metadata = match cargo.metadata(&manifest)? {
        Ok(metadata) => metadata,
        Err(message) => return Ok(Err(message)),
    };
    let Some(binary) = metadata.packages.iter().find(|package| package.manifest_path == manifest).and_then(only_binary)
    else {
        return Ok(Err("its package must have one binary, or name one as `default-run`".into()));
    };
    let mut key = tools.key().with(engine.build_id).with(manifest.as_os_str().as_encoded_bytes());
    for file in metadata.root_files() {
        key = key.with(Blob::from_file(&file)?.hash()?);
    }
    for (name, blob) in
        metadata.local_folders().map(judge_problem::read_folder).collect::<Result<Vec<_>, _>>()?.iter().flatten()
    {
        key = key.with(name).with(blob.hash()?);
    }
    let built = engine.cache.try_entry("builds", &key.name(), |made| {
        let workspace = engine.cache.temporary()?;
        match cargo.build(&manifest, &metadata, &[format!("--bin={binary}")], workspace.path())? {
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
