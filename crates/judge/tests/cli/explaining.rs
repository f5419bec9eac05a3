//! Suspect lines, fixes, mutants, and the ways to watch a run.

use std::io::Write;

use serde_json::Value;

use crate::test_dir::{Said, TestDir, has, needs};

const STRESS: &str = "--reference ref.py --spec in.spec --first";

/// The problem is to add up the numbers from 1 to n.
fn sums(most: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("in.spec", format!("n: int(1..{most})"))
        .write("ref.py", "n = int(input())\nprint(n * (n + 1) // 2)  # SECRET");
    dir
}

fn lines(finding: &Value) -> Vec<u64> {
    let suspects = finding["suspects"].as_array().unwrap_or_else(|| panic!("{finding}"));
    suspects.iter().map(|own| own["line"].as_u64().unwrap()).collect()
}

#[test(slow)]
fn an_edit_names_the_line_and_mends_it_in_each_language() {
    needs!("python3", "gcc");
    let sources = [
        ("python3", "a.py", "n = int(input())\ns = 0\nfor i in range(n + 1):\n    s -= i\nprint(s)\n"),
        (
            "gcc",
            "a.c",
            "#include <stdio.h>\nint main() { int n, s = 0; scanf(\"%d\", &n);\nfor (int i = 0; i <= n; i++)\ns -= i;\nprintf(\"%d\\n\", s); }",
        ),
        (
            "g++",
            "a.cpp",
            "#include <iostream>\n#define rep(i, n) for (int i = 0; i <= n; i++)\nint main() { int n, s = 0; std::cin >> n; rep(i, n) {\ns -= i;\n} std::cout << s; }",
        ),
        (
            "javac",
            "A.java",
            "public class A { public static void main(String[] a) {\nint n = new java.util.Scanner(System.in).nextInt(), s = 0;\nfor (int i = 0; i <= n; i++)\ns -= i;\nSystem.out.println(s); } }",
        ),
        (
            "rustc",
            "a.rs",
            "fn main() { let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\nlet mut s = 0;\nfor i in 0..=n {\ns -= i;\n} println!(\"{s}\"); }",
        ),
        (
            "go",
            "a.go",
            "package main\nimport \"fmt\"\nfunc main() { var n, s int; fmt.Scan(&n); for i := 0; i <= n; i++ {\ns -= i\n}\nfmt.Println(s) }\n",
        ),
        (
            "node",
            "a.js",
            "const n = +require('fs').readFileSync(0, 'utf8');\nlet s = 0;\nfor (let i = 0; i <= n; i++)\ns -= i;\nconsole.log(s);",
        ),
        ("kotlinc", "a.kt", "fun main() {\nvar s = 0\nfor (i in 0..readln().toInt()) {\ns -= i\n}\nprintln(s)\n}\n"),
    ];
    for (_, name, text) in sources.into_iter().filter(|(tool, ..)| has(tool)) {
        let dir = sums("6");
        let result = dir
            .write(name, text)
            .run(&format!("stress {name} {STRESS} --fix --fix-time 10m --json"))
            .expect(1, &[])
            .json();
        let finding = &result["findings"][0];
        let fix = &result["findings"][0]["fix"];
        assert!(fix["line"] == 4 && fix["trials"].as_u64() >= Some(6), "{name}: {result}");
        assert_eq!(dir.read(fix["saved_as"].as_str().unwrap()), text.replace("-=", "+="));
        assert_eq!(dir.read(name), text);
        assert!(lines(finding).contains(&4) && fix["diff"].as_str().unwrap().contains("s += i"), "{name}: {result}");
    }
}

#[test]
fn an_edit_that_fits_only_the_small_inputs_is_no_fix() {
    needs!("python3");
    // Each edit that mends the first bug leaves the second, which only a search finds.
    let text = "n = int(input())\nprint(n * (n - 1) // 2 + (n * n == 4177 * 4177) + (n * n == 5077 * 5077))\n";
    let result = sums("6000").write("a.py", text).json(&format!("stress a.py {STRESS} --fix --fix-time 3s"));
    assert!(result["findings"][0]["fix"].is_null() && result["no_fix"].is_string(), "{result}");
}

