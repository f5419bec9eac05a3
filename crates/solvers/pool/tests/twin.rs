//! The solver against raising the water one height at a time.

use rand_pcg::rand_core::Rng;

fn drain(wet: &mut [Vec<bool>], y: usize, x: usize) {
    if y < wet.len() && x < wet[0].len() && std::mem::take(&mut wet[y][x]) {
        drain(wet, y.wrapping_sub(1), x);
        drain(wet, y + 1, x);
        drain(wet, y, x.wrapping_sub(1));
        drain(wet, y, x + 1);
    }
}

fn agree(m: usize, heights: &[u32]) {
    let n = heights.len() / m;
    let rows: Vec<String> = heights.chunks(m).map(|row| row.iter().map(u32::to_string).collect()).collect();
    let input = format!("{n} {m}\n{}\n", rows.join("\n"));
    let mut volume = 0;
    for level in 2..=*heights.iter().max().unwrap() {
        let mut wet: Vec<Vec<bool>> = heights.chunks(m).map(|row| row.iter().map(|h| *h < level).collect()).collect();
        for (y, x) in (0..n).flat_map(|y| [(y, 0), (y, m - 1)]).chain((0..m).flat_map(|x| [(0, x), (n - 1, x)])) {
            drain(&mut wet, y, x);
        }
        volume += wet.iter().flatten().filter(|wet| **wet).count();
    }
    assert_eq!(judge_pool::solve(&input), Ok(format!("{volume}\n")), "{input}");
}

#[test]
fn every_small_field() {
    for (n, m, top) in [(1, 1, 9_u32), (1, 3, 9), (3, 1, 9), (2, 2, 9), (3, 3, 3), (3, 4, 2), (4, 3, 2), (4, 4, 2)] {
        for code in 0..top.pow(n * m) {
            agree(m as usize, &(0..n * m).map(|at| 1 + code / top.pow(at) % top).collect::<Vec<_>>());
        }
    }
}

#[test]
fn seeded_random_fields() {
    let mut rng = rand_pcg::Pcg64Mcg::new(3);
    for round in 0..600 {
        let (n, m, top) = (1 + round % 31, 1 + round % 19, 2 + round as u32 % 8);
        agree(m, &(0..n * m).map(|_| 1 + rng.next_u32() % top).collect::<Vec<_>>());
    }
}

#[test]
fn a_broken_input_is_an_error() {
    for input in ["", "0 0\n", "2 2\n11\n", "1 2\n10\n"] {
        assert!(judge_pool::solve(input).is_err(), "{input:?}");
    }
}
