//! Grading a class: against the shell loop that teachers write, and as the class grows.

use crate::bench::{Workbench, bundled, number, report};

/// Writes `count` different C++ solutions of `walls` under `folder`, and its suite under `walls/`.
pub(crate) fn cpp_class(bench: &Workbench, folder: &str, count: usize) {
    let source = bundled("walls/submissions/AC/regions.cpp");
    assert!(source.contains("bits/stdc++.h"));
    for student in 0..count {
        bench.write(&format!("{folder}/s{student}.cpp"), format!("{source}\nint student_{student} = {student};\n"));
    }
    bench.shell("judge gen -p walls --max n=300,m=300 --count 20 --out walls");
}

pub(crate) fn against_a_loop(bench: &Workbench) {
    cpp_class(bench, "class", 100);
    let looped = bench.shell(
        "for s in class/*.cpp; do g++ -std=gnu++20 -O2 -o sol $s || exit 1; for t in walls/*.in; do ./sol < $t > got; diff -q got ${t%.in}.ans || exit 1; done; done",
    );
    let grade = "JUDGE_CACHE_DIR=$PWD/empty-cache judge grade class -p walls/ --no-search | grep '100 accepted'";
    let [first, second] = [(); 2].map(|()| bench.shell(grade));
    let figure = format!("{:.1}× as fast ({first:.1} s against {looped:.1} s)", looped / first);
    report("100 C++ submissions on 20 tests, from an empty cache", figure, "at least 4×", looped / first >= 4.0);
    report(
        "a second run",
        format!("{:.2}% of the first ({second:.2} s)", 100.0 * second / first),
        "under 2%",
        second < first * 0.02,
    );
}

/// Sorts the table once the page is up, and leaves the times in the title.
const TIMER: &str = "<script>document.body.offsetHeight; const opened = performance.now();
document.querySelectorAll('#students th button')[1].click(); document.body.offsetHeight;
document.title = `${Math.round(opened)} ${Math.round(performance.now() - opened)}`;</script>";

pub(crate) fn growth(bench: &Workbench) {
    for test in 0..40 {
        bench
            .write(&format!("echo/{test}.in"), format!("{test}\n"))
            .write(&format!("echo/{test}.ans"), format!("{test}\n"));
    }
    let [(small, _), (large, memory)] = [200, 2000].map(|count| {
        for student in 0..count {
            let padding = format!("# a line of student {student}'s program\n").repeat(60);
            bench.write(
                &format!("c{count}/s{student}.sh"),
                format!("#!/bin/sh\nread n; echo $((n > {} ? 0 : n))\n{padding}", student % 60),
            );
        }
        bench.peak_of(&format!("grade c{count} -p echo --out g{count}"))
    });
    report(
        "ten times the students",
        format!("{:.1}× the time ({small:.1} s and {large:.1} s)", large / small),
        "about 10×",
        large / small < 12.0,
    );
    report(
        "the judge's memory for 2,000 students on 40 tests",
        format!("{memory:.0} MB"),
        "under 300 MB",
        memory < 300.0,
    );
    bench.write("timer", TIMER).shell(
        "cat g2000/report.html timer > timed.html; chromium --headless --disable-gpu --disable-background-networking --disable-component-update $([ $UID = 0 ] && echo --no-sandbox) --user-data-dir=profile --dump-dom timed.html | grep -o '<title>[0-9 ]*' | tr -dc '0-9 ' | sed 's/ /,/; s/.*/[&]/' > times",
    );
    let times: serde_json::Value =
        serde_json::from_slice(&std::fs::read(bench.path("times")).expect("the times")).expect("Chromium");
    let opened = number(&times[0]);
    let sorted = number(&times[1]);
    report(
        "their report in Chromium",
        format!("opens in {opened} ms and sorts in {sorted} ms"),
        "under 1 s and 0.2 s",
        opened < 1000.0 && sorted < 200.0,
    );
}
