//! What the features that look back, and the kinds with a structure, accept and refuse.

use judge_testgen::Recipe;

use crate::spec;

#[test]
fn each_accepts_what_is_legal_and_nothing_near_it() {
    let deletions = "q: int(1..9)\nrepeat q {\none of {\n\"+\", x: int(1..9)\n{\n\"-\", y: pick(x)\nrequire count(seen(y), y) <= count(seen(x), y)\n}\n}\n}";
    let cases = "t: int(1..9)\nrepeat t {\nw: list(2, string(1..3, [a-z]))\npick(w)\n}";
    for (source, legal, illegal) in [
        ("g: grid(2, 2, \".# \")\nrequire g[2][1] == \"#\"", &[" .\n# ", "  \n##"][..], &["#.\n.#", ".\n#."][..]),
        ("k: int(1..26)\nstring(1..9, [a-z], first = k)", &["2\nabba"], &["2\nabc"]),
        ("a: ints(4, 1..3)\nrequire different(a) == 3", &["1 3 2 1"], &["1 3 3 1"]),
        (deletions, &["4\n+ 5\n+ 5\n- 5\n- 5"], &["1\n- 5", "2\n+ 5\n- 4", "3\n+ 5\n- 5\n- 5"]),
        ("a: list(2, int(1..9)), b: int(1..9)\ndistinct a, b", &["1 2 3"], &["1 1 3", "1 2 1"]),
        (cases, &["2\na b\na\nc d\nd"], &["2\na b\na\nc d\na"]),
        (
            "date(\"1900-01-01\"..\"2100-01-01\", format = \"%d.%m.%Y\")",
            &["29.02.2000"],
            &["29.02.1900", "1.02.2000", "02.01.2100"],
        ),
        (
            "n: int(3..9)\npolygon(n, 0..9)",
            &["5\n0 0\n2 0\n4 0\n2 1\n2 4"],
            &["3\n0 0\n0 4\n4 0", "4\n0 0\n4 4\n4 0\n0 4", "5\n0 0\n4 0\n4 4\n2 0\n0 4", "3\n0 0\n1 1\n2 2"],
        ),
        (
            "n: int(3..9)\npolygon(n, 0..9, convex)",
            &["4\n4 4\n0 4\n0 0\n4 0"],
            &["4\n0 0\n2 0\n4 0\n2 4", "5\n2 0\n8 5\n0 5\n6 0\n4 8"],
        ),
        ("rule s = s s | \"(\" s \")\" | \"\"\nstring(1..9, rule = s)", &["(())()"], &["())(", "(()"]),
        ("x: int(1..10^18)\nrequire factors(x) == 2", &["4", "999999866000004473"], &["1", "8", "999999937"]),
    ] {
        let spec = spec(source);
        for (text, is_legal) in legal.iter().map(|text| (text, true)).chain(illegal.iter().map(|text| (text, false))) {
            assert_eq!(spec.read(format!("{text}\n").as_bytes()).is_ok(), is_legal, "{source}\n{text}");
        }
    }
}

#[test]
fn each_is_made_at_full_size_and_read_back() {
    for source in [
        "rule s = \"\" | \"(\" s \")\" s\nstring(1..50001, rule = s)",
        "n: int(3..20000)\npolygon(n, -10^9..10^9, convex)",
        "n: int(3..20000)\npolygon(n, -10^9..10^9)",
        "n: int(1..20000)\nrepeat n {\nw: int(1..10^9)\npick(w)\n}",
    ] {
        let spec = spec(source);
        for number in 0..3 {
            let input = spec.generate(&spec.space().shape_recipe(1, number)).unwrap();
            assert!(input.values() >= 40_000 && spec.read(&spec.write(&input)).is_ok(), "{source}: {}", input.values());
        }
        assert!(spec.generate(&Recipe::random(1, 1, 50)).is_ok() && spec.collapse().is_none(), "{source}");
    }
}

#[test]
fn a_condition_that_keeps_inputs_small_is_named() {
    let rows = "r: int(4..20), c: int(4..20)\nrepeat r {\ns: string(c, \"XSF\")\n}\nrequire sum(count(s, \"S\")) == 1";
    let warning = spec(rows).collapse().unwrap();
    assert!(warning.message.contains("seldom holds") && rows[warning.span].starts_with("sum(count"));
    for sound in [
        "r: int(4..20), c: int(4..20)\ng: grid(r, c, \"XSF\")\nrequire count(g, \"S\") == 1",
        "a: int(1..9), b: int(1..9)\nrequire a != b",
    ] {
        assert_eq!(spec(sound).collapse(), None);
    }
}
