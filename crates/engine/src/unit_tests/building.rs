//! Builds a project with a submission in it, and starts its tests in a box.

use std::path::Path;
use std::time::Duration;

use judge_languages::testing::{Assembled, Batch, Installed, Launching, ListedTest, REPORT, Report, Work};
use judge_model::{Blob, CompileError, Error, Key, Limits, Located, Spool};
use judge_sandbox::{Command, Ending, Layout, Limit, Processes, host};

use super::TestBed;
use crate::Run;
use crate::cache::{Entry, TRIES, keeps_changing, unusable};
use crate::running::admission::Sharing;
use crate::running::lay_out;
use crate::running::program::{MOST_TASKS, environment, with_settings};

/// Of a run's output or report. A test that prints more has its verdict lost, and is run alone.
const LARGEST_READ: usize = 128 << 20;
/// As a shell gives, with room to spare.
const STACK: u64 = 32 << 20;

#[derive(Clone)]
pub(super) struct TestBuild {
    pub(super) bed: TestBed,
    pub(super) work: Work,
    pub(super) assembled: Assembled,
}

impl TestBed {
    pub(super) fn entry(&self, work: &Work) -> Result<Result<Entry<Assembled>, CompileError>, Error> {
        let compiler = &self.engine.compiler;
        let key = compiler.toolchain_key(&self.language, &self.tools)?.with(work.key()?.name());
        let key = key
            .with_value(&(self.survey.has_built, Vec::from_iter(self.survey.counted().map(|test| &test.group))))
            .name();
        self.engine.cache.try_entry("builds", &key, |folder| match (self.testing, compiler.recent.rejection(&key)) {
            (None, _) => Ok(Ok(Assembled::default())),
            (_, Some(known)) => Ok(Err(known)),
            (Some(testing), None) => {
                let built = testing.harness.build(&self.bench(), work, &self.survey, folder)?;
                Ok(built.inspect_err(|error| compiler.recent.note_rejection(&key, error)))
            }
        })
    }

    pub(super) fn build(&self, work: Work) -> Result<Result<TestBuild, CompileError>, Error> {
        Ok(self.entry(&work)?.map(|entry| TestBuild { bed: self.clone(), work, assembled: entry.facts }))
    }
}

impl TestBuild {
    /// Does some work in a new folder with the build's files, and again if either was deleted or changed meanwhile.
    fn undisturbed<T>(&self, work: impl Fn(&Entry<Assembled>, &Path) -> Result<T, Error>) -> Result<T, Error> {
        for _ in 0..TRIES {
            let entry = self.bed.entry(&self.work)?.map_err(|_| keeps_changing())?;
            let (_folder, result) = self.bed.engine.cache.in_temporary(|folder| Ok(work(&entry, folder)))?;
            if entry.seal.holds() {
                return result;
            }
        }
        Err(keeps_changing())
    }

    /// Runs some tests of one group in one process. A run that may have waited for others is made again, alone.
    pub(super) fn run_batch(
        &self,
        tests: &[&ListedTest],
        limits: &Limits,
        sharing: Sharing,
    ) -> Result<(Run, Report), Error> {
        let Some(harness) = self.bed.testing.map(|testing| testing.harness) else { return Err(Error::Interrupted) };
        self.undisturbed(|entry, folder| {
            let token = Key::default()
                .with(folder.as_os_str().as_encoded_bytes())
                .with_value(&std::time::SystemTime::now())
                .name();
            let memory = self.bed.rules.allowed(limits).memory;
            let survey = &self.bed.survey;
            let batch = Batch {
                work: &self.work,
                survey,
                assembled: &entry.facts,
                built: &entry.folder,
                folder,
                tests,
                token: &token,
                memory,
            };
            let run =
                self.launch(harness.launch(&self.bed.bench(), &batch)?, folder, &Blob::empty(), limits, sharing)?;
            let written = Blob::from_file_if_regular(&folder.join(REPORT)).ok().flatten().unwrap_or_else(Blob::empty);
            let [output, written] = [run.output.head(LARGEST_READ)?, written.head(LARGEST_READ)?];
            let mut report =
                harness.read(&batch, &String::from_utf8_lossy(&output), &String::from_utf8_lossy(&written));
            for outcome in report.outcomes.values_mut() {
                outcome.message = outcome.message.replace(&format!("{}/", folder.display()), "");
            }
            Ok((Run { output: Blob::empty(), ..run.clone() }, report))
        })
    }

