//! `stress` and `shrink`.

use serde_json::Value;

use crate::test_dir::{TestDir, bundled, hint_codes, needs};

const ARRAY: &str = "n: int(1..1000)\na: ints(n, 1..1000)";

/// A C program that reads the array, and has `sum` and `n` for its last statements.
fn summing(ending: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <sys/random.h>\n#include <time.h>\nint main(void) {{ int n, x, sum = 0; scanf(\"%d\", &n);\nfor (int i = 0; i < n; i++) scanf(\"%d\", &x), sum += x;\n{ending};\nprintf(\"%d\\n\", sum); }}"
    )
}

fn dir(candidate: &str, reference: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("in.spec", ARRAY).write("a.c", summing(candidate)).write("ref.c", summing(reference));
    dir
}

const STRESS: &str = "stress a.c --reference ref.c --spec in.spec";

fn summary(findings: &[Value]) -> Vec<String> {
    findings
        .iter()
        .map(|finding| {
            format!(
                "{} {}",
                finding["verdict"].as_str().unwrap(),
                finding["input"].as_str().unwrap().trim().replace('\n', "/")
            )
        })
        .collect()
}

#[test(slow)]
fn each_kind_of_failure_is_reported_once_and_alike_at_any_width() {
    needs!("gcc");
    let dir = dir("if (n == 5) abort(); if (n == 7) *(volatile int *)0 = 1; if (sum > 2500) sum++", "");
    let [one, many] = [1, 5].map(|jobs| summary(&dir.findings(&format!("{STRESS} --trials 600 --seed 9 -j {jobs}"))));
    assert_eq!(one, many);
    assert!(
        one.len() == 3
            && one[0].starts_with("WA 3/")
            && one.contains(&"RE 5/1 1 1 1 1".into())
            && one.contains(&"RE 7/1 1 1 1 1 1 1".into()),
        "{one:?}"
    );
    assert_eq!(
        std::fs::read_dir(dir.path("counterexamples/a")).unwrap().count(),
        6,
        "an equal finding is not saved twice"
    );
}

#[test]
fn a_right_program_gets_what_was_covered() {
    needs!("gcc");
    let said = TestDir::new().run(&format!("stress {} -p pool --trials 800", bundled("pool/AC/drain.c")));
    said.expect(0, &["No failure in every input up to 2 cells, and", "larger ones", "800 trials"]);
    let dir = dir("", "");
    dir.run(&format!("{STRESS} --max n=3,a=2")).expect(0, &["every legal input"]);
}

#[test(slow)]
fn bugs_that_need_a_full_row_or_many_regions_are_found() {
    needs!("g++");
    let dir = TestDir::new();
    let right = std::fs::read_to_string(bundled("walls/AC/regions.cpp")).unwrap();
    let narrow = dir
        .write("narrow.cpp", right.replace("out += '\\n';", "out += m < 1000 ? \"\\n\" : \"0\\n\";"))
        .findings("stress narrow.cpp -p walls --trials 500 --first");
    assert!(narrow[0]["input"].as_str().unwrap().starts_with("1 1000\n"));
    let few = dir
        .write("few.cpp", right.replace("size[id]++;", "size[id] += id < 300;"))
        .findings("stress few.cpp -p walls --trials 500 --first --shrink-time 1s");
    assert!(few[0]["verdict"] == "WA" && few[0]["advice"].as_str().unwrap().contains("--max"));
}

#[test(slow)]
fn a_brute_force_has_a_ceiling_above_which_crashes_are_still_found() {
    needs!("gcc");
    for limit in ["if (n > 50) abort()", "while (n > 50) {}"] {
        let result = dir("if (n > 400) abort()", limit).json(&format!("{STRESS} --trials 700"));
        assert!(result["reference_ceiling"].as_str().unwrap().contains("only crashes and limits"), "{result}");
        let finding = &result["findings"][0];
        assert!(finding["verdict"] == "RE" && finding["input"].as_str().unwrap().starts_with("401\n"), "{result}");
    }
}

#[test(slow)]
fn a_right_program_is_not_blamed_where_the_reference_cannot_be_trusted() {
    needs!("gcc");
    // The first is too slow from 20 on, and quick but wrong from 32 on. The second overruns an array in silence.
    for brute in [
        "while (n >= 20 && n < 32) {} sum += n >= 32",
        "static volatile int a[16], spare[999]; a[n - 1] = 1; sum += n > 16",
    ] {
        let result = dir("", brute).json(&format!("{STRESS} --first --trials 600"));
        assert!(result["findings"] == serde_json::json!([]) && result["reference_ceiling"].is_string(), "{result}");
    }
}

