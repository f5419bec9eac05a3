//! Grading a class by unit tests, against a loop over the framework's own command.

use crate::bench::{Workbench, report};

const STUDENTS: usize = 100;
const TESTS: usize = 20;
/// One student in this many has a bug, which fails half of the tests.
const WRONG_EVERY: usize = 4;

struct Assignment {
    framework: &'static str,
    /// The teacher's files, each with its text. `{tests}` stands for the tests.
    starter: &'static [(&'static str, &'static str)],
    /// `{n}` is its number, and `{twice}` twice that.
    test: &'static str,
    /// The file that students write. `{factor}` is 2 unless it has the bug, and `{student}` makes it differ from the others'.
    solution: (&'static str, &'static str),
    /// It is run in a copy of the starter with a student's file in it, and prints `passed` if all tests do.
    command: &'static str,
    /// The loop's time is that of this many students, scaled up. Nothing is kept from one to the next.
    looped: usize,
}

const ASSIGNMENTS: [Assignment; 3] = [
    Assignment {
        framework: "pytest",
        starter: &[("test_calc.py", "from calc import twice\n{tests}"), ("calc.py", "def twice(n):\n    pass\n")],
        test: "def test_{n}():\n    assert twice({n}) == {twice}\n",
        solution: ("calc.py", "def twice(n):\n    return n * ({factor} if n % 2 else 2)\n\nSTUDENT = {student}\n"),
        command: "$python -m pytest -q > said && echo passed",
        looped: STUDENTS,
    },
    Assignment {
        framework: "JUnit",
        starter: &[
            ("CalcTest.java", "import org.junit.jupiter.api.*;\nclass CalcTest {\n{tests}}\n"),
            ("Calc.java", "class Calc { static int twice(int n) { return 0; } }\n"),
        ],
        test: "@Test void test{n}() { Assertions.assertEquals({twice}, Calc.twice({n})); }\n",
        solution: (
            "Calc.java",
            "class Calc { int student = {student}; static int twice(int n) { return n * (n % 2 == 1 ? {factor} : 2); } }\n",
        ),
        command: "javac -cp $jars *.java && java -cp $jars:. org.junit.platform.console.ConsoleLauncher -c CalcTest > said && echo passed",
        looped: STUDENTS,
    },
    Assignment {
        framework: "Catch2",
        starter: &[
            ("tests.cpp", "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n#include \"calc.h\"\n{tests}"),
            ("calc.h", "inline int twice(int) { return 0; }\n"),
        ],
        test: "TEST_CASE(\"{n}\") { REQUIRE(twice({n}) == {twice}); }\n",
        solution: (
            "calc.h",
            "const int student = {student};\ninline int twice(int n) { return n * (n % 2 ? {factor} : 2); }\n",
        ),
        command: "g++ tests.cpp && ./a.out > said && echo passed",
        looped: 8,
    },
];

/// The loop goes straight to Python, past any version manager's script.
const PRELUDE: &str = "python=$(python3 -c 'import sys; print(sys.executable)'); jars=$(ls /usr/share/java/{junit-jupiter-{api,engine},\
    junit-platform-{commons,console,engine,launcher,reporting},opentest4j*[a-z],apiguardian-api,picocli}.jar | paste -sd:)";

fn write_class(bench: &Workbench, assignment: &Assignment) {
    let name = assignment.framework;
    let test = |n: usize| assignment.test.replace("{n}", &n.to_string()).replace("{twice}", &(2 * n).to_string());
    let tests: String = (1..=TESTS).map(test).collect();
    bench.write(&format!("{name}/judge.toml"), "[problems.calc]\nunit_tests = 'starter'\n");
    for (path, text) in assignment.starter {
        bench.write(&format!("{name}/starter/{path}"), text.replace("{tests}", &tests));
    }
    let (path, text) = assignment.solution;
    for student in 0..STUDENTS {
        let text = text
            .replace("{student}", &student.to_string())
            .replace("{factor}", if student % WRONG_EVERY == 0 { "3" } else { "2" });
        bench.write(&format!("{name}/class/s{student:03}/{path}"), text);
    }
}

pub(crate) fn against_a_loop(bench: &Workbench) {
    let right_among = |students: usize| students - students.div_ceil(WRONG_EVERY);
    for assignment in &ASSIGNMENTS {
        let Assignment { framework, command, looped, .. } = assignment;
        write_class(bench, assignment);
        let each = format!("rm -rf work; cp -r starter work; cp class/$s/* work; (cd work; {command})");
        let sampled = bench.shell(&format!(
            "cd {framework}; {PRELUDE}; for s in $(ls class | head -{looped}); do {each}; done | grep -c passed | grep -x {}",
            right_among(*looped)
        ));
        let looping = sampled * STUDENTS as f64 / *looped as f64;
        let judging = bench.shell(&format!(
            "cd {framework}; JUDGE_CACHE_DIR=$PWD/empty-cache judge grade class | grep '{STUDENTS} submissions, {} accepted'",
            right_among(STUDENTS)
        ));
        let figure = format!("{:.1}× as fast ({judging:.1} s against {looping:.1} s)", looping / judging);
        report(
            &format!("{STUDENTS} submissions to {framework}, from an empty cache"),
            figure,
            "at least 3×",
            looping / judging >= 3.0,
        );
    }
}
