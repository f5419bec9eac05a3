//! A misbehaving program gets its verdict, and the next run is none the worse.

use crate::containment::{MISBEHAVE, in_every_box};
use crate::test_dir::{TestDir, needs};

/// Runs one misbehaviour and then a harmless run, in the same box.
fn assert_stopped(dir: &TestDir, arguments: &str, attempt: &str, verdict: &str, detail: &str) {
    dir.one_test(attempt, "blocked").write("t/2.in", "nothing").write("t/2.ans", "blocked");
    let tests = dir.assert_verdict(&format!("{arguments} -p t -j 1"), verdict)["tests"].clone();
    assert!(
        tests[0]["detail"].as_str().unwrap_or_default().contains(detail) && tests[1]["verdict"] == "AC",
        "{attempt}: {tests}"
    );
}

#[test(slow)]
fn time_output_and_signals() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        assert_stopped(dir, &format!("bad.c {sandbox} --time-limit 50ms"), "spin", "TLE", "of CPU");
        assert_stopped(dir, &format!("bad.c {sandbox} --time-limit 50ms"), "sleep", "TLE", "it was idle");

        assert_stopped(dir, &format!("bad.c {sandbox} --output-limit 8MB"), "flood 0", "OLE", "more than 8 MB");
        assert_stopped(dir, &format!("bad.c {sandbox}"), "abort", "RE", "SIGABRT");
    });
}

#[test(slow)]
fn memory_and_threads() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        let arguments = format!("bad.c {sandbox} --memory-limit 32MB");
        for attempt in ["memory 800", "page-tables 100", "main-exits 800"] {
            // The last two are invisible to the kernel's own peak, or to a look at the main thread.
            assert_stopped(dir, &arguments, attempt, "MLE", "the limit is 32 MB");
            let peak = dir.judged(&format!("{arguments} -p t"))["tests"][0]["memory_kib"].as_u64().unwrap();
            assert!(peak < 700 << 10, "{attempt} was not stopped on the way");
        }
        assert_stopped(dir, &arguments, "threads 400", "RE", "threads or processes");
    });
}

#[test(slow)]
fn where_processes_are_allowed_the_whole_tree_counts() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        dir.write("judge.toml", "[languages.c]\nprocesses = true");
        assert_stopped(dir, &format!("bad.c {sandbox} --time-limit 500ms"), "children-spin 8", "TLE", "of CPU");
        assert_stopped(
            dir,
            &format!("bad.c {sandbox} --memory-limit 64MB"),
            "children-memory 6",
            "MLE",
            "the limit is 64 MB",
        );
        assert_stopped(dir, &format!("bad.c {sandbox} --memory-limit 1GB"), "burst 400", "RE", "threads or processes");
        dir.one_test("leave-group", "blocked").assert_verdict(&format!("bad.c -p t {sandbox}"), "AC");
    });
}

#[test(slow)]
fn a_source_that_exhausts_the_compiler_is_a_compile_error() {
    needs!("gcc");
    for dir in TestDir::for_each_user() {
        // The first expands to ten million tokens, and the second asks for an object file of a gigabyte.
        let macros: String =
            (1..=7).map(|level| format!("#define M{level}{}\n", format!(" M{}", level - 1).repeat(10))).collect();
        dir.one_test("", "")
            .write("macros.c", format!("#define M0 1,\n{macros}int a[] = {{M7}};\nint main(void) {{}}"));
        dir.write("huge.c", "char a[1 << 30] = {1};\nint main(void) { return a[9]; }");
        for tier in dir.tiers() {
            for (limit, phrase) in
                [("build_memory = \"100MB\"", "needed more than 100 MB"), ("build_time = \"1s\"", "took more than 1 s")]
            {
                dir.write("judge.toml", format!("[languages.c]\n{limit}"));
                dir.run(&format!("run macros.c -p t --sandbox {tier}")).expect(1, &["CE", phrase]);
            }
            dir.write("judge.toml", "").assert_verdict(&format!("huge.c -p t --sandbox {tier}"), "CE");
        }
    }
}

#[test(slow)]
fn a_run_that_hits_the_wall_limit_in_company_is_run_again_alone_but_a_clear_excess_is_not() {
    needs!("gcc");
    let dir = TestDir::new();
    for (attempt, borderline) in [("sleep", true), ("spin", false)] {
        dir.write("bad.c", MISBEHAVE).one_test(attempt, "").write("t/2.in", attempt).write("t/2.ans", "");
        assert_eq!(
            dir.assert_verdict("bad.c -p t -j 2 --time-limit 100ms", "TLE")["tests"][0]["borderline"],
            borderline,
            "{attempt}"
        );
    }
    dir.write("t/1.in", "sleep");
    assert_eq!(
        dir.judged("bad.c --input t/1.in -j 2 --time-limit 50ms")["tests"][0]["borderline"],
        false,
        "it had no company"
    );
}

#[test]
fn a_run_that_ends_near_the_limit_in_company_is_borderline() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("near.c", "#include <time.h>\nint main(void) { while (clock() < 0.33 * CLOCKS_PER_SEC) {} }")
        .one_test("", "")
        .write("t/2.in", "")
        .write("t/2.ans", "");
    assert_eq!(dir.assert_verdict("near.c -p t -j 2 --time-limit 300ms", "TLE")["tests"][0]["borderline"], true);
}

#[test]
fn large_arrays_fit_on_the_stack_and_runtimes_start_under_a_small_limit() {
    needs!("gcc", "javac", "node");
    let dir = TestDir::new();
    dir.one_test("", "1").write("a.c", "#include <stdio.h>\nint main(void) { volatile char a[17 << 20]; for (int i = 0; i < sizeof a; i += 999) a[i] = 1; printf(\"%d\", a[0]); }");
    dir.write("a.js", "console.log(1)").write(
        "A.java",
        "class A { public static void main(String[] a) { System.out.print(new int[6 << 20].length > 0 ? 1 : 0); } }",
    );
    for name in ["a.c", "a.js", "A.java"] {
        dir.assert_verdict(&format!("{name} -p t --memory-limit 32MB"), "AC");
    }
    dir.assert_verdict("A.java -p t --memory-limit 16MB", "MLE");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let dir = TestDir::new();
    dir.one_test("\x1b[2J\n", "x")
        .write("a\x1b", "#!/bin/sh\nprintf '\\033]0;title\\007\\302\\233'; printf '\\033[31m' >&2");
    for arguments in [
        "run a\x1b -p t",
        "run a\x1b -p t --json",
        "run a\x1b --input t/1.in",
        "run missing\x1b -p t",
        "validate t/1.in -p walls",
        "grade . -p t",
    ] {
        let said = dir.run(arguments);
        assert!(!(said.out.clone() + &said.err).contains(|c: char| c.is_control() && c != '\n'), "{arguments}");
    }
    // The printer strips colour codes from a pipe, so it takes colour to show that none is the program's.
    let coloured = dir.command("run a\x1b -p t").env("CLICOLOR_FORCE", "1").output().unwrap().stdout;
    let coloured = String::from_utf8(coloured).unwrap();
    assert!(
        coloured.contains("\x1b[")
            && coloured.contains("\\x1b]0;title\\x07")
            && !coloured.contains("\x1b]")
            && !coloured.contains("\x1b[2J")
    );
}
