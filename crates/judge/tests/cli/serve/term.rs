//! A whole term in a browser: a teacher, two assistants, a team and two single students.

use jiff::{SignedDuration, Timestamp};

use super::Site;
use super::browsing::choose_language;
use super::proxy::behind_proxy;
use crate::browser::{Browser, Make};
use crate::class::columns;
use crate::test_dir::{TestDir, needs};

const PHONE: u32 = 390;
const DESK: u32 = 1280;
const FLAGS: &str = "--roster roster.csv --no-search";
const ROSTER: &str = "name,id,role,section,group\nAnn,1,student,A,owls\nBo,2,student,A,owls\nCy,3,student,B,\n\
    <i>Di,4,student,B,\nDee,5,assistant,A,\nEli,6,assistant,A; B,\nFay,7,teacher,,\n";
const RIGHT: &str = "number = input()\nprint(number)\n";
const WRONG: &str = "print(1)\n";
const COMMENT: &str = "<img src=x id=injected> Quote it";

/// The lab was due 30 hours ago, the project is open, and the exam is not.
fn set_policy(dir: &TestDir, reveal: &str) {
    let due = Timestamp::now() - SignedDuration::from_hours(30);
    let policy = format!(
        "timezone = 'UTC'\nlate = '10% per day'\nlate_days = 1\n\
        [problems.lab]\npoints = 10\ndeadline = '{}'\nteams = false\n\
        [problems.project]\npoints = 10\nrubric = {{ design = 5 }}\nmax_attempts = 2\nreveal = '{reveal}'\n\
        [problems.exam]\npoints = 10\nopens = '2099-01-01 09:00'\n",
        due.strftime("%F %R")
    );
    dir.write("judge.toml", policy);
}

fn course() -> TestDir {
    let dir = TestDir::new();
    set_policy(&dir, "2099-01-01 09:00");
    for problem in ["lab", "project", "exam"] {
        dir.write(&format!("testcases/{problem}/statement.md"), "Print the number.");
        for (test, number) in [("samples/a", "1\n"), ("tests/b", "7654\n")] {
            dir.write(&format!("testcases/{problem}/{test}.in"), number);
            dir.write(&format!("testcases/{problem}/{test}.ans"), number);
        }
    }
    dir.write("roster.csv", ROSTER);
    dir
}

/// The students share a phone, and the staff two desks.
struct Term<'a> {
    site: &'a Site<'a>,
    phone: Browser,
    desk: Browser,
    other_desk: Browser,
}

fn hand_in(page: &mut Browser, program: &str) {
    page.fill("[name=source]", program);
    choose_language(page, "pyt");
    page.follow("button", "Hand in");
    page.see(".outcome", "");
}

