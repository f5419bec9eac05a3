//! `gen`, `validate` and `new`.

use crate::test_dir::{TestDir, needs, repository};

#[test]
fn gen_writes_legal_tests_with_answers_and_a_seed_decides_them() {
    let dir = TestDir::new();
    let tests = dir.json("gen -p cheese --out a --count 12")["tests"].as_array().unwrap().clone();
    assert_eq!(tests.len(), 12);
    dir.run("gen -p cheese --out b --count 12 -j 1").expect(0, &["wrote 12 tests"]);
    dir.run("gen -p cheese --out c --count 12 --seed 2").expect(0, &[]);
    for test in &tests {
        let input = test["input"].as_str().unwrap();
        let answer = test["answer"].as_str().unwrap();
        dir.run(&format!("validate --strict {input} -p cheese")).expect(0, &[]);
        assert_eq!(judge_cheese::solve(&dir.read(input)).unwrap(), dir.read(answer));
        assert_eq!(dir.read(input), dir.read(&input.replacen('a', "b", 1)));
    }
    assert_ne!(dir.read("a/02-largest-random.in"), dir.read("c/02-largest-random.in"));
    assert_eq!(std::fs::read_dir(dir.path("a")).unwrap().count(), 24);
}

#[test]
fn validate_points_at_the_input_and_at_the_spec() {
    let dir = TestDir::new();
    dir.write("bad.in", "3 3\n0 0 0\n0 1 1\n0 0 0\n").write("pasted.in", "\u{feff}3 3 \r\n0 0 0\r\n0 1 0\r\n0 0 0");
    dir.run("validate bad.in pasted.in -p cheese")
        .expect(1, &["bad.in:3:5:", "input.spec:2:1:", "pasted.in: after tidying a byte order mark, CRLF line ends"]);
    let report = dir.json("validate bad.in -p cheese")["inputs"][0].clone();
    assert_eq!([&report["line"], &report["column"], &report["spec_line"]], [3, 5, 2]);
    dir.run("validate pasted.in -p cheese").expect(0, &[]);
    dir.run("validate --strict pasted.in -p cheese").expect(1, &[]);
}

#[test]
fn each_filtered_format_accepts_its_example_and_rejects_its_illegal_input() {
    needs!("python3");
    let dir = TestDir::new();
    let mut filtered = 0;
    for path in std::fs::read_dir(repository("examples/specs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
    {
        let text = std::fs::read_to_string(&path).unwrap();
        for (label, code) in
            [("# legal: ", 0), ("# illegal: ", 1)].into_iter().filter(|_| text.contains("require external"))
        {
            let example = text.lines().find_map(|line| line.strip_prefix(label)).unwrap().replace('⏎', "\n");
            dir.write("x.in", example + "\n")
                .run(&format!("validate x.in --spec {}", path.display()))
                .expect(code, &[["legal", "rejects it"][code as usize]]);
            filtered += code;
        }
    }
    assert_eq!(filtered, 2);
}

#[test]
fn a_filter_reports_how_many_it_accepts_and_when_it_starves() {
    let dir = TestDir::new();
    dir.write("in.spec", "int(1..10^9)\nrequire external \"filter\"")
        .write("filter", "#!/bin/sh\nread n\n[ $((n % 2)) = 0 ] && exit 42");
    let said = dir.run("gen --spec in.spec --count 10 --json");
    let result = said.expect(0, &["the external filter accepted"]).json();
    assert!(
        result["tests"].as_array().unwrap().iter().all(|test| dir
            .read(test["input"].as_str().unwrap())
            .trim()
            .parse::<u32>()
            .unwrap()
            % 2
            == 0)
    );
    assert_eq!(result["filter"]["starved"], false);
    let findings = dir.write("a", "#!/bin/sh\nread n\n[ $n -lt 7 ]").findings("stress a --spec in.spec --first");
    assert_eq!(findings[0]["input"], "8\n");
    dir.write("filter", "#!/bin/sh\nexit 1").run("gen --spec in.spec").expect(2, &["accepted 0 of", "it starves"]);
    dir.run("stress a --spec in.spec --trials 50").expect(2, &["it starves"]);
}

#[test]
fn new_drafts_a_problem_that_works_at_once() {
    let dir = TestDir::new();
    dir.write("s/1.in", "2\r\n4 5\r\n").write("s/1.out", "4 5\r\n").write("right.sh", "#!/bin/sh\ntail -n 1");
    dir.run("new second-line --samples s --reference right.sh").expect(0, &["testcases/second-line/input.spec"]);
    assert!(dir.read("testcases/second-line/input.spec").contains("ints(n, 1..100)  # guess"));
    dir.assert_verdict("right.sh", "AC");
    dir.run("new second-line").expect(2, &["already"]);
    dir.run("new ../outside").expect(2, &["cannot name a problem"]);
    dir.run("new 문제").expect(0, &[]);
    dir.run("list").expect(0, &["second-line", "문제"]);
}

#[test]
fn gen_names_the_inputs_that_it_replaces_and_the_answers_that_no_longer_fit() {
    let dir = TestDir::new();
    dir.write("in.spec", "ints(9, 1..10^9)").write("ref.sh", crate::class::RIGHT);
    let warnings = |flags: &str| dir.json(&format!("gen --spec in.spec --count 12 {flags}"))["warnings"].to_string();
    assert_eq!([warnings("--reference ref.sh"), warnings("")], ["[]", "[]"]);
    let answered = warnings("--reference ref.sh --seed 2");
    assert!(answered.contains("replaced with other inputs: generated/") && !answered.contains(".ans"), "{answered}");
    let unanswered = warnings("--seed 3");
    assert!(unanswered.contains("left from the old inputs") && unanswered.contains(".ans"), "{unanswered}");
}
