//! A student, a teacher and a study group, in Chromium.

use super::{Site, course};
use crate::browser::Browser;
use crate::class::{RIGHT, right_up_to, zip};
use crate::cluster::Server;
use crate::test_dir::{TestDir, bundled, needs};

const PHONE: u32 = 375;
const WRONG: &str = "n = int(input())  # <b id=injected>\nif n > 2:\n    n += 1\nprint(n)\n";

/// Goes through a story on this machine, or with two workers.
fn tell(story: fn(&TestDir, &str), dir: &TestDir, languages: Option<&str>) {
    let Some(languages) = languages else { return story(dir, "") };
    let Some(server) = Server::start(dir) else { return };
    let flags = format!("--cluster {}", server.url());
    let workers = ["w1", "w2"].map(|name| server.worker_with(name, &format!("{flags} --languages {languages}")));
    story(dir, &flags);
    let jobs = workers.map(|worker| {
        worker.signal(rustix::process::Signal::TERM);
        worker.finish()
    });
    assert!(jobs.iter().any(|said| !said.out.contains(" 0 jobs")), "{}", jobs[0].out);
}

/// Picks a language by typing its name.
pub(super) fn choose_language(page: &mut Browser, start: &str) {
    page.press("Escape");
    page.tab_to("[name=language]");
    page.type_keys(start);
}

fn student(dir: &TestDir, flags: &str) {
    dir.write(
        "testcases/echo/statement.md",
        "# Echo\n\nPrint $n \\le 10^9$. ![a dot](dot.svg)<script>window.ran = 1</script>",
    );
    dir.write("testcases/echo/dot.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>");
    let flags = format!("--roster roster.csv --search-time 60s {flags}");
    let site = Site::start(dir, &flags);
    let mut page = Browser::at(dir, &site.link("Ann"), PHONE);
    assert_eq!(page.value("location.pathname"), "/");
    page.tab_to(".cards a");
    page.leave_by(|page| page.press("Enter"));
    page.see(".facts", "2099");
    page.wait("document.images[0].naturalWidth === 9 && document.querySelector('math msup') !== null && !window.ran");
    page.click(".statement button", "Copy");
    assert_eq!(page.value("getSelection().toString().trim()"), "0");
    page.assert_no_sideways_scrolling();

    page.fill("[name=source]", WRONG);
    choose_language(&mut page, "pyt");
    page.click("summary", "your own input");
    page.fill("[name=input]", "41");
    page.click("button", "Run my input");
    page.see("#trial", "42");
    page.see("#history", "Nothing has been handed in");

    let port = site.port();
    drop(site);
    page.click("button", "Hand in");
    page.see("#refusal", "Your draft is kept");
    let site = Site::start(dir, &format!("{flags} --port {port}"));
    page.reload();
    assert_eq!(page.value("document.querySelector('[name=source]').value"), WRONG);
    page.tab_to("[value=hand-in]");
    page.leave_by(|page| page.press("Enter"));
    page.see("#suspects", "Line");
    assert_eq!(page.texts(".squares li"), ["AC", "AC", "AC", "WA", "WA"]);
    assert_eq!(page.texts("#counterexample pre"), ["5", "5", "6"]);
    assert_eq!(page.texts("#counterexample mark"), ["6"]);
    page.see(".source .marked", "n += 1");
    assert!(page.texts("#injected").is_empty());
    page.assert_no_sideways_scrolling();

    dir.write("work.zip", zip(&[("work/main.py", b"import time\ntime.sleep(1)\nprint(input())")]));
    page.go(&format!("{}/problems/echo", site.url));
    page.choose_file("[name=file]", &dir.path("work.zip"));
    page.follow("button", "Hand in");
    page.wait("document.querySelector('.busy') !== null && document.querySelector('.squares .AC') !== null");
    page.see(".outcome", "accepted");
    page.follow("h1 a", "");
    page.see(".grade", "100 of 100");
    let rows = page.texts(".attempts tbody tr");
    assert!(rows.len() == 2 && rows[0].contains("counts") && rows[1].contains("wrong answer"), "{rows:?}");
    page.follow("button", "Sign out");
    page.see("h1", "not signed in");
    assert_eq!(page.value("localStorage.length"), 0);
}

