//! Makefiles, Cargo packages and folders.

use super::{project, set};
use crate::class::{verdicts, zip};
use crate::containment::in_every_box;
use crate::test_dir::needs;

const MAIN: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * FACTOR); }\n";

#[test]
fn a_makefile_builds_in_every_box_and_reads_no_answer() {
    needs!("gcc", "make");
    in_every_box(|dir, sandbox| {
        // The comment keeps this build apart from those in the other tiers.
        let rule = format!(
            "# {sandbox} {}\r\nbin/app: src/main.c\r\n\tmkdir -p bin\r\n\t$(CC) -o $@ $^ -DFACTOR=",
            dir.environment.len()
        );
        dir.one_test("1", "2").write("kim/src/main.c", MAIN).write("kim/Makefile", format!("{rule}2\r\n"));
        dir.assert_verdict(&format!("kim -p t {sandbox}"), "AC");
        dir.write("kim/Makefile", format!("{rule}$(shell cat {})\n", dir.path("t/1.ans").display()));
        dir.assert_verdict("kim -p t --sandbox none", "AC");
        dir.assert_verdict(&format!("kim -p t {sandbox}"), "CE");
    });
}

#[test]
fn run_and_stress_take_a_folder_or_a_zip_and_agree_with_grade() {
    needs!("gcc", "make");
    let dir = project("generated_tests = 0");
    dir.one_test("1", "2")
        .write("t/input.spec", "n: int(0..9)")
        .write("t/reference.sh", "#!/bin/sh\nread n; echo $((2 * n))");
    let makefile = |flags: &str| format!("app: main.c\n\t{flags} -o app main.c\n");
    for (student, flags) in [("ann", "gcc -DFACTOR=2"), ("bob", "gcc -DFACTOR=3"), ("cy", "gcc"), ("dee", "no-such-cc")]
    {
        dir.write(&format!("class/{student}/main.c"), MAIN)
            .write(&format!("class/{student}/Makefile"), makefile(flags));
    }
    dir.write(
        "class/eve.zip",
        zip(&[("lab/main.c", MAIN.as_bytes()), ("lab/makefile", makefile("cc -DFACTOR=2").as_bytes())]),
    );
    assert_eq!(verdicts(&dir.json("grade class --no-search")), ["ann AC", "bob WA", "cy CE", "dee JE", "eve AC"]);
    for (name, verdict) in [("ann", "AC"), ("bob", "WA"), ("cy", "CE"), ("dee", "JE"), ("eve.zip", "AC")] {
        dir.assert_verdict(&format!("class/{name}"), verdict);
    }
    assert_eq!(dir.findings("stress class/bob --trials 10")[0]["input"], "1\n");
}

#[test]
fn rust_gets_the_crates_that_the_configuration_allows_and_no_others() {
    let dir = project("");
    dir.one_test("", "5").write("five/src/lib.rs", "pub const FIVE: u8 = 5;");
    dir.write("five/Cargo.toml", "[package]\nname = 'five'\nedition = '2021'");
    dir.write("a.rs", "fn main() { print!(\"{}\", five::FIVE) }").write("kim/src/main.rs", dir.read("a.rs"));
    dir.write(
        "kim/Cargo.toml",
        "[package]\nname = 'kim'\nedition = '2021'\n[dependencies]\nfive = { path = '../five' }",
    );
    dir.write("kim/build.rs", "fn main() { panic!() }");
    dir.run("run kim").expect(1, &["CE", "To allow `five`"]);
    set(&dir, &format!("[languages.rust]\ncrates = {{ five = {{ path = '{}' }} }}", dir.path("five").display()));
    for program in ["a.rs", "kim"] {
        dir.assert_verdict(program, "AC");
    }
}
