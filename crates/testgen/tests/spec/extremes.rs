//! Inputs at the bounds, and the worst cases among the largest.

use judge_testgen::Spec;

#[test]
fn only_fixed_ends_count_and_any_cell_reaches_one() {
    let spec = Spec::parse("n: int(1..5)\na: ints(n, -9..n)\n", &[]).unwrap();
    let input = spec.read(b"5\n1 2 -9 4 5\n").unwrap().input;
    let reached: Vec<(String, bool)> =
        spec.bounds().iter().map(|bound| (bound.text.clone(), bound.is_reached_by(&input))).collect();
    assert_eq!(reached, [("n = 1".into(), false), ("n = 5".into(), true), ("a = -9".into(), true)]);
}

/// Whether some early twisted input is this one, which no plain shape is. All must be legal.
fn is_made(spec: &str, wanted: &str) -> bool {
    let spec = Spec::parse(spec, &[]).unwrap();
    let text = |recipe| spec.write(&spec.generate(&recipe).unwrap());
    let twisted: Vec<Vec<u8>> = (0..100).map(|number| text(spec.space().twisted_recipe(1, number))).collect();
    assert!(twisted.iter().all(|text| spec.read(text).is_ok()));
    let is_plain =
        (0..spec.space().shape_count()).any(|number| text(spec.space().shape_recipe(1, number)) == wanted.as_bytes());
    !is_plain && twisted.iter().any(|text| text == wanted.as_bytes())
}

#[test]
fn twists_make_the_worst_cases_that_plain_shapes_miss() {
    assert!(is_made("ints(3, 1..999)\nint(1..999)", "999 999 999\n1\n"));
    assert!(is_made("repeat 4 {\na: int(1..4), b: int(1..4)\ndistinct a\ndistinct b\n}", "1 4\n2 3\n3 2\n4 1\n"));
    assert!(is_made("string(16, \"AB\")", "ABABABABBABABABA\n"));
    assert!(is_made("string(12, \"AB\")", "AAAAABABABAB\n"));
    assert!(is_made("permutation(7)", "2 3 4 5 6 7 1\n"));
    assert!(is_made("string(1..8, \"AB\")\nstring(1..8, \"AB\")", "AAAAAAAA\nAAAA\n"));
    assert!(is_made("tree(7)", "1 2\n1 3\n1 4\n1 5\n1 6\n1 7\n"));
}
