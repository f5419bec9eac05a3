//! Workers, servers and graders that die.

use rustix::process::Signal;

use super::{Server, assert_same_as_locally, class};
use crate::class::rows;
use crate::test_dir::eventually;

const SHORT: &str = "--worker-deadline 2s";

#[test]
fn a_worker_killed_in_the_middle_of_a_job() {
    let dir = class(6, 0.1);
    let Some(server) = Server::start(&dir) else { return };
    let doomed = server.worker("doomed");
    let grader = server.grade("out", SHORT);
    doomed.wait_for("judging", 1);
    doomed.signal(Signal::KILL);
    let _other = server.worker("other");
    assert_same_as_locally(grader, "");
}

#[test(slow)]
fn a_worker_paused_past_its_deadline_and_resumed() {
    let dir = class(2, 1.0);
    let Some(server) = Server::start(&dir) else { return };
    let paused = server.worker("paused");
    let grader = server.grade("out", SHORT);
    paused.wait_for("judging", 1);
    paused.signal(Signal::STOP);
    let other = server.worker("other");
    other.wait_for("judging s0.sh", 1);
    paused.signal(Signal::CONT);
    assert_same_as_locally(grader, "");
}

#[test]
fn a_pause_never_costs_a_program_its_verdict() {
    let dir = crate::test_dir::TestDir::new();
    let Some(server) = Server::start(&dir) else { return };
    // It cannot finish while nobody reads its output.
    dir.one_test("", &"y\n".repeat(500_000)).write("class/kim.sh", "#!/bin/sh\nsleep 1.5; yes | head -500000\n");
    let worker = server.worker("paused");
    let grader = server.grade("out", "-p t --time-limit 1s --worker-deadline 60s");
    worker.wait_for_child("sleep");
    worker.signal(Signal::STOP);
    std::thread::sleep(std::time::Duration::from_secs(5));
    worker.signal(Signal::CONT);
    assert_eq!(grader.finish().json()["submissions"][0]["verdict"], "AC");
}

#[test(slow)]
fn the_server_restarted_with_its_store_and_without() {
    for keeps_its_store in [true, false] {
        let dir = class(6, 0.1);
        let Some(server) = Server::start(&dir) else { return };
        let worker = server.worker("one");
        let grader = server.grade("out", SHORT);
        let port = server.port.clone();
        worker.wait_for("judging", 2);
        drop(server);
        grader.wait_for("cannot use the NATS server", 1);
        if !keeps_its_store {
            std::fs::remove_dir_all(dir.path("store")).unwrap();
        }
        let _server = Server::with(&dir, &format!("-js -p {port}"));
        assert_same_as_locally(grader, "");
    }
}

#[test(slow)]
fn the_grader_killed_and_resumed() {
    let dir = class(8, 0.1);
    let Some(server) = Server::start(&dir) else { return };
    let worker = server.worker("one");
    let killed = server.grade("out", "");
    worker.wait_for("judging", 4);
    drop(killed);
    assert!(assert_same_as_locally(server.grade("out", ""), "")["effort"]["tests_reused"].as_u64().unwrap() > 0);
    eventually("an empty server", || (server.streams() == 0).then_some(()));
}

#[test(slow)]
fn a_job_that_keeps_killing_workers_is_a_judge_error_but_one_that_is_handed_back_is_not() {
    for (signal, verdict, code) in [(Signal::KILL, "JE", 3), (Signal::TERM, "WA", 0)] {
        let dir = class(1, 1.0);
        let Some(server) = Server::start(&dir) else { return };
        let mut worker = server.worker("w0");
        let grader = server.grade("out", SHORT);
        for number in 1..=3 {
            worker.wait_for("judging", 1);
            worker.signal(signal);
            assert_eq!(worker.finish().code, if signal == Signal::TERM { 0 } else { -1 });
            worker = server.worker(&format!("w{number}"));
        }
        assert_eq!(
            rows(&grader.finish().expect(code, &[]).json()["submissions"], &["verdict", "worker"]),
            [format!("{verdict} w3")]
        );
    }
}

#[test]
fn a_worker_whose_cache_cannot_be_mended_hands_its_job_back_and_stops() {
    let dir = class(3, 0.0);
    let Some(server) = Server::start(&dir) else { return };
    let sick = server.worker("sick");
    crate::test_dir::eventually("the removal of the cache", || {
        std::fs::remove_dir_all(dir.path(".cache-sick")).and_then(|()| std::fs::write(dir.path(".cache-sick"), "")).ok()
    });
    let grader = server.grade("out", "");
    sick.finish().expect(3, &["the cache cannot be used"]);
    let _healthy = server.worker("healthy");
    assert_same_as_locally(grader, "");
}
