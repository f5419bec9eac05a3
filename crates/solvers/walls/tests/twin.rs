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

fn agree(height: usize, width: usize, mut wall: impl FnMut(usize) -> bool) {
    let map: Vec<Vec<bool>> = (0..height).map(|y| (0..width).map(|x| wall(y * width + x)).collect()).collect();
    let mut input = format!("{height} {width}\n");
    let mut expected = String::new();
    for y in 0..height {
        for x in 0..width {
            input += if map[y][x] { "1" } else { "0" };
            let count = if map[y][x] { reach(&map, &mut vec![vec![false; width]; height], y, x) } else { 0 };
            expected += &(count % 10).to_string();
        }
        input += "\n";
        expected += "\n";
    }
    assert_eq!(judge_walls::solve(&input), Ok(expected), "{input}");
}

#[test]
fn every_map_up_to_14_cells() {
    for height in 1..=14 {
        for width in 1..=14 / height {
            for bits in 0..1 << (height * width) {
                agree(height, width, |at| bits >> at & 1 == 1);
            }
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
    fn seeded_random_maps(height in 1..=25_usize, width in 1..=25_usize, density in 0..100, rolls in prop::collection::vec(0..100, 625)) {
        agree(height, width, |at| rolls[at] < density);
    }
}
