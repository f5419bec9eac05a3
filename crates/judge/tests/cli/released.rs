//! What earlier releases offered and stored, which every later one must keep.
//!
//! Each folder in `tests/released` has a project, the folder that its release graded it into, a list of calls, and
//! `recorded.json`: that release's flags, and its exit code, JSON fields and grades for each call. To record a release,
//! copy a folder without that file and `results.sqlite`, and run this test with `JUDGE_RECORD=FOLDER=PATH/TO/ITS/judge`.
//! What a release's server stored is in `served`, which `serve/keeping.rs` opens.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use crate::test_dir::{TestDir, needs, repository};

/// Fields whose values a script may rely on, and not only their types.
const STABLE: [&str; 22] = [
    "format",
    "verdict",
    "score",
    "points",
    "max_points",
    "student",
    "problem",
    "status",
    "late",
    "passed",
    "legal",
    "code",
    "minimal",
    "expected",
    "actual",
    "name",
    "id",
    "stranger",
    "language",
    "file",
    "check",
    "line",
];

/// Every field's path with its type and, if `with_values`, with the value of a stable one.
fn fields(path: &str, value: &Value, with_values: bool, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(map) => {
            return map.iter().for_each(|(key, inner)| fields(&format!("{path}.{key}"), inner, with_values, found));
        }
        Value::Array(items) => {
            items.iter().for_each(|item| fields(&format!("{path}[]"), item, with_values, found));
            "list".into()
        }
        _ if with_values && STABLE.iter().any(|name| path.ends_with(&format!(".{name}"))) => value.to_string(),
        Value::Null => return,
        Value::Bool(_) => "boolean".into(),
        Value::Number(_) => "number".into(),
        Value::String(_) => "text".into(),
    };
    // The judge's words may change.
    found.extend((!path.starts_with(".warnings[")).then(|| format!("{path}: {kind}")));
}

/// Each flag and argument of each command, with its default and its choices.
fn flags(dir: &TestDir) -> BTreeSet<String> {
    let top = dir.run("--help").out;
    let listed = top.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    let mut all = BTreeSet::new();
    for command in names {
        let help = dir.run(&format!("{command} -h")).out;
        let mut flag = "";
        let words: Vec<&str> = help.split("Examples:").next().unwrap().split_whitespace().collect();
        for (word, next) in words.iter().zip(&words[1..]) {
            let bare = word.trim_matches([',', ']']);
            if bare.starts_with('-')
                && bare.len() > 1
                && (next.starts_with(['<', '-']) || next.starts_with(char::is_uppercase) || word.ends_with(']'))
            {
                flag = bare;
                all.insert(format!("{command} {flag}{}", if next.starts_with('<') { " VALUE" } else { "" }));
            } else if *word == "[default:" && next.ends_with(']') {
                all.insert(format!("{command} {flag} = {}", next.trim_end_matches(']')));
            }
        }
    }
    all
}

/// All that the build behind `dir` does with a release's project.
fn observe(release: &Path, dir: &TestDir) -> BTreeMap<String, BTreeSet<String>> {
    let mut seen = BTreeMap::from([("flags".to_owned(), flags(dir))]);
    for call in std::fs::read_to_string(release.join("calls.txt")).unwrap().lines() {
        let said = dir.run(&format!("{call} --json"));
        let mut found = BTreeSet::new();
        // What `doctor` finds is the machine's.
        fields("", &said.json(), call != "doctor", &mut found);
        found.retain(|field| call != "doctor" || !field.contains("message") && !field.contains("remedy"));
        found.insert(format!("exit code {}", said.code));
        seen.insert(call.into(), found);
    }
    for file in ["graded/grades.csv", "graded/canvas.csv"].into_iter().filter(|file| dir.path(file).exists()) {
        seen.insert(file.into(), dir.read(file).lines().map(String::from).collect());
    }
    let specs = std::fs::read_dir(release.join("project/specs"))
        .unwrap()
        .flatten()
        .map(|entry| entry.file_name().into_string().unwrap());
    for spec in specs.filter(|name| name.ends_with(".spec")) {
        let made = dir.json(&format!("gen --spec specs/{spec} --count 6 --out made/{spec}"));
        let inputs = made["tests"].as_array().unwrap().iter().map(|test| dir.read(test["input"].as_str().unwrap()));
        let hash = judge_model::Key::default().with_all(inputs).name();
        seen.insert(format!("specs/{spec}, generator version {}", made["generator_version"]), [hash].into());
    }
    seen
}

