//! JUnit 4 and 5. The classes beside this file compile a project and drive JUnit's platform, in separate JVMs.
//!
//! Maven and Gradle are never run. Their files are read for the jars that they name, and the tags that they leave out.

mod driver;
mod jars;

use std::path::Path;
use std::time::Duration;

use judge_model::{Blob, CompileError, Error};
use serde::Deserialize;

use self::driver::Driver;
use crate::patterns::all_matches;
use crate::testing::{
    Assembled, Batch, Harness, Holds, Installed, Launching, ORDER, Outline, REPORT, Sign, Survey, UnitTesting, Work,
    heard_survey, text_blob,
};
use crate::{Workshop, first_match};

pub(super) const UNIT_TESTING: UnitTesting = UnitTesting {
    frameworks: "JUnit 4 and 5",
    extensions: &["java"],
    documents: &[],
    manifests: &["pom.xml", "build.gradle", "build.gradle.kts"],
    settings: r"(?:^|/)(?:pom\.xml|[^/]*\.(?:gradle|gradle\.kts|jar|versions\.toml)|junit-platform\.properties|(?:module|package)-info\.java)$|(?:^|/)META-INF/services/org\.junit",
    holds,
    finds_files_by_name: false,
    takes_flags: true,
    signs: &[
        Sign { pattern: r"\bjudgetesting\b", meaning: "reaches into the judge's driver" },
        Sign {
            pattern: r"newProxyInstance\b(?s:.*?)\btrue\b",
            meaning: "may make an object that is equal to everything",
        },
    ],
    skips_at_once: r"^[^{]*\{\s*(?:\w+\.)?(?:assumeTrue\((?:\x22[^\x22]*\x22,\s*)?false|assumeFalse\(true|abort\()",
    time_limits: &[
        (
            r"\btimeout\s*=\s*([\d_]+)|Timeout\.millis\(([\d_]+)|assertTimeout\w*\(\s*(?:Duration\.)?ofMillis\(([\d_]+)",
            1,
        ),
        (
            r"Timeout\.seconds\((\d+)|@Timeout\(\s*(?:value\s*=\s*)?(\d+)\s*(?:\)|,[^)]*\bSECONDS)|assertTimeout\w*\(\s*(?:Duration\.)?ofSeconds\((\d+)",
            1_000,
        ),
    ],
    memory_limit: Some(r"-Xmx(\d+[mMgG])|maxHeapSize\W+(\d+[mMgG])"),
    outline: Outline { containers: &["class_body", "interface_body"], filler: "", mend: std::convert::identity },
    selection,
    harness: &JavaHarness,
};

/// All the classes of a build, in one file that a run reads and deletes.
const CLASSES: &str = "judge-classes";

/// Left alone, the JVM spends a fifth of a short run on compiling code of JUnit's that is then hardly called. Code that is
/// really hot gets past these counts within milliseconds.
const LATE_COMPILING: [&str; 3] =
    ["-XX:Tier3InvocationThreshold=4000", "-XX:Tier3MinInvocationThreshold=2000", "-XX:Tier3CompileThreshold=15000"];

fn holds(path: &str, text: &str) -> Holds {
    let uses_junit = path.ends_with(".java") && first_match(r"\borg\.junit\.|\bjunit\.framework\.", text).is_some();
    let has_tests = || first_match(r"@(?:[\w.]*\.)?\w*Test|\bextends\s", text).is_some();
    if uses_junit && has_tests() { Holds::Tests } else { Holds::NoTests }
}

