//! Hashes of a source's runs of tokens, which renaming, comments, layout and the order of functions do not change.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{Kind, Parsed};

/// How many tokens a fingerprint covers: about two short statements. Shorter runs are alike by chance.
const RUN: usize = 10;
/// Signs that can be added or left out without changing much.
const PUNCTUATION: [&str; 6] = ["{", "}", "(", ")", ";", ","];
const FNV_START: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Fingerprint {
    pub hash: u64,
    /// From 1.
    pub first_line: u32,
    pub last_line: u32,
}

#[derive(Clone, Copy)]
enum Shape {
    Fixed(u64),
    /// How many tokens back the same name last stood.
    Name(usize),
}

fn mixed(hash: u64, value: u64) -> u64 {
    (hash ^ value).wrapping_mul(FNV_PRIME).rotate_left(23)
}

/// A name counts only by where else it stands in the same run, so `a = a + b` is like `x = x + y` and unlike `x = y + z`.
fn fingerprint(run: &[(Shape, u32)]) -> Fingerprint {
    let value = |(at, (shape, _)): (usize, &(Shape, u32))| match *shape {
        Shape::Fixed(hash) => hash,
        Shape::Name(back) if back <= at => back as u64,
        Shape::Name(_) => 0,
    };
    Fingerprint {
        hash: run.iter().enumerate().map(value).fold(FNV_START, mixed),
        first_line: run[0].1,
        last_line: run[run.len() - 1].1,
    }
}

impl Parsed<'_> {
    /// One for each run of tokens, in the order of the text. No run crosses the start or the end of a function.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        let mut parts = vec![Vec::new()];
        let mut function_ends = Vec::new();
        let mut names = HashMap::new();
        // Asking a node for its parent would cost as much as the node is deep.
        let mut starts_statement = false;
        for node in self.nodes(|node| !node.is_any(&[Kind::Comment, Kind::String])) {
            let is_docstring = std::mem::replace(&mut starts_statement, node.is(Kind::ExpressionStatement));
            let starts_function = node.is(Kind::Function) && node.field("body").is_some() && !node.is(Kind::Lambda);
            let follows_function = function_ends.extract_if(.., |end| *end <= node.span().start).count() > 0;
            if starts_function || follows_function {
                parts.push(Vec::new());
                names.clear();
            }
            if starts_function {
                function_ends.push(node.span().end);
            }

            let text = node.bytes();
            let is_token =
                if node.is(Kind::String) { !is_docstring } else { node.is_leaf() && !node.is(Kind::Comment) };
            if !is_token || text.trim_ascii().is_empty() || PUNCTUATION.contains(&node.name()) {
                continue;
            }
            let Some(part) = parts.last_mut() else { continue };
            let shape = if node.is(Kind::Name) {
                Shape::Name(names.insert(text, part.len()).map_or(usize::MAX, |last| part.len() - last))
            } else if node.is_any(&[Kind::String, Kind::MacroBody]) {
                // A macro's body is one token, with its layout and comments in it.
                Shape::Fixed(FNV_START)
            } else {
                Shape::Fixed(text.iter().fold(FNV_START, |hash, byte| mixed(hash, (*byte).into())))
            };
            part.push((shape, node.line() as u32));
        }
        parts.iter().flat_map(|part| part.windows(RUN)).map(fingerprint).collect()
    }
}
