//! Mistakes in specs and in inputs are pointed at.

use judge_testgen::Spec;

use crate::spec;

#[test]
fn a_mistake_in_a_spec_is_located_and_explained() {
    let deep = format!("int({}1{})", "(".repeat(500), ")".repeat(500));
    let long = format!("int(1{})", "+1".repeat(5000));
    for (source, place, message) in [
        ("n: itn(1..9)", "itn(1..9)", "Did you mean `int`"),
        ("size: int(1..9)\nints(szie, 1..9)", "szie", "Did you mean `size`"),
        ("ints(3, 1..9, distnct)", "distnct", "Did you mean `distinct`"),
        ("repaet 3 {\nint(1)\n}", "repaet", "Did you mean `repeat`"),
        ("int(1, 10)", "1, 10", "two dots"),
        ("int(3, 1..10)", "int(3, 1..10)", "write ints(n, 1..10)"),
        ("int(1..10**9)", "*", "Write a power as 10^9"),
        ("int(1..1,000)", "1..1,000", "no commas"),
        ("n, m: int(1..9)", "n", "as in `n: int(1..10)`"),
        ("float(0.001..0.002, places = 2)", "0.001..0.002", "no number with 2 decimal places"),
        ("string(0..9, [a-z]), word(\"a\")", "string(0..9, [a-z])", "must come last"),
        ("list(1, int(1), open = \" \")", "list(1, int(1), open = \" \")", "with a space"),
        ("list(2, int(1), sep = \"3\")", "list(2, int(1), sep = \"3\")", "no item can hold"),
        ("list(2, string(1, \"a,\"), sep = \",\")", "list(2, string(1, \"a,\"), sep = \",\")", "no item can hold"),
        ("n = int(1..9)", "=", "`:` after a name"),
        ("int(1..10^40)", "10^40", "overflows"),
        ("n: int(1..1000)\nints(2^n, 0..1)", "2^n", "overflows"),
        ("int(1..1e99)", "1e99", "overflows"),
        ("int(9..1)", "9..1", "always empty"),
        ("int(1..5/0)", "5/0", "divides by zero"),
        ("int(1..m), m: int(1..9)", "m", "not read yet"),
        ("repeat 2 {\nx: int(1..9)\n}\nint(1..x)", "x", "needs sum"),
        ("repeat 1..9 {\nint(1)\n}", "repeat 1..9", "until eof"),
        ("repeat 2 {\nint(1)", "{", "never closed"),
        ("int(1), grid(2, 2, \"01\")", "grid(2, 2, \"01\")", "stand alone"),
        ("s: string(3, [a-z])\nrequire s > 1", "1", "expected a word"),
        ("string(3, pattern = \"(a\")", "\"(a\"", "unclosed group"),
        ("string(3, “ab”)", "“", "straight double quotes"),
        ("x: int(1..3)\ndistinct x", "distinct x", "inside a `repeat`"),
        ("# nothing", "", "describes no input"),
        (&deep, "(", "nested more than"),
        (&long, "1", "nested more than"),
    ] {
        let error = Spec::parse(source, &[]).err().unwrap_or_else(|| panic!("{source} was accepted"));
        assert!(&source[error.span.clone()] == place && error.message.contains(message), "{source}: {error:?}");
    }
}

#[test]
fn a_spec_that_cannot_be_met_names_its_line() {
    for (source, line, message) in [
        ("n: int(1..5), m: int(20..30)\ngraph(n, m, simple)", 2, "more edges than a simple graph holds"),
        ("n: int(10..20)\nints(n, 1..5, distinct)", 2, "distinct values"),
        ("n: int(10..20)\nrepeat n {\nx: int(1..5)\ndistinct x\n}", 4, "distinct values"),
        ("n: int(1..10^5)\na: ints(n, 2..10^9)\nrequire min(a) == 1", 3, "does not hold"),
        ("x: int(1..10^18)\nrequire x % 4 == 1 and x % 2 == 0", 2, "does not hold"),
        ("n: int(3..10^5), m: int(2..n * (n - n))\ngraph(n, m, simple)", 1, "range empty"),
        ("int(24..28, prime)", 1, "no value"),
        ("int(1)\ngrid(10^6, 10^6, \"01\")", 2, "at most"),
        ("int(1)\nrepeat 10^12 {\nint(1)\n}", 2, "at most"),
    ] {
        let error = spec(source).check_satisfiable().unwrap_err();
        assert_eq!(source[..error.span.start].matches('\n').count() + 1, line, "{source}");
        assert!(error.message.contains(message), "{source}: {error:?}");
    }
}

#[test]
fn an_illegal_input_is_located_with_the_rule_that_it_breaks() {
    let source = "n: int(1..9)\na: ints(n, 1..5, distinct)\ng: grid(2, n, \"ab\")\nrequire a[1] != 3";
    for (input, at, rule, message) in [
        ("10\n", 0, "n: int", "10 is outside 1..9"),
        ("02\n", 0, "n: int", "leading zeros"),
        ("2 7\n", 2, "int(1..9)", "expected the end of the line, but found `7`"),
        ("2\n1\n", 3, "a: ints", "number 2 of 2"),
        ("2\n4 4\n", 4, "a: ints", "4 appears twice"),
        ("2\n1 2\nab\nax\n", 10, "g: grid", "`x` is not an allowed character"),
        ("2\n1 2\nab\n", 9, "g: grid", "row 2 of 2"),
        ("1\n3\na\na\n", 6, "a[1] != 3", "does not hold"),
        ("1\n1\na\na\nmore\n", 8, "g: grid", "the end of the input"),
    ] {
        let illegal = spec(source).read(input.as_bytes()).err().unwrap();
        assert!(
            illegal.span.start == at
                && source[illegal.rule.clone()].starts_with(rule)
                && illegal.message.contains(message),
            "{input:?}: {illegal:?}"
        );
    }
}

#[test]
fn pasted_text_is_read_and_what_was_tidied_is_said() {
    let spec = spec("\u{feff}n: int(1..9) # size\r\nstring(n, \"#.\"), word(\"#\")\r\n");
    let reading = spec.read(b"\n 2 \n\n#.\t#").unwrap();
    assert_eq!(spec.write(&reading.input), b"2\n#. #\n");
    assert_eq!(reading.untidy, ["extra spaces or tabs", "blank lines", "no final newline"]);
}

#[test]
fn arithmetic_follows_the_reference() {
    for (expression, value) in [
        ("2^3^2", "512"),
        ("-2^2", "-4"),
        ("-7/2", "-4"),
        ("-7%2", "1"),
        ("1e9+7", "1000000007"),
        ("2.5e3", "2500"),
        ("2^100/2^98", "4"),
    ] {
        let spec = spec(&format!("int({expression}..{expression})"));
        assert_eq!(spec.write(&spec.enumerate().next().unwrap()), format!("{value}\n").as_bytes());
    }
}

#[test]
fn a_float_has_at_least_the_places_of_its_bounds() {
    assert!(spec("float(1e-9..1e9)").read(b"0.000000001\n").is_ok());
}

#[test]
fn a_maximum_narrows_a_value_or_a_length() {
    let source = "n: int(2..100), s: string(1..50, \"a\")";
    assert_eq!(Spec::parse(source, &[("n".into(), 4), ("s".into(), 2)]).unwrap().enumerate().count(), 3 * 2);
    assert!(Spec::parse(source, &[("n".into(), 1)]).err().unwrap().message.contains("at least 2"));
    assert!(Spec::parse(source, &[("m".into(), 9)]).err().unwrap().message.contains("does not name"));
}
