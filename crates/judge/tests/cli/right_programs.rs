//! Right programs pass as people really write them. Where the judge cannot tell, there is no grade.

use crate::class::verdicts;
use crate::containment::in_every_box;
use crate::test_dir::{TestDir, hint_codes, needs};

/// A project whose problem `p` has one test, with the answer 2.
fn project(settings: &str) -> TestDir {
    let dir = TestDir::new();
    dir.one_test("", "2\n").write("judge.toml", format!("[problems.p]\ndir = 't'\n{settings}"));
    dir
}

#[test]
fn a_provided_header_is_found_however_it_is_included() {
    needs!("gcc");
    let dir = project("provide = ['course.h', 'lib/more.h']");
    dir.write("t/course.h", "#define ONE 1\n").write("t/lib/more.h", "#define OTHER 1\n");
    for (student, first, second) in [("ann", "<course.h>", "<lib/more.h>"), ("bo", "\"course.h\"", "<more.h>")] {
        let main = "int main(void) { printf(\"%d\", ONE + OTHER); }";
        dir.write(
            &format!("class/{student}.c"),
            format!("#include <stdio.h>\n#include {first}\n#include {second}\n{main}"),
        );
    }
    // A header of the student's does not take the place of the system's.
    dir.write("class/cy/stdio.h", "#error not this one\n").write("class/cy/main.c", dir.read("class/ann.c"));
    for flags in ["", "--include t"] {
        assert_eq!(verdicts(&dir.json(&format!("grade class {flags}"))), ["ann AC", "bo AC", "cy AC"]);
    }
}

#[test(slow)]
fn a_library_among_the_flags_is_linked() {
    needs!("gcc", "g++");
    // glibc keeps this function in a library of its own.
    let body = "#include <stdio.h>\n#include <netdb.h>\n#include <resolv.h>\n\
        int main() { unsigned char two[] = {0, 2}; printf(\"%u\", ns_get16(two)); }";
    let dir = project("");
    dir.write("a.c", body).write("a.cpp", format!("#include <bits/stdc++.h>\n{body}"));
    dir.assert_verdict("a.c", "CE");
    let dir = project("[languages.c]\nextra_flags = ['-lresolv']\n[languages.cpp]\nextra_flags = ['-l', 'resolv']");
    dir.write("a.c", body).write("a.cpp", format!("#include <bits/stdc++.h>\n{body}"));
    dir.run("run a.c a.cpp").expect(0, &[]);
}

#[test]
fn the_large_header_may_be_included_twice() {
    needs!("g++");
    let dir = TestDir::new();
    let include = "#include <bits/stdc++.h>\n";
    dir.one_test("1\n", "2\n").write("a.cpp", format!("{include}{include}int main() {{ std::cout << 2; }}"));
    dir.assert_verdict("a.cpp -p t", "AC");
    dir.write("f.cpp", format!("{include}class Solution {{ public: int twice(int x) {{ return x + x; }} }};"));
    dir.assert_verdict("f.cpp -p t --function 'twice(x: int) -> int'", "AC");
}

#[test]
fn a_loop_that_waits_for_input_beside_a_function_is_passed_over() {
    needs!("python3");
    let dir = TestDir::new();
    dir.one_test("1\n", "2\n");
    for waiting in [
        "while sys.stdin.readline() != 'quit': pass",
        "from sys import stdin\nwhile stdin.buffer.read(1) != b'q': pass\nwhile not list(stdin): pass",
        "input = sys.stdin.readline\nwhile input() != 'quit': pass",
    ] {
        // Once the file is loaded, its input is simply empty.
        let function = "read = sys.stdin.read\ndef twice(x):\n    return x + x + len(read())\n";
        dir.write("a.py", format!("import sys\n{waiting}\n{function}"));
        dir.assert_verdict("a.py -p t --function 'twice(x: int) -> int'", "AC");
    }
}

const FORKING: &str = "#include <stdio.h>\n#include <unistd.h>\n#include <sys/wait.h>\n\
    int main(void) { if (fork() == 0) puts(\"2\"); else wait(0); }";

#[test]
fn a_program_that_needs_a_process_has_no_grade_until_the_setting_is_made() {
    needs!("gcc");
    in_every_box(|dir, sandbox| {
        let run = format!("fork.c -p t {sandbox}");
        dir.one_test("", "2\n").write("fork.c", FORKING).write("judge.toml", "");
        let message = dir.assert_verdict(&run, "JE")["message"].to_string();
        assert!(message.contains("fork") && message.contains("`processes = true` under [languages.c]"), "{message}");
        dir.write("judge.toml", "[languages.c]\nprocesses = true").assert_verdict(&run, "AC");
        let refused = dir.write("judge.toml", "[languages.c]\nprocesses = false").assert_verdict(&run, "WA");
        assert_eq!(hint_codes(&refused), ["refused"]);
    });
}

