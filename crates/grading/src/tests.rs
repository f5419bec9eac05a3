//! The local service, with real programs in real boxes.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use judge_engine::{Engine, Setup, Source, Suite};
use judge_model::{Blob, Cancel, Context, Error, Event, EventKind, Tested, Verdict};
use judge_problem::{Origin, Problem, SpecFile, Test};

use crate::{Assignment, Job, LocalService, Machine, Order, Service, Withheld, run_all};

judge_sandbox::serve_before_tests!();

fn test(origin: Origin, text: &'static str) -> Test {
    Test::new(text.trim(), origin, Blob::from_bytes(text.as_bytes()), Some(Blob::from_bytes(text.as_bytes())))
}

/// A service with two threads, and a maker of jobs that must echo `1` and then `2`.
fn service(cache: &tempfile::TempDir) -> (LocalService, impl Fn(&str) -> Job) {
    let engine = Engine::new(Setup { cache: Some(cache.path().into()), ..Setup::default() }).unwrap();
    let mut problem = Problem::named("echo");
    problem.limits.time = Duration::from_secs(60);
    let suite = Suite::of_tests(&engine, &problem, vec![test(Origin::Stored, "1\n"), test(Origin::Stored, "2\n")]);
    let assignment = Arc::new(Assignment { problem, suite: Ok(suite.unwrap()) });
    let service = LocalService::with_threads(&engine, Machine::here(&engine, &[]).unwrap(), 2, 1);
    (service, move |script: &str| {
        let source = Source::of_text("a", engine.languages.named("script").unwrap(), &format!("#!/bin/sh\n{script}"));
        Job::new(&assignment, source.unwrap(), Order { tests: vec![0, 1], ..Order::default() }, Cancel::default())
    })
}

const STUCK_ON_TWO: &str = "read n; [ $n = 1 ] || sleep 120; echo $n";

fn describe(kind: &EventKind) -> String {
    match kind {
        EventKind::TestFinished(result) => format!("{} {}", result.name, result.verdict),
        EventKind::JobEnded(Err(error)) => error.to_string(),
        EventKind::JobEnded(Ok(result)) if let Tested::Ran(results) = &result.tested => {
            format!("ran {}", results.len())
        }
        other => format!("{other:?}"),
    }
}

#[test]
fn of_two_jobs_one_is_cancelled_and_the_other_finishes() {
    let cache = tempfile::tempdir().unwrap();
    let (service, job) = service(&cache);
    let (sender, events) = mpsc::channel();
    let stuck = job(STUCK_ON_TWO);
    let other = job("echo 1");
    let ids = [stuck.id, other.id];
    let cancel = stuck.cancel.clone();
    service.submit(vec![stuck], &sender);
    // The first job is under way when the second is submitted, and when it is cancelled.
    let mut heard: Vec<Event> = vec![events.recv().unwrap()];
    service.submit(vec![other], &sender);
    cancel.cancel();
    drop(sender);
    heard.extend(events);
    let story =
        |id| Vec::from_iter(heard.iter().filter(|event| event.job == Some(id)).map(|event| describe(&event.kind)));
    assert_eq!(story(ids[0]), ["1 AC", "interrupted"]);
    assert_eq!(story(ids[1]), ["1 AC", "2 WA", "ran 2"]);
    assert_eq!(heard.len(), 5);
}

#[test]
fn a_client_that_fails_cancels_its_other_jobs_and_the_service_goes_on() {
    let cache = tempfile::tempdir().unwrap();
    let (service, job) = service(&cache);
    let jobs = vec![job(STUCK_ON_TWO), job("cat"), job(STUCK_ON_TWO), job(STUCK_ON_TWO)];
    let mut received = Vec::new();
    let ended = run_all(&service, jobs, &Context::default(), |at, _| {
        received.push(at);
        Err(Error::usage("file", "full"))
    });
    assert_eq!((ended.unwrap_err().to_string(), received), ("full".into(), vec![1]));
    let mut verdicts = Vec::new();
    let keep = |_, result: judge_model::JobResult| {
        let Tested::Ran(results) = result.tested else { panic!("not run") };
        verdicts.extend(results.iter().map(|result| result.verdict));
        Ok(())
    };
    run_all(&service, vec![job("cat")], &Context::default(), keep).unwrap();
    assert_eq!(verdicts, [Verdict::AC; 2]);
}

#[test]
fn a_hidden_test_is_withheld_in_the_specs_spelling_too_unless_it_is_a_sample() {
    let spec = SpecFile::parse("in.spec".as_ref(), "n: int(1..9)\n".into(), &[]).unwrap();
    let problem = Problem { spec: Some(spec.into()), ..Problem::named("p") };
    let tests = [test(Origin::Sample, "1\n"), test(Origin::Stored, "1\n"), test(Origin::Stored, " 2 ")];
    let withheld = Withheld::new(&problem, &tests).unwrap();
    let blob = |text: &'static str| Blob::from_bytes(text.as_bytes());
    let is_passed_over = |text| withheld.hashes.contains(blob(text).hash().unwrap());
    assert_eq!(["1\n", " 2 ", "2\n", "3\n"].map(is_passed_over), [false, true, true, false]);
    let is_given_away = |text| withheld.may_give_away(&blob(text)).unwrap();
    assert!(["002", "+2\r\n", "2.0", "2\nmore"].into_iter().all(is_given_away));
    assert!(!["01", "20", "3 2"].into_iter().any(is_given_away));
}
