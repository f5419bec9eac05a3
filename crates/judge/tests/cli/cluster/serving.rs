//! A cluster on a good day.

use super::{Server, assert_same_as_locally, class, grades};
use crate::class::{RIGHT, rows};
use crate::test_dir::{TestDir, eventually, needs, repository};

#[test]
fn two_classes_share_the_workers_and_leave_nothing_on_the_server() {
    let dir = class(8, 0.05);
    let Some(server) = Server::start(&dir) else { return };
    let _workers = [server.worker("one"), server.worker("two")];
    let first = server.grade("first", "");
    let second = server.grade("second", "--checker exact");
    let mut workers = rows(&assert_same_as_locally(first, "")["submissions"], &["worker"]);
    workers.extend(rows(&assert_same_as_locally(second, "--checker exact")["submissions"], &["worker"]));
    assert_eq!(std::collections::BTreeSet::from_iter(workers), ["one".into(), "two".into()].into());
    let files = |out: &str| {
        Vec::from_iter(
            walkdir::WalkDir::new(dir.path(out))
                .min_depth(1)
                .sort_by_file_name()
                .into_iter()
                .map(|entry| entry.unwrap().file_name().to_owned()),
        )
    };
    assert_eq!(files("first"), files("local"));
    eventually("an empty server", || (server.streams() == 0).then_some(()));
    assert_eq!(server.grade("first", "").finish().json()["effort"]["tests_run"], 0);
}

#[test]
fn a_problems_checker_rules_and_search_reach_a_worker_that_has_none_of_them() {
    needs!("gcc");
    let dir = TestDir::new();
    let elsewhere = TestDir::new();
    let Some(server) = Server::start(&elsewhere) else { return };
    let _worker = server.worker_with("far", &format!("--cluster {} --languages script,c", server.url()));
    dir.write(
        "judge.toml",
        "[problems.p]\ndir = 'p'\nrules = 'own'\ngenerated_tests = 0\n[rules.own.c]\nbuild_flags = ['-DMOST=6']\n",
    );
    dir.write("p/1.in", "90\n")
        .write("p/1.ans", "90\n")
        .write("p/input.spec", "n: int(1..99)\nrequire external \"even.sh\"\n");
    dir.write("p/even.sh", "#!/bin/sh\nread n; exit $((n % 2))")
        .write("p/reference.sh", RIGHT)
        .write("p/checker.sh", "#!/bin/sh\ncmp -s $2 $3");
    dir.write(
        "class/kim/main.c",
        "#include <stdio.h>\nint f(int);\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", f(n)); }",
    );
    dir.write("class/kim/f.c", "int f(int n) { return n > MOST ? 0 : n; }")
        .write("class/lee.c", "int main(void) { oops }");
    let result = dir
        .run(&format!("grade class --cluster {} --search-time 60s --json", server.url()))
        .expect(0, &["lee.c:1"])
        .json();
    assert_eq!(rows(&result["submissions"], &["verdict", "worker", "rules"]), ["WA far own", "CE far own"]);
    assert_eq!(result["submissions"][0]["counterexample"]["input"], "8\n");
}

#[test]
fn a_workers_search_keeps_to_a_checktestdata_script() {
    let dir = TestDir::new();
    let Some(server) = Server::start(&dir) else { return };
    dir.write("p/problem.yaml", "name: p")
        .write("p/.timelimit", "5")
        .write("p/input.spec", "n: int(1..30)")
        .write("p/input_validators/v.ctd", "INT(20,30) NEWLINE\n")
        .write("p/submissions/accepted/a.sh", crate::class::RIGHT)
        .write("p/data/secret/1.in", "30\n")
        .write("p/data/secret/1.ans", "30\n")
        .write("class/kim.sh", crate::class::right_up_to(5));
    if dir.run("validate p/data/secret/1.in -p p/").code == 3 {
        return crate::test_dir::skip("checktestdata is not installed");
    }
    let _worker = server.worker("one");
    let result = server.grade("out", "-p p/ --search-time 60s").finish().json();
    assert_eq!(result["submissions"][0]["counterexample"]["input"], "20\n");
}

