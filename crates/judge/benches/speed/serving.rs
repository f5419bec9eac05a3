//! A class hands in within one minute, while assistants mark, and the server is killed in the middle of it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::bench::{JUDGE, Workbench, number, report, seconds};

const STUDENTS: usize = 1000;
/// So many hand in beforehand. The stored attempts are copies of theirs.
const EARLY: usize = 100;
const RUSH: Duration = Duration::from_secs(58);
/// Students who only read.
const READERS: usize = 8;
const ASSISTANTS: usize = 2;
const PROBLEM: &str = "[problems.sum]\ngenerated_tests = 20\n";
const POLICY: &str = "deadline = '2099-01-01 12:00 UTC'\nlate = '10% per day'\nlate_days = 2\nmax_attempts = 50\n\
    reveal = 'deadline'\nrubric = { design = 5 }\n";

/// A kind of page, and the milliseconds that it took once.
type Timing = (&'static str, f64);

struct Server {
    process: Child,
    url: String,
    teacher: String,
}

impl Server {
    fn start(bench: &Workbench, port: &str) -> Self {
        let line = format!("cd course; exec {JUDGE} serve --roster roster.csv --port {port} --json");
        let mut process = bench.command(&line).stdout(Stdio::piped()).spawn().expect("bash");
        let mut said = String::new();
        BufReader::new(process.stdout.take().expect("a pipe")).read_line(&mut said).expect("a line");
        let said: Value = serde_json::from_str(&said).expect("JSON");
        let [url, link] = ["url", "teacher_url"].map(|field| said[field].as_str().expect("an address").to_owned());
        Self { process, url, teacher: last_part(&link) }
    }

    /// With SIGKILL. Returns the most memory that it had, in MB.
    fn kill(&mut self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).expect("a live server");
        self.process.kill().and_then(|()| self.process.wait()).expect("its end");
        let kib = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse::<f64>().ok());
        kib.expect("a number") / 1024.0
    }
}

fn last_part(address: &str) -> String {
    address.rsplit(['/', ':']).next().unwrap_or_default().into()
}

/// A GET, or with a body a POST, of JSON or of a form. `None` while the server is down.
fn request(url: &str, token: &str, body: Option<&str>) -> Option<String> {
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let bearer = format!("Bearer {token}");
    let response = match body {
        Some(body) => {
            let kind = if body.starts_with('{') { "application/json" } else { "application/x-www-form-urlencoded" };
            let post = agent.post(url).header("accept", "application/json").header("content-type", kind);
            post.header("authorization", bearer).send(body)
        }
        None => agent.get(url).header("authorization", bearer).call(),
    };
    assert!(!matches!(response, Err(ureq::Error::StatusCode(_))), "{url}: {response:?}");
    Some(String::from_utf8_lossy(&response.ok()?.into_body().with_config().read_to_vec().ok()?).into())
}

/// Someone who asks until they are answered, and notes how long each answer took.
struct Visitor<'a> {
    url: &'a str,
    timings: Vec<Timing>,
}

impl<'a> Visitor<'a> {
    fn new(url: &'a str) -> Self {
        Self { url, timings: Vec::new() }
    }

    fn ask(&mut self, kind: &'static str, token: &str, path: &str, body: Option<&str>) -> String {
        loop {
            let start = Instant::now();
            if let Some(text) = request(&format!("{}{path}", self.url), token, body) {
                self.timings.push((kind, start.elapsed().as_secs_f64() * 1000.0));
                return text;
            }
            sleep(Duration::from_millis(200));
        }
    }
}

/// A file's name and text. Half are C and half Python, half of each are wrong, and no two are the same.
fn program(student: usize, round: usize) -> (String, String) {
    let c = |kind| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n, a; {kind} s = 0; scanf(\"%d\", &n);\nwhile (n--) {{ scanf(\"%d\", &a); s += a; }}\nprintf(\"%ld\\n\", (long) s); }}\nint s{student}_{round};\n"
        )
    };
    let python = |kind| format!("input()\nprint(sum({kind}(map(int, input().split()))))\ns{student}_{round} = 0\n");
    let (extension, text) = match student % 4 {
        0 => ("c", c("long")),
        1 => ("c", c("int")),
        2 => ("py", python("list")),
        _ => ("py", python("set")),
    };
    (format!("s{student}.{extension}"), text)
}

