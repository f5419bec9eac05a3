//! A problem: its statement and samples and, for a student, the form and their attempts.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use judge_classroom::{Course, PersonId};
use judge_engine::Language;
use judge_model::{Blob, ClassProblem, Disclosure, Error, Verdict, lock};
use judge_problem::{Origin, Problem, Test};
use judge_report::failure::Failure;
use serde::Deserialize;

use super::failure::FailureView;
use super::history::{History, Record};
use super::listing::syntax_of;
use super::opened::Opened;
use super::sending::languages;
use super::{Frame, Page, page};
use crate::handing_in::{LARGEST_FILE, TOO_LARGE};
use crate::practice::{PracticeResult, samples, takes_practice};
use crate::refusal::Refusal;
use crate::visitor::Visitor;
use crate::{Loaded, Server, terms};

/// Of a test that was hidden. There may be hundreds, and they are all on one page.
const LONGEST_REVEALED: usize = 2 << 10;
/// A sample is there to be read and copied, and a package may call a huge test one.
const LONGEST_SAMPLE: usize = 16 << 10;

struct Sample {
    name: String,
    texts: Vec<SampleText>,
}

struct SampleText {
    caption: String,
    text: String,
}

struct PracticeView {
    remark: String,
    summary: String,
    run: Option<FailureView>,
    /// All that it printed, where the run shows only the part that differs.
    output: Option<String>,
}

/// The student's latest practice run, if that was on this problem.
enum PracticeState {
    NotBegun,
    Running,
    Over(Box<PracticeView>),
}

impl PracticeState {
    fn of(server: &Server, person: PersonId, problem: &str) -> Self {
        let practices = lock(&server.practices);
        let Some(practice) = practices.get(&person).filter(|practice| practice.problem == problem) else {
            return Self::NotBegun;
        };
        practice.result.clone().map_or(Self::Running, |result| Self::Over(practice_view(result).into()))
    }
}

/// The part of the page that only a student has.
struct StudentsWork {
    history: History,
    practice: PracticeState,
    /// Their deadline, and what they have left.
    facts: Vec<String>,
    /// What a hand-in now would cost, or why none is taken.
    cautions: Vec<String>,
    teammates: Vec<String>,
    /// The attempt that they have come to mend.
    mending: Option<Mending>,
}

struct Mending {
    number: usize,
    language: String,
    /// `None` for one of several files.
    text: Option<String>,
}

/// What the editor has at first.
struct Starter {
    language: String,
    text: String,
}

impl Starter {
    /// Only what the teacher names as given to everyone. A project's own sources may be the solution.
    fn of(course: &Course, problem: &Problem) -> Option<Self> {
        let [file] = &problem.starter[..] else { return None };
        let language = course.engine.languages.of_file(&judge_files::file_name(file))?;
        let bytes = std::fs::read(file).ok().filter(|bytes| bytes.len() <= LARGEST_FILE)?;
        Some(Self { language: language.name.clone(), text: judge_files::decode(&bytes) })
    }
}

#[derive(Deserialize)]
pub(crate) struct Wish {
    /// The number of an attempt to put in the editor.
    mend: Option<String>,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage<'a> {
    frame: Frame,
    column: &'a ClassProblem,
    problem: &'a Problem,
    statement: &'a str,
    samples: Vec<Sample>,
    revealed: Vec<Sample>,
    languages: Vec<&'a Arc<Language>>,
    starter: Option<Starter>,
    takes_practice: bool,
    /// Those of the first sample, if any sample has some.
    arguments: Option<String>,
    /// What the staff are told of when it opens and is revealed.
    schedule: Vec<String>,
    work: Option<StudentsWork>,
}

impl StudentsWork {
    fn new(
        server: &Server,
        course: &Course,
        at: usize,
        visitor: &Visitor,
        wish: &Wish,
    ) -> Result<Option<Self>, Refusal> {
        let Visitor::Student(person) = visitor else { return Ok(None) };
        let column = &course.columns[at];
        let record = Record::read(course, person.id)?;
        let people = &record.book.people;
        let outlook = server.ledger.read(|tables| course.outlook(tables, &record.book, person.id, at))?;
        let history = History::new(&record, course, at, visitor);
        let opened = wish.mend.as_ref().map(|id| Opened::find(server, course, visitor, id)).transpose()?;
        let mending = opened.map(|Opened { id, mut source, .. }| Mending {
            number: history.number_of(&id),
            text: source.files.pop().filter(|_| source.files.is_empty()).map(|(_, text)| text),
            language: source.language,
        });
        let cautions = match outlook.attempts_left() {
            Some(left) if left.number == 0 => vec![terms::no_attempts(column, left)],
            _ => terms::costs(column, &outlook, people),
        };
        let teammates = outlook.members[1..].iter().filter_map(|(member, _)| Some(people.get(*member)?.name.clone()));
        Ok(Some(Self {
            practice: PracticeState::of(server, person.id, &column.shown.name),
            facts: terms::facts(column, outlook.own(), outlook.attempts_left()),
            teammates: teammates.collect(),
            cautions,
            history,
            mending,
        }))
    }
}

