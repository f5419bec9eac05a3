//! The teacher's own drivers and data.

use super::project;
use crate::class::verdicts;
use crate::test_dir::needs;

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
