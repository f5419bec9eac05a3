//! Broken problems that `verify` must not pass, and subtasks.

use serde_json::Value;

use crate::class::{RIGHT, right_up_to, rows};
use crate::test_dir::{TestDir, needs};

const ANYTHING: &str = "#!/bin/sh\nexit 42\n";

/// A Kattis package `p` whose answer is its input.
fn package(settings: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", format!("name: p\n{settings}"))
        .write("p/.timelimit", "5")
        .write("p/submissions/accepted/a.sh", RIGHT);
    for (name, text) in [("sample/1", "1\n"), ("secret/1", "10\n")] {
        dir.write(&format!("p/data/{name}.in"), text).write(&format!("p/data/{name}.ans"), text);
    }
    dir
}

/// A check's status and details.
fn check(result: &Value, name: &str) -> String {
    let all = result["problems"][0]["checks"].as_array().unwrap_or_else(|| panic!("{result}"));
    all.iter()
        .find(|own| own["check"] == name)
        .map_or(String::new(), |own| format!("{} {}", own["status"].as_str().unwrap(), own["details"]))
}

#[test]
fn accepted_submissions_that_disagree_fail_it_and_no_test_is_added() {
    let dir = package("");
    dir.write("p/input.spec", "n: int(1..10)")
        .write("p/submissions/accepted/b.sh", "#!/bin/sh\nread n; echo $((n == 7 ? 0 : n))");
    dir.run("verify -p p/").expect(0, &[]);
    dir.run("verify -p p/ --strengthen --time 4m").expect(1, &["agreement", "b.sh gets WA", "n = 7"]);
    assert_eq!(std::fs::read_dir(dir.path("p/data/secret")).unwrap().count(), 2);
    dir.write("p/submissions/accepted/b.sh", right_up_to(10))
        .run("verify -p p/ --strengthen --time 4m")
        .expect(0, &["agreement"]);
}