    /// Runs a line for the shell in the project.
    pub(super) fn run_command(&self, line: &str, input: &Blob, limits: &Limits) -> Result<Run, Error> {
        let testing = self.bed.testing.or(self.bed.language.unit_testing());
        let has_manifest = |testing: &&judge_languages::testing::UnitTesting| {
            testing.manifests.iter().any(|name| self.work.is_teachers(name))
        };
        self.undisturbed(|_, folder| {
            let installed =
                testing.filter(has_manifest).map(|testing| testing.harness.install(&self.bed.bench(), &self.work));
            let launching = Launching {
                command: ["/bin/sh", "-c", line].map(String::from).into(),
                files: self.work.files.clone(),
                installed: installed.transpose()?.unwrap_or_default(),
                // It may have to compile a framework first.
                start_up: if self.bed.language.settings.compiler.is_some() {
                    Duration::from_secs(60)
                } else {
                    Duration::ZERO
                },
                builds: true,
                ..Launching::default()
            };
            self.launch(launching, folder, input, limits, Sharing::Together)
        })
    }

    fn command(&self, launching: &Launching, folder: &Path, limits: &Limits) -> Command {
        let TestBed { language, tools, other_tools, .. } = &self.bed;
        let mut arguments = launching.command.clone();
        if !["", "."].contains(&launching.folder.as_str()) {
            arguments.splice(
                ..0,
                ["/bin/sh", "-c", r#"mkdir -p "./$0" && cd "./$0" && exec "$@""#, &launching.folder].map(String::from),
            );
        }
        let settings = if launching.builds { &language.settings.build_env } else { &language.settings.env };
        let mut environment =
            with_settings(environment(tools, settings, &folder.to_string_lossy()), &launching.installed.environment);
        let programs = launching.installed.programs.iter().map(|folder| folder.display().to_string());
        let first: String =
            programs.chain(other_tools.iter().flat_map(|tools| tools.folders())).map(|folder| folder + ":").collect();
        environment
            .iter_mut()
            .filter(|setting| setting.starts_with("PATH="))
            .for_each(|setting| setting.insert_str("PATH=".len(), &first));
        let limits = judge_sandbox::Limits {
            cpu: limits.time,
            wall: limits.wall(),
            memory: limits.memory,
            output: limits.output,
            stack: STACK,
            // The teacher's flags may ask for a sanitizer, which maps terabytes that it never touches.
            data: language.settings.reserve.map_or(u64::MAX, |reserve| limits.memory + reserve.0),
            file_size: limits.output.max(64 << 20),
            tasks: MOST_TASKS,
        };
        Command { arguments, environment, limits }
    }

    fn launch(
        &self,
        launching: Launching,
        folder: &Path,
        input: &Blob,
        limits: &Limits,
        sharing: Sharing,
    ) -> Result<Run, Error> {
        let TestBed { engine, language, tools, other_tools, rules, .. } = &self.bed;
        let allowed = rules.allowed(limits);
        let allowed = Limits { time: allowed.time + launching.start_up, ..allowed };
        let command = self.command(&launching, folder, &allowed);
        let Installed { readable, links, .. } = &launching.installed;
        let layout = Layout {
            readable: other_tools
                .iter()
                .chain([tools])
                .flat_map(|tools| &tools.readable)
                .chain(readable)
                .cloned()
                .collect(),
            workspace: Some(folder.into()),
            builds: launching.builds || other_tools.is_some(),
            empty: engine.cache.empty.clone(),
            processes: Processes::Allowed,
            reads_proc: true,
            writes_tmp: true,
        };
        let execute = |sharing: Sharing| -> Result<(Run, bool), Error> {
            lay_out(folder, &launching.files).map_err(unusable)?;
            for (name, target) in links.iter().filter(|(name, _)| folder.join(name).symlink_metadata().is_err()) {
                host::link(target, &folder.join(name)).at("write in", folder).map_err(unusable)?;
            }
            let permit = engine.boxes.admission.enter(allowed.memory, sharing);
            let mut output = Spool::new(engine.cache.scratch());
            let report = engine.boxes.sandbox()?.open(&layout, &engine.context.cancel)?.run(
                &command,
                &mut input.open()?,
                &mut output,
            )?;
            host::reclaim(folder);
            let stderr = String::from_utf8_lossy(&report.stderr).replace(&format!("{}/", folder.display()), "");
            Ok((Run::of_report(&language.settings, &report, stderr, output.finish(), allowed), permit.had_company()))
        };
        let (run, had_company) = execute(sharing)?;
        crate::running::shortage::check_shell_limits(&run, &command.limits)?;
        if run.ending == Ending::Killed(Limit::Wall)
            && sharing == Sharing::Together
            && !run.was_idle()
            && (had_company || run.was_kept_waiting())
        {
            return Ok(Run { borderline: true, ..execute(Sharing::Alone)?.0 });
        }
        Ok(run)
    }
}