#[test(slow)]
fn a_pool_of_workers_passes_or_has_no_grade() {
    needs!("python3");
    let pool = |module: &str, kind: &str| {
        format!("from {module} import {kind}\nif __name__ == '__main__':\n    print(sum({kind}(2).map(abs, [1, -1])))")
    };
    in_every_box(|dir, sandbox| {
        dir.one_test("", "2\n").write("threads.py", pool("multiprocessing.pool", "ThreadPool"));
        dir.write("forks.py", pool("concurrent.futures", "ProcessPoolExecutor"));
        let run = |program: &str| format!("{program} -p t {sandbox}");
        dir.write("judge.toml", "").assert_verdict(&run("forks.py"), "JE");
        dir.write("judge.toml", "[languages.python]\nprocesses = true");
        for program in ["threads.py", "forks.py"] {
            if sandbox.contains("landlock") {
                assert!(dir.assert_verdict(&run(program), "JE")["message"].to_string().contains("needs a semaphore"));
            } else {
                dir.assert_verdict(&run(program), "AC");
            }
        }
        dir.write("judge.toml", "[languages.python]\nprocesses = false").assert_verdict(&run("forks.py"), "RE");
    });
}

#[test]
fn a_refusal_that_makes_no_difference_leaves_the_verdict() {
    needs!("gcc", "python3");
    let dir = project("");
    let pausing = |answer: u8| {
        format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ puts(\"{answer}\"); system(\"exit\"); }}")
    };
    dir.write("a.c", pausing(2)).assert_verdict("a.c", "AC");
    dir.write("a.c", pausing(3)).assert_verdict("a.c", "WA");
    dir.write("a.py", "import socket\nsocket.socket()").run("run a.py").expect(1, &["RE", "tried to use the network"]);
}

#[test]
fn a_search_blames_nobody_for_a_refused_process() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("in.spec", "int(1..3)").write("fork.c", FORKING).write("two.sh", "#!/bin/sh\necho 2");
    for programs in ["fork.c --reference two.sh", "two.sh --reference fork.c"] {
        dir.run(&format!("stress {programs} --spec in.spec")).expect(3, &["fork.c needs to start a process"]);
    }
}

#[test(slow)]
fn threads_work_and_one_that_runs_out_of_memory_is_mle() {
    needs!("g++", "javac", "python3");
    let dir = project("");
    let many = "#include <atomic>\n#include <cstdio>\n#include <thread>\n#include <vector>\n\
        int main() { std::atomic<int> n{0}; std::vector<std::thread> all;\n\
        for (int i = 0; i < 100; i++) all.emplace_back([&] { n++; });\n\
        for (auto &one : all) one.join();\nprintf(\"%d\", n / 50); }";
    dir.write("a.cpp", many).assert_verdict("a.cpp", "AC");
    let pool = "from concurrent.futures import ThreadPoolExecutor\nimport threading\nall = threading.Barrier(100)\n\
        print(len(list(ThreadPoolExecutor(100).map(lambda _: all.wait(), range(100)))) // 50)";
    dir.write("a.py", pool).assert_verdict("a.py", "AC");
    let hungry = "class A { public static void main(String[] a) { new Thread(() -> System.out.println(new long[1 << 28].length)).start(); } }";
    dir.write("A.java", hungry).assert_verdict("A.java", "MLE");
    dir.write("a.py", "import threading\nthreading.Thread(target=lambda: [0] * 10**12).start()")
        .assert_verdict("a.py", "MLE");
}

#[test]
fn text_in_no_known_language_is_not_graded_but_a_document_is() {
    let dir = project("");
    for (path, text) in
        [("ann/query.sql", "SELECT 2;"), ("bo/main.newlang", "say 2"), ("cy/essay.txt", "Two."), ("di/empty.xyz", "")]
    {
        dir.write(&format!("class/{path}"), text);
    }
    dir.write("class/ed/a.sh", "#!/bin/sh\necho 2").write("class/ed/project.iml", "<module/>");
    let result = dir.run("grade class --json").expect(3, &[]).json();
    assert_eq!(verdicts(&result), ["ann JE", "bo JE", "cy CE", "di CE", "ed AC"]);
}

#[test]
fn cpp_that_only_an_older_standard_takes_passes_unless_the_standard_was_chosen() {
    needs!("g++");
    let old =
        "#include <iostream>\nchar s[9];\nint main() { int requires = 2; std::cin >> s + 1; std::cout << requires; }";
    project("").write("a.cpp", old).assert_verdict("a.cpp", "AC");
    project("[languages.cpp]\nextra_flags = ['-std=gnu++20']").write("a.cpp", old).assert_verdict("a.cpp", "CE");
}
