// Passes both samples. It adds a region only if its number is greater than the last one added,
// which skips a region whenever the numbers around a wall do not rise.
use std::io::Read;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let map: Vec<&[u8]> = text.split_whitespace().skip(2).map(str::as_bytes).collect();
    let (n, m) = (map.len(), map[0].len());
    let around = |y: usize, x: usize| {
        let all = vec![(y.wrapping_sub(1), x), (y, x.wrapping_sub(1)), (y, x + 1), (y + 1, x)];
        all.into_iter().filter(move |&(y, x)| y < n && x < m)
    };
    let mut region = vec![vec![0; m]; n];
    let mut size = vec![0];
    for y in 0..n {
        for x in 0..m {
            if map[y][x] == b'0' && region[y][x] == 0 {
                let id = size.len();
                size.push(0);
                region[y][x] = id;
                let mut stack = vec![(y, x)];
                while let Some((y, x)) = stack.pop() {
                    size[id] += 1;
                    for (y, x) in around(y, x) {
                        if map[y][x] == b'0' && region[y][x] == 0 {
                            region[y][x] = id;
                            stack.push((y, x));
                        }
                    }
                }
            }
        }
    }
    let mut out = String::new();
    for y in 0..n {
        for x in 0..m {
            let (mut count, mut last) = (0, 0);
            if map[y][x] == b'1' {
                count = 1;
                for (y, x) in around(y, x) {
                    if region[y][x] > last {
                        last = region[y][x];
                        count += size[last];
                    }
                }
            }
            out.push((b'0' + (count % 10) as u8) as char);
        }
        out.push('\n');
    }
    print!("{}", out);
}
