//! JUnit 4 and 5.

use super::{assert_has, feedback, only_verdicts, outcomes, project, scores, starter};
use crate::class::rows;
use crate::test_dir::{TestDir, needs};

const JUNIT_5: &str = "import org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;\n";

#[test(slow)]
fn each_test_has_a_result_of_its_own_and_junit_says_which_there_are() {
    needs!("javac");
    let dir = project("time_limit = '1s'\nunit_tests = ['Contract.java', 'CalcTest.java']");
    let tests: String =
        (1..=4).map(|n| format!("@Test void t{n}() {{ assertEquals({}, Calc.twice({n})); }}\n", 2 * n)).collect();
    let more = "@Disabled @Test void t7() {}\n@org.junit.jupiter.api.condition.EnabledOnOs(org.junit.jupiter.api.condition.OS.WINDOWS) @Test void t8() {}\n\
        @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {5, 6}) void t6(int n) { assertEquals(2 * n, Calc.twice(n)); }\n";
    dir.write("t/Contract.java", format!("package lab;\n{JUNIT_5}abstract class Contract {{ @Test void t5() {{ assert Calc.twice(5) == 10; }}\n@Test void t9() {{ assert Calc.twice(9) == 18; }} }}"));
    dir.write("t/CalcTest.java", format!("package lab;\n{JUNIT_5}@TestMethodOrder(MethodOrderer.MethodName.class)\nclass CalcTest extends Contract {{\n{tests}{more}}}"));
    dir.write(
        "kim/src/main/java/lab/Calc.java",
        "package lab;\npublic class Calc { static int twice(int n) { while (n == 1) {} if (n == 2) System.exit(0); return n == 3 ? 1 / 0 : n + 5; } }",
    );
    let judged = dir.write("kim/src/test/java/lab/CalcTest.java", "package lab;\nclass CalcTest { }").judged("kim");
    assert_eq!(only_verdicts(&judged), "TLE RE RE WA AC WA WA", "{judged}");
    assert_eq!(judged["tests"][3]["detail"], "expected: <8> but was: <9>");
}

#[test(slow)]
fn an_unwritten_method_costs_its_tests_and_a_package_or_a_stray_file_costs_nothing() {
    needs!("javac");
    let dir = project("unit_tests = 'CounterTest.java'");
    dir.write(
        "t/CounterTest.java",
        format!(
            "{JUNIT_5}class CounterTest {{\nCounter counter = new Counter();\nvoid again() {{ counter.reset(); }}\n\
            @Test void counts() {{ counter.up(); assertEquals(1, counter.get()); }}\n\
            @Test void resets() {{ assertThrows(Exception.class, () -> {{ again(); throw new Exception(); }}); }}\n}}"
        ),
    );
    let counter = |package: &str, more: &str| {
        format!(
            "{package}\npublic class Counter {{ int n; public int get() {{ return n; }} public void up() {{ n++; }} {more} }}"
        )
    };
    let whole = "public void reset() { n = 0; }";
    dir.write("class/broken/Counter.java", counter("", "int"));
    dir.write("class/eclipse/src/lab3/Counter.java", counter("package lab3;", whole))
        .write("class/eclipse/src/module-info.java", "module lab3 { }");
    dir.write("class/partial/Counter.java", counter("", ""));
    dir.write("class/stray/Counter.java", counter("", whole))
        .write("class/stray/Old.java", "class Old { int }")
        .write("class/stray/CounterTest.java", "class CounterTest {}");
    assert_eq!(scores(&dir), ["broken 0", "eclipse 100", "partial 50", "stray 100"]);
    assert_has(&feedback(&dir, "partial"), &["`reset`, which it does not define"], &[]);
    assert_has(&feedback(&dir, "broken"), &["Counter.java:2: error"], &[]);
}

#[test(slow)]
fn a_maven_project_has_its_jars_and_resources_and_a_library_that_is_missing_is_no_students_fault() {
    needs!("javac");
    let pom = "<dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId></dependency>";
    let tests = |check: &str| {
        format!(
            "package a;\nimport org.junit.*;\nimport static org.assertj.core.api.Assertions.*;\npublic class CalcTest {{\n\
            @Test public void doubles() {{ assertThat(Calc.twice(2)).{check}; Assert.assertNotNull(getClass().getResource(\"/in.txt\")); }}\n\
            @Test(expected = TooMuch.class) public void refuses() {{ Calc.twice(99); }}\n@Ignore @Test public void later() {{}}\n}}"
        )
    };
    let path = "src/test/java/a/CalcTest.java";
    let stub = "package a;\nclass Calc { static int twice(int n) { return 0; } }";
    let dir = starter(
        "",
        &[
            ("pom.xml", pom),
            (path, &tests("isEqualTo(4)")),
            ("src/test/resources/in.txt", ""),
            ("src/main/java/a/Calc.java", stub),
        ],
    );
    dir.write("Calc.java", stub.replace("return 0", "return 2 * n"));
    let mut seen = outcomes(&dir.judged("Calc.java"));
    seen.sort();
    assert_eq!(seen, ["CalcTest/doubles AC", "CalcTest/refuses RE"]);
    dir.write(&format!("hw/{path}"), tests("isNewerThanThisRelease()"))
        .run("run Calc.java")
        .expect(3, &["isNewerThanThisRelease", "lib/"]);
    dir.write(&format!("hw/{path}"), tests("isZero()").replace("org.assertj", "some.library"))
        .run("run Calc.java")
        .expect(3, &["some.library"]);
}

#[test(slow)]
fn a_compiler_that_stays_up_keeps_nothing_of_one_student_for_the_next_and_survives_one_that_breaks_it() {
    needs!("javac");
    let tests = format!("{JUNIT_5}class CalcTest {{ @Test void adds() {{ assertEquals(2, Calc.two()); }} }}");
    let calc = |value: &str| format!("class Calc {{ static int two() {{ return {value}; }} }}");
    for tier in TestDir::new().tiers() {
        let files = [("CalcTest.java", &*tests), ("Calc.java", &calc("0")), ("pom.xml", "<argLine>-Xmx2g</argLine>")];
        let dir = starter("", &files);
        dir.write("class/a/Calc.java", calc("Extra.N"))
            .write("class/a/Extra.java", "class Extra { static int N = 2; }");
        dir.write("class/b/Calc.java", calc("Extra.N"));
        dir.write("class/c/Calc.java", calc(&format!("{}2{}", "(".repeat(200_000), ")".repeat(200_000))));
        dir.write("class/d/Calc.java", calc("Runtime.getRuntime().maxMemory() > 2e9 ? 2 : 0"));
        let graded = dir.json(&format!("grade class -j 1 --sandbox {tier}"));
        assert_eq!(rows(&graded["submissions"], &["verdict"]), ["AC", "CE", "JE", "AC"], "{graded}");
    }
}
