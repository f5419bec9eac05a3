//! Warm runtimes must give what cold ones give, or step aside.

use crate::test_dir::{TestDir, has, needs};

const TRIALS: u64 = 40;

/// Searches with a program that should echo its input, and returns the result.
fn search(name: &str, text: &str, flags: &str) -> serde_json::Value {
    let dir = TestDir::new();
    dir.write("in.spec", "int(1..10^9)").write("ref", "#!/bin/sh\ncat").write(name, text);
    dir.json(&format!("stress {name} --reference ref --spec in.spec --trials {TRIALS} --no-suspects {flags}"))
}

fn assert_right_and_warm(name: &str, text: &str, flags: &str) {
    let result = search(name, text, flags);
    assert!(
        result["findings"] == serde_json::json!([]) && result["warnings"] == serde_json::json!([]),
        "{text}\n{result}"
    );
    assert!(result["warm_runs"].as_u64().unwrap() >= TRIALS - 4, "{text}\n{result}");
}

fn java(body: &str) -> String {
    format!(
        "import java.io.*;\nimport java.util.*;\npublic class Main {{ static int total;\npublic static void main(String[] a) throws Exception {{ {body} }} }}"
    )
}

#[test(slow)]
fn a_warm_jvm_copes() {
    needs!("javac");
    for body in [
        "total += new Scanner(System.in).nextInt(); System.out.println(total); System.in.close(); System.out.close();",
        "try { System.out.println(new Scanner(System.in).next()); System.exit(0); } catch (Throwable t) { System.out.println(0); } finally { System.out.println(0); }",
        "new Thread(null, () -> { try { Thread.sleep(5); } catch (Exception e) {} System.out.println(new Scanner(System.in).next()); }, \"\", 1 << 28).start();",
        "try (InputStream in = new FileInputStream(FileDescriptor.in); OutputStream out = new FileOutputStream(FileDescriptor.out)) { in.transferTo(out); }",
        "System.out.println(new Scanner(new File(\"/dev/stdin\")).next());",
    ] {
        assert_right_and_warm("Main.java", &java(body), "");
    }
}

#[test(slow)]
fn a_warm_python_copes() {
    for (_, name) in [("python3", "a.py"), ("pypy3", "a.pypy")].into_iter().filter(|(tool, _)| has(tool)) {
        for text in [
            "import sys\nsys.total = getattr(sys, 'total', 0) + int(input())\nprint(sys.total)\nsys.exit()",
            "import os\nos.write(1, os.read(0, os.fstat(0).st_size))",
            "import threading\nthreading.stack_size(1 << 27)\nthreading.Thread(target=lambda: print(input())).start()",
            "import atexit\nif __name__ == '__main__':\n    atexit.register(print, open(0).read())",
            "out = open(1, 'w')\nout.write(open('/dev/stdin').read())",
            "import os\ntry:\n    os.fork() or os._exit(0)\nexcept OSError:\n    print(input())",
        ] {
            assert_right_and_warm(name, text, "");
        }
    }
}

#[test(slow)]
fn warm_runtimes_work_in_each_tier() {
    needs!("javac", "python3", "kotlinc");
    for tier in TestDir::new().tiers() {
        assert_right_and_warm(
            "Main.java",
            &java("System.out.println(new Scanner(System.in).next());"),
            &format!("--sandbox {tier}"),
        );
        assert_right_and_warm("a.py", "print(input())", &format!("--sandbox {tier}"));
        assert_right_and_warm(
            "a.kt",
            "fun main() { println(readln()); kotlin.system.exitProcess(0) }",
            &format!("--sandbox {tier}"),
        );
    }
}

#[test(slow)]
fn crashes_and_hangs_are_found_warm_and_confirmed_cold() {
    needs!("javac", "python3");
    let java = java(
        "int n = new Scanner(System.in).nextInt(); while (n == 3) {} if (n == 5) System.exit(7); System.out.println(n + 0 / (n - 9));",
    );
    let python = "n = int(input())\nwhile n == 3: pass\nif n == 5: exit(7)\nprint(n + 0 // (n - 9))";
    for (name, text) in [("Main.java", &*java), ("a.py", python)] {
        let result = search(name, text, "--time-limit 1s");
        let found: Vec<_> = result["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| [&finding["verdict"], &finding["input"]])
            .collect();
        assert_eq!(found, [["TLE", "3\n"], ["RE", "5\n"], ["RE", "9\n"]], "{result}");
    }
}

#[test(slow)]
fn what_a_warm_jvm_cannot_do_is_done_cold() {
    needs!("javac");
    for body in [
        "System.out.println(new Scanner(System.in).next()); Runtime.getRuntime().halt(0);",
        "String n = new Scanner(System.in).next(); Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(n)));",
        // State that outlives the class loader makes warm runs wrong, and a cold run says so.
        "System.out.println(new Scanner(System.in).next() + (TimeZone.getDefault().getID().equals(\"Asia/Seoul\") ? 0 : \"\")); TimeZone.setDefault(TimeZone.getTimeZone(\"Asia/Seoul\"));",
    ] {
        let result = search("Main.java", &java(body), "");
        assert_eq!((&result["findings"], &result["trials"]), (&serde_json::json!([]), &TRIALS.into()), "{body}");
    }
}

#[test(slow)]
fn cpp_that_leaves_its_output_to_be_flushed_stays_warm() {
    needs!("g++");
    for header in ["iostream", "bits/stdc++.h"] {
        let dir = TestDir::new();
        let main =
            "int main() { std::ios::sync_with_stdio(false); std::cin.tie(0); int n; std::cin >> n; std::cout << n; }";
        dir.write("in.spec", "int(1..10^9)")
            .write("ref", "#!/bin/sh\ncat")
            .write("a.cpp", format!("#include <{header}>\n{main}"));
        let result = dir.json("stress a.cpp --reference ref --spec in.spec --trials 400");
        assert!(result["warnings"] == serde_json::json!([]) && result["warm_runs"].as_u64() > Some(300), "{result}");
    }
}
