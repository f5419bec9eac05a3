//! The solver against raising the water one height at a time.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn drain(wet: &mut [Vec<bool>], y: usize, x: usize) {
    if y < wet.len() && x < wet[0].len() && std::mem::take(&mut wet[y][x]) {
        drain(wet, y.wrapping_sub(1), x);
        drain(wet, y + 1, x);
        drain(wet, y, x.wrapping_sub(1));
        drain(wet, y, x + 1);
    }
}

fn agree(width: usize, heights: &[u32]) {
    let height = heights.len() / width;
    let rows: Vec<String> = heights.chunks(width).map(|row| row.iter().map(u32::to_string).collect()).collect();
    let input = format!("{height} {width}\n{}\n", rows.join("\n"));
    let mut volume = 0;
    for level in 2..=*heights.iter().max().unwrap() {
        let mut wet: Vec<Vec<bool>> =
            heights.chunks(width).map(|row| row.iter().map(|cell| *cell < level).collect()).collect();
        for (y, x) in
            (0..height).flat_map(|y| [(y, 0), (y, width - 1)]).chain((0..width).flat_map(|x| [(0, x), (height - 1, x)]))
        {
            drain(&mut wet, y, x);
        }
        volume += wet.iter().flatten().filter(|wet| **wet).count();
    }
    assert_eq!(judge_pool::solve(&input), Ok(format!("{volume}\n")), "{input}");
}

#[test]
fn every_small_field() {
    for (height, width, top) in
        [(1, 1, 9_u32), (1, 3, 9), (3, 1, 9), (2, 2, 9), (3, 3, 3), (3, 4, 2), (4, 3, 2), (4, 4, 2)]
    {
        for code in 0..top.pow(height * width) {
            agree(width as usize, &(0..height * width).map(|at| 1 + code / top.pow(at) % top).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_broken_input_is_an_error() {
    for input in ["", "0 0\n", "2 2\n11\n", "1 2\n10\n"] {
        assert!(judge_pool::solve(input).is_err(), "{input:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn seeded_random_fields(height in 1..=31_usize, width in 1..=19_usize, top in 2..=9_u32, rolls in prop::collection::vec(any::<u32>(), 31 * 19)) {
        agree(width, &rolls[..height * width].iter().map(|roll| 1 + roll % top).collect::<Vec<_>>());
    }
}
