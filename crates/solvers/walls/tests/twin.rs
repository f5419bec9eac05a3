//! The solver against a flood fill per wall.

use rand_pcg::rand_core::Rng;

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
    let (mut input, mut expected) = (format!("{n} {m}\n"), String::new());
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
fn seeded_random_maps() {
    let mut rng = rand_pcg::Pcg64Mcg::new(1);
    let mut below = |bound: u32| (rng.next_u32() % bound) as usize;
    for _ in 0..500 {
        let (n, m, density) = (1 + below(25), 1 + below(25), below(100));
        agree(n, m, |_| below(100) < density);
    }
}

#[test]
fn a_broken_input_is_an_error() {
    for input in ["", "0 0\n", "2 2\n01\n", "1 2\n012\n", "1 1\n2\n"] {
        assert!(judge_walls::solve(input).is_err(), "{input:?}");
    }
}
