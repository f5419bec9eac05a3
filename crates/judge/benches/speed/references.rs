//! The built-in references: time in line with the cells, and `walls` against plain C++.

use std::hint::black_box;

use judge_testgen::Spec;

use crate::bench::{Workbench, bundled, medians, report, seconds};

const SHAPES: usize = 18;

/// Every shape, with both sides at `side`.
fn inputs(problem: &str, side: i128) -> Vec<String> {
    let spec = Spec::parse(&bundled(&format!("{problem}/input.spec")), &[("n".into(), side), ("m".into(), side)])
        .expect("a spec");
    let text = |shape: usize| spec.write(&spec.generate(&spec.space().shape_recipe(1, shape)).expect("an input"));
    (0..SHAPES).map(|shape| String::from_utf8_lossy(&text(shape)).into_owned()).collect()
}

pub(crate) fn growth(bench: &Workbench) {
    let solvers: [(&str, judge_engine::SolverFn, i128); 3] =
        [("walls", judge_walls::solve, 1000), ("cheese", judge_cheese::solve, 100), ("pool", judge_pool::solve, 50)];
    for (problem, solve, side) in solvers {
        let sets = [side / 2, side].map(|side| inputs(problem, side));
        let [half, full] = medians(15, || {
            sets.each_ref().map(|set| seconds(|| set.iter().for_each(|input| drop(black_box(solve(input))))))
        });
        let figure = format!(
            "{:.1}× the time; {:.1} ns a cell",
            full / half,
            full * 1e9 / (SHAPES as f64 * (side * side) as f64)
        );
        report(&format!("{problem}, 4× the cells"), figure, "about 4×", full / half < 5.5);
    }
    // The C++ program's start-up is measured on a tiny input and taken off.
    let maps = inputs("walls", 1000);
    for (number, map) in maps.iter().enumerate() {
        bench.write(&format!("maps/{number}"), map).write(&format!("tiny/{number}"), "1 1\n0\n");
    }
    bench.write("plain.cpp", bundled("walls/submissions/AC/regions.cpp")).shell("g++ -O2 -static -o plain plain.cpp");
    let all = |folder: &str| bench.shell(&format!("for f in {folder}/*; do ./plain < $f > /dev/null; done"));
    let [ours, plain] = medians(7, || {
        [seconds(|| maps.iter().for_each(|map| drop(black_box(judge_walls::solve(map))))), all("maps") - all("tiny")]
    });
    report("walls against C++ at -O2", format!("{:.1}× as fast", plain / ours), "faster", ours < plain);
}
