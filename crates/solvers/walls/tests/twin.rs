//! The solver against a flood fill per wall.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn reach(map: &[Vec<bool>], seen: &mut [Vec<bool>], y: usize, x: usize) -> usize {
    seen[y][x] = true;
    let mut count = 1;
    for (y, x) in [(y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)] {
        if y < map.len() && x < map[0].len() && !map[y][x] && !seen[y][x] {
            count += reach(map, seen, y, x);
        }
    }
    count
}

fn agree(n: usize, m: usize, mut wall: impl FnMut(usize) -> bool) {
    let map: Vec<Vec<bool>> = (0..n).map(|y| (0..m).map(|x| wall(y * m + x)).collect()).collect();
    let mut input = format!("{n} {m}\n");
    let mut expected = String::new();
    for y in 0..n {
        for x in 0..m {
            input += if map[y][x] { "1" } else { "0" };
            let count = if map[y][x] { reach(&map, &mut vec![vec![false; m]; n], y, x) } else { 0 };
            expected += &(count % 10).to_string();
        }
        input += "\n";
        expected += "\n";
    }
    assert_eq!(judge_walls::solve(&input), Ok(expected), "{input}");
}

#[test]
fn every_map_up_to_14_cells() {
    for n in 1..=14 {
        for m in 1..=14 / n {
            (0..1 << (n * m)).for_each(|bits| agree(n, m, |at| bits >> at & 1 == 1));
        }
    }
}

#[test]
fn a_broken_input_is_an_error() {
    for input in ["", "0 0\n", "2 2\n01\n", "1 2\n012\n", "1 1\n2\n"] {
        assert!(judge_walls::solve(input).is_err(), "{input:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn seeded_random_maps(n in 1..=25_usize, m in 1..=25_usize, density in 0..100, rolls in prop::collection::vec(0..100, 625)) {
        agree(n, m, |at| rolls[at] < density);
    }
}
