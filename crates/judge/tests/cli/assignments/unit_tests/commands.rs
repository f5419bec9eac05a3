//! Tests that a command runs: the teacher's own, or a step of GitHub Classroom's.

use super::{only_verdicts, outcomes, project, set};
use crate::class::rows;
use crate::test_dir::{TestDir, needs};

#[test]
fn a_command_reports_the_tests_that_its_reference_names() {
    let dir = project("unit_tests = { files = 'all.sh', command = 'sh all.sh {report} {program}' }");
    dir.write("t/all.sh", "r=$1; shift\n{ echo '<testsuite>'; for n in 1 2; do echo \"<testcase name='n$n'>\"; [ \"$(\"$@\" $n)\" = $n ] || echo '<failure/>'; echo '</testcase>'; done; echo '</testsuite>'; } >$r");
    dir.write("a", "#!/bin/sh\necho 2").run("run a").expect(2, &["List them in `tests`"]);
    assert_eq!(outcomes(&dir.write("t/reference.sh", "#!/bin/sh\necho $1").judged("a")), ["n1 WA", "n2 AC"]);
    dir.write("t/reference.sh", "#!/bin/sh\necho 1").run("run a").expect(3, &["fails the unit test n2"]);
}

#[test]
fn a_command_may_lock_files_and_a_report_is_read_or_blamed_on_nobody() {
    let dir = project("");
    set(
        &dir,
        "unit_tests = { files = 'report.xml', command = 'flock report.xml cp report.xml {report}', tests = ['a', 'b'] }",
    );
    dir.write(
        "t/report.xml",
        "<all><testcase name='a'/><testcase name='b'><failure message='\x1b[31mto do\x07'/></testcase></all>",
    );
    assert_eq!(only_verdicts(&dir.write("a", "#!/bin/sh").judged("a")), "AC WA");
    dir.write("t/report.xml", "<all><testcase name='a & b'/></all>").run("run a").expect(3, &["cannot be read"]);
}

fn workflow(steps: &[(&str, &str)]) -> String {
    let step = |(kind, given): &(&str, &str)| {
        format!("    - uses: classroom-resources/autograding-{kind}-grader@v1\n      with: {{ {given} }}\n")
    };
    format!(
        "on: [push]\njobs:\n  all:\n    steps:\n    - uses: actions/checkout@v4\n{}",
        String::from_iter(steps.iter().map(step))
    )
}

#[test]
fn a_workflows_steps_earn_their_points_whatever_runs_them() {
    needs!("python3", "pytest", "make");
    let dir = TestDir::new();
    let steps = [
        (
            "io",
            "test-name: io, command: python3 calc.py, input: '2', expected-output: '^(?!.*error).*4', comparison-method: regex, max-score: 1",
        ),
        (
            "command",
            "test-name: small, setup-command: pip install pytest, command: 'pytest test_calc.py::test_two', max-score: 2",
        ),
        ("command", "test-name: all, command: pytest, max-score: 4"),
        ("command", "test-name: make, command: make test, max-score: 8"),
        ("python", "max-score: 16"),
    ];
    dir.write("repo/.github/workflows/classroom.yml", workflow(&steps)).write("repo/calc.py", "");
    dir.write(
        "repo/test_calc.py",
        "from calc import twice\ndef test_two(): assert twice(2) == 4\ndef test_three(): assert twice(3) == 6",
    );
    dir.write("repo/Makefile", "test:\n\techo 5 | python3 calc.py | grep -x 10\n");
    dir.write("kim/calc.py", "def twice(n): return n + 2\nif __name__ == '__main__': print(twice(int(input())))")
        .write("kim/Makefile", "test:");
    let judged = dir.judged("kim -p repo");
    assert_eq!(rows(&judged["groups"], &["points"]), ["1", "2", "0", "0", "8"], "{judged}");

    dir.write("alone/.github/workflows/classroom.yml", workflow(&steps[..1]))
        .assert_verdict("kim/calc.py -p alone", "AC");
    dir.write("alone/.github/workflows/classroom.yml", workflow(&steps[..3]))
        .write("class/kim/calc.py", dir.read("kim/calc.py"));
    dir.run("grade class -p alone").expect(3, &["`all` is left out", "not graded yet"]);
}

#[test]
fn a_repository_as_a_problems_folder_takes_whole_projects_and_unit_tests_says_that_it_passes_over_its_points() {
    needs!("python3");
    let dir = TestDir::new();
    let step = ("command", "test-name: all, command: python3 -m unittest, max-score: 4");
    dir.write("repo/.github/workflows/classroom.yml", workflow(&[step])).write("repo/.gitignore", "");
    dir.write(
        "repo/test_all.py",
        "import unittest, a, b\nclass T(unittest.TestCase):\n    def test_sum(self): self.assertEqual(a.N + b.N, 3)",
    );
    let module = |number: u8| format!("N = {number}\nif __name__ == '__main__': print(N)");
    dir.write("repo/a.py", module(0)).write("repo/b.py", module(0)).copy_into(&dir.path("repo"), "class/kim");
    dir.write("class/kim/a.py", module(1)).write("class/kim/b.py", module(2));
    let graded = dir.write("judge.toml", "[problems.p]\ndir = 'repo'").json("grade class");
    assert_eq!(rows(&graded["submissions"], &["points"]), ["4"], "{graded}");
    assert!(graded["warnings"].as_array().is_none_or(Vec::is_empty), "{graded}");
    dir.write("judge.toml", "[problems.p]\nunit_tests = 'repo'").run("run class/kim").expect(0, &["classroom.yml"]);
}