#[test]
fn a_fix_must_pass_the_saved_counterexamples_and_needs_a_reference() {
    needs!("python3");
    let dir = sums("10^9");
    let text = "n = int(input())\nprint(n * (n - 1) // 2 + ({n * 7919 % 1000003} == {n // n * 31}))\n";
    let rare = (1..1_000_003_u64).find(|n| n * 7919 % 1_000_003 == 31).unwrap();
    dir.write("a.py", text).write("counterexamples/a/old.in", format!("{rare}\n"));
    dir.run(&format!("stress a.py {STRESS} --fix --fix-time 2s")).expect(1, &["No fix: none of"]);
    dir.write("b.py", "print(1 // (int(input()) - 1))")
        .run("stress b.py --spec in.spec --first --fix")
        .expect(1, &["No fix: without a reference"]);
}

#[test]
fn a_function_is_mended_too() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("in.spec", "n: int(0..9)")
        .write("ref.py", "def f(n):\n    return n >= 5\n")
        .write("a.py", "def f(n):\n    return n > 5\n");
    let said = dir.run("stress a.py --reference ref.py --function 'f(n: int) -> bool' --spec in.spec --fix");
    said.expect(1, &["2 | return n > 5", "+    return n >", "no proof"]);
}

#[test(slow)]
fn a_sanitizers_line_comes_first() {
    needs!("python3", "g++", "rustc");
    let cpp = "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n);\nlong long s = n * (n + 1);\nprintf(\"%lld\\n\", s / 2); }";
    let rust = "fn main() {\nlet n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\nlet s = n * (n + 1);\nprintln!(\"{}\", s / 2); }";
    for (name, text) in [("a.cpp", cpp), ("a.rs", rust)] {
        let result = sums("10^6").write(name, text).json(&format!("stress {name} {STRESS} --shrink-time 100ms"));
        let first = &result["findings"][0]["suspects"][0];
        assert!(
            first["line"] == 3 && first["file"] == name && first["why"].as_str().unwrap().contains("overflow"),
            "{result}"
        );
    }
}

#[test(slow)]
fn time_and_memory_are_traced_to_their_lines() {
    needs!("python3", "g++", "javac");
    let java = |work: &str| {
        format!(
            "public class A {{ public static void main(String[] a) {{\nlong s = 1; java.util.List<long[]> all = new java.util.ArrayList<>();\n{work}\nSystem.out.println(\"no\" + s + s); }} }}"
        )
    };
    let cpp = |work: &str| {
        format!(
            "#include <vector>\nint main() {{ volatile unsigned s = 1; std::vector<std::vector<int>> all;\n{work}\nreturn s; }}"
        )
    };
    for (name, text, words) in [
        ("a.py", "s = 1\nall = list(range(10**6))\nwhile s: s = -1 not in all\nprint(s)".into(), "time is spent"),
        ("a.py", "s = 1\nall = []\nall = [s] * 10**8\nprint('no', s, s)".into(), "memory is taken"),
        ("a.cpp", cpp("while (s) s = s * 3;"), "time is spent"),
        ("a.cpp", cpp("while (s) all.emplace_back(100000, 1);"), "memory is taken"),
        ("A.java", java("while (s != 0) s *= 3;"), "time is spent"),
        ("A.java", java("while (s != 0) all.add(new long[100000]);"), "memory is taken"),
    ] {
        let result =
            sums("1").write(name, &text).json(&format!("stress {name} {STRESS} --time-limit 1s --memory-limit 128MB"));
        let first = &result["findings"][0]["suspects"][0];
        assert!(first["line"] == 3 && first["why"].as_str().unwrap().contains(words), "{text}: {result}");
    }
}

#[test]
fn without_evidence_nothing_is_said() {
    needs!("python3");
    let dir = sums("10^6");
    let result = dir.write("a.py", "import sys\n").json(&format!("stress a.py {STRESS}"));
    assert_eq!(lines(&result["findings"][0]), [0; 0]);
}

