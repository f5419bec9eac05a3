//! A problem: its statement and samples and, for a student, the form and their attempts.

use std::collections::HashMap;
use std::sync::Arc;

use askama::Template;
use axum::body::Bytes;
use axum::extract::{Extension, Multipart, Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use judge_classroom::{Course, PersonId};
use judge_engine::Language;
use judge_model::{Blob, ClassProblem, Error, Verdict, lock};
use judge_problem::{Origin, Problem, Test};
use judge_report::failure::Failure;

use super::failure::FailureView;
use super::history::{History, Record};
use super::{Frame, Page, page};

use crate::address::problem_path;
use crate::handing_in::{Arrived, LARGEST_FILE, Sent, TOO_LARGE};
use crate::practice::{PracticeResult, takes_practice};
use crate::refusal::Refusal;
use crate::visitor::{Member, Student, Visitor};
use crate::{Loaded, Server};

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

    fn has_begun(&self) -> bool {
        !matches!(self, Self::NotBegun)
    }
}

/// The part of the page that only a student has.
struct StudentsWork {
    /// Under this name the browser keeps the draft.
    draft: String,
    history: History,
    practice: PracticeState,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage<'a> {
    frame: Frame,
    column: &'a ClassProblem,
    problem: &'a Problem,
    statement: &'a str,
    samples: Vec<Sample>,
    languages: Vec<&'a Arc<Language>>,
    takes_practice: bool,
    work: Option<StudentsWork>,
}

/// Those that some machine has, and that a file's name can stand for.
fn languages<'a>(server: &'a Server, course: &'a Course) -> impl Iterator<Item = (&'a Arc<Language>, &'a str)> {
    let all = &course.engine.languages;
    let machines = server.service.machines();
    let installed =
        all.all().filter(|language| machines.iter().any(|machine| machine.toolchains.contains_key(&language.name)));
    installed.filter_map(|language| Some((language, language.settings.extensions.as_ref()?.first()?.as_str())))
}

fn sample(test: &Test) -> Result<Sample, Error> {
    let text = |caption: &str, blob: &Blob| -> Result<SampleText, Error> {
        let more = if blob.len() > LONGEST_SAMPLE as u64 { "…" } else { "" };
        let text = String::from_utf8_lossy(&blob.head(LONGEST_SAMPLE)?).into_owned() + more;
        Ok(SampleText { caption: caption.into(), text })
    };
    let mut texts = Vec::new();
    let arguments = test.arguments.program.join(" ");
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

fn samples(course: &Course, problem: usize) -> Result<Vec<Sample>, Error> {
    course.assignments[problem].tests().iter().take_while(|test| test.origin == Origin::Sample).map(sample).collect()
}

fn practice_view(PracticeResult { remark, run, is_compared }: PracticeResult) -> PracticeView {
    let Some((test, output)) = run else {
        return PracticeView { remark, summary: "It was not run.".into(), run: None };
    };
    let what = match test.verdict {
        Verdict::AC if is_compared => "Its answer is right".into(),
        Verdict::AC => "It ran to its end".into(),
        other => format!("{other}: {}", other.meaning()),
    };
    PracticeView {
        remark,
        summary: format!("{what}, in {:.0} ms with {} MB.", test.cpu_ms, test.memory_kib >> 10),
        run: Some(Failure::of(&test).with_output(&output).into()),
    }
}

pub(crate) async fn show(State(server): State<Arc<Server>>, Member(visitor): Member, Path(name): Path<String>) -> Page {
    let Loaded { course, statements } = server.loaded();
    let at = visitor.problem(&course, &name)?;
    let column = &course.columns[at].shown;
    let problem = &course.assignments[at].problem;
    let mut work = None;
    if let Visitor::Student(person) = &visitor {
        let practice = PracticeState::of(&server, person.id, &name);
        let draft = format!("{}/{}/{name}", server.instance, person.id);
        let history = History::new(&Record::read(&course, person.id)?, &course, at);
        work = Some(StudentsWork { draft, history, practice });
    }
    page(&ProblemPage {
        frame: Frame::new(&server, &visitor, column.title.as_ref().unwrap_or(&name)),
        column,
        problem,
        statement: &statements[at].html,
        samples: samples(&course, at)?,
        languages: languages(&server, &course).map(|(language, _)| language).collect(),
        takes_practice: takes_practice(problem),
        work,
    })
}

pub(crate) async fn picture(
    State(server): State<Arc<Server>>,
    Member(visitor): Member,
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

/// Hands a program in, or runs it on the student's own input.
pub(crate) async fn send(
    State(server): State<Arc<Server>>,
    Student(person): Student,
    Extension(arrived): Extension<Arrived>,
    Path(name): Path<String>,
    mut form: Multipart,
) -> Result<Redirect, Refusal> {
    let course = server.course();
    let unread = |_| Refusal::invalid("The form did not arrive whole. Try again.");
    let at = course.open_column_of(&name).ok_or_else(Refusal::not_found)?;
    let mut fields: HashMap<String, Bytes> = HashMap::new();
    let mut file = None;
    while let Some(field) = form.next_field().await.map_err(unread)? {
        let key = field.name().unwrap_or_default().to_owned();
        let name = field.file_name().filter(|name| !name.is_empty()).map(String::from);
        match (name, field.bytes().await.map_err(unread)?) {
            (Some(name), content) => file = Some(Sent { name, content: content.into() }),
            (None, content) => {
                fields.insert(key, content);
            }
        }
    }
    let field = |name: &str| fields.get(name).map_or(&[][..], |content| content);
    let pasted = || {
        let chosen = languages(&server, &course).find(|(language, _)| language.name.as_bytes() == field("language"));
        let (language, extension) = chosen.ok_or_else(|| Refusal::invalid("Choose the program's language."))?;
        let usual = language.classes().map_or("main", |classes| classes.usual_stem);
        let stem = course.assignments[at]
            .problem
            .program_name
            .as_deref()
            .and_then(|file| std::path::Path::new(file).file_stem()?.to_str());
        // A browser sends each line end as CRLF.
        let content = String::from_utf8_lossy(field("source")).replace("\r\n", "\n").into();
        Ok::<_, Refusal>(Sent { name: format!("{}.{extension}", stem.unwrap_or(usual)), content })
    };
    let sent = file.map_or_else(pasted, Ok)?;
    if field("action") == b"try" {
        server.start_practice(person.id, &course, at, &sent, field("input"))?;
        return Ok(Redirect::to(&format!("{}#trial", problem_path(&name))));
    }
    Ok(Redirect::to(&format!("/attempts/{}", server.hand_in(&person, &course, at, &sent, arrived)?)))
}
