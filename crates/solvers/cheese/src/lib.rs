//! Reference solver for `cheese`. Part of the `judge` binary, not an offered API.
//!
//! Each hour, the cheese beside outside air melts. One search spreads from the border, an hour at
//! a time, and visits each cell once: time and memory are linear in the cells.

/// Answers one input, or says why it is not one.
pub fn solve(input: &str) -> Result<String, String> {
    let (width, cheese) = read(input)?;
    let mut seen = vec![false; cheese.len()];
    seen[0] = true;
    let mut air: Vec<usize> = vec![0];
    let mut melting: Vec<usize> = Vec::new();
    let mut hours = 0;
    let mut last_melted = 0;
    loop {
        while let Some(at) = air.pop() {
            // Stepping off the end of a row lands on the border, which is outside air in any case.
            for next in [at.wrapping_sub(width), at.wrapping_sub(1), at + 1, at + width] {
                if next < seen.len() && !std::mem::replace(&mut seen[next], true) {
                    if cheese[next] { melting.push(next) } else { air.push(next) }
                }
            }
        }
        if melting.is_empty() {
            return Ok(format!("{hours}\n{last_melted}\n"));
        }
        hours += 1;
        last_melted = melting.len();
        std::mem::swap(&mut air, &mut melting);
    }
}

/// The width, and whether each cell is cheese.
fn read(input: &str) -> Result<(usize, Vec<bool>), String> {
    let mut words = input.split_ascii_whitespace();
    let mut side = || words.next().and_then(|word| word.parse::<usize>().ok()).filter(|side| *side >= 3);
    let (height, width) = side().zip(side()).ok_or("line 1 must hold the height and width, both at least 3")?;
    let cheese: Option<Vec<bool>> = words.map(|word| matches!(word, "0" | "1").then_some(word == "1")).collect();
    let cheese = cheese.filter(|cells| Some(cells.len()) == height.checked_mul(width));
    let cheese = cheese.ok_or(format!("expected {height} rows of {width} numbers, each 0 or 1"))?;
    let sides = (0..height).flat_map(|y| [y * width, y * width + width - 1]);
    if sides.chain(0..width).chain(cheese.len() - width..cheese.len()).any(|at| cheese[at]) {
        return Err("the border must be empty".into());
    }
    Ok((width, cheese))
}