fn read_as_students(url: &str, reader: usize, tokens: &[String], stop: &AtomicBool) -> Vec<Timing> {
    let mut visitor = Visitor::new(url);
    for count in (reader * 37..).take_while(|_| !stop.load(Relaxed)) {
        let (kind, path) = [("the problems", "/"), ("a problem", "/problems/sum")][count % 2];
        visitor.ask(kind, &tokens[count % STUDENTS], path, None);
        sleep(Duration::from_millis(200));
    }
    visitor.timings
}

fn watch_as_teacher(url: &str, token: &str, stop: &AtomicBool) -> Vec<Timing> {
    let mut visitor = Visitor::new(url);
    for student in (1..=STUDENTS).cycle().take_while(|_| !stop.load(Relaxed)) {
        visitor.ask("the class", token, "/class", None);
        visitor.ask("a student", token, &format!("/class/students/{student}"), None);
        sleep(Duration::from_secs(2));
    }
    visitor.timings
}

/// Marks one student of their own every two seconds. Returns how many marks were acknowledged, too.
fn mark(url: &str, assistant: usize, token: &str, stop: &AtomicBool) -> (usize, Vec<Timing>) {
    let mut visitor = Visitor::new(url);
    let mut marks = 0;
    for student in (1 + assistant..=STUDENTS).step_by(ASSISTANTS).take_while(|_| !stop.load(Relaxed)) {
        visitor.ask("marking", token, &format!("/class/marking/sum/{student}"), None);
        visitor.ask("saving a mark", token, &format!("/class/students/{student}/rulings/sum"), Some("rubric:design=3"));
        marks += 1;
        sleep(Duration::from_secs(2));
    }
    (marks, visitor.timings)
}

/// Hands in, and then asks for the attempt's page as often as the page itself would, until it has a verdict.
fn hand_in(url: &str, token: &str, (name, source): (String, String)) -> (Value, Vec<Timing>) {
    let body = json!({ "problem": "sum", "name": name, "source": source }).to_string();
    let mut visitor = Visitor::new(url);
    let parse = |text: String| serde_json::from_str::<Value>(&text).expect("JSON");
    let id = parse(visitor.ask("handing in", token, "/api/submissions", Some(&body)))["id"].clone();
    loop {
        let page = visitor.ask("an attempt", token, &format!("/attempts/{id}"), None);
        if page.contains("class=\"outcome") {
            let state = parse(visitor.ask("an attempt's JSON", token, &format!("/api/submissions/{id}"), None));
            return (state, visitor.timings);
        }
        let pause = page.split("data-live=\"").nth(1).and_then(|rest| rest.split('"').next()?.parse().ok());
        sleep(Duration::from_millis(pause.expect("a page that refreshes")));
    }
}

fn report_percentiles(timings: Vec<Timing>) {
    let mut kinds: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    timings.into_iter().for_each(|(kind, time)| kinds.entry(kind).or_default().push(time));
    for (kind, mut times) in kinds {
        times.sort_by(f64::total_cmp);
        let time = times[times.len() * 95 / 100];
        let figure = format!("{time:.0} ms, of {}; the median is {:.0} ms", times.len(), times[times.len() / 2]);
        report(&format!("95th percentile, {kind}"), figure, "under 200 ms", time < 200.0);
    }
}

/// The students' and then the assistants', whose names are a letter and their place.
fn tokens(bench: &Workbench) -> Vec<String> {
    let access = std::fs::read_to_string(bench.path("course/served/access.csv")).expect("the links");
    let mut tokens = vec![String::new(); STUDENTS + ASSISTANTS];
    for row in access.lines().skip(1) {
        tokens[row[1..].split(',').next().and_then(|own| own.parse::<usize>().ok()).expect("a name")] = last_part(row);
    }
    tokens
}

