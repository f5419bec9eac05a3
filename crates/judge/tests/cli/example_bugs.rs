//! Problems that are not grids, each with a typical bug, under `examples/bugs`.

use crate::test_dir::{TestDir, needs, repository};

/// Each spec states, in a comment, the fewest tokens or characters that any failing input has.
#[test(slow)]
fn each_bug_is_found_and_its_input_is_as_small_as_can_be() {
    needs!("g++", "python3");
    let folders: Vec<_> = std::fs::read_dir(repository("examples/bugs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| std::fs::read_to_string(path.join("input.spec")).unwrap().contains("# Fewest values"))
        .collect();
    assert_eq!(folders.len(), 14);
    for folder in folders {
        let wrong =
            ["wrong.cpp", "wrong.py"].map(|name| folder.join(name)).into_iter().find(|path| path.exists()).unwrap();
        let findings = TestDir::new().findings(&format!(
            "stress {} -p {} --first --trials 5000",
            wrong.display(),
            folder.display()
        ));
        let source = std::fs::read_to_string(folder.join("input.spec")).unwrap();
        let fewest: u64 =
            source.split_once("# Fewest values that fail: ").unwrap().1.split('.').next().unwrap().parse().unwrap();
        let input =
            findings.first().unwrap_or_else(|| panic!("nothing found in {folder:?}"))["input"].as_str().unwrap();
        let values = judge_testgen::Spec::parse(&source, &[]).unwrap().read(input.as_bytes()).unwrap().input.values();
        assert_eq!(values, fewest, "{folder:?}: {input:.200}");
    }
}

fn stress(name: &str, flags: &str) -> String {
    format!("stress {0}/wrong.cpp -p {0} --no-suspects {flags}", repository("examples/bugs").join(name).display())
}

#[test(slow)]
fn harmless_undefined_behaviour_is_listed_and_fails_only_on_request() {
    needs!("g++", "python3");
    let dir = TestDir::new();
    let result = dir.run(&stress("local-peaks", "--trials 60 --json")).expect(0, &[]).json();
    let found = &result["undefined"][0];
    assert_eq!(
        (&result["findings"], &found["input"], &found["line"]),
        (&serde_json::json!([]), &"1\n1\n".into(), &10.into())
    );
    dir.run(&stress("local-peaks", "--trials 60 --sanitize")).expect(1, &["only by luck", "line 10"]);
}

#[test(slow)]
fn one_worst_query_is_repeated() {
    needs!("g++", "python3");
    let said = TestDir::new().run(&stress("prime-triples", "--first --time 10m --time-limit 1s --shrink-time 1ms"));
    said.expect(1, &["time limit exceeded"]);
}
