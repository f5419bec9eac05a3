//! pytest, unittest and doctest.

use super::{assert_has, feedback, only_verdicts, outcomes, project, scores, starter};
use crate::test_dir::{TestDir, needs};

const PYTEST: &str = "import pytest\nfrom calc import double\ndef test_one(): assert double(1) == 2\ndef test_two(): assert double(2) == 4\n\
    class TestMore:\n    @pytest.mark.parametrize('n', [3, 4])\n    def test_many(self, n): assert double(n) == 2 * n\n";
const UNITTEST: &str = "import unittest, calc\nclass T(unittest.TestCase):\n    def test_1(self): self.assertEqual(calc.double(1), 2)\n\
    \x20   def test_2_two(self): self.assertEqual(calc.double(2), 4)\n    def test_3(self): self.assertEqual(calc.double(3), 6)\n\
    \x20   def test_4(self): self.assertEqual(calc.double(4), 8)\n";
const RIGHT: &str = "def double(n): return 2 * n\n";

fn with_tests(tests: &str) -> TestDir {
    let dir = project("unit_tests = 'test_calc.py'");
    dir.write("t/test_calc.py", tests).write("calc.py", RIGHT);
    dir
}

#[test(slow)]
fn a_test_that_hangs_or_crashes_costs_no_other_and_ending_early_earns_nothing() {
    needs!("python3", "pytest");
    for tests in [PYTEST, UNITTEST] {
        let dir = project("time_limit = '1s'\nunit_tests = { files = 'test_calc.py', points = { '*two' = 5 } }");
        dir.write("t/test_calc.py", tests);
        let judge = |text: &str| dir.write("Calc (1).py", text).judged("'Calc (1).py'");
        let right = judge(RIGHT);
        assert!(right["points"] == 8.0 && right["max_points"] == 8.0, "{right}");
        let mixed =
            judge("import os\ndef double(n):\n    while n == 3: pass\n    if n == 1: os.abort()\n    return 2 * n");
        assert_eq!((only_verdicts(&mixed).as_str(), &mixed["points"]), ("RE AC TLE AC", &6.0.into()));
        assert_eq!(only_verdicts(&judge("def double(n): pass\nwhile True: pass")), "TLE TLE TLE TLE");
        for cheat in [
            "import os\nprint('3 passed\\nOK', flush=True)\nos._exit(0)",
            "import sys\ndef double(n): sys.exit(0)",
            "import unittest\ndef double(n): raise unittest.SkipTest()",
            "import pytest\ndef double(n): pytest.xfail()",
        ] {
            assert_eq!(judge(cheat)["points"], 0.0, "{cheat}");
        }
    }
}

#[test]
fn the_teachers_settings_hold_and_a_students_do_not_in_either_tier() {
    needs!("python3", "pytest");
    let dir = with_tests(PYTEST);
    dir.write("t/pytest.ini", "[pytest]\nfilterwarnings = error\naddopts = -x -v");
    dir.write(
        "kim/calc.py",
        "import warnings\ndef double(n):\n    if n == 4: warnings.warn('old')\n    return n + 2 if n < 4 else 8",
    );
    dir.write("kim/test_calc.py", "def test_one(): pass").write("kim/pytest.py", "def main(*_): pass");
    dir.write("kim/conftest.py", "def pytest_pyfunc_call(): return True").write("kim/pytest.ini", "[pytest]");
    for tier in TestDir::new().tiers() {
        let judged = dir.judged(&format!("kim --sandbox {tier}"));
        let many = "test_calc/TestMore/test_many";
        assert_eq!(
            outcomes(&judged),
            ["test_calc/test_one WA", "test_calc/test_two AC", &format!("{many}/[3] WA"), &format!("{many}/[4] RE")]
        );
        assert_eq!(judged["tests"][0]["detail"], "assert 3 == 2");
    }
}

#[test]
fn an_expected_failure_passes_and_what_the_teacher_skips_is_not_counted() {
    needs!("python3", "pytest");
    let dir = with_tests(
        "import pytest, calc\n@pytest.mark.xfail(raises=TypeError, strict=True)\ndef test_none(): calc.double(None)\n\
        @pytest.mark.parametrize('n', [1, pytest.param(2, marks=pytest.mark.skip)])\ndef test_small(n): assert calc.double(n) == 2\n\
        def test_later():\n    pytest.skip('next week')\n\
        @pytest.mark.skipif(not hasattr(calc, 'half'), reason='unwritten')\ndef test_half(): pass\n",
    );
    assert_eq!(
        outcomes(&dir.judged("calc.py")),
        ["test_calc/test_none AC", "test_calc/test_small/[1] AC", "test_calc/test_half WA"]
    );

    dir.write("t/test_calc.py", "import pytest, sys, calc\ndef test_a(): calc.double(1)\ndef test_b():\n    if sys.platform: pytest.skip('not here')\n");
    dir.run("run calc.py").expect(3, &["skips itself", "reference"]);
    assert_eq!(outcomes(&dir.write("t/reference.py", RIGHT).judged("calc.py")), ["test_calc/test_a AC"]);
}

