//! What `judge grade --dry-run` reads: the folder `class`, `roster.csv`, and the overrides and the rubric in `graded`.
#![no_main]

use std::sync::LazyLock;

use judge_classroom::{ClassSettings, Opening, Problems, Request, Searching};
use judge_engine::{Engine, Setup};
use judge_problem::{Answers, Catalog, Problem};

const COURSE: &str = r#"=== judge.toml
timezone = "America/New_York"
[problems.sum]
dir = "sum"
deadline = "2026-02-06 23:59"
late = "10% per day"
cutoff = "7 days"
rubric = { design = 5 }
=== sum/1.in
=== sum/1.ans
"#;

static WORLD: LazyLock<(Engine, Catalog, Problem)> = LazyLock::new(|| {
    let catalog = judge_fuzz::catalog();
    let course = judge_fuzz::folder(COURSE).keep();
    let problem = catalog.find(&judge_files::path_text(&course.join("sum")), Answers::Required).unwrap();
    (Engine::new(Setup { cache: Some(course.join("cache")), ..Setup::default() }).unwrap(), catalog, problem)
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (engine, catalog, problem) = &*WORLD;
    let folder = judge_fuzz::folder(input);
    let roster = Some(folder.path().join("roster.csv")).filter(|path| path.exists());
    let opening = Opening {
        engine,
        out: &folder.path().join("graded"),
        catalog,
        flags: &[],
        recall: &|_, _| Ok(problem.clone()),
        searching: Searching::default(),
        match_by: None,
    };
    let request =
        Request { settings: ClassSettings { roster, ..ClassSettings::default() }, forget: true, ..Request::default() };
    let path = &folder.path().join("class");
    let problems = Problems { path, given: vec![problem.clone()], usual: None, load: &|_| Ok(problem.clone()) };
    drop(judge_classroom::rehearse(&opening, &request, problems));
});
