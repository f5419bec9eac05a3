//! `judge schema`, and whether what the commands really print agrees with it.

use serde_json::{Value, json};

use crate::class::{RIGHT, right_up_to};
use crate::process::Process;
use crate::test_dir::{TestDir, eventually, repository};

/// Only a name for the document. Nothing is fetched from it.
const LOCATION: &str = "file:///schema.json";

struct Validator {
    schemas: boon::Schemas,
    root: boon::SchemaIndex,
}

impl Validator {
    /// Of the part of a document that a JSON pointer gives.
    fn new(document: Value, pointer: &str) -> Self {
        let mut compiler = boon::Compiler::new();
        compiler.add_resource(LOCATION, document).unwrap();
        let mut schemas = boon::Schemas::new();
        let root = compiler.compile(&format!("{LOCATION}#{pointer}"), &mut schemas).unwrap();
        Self { schemas, root }
    }

    fn objection(&self, output: &Value) -> Option<String> {
        self.schemas.validate(output, self.root).err().map(|error| format!("{error:#}"))
    }
}

fn printed(dir: &TestDir, command: &str) -> Value {
    serde_json::from_str(&dir.run(command).expect(0, &[]).out).unwrap()
}

/// The entry of the whole schema, and the schema that is printed for that name alone.
fn validators(dir: &TestDir, name: &str) -> [Validator; 2] {
    [
        Validator::new(printed(dir, "schema"), &format!("/$defs/{name}")),
        Validator::new(printed(dir, &format!("schema {name}")), ""),
    ]
}

#[track_caller]
fn assert_valid(dir: &TestDir, name: &str, output: &Value) {
    for validator in validators(dir, name) {
        if let Some(objection) = validator.objection(output) {
            panic!("{name}: {objection}\n{output:#}");
        }
    }
}

/// Runs a command with `--json`, and checks its result against the schema of that command.
#[track_caller]
fn valid_result(dir: &TestDir, arguments: &str) -> Value {
    let output = dir.json(arguments);
    assert_valid(dir, arguments.split(' ').next().unwrap(), &output);
    output
}

/// A problem, and a class in which one is right, one fails a test, one is wrong only beyond the tests and one is missing.
fn project() -> TestDir {
    let dir = TestDir::new();
    dir.write("judge.toml", "format = 1\n[problems.echo]\ngenerated_tests = 0\n")
        .write("testcases/echo/reference.sh", RIGHT)
        .write("testcases/echo/input.spec", "n: int(1..9)\n")
        .write("testcases/echo/samples/1.in", "1\n")
        .write("testcases/echo/samples/1.ans", "1\n")
        .write("testcases/echo/tests/2.in", "3\n")
        .write("testcases/echo/submissions/AC/right.sh", RIGHT)
        .write("testcases/echo/submissions/WA/wrong.sh", right_up_to(2))
        .write("class/ann.sh", RIGHT)
        .write("class/bob.sh", right_up_to(2))
        .write("class/cy.sh", right_up_to(6))
        .write("roster.csv", "name,id\nann,1\nbob,2\ncy,3\ndee,4\n")
        .write("legal.in", "8\n")
        .write("illegal.in", "10\n");
    dir
}

#[test]
fn the_schema_in_the_docs_is_the_one_that_is_printed() {
    let file = repository("docs").join("schema.json");
    snapbox::assert_data_eq!(
        TestDir::new().run("schema").out,
        snapbox::Data::read_from(&file, Some(snapbox::data::DataFormat::Text)).raw()
    );
}

#[test]
fn every_command_with_a_result_has_an_entry() {
    let dir = TestDir::new();
    let schema = printed(&dir, "schema");
    let help = dir.run("--help").out;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let without_entry: Vec<&str> = commands.filter(|command| schema["$defs"].get(command).is_none()).collect();
    assert_eq!(without_entry, ["debug", "help"]);
    dir.run("schema nonsense").expect(2, &["grades.json"]);
}

