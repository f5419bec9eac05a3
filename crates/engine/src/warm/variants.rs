//! Runs edited and probed forms of a submission. Like any warm run, these only suggest.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use judge_model::{Error, Invocation, Verdict};
use judge_problem::{Problem, Project, Runtime};
use judge_syntax::{Edit, Grammar, Probes, Syntax};

use super::building::{JAVA_PROBES, with_file, with_fork_server, with_java_probe};
use super::request::{Notes, Request};
use crate::{Built, Engine, Mode, Program, Run, Source, Trace, Variant, Warmth};

/// The edits of one build add up to this many bytes. A Java method has room for 64 KB of code.
const BATCH: usize = 48_000;
/// How often a build is tried again without the edits that the compiler has objected to.
const TRIES: usize = 5;
/// How often a batch is halved when the compiler's objections fit no edit.
const HALVINGS: usize = 2;
/// A server that has not stopped a run this long after its time is given up.
const GRACE: Duration = Duration::from_millis(800);
const C_DECLARATIONS: &str =
    "static int judge_count; extern int judge_edit; void judge_at(unsigned) __asm__(\"judge_at\"); ";
const RUST_NUMBER: &str = "
fn judge_edit() -> i32 { extern \"C\" { #[link_name = \"judge_edit\"] static E: i32; } unsafe { E } }
fn judge_count() -> i32 { static mut N: i32 = 0; unsafe { N += 1; N } }
";
const GO_NUMBER: &str = "package main
import (\"os\"; \"strconv\")
var judgeEdit, _ = strconv.Atoi(os.Getenv(\"JUDGE_EDIT\"))
var judgeCounted int
func judgeCount() int { judgeCounted++; return judgeCounted }
";

/// A submission, with what it takes to build other forms of it.
pub struct Variants<'a> {
    /// As it was handed in, and as it was built.
    source: &'a Source,
    program: &'a Program,
    problem: &'a Problem,
    syntax: &'a Syntax<'a>,
    text: String,
    probed: OnceLock<Option<Program>>,
}

/// One edit, ready to run.
pub struct Mutant {
    pub edit: Edit,
    runner: Runner,
}

enum Runner {
    /// Python's server is sent the text.
    Text,
    Chosen(Arc<Program>, u32),
    Own(Box<Program>),
}

impl Program {
    fn turn(&self, invocation: &Invocation, request: Request<'_>) -> Result<Option<Run>, Error> {
        let Some(servers) = self.warm.servers.iter().rev().find_map(|servers| servers.get()?.as_ref()) else {
            return Ok(None);
        };
        let run = servers.turn(self, &self.adapted(invocation)?, request.time * 3 + GRACE, request)?;
        let lost = || Run::of_output(judge_model::Blob::empty()).failing(Verdict::TLE, String::new());
        run.map_or_else(|| Ok(lost()), |run| self.interpreted(run)).map(Some)
    }
}

impl<'a> Variants<'a> {
    /// `syntax` is that of the source's text.
    pub fn new(source: &'a Source, syntax: &'a Syntax<'a>, program: &'a Program, problem: &'a Problem) -> Self {
        program.warm_up(&problem.limits, Warmth::AsBuilt);
        Self { source, program, problem, syntax, text: source.text(), probed: OnceLock::new() }
    }

    fn engine(&self) -> &Engine {
        &self.program.engine
    }

    /// Whether Python's server runs the submission's own file, and so can trace it or run another text.
    fn is_interpreted(&self) -> bool {
        let is_short = self.text.len() < judge_sandbox::LONGEST_REQUEST / 2;
        self.source.language.settings.family == Some(Runtime::Python) && self.program.starts_in_own_code() && is_short
    }

    /// Builds a text in the place of the main file, with what its probes and its choice of an edit need. The inner error
    /// is the compiler's message.
    fn twin(&self, text: String, grammar: Grammar) -> Result<Result<Program, String>, Error> {
        let (engine, rules) = (self.engine(), &self.problem.rules);
        let mut text = text + if grammar == Grammar::Rust { RUST_NUMBER } else { "" };
        if matches!(grammar, Grammar::C | Grammar::Cpp) {
            text.insert_str(self.syntax.first_declaration(), C_DECLARATIONS);
        }
        let source = engine.driven(&self.source.with_text(&text).submitted_to(self.problem, &engine.languages)?)?;
        let source = source.ok().filter(|own| own.project != Some(Project::Make)).and_then(|own| match grammar {
            Grammar::C | Grammar::Cpp | Grammar::Rust => with_fork_server(engine, &own, false),
            Grammar::Java | Grammar::Kotlin => Some(with_java_probe(own)),
            Grammar::Go => Some(with_file(own, "judge_edit.go", GO_NUMBER)),
            Grammar::JavaScript | Grammar::Python => Some(own),
        });
        let Some(source) = source else { return Ok(Err(String::new())) };
        Ok(match engine.program(engine.plan(&source, rules, Variant::Twin)?, rules)? {
            Built::Program(program) => {
                program.warm_up(&self.problem.limits, Warmth::AsBuilt);
                Ok(*program)
            }
            Built::Rejected(error) => Err(error.message),
        })
    }

    /// Makes the build that [`Self::trace`] needs, in C, C++ and Java.
    pub fn build_probed(&self) -> Result<(), Error> {
        let (grammar, prefix) = match self.source.language.grammar() {
            Some(grammar @ (Grammar::C | Grammar::Cpp)) => (grammar, "judge_"),
            Some(Grammar::Java) => (Grammar::Java, JAVA_PROBES),
            _ => return Ok(()),
        };
        let _ = self.probed.set(self.twin(self.syntax.with_probes(prefix, Probes::All), grammar)?.ok());
        Ok(())
    }

    /// What a run of at most `time` does. Each site is its line times 4,096 plus its number.
    pub fn trace(&self, invocation: &Invocation, notes: Notes, time: Duration) -> Result<Option<Arc<Trace>>, Error> {
        let probed = self.probed.get().and_then(Option::as_ref).or(self.is_interpreted().then_some(self.program));
        let memory = self.problem.limits.memory / 2;
        let request = Request { notes, time, memory, ..Request::default() };
        Ok(probed.map(|program| program.turn(invocation, request)).transpose()?.flatten().and_then(|run| run.trace))
    }

    /// Whether trying an edit costs no build.
    pub fn are_free(&self) -> bool {
        self.is_interpreted() && self.program.is_warm()
    }

    /// The [flips](Syntax::flips) of some lines. Only those that share a build can count the tests of their condition.
    pub fn flips(&self, is_wanted: &dyn Fn(usize) -> bool, most: usize) -> Vec<Edit> {
        let count = match self.source.language.grammar() {
            Some(Grammar::C | Grammar::Cpp) => "++judge_count",
            Some(Grammar::Java | Grammar::Kotlin) => "++judgetrace.Probe.count",
            Some(Grammar::Rust) => "crate::judge_count()",
            Some(Grammar::Go) => "judgeCount()",
            Some(Grammar::JavaScript) => "(globalThis.judgeCount=(globalThis.judgeCount??0)+1)",
            _ => "globals().setdefault('judge_count', __import__('itertools').count(1)).__next__()",
        };
        let mut flips = self.syntax.flips(is_wanted, most, count);
        let can_share = |flip: &Edit| self.source.project != Some(Project::Make) && self.syntax.cost_of(flip).is_some();
        flips.retain(|flip| self.are_free() || can_share(flip));
        flips
    }

    /// Takes from the front of some edits those for one call of [`Self::build`].
    pub fn take_batch(&self, edits: &mut std::collections::VecDeque<Edit>) -> Vec<Edit> {
        let (mut room, mut batch) = (BATCH, Vec::new());
        let cost = |edit: &Edit| match self.source.project {
            _ if self.are_free() => Some(BATCH / 100),
            Some(Project::Make) => None,
            _ => self.syntax.cost_of(edit),
        };
        // An edit that needs a build of its own is a batch of one. It lets those behind it go first, unless it is at the front.
        let mut loners = Vec::new();
        while let Some(edit) = edits.pop_front() {
            match cost(&edit).filter(|cost| *cost < BATCH / 8) {
                None if batch.is_empty() => return vec![edit],
                None => loners.push(edit),
                Some(cost) => {
                    batch.push(edit);
                    let Some(left) = room.checked_sub(cost) else { break };
                    room = left;
                }
            }
        }
        let place = edits.len().min(BATCH / 25);
        loners.into_iter().rev().for_each(|edit| edits.insert(place, edit));
        batch
    }

    /// Those of a batch that compile.
    pub fn build(&self, mut batch: Vec<Edit>) -> Result<Vec<Mutant>, Error> {
        if self.are_free() {
            return Ok(batch.into_iter().map(|edit| Mutant { edit, runner: Runner::Text }).collect());
        }
        if batch.len() > 1 {
            return self.build_together(batch, HALVINGS);
        }
        let Some(edit) = batch.pop() else { return Ok(Vec::new()) };
        Ok(Vec::from_iter(self.build_alone(&edit)?.map(|own| Mutant { edit, runner: Runner::Own(own.into()) })))
    }

    /// The edited source, built as any submission is.
    pub fn build_alone(&self, edit: &Edit) -> Result<Option<Program>, Error> {
        Ok(match self.engine().build_for(self.problem, &self.source.with_text(&edit.apply(&self.text)))? {
            Built::Program(program) => Some(*program),
            Built::Rejected(_) => None,
        })
    }

    fn build_together(&self, mut edits: Vec<Edit>, halvings: usize) -> Result<Vec<Mutant>, Error> {
        let Some(grammar) = self.source.language.grammar() else { return Ok(Vec::new()) };
        let number = match grammar {
            Grammar::Java | Grammar::Kotlin => "judgetrace.Probe.edit",
            Grammar::Rust => "crate::judge_edit()",
            Grammar::Go => "judgeEdit",
            Grammar::JavaScript => "(globalThis.judgeEdit??=+process.env.JUDGE_EDIT)",
            _ => "judge_edit",
        };
        for _ in (0..TRIES).take_while(|_| !self.engine().context.cancel.is_cancelled()) {
            let schemata = self.syntax.schemata(&Vec::from_iter(&edits), number);
            let stoppable = Syntax::parse(grammar, schemata.text.as_bytes()).filter(|_| grammar == Grammar::Java);
            let text =
                stoppable.map_or_else(|| schemata.text.clone(), |own| own.with_probes(JAVA_PROBES, Probes::Rounds));
            let message = match self.twin(text, grammar)?.map(Arc::new) {
                Ok(program) => {
                    let mutant = |(edit, number): (Edit, Option<u32>)| {
                        Some(Mutant { edit, runner: Runner::Chosen(Arc::clone(&program), number?) })
                    };
                    return Ok(edits.into_iter().zip(schemata.numbers).filter_map(mutant).collect());
                }
                Err(message) => message,
            };
            let blamed: BTreeSet<usize> =
                self.source.lines_in(&message).flat_map(|(line, _)| schemata.edits_at(line)).copied().collect();
            if blamed.is_empty() {
                break;
            }
            edits =
                edits.into_iter().enumerate().filter(|(at, _)| !blamed.contains(at)).map(|(_, edit)| edit).collect();
        }
        if halvings == 0 || edits.len() < 2 {
            return Ok(Vec::new());
        }
        edits.sort_by_key(|edit| edit.line);
        let later = edits.split_off(edits.len() / 2);
        let mut built = self.build_together(edits, halvings - 1)?;
        built.extend(self.build_together(later, halvings - 1)?);
        Ok(built)
    }

    /// A run that is stopped after `time`.
    pub fn run(&self, mutant: &Mutant, invocation: &Invocation, time: Duration) -> Result<Run, Error> {
        let (limits, request) = (&self.problem.limits, Request { time, ..Request::default() });
        // A cold run has a runtime to start.
        let cold = time + Duration::from_millis(150);
        match &mutant.runner {
            Runner::Text => {
                let run = self.program.turn(invocation, Request { text: &mutant.edit.apply(&self.text), ..request })?;
                run.ok_or(Error::Interrupted)
            }
            Runner::Chosen(program, edit) => match program.turn(invocation, Request { edit: *edit, ..request })? {
                Some(run) => Ok(run),
                None => program.run(invocation, limits, Mode::Edited(*edit, cold)),
            },
            Runner::Own(program) => program.run(invocation, limits, Mode::Briefly(cold)),
        }
    }

    /// The compiler's warnings, with their lines.
    pub fn warnings(&self) -> Result<Vec<(usize, String)>, Error> {
        let (engine, rules) = (self.engine(), &self.problem.rules);
        let Some(flags) = &self.source.language.settings.warnings else { return Ok(Vec::new()) };
        let mut plan = self.program.plan.clone();
        plan.source.add_flags(flags);
        Ok(match engine.program(plan, rules)? {
            Built::Rejected(error) => {
                let words = |(line, said): (usize, &str)| {
                    Some((
                        line,
                        said.split_once("error: ").or(said.split_once("warning: "))?.1.replace("-Werror=", "-W"),
                    ))
                };
                self.source.lines_in(&error.message).filter_map(words).collect()
            }
            Built::Program(_) => Vec::new(),
        })
    }
}
