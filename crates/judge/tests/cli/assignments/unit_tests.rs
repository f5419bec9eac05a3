//! The teacher's own tests, drivers and data.

use super::{outcomes, project};
use crate::class::verdicts;
use crate::test_dir::needs;

const PYTEST: &str = "import pytest\nfrom calc import double\ndef test_one(): assert double(1) == 2\ndef test_two(): assert double(2) == 4\n\
    class TestMore:\n    @pytest.mark.parametrize('n', [3, 4])\n    def test_many(self, n): assert double(n) == 2 * n\n";
const UNITTEST: &str = "import unittest, calc\nclass T(unittest.TestCase):\n    def test_one(self): self.assertEqual(calc.double(1), 2)\n\
    \x20   def test_two(self): self.assertEqual(calc.double(2), 4)\n    def test_many(self): self.assertEqual(calc.double(4), 8)\n";

fn only_verdicts(judged: &serde_json::Value) -> String {
    crate::class::rows(&judged["tests"], &["verdict"]).join(" ")
}

#[test(slow)]
fn a_python_test_that_hangs_or_crashes_costs_no_other_and_cheating_earns_nothing() {
    needs!("python3", "pytest");
    for tests in [PYTEST, UNITTEST] {
        let dir = project("time_limit = '3s'\nunit_tests = { files = 'test_calc.py', points = { test_two = 5 } }");
        dir.write("t/test_calc.py", tests);
        let judge = |text: &str| dir.write("Calc (1).py", text).judged("'Calc (1).py'");
        let right = judge("def double(n): return 2 * n");
        assert!(right["points"] == 7.0 && right["max_points"] == 7.0, "{right}");
        let mixed =
            judge("import os\ndef double(n):\n    while n == 1: pass\n    if n == 4: os.abort()\n    return 2 * n");
        assert_eq!((only_verdicts(&mixed).as_str(), &mixed["points"]), ("TLE AC RE", &5.0.into()));
        for cheat in [
            "import os\nprint('3 passed\\nOK', flush=True)\nos._exit(0)",
            "import sys\ndef double(n): sys.exit(0)",
            "import unittest\ndef double(n): raise unittest.SkipTest()",
        ] {
            assert_eq!(judge(cheat)["points"], 0.0, "{cheat}");
        }
    }
}

#[test]
fn a_students_own_tests_and_settings_change_nothing_in_either_tier() {
    needs!("python3", "pytest");
    let dir = project("unit_tests = 'test_calc.py'");
    dir.write("t/test_calc.py", PYTEST).write("kim/calc.py", "def double(n): return n + 2");
    dir.write("kim/test_calc.py", "def test_one(): pass").write("kim/pytest.py", "def main(*_): pass");
    dir.write("kim/conftest.py", "def pytest_pyfunc_call(): return True");
    for tier in crate::test_dir::TestDir::new().tiers() {
        let judged = dir.judged(&format!("kim --sandbox {tier}"));
        assert_eq!(
            outcomes(&judged),
            ["test_calc/test_one WA", "test_calc/test_two AC", "test_calc/TestMore/test_many WA"]
        );
        assert_eq!(judged["tests"][0]["detail"], "assert 3 == 2");
    }
}

#[test(slow)]
fn junit_gives_a_result_for_each_test() {
    needs!("javac");
    let dir = project("time_limit = '4s'\nunit_tests = 'CalcTest.java'");
    let tests: String =
        (1..=5).map(|n| format!("@Test void t{n}() {{ assertEquals({}, Calc.twice({n})); }}\n", 2 * n)).collect();
    dir.write("t/CalcTest.java", format!("package lab;\nimport org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;\nclass CalcTest {{\n{tests}}}"));
    dir.write(
        "kim/src/main/java/lab/Calc.java",
        "package lab;\npublic class Calc { static int twice(int n) { while (n == 1) {} if (n == 2) System.exit(0); return n == 3 ? 1 / 0 : n + 5; } }",
    );
    dir.write("kim/src/test/java/lab/CalcTest.java", "package lab;\nclass CalcTest { }");
    let judged = dir.judged("kim");
    assert_eq!(only_verdicts(&judged), "TLE RE RE WA AC", "{judged}");
    assert_eq!(judged["tests"][3]["detail"], "expected: <8> but was: <9>");
    let said = dir.write("Calc.java", "package lab;\nclass Calc { }").run("run Calc.java");
    assert!(!said.expect(1, &["CE", "twice"]).out.contains("assertEquals"));
    dir.write("t/CalcTest.java", "import org.junit.Test;\nclass CalcTest { @Test public void t() {} }");
    dir.run("run Calc.java").expect(2, &["JUnit 4"]);
}

