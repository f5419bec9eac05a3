//! Bad input gets a message that names the cause, and the judge's faults are never a program's.

use std::process::Command;

use crate::test_dir::{Said, TestDir, needs};

const ECHO: &str = "#!/bin/sh\ncat\n";

#[test]
fn bad_usage_exits_2_with_the_cause_and_one_json_object() {
    let dir = TestDir::new();
    dir.write("a", ECHO)
        .write("empty.py", "\u{feff} \n")
        .write("a.exe", b"MZ\0\0")
        .write("notes.xyz", "text")
        .write("bad.spec", "n: int(1..9)\nints(m, 1..9)");
    dir.write("lonely/1.in", "1")
        .write("bare/readme.md", "")
        .write("listed/judge.toml", "[[problems.p.groups]]\nname = 'b'\npoints = 1\nrequire = ['a']")
        .write("starved.spec", "n: int(1..3), m: int(9..20)\ngraph(n, m, simple)");
    for (arguments, code, phrase) in [
        ("run a -p wals", "unknown-problem", "Did you mean `walls`?"),
        ("run missing.c -p walls", "file", "missing.c: no such file"),
        ("run empty.py -p walls", "source", "empty.py is empty"),
        ("run a.exe -p walls", "source", "a Windows program"),
        ("run notes.xyz -p walls", "source", "no known language"),
        ("run a", "usage", "which problem?"),
        ("run a -p lonely", "problem", "lonely/1.in has no answer"),
        ("run a -p bare", "problem", "bare has no tests"),
        ("run a -p listed", "config", "write `requires`"),
        ("run a -p walls --rules bakjoon", "config", "Did you mean `baekjoon`?"),
        ("run a -p walls --time-limit soon", "usage", "`soon` is not a time"),
        ("run a -p walls --nonsense", "usage", "--nonsense"),
        ("gen --spec bad.spec", "spec", "bad.spec:2:6: unknown name `m`"),
        ("gen --spec starved.spec", "spec", "starved.spec:2:1:"),
        ("stress a -p walls --max k=3", "spec", "does not name"),
        ("grade bare -p walls", "usage", "nothing to grade"),
    ] {
        dir.run(arguments).expect(2, &[phrase]);
        let error = dir.run(&format!("{arguments} --json")).expect(2, &[]).json()["error"].clone();
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(phrase), "{arguments}: {error}");
    }
}

#[test]
fn an_input_without_an_answer_stops_only_what_needs_one() {
    let dir = TestDir::new();
    dir.write("a", ECHO)
        .write("1.in", "1\n")
        .write("2.in", "2\n")
        .write("2.ans", "2\n")
        .write("input.spec", "int(1..2)");
    for arguments in ["run a --input 1.in", "validate 1.in", "stress a", "gen --out .made"] {
        dir.run(arguments).expect(0, &[]);
    }
    dir.run("run a --input 1.in --json").expect(0, &["the output is not checked"]);
    dir.run("run a").expect(2, &["1.in has no answer"]);
}

#[test]
fn a_mistyped_key_is_located() {
    TestDir::new()
        .write("judge.toml", "\u{feff}[problems.a]\r\n  tiem_limit = \"1s\"\r\n")
        .run("list")
        .expect(2, &["judge.toml:2:3:", "Did you mean `time_limit`?", "^^^"]);
}

#[test]
fn a_missing_or_broken_compiler_is_a_judge_error() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.one_test("", "").write("a.c", "int main(void) {}");
    dir.write("judge.toml", "[languages.c]\ncompiler = [\"no-such-cc\"]")
        .run("run a.c -p t")
        .expect(3, &["JE", "`no-such-cc` is not on the PATH", "apt install gcc"]);
    assert!(dir.judged("a.c -p t")["score"].is_null());
    dir.write("judge.toml", "[languages.c]\nextra_flags = [\"--no-such-flag\"]")
        .run("run a.c -p t")
        .expect(3, &["JE", "even a hello-world"]);
}

