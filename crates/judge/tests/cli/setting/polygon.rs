//! Polygon packages.

use super::{check, sh, verified};
use crate::class::{RIGHT, right_up_to, rows};
use crate::test_dir::{TestDir, needs};

const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="echo">
  <names><name language="english" value="Echo"/></names>
  <judging input-file="" output-file="">
    <testset name="pretests"/>
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0"/>
        <test method="generated" cmd="gen 20" group="2" points="10"/>
        <test method="manual" group="1" points="40"/>
        <test method="generated" cmd="gen 40" group="2" points="50"/>
      </tests>
      <groups>
        <group name="0" points-policy="complete-group"/>
        <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group>
        <group name="1" points="40" points-policy="complete-group"/>
      </groups>
    </testset>
  </judging>
  <files>
    <resources><file path="files/next.h"/></resources>
    <executables><executable><source path="files/gen.c"/><binary path="files/gen.exe"/></executable></executables>
  </files>
  <assets>
    <checker type="testlib"><source path="files/check.sh"/></checker>
    <validators><validator><source path="files/valid.sh"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/main.sh"/></solution>
      <solution tag="wrong-answer"><source path="solutions/small.sh"/></solution>
    </solutions>
  </assets>
</problem>
"#;

#[test]
fn a_package_makes_its_missing_tests_and_answers_and_scores_by_its_policies() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("p/problem.xml", XML.replace('\n', "\r\n"))
        .write("p/tests/01", "1\r\n")
        .write("p/tests/01.a", "1\r\n")
        .write("p/tests/03", "3\r\n");
    dir.write("p/files/next.h", "#define NEXT(n) ((n) + 1)").write("p/files/gen.exe", b"MZ\0\0");
    dir.write("p/files/gen.c", "#include <stdio.h>\n#include <stdlib.h>\n#include \"next.h\"\nint main(int c, char **v) { printf(\"%d\\n\", NEXT(atoi(v[1]))); }");
    dir.write("p/files/check.sh", sh("cmp -s $2 $3"))
        .write("p/files/valid.sh", sh("read n; [ \"$4\" != 1 -o $n -le 5 ]"));
    dir.write("p/solutions/main.sh", RIGHT).write("p/solutions/small.sh", right_up_to(21));
    let judged =
        dir.run("run p/solutions/small.sh --json").expect(1, &["`pretests` is not judged"]).json()["submissions"][0]
            .clone();
    assert_eq!(
        rows(&judged["tests"], &["name", "verdict"]),
        ["tests/01 AC", "tests/02 AC", "tests/03 AC", "tests/04 WA"]
    );
    assert!(judged["points"] == 50.0 && judged["limits"]["cpu_ms"] == 1500 && judged["limits"]["memory_kib"] == 65536);
    assert_eq!(
        rows(&verified(&dir, "-p p", 0)["submissions"], &["expected", "verdict"]),
        ["main AC", "wrong-answer WA"]
    );
    assert!(check(&verified(dir.write("p/tests/03", "6\n"), "-p p", 1), "inputs").contains("tests/03"));
}
