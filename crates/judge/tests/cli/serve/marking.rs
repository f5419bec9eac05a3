//! Comments on lines, and second looks.

use super::{Reply, Site, course};
use crate::class::RIGHT;
use crate::test_dir::TestDir;

/// Ann has handed in a right program, and Dee and Eli are assistants.
fn start(dir: &TestDir) -> Site<'_> {
    dir.write("roster.csv", "name,role\nAnn,\nDee,assistant\nEli,assistant\n");
    let site = Site::start(dir, "--roster roster.csv --no-search");
    site.finished("Ann", site.hand_in("Ann", RIGHT));
    site
}

fn rule(site: &Site<'_>, marker: &str, form: &str) -> Reply {
    site.post(marker, "/class/students/1/rulings/echo", form)
}

fn comment(text: &str, points: &str) -> String {
    format!(r#"{{"file":"a.sh","line":2,"text":"{text}","points":{points}}}"#)
}

#[test]
fn two_markers_keep_each_others_comments_and_never_overwrite_one() {
    let dir = course("");
    let site = start(&dir);
    let first = comment("Quote it", "-2");
    rule(&site, "Dee", &format!("comment:a={first}&was:comment:a=")).expect(303, "");
    rule(&site, "Eli", &format!("comment:b={}&was:comment:b=", comment("Name it", "-3"))).expect(303, "");
    assert_eq!(site.points(), ["Ann 95"]);
    rule(&site, "Dee", &format!("comment:a={}&was:comment:a={first}", comment("Quote it", "-1"))).expect(303, "");
    rule(&site, "Eli", &format!("comment:a=&was:comment:a={first}")).expect(409, "Dee");
    rule(&site, "Eli", &format!("comment:c={}", comment("Far too much", "-500"))).expect(400, "");
    rule(&site, "Eli", &format!("comment:c={}", comment("No number", "\"two\""))).expect(400, "");
    assert_eq!(site.points(), ["Ann 96"]);
    site.get("teacher", "/class/students/1").expect(200, "<td>Dee</td>").expect(200, "<td>Eli</td>");
}

#[test]
fn after_a_new_hand_in_the_marker_sees_what_changed_and_no_old_comment_counts() {
    let dir = course("");
    let site = start(&dir);
    rule(&site, "Dee", &format!("attempt=1&comment:a={}", comment("Quote it", "-2"))).expect(303, "");
    site.finished("Ann", site.hand_in("Ann", &RIGHT.replace("$n", "\"$n\"")));
    assert_eq!(site.points(), ["Ann -"]);
    site.get("Dee", "/class/marking/echo/1").expect(200, "What has changed since attempt 1");
    site.get("Ann", "/attempts/1").expect(200, "Quote it");
    assert!(!site.get("Ann", "/attempts/2").text().contains("Quote it"));
    rule(&site, "Dee", "attempt=2&comment:a=").expect(303, "");
    assert_eq!(site.points(), ["Ann 100"]);
}

#[test]
fn a_second_look_is_open_until_it_is_answered() {
    let dir = course("");
    let site = start(&dir);
    let ask = |text: &str| site.post("Ann", "/problems/echo/second-look", &format!("request={text}"));
    let is_listed = || site.get("Dee", "/class?show=second-look").text().contains(">Ann</a>");
    assert!(!is_listed());
    ask("<b>why").expect(303, "");
    ask("and again").expect(400, "asked for already");
    assert!(is_listed());
    assert!(!site.get("Dee", "/class/marking/echo/1").expect(200, "b&#62;why").text().contains("<b>why"));
    rule(&site, "Dee", "reply=Because").expect(303, "");
    assert!(!is_listed());
    site.get("Ann", "/problems/echo").expect(200, "Because");
    ask("<b>why").expect(303, "");
    assert!(is_listed());
    rule(&site, "Eli", "reply=Because").expect(303, "");
    assert!(!is_listed());
}
