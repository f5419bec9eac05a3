//! The enumerator claims to have given every input, so its counts are checked against known ones.

use crate::spec;

#[test]
fn finite_specs_are_exhausted_exactly() {
    for (source, count) in [
        ("n: int(1..2), m: int(1..3)\ngrid(n, m, \"01\")", 2 + 4 + 8 + 4 + 16 + 64),
        ("grid(3, 4, 0..2, border = 0)", 9),
        ("n: int(0..5)\npermutation(n)", 1 + 1 + 2 + 6 + 24 + 120),
        ("ints(3, -2..2, distinct, sorted)", 10),
        ("ints(3, -2..2, sorted)", 35),
        ("ints(0..2, -1..3, distinct)", 1 + 5 + 20),
        // Cayley's 16 trees, in any order of edges and of ends.
        ("tree(4)", 16 * 6 * 8),
        ("tree(5, parents)", 125),
        ("tree(5, parents, ordered)", 24),
        ("tree(4, parents, root = 0)", 64),
        // Catalan's 14 shapes, with any labels below the root.
        ("tree(4, children)", 14 * 6),
        ("m: int(0..3)\ngraph(3, m, simple)", 1 + 6 + 6 * 4 + 6 * 4 * 2),
        ("graph(3, 3, simple, directed, acyclic)", 6 * 6),
        ("graph(3, 2, connected)", 3 * 2 * 4),
        ("string(0..6, pattern = \"(a|bb)*\")", 1 + 1 + 2 + 3 + 5 + 8 + 13),
        ("int(1..100, prime)", 25),
        ("int(-7..7, step = 3), int(2..50, square), int(3..64, pow2)", 5 * 6 * 5),
        ("float(-0.1..0.1, places = 1..2)", 3 + 21),
        ("l: int(1..4), r: int(l..4)\nrequire l + r != 5", 8),
        ("repeat 0..2 until \"0\" {\nint(0..2)\n}", 1 + 2 + 4),
        ("t: int(1..3)\nrepeat t {\nn: int(1..3)\nstring(n, \"ab\")\n}\nrequire sum(n) <= 3", 2 + 2 * 4 + 4 * 8),
        ("repeat 2 {\none of {\n\"a\"\n\"b\", int(1..2)\n}\n}", 9),
        ("n: int(1..3)\nrepeat n {\nx: int(1..3)\ndistinct x\n}", 3 + 6 + 6),
        ("n: int(4..9)\nints(n / 4, 0..1)", 4 * 2 + 2 * 4),
    ] {
        let spec = spec(source);
        let mut inputs = spec.enumerate();
        assert_eq!((inputs.by_ref().count(), inputs.complete_below()), (count, u64::MAX), "{source}");
    }
}

#[test]
fn nothing_is_claimed_of_a_size_that_was_only_sampled() {
    let spec = spec("n: int(1..100)\nints(n, 1..10^9)");
    let mut inputs = spec.enumerate();
    assert!(inputs.by_ref().take(20_000).any(|input| input.values() == 5));
    assert_eq!(inputs.complete_below(), 2);
}