#[test(slow)]
fn a_large_test_is_fetched_once_by_each_worker() {
    let dir = TestDir::new();
    let Some(server) = Server::start(&dir) else { return };
    dir.one_test(&"123456789\n".repeat(5 << 20), "5242880\n");
    for student in 0..6 {
        dir.write(&format!("class/s{student}.sh"), format!("#!/bin/sh\nwc -l; sleep 1 # {student}\n"));
    }
    let workers = [server.worker("one"), server.worker("two")];
    for out in ["first", "second"] {
        assert_eq!(
            rows(&server.grade(out, "-p t --time-limit 10s").finish().json()["submissions"], &["verdict"]),
            ["AC"; 6]
        );
    }
    assert_eq!(workers.each_ref().map(|worker| worker.times_said("fetched 50 MB")), [1, 1]);
}

#[test(slow)]
fn a_long_job_stays_with_its_worker_and_a_large_outcome_arrives() {
    let dir = TestDir::new();
    let Some(server) = Server::start(&dir) else { return };
    for test in 0..1500 {
        dir.write(&format!("t/{test}.in"), format!("{test}\n")).write(&format!("t/{test}.ans"), format!("{test}\n"));
    }
    dir.write("class/kim.sh", "#!/bin/sh\nread n; [ $n = 0 ] && sleep 8; echo $n\n");
    let workers = [server.worker("one"), server.worker("two")];
    let result = server.grade("out", "-p t --time-limit 10s --worker-deadline 3s").finish().json();
    assert!(result["submissions"][0]["verdict"] == "AC" && result["effort"]["tests_run"] == 1500);
    assert_eq!(workers.iter().map(|worker| worker.times_said("judging")).sum::<usize>(), 1);
}

#[test]
fn a_worker_with_a_slow_toolchain_serves_at_once_and_stops_when_told() {
    let mut dir = TestDir::new();
    // It outlasts the test's patience unless the worker's end releases it.
    let stuck = "#!/bin/sh\ni=0; while kill -0 $PPID 2>/dev/null && [ $((i += 1)) -lt 3000 ]; do sleep 0.1; done\n";
    let tools = dir.write_script("tools/gcc", stuck).path("tools");
    dir.prefer(&tools);
    crate::class::echo_project(&dir, "");
    let Some(server) = Server::start(&dir) else { return };
    let worker = server.worker_with("slow", &format!("--cluster {} --languages c,script", server.url()));
    dir.write("class/ann.sh", crate::class::RIGHT)
        .run(&format!("grade class --cluster {}", server.url()))
        .expect(0, &["1 accepted"]);
    worker.signal(rustix::process::Signal::TERM);
    worker.finish().expect(0, &["stopped after 1 job"]);
}

#[test(slow)]
fn every_kind_of_assignment_is_graded_as_it_is_locally() {
    needs!("gcc", "g++", "make", "javac", "python3", "pytest", "node", "ruby", "mcs");
    let dir = TestDir::new();
    let elsewhere = TestDir::new();
    let Some(server) = Server::start(&elsewhere) else { return };
    let _worker = server.worker_with("far", &format!("--cluster {}", server.url()));
    for problem in std::fs::read_dir(repository("examples/assignments/testcases")).unwrap() {
        let problem = problem.unwrap().path();
        let is_sum = problem.ends_with("sum");
        let command = format!(
            "grade {0}/submissions{1} -p {0} --no-search --rejudge --out {2}",
            problem.display(),
            if is_sum { "/AC" } else { "" },
            judge_files::file_name(&problem)
        );
        let [far, local] = [format!("--cluster {}", server.url()), String::new()]
            .map(|flag| grades(&dir.json(&format!("{command} {flag}"))));
        assert!(far.len() == 2 && far[0].contains(" \"AC\" 100"), "{far:?}");
        assert_eq!(far, local);
    }
}
