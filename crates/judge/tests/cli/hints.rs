//! For each hint, a program on which it fires and a near one on which it must not.

use serde_json::Value;

use crate::test_dir::{TestDir, bundled, hint_codes, needs};

/// Judges a program on doubling a number.
fn judged(name: &str, text: &str) -> Value {
    let dir = TestDir::new();
    for n in 1..=5 {
        dir.write(&format!("t/{n}.in"), format!("{n}\n")).write(&format!("t/{n}.ans"), format!("{}\n", 2 * n));
    }
    dir.write(name, text).judged(&format!("{name} -p t --time-limit 500ms --memory-limit 64MB"))
}

#[track_caller]
fn assert_hint(judged: &Value, verdict: &str, code: &str, phrases: &[&str]) {
    assert_eq!((judged["verdict"].as_str().unwrap(), hint_codes(judged)), (verdict, vec![code]), "{}", judged["hints"]);
    assert!(
        phrases.iter().all(|phrase| judged["hints"][0]["text"].as_str().unwrap().contains(phrase)),
        "{}",
        judged["hints"]
    );
}

#[track_caller]
fn assert_no_hint(judged: &Value, verdict: &str, code: &str) {
    assert!(
        judged["verdict"] == verdict && !hint_codes(judged).contains(&code),
        "{} {}",
        judged["verdict"],
        judged["hints"]
    );
}

fn c(body: &str) -> Value {
    judged(
        "a.c",
        &format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint deep(int n) {{ volatile int a[9] = {{n}}; return deep(n + 1) + a[0]; }}\nint main(void) {{ int n = 0;\n{body}\n}}"
        ),
    )
}

#[test]
fn opens_file() {
    needs!("gcc", "python3", "javac");
    assert_hint(
        &c("freopen(\"input.txt\", \"r\", stdin);\nscanf(\"%d\", &n); printf(\"%d\", 2 * n);"),
        "WA",
        "opens-file",
        &["line 5", "input.txt"],
    );
    assert_hint(
        &judged("a.py", "import sys\nsys.stdin = open('C:/work/in')\nprint(2 * int(input()))"),
        "RE",
        "opens-file",
        &["line 2", "missing"],
    );
    let java = "class A { public static void main(String[] a) throws Exception {\nSystem.setIn(new java.io.FileInputStream(\"res/input.txt\")); } }";
    assert_hint(&judged("A.java", java), "RE", "opens-file", &["line 2"]);
    assert_no_hint(
        &c(
            "#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\n// fopen(\"a.txt\")\nscanf(\"%d\", &n);",
        ),
        "WA",
        "opens-file",
    );
    assert_no_hint(&c("fopen(\"log.txt\", \"r\"); scanf(\"%d\", &n); printf(\"%d\", n * n);"), "WA", "opens-file");
}

#[test]
fn never_reads_input() {
    needs!("python3");
    assert_hint(
        &TestDir::new().judged(&format!("{} -p pool", bundled("pool/WA/sample_in_source.py"))),
        "WA",
        "never-reads-input",
        &["151 for every input"],
    );
    assert_no_hint(&judged("a.py", "print(int(input()) // 9)"), "WA", "never-reads-input");
}

#[test]
fn extra_output() {
    needs!("python3");
    assert_hint(&judged("a.py", "print(2 * int(input('Enter n: ')))"), "WA", "extra-output", &["Enter n:"]);
    assert_hint(&judged("a.py", "n = int(input())\nprint(n, -n)\nprint(2 * n)"), "WA", "extra-output", &["1 -1"]);
    assert_no_hint(&judged("a.py", "print(int(input('Enter n: ')) ** 2)"), "WA", "extra-output");
}

#[test(slow)]
fn stack_overflow() {
    needs!("gcc", "python3");
    let python = TestDir::new().judged(&format!("{} -p cheese", bundled("cheese/RE/recursion_limit.py")));
    assert_hint(&python, "RE", "stack-overflow", &["RecursionError", "board works and", "does not"]);
    assert_hint(&c("return deep(0);"), "MLE", "stack-overflow", &["its stack grew"]);
    assert_no_hint(
        &c("volatile char *m = malloc(99 << 20); while (n < 99 << 20) m[n += 999] = 1;"),
        "MLE",
        "stack-overflow",
    );
    assert_no_hint(&c("*(volatile int *)0 = 1;"), "RE", "stack-overflow");
}

