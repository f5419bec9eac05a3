//! Installs the packages from npm that the teacher's `package.json` declares.

use std::path::Path;

use judge_model::{Error, Key};
use serde_json::{Map, Value, json};

use crate::testing::{Installed, Work};
use crate::{Workshop, first_match};

pub(super) const MANIFEST: &str = "package.json";
const LOCK: &str = "package-lock.json";
const MODULES: &str = "node_modules";
/// Tools that no test runs. Leaving them out halves many an installation.
const NOT_FOR_TESTS: &str = r"eslint|^prettier$|^husky$|^nodemon$|^lint-staged$";

fn manifest(work: &Work) -> Value {
    serde_json::from_str(&work.starter_text(MANIFEST)).unwrap_or_default()
}

pub(super) fn test_script(work: &Work) -> String {
    manifest(work)["scripts"]["test"].as_str().unwrap_or_default().into()
}

/// Each package with its versions. Only what a registry has is among them.
pub(super) fn declared(work: &Work) -> Map<String, Value> {
    let manifest = manifest(work);
    let all = ["dependencies", "devDependencies"].into_iter().filter_map(|key| manifest[key].as_object()).flatten();
    let is_needed = |(name, versions): &(&String, &Value)| {
        first_match(NOT_FOR_TESTS, name).is_none()
            && versions.as_str().is_some_and(|versions| versions.starts_with("npm:") || !versions.contains([':', '/']))
    };
    all.filter(is_needed).map(|(name, versions)| (name.clone(), versions.clone())).collect()
}

pub(super) fn install(workshop: &dyn Workshop, work: &Work) -> Result<Installed, Error> {
    let environment = ["OPENSSL_CONF=/dev/null", "UV_USE_IO_URING=0", "NO_COLOR=1", "CI=true"].map(String::from).into();
    let mut installed = Installed { environment, ..Installed::default() };
    let declared = declared(work);
    if declared.is_empty() {
        return Ok(installed);
    }
    let manifest = json!({ "private": true, "dependencies": declared }).to_string();
    let lock = work.starter_text(LOCK);
    let make = |folder: &Path| fetch(workshop, &manifest, &lock, folder).map(|()| Vec::new());
    let folder = workshop.made_once("packages", Key::default().with(&manifest).with(&lock), make)?.folder;
    installed.links.push((MODULES.into(), folder.join(MODULES)));
    installed.programs.push(folder.join(MODULES).join(".bin"));
    installed.readable.push(folder);
    Ok(installed)
}

/// It runs outside any box, so no package's scripts are run.
fn fetch(workshop: &dyn Workshop, manifest: &str, lock: &str, folder: &Path) -> Result<(), Error> {
    workshop.status("installing the project's packages from npm, once".into());
    let npm = workshop
        .find_program("npm")
        .ok_or_else(|| Error::machine("the project needs npm. Install it (apt install npm)".into()))?;
    workshop.write(&folder.join(MANIFEST), manifest.as_bytes())?;
    if !lock.is_empty() {
        workshop.write(&folder.join(LOCK), lock.as_bytes())?;
    }
    let options =
        ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--force", "--include=dev", "--loglevel=error"];
    let arguments: Vec<String> =
        options.map(String::from).into_iter().chain([format!("--prefix={}", folder.display())]).collect();
    workshop.ask(&npm, &arguments)?.map(drop).map_err(|said| {
        Error::machine(format!("the packages that the project declares cannot be installed. Check their names and versions, and the network:\n{said}"))
    })
}
