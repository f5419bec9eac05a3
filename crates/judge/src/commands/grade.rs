//! `judge grade`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use judge_classroom::exports::{self, Canvas};
use judge_classroom::{ChosenColumns, Class, Effort, Grading, Intake, Output, Overrides, Roster, Store, Topic};
use judge_cluster::Cluster;
use judge_engine::{Engine, Error, Language};
use judge_files::{file_name, path_text, printable};
use judge_jobs::{Assignment, Crew, Local};
use judge_problem::{Listing, Origin, Problem, Time};
use judge_report::{ClassReport, count};

use super::or_judge_error;
use crate::Status;
use crate::flags::ProblemFlags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge grade submissions.zip -p walls --dry-run
  judge grade submissions.zip -p walls --roster students.csv
  judge grade class/ -p walls,cheese --out week3 --stress
  judge grade submissions.zip -p walls --cluster nats://server:4222
  judge grade /autograder/submission --student me --out /autograder/results";
/// Warnings about files stop after this many. The report has them all.
const MOST_WARNINGS: usize = 20;

/// Grade a class: from a zip or a folder to a gradebook, a report and feedback
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Grade {
    /// The submissions: a zip as Canvas or Moodle gives it, or a file or folder for each student
    path: PathBuf,
    /// Where to write the grades, and to keep results for the next run
    #[arg(long, value_name = "DIR", default_value = "graded")]
    out: PathBuf,
    /// Show who was matched to which file and problem, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// The students, as CSV or xlsx: a plain list, a Canvas gradebook or a Moodle worksheet
    #[arg(long, visible_alias = "worksheet", value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Which of the roster's columns is which, by heading or number: name, given, family, id, group
    #[arg(long, value_name = "ROLE=HEADING,...", requires = "roster")]
    columns: Option<ChosenColumns>,
    /// Who is in which group, as CSV or xlsx with a column called group
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
    /// Points that you set yourself [default: overrides.csv in the output folder]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// The Canvas assignment that the grades are for
    #[arg(long, value_name = "TITLE")]
    assignment: Option<String>,
    /// Every file is this one student's
    #[arg(long, value_name = "NAME")]
    student: Option<String>,
    /// Also search the accepted submissions, and save the inputs that break them
    #[arg(long)]
    stress: bool,
    /// How long to search each submission for a counterexample, and to shrink it
    #[arg(long, value_name = "TIME", default_value = "4s")]
    search_time: Time,
    /// Give no counterexamples in the feedback
    #[arg(long)]
    no_search: bool,
    /// Use no result of an earlier run
    #[arg(long)]
    rejudge: bool,
    /// Have the workers of this NATS server do the judging
    #[arg(long, value_name = "URL")]
    cluster: Option<String>,
    /// How long a worker may be silent before its job goes to another
    #[arg(long, value_name = "TIME", default_value = "10s", requires = "cluster")]
    worker_deadline: Time,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl Grade {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let engine = session.engine()?;
        let scratch = engine.temporary_folder()?;
        let roster = self.roster()?;
        let (mut class, problems) = self.read_class(session, &engine, scratch.path(), roster.as_ref())?;
        let canvas = Canvas::new(&mut class, roster.as_ref(), self.assignment.as_deref())?;
        class.warnings.iter().for_each(|warning| engine.warn(warning));
        if self.dry_run {
            session.console.result(ClassReport::new(&class, None), || judge_report::matches_table(&class))?;
            return Ok(Status::Success);
        }
        warn_of_skipped(&engine, &class);
        let crew: Box<dyn Crew> = match &self.cluster {
            Some(urls) => {
                Box::new(Cluster::join(&engine, urls, &languages(&class), &self.out, self.worker_deadline.0)?)
            }
            None => Box::new(Local::new(&engine, &languages(&class))?),
        };
        // A folder that cannot be written is better found out before the work than after.
        let mut output = Output::open(&self.out, &engine)?;
        let store = Store::open(&self.out, self.rejudge)?;
        let assign = |mut problem: Problem| {
            engine.infer_time_limit(&mut problem)?;
            Ok(Assignment { suite: or_judge_error(engine.suite(&problem))?, problem })
        };
        let assignments: Vec<Assignment> = problems.into_iter().map(assign).collect::<Result<_, Error>>()?;
        for (topic, assignment) in class.problems.iter_mut().zip(&assignments) {
            topic.samples = assignment.tests().iter().take_while(|test| test.origin == Origin::Sample).count();
            if self.stress && !assignment.problem.makes_inputs() {
                engine.warn(format!(
                    "--stress has nothing to search `{}` with. Give it a spec or a generator",
                    topic.name
                ));
            }
        }
        let grading = Grading {
            engine: &engine,
            crew: &*crew,
            store: &store,
            assignments: &assignments,
            search_failing: (!self.no_search).then_some(self.search_time.0),
            search_accepted: self.stress.then_some(self.search_time.0),
            name_workers: self.cluster.is_some(),
        };
        let effort = grading.grade(&mut class)?;
        let report = ClassReport::new(&class, Some(&effort));
        output.write("grades.json", session.console.json_line(&report)?.as_bytes())?;
        self.export(&mut output, &class, roster.as_ref(), canvas.as_ref())?;
        let written = output.finish(&store)?;
        session.console.result(report, || judge_report::class_table(&class) + &self.closing(&effort, &written))?;
        Ok(if class.students.iter().any(|student| student.total().is_none()) {
            Status::JudgeFault
        } else {
            Status::Success
        })
    }

    /// Without a roster, the file of groups is one.
    fn roster(&self) -> Result<Option<Roster>, Error> {
        let Some(path) = self.roster.as_ref().or(self.groups.as_ref()) else { return Ok(None) };
        let mut roster = Roster::read(path, &self.columns.clone().unwrap_or_default())?;
        self.groups.iter().try_for_each(|groups| roster.add_teams(groups))?;
        Ok(Some(roster))
    }

    /// The class as it was handed in, and its problems.
    fn read_class(
        &self,
        session: &Session,
        engine: &Engine,
        scratch: &Path,
        roster: Option<&Roster>,
    ) -> Result<(Class, Vec<Problem>), Error> {
        let catalog = &session.catalog;
        let load = |name: &str| session.load(name, &self.problem, true);
        let names =
            self.problem.problem.iter().flat_map(|text| {
                if Path::new(text).exists() { vec![text.as_str()] } else { text.split(',').collect() }
            });
        let mut problems: Vec<Problem> = Vec::new();
        for problem in names.map(|name| load(name.trim())) {
            let problem = problem?;
            let place = |problem: &Problem| problem.folder.as_ref().and_then(|folder| folder.canonicalize().ok());
            match problems.iter().find(|known| known.name == problem.name) {
                None => problems.push(problem),
                Some(known) if place(known) == place(&problem) => {}
                Some(_) => {
                    return Err(Error::usage(
                        "usage",
                        format!("-p gives two problems called `{}`. Rename one's folder", problem.name),
                    ));
                }
            }
        }
        let usual = catalog.infer(Some(&self.path)).filter(|_| problems.is_empty());
        // A folder of tests, or a reference with a spec, is a problem that no file will name.
        if problems.is_empty() && (usual.as_deref() == Some(".") || self.problem.reference.is_some() && usual.is_none())
        {
            problems.push(session.problem(&self.problem, Some(&self.path), true)?);
        }
        let (mut known, listed) = (catalog.class_problems(), catalog.list());
        let listing = |problem: &Problem| {
            let aliases =
                listed.iter().find(|listing| listing.name == problem.name).map(|listing| listing.aliases.clone());
            Listing { name: problem.name.clone(), title: None, aliases: aliases.unwrap_or_default(), folder: None }
        };
        let given: Vec<Listing> = problems.iter().map(listing).collect();
        known.retain(|listing| given.iter().all(|own| own.name != listing.name));
        known.extend(given.iter().cloned());
        let own_overrides = Some(self.out.join(Output::OVERRIDES)).filter(|path| path.exists());
        let overrides = self
            .overrides
            .as_ref()
            .or(own_overrides.as_ref())
            .map(|path| Overrides::read(path))
            .transpose()?
            .unwrap_or_default();
        engine.stage("reading the class", None);
        let mut class = judge_classroom::collect(&Intake {
            path: &self.path,
            out: &self.out,
            scratch,
            languages: &engine.languages,
            include: &engine.include,
            known: &known,
            given: &given,
            usual: usual.as_deref(),
            student: self.student.as_deref(),
            roster,
            overrides: &overrides,
        })?;
        if problems.is_empty() {
            problems = class.problems.iter().map(|topic| load(&topic.name)).collect::<Result<_, _>>()?;
        }
        for (topic, problem) in class.problems.iter_mut().zip(&problems) {
            engine.languages.rules(&problem.rules, "")?;
            *topic = Topic { title: problem.title.clone(), max_points: problem.scoring.full_points(), ..topic.clone() };
        }
        overrides.apply(&mut class, roster, &known)?;
        Ok((class, problems))
    }

    fn export(
        &self,
        output: &mut Output,
        class: &Class,
        roster: Option<&Roster>,
        canvas: Option<&Canvas>,
    ) -> Result<(), Error> {
        output.write("grades.csv", &exports::grades_csv(class)?)?;
        output.write("grades.xlsx", &exports::workbook(class)?)?;
        output.write("junit.xml", judge_report::junit(class)?.as_bytes())?;
        let title = file_name(&self.path.canonicalize().unwrap_or_else(|_| self.path.clone()));
        output.write("report.html", judge_report::html(class, &title).as_bytes())?;
        if let Some(canvas) = canvas {
            output.write("canvas.csv", &canvas.csv(class, roster)?)?;
        }
        if let Some(worksheet) = roster.map(|roster| exports::moodle_csv(class, roster)).transpose()?.flatten() {
            output.write("moodle.csv", &worksheet)?;
        }
        for (student, stem) in class.students.iter().zip(judge_report::file_stems(class)) {
            output.write(&format!("feedback/{stem}.txt"), judge_report::feedback(class, student).as_bytes())?;
            let results = if self.student.is_some() && class.students.len() == 1 {
                "results.json".into()
            } else {
                format!("gradescope/{stem}/results.json")
            };
            output.write(&results, judge_report::gradescope(class, student).as_bytes())?;
        }
        for breakage in judge_report::breakages(class, true) {
            let texts = [("ans", &breakage.found.expected), ("in", &breakage.found.input)];
            for (name, (extension, text)) in
                breakage.saved_as(class).iter().flat_map(|name| texts.map(|text| (name, text)))
            {
                text.iter().try_for_each(|text| output.write(&format!("{name}.{extension}"), text.as_bytes()))?;
            }
        }
        Ok(())
    }

    fn closing(&self, effort: &Effort, written: &std::collections::BTreeSet<String>) -> String {
        let mut names: Vec<&str> =
            written.iter().map(|path| path.split_inclusive('/').next().unwrap_or(path)).collect();
        names.dedup();
        let reused = match effort.tests_reused {
            0 => String::new(),
            reused => format!("ran {}, and kept {reused} results from before\n", count(effort.tests_run, "test")),
        };
        format!("\n{reused}wrote in {}: {}\n", printable(&path_text(&self.out)), names.join(", "))
    }
}

fn languages(class: &Class) -> Vec<Arc<Language>> {
    let sources = class.grades().filter_map(|(.., grade)| grade.submission.as_ref()?.source.as_ref().ok());
    let by_name: std::collections::BTreeMap<&str, &Arc<Language>> =
        sources.map(|source| (source.language.name.as_str(), &source.language)).collect();
    by_name.into_values().cloned().collect()
}

fn warn_of_skipped(engine: &Engine, class: &Class) {
    let notable = class.skipped.iter().filter(|skipped| !skipped.routine).take(MOST_WARNINGS);
    let named = notable.map(|skipped| engine.warn(format!("not graded: {} {}", skipped.file, skipped.reason))).count();
    if class.skipped.len() > named {
        let rest = count(class.skipped.len() - named, if named > 0 { "more file" } else { "file" });
        engine.warn(format!("not graded: {rest}, such as notes and earlier attempts. report.html and --dry-run give each with its reason"));
    }
}
