//! Generating and validating, against `wc -w` on the same file.

use crate::bench::{Workbench, medians, report, seconds};

pub(crate) fn throughput(bench: &Workbench) {
    let layouts = [
        ("on one line", "n: int(COUNT)\nints(n, 1..10^9)"),
        ("two to a line", "n: int(COUNT / 2)\nrepeat n {\nint(1..10^9), int(1..10^9)\n}"),
    ];
    for (layout, source) in layouts {
        let [small, large] = ["10^6", "10^7"].map(|count| {
            let source = source.replace("COUNT", count);
            let spec = judge_testgen::Spec::parse(&source, &[]).expect("a spec");
            bench.write("numbers.spec", source);
            let generate = || {
                bench.write(
                    "numbers.in",
                    spec.write(&spec.generate(&spec.space().shape_recipe(1, 0)).expect("an input")),
                );
            };
            medians(5, || {
                [
                    seconds(generate),
                    bench.shell("exec judge validate numbers.in --spec numbers.spec"),
                    bench.shell("exec wc -w numbers.in"),
                ]
            })
        });
        for (which, verb) in ["generating", "validating"].into_iter().enumerate() {
            let ratio = small[which] / small[2];
            let growth = large[which] / small[which];
            let figure =
                format!("{ratio:.1}× `wc -w` ({:.0} ms); 10^7 take {growth:.1}× as long", small[which] * 1000.0);
            report(
                &format!("{verb} 10^6 numbers, {layout}"),
                figure,
                "under 5×; about 10×",
                ratio < 5.0 && growth < 14.0,
            );
        }
    }
}
