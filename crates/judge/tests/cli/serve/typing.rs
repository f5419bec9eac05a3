//! What is typed in a browser is neither lost nor taken for something else.

use super::{Site, course};
use crate::browser::Browser;
use crate::class::{RIGHT, zip};
use crate::test_dir::{TestDir, needs};

const FLAGS: &str = "--roster roster.csv --no-search";
const SOURCE: &str = "document.querySelector('[name=source]').value";

#[test(slow)]
fn a_value_that_is_refused_leaves_nothing_of_its_first_digits() {
    needs!("chromium");
    let dir = course("rubric = { style = 6, design = 4 }");
    let site = Site::start(&dir, FLAGS);
    site.finished("Ann", site.hand_in("Ann", RIGHT));
    site.post("teacher", "/class/students/1/rulings/echo", "rubric:design=4").expect(303, "");
    let mut page = Browser::at(&dir, &site.teacher_url, 1280);
    page.follow("#progress a", "Mark");
    assert_eq!(page.texts(".marks label"), ["style, of 6", "design, of 4"]);
    page.type_keys("6");
    page.see(".grade", "110 of 110");
    page.type_keys("5");
    page.see(".marks .state", "Nothing was saved");
    assert_eq!(site.points()[0], "Ann -");

    page.fill(".marks input", "5");
    page.click_line_number("read n");
    page.type_keys("Odd");
    page.fill(".comment .points", "2");
    page.see(".comment .state", "with its sign");
    page.fill(".comment .points", "+2");
    page.see(".grade", "111 of 110");
    page.reload();
    assert_eq!(page.value("document.querySelector('.comment .points').value"), "+2");
    assert_eq!(page.value("document.querySelector('.reuse').hidden"), true);

    // A mark is typed over the old one, and one that is too high holds the keys that follow it.
    page.type_keys("3");
    page.see(".grade", "109 of 110");
    for key in ["3", "Enter", "1"] {
        page.press(key);
    }
    page.see(".marks .state", "331");
    assert_eq!(site.points()[0], "Ann 111");
}

#[test(slow)]
fn a_comment_by_keyboard_goes_to_the_file_that_is_named_or_nowhere() {
    needs!("chromium", "python3");
    let dir = course("");
    let site = Site::start(&dir, FLAGS);
    let files: [(&str, &[u8]); 2] =
        [("w/main.py", b"from lib import util\nprint(input())\n"), ("w/lib/util.py", b"a = 1\nb = 2\n")];
    site.upload("Ann", ("w.zip", &zip(&files)), &[]).expect(303, "");
    site.finished("Ann", 1);
    let mut page = Browser::at(&dir, &site.teacher_url, 1280);
    page.follow("#progress a", "Mark");
    page.value(
        "{ const answers = ['2', 'none.py:2', 'util.py:9', 'util.py:2']; window.prompt = () => answers.shift() }",
    );
    page.press("c");
    page.type_keys("Here");
    page.see(".comment .state", "Saved");
    assert_eq!(page.texts(".line:has(+ .comment)"), ["b = 2"]);
}

#[test(slow)]
fn mending_one_attempt_after_another_loses_no_draft() {
    needs!("chromium", "python3");
    let dir = course("");
    let site = Site::start(&dir, FLAGS);
    for text in ["print(1)", "print(2)"] {
        site.submit("Ann", "a.py", text).expect(202, "");
    }
    let mut page = Browser::at(&dir, &site.link("Ann"), 1280);
    page.follow(".cards a", "echo");
    page.click("[name=source]", "");
    page.type_keys("if x:");
    for key in ["Enter", "y", "Enter", "Backspace", "z"] {
        page.press(key);
    }
    let draft = "if x:\n    y\nz";
    assert_eq!(page.value(SOURCE), draft);
    page.go(&format!("{}/problems/echo?mend=1", site.url));
    page.fill("[name=source]", "print(11)");
    page.go(&format!("{}/problems/echo?mend=2", site.url));
    for wanted in [draft, "print(11)", "print(2)"] {
        page.click("button", "Swap");
        assert_eq!(page.value(SOURCE), wanted);
    }
}

#[test]
fn typed_code_has_the_name_of_the_projects_one_file_and_starts_only_from_what_was_given_out() {
    needs!("python3");
    let dir = TestDir::new();
    let tests = "import unittest\nfrom calc import twice\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(twice(2), 4)\n";
    dir.write("hw/calc.py", "def twice(n):\n    pass  # GIVEN\n").write("hw/calc_test.py", tests);
    dir.write("judge.toml", "[problems.echo]\nunit_tests = 'hw'").write("roster.csv", "name,id\nAnn,1\n");
    let site = Site::start(&dir, FLAGS);
    assert!(!site.get("Ann", "/problems/echo").expect(200, "<code>calc.py</code>").text().contains("GIVEN"));
    site.upload("Ann", ("", b""), &[("language", "python"), ("source", "def twice(n)\n    return 2 * n\n")])
        .expect(303, "");
    let attempt = site.finished("Ann", 1);
    assert!(attempt["file"] == "calc.py" && attempt.to_string().contains("SyntaxError"), "{attempt}");
    dir.write("judge.toml", "[problems.echo]\nunit_tests = 'hw'\nstarter = 'hw/calc.py'");
    site.reload();
    site.get("Ann", "/problems/echo").expect(200, "# GIVEN");
}
