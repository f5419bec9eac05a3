//! Kattis packages.

use super::{check, echo_tests, sh, verified};
use crate::class::{RIGHT, right_up_to, rows, zip};
use crate::test_dir::{TestDir, needs};

#[test]
fn a_legacy_package_is_scored_by_its_groups_and_validated_with_their_flags() {
    let dir = TestDir::new();
    echo_tests(
        &dir,
        &[
            ("p/data/sample/1", 50),
            ("p/data/secret/g1/1", 1),
            ("p/data/secret/g1/2", 2),
            ("p/data/secret/g2/1", 3),
            ("p/data/secret/g2/2", 90),
        ],
    );
    dir.write("p/problem.yaml", "name: Echo\ntype: scoring\nlimts: 3\nlimits:\n  memory: 64\n");
    dir.write("p/data/secret/g1/testdata.yaml", "accept_score: 40\ngrader_flags: min\ninput_validator_flags: 5\n");
    dir.write("p/data/secret/g2/testdata.yaml", "accept_score: 30\non_reject: continue\n")
        .write("p/data/testdata.yaml", "on_reject: continue\n")
        .write("p/data/secret/testdata.yaml", "on_reject: continue\n")
        .write("p/input_validators/v.viva", "EOF");
    dir.write("p/input_validators/v.sh", sh("read n; [ $n -le ${1:-100} ] && exit 42; echo too large; exit 43"));
    dir.write("p/submissions/accepted/a.sh", RIGHT).write("p/submissions/partially_accepted/b.sh", right_up_to(10));
    dir.run("run p/submissions/accepted/a.sh").expect(
        0,
        &["64 MB", "states no time limit, so it is 1 s", "v.viva is not supported", "Did you mean `limits`"],
    );
    assert_eq!(rows(&verified(&dir, "-p p", 0)["submissions"], &["points"]), ["100", "70"]);
    echo_tests(&dir, &[("p/data/secret/g1/2", 6)]);
    assert!(
        check(&verified(&dir, "-p p", 1), "inputs")
            .contains("secret/g1/2: p/input_validators/v.sh rejects it: too large")
    );
    // A search keeps to what the package's validators allow, and has the accepted submission as its reference.
    dir.write("n.spec", "n: int(1..1000)\n").write("c.sh", right_up_to(100));
    assert!(dir.findings("stress c.sh -p p --spec n.spec --trials 200").is_empty());
    assert_eq!(
        dir.findings("stress p/submissions/partially_accepted/b.sh -p p --spec n.spec --first")[0]["input"],
        "11\n"
    );
}

#[test]
fn a_legacy_package_stops_and_averages_where_it_says_to() {
    let dir = TestDir::new();
    echo_tests(
        &dir,
        &[("p/data/secret/a/1", 1), ("p/data/secret/a/2", 9), ("p/data/secret/a/3", 2), ("p/data/secret/b/1", 3)],
    );
    dir.write("p/problem.yaml", "type: scoring").write("p/.timelimit", "2").write("a.sh", right_up_to(5));
    for (top, points) in
        [("", "10 40"), ("on_reject: continue", "30 40"), ("on_reject: continue\ngrader_flags: avg", "15 20")]
    {
        dir.write("p/data/secret/testdata.yaml", top);
        for group in ["a", "b"] {
            dir.write(&format!("p/data/secret/{group}/testdata.yaml"), "accept_score: 10\ngrader_flags: sum");
        }
        assert_eq!(rows(&dir.json("run a.sh -p p")["submissions"], &["points", "max_points"]), [points], "{top}");
    }
}

#[test]
fn a_2025_package_has_arguments_constants_dependencies_and_expectations() {
    let dir = TestDir::new();
    echo_tests(
        &dir,
        &[
            ("p/data/sample/1", 1),
            ("p/data/secret/easy/1", 2),
            ("p/data/secret/hard/1", 3),
            ("p/data/secret/hard/2", 4),
        ],
    );
    dir.write("p/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nname: {en: Echo}\nlimits: {time_limit: 1.5}\nconstants: {most: 3}\n");
    dir.write("p/data/secret/easy/test_group.yaml", "max_score: 20\nrequire_pass: sample\n");
    dir.write(
        "p/data/secret/hard/test_group.yaml",
        "max_score: 80\nscore_aggregation: sum\nrequire_pass: [secret/easy]\noutput_validator_args: [strict]\n",
    );
    dir.write("p/data/secret/hard/2.yaml", "args: [last]\n");
    dir.write(
        "p/output_validator/check.sh",
        sh("read got; [ $got = $(cat $2) ] && exit 42; echo \"off, and $4\" > $3/judgemessage.txt; exit 43"),
    );
    dir.write("p/submissions/accepted/a.sh", sh("read n; [ $n -le {{most}} -o \"$1\" = last ] && echo $n"));
    dir.write("p/submissions/rejected/b.sh", right_up_to(3));
    let rules = "rejected/b.sh:\n  score: 60\n  message: off, and strict\n  secret/easy: {permitted: [AC]}\n  secret/hard: {required: [WA], score: [30, 50]}\n";
    dir.write("p/submissions/submissions.yaml", rules);
    assert_eq!(verified(&dir, "-p p", 0)["limits"]["cpu_ms"], 1500);
    for (old, new, complaint) in [
        ("score: 60", "score: 61", "earns 60 points"),
        ("and strict", "and lax", "never makes the checker say"),
        ("[WA]", "[RTE]", "on no test of secret/hard"),
    ] {
        dir.write("p/submissions/submissions.yaml", rules.replace(old, new)).run("verify -p p").expect(1, &[complaint]);
    }
    // Its last test is right only with its own argument, which a search does not give.
    dir.write("n.spec", "n: int(1..4)\n").write("silent.sh", sh("read n; [ $n = 4 ] || echo $n; exit 0"));
    assert!(dir.findings("stress silent.sh -p p --spec n.spec --reference silent.sh --checker tokens").is_empty());
    assert_eq!(dir.write("c.sh", sh("read n; echo $((n == 1 ? 0 : n))")).judged("c.sh -p p")["score"], 0.0);
}