#[test]
fn a_warning_counts_only_on_a_line_that_was_reached() {
    needs!("python3", "gcc");
    let text =
        "#include <stdio.h>\nvoid unused(void) { printf(\"%s\", 1); }\nint main() {\nprintf(\"%c%c\", 'n', 'o', 0);\n}";
    let result = sums("1").write("a.c", text).json(&format!("stress a.c {STRESS}"));
    assert_eq!(lines(&result["findings"][0]), [4], "{result}");
}

#[test]
fn the_teacher_chooses_how_much_a_student_is_told() {
    needs!("python3");
    let dir = sums("9");
    dir.write("testcases/sum/input.spec", dir.read("in.spec")).write("testcases/sum/reference.py", dir.read("ref.py"));
    dir.write("testcases/sum/tests/1.in", "9\n")
        .write("testcases/sum/tests/1.ans", "45\n")
        .write("class/ann.py", "n = int(input())\nprint(sum(range(n)))\n");
    let told = ["A search found", "suspect line", "A possible fix"];
    for (known, level) in ["verdict", "counterexample", "line", "fix"].into_iter().enumerate() {
        dir.write("judge.toml", format!("feedback = \"{level}\"\n[problems.sum]\ngenerated_tests = 0\n"));
        dir.run("grade class --fix-time 10m --search-time 20s").expect(0, &[]);
        for text in [dir.read("graded/feedback/ann.txt"), dir.read("graded/gradescope/ann/results.json")] {
            assert_eq!(told.map(|words| text.contains(words)), [0, 1, 2].map(|at| at < known), "{level}: {text}");
            assert!(!text.contains("SECRET"));
        }
    }
    dir.write("judge.toml", "feedback = \"all\"").run("grade class").expect(2, &["judge.toml:1", "`line`"]);
}

#[test(slow)]
fn mutants_measure_a_suite_and_strengthen_it() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("judge.toml", "[problems.p]\ngenerated_tests = 0").write("testcases/p/input.spec", "int(1..20)");
    dir.write("testcases/p/reference.py", "n = int(input())\nprint(n if n >= 10 else 10)");
    dir.write("testcases/p/tests/1.in", "1\n").write("testcases/p/tests/1.ans", "10\n");
    let mutants =
        |flags: &str| dir.json(&format!("verify --mutants --mutant-time 1m {flags}"))["problems"][0]["mutants"].clone();
    let weak = mutants("");
    let codes: Vec<&Value> = weak["survivors"].as_array().unwrap().iter().map(|own| &own["code"]).collect();
    // `n > 10` gives the same answers, so it does not count.
    assert!(
        codes.contains(&&"print(n if n == 10 else 10)".into())
            && !codes.contains(&&"print(n if n > 10 else 10)".into()),
        "{weak}"
    );
    assert!(weak["alike"].as_u64() >= Some(1) && weak["share"].as_f64() < Some(1.0), "{weak}");
    assert_eq!([&mutants("--strengthen")["share"], &mutants("")["share"]], [&Value::from(1.0); 2]);
    assert!(dir.path("testcases/p/tests/against-mutant.ans").exists());
}

#[test]
fn one_input_shows_standard_error_and_takes_definitions() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("1.in", "").write("a.c", "#include <stdio.h>\nint main() {\n#ifdef DEBUG\nfor (int i = 0; i < 30; i++) fprintf(stderr, \"step %d\\n\", i * DEBUG);\n#endif\n}");
    dir.run("run a.c --input 1.in -D DEBUG=2").expect(0, &["standard error", "step 30"]);
    assert!(!dir.run("run a.c --input 1.in").out.contains("step"));
    dir.run("run a.c --input 1.in -D 'a b'").expect(2, &["DEBUG or N=5"]);
}

/// Types each command once the debugger has said the words before it.
fn debug(dir: &TestDir, name: &str, steps: &[(&str, &str)]) -> Said {
    let mut command = dir.command(&format!("debug {name} --input 1.in"));
    let out = std::fs::File::create(dir.path("out")).unwrap();
    let mut judge = command.stdin(std::process::Stdio::piped()).stdout(out).spawn().unwrap();
    for (awaited, typed) in steps {
        crate::test_dir::eventually(awaited, || dir.read("out").contains(awaited).then_some(()));
        writeln!(judge.stdin.as_mut().unwrap(), "{typed}").unwrap();
    }
    judge.wait_with_output().unwrap().into()
}