impl Term<'_> {
    fn student(&mut self, name: &str, problem: &str) -> &mut Browser {
        self.phone.go(&self.site.link(name));
        self.phone.follow(".cards a", problem);
        &mut self.phone
    }

    fn the_lab_is_late_for_one_and_extended_for_another(&mut self) {
        self.desk.follow("#students th a", "<i>Di");
        self.desk.fill("[name=extension]", "3 days");
        self.desk.see("#rulings", "Fay");
        self.desk.assert_accessible();

        self.phone.assert_accessible();
        assert_eq!(self.phone.texts(".cards h2"), ["lab", "project"]);
        let page = self.student("Cy", "lab");
        page.see("#facts", "1 late day left");
        page.see("#cautions", "would take 1 late day in all, and lose 1 point");
        page.assert_accessible();
        hand_in(page, RIGHT);
        page.see(".grade", "9 of 10");
        page.see("#standing", "from this attempt");
        page.assert_accessible();
        self.student("Cy", "lab").assert_accessible();

        let page = self.student("<i>Di", "lab");
        page.see("#facts", "with an extension");
        assert!(page.texts("#cautions p").is_empty());
        hand_in(page, RIGHT);
        page.see(".grade", "10 of 10");
    }

    fn a_team_shares_its_attempts(&mut self) {
        hand_in(self.student("Ann", "project"), WRONG);
        let page = self.student("Bo", "project");
        page.see("#facts", "1 attempt left");
        page.follow(".attempts a", "1.");
        page.follow("a", "Mend this attempt");
        assert_eq!(page.value("document.querySelector('[name=source]').value"), WRONG);
        hand_in(page, RIGHT);
        let page = self.student("Ann", "project");
        page.see("#history", "from attempt 2");
        page.click("button", "Hand in");
        page.see("#refusal", "No attempt is left");
    }

    fn a_file_that_is_edited_after_it_was_chosen_never_goes_in_as_it_was(&mut self) {
        let dir = self.site.process.dir;
        dir.write("mine.py", WRONG);
        let page = self.student("Cy", "project");
        page.choose_file("[name=file]", &dir.path("mine.py"));
        page.see("#chosen", "mine.py is used");
        dir.write("mine.py", RIGHT);
        page.click("button", "Hand in");
        page.wait("location.pathname.startsWith('/attempts') || document.querySelector('#refusal').textContent !== ''");
        if !page.texts("#refusal").is_empty() {
            page.see("#refusal", "Choose it again");
            page.choose_file("[name=file]", &dir.path("mine.py"));
            page.follow("button", "Hand in");
        }
        page.see(".outcome", "accepted");
    }

    fn two_assistants_mark(&mut self) {
        let (dee, eli) = (&mut self.desk, &mut self.other_desk);
        dee.go(&self.site.link("Dee"));
        assert_eq!(dee.texts("#students tbody th a"), ["Ann", "Bo"]);
        dee.assert_accessible();
        for page in [&mut *dee, &mut *eli] {
            page.follow("nav a", "Class");
            page.follow("#progress a[href$='marking/project']", "Mark");
            page.see("h1", "Ann, Bo");
        }
        // Eli's page hears nothing of Dee's mark before he types his own.
        eli.value("Object.defineProperty(document, 'hidden', { value: true }); 0");
        dee.type_keys("3");
        dee.click_line_number("input()");
        dee.fill(".comment textarea", COMMENT);
        dee.fill(".comment .points", "-1.5");
        dee.see(".grade", "11.5 of 15");
        dee.assert_accessible();
        eli.type_keys("4");
        eli.see(".marks .state", "Dee");
        dee.reload();
        dee.see(".grade", "11.5 of 15");
        eli.click("button", "Keep mine");
        dee.see(".marks .state", "by Eli");

        // One key leads to the next student, whose mark is typed with no other page load.
        eli.value("document.querySelector('.marks input').focus()");
        eli.leave_by(|page| page.press("Enter"));
        eli.see("h1", "Cy");
        eli.value("window.isSamePage = true");
        eli.type_keys("5");
        eli.see(".grade", "15 of 15");
        eli.click_line_number("input()");
        eli.tab_to(".comment select");
        eli.press("ArrowDown");
        eli.see(".grade", "13.5 of 15");
        assert_eq!(eli.value("window.isSamePage"), true);
    }

    fn marks_are_revealed_and_questioned(&mut self) {
        let page = self.student("Bo", "project");
        page.see("#history", "are shown from");
        assert_eq!(page.value("/Quote it|7654|12\\.5/.test(document.body.textContent)"), false);
        set_policy(self.site.process.dir, "2020-01-01 09:00");
        self.desk.go(&self.site.link("Fay"));
        self.desk.follow("button", "Reload and rejudge");
        self.desk.assert_accessible();

        let page = self.student("Bo", "project");
        page.see("#revealed", "7654");
        page.follow("#history a", "1 comment");
        page.see(".line + .comment", COMMENT);
        assert!(page.texts("#injected").is_empty());
        page.click("summary", "second look");
        page.fill("[name=request]", "It is a number");
        page.assert_accessible();
        page.follow("#standing button", "Ask");

        let eli = &mut self.other_desk;
        eli.press("Escape");
        eli.leave_by(|page| page.press("p"));
        eli.see("#standing", "It is a number");
        eli.fill(".comment .points", "-0.5");
        eli.see(".grade", "13.5 of 15");
        eli.fill("[name=reply]", "So it is");
        eli.click("button", "Answer");
        eli.see("#standing", "Answered by Eli");
        self.student("Ann", "project").see("#history", "So it is");
    }

    fn the_export_agrees_with_every_screen(&mut self) {
        let desk = &mut self.desk;
        desk.follow("nav a", "Class");
        desk.value(
            "fetch('/class/exports/grades.csv').then((got) => got.text()).then((text) => window.table = text); 0",
        );
        desk.wait("window.table !== undefined");
        let mut export = columns(desk.value("table").as_str().unwrap(), &["student", "problem", "points"]);
        export.retain(|row| !row.contains(" exam "));
        export.sort();
        let wanted = [("<i>Di", ["10", "0"]), ("Ann", ["0", "13.5"]), ("Bo", ["0", "13.5"]), ("Cy", ["9", "13.5"])];
        let problems = ["lab", "project"];
        let rows = wanted.map(|(name, points)| [0, 1].map(|at| format!("{name} {} {}", problems[at], points[at])));
        assert_eq!(export, rows.concat());
        for (name, points) in wanted {
            self.phone.go(&self.site.link(name));
            assert_eq!(self.phone.texts(".cards b"), points);
            for (problem, points) in problems.into_iter().zip(points) {
                assert_eq!(self.student(name, problem).texts(".grade b"), [points]);
            }
            let total: f64 = points.iter().map(|points| points.parse::<f64>().unwrap()).sum();
            let desk = &mut self.desk;
            desk.follow("nav a", "Class");
            let row = desk.texts("#students tbody th a").iter().position(|other| other == name).unwrap();
            assert_eq!(desk.texts("#students tbody td b")[row], total.to_string());
            desk.follow("#students th a", name);
            let shown = problems.map(|problem| desk.texts(&format!("section:has([action*='{problem}']) .grade b")));
            assert_eq!(shown.concat(), points);
        }
    }

    fn the_staffs_pages_fit_a_phone(&mut self) {
        self.phone.go(&self.site.link("Fay"));
        for path in ["/class", "/class/marking/project/1", "/class/students/1", "/class/report"] {
            self.phone.go(&format!("{}{path}", self.site.url));
            self.phone.assert_accessible();
        }
    }
}

fn play<'a>(make: Make, site: &'a Site<'a>) {
    let open = |name: &str, width| make.at(site.process.dir, &site.link(name), width);
    let mut term = Term { site, phone: open("Cy", PHONE), desk: open("Fay", DESK), other_desk: open("Eli", DESK) };
    term.the_lab_is_late_for_one_and_extended_for_another();
    term.a_team_shares_its_attempts();
    term.a_file_that_is_edited_after_it_was_chosen_never_goes_in_as_it_was();
    term.two_assistants_mark();
    term.marks_are_revealed_and_questioned();
    term.the_export_agrees_with_every_screen();
    term.the_staffs_pages_fit_a_phone();
}

#[test(slow)]
fn in_chromium_behind_a_proxy() {
    needs!("chromium", "python3", "caddy", "curl");
    let dir = course();
    let (site, _proxy) = behind_proxy(&dir, FLAGS);
    play(Make::Chromium, &site);
}

#[test(slow)]
fn in_firefox() {
    needs!("firefox-esr", "python3");
    let dir = course();
    play(Make::Firefox, &Site::start(&dir, FLAGS));
}
