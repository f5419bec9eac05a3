//! `judge stress`, and what `judge shrink` shares with it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::{Args, ValueEnum};
use judge_engine::{Built, CheckedRun, Engine, Program, Source, infer_time_limit};
use judge_explain::Explainer;
use judge_files::path_text;
use judge_model::{Blob, Bytes, Error, FileError, Resource, SearchReport, Time, UndefinedReport};
use judge_problem::{Checker, Origin, Problem, Test};
use judge_search::{Options, Sanitize, SearchResult, SearchSetup};

use super::explaining::Explaining;
use crate::Status;
use crate::flags::ProblemFlags;
use crate::new_problem::{doubts, drafted};
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge stress Main.java -p walls
  judge stress Main.java -p walls --first --fix
  judge stress sol.cpp --reference accepted.py --statement page.html
  judge stress sol.py --reference brute.cpp --spec in.spec --max n=8
  judge stress sol.cpp --reference brute.py --generator gen.py --first
  judge stress sol.cpp --reference brute.py --spec in.spec --checker check.py
  judge stress sol.py --reference ref.py --function 'search(x: int, seq: list[int]) -> int'
  judge stress sol.cpp -p walls --maximize time";

/// Search for inputs on which a program fails, and shrink them
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Stress {
    /// How long to search [default: about 10s, and 15s with shrinking]
    #[arg(long, value_name = "TIME")]
    time: Option<Time>,
    /// Try exactly this many inputs, the same ones at any -j
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    trials: Option<u64>,
    /// Stop at the first finding, shrunk in full
    #[arg(long)]
    first: bool,
    /// Exit with 1 for undefined behaviour too, even where the output is right
    #[arg(long, conflicts_with = "maximize")]
    sanitize: bool,
    /// Spend the whole search on the slowest or the hungriest input
    #[arg(long, value_name = "WHAT")]
    maximize: Option<ResourceFlag>,
    /// Save the small inputs that reached new code or gave a new sort of answer, with their answers
    #[arg(long, value_name = "DIR", conflicts_with = "maximize")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    target: Target,
}

#[derive(Clone, Copy, ValueEnum)]
enum ResourceFlag {
    Time,
    Memory,
}

/// The program under test, and where its findings go.
#[derive(Args)]
pub(super) struct Target {
    /// The program to test: a file, a folder or a zip
    pub(super) file: PathBuf,
    /// Take the samples, the limits and a draft of the spec from this text, Markdown or saved page; - to paste it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["problem", "spec", "generator", "function"])]
    statement: Option<PathBuf>,
    /// Decides the random inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to shrink each finding [default: 10s, or 3s for TLE and MLE]
    #[arg(long, value_name = "TIME")]
    shrink_time: Option<Time>,
    /// Where to save findings
    #[arg(long, value_name = "DIR", default_value = "counterexamples")]
    pub(super) out: PathBuf,
    /// The language, where the file's name does not say, as for pypy
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    explaining: Explaining,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl Stress {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let maximize = self.maximize.map(|flag| match flag {
            ResourceFlag::Time => Resource::Time,
            ResourceFlag::Memory => Resource::Memory,
        });
        let options = Options {
            time: self.time.map(|time| time.0),
            trials: self.trials,
            first: self.first,
            sanitize: match (self.sanitize, maximize) {
                (true, _) => Sanitize::Failing,
                (_, None) => Sanitize::Listed,
                _ => Sanitize::Off,
            },
            maximize,
            ..self.target.options()
        };
        let search = |setup: &SearchSetup, program: &Program| {
            let outcome = setup.stress(program, &options)?;
            for (folder, input) in
                self.keep.iter().flat_map(|folder| outcome.kept.iter().map(move |input| (folder, input)))
            {
                if let Some(test) = setup.test_of("", input)?.filter(|_| !outcome.interrupted) {
                    test.save(&folder.join(format!("kept-{}", &input.hash()?[..8])))
                        .map_err(judge_model::UsageError::from)?;
                }
            }
            Ok(outcome)
        };
        self.target.search(session, &options, None, search, judge_report::search)
    }
}

