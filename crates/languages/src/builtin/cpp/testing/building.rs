//! Compiles and links a program of tests. Each object is kept under the contents of all that it was made from.

use std::path::{Path, PathBuf};

use judge_model::{CompileError, Error, Files, Key};
use tempfile::TempDir;

use super::plan::{MAIN, Plan, Target, Unit, is_compiled, prefixes};
use crate::patterns::all_matches;
use crate::testing::{Work, name_of, text_blob};
use crate::{Compiled, Heard, Job, Workshop, first_match, is_header};

const OBJECT: &str = "judge.o";

pub(super) struct Builder<'a> {
    workshop: &'a dyn Workshop,
    pub(super) work: &'a Work,
    pub(super) files: Files,
    workspace: TempDir,
}

impl<'a> Builder<'a> {
    pub(super) fn new(workshop: &'a dyn Workshop, work: &'a Work, plan: &Plan) -> Result<Self, Error> {
        let mut files = work.files.clone();
        files.extend(plan.generated.iter().map(|(path, text)| (path.clone(), text_blob(text))));
        Ok(Self { workshop, work, workspace: workshop.workspace_with(&files)?, files })
    }

    pub(super) fn folder(&self) -> &Path {
        self.workspace.path()
    }

    pub(super) fn text(&self, path: &str) -> String {
        self.files.get(path).and_then(|file| Some(judge_files::decode(&file.bytes().ok()?))).unwrap_or_default()
    }

    pub(super) fn replace(&mut self, path: &str, text: String) -> Result<(), Error> {
        self.workshop.write(&self.folder().join(path), text.as_bytes())?;
        self.files.insert(path.into(), text_blob(text));
        Ok(())
    }

    pub(super) fn hear(&self, command: Vec<String>, objects: &[PathBuf]) -> Result<Heard, Error> {
        let readable = prefixes().into_iter().chain(objects.iter().cloned()).collect();
        let environment = vec!["ASAN_OPTIONS=detect_leaks=0".into()];
        self.workshop.hear(Job { command, workspace: self.folder(), readable, environment })
    }

    fn command(&self, unit: &Unit, options: &[&str]) -> Vec<String> {
        let mut command = vec![self.workshop.compiler()];
        let is_c = unit.source.ends_with(".c");
        command.extend(
            unit.flags.iter().filter(|flag| !(is_c && flag.starts_with("-std=") && flag.contains("++"))).cloned(),
        );
        // A `main` that its author left in, for trying the code out, must not be the one that runs.
        if !unit.keeps_main
            && !self.work.is_teachers(&unit.source)
            && first_match(MAIN, &self.text(&unit.source)).is_some()
        {
            command.extend(["-Dmain=judge_unused_main", "-w"].map(String::from));
        }
        // What only the hidden tests used is now unused.
        if self.work.is_redacted && self.text(&unit.source).contains(super::CUT_TEST) {
            command.push("-w".into());
        }
        // A header may lie beside a source that a student has added, or be one that they have added.
        let own_folders = self.work.own.iter().filter(|path| is_header(path) && !self.work.starter.contains_key(*path));
        let own_folders = own_folders.filter(|_| !unit.source.contains("judge-catch-main"));
        command.extend(own_folders.filter_map(|path| Some(format!("-idirafter{}", path.rsplit_once('/')?.0))));
        command
            .extend(options.iter().chain(if is_c { &["-x", "c"][..] } else { &[] }).map(|option| option.to_string()));
        command.push(format!("./{}", unit.source));
        command
    }

