//! The search with coverage, fork servers and sanitizers.

use serde_json::{Value, json};

use crate::test_dir::{TestDir, has, needs};

/// Each prints `a`, unless `a - 2b` is a number that stands nowhere in its source.
const RARE_BRANCH: [(&str, &str, &str); 5] = [
    (
        "gcc",
        "a.c",
        "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b);\nvolatile long c = a - b, d = b + 5077 * 613L;\nprintf(\"%ld\\n\", c == d ? 0 : a); }",
    ),
    (
        "g++",
        "a.cpp",
        "#include <iostream>\nint main() { long a, b; std::cin >> a >> b;\nvolatile long c = a - b, d = b + 5077 * 613L;\nstd::cout << (c == d ? 0 : a); }",
    ),
    (
        "rustc",
        "a.rs",
        "fn main() { let t = std::io::read_to_string(std::io::stdin()).unwrap();\n\
         let v: Vec<i64> = t.split_whitespace().map(|x| x.parse().unwrap()).collect();\n\
         let (c, d) = std::hint::black_box((v[0] - v[1], v[1] + 5077 * 613));\nprintln!(\"{}\", if c == d { 0 } else { v[0] }); }",
    ),
    ("python3", "a.py", "a, b = map(int, input().split())\nprint(0 if a - b == b + 5077 * 613 else a)"),
    (
        "javac",
        "Main.java",
        "public class Main { public static void main(String[] s) { java.util.Scanner in = new java.util.Scanner(System.in);\n\
         long a = in.nextLong(), b = in.nextLong();\nSystem.out.println(a - b == b + 5077 * 613 ? 0 : a); } }",
    ),
];

fn pairs() -> TestDir {
    let dir = TestDir::new();
    dir.write("in.spec", "int(1..10^9), int(1..10^9)").write("ref.py", "print(input().split()[0])");
    dir
}

const STRESS: &str = "--reference ref.py --spec in.spec --first --no-suspects";

#[test(slow)]
fn operands_of_comparisons_lead_to_a_rare_branch_in_each_language() {
    needs!("python3", "gcc");
    for (_, name, text) in RARE_BRANCH.into_iter().filter(|(tool, ..)| has(tool)) {
        let result = pairs().write(name, text).json(&format!("stress {name} {STRESS} --trials 4000 --shrink-time 1ms"));
        assert_eq!(result["findings"][0]["actual"].as_str().map(str::trim), Some("0"), "{name}: {result}");
    }
}

#[test]
fn a_counted_search_learns_alike_at_any_width() {
    needs!("python3");
    let (_, name, text) = RARE_BRANCH[3];
    let inputs = [1, 4].map(|jobs| pairs().write(name, text).json(&format!("stress {name} {STRESS} --trials 4000 -j {jobs}"))["findings"][0]["input"].clone());
    assert!(inputs[0].is_string() && inputs[0] == inputs[1], "{inputs:?}");
}

#[test(slow)]
fn a_fork_server_leaves_nothing_of_one_trial_for_the_next_in_each_tier() {
    needs!("g++", "rustc", "python3");
    let cpp = "#include <iostream>\n#include <vector>\nlong total = 0, table[1 << 20];\nstd::vector<long> all;\n\
               int main() { static int calls; long a; std::cin >> a; all.push_back(a); table[777777] += a; total += all[0];\n\
               std::cout << total + table[777777] - a + calls++ << '\\n'; }";
    let rust = "static N: std::sync::Mutex<i64> = std::sync::Mutex::new(0);\nfn main() { let t = std::io::read_to_string(std::io::stdin()).unwrap();\n\
                *N.lock().unwrap() += t.split(' ').next().unwrap().parse::<i64>().unwrap(); println!(\"{}\", N.lock().unwrap()); }";
    for tier in TestDir::new().tiers() {
        for (name, text) in [("a.cpp", cpp), ("a.rs", rust)] {
            let result =
                pairs().write(name, text).json(&format!("stress {name} {STRESS} --trials 400 --sandbox {tier}"));
            assert_eq!([&result["findings"], &result["warnings"]], [&json!([]); 2], "{result}");
            assert!(result["warm_runs"].as_u64().unwrap() > 300, "{name}: {result}");
        }
    }
}

#[test]
fn a_rust_overflow_that_cancels_out_is_listed_without_a_reference() {
    needs!("rustc", "gcc");
    let text = "fn main() { let a: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\nprintln!(\"{}\", a * 4 - a * 3); }";
    let result = TestDir::new()
        .write("a.rs", text)
        .write("in.spec", "int(1..10^9)")
        .json("stress a.rs --spec in.spec --trials 200");
    let found = &result["undefined"][0];
    assert_eq!((&found["line"], &found["what"]), (&2.into(), &"attempt to multiply with overflow".into()), "{result}");
}

#[test]
fn a_filter_and_a_checker_do_not_stall_the_shrinker() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("in.spec", "n: int(1..500)\nints(n, 1..1000)\nrequire external \"even.py\"")
        .write("even.py", "input()\nexit(sum(map(int, input().split())) % 2)")
        .write("check.py", "import sys\nexit(0 if open(sys.argv[2]).read() == open(sys.argv[3]).read() else 1)")
        .write("ref.py", "print(input())")
        .write("a.py", "print(min(int(input()), 4))")
        .write("big.in", format!("300\n{}\n", ["998"; 300].join(" ")));
    let found =
        dir.findings("shrink a.py big.in --reference ref.py --spec in.spec --checker check.py --shrink-time 2m");
    assert_eq!(found[0]["input"], "5\n1 1 1 1 2\n");
}

#[test(slow)]
fn the_values_of_a_hang_shrink() {
    needs!("python3");
    let dir = pairs();
    dir.write("a.py", "a, b = map(int, input().split())\nwhile a > 5000: pass\nprint(a)")
        .write("big.in", "795366 575070055\n");
    let found =
        dir.findings("shrink a.py big.in --reference ref.py --spec in.spec --time-limit 300ms --shrink-time 2m");
    assert_eq!([&found[0]["verdict"], &found[0]["input"]], ["TLE", "5001 1\n"].map(Value::from).each_ref());
}

#[test(slow)]
fn kept_inputs_reach_each_branch_and_are_tests() {
    needs!("python3");
    let dir = pairs();
    dir.write("a.py", "a, b = input().split()\nif int(b) == 31337:\n    b = 0\nprint(a)");
    dir.run(&format!("stress a.py {STRESS} --trials 600 --keep kept")).expect(0, &[]);
    dir.assert_verdict("a.py -p kept", "AC");
    dir.write("b.py", "a, b = input().split()\nprint(0 if b == '31337' else a)").assert_verdict("b.py -p kept", "WA");
}