fn sample(test: &Test) -> Result<Sample, Error> {
    let longest = if test.origin == Origin::Sample { LONGEST_SAMPLE } else { LONGEST_REVEALED };
    let text = |caption: &str, blob: &Blob| -> Result<SampleText, Error> {
        let more = if blob.len() > longest as u64 { "…" } else { "" };
        let text = String::from_utf8_lossy(&blob.head(longest)?).into_owned() + more;
        Ok(SampleText { caption: caption.into(), text })
    };
    let mut texts = Vec::new();
    let arguments = command_line(test);
    if !arguments.is_empty() {
        texts.push(SampleText { caption: "arguments".into(), text: arguments });
    }
    if !test.input.is_empty() {
        texts.push(text("input", &test.input)?);
    }
    for (name, file) in &test.files {
        texts.push(text(name, file)?);
    }
    if let Some(answer) = test.answer.as_ref().filter(|answer| !answer.is_empty()) {
        texts.push(text("output", answer)?);
    }
    for (name, file) in &test.writes {
        texts.push(text(&format!("{name}, afterwards"), file)?);
    }
    Ok(Sample { name: test.name.clone(), texts })
}

fn command_line(test: &Test) -> String {
    shlex::try_join(test.arguments.program.iter().map(String::as_str)).unwrap_or_default()
}

fn practice_view(PracticeResult { remark, run, is_compared }: PracticeResult) -> PracticeView {
    let Some((test, output)) = run else {
        return PracticeView { remark, summary: "It was not run.".into(), run: None, output: None };
    };
    let what = match test.verdict {
        Verdict::AC if is_compared => "Its answer is right".into(),
        Verdict::AC => "It ran to its end".into(),
        other => format!("{other}: {}", other.meaning()),
    };
    PracticeView {
        remark,
        summary: format!("{what}, in {:.0} ms with {} MB.", test.cpu_ms, test.memory_kib >> 10),
        output: test.mismatch.as_ref().filter(|mismatch| !mismatch.actual.whole).map(|_| output.lines.join("\n")),
        run: Some(Failure::of(&test).with_output(&output).into()),
    }
}

pub(crate) async fn show(
    State(server): State<Arc<Server>>,
    visitor: Visitor,
    Path(name): Path<String>,
    Query(wish): Query<Wish>,
) -> Page {
    server.bring_in(&name)?;
    let Loaded { course, statements } = server.loaded();
    let at = visitor.problem(&course, &name)?;
    let column = &course.columns[at].shown;
    let assignment = &course.assignments[at];
    let work = StudentsWork::new(&server, &course, at, &visitor, &wish)?;
    let is_revealed = work.as_ref().is_some_and(|work| work.history.view.disclosure == Disclosure::Revealed);
    // A unit test has no texts to show.
    let has_texts = |test: &&Test| test.arguments.unit_test.is_none();
    let hidden = assignment.tests().iter().filter(|test| is_revealed && test.origin != Origin::Sample);
    let has_arguments = samples(assignment).any(|test| !test.arguments.program.is_empty());
    page(&ProblemPage {
        frame: Frame::new(&server, &visitor, column.title.as_ref().unwrap_or(&name)),
        column,
        problem: &assignment.problem,
        statement: &statements[at].html,
        samples: samples(assignment).filter(has_texts).map(sample).collect::<Result<_, _>>()?,
        revealed: hidden.filter(has_texts).map(sample).collect::<Result<_, _>>()?,
        languages: languages(&server, &course, at).map(|(language, _)| language).collect(),
        starter: Starter::of(&course, &assignment.problem),
        takes_practice: takes_practice(&assignment.problem),
        arguments: samples(assignment).next().filter(|_| has_arguments).map(command_line),
        schedule: if visitor.is_staff() {
            super::glance::schedule(&course, &*course.whole_book()?, at)
        } else {
            Vec::new()
        },
        work,
    })
}

pub(crate) async fn picture(
    State(server): State<Arc<Server>>,
    visitor: Visitor,
    Path((name, number)): Path<(String, usize)>,
) -> Result<Response, Refusal> {
    let Loaded { course, statements } = server.loaded();
    let found =
        statements[visitor.problem(&course, &name)?].pictures.get(number).filter(|(_, content)| !content.is_empty());
    let (kind, content) = found.ok_or_else(Refusal::not_found)?;
    // An SVG that is opened by itself is a page, which could hold a script.
    let headers = [
        (header::CONTENT_TYPE, *kind),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'; style-src 'unsafe-inline'"),
    ];
    Ok((headers, content.clone()).into_response())
}
