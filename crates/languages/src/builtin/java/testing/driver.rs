//! Builds the judge's classes that compile and run tests, once for each set of jars.

use std::path::{Path, PathBuf};

use judge_model::{Error, Files, Key};

use super::jars::{self, Jars};
use super::order_of;
use crate::testing::{ORDER, Work, text_blob};
use crate::{Compiled, Job, Workshop};

const SOURCES: [(&str, &str); 10] = [
    ("Building.java", include_str!("Building.java")),
    ("Compilation.java", include_str!("Compilation.java")),
    ("Execution.java", include_str!("Execution.java")),
    ("Listing.java", include_str!("Listing.java")),
    ("Names.java", include_str!("Names.java")),
    ("Order.java", include_str!("Order.java")),
    ("Rehearsal.java", include_str!("Rehearsal.java")),
    ("Salvage.java", include_str!("Salvage.java")),
    ("SourceFile.java", include_str!("SourceFile.java")),
    ("TestClasses.java", include_str!("TestClasses.java")),
];
const JAR: &str = "driver.jar";
/// The JVM's own archive of the classes that a build and a run load. It about halves the time of each.
const ARCHIVE: &str = "classes.jsa";
const FLAGS: [&str; 8] = [
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-XX:-UsePerfData",
    "-XX:-UseContainerSupport",
    "-XX:ActiveProcessorCount=2",
    "-XX:+UseSerialGC",
    "-Dfile.encoding=UTF-8",
];

pub(super) struct Driver {
    runtime: String,
    pub(super) jars: Jars,
    /// The folders that hold its jar and its archive.
    jar: PathBuf,
    archive: Option<PathBuf>,
}

impl Driver {
    pub(super) fn new(workshop: &dyn Workshop, work: &Work) -> Result<Self, Error> {
        let jars = jars::find(workshop, work)?;
        let key = Key::default().with(jars.class_path());
        let make_jar = |folder: &Path| compile(workshop, &jars, folder).map(|()| Vec::new());
        let jar = workshop.made_once("test-drivers", key.clone().with(JAR), make_jar)?.folder;
        // An archive is of use only with the very files that it was made from.
        let stamp = judge_sandbox::host::FileStamp::of(&jar.join(JAR)).ok();
        let driver = Self { runtime: workshop.runtime(), jars, jar, archive: None };
        let make_archive = |folder: &Path| driver.rehearse(workshop, folder).map(|()| Vec::new());
        let archive = workshop.made_once("test-drivers", key.with_value(&stamp), make_archive)?.folder;
        Ok(Self { archive: Some(archive), ..driver })
    }

    /// A JVM that cannot make an archive, or use it, does without.
    fn rehearse(&self, workshop: &dyn Workshop, folder: &Path) -> Result<(), Error> {
        let workspace = workshop.workspace_with(&Files::from([(ORDER.into(), order_of([]))]))?;
        let command =
            self.command("Rehearsal", &[&format!("-XX:ArchiveClassesAtExit={ARCHIVE}"), "-XX:TieredStopAtLevel=1"]);
        workshop.run(Job { readable: self.readable(), ..Job::new(command, workspace.path()) })?;
        let made = workspace.path().join(ARCHIVE);
        if made.is_file() { workshop.copy(&made, &folder.join(ARCHIVE)) } else { Ok(()) }
    }

    pub(super) fn readable(&self) -> Vec<PathBuf> {
        self.jars.readable.iter().chain([&self.jar]).chain(&self.archive).cloned().collect()
    }

    pub(super) fn command(&self, class: &str, flags: &[&str]) -> Vec<String> {
        let mut command = vec![self.runtime.clone()];
        command.extend(FLAGS.iter().chain(flags).map(|flag| flag.to_string()));
        command.extend(
            self.archive.iter().map(|folder| format!("-XX:SharedArchiveFile={}", folder.join(ARCHIVE).display())),
        );
        let class_path = format!("{}:{}", self.jar.join(JAR).display(), self.jars.class_path());
        command.extend(["-cp".into(), class_path, format!("judgetesting.{class}")]);
        command
    }

    /// For a class that compiles.
    pub(super) fn job<'a>(&self, class: &str, workspace: &'a Path) -> Job<'a> {
        let command =
            self.command(class, &["-XX:TieredStopAtLevel=1", "-Xmx1g", "-Xmn128m", "-Xss16m", "-Djava.io.tmpdir=."]);
        Job { readable: self.readable(), ..Job::new(command, workspace) }
    }
}

fn compile(workshop: &dyn Workshop, jars: &Jars, folder: &Path) -> Result<(), Error> {
    workshop.status("compiling the driver for JUnit, once".into());
    let workspace = workshop.workspace_with(&SOURCES.map(|(name, text)| (name.into(), text_blob(text))).into())?;
    let script = r#""$0" -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -nowarn -proc:none -XDstringConcat=inline -cp "$1" -d classes *.java &&
        "$2" -XX:-UsePerfData -m jdk.jartool/sun.tools.jar.Main cf "$3" -C classes ."#;
    let command = ["/bin/sh", "-c", script, &workshop.compiler(), &jars.class_path(), &workshop.runtime(), JAR];
    match workshop.run(Job { readable: jars.readable.clone(), ..Job::new(command, workspace.path()) })? {
        Compiled::Done => workshop.copy(&workspace.path().join(JAR), &folder.join(JAR)),
        Compiled::Failed(error) => Err(Error::machine(format!(
            "the judge's driver for JUnit does not compile. It needs Java 11 and JUnit 5.4, or later ones:\n{}",
            error.message
        ))),
    }
}