#[test]
fn no_more_is_claimed_of_a_large_number_than_was_tried() {
    let dir = TestDir::new();
    dir.write("in.spec", "n: int(1..10^18)").write("a", "#!/bin/sh\nread n\n[ $n -lt 99999 ]");
    dir.run("stress a --spec in.spec --first").expect(1, &["on an input with n = 99999. No input with fewer values"]);
}

#[test]
fn a_reference_that_crashes_on_small_inputs_is_a_judge_error() {
    needs!("gcc");
    dir("", "abort()").run(STRESS).expect(3, &["the reference ref.c fails", "The input:\n1\n1"]);
    dir("", "if (n == 2 && sum == 5) abort()").run(STRESS).expect(3, &["the reference ref.c fails", "The input:\n2\n"]);
}

#[test]
fn a_generator_is_shrunk_only_with_a_spec() {
    needs!("gcc");
    let dir = dir("sum += n > 2", "");
    dir.write("gen", "#!/bin/sh\nn=$(($1 % 7 + 5)); echo $n; seq -s ' ' $n");
    let alone = dir.findings("stress a.c --reference ref.c --generator gen --trials 20");
    assert!(
        summary(&alone) == ["WA 5/1 2 3 4 5"]
            && alone[0]["minimal"] == "no"
            && alone[0]["advice"].as_str().unwrap().contains("spec"),
        "{alone:?}"
    );
    assert_eq!(summary(&dir.findings(&format!("{STRESS} --generator gen --first"))), ["WA 3/1 1 1"]);
    dir.write("gen", "#!/bin/sh\necho 1; echo 0")
        .run(&format!("{STRESS} --generator gen"))
        .expect(3, &["made an illegal input", "0 is outside 1..1000"]);
    dir.run("stress a.c --reference ref.c --generator gen").expect(0, &["ignores its seed"]);
}

#[test]
fn shrink_makes_a_known_failure_small() {
    needs!("gcc");
    let dir = dir("sum += n > 1 && x == 77", "");
    dir.write("big.in", format!("\u{feff}200\r\n{}77\r\n", "345 ".repeat(199)))
        .write("fine.in", "1\n5\n")
        .write("illegal.in", "2\n5\n");
    assert_eq!(summary(&dir.findings("shrink a.c big.in --reference ref.c --spec in.spec")), ["WA 2/1 77"]);
    dir.run("shrink a.c fine.in --reference ref.c --spec in.spec").expect(0, &["does not fail on fine.in"]);
    dir.run("shrink a.c illegal.in --reference ref.c --spec in.spec").expect(2, &["illegal.in:2:2"]);
}

#[test]
fn output_that_changes_from_run_to_run_is_reported_as_that() {
    needs!("gcc");
    let findings = dir("getrandom(&sum, sizeof sum, 0)", "").findings(&format!("{STRESS} --trials 50"));
    assert_eq!(
        (findings.len(), hint_codes(&findings[0]), &findings[0]["minimal"]),
        (1, vec!["unstable"], &"no".into())
    );
}

#[test]
fn a_slow_references_answers_are_kept_for_the_next_search() {
    needs!("gcc");
    let dir = TestDir::with_own_cache();
    // With no sandbox, the reference can leave a mark for each time that it is run.
    let marks = dir.write("marks", "").path("marks");
    let slow = format!("while (clock() < CLOCKS_PER_SEC / 10) {{}} fputc('x', fopen(\"{}\", \"a\"))", marks.display());
    dir.write("in.spec", ARRAY).write("a.c", summing("")).write("ref.c", summing(&slow));
    let runs = [(); 2].map(|()| {
        dir.write("marks", "").run(&format!("{STRESS} --trials 6 -j 1 --sandbox none")).expect(0, &[]);
        dir.read("marks").len()
    });
    assert_eq!(runs, [6, 1], "the first run shows that it is slow");
}

#[test(slow)]
fn a_program_that_always_hangs_is_reported_after_a_few_tries() {
    needs!("gcc");
    let result = dir("for (;;) {}", "").json(&format!("{STRESS} --time-limit 500ms"));
    assert!(
        summary(result["findings"].as_array().unwrap()) == ["TLE 1/1"] && result["trials"].as_u64().unwrap() < 10,
        "{result}"
    );
}

