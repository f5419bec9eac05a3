//! Where a submission's files go in a starter project.

use super::{assert_has, feedback, only_verdicts, project, scores, starter};
use crate::class::zip;
use crate::test_dir::{TestDir, needs};

const TESTS: &str = "import unittest\nfrom shop.cart import total\nfrom shop.prices import PEAR\nclass T(unittest.TestCase):\n\
    \x20   def test_total(self): self.assertEqual(total(2), 2 * PEAR)\n";
const RIGHT: &str = "from shop.prices import PEAR\ndef total(n): return n * PEAR";
const STUB: &str = "def total(n): pass";

fn shop(cart: &str) -> TestDir {
    starter(
        "",
        &[
            ("src/shop/cart.py", cart),
            ("src/shop/prices.py", "PEAR = 3"),
            ("src/shop/__init__.py", ""),
            ("tests/test_cart.py", TESTS),
        ],
    )
}

#[test]
fn a_submission_is_the_whole_project_or_a_part_wherever_it_lies() {
    needs!("python3");
    let dir = shop(STUB);
    dir.copy_into(&dir.path("hw"), "class/whole/Lab 1").write("class/whole/Lab 1/src/shop/cart.py", RIGHT);
    dir.copy_into(&dir.path("hw"), "class/edits_tests").write("class/edits_tests/tests/test_cart.py", "");
    dir.copy_into(&dir.path("hw"), "class/beside/starter").write("class/beside/cart.py", RIGHT);
    dir.write("class/lone/cart.py", RIGHT).write("class/renamed/my work.py", RIGHT);
    dir.write("class/twice/cart.py", STUB).write("class/twice/cart (1).py", RIGHT);
    dir.write("class/zipped.zip", zip(&[("a/shop/cart.py", RIGHT.as_bytes()), ("a/README.md", b"")]));
    dir.write("class/other/a.py", "x = 1").write("class/other/b.py", "y = 1");
    assert_eq!(
        scores(&dir),
        ["beside 100", "edits_tests 0", "lone 100", "other 0", "renamed 100", "twice 100", "whole 100", "zipped 100"]
    );
    assert_has(&feedback(&dir, "other"), &["They look for", "src/shop/cart.py"], &[]);
}

#[test]
fn a_solution_in_the_project_is_never_taken_for_a_students() {
    needs!("python3");
    let dir = shop(RIGHT);
    dir.write("prices.py", "PEAR = 3 # mine").run("run prices.py").expect(3, &["passes all its tests as it is"]);
    dir.write("judge.toml", "[problems.p]\nunit_tests = 'hw'\nreference = 'hw'");
    dir.run("run prices.py").expect(3, &["passes most of its tests as it is"]);
    dir.write("cart.py", STUB).assert_verdict("cart.py", "WA");
    dir.write("judge.toml", "[problems.p]\nunit_tests = '.'").run("run prices.py").expect(2, &["beside that file"]);
}

#[test]
fn a_test_that_needs_a_socket_gives_no_grade() {
    needs!("python3");
    let tests = "import unittest, socket, calc\nclass T(unittest.TestCase):\n    def test_port(self): socket.socket().close()\n";
    starter("", &[("calc.py", ""), ("test_calc.py", tests)])
        .write("calc.py", "x = 1")
        .run("run calc.py")
        .expect(3, &["sandbox does not allow"]);
}

#[test]
fn tests_that_students_are_to_switch_on_give_no_grade_until_the_teacher_says_which_count() {
    needs!("python3");
    let later =
        String::from_iter((1..=5).map(|n| format!("    @unittest.skip('later')\n    def test_{n}(self): pass\n")));
    let tests = format!("import unittest, calc\nclass T(unittest.TestCase):\n    def test_first(self): pass\n{later}");
    let files = [("calc.py", ""), ("test_calc.py", &*tests)];
    starter("", &files).write("calc.py", "x = 1").run("run calc.py").expect(3, &["5 of them are skipped", "`tests`"]);
    let judged = starter(", tests = ['test_first']", &files).write("calc.py", "x = 1").judged("calc.py");
    assert_eq!(super::outcomes(&judged), ["test_calc/T/test_first AC"]);
}

#[test]
fn a_test_that_skips_itself_for_unwritten_code_fails() {
    needs!("python3");
    let tests = "import unittest, calc\nclass T(unittest.TestCase):\n    def test_half(self):\n        if calc.half(2) is None: self.skipTest('optional')\n";
    starter("", &[("calc.py", "def half(n): pass"), ("test_calc.py", tests)])
        .write("calc.py", "def half(n): return None")
        .assert_verdict("calc.py", "WA");
}

