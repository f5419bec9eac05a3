//! What a learner waits for who has only a validator: from the command to the first finding, and the trials a second.

use crate::bench::{Workbench, bundled, medians, number, report, seconds};
use crate::search::GENERATOR;

const VALIDATOR: &str = "#include \"testlib.h\"
int main(int argc, char **argv) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, SIDE, \"n\");
    inf.readSpace();
    int m = inf.readInt(1, SIDE, \"m\");
    inf.readEoln();
    for (int row = 0; row < n; row++) inf.readLine(format(\"[01]{%d}\", m), \"row\");
    inf.readEof();
}";

/// It builds what it runs, and stops at the first difference, which it does not shrink.
const LOOP: &str = "for i in $(seq 100000); do ./gen $i > in; ./ref < in > want; ./wrong < in > got; cmp -s want got || exit 0; done; exit 1";

fn to_the_first_finding(bench: &Workbench) {
    let right = bundled("walls/submissions/AC/regions.cpp");
    bench.write("gen.cpp", GENERATOR).write("ref.cpp", &right).write("v.cpp", VALIDATOR.replace("SIDE", "1000"));
    let mut edits = 0;
    let mut wait = |emptying: &str, loop_builds: &str| {
        edits += 1;
        bench.write("wrong.cpp", format!("{}// {edits}\n", right.replace("% 10", "% 11"))).shell(emptying);
        let ours = seconds(|| {
            let result = bench.judge("stress wrong.cpp --validator v.cpp --reference ref.cpp --first --no-suspects");
            assert_eq!(result["findings"][0]["verdict"], "WA");
        });
        [ours, bench.shell(&format!("for p in {loop_builds}; do g++ -O2 -o $p $p.cpp; done; {LOOP}"))]
    };
    for (when, emptying, loop_builds, target) in
        [("on an empty cache", "rm -rf cache", "gen ref wrong", 5.0), ("after an edit", "true", "wrong", 1.0)]
    {
        let [ours, theirs] = medians(3, || wait(emptying, loop_builds));
        let figure = format!("{:.1}× the loop's time ({ours:.1} s against {theirs:.1} s)", ours / theirs);
        report(
            &format!("from the command to a shrunk finding, {when}"),
            figure,
            &format!("under {target}×"),
            ours < target * theirs,
        );
    }
}

pub(crate) fn against_a_loop_and_a_spec(bench: &Workbench) {
    to_the_first_finding(bench);
    let small = bundled("walls/submissions/AC/regions.cpp").replace("1002", "12").replace("1003", "13");
    bench
        .write("ref.cpp", &small)
        .write("sol.cpp", small + "// the candidate\n")
        .write("v.cpp", VALIDATOR.replace("SIDE", "10"));
    bench.write("small.spec", "n: int(1..10), m: int(1..10)\ngrid(n, m, \"01\")");
    let rate = |source: &str| {
        let result = bench.judge(&format!("stress sol.cpp --reference ref.cpp {source} --time 5s"));
        assert_eq!(result["findings"], serde_json::json!([]));
        number(&result["trials"]) * 1000.0 / number(&result["search_ms"])
    };
    let [drawn, specified] = medians(3, || [rate("--validator v.cpp"), rate("--spec small.spec")]);
    let figure = format!("{:.2}× a spec's ({drawn:.0} a second against {specified:.0})", drawn / specified);
    report("trials from a validator", figure, "at least 0.5×", drawn >= specified / 2.0);
}
