//! Toolchains as people have them today. `.ci/run` installs them, and names their folder in `JUDGE_TEST_TOOLCHAINS`.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use crate::test_dir::{TestDir, needs, skip};

/// The `bin` folder of one of them.
fn installed(name: &str) -> Option<PathBuf> {
    let found = std::env::var_os("JUDGE_TEST_TOOLCHAINS")
        .map(|all| PathBuf::from(all).join(name).join("bin"))
        .filter(|bin| bin.is_dir());
    if found.is_none() {
        skip(&format!("JUDGE_TEST_TOOLCHAINS has no {name}"));
    }
    found
}

fn accepted_in_every_tier(dir: &TestDir, files: &str) {
    dir.one_test("2 3\n", "5\n");
    for tier in dir.tiers() {
        dir.run(&format!("run {files} -p t --sandbox {tier}")).expect(0, &[]);
    }
}

#[test(slow)]
fn java_25_starts_compact_and_instance_programs_cold_and_warm() {
    let (Some(bin), mut dir) = (installed("jdk"), TestDir::new()) else { return };
    dir.prefer(&bin)
        .write("in.spec", "a: int(1..99), b: int(1..99)")
        .write("ref.sh", "#!/bin/sh\nread a b; echo $((a + b))");
    dir.write("Compact.java", "void main() { var v = IO.readln().split(\" \"); IO.println(Integer.parseInt(v[0]) + Integer.parseInt(v[1])); }");
    dir.write("Own.java", "public class Own { int n; void main(String[] a) { var s = new java.util.Scanner(System.in); n += s.nextInt(); System.out.println(n + s.nextInt()); } }");
    accepted_in_every_tier(&dir, "Compact.java Own.java");
    for file in ["Compact.java", "Own.java"] {
        let result = dir
            .run(&format!("stress {file} --reference ref.sh --spec in.spec --trials 60 --json"))
            .expect(0, &[])
            .json();
        assert!(result["warm_runs"].as_u64().unwrap() >= 50 && result["warnings"] == serde_json::json!([]), "{result}");
    }
}

#[test(slow)]
fn a_current_go_compiles_its_library_once_and_no_build_can_change_it() {
    let (Some(bin), mut dir) = (installed("go"), TestDir::with_own_cache()) else { return };
    let program = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n";
    dir.prefer(&bin).write("a.go", program);
    accepted_in_every_tier(&dir, "a.go");
    // With -v, the compiler names each package that it compiles, and a failure shows what it said.
    let probe = r#"[languages.go]
        build = ["/bin/sh", "-c", "for f in $(find $GOCACHE -type l); do (echo >> $f) 2>/dev/null && echo WROTE; done; $0 build -v -o main $1; [ $1 != ./main.go ] || ! grep -q probe $1", "{compiler}", "{main}"]"#;
    dir.write("judge.toml", probe).write("b.go", format!("{program}// probe\n"));
    for tier in dir.tiers() {
        let judged = dir.assert_verdict(&format!("b.go -p t --sandbox {tier}"), "CE");
        assert_eq!(judged["message"], "command-line-arguments");
    }
}

#[test]
fn condas_compilers_find_their_sysroot() {
    let (Some(bin), mut dir) = (installed("cc"), TestDir::new()) else { return };
    dir.prefer(&bin).write(
        "a.c",
        "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }",
    );
    dir.write("b.cpp", "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }");
    accepted_in_every_tier(&dir, "a.c b.cpp");
    accepted_in_every_tier(dir.write("judge.toml", "[languages.cpp]\ncompiler = [\"clang++\"]"), "b.cpp");
}

#[test]
fn a_python_behind_links_finds_its_library_and_so_does_an_environment_made_from_it() {
    let (Some(bin), mut dir) = (installed("python"), TestDir::new()) else { return };
    dir.environment.push(("HOME".into(), dir.path("home").display().to_string()));
    dir.write("home/.local/bin/keep", "").write(
        "a.py",
        "import sys, fractions\nassert sys.version_info >= (3, 12)\nprint(sum(map(int, input().split())))",
    );
    let links = dir.path("home/.local/bin");
    let environment = dir.path("venv");
    symlink(bin.join("python3"), links.join("python3")).unwrap();
    accepted_in_every_tier(dir.prefer(&links), "a.py");
    assert!(
        Command::new(links.join("python3"))
            .args(["-m", "venv", "--without-pip"])
            .arg(&environment)
            .status()
            .unwrap()
            .success()
    );
    accepted_in_every_tier(dir.prefer(&environment.join("bin")), "a.py");
}

#[test]
fn a_version_managers_shims_are_seen_through() {
    needs!("javac", "gcc", "bash");
    let (Some(bin), mut dir) = (installed("jdk"), TestDir::new()) else { return };
    dir.write_script("manager/exec", format!("#!/usr/bin/env bash\nPATH={}:/usr/bin exec \"$@\"\n", bin.display()));
    for tool in ["java", "javac"] {
        dir.write_script(
            &format!("manager/shims/{tool}"),
            format!("#!/usr/bin/env bash\nexec {} {tool} \"$@\"\n", dir.path("manager/exec").display()),
        );
    }
    dir.write_script(
        "manager/shims/gcc",
        format!("#!/usr/bin/env bash\nexec {} /usr/bin/gcc \"$@\"\n", dir.path("manager/exec").display()),
    );
    dir.write("A.java", "void main() { IO.println(5); }")
        .write("a.c", "#include <stdio.h>\nint main(void) { puts(\"5\"); }");
    let shims = dir.path("manager/shims");
    accepted_in_every_tier(dir.prefer(&shims), "A.java a.c");
}
