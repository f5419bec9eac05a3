//! Finds the jars that a project's tests need: among its own files, in the local Maven repository, or the system's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_files::{file_name, read_text};
use judge_model::{Error, natural_order};

use super::build_files;
use crate::patterns::all_matches;
use crate::testing::{Work, name_of};
use crate::{Workshop, first_match};

/// Where Debian has its jars, and the same as a Maven repository.
const SYSTEM_JARS: &str = "/usr/share/java";
const SYSTEM_REPOSITORY: &str = "/usr/share/maven-repo";
/// JUnit's platform with its engines for JUnit 5 and 4, as Debian names them.
const JUNIT: [&str; 13] = [
    "junit-platform-launcher",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-jupiter-params",
    "junit-vintage-engine",
    "junit4",
    "hamcrest",
    "opentest4j",
    "apiguardian-api",
    "univocity-parsers",
    "junit-platform-suite-api",
];
/// One jar with all of that.
const STANDALONE: &str = "junit-platform-console-standalone";
/// For a project without build files: a package that its tests may import, and the artifact that has it.
const USUAL: [(&str, &str); 3] = [
    ("org.assertj.", "org.assertj:assertj-core"),
    ("org.mockito.", "org.mockito:mockito-core"),
    ("com.google.common.truth.", "com.google.truth:truth"),
];

#[derive(Default)]
pub(super) struct Jars {
    paths: Vec<PathBuf>,
    pub(super) readable: Vec<PathBuf>,
    /// Artifacts that are declared, and not to be found.
    pub(super) unavailable: Vec<String>,
}

impl Jars {
    pub(super) fn class_path(&self) -> String {
        Vec::from_iter(self.paths.iter().map(|path| path.display().to_string())).join(":")
    }
}

/// Each as `GROUP:ARTIFACT:VERSION`, where the version may be empty.
fn dependencies_in_pom(pom: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let others = crate::compiled(
        r"(?s)<dependencyManagement>.*?</dependencyManagement>|<build>.*?</build>|<exclusions>.*?</exclusions>",
    );
    let pom = others.map_or(pom.into(), |others| others.replace_all(pom, ""));
    let coordinates = |entry: &str| {
        let value = |key: &str| first_match(&format!(r"<{key}>\s*([^<\s]*)"), entry).unwrap_or_default();
        let version = value("version");
        let property = first_match(r"^\$\{(.*)\}$", version).map(|name| format!("<{}>([^<]*)", regex::escape(name)));
        let version = property.map_or(version, |pattern| first_match(&pattern, &pom).unwrap_or_default());
        format!("{}:{}:{version}", value("groupId"), value("artifactId"))
    };
    all_matches(r"(?s)<dependency>(.*?)</dependency>", &pom)
        .into_iter()
        .filter(|entry| is_wanted(entry))
        .map(coordinates)
        .collect()
}

