//! Packages are scored and run as problemtools and Polygon do it.

use crate::test_dir::{TestDir, needs};

const ECHO: &str = "#!/bin/sh\nread n; echo $n\n";

/// A legacy package with tests whose answer is their input.
fn package(settings: &str, tests: &[(&str, u32)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", settings).write("p/.timelimit", "1").write("a.sh", ECHO);
    for (name, number) in tests {
        ["in", "ans"]
            .iter()
            .for_each(|ending| _ = dir.write(&format!("p/data/{name}.{ending}"), format!("{number}\n")));
    }
    dir
}

#[test]
fn a_legacy_checkers_scores_add_up_within_the_inherited_range() {
    for (tests, points) in [
        (&[("secret/1", 70), ("secret/2", 30)][..], 100.0),
        (&[("secret/1", 10), ("secret/2", 10)], 20.0),
        (&[("secret/a/1", 70), ("secret/b/1", 5), ("secret/b/2", 5)], 80.0),
    ] {
        let dir = package("type: scoring\nvalidation: custom score", tests);
        dir.write("p/data/testdata.yaml", "range: 0 100")
            .write("p/output_validators/c.sh", "#!/bin/sh\ncat > $3/score.txt; exit 42");
        let judged = dir.assert_verdict("a.sh -p p", "AC");
        assert_eq!([&judged["points"], &judged["max_points"]], [points, 100.0]);
    }
}

#[test]
fn a_failed_sample_ends_a_legacy_scoring_problem_unless_the_root_goes_on() {
    let dir = package("type: scoring", &[("sample/1", 1), ("secret/1", 2)]);
    dir.write("p/data/secret/testdata.yaml", "accept_score: 100").write("two.sh", "#!/bin/sh\necho 2");
    assert_eq!([&dir.judged("two.sh -p p")["points"], &dir.judged("a.sh -p p")["points"]], [0.0, 100.0]);
    assert_eq!(dir.write("p/data/testdata.yaml", "on_reject: continue").judged("two.sh -p p")["points"], 100.0);
}

#[test(slow)]
fn a_checker_gets_the_time_that_its_package_grants() {
    let dir = package("validation: custom\nlimits:\n  validation_time: 60", &[("secret/1", 1)]);
    dir.write("p/output_validators/c.sh", "#!/bin/sh\nsleep 10.5; exit 42").assert_verdict("a.sh -p p", "AC");
}

#[test]
fn an_input_is_legal_if_any_group_admits_it() {
    let dir = package("type: scoring", &[("sample/1", 5), ("secret/g1/1", 3), ("secret/g2/1", 50)]);
    dir.write("p/input_validators/v.sh", "#!/bin/sh\nread n; [ $n -ge $1 ] && [ $n -le $2 ] && exit 42; exit 43");
    for (folder, flags) in [("sample", "1 10"), ("secret/g1", "1 10"), ("secret/g2", "11 90")] {
        dir.write(&format!("p/data/{folder}/testdata.yaml"), format!("input_validator_flags: {flags}"));
    }
    dir.write("p/input.spec", "n: int(1..100)").write("p/submissions/accepted/a.sh", ECHO).write("95.in", "95\n");
    dir.write("seven.sh", "#!/bin/sh\nread n; echo $((n == 7 ? 0 : n))")
        .run("stress seven.sh -p p --first")
        .expect(1, &["expected 7, got 0"]);
    dir.run("validate p/data/sample/1.in -p p").expect(0, &[]);
    dir.run("validate 95.in -p p").expect(1, &["illegal"]);
}

#[test]
fn variants_of_languages_dangling_links_and_rival_time_limits() {
    needs!("python3");
    let dir = package("problem_format_version: 2025-09\nlimits:\n  time_limit: 3", &[("secret/1", 1)]);
    dir.write("p/submissions/accepted/a.py", "print(input())")
        .write("p/submissions/submissions.yaml", "accepted/a.py:\n  language: python3numpy");
    std::os::unix::fs::symlink("gone", dir.path("p/README.md")).unwrap();
    dir.run("verify -p p")
        .expect(0, &["1 of 1 verdict", ".timelimit gives a time limit of 1 s, but problem.yaml gives 3 s"]);
    std::os::unix::fs::symlink("gone.in", dir.path("p/data/secret/2.in")).unwrap();
    dir.run("verify -p p").expect(2, &["p/data/secret/2.in is a link to gone.in"]);
}

#[test]
fn a_polygon_checker_is_built_as_its_type_says_and_told_the_group() {
    needs!("g++");
    let dir = TestDir::new();
    dir.write(
        "p/problem.xml",
        r#"<problem><judging><testset name="tests"><tests><test group="g2"/></tests></testset></judging>
        <assets><checker><source path="check.cpp" type="cpp.gcc14-64-msys2-g++23"/></checker></assets></problem>"#,
    );
    dir.write("p/check.cpp", "#include <cstring>\nstatic_assert(__cplusplus > 202002L);\nint main(int n, char **v) { return n != 8 || strcmp(v[6], \"--group\") || strcmp(v[7], \"g2\"); }");
    dir.write("p/tests/01", "1\n").write("p/tests/01.a", "1\n").write("a.sh", ECHO).assert_verdict("a.sh -p p", "AC");
}

#[test(slow)]
fn a_program_that_never_stops_asking_is_too_slow_and_the_interactor_is_not_blamed() {
    needs!("gcc");
    let dir = package("validation: custom interactive", &[("secret/1", 1)]);
    dir.write("p/output_validators/i.c", "#include <stdio.h>\n#include <unistd.h>\nint main(void) { while (getchar() > 0) usleep(1000), puts(\"\"), fflush(stdout); return 43; }");
    dir.write("asks.c", "#include <stdio.h>\nint main(void) { for (;;) puts(\"\"), fflush(stdout), getchar(); }");
    dir.write("floods.c", "#include <stdio.h>\nint main(void) { for (;;) puts(\"\"); }");
    for program in ["asks.c", "floods.c"] {
        dir.assert_verdict(&format!("{program} -p p --time-limit 300ms"), "TLE");
    }
}
