//! The solver against flooding the outside again every hour.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn flood(board: &[Vec<u8>], reached: &mut [Vec<bool>], y: usize, x: usize) {
    if y < board.len() && x < board[0].len() && !std::mem::replace(&mut reached[y][x], true) && board[y][x] == 0 {
        for (y, x) in [(y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)] {
            flood(board, reached, y, x);
        }
    }
}

/// `height` and `width` are the sides within the border.
fn agree(height: usize, width: usize, mut cheese: impl FnMut(usize) -> bool) {
    let mut board = vec![vec![0; width + 2]; height + 2];
    for at in 0..height * width {
        board[at / width + 1][at % width + 1] = u8::from(cheese(at));
    }
    let rows: Vec<String> = board.iter().map(|row| row.iter().map(|cell| format!("{cell} ")).collect()).collect();
    let input = format!("{} {}\n{}\n", height + 2, width + 2, rows.join("\n"));
    let mut hours = 0;
    let mut last = 0;
    while let left @ 1.. = board.iter().flatten().filter(|cell| **cell == 1).count() {
        hours += 1;
        last = left;
        let mut reached = vec![vec![false; width + 2]; height + 2];
        flood(&board, &mut reached, 0, 0);
        for (cell, reached) in board.iter_mut().flatten().zip(reached.concat()) {
            *cell &= u8::from(!reached);
        }
    }
    assert_eq!(judge_cheese::solve(&input), Ok(format!("{hours}\n{last}\n")), "{input}");
}

#[test]
fn every_board_up_to_16_inner_cells() {
    for (height, width) in (1..=5)
        .flat_map(|height| (1..=5).map(move |width| (height, width)))
        .filter(|(height, width)| height * width <= 16)
    {
        for bits in 0..1 << (height * width) {
            agree(height, width, |at| bits >> at & 1 == 1);
        }
    }
}

#[test]
fn a_broken_input_is_an_error() {
    for input in ["", "2 2\n0 0\n0 0\n", "3 3\n0 0 0\n", "3 3\n0 0 0\n1 1 0\n0 0 0\n"] {
        assert!(judge_cheese::solve(input).is_err(), "{input:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn seeded_random_boards(height in 1..=29_usize, width in 1..=23_usize, density in 0..100, rolls in prop::collection::vec(0..100, 31 * 25)) {
        agree(height, width, |at| rolls[at] < density);
    }
}
