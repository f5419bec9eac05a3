//! Solves the `cheese` problem from standard input to standard output.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let answer = judge_cheese::solve(&io::read_to_string(io::stdin())?).map_err(io::Error::other)?;
    io::stdout().write_all(answer.as_bytes())
}