fn teacher(dir: &TestDir, flags: &str) {
    let site = Site::start(dir, &format!("--roster roster.csv --no-search {flags}"));
    let mut page = Browser::at(dir, &site.teacher_url, 1200);
    site.hand_in("Ann", &right_up_to(4));
    site.hand_in("Bo", RIGHT);
    page.wait("document.querySelectorAll('#students .AC').length === 2");
    page.see("#students", "late");
    page.follow("#students td a", "AC");
    page.see(".source", "-le 4");

    for (name, fields) in [
        ("Ann", [("extension", "2099-01-01 12:00"), ("rubric:design", "8")]),
        ("Bo", [("points", "90"), ("note", "<i>seen</i>")]),
    ] {
        page.follow("nav a", "Class");
        page.follow("#students th a", name);
        fields.iter().for_each(|(field, text)| page.fill(&format!("[name='{field}']"), text));
        page.see(".grade", if name == "Ann" { "108 of 110" } else { "90 of 110" });
    }
    page.see(".comment", "<i>seen</i>");
    site.post("teacher", "/class/students/2/rulings/echo", "rubric:design=11").expect(400, "Nothing was saved");

    dir.write("testcases/echo/tests/5.in", "5\n");
    page.follow("nav a", "Class");
    page.follow("button", "rejudge");
    page.see("#moves tr", "108 → 88");
    assert_eq!(page.texts("#moves th"), ["Ann"]);

    page.fill("[name=name]", "<b>Cy");
    page.follow("button", "Add");
    let lost = page.texts("#link").remove(0);
    page.follow("a", "Continue");
    page.see("h1", "<b>Cy");
    page.follow("button", "Replace their link");
    assert_eq!(page.texts("#link"), [site.link("<b>Cy")]);
    site.request(&format!("GET {}", &lost[site.url.len()..]), &[], b"").expect(401, "");

    page.follow("nav a", "Report");
    page.see("#students", "Ann");
    let table = site.get("teacher", "/class/exports/grades.csv").text();
    assert!(table.contains("a.sh,88,110,,graded") && table.contains("a.sh,90,110,late,overridden"), "{table}");
}

fn study_group(dir: &TestDir, flags: &str) {
    let site = Site::start(dir, &format!("--search-time 60s -p walls {flags}"));
    let join = |name: &str| {
        let mut page = Browser::at(dir, &site.url, PHONE);
        page.fill("[name=name]", name);
        page.leave_by(|page| page.press("Enter"));
        page
    };
    let mut ann = join("Ann");
    let mut bo = join("Bo");
    join("ann").see("[role=alert]", "That name is taken");
    bo.follow("nav a", "Scoreboard");
    ann.follow("a", "Continue");
    ann.follow(".cards a", "walls");
    ann.fill("[name=source]", &std::fs::read_to_string(bundled("walls/WA/last_group_dedup.rs")).unwrap());
    choose_language(&mut ann, "rus");
    ann.follow("button", "Hand in");
    ann.see("#suspects", "Line 42");
    assert_eq!(ann.texts("#counterexample svg").len(), 3);
    ann.assert_no_sideways_scrolling();
    bo.see("#board tbody tr:first-child", "WA");
    assert_eq!(bo.texts("#board tbody th"), ["Ann", "Bo"]);
    assert!(bo.texts("#board tbody a").is_empty());
}

const STUDENTS: &str = "feedback = 'line'\ndeadline = '2099-06-01T12:00:00Z'";
const TEACHERS: &str = "deadline = '2020-01-01T12:00:00Z'\nlate = '50%'\nrubric = { design = 10 }";

#[test(slow)]
fn a_student_on_one_machine() {
    needs!("chromium", "python3");
    tell(student, &course(STUDENTS), None);
}

#[test(slow)]
fn a_student_with_two_workers() {
    needs!("chromium", "python3");
    tell(student, &course(STUDENTS), Some("python,script"));
}

#[test(slow)]
fn a_teacher_on_one_machine() {
    needs!("chromium");
    tell(teacher, &course(TEACHERS), None);
}

#[test(slow)]
fn a_teacher_with_two_workers() {
    needs!("chromium");
    tell(teacher, &course(TEACHERS), Some("script"));
}

#[test(slow)]
fn a_study_group_on_one_machine() {
    needs!("chromium", "rustc");
    tell(study_group, &TestDir::new(), None);
}

#[test(slow)]
fn a_study_group_with_two_workers() {
    needs!("chromium", "rustc");
    tell(study_group, &TestDir::new(), Some("rust"));
}
