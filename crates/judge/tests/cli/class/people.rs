//! People keep their identity, whatever becomes of the roster.

use super::{RIGHT, columns, echo_project, gradebook, right_up_to, rows};
use crate::test_dir::TestDir;

/// Ann has 100 points and Bob 50, from files that have their ids for names.
fn graded_class() -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/001.sh", RIGHT).write("class/002.sh", right_up_to(2));
    dir.write("roster.csv", "id,name\n001,Ann Lee\n002,Bob Ray\n")
        .run("grade class --roster roster.csv")
        .expect(0, &[]);
    dir.write("late/Bob Ray.sh", right_up_to(2));
    dir
}

fn people(dir: &TestDir) -> Vec<String> {
    columns(&dir.read("graded/grades.csv"), &["student", "id", "points"])
}

#[test]
fn nothing_moves_while_a_roster_could_mean_two_things() {
    let cases = [
        ("001,Abe Orr\n002,Ann Lee\n003,Bob Ray", "name", &["Abe Orr 001 0", "Ann Lee 002 100", "Bob Ray 003 50"][..]),
        ("1,Ann Lee\n2,Bob Ray", "name", &["Ann Lee 1 100", "Bob Ray 2 50"]),
        ("009,Ann Lee\n002,Bob Ray", "name", &["Ann Lee 009 100", "Bob Ray 002 50"]),
        ("001,Zoe Quin\n002,Bob Ray", "id", &["Bob Ray 002 50", "Zoe Quin 001 100"]),
    ];
    for (roster, by, after) in cases {
        let dir = graded_class();
        let before = dir.read("graded/grades.csv");
        dir.write("roster.csv", format!("id,name\n{roster}\n"));
        dir.run("grade late").expect(2, &["nothing was changed", "Ann Lee (001)", "--match-by"]);
        assert_eq!(dir.read("graded/grades.csv"), before);
        dir.run(&format!("grade late --match-by {by}")).expect(0, &[]);
        assert_eq!(people(&dir), after);
        dir.run("grade late").expect(0, &[]);
        assert_eq!(people(&dir), after);
    }
}

#[test]
fn a_mended_name_and_a_real_namesake_need_no_question() {
    let dir = graded_class();
    dir.write("roster.csv", "id,name\n001,Anne Lee\n002,Bob Ray\n003,Anne Lee\n").run("grade class").expect(0, &[]);
    assert_eq!(people(&dir), ["Anne Lee (001) 001 100", "Anne Lee (003) 003 0", "Bob Ray 002 50"]);
}

#[test]
fn work_changes_its_owner_only_on_the_teachers_word() {
    for (word, after) in
        [("keep", ["Ann Lee 002 100", "Bob Ray 001 50"]), ("move", ["Ann Lee 002 50", "Bob Ray 001 100"])]
    {
        let dir = graded_class();
        dir.write("roster.csv", "id,name\n002,Ann Lee\n001,Bob Ray\n");
        dir.run("grade class --match-by name").expect(2, &[".sh was graded as the work of", "--owners"]);
        dir.run(&format!("grade class --match-by name --owners {word}")).expect(0, &[]);
        dir.run("grade class").expect(0, &[]);
        assert_eq!(people(&dir), after);
    }
}

#[test]
fn the_teacher_merges_renames_and_removes() {
    let dir = graded_class();
    dir.write("roster.csv", "id,name\n001,Ann Lee\n002,Bob Ray\n003,Cy Fox\n").write("class/wolf.sh", RIGHT);
    dir.run("grade class").expect(3, &["`wolf` may be theirs", "judge course merge"]);
    dir.run("course merge wolf 'Cy Fax'").expect(2, &["Did you mean `Cy Fox`"]);
    for line in ["merge wolf 'Cy Fox'", "rename 001 --name 'Ann Orr'", "remove '#2'"] {
        dir.run(&format!("course {line}")).expect(0, &[]);
    }
    dir.run("grade class").expect(0, &["Bob Ray (002) was removed"]);
    assert_eq!(gradebook(&dir, "graded"), ["Ann Orr echo 100", "Cy Fox echo 100"]);
    let listed = dir.json("course list");
    assert_eq!(
        rows(&listed["students"], &["name", "present"]),
        ["Ann Orr true", "Bob Ray false", "Cy Fox true", "wolf false"]
    );
    dir.run("course add 'Bob Ray' --id 002").expect(0, &["as #2"]);
    dir.run("grade class").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded")[1], "Bob Ray echo 50");
    dir.run("course list --out nowhere").expect(2, &["no course in nowhere"]);
}

