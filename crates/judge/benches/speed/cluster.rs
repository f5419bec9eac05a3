//! Grading through NATS: against a local run, and what one job costs the server and the grader.

use std::process::{Child, Stdio};

use crate::bench::{Workbench, medians, report};
use crate::classes::cpp_class;

/// A server on loopback and two workers of one slot each, until dropped.
struct Cluster {
    url: String,
    processes: Vec<Child>,
}

impl Cluster {
    /// The workers share a cache, as the two slots of a local run do.
    fn start(bench: &Workbench) -> Self {
        let start = |name: &str, line: &str| {
            let child =
                bench.command(&format!("exec {line} 2> {name}.log")).stdout(Stdio::null()).spawn().expect("bash");
            bench.shell(&format!(
                "for _ in $(seq 600); do grep -qs 'is ready' {name}.log && exit; sleep 0.1; done; exit 1"
            ));
            child
        };
        bench.shell("rm -f server.log one.log two.log");
        let server = start("server", "env PATH=$PATH:/usr/sbin nats-server -js -a 127.0.0.1 -p -1 -sd store");
        let log = std::fs::read_to_string(bench.path("server.log")).expect("a log");
        let url = format!(
            "nats://{}",
            log.split("client connections on ").nth(1).and_then(|rest| rest.lines().next()).expect("an address")
        );
        let worker = |name: &str| start(name, &format!("judge worker --cluster {url} -j 1 --languages cpp,script"));
        Self { processes: vec![server, worker("one"), worker("two")], url }
    }

    fn server_seconds(&self) -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.processes[0].id())).expect("the server");
        stat.split(' ').skip(13).take(2).filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() / 100.0
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for process in &mut self.processes {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}

pub(crate) fn against_local(bench: &Workbench) {
    cpp_class(bench, "forty", 40);
    let cluster = Cluster::start(bench);
    let grade = |flags: &str| {
        bench.shell("rm -rf graded cache/v1/builds cache/v1/headers cache/v1/content");
        bench.shell(&format!("judge grade forty -p walls/ --no-search {flags} | grep '40 accepted'"))
    };
    let [local, remote] = medians(3, || [grade("-j 2"), grade(&format!("--cluster {}", cluster.url))]);
    let figure = format!("{:+.1}% ({remote:.1} s against {local:.1} s)", 100.0 * (remote / local - 1.0));
    report("two workers of one slot against -j 2, on 40 C++ submissions", figure, "under +10%", remote < 1.1 * local);
}

pub(crate) fn cost_of_a_job(bench: &Workbench) {
    const JOBS: usize = 1000;
    for test in 0..20 {
        bench
            .write(&format!("twenty/{test}.in"), format!("{test}\n"))
            .write(&format!("twenty/{test}.ans"), format!("{test}\n"));
    }
    for student in 0..JOBS {
        bench.write(&format!("thousand/s{student}.sh"), format!("#!/bin/sh\nread n; echo $n # {student}\n"));
    }
    let cluster = Cluster::start(bench);
    let before = cluster.server_seconds();
    bench.shell(&format!("TIMEFORMAT='%U %S'; {{ time judge grade thousand -p twenty --out g --cluster {} | grep '1000 accepted'; }} 2> cpu", cluster.url));
    let times = std::fs::read_to_string(bench.path("cpu")).expect("the times");
    // The judge's warnings come before them.
    let times = times.lines().last().expect("the times").split_whitespace();
    let grader: f64 = times.map(|seconds| seconds.parse::<f64>().expect("seconds")).sum();
    for (who, seconds) in [("server", cluster.server_seconds() - before), ("grader", grader)] {
        println!("         CPU time of the {who} for one job of 20 tests: {:.1} ms", 1000.0 * seconds / JOBS as f64);
    }
}