#[test]
fn a_debugger_stops_at_the_start_and_the_program_reads_the_input() {
    let dir = TestDir::new();
    dir.write("1.in", "4242\n")
        .write("a.c", "#include <stdio.h>\nint main() {\nint n; scanf(\"%d\", &n);\nreturn 0; }")
        .write("a.py", "n = int(input())\nprint()")
        .write("A.java", "public class A { public static void main(String[] a) {\nint n = new java.util.Scanner(System.in).nextInt();\nSystem.out.println(); } }");
    for (tool, name, steps) in [
        ("gdb", "a.c", [("scanf", "next"), ("return 0", "print n + 1"), ("4243", "quit")]),
        ("python3", "a.py", [("int(input())", "next"), ("print()", "p n + 1"), ("4243", "quit")]),
        ("jdb", "A.java", [("line=2", "next"), ("line=3", "print n + 1"), ("4243", "quit")]),
    ] {
        if has(tool) {
            debug(&dir, name, &steps).expect(0, &["outside the sandbox"]);
        }
    }
    dir.write("a.sh", "#!/bin/sh\ncat").run("debug a.sh --input 1.in").expect(2, &["knows no debugger"]);
}

#[test(slow)]
fn a_condition_that_no_edit_mends_is_named_for_its_wrong_decision() {
    needs!("python3", "gcc", "javac");
    let dir = TestDir::new();
    // Each counts a value as new whenever it differs from the one before.
    dir.write("in.spec", "n: int(1..8)\nints(n, 1..6)")
        .write("ref.py", "input()\nprint(sum(set(map(int, input().split()))))")
        .write("a.py", "input()\nlast = s = 0\nfor x in map(int, input().split()):\n    if x != last:\n        s += x\n    last = x\nprint(s)\n")
        .write("a.c", "#include <stdio.h>\nint main() { int x, last = 0, s = 0; scanf(\"%*d\");\nwhile (scanf(\"%d\", &x) == 1) {\nif (x != last)\ns += x;\nlast = x; }\nprintf(\"%d\\n\", s); }")
        .write("A.java", "public class A { public static void main(String[] a) { var in = new java.util.Scanner(System.in);\nint last = 0, s = 0;\nfor (int n = in.nextInt(); n > 0; n--) { int x = in.nextInt();\nif (x != last)\ns += x;\nlast = x; }\nSystem.out.println(s); } }");
    for file in ["a.py", "a.c", "A.java"] {
        let found = &dir.json(&format!("stress {file} {STRESS}"))["findings"][0];
        assert!(lines(found).contains(&4), "{file}: {found}");
    }
}

#[test]
fn the_readmes_first_command_names_one_line() {
    needs!("rustc");
    let program = crate::test_dir::bundled("walls/WA/last_group_dedup.rs");
    let finding = &TestDir::new().json(&format!("stress {program} -p walls --first"))["findings"][0];
    assert_eq!((&finding["size"], lines(finding)), (&"a 2×3 map".into(), vec![42]), "{finding}");
}

#[test]
fn a_table_on_several_lines_is_no_trouble() {
    needs!("python3", "gcc");
    let text = "#include <stdio.h>\nint step[2][2] = {\n{0, 1},\n{1, 0}\n};\nint main(void) { int n, s = 0; scanf(\"%d\", &n);\n\
        for (int i = 1; i < n; i++)\ns += i * step[0][1];\nprintf(\"%d\", s); }";
    let result = sums("9").write("a.c", text).json(&format!("stress a.c {STRESS}"));
    assert!(lines(&result["findings"][0]).contains(&7) && result["warnings"] == serde_json::json!([]), "{result}");
}