#[test]
fn a_zip_saved_on_windows_gives_the_verdicts_of_a_clean_folder() {
    let dir = TestDir::new();
    let utf16: Vec<u8> = "\u{feff}Yes 0.5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, &[u8]); 4] = [
        (
            "echo\\problem.yaml",
            b"\xef\xbb\xbfname: Echo\r\nvalidator_flags: float_tolerance 1e-3 space_change_sensitive\r\n",
        ),
        ("echo\\domjudge-problem.ini", b"timelimit = '3'\r\n"),
        ("echo\\data\\secret\\1.in", b"\xef\xbb\xbf0.5001\r\n"),
        ("echo\\data\\secret\\1.ans", &utf16),
    ];
    let judged = dir
        .write("echo.zip", zip(&files))
        .write("a.sh", sh("read x; echo YES $x"))
        .assert_verdict("a.sh -p echo.zip", "AC");
    assert!(judged["problem"] == "echo" && judged["limits"]["cpu_ms"] == 3000);
    dir.write("a.sh", sh("read x; echo 'YES ' $x")).assert_verdict("a.sh -p echo.zip", "WA");
    dir.write("echo.zip", zip(&files[..3]))
        .run("run a.sh -p echo.zip")
        .expect(2, &["echo.zip/data/secret/1.in has no answer"]);
}

#[test]
fn included_files_are_built_with_a_submission_and_may_be_where_it_starts() {
    needs!("gcc", "python3");
    let dir = TestDir::new();
    echo_tests(&dir, &[("p/data/secret/1", 5)]);
    dir.write("p/problem.yaml", "").write("p/.timelimit", "2").write("p/include/c/echo.h", "int echo(int);");
    dir.write("p/include/c/driver.c", "#include <stdio.h>\n#include <unistd.h>\n#include <sys/wait.h>\n#include \"echo.h\"\nint main(void) { int n; if (fork()) return wait(0) < 0; scanf(\"%d\", &n); printf(\"%d\", echo(n)); }");
    dir.write("a.c", "#include \"echo.h\"\nint echo(int n) { return n; }").assert_verdict("a.c -p p", "AC");
    dir.write("p/include/python3/known.py", "five = 5")
        .write("a.py", "import known\nprint(known.five)")
        .assert_verdict("a.py -p p", "AC");
    dir.write("p/include/python3/main.py", "import echo\nprint(echo.echo(input()))")
        .write("echo.py", "echo = str")
        .assert_verdict("echo.py -p p", "AC");
    dir.write("judge.toml", "[languages.dialect]\nruntime = ['python3']\nlocate = ['-c', 'import sys; print(sys.executable, sys.prefix, sep=chr(10))']\nrun = ['{runtime}', '{dir}/{main}']");
    dir.write("p/include/dialect/main.py", "import echo\nprint(echo.echo(input()))")
        .assert_verdict("echo.py -p p --language dialect", "AC");
}

#[test]
fn an_exported_problem_keeps_its_tests_and_its_strictness() {
    let dir = TestDir::new();
    dir.run("gen -p cheese --format kattis --out cheese --count 5").expect(0, &["14 tests"]);
    assert!(dir.read("cheese/problem.yaml").contains("validator_flags: \"case_sensitive\""));
    assert!(
        dir.path("cheese/submissions/wrong_answer/melts_in_place.c").exists()
            && dir.read("cheese/problem_statement/problem.en.tex").contains("Melting")
    );
    needs!("g++");
    let judged = dir.assert_verdict("cheese/submissions/accepted/layers.cpp --time-limit 1s", "AC");
    assert_eq!(rows(&judged["tests"], &["name"])[..2], ["sample/1", "sample/2"]);
}
