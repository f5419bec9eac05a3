//! Runs the `go` command with a cache in which the libraries that a project uses are compiled already.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_model::{Error, Files, Key};
use tempfile::TempDir;

use crate::patterns::all_matches;
use crate::testing::{Work, text_blob};
use crate::{Heard, Job, Workshop, first_match};

const CACHE: &str = ".judge-cache";
/// What most projects and their tests import. It is compiled once for them all.
const USUAL: &str = "bufio bytes container/heap container/list context encoding/json errors fmt io log math math/big \
    math/rand os reflect regexp sort strconv strings sync testing testing/internal/testdeps time unicode";

pub(super) struct Go<'a> {
    workshop: &'a dyn Workshop,
    /// Folders of compiled packages, each adding to those before it.
    layers: Vec<PathBuf>,
    /// The user's downloaded modules.
    modules: PathBuf,
}

impl<'a> Go<'a> {
    pub(super) fn new(workshop: &'a dyn Workshop, work: &Work) -> Result<Self, Error> {
        let mut go = Self { workshop, layers: Vec::new(), modules: PathBuf::new() };
        let manifest = work.starter_text("go.mod");
        if manifest.contains("require") {
            let asked = workshop.ask(workshop.compiler().as_ref(), &["env".into(), "GOMODCACHE".into()])?;
            go.modules = asked.unwrap_or_default().into();
        }
        let empty = Files::from([("go.mod".into(), text_blob("module assignment\n"))]);
        let usual: Vec<&str> = USUAL.split_whitespace().collect();
        let compiled = go.add_layer(Key::default(), &empty, &usual)?;

        let sources: String = work
            .starter
            .keys()
            .filter(|path| path.ends_with(".go") && !path.starts_with("vendor/"))
            .map(|path| work.starter_text(path))
            .collect();
        let module = first_match(r"(?m)^module\s+(\S+)", &manifest).unwrap_or("assignment");
        let imports = all_matches(r#"(?m)^(?:import |\t)(?:[\w.]+ )?"([\w./-]+)"$"#, &sources).into_iter();
        let is_new =
            |package: &&str| !compiled.iter().any(|known| known == package) && !Path::new(package).starts_with(module);
        let more: BTreeSet<&str> = imports.filter(is_new).collect();
        if more.iter().any(|package| package.contains('.')) {
            let is_manifest = |path: &str| path.starts_with("go.") || path.starts_with("vendor/");
            let manifests = work.starter.clone().into_iter().filter(|(path, _)| is_manifest(path)).collect();
            go.add_layer(work.starter_key(is_manifest)?, &manifests, &Vec::from_iter(more))?;
        } else if !more.is_empty() {
            go.add_layer(Key::default(), &empty, &Vec::from_iter(more))?;
        }
        Ok(go)
    }

    /// As in `1.22`.
    pub(super) fn release(&self) -> &str {
        first_match(r"go(\d+\.\d+)", self.workshop.version()).unwrap_or("1.18")
    }

    /// Compiles packages once, and gives the names of all that this took.
    fn add_layer(&mut self, key: Key, files: &Files, packages: &[&str]) -> Result<Vec<String>, Error> {
        let make = |folder: &Path| {
            self.workshop.status("compiling the libraries that the tests use, once".into());
            let workspace = self.workspace(files)?;
            let arguments = [&["list", "-e", "-trimpath", "-export", "-deps"], packages].concat();
            let heard = self.run(&arguments, workspace.path())?;
            let cache = workspace.path().join(CACHE);
            // Those at the top are the tool's bookkeeping, which it rewrites.
            for name in self.workshop.files_in(&cache)?.iter().filter(|name| name.components().count() > 1) {
                self.workshop.copy(&cache.join(name), &folder.join(name))?;
            }
            Ok(heard.text.lines().map(String::from).collect())
        };
        let layer = self.workshop.made_once("libraries", key.with("go test").with_all(packages), make)?;
        self.layers.push(layer.folder);
        Ok(layer.notes)
    }

    pub(super) fn workspace(&self, files: &Files) -> Result<TempDir, Error> {
        let mut files = files.clone();
        files.insert(format!("{CACHE}/README"), text_blob(""));
        let workspace = self.workshop.workspace_with(&files)?;
        for layer in &self.layers {
            self.workshop.link_files(layer, &workspace.path().join(CACHE))?;
        }
        Ok(workspace)
    }

    pub(super) fn run(&self, arguments: &[&str], workspace: &Path) -> Result<Heard, Error> {
        let mut job = Job::new([self.workshop.compiler().as_str()].iter().chain(arguments).copied(), workspace);
        job.readable.clone_from(&self.layers);
        job.environment =
            ["GO111MODULE=on", "GOPROXY=off", "GOWORK=off", "GOFLAGS=-buildvcs=false"].map(String::from).into();
        job.environment.push(format!("GOCACHE={}", workspace.join(CACHE).display()));
        if self.modules.is_dir() {
            job.environment.push(format!("GOMODCACHE={}", self.modules.display()));
            job.readable.push(self.modules.clone());
        }
        self.workshop.hear(job)
    }
}