#[test(slow)]
fn the_search_alone_finds_slow_and_hungry_inputs() {
    needs!("javac", "g++");
    let dir = TestDir::new();
    for (problem, program, verdict, hint, limit) in [
        ("pool", "MLE/Garbage.java", "MLE", "garbage", "128MB"),
        ("walls", "TLE/table_per_region.cpp", "TLE", "slow-shape", "512MB"),
    ] {
        let program = bundled(&format!("{problem}/{program}"));
        let spec = crate::test_dir::repository(&format!("testcases/{problem}/input.spec"));
        // The long time only bounds a failure: the search stops at its first finding.
        let flags = format!(
            "--reference builtin:{problem} --spec {} --rules baekjoon --memory-limit {limit} --first --time 2m",
            spec.display()
        );
        let finding = dir.findings(&format!("stress {program} {flags}")).remove(0);
        assert_eq!((&finding["verdict"], hint_codes(&finding)), (&verdict.into(), vec![hint]), "{}", finding["hints"]);
    }
}

#[test]
fn maximize_reports_the_worst_input() {
    needs!("gcc");
    let result = dir("volatile char *m = malloc(sum * 40L); for (long i = 0; i < sum * 40L; i += 999) m[i] = 1", "")
        .json(&format!("{STRESS} --maximize memory --trials 150"));
    let total: u32 = result["worst"]["input"]
        .as_str()
        .unwrap()
        .split_whitespace()
        .skip(1)
        .map(|word| word.parse::<u32>().unwrap())
        .sum();
    assert!(total > 950_000 && result["worst"]["memory_kib"].as_u64().unwrap() > 35_000, "{total}");
}

#[test]
fn slow_trials_of_large_numbers_leave_time_for_the_smallest() {
    let dir = TestDir::new();
    let program = |last: &str| format!("#!/bin/sh\nread a b\n[ $((a + b)) -gt 200 ] && sleep 0.4\n{last}\n");
    dir.write("in.spec", "int(1..10^12), int(1..10^12)").write("right.sh", program("echo 1"));
    dir.write("wrong.sh", program("[ $((a * 1000 + b)) = 2047 ] && echo 2 || echo 1"));
    // If slow and quick trials took turns, over a thousand slow ones would come first, and no machine would be in time.
    let findings = dir.findings("stress wrong.sh --reference right.sh --spec in.spec --first --time 5m -j 1");
    assert_eq!(findings[0]["input"], "2 47\n");
}

#[test(slow)]
fn a_count_that_overflows_only_on_a_coincidence_at_full_size_is_found() {
    needs!("g++");
    let counting = |kind: &str| {
        format!(
            "#include <cstdio>\n#include <map>\nint main() {{ int n, k, x; {kind} pairs = 0; std::map<int, int> seen; scanf(\"%d %d\", &n, &k);\n\
             while (n--) scanf(\"%d\", &x), pairs += seen[k - x], seen[x]++;\nprintf(\"%lld\\n\", (long long)pairs); }}"
        )
    };
    let dir = TestDir::new();
    dir.write("in.spec", "n: int(1..200000), k: int(1..10^9)\nints(n, 1..10^9)");
    dir.write("a.cpp", counting("int")).write("ref.cpp", counting("long long"));
    let search = "stress a.cpp --reference ref.cpp --spec in.spec --first --time 4m --shrink-time 100ms";
    let found = dir.findings(search).remove(0);
    assert!(found["expected"].as_str().unwrap().trim().parse::<i64>().unwrap() > i32::MAX.into(), "{found}");
}

#[test]
fn no_failure_says_what_narrowed_it() {
    let dir = TestDir::new();
    dir.write("in.spec", "n: int(1..1000)")
        .write("a.sh", crate::class::right_up_to(5))
        .write("ref.sh", crate::class::RIGHT);
    let search = "stress a.sh --spec in.spec --reference";
    dir.run(&format!("{search} ref.sh --max n=3")).expect(0, &["every legal input within --max n=3."]);
    dir.run(&format!("{search} ./a.sh --trials 1")).expect(0, &["its own reference", "1 trial "]);
    dir.run(&format!("{search} ref.sh --first --no-suspects")).expect(1, &["The expected output is that of ref.sh."]);
    for start in ["", "-j 1"] {
        dir.run(&format!("{start} stress a.sh ref.sh")).expect(2, &["given with --reference"]);
    }
    crate::class::echo_project(&dir, "aliases = ['1000']");
    dir.run("run a.sh --reference ref.sh").expect(0, &["the problem is taken to be `echo`"]);
    let by_alias = dir.write("boj_1000.sh", crate::class::RIGHT).run("run boj_1000.sh --reference ref.sh");
    assert!(!by_alias.expect(0, &[]).err.contains("is taken to be"));
}