fn declared(work: &Work) -> Vec<String> {
    let text = build_files(work);
    let mut all = dependencies_in_pom(&text, |_| true);
    all.extend(all_matches(r#"["']([\w.-]+:[\w.-]+(?::[^"'\s]*)?)["']"#, &text).into_iter().map(String::from));
    for entry in all_matches(r"\bgroup\s*[:=][^\n]*\bname\s*[:=][^\n]*", &text) {
        all.push(all_matches(r#"["']([^"']*)["']"#, entry).join(":"));
    }
    let sources: String = work.teachers().filter(|path| path.ends_with(".java")).map(|path| work.text(path)).collect();
    all.extend(USUAL.iter().filter(|(package, _)| sources.contains(package)).map(|(_, artifact)| artifact.to_string()));
    all
}

/// The folder of an artifact's version in a Maven repository: the one that is asked for, or else the latest with a jar.
fn version_in(repository: &Path, group: &str, artifact: &str, version: &str) -> Option<PathBuf> {
    let versions = std::fs::read_dir(repository.join(group.replace('.', "/")).join(artifact)).ok()?;
    let with_jar =
        versions.flatten().map(|entry| entry.path()).filter(|folder| part_of(folder, artifact, "jar").is_file());
    with_jar.max_by(|a, b| {
        let [a, b] = [a, b].map(|folder| file_name(folder));
        (a == version).cmp(&(b == version)).then_with(|| natural_order(&a, &b))
    })
}

fn part_of(version: &Path, artifact: &str, extension: &str) -> PathBuf {
    version.join(format!("{artifact}-{}.{extension}", file_name(version)))
}

/// Adds the declared artifacts, and what they need in turn. JUnit's own are left out: its parts must be of one release.
fn add_declared(jars: &mut Jars, mut wanted: Vec<String>) {
    let local = std::env::home_dir().unwrap_or_default().join(".m2/repository");
    let mut seen = BTreeSet::new();
    let declared_count = wanted.len();
    for at in 0.. {
        let Some(coordinates) = wanted.get(at).cloned() else { break };
        let [group, artifact, version] = [0, 1, 2].map(|place| coordinates.split(':').nth(place).unwrap_or_default());
        let is_own = jars.paths.iter().any(|path| file_name(path).starts_with(artifact));
        if group.starts_with("org.junit") || group == "junit" || is_own || !seen.insert(format!("{group}:{artifact}")) {
            continue;
        }
        let mut repositories = [local.as_path(), Path::new(SYSTEM_REPOSITORY)].into_iter();
        let Some(folder) = repositories.find_map(|repository| version_in(repository, group, artifact, version)) else {
            match Some(Path::new(SYSTEM_JARS).join(format!("{artifact}.jar"))).filter(|jar| jar.is_file()) {
                Some(jar) => jars.paths.push(jar),
                None if at < declared_count => jars.unavailable.push(format!("{group}:{artifact}")),
                None => {}
            }
            continue;
        };
        let is_needed = |entry: &str| first_match(r"<optional>true|<scope>(?:test|provided)", entry).is_none();
        wanted
            .extend(dependencies_in_pom(&read_text(&part_of(&folder, artifact, "pom")).unwrap_or_default(), is_needed));
        jars.paths.push(part_of(&folder, artifact, "jar"));
        if folder.starts_with(&local) {
            jars.readable.push(folder);
        }
    }
}

pub(super) fn find(workshop: &dyn Workshop, work: &Work) -> Result<Jars, Error> {
    let mut jars = Jars::default();
    let is_library =
        |path: &str| path.ends_with(".jar") && !name_of(path).contains("wrapper") && work.is_teachers(path);
    let mut own: Vec<&String> = work.starter.keys().filter(|path| is_library(path)).collect();
    let has_standalone = own.iter().any(|path| path.contains(STANDALONE));
    if !has_standalone {
        let system = JUNIT.map(|name| Path::new(SYSTEM_JARS).join(format!("{name}.jar")));
        if !system[0].exists() {
            let remedy =
                format!("Install it (apt install junit5), or put the jar of {STANDALONE} in the project's lib/");
            return Err(Error::machine(format!("the unit tests need JUnit's platform. {remedy}")));
        }
        jars.paths.extend(system.into_iter().filter(|jar| jar.exists()));
    }
    if !own.is_empty() {
        own.sort_by_key(|path| !path.contains(STANDALONE));
        let keep = |folder: &Path| {
            own.iter().try_for_each(|path| workshop.write(&folder.join(path), &work.starter[*path].bytes()?))?;
            Ok(Vec::new())
        };
        let folder = workshop.made_once("packages", work.starter_key(is_library)?, keep)?.folder;
        jars.paths.extend(own.iter().map(|path| folder.join(path)));
        jars.readable.push(folder);
    }
    add_declared(&mut jars, declared(work));
    Ok(jars)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_poms_dependencies_are_read_with_their_properties() {
        let pom = "<properties><v>1.2</v></properties><dependency><groupId>a.b</groupId><artifactId>c</artifactId>\
            <version>${v}</version><exclusions><groupId>x</groupId></exclusions></dependency>\
            <build><dependency><groupId>plugin</groupId></dependency></build>";
        assert_eq!(dependencies_in_pom(pom, |_| true), ["a.b:c:1.2"]);
    }
}
