//! The teacher's package: its targets, and Cargo in a box with its dependencies compiled already.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use judge_files::file_name;
use judge_model::{Blob, Error, Files, Located};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::TempDir;

use super::super::cargo::{Cargo, MANIFEST};
use crate::testing::{Installed, Work, name_of, text_blob};
use crate::{Heard, Job, Workshop, first_match};

const LOCK: &str = "Cargo.lock";

/// What Cargo builds into one program of tests.
#[derive(Serialize, Deserialize)]
pub(super) struct Target {
    /// Its first file.
    pub(super) source: String,
    is_library: bool,
    /// The options that choose it.
    options: Vec<String>,
}

pub(super) struct Package<'a> {
    workshop: &'a dyn Workshop,
    cargo: Cargo<'a>,
    pub(super) program: String,
    pub(super) targets: Vec<Target>,
    /// It has the lock file, and the dependencies under `target`.
    kept: PathBuf,
}

/// Paths start from the workspace.
#[derive(Default)]
pub(super) struct BuiltTests {
    /// By each target's source.
    pub(super) tests: BTreeMap<String, String>,
    /// The package's own programs, which tests may start.
    pub(super) programs: Vec<String>,
    pub(super) has_library: bool,
    pub(super) is_whole: bool,
    pub(super) message: String,
}

fn targets_in(metadata: &Value, root: &Path) -> Vec<Target> {
    let members = metadata.get("workspace_default_members").unwrap_or(&metadata["workspace_members"]);
    let is_member = |package: &&Value| members.as_array().is_some_and(|ids| ids.contains(&package["id"]));
    let mut targets = Vec::new();
    for package in metadata["packages"].as_array().into_iter().flatten().filter(is_member) {
        for target in package["targets"].as_array().into_iter().flatten() {
            let [kind, name, source, package] =
                [&target["kind"][0], &target["name"], &target["src_path"], &package["name"]]
                    .map(|text| text.as_str().unwrap_or_default());
            let is_library = !["bin", "test", "example", "bench"].contains(&kind);
            let choice = if is_library { "--lib".into() } else { format!("--{kind}={name}") };
            if target["test"] == true && target["required-features"].is_null() {
                let source = Path::new(source).strip_prefix(root).unwrap_or(Path::new(source)).display().to_string();
                targets.push(Target { source, is_library, options: vec![format!("--package={package}"), choice] });
            }
        }
    }
    targets
}

impl<'a> Package<'a> {
    pub(super) fn new(workshop: &'a dyn Workshop, work: &Work) -> Result<Self, Error> {
        let cargo = Cargo::new(workshop)?;
        let program = cargo.program.display().to_string();
        let package = Self { workshop, cargo, program, targets: Vec::new(), kept: PathBuf::new() };
        let key = work.starter_key(|path| name_of(path).starts_with("Cargo."))?.with_all(work.starter.keys());
        let kept = workshop.made_once("packages", key, |folder| package.prepare(work, folder))?;
        let targets = kept.notes.iter().filter_map(|note| serde_json::from_str(note).ok()).collect();
        Ok(Self { targets, kept: kept.folder, ..package })
    }

    /// Fills the kept folder, and gives the targets as JSON.
    fn prepare(&self, work: &Work, folder: &Path) -> Result<Vec<String>, Error> {
        let workspace = self.workspace(&work.starter)?;
        let root = workspace.path();
        let metadata: Value = self.cargo.metadata(&root.join(MANIFEST))?.map_err(|said| {
            Error::problem(format!(
                "Cargo cannot read the project, or fetch its crates. Check its manifest, and the network:\n{said}"
            ))
        })?;
        self.workshop.copy(&root.join(LOCK), &folder.join(LOCK))?;
        let (own, fetched): (Vec<&Value>, Vec<&Value>) =
            metadata["packages"].as_array().into_iter().flatten().partition(|package| package["source"].is_null());
        if !fetched.is_empty() {
            self.workshop.status("compiling the project's crates, once".into());
            let said = self.build_tests(root)?.message;
            let names = fetched.iter().filter_map(|package| package["name"].as_str());
            if let Some(name) = names.into_iter().find(|name| {
                said.contains(&format!("could not compile `{name}`")) || said.contains(&format!("command for `{name} "))
            }) {
                return Err(Error::machine(format!(
                    "the crate `{name}`, which the project declares, cannot be built here:\n{said}"
                )));
            }
            self.keep_dependencies(
                root,
                folder,
                &Vec::from_iter(own.iter().filter_map(|package| package["name"].as_str())),
            )?;
        }
        Ok(targets_in(&metadata, root).iter().filter_map(|target| serde_json::to_string(target).ok()).collect())
    }