#[test(slow)]
fn crash() {
    needs!("gcc", "python3", "javac", "node", "go");
    assert_hint(
        &c("scanf(\"%d\", &n);\nprintf(\"%d\", 8 / (n - 1));"),
        "RE",
        "crash",
        &["SIGFPE", "sanitizers", "division by zero", "line 6"],
    );
    assert_hint(
        &judged("a.py", "def f():\n    return [][0]\nf()"),
        "RE",
        "crash",
        &["IndexError", "outside a list", "line 2: `return [][0]`"],
    );
    assert_hint(
        &judged("A.java", "class A { public static void main(String[] a) {\nInteger.parseInt(\"x\"); } }"),
        "RE",
        "crash",
        &["NumberFormatException", "line 2"],
    );
    assert_hint(
        &judged("a.rs", "fn main() {\nlet a = vec![1];\nprintln!(\"{}\", a[a.len()]); }"),
        "RE",
        "crash",
        &["index out of bounds", "line 3"],
    );
    assert_hint(&judged("a.js", "let a;\na.b"), "RE", "crash", &["TypeError", "line 2"]);
    assert_hint(
        &judged("a.go", "package main\nfunc main() { var a []int\nprintln(a[1]) }"),
        "RE",
        "crash",
        &["index out of range", "line 3"],
    );
    assert_no_hint(
        &judged("a.py", "import sys\nprint('ValueError: just a note', file=sys.stderr)\nprint(input())"),
        "WA",
        "crash",
    );
}

#[test(slow)]
fn garbage() {
    needs!("javac");
    let dir = TestDir::new();
    assert_hint(
        &dir.judged(&format!("{} -p pool --fail-fast", bundled("pool/MLE/Garbage.java"))),
        "MLE",
        "garbage",
        &["peaks at", "yet passes in"],
    );
    let hoarder = "class A { public static void main(String[] a) { long[] all = new long[40 << 20]; java.util.Arrays.fill(all, 1); System.out.print(15); } }";
    assert_no_hint(&dir.write("A.java", hoarder).judged("A.java -p pool --fail-fast"), "MLE", "garbage");
}

#[test(slow)]
fn slow_shape() {
    needs!("gcc");
    let flags = "-p walls --fail-fast";
    let dir = TestDir::new();
    // It goes by its own CPU clock, so its time is the square of the input's size on any machine.
    dir.write("square.c", "#include <stdio.h>\n#include <time.h>\nint main(void) { long n; scanf(\"%ld\", &n); while (clock() < 4 * n * n) {} }");
    dir.one_test(&format!("1000\n{}\n", ["1"; 1000].join(" ")), "")
        .write("t/input.spec", "n: int(1..1000)\nints(n, 1..9)\n");
    assert_hint(
        &dir.judged("square.c -p t --time-limit 1s"),
        "TLE",
        "slow-shape",
        &["Time grows faster than the input"],
    );
    assert_no_hint(
        &TestDir::new().write("a.c", "int main(void) { for (;;) {} }").judged(&format!("a.c {flags}")),
        "TLE",
        "slow-shape",
    );
}

#[test]
fn slow_output() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.one_test("", &"y\n".repeat(5_000_000));
    let printing = |each: &str| {
        dir.write(
            "a.c",
            format!(
                "#include <stdio.h>\nint main(void) {{ for (int i = 0; i < 5000000; i++) {{ puts(\"y\"); {each}; }} }}"
            ),
        )
        .judged("a.c -p t --time-limit 300ms")
    };
    assert_hint(&printing("fflush(stdout)"), "TLE", "slow-output", &["separate writes"]);
    assert_no_hint(&printing("for (volatile int j = 0; j < 999; j++) {}"), "TLE", "slow-output");
}