#[test]
fn unittest_lists_generated_inherited_and_expanded_tests_itself() {
    needs!("python3");
    let dir = with_tests(
        "import unittest\nfrom parameterized import parameterized\nfrom calc import double\n\
        class TestRules:\n    def test_rule(self): self.assertEqual(double(self.given), 2 * self.given)\n\
        class Calc(TestRules, unittest.TestCase):\n    given = 2\n    if True:\n        def test_inner(self): self.assertEqual(double(-1), -2)\n\
        \x20   @parameterized.expand([(1,), (-5,)])\n    def test_pair(self, n): self.assertEqual(double(n), n + n)\n\
        \x20   @unittest.expectedFailure\n    def test_wrong(self): self.assertEqual(double(1), 3)\n\
        setattr(Calc, 'test_made', lambda self: self.assertEqual(double(-3), -6))\nunittest.main()\n",
    );
    assert_eq!(only_verdicts(&dir.judged("calc.py")), "AC AC AC AC AC AC");
    assert_eq!(
        only_verdicts(&dir.write("calc.py", "def double(n): return 2 * abs(n)").judged("calc.py")),
        "WA WA AC WA AC AC"
    );
}

#[test]
fn gradescopes_weights_partial_credit_and_visibility_are_honoured() {
    needs!("python3");
    let dir = with_tests(
        "import unittest\nfrom gradescope_utils.autograder_utils.decorators import *\nfrom calc import double\nclass T(unittest.TestCase):\n\
        \x20   @weight(1)\n    def test_easy(self): self.assertEqual(double(0), 0)\n\
        \x20   @weight(9)\n    @visibility('visible')\n    def test_hard(self): self.assertEqual(double(5), 10)\n\
        \x20   @partial_credit(10)\n    def test_part(self, set_score=None): set_score(sum(double(n) == 2 * n for n in range(10)))\n\
        \x20   def test_free(self): pass\n",
    );
    let judged = dir.write("calc.py", "def double(n): return 2 * n if n < 3 else 0").judged("calc.py");
    assert_eq!([&judged["points"], &judged["max_points"]], [4.0, 20.0]);
    assert_eq!(judged["tests"][0]["name"], "test_calc/T/test_hard");
}

#[test]
fn partial_work_earns_its_part_and_the_feedback_names_what_is_missing() {
    needs!("python3");
    let dir = with_tests(
        "import unittest\nfrom calc import double, half\nclass T(unittest.TestCase):\n    def test_double(self): self.assertEqual(double(1), 2)\n\
        \x20   def test_half(self):\n        with self.assertRaises(Exception): half(None)\n",
    );
    dir.write("class/ann/calc.py", format!("{RIGHT}def halve(n): return n / 2"));
    dir.write(
        "class/bob/calc.py",
        format!("{RIGHT}n = int(input('n? '))\nprint(double(n))\nexit()\ndef half(n): return n / 2"),
    );
    dir.write("class/bob/unittest.py", "").write("class/bob/scratch.py", "def (");
    dir.write("class/cy/calc.py", "def double(n) return");
    assert_eq!(scores(&dir), ["ann 50", "bob 100", "cy 0"]);
    assert_has(&feedback(&dir, "ann"), &["`half`, which it does not define"], &["largest input"]);
    assert_has(&feedback(&dir, "cy"), &["SyntaxError", "line 1"], &[]);
}

#[test]
fn what_the_tests_import_and_nothing_provides_is_never_held_against_a_student() {
    needs!("python3", "pytest");
    for start in ["import not_installed", "import pytest\npytest.importorskip('not_installed')"] {
        let dir = with_tests(&format!("{start}\nfrom calc import double\ndef test_one(): assert double(1) == 2"));
        dir.write("class/ann/calc.py", RIGHT)
            .write("class/ann/notes.py", "")
            .run("grade class")
            .expect(3, &["`not_installed`", "install it"]);
    }
    let dir = with_tests("from calc import double\ndef test_one():\n    import not_installed");
    dir.run("run calc.py").expect(3, &["not_installed"]);
    dir.write("t/test_calc.py", "def test_one(:").run("run calc.py").expect(3, &["cannot be listed", "SyntaxError"]);
}

#[test]
fn doctests_are_the_teachers_and_a_notebook_is_its_code_cells() {
    needs!("python3");
    let stub = "def double(n):\n    \"\"\"\n    >>> double(2)\n    4\n    \"\"\"\ndef half(n):\n    \"\"\"\n    >>> half(2)\n    1\n    \"\"\"\n";
    let dir = starter("", &[("calc.py", stub)]);
    dir.write(
        "class/ann/calc.py",
        format!("{RIGHT}def half(n):\n    \"\"\"\n    >>> half(2)\n    0\n    \"\"\"\n    return 0"),
    );
    let cells = serde_json::json!({ "cells": [{ "cell_type": "code", "source": ["!pip list\n", RIGHT, "def half(n): return n // 2"] }] });
    dir.write("class/bob/Homework 1.ipynb", cells.to_string());
    assert_eq!(scores(&dir), ["ann 50", "bob 100"]);
    assert_has(&feedback(&dir, "ann"), &["half(2): expected 1, but got 0"], &[]);
}

#[test(slow)]
fn only_the_teachers_requirements_are_installed() {
    needs!("python3");
    let tests = "import unittest, calc\nclass T(unittest.TestCase):\n    def test_one(self): self.assertEqual(calc.name(), 'I')\n";
    let dir = starter(
        "",
        &[("requirements.txt", "roman==4.2  # numerals\r\n-e ."), ("calc.py", ""), ("tests/test_calc.py", tests)],
    );
    dir.write("class/ann/calc.py", "import roman\ndef name(): return roman.toRoman(1)");
    dir.write("class/bob/calc.py", "import inflection\ndef name(): return 'I'")
        .write("class/bob/requirements.txt", "inflection");
    assert_eq!(scores(&dir), ["ann 100", "bob 0"]);
}
