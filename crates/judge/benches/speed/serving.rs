//! A class hands in within one minute, and the server is killed in the middle of it.

use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::bench::{JUDGE, Workbench, number, report, seconds};

const STUDENTS: usize = 300;
const RUSH: Duration = Duration::from_secs(58);
const READERS: usize = 8;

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

/// A GET, or with a body a POST. `None` while the server is down.
fn request(url: &str, token: &str, body: Option<&Value>) -> Option<String> {
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let bearer = format!("Bearer {token}");
    let response = match body {
        Some(body) => agent.post(url).header("authorization", bearer).send(body.to_string()),
        None => agent.get(url).header("authorization", bearer).call(),
    };
    assert!(!matches!(response, Err(ureq::Error::StatusCode(_))), "{url}: {response:?}");
    Some(String::from_utf8_lossy(&response.ok()?.into_body().with_config().read_to_vec().ok()?).into())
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

/// Until `stop`, asks for pages as a student does, or for the first reader as the teacher. Returns their milliseconds.
fn read_pages(reader: usize, url: &str, (teacher, tokens): (&str, &[String]), stop: &AtomicBool) -> Vec<f64> {
    let mut times = Vec::new();
    let mut count = reader * 37;
    while !stop.load(Relaxed) {
        count += 1;
        let student = &*tokens[count % STUDENTS];
        let (token, path) =
            if reader == 0 { (teacher, "/class") } else { (student, ["/", "/problems/sum"][count % 2]) };
        let start = Instant::now();
        times.extend(request(&format!("{url}{path}"), token, None).map(|_| start.elapsed().as_secs_f64() * 1000.0));
        sleep(Duration::from_millis(if reader == 0 { 2000 } else { 200 }));
    }
    times
}

/// Hands in until that is acknowledged, and then asks for the attempt's page as often as the page itself would, until it has a verdict.
fn hand_in(url: &str, token: &str, (name, source): (String, String)) -> (Value, Vec<f64>) {
    let body = json!({ "problem": "sum", "name": name, "source": source });
    let mut times = Vec::new();
    let insist = |path: &str, body| loop {
        let start = Instant::now();
        match request(&format!("{url}{path}"), token, body) {
            Some(text) => break (text, start.elapsed().as_secs_f64() * 1000.0),
            None => sleep(Duration::from_millis(200)),
        }
    };
    let parse = |(text, _): (String, f64)| serde_json::from_str::<Value>(&text).expect("JSON");
    let id = parse(insist("/api/submissions", Some(&body)))["id"].clone();
    loop {
        let (page, time) = insist(&format!("/attempts/{id}"), None);
        times.push(time);
        if page.contains("class=\"outcome") {
            return (parse(insist(&format!("/api/submissions/{id}"), None)), times);
        }
        let pause = page.split("data-live=\"").nth(1).and_then(|rest| rest.split('"').next()?.parse().ok());
        sleep(Duration::from_millis(pause.expect("a page that refreshes")));
    }
}

fn percentile_95(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() * 95 / 100]
}

fn rush(bench: &Workbench, round: usize) {
    let mut server = Server::start(bench, "0");
    let stop = &AtomicBool::new(false);
    let access = std::fs::read_to_string(bench.path("course/served/access.csv")).expect("the links");
    let mut tokens = vec![String::new(); STUDENTS];
    for row in access.lines().skip(1) {
        tokens[row[1..].split(',').next().and_then(|own| own.parse::<usize>().ok()).expect("a name")] = last_part(row);
    }
    let url = &server.url.clone();
    let teacher = &server.teacher.clone();
    let tokens = &tokens;
    let mut memory = 0.0;
    let start = Instant::now();
    let (states, times, class_times, all_judged) = scope(|scope| {
        let readers =
            Vec::from_iter((0..READERS).map(|own| scope.spawn(move || read_pages(own, url, (teacher, tokens), stop))));
        let students = Vec::from_iter((0..STUDENTS).map(|student| {
            scope.spawn(move || {
                sleep(RUSH.mul_f64(student as f64 / STUDENTS as f64));
                hand_in(url, &tokens[student], program(student, round))
            })
        }));
        sleep(RUSH / 2);
        memory = server.kill();
        server = Server::start(bench, &last_part(url));
        let (states, mut times): (Vec<Value>, Vec<Vec<f64>>) =
            students.into_iter().map(|own| own.join().expect("a student")).unzip();
        let all_judged = start.elapsed().as_secs_f64();
        stop.store(true, Relaxed);
        times.extend(readers.into_iter().map(|own| own.join().expect("a reader")));
        (states, times.concat(), times[STUDENTS].clone(), all_judged)
    });
    let export = seconds(|| assert!(request(&format!("{url}/class/exports/graded.zip"), teacher, None).is_some()));
    memory = memory.max(server.kill());

    for (name, text) in (0..STUDENTS).map(|student| program(student, round)) {
        bench.write(&format!("course/class/{name}"), text);
    }
    let graded = bench.judge_after("cd course", "grade class --no-search --replace");
    let database = rusqlite::Connection::open(bench.path("course/served/submissions.sqlite")).expect("the database");
    let is_right = |state: &&Value| {
        let query = "SELECT sum(times_judged) FROM attempts JOIN outcomes USING (program) WHERE attempts.id = ?1";
        let own = &state["submission"];
        let all = graded["submissions"].as_array().expect("grades");
        let same = all.iter().find(|other| other["file"].as_str().map(last_part).as_deref() == own["file"].as_str());
        database.query_row(query, [state["id"].as_i64()], |row| row.get(0)) == Ok(1)
            && same.is_some_and(|other| {
                other["verdict"] == own["verdict"] && number(&other["score"]) == number(&own["score"])
            })
    };
    let right = states.iter().filter(is_right).count();
    let pages = times.len();
    let figure = format!("{right} of {STUDENTS}, the last {all_judged:.0} s after the first came");
    report("graded once, and as `grade` does", figure, "all", right == STUDENTS);
    let [all, class] = [times, class_times].map(percentile_95);
    let figure = format!("{all:.0} ms of {pages} pages; {class:.0} ms for the teacher's alone");
    report("95th percentile", figure, "under 200 ms", all.max(class) < 200.0);
    report(
        "the server's memory",
        format!("{memory:.0} MB, with all exports made ({export:.1} s)"),
        "under 300 MB",
        memory < 300.0,
    );
}

