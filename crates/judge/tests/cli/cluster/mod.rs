//! Real workers and a real `nats-server` on loopback.

mod access;
mod failures;
mod serving;

use std::process::Command;

use serde_json::Value;

use crate::class::{echo_project, right_up_to, rows};
use crate::process::Process;
use crate::test_dir::TestDir;

pub(crate) struct Server<'a> {
    process: Process<'a>,
    port: String,
}

impl<'a> Server<'a> {
    pub(crate) fn start(dir: &'a TestDir) -> Option<Self> {
        Self::with(dir, "-js -p -1")
    }

    fn with(dir: &'a TestDir, flags: &str) -> Option<Self> {
        // Debian puts it where an ordinary user's PATH does not lead.
        let program = Some("/usr/sbin/nats-server").filter(|path| std::fs::exists(path).unwrap());
        let mut command =
            Command::new(program.or_else(|| crate::test_dir::has("nats-server").then_some("nats-server"))?);
        command.args(["-a", "127.0.0.1", "-sd", "store"]).args(flags.split(' '));
        let process = Process::start(dir, "server", dir.prepare(command));
        process.wait_for("Server is ready", 1);
        let port = dir.read("server.log").split("client connections on 127.0.0.1:").nth(1)?.lines().next()?.into();
        Some(Self { process, port })
    }

    pub(crate) fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    /// With one slot and a cache of its own.
    pub(crate) fn worker_with(&self, name: &str, flags: &str) -> Process<'a> {
        let dir = self.process.dir;
        let mut command = dir.command(&format!("worker --name {name} -j 1 {flags}"));
        command.env("JUDGE_CACHE_DIR", dir.path(&format!(".cache-{name}")));
        let worker = Process::start(dir, name, command);
        worker.wait_for("is ready", 1);
        worker
    }

    fn worker(&self, name: &str) -> Process<'a> {
        self.worker_with(name, &format!("--cluster {} --languages script", self.url()))
    }

    fn grade(&self, out: &str, flags: &str) -> Process<'a> {
        let dir = self.process.dir;
        Process::start(
            dir,
            out,
            dir.command(&format!("grade class --cluster {} --out {out} --json {flags}", self.url())),
        )
    }

    /// Streams and object stores alike.
    fn streams(&self) -> usize {
        std::fs::read_dir(self.process.dir.path("store/jetstream/$G/streams")).map_or(0, Iterator::count)
    }
}

/// A class of different programs, each of which takes `pause` seconds on each of its five tests.
fn class(students: u32, pause: f64) -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, "time_limit = '10s'");
    for student in 0..students {
        dir.write(&format!("class/s{student}.sh"), format!("{}sleep {pause} # {student}\n", right_up_to(student % 5)));
    }
    dir
}

/// What a class's grades are, without the measurements.
fn grades(result: &Value) -> Vec<String> {
    let own = |judged: &Value| {
        format!(
            "{} {} {} {:?}",
            judged["student"],
            judged["verdict"],
            judged["score"],
            rows(&judged["tests"], &["name", "verdict", "detail"])
        )
    };
    result["submissions"].as_array().unwrap_or_else(|| panic!("{result}")).iter().map(own).collect()
}

/// Waits for a grader, and holds its grades to those of a local run.
#[track_caller]
fn assert_same_as_locally(grader: Process<'_>, flags: &str) -> Value {
    let local = grader.dir.json(&format!("grade class --out local -j 16 {flags}"));
    let result = grader.finish().expect(0, &[]).json();
    assert_eq!(grades(&result), grades(&local));
    let effort = |result: &Value| {
        ["tests_run", "tests_reused"].map(|field| result["effort"][field].as_u64().unwrap()).iter().sum::<u64>()
    };
    assert_eq!(effort(&result), effort(&local), "a result was lost or counted twice");
    result
}