impl Target {
    pub(super) fn options(&self) -> Options {
        Options {
            seed: self.seed,
            shrink_time: self.shrink_time.map(|time| time.0),
            salvage: true,
            ..Options::default()
        }
    }

    pub(super) fn source(
        &self,
        session: &Session,
        engine: &Engine,
        problem: Option<&Problem>,
    ) -> Result<Source, Error> {
        session.source(engine, &self.file, self.language.as_deref(), problem)
    }

    /// Also shows the spec, and what is doubtful in it.
    fn drafted(&self, session: &Session, statement: &Path) -> Result<Problem, Error> {
        let (problem, draft) = drafted(session, statement, &self.file, &self.problem)?;
        // Its first line is for a file, and there is none.
        let lines = draft.spec.split_once('\n').unwrap_or_default().1;
        session.console.show(&format!("# The legal inputs, as drafted from the statement\n{lines}\n"));
        if let Some(doubts) = doubts(&draft) {
            session.console.warn(format!(
                "the drafted spec has {doubts}. To correct it, keep it with `judge new NAME --statement FILE`"
            ));
        }
        Ok(problem)
    }

    pub(super) fn prepare(
        &self,
        session: &Session,
        engine: &Engine,
        known_input: Option<(&str, &Blob)>,
    ) -> Result<(Problem, Source), Error> {
        let problem = match &self.statement {
            Some(path) => self.drafted(session, path),
            None => session.problem(&self.problem, Some(&self.file), false),
        };
        let source = self.source(session, engine, problem.as_ref().ok())?;
        let mut problem = problem?;
        known_input.iter().try_for_each(|(name, input)| problem.admit(name, input))?;
        problem.promote_accepted();
        infer_time_limit(engine, &mut problem)?;
        session.check_spec(&problem);
        let real = |path: &Path| path.canonicalize().ok();
        if self
            .problem
            .reference
            .as_ref()
            .and_then(|own| real(own.as_ref()))
            .is_some_and(|own| Some(own) == real(&self.file))
        {
            session.console.warn("the program is its own reference, so no wrong answer can be found. Give another");
        }
        Ok((problem, source))
    }

    pub(super) fn search(
        &self,
        session: &Session,
        options: &Options,
        known_input: Option<(&str, &Blob)>,
        search: impl FnOnce(&SearchSetup, &Program) -> Result<SearchResult, Error>,
        render: impl FnOnce(&SearchReport) -> String,
    ) -> Result<Status, Error> {
        let engine = session.engine()?;
        let setup = OnceLock::new();
        let (problem, source) = self.prepare(session, &engine, known_input)?;
        let is_ruled = problem.interactor.is_some() || matches!(problem.checker, Checker::Custom(_));
        if problem.makes_inputs() && problem.reference.is_none() && !is_ruled && options.maximize.is_none() {
            session.console.warn(
                "there is no reference, so only crashes and limits can be found. Give --reference for wrong answers",
            );
        }
        let Some((setup, program)) = self.build(session, (&engine, &engine), &problem, &source, &setup)? else {
            return Ok(Status::Failure);
        };
        engine.context.stage("searching:", None);
        self.conclude(session, setup, (&source, &program), options, search(setup, &program)?, render)
    }