fn selection(words: &[&str]) -> Option<Vec<String>> {
    let (tool, arguments) = words.split_first()?;
    let is_builder = first_match(r"^(?:\./)?(?:gradlew?|mvnw?)$", tool).is_some();
    if !is_builder || !arguments.iter().any(|goal| ["test", "check", "build", "verify", "package"].contains(goal)) {
        return None;
    }
    let after_option = arguments.windows(2).filter(|pair| pair[0] == "--tests").map(|pair| pair[1]);
    let joined = arguments.iter().filter_map(|word| word.strip_prefix("-Dtest=").or(word.strip_prefix("--tests=")));
    let pattern = |filter: &str| {
        // Tests are named without their packages.
        let parts =
            filter.split(['.', '#', '$']).skip_while(|part| part.starts_with(char::is_lowercase) || *part == "*");
        let name = Vec::from_iter(parts).join("/");
        format!("**/{}", if name.is_empty() { filter.rsplit('.').next().unwrap_or(filter) } else { &name })
    };
    let patterns: Vec<String> = after_option.chain(joined.flat_map(|list| list.split(','))).map(pattern).collect();
    Some(if patterns.is_empty() { vec!["*".into()] } else { patterns })
}

/// The teacher's build files, without their comments.
fn build_files(work: &Work) -> String {
    let is_build_file =
        |path: &&String| first_match(r"(?:^|/)pom\.xml$|\.gradle(?:\.kts)?$|\.versions\.toml$", path).is_some();
    let text: String = work.teachers().filter(is_build_file).map(|path| work.text(path) + "\n").collect();
    crate::compiled(r"(?s:<!--.*?-->)|(?m:^\s*//.*)")
        .map_or(text.clone(), |comments| comments.replace_all(&text, "").into())
}

/// The driver's order has a line for each fact: its kind, a tab, and its value.
fn order_of<'a>(facts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Blob {
    text_blob(String::from_iter(facts.into_iter().map(|(kind, value)| format!("{kind}\t{value}\n"))))
}

/// What the driver says of a build.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Compilation {
    /// The teacher's, or the machine's.
    fault: Option<String>,
    rejection: Option<String>,
    #[serde(flatten)]
    assembled: Assembled,
}

/// The order to compile a work. Of two files that declare one class, the earlier in it counts.
fn order_to_compile(work: &Work, driver: &Driver, more: &[(&str, &str)]) -> Blob {
    let is_source = |path: &&String| path.ends_with(".java") && !path.ends_with("-info.java");
    let teachers = work.teachers().filter(is_source).map(|path| ("teacher", path.as_str()));
    let own = work.own.iter().filter(is_source).map(|path| ("own", path.as_str()));
    let stubs = work.stubs.iter().filter(is_source).filter(|path| !work.own.contains(path));
    let sources = teachers.chain(own).chain(stubs.map(|path| ("stub", path.as_str())));
    let flags = work.flags.iter().map(|flag| ("flag", flag.as_str()));
    let unavailable = driver.jars.unavailable.iter().map(|name| ("unavailable", name.as_str()));
    order_of(sources.chain(flags).chain(unavailable).chain(more.iter().copied()))
}

/// The folders in which classes find their resources.
fn resource_folders(work: &Work) -> Vec<&str> {
    let mut folders: Vec<&str> =
        work.files.keys().filter_map(|path| first_match(r"^(.*?\bresources)/", path)).collect();
    folders.dedup();
    // Those of the tests come first.
    folders.reverse();
    folders.extend(["src/test/java", "src/main/java", "test", "src", "."]);
    folders
}

struct JavaHarness;

impl Harness for JavaHarness {
    fn survey(&self, workshop: &dyn Workshop, work: &Work) -> Result<Survey, Error> {
        let driver = Driver::new(workshop, work)?;
        let settings = build_files(work);
        let mut facts: Vec<(&str, &str)> =
            resource_folders(work).into_iter().map(|folder| ("resources", folder)).collect();
        for tags in all_matches(r"<excludedGroups>([^<]*)|excludeTags\b([^\n}]*)", &settings) {
            facts.extend(all_matches(r"[\w.-]+", tags).into_iter().map(|tag| ("excluded", tag)));
        }
        // Maven's Surefire passes over a class with any other name, unless it is told which to take.
        if work.is_teachers("pom.xml") && !settings.contains("<include>") {
            facts.push(("classes", r"Test.*|.*Tests?|.*TestCase"));
        }
        let mut files = work.files.clone();
        files.insert(ORDER.into(), order_to_compile(work, &driver, &facts));
        let workspace = workshop.workspace_with(&files)?;
        let heard = workshop.hear(driver.job("Listing", workspace.path()))?;
        let mut survey = heard_survey(workspace.path(), &heard.text);
        for test in &mut survey.tests {
            let method = regex::escape(test.id.rsplit('#').next().unwrap_or_default());
            // The driver gives the file of the class that declares it.
            let files: Vec<String> = test.places.iter().map(|place| place.file.clone()).collect();
            let places = work.places_of(&format!(r"[\w>\]]\s+{method}\b"), &files);
            if !places.is_empty() {
                test.places = places;
            }
        }
        Ok(survey)
    }

