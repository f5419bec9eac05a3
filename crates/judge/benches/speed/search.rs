//! How soon a search finds things, against the shell loop that people write.

use crate::bench::{Workbench, bundled, medians, number, report};

pub(crate) const GENERATOR: &str = "#include <cstdio>\n#include <cstdlib>
int main(int, char **v) { srand(atoi(v[1])); int n = 1 + rand() % 10, m = 1 + rand() % 10; printf(\"%d %d\\n\", n, m);
for (; n--; puts(\"\")) for (int x = 0; x < m; x++) putchar('0' + rand() % 2); }";

/// The system's interpreter starts sooner than one behind a version manager, which favours the loop.
const SYSTEM_FIRST: &str = "PATH=/usr/bin:$PATH";

pub(crate) fn trials_a_second(bench: &Workbench) {
    let small = |source: String| source.replace("1002", "12").replace("1003", "13");
    bench.write("gen.cpp", GENERATOR).write("ref.cpp", small(bundled("walls/submissions/AC/regions.cpp")));
    bench.write("sol.cpp", small(bundled("walls/submissions/AC/regions.cpp")) + "// the candidate\n");
    bench
        .write("sol.py", bundled("walls/submissions/AC/regions.py"))
        .write("Recursive.java", bundled("walls/submissions/AC/Recursive.java"));
    bench.write("small.spec", "n: int(1..10), m: int(1..10)\ngrid(n, m, \"01\")");
    bench.shell("for p in gen ref sol; do g++ -O2 -o $p $p.cpp; done; javac Recursive.java");
    for (language, file, run, rounds, target) in [
        ("C++", "sol.cpp", "./sol", 200, 30.0),
        ("Python", "sol.py", "python3 sol.py", 60, 40.0),
        ("Java", "Recursive.java", "java Recursive", 25, 80.0),
    ] {
        let script = format!(
            "for i in $(seq ROUNDS); do ./gen $i > in; ./ref < in > want; {run} < in > got; diff -q want got || exit 1; done"
        );
        let looping =
            |rounds: u32| bench.shell(&format!("{SYSTEM_FIRST}; {}", script.replace("ROUNDS", &rounds.to_string())));
        let [ratio, ours, theirs] = medians(3, || {
            let result = bench
                .judge_after(SYSTEM_FIRST, &format!("stress {file} --reference ref.cpp --spec small.spec --time 5s"));
            assert_eq!(result["findings"], serde_json::json!([]));
            let ours = number(&result["trials"]) * 1000.0 / number(&result["search_ms"]);
            let theirs = f64::from(rounds) / (looping(rounds) - looping(0));
            [ours / theirs, ours, theirs]
        });
        report(
            language,
            format!("{ratio:.1}× the loop ({ours:.0} trials a second against {theirs:.0})"),
            &format!("at least {target}×"),
            ratio >= target,
        );
    }
}

pub(crate) fn first_finding(bench: &Workbench) {
    bench
        .write("LastGroupDedup.java", bundled("walls/submissions/RE/LastGroupDedup.java"))
        .write("tiny.in", "2 3\n010\n001\n")
        .shell("javac LastGroupDedup.java");
    let [found, cold] = medians(7, || {
        let finding = bench.judge("stress LastGroupDedup.java -p walls --no-suspects")["findings"][0].clone();
        assert_eq!(finding["input"], "2 3\n010\n001\n");
        [
            number(&finding["confirmed_after_ms"]),
            1000.0 * bench.shell("for i in $(seq 10); do java LastGroupDedup < tiny.in; done"),
        ]
    });
    let figure = format!("{:.1} cold starts ({found:.0} ms; ten take {cold:.0} ms)", found / cold * 10.0);
    report("the Java dedup bug, found, shrunk and confirmed", figure, "under 10", found < cold);
}

pub(crate) fn precompiled_header(bench: &Workbench) {
    let mut count = 0;
    let mut ours = || {
        count += 1;
        bench
            .write("next.cpp", format!("{}// {count}\n", bundled("walls/submissions/AC/regions.cpp")))
            .write("tiny.in", "1 1\n0\n")
            .shell("exec judge run next.cpp --input tiny.in")
    };
    ours();
    let [ours, plain] = medians(5, || [ours(), bench.shell("g++ -std=gnu++20 -O2 -o next next.cpp")]);
    let figure = format!("{:.1}× as fast ({ours:.2} s for a whole `judge run`, against {plain:.2} s)", plain / ours);
    report("a second program with bits/stdc++.h", figure, "at least 3×", plain / ours >= 3.0);
}
