//! What one student may send, and how little it takes from the others.

use super::{Site, course};
use crate::class::{RIGHT, zip};
use crate::test_dir::{eventually, needs};

#[test]
fn what_is_too_large_or_no_program_is_refused_and_is_no_attempt() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv");
    for size in [(1 << 20) + 1, 5 << 20] {
        assert_eq!(
            site.submit("Ann", "a.sh", &"#".repeat(size)).expect(413, "1 MB").json()["error"]["code"],
            "too-large"
        );
    }
    site.submit("Ann", "a.sh", " \n").expect(400, "There is no program");
    site.submit("Ann", "../a.sh", RIGHT).expect(400, "no name for a file");
    site.submit("Ann", "essay.txt", "words").expect(400, "No one program was found in essay.txt");
    site.upload("Ann", ("a.zip", b"not a zip"), &[]).expect(400, "a.zip");
    site.upload("Ann", ("a.zip", &zip(&[("a.sh", &vec![b'#'; 9 << 20])])), &[]).expect(400, "8 MB");
    let long = ["d/".repeat(3000), "d".repeat(300)].map(|start| start + "a.sh");
    for paths in [&long[..1], &long[1..], &["a.sh".into(), "a.sh/b.sh".into()]] {
        let files = Vec::from_iter(paths.iter().map(|path| (path.as_str(), RIGHT.as_bytes())));
        site.upload("Ann", ("a.zip", &zip(&files)), &[]).expect(400, "a.zip holds");
    }
    let two = zip(&[("one.py", b"print(input())"), ("two.py", b"print(input() * 1)")]);
    site.upload("Ann", ("a.zip", &two), &[]).expect(400, "several files could be the program");
    let unknown = br#"{"problem": "ecko", "name": "a.sh", "source": "x"}"#;
    site.send("Ann", "POST /api/submissions", "application/json", unknown).expect(404, "echo");
    site.get("Ann", "/problems/echo").expect(200, "Nothing has been handed in");
}

#[test]
fn too_many_requests_are_refused_for_that_student_alone() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv");
    let refused = (0..1000).map(|_| site.submit("Ann", "a.sh", "")).find(|reply| reply.status != 400).unwrap();
    assert_eq!(refused.expect(429, "30 a minute").header("retry-after"), "60");
    site.get("Ann", "/").expect(200, "echo");
    site.hand_in("Bo", RIGHT);
}

#[test]
fn endless_loops_fill_only_their_own_queue_and_others_get_a_turn() {
    let dir = course("time_limit = '1s'");
    let site = Site::start(&dir, "--roster roster.csv -j 1");
    let endless = |number| format!("#!/bin/sh\nwhile :; do :; done # {number}");
    let first = site.hand_in("Ann", &endless(0));
    eventually("its turn", || (site.state("Ann", first)["state"] != "queued").then_some(()));
    let refused = (1..20).map(|number| site.submit("Ann", "a.sh", &endless(number))).find(|reply| reply.status != 202);
    refused.unwrap().expect(429, "10 attempts waiting");
    assert_eq!(site.finished("Bo", site.hand_in("Bo", RIGHT))["verdict"], "AC");
    assert_ne!(site.state("Ann", first + 2)["state"], "done");
}

#[test]
fn a_request_parses_nothing() {
    needs!("python3");
    let dir = course("time_limit = '20s'");
    let site = Site::start(&dir, "--roster roster.csv --no-search -j 1");
    // While the only lane is busy, whatever is parsed is parsed by a request.
    let first = site.hand_in("Bo", &format!("{RIGHT}[ $n = 0 ] && until false; do sleep 1; done"));
    eventually("its turn", || (site.state("Bo", first)["state"] != "queued").then_some(()));
    let files = zip(&[("one.py", b"import two\nprint(two.read()) # input"), ("two.py", b"read = input")]);
    site.upload("Ann", ("a.zip", &files), &[]).expect(303, "");
    let tasks = std::fs::read_dir(format!("/proc/{}/task", site.process.child.id())).unwrap().flatten();
    let children: String =
        tasks.filter_map(|task| std::fs::read_to_string(task.path().join("children")).ok()).collect();
    let commands: String = children
        .split_whitespace()
        .filter_map(|pid| std::fs::read_to_string(format!("/proc/{pid}/cmdline")).ok())
        .collect();
    assert!(!commands.contains("--parser"), "{commands}");
    drop(site);
    let site = Site::start(&dir, "--roster roster.csv --no-search -j 2");
    assert_eq!(site.finished("Ann", first + 1)["verdict"], "AC");
}
