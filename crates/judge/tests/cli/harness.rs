//! Runs these tests as Rust's own harness would, and reports one that lacks a tool as ignored, with the reason.

use std::cell::RefCell;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Trial};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    Quick,
    /// It sweeps many programs or languages, searches at full size, or waits for time-outs. It is run with `--ignored`.
    Slow,
}

/// What `#[test]` registers.
pub(crate) struct Test {
    pub(crate) path: &'static str,
    pub(crate) pace: Pace,
    pub(crate) run: fn(),
}

inventory::collect!(Test);

thread_local! {
    /// Why the test on this thread has left something out.
    static SKIPPED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Notes that a test leaves something out. The rest of it may still fail. In CI nothing may be left out.
pub(crate) fn skip(why: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "this test cannot run: {why}");
    SKIPPED.with_borrow_mut(|reasons| reasons.push(why.into()));
}

fn completion(test: impl FnOnce()) -> Completion {
    SKIPPED.take();
    test();
    let mut reasons = SKIPPED.take();
    reasons.dedup();
    if reasons.is_empty() { Completion::Completed } else { Completion::ignored_with(reasons.join("; ")) }
}

pub(crate) fn case(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::ignorable_test(name, move || Ok(completion(test)))
}

/// `made` are the tests that are no functions of their own.
pub(crate) fn run(made: Vec<Trial>) -> ExitCode {
    let registered = inventory::iter::<Test>().map(|test| {
        case(test.path.trim_start_matches("cli::").into(), test.run).with_ignored_flag(test.pace == Pace::Slow)
    });
    let mut all: Vec<Trial> = registered.chain(made).collect();
    all.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), all).exit_code()
}

#[test]
fn a_test_that_lacks_a_tool_is_skipped_and_in_ci_it_fails() {
    let outcome = |ci: &str| {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", "guides::docs/learning.md"]).env("PATH", "/nonexistent").env("CI", ci);
        let output = command.output().unwrap();
        (output.status.success(), String::from_utf8(output.stdout).unwrap())
    };
    let (has_passed, said) = outcome("");
    assert!(
        has_passed && said.contains("is not installed") && said.contains("0 passed; 0 failed; 1 ignored"),
        "{said}"
    );
    let (has_passed, said) = outcome("true");
    assert!(!has_passed && said.contains("cannot run"), "{said}");
}