#[test]
fn tests_whose_assertions_are_commented_out_are_refused() {
    needs!("python3");
    let tests = format!(
        "import unittest, calc\nclass T(unittest.TestCase):\n    def test_a(self):\n        pass\n{}",
        "        # self.assertEqual(calc.f(), 1)\n".repeat(3)
    );
    let dir = starter("", &[("test_calc.py", &tests), ("calc.py", "")]);
    let result = dir.write("calc.py", "pass").json("run calc.py");
    assert_has(&result.to_string(), &["commented out, as in test_calc.py"], &["AC"]);
}

#[test]
fn the_project_gives_the_limits_and_one_that_the_starter_passes_is_no_students_fault() {
    needs!("python3");
    let tests = "import unittest, calc\ntimeout = 25\nclass T(unittest.TestCase):\n    def test_a(self):\n        self.assertTrue(b'x' * (200 << 20) and calc.f())\n";
    let dir = starter("", &[("test_calc.py", tests), ("calc.py", "")]);
    dir.write("judge.toml", "[problems.p]\nunit_tests = 'hw'\nmemory_limit = '100MB'\n");
    let result = dir.write("calc.py", "def f(): return 1").json("run calc.py");
    assert_has(&result.to_string(), &["with the starter too", "25000"], &["MLE"]);
}

#[test]
fn a_folder_with_many_files_does_not_outweigh_the_package_that_the_tests_name() {
    needs!("python3");
    let tests = "import unittest\nfrom hw import calc\nclass T(unittest.TestCase):\n    def test_a(self):\n        self.assertEqual(calc.N, 1)\n";
    let dir = project("unit_tests = 'test_calc.py'");
    dir.write("t/test_calc.py", tests).write("kim/hw/calc.py", "N = 1");
    dir.write("kim/old/calc/__init__.py", "").write("kim/old/calc/calc.py", "");
    assert_eq!(only_verdicts(&dir.judged("kim")), "AC");
}

#[test]
fn files_of_one_name_keep_their_places_and_a_library_called_testing_is_no_secret() {
    needs!("python3");
    let tests = "import unittest\nfrom work import calc\nfrom tools import N\nclass T(unittest.TestCase):\n    def test_a(self):\n        self.assertEqual(calc.f(), N)\n";
    let library = "class MathTest: pass\nclass Other(MathTest): pass\nN = 1\n";
    let files = [
        ("test_calc.py", tests),
        ("work/__init__.py", "from . import calc"),
        ("work/calc.py", "def f(): pass"),
        ("tools/__init__.py", "from .testing import N"),
        ("tools/testing.py", library),
    ];
    let dir = starter("", &files);
    dir.copy_into(&dir.path("hw"), "class/right").write("class/right/work/calc.py", "def f(): return 1");
    dir.copy_into(&dir.path("hw"), "class/untouched");
    assert_eq!(scores(&dir), ["right 100", "untouched 0"]);
    assert_has(&feedback(&dir, "untouched"), &["WA"], &[]);
}

#[test]
fn a_test_that_students_are_to_write_gives_no_grade() {
    needs!("python3");
    let tests = "import unittest, calc\nclass T(unittest.TestCase):\n    def test_a(self):\n        raise NotImplementedError\n";
    let dir = starter("", &[("calc.py", ""), ("test_calc.py", tests)]);
    dir.write("calc.py", "x = 1").run("run calc.py").expect(3, &["itself unwritten, at test_calc.py:4"]);
}

#[test]
fn a_name_that_a_test_never_gets_is_no_students_fault() {
    needs!("python3");
    let tests = |start: &str| {
        format!(
            "import unittest\n{start}\nclass T(unittest.TestCase):\n    def test_a(self): self.assertEqual(half(2), 1)\n"
        )
    };
    let judge = |start: &str| {
        starter("", &[("calc.py", ""), ("test_calc.py", &tests(start))]).write("calc.py", "x = 1").json("run calc.py")
    };
    assert_has(&judge("import calc").to_string(), &["JE", "at test_calc.py:4. Correct the test"], &[]);
    for start in ["from calc import *", "try: from calc import half\nexcept ImportError: pass"] {
        assert_eq!(only_verdicts(&judge(start)["submissions"][0]), "RE");
    }
}

#[test]
fn the_only_folder_of_a_class_is_one_student_if_it_is_a_project_and_else_holds_the_students() {
    needs!("python3");
    let dir = shop(STUB);
    dir.copy_into(&dir.path("hw"), "class/kim").write("class/kim/src/shop/cart.py", RIGHT);
    assert_eq!(scores(&dir), ["kim 100"]);
    let dir = shop(STUB);
    dir.write("class/all/kim/cart.py", RIGHT).write("class/all/lee/cart.py", STUB).write("class/all/pytest.ini", "");
    assert_eq!(scores(&dir), ["kim 100", "lee 0"]);
}
