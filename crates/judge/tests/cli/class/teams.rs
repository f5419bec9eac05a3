//! Work that one download gives to several students.

use super::{RIGHT, WRONG, echo_project, rows};
use crate::test_dir::TestDir;

fn dir() -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir
}

fn points(dir: &TestDir, flags: &str, code: i32) -> Vec<String> {
    rows(&dir.run(&format!("grade class {flags} --json")).expect(code, &[]).json()["students"], &["name", "points"])
}

#[test]
fn a_moodle_groups_number_is_no_participants() {
    let dir = dir();
    dir.write("class/Team A_13_assignsubmission_file/a.sh", RIGHT)
        .write("class/Team B_11_assignsubmission_file/a.sh", WRONG);
    let people =
        [(11, "Ann Lee", "Team A"), (12, "Bo Park", "Team A"), (13, "Cy Roe", "Team B"), (14, "Di Fox", "Team C")];
    let sheet = |header: &str, word: &str, has_groups: bool| {
        let row = |(id, name, team): (i32, &str, &str)| {
            format!(
                "{word}{id},{name},x,{},100.00,x,-,-\n",
                if has_groups { format!("{team},") } else { String::new() }
            )
        };
        format!("{header}\n{}", people.map(row).concat())
    };
    let english = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade)";
    let polish =
        "Identyfikator,Pełna nazwa,Stan,Grupa,Ocena,Maksymalna ocena,Ocena może być zmieniona,Zmodyfikowano,Oceniono";
    for text in [sheet(english, "Participant ", true), sheet(polish, "Uczestnik ", true)] {
        assert_eq!(
            points(dir.write("w.csv", text), "--worksheet w.csv", 0),
            ["Ann Lee 100", "Bo Park 100", "Cy Roe 0", "Di Fox 0"]
        );
    }
    dir.write("w.csv", sheet(&english.replace("Group,", ""), "Participant ", false));
    assert_eq!(
        points(&dir, "--worksheet w.csv --out other", 3)[..4],
        ["Ann Lee null", "Bo Park null", "Cy Roe null", "Di Fox null"]
    );
}

#[test]
fn a_canvas_groups_file_reaches_its_members_or_leaves_them_without_a_grade() {
    let dir = dir();
    dir.write("class/teama_101_9001_a.sh", RIGHT);
    dir.write("book.csv", "Student,ID,SIS User ID,SIS Login ID,Section,HW (5)\n\"Lee, Ann\",101,,al,A,\n\"Park, Bo\",102,,bp,A,\n\"Roe, Cy\",103,,cr,A,\n");
    assert_eq!(points(&dir, "--roster book.csv", 3), ["Lee, Ann 100", "Park, Bo null", "Roe, Cy null"]);
    dir.run("grade class --roster book.csv").expect(3, &["`teama`", "--groups"]);
    dir.write("groups.csv", "name,canvas_user_id,user_id,login_id,sections,group_name\nAnn Lee,101,,al,A,Team A\nBo Park,102,,bp,A,Team A\nCy Roe,103,,cr,A,Team B\n");
    assert_eq!(points(&dir, "--roster book.csv --groups groups.csv", 0), ["Lee, Ann 100", "Park, Bo 100", "Roe, Cy 0"]);
    assert_eq!(points(&dir, "--groups groups.csv --out other", 0), ["Ann Lee 100", "Bo Park 100", "Cy Roe 0"]);
    dir.write("groups.csv", "name,group\nAnn Lee,A\nZed,A\n")
        .run("grade class --roster book.csv --groups groups.csv")
        .expect(2, &["groups.csv:3", "`Zed`"]);
}

#[test]
fn gradescopes_export_names_the_owners_of_each_submission() {
    let dir = dir();
    let export = "class/assignment_7_export";
    dir.write(&format!("{export}/submission_31/a.sh"), RIGHT).write(&format!("{export}/submission_32/a.sh"), WRONG);
    dir.run("grade class").expect(2, &["has no submission_metadata.yml"]);
    let person =
        |name: &str, id: &str| format!("  - :name: {name}\n    :sid: {id}\n    :email: {}@example.org\n", &name[..2]);
    let rest =
        "  :created_at: 2026-01-02 03:04:05.6 Z\n  :score: 0.0\n  :results:\n    output: !binary |-\n      /w==\n";
    let list = format!(
        "---\nsubmission_31:\n  :submitters:\n{}{}{rest}submission_32:\n  :submitters:\n{}{rest}",
        person("Ann Lee", "'007'"),
        person("Bo Park", ""),
        person("Cy Roe", "9")
    );
    dir.write(&format!("{export}/submission_metadata.yml"), list);
    // A student's own list is not believed.
    dir.write(
        &format!("{export}/submission_32/submission_metadata.yml"),
        format!("a.sh:\n  :submitters:\n{}", person("Ann Lee", "'007'")),
    );
    assert_eq!(points(&dir, "", 0), ["Ann Lee 100", "Bo Park 100", "Cy Roe 0"]);
    dir.write("r.csv", "name,id,email\nAnnie,7,\nRobert,8,bo@example.org\nCy Roe,,\n");
    assert_eq!(points(&dir, "--roster r.csv", 0), ["Annie 100", "Cy Roe 0", "Robert 100"]);
}

#[test]
fn github_classrooms_roster_keeps_everyone_and_finds_their_repositories() {
    let dir = dir();
    dir.write("class/week-1-lee/a.sh", WRONG)
        .write("class/week-1-ann-lee/a.sh", RIGHT)
        .write("class/week-1-red-team/a.sh", RIGHT);
    dir.write("r.csv", "\"identifier\",\"github_username\",\"github_id\",\"name\",\"group_name\"\ns1,Ann-Lee,51,Ann,\ns2,lee,52,,\ns3,,,,\ns4,x,54,Di,red-team\n");
    let result = dir.run("grade class --roster r.csv --json").expect(0, &[]).json();
    assert_eq!(rows(&result["students"], &["name", "id", "points"]), ["Ann s1 100", "Di s4 100", "s2 s2 0", "s3 s3 0"]);
    assert_eq!(rows(&result["missing"], &["student"]), ["s3"]);
}

#[test]
fn a_teams_name_is_told_by_its_punctuation_and_not_by_its_case() {
    let dir = dir();
    dir.write("roster.csv", "name,group\nAnn,Team 1-1\nBo,TEAM 1-1\nCy,Team 11\nDi,team 11\n")
        .write("class/Team 1-1/a.sh", RIGHT)
        .write("class/Team 11/a.sh", WRONG)
        .write("late.csv", "student,points\nTeam 11,7\n");
    assert_eq!(points(&dir, "--roster roster.csv --overrides late.csv", 0), ["Ann 100", "Bo 100", "Cy 7", "Di 7"]);
}
