//! Roles, sections and teams, from the roster.

use super::{Site, course};
use crate::class::{RIGHT, WRONG, echo_project};

const FLAGS: &str = "--roster roster.csv --no-search";

#[test]
fn staff_are_in_no_gradebook_and_lose_their_powers_with_their_role() {
    let dir = course("");
    dir.write("roster.csv", "name,id,Role,Section\nAnn,1,Student,A\nDee,2,TA,a\nFay,3,Instructor,\n");
    let site = Site::start(&dir, FLAGS);
    assert_eq!(site.points(), ["Ann 0"]);
    site.get("Dee", "/class").expect(200, "Ann");
    let tokens = ["Dee", "Fay"].map(|name| format!("Bearer {}", site.token(name)));
    dir.write("roster.csv", "name,id,Role,Section\nAnn,1,Student,A\nDee,2,Student,A\n");
    site.reload();
    let statuses = tokens.map(|token| site.request("GET /class", &[("authorization", &token)], b"").status);
    assert_eq!(statuses, [403, 401]);
    assert_eq!(site.points(), ["Ann 0", "Dee 0"]);
}

#[test]
fn an_assistant_without_a_section_sees_nobody_unless_nobody_has_one() {
    let dir = course("");
    dir.write("roster.csv", "name,role,section\nAnn,,A\nDee,assistant,\n");
    let site = Site::start(&dir, FLAGS);
    site.process.wait_for("roster.csv:3: the assistant Dee sees no student", 1);
    assert!(!site.get("Dee", "/class").expect(200, "No student is in your sections").text().contains("Ann"));
    dir.write("roster.csv", "name,role\nAnn,\nDee,assistant\n");
    site.reload();
    site.get("Dee", "/class").expect(200, "Ann");
}

#[test]
fn a_word_that_is_no_role_is_refused() {
    let dir = course("");
    dir.write("roster.csv", "name,role\nAnn,student\nDee,asistant\n");
    dir.run(&format!("serve --port 0 {FLAGS}")).expect(2, &["roster.csv:3", "`asistant` is no role"]);
}

#[test]
fn a_team_shares_work_and_marks_unless_the_problem_is_done_alone() {
    let dir = course("rubric = { design = 10 }");
    dir.write("roster.csv", "name,id,group\nAnn,1,owls\nBo,2,owls\nCy,3,\n");
    let site = Site::start(&dir, FLAGS);
    site.hand_in("Ann", WRONG);
    site.finished("Ann", site.hand_in("Bo", RIGHT));
    site.get("Cy", "/attempts/2").expect(404, "");
    site.post("teacher", "/class/students/2/rulings/echo", "rubric:design=4").expect(303, "");
    assert_eq!(site.points(), ["Ann 104", "Bo 104", "Cy 0"]);
    site.get("teacher", "/class/marking/echo/2")
        .expect(200, "Adjustment, for Bo alone")
        .expect(200, "will see, for Bo alone");
    echo_project(&dir, "generated_tests = 0\nteams = false");
    site.reload();
    let own = site.hand_in("Ann", WRONG);
    site.get("Bo", &format!("/attempts/{own}")).expect(404, "");
    assert_eq!(site.points(), ["Ann 0", "Bo 100", "Cy 0"]);
}

#[test]
fn the_class_is_counted_filtered_and_sorted() {
    let dir = course("rubric = { design = 10 }");
    dir.write("roster.csv", "name,section\nAnn,A\nBo,A\nNúñez,B\n");
    let site = Site::start(&dir, FLAGS);
    for _ in 0..3 {
        site.hand_in("Ann", WRONG);
    }
    site.hand_in("Bo", RIGHT);
    site.grades_csv();
    site.post("teacher", "/class/students/2/rulings/echo", "rubric:design=4").expect(303, "");
    let listed = |query: &str| {
        let page = site.get("teacher", &format!("/class?{query}")).expect(200, "").text();
        let rows = page.split("<th scope=\"row\"><a href=\"/class/students/").skip(1);
        Vec::from_iter(rows.map(|row| row.split(['>', '<']).nth(1).unwrap())).join(" ")
    };
    let queries = ["show=not-started", "show=stuck", "show=unmarked", "section=A", "search=nunez", "sort=-attempts"];
    assert_eq!(queries.map(listed), ["Núñez", "Ann", "Ann", "Ann Bo", "Núñez", "Ann Bo Núñez"]);
    assert_eq!(listed("sort=attempts"), "Núñez Bo Ann");
    site.get("teacher", "/class").expect(200, "stuck on");
}