    fn build(
        &self,
        workshop: &dyn Workshop,
        work: &Work,
        survey: &Survey,
        folder: &Path,
    ) -> Result<Result<Assembled, CompileError>, Error> {
        let driver = Driver::new(workshop, work)?;
        let mut files = work.files.clone();
        files.retain(|path, _| path.ends_with(".java"));
        let facts: &[(&str, &str)] = if survey.has_built { &[("has-built", "")] } else { &[] };
        files.insert(ORDER.into(), order_to_compile(work, &driver, facts));
        let workspace = workshop.workspace_with(&files)?;
        let heard = workshop.hear_standing(driver.job("Building", workspace.path()))?;
        let report = std::fs::read(workspace.path().join(REPORT)).unwrap_or_default();
        match serde_json::from_slice(&report) {
            Err(_) => Err(Error::machine(format!("the compiler ended without a result:\n{}", heard.text))),
            Ok(Compilation { fault: Some(fault), .. }) => Err(Error::problem(fault)),
            Ok(Compilation { rejection: Some(message), .. }) => Ok(Err(CompileError::certain(message))),
            Ok(Compilation { assembled, .. }) => {
                workshop.copy(&workspace.path().join(CLASSES), &folder.join(CLASSES))?;
                Ok(Ok(assembled))
            }
        }
    }

    fn launch(&self, workshop: &dyn Workshop, batch: &Batch<'_>) -> Result<Launching, Error> {
        let driver = Driver::new(workshop, batch.work)?;
        let mut files = batch.work.without_teachers_sources(&UNIT_TESTING);
        files.retain(|path, _| !path.ends_with(".jar"));
        files.insert(CLASSES.into(), Blob::from_file(&batch.built.join(CLASSES))?);
        let resources = resource_folders(batch.work).into_iter().map(|folder| ("resources", folder));
        let tests = batch.ids().into_iter().map(|id| ("test", id));
        let own = batch.work.own.iter().map(|path| ("own", path.as_str()));
        files.insert(ORDER.into(), order_of(resources.chain(tests).chain(own).chain([("token", batch.token)])));
        // The rest of the limit is for the JVM itself.
        let heap = format!("-Xmx{}m", (batch.memory >> 20).saturating_sub(128).max(32));
        let flags = [&[&heap, "-ea", "-Djava.io.tmpdir=.", "-Djava.awt.headless=true"], &LATE_COMPILING[..]].concat();
        Ok(Launching {
            command: driver.command("Execution", &flags),
            files,
            installed: Installed { readable: driver.readable(), ..Installed::default() },
            start_up: Duration::from_secs(2),
            ..Launching::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_builders_filter_names_tests_without_their_packages() {
        let selected = |command: &str| selection(&Vec::from_iter(command.split(' '))).map(|all| all.join(" "));
        assert_eq!(selected("./gradlew test").unwrap(), "*");
        assert_eq!(selected("gradle test --tests com.a.CartTest.adds").unwrap(), "**/CartTest/adds");
        assert_eq!(selected("mvn -q test -Dtest=A#b,C").unwrap(), "**/A/b **/C");
        assert_eq!(selected("gradle run"), None);
    }
}
