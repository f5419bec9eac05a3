//! Plays random terms on a real server, with `judge grade` beside it, and holds its gradebook to a [`model`] after each step.
//! `TERMS=0..200` plays those of other seeds.

mod model;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use self::model::{Attempt, Cell, Problem, RUBRIC, Student, TODAY};
use super::Site;
use crate::class::{columns, gradescope_export, right_up_to};
use crate::test_dir::TestDir;

const STEPS: usize = 45;
const NAMES: [&str; 12] =
    ["Ada", "Boris", "Chidi", "Dmitri", "Eve", "Fumiko", "Gus", "Hana", "Ivo", "Jules", "Kwame", "Lotte"];

struct Term<'a> {
    dir: &'a TestDir,
    random: TestRng,
    site: Option<Site<'a>>,
    /// In the order in which they entered the ledger.
    students: Vec<Student>,
    unused_names: Vec<&'static str>,
    problems: [Problem; 2],
    /// For each student and problem.
    cells: Vec<[Cell; 2]>,
    /// Each download with its problem, while the names in it still hold.
    downloads: Vec<(String, usize)>,
    step: usize,
}

impl<'a> Term<'a> {
    fn site(&self) -> &Site<'a> {
        self.site.as_ref().unwrap()
    }

    fn pick(&mut self, number: usize) -> usize {
        self.random.random_range(0..number)
    }

    fn write_files(&self) {
        let mut settings = String::from("timezone = 'Asia/Seoul'\nlate = '10% per day'\n");
        for (at, problem) in self.problems.iter().enumerate() {
            let (name, aliases) = problem.names.split_last().unwrap();
            settings +=
                &format!("[problems.{name}]\ndir = 'tests{at}'\naliases = {aliases:?}\npoints = {}\n", problem.points);
            settings.extend(problem.deadline.map(|day| format!("deadline = '2020-03-{day:02} 23:59'\n")));
            settings.extend(problem.takes_best.then_some("attempts = 'best'\n"));
            settings.extend(problem.has_rubric.then(|| format!("rubric = {{ design = {RUBRIC} }}\n")));
            let _ = std::fs::remove_dir_all(self.dir.path(&format!("tests{at}")));
            for number in 1..=problem.tests {
                for ending in ["in", "ans"] {
                    self.dir.write(&format!("tests{at}/{number}.{ending}"), format!("{number}\n"));
                }
            }
        }
        let listed = self.students.iter().filter(|student| student.is_listed);
        let roster: String = listed.map(|student| format!("{},{}\n", student.name, student.id)).collect();
        self.dir.write("judge.toml", settings).write("roster.csv", format!("name,id\n{roster}"));
    }

    fn write_sheet(&self) {
        let mut sheet = String::from("student,problem,points\n");
        for (student, cells) in self.students.iter().zip(&self.cells) {
            for (problem, cell) in self.problems.iter().zip(cells) {
                sheet
                    .extend(cell.from_sheet.map(|percent| format!("{},{},{percent}%\n", student.name, problem.name())));
            }
        }
        judge_files::write_whole(&self.dir.path("served/overrides.csv"), sheet.as_bytes()).unwrap();
    }

    /// After a kill.
    fn restart(&mut self, flags: &str) {
        self.site = None;
        self.site = Some(Site::start(self.dir, &format!("--roster roster.csv --no-search {flags}")));
    }

    fn take_up_changes(&mut self) {
        self.write_files();
        if self.pick(3) == 0 { self.restart("") } else { self.site().reload() }
    }

    /// For a roster that could mean two things.
    fn answer(&mut self, by: &str) {
        self.write_files();
        self.site().post("teacher", "/class/rejudge", "").expect(400, "--match-by");
        self.restart(&format!("--match-by {by}"));
    }

    fn enrol(&mut self) {
        let Some(name) = self.unused_names.pop() else { return };
        let id = 100 + self.students.len();
        self.students.push(Student { name: name.into(), id, is_listed: true, token: String::new() });
        self.cells.push(Default::default());
    }

    /// Returns its file's name and text.
    fn attempt(&mut self, who: usize, at: usize, day: i64) -> (String, String) {
        let attempt = Attempt { file: format!("s{who}n{}.sh", self.step), right_up_to: self.pick(6) as u32, day };
        let sent = (attempt.file.clone(), format!("{}# {}", right_up_to(attempt.right_up_to), attempt.file));
        self.cells[who][at].attempts.push(attempt);
        sent
    }

    fn import(&mut self, who: usize, at: usize) {
        let day = 1 + self.pick(12) as i64;
        let (file, text) = self.attempt(who, at, day);
        let folder = format!("download{}", self.step);
        let time = format!("2020-03-{day:02}T12:{:02}:00+09:00", self.step);
        gradescope_export(self.dir, &folder, &[[&self.students[who].name, &time, &file, &text]]);
        self.downloads.push((folder, at));
        self.grade(self.downloads.len() - 1);
    }

    fn grade(&self, download: usize) {
        let (folder, at) = &self.downloads[download];
        let said = self.dir.run(&format!("grade {folder} -p {} --out served --no-search", self.problems[*at].name()));
        assert!([0, 3].contains(&said.code), "{}", said.err);
    }

    fn rule(&self, who: usize, at: usize, form: &str) {
        let path = format!("/class/students/{}/rulings/{}", who + 1, self.problems[at].name());
        println!("step {}: {path} {form}", self.step);
        self.site().post("teacher", &path, form).expect(303, "");
    }

    /// Does one thing at random, and says what.
    fn play(&mut self) -> &'static str {
        let listed = Vec::from_iter((0..self.students.len()).filter(|who| self.students[*who].is_listed));
        let who = listed[self.pick(listed.len())];
        let at = self.pick(2);
        let percent = [None, Some(50), Some(100)][self.pick(3)];
        match self.pick(22) {
            0..4 => {
                let (name, source) = self.attempt(who, at, TODAY);
                let body = json!({ "problem": self.problems[at].name(), "name": name, "source": source });
                self.site().post(&self.students[who].name, "/api/submissions", &body.to_string()).expect(202, "id");
                "a hand-in"
            }
            4..8 => {
                self.import(who, at);
                "an import"
            }
            8 if !self.downloads.is_empty() => {
                let download = self.pick(self.downloads.len());
                self.grade(download);
                "the same download again"
            }
            9 => {
                self.enrol();
                self.students[who].is_listed = listed.len() < 3 || self.pick(2) == 0;
                self.downloads.retain(|_| self.students[who].is_listed);
                self.take_up_changes();
                "a student who comes, and maybe one who goes"
            }
            10 if listed.len() > 1 => {
                let ids = Vec::from_iter(listed.iter().map(|who| self.students[*who].id));
                listed.iter().zip(ids.iter().cycle().skip(1)).for_each(|(who, id)| self.students[*who].id = *id);
                self.answer("name");
                "new numbers"
            }
            11 if let Some(name) = self.unused_names.pop() => {
                self.students[who].name = name.into();
                self.downloads.clear();
                self.answer("id");
                "a new name"
            }
            12 => {
                self.problems[at].names.push(format!("lab{}", self.step));
                self.take_up_changes();
                "a renamed problem"
            }
            13..15 => {
                self.problems[at].points = [10.0, 20.0][self.pick(2)];
                self.problems[at].tests = [2, 4, 5][self.pick(3)];
                self.problems[at].deadline = [None, Some(3), Some(8)][self.pick(3)];
                self.problems[at].takes_best = !self.problems[at].has_rubric && self.pick(2) == 0;
                self.take_up_changes();
                "a new policy"
            }
            15 if self.problems[at].deadline.is_some() => {
                self.cells[who][at].extra_days = 2 + self.pick(3) as i64;
                self.rule(who, at, &format!("extension={} days", self.cells[who][at].extra_days));
                "an extension"
            }
            16 => {
                self.cells[who][at].from_form = percent;
                self.cells[who][at].adjustment = if percent.is_some() { 0.0 } else { -1.0 };
                let form = percent
                    .map_or("points=&adjustment=-1".into(), |percent| format!("points={percent}%25&adjustment="));
                self.cells[who][at].from_sheet.take_if(|_| percent.is_none());
                self.write_sheet();
                self.rule(who, at, &form);
                "an override or an adjustment"
            }
            17 if self.cells[who][at].adjustment == 0.0 => {
                self.cells[who][at].from_sheet = percent;
                self.write_sheet();
                "a changed sheet"
            }
            18..21 if let Some(attempt) = self.cells[who][1].counted(&self.problems[1]) => {
                self.cells[who][1].mark = Some((3.0, attempt.file.clone()));
                self.rule(who, 1, "rubric:design=3");
                "marks"
            }
            _ => {
                self.restart("");
                "a kill"
            }
        }
    }

    fn check(&mut self, history: &[&str]) {
        let mut expected = Vec::new();
        for (student, cells) in self.students.iter().zip(&self.cells) {
            for (problem, cell) in self.problems.iter().zip(cells) {
                let points =
                    cell.grade(problem).map_or("-".into(), |points| ((points * 100.0).round() / 100.0).to_string());
                let file = cell.counted(problem).map_or("-", |attempt| &attempt.file);
                expected.push(format!("{} {} {} {points} {file}", student.name, student.id, problem.name()));
            }
        }
        let table = self.site().grades_csv().replace("submission_1/", "");
        let mut actual = columns(&table, &["student", "id", "problem", "points", "file"]);
        actual.sort();
        expected.sort();
        assert_eq!(actual, expected, "{history:?}\n{table}");
        for student in &mut self.students {
            let token = self.site.as_ref().unwrap().token(&student.name);
            assert!(
                student.token.is_empty() || student.token == token,
                "{}'s link has changed: {history:?}",
                student.name
            );
            student.token = token;
        }
    }
}

#[test(slow)]
fn the_gradebook_always_agrees_with_the_model() {
    let seeds = std::env::var("TERMS").unwrap_or("0..3".into());
    let (first, end) = seeds.split_once("..").expect("a range of seeds, such as 0..200");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let dir = TestDir::new();
        let problem = |name: &str, has_rubric| Problem {
            names: vec![name.into()],
            points: 10.0,
            tests: 4,
            deadline: Some(8),
            takes_best: false,
            has_rubric,
        };
        let mut term = Term {
            dir: &dir,
            random: TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]),
            site: None,
            students: Vec::new(),
            unused_names: NAMES.into(),
            problems: [problem("plain", false), problem("marked", true)],
            cells: Vec::new(),
            downloads: Vec::new(),
            step: 0,
        };
        (0..3).for_each(|_| term.enrol());
        term.write_files();
        term.restart("");
        println!("seed {seed}");
        let mut history = Vec::new();
        for step in 0..STEPS {
            term.step = step;
            history.push(term.play());
            term.check(&history);
        }
    }
}
