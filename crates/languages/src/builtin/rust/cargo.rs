//! Runs Cargo on a manifest that is trusted: that of a problem's own program or tests, or that of the allowed crates.
//!
//! Dependencies are fetched outside any box, and the build's box can read the workspace's packages.

use std::path::{Path, PathBuf};

use judge_model::{Blob, Error, Key};
use judge_sandbox::host;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Compiled, Job, Workshop};

pub(super) const MANIFEST: &str = "Cargo.toml";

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

    pub(super) fn direct_dependencies(&self) -> Vec<DirectDependency> {
        let is_library =
            |target: &&Target| target.kind.iter().any(|kind| kind.ends_with("lib") || kind == "proc-macro");
        let describe = |Dependency { name, pkg }: &Dependency| {
            let library = self.packages.iter().find(|package| package.id == *pkg)?.targets.iter().find(is_library)?;
            Some(DirectDependency { name: name.clone(), package: pkg.clone(), library: library.name.replace('-', "_") })
        };
        let root = self.resolve.nodes.iter().filter(|node| Some(&node.id) == self.resolve.root.as_ref());
        root.flat_map(|node| &node.deps).filter_map(describe).collect()
    }
}

pub(super) struct DirectDependency {
    /// What code calls it.
    pub(super) name: String,
    /// Its package's id.
    pub(super) package: String,
    /// Its library's own name.
    pub(super) library: String,
}

pub(super) struct Cargo<'a> {
    pub(super) program: PathBuf,
    workshop: &'a dyn Workshop,
}

impl<'a> Cargo<'a> {
    pub(super) fn new(workshop: &'a dyn Workshop) -> Result<Self, Error> {
        let missing = || Error::machine("`cargo` is not on the PATH. Install it with rustup".into());
        Ok(Self { program: workshop.find_program("cargo").ok_or_else(missing)?, workshop })
    }

    /// This downloads any dependencies, and runs none of their code. The inner error is Cargo's message.
    pub(super) fn metadata<M: DeserializeOwned>(&self, manifest: &Path) -> Result<Result<M, String>, Error> {
        let target = format!("--filter-platform={}", host::rust_target());
        let place = format!("--manifest-path={}", manifest.display());
        let said =
            self.workshop.ask(&self.program, &["metadata".into(), "--format-version=1".into(), target, place])?;
        Ok(said.and_then(|text| serde_json::from_str(&text).map_err(|error| error.to_string())))
    }

    /// What a box must be able to read, and its environment, for Cargo to find the crates that it has fetched.
    pub(super) fn needs(&self) -> (Vec<PathBuf>, Vec<String>) {
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo"))).unwrap_or_default();
        let parts = ["registry", "git", "config.toml"].map(|part| home.join(part));
        let readable = parts.into_iter().filter(|part| part.exists()).chain([self.program.clone()]).collect();
        (readable, vec![format!("CARGO_HOME={}", home.display())])
    }

    /// Builds into `target/release` in the workspace.
    pub(super) fn build(
        &self,
        manifest: &Path,
        metadata: &Metadata,
        arguments: &[String],
        workspace: &Path,
    ) -> Result<Compiled, Error> {
        let (mut readable, environment) = self.needs();
        let local = metadata.local_folders().map(PathBuf::from).chain(metadata.root_files());
        readable.extend(local.filter(|path| !path.starts_with(workspace)));

        let mut command = vec![self.program.to_string_lossy().into_owned()];
        command.extend(["build", "--release", "--offline", "--quiet", "--target-dir=target"].map(String::from));
        command.extend_from_slice(arguments);
        command.push(format!("--manifest-path={}", manifest.display()));
        self.workshop.run(Job { command, workspace, readable, environment })
    }
}

pub(super) fn build_package(workshop: &dyn Workshop, folder: &Path) -> Result<Result<PathBuf, String>, Error> {
    let cargo = Cargo::new(workshop)?;
    let manifest = folder.join(MANIFEST).canonicalize().unwrap_or_default();
    let metadata: Metadata = match cargo.metadata(&manifest)? {
        Ok(metadata) => metadata,
        Err(message) => return Ok(Err(message)),
    };
    let Some(binary) = metadata.packages.iter().find(|package| package.manifest_path == manifest).and_then(only_binary)
    else {
        return Ok(Err("its package must have one binary, or name one as `default-run`".into()));
    };

    let mut key = Key::default().with(manifest.as_os_str().as_encoded_bytes());
    for file in metadata.root_files() {
        key = key.with(Blob::from_file(&file)?.hash()?);
    }
    for local in metadata.local_folders() {
        for (name, file) in workshop.read_folder(local)? {
            key = key.with(name).with(file.hash()?);
        }
    }
    let make = |kept: &Path| {
        let workspace = workshop.new_workspace()?;
        match cargo.build(&manifest, &metadata, &[format!("--bin={binary}")], workspace.path())? {
            Compiled::Done => {
                workshop.copy(&workspace.path().join("target/release").join(binary), &kept.join("main"))?;
                Ok(Ok(Vec::new()))
            }
            Compiled::Failed(error) if error.at_limit => Err(Error::problem(format!(
                "{}: {}. Build it yourself, and name the executable",
                folder.display(),
                error.message
            ))),
            Compiled::Failed(error) => Ok(Err(error)),
        }
    };
    Ok(workshop.kept("builds", key, &make)?.map(|kept| kept.folder.join("main")).map_err(|error| error.message))
}

fn only_binary(package: &Package) -> Option<&str> {
    let mut binaries = package.targets.iter().filter(|target| target.kind.iter().any(|kind| kind == "bin"));
    package
        .default_run
        .as_deref()
        .or_else(|| binaries.next().filter(|_| binaries.next().is_none()).map(|target| target.name.as_str()))
}
