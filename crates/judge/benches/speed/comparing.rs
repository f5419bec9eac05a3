//! Comparing a large output with its answer, against `wc -w` on it.

use judge_model::Blob;
use judge_problem::Comparison;

use crate::bench::{Workbench, medians, report, seconds};

pub(crate) fn by_tokens(bench: &Workbench) {
    bench.shell("seq 100000000 110485759 > answer; cp answer same; paste -d' ' - - - < answer > respaced");
    let file = |name: &str| Blob::from_file(&bench.path(name)).expect("a file");
    for (name, what) in [("same", "the same bytes"), ("respaced", "other white space")] {
        let compare = || {
            assert!(judge_engine::check(&Comparison::Tokens, &file("answer"), &file(name)).expect("files").is_none())
        };
        let [ours, counted] = medians(5, || [seconds(compare), bench.shell(&format!("LC_ALL=C exec wc -w {name}"))]);
        report(
            &format!("100 MB with {what}"),
            format!("{:.2}× `wc -w` ({:.0} ms)", ours / counted, ours * 1000.0),
            "under 3×",
            ours < 3.0 * counted,
        );
    }
    bench.write("seq.sh", "#!/bin/sh\nread last; exec seq 100000000 $last\n");
    let [small, large] = [101_048_575, 110_485_759].map(|last| {
        bench.shell(&format!("mkdir -p big; echo {last} > big/1.in; seq 100000000 {last} > big/1.ans"));
        bench.peak_of("run seq.sh -p big --time-limit 20s").1
    });
    report(
        "the judge's memory for 10 MB and for 100 MB",
        format!("{small:.0} MB and {large:.0} MB"),
        "no growth",
        large < small + 2.0,
    );
}
