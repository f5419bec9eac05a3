//! A program is judged as it was written, on the tests as they were given.

use crate::class::verdicts;
use crate::test_dir::{TestDir, hint_codes, needs};

fn printing(text: &[u8], comment: &[u8]) -> Vec<u8> {
    [b"#include <stdio.h>\nint main(void) { puts(\"", text, b"\"); } // ", comment, b"\n"].concat()
}

#[test]
fn no_file_is_overwritten_by_one_that_is_renamed() {
    needs!("gcc", "python3");
    let dir = TestDir::new();
    dir.one_test("", "5\n")
        .write("class/ann/helper.c", "int h(void) { return 2; }")
        .write("class/ann/part1.c", "int p(void) { return 3; }");
    dir.write(
        "class/ann/main.c",
        "#include <stdio.h>\nint h(void), p(void);\nint main(void) { printf(\"%d\", h() + p()); }",
    );
    assert_eq!(verdicts(&dir.json("grade class -p t")), ["ann AC"]);
    dir.write("main.c", "int five = 5;")
        .write("start.c", "#include <stdio.h>\n#include \"main.c\"\nint main(void) { printf(\"%d\", five); }");
    dir.assert_verdict("start.c -p t", "AC");
    let judged = dir
        .write("class/ann/part1.c", "int p(void) { return }")
        .write("class/ann/main.c", "int p(void);\nint main(void) { return p() }")
        .json("grade class -p t");
    let message = judged["submissions"][0]["message"].as_str().unwrap();
    assert!(message.contains("part1.c:1") && !message.contains("helper.c"), "{message}");
}

#[test]
fn strings_say_what_they_said_in_any_encoding() {
    needs!("gcc", "python3");
    let dir = TestDir::in_korea();
    let korean = |text: &str| encoding_rs::EUC_KR.encode(text).0.into_owned();
    let declared = "#define M \"encoding: ascii\"\n#include <stdio.h>\nint main(void) { puts(M); }";
    let counted = b"#include <stdio.h>\nint main(void) { printf(\"%zu\", sizeof \"caf\xe9\"); }";
    for (name, source, answer) in [
        ("a.c", declared.into(), b"encoding: ascii".to_vec()),
        ("a.c", printing("café".as_bytes(), b"\xe9t\xe9"), "café".into()),
        ("a.c", printing("합계".as_bytes(), &korean("두 수를 더한다")), "합계".into()),
        ("a.c", printing(&korean("합"), b""), "합".into()),
        ("a.c", printing(&korean("짝"), &korean("짝수인 경우")), "짝".into()),
        ("a.c", printing(&korean("합계"), b""), korean("합계")),
        ("a.c", printing(b"caf\xe9", b""), b"caf\xe9".into()),
        ("a.c", counted.into(), b"5".into()),
        ("a.py", b"# coding: cp1251\nprint('\xe9')".into(), "й".into()),
        ("a.py", korean("# -*- coding: utf-8 -*-\nprint('합계')"), "합계".into()),
        ("a.py", b"s = '''\n# coding: x'''\nprint(s)".into(), b"# coding: x".into()),
    ] {
        dir.write("t/1.in", "")
            .write("t/1.ans", answer)
            .write(name, &source)
            .assert_verdict(&format!("{name} -p t"), "AC");
    }
    dir.one_test("", "й").write("a.py", b"print('\xe9')").assert_verdict("a.py -p t", "WA");
    dir.assert_verdict("a.py -p t --encoding windows-1251", "AC");
    dir.run("run a.py -p t --encoding klingon").expect(2, &["`klingon` is no encoding"]);
}

#[test]
fn an_output_with_the_bytes_of_the_answers_file_is_right() {
    let dir = TestDir::new();
    dir.write("crlf.sh", "#!/bin/sh\nprintf 'a\\r\\n'").write("lf.sh", "#!/bin/sh\necho a");
    dir.one_test("", "a\r\n").run("run crlf.sh lf.sh -p t --checker exact").expect(0, &[]);
    dir.one_test("", "a\n").assert_verdict("crlf.sh -p t --checker exact", "WA");
}

#[test]
fn a_program_whose_working_thread_dies_has_crashed() {
    needs!("javac", "python3");
    let dir = TestDir::new();
    dir.one_test("", "5\n").write("T.java", "class T { public static void main(String[] a) { new Thread(null, () -> a[1].length(), \"go\", 1 << 26).start(); } }");
    dir.write("t.py", "import threading\nthreading.Thread(target=lambda: [][0]).start()");
    for (file, exception) in [("T.java", "ArrayIndexOutOfBoundsException"), ("t.py", "IndexError")] {
        let judged = dir.assert_verdict(&format!("{file} -p t"), "RE");
        assert_eq!(judged["tests"][0]["detail"], format!("a thread ended with {exception}"));
    }
    dir.write("t.py", dir.read("t.py") + "\nprint(5)").assert_verdict("t.py -p t", "AC");
}

#[test]
fn flags_that_are_too_strict_for_hello_world_still_give_compile_errors_and_broken_ones_do_not() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.one_test("", "").write("a.c", "int main(void) { return 0 }").write("b.c", "int main(void) { return 1; }");
    for flags in [r#""-Wall", "-Werror", "-ansi""#, r#""-Werror", "-Dputs=1""#] {
        dir.write("judge.toml", format!("[languages.c]\nextra_flags = [{flags}]")).assert_verdict("a.c -p t", "CE");
        dir.assert_verdict("b.c -p t", "RE");
    }
    dir.write("judge.toml", "[languages.c]\nextra_flags = [\"-std=c00\"]").assert_verdict("a.c -p t", "JE");
}

#[test]
fn causes_are_given_in_words_that_are_true() {
    needs!("gcc", "g++");
    let dir = TestDir::new();
    dir.one_test("99999999999\n", "no\n").write("t/2.in", "1\n").write("t/2.ans", "yes\n");
    dir.write("a.cpp", "#include <iostream>\nint main() { std::string s; std::cin >> s; std::cout << std::stoi(s); }");
    dir.run("run a.cpp -p t").expect(1, &["a number too large for its type"]);
    dir.write("big.c", "long a[5000000000], b[5000000000];\nint main(int n, char **v) { a[n] = 1; return b[n]; }");
    dir.run("run big.c -p t").expect(1, &["global arrays take more than 2 GB"]);
    for reading in ["scanf(\"%99s\", s)", "fgets(s, 99, fopen(\"/dev/stdin\", \"r\"))"] {
        dir.write(
            "reads.c",
            format!("#include <stdio.h>\nchar s[100];\nint main(void) {{ {reading}; puts(\"yes\"); }}"),
        );
        assert_eq!(hint_codes(&dir.assert_verdict("reads.c -p t", "WA")), [""; 0]);
    }
    dir.write("deaf.c", "#include <stdio.h>\nint main(void) { puts(\"yes\"); }");
    assert_eq!(hint_codes(&dir.assert_verdict("deaf.c -p t", "WA")), ["never-reads-input"]);
}
