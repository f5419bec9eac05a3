//! `examples/term`, against grades that were worked out on paper.
//!
//! |          | double, of 10           | total, of 13                    | largest, of 20              | Sum        |
//! |----------|-------------------------|---------------------------------|-----------------------------|------------|
//! | student1 | 10                      | 13                              | 10 + 3 + 5, in a pair       | 41 of 43   |
//! | student2 | 10, within the grace    | 11 for a leak, less the cap 3.9 | The same, less 10%: 16      | 33.1 of 43 |
//! | student3 | 7.5, less two days: 5.5 | 12 for a warning; extended      | 5 + 2 + 4                   | 28.5 of 43 |
//! | student4 | 10, by the earlier try  | Excused                         | 20                          | 30 of 30   |
//! | student5 | Missing                 | After the cut-off               | Overridden: 8               | 8 of 43    |

use calamine::Reader;

use super::rows;
use crate::test_dir::{TestDir, needs, repository};

const POINTS: [[&str; 3]; 5] =
    [["10", "13", "18"], ["10", "7.1", "16"], ["5.5", "12", "11"], ["10", "", "20"], ["0", "0", "8"]];
const TOTALS: [&str; 5] = ["41 43", "33.1 43", "28.5 43", "30 30", "8 43"];

fn column(dir: &TestDir, file: &str, at: usize, skipped: usize) -> Vec<String> {
    dir.read(file).lines().skip(skipped).map(|line| line.split(',').nth(at).unwrap().into()).collect()
}

#[test]
fn every_export_has_the_grades_of_the_worked_term() {
    needs!("python3", "gcc");
    let dir = TestDir::new();
    dir.copy(&repository("examples/term"));
    let result = dir.run("grade class --roster roster.csv --json").expect(0, &[]).json();
    assert_eq!(rows(&result["students"], &["points", "max_points"]), TOTALS, "{result}");
    assert_eq!(
        column(&dir, "graded/grades.csv", 8, 1),
        POINTS.map(|[double, total, largest]| [double, largest, total]).concat()
    );
    for own in result["submissions"].as_array().unwrap().iter().filter(|own| own["status"] == "graded") {
        let sum: f64 = own["trace"].as_array().unwrap().iter().map(|step| step["points"].as_f64().unwrap()).sum();
        assert!((sum - own["points"].as_f64().unwrap()).abs() < 1e-9, "{own}");
    }
    assert_eq!(
        rows(&result["submissions"][5]["trace"], &["kind", "name", "points"]),
        ["tests tests 10", "check sanitizers 0", "check warnings 1", "penalty late -3.9"]
    );
    assert_eq!(result["submissions"][5]["submitted"], "2026-02-25T18:00:00-05:00");

    let sheet =
        calamine::open_workbook_auto(dir.path("graded/grades.xlsx")).unwrap().worksheet_range("Grades").unwrap();
    let junit = dir.read("graded/junit.xml");
    let in_junit: Vec<&str> =
        junit.split("name=\"points\" value=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    for (at, (points, total)) in POINTS.iter().zip(TOTALS).enumerate() {
        let cells: Vec<String> = (2..6).map(|column| sheet[(at + 1, column)].to_string().replace("EX", "")).collect();
        let (earned, most) = total.split_once(' ').unwrap();
        assert_eq!(cells, [points[0], points[2], points[1], earned]);
        assert_eq!([0, 5, 10].map(|suite| in_junit[suite + at]), [points[0], points[2], points[1]]);
        let name = format!("student{}", at + 1);
        assert!(
            dir.read(&format!("graded/feedback/{name}.txt")).starts_with(&format!("{name}: {earned} of {most} points"))
        );
        let gradescope: serde_json::Value =
            serde_json::from_str(&dir.read(&format!("graded/gradescope/{name}/results.json"))).unwrap();
        assert_eq!(gradescope["score"].as_f64(), earned.parse().ok());
        assert!(
            dir.read("graded/report.html")
                .contains(&format!("\"total\":{:?},\"most\":{most}.0", earned.parse::<f64>().unwrap()))
        );
    }

    let list = |row: &dyn Fn(usize) -> String| (1..=5).map(row).collect::<String>();
    let gradebook = list(&|n| format!("student{n},{n}0,{n},,A,\n"));
    dir.write(
        "canvas.csv",
        format!("Student,ID,SIS User ID,SIS Login ID,Section,Term (7)\nPoints Possible,,,,,86\n{gradebook}"),
    );
    dir.run("grade class --roster canvas.csv --groups roster.csv --assignment Term").expect(0, &[]);
    assert_eq!(column(&dir, "graded/canvas.csv", 5, 2), ["82", "66.2", "57", "86", "16"]);
    let worksheet = list(&|n| format!("Participant {n}0,student{n},{n},,,100.00,Yes,-,-\n"));
    let headings = "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade)";
    dir.write("moodle.csv", format!("{headings}\n{worksheet}"))
        .run("grade class --roster moodle.csv --groups roster.csv")
        .expect(0, &[]);
    assert_eq!(column(&dir, "graded/moodle.csv", 4, 1), ["95.35", "76.98", "66.28", "100.00", "18.60"]);

    // One assignment of the term, with the same overrides.
    let flags = "--roster canvas.csv --groups roster.csv --assignment Term --overrides graded/overrides.csv";
    dir.run(&format!("grade class -p total --out total {flags}")).expect(0, &[]);
    assert_eq!(column(&dir, "total/canvas.csv", 5, 2), ["86", "46.97", "79.38", "EX", "0"]);
}

#[test]
fn a_function_is_graded_beside_a_problem_whose_programs_have_a_main() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("judge.toml", "[problems.echo]\n[problems.same]\nfunction = \"same(n: int) -> int\"");
    for file in ["echo/1.in", "echo/1.ans", "same/1.in", "same/1.ans"] {
        dir.write(&format!("testcases/{file}"), "4\n");
    }
    for name in ["ann", "bo"] {
        dir.write(&format!("class/{name}/echo.py"), "print(input())")
            .write(&format!("class/{name}/same.py"), "def same(n):\n    return n");
    }
    assert_eq!(rows(&dir.json("grade class")["students"], &["points", "max_points"]), ["200 200"; 2]);
}
