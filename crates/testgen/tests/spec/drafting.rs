//! Specs drafted from samples.

use judge_testgen::draft;

use crate::{example, gallery, spec};

#[test]
fn common_layouts_are_recognised() {
    for (samples, wanted) in [
        (&["3\n5 1 4\n", "1\n2000\n"][..], "n: int(1..100)\nints(n, 1..10^4)"),
        (&["3 3\n101\n010\n101\n", "2 4\n1100\n0011\n"], "n: int(1..100), m: int(1..100)\ngrid(n, m, [01])"),
        (&["4\n1 2\n1 3\n3 4\n"], "n: int(1..100)\ntree(n)"),
        (&["2\n3\n1 -2 3\n4\n0 0 0 1\n"], "t: int(1..100)\nrepeat t {\n  n: int(1..100)\n  ints(n, -100..100)\n}"),
        (&["5\nhello\n"], "n: int(1..100)\nstring(n, [a-z])"),
    ] {
        let drafted = draft(samples);
        assert!(drafted.contains("# guess"));
        assert_eq!(drafted.replace("  # guess", "").split_once('\n').unwrap().1.trim_end(), wanted);
    }
}

#[test]
fn any_sample_is_accepted_by_its_draft() {
    let odd = ["", "\n", "héllo wörld\n\n  x\n", "] \\ - \" #\n"].map(String::from);
    for sample in gallery().into_iter().map(|(_, source)| example(&source, "legal")).chain(odd) {
        let spec = spec(&draft(&[&sample]));
        assert!(spec.read(sample.as_bytes()).is_ok() && spec.check_satisfiable().is_ok(), "{sample}");
    }
}
