//! Reference solver for `pool`. Part of the `judge` binary, not an offered API.
//!
//! How much water does a field of heights 1 to 9 hold? A flood moves inward from the border, lowest
//! level first. With one bucket for each level, time and memory are linear in the cells.

/// Answers one input, or says why it is not one.
pub fn solve(input: &str) -> Result<String, String> {
    let (stride, mut heights) = read(input)?;
    // The flood starts in the frame, which has height 0.
    const VISITED: u8 = u8::MAX;
    let mut buckets: [Vec<usize>; 10] = Default::default();
    buckets[0].push(0);
    heights[0] = VISITED;
    let mut volume: u64 = 0;
    for level in 0..10_u8 {
        while let Some(at) = buckets[usize::from(level)].pop() {
            for next in [at.wrapping_sub(stride), at.wrapping_sub(1), at + 1, at + stride] {
                if let Some(height) = heights.get_mut(next).filter(|height| **height != VISITED) {
                    volume += u64::from(level.saturating_sub(*height));
                    buckets[usize::from(level.max(*height))].push(next);
                    *height = VISITED;
                }
            }
        }
    }
    Ok(format!("{volume}\n"))
}

/// The heights within a frame of zeros, and the length of a framed row.
fn read(input: &str) -> Result<(usize, Vec<u8>), String> {
    let words: Vec<&str> = input.split_ascii_whitespace().collect();
    let [height, width, rows @ ..] = &words[..] else { return Err("line 1 must hold N and M".into()) };
    let legal = |row: &&str| width.parse() == Ok(row.len()) && row.bytes().all(|cell| matches!(cell, b'1'..=b'9'));
    if rows.is_empty() || height.parse() != Ok(rows.len()) || !rows.iter().all(legal) {
        return Err(format!("expected {height} rows of {width} digits, each 1 to 9"));
    }
    let stride = rows[0].len() + 2;
    let mut heights = vec![0; stride];
    for row in rows {
        heights.push(0);
        heights.extend(row.bytes().map(|digit| digit - b'0'));
        heights.push(0);
    }
    heights.resize(heights.len() + stride, 0);
    Ok((stride, heights))
}
