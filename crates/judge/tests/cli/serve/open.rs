//! A server that anyone may join.

use super::{FORM, Reply, Site, course};
use crate::class::{RIGHT, WRONG};

fn join(site: &Site<'_>, form: &str) -> Reply {
    site.request("POST /join", &[("content-type", FORM)], form.as_bytes())
}

fn between<'a>(page: &'a str, start: &str, end: char) -> &'a str {
    page.split(start).nth(1).unwrap().split(end).next().unwrap()
}

#[test]
fn a_name_that_looks_like_anothers_is_refused_and_one_that_does_not_is_taken() {
    let dir = course("");
    let site = Site::start(&dir, "--open");
    for (name, is_taken) in
        [("Mina", true), ("Min\u{430}", false), ("\u{3164}", false), ("Teacher", false), ("C", true), ("C%2B%2B", true)]
    {
        assert_eq!(join(&site, &format!("name={name}")).headers.contains_key("set-cookie"), is_taken, "{name}");
    }
}

#[test]
fn joining_twice_from_one_form_is_joining_once_and_the_link_can_be_had_again() {
    let dir = course("");
    let site = Site::start(&dir, "--open --no-search");
    let form = site.request("GET /problems/echo", &[("accept", "text/html")], b"").text();
    let sent = format!("name=Ann&token={}", between(&form, "name=\"token\" value=\"", '"'));
    let [first, second] = [(); 2].map(|()| join(&site, &sent).expect(200, "You are in"));
    let token = between(&first.text(), "/in/", '<').to_owned();
    assert_eq!(between(&second.text(), "/in/", '<'), token);
    let cookie = second.header("set-cookie").split(';').next().unwrap();
    let page = site.request("GET /link", &[("cookie", cookie)], b"").expect(200, "Your link").text();
    let bearer = format!("Bearer {}", between(&page, "/in/", '<'));
    site.request("GET /", &[("authorization", &bearer)], b"").expect(200, "Ann");

    dir.write("served/access.csv", format!("Ann,,{token},/{token}"));
    site.hand_in("Ann", RIGHT);
    site.hand_in("Ann", WRONG);
    assert_eq!(site.points(), ["Ann 100"]);
}
