//! `grade` and `serve` on one ledger.

use super::{Site, course};
use crate::class::{RIGHT, columns, gradebook, gradescope_export, right_up_to, rows};
use crate::test_dir::{needs, repository};

#[test(slow)]
fn a_class_has_the_same_grades_csv_from_a_download_as_from_the_api() {
    let settings = "deadline = '2020-01-15 12:00 UTC'\nlate = '25%'\nattempts = 'best'\nrubric = { design = 5 }";
    let dir = course(settings);
    dir.write("roster.csv", "name,id\nAnn,1\nBo,2\nCy,3\nDi,4\n");
    for folder in ["served", "graded"] {
        dir.write(
            &format!("{folder}/overrides.csv"),
            "student,extension,adjustment,note\nBo,2099-01-01 12:00,-2,ill\n",
        );
    }
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    let attempts = [("Ann", 3), ("Bo", 2), ("Ann", 1), ("Cy", 4)].map(|(name, most)| {
        let script = right_up_to(most);
        let time = site.finished(name, site.hand_in(name, &script))["submitted"].as_str().unwrap().to_owned();
        // A download does not tell apart two attempts of one second.
        std::thread::sleep(std::time::Duration::from_secs(1));
        (name, time, script)
    });
    gradescope_export(&dir, "export", &attempts.each_ref().map(|(name, time, script)| [*name, time, "a.sh", script]));
    for folder in ["served", "graded"] {
        dir.write(&format!("{folder}/rubric/echo.csv"), "student,design\nAnn,4\nBo,5\n");
    }
    dir.run("grade export --roster roster.csv --no-search").expect(3, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["Ann echo 52.75", "Bo echo 53", "Cy echo -", "Di echo 0"]);
    // A file from a download is named by its path in it.
    let folders = regex::Regex::new(r"submission_\d/").unwrap();
    assert_eq!(site.grades_csv(), folders.replace_all(&dir.read("graded/grades.csv"), ""));
    assert_eq!(site.grades_csv(), site.get("teacher", "/class/exports/grades.csv").text());
}

#[test]
fn a_download_is_graded_beside_the_server_and_both_see_all() {
    let dir = course("[problems.exam]\ndir = 'testcases/echo'\ngenerated_tests = 0");
    let site = Site::start(&dir, "--roster roster.csv -p echo --no-search");
    site.finished("Ann", site.hand_in("Ann", RIGHT));
    dir.write("exam/Bo.sh", right_up_to(2)).run("grade exam -p exam --out served --no-search").expect(0, &[]);
    assert_eq!(gradebook(&dir, "served"), ["Ann echo 100", "Ann exam 0", "Bo echo 0", "Bo exam 50"]);
    assert_eq!(site.grades_csv(), dir.read("served/grades.csv"));
    site.get("teacher", "/attempts/2").expect(200, "read n");
    // It is not among the problems that are served.
    for path in ["/attempts/2", "/problems/exam"] {
        site.get("Bo", path).expect(404, "");
    }
    dir.run("course rename Bo --name Bob").expect(0, &[]);
    assert_eq!(site.points()[3], "Bob 50");
    site.get("Bob", "/").expect(200, "Bob");
}

#[test]
fn a_renamed_problem_keeps_its_work_and_one_that_has_gone_has_no_grades() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    site.finished("Ann", site.hand_in("Ann", RIGHT));
    std::fs::rename(dir.path("testcases/echo"), dir.path("testcases/lab1")).unwrap();
    let grades_under = |aliases: &str| {
        dir.write("judge.toml", format!("[problems.lab1]\ngenerated_tests = 0\naliases = [{aliases}]"));
        site.reload();
        columns(&site.grades_csv(), &["student", "problem", "points"])
    };
    assert_eq!(grades_under(""), ["Ann echo -", "Ann lab1 0", "Bo echo -", "Bo lab1 0"]);
    site.get("teacher", "/class").expect(200, "there is work for `echo`");
    site.get("Ann", "/").expect(200, "lab1");
    assert_eq!(grades_under("'echo'"), ["Ann lab1 100", "Bo lab1 0"]);
}

#[test]
fn a_roster_that_is_numbered_anew_gives_nobody_anothers_work_or_link() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    site.hand_in("Ann", RIGHT);
    let token = site.token("Ann");
    dir.write("roster.csv", "name,id\nAbe,1\nAnn,2\nBo,3\n");
    site.post("teacher", "/class/rejudge", "").expect(400, "--match-by");
    drop(site);
    dir.run("serve --port 0").expect(2, &["Abe (1) may or may not be Ann (1)"]);
    let site = Site::start(&dir, "--match-by name --no-search");
    assert_eq!(site.points(), ["Abe 0", "Ann 100", "Bo 0"]);
    assert!(site.token("Ann") == token && site.token("Abe") != token);
}

#[test]
fn canvas_columns_go_by_title_and_the_page_has_the_warnings() {
    let dir = course("[problems.lab2]\ndir = 'testcases/echo'\ngenerated_tests = 0");
    let header = "Student,ID,SIS User ID,SIS Login ID,Section,Echo (7),Quiz (8)";
    dir.write("roster.csv", format!("{header}\nPoints Possible,,,,,10,5\nAnn,101,s1,ann,A,,3\n"));
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    site.finished("Ann", site.hand_in("Ann", RIGHT));
    site.get("teacher", "/class").expect(200, "new assignment, `lab2`");
    site.get("teacher", "/class/exports/canvas.csv").expect(200, "Section,Echo (7),lab2\r").expect(200, "A,10,0\r");
}

#[test]
fn two_students_who_paste_one_program_are_a_pair() {
    needs!("python3");
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    let program = std::fs::read_to_string(repository("testcases/pool/submissions/AC/levels.py")).unwrap();
    for name in ["Ann", "Bo"] {
        site.submit(name, "main.py", &program).expect(202, "id");
    }
    site.grades_csv();
    let pairs = &site.get("teacher", "/class/exports/grades.json").json()["similar"];
    assert_eq!(rows(pairs, &["a", "b", "similarity"]), ["Ann Bo 1"]);
}
