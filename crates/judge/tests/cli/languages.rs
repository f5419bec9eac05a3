//! Every language, and sources as people really save them.

use crate::test_dir::{TestDir, has, needs, repository};

const JAVA_BODY: &str = "static public void main(String[] a) { java.util.Scanner s = new java.util.Scanner(System.in); System.out.println(s.nextInt() + s.nextInt()); }";
const C_SUM: &str =
    "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const PYTHON_SUM: &str = "print(sum(map(int, input().split())))\n";

fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.one_test("2 3\n", "5\n");
    dir
}

#[test(slow)]
fn every_language_runs_in_both_tiers() {
    let java = format!("class A {{ {JAVA_BODY} }}");
    let programs = [
        ("gcc", "a.c", C_SUM),
        (
            "g++",
            "a.cpp",
            "#include <iostream>\n#include <thread>\nint main() { std::thread([] { int a, b; std::cin >> a >> b; std::cout << a + b; }).join(); }",
        ),
        (
            "rustc",
            "a.rs",
            "fn main() { println!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().map(|w| w.parse::<i32>().unwrap()).sum::<i32>()); }",
        ),
        (
            "go",
            "_a_test.go",
            "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
        ),
        ("javac", "a.java", &java),
        (
            "kotlinc",
            "풀이 (1).kt",
            "package boj.easy\nfun main() = println(readln().split(\" \").sumOf { it.toInt() })",
        ),
        (
            "python3",
            "queue.py",
            "import queue\nqueue.Queue()\nopen('/dev/stdout', 'w').write(str(sum(map(int, open('/dev/stdin').read().split()))))",
        ),
        ("pypy3", "a.pypy", PYTHON_SUM),
        (
            "node",
            "a.js",
            "console.log(require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').reduce((s, w) => s + +w, 0))",
        ),
        (
            "node",
            "module.js",
            "import fs from 'fs'\nconsole.log(fs.readFileSync(0, 'utf8').split(' ').reduce((s, w) => s + +w, 0))",
        ),
        (
            "mcs",
            "a.cs",
            "using System.Linq;\nclass A { static void Main() { System.Console.Write(System.Console.ReadLine().Split().Sum(int.Parse)); } }",
        ),
        ("ruby", "a.rb", "require 'set'\nputs gets.split.sum(&:to_i)"),
        ("awk", "script", "#!/bin/sh\ncat | awk '{ print $1 + $2 }'\n"),
        (
            "python3",
            "wrapped",
            "#!/usr/bin/env python3\nimport subprocess\nsubprocess.run(['expr', *input().replace(' ', ' + ').split()])\n",
        ),
    ];
    for tier in dir().tiers() {
        // A cache of its own, so that the compilers run in this tier too.
        let dir = TestDir::with_own_cache();
        for (_, name, text) in programs.iter().filter(|(tool, ..)| has(tool)) {
            let judged = dir
                .one_test("2 3\n", "5\n")
                .write(name, text)
                .assert_verdict(&format!("'{name}' -p t --sandbox {tier}"), "AC");
            assert_eq!(judged["sandbox"], tier);
        }
    }
}

#[test(slow)]
fn a_java_entry_point_is_found_whatever_things_are_called() {
    needs!("javac");
    let dir = dir();
    for (name, text) in [
        ("백준 16946 (2).java", format!("package 문제.boj;\npublic class 벽부수기 {{ {JAVA_BODY} }}")),
        ("Main.java", format!("public class Helper {{ }}\nclass Solution {{ {JAVA_BODY} }}")),
        ("-x.JAVA", format!("class Outer {{ static class Inner {{ {JAVA_BODY} }} }}")),
    ] {
        dir.write(name, text).assert_verdict(&format!("'./{name}' -p t"), "AC");
    }
    let judged = dir.write("None.java", "class None { void main() {} }").assert_verdict("None.java -p t", "CE");
    assert!(judged["message"].as_str().unwrap().contains("no entry point"));
}

#[test(slow)]
fn kotlin_without_main_has_no_entry_point() {
    needs!("kotlinc");
    dir().write("a.kt", "fun solve() = 5").run("run a.kt -p t").expect(1, &["CE", "no entry point"]);
}

#[test(slow)]
fn sources_compile_in_any_encoding() {
    needs!("javac", "python3", "gcc");
    let dir = dir();
    for (name, text) in [
        ("a.java", format!("// @\nclass A {{ {JAVA_BODY} }}")),
        ("a.py", format!("# -*- coding: cp949 -*-\n# @\nassert len('@') == 2\n{PYTHON_SUM}")),
        ("a.c", format!("// @\n{C_SUM}")),
    ] {
        let windows = text.replace('\n', "\r\n");
        let cp949 = windows.split('@').map(str::as_bytes).collect::<Vec<_>>().join(&b"\xc7\xd1\xb1\xdb"[..]);
        let marked = format!("\u{feff}{}", windows.replace('@', "한글"));
        for bytes in [cp949, marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()] {
            dir.write(name, bytes).assert_verdict(&format!("{name} -p t"), "AC");
        }
    }
}