/// Gives each of the first attempts copies that came earlier, each with a program and an outcome of its own.
fn add_history(bench: &Workbench, copies: Range<usize>) {
    let ledger = rusqlite::Connection::open(bench.path("course/served/submissions.sqlite")).expect("the ledger");
    let first = format!("(SELECT program FROM attempts WHERE id <= {STUDENTS})");
    for copy in copies {
        let shift = copy * 1000;
        let statements = format!(
            "INSERT INTO programs SELECT hash || {copy}, form FROM programs WHERE hash IN {first};
            INSERT INTO files SELECT program || {copy}, path, content FROM files WHERE program IN {first};
            INSERT INTO outcomes SELECT NULL, program || {copy}, edition, 1, json_set(summary, '$.is_searched', json('true')),
                json_set(value, '$.is_searched', json('true')) FROM outcomes WHERE program IN {first};
            INSERT INTO owners SELECT attempt + {shift}, person FROM owners WHERE attempt <= {STUDENTS};
            INSERT INTO attempts SELECT id + {shift}, problem, name, program || {copy}, code || {copy}, size, time - {shift},
                received, 0, NULL FROM attempts WHERE id <= {STUDENTS}"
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

/// Each kind of page, at its slowest of five.
fn slowest_page(bench: &Workbench) -> (f64, &'static str) {
    let mut server = Server::start(bench, "0 --no-search");
    let student =
        last_part(std::fs::read_to_string(bench.path("course/served/access.csv")).expect("the links").trim_end());
    let teachers =
        ["/class", "/class/students/1", "/attempts/1", "/api/grades.csv"].map(|path| (path, &server.teacher));
    let pages = teachers.into_iter().chain(["/", "/problems/sum"].map(|path| (path, &student)));
    let time = |(path, token): (&'static str, &String)| {
        let once = |_| 1000.0 * seconds(|| assert!(request(&format!("{}{path}", server.url), token, None).is_some()));
        ((0..5).map(once).fold(0.0, f64::max), path)
    };
    let slowest = pages.map(time).max_by(|a, b| a.0.total_cmp(&b.0)).expect("some pages");
    server.kill();
    slowest
}

pub(crate) fn rush_before_a_deadline(bench: &Workbench) {
    let names: String = (0..STUDENTS).map(|student| format!("s{student}\n")).collect();
    bench.write("course/roster.csv", format!("name\n{names}"));
    bench.write("course/judge.toml", "[problems.sum]\ngenerated_tests = 20");
    bench.write("course/testcases/sum/input.spec", "n: int(1..1000)\nints(n, 0..10^9)");
    bench.write("course/testcases/sum/reference.c", program(0, 0).1);
    rush(bench, 1);
    add_history(bench, 1..7);
    let with_few = rejudge(bench, 7 * STUDENTS);
    add_history(bench, 7..67);
    println!("  with 20,100 attempts stored");
    let with_many = rejudge(bench, 67 * STUDENTS);
    let figure = format!("{with_many:.1} ms of CPU each; {with_few:.1} ms with 2,100");
    report("a rejudging", figure, "at most 1.5 times as much", with_many <= 1.5 * with_few);
    let (time, path) = slowest_page(bench);
    report("the slowest page", format!("{time:.0} ms, for {path}"), "under 200 ms", time < 200.0);
    rush(bench, 2);
}