    /// The project's files that a source is made of. The inner error is the preprocessor's message.
    fn parts(&self, unit: &Unit) -> Result<Result<Files, String>, Error> {
        let heard = self.hear(self.command(unit, &["-M", "-w"]), &[])?;
        if !heard.is_success {
            return Ok(Err(heard.text));
        }
        let mut parts = Files::new();
        for path in all_matches(r"(?:\\ |[^\s\\])+", &heard.text).into_iter().filter(|path| !path.starts_with('/')) {
            let mut whole: Vec<&str> = Vec::new();
            for part in path.split('/').filter(|part| !["", "."].contains(part)) {
                // The way to a file may lead through a folder that has nothing else of use.
                if part == ".." {
                    parts.insert(
                        format!("{}/.judge", whole.join("/").replace("\\ ", " ")).trim_start_matches('/').into(),
                        text_blob(""),
                    );
                    whole.pop();
                } else {
                    whole.push(part);
                }
            }
            parts.extend(
                self.files
                    .get_key_value(&whole.join("/").replace("\\ ", " "))
                    .map(|(path, file)| (path.clone(), file.clone())),
            );
        }
        Ok(Ok(parts))
    }

    /// The folder of a source's object. It is compiled with nothing but its own parts in the box, so that no submission can
    /// change what another is built from.
    pub(super) fn compile(&self, unit: &Unit) -> Result<Result<PathBuf, String>, Error> {
        let parts = match self.parts(unit)? {
            Ok(parts) => parts,
            Err(message) => return Ok(Err(message)),
        };
        let command = self.command(unit, &["-c", "-o", OBJECT]);
        let key = parts.iter().try_fold(Key::default().with_all(&command), |key, (path, file)| {
            file.hash().map(|hash| key.with(path).with(hash))
        })?;
        let make = |folder: &Path| {
            let workspace = self.workshop.workspace_with(&parts)?;
            let heard =
                self.workshop.hear(Job { readable: prefixes(), ..Job::new(command.clone(), workspace.path()) })?;
            if !heard.is_success {
                return Ok(Err(CompileError::said(heard.text)));
            }
            self.workshop.copy(&workspace.path().join(OBJECT), &folder.join(OBJECT)).map(|()| Ok(Vec::new()))
        };
        Ok(self.workshop.kept("objects", key, &make)?.map(|kept| kept.folder).map_err(|error| error.message))
    }

