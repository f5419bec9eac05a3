use std::io::Read;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let field: Vec<&[u8]> = text.split_whitespace().skip(2).map(str::as_bytes).collect();
    let (n, m) = (field.len(), field[0].len());
    let mut volume = 0;
    for level in b'2'..=b'9' {
        let mut wet: Vec<Vec<bool>> = field.iter().map(|row| row.iter().map(|&height| height < level).collect()).collect();
        let mut stack: Vec<(usize, usize)> = (0..n).flat_map(|y| vec![(y, 0), (y, m - 1)]).collect();
        stack.extend((0..m).flat_map(|x| vec![(0, x), (n - 1, x)]));
        while let Some((y, x)) = stack.pop() {
            if y < n && x < m && wet[y][x] {
                wet[y][x] = false;
                stack.extend(vec![(y.wrapping_sub(1), x), (y + 1, x), (y, x.wrapping_sub(1)), (y, x + 1)]);
            }
        }
        volume += wet.iter().flatten().filter(|&&wet| wet).count();
    }
    println!("{}", volume);
}