    /// Builds the problem's programs with the first engine, unless that is done, and the source with the second. `None` after a `CE`.
    pub(super) fn build<'a>(
        &self,
        session: &Session,
        (lasting, engine): (&Engine, &Engine),
        problem: &Problem,
        source: &Source,
        setup: &'a OnceLock<SearchSetup>,
    ) -> Result<Option<(&'a SearchSetup, Box<Program>)>, Error> {
        engine.context.stage("building", None);
        let tools = || {
            lasting.build_server(&source.language);
            setup.get().map_or_else(|| SearchSetup::new(lasting, problem).map(|new| setup.get_or_init(|| new)), Ok)
        };
        let (built, setup) = rayon::join(|| engine.build_for(problem, source), tools);
        match (setup?, built?) {
            (setup, Built::Program(program)) => {
                problem.folder.iter().try_for_each(|folder| engine.toolchains.check_hidden(folder))?;
                Ok(Some((setup, program)))
            }
            (_, Built::Rejected(error)) => {
                session
                    .console
                    .fail("compile-error", &format!("CE: {} does not compile\n{}", source.name, error.message));
                Ok(None)
            }
        }
    }

    /// Saves, explains and prints what a search has found.
    pub(super) fn conclude(
        &self,
        session: &Session,
        setup: &SearchSetup,
        (source, program): (&Source, &Program),
        options: &Options,
        mut outcome: SearchResult,
        render: impl FnOnce(&SearchReport) -> String,
    ) -> Result<Status, Error> {
        let engine = &program.engine;
        let problem = setup.problem();
        if outcome.trials + outcome.passed_over == 0 && !outcome.interrupted {
            let why = outcome
                .filter
                .map_or("the time was too short. Give a longer --time".into(), |filter| filter.to_string());
            return Err(Error::usage("spec", format!("no input could be tried: {why}")));
        }
        if outcome.findings.iter().any(|finding| {
            finding.checked_run.run.failure.is_some()
                && finding.checked_run.run.exception.is_none()
                && finding.checked_run.input.len() < 100
        }) && !outcome.interrupted
        {
            // A runtime that cannot start looks just like this.
            engine.hello(&source.language, &problem.rules, &problem.limits)?;
        }
        let mut report = self.report(session, problem, program, options, &outcome)?;
        session.console.early(&judge_report::findings(&report))?;
        let explainer = Explainer { setup, source, program, options };
        self.explaining.add(session, &explainer, &mut outcome, &self.out.join(&problem.name), &mut report)?;
        // Nobody has said how outputs of a problem that is made of flags are to be checked.
        let is_unsure = problem.tests.is_empty() && self.problem.checker.is_none() && report.has_difference();
        let reference = self.problem.reference.as_ref().filter(|_| report.has_difference());
        let whose = reference.map(|own| format!("The expected output is that of {}.\n", judge_model::printable(own)));
        let several = "If an input can have several right answers, give a program that checks them with --checker.\n";
        let advice = whose.unwrap_or_default() + if is_unsure { several } else { "" };
        session.console.result(&report, || render(&report) + &advice)?;
        let is_undefined = options.sanitize == Sanitize::Failing && !outcome.undefined.is_empty();
        Ok(match (outcome.findings.is_empty() && !is_undefined, outcome.interrupted) {
            (false, _) => Status::Failure,
            (true, true) => Status::Interrupted,
            (true, false) if outcome.inconclusive.is_some() => Status::JudgeFault,
            (true, false) => Status::Success,
        })
    }

    fn report(
        &self,
        session: &Session,
        problem: &Problem,
        program: &Program,
        options: &Options,
        outcome: &SearchResult,
    ) -> Result<SearchReport, Error> {
        let keep = |stem: &str, checked_run: &CheckedRun| match save(&self.out.join(&problem.name), stem, checked_run) {
            Ok(path) => (Some(path_text(&path)), Some(self.replay(session, problem, &path))),
            Err(error) => {
                session.console.warn(format!("{error}, with --out"));
                (None, None)
            }
        };
        let mut findings = Vec::new();
        for finding in &outcome.findings {
            let mut report = finding.report()?;
            (report.saved_as, report.replay) =
                keep(&finding.checked_run.verdict.to_string().to_lowercase(), &finding.checked_run);
            let check = problem
                .spec
                .as_ref()
                .filter(|file| file.is_draft())
                .map(|_| "The spec is a draft, so check that the statement allows this input.".into());
            report.advice = report.advice.into_iter().chain(check).reduce(|all, more| format!("{all} {more}"));
            findings.push(report);
        }
        let mut undefined = Vec::new();
        for found in &outcome.undefined {
            undefined.push(UndefinedReport { saved_as: keep("undefined", &found.checked_run).0, ..found.report()? });
        }
        let mut worst = None;
        if let Some((resource, found)) = options.maximize.zip(outcome.worst.as_ref()) {
            let report = worst.insert(found.report(resource)?);
            (report.saved_as, report.replay) =
                keep(if resource == Resource::Time { "slowest" } else { "hungriest" }, &found.checked_run);
        }
        Ok(SearchReport {
            seed: self.seed,
            trials: outcome.trials,
            compared: outcome.compared,
            passed_over: problem.interface.function.as_ref().map(|_| outcome.passed_over),
            implied_spec: problem.spec.as_ref().filter(|file| file.is_implied).map(|file| file.text.clone()),
            drafted_spec: problem.spec.as_ref().filter(|_| self.statement.is_some()).map(|file| file.text.clone()),
            inconclusive: outcome.inconclusive.clone().filter(|_| outcome.findings.is_empty()),
            incomplete: outcome.incomplete.clone().filter(|_| outcome.findings.is_empty()),
            search_ms: outcome.elapsed.as_millis() as u64,
            findings,
            undefined,
            no_fix: None,
            coverage: outcome.coverage.clone(),
            warm_runs: outcome.warm_trials,
            sandbox: program.engine.boxes.tier()?,
            limits: program.allowed(&problem.limits).into(),
            generator_version: judge_testgen::GENERATOR_VERSION,
            interrupted: outcome.interrupted,
            reference_ceiling: outcome.ceiling.clone(),
            filter: outcome.filter,
            worst,
        })
    }

    /// The `judge run` that tries a saved input under the same conditions.
    fn replay(&self, session: &Session, problem: &Problem, input: &Path) -> String {
        let flags = &self.problem;
        let shared = &session.shared;
        let is_drafted = self.statement.is_some();
        let inferred =
            (flags.reference.is_none() && !is_drafted).then(|| session.catalog.infer(Some(&self.file))).flatten();
        let options = [
            ("-p", flags.problem.clone().or(inferred)),
            ("--reference", flags.reference.clone()),
            (
                "--checker",
                flags
                    .checker
                    .as_ref()
                    .or(Some(&problem.checker).filter(|own| is_drafted && own.to_string() != "tokens"))
                    .map(ToString::to_string),
            ),
            ("--interactor", flags.interactor.as_ref().map(ToString::to_string)),
            ("--function", flags.function.as_ref().map(ToString::to_string)),
            ("--input-file", flags.input_file.as_ref().map(|name| name.as_str().into())),
            ("--output-file", flags.output_file.as_ref().map(|name| name.as_str().into())),
            ("--language", self.language.clone()),
            (
                "--time-limit",
                (shared.time_limit.is_some() || is_drafted).then(|| format!("{}ms", problem.limits.time.as_millis())),
            ),
            (
                "--memory-limit",
                (shared.memory_limit.is_some() || is_drafted)
                    .then(|| Bytes(problem.limits.memory).to_string().replace(' ', "")),
            ),
            ("--output-limit", shared.output_limit.map(|output| output.to_string().replace(' ', ""))),
            (
                "--rules",
                shared
                    .rules
                    .clone()
                    .or_else(|| Some(problem.rules.clone()).filter(|own| is_drafted && own != "standard")),
            ),
            ("--encoding", shared.encoding.and_then(|chosen| chosen.text).map(|encoding| encoding.to_string())),
            ("--sandbox", shared.sandbox.tier().map(|tier| tier.to_string())),
        ];
        let as_argument = |path: &Path| {
            format!("{}{}", if path.to_string_lossy().starts_with('-') { "./" } else { "" }, path.display())
        };
        let includes = shared.include.iter().map(|folder| ("--include", Some(as_argument(folder))));
        let given = options
            .into_iter()
            .chain(includes)
            .chain(shared.define.iter().map(|name| ("-D", Some(name.clone()))))
            .chain([("--input", Some(as_argument(input)))])
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        let words: Vec<String> =
            ["judge".into(), "run".into(), as_argument(&self.file)].into_iter().chain(given.flatten()).collect();
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}

/// Saves an input as `STEM-N.in`, with its answer. Earlier findings are kept, and an equal one is not saved twice.
fn save(folder: &Path, stem: &str, checked_run: &CheckedRun) -> Result<PathBuf, FileError> {
    let input = checked_run.input.bytes()?;
    let free = |path: &PathBuf| std::fs::read(path).map_or(true, |saved| saved == *input);
    let path = (1..).map(|number| folder.join(format!("{stem}-{number}.in"))).find(free).unwrap_or_default();
    let test = Test::new(stem, Origin::Generated, checked_run.input.clone(), checked_run.answer.clone());
    test.save(&path.with_extension("")).map(|(input, _)| input)
}
