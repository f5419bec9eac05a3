//! `opens`, `max_attempts`, `late_days` and `reveal`, on a server.

use jiff::{SignedDuration, Timestamp};

use super::keeping::database;
use super::{Site, course};
use crate::class::{RIGHT, WRONG, echo_project};
use crate::test_dir::TestDir;

const PAGES: [&str; 4] = ["/", "/problems/echo", "/attempts/1", "/api/submissions/1"];

fn start(dir: &TestDir) -> Site<'_> {
    Site::start(dir, "--roster roster.csv --no-search")
}

fn change(site: &Site<'_>, settings: &str) {
    echo_project(site.process.dir, &format!("generated_tests = 0\n{settings}"));
    site.reload();
    site.grades_csv();
}

fn hours_ago(hours: i64) -> String {
    (Timestamp::now() - SignedDuration::from_hours(hours)).strftime("%F %R UTC").to_string()
}

/// All that Ann can read of her first attempt.
fn all_pages(site: &Site<'_>) -> String {
    PAGES.map(|path| site.get("Ann", path).text()).concat()
}

#[test]
fn before_a_problem_opens_a_student_sees_nothing_of_it() {
    let dir = course("");
    dir.write("testcases/echo/statement.md", "![a](a.svg)").write("testcases/echo/a.svg", "<svg/>");
    let site = start(&dir);
    site.finished("Ann", site.hand_in("Ann", RIGHT));
    change(&site, "opens = '2099-01-01 09:00 UTC'");
    assert!(!site.get("Ann", "/").expect(200, "No problem has opened").text().contains("echo"));
    for path in PAGES[1..].iter().chain(&["/problems/echo/pictures/0", "/attempts/1/file"]) {
        site.get("Ann", path).expect(404, "");
        site.get("teacher", path).expect(200, "");
    }
    site.submit("Ann", "a.sh", RIGHT).expect(404, "unknown-problem");
    site.upload("Ann", ("a.sh", RIGHT.as_bytes()), &[("action", "sample-0")]).expect(404, "");
    let other =
        site.send("Ann", "POST /api/submissions", "application/json", br#"{"problem":"x","name":"a.sh","source":"1"}"#);
    assert!(!other.expect(404, "unknown-problem").text().contains("echo"));
}

#[test]
fn a_cap_holds_however_many_hand_in_at_once() {
    let dir = course("max_attempts = 2");
    dir.write("roster.csv", "name,id,team\nAnn,1,owls\nBo,2,owls\nCy,3,\n");
    let site = &start(&dir);
    let mut statuses = std::thread::scope(|scope| {
        let send = |name| scope.spawn(move || site.submit(name, "a.sh", WRONG).status);
        ["Ann", "Bo", "Ann", "Bo", "Ann"].map(send).map(|sender| sender.join().unwrap())
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [202, 202, 429, 429, 429]);
    let refusal = site.submit("Bo", "a.sh", RIGHT).expect(429, "too-many");
    assert!(!refusal.headers.contains_key("retry-after"));
    site.hand_in("Cy", RIGHT);
    change(site, "max_attempts = 1");
    site.get("Bo", "/problems/echo").expect(200, "from attempt 2");
}

#[test]
fn a_cap_for_each_day_lets_go_a_day_later() {
    let dir = course("max_attempts = '1 per day'");
    let site = start(&dir);
    site.finished("Ann", site.hand_in("Ann", WRONG));
    let refusal = site.submit("Ann", "a.sh", RIGHT).expect(429, "The next can be handed in at");
    assert!((86_000..=86_401).contains(&refusal.header("retry-after").parse::<u32>().unwrap()));
    database(&dir).execute("UPDATE attempts SET time = time - 86400", []).unwrap();
    site.hand_in("Ann", RIGHT);
    assert_eq!(site.points()[0], "Ann 100");
}

#[test]
fn an_attempt_that_the_judge_fails_takes_none_of_the_cap() {
    let dir = course("max_attempts = 1\nchecker = 'check.sh'");
    dir.write("testcases/echo/check.sh", "#!/bin/sh\ngrep -q no \"$2\" && kill -SEGV $$\nexit 0\n");
    let site = start(&dir);
    assert_eq!(site.finished("Ann", site.hand_in("Ann", WRONG))["verdict"], "JE");
    site.hand_in("Ann", RIGHT);
    site.submit("Ann", "a.sh", RIGHT).expect(429, "too-many");
}

#[test]
fn a_page_asks_before_a_late_hand_in_and_takes_a_repeated_one_once() {
    let dir = course(&format!("deadline = '{}'\nlate = '25%'", hours_ago(1)));
    let site = start(&dir);
    let file = ("a.sh", RIGHT.as_bytes());
    site.upload("Ann", file, &[("ask", "first")]).expect(409, "would lose 25 points");
    site.get("Ann", "/attempts/1").expect(404, "");
    assert_eq!(site.upload("Ann", file, &[]).header("location"), "/attempts/1");
    assert_eq!(site.upload("Ann", file, &[("ask", "first")]).header("location"), "/attempts/1?again");
    assert_eq!(site.points()[0], "Ann 75");
    site.get("Ann", "/attempts/1").expect(200, "<b>75</b> of 100");
}

#[test]
fn a_page_asks_before_it_replaces_accepted_work_or_takes_back_late_days() {
    let dir = course("");
    let site = start(&dir);
    let asked = |text: &str| site.upload("Ann", ("a.sh", text.as_bytes()), &[("ask", "first")]);
    site.finished("Ann", site.hand_in("Ann", WRONG));
    asked(RIGHT).expect(303, "");
    site.finished("Ann", 2);
    asked(WRONG).expect(409, "takes the place of your accepted one");

    let problem = |name: &str, hours| format!("[problems.{name}]\ndeadline = '{}'\n", hours_ago(hours));
    let policy = format!("late = '10% per day'\nlate_days = 1\n{}{}", problem("echo", 2), problem("first", 5));
    dir.write("judge.toml", policy).write("testcases/first/1.in", "1").write("testcases/first/1.ans", "1");
    site.reload();
    site.grades_csv();
    site.get("Ann", "/problems/first").expect(200, "takes back late days from echo");
}

#[test]
fn a_page_that_was_made_for_another_student_hands_nothing_in() {
    let dir = course("");
    let site = start(&dir);
    site.post("Bo", "/problems/echo?as=1", "").expect(403, "Someone else has signed in");
    site.get("teacher", "/attempts/1").expect(404, "");
}

#[test]
fn nothing_is_revealed_while_anyone_can_still_hand_in() {
    let policy = format!("deadline = '{}'\nreveal = 'deadline'\nrubric = {{ design = 10 }}\n", hours_ago(30));
    let dir = course(&policy);
    dir.write("testcases/echo/tests/9.in", "987654321\n");
    let site = start(&dir);
    site.finished("Ann", site.hand_in("Ann", RIGHT));
    let comment = r#"comment:a={"file":"a.sh","line":2,"text":"SAID ON A LINE","points":-0.25}"#;
    site.post("teacher", "/class/students/1/rulings/echo", &format!("rubric:design=7.5&note=NOTED&{comment}"))
        .expect(303, "");
    let shown = || {
        let pages = all_pages(&site);
        ["987654321", "107.25", "NOTED", "SAID ON A LINE"].map(|secret| pages.contains(secret))
    };
    assert_eq!(shown(), [true; 4]);
    site.post("teacher", "/class/students/2/rulings/echo", "extension=2 days").expect(303, "");
    assert_eq!(shown(), [false; 4]);
    assert_eq!(site.points()[0], "Ann 107.25");
    site.post("Ann", "/problems/echo/second-look", "request=why").expect(400, "once your work has its grade");
    site.post("teacher", "/class/students/2/rulings/echo", "extension=1 day&was:extension=2 days").expect(303, "");
    assert_eq!(shown(), [true; 4]);
    for more in ["cutoff = '1 day'", "late = '50%'\nlate_days = 2"] {
        change(&site, &format!("{policy}{more}"));
        assert_eq!(shown(), [false; 4], "{more}");
    }
}
