//! A repository of GitHub Classroom's.
//!
//! If its tests only give a program input and compare what it prints, it is a problem like any other. Otherwise it is a
//! project, into which each submission is laid. A step that runs a known framework is then a group of that framework's
//! tests, and any other is run by the shell.

mod commands;
mod files;

use std::path::{Path, PathBuf};

use judge_languages::Project;
use judge_model::UsageError;

use self::commands::{fetching_builder, only_builds, selected, started, without_installing};
use self::files::Step;
use crate::starter::{Starter, read_project};
use crate::{Arguments, Expected, Group, Guess, Method, Origin, Output, Pattern, Problem, Tally, Test, UnitTests};

/// Where its tests may lie in a problem's folder.
pub(crate) const PLACES: [&str; 4] =
    [".github/classroom/autograding.json", "autograding.json", ".github/workflows/classroom.yml", "classroom.yml"];

/// The file of Classroom's tests in a folder, if it has one.
pub(crate) fn file_in(folder: &Path) -> Option<PathBuf> {
    PLACES.into_iter().map(|place| folder.join(place)).find(|path| path.is_file())
}

impl Step {
    fn points(&self) -> Option<f64> {
        self.points.filter(|points| (0.0..1e9).contains(points))
    }

    fn expects_output(&self) -> bool {
        self.output.as_ref().is_some_and(|output| !output.trim().is_empty())
    }

    /// The program that it starts and its arguments, if it does no more than that, and checks something.
    fn program(&self) -> Option<(String, Vec<String>)> {
        started(&self.run)
            .filter(|_| self.expects_output() || self.input.as_ref().is_some_and(|input| !input.is_empty()))
    }

    /// The file is in every student's repository, so nothing in it is hidden.
    fn test(&self, arguments: Arguments) -> Result<Test, String> {
        let [input, output] =
            [&self.input, &self.output].map(|text| text.as_deref().unwrap_or_default().replace("\r\n", "\n"));
        let output = match self.comparison.as_deref() {
            _ if arguments.command.is_some() && !self.expects_output() => Output::Unchecked,
            Some("exact") => Output::AnyOf(vec![Pattern::Trimmed(output.trim().into())]),
            Some("regex") => {
                let pattern = Pattern::TrimmedRegex(output.trim().into()).checked();
                Output::AnyOf(vec![pattern.map_err(|why| format!("in `{}`, {why}", self.name))?])
            }
            _ => Output::AnyOf(vec![Pattern::Contains(output.trim().into())]),
        };
        let expected = Expected { output, ..Expected::default() };
        let arguments = Arguments { expected, weight: self.points(), time_limit: self.time_limit(), ..arguments };
        Ok(Test::case(&self.name, Origin::Sample, &input, arguments))
    }
}

struct Reader<'a> {
    path: &'a Path,
    problem: Problem,
}

