//! `judge serve`, on loopback.

mod access;
mod backups;
mod browsing;
mod keeping;
mod limits;
mod marking;
mod one_course;
mod open;
mod policy;
mod proxy;
mod random_terms;
mod rulings;
mod staff;
mod term;
mod typing;
mod upgrading;

use serde_json::{Value, json};

use crate::class::{RIGHT, columns, echo_project};
use crate::process::Process;
use crate::test_dir::{TestDir, eventually};

/// A running `judge serve`.
struct Site<'a> {
    process: Process<'a>,
    url: String,
    teacher_url: String,
}

struct Reply {
    status: u16,
    headers: ureq::http::HeaderMap,
    bytes: Vec<u8>,
}

impl Reply {
    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap_or_else(|_| panic!("not JSON: {}", self.text()))
    }

    fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    #[track_caller]
    fn expect(self, status: u16, phrase: &str) -> Self {
        assert!(self.status == status && self.text().contains(phrase), "{}: {}", self.status, self.text());
        self
    }
}

const FORM: &str = "application/x-www-form-urlencoded";

/// The `echo` problem with a spec and a reference, and a roster of Ann and Bo.
fn course(settings: &str) -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, &format!("generated_tests = 0\n{settings}"));
    dir.write("testcases/echo/input.spec", "n: int(0..10^9)").write("testcases/echo/reference.sh", RIGHT);
    dir.write("roster.csv", "name,id\nAnn,1\nBo,2\n");
    dir
}

impl<'a> Site<'a> {
    fn start(dir: &'a TestDir, flags: &str) -> Self {
        let port = if flags.contains("--port") { "" } else { "--port 0" };
        let mut process = Process::start(dir, "serve", dir.command(&format!("serve {port} --json {flags}")));
        let line = eventually("the server's first line", || {
            let has_ended = process.child.try_wait().unwrap().is_some();
            Some(dir.read("serve.log.out")).filter(|text| text.ends_with('\n') || has_ended)
        });
        let said: Value = serde_json::from_str(&line).unwrap();
        assert!(said["format"] == 1 && said["url"].is_string() && line.lines().count() == 1, "{line}");
        let [url, teacher_url] = ["url", "teacher_url"].map(|field| said[field].as_str().unwrap().to_owned());
        Self { process, url, teacher_url }
    }

    fn port(&self) -> String {
        self.url.rsplit(':').next().unwrap().into()
    }

    /// A student's from `access.csv`, or the teacher's.
    fn link(&self, name: &str) -> String {
        if name == "teacher" {
            return self.teacher_url.clone();
        }
        let table = self.process.dir.read("served/access.csv");
        let row = table.lines().find(|row| row.starts_with(&format!("{name},"))).unwrap();
        row.rsplit(',').next().unwrap().into()
    }

    fn token(&self, name: &str) -> String {
        self.link(name).rsplit('/').next().unwrap().into()
    }

    /// `line` is a method and a path.
    fn request(&self, line: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        let (method, path) = line.split_once(' ').unwrap();
        let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, value.as_bytes()));
        let agent = config.build().new_agent();
        let response =
            if method == "GET" { agent.run(request.body(()).unwrap()) } else { agent.run(request.body(body).unwrap()) };
        let (parts, mut body) = response.unwrap().into_parts();
        Reply { status: parts.status.as_u16(), headers: parts.headers, bytes: body.read_to_vec().unwrap() }
    }

    fn send(&self, name: &str, line: &str, kind: &str, body: &[u8]) -> Reply {
        self.request(line, &[("authorization", &format!("Bearer {}", self.token(name))), ("content-type", kind)], body)
    }

    fn get(&self, name: &str, path: &str) -> Reply {
        self.send(name, &format!("GET {path}"), FORM, b"")
    }

    fn post(&self, name: &str, path: &str, form: &str) -> Reply {
        self.send(name, &format!("POST {path}"), FORM, form.as_bytes())
    }

    /// Sends the form of the problem's page, with a file.
    fn upload(&self, name: &str, (file, content): (&str, &[u8]), fields: &[(&str, &str)]) -> Reply {
        let head = |field: &str| format!("--cut\r\nContent-Disposition: form-data; name=\"{field}\"");
        let fields: String = fields.iter().map(|(field, text)| format!("{}\r\n\r\n{text}\r\n", head(field))).collect();
        let start = format!("{fields}{}; filename=\"{file}\"\r\n\r\n", head("file"));
        let body = [start.as_bytes(), content, b"\r\n--cut--\r\n"].concat();
        self.send(name, "POST /problems/echo", "multipart/form-data; boundary=cut", &body)
    }

    fn submit(&self, name: &str, file: &str, source: &str) -> Reply {
        let body = json!({ "problem": "echo", "name": file, "source": source }).to_string();
        self.send(name, "POST /api/submissions", "application/json", body.as_bytes())
    }

    #[track_caller]
    fn hand_in(&self, name: &str, script: &str) -> i64 {
        self.submit(name, "a.sh", script).expect(202, "id").json()["id"].as_i64().unwrap()
    }

    fn state(&self, name: &str, id: i64) -> Value {
        self.get(name, &format!("/api/submissions/{id}")).expect(200, "state").json()
    }

    /// The export, once nothing is being judged.
    fn grades_csv(&self) -> String {
        let is_idle = |page: String| page.contains(">0 waiting") && !page.contains("to go.");
        eventually("an idle queue", || is_idle(self.get("teacher", "/class").expect(200, "").text()).then_some(()));
        self.get("teacher", "/api/grades.csv").expect(200, "student").text()
    }

    /// Each student with their points.
    fn points(&self) -> Vec<String> {
        columns(&self.grades_csv(), &["student", "points"])
    }

    #[track_caller]
    fn reload(&self) {
        self.post("teacher", "/class/rejudge", "").expect(303, "");
    }

    /// An attempt, once its search has ended too.
    fn finished(&self, name: &str, id: i64) -> Value {
        let is_over = |attempt: &Value| attempt["state"] == "done" && attempt["searching"] == false;
        eventually("a verdict", || Some(self.state(name, id)).filter(is_over))["submission"].clone()
    }
}
