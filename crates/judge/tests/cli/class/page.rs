//! `report.html` in Chromium.

use super::{RIGHT, echo_project, right_up_to};
use crate::browser::Browser;
use crate::test_dir::{TestDir, needs};

const SLY: &str = "<img src=x onerror=stop()>";
const NAMES: &str = "#students td.name a";
const IS_OPEN: &str = "document.querySelector('dialog').open";
const INVERTS: &str = "import sys  # </script><img src=x><!--\nrows = sys.stdin.read().split()[2:]\nfor at in range(len(rows)):\n    print(''.join(cell if at < 1 else '0' for cell in rows[at]))\n";

/// Two problems, with late, missing, overridden and copied work.
fn graded() -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, "points = 10\nlate = \"20%\"\n[problems.grid]\npoints = 10\ngenerated_tests = 0");
    for number in 5..=9 {
        dir.write(&format!("testcases/echo/tests/{number}.in"), format!("1\n{number}\n"))
            .write(&format!("testcases/echo/tests/{number}.ans"), format!("1\n{number}\n"));
    }
    dir.write("testcases/grid/1.in", "2 2\n01\n11\n")
        .write("testcases/grid/input.spec", "n: int(2..3), m: int(2..3)\ngrid(n, m, \"01\")");
    dir.write("testcases/grid/reference.sh", "#!/bin/sh\nread size; cat\n");
    dir.write("class/Fred/echo.sh", "#!/bin/sh\ncat\n").write("class/Fred/grid.sh", "#!/bin/sh\ntail -n +2\n");
    dir.write("class/bo/echo.sh", "#!/bin/sh\nexit 1\n").write("class/bo/grid.py", INVERTS);
    dir.write(&format!("class/{SLY}/echo.sh"), right_up_to(2))
        .write(&format!("class/{SLY}/grid.py"), INVERTS.replace("rows", "map_"));
    dir.write("class/김철수/echo.sh", RIGHT)
        .write("own.csv", "student,problem,points,late\n김철수,echo,,yes\nbo,echo,3,\n");
    dir.run("grade class --overrides own.csv --search-time 60s").expect(0, &[]);
    dir
}

fn choose(browser: &mut Browser, id: &str, value: &str) {
    browser.value(&format!(
        "Object.assign(document.getElementById({id:?}), {{ value: {value:?} }}).dispatchEvent(new Event('change'))"
    ));
}

#[test(slow)]
fn the_view_is_in_the_address_and_every_list_leads_to_students() {
    needs!("chromium", "python3");
    let dir = graded();
    let mut browser = Browser::open(&dir, "graded/report.html", 1280);
    assert_eq!(browser.texts(NAMES), [SLY, "bo", "Fred", "김철수"]);
    assert!(browser.texts("#show option").contains(&"Runtime error (RE)".into()));
    for (filter, wanted) in [
        ("RE", &["bo"][..]),
        ("late", &["김철수"]),
        ("missing", &["김철수"]),
        ("overridden", &["bo"]),
        ("similar", &[SLY, "bo"]),
        ("lost", &[SLY, "bo", "김철수"]),
    ] {
        choose(&mut browser, "show", filter);
        assert_eq!(browser.texts(NAMES), wanted, "{filter}");
    }
    browser.click("#students th button", "echo");
    browser.click("#search", "");
    browser.press("o");
    browser.click(NAMES, "bo");
    browser.reload();
    assert_eq!(
        (browser.value(IS_OPEN), browser.texts("#who"), browser.texts(NAMES)),
        (true.into(), vec!["bo · echo".into()], vec!["bo".into(), SLY.into()])
    );
    assert!(browser.texts("dialog .plain tr").iter().any(|row| row.starts_with("override3 of 10")));
    browser.back();
    browser.wait(&format!("!{IS_OPEN}"));
    browser.back();
    browser
        .wait("document.querySelectorAll('#rows tr').length === 3 && document.getElementById('search').value === ''");

    assert_eq!(browser.texts("#hardest summary"), ["4 more, 1 of them failed as often as the last above"]);
    browser.click("#hardest a", "tests/3");
    browser.click("#shown a", "Show everyone");
    browser.click("#hardest a", "tests/5");
    assert_eq!(
        (browser.texts(NAMES).len(), browser.texts("#shown")[0].contains("3 of 4 students fail tests/5")),
        (3, true)
    );
    browser.click(NAMES, "김철수");
    browser.click("dialog .test summary", "tests/7");
    browser.wait("document.querySelectorAll('.test[open] figure').length === 6");
    assert_eq!(browser.texts(".test[open] pre")[3..], ["1\n7", "1\n7", "1"]);
    assert_eq!(browser.texts("dialog svg").len(), 0);
    browser.click(".close", "");
    browser.wait(&format!("!{IS_OPEN}"));

    assert_eq!(browser.texts("#mistakes .card b")[0], "2 students");
    assert!(browser.texts("#mistakes .card")[0].contains("'s program: line 4"));
    browser.click("#mistakes .card a", "bo");
    assert_eq!(
        (browser.texts("dialog rect.wrong").len(), browser.texts("pre.source")[0].as_str(), browser.texts("img").len()),
        (1, INVERTS.trim(), 0)
    );
    browser.click("dialog .hint a", "100% like");
    assert_eq!((browser.texts(".sides pre").len(), browser.texts(".sides .marked").len()), (2, 8));
}