impl Reader<'_> {
    fn about(&self, message: &str) -> String {
        format!("{}: {message}", self.path.display())
    }

    fn leave_out(&mut self, step: &Step, why: &str) {
        let message = format!("`{}` is left out, with its points: {why}. To grade without it, delete it", step.name);
        self.problem.assume(Guess::MissingTest(self.about(&message)));
    }

    fn add_program_tests(&mut self, steps: &[&Step]) -> Result<(), String> {
        for (step, (program, arguments)) in steps.iter().filter_map(|step| Some((step, step.program()?))) {
            if let Some(other) = self.problem.program_name.replace(program.clone()).filter(|other| *other != program) {
                return Err(format!(
                    "its tests run both {other} and {program}. Make a problem of each, with its own tests"
                ));
            }
            if let Some(setup) = step.setup.as_ref().filter(|setup| !only_builds(setup)) {
                let warning =
                    self.about(&format!("the set-up `{setup}` is not run. The judge builds each submission itself"));
                self.problem
                    .guesses
                    .push(Guess::Failure(format!("{warning}. If programs do not need it, take it out")));
                self.problem.warnings.push(warning);
            }
            self.problem.tests.push(step.test(Arguments { program: arguments, ..Arguments::default() })?);
        }
        self.problem.show_common_time_limit();
        Ok(())
    }

    fn add_project(&mut self, steps: &[&Step], mut starter: Starter) -> Result<(), String> {
        let has_points = steps.iter().any(|step| step.points().is_some_and(|points| points > 0.0));
        let mut uses_framework = false;
        for step in steps {
            let points = if has_points { step.points().unwrap_or(0.0) } else { 1.0 };
            let tally = if step.is_shared_out { Tally::PerTest } else { Tally::AllOrNothing };
            let mut group = Group::of(&step.name, points, tally, &[&step.name]);
            if let Some((_, patterns)) = selected(&step.run).filter(|_| !step.expects_output()) {
                uses_framework = true;
                group.tests = patterns;
                group.only_unit_tests = true;
            } else {
                let lines = [step.setup.as_deref().unwrap_or_default(), &step.run].map(without_installing);
                // What a set-up prints is no part of the output.
                let command = if lines[0].is_empty() {
                    lines[1].clone()
                } else {
                    format!("( {}\n) >&2 </dev/null && {}", lines[0], lines[1])
                };
                self.problem.tests.push(step.test(Arguments { command: Some(command), ..Arguments::default() })?);
            }
            self.problem.scoring.groups.push(group);
        }
        starter.project.language = starter.project.language.filter(|_| uses_framework);
        self.problem.scoring.method = Method::Groups;
        self.problem.unit_tests = Some(UnitTests::all_visible());
        self.problem.take_starter(starter);
        Ok(())
    }

    fn read(&mut self, folder: &Path) -> Result<(), String> {
        let text = judge_files::read_text(self.path).map_err(|error| error.to_string())?;
        let steps = if self.path.extension() == Some("json".as_ref()) {
            files::of_json(&text)
        } else {
            files::of_workflow(&text)
        };
        let mut steps =
            steps.map_err(|why| format!("{why}. Correct it, or save the tests again in GitHub Classroom"))?;
        for at in 0..steps.len() {
            if steps[..at].iter().any(|earlier| earlier.name == steps[at].name) {
                steps[at].name += &format!(" ({})", at + 1);
            }
        }
        // A folder with the judge's own files may hold the class's work too.
        let is_plain = steps.iter().all(|step| step.program().is_some()) || folder.join("judge.toml").exists();
        let starter = if is_plain { None } else { Some(Starter::of_project(folder, read_project(folder)?)?) };
        let mut runnable = Vec::new();
        for step in &steps {
            match lack_of(step, starter.as_ref()) {
                Some(why) => self.leave_out(step, &why),
                None => runnable.push(step),
            }
        }
        match starter.filter(|_| runnable.iter().any(|step| step.program().is_none())) {
            Some(starter) => self.add_project(&runnable, starter)?,
            None if runnable.is_empty() => {
                return Err(format!(
                    "it has no test that can be run. {}",
                    self.problem.warnings.first().map_or("Add one", String::as_str)
                ));
            }
            None => self.add_program_tests(&runnable)?,
        }
        self.problem.scoring.samples = true;
        self.problem.scoring.points =
            Some(runnable.iter().filter_map(|step| step.points()).sum()).filter(|total| *total > 0.0);
        Ok(())
    }
}

/// Why a step cannot be run, if it cannot.
fn lack_of(step: &Step, starter: Option<&Starter>) -> Option<String> {
    let run = &step.run;
    match starter {
        _ if step.program().is_some() => None,
        _ if run.trim().is_empty() => Some("the judge does not know its grader".into()),
        None => Some(format!("`{run}` needs the whole repository, in a folder without judge.toml")),
        Some(starter) if let Some((language, _)) = selected(run) => (starter.project.language.as_deref()
            != Some(language))
        .then(|| format!("the folder has no tests for `{run}`")),
        Some(_)
            if let Some(builder) =
                fetching_builder(&format!("{run} {}", step.setup.as_deref().unwrap_or_default())) =>
        {
            Some(format!("the judge does not run `{builder}`, which needs the network"))
        }
        Some(starter)
            if run.split_whitespace().next() == Some("make")
                && !starter.files.keys().any(|path| Project::is_makefile(path)) =>
        {
            Some(format!("the folder has no Makefile for `{run}`"))
        }
        Some(starter) => starter
            .files
            .keys()
            .all(|path| PLACES.contains(&path.as_str()))
            .then(|| format!("`{run}` needs the whole repository")),
    }
}

pub(super) fn read(folder: &Path, path: &Path, problem: Problem) -> Result<Problem, UsageError> {
    let mut reader = Reader { path, problem };
    reader.read(folder).map_err(|why| UsageError::new("problem", reader.about(&why)))?;
    Ok(reader.problem)
}