#[test]
fn a_runtime_that_cannot_start_is_a_judge_error() {
    needs!("python3");
    let dir = TestDir::new();
    dir.one_test("", "")
        .write("a.py", "pass")
        .write("judge.toml", "[rules.standard.python]\nrun_flags = [\"--no-such-flag\"]");
    dir.run("run a.py -p t").expect(3, &["JE", "cannot run even a hello-world"]);
    dir.write("in.spec", "int(1..2)").run("stress a.py --spec in.spec").expect(3, &["cannot run even a hello-world"]);
}

#[test]
fn a_reference_that_fails_is_a_judge_error_with_the_input() {
    let dir = TestDir::new();
    dir.write("a", ECHO)
        .write("p/input.spec", "int(7..9)")
        .write("p/reference.sh", "#!/bin/sh\nread n\n[ $n != 8 ] && echo $n");
    dir.run("run a -p p").expect(3, &["JE", "the reference p/reference.sh fails", "The input:\n    8"]);
    dir.run("stress a -p p").expect(3, &["the reference p/reference.sh fails", "The input:\n8"]);
    dir.write("p/samples/1.in", "7\n")
        .write("p/samples/1.ans", "0\n")
        .run("stress a -p p")
        .expect(3, &["is wrong on samples/1"]);
}

#[test]
fn an_unusable_cache_is_a_judge_error() {
    let mut dir = TestDir::new();
    dir.cache = dir.one_test("", "").write("a", ECHO).path("a/cache");
    dir.run("run a -p t").expect(3, &["the cache cannot be used", "JUDGE_CACHE_DIR"]);
}

#[test]
fn a_full_disk_never_gives_a_wrong_verdict() {
    needs!("gcc", "unshare");
    let dir = TestDir::with_own_cache();
    if !dir.tiers().contains(&"namespaces") {
        return;
    }
    dir.one_test("", &"y\n".repeat(2_000_000))
        .write("a.c", "#include <stdio.h>\nint main(void) { for (int i = 0; i < 2000000; i++) puts(\"y\"); }");
    let codes = [8, 24, 200, 1200, 3000, 20_000].map(|kilobytes| {
        // The small disk exists only in a mount namespace of this command's own.
        let script =
            format!("mount -t tmpfs -o size={kilobytes}k small .cache && exec {} run a.c -p t", crate::test_dir::JUDGE);
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", &script]);
        let said = Said::from(dir.prepare(command).output().unwrap());
        said.expect(if said.code == 0 { 0 } else { 3 }, &[if said.code == 0 { "accepted" } else { "Free some space" }])
            .code
    });
    assert_eq!((codes[0], codes[5]), (3, 0));
}

#[test]
fn tests_saved_on_windows_give_the_same_verdict_with_one_warning() {
    let dir = TestDir::new();
    let wide: Vec<u8> = "\u{feff}1 2\r\n\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write("t/1.IN", "\u{feff}1 2\r\n")
        .write("t/1.OUT", &wide)
        .write("t/2.in", &wide)
        .write("t/2.ans", "1 2\r\n\r\n")
        .write("a", ECHO.replace('\n', "\r\n"));
    assert_eq!(
        dir.run("run a -p t --checker lines").expect(0, &["2 of 2 tests passed"]).err.matches("warning").count(),
        1
    );
}

#[test]
fn the_flag_that_accepts_a_near_miss_is_printed() {
    let dir = TestDir::new();
    for (output, answer, flag) in
        [("Yes", "YES", "--checker ignore-case"), ("0.33333333", "0.3333333333", "--checker float:1e-6")]
    {
        dir.one_test(output, answer)
            .write("a", ECHO)
            .run("run a -p t")
            .expect(1, &[flag, &format!("- {answer}"), &format!("+ {output}")]);
        dir.assert_verdict(&format!("a -p t {flag}"), "AC");
    }
    dir.write("judge.toml", "[problems.t]\ndir = \"t\"\nchecker = \"float\"").assert_verdict("a", "AC");
}