#[test]
fn a_lax_checker_and_a_lax_validator_fail_it() {
    let dir = package("validation: custom");
    dir.write("p/input.spec", "n: int(1..10)")
        .write("p/input_validators/v.sh", "#!/bin/sh\nread n; [ \"$n\" -ge 1 ] && exit 42");
    dir.write(
        "p/output_validators/c.sh",
        "#!/bin/sh\nread want <$2; read got || exit 42; [ \"$got\" = $want ] && exit 42; exit 43",
    );
    let result = dir.run("verify -p p/ --json").expect(1, &[]).json();
    let [checker, validators] = ["checker", "validators"].map(|name| check(&result, name));
    assert!(
        checker.starts_with("failed")
            && checker.contains("accepts an empty output")
            && !checker.contains("accepts junk"),
        "{checker}"
    );
    assert!(
        validators.starts_with("failed") && validators.contains(r#"\"11\\n\""#) && !validators.contains(r#"\"0\\n\""#),
        "{validators}"
    );
}

#[test]
fn the_inputs_and_outputs_that_a_package_declares_are_tried() {
    let dir = package("");
    dir.write("p/input_validators/v.sh", ANYTHING).write("p/data/invalid_input/big.in", "99\n");
    dir.run("verify -p p/").expect(1, &["big.in is declared invalid, and is accepted"]);
    let dir = TestDir::new();
    let patterns = |kind: &str, keys: &[&str]| {
        String::from_iter(keys.iter().map(|key| format!("<{key}-path-pattern>{kind}/%d.{key}</{key}-path-pattern>")))
    };
    let xml = format!(
        "<problem><judging><testset name='tests'><tests><test/></tests></testset></judging><assets>\
         <checker><source path='check.sh'/><testset>{}<tests><test verdict='wrong-answer'/></tests></testset></checker>\
         <validators><validator><source path='val.sh'/><testset>{}<tests><test verdict='valid'/></tests></testset></validator></validators>\
         </assets></problem>",
        patterns("c", &["input", "output", "answer"]),
        patterns("v", &["input"])
    );
    dir.write("problem.xml", xml)
        .write("check.sh", "#!/bin/sh\ngrep -q '[0-9]' $2")
        .write("val.sh", "#!/bin/sh\ngrep -q 1");
    for (name, text) in [
        ("tests/01", "1"),
        ("tests/01.a", "1"),
        ("c/1.input", "1"),
        ("c/1.output", "2"),
        ("c/1.answer", "1"),
        ("v/1.input", "2"),
    ] {
        dir.write(name, text);
    }
    dir.run("verify -p .").expect(1, &["c/1.input is declared wrong, and gets AC", "v/1.input: "]);
}

#[test]
fn checktestdata_runs_where_it_is_installed_and_is_missed_where_it_is_not() {
    needs!("python3");
    let mut dir = package("");
    dir.write("p/input_validators/v.ctd", "INT(1,9) NEWLINE\n");
    let result = dir.run("verify -p p/ --json").expect(1, &[]).json();
    if check(&result, "support").is_empty() {
        assert!(
            check(&result, "inputs").contains("secret/1") && !check(&result, "inputs").contains("sample/1"),
            "{result}"
        );
        dir.run("validate p/data/sample/1.in -p p/").expect(0, &["legal"]);
        dir.run("validate p/data/secret/1.in -p p/").expect(1, &["v.ctd rejects it"]);
        dir.write("p/input_validators/v.ctd", "INT(1,999) NEWLINE\n").json("gen -p p/ --format kattis --out q");
        assert_eq!(dir.read("q/input_validators/v.ctd"), "INT(1,999) NEWLINE\n");
    } else {
        crate::test_dir::skip("checktestdata is not installed");
    }
    let Some(bare) = std::env::var_os("JUDGE_TEST_TOOLCHAINS") else { return };
    dir.prefer(&std::path::Path::new(&bare).join("python/bin"))
        .run("verify -p p/")
        .expect(1, &["support", "pip install checktestdata"]);
    dir.run("validate p/data/sample/1.in -p p/").expect(3, &["nothing can say what is legal"]);
}

#[test]
fn no_input_is_made_or_called_legal_past_a_validator_that_cannot_run() {
    needs!("python3");
    let dir = package("");
    // A Python that sees no packages, whatever is installed.
    let bare = "[languages.python]\nrun = ['{runtime}', '-I', '-S', '{dir}/{main}']";
    dir.write("judge.toml", bare).write("p/input_validators/v.ctd", "INT(5,9) NEWLINE\n");
    dir.write("p/input.spec", "int(1..9)").write("no.sh", crate::class::WRONG);
    for command in ["stress no.sh", "gen", "validate p/data/sample/1.in"] {
        dir.run(&format!("{command} -p p/")).expect(3, &["nothing can say what is legal", "pip install checktestdata"]);
    }
}

#[test]
fn a_package_with_parts_that_are_not_supported_never_just_passes() {
    let dir = package("");
    dir.write("p/generators/generators.yaml", "data: {}");
    dir.run("verify -p p/")
        .expect(0, &["generators.yaml is not supported", "passes only as far as it could be checked"]);
    std::fs::remove_dir_all(dir.path("p/data/secret")).unwrap();
    dir.run("verify -p p/").expect(1, &["bt generate", "p fails"]);
}

#[test]
fn the_proposed_time_limit_can_be_saved() {
    let dir = package("");
    assert_eq!(dir.json("verify -p p/")["problems"][0]["proposed_time_limit_ms"], 1000);
    dir.run("verify -p p/ --save-time-limit").expect(0, &["set the time limit to 1 s"]);
    assert_eq!(dir.read("p/.timelimit"), "1\n");
    dir.write("judge.toml", "[problems.p]\ndir = 'p'\ntime_limit = '9s' # mine\n")
        .run("verify -p p --save-time-limit")
        .expect(0, &[]);
    assert_eq!(dir.read("judge.toml"), "[problems.p]\ndir = 'p'\ntime_limit = \"1s\" # mine\n");
}

fn subtasks(groups: [&str; 3], more: &str) -> TestDir {
    let dir = TestDir::new();
    let names = ["first", "second", "third"];
    let groups = names.iter().zip(groups).map(|(name, own)| {
        format!("[[problems.p.groups]]\nname = '{name}'\npoints = 10\ngenerated_tests = 4\n{own}\n")
    });
    dir.write("judge.toml", format!("[problems.p]\ndir = 'p'\n{}{more}", String::from_iter(groups)));
    dir
}

#[test]
fn a_groups_tests_keep_its_condition_its_minimum_and_its_own_spec() {
    let dir = subtasks(["require = 'different(a) == 1'", "min = { n = 20, a = 500 }", "spec = 'pair.spec'"], "");
    dir.write("p/input.spec", "n: int(2..30)\na: ints(n, 1..1000)")
        .write("p/pair.spec", "2\nints(2, 7..8)")
        .write("p/reference.sh", RIGHT);
    let made = dir.json("gen -p p");
    let tests = made["tests"].as_array().unwrap_or_else(|| panic!("{made}"));
    assert!(tests.len() > 6);
    for test in tests {
        let numbers = Vec::from_iter(
            dir.read(test["input"].as_str().unwrap()).split_whitespace().map(|own| own.parse::<u32>().unwrap()),
        );
        let name = test["name"].as_str().unwrap();
        let (n, a) = numbers.split_first().unwrap();
        let holds = [
            ("first", a.iter().all(|own| *own == a[0])),
            ("second", *n >= 20 && a.iter().all(|own| *own >= 500)),
            ("third", *n == 2 && a[0] / 2 < 5),
        ];
        assert!(holds.iter().any(|(group, holds)| name.contains(group) && *holds), "{name}: {numbers:?}");
    }
    dir.write("p/tests/first/x.in", "2\n1 2\n")
        .run("verify -p p")
        .expect(1, &["tests/first/x is past the `require` of group `first`"]);
}

#[test]
fn a_new_test_joins_the_earliest_group_and_verdicts_are_held_to_each() {
    let expected = "[problems.p.expected]\n'WA/b.sh' = { first = 'AC', second = 'WA' }";
    let dir = echo_in_groups(GROWING, expected);
    dir.write("p/submissions/WA/b.sh", "#!/bin/sh\nread n; echo $((n == 37 ? 0 : n))");
    dir.run("verify -p p").expect(1, &["submission first second third", "AC AC, not WA AC"]);
    let result = dir.run("verify -p p --strengthen --time 2m --json").expect(0, &[]).json();
    assert_eq!(dir.read("p/tests/second/against-b.in"), "37\n");
    assert_eq!(
        rows(&result["problems"][0]["submissions"][0]["groups"], &["name", "verdict"]),
        ["first AC", "second WA", "third AC"]
    );
    dir.write("judge.toml", dir.read("judge.toml").replace("{ first", "{ frist"))
        .run("verify -p p")
        .expect(2, &["`frist`", "`first`"]);
}

#[test]
fn a_checker_that_minds_only_the_form_is_pointed_out() {
    let dir = package("validation: custom");
    dir.write("p/output_validators/c.sh", "#!/bin/sh\n[ $(grep -cvx '[0-9]*' | head -1) = 0 ] && exit 42; exit 43");
    let found = check(&dir.json("verify -p p/"), "checker");
    assert!(found.contains("it accepts another test's answer, on 2 tests of 2"), "{found}");
}

#[test]
fn a_wrong_submission_that_only_a_test_in_no_group_stops_fails_it() {
    let dir = TestDir::new();
    dir.write("judge.toml", "[problems.p]\ntime_limit = '5s'\ngroups = [{ name = 'small', points = 10 }]");
    dir.write("testcases/p/submissions/AC/a.sh", RIGHT).write("testcases/p/submissions/WA/w.sh", right_up_to(1));
    for (name, text) in [("small/1", "1\n"), ("smal/2", "2\n")] {
        dir.write(&format!("testcases/p/tests/{name}.in"), text).write(&format!("testcases/p/tests/{name}.ans"), text);
    }
    dir.run("verify").expect(1, &["earns full points, since tests/smal/2 is in no group"]);
    std::fs::rename(dir.path("testcases/p/tests/smal"), dir.path("testcases/p/tests/small/more")).unwrap();
    dir.run("verify").expect(0, &[]);
}

#[test]
fn a_validator_that_accepts_junk_fails_a_package_whose_inputs_are_numbers() {
    let dir = package("");
    dir.write("p/input_validators/v.sh", ANYTHING).run("verify -p p/").expect(1, &["they accept \"#?junk!"]);
    dir.write("p/data/secret/2.in", "word\n").write("p/data/secret/2.ans", "word\n");
    assert!(check(&dir.json("verify -p p/"), "validators").starts_with("warning"));
}

const GROWING: [&str; 3] = ["max = { n = 10 }", "max = { n = 100 }", "max = { n = 1000 }"];

/// A problem of three groups whose answer is its input.
fn echo_in_groups(groups: [&str; 3], more: &str) -> TestDir {
    let dir = subtasks(groups, more);
    dir.write("p/input.spec", "n: int(1..1000)").write("p/reference.sh", RIGHT);
    dir
}

#[test]
fn a_failure_that_one_group_lacks_is_sought_for_that_group() {
    let expected = "[problems.p.expected]\n'WA/b.sh' = { second = 'WA', third = 'WA' }";
    let dir = echo_in_groups(GROWING, expected);
    dir.write("p/submissions/WA/b.sh", "#!/bin/sh\nread n; echo $((n == 37 || n > 100 ? 0 : n))");
    dir.run("verify -p p").expect(1, &["b.sh in group `second` passes every test"]);
    let added = dir.json("verify -p p --strengthen --time 2m")["problems"][0]["added"].clone();
    assert_eq!(rows(&added, &["input"]), ["p/tests/second/against-b.in"]);
}

#[test]
fn a_wrong_submission_that_only_a_sample_stops_fails_it_until_a_test_is_added() {
    let dir = echo_in_groups(GROWING, "");
    dir.write("p/samples/1.in", "37\n").write("p/submissions/WA/b.sh", "#!/bin/sh\nread n; echo $((n == 37 ? 0 : n))");
    dir.run("verify -p p").expect(1, &["earns full points, since it fails only samples"]);
    dir.run("verify -p p --strengthen --time 2m").expect(0, &["p/tests/second/against-b.in"]);
}

#[test]
fn every_illegal_test_is_named_and_none_is_exported() {
    let dir = echo_in_groups(GROWING, "");
    dir.write("p/tests/first/a.in", "11\n").write("p/tests/second/b.in", "101\n").write("p/tests/third/c.in", "0\n");
    dir.run("verify -p p").expect(1, &["3 illegal"]);
    dir.run("gen -p p --format kattis --out q").expect(2, &["tests/first/a is past the `max`"]);
    assert!(!dir.path("q").exists());
}

#[test]
fn an_export_tidies_inputs_for_its_validator_and_says_where_scores_may_differ() {
    needs!("python3");
    let dir =
        echo_in_groups([GROWING[0], "max = { n = 100 }\nscoring = 'per-test'\nrequires = ['first']", GROWING[2]], "");
    dir.write("p/tests/first/a.in", " 7 \n\n").write("p/tests/first/b.in", "8");
    dir.run("gen -p p --format kattis --out q")
        .expect(0, &["tidied: tests/first/a, tests/first/b", "group `second` may give other scores"]);
    assert!(check(&dir.json("verify -p q/"), "inputs").starts_with("passed"));
}