fn ledger(bench: &Workbench) -> rusqlite::Connection {
    rusqlite::Connection::open(bench.path("course/served/submissions.sqlite")).expect("the ledger")
}

/// How many attempts were judged once, and as `grade` judges them.
fn count_right(bench: &Workbench, states: &[Value]) -> usize {
    for (name, text) in (0..STUDENTS).map(|student| program(student, 1)) {
        bench.write(&format!("course/class/{name}"), text);
    }
    bench.write("course/judge.toml", PROBLEM);
    let graded = bench.judge_after("cd course", "grade class --no-search");
    let ledger = ledger(bench);
    let is_right = |state: &&Value| {
        let query = "SELECT sum(times_judged) FROM attempts JOIN outcomes USING (program) WHERE attempts.id = ?1";
        let own = &state["submission"];
        let all = graded["submissions"].as_array().expect("grades");
        let same = all.iter().find(|other| other["file"].as_str().map(last_part).as_deref() == own["file"].as_str());
        ledger.query_row(query, [state["id"].as_i64()], |row| row.get(0)) == Ok(1)
            && same.is_some_and(|other| {
                other["verdict"] == own["verdict"] && number(&other["score"]) == number(&own["score"])
            })
    };
    states.iter().filter(is_right).count()
}

fn rush(bench: &Workbench) {
    let mut server = Server::start(bench, "0");
    let stop = &AtomicBool::new(false);
    let (url, teacher, tokens) = (&server.url.clone(), &server.teacher.clone(), &tokens(bench));
    let mut memory = 0.0;
    let start = Instant::now();
    let (states, marks, timings) = scope(|scope| {
        let mut readers =
            Vec::from_iter((0..READERS).map(|own| scope.spawn(move || read_as_students(url, own, tokens, stop))));
        readers.push(scope.spawn(|| watch_as_teacher(url, teacher, stop)));
        let markers = Vec::from_iter(
            (0..ASSISTANTS).map(|own| scope.spawn(move || mark(url, own, &tokens[STUDENTS + own], stop))),
        );
        let students = Vec::from_iter((0..STUDENTS).map(|student| {
            scope.spawn(move || {
                sleep(RUSH.mul_f64(student as f64 / STUDENTS as f64));
                hand_in(url, &tokens[student], program(student, 1))
            })
        }));
        sleep(RUSH / 2);
        memory = server.kill();
        server = Server::start(bench, &last_part(url));
        let (states, mut timings): (Vec<Value>, Vec<Vec<Timing>>) =
            students.into_iter().map(|own| own.join().expect("a student")).unzip();
        stop.store(true, Relaxed);
        let (marks, markers_timings): (Vec<usize>, Vec<Vec<Timing>>) =
            markers.into_iter().map(|own| own.join().expect("an assistant")).unzip();
        timings.extend(readers.into_iter().map(|own| own.join().expect("a reader")).chain(markers_timings));
        (states, marks.iter().sum::<usize>(), timings.concat())
    });
    let all_judged = start.elapsed().as_secs_f64();
    report_percentiles(timings);
    let export = seconds(|| assert!(request(&format!("{url}/class/exports/graded.zip"), teacher, None).is_some()));
    memory = memory.max(server.kill());
    let figure = format!("{memory:.0} MB, with all exports made ({export:.1} s)");
    report("the server's memory", figure, "under 300 MB", memory < 300.0);

    let query = "SELECT count(DISTINCT person) FROM rulings WHERE field = 'rubric:design'";
    let kept: i64 = ledger(bench).query_row(query, [], |row| row.get(0)).expect("the rulings");
    report("marks that were kept", format!("{kept} of {marks}"), "all", kept == marks as i64);
    let right = count_right(bench, &states);
    let figure = format!("{right} of {STUDENTS}, the last {all_judged:.0} s after the first came");
    report("graded once, and as `grade` does", figure, "all", right == STUDENTS);
}