#[test]
fn runs_and_searches_agree_with_the_schema() {
    let dir = project();
    let run = valid_result(&dir, "run class/ann.sh class/bob.sh -p echo");
    assert_eq!(run["submissions"][1]["verdict"], "WA");
    let stress = valid_result(&dir, "stress class/cy.sh -p echo --first");
    assert_eq!(stress["findings"][0]["input"], "7\n");
    valid_result(&dir, "stress class/ann.sh -p echo --trials 3 --maximize time");
    valid_result(&dir, "shrink class/cy.sh legal.in -p echo");
}

#[test]
fn the_results_of_a_course_agree_with_the_schema() {
    let dir = project();
    valid_result(&dir, "grade class -p echo --roster roster.csv --dry-run");
    let graded = valid_result(&dir, "grade class -p echo --roster roster.csv --stress");
    assert_eq!(graded["missing"][0]["student"], "dee");
    assert_valid(&dir, "grades.json", &serde_json::from_str(&dir.read("graded/grades.json")).unwrap());
    valid_result(&dir, "similar class --threshold 0");
    valid_result(&dir, "course list");
    valid_result(&dir, "course add eve");
    let backup = valid_result(&dir, "backup shelf");
    valid_result(&dir, &format!("restore {}", backup["backup"].as_str().unwrap()));
}

#[test]
fn the_results_of_setting_a_problem_agree_with_the_schema() {
    let dir = project();
    valid_result(&dir, "gen -p echo --count 2");
    valid_result(&dir, "gen -p echo --format kattis --out package");
    valid_result(&dir, "validate legal.in illegal.in -p echo");
    valid_result(&dir, "verify -p echo");
    valid_result(&dir, "new fresh --samples testcases/echo/samples");
}

#[test]
fn the_results_about_the_judge_itself_agree_with_the_schema() {
    let dir = TestDir::new();
    for arguments in ["list", "doctor", "completions bash", "man", "schema"] {
        valid_result(&dir, arguments);
    }
}

#[test]
fn the_commands_that_keep_running_agree_with_the_schema() {
    let dir = project();
    let commands = [
        ("listen", "--port 0", 1),
        ("serve", "-p echo --open --port 0", 1),
        ("watch", "class/cy.sh -p echo --no-suspects", 2),
    ];
    for (name, arguments, objects) in commands {
        let _process = Process::start(&dir, name, dir.command(&format!("{name} {arguments} --json")));
        let lines = eventually(name, || {
            let lines = dir.read(&format!("{name}.log.out"));
            (lines.matches('\n').count() >= objects).then_some(lines)
        });
        for line in lines.lines() {
            assert_valid(&dir, name, &serde_json::from_str(line).unwrap());
        }
    }
}

#[test]
fn errors_agree_with_the_schema() {
    let dir = TestDir::new();
    for arguments in ["run missing.sh -p walls", "nonsense"] {
        assert_valid(&dir, "error", &dir.json(arguments));
    }
}

#[test]
fn an_output_with_a_wrong_value_does_not_agree() {
    let dir = project();
    let mistakes = [
        ("/format", json!(2)),
        ("/warnings", json!("none")),
        ("/submissions/0/verdict", json!("OK")),
        ("/submissions/0/max_points", Value::Null),
        ("/submissions/0/tests/0/cpu_ms", json!("1")),
    ];
    for (name, arguments) in [("run", "class/ann.sh -p echo"), ("grade", "class -p echo --no-search")] {
        let output = valid_result(&dir, &format!("{name} {arguments}"));
        for validator in validators(&dir, name) {
            for (pointer, value) in &mistakes {
                let mut wrong = output.clone();
                *wrong.pointer_mut(pointer).unwrap() = value.clone();
                assert!(validator.objection(&wrong).is_some(), "{name} with {value} at {pointer}");
            }
        }
    }
}