    /// The sources besides the tests: those of the plan, and any that the student has added.
    fn others(&self, target: &Target) -> Vec<Unit> {
        let model = target.others.iter().find(|unit| !self.work.is_teachers(&unit.source)).unwrap_or(&target.roots[0]);
        let is_added = |path: &&String| {
            is_compiled(path)
                && !self.work.starter.contains_key(*path)
                && target.others.iter().all(|unit| unit.source != **path)
        };
        let added = self.work.own.iter().filter(is_added).map(|path| Unit::new(path, model.flags.clone()));
        let all_text: String = self
            .files
            .keys()
            .filter(|path| self.files[*path].len() < 200_000 && super::UNIT_TESTING.is_source(path))
            .map(|path| self.text(path))
            .collect();
        // A template's source is included by its header, and is no unit of its own.
        let is_included = |unit: &Unit| {
            first_match(
                &format!(r#"(?m)^\s*#\s*include\s*"(?:[^"]*/)?{}""#, regex::escape(name_of(&unit.source))),
                &all_text,
            )
            .is_some()
        };
        let mut units: Vec<Unit> = target.others.iter().cloned().chain(added).collect();
        units.retain(|unit| {
            self.files.contains_key(&unit.source)
                && !(is_included(unit) && self.text(&unit.source).contains("template"))
        });
        units
    }

    /// Whether a source is the submission's, and no stray.
    fn is_expected(&self, source: &String) -> bool {
        let own: Vec<&String> = self.work.own.iter().filter(|path| is_compiled(path)).collect();
        own.contains(&source)
            && (self.work.stubs.contains(source) || own.len() == 1)
            && first_match(MAIN, &self.work.starter_text(source)).is_none()
    }

    /// Links objects of tests with whatever else compiles, and gives the program's path in the workspace.
    pub(super) fn link(
        &self,
        target: &Target,
        tests: &[PathBuf],
        options: &[&str],
    ) -> Result<Result<String, String>, Error> {
        let object = |folder: &PathBuf| folder.join(OBJECT).display().to_string();
        let mut others = Vec::new();
        let mut errors = Vec::new();
        for unit in self.others(target) {
            match self.compile(&unit)? {
                Ok(folder) => others.push(folder),
                // Without the hidden tests, the linker may never miss it.
                Err(message) if self.work.is_redacted && self.is_expected(&unit.source) => return Ok(Err(message)),
                Err(message) => errors.push(message),
            }
        }
        let name = format!("judge-tests-{}", Key::default().with(&target.name).name());
        let archive = format!("{name}-{}.a", options.len());
        let readable = [tests, &others].concat();
        let ar = ["/usr/bin/env", "ar", "qcs", &archive].map(String::from);
        self.hear(ar.into_iter().chain(others.iter().map(object)).collect(), &readable)?;
        let mut command = vec![self.workshop.compiler(), "-o".into(), name.clone()];
        command.extend(tests.iter().map(object).chain([archive]).chain(target.link_flags.clone()));
        command.extend(options.iter().map(|option| option.to_string()));
        let mut job = Job::new(command, self.folder());
        job.readable = [prefixes(), readable].concat();
        let Compiled::Failed(error) = self.workshop.run(job)? else {
            let made = self.folder().join(&name);
            return self.workshop.copy(&made, &made).map(|()| Ok(name));
        };
        if let Some(library) = first_match(r"cannot find (-l\S+[\w])", &error.message) {
            return Err(Error::machine(format!(
                "the unit tests are linked with {library}, which is not installed. Install it, or set CMAKE_PREFIX_PATH"
            )));
        }
        // A source that does not compile is why its functions are missing.
        errors.push(
            Vec::from_iter(all_matches(
                r"(?m)(?:undefined reference to|multiple definition of) [^;\n]*",
                &error.message,
            ))
            .join("\n"),
        );
        Ok(Err(errors.into_iter().find(|message| !message.is_empty()).unwrap_or(error.message)))
    }

    /// The inner error is the compiler's message.
    pub(super) fn build(&self, target: &Target) -> Result<Result<String, String>, Error> {
        let mut tests = Vec::new();
        for unit in &target.roots {
            match self.compile(unit)? {
                Ok(folder) => tests.push(folder),
                Err(message) => return self.check_headers(&message).map(|()| Err(message)),
            }
        }
        match self.link(target, &tests, &[])? {
            Err(message) => self.check_headers(&message).map(|()| Err(message)),
            built => Ok(built),
        }
    }

    /// The application's path in the workspace, if it builds.
    pub(super) fn build_application(&self, application: &Target) -> Result<Option<String>, Error> {
        let mut target = application.clone();
        // Only the submission tells which source has the `main`.
        let starts = target.others.extract_if(.., |unit| first_match(MAIN, &self.text(&unit.source)).is_some());
        target.roots = starts.map(|unit| Unit { keeps_main: true, ..unit }).collect();
        if target.roots.is_empty() { Ok(None) } else { self.build(&target).map(Result::ok) }
    }

    /// Fails if a message is about a library's header that the teacher's own files include.
    fn check_headers(&self, message: &str) -> Result<(), Error> {
        let Some(header) = first_match(r"fatal error: '?([^\s:']+)'?(?:: No such file| file not found)", message)
        else {
            return Ok(());
        };
        let is_framework = first_match(r"(?i)^(?:g(?:test|mock)/|catch2?[/._])", header).is_some();
        let bracketed = format!("<{header}>");
        let is_own_name = self.work.starter.keys().any(|path| path.ends_with(header)) || !header.contains('/');
        let is_library =
            !is_own_name && self.work.starter.keys().any(|path| self.work.starter_text(path).contains(&bracketed));
        if !is_framework && !is_library {
            return Ok(());
        }
        Err(Error::machine(format!(
            "the unit tests include {header}, which is not installed. Install its library (as with apt install libgtest-dev libgmock-dev catch2), \
            or set CMAKE_PREFIX_PATH to where it is"
        )))
    }
}
