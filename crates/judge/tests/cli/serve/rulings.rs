//! The teacher's rulings on a served course: from its forms, and from sheets beside it.

use super::{Reply, Site, course};
use crate::class::{RIGHT, echo_project, right_up_to};
use crate::test_dir::{TestDir, eventually};

/// Sends Ann's form.
fn rule(site: &Site<'_>, form: &str) -> Reply {
    site.post("teacher", "/class/students/1/rulings/echo", form)
}

/// Ann has handed in a right program.
fn start(dir: &TestDir) -> Site<'_> {
    let site = Site::start(dir, "--roster roster.csv --no-search");
    site.finished("Ann", site.hand_in("Ann", RIGHT));
    site
}

/// Changes the problem's settings, and gives Ann's grade under them.
fn under(site: &Site<'_>, settings: &str) -> String {
    echo_project(site.process.dir, &format!("generated_tests = 0\n{settings}"));
    site.reload();
    site.points().remove(0)
}

#[test]
fn the_later_of_an_extension_and_the_deadline_wins() {
    let dir = course("late = '50%'\ndeadline = '2020-01-15 12:00 UTC'");
    let site = start(&dir);
    rule(&site, "extension=2020-01-22 12:00").expect(303, "");
    assert_eq!(site.points()[0], "Ann 50");
    assert_eq!(under(&site, "late = '50%'\ndeadline = '2099-01-27 12:00 UTC'"), "Ann 100");
}

#[test]
fn marks_outlive_a_change_of_their_line_and_not_one_of_their_code() {
    let dir = course("rubric = { design = 10 }");
    let site = start(&dir);
    rule(&site, "rubric:design=8").expect(303, "");
    assert_eq!(under(&site, "rubric = { design = 5 }"), "Ann -");
    site.get("teacher", "/class").expect(200, "has 8 points, of 5");
    assert!(!site.get("Ann", "/problems/echo").expect(200, "your teacher will look").text().contains("has 8 points"));
    assert_eq!(under(&site, "rubric = { clarity = 10 }"), "Ann -");
    site.get("teacher", "/class").expect(200, "has marks for “design”");
    site.post("teacher", "/class/marks/echo", "from=design&to=clarity").expect(303, "");
    assert_eq!(site.points()[0], "Ann 108");

    site.hand_in("Ann", &format!("{RIGHT}# ugly"));
    assert_eq!(site.points()[0], "Ann -");
    // A page that was opened before that attempt says nothing of it, and nor does a note.
    rule(&site, "attempt=1&confirm=on").expect(303, "");
    rule(&site, "attempt=2&rubric:clarity=8&was:rubric:clarity=8&note=hello&was:note=").expect(303, "");
    assert_eq!(site.points()[0], "Ann -");
    site.get("teacher", "/class/students/1").expect(200, "These marks hold");
    rule(&site, "attempt=2&confirm=on").expect(303, "");
    assert_eq!(site.points()[0], "Ann 108");
}

#[test]
fn an_override_must_fit_the_problem() {
    let dir = course("points = 20");
    let site = start(&dir);
    rule(&site, "points=85").expect(400, "write 85%");
    rule(&site, "points=%2B5").expect(400, "under `adjustment`");
    rule(&site, "points=18").expect(303, "");
    assert_eq!(under(&site, "points = 10"), "Ann -");
    site.get("teacher", "/class").expect(200, "18");
    rule(&site, "points=9&was:points=18").expect(303, "");
    assert_eq!(site.points()[0], "Ann 9");
}

