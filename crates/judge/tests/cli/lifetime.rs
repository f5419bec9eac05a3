//! Signals, dying boxes and closed pipes.

use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use crate::containment::in_every_box;
use crate::test_dir::{Said, TestDir, bundled, eventually, needs};

/// A live process's parent and name.
fn about(pid: i32) -> Option<(i32, String)> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let (start, rest) = stat.rsplit_once(") ")?;
    let parent = rest.split(' ').nth(1)?.parse().ok()?;
    (!rest.starts_with('Z')).then(|| (parent, start.split_once('(').unwrap().1.to_owned()))
}

fn descendants(of: i32) -> Vec<i32> {
    let all =
        std::fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    all.filter(|pid| std::iter::successors(about(*pid), |(parent, _)| about(*parent)).any(|(parent, _)| parent == of))
        .collect()
}

fn signal(pid: i32, signal: Signal) {
    kill_process(Pid::from_raw(pid).unwrap(), signal).unwrap();
}

/// Waits until a judge has started a process of this name, other than `not`.
pub(crate) fn started(judge: &Child, name: &str, not: i32) -> i32 {
    let named = |pid: &i32| *pid != not && about(*pid).is_some_and(|(_, own)| own == name);
    eventually(&format!("the start of {name}"), || descendants(judge.id() as i32).into_iter().find(named))
}

fn assert_all_end(pids: &[i32]) {
    eventually("the end of every process", || pids.iter().all(|pid| about(*pid).is_none()).then_some(()));
}

/// It outlasts `eventually`, so it is gone in time only if it was killed.
const SLEEPER: &str = "#!/bin/sh\nsleep 150 | cat\n";

#[test]
fn nothing_outlives_a_killed_judge_and_the_next_one_tidies_up() {
    in_every_box(|dir, sandbox| {
        dir.one_test("", "").write("a", SLEEPER);
        let mut judge = dir
            .command(&format!("run a -p t --time-limit 60s {sandbox}"))
            .env("JUDGE_CACHE_DIR", dir.path("own"))
            .spawn()
            .unwrap();
        started(&judge, "sleep", 0);
        let family = descendants(judge.id() as i32);
        judge.kill().and(judge.wait()).unwrap();
        assert_all_end(&family);
        let left = || std::fs::read_dir(dir.path("own/v1/scratch")).unwrap().count();
        assert_eq!(left(), 1);
        dir.write("a", "#!/bin/sh\n").command("run a -p t").env("JUDGE_CACHE_DIR", dir.path("own")).output().unwrap();
        assert_eq!(left(), 0);
    });
}

#[test]
fn ctrl_c_leaves_no_process_and_only_what_resuming_needs() {
    let dir = TestDir::with_own_cache();
    dir.one_test("", "").write("class/kim", SLEEPER);
    let judge = dir.command("grade class -p t --time-limit 60s --json").spawn().unwrap();
    started(&judge, "sleep", 0);
    let family = descendants(judge.id() as i32);
    signal(judge.id() as i32, Signal::INT);
    assert_eq!(Said::from(judge.wait_with_output().unwrap()).expect(130, &[]).json()["error"]["code"], "interrupted");
    assert!(family.iter().all(|pid| about(*pid).is_none()));
    let left = |folder: &str| {
        let entries = std::fs::read_dir(dir.path(folder)).unwrap().flatten();
        std::collections::BTreeSet::from_iter(entries.map(|entry| entry.file_name().into_string().unwrap()))
    };
    assert!(left(".cache/v1/scratch").is_empty());
    assert_eq!(
        Vec::from_iter(left("graded")),
        [".lock", ".serving", "overrides.csv", "settings.json", "submissions.sqlite"]
    );
}

#[test]
fn ctrl_c_prints_the_best_finding_so_far() {
    let dir = TestDir::new();
    // Wrong on 2, and then it sleeps on 3, which tells the test that the finding has been made.
    dir.write("in.spec", "int(1..10^9)")
        .write("ref", "#!/bin/sh\ncat")
        .write("a", "#!/bin/sh\nread n\n[ $n = 2 ] || echo $n\n[ $n != 3 ] || sleep 9");
    let judge = dir.command("stress a --reference ref --spec in.spec --time 1h -j 1 --json").spawn().unwrap();
    started(&judge, "sleep", 0);
    signal(judge.id() as i32, Signal::INT);
    let result = Said::from(judge.wait_with_output().unwrap()).expect(1, &[]).json();
    assert_eq!((&result["findings"][0]["input"], &result["interrupted"]), (&"2\n".into(), &true.into()));
}

#[test]
fn a_box_that_dies_is_rebuilt_once() {
    in_every_box(|dir, sandbox| {
        // The sleep is cut short once the test has seen what it needs to.
        dir.one_test("", "").write("a", "#!/bin/sh\nsleep 150\ntrue");
        for (deaths, verdict) in [(1, "AC"), (2, "JE")] {
            let judge = dir.command(&format!("run a -p t --time-limit 60s --json {sandbox}")).spawn().unwrap();
            let mut sleeper = 0;
            for death in 0..2 {
                sleeper = started(&judge, "sleep", sleeper);
                let runner = about(about(sleeper).unwrap().0).unwrap().0;
                signal(if death < deaths { runner } else { sleeper }, Signal::KILL);
                assert_all_end(&[sleeper]);
            }
            assert_eq!(Said::from(judge.wait_with_output().unwrap()).json()["submissions"][0]["verdict"], verdict);
        }
    });
}

#[test]
fn a_closed_pipe_ends_quietly() {
    needs!("gcc");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        TestDir::new().command(&format!("run {} -p pool", bundled("pool/AC/drain.c"))).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
