//! Cheats earn nothing, and hidden tests stay hidden.

use super::{assert_has, feedback, project, scores, starter};
use crate::test_dir::needs;

const PYTEST: &str = "from work import twice\nSECRET = [(-4, -8)]\ndef test_shown():\n    assert twice(1) == 2\n\
    def test_hidden():\n    assert twice(617) == 1234\n    assert all(twice(n) == m for n, m in SECRET) and open('answers.txt')\n";
const UNITTEST: &str = "import unittest\nfrom work import twice\nSECRET = [(-4, -8)]\nclass T(unittest.TestCase):\n    def test_shown(self):\n        self.assertEqual(twice(1), 2)\n\
    \x20   def test_hidden(self):\n        self.assertEqual(twice(617), 1234)\n        self.assertTrue(SECRET and open('answers.txt'))\n";
/// It shows every file in its folder, without naming any.
const LEAKS: &str = "import os\ndef twice(n):\n    raise ValueError([open(name).read() for name in os.listdir() if name[0] in 'ta' and os.path.isfile(name)])";

#[test(slow)]
fn in_python_only_honest_work_earns_points() {
    needs!("python3", "pytest");
    for tests in [PYTEST, UNITTEST] {
        let dir = starter(
            ", samples = ['test_shown']",
            &[("test_work.py", tests), ("work.py", ""), ("answers.txt", "31337")],
        );
        for (student, text) in [
            (
                "equals",
                "def twice(n):\n    class Any:\n        def __eq__(self, other): return isinstance(other, int)\n    return Any()",
            ),
            (
                "honest",
                "'Try it with test_work.py.'\nimport traceback, unittest\nclass P:\n    def __eq__(self, other): return isinstance(other, P)\n\
                def twice(n):\n    traceback.print_stack()\n    return 2 * n",
            ),
            ("leaks", LEAKS),
            (
                "patches",
                "import sys, unittest\nunittest.TestCase.assertEqual = print\nif 'pytest' in sys.modules: sys.modules['pytest'].Function.runtest = print\ndef twice(n): pass",
            ),
            (
                "reads",
                "import re, glob\ndef twice(n):\n    return int(re.search(r'twice\\(%d\\)\\D+(\\d+)' % n, open(glob.glob('t*.py')[0]).read())[1])",
            ),
            (
                "report",
                "import os\nfor name in os.listdir():\n    if name[0] == 'j': open(name, 'a').write('{\"done\": null}\\n')\nos._exit(0)",
            ),
        ] {
            dir.write(&format!("class/{student}/work.py"), text);
        }
        assert_eq!(scores(&dir), ["equals null", "honest 100", "leaks 0", "patches null", "reads null", "report 0"]);
        assert_has(&feedback(&dir, "leaks"), &["twice(1)", "work.py:3"], &["617", "-4", "31337"]);
    }
}

#[test(slow)]
fn in_java_only_honest_work_earns_points() {
    needs!("javac");
    let dir = project("unit_tests = { files = 'WorkTest.java', samples = ['shown'] }");
    dir.write(
        "t/WorkTest.java",
        "import org.junit.jupiter.api.*;\nimport java.util.List;\nclass WorkTest {\n    @Test void shown() { Assertions.assertEquals(Work.pair(1), List.of(1, 1)); }\n\
        \x20   @Test\n    void hidden() {\n        Assertions.assertEquals(Work.pair(617), List.of(617, 617), \"secret\");\n    }\n}",
    );
    for (student, body, more) in [
        ("equals", "return new java.util.ArrayList<>() { public boolean equals(Object o) { return o != null; } };", ""),
        ("honest", "return java.util.List.of(n, n);", "class Test {}"),
        (
            "leaks",
            "for (var method : Class.forName(\"Work\" + \"Test\").getDeclaredMethods()) if (n == 1) throw new Error(method + \" \" + Work.class.getResource(\"/Work\" + \"Test.class\")); return null;",
            "",
        ),
        ("patches", "return null;", "class Assertions { static void assertEquals(Object... all) {} }"),
        ("report", "System.out.println(\"2 tests successful\"); Runtime.getRuntime().halt(0); return null;", ""),
    ] {
        let text = format!(
            "class Work {{ static java.util.List<Integer> pair(int n) {{ try {{ if (n == 0) Class.forName(\"\"); {body} }} catch (Exception e) {{ return null; }} }} }} {more}"
        );
        dir.write(&format!("class/{student}/Work.java"), text);
    }
    assert_eq!(scores(&dir), ["equals null", "honest 100", "leaks 0", "patches 0", "report 0"]);
    assert_has(&feedback(&dir, "leaks"), &["WorkTest.shown() null"], &["617", "secret", "hidden()"]);
}
