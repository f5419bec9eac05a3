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

#[test]
fn new_names_hide_no_copy_in_any_language() {
    let braces = "{ while (AA > BB) { AA = AA - BB * 2 + 1; } return AA * AA + BB; }";
    let functions = [
        ("c", format!("int FF(int AA, int BB) {braces}")),
        ("cpp", format!("int FF(int AA, int BB) {braces}")),
        (
            "go",
            "package main\nfunc FF(AA int, BB int) int { for AA > BB { AA = AA - BB*2 + 1 }; return AA*AA + BB }"
                .into(),
        ),
        ("java", format!("class Main {{ int FF(int AA, int BB) {braces} }}")),
        ("javascript", format!("function FF(AA, BB) {braces}")),
        ("kotlin", format!("fun FF(AA: Int, BB: Int): Int {braces}")),
        ("lua", "function FF(AA, BB) while AA > BB do AA = AA - BB * 2 + 1 end return AA * AA + BB end".into()),
        ("python", "def FF(AA, BB):\n while AA > BB:\n  AA = AA - BB * 2 + 1\n return AA * AA + BB\n".into()),
        ("rust", format!("fn FF(mut AA: i32, BB: i32) -> i32 {braces}")),
    ];
    for (language, function) in functions {
        let named = |own: &str, first: &str, second: &str| {
            hashes(language, &function.replace("FF", own).replace("AA", first).replace("BB", second))
        };
        assert!(!named("gap", "left", "right").is_empty(), "{language}");
        assert_eq!(named("gap", "left", "right"), named("step", "high", "low"), "{language}");
    }
}