#[test]
fn a_roster_without_headings_is_not_guessed_at() {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/Ola Nowak.sh", RIGHT).write("class/Jan Lis.sh", right_up_to(2));
    dir.write("roster.csv", "F26,on@example.org,Nowak,Ola,CS,2,101\nF26,jl@example.org,Lis,Jan,CS,2,101\n");
    dir.run("grade class --roster roster.csv").expect(2, &["no headings", "--columns"]);
    assert!(!dir.path("graded").exists());
    dir.run("grade class --roster roster.csv --columns family=3,given=4,id=2").expect(0, &[]);
    assert_eq!(people(&dir), ["Jan Lis jl@example.org 50", "Ola Nowak on@example.org 100"]);
}

#[test]
fn a_team_has_one_time_and_one_grade() {
    let dir = TestDir::new();
    echo_project(&dir, "deadline = '2020-03-02 23:59 UTC'\nlate = '10% per day'\nrubric = { design = 10 }");
    dir.write("class/red.sh", RIGHT).write("graded/rubric/echo.csv", "student,design\nAnn,10\n");
    dir.write("roster.csv", "name,group,submitted\nAnn,red,2020-03-04 10:00\nBob,red,\n");
    dir.run("grade class --roster roster.csv").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["Ann echo 88", "Bob echo 88"]);
    dir.write("graded/overrides.csv", "student,extension\nBob,1 day\n").run("grade class").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["Ann echo 99", "Bob echo 99"]);
}

#[test]
fn a_row_keeps_its_student_when_its_sheet_or_its_problem_is_renamed() {
    let dir = TestDir::new();
    echo_project(&dir, "points = 10\nrubric = { design = 5 }");
    dir.write("class/1.sh", RIGHT).write("roster.csv", "id,name\n1,Ann Lee\n");
    dir.write("graded/rubric/echo.csv", "student,design\nAnn Lee,5\n")
        .write("a.csv", "student,adjustment\nAnn Lee,-1\n");
    dir.run("grade class --roster roster.csv --overrides a.csv").expect(0, &[]);
    dir.write("roster.csv", "id,name\n1,Zoe Orr\n").run("grade class --match-by id").expect(0, &[]);
    dir.write(
        "judge.toml",
        "[problems.lab]\ndir = 'testcases/echo'\naliases = ['echo']\npoints = 10\nrubric = { design = 5 }",
    );
    dir.write("class/4.sh", RIGHT)
        .write("roster.csv", "id,name\n1,Zoe Orr\n4,Ann Lee\n")
        .write("b.csv", dir.read("a.csv"));
    let meant = "`Ann Lee` meant Zoe Orr (1), and now means Ann Lee (4)";
    dir.run("grade class -p lab --overrides b.csv").expect(2, &["b.csv:2", meant]);
    dir.write("b.csv", "student,adjustment\n1,-1\n")
        .run("grade class -p lab --overrides b.csv")
        .expect(2, &["lab.csv:2", meant]);
    dir.write("graded/rubric/lab.csv", "student,design\n1,5\n")
        .run("grade class -p lab --overrides b.csv")
        .expect(3, &[]);
    assert_eq!(people(&dir), ["Ann Lee 4 -", "Zoe Orr 1 14"]);
}

#[test]
fn a_list_that_has_only_addresses_leaves_the_ids_alone() {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/Ann.sh", RIGHT).write("full.csv", "name,id,email\nAnn,007,a@example.org\n");
    dir.run("grade class --roster full.csv --assignment Lab").expect(0, &[]);
    dir.write("short.csv", "name,email\nAnn,a@example.org\n");
    dir.run("grade class --roster short.csv --forget").expect(0, &["canvas.csv is removed"]);
    assert_eq!(people(&dir), ["Ann 007 100"]);
}

#[test]
fn teams_that_are_drawn_anew_leave_earlier_work_where_it_is() {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/red.sh", RIGHT).write("class/blue.sh", right_up_to(2));
    let with_bob_in = |team: &str| dir.write("roster.csv", format!("name,group\nAnn,red\nBob,{team}\nCy,blue\n"));
    with_bob_in("red").run("grade class --roster roster.csv").expect(0, &[]);
    with_bob_in("blue").run("grade class").expect(2, &["--owners keep"]);
    for (flag, bob) in [("--owners keep", "100"), ("", "100"), ("--owners move", "50")] {
        dir.run(&format!("grade class {flag}")).expect(0, &[]);
        assert_eq!(gradebook(&dir, "graded"), ["Ann echo 100", &format!("Bob echo {bob}"), "Cy echo 50"]);
    }
}