#[test(slow)]
fn on_a_phone_and_by_keyboard_nothing_is_out_of_reach() {
    needs!("chromium", "python3");
    let dir = graded();
    let mut browser = Browser::open(&dir, "graded/report.html", 360);
    let fits = |selector: &str| {
        format!(
            "[...document.querySelectorAll({selector:?})].every((element) => element.scrollWidth <= element.clientWidth && element.getBoundingClientRect().right <= innerWidth)"
        )
    };
    assert_eq!(browser.value(&fits("html, .scroll")), true);
    browser.tab_to("#show");
    browser.press("ArrowDown");
    assert_eq!(browser.texts(NAMES), [SLY, "bo", "김철수"]);
    browser.tab_to("#rows tr:nth-child(2) .name a");
    browser.press("Enter");
    browser.tab_to("nav a:last-child");
    browser.press("Enter");
    assert_eq!(browser.texts("#who"), ["bo · grid"]);
    browser.tab_to(".test summary");
    browser.press("Enter");
    browser.wait("document.querySelectorAll('.test[open] svg').length === 3");
    assert_eq!(browser.value(&fits("dialog")), true);
    let is_close_in_sight = "{ dialog.scrollTop = 1e6; const box = document.querySelector('.close').getBoundingClientRect(); dialog.scrollTop > 0 && box.top >= 0 && box.right <= innerWidth }";
    assert_eq!(browser.value(is_close_in_sight), true);
    browser.press("Escape");
    browser
        .wait(&format!("!{IS_OPEN} && location.hash === '#show=lost' && document.activeElement.textContent === 'bo'"));
}

#[test(slow)]
fn its_numbers_agree_and_a_name_is_found_without_its_accents() {
    needs!("chromium");
    let dir = TestDir::new();
    echo_project(&dir, "rubric = { design = 5 }");
    dir.write("class/Núñez.sh", right_up_to(2)).write("class/bo.sh", right_up_to(3)).write("class/cy.sh", RIGHT);
    dir.run("grade class").expect(3, &["not graded yet"]);
    let mut browser = Browser::open(&dir, "graded/report.html", 1280);
    browser.assert_accessible();
    choose(&mut browser, "show", "lost");
    assert_eq!(browser.texts(NAMES), ["bo", "Núñez"]);
    browser.fill("#search", "nunez");
    browser.wait("document.querySelectorAll('#rows tr').length === 1");
    browser.click(NAMES, "Núñez");
    browser.assert_accessible();
}
