//! Installs the packages from PyPI that the teacher's files declare.

use std::path::Path;

use judge_model::{Error, Key};

use crate::testing::{Installed, Work};
use crate::{Workshop, first_match};

/// The names of a `pyproject.toml`'s optional groups that tests need.
const FOR_TESTS: [&str; 4] = ["test", "tests", "testing", "dev"];

/// Poetry's way to write versions, in pip's.
fn in_pips_terms(versions: &str) -> String {
    let versions = versions.trim();
    match (versions.strip_prefix('^'), versions.strip_prefix('~')) {
        (Some(least), _) => {
            // The first number that is not 0 stays.
            let zeros = least.split('.').take_while(|number| *number == "0").count();
            format!(">={least},=={}.*", Vec::from_iter(least.split('.').take(zeros + 1)).join("."))
        }
        (_, Some(least)) if !least.starts_with('=') => {
            format!(">={least},=={}.*", Vec::from_iter(least.split('.').take(2)).join("."))
        }
        _ if versions == "*" => String::new(),
        _ if versions.starts_with(|letter: char| letter.is_ascii_digit()) => format!("=={versions}"),
        _ => versions.into(),
    }
}

/// Of the groups for development, only what is for pytest.
fn declared_to_poetry(manifest: &toml::Table) -> Vec<String> {
    let Some(poetry) = manifest.get("tool").and_then(|tools| tools.get("poetry")) else { return Vec::new() };
    let groups = poetry.get("group").and_then(toml::Value::as_table).into_iter().flat_map(|groups| groups.values());
    let for_development =
        groups.map(|group| group.get("dependencies")).chain([poetry.get("dev-dependencies")]).flatten();
    let for_tests =
        for_development.filter_map(toml::Value::as_table).flatten().filter(|(name, _)| name.starts_with("pytest"));
    let all = poetry.get("dependencies").and_then(toml::Value::as_table).into_iter().flatten().chain(for_tests);
    let requirement = |(name, given): (&String, &toml::Value)| {
        let versions = given.get("version").unwrap_or(given).as_str()?;
        Some(format!("{name}{}", in_pips_terms(versions)))
    };
    all.filter(|(name, _)| *name != "python").filter_map(requirement).collect()
}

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
        lines.extend(declared_to_poetry(&manifest));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn poetrys_packages_are_put_in_pips_terms() {
        let manifest = "[tool.poetry.dependencies]\npython = '^3.9'\na = '^1.25'\nb = { version = '^0.5.1' }\nc = '*'\nd = { git = 'x' }\n\
            [tool.poetry.group.dev.dependencies]\npytest = '~8.1'\nsphinx = '7'";
        assert_eq!(
            declared_to_poetry(&manifest.parse().unwrap()),
            ["a>=1.25,==1.*", "b>=0.5.1,==0.5.*", "c", "pytest>=8.1,==8.1.*"]
        );
    }
}