    /// Each file that Cargo makes has the hash of what it is part of in its path.
    fn keep_dependencies(&self, root: &Path, folder: &Path, own_names: &[&str]) -> Result<(), Error> {
        let made = self.workshop.files_in(&root.join("target"))?;
        let units = made.iter().filter(|path| path.starts_with("debug/.fingerprint")).filter_map(|path| path.parent());
        let units: Vec<String> = units.map(file_name).collect();
        let own_hashes: Vec<&str> = units
            .iter()
            .filter_map(|unit| unit.rsplit_once('-'))
            .filter(|(name, _)| own_names.contains(name))
            .map(|(_, hash)| hash)
            .collect();
        let is_dependency = |path: &&PathBuf| {
            path.components().count() > 2 && !own_hashes.iter().any(|hash| path.to_string_lossy().contains(hash))
        };
        // Cargo builds again whatever is older than what it was made from.
        let now = SystemTime::now();
        for path in made.iter().filter(is_dependency) {
            let kept = folder.join("target").join(path);
            self.workshop.copy(&root.join("target").join(path), &kept)?;
            std::fs::File::open(&kept).and_then(|file| file.set_modified(now)).at("write", &kept)?;
        }
        Ok(())
    }

    /// With the versions that were fetched, and as a workspace of its own wherever it lies.
    pub(super) fn with_manifests(&self, files: &Files) -> Files {
        let mut files = files.clone();
        let manifest =
            files.get(MANIFEST).and_then(|file| Some(judge_files::decode(&file.bytes().ok()?))).unwrap_or_default();
        if first_match(r"(?m)^\[workspace\b", &manifest).is_none() {
            files.insert(MANIFEST.into(), text_blob(manifest + "\n[workspace]\n"));
        }
        if self.kept.is_dir()
            && let Ok(lock) = Blob::from_file(&self.kept.join(LOCK))
        {
            files.insert(LOCK.into(), lock);
        }
        files
    }

    pub(super) fn workspace(&self, files: &Files) -> Result<TempDir, Error> {
        let workspace = self.workshop.workspace_with(&self.with_manifests(files))?;
        if self.kept.is_dir() && self.kept.join("target").is_dir() {
            self.workshop.link_files(&self.kept.join("target"), &workspace.path().join("target"))?;
        }
        Ok(workspace)
    }

    pub(super) fn installed(&self) -> Installed {
        let (mut readable, mut environment) = self.cargo.needs();
        readable.extend(Some(self.kept.clone()).filter(|kept| kept.is_dir()));
        let settings = [
            "INCREMENTAL=0",
            "PROFILE_DEV_DEBUG=false",
            "PROFILE_TEST_DEBUG=false",
            "NET_OFFLINE=true",
            "TARGET_DIR=target",
        ];
        environment.extend(settings.map(|setting| format!("CARGO_{setting}")));
        Installed { readable, environment, ..Installed::default() }
    }

    fn job<'w>(&self, arguments: &[&str], workspace: &'w Path) -> Job<'w> {
        let Installed { readable, environment, .. } = self.installed();
        Job { readable, environment, ..Job::new([self.program.as_str()].iter().chain(arguments).copied(), workspace) }
    }

    pub(super) fn cargo(&self, arguments: &[&str], workspace: &Path) -> Result<Heard, Error> {
        self.workshop.hear(self.job(arguments, workspace))
    }

    pub(super) fn build_tests(&self, workspace: &Path) -> Result<BuiltTests, Error> {
        let heard = self.cargo(&["build", "--quiet", "--tests", "--keep-going", "--message-format=json"], workspace)?;
        let mut built = BuiltTests { is_whole: heard.is_success, ..BuiltTests::default() };
        for line in heard.text.lines() {
            let Ok(event) = serde_json::from_str::<Value>(line) else {
                built.message += &format!("{line}\n");
                continue;
            };
            let source = event["target"]["src_path"].as_str().unwrap_or_default();
            let is_library = self.targets.iter().any(|target| target.is_library && target.source == source);
            built.has_library |= is_library && event["reason"] == "compiler-artifact";
            match (event["executable"].as_str(), event["message"]["rendered"].as_str()) {
                (Some(program), _) if event["profile"]["test"] == true => {
                    drop(built.tests.insert(source.into(), program.into()))
                }
                (Some(program), _) => built.programs.push(program.into()),
                // A library is compiled twice, with its tests and without.
                (_, Some(error)) if event["message"]["level"] == "error" && !built.message.contains(error) => {
                    built.message += error
                }
                _ => {}
            }
        }
        Ok(built)
    }

    /// A target with its macros expanded, which rustc gives even if its names do not resolve.
    pub(super) fn expand(&self, target: &Target, workspace: &Path) -> Result<String, Error> {
        let options = target.options.iter().map(String::as_str);
        let arguments: Vec<&str> = ["rustc", "--quiet", "--profile=test"]
            .into_iter()
            .chain(options)
            .chain(["--", "-Zunpretty=expanded"])
            .collect();
        let expand = || {
            let mut job = self.job(&arguments, workspace);
            job.environment.push("RUSTC_BOOTSTRAP=1".into());
            self.workshop.hear(job).map(|heard| heard.text)
        };
        let expanded = expand()?;
        if target.is_library || expanded.contains("test_main_static") {
            return Ok(expanded);
        }
        // Cargo gets to a test only once the library and the programs compile. Libraries are listed first, and are done with.
        for other in
            self.targets.iter().filter(|other| other.source != target.source && !other.options[1].starts_with("--test"))
        {
            self.workshop.write(&workspace.join(&other.source), b"fn main() {}")?;
        }
        expand()
    }
}
