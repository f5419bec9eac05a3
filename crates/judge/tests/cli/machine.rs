//! The machine's trouble is never the program's.

use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rustix::process::{Pid, Signal, kill_process};

use crate::class::{RIGHT, echo_project, right_up_to, rows, verdicts};
use crate::test_dir::{JUDGE, Said, TestDir, needs};

/// Busy processes on one core. They end by themselves should the test be killed.
struct Load(Vec<Child>, String);

impl Load {
    fn new() -> Self {
        let allowed = rustix::thread::sched_getaffinity(None).unwrap();
        let core = (0..1024).find(|core| allowed.is_set(*core)).unwrap().to_string();
        let spin = || {
            Command::new("taskset")
                .args(["-c", &core, "bash", "-c", "while ((SECONDS < 120)); do :; done"])
                .spawn()
                .unwrap()
        };
        Self((0..8).map(|_| spin()).collect(), core)
    }

    fn run(&self, dir: &TestDir, arguments: &str) -> Said {
        let mut command = Command::new("taskset");
        command.args(["-c", &self.1, JUDGE]).args(arguments.split(' '));
        dir.prepare(command).output().unwrap().into()
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| drop(child.kill().and_then(|()| child.wait())));
    }
}

/// Uses this many milliseconds of CPU time in `work`, which `main` calls as the second argument says.
fn working(milliseconds: u32, call: &str) -> String {
    format!(
        "#include <pthread.h>\n#include <stdio.h>\n#include <time.h>\n
        void *work(void *_) {{ while (clock() < {milliseconds}000) for (volatile int i = 0; i < 99999; i++); return 0; }}
        int main(void) {{ pthread_t t; {call}; puts(\"1\"); }}"
    )
}

#[test(slow)]
fn waiting_for_a_core_is_not_held_against_a_program() {
    needs!("gcc", "taskset");
    let dir = TestDir::new();
    dir.one_test("1\n", "1\n").write("plain.c", working(600, "work(0)")).write("near.c", working(880, "work(0)"));
    dir.write("threaded.c", working(600, "pthread_create(&t, 0, work, 0); pthread_join(t, 0)"))
        .write("sleeps.sh", "#!/bin/sh\nsleep 99");
    dir.write("i.sh", "#!/bin/sh\nread n; [ $n = 1 ]").run("run plain.c threaded.c near.c -p t").expect(0, &[]);
    let load = Load::new();
    let judged = |arguments: &str| {
        let result = load.run(&dir, &format!("run -p t -j 1 --json {arguments}")).json();
        rows(&result["submissions"][0]["tests"], &["verdict", "borderline"]).concat()
    };
    for program in ["plain.c", "threaded.c", "plain.c --interactor i.sh"] {
        assert_eq!(judged(&format!("{program} --time-limit 1s")), "AC false", "{program}");
    }
    assert_eq!(judged("near.c --time-limit 1s"), "AC true");
    assert!(judged("sleeps.sh --time-limit 100ms").starts_with("TLE"));
}

fn suspend(judge: &Child, time: Duration) {
    kill_process(Pid::from_child(judge), Signal::STOP).unwrap();
    std::thread::sleep(time);
    kill_process(Pid::from_child(judge), Signal::CONT).unwrap();
}

#[test(slow)]
fn a_suspended_judge_does_not_make_a_program_idle() {
    let dir = TestDir::new();
    // Each prints more than a pipe holds, or waits for an answer, while the judge stands still.
    dir.one_test("1\n", "1\n")
        .write("prints.sh", "#!/bin/sh\nsleep 0.5; head -c 900000 /dev/zero | tr '\\0' ' '; echo 1");
    dir.write("asks.sh", "#!/bin/sh\nsleep 0.5; echo 1; read answer").write("i.sh", "#!/bin/sh\nread n; echo ok");
    for program in ["prints.sh", "asks.sh --interactor i.sh"] {
        let mut judge = dir.command(&format!("run {program} -p t --time-limit 200ms --json")).spawn().unwrap();
        while judge.try_wait().unwrap().is_none() {
            suspend(&judge, Duration::from_millis(1800));
            std::thread::sleep(Duration::from_millis(300));
        }
        let result = Said::from(judge.wait_with_output().unwrap()).json();
        assert_eq!(result["submissions"][0]["verdict"], "AC", "{result}");
    }
}

#[derive(Clone, Debug)]
enum Trouble {
    DeleteCache,
    /// The one at this place among the files and folders of the cache.
    Delete(prop::sample::Index),
    TakeExecuteBit(prop::sample::Index),
    Suspend(u64),
}

impl Trouble {
    fn cause(&self, dir: &TestDir, judge: &Child) {
        let all: Vec<_> =
            walkdir::WalkDir::new(&dir.cache).into_iter().flatten().map(|entry| entry.into_path()).collect();
        let programs: Vec<_> = all.iter().filter(|path| path.ends_with("main")).collect();
        // The judge writes there meanwhile, so these may fail.
        let _ = match self {
            Self::DeleteCache => std::fs::remove_dir_all(&dir.cache),
            Self::Delete(at) if !all.is_empty() => {
                std::fs::remove_dir_all(at.get(&all)).or_else(|_| std::fs::remove_file(at.get(&all)))
            }
            Self::TakeExecuteBit(at) if !programs.is_empty() => {
                std::fs::set_permissions(at.get(&programs), PermissionsExt::from_mode(0o644))
            }
            Self::Suspend(milliseconds) => return suspend(judge, Duration::from_millis(*milliseconds)),
            _ => Ok(()),
        };
    }
}

fn mixed_class() -> TestDir {
    let dir = TestDir::with_own_cache();
    echo_project(&dir, "time_limit = \"150ms\"\ngenerated_tests = 6\nchecker = \"check.sh\"");
    dir.write("check.sh", "#!/bin/sh\n[ \"$(cat $2)\" = \"$(cat $3)\" ]")
        .write("testcases/echo/input.spec", "n: int(0..9)");
    dir.write("testcases/echo/reference.sh", RIGHT).write("class/wrong.c", "int main(void) { return }");
    for student in 0..4 {
        dir.write(&format!("class/s{student}.sh"), right_up_to(student * 3) + "sleep 0.01");
        dir.write(
            &format!("class/c{student}.c"),
            format!(
                "#include <stdio.h>\nint main(void) {{ int n = {student}; scanf(\"%d\", &n); printf(\"%d\", n); }}"
            ),
        );
    }
    dir
}

#[test(slow)]
fn whatever_befalls_the_cache_or_the_judge_a_grade_is_right_or_empty() {
    needs!("gcc");
    let grades = |result: &serde_json::Value| rows(&result["submissions"], &["student", "verdict", "points"]);
    let undisturbed = grades(&mixed_class().json("grade class --no-search"));
    let trouble = prop_oneof![
        3 => Just(Trouble::DeleteCache),
        6 => any::<prop::sample::Index>().prop_map(Trouble::Delete),
        2 => any::<prop::sample::Index>().prop_map(Trouble::TakeExecuteBit),
        1 => (100..1800_u64).prop_map(Trouble::Suspend),
    ];
    let cases = std::env::var("PROPTEST_CASES").map_or(6, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Config::default()
    };
    let graded = std::cell::Cell::new(0);
    let property = |troubles: Vec<(u64, Trouble)>| {
        let dir = mixed_class();
        let judge = dir.command("grade class --no-search -j 2").spawn().unwrap();
        for (pause, trouble) in troubles {
            std::thread::sleep(Duration::from_millis(pause));
            trouble.cause(&dir, &judge);
        }
        let said = Said::from(judge.wait_with_output().unwrap());
        prop_assert!([0, 3].contains(&said.code), "{}", said.err);
        let written =
            std::fs::read(dir.path("graded/grades.json")).map(|json| grades(&serde_json::from_slice(&json).unwrap()));
        for (grade, right) in written.unwrap_or_default().iter().zip(&undisturbed) {
            prop_assert!(
                grade == right || grade.ends_with("JE null"),
                "{grade}, where it should be {right}\n{}",
                said.out
            );
            graded.set(graded.get() + usize::from(grade == right));
        }
        // Nothing wrong was stored or cached either.
        prop_assert_eq!(&grades(&dir.json("grade class --no-search")), &undisturbed);
        Ok(())
    };
    TestRunner::new(config).run(&prop::collection::vec((0..250_u64, trouble), 4..10), property).unwrap();
    assert!(graded.get() * 2 > undisturbed.len() * cases as usize, "most grades were left empty");
}

#[test]
fn a_cached_program_that_lost_its_execute_bit_is_built_again() {
    needs!("gcc");
    let dir = TestDir::with_own_cache();
    dir.one_test("", "").write("a.c", "int main(void) { return 0; }").assert_verdict("a.c -p t", "AC");
    let program =
        walkdir::WalkDir::new(&dir.cache).into_iter().flatten().find(|entry| entry.file_name() == "main").unwrap();
    std::fs::set_permissions(program.path(), PermissionsExt::from_mode(0o644)).unwrap();
    dir.assert_verdict("a.c -p t", "AC");
}

#[test]
fn a_limit_of_the_shell_is_named_and_leaves_no_result_behind() {
    needs!("gcc", "javac");
    let dir = TestDir::with_own_cache();
    dir.one_test("1\n", "1\n").write("class/deep.c", "#include <stdio.h>\nint f(int n) { volatile char a[999]; a[0] = 0; return n ? f(n - 1) + a[0] : 1; }\nint main(void) { printf(\"%d\", f(50000)); }");
    dir.write("class/wrong.c", "int main(void) { return 1; }");
    let result = dir.run_after("ulimit -s 8192", "grade class -p t --json").expect(3, &["ulimit -s 8192"]).json();
    assert_eq!(verdicts(&result), ["deep JE", "wrong RE"]);
    assert_eq!(verdicts(&dir.json("grade class -p t")), ["deep AC", "wrong RE"]);
    dir.write("Bad.java", "class Bad {").assert_verdict("Bad.java -p t", "CE");
    dir.write("Good.java", "class Good { public static void main(String[] a) { System.out.println(1); } }");
    dir.run_after("ulimit -v 2000000", "run Good.java -p t").expect(3, &["ulimit -v 2000000"]);
    dir.assert_verdict("Good.java -p t", "AC");
    dir.run_after("ulimit -f 8", "grade class -p t --out small").expect(3, &["ulimit -f"]);
    // A soft limit is only a default.
    dir.run_after("ulimit -S -s 8192 -v 2000000", "run class/deep.c Good.java -p t").expect(0, &[]);
}

#[test]
fn a_failed_build_is_not_replayed_once_its_cause_is_gone() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.one_test("", "")
        .write("lib/zero.h", "#define ZERO 0")
        .write("a.c", "#include <zero.h>\nint main(void) { return ZERO; }");
    let settings = format!("[languages.c]\nextra_flags = [\"-I{}\"]\n", dir.path("lib").display());
    for tier in dir.tiers() {
        dir.write("judge.toml", &settings).assert_verdict(&format!("a.c -p t --sandbox {tier}"), "CE");
        dir.write("judge.toml", format!("{settings}readable = [{:?}]", dir.path("lib")));
        dir.assert_verdict(&format!("a.c -p t --sandbox {tier}"), "AC");
    }
}

#[test]
fn a_ledger_that_is_damaged_in_the_middle_is_named_and_a_backup_takes_its_place() {
    let dir = TestDir::new();
    echo_project(&dir, "");
    (0..20).for_each(|student| _ = dir.write(&format!("class/s{student}.sh"), format!("{RIGHT}# {student}")));
    dir.run("grade class").expect(0, &[]);
    let backup = dir.json("backup shelf")["backup"].as_str().unwrap().to_owned();
    let mut ledger = std::fs::read(dir.path("graded/submissions.sqlite")).unwrap();
    ledger[4096..5 * 4096].fill(0xa5);
    dir.write("graded/submissions.sqlite", ledger).run("grade class").expect(2, &["is damaged", "judge restore"]);
    dir.run(&format!("restore {backup}")).expect(0, &[]);
    dir.run("grade class").expect(0, &["20 accepted"]);
}