#[test]
fn an_older_tab_erases_nothing() {
    let dir = course("late = '50%'\ndeadline = '2020-01-15 12:00 UTC'");
    let site = start(&dir);
    site.get("teacher", "/class/students/1").expect(200, r#"name="was:extension" value="""#);
    let blank = "was:extension=&was:adjustment=";
    rule(&site, &format!("{blank}&extension=2099-01-01 12:00&adjustment=")).expect(303, "");
    rule(&site, &format!("{blank}&extension=&adjustment=-1")).expect(303, "");
    rule(&site, &format!("{blank}&extension=1 day&adjustment=")).expect(409, "since this page was opened");
    assert_eq!(site.points()[0], "Ann 99");
}

#[test]
fn a_sheet_is_read_as_it_changes_and_where_it_disagrees_the_teacher_is_asked() {
    let dir = course("");
    let site = start(&dir);
    let with_sheet = |rows: &str| {
        dir.write("served/overrides.csv", format!("student,points\n{rows}\n"));
        site.points()
    };
    assert_eq!(with_sheet("Ann,70"), ["Ann 70", "Bo 0"]);
    assert_eq!(with_sheet("Nobody,700"), ["Ann -", "Bo -"]);
    site.get("teacher", "/class").expect(200, "overrides.csv:2");
    rule(&site, "points=80").expect(303, "");
    assert_eq!(with_sheet("Ann,80%"), ["Ann 80", "Bo 0"]);
    assert_eq!(with_sheet("Ann,70"), ["Ann -", "Bo 0"]);
    site.get("teacher", "/class/students/1").expect(200, "Which stands?");
    rule(&site, "keep=form").expect(303, "");
    assert_eq!(site.points()[0], "Ann 80");
    assert_eq!(with_sheet("Ann,60.5")[0], "Ann -");
    rule(&site, "keep=sheet").expect(303, "");
    assert_eq!(site.points()[0], "Ann 60.5");
}

#[test]
fn the_list_of_moves_has_final_grades_and_stays() {
    let dir = course("");
    let site = start(&dir);
    site.finished("Bo", site.hand_in("Bo", &right_up_to(2)));
    let shows = |phrase: &str| {
        eventually(phrase, || Some(site.get("teacher", "/class").text()).filter(|page| page.contains(phrase)))
    };
    let late = "late = '20%'\ndeadline = '2020-01-15 12:00 UTC'";
    under(&site, late);
    assert!(shows("100 → <b>80</b>").contains("50 → <b>30</b>"));
    under(&site, late);
    assert!(shows("moved no grade").contains("100 → <b>80</b>"));
    under(&site, &format!("{late}\nrubric = {{ design = 5 }}"));
    assert!(shows("80 → <b>–</b>").contains("100 → <b>80</b>"));
}

#[test]
fn the_teacher_adds_a_namesake_and_merges_renames_and_removes() {
    let dir = course("");
    let site = start(&dir);
    let post = |path: &str, form: &str| site.post("teacher", &format!("/class/students{path}"), form);
    post("", "name=Ann").expect(409, "by an id");
    post("", "name=Ann&id=9").expect(200, "/in/");
    assert_eq!(site.points(), ["Ann (1) 100", "Ann (9) 0", "Bo 0"]);
    post("/3/name", "name=Cy&id=9").expect(303, "");
    let token = site.token("Cy");
    site.hand_in("Cy", &right_up_to(2));
    post("/3/remove", "").expect(303, "");
    site.request(&format!("GET /in/{token}"), &[], b"").expect(401, "");
    assert_eq!(site.points(), ["Ann 100", "Bo 0"]);
    post("", "name=Cy&id=9").expect(200, "/in/");
    post("/3/merge", "into=2").expect(303, "");
    assert_eq!(site.points(), ["Ann 100", "Bo 50"]);
    site.get("teacher", "/class/students/2").expect(200, "has the work of Cy (9)");
}

#[test]
fn rulings_follow_a_problem_that_is_renamed_before_anyone_hands_in() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    rule(&site, "adjustment=%2B3").expect(303, "");
    dir.write("judge.toml", "[problems.lab]\ndir = 'testcases/echo'\naliases = ['echo']\ngenerated_tests = 0");
    site.reload();
    assert_eq!(site.points(), ["Ann 3", "Bo 0"]);
}
