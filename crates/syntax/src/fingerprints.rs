//! Hashes of a source's runs of tokens, which renaming, comments, layout and the order of functions do not change.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::kinds::{is_function, line};
use crate::{Parsed, is_comment, is_string};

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
        let mut ends = Vec::new();
        let mut names = HashMap::new();
        // Asking a node for its parent would cost as much as the node is deep.
        let mut starts_statement = false;
        for node in self.nodes(|node| !is_comment(node) && !is_string(node)) {
            let is_docstring = std::mem::replace(&mut starts_statement, node.kind() == "expression_statement");
            let starts =
                is_function(node) && node.child_by_field_name("body").is_some() && !node.kind().contains("lambda");
            if ends.extract_if(.., |end| *end <= node.start_byte()).count() > 0 || starts {
                parts.push(Vec::new());
                names.clear();
            }
            ends.extend(starts.then(|| node.end_byte()));
            let text = &self.text[node.byte_range()];
            let is_token = if is_string(node) { !is_docstring } else { node.child_count() == 0 && !is_comment(node) };
            let Some(part) = parts
                .last_mut()
                .filter(|_| is_token && !text.trim_ascii().is_empty() && !PUNCTUATION.contains(&node.kind()))
            else {
                continue;
            };
            let shape = match node.kind() {
                kind if kind.ends_with("identifier") => {
                    Shape::Name(names.insert(text, part.len()).map_or(usize::MAX, |last| part.len() - last))
                }
                // A macro's body is one token, with its layout and comments in it.
                kind if is_string(node) || kind == "preproc_arg" => Shape::Fixed(FNV_START),
                _ => Shape::Fixed(text.iter().fold(FNV_START, |hash, byte| mixed(hash, (*byte).into()))),
            };
            part.push((shape, line(node) as u32));
        }
        parts.iter().flat_map(|part| part.windows(RUN)).map(fingerprint).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::{Grammar, Parsed};

    fn hashes(grammar: Grammar, text: &str) -> BTreeSet<u64> {
        Parsed::parse(grammar, text.as_bytes()).unwrap().fingerprints().iter().map(|own| own.hash).collect()
    }

    #[test]
    fn a_disguise_changes_nothing_and_other_code_does() {
        for (grammar, plain, disguised, other) in [
            (
                Grammar::C,
                "int f(int a, int b) { if (a > b) return a - b; return 0; } int g(int n) { while (n > 1) n = n / 2; return n; }",
                "int half(int k) {\n while (k > 1) { k = k / 2; } // down\n return k;\n}\n/* gap */ int gap(int x, int y) { if (x > y) { return x - y; } return 0; }",
                "int f(int a, int b) { if (a > b) return b - a; return 0; } int g(int n) { while (n > 1) n = n / 2; return n; }",
            ),
            (
                Grammar::Python,
                "def f(a):\n    for i in a:\n        print(i * i + 1)\ndef g(n):\n    return n * 2 if n > 3 else 0\n",
                "def two(k):\n  \"\"\"Doubles.\"\"\"\n  return (k * 2) if k > 3 else 0\n\ndef show(xs):  # all\n  for x in xs: print(x*x+1)\n",
                "def f(a):\n    for i in a:\n        print(i * i - 1)\ndef g(n):\n    return n * 2 if n > 3 else 0\n",
            ),
        ] {
            assert_eq!(hashes(grammar, plain), hashes(grammar, disguised));
            assert_ne!(hashes(grammar, plain), hashes(grammar, other));
        }
    }
}
