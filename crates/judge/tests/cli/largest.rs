//! The largest inputs are tried early, and a search that did not get to them says so.

use crate::test_dir::{TestDir, needs};

const ARRAY: &str = "n: int(1..20000)\nints(n, 1..10^6)";
const COUNTING: &str = "#!/bin/sh\nread n; echo $n";

#[test(slow)]
fn a_slow_reference_or_filter_does_not_keep_them_from_being_tried() {
    // It fails only on the lowest numbers at full size, which is the third shape.
    let program = "#!/bin/sh\nread n; [ $n = 20000 ] && ! grep -q '[02-9]' && exit 1\necho $n";
    let slow = "#!/bin/sh\nread n; [ $n -gt 9000 ] && sleep 2\necho $n";
    for (filter, reference) in [("", "slow.sh"), ("require external \"slow.sh\"", "ref.sh")] {
        let dir = TestDir::new();
        dir.write("a.sh", program).write("ref.sh", COUNTING).write("slow.sh", slow);
        dir.write("in.spec", format!("{ARRAY}\n{filter}"));
        let search = format!("stress a.sh --reference {reference} --spec in.spec --first --time 3m --shrink-time 1ms");
        let finding = dir.findings(&search).remove(0);
        assert!(finding["verdict"] == "RE" && finding["size"] == "an input with n = 20000", "{}", finding["size"]);
    }
}

#[test]
fn a_search_that_did_not_reach_them_does_not_say_no_failure() {
    let dir = TestDir::new();
    dir.write("in.spec", ARRAY).write("a.sh", COUNTING).write("ref.sh", COUNTING);
    let search = "stress a.sh --reference ref.sh --spec in.spec --trials";
    let said = dir.run(&format!("{search} 50"));
    assert!(
        !said.expect(0, &["Not finished", "2 of the 17 largest inputs", "more --trials"]).out.contains("No failure")
    );
    assert!(dir.json(&format!("{search} 50"))["incomplete"].is_string());
    dir.run(&format!("{search} 200")).expect(0, &["No failure"]);
    dir.write("in.spec", format!("{ARRAY}\nrequire external \"few.sh\""))
        .write("few.sh", "#!/bin/sh\nread n; [ $n -lt 99 ]");
    dir.run(&format!("{search} 200")).expect(0, &["Not finished", "The largest input that the filter accepted"]);
}

#[test(slow)]
fn a_program_that_is_slow_only_on_a_twisted_shape_is_found() {
    needs!("gcc");
    // It subtracts where it should divide: slow only if the amounts are large and the step is small.
    let steps = |count: &str| {
        format!(
            "#include <stdio.h>\nint a[200000];\nint main(void) {{ int n, step; long long total = 0; scanf(\"%d\", &n);\n\
             for (int i = 0; i < n; i++) scanf(\"%d\", a + i);\nscanf(\"%d\", &step);\n\
             for (int i = 0; i < n; i++) {count}\nprintf(\"%lld\", total); }}"
        )
    };
    let dir = TestDir::new();
    dir.write("in.spec", "n: int(1..200000)\nints(n, 1..10^5)\nint(1..10^5)");
    dir.write("a.c", steps("for (volatile int left = a[i]; left >= step; left -= step) total++;"));
    dir.write("ref.c", steps("total += a[i] / step;"));
    let search = "stress a.c --reference ref.c --spec in.spec --first --time 3m --time-limit 500ms --shrink-time 1ms";
    assert_eq!(dir.findings(search)[0]["verdict"], "TLE");
}

#[test(slow)]
fn a_loss_of_precision_that_needs_huge_and_tiny_numbers_together_is_found() {
    needs!("g++");
    let on_line = |kind: &str, test: &str| {
        format!(
            "#include <cmath>\n#include <iostream>\nint main() {{ std::ios::sync_with_stdio(false); {kind} a, b, c, d, x, y;\n\
             std::cin >> a >> b >> c >> d >> x >> y; std::cout << ({test}); }}"
        )
    };
    let dir = TestDir::new();
    let number = "int(-10^6..10^6)";
    dir.write("in.spec", format!("a: {number}, {number}, c: {number}, {number}\n{number}, {number}\nrequire a != c"));
    dir.write("a.cpp", on_line("double", "std::abs((d - b) / (c - a) * (x - a) + b - y) < 1e-10"));
    dir.write("ref.cpp", on_line("long long", "(c - a) * (y - b) == (d - b) * (x - a)"));
    for seed in 1..=3 {
        let result = dir.json(&format!(
            "stress a.cpp --reference ref.cpp --spec in.spec --first --no-suspects --trials 20000 --seed {seed}"
        ));
        assert!(result["findings"][0]["verdict"] == "WA" && result["warnings"] == serde_json::json!([]), "{result}");
    }
}
