//! Reference solver for `walls`. Part of the `judge` binary, not an offered API.
//!
//! For each wall of a map: how many cells, modulo 10, can be reached from it once it alone is
//! removed? The open regions are labelled once, and each wall adds up the distinct regions beside
//! it. Time and memory are linear in the cells, but for the union-find's tiny factor.

/// Answers one input, or says why it is not one.
pub fn solve(input: &str) -> Result<String, String> {
    let rows = read(input)?;
    let (labels, sizes) = label(&rows);
    let stride = rows[0].len() + 2;
    let mut answer = String::with_capacity(labels.len());
    for (y, row) in rows.iter().enumerate() {
        for (at, cell) in ((y + 1) * stride + 1..).zip(*row) {
            let [up, left, right, down] = [at - stride, at - 1, at + 1, at + stride].map(|next| labels[next] as usize);
            // A region counts once, however many sides it touches. Products stand in for branches, which a random map defeats.
            let reach = 1
                + sizes[up]
                + sizes[left] * u32::from(left != up)
                + sizes[right] * u32::from((right != up) & (right != left))
                + sizes[down] * u32::from((down != up) & (down != left) & (down != right));
            // The low bit of the digit is 1 for a wall. An open cell gets 0.
            answer.push(char::from(b'0' + (reach % 10) as u8 * (cell & 1)));
        }
        answer.push('\n');
    }
    Ok(answer)
}

fn read(input: &str) -> Result<Vec<&[u8]>, String> {
    let mut words = input.split_ascii_whitespace();
    let mut size = || words.next()?.parse::<usize>().ok().filter(|size| *size > 0);
    let (height, width) = size().zip(size()).ok_or("line 1 must hold N and M, both at least 1")?;
    let rows: Vec<&[u8]> = words.map(str::as_bytes).collect();
    let legal = |row: &&[u8]| row.len() == width && row.iter().all(|cell| matches!(cell, b'0' | b'1'));
    if rows.len() != height || !rows.iter().all(legal) {
        return Err(format!("expected {height} rows of {width} digits, each 0 or 1"));
    }
    Ok(rows)
}

/// The region of each cell, with a frame of walls around the map, and each region's size.
/// Walls are region 0, of size 0.
fn label(rows: &[&[u8]]) -> (Vec<u32>, Vec<u32>) {
    let stride = rows[0].len() + 2;
    let mut labels = vec![0_u32; (rows.len() + 2) * stride];
    let mut parents: Vec<u32> = vec![0];
    let mut sizes: Vec<u32> = vec![0];
    for (y, row) in rows.iter().enumerate() {
        for (at, _) in ((y + 1) * stride + 1..).zip(*row).filter(|(_, cell)| **cell == b'0') {
            let region = match (labels[at - stride], labels[at - 1]) {
                (0, 0) => {
                    parents.push(parents.len() as u32);
                    sizes.push(0);
                    parents.len() as u32 - 1
                }
                (0, only) | (only, 0) => only,
                (up, left) => {
                    let up_root = root(&mut parents, up);
                    let left_root = root(&mut parents, left);
                    parents[up_root.max(left_root) as usize] = up_root.min(left_root);
                    up_root.min(left_root)
                }
            };
            labels[at] = region;
            sizes[region as usize] += 1;
        }
    }
    // A parent always has the smaller number, so one pass upward finds every root.
    for region in 1..parents.len() {
        let root = parents[parents[region] as usize];
        parents[region] = root;
        sizes[root as usize] += std::mem::take(&mut sizes[region]);
    }
    for label in &mut labels {
        *label = parents[*label as usize];
    }
    (labels, sizes)
}

fn root(parents: &mut [u32], mut region: u32) -> u32 {
    while parents[region as usize] != region {
        parents[region as usize] = parents[parents[region as usize] as usize];
        region = parents[region as usize];
    }
    region
}