fn hand_in_early(bench: &Workbench) {
    let mut server = Server::start(bench, "0 --no-search");
    let (url, tokens) = (&server.url, &tokens(bench));
    scope(|scope| {
        for (student, token) in tokens[..EARLY].iter().enumerate() {
            scope.spawn(move || hand_in(url, token, program(student, 0)));
        }
    });
    server.kill();
    let searched = "UPDATE outcomes SET summary = json_set(summary, '$.is_searched', json('true')),
        value = json_set(value, '$.is_searched', json('true'))";
    ledger(bench).execute_batch(searched).expect("the outcomes");
}

/// Deals copies of the early attempts to the whole class, each with a program and an outcome of its own.
fn add_history(bench: &Workbench, copies: Range<usize>) {
    let ledger = ledger(bench);
    let first = format!("(SELECT program FROM attempts WHERE id <= {EARLY})");
    for copy in copies {
        let shift = copy * EARLY;
        let statements = format!(
            "INSERT INTO programs SELECT hash || {copy}, form FROM programs WHERE hash IN {first};
            INSERT INTO files SELECT program || {copy}, path, content FROM files WHERE program IN {first};
            INSERT INTO outcomes SELECT NULL, program || {copy}, edition, 1, summary, value
                FROM outcomes WHERE program IN {first};
            INSERT INTO owners (attempt, person) SELECT attempt + {shift}, person + {shift} % {STUDENTS}
                FROM owners WHERE attempt <= {EARLY};
            INSERT INTO attempts SELECT id + {shift}, problem, name, program || {copy}, code || {copy}, size, time - {shift},
                received, 0, NULL FROM attempts WHERE id <= {EARLY}"
        );
        ledger.execute_batch(&statements).expect("room for the history");
    }
}

/// The milliseconds of CPU that a process has used, without its children.
fn cpu_ms(process: &Child) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", process.id())).expect("a live server");
    let ticks = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
    ticks.map(|ticks| ticks.parse::<f64>().expect("a number") * 10.0).sum()
}

/// Has an idle server judge everything again. Returns its CPU time for each attempt.
fn rejudge(bench: &Workbench, attempts: usize) -> f64 {
    let mut server = Server::start(bench, "0 --no-search");
    let before = cpu_ms(&server.process);
    let class = || request(&format!("{}/class", server.url), &server.teacher, None).expect("a page");
    let agent = ureq::Agent::config_builder().proxy(None).max_redirects(0).build().new_agent();
    let press = agent
        .post(format!("{}/class/rejudge", server.url))
        .header("authorization", format!("Bearer {}", server.teacher));
    press.send_empty().expect("a rejudging");
    while class().contains("to go.") {
        sleep(Duration::from_secs(2));
    }
    let each = (cpu_ms(&server.process) - before) / attempts as f64;
    server.kill();
    each
}

pub(crate) fn rush_before_a_deadline(bench: &Workbench) {
    let role = |at: usize| if at < STUDENTS { "student" } else { "assistant" };
    let people: String = (0..STUDENTS + ASSISTANTS).map(|at| format!("s{at},{}\n", role(at))).collect();
    bench.write("course/roster.csv", format!("name,role\n{people}"));
    bench.write("course/judge.toml", format!("{PROBLEM}{POLICY}"));
    bench.write("course/testcases/sum/input.spec", "n: int(1..1000)\nints(n, 0..10^9)");
    bench.write("course/testcases/sum/reference.c", program(0, 0).1);
    hand_in_early(bench);
    add_history(bench, 1..20);
    let with_few = rejudge(bench, 20 * EARLY);
    add_history(bench, 20..200);
    let with_many = rejudge(bench, 200 * EARLY);
    let figure = format!("{with_many:.1} ms of CPU each with 20,000 stored; {with_few:.1} ms with 2,000");
    report("a rejudging", figure, "at most 1.5 times as much", with_many <= 1.5 * with_few);
    rush(bench);
}
