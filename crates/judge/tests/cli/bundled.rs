//! The three built-in problems and their submissions.

use crate::test_dir::{TestDir, bundled, has, hint_codes, needs, repository};

fn tool_for(path: &std::path::Path) -> &'static str {
    match path.extension().unwrap().to_str().unwrap() {
        "py" if std::fs::read_to_string(path).unwrap().starts_with("#!") => "pypy3",
        extension => {
            [
                ("c", "gcc"),
                ("cpp", "g++"),
                ("rs", "rustc"),
                ("go", "go"),
                ("java", "javac"),
                ("kt", "kotlinc"),
                ("js", "node"),
                ("py", "python3"),
            ]
            .into_iter()
            .find(|(known, _)| *known == extension)
            .unwrap()
            .1
        }
    }
}

fn submissions(problem: &str) -> Vec<(String, std::path::PathBuf)> {
    let entries = walkdir::WalkDir::new(repository(&format!("testcases/{problem}/submissions")))
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let all: Vec<_> = entries.map(|entry| entry.into_path()).filter(|path| path.is_file()).collect();
    assert!(all.len() >= 3, "{problem} has lost its submissions");
    let files = all.into_iter().filter(|path| has(tool_for(path)));
    files.map(|path| (judge_files::file_name(path.parent().unwrap()), path)).collect()
}

fn each_gets_the_verdict_of_its_folder(problem: &str) {
    for dir in TestDir::for_each_user() {
        for (verdict, path) in submissions(problem) {
            let name = judge_files::file_name(&path);
            // Only a wrong answer needs all its tests, to show that generated ones catch it.
            let fail_fast = if verdict == "WA" { "" } else { "--fail-fast" };
            let judged =
                dir.write(&name, std::fs::read(&path).unwrap()).judged(&format!("{name} -p {problem} {fail_fast}"));
            // Only Rust may be installed for root alone, under a home that this user cannot read. Root's turn has judged it.
            let is_missing = judged["message"].as_str().is_some_and(|message| message.contains("is not on the PATH"));
            if dir.user.is_some() && tool_for(&path) == "rustc" && is_missing {
                continue;
            }
            assert_eq!(judged["verdict"], verdict, "{name} as {:?}: {judged}", dir.user);
            let caught = |test: &serde_json::Value| {
                test["verdict"] == "WA"
                    && ["generated/", "tests/against-"]
                        .iter()
                        .any(|start| test["name"].as_str().unwrap().starts_with(start))
            };
            assert!(
                verdict != "WA" || judged["tests"].as_array().unwrap().iter().any(caught),
                "no generated test fails {name}"
            );
            assert!(verdict != "AC" || hint_codes(&judged).is_empty());
        }
    }
}

#[test(slow)]
fn walls() {
    each_gets_the_verdict_of_its_folder("walls");
}

#[test(slow)]
fn cheese() {
    each_gets_the_verdict_of_its_folder("cheese");
}

#[test(slow)]
fn pool() {
    each_gets_the_verdict_of_its_folder("pool");
}

#[test]
fn stored_tests_are_legal_and_agree_with_the_references() {
    let dir = TestDir::new();
    for (problem, solve) in
        [("walls", judge_walls::solve as fn(&str) -> _), ("cheese", judge_cheese::solve), ("pool", judge_pool::solve)]
    {
        let entries = walkdir::WalkDir::new(repository(&format!("testcases/{problem}"))).into_iter().flatten();
        let inputs: Vec<_> = entries
            .map(|entry| entry.into_path())
            .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
            .collect();
        assert!(inputs.len() >= 4);
        for input in inputs {
            dir.run(&format!("validate --strict {} -p {problem}", input.display())).expect(0, &["legal"]);
            assert_eq!(
                solve(&std::fs::read_to_string(&input).unwrap()).unwrap(),
                std::fs::read_to_string(input.with_extension("ans")).unwrap()
            );
        }
    }
}

#[test(slow)]
fn standard_rules_do_not_count_garbage_and_allow_deep_recursion() {
    needs!("javac");
    TestDir::new().assert_verdict(&format!("{} -p pool --rules standard", bundled("pool/MLE/Garbage.java")), "AC");
    TestDir::new().assert_verdict(&format!("{} -p walls --rules standard", bundled("walls/AC/Recursive.java")), "AC");
}

#[test(slow)]
fn both_faults_of_the_dedup_program_are_found() {
    needs!("javac");
    let dir = TestDir::new();
    let findings = dir.findings(&format!("stress {} -p walls --trials 400", bundled("walls/RE/LastGroupDedup.java")));
    let facts = |at: usize| ["verdict", "input", "minimal"].map(|key| findings[at][key].as_str().unwrap());
    assert_eq!([facts(0), facts(1)], [["WA", "2 3\n010\n001\n", "proven"], ["RE", "1 1\n0\n", "proven"]]);
    assert_eq!([&findings[0]["expected"], &findings[0]["actual"]], ["050\n005\n", "050\n002\n"]);
    assert_eq!(dir.read("counterexamples/walls/wa-1.in"), "2 3\n010\n001\n");
    let replay = findings[0]["replay"].as_str().unwrap().strip_prefix("judge ").unwrap();
    dir.run(replay).expect(1, &["line 2, column 3: expected 5, got 2"]);
}

#[test(slow)]
fn the_readme_shows_what_the_demo_prints() {
    let said = TestDir::new().run(&format!("stress {} -p walls --first", bundled("walls/WA/last_group_dedup.rs")));
    let printed = &said.expect(1, &["No smaller input gives a wrong answer"]).out;
    // The evidence for the other lines has numbers that depend on how much could be tried.
    let picture = &printed[..printed.find("the answer is right\n").unwrap_or_else(|| panic!("{printed}"))];
    assert!(std::fs::read_to_string(repository("README.md")).unwrap().contains(picture), "{printed}");
}
