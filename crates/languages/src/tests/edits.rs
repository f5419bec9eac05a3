use std::collections::HashSet;

use judge_syntax::{Parsed, Probes, Rank, Schemata};

use super::grammar;

fn assert_mends(language: &str, wrong: &str, mended: &[(&str, &str)]) {
    let syntax = Parsed::parse(grammar(language), wrong.as_bytes()).unwrap();
    let all: HashSet<String> =
        syntax.edits(&|_| true, Rank::Invention, &["YES".into()]).iter().map(|edit| edit.apply(wrong)).collect();
    assert!(!all.contains(wrong));
    let missing: Vec<_> = mended.iter().filter(|(old, new)| !all.contains(&wrong.replacen(old, new, 1))).collect();
    assert!(missing.is_empty(), "{language}: {missing:?}");
}

#[test]
fn python_is_given_each_kind_of_edit() {
    let wrong =
        "n, k = read()\nbest = 0\nfor i in range(n):\n    if a[i] < k:\n        best = f(i, k) * 2\n    print('Yes')\n";
    let mended = [
        ("] < k", "] <= k"),
        ("range(n)", "range(n + 1)"),
        ("* 2", "* 3"),
        ("a[i]", "a[k]"),
        ("f(i, k)", "f(k, i)"),
        ("f(i, k) * 2", "f(i, k)"),
        ("f(i, k) * 2", "max(best, f(i, k) * 2)"),
        ("    print", "print"),
        ("'Yes'", "'YES'"),
        ("if a[i]", "if i > 0 and a[i]"),
        ("best = 0\n", ""),
    ];
    assert_mends("python", wrong, &mended);
}

#[test]
fn tables_and_long_chains_add_no_edits_as_they_grow() {
    let edits = |size: usize| {
        let text = format!("t = [{}]\nprint(a - b{})\n", "7, ".repeat(size), " + 0".repeat(size));
        Parsed::parse(grammar("python"), text.as_bytes()).unwrap().edits(&|_| true, Rank::Token, &[]).len()
    };
    assert_eq!(edits(200), edits(2000));
}

#[test]
fn the_largest_numbers_can_be_edited() {
    let wrong = "mask = 18446744073709551615\nfar = 1e2147483647\nnear = 1e-9\n";
    assert_mends("python", wrong, &[("615", "616"), ("1e-9", "1e-10")]);
}

#[test]
fn a_wider_type_takes_its_formats_and_readers_along() {
    let c = "int main() { int s; scanf(\"%d\", &s); printf(\"%d %d\", 1, s * s); }";
    assert_mends(
        "c",
        c,
        &[("int s; scanf(\"%d\", &s); printf(\"%d %d", "long long s; scanf(\"%lld\", &s); printf(\"%d %lld")],
    );
    let java = "class A { void f() { int n = in.nextInt(); g(n * n); } }";
    assert_mends("java", java, &[("int n = in.nextInt", "long n = in.nextLong"), ("n * n", "(long) n * n")]);
}

#[test]
fn every_grammar_has_operators_bounds_and_guards() {
    for (language, wrong) in [
        ("cpp", "int f(int n, int k) { if (n < k) { g(n); } return 0; }"),
        ("go", "func f(n int, k int) { if n < k { g(n) } }"),
        ("java", "class A { void f(int n, int k) { if (n < k) { g(n); } } }"),
        ("javascript", "function f(n, k) { if (n < k) { g(n); } }"),
        ("kotlin", "fun f(n: Int, k: Int) {\n if (n < k) {\n g(n)\n }\n}\n"),
        ("rust", "fn f(n: i32, k: i32) { if n < k { g(n); } }"),
    ] {
        let mended = [("n < k", "n <= k"), ("g(n)", "g(n - 1)"), ("g(n)", "g(k)"), ("n < k", "n > 0 && n < k")];
        assert_mends(language, wrong, &mended);
    }
}

#[test]
fn each_edit_has_a_number_and_is_blamed_for_its_own_line() {
    let text = "int f(int n) {\n  int s = n * 2;\n  while (s < n) s++;\n  return s;\n}\n";
    let syntax = Parsed::parse(grammar("c"), text.as_bytes()).unwrap();
    let edits = syntax.edits(&|_| true, Rank::Token, &[]);
    let schemata = Schemata::of(grammar("c"), text, &edits, "E");
    let mut numbers: Vec<u32> = schemata.numbers.iter().flatten().copied().collect();
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(1..=edits.len() as u32));
    assert_eq!(Parsed::parse(grammar("c"), schemata.text.as_bytes()).unwrap().first_error(), None);
    let line = schemata.text.lines().position(|line| line.contains("(s <= n)")).unwrap() + 1;
    let [blamed] = schemata.edits_at(line) else { panic!() };
    assert!(edits[*blamed].apply(text).contains("while (s <= n)"));
}

#[test]
fn a_block_that_lacks_its_brace_holds_no_copies() {
    let text = "class A { void f(int s) { int t; if (s < 2) { s = s + 1; }";
    let syntax = Parsed::parse(grammar("java"), text.as_bytes()).unwrap();
    let edits = syntax.edits(&|_| true, Rank::Addition, &[]);
    assert!(Schemata::of(grammar("java"), text, &edits, "E").text.contains("(s <= 2)"));
}

const WITH_MACROS: &str = "\
#define rep(i, n) for (int i = 0; i < (n); i++)
#define rep1(i, n) \\
    for (int i = 1; i < (n); i++)
#define each(...) rep(__VA_ARGS__)
#define SHOW(x) do { put(x); } while (0)
#define MOST 100
#define UNUSED 7
int main() {
    rep1(i, MOST) each(j, i) put(j);
    SHOW(1);
}
";

#[test]
fn the_body_of_a_loops_macro_is_probed_like_any_other() {
    let parsed = Parsed::parse_for_editing(grammar("cpp"), WITH_MACROS.as_bytes()).unwrap();
    assert_eq!(parsed.loop_macros(), ["rep", "rep1", "each"]);
    assert_eq!(parsed.first_error(), None);
    let probed = parsed.with_probes("", Probes::All);
    assert!(probed.contains("{at(36864);rep1(i, MOST) {at(36865);each(j, i) {at(36866);put(j);}}}"), "{probed}");
}

#[test]
fn macros_are_edited_where_they_are_used_and_where_they_are_defined() {
    let edits = Parsed::parse_for_editing(grammar("cpp"), WITH_MACROS.as_bytes()).unwrap().edits(
        &|_| true,
        Rank::Addition,
        &[],
    );
    let line_of = |old: &str, new: &str| {
        edits.iter().find(|edit| edit.apply(WITH_MACROS) == WITH_MACROS.replacen(old, new, 1)).map(|edit| edit.line)
    };
    assert_eq!(line_of("rep1(i, MOST)", "rep(i, MOST)"), Some(9));
    assert_eq!(line_of("(j, i)", "(j, i + 1)"), Some(9));
    assert_eq!(line_of("i = 1", "i = 0"), Some(3));
    assert_eq!(line_of("MOST 100", "MOST 1000"), Some(6));
    assert_eq!(line_of("UNUSED 7", "UNUSED 8"), None);
    // A macro stays one definition with its edits in it.
    let inside: Vec<_> = edits.iter().filter(|edit| edit.line == 3 && edit.cost().is_some()).cloned().collect();
    let shared = Schemata::of(grammar("cpp"), WITH_MACROS, &inside, "E").text;
    assert!(
        inside.len() > 5 && shared.replace("\\\n", "").lines().count() == WITH_MACROS.lines().count() - 1,
        "{shared}"
    );
}
