//! `doctor`, `list` and `--help`.

use crate::test_dir::TestDir;

#[test(slow)]
fn doctor_runs_each_toolchain_and_gives_the_remedy_for_a_missing_one() {
    let dir = TestDir::new();
    let report = dir.write("judge.toml", "[languages.kotlin]\ncompiler = [\"no-such-kotlinc\"]").json("doctor");
    let language = |name: &str| {
        report["languages"].as_array().unwrap().iter().find(|language| language["name"] == name).unwrap().clone()
    };
    assert!(
        language("rust")["version"].as_str().unwrap().starts_with("rustc 1.") && language("rust")["hello_ms"].is_u64()
    );
    assert!(
        language("kotlin")["status"] == "missing"
            && language("kotlin")["message"].as_str().unwrap().contains("conda-forge")
    );
    assert!(report["timing"]["spread_percent"].is_f64() && report["tiers"].as_array().unwrap().len() == 2);
    dir.write(
        "judge.toml",
        "[languages.rust]\nextra_flags = [\"--nonsense\"]\n[languages.kotlin]\ncompiler = [\"none\"]",
    )
    .run("doctor")
    .expect(3, &["broken Rust"]);
}

#[test]
fn built_in_problems_are_listed_and_found_by_alias_from_any_folder() {
    let dir = TestDir::new();
    dir.run("list").expect(0, &["walls", "벽 부수고 이동하기 4", "built in"]);
    assert_eq!(dir.json("list")["problems"].as_array().unwrap().len(), 3);
    dir.write("1.in", "1 1\n1\n").run("validate 1.in -p '벽\u{2005}부수고 이동하기4'").expect(0, &["legal"]);
    assert_eq!(dir.write("BOJ_1113.sh", "#!/bin/sh\necho 0").judged("BOJ_1113.sh --input 1.in")["problem"], "pool");
}

#[test]
fn every_command_has_examples_in_its_help_a_part_of_the_man_page_and_completions() {
    crate::test_dir::needs!("man");
    let dir = TestDir::new();
    let help = dir.run("--help").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.contains(&"worker"), "{help}");
    dir.write("judge.1", dir.run("man").out).write("judge.bash", dir.run("completions bash").out);
    let shell = |line: &str| {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", line]);
        crate::test_dir::Said::from(dir.prepare(bash).output().unwrap())
    };
    let page = shell("man --warnings -l judge.1");
    assert_eq!(page.err, "");
    for command in commands {
        dir.run(&format!("{command} --help")).expect(0, &["Examples:"]);
        page.expect(0, &[&format!("JUDGE {}", command.to_uppercase())]);
    }
    shell(". judge.bash; COMP_WORDS=(judge verify --str); COMP_CWORD=2; _judge judge --str verify; echo $COMPREPLY")
        .expect(0, &["--strengthen"]);
}

#[test]
fn the_example_languages_can_be_copied_into_a_configuration() {
    let dir = TestDir::new();
    dir.write("judge.toml", std::fs::read(crate::test_dir::repository("examples/languages.toml")).unwrap());
    let judged = dir.one_test("", "hello\n").write("a.php", "hello").judged("a.php -p t");
    assert!(
        judged["language"] == "php"
            && (judged["verdict"] == "AC" || judged["message"].as_str().unwrap().contains("apt install php")),
        "{judged}"
    );
}
