//! Installs the packages from PyPI that the teacher's files declare.

use std::path::Path;

use judge_model::{Error, Key};

use crate::testing::{Installed, Work};
use crate::{Workshop, first_match};

/// The names of a `pyproject.toml`'s optional groups that tests need.
const FOR_TESTS: [&str; 4] = ["test", "tests", "testing", "dev"];

/// Only what a registry has. Options, paths and addresses are passed over.
fn declared(work: &Work) -> Vec<String> {
    let is_list = |path: &&String| first_match(r"^(?:tests?/)?[\w-]*requirements[\w-]*\.txt$", path).is_some();
    let mut lines: Vec<String> = Vec::new();
    for path in work.teachers().filter(is_list) {
        lines.extend(
            work.text(path).lines().map(|line| line.split(['#', '\\']).next().unwrap_or_default().trim().into()),
        );
    }
    if let Ok(manifest) = work.starter_text("pyproject.toml").parse::<toml::Table>() {
        let project = manifest.get("project");
        let groups =
            [project.and_then(|project| project.get("optional-dependencies")), manifest.get("dependency-groups")];
        let for_tests = groups.into_iter().flatten().flat_map(|groups| FOR_TESTS.map(|name| groups.get(name)));
        let lists = for_tests.chain([project.and_then(|project| project.get("dependencies"))]).flatten();
        lines.extend(lists.filter_map(toml::Value::as_array).flatten().filter_map(|line| Some(line.as_str()?.into())));
    }
    lines.retain(|line| first_match(r"^[A-Za-z0-9][^/@]*$", line).is_some());
    lines.sort();
    lines.dedup();
    lines
}

pub(super) fn install(workshop: &dyn Workshop, work: &Work) -> Result<Installed, Error> {
    let mut installed = Installed::default();
    let mut path = workshop.fill("{packages}");
    let requirements = declared(work);
    if !requirements.is_empty() {
        let make = |folder: &Path| fetch(workshop, &requirements, folder).map(|()| Vec::new());
        let folder = workshop.made_once("packages", Key::default().with_all(&requirements), make)?.folder;
        path = format!("{}:{path}", folder.display()).trim_end_matches(':').into();
        installed.programs.push(folder.join("bin"));
        installed.readable.push(folder);
    }
    installed.environment =
        ["PYTHONHASHSEED=0", "PYTHONDONTWRITEBYTECODE=1", "MPLBACKEND=Agg"].map(String::from).into();
    installed.environment.push(format!("PYTHONPATH={path}"));
    Ok(installed)
}

fn fetch(workshop: &dyn Workshop, requirements: &[String], folder: &Path) -> Result<(), Error> {
    workshop.status("installing the project's packages from PyPI, once".into());
    let start = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input", "--prefer-binary"];
    let arguments = [&start.map(String::from)[..], &[format!("--target={}", folder.display())], requirements].concat();
    workshop.ask(workshop.runtime().as_ref(), &arguments)?.map(drop).map_err(|said| {
        let lines: Vec<&str> = said.lines().collect();
        Error::machine(format!(
            "the packages that the project declares cannot be installed. Check their names and versions, and the network:\n{}",
            lines[lines.len().saturating_sub(8)..].join("\n")
        ))
    })
}
