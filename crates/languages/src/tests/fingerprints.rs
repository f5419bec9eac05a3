use std::collections::BTreeSet;

use judge_syntax::Parsed;

use super::grammar;

fn hashes(language: &str, text: &str) -> BTreeSet<u64> {
    Parsed::parse(grammar(language), text.as_bytes())
        .unwrap()
        .fingerprints()
        .iter()
        .map(|fingerprint| fingerprint.hash)
        .collect()
}

#[test]
fn a_disguise_changes_nothing_and_other_code_does() {
    for (language, plain, disguised, other) in [
        (
            "c",
            "int f(int a, int b) { if (a > b) return a - b; return 0; } int g(int n) { while (n > 1) n = n / 2; return n; }",
            "int half(int k) {\n while (k > 1) { k = k / 2; } // down\n return k;\n}\n/* gap */ int gap(int x, int y) { if (x > y) { return x - y; } return 0; }",
            "int f(int a, int b) { if (a > b) return b - a; return 0; } int g(int n) { while (n > 1) n = n / 2; return n; }",
        ),
        (
            "python",
            "def f(a):\n    for i in a:\n        print(i * i + 1)\ndef g(n):\n    return n * 2 if n > 3 else 0\n",
            "def two(k):\n  \"\"\"Doubles.\"\"\"\n  return (k * 2) if k > 3 else 0\n\ndef show(xs):  # all\n  for x in xs: print(x*x+1)\n",
            "def f(a):\n    for i in a:\n        print(i * i - 1)\ndef g(n):\n    return n * 2 if n > 3 else 0\n",
        ),
    ] {
        assert_eq!(hashes(language, plain), hashes(language, disguised));
        assert_ne!(hashes(language, plain), hashes(language, other));
    }
}
