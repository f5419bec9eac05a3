//! Whether the figures and the verdicts are true.

use serde_json::Value;

use crate::bench::{TIERS, Workbench, medians, number, report};

/// Touches some megabytes, spins until its own clock shows some milliseconds, and does some fixed work.
const KNOWN: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>
int main(void) { long megabytes, milliseconds, steps; scanf(\"%ld %ld %ld\", &megabytes, &milliseconds, &steps);
volatile char *m = malloc((megabytes << 20) + 1); for (long at = 0; at < megabytes << 20; at += 4096) m[at] = 1;
while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000)) for (volatile int i = 0; i < 9999; i++) {}
unsigned long x = 1; while (steps--) x = x * x + 12345; return x == 42; }";
const LIMIT_MS: f64 = 300.0;

fn tests(bench: &Workbench, inputs: &[String], flags: &str) -> Vec<Value> {
    bench.write("known.c", KNOWN).shell("rm -rf known");
    for (number, input) in inputs.iter().enumerate() {
        bench.write(&format!("known/{number}.in"), input).write(&format!("known/{number}.ans"), "");
    }
    bench.judge(&format!("run known.c -p known {flags}"))["submissions"][0]["tests"]
        .as_array()
        .cloned()
        .unwrap_or_default()
}

/// The largest error, and whether each is within `absolute` or `relative`.
fn errors(known: &[f64], reported: impl Iterator<Item = f64>, absolute: f64, relative: f64) -> (f64, bool) {
    let error = |(largest, within): (f64, bool), (known, reported): (&f64, f64)| {
        let error = (reported - known).abs();
        (largest.max(error), within && error <= absolute.max(relative * known))
    };
    known.iter().zip(reported).fold((0.0, true), error)
}

pub(crate) fn figures(bench: &Workbench) {
    for tier in TIERS {
        let flags = format!("--sandbox {tier} --memory-limit 1GB");
        let sizes = [1.0, 8.0, 64.0, 200.0, 800.0];
        let times = [5.0, 20.0, 100.0, 500.0, 1500.0];
        let results = tests(bench, &sizes.map(|size| format!("{size} 0 0")), &flags);
        let (error, met) = errors(&sizes, results.iter().map(|test| number(&test["memory_kib"]) / 1024.0), 2.0, 0.03);
        report(
            &format!("memory from 1 to 800 MB, {tier}"),
            format!("off by {error:.1} MB at most"),
            "within 2 MB or 3%",
            met,
        );
        let results = tests(bench, &times.map(|time| format!("0 {time} 0")), &flags);
        let (error, met) = errors(&times, results.iter().map(|test| number(&test["cpu_ms"])), 5.0, 0.05);
        report(
            &format!("CPU time from 5 to 1,500 ms, {tier}"),
            format!("off by {error:.1} ms at most"),
            "within 5 ms or 5%",
            met,
        );
    }
}

pub(crate) fn fairness(bench: &Workbench) {
    const STEPS: f64 = 2e8;
    let [alone] = medians(5, || [number(&tests(bench, &[format!("0 0 {STEPS}")], "-j 1")[0]["cpu_ms"])]);
    for (share, wanted) in [(0.7, 100), (1.5, 0)] {
        let input = format!("0 0 {}", (STEPS * share * LIMIT_MS / alone).round());
        let results = tests(bench, &vec![input; 100], &format!("-j 8 --time-limit {LIMIT_MS}ms"));
        let count = |key: &str, value: Value| results.iter().filter(|test| test[key] == value).count();
        let accepted = count("verdict", "AC".into());
        let again = count("borderline", true.into());
        let what = format!("fixed work at {:.0}% of the limit, -j 8", share * 100.0);
        report(
            &what,
            format!("{accepted} of 100 accepted, {again} run again"),
            &wanted.to_string(),
            accepted == wanted,
        );
    }
}