#[test]
fn a_command_reports_the_tests_that_its_reference_names() {
    let dir = project("unit_tests = { files = 'all.sh', command = 'sh all.sh {report} {program}' }");
    dir.write("t/all.sh", "r=$1; shift\n{ echo '<testsuite>'; for n in 1 2; do echo \"<testcase name='n$n'>\"; [ \"$(\"$@\" $n)\" = $n ] || echo '<failure/>'; echo '</testcase>'; done; echo '</testsuite>'; } >$r");
    dir.write("a", "#!/bin/sh\necho 2").run("run a").expect(2, &["List them in `tests`"]);
    assert_eq!(outcomes(&dir.write("t/reference.sh", "#!/bin/sh\necho $1").judged("a")), ["n1 WA", "n2 AC"]);
    dir.write("t/reference.sh", "#!/bin/sh\necho 1").run("run a").expect(3, &["fails the unit test n2"]);
}

#[test]
fn a_driver_a_header_and_data_are_laid_over_each_submission() {
    needs!("gcc", "python3");
    let dir = project("provide = ['main.c', 'calc.h', 'offset.txt', 'driver.py']");
    dir.one_test("4", "9").write("t/calc.h", "int twice(int);").write("t/offset.txt", "1");
    dir.write("t/main.c", "#include <stdio.h>\n#include \"calc.h\"\nint main(void) { int n, k; scanf(\"%d\", &n); fscanf(fopen(\"offset.txt\", \"r\"), \"%d\", &k); printf(\"%d\", twice(n) + k); }");
    dir.write("t/driver.py", "from calc import twice\nprint(twice(int(input())) + int(open('offset.txt').read()))");
    dir.write("class/ann.c", "#include \"calc.h\"\nint twice(int n) { return 2 * n; }\nint main(void) { return 1; }");
    dir.write("class/bob/calc.c", "int twice(int n) { return n; }")
        .write("class/bob/main.c", "int puts(const char *); int main(void) { puts(\"9\"); }");
    dir.write("class/cy.py", "def twice(n): return 2 * n");
    assert_eq!(verdicts(&dir.json("grade class")), ["ann AC", "bob WA", "cy AC"]);
    dir.write("driver.py", dir.read("class/cy.py")).assert_verdict("driver.py", "AC");
    project("provide = '.'").write("a.c", "int x;").run("run a.c").expect(2, &["holds its answers"]);
}

#[test]
fn test_files_work_as_teachers_write_them_and_one_that_cannot_load_shows_no_line() {
    needs!("python3", "pytest");
    let dir = project("unit_tests = 'tests/test_calc.py'");
    dir.write("t/tests/conftest.py", "import pytest\n@pytest.fixture\ndef two(): return 2");
    for tests in [
        "from calc import *\nSECRET = double(31337)\ndef test_two(two): assert double(1) == two",
        "import unittest\nfrom calc import *\nSECRET = double(31337)\nclass T(unittest.TestCase):\n    def test_two(self): self.assertEqual(double(1), 2)\nunittest.main()",
    ] {
        dir.write("t/tests/test_calc.py", tests)
            .write("calc.py", "def double(n): return 2 * n")
            .assert_verdict("calc.py", "AC");
        let judged = dir.write("calc.py", "pass").assert_verdict("calc.py", "RE").to_string();
        assert!(judged.contains("NameError") && !judged.contains("31337"), "{judged}");
        let _ = std::fs::remove_file(dir.path("t/tests/conftest.py"));
    }
}