fn record(release: &Path, binary: &str) {
    let dir = TestDir::with_binary(binary.into());
    dir.copy(&release.join("project"));
    std::fs::write(release.join("recorded.json"), format!("{:#}\n", json!(observe(release, &dir)))).unwrap();
    std::fs::copy(dir.path("graded/results.sqlite"), release.join("project/graded/results.sqlite")).unwrap();
}

#[test(slow)]
fn every_release_is_still_honoured() {
    needs!("gcc", "python3", "pytest");
    let all = repository("crates/judge/tests/released");
    if let Some((name, binary)) = std::env::var("JUDGE_RECORD").unwrap_or_default().split_once('=') {
        record(&all.join(name), binary);
    }
    for release in std::fs::read_dir(all).unwrap().map(|entry| entry.unwrap().path()) {
        let dir = TestDir::new();
        dir.copy(&release.join("project"));
        let recorded: BTreeMap<String, BTreeSet<String>> =
            serde_json::from_slice(&std::fs::read(release.join("recorded.json")).unwrap()).unwrap();
        let overrides = dir.read("graded/overrides.csv");
        let seen = observe(&release, &dir);
        assert!(recorded["flags"].len() > 200);
        for (what, promised) in &recorded {
            // A new generator version may make other inputs from the same seed.
            let Some(kept) = seen.get(what).or_else(|| what.starts_with("specs/").then_some(promised)) else {
                panic!("{what}")
            };
            assert_eq!(
                Vec::from_iter(promised.difference(kept)),
                Vec::<&String>::new(),
                "{}: {what}",
                release.display()
            );
        }
        assert_eq!(dir.read("graded/overrides.csv"), overrides);
    }
}

#[test]
fn results_of_another_build_stay_in_the_store_but_are_judged_again() {
    needs!("gcc", "python3");
    let dir = TestDir::new();
    dir.copy(&repository("crates/judge/tests/released/c5a0168/project"));
    let sql_in = |file: &str, statement: &str| {
        rusqlite::Connection::open(dir.path(&format!("graded/{file}"))).unwrap().execute(statement, []).unwrap()
    };
    let sql = |statement: &str| sql_in("results.sqlite", statement);
    // As if that build had measured each accepted test on a busy machine, with this machine's toolchains.
    let spoilt = sql("UPDATE results SET value = json_set(value, '$.test.verdict', 'RE') WHERE value LIKE '%\"AC\"%'");
    dir.write("graded/feedback/Gone, Gil.txt", "").write("graded/mine.txt", "");
    sql("INSERT INTO written VALUES ('feedback/Gone, Gil.txt')");
    let result = dir.json("grade class -p sum --roster gradebook.csv --no-search");
    assert_eq!((&result["effort"]["tests_reused"], &result["submissions"][0]["verdict"]), (&json!(0), &json!("AC")));
    assert!(spoilt > 0 && sql_in("submissions.sqlite", "DELETE FROM results WHERE value LIKE '%\"RE\"%'") >= spoilt);
    assert!(!dir.path("graded/feedback/Gone, Gil.txt").exists() && dir.path("graded/mine.txt").exists());
    let version = dir.run("--version").out;
    assert_eq!(version.trim().split_once('+').map(|(_, hash)| hash.len()), Some(12), "{version}");
}
