//! How small the shrinker's results are, from many starts.

use judge_testgen::{Input, Recipe};

use crate::{Fails, spec, text};

fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn shrinks_to(source: &str, fails: impl Fn(&str) -> bool, wanted: impl Fn(&str) -> bool) {
    let spec = spec(source);
    let inputs = (0..3000).map(|number| spec.generate(&Recipe::random(3, number, 200)).unwrap());
    let starts: Vec<Input> = inputs.filter(|input| fails(&text(&spec, input))).take(10).collect();
    assert_eq!(starts.len(), 10, "too few inputs fail");
    for start in starts {
        let shrink = |batch: usize| {
            spec.space()
                .shrink(start.clone(), &mut Fails { test: |_: &Input, text: &str| fails(text), tries: 30_000, batch })
        };
        let one = shrink(1);
        let many = shrink(7);
        assert!(
            one.settled && wanted(&text(&spec, &one.input)),
            "{} came from {}",
            text(&spec, &one.input),
            text(&spec, &start)
        );
        assert_eq!(one.input, many.input, "the batch size changed the result");
    }
}

#[test]
fn an_overflow_ends_as_few_large_values() {
    let overflows = |text: &str| numbers(text)[1..].iter().sum::<i128>() > i32::MAX.into();
    shrinks_to("n: int(1..1000)\nints(n, 1..10^9)", overflows, |text| {
        numbers(text)[0] == 3 && numbers(text).iter().sum::<i128>() == 3 + (1 << 31)
    });
}

#[test]
fn a_number_that_a_size_may_not_go_below_falls_with_it() {
    let spec = spec("k: int(1..1000), n: int(k..1000)\nrepeat n { w: int(1..10^9), c: int(1..k) }");
    let rows: String = (1..=500).map(|colour| format!("{} {colour}\n", colour * 100_000)).collect();
    let test = |_: &Input, text: &str| {
        let all = numbers(text);
        let has_every_colour = (1..=all[0]).all(|colour| all[2..].chunks(2).any(|row| row[1] == colour));
        has_every_colour && all[2..].iter().step_by(2).sum::<i128>() > i32::MAX.into()
    };
    let start = spec.read(format!("500 500\n{rows}").as_bytes()).unwrap().input;
    let shrunk = spec.space().shrink(start, &mut Fails { test, tries: 20, batch: 1 });
    assert_eq!(numbers(&text(&spec, &shrunk.input))[1], 3);
}

#[test]
fn such_a_number_stays_in_the_other_test_cases() {
    let spec = spec("repeat 2 {\n k: int(1..50), n: int(k..50)\n ints(n, 1..9)\n}");
    let sizes = |text: &str| Vec::from_iter(text.lines().step_by(2).map(numbers));
    let test = |_: &Input, text: &str| sizes(text)[0][0] == 40 && sizes(text)[1][0] == sizes(text)[1][1];
    let start = spec.read(format!("40 40\n{}\n", ["1"; 40].join(" ")).repeat(2).as_bytes()).unwrap().input;
    let shrunk = spec.space().shrink(start, &mut Fails { test, tries: 60, batch: 1 });
    assert_eq!(sizes(&text(&spec, &shrunk.input)), [[40, 40], [1, 1]]);
}

#[test]
fn a_small_input_is_enlarged_with_its_values_kept() {
    for (source, small, large) in [
        ("n: int(1..7), k: int(1..9)\nints(n, 1..9, sorted)", "2 5\n2 3\n", "6 5\n2 2 2 3 3 3\n"),
        ("string(1..4, [a-z])\nq: int(1..3)\nrepeat q { int(1..9) }", "ab\n1\n7\n", "aabb\n3\n7\n7\n7\n"),
    ] {
        let spec = spec(source);
        let enlarged = spec.space().enlarged(&spec.read(small.as_bytes()).unwrap().input, spec.full_size()).unwrap();
        assert_eq!(text(&spec, &enlarged), large);
    }
}

#[test]
fn a_huge_size_that_costs_no_values_is_varied_and_enlarged_at_once() {
    let spec = spec("n: int(2..10^18), m: int(1..3)\ngraph(n, m)");
    let input = spec.read(b"100000000000000000 1\n1 2\n").unwrap().input;
    let varied = (0..300).filter_map(|seed| spec.space().vary(&input, seed, &Default::default(), None));
    let sizes =
        Vec::from_iter(varied.chain(spec.space().enlarged(&input, 100)).map(|input| numbers(&text(&spec, &input))[0]));
    assert!(sizes.contains(&100_000_000_000_000_001), "{sizes:?}");
}

#[test]
fn equal_values_fall_together() {
    let repeats = |text: &str| numbers(text)[1..].windows(2).any(|pair| pair[0] == pair[1]);
    shrinks_to("n: int(1..1000)\nints(n, -10^9..10^9)", repeats, |text| text == "2\n0 0\n");
}

#[test]
fn indices_follow_what_they_point_at() {
    let falls = |text: &str| {
        let all = numbers(text);
        let (array, queries) = all[2..].split_at(all[0] as usize);
        queries.chunks(2).any(|query| array[query[0] as usize - 1] > array[query[1] as usize - 1])
    };
    shrinks_to(
        "n: int(1..100), q: int(1..100)\nints(n, 1..99)\nrepeat q {\nl: int(1..n), int(l..n)\n}",
        falls,
        |text| text == "2 1\n2 1\n1 2\n",
    );
}

#[test]
fn a_case_is_isolated() {
    shrinks_to(
        "t: int(1..50)\nrepeat t {\nstring(1..50, [a-z])\n}",
        |text| text.contains("ba"),
        |text| text == "1\nba\n",
    );
}

#[test]
fn a_grid_is_cropped() {
    let upright_pair = |text: &str| {
        text.lines()
            .skip(1)
            .zip(text.lines().skip(2))
            .any(|(upper, lower)| upper.chars().zip(lower.chars()).any(|pair| pair == ('#', '#')))
    };
    shrinks_to("n: int(1..50), m: int(1..50)\ngrid(n, m, \".#\")", upright_pair, |text| text == "2 1\n#\n#\n");
}

#[test]
fn vertices_are_contracted() {
    let branches = |skip: usize| {
        move |text: &str| {
            numbers(text)[skip..]
                .iter()
                .any(|vertex| numbers(text)[skip..].iter().filter(|other| *other == vertex).count() >= 3)
        }
    };
    shrinks_to("n: int(1..100)\ntree(n)", branches(1), |text| text == "4\n1 2\n1 3\n1 4\n");
    shrinks_to("n: int(1..100)\ntree(n, parents)", branches(1), |text| text == "4\n1 1 1\n");
    shrinks_to("n: int(1..100), m: int(0..200)\ngraph(n, m, simple, connected)", branches(2), |text| {
        text.starts_with("4 3\n")
    });
}

#[test]
fn numbers_are_read_as_programs_write_them() {
    let found =
        judge_testgen::Dictionary::of_sources(["x2 = 1e3 + 10**4 - (1LL << 5) * 1_000_007; s == \"YES\"".to_owned()]);
    assert_eq!((found.numbers, found.texts), (vec![32, 1000, 10_000, 1_000_007], vec!["YES".to_owned()]));
}
