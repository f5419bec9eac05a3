//! Programs that are too alike.

use super::{echo_project, rows};
use crate::test_dir::{TestDir, needs, repository};

const STARTER: &str = "def read():\n    words = []\n    while len(words) < 1:\n        words += input().split()\n    return [int(w) for w in words if w != '#' and not w.startswith('-')]\n";

#[test]
fn a_disguised_copy_ranks_first_without_a_problem_or_a_run() {
    let dir = TestDir::new();
    for (at, name) in [
        "walls/submissions/AC/regions.py",
        "cheese/submissions/AC/recursive.py",
        "cheese/submissions/WA/holes_are_air.py",
        "pool/submissions/AC/levels.py",
    ]
    .iter()
    .enumerate()
    {
        dir.write(&format!("class/s{at}.py"), std::fs::read(repository(&format!("testcases/{name}"))).unwrap());
    }
    let names = regex::Regex::new(r"\b([a-z])\b").unwrap();
    dir.write("class/copy.py", names.replace_all(&dir.read("class/s3.py"), "my_$1").replace('\n', "  # mine\n\n"))
        .write("class/other.sh", "#!/bin/sh\n");
    let result = dir.json("similar class");
    assert_eq!(rows(&result["similar"], &["a", "b", "similarity"]), ["copy s3 1"]);
    let text = dir.run("similar class").expect(0, &["not compared", "other.sh", "changes no grade"]).out.clone();
    assert!(
        text.lines().next().is_some_and(|line| line.contains("copy: copy.py") && line.contains("s3: s3.py")),
        "{text}"
    );
    assert!(!dir.path("graded").exists());
}

#[test]
fn starter_code_what_most_share_and_a_teams_one_program_do_not_count() {
    let dir = TestDir::new();
    let program = |at: usize| format!("{STARTER}print(read()[0] + {at} - {at})\n");
    dir.write("class/ann.py", program(0))
        .write("class/bo.py", program(1))
        .write("skeleton.py", STARTER.replace('\n', "\r\n"));
    let pairs = |flags: &str| rows(&dir.json(&format!("similar class {flags}"))["similar"], &["a", "b"]);
    assert_eq!((pairs(""), pairs("--starter skeleton.py")), (vec!["ann bo".into()], vec![]));
    echo_project(&dir, "starter = \"skeleton.py\"");
    assert!(pairs("").is_empty());
    echo_project(&dir, "");
    for at in 2..9 {
        dir.write(&format!("class/s{at}.py"), program(at));
    }
    let ring = rows(&dir.json("similar class")["similar"], &["shared_by_most"]);
    assert!(!ring.is_empty() && ring.iter().all(|is_shared| is_shared == "true"));
    for (at, work) in (2..9).zip(OWN_WORK.iter().cycle()) {
        dir.write(&format!("class/s{at}.py"), format!("{}{work}{}", program(at), "print(1)\nx = [2]\n".repeat(at)));
    }
    assert!(pairs("").iter().all(|pair| !pair.starts_with("ann s") && !pair.starts_with("bo s")));
    dir.write("teams/red.py", program(0)).write("list.csv", "name,group\nann,red\nbo,red\n");
    assert_eq!(dir.json("similar teams --roster list.csv")["similar"], serde_json::json!([]));
}

#[test]
fn the_same_rare_wrong_answers_give_a_rewritten_copy_away_and_change_no_grade() {
    needs!("python3");
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/ann.py", "n = int(input())\nprint(n if n < 2 else n * 7 + 1)")
        .write("class/bo.py", "k = int(input())\nif k >= 2:\n    k = 1 + 7 * k\nprint(k)");
    for (at, wrong) in ["0", "0", "n", "n", "-n", "n * n"].iter().enumerate() {
        dir.write(&format!("class/s{at}.py"), format!("n = int(input())\nprint({wrong})"));
    }
    let result = dir.json("grade class");
    assert_eq!(
        rows(&result["similar"], &["a", "b", "problem", "same_wrong_answers"]),
        [r#"ann bo echo ["tests/2","tests/3","tests/4"]"#]
    );
    assert_eq!(rows(&result["submissions"], &["points"])[..2], ["25", "25"]);
    assert!(!dir.read("graded/feedback/ann.txt").contains("bo"));
}

const SORT: &str = "def rank(rows):\n    out = list(rows)\n    for i in range(1, len(out)):\n        j = i\n        while j > 0 and out[j - 1][1] < out[j][1]:\n            out[j - 1], out[j] = out[j], out[j - 1]\n            j -= 1\n    return out\n";
const OWN_WORK: [&str; 3] = [
    "def rank(rows):\n    return sorted(rows, key=lambda row: -row[1])\n",
    "import heapq\ndef rank(rows):\n    return heapq.nlargest(len(rows), rows, key=dict(rows).get)\n",
    "def rank(rows):\n    rows.sort(reverse=True)\n    yield from rows\n",
];

#[test]
fn a_ring_of_more_than_half_the_class_is_found_and_the_starter_is_shown_as_such() {
    let dir = TestDir::new();
    for (name, work) in ["a", "b", "c", "p", "q", "r", "s", "t"].iter().zip(OWN_WORK.iter().chain([&SORT; 5])) {
        dir.write(&format!("class/{name}.py"), format!("{STARTER}{work}"));
    }
    dir.write("skeleton.py", STARTER);
    let pairs = rows(&dir.json("similar class --starter skeleton.py")["similar"], &["a", "b", "similarity"]);
    assert!(pairs.len() == 10 && pairs.iter().all(|pair| pair.as_str() >= "p" && pair.ends_with(" 1")), "{pairs:?}");
    let shown = dir.run("similar class --starter skeleton.py").expect(0, &["def rank", "are starter code"]).out.clone();
    assert!(!shown.contains("def read"), "{shown}");
}

#[test]
fn a_copy_in_an_earlier_attempt_is_found() {
    let dir = TestDir::new();
    dir.write("class/ann.py", SORT).write("class/bo.py", SORT).write("class/cy.py", OWN_WORK[1]);
    echo_project(&dir, "");
    dir.run("grade class --no-search");
    dir.write("class/bo.py", OWN_WORK[0]);
    assert_eq!(rows(&dir.json("grade class --no-search")["similar"], &["a", "b", "similarity"]), ["ann bo 1"]);
}

#[test]
fn a_copy_of_an_earlier_terms_program_is_found_in_its_download_or_its_course() {
    needs!("python3");
    let dir = TestDir::new();
    echo_project(&dir, "");
    let program = format!("{STARTER}print(read()[0])\n");
    dir.write("old/zed.py", &program).write("old/yan.py", format!("{program}# mine\n"));
    dir.write("class/ann.py", program.replace("words", "parts")).write("class/bo.py", "print(input())\n");
    dir.run("grade old --out last-year").expect(0, &[]);
    let ledger = std::fs::read(dir.path("last-year/submissions.sqlite")).unwrap();
    for command in ["similar class --earlier old", "grade class --earlier last-year"] {
        let pairs = rows(&dir.json(command)["similar"], &["a", "earlier_term"]);
        assert_eq!(pairs, ["ann true", "ann true"], "{command}");
    }
    assert_eq!(super::gradebook(&dir, "graded"), ["ann echo 100", "bo echo 100"]);
    assert_eq!(std::fs::read(dir.path("last-year/submissions.sqlite")).unwrap(), ledger);
    dir.write("nothing/notes.txt", "").run("similar class --earlier nothing").expect(2, &["nothing"]);
}