#[test(slow)]
fn a_macro_is_suspected_where_it_is_used_or_else_inside() {
    needs!("python3", "g++");
    let program = |macros: &str| {
        format!(
            "#include <cstdio>\n{macros}\nint main() {{ int n, s = 0; scanf(\"%d\", &n);\nbelow(i, n)\nadd(s, i);\nprintf(\"%d\", s); }}"
        )
    };
    let below = "#define below(i, n) for (int i = 1; i < (n); i++)";
    let through = "#define through(i, n) for (int i = 1; i <= (n); i++)";
    let add = "#define add(s, i) if (i > 0) s += i";
    let dir = sums("9");
    let finding = &dir
        .write("a.cpp", program(&[below, through, add].join("\n")))
        .json(&format!("stress a.cpp {STRESS} --fix --fix-time 10m"))["findings"][0];
    assert!(lines(finding)[0] == 6 && finding["fix"]["line"] == 6, "{finding}");
    let wrong = [&below.replace("i < ", "i <= "), "#define add(s, i) if (i != 4) s += i"].join("\n");
    let finding = &dir.write("a.cpp", program(&wrong)).json(&format!("stress a.cpp {STRESS}"))["findings"][0];
    assert!(lines(finding).contains(&3), "{finding}");
}

#[test]
fn without_a_reference_an_edit_must_keep_what_the_program_prints() {
    needs!("python3");
    let text = "def solve():\n    n = int(input())\n    print(10 // (n - 1))\n\nsolve()\n";
    let result = sums("9").write("a.py", text).json("stress a.py --spec in.spec --first");
    assert_eq!(lines(&result["findings"][0]), [3], "{result}");
}

#[test(slow)]
fn a_huge_table_or_expression_leaves_the_suspects() {
    needs!("python3");
    let table = format!("n = int(input())\nt = [{}]\nprint(n * (n - 1) // 2 + t[n])\n", "0, ".repeat(9000));
    let chain = format!("n = int(input())\ns = 0{}\nprint(n * (n - 1) // 2 + s)\n", " + 0".repeat(900));
    for text in [table, chain] {
        // Work that grew with the square of either would be past the parser's cap, and that would be a warning.
        let result = sums("9").write("a.py", text).json(&format!("stress a.py {STRESS}"));
        assert!(result["findings"][0]["verdict"] == "WA" && result["warnings"] == serde_json::json!([]), "{result}");
    }
}

#[test]
fn a_crash_in_a_library_file_of_the_same_name_is_put_on_the_programs_line() {
    needs!("python3");
    let dir = TestDir::new();
    for name in ["decoder.py", "coder.py"] {
        dir.one_test("", "1\n").write(name, "import json\njson.loads('')");
        dir.run(&format!("run {name} -p t")).expect(1, &["at line 2: `json.loads('')`"]);
    }
}

#[test(slow)]
fn an_edit_that_passes_by_undefined_behaviour_is_no_fix() {
    needs!("python3", "gcc");
    let dir = TestDir::new();
    dir.write("in.spec", "n: int(1..9)").write("ref.py", "print(int(input()) + 739)");
    // What lies beyond `first` is the number that is missing.
    let source = "#include <stdio.h>\nvolatile struct { int first[2], beyond, last; } all = {{0, 0},\n739, 0};\n\
        int main() { int n; scanf(\"%d\", &n); volatile int at = 1;\nprintf(\"%d\", n + all.first[at]); }";
    dir.write("a.c", source).run(&format!("stress a.c {STRESS} --fix --fix-time 4s")).expect(1, &["No fix"]);
}

#[test(slow)]
fn an_edit_that_does_not_compile_costs_later_lines_none_of_theirs() {
    needs!("python3", "g++");
    let dir = TestDir::new();
    dir.write("in.spec", "int(0..9), int(0..9)");
    dir.write("ref.py", "a, b = map(int, input().split())\nprint(a + 700 if b >= 4 else a)");
    // After the error in `a = p.last`, GCC skips the declaration of `b`, and objects to each use of it.
    let source = "#include <iostream>\nint main() { std::pair<int, int> p; std::cin >> p.first >> p.second;\n\
        int a = p.first, b = p.second;\nif (b > 4) {\na += 700;\n}\nstd::cout << a; }";
    let found = &dir.write("a.cpp", source).json(&format!("stress a.cpp {STRESS}"))["findings"][0];
    assert_eq!(lines(found)[0], 4, "{found}");
    assert!(found["suspects"][0]["why"].to_string().contains("a small edit here"), "{found}");
}