#[test]
fn a_ready_executable_is_judged_as_it_is() {
    needs!("gcc");
    let dir = dir();
    dir.write("a.c", C_SUM).compile("a.c", "ready");
    assert_eq!(dir.assert_verdict("ready -p t", "AC")["language"], "executable");
}

#[test]
fn a_compile_error_speaks_of_the_authors_file() {
    needs!("gcc", "python3");
    dir().write("풀이.c", "int main(void) {\n  return x;\n}").run("run 풀이.c -p t").expect(1, &["CE", "풀이.c:2:"]);
    dir().write("sol.py", "print(\n").run("run sol.py -p t").expect(1, &["CE", "sol.py", "SyntaxError"]);
}

#[test]
fn a_template_builds_with_its_headers_and_its_owners_flags() {
    needs!("g++");
    let dir = dir();
    dir.write("src/a.cpp", "#include \"near.h\"\n#include \"../up.hpp\"\n#include <lib/far>\n#include <cstdio>\nint main() { printf(\"%d\", NEAR + UP + FAR + OWN); }");
    dir.write("src/near.h", "#define NEAR 1")
        .write("up.hpp", "#define UP 1")
        .write("inc/lib/far", "#include \"deep.h\"")
        .write("inc/lib/deep.h", "#define FAR 1");
    dir.write(".config/judge/judge.toml", "[languages.cpp]\nextra_flags = [\"-DOWN=2\"]");
    dir.assert_verdict("src/a.cpp -p t --include inc", "AC");
    // The cache must notice a change in a header, and in the flags.
    dir.write("inc/lib/deep.h", "#define FAR 2").assert_verdict("src/a.cpp -p t --include inc", "WA");
    dir.write("judge.toml", "include = [\"inc\"]\n[languages.cpp]\nextra_flags = [\"-DOWN=1\"]")
        .assert_verdict("src/a.cpp -p t", "AC");
}

#[test]
fn the_active_python_environment_and_modules_beside_the_source_are_used() {
    needs!("python3");
    let mut dir = dir();
    let mut make = std::process::Command::new("python3");
    make.args(["-m", "venv", "--without-pip", "env"]);
    assert!(dir.prepare(make).status().unwrap().success());
    let packages =
        std::fs::read_dir(dir.path("env/lib")).unwrap().next().unwrap().unwrap().path().join("site-packages");
    std::fs::write(packages.join("installed.py"), "TWO = 2").unwrap();
    dir.write("beside.py", "THREE = 3")
        .write("a.py", "import installed\nfrom beside import THREE\nprint(installed.TWO + THREE)")
        .assert_verdict("a.py -p t", "RE");
    dir.environment
        .push(("PATH".into(), format!("{}:{}", dir.path("env/bin").display(), std::env::var("PATH").unwrap())));
    dir.assert_verdict("a.py -p t", "AC");
}

#[test]
fn a_language_can_be_added_in_judge_toml() {
    needs!("perl");
    let dir = dir();
    dir.write("judge.toml", "[languages.perl]\nextensions = [\"pl\"]\nruntime = [\"perl\"]\nrun = [\"{runtime}\", \"{dir}/{main}\"]\n[rules.standard.perl]\ntime = { times = 2 }");
    assert_eq!(
        dir.write("a.pl", "<> =~ /(.) (.)/; print $1 + $2").assert_verdict("a.pl -p t", "AC")["limits"]["cpu_ms"],
        4000
    );
}

#[test]
fn a_cargo_folder_can_be_the_reference() {
    let dir = TestDir::new();
    dir.write(
        "ref/Cargo.toml",
        "[package]\nname = \"sum\"\nedition = \"2021\"\n[dependencies]\nfive = { path = \"../five\" }",
    )
    .write("ref/src/main.rs", "fn main() { print!(\"{}\", five::FIVE) }");
    dir.write("five/Cargo.toml", "[package]\nname = \"five\"\nedition = \"2021\"")
        .write("five/src/lib.rs", "pub const FIVE: u8 = 5;");
    dir.write("a", "#!/bin/sh\necho 5").assert_verdict("a --reference ref --input /dev/null", "AC");
    dir.write("five/src/lib.rs", "pub const FIVE: u8 = 6;").assert_verdict("a --reference ref --input /dev/null", "WA");
    let sample = repository("testcases/pool/samples/1.in");
    dir.run(&format!("run a --reference {} --input {}", repository("crates/solvers/pool").display(), sample.display()))
        .expect(1, &["expected 15, got 5"]);
}
