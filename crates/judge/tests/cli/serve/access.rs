//! Who gets in, and what they see.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;

use super::{FORM, Site, course};
use crate::class::{RIGHT, right_up_to};
use crate::test_dir::{eventually, repository};

/// Who is tried on each route, after no one: another student, an assistant of Bo's section, one of Ann's, and a teacher.
const VISITORS: [&str; 4] = ["Bo", "Eli", "Dee", "Fay"];
const ROSTER: &str =
    "name,id,role,section\nAnn,1,,A\nBo,2,student,B\nDee,3,assistant,A\nEli,4,assistant,B\nFay,5,teacher,\n";
const TEACHERS_PAGE: [u16; 5] = [401, 403, 403, 403, 200];
const TEACHERS_FORM: [u16; 5] = [401, 403, 403, 403, 303];

/// Each route, a request for it about Ann's work, and the status for each visitor.
#[rustfmt::skip]
const ROUTES: [(&str, &str, &str, [u16; 5]); 36] = [
    ("/", "GET /", "", [401, 200, 200, 200, 200]),
    ("/in/{token}", "GET /in/k0123", "", [401; 5]),
    ("/join", "POST /join", "name=Cy", [403; 5]),
    ("/leave", "POST /leave", "", [401, 303, 303, 303, 303]),
    ("/link", "GET /link", "", [401, 404, 403, 403, 403]),
    ("/style.css", "GET /style.css", "", [200; 5]),
    ("/page.js", "GET /page.js", "", [200; 5]),
    ("/problems/{problem}", "GET /problems/echo", "", [401, 200, 200, 200, 200]),
    ("/problems/{problem}", "POST /problems/echo", "", [401, 400, 403, 403, 403]),
    ("/problems/{problem}/second-look", "POST /problems/echo/second-look", "request=x", [401, 400, 403, 403, 403]),
    ("/problems/{problem}/pictures/{number}", "GET /problems/echo/pictures/0", "", [401, 200, 200, 200, 200]),
    ("/attempts/{attempt}", "GET /attempts/1", "", [401, 404, 404, 200, 200]),
    ("/attempts/{attempt}/file", "GET /attempts/1/file", "", [401, 404, 404, 200, 200]),
    ("/library", "GET /library?q=a", "", [401, 404, 404, 404, 404]),
    ("/scoreboard", "GET /scoreboard", "", [401, 404, 404, 404, 404]),
    ("/class", "GET /class", "", [401, 403, 200, 200, 200]),
    ("/class/marking/{problem}", "GET /class/marking/echo", "", [401, 403, 303, 303, 303]),
    ("/class/marking/{problem}/{student}", "GET /class/marking/echo/1", "", [401, 403, 404, 200, 200]),
    ("/class/report", "GET /class/report", "", TEACHERS_PAGE),
    ("/class/exports/{file}", "GET /class/exports/grades.csv", "", TEACHERS_PAGE),
    ("/class/students", "POST /class/students", "name=Cy", TEACHERS_PAGE),
    ("/class/students/{student}", "GET /class/students/1", "", [401, 403, 404, 200, 200]),
    (RULINGS, "POST /class/students/1/rulings/echo", "note=seen", [401, 403, 404, 303, 303]),
    (RULINGS, "POST /class/students/1/rulings/echo", "points=1", [401, 403, 404, 403, 303]),
    (RULINGS, "POST /class/students/1/rulings/echo", "points=&was:points=1&adjustment=1", [401, 403, 404, 403, 303]),
    (RULINGS, "POST /class/students/1/rulings/echo", "request=x", [401, 403, 404, 403, 403]),
    ("/class/students/{student}/link", "POST /class/students/1/link", "", TEACHERS_PAGE),
    ("/api/submissions", "POST /api/submissions", "{}", [401, 400, 403, 403, 403]),
    ("/api/submissions/{attempt}", "GET /api/submissions/1", "", [401, 404, 404, 200, 200]),
    ("/api/grades.csv", "GET /api/grades.csv", "", TEACHERS_PAGE),
    ("/class/marks/{problem}", "POST /class/marks/echo", "from=a&to=b", [401, 403, 403, 403, 400]),
    ("/class/students/{student}/name", "POST /class/students/6/name", "name=Di", TEACHERS_FORM),
    ("/class/students/{student}/merge", "POST /class/students/6/merge", "into=1", TEACHERS_FORM),
    ("/class/students/{student}/remove", "POST /class/students/1/remove", "", TEACHERS_FORM),
    ("/class/rejudge", "POST /class/rejudge", "", TEACHERS_FORM),
    ("/class/link", "POST /class/link", "", TEACHERS_PAGE),
];
const RULINGS: &str = "/class/students/{student}/rulings/{problem}";

#[test]
fn every_route_in_every_role() {
    let source = std::fs::read_to_string(repository("crates/server/src/routes.rs")).unwrap();
    let declared = source.split("(\"/").skip(1).map(|rest| format!("/{}", rest.split('"').next().unwrap()));
    assert_eq!(BTreeSet::from_iter(declared), BTreeSet::from(ROUTES.map(|(route, ..)| route.to_owned())));
    let dir = course("");
    dir.write("testcases/echo/statement.md", "![a](a.svg)").write("testcases/echo/a.svg", "<svg/>");
    dir.write("roster.csv", ROSTER);
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    site.finished("Ann", site.hand_in("Ann", &format!("{RIGHT}# only Ann knows")));
    let teachers_token = format!("Bearer {}", site.token("Fay"));
    for (_, line, form, statuses) in ROUTES {
        let mut replies = vec![site.request(line, &[("content-type", FORM)], form.as_bytes())];
        replies.extend(VISITORS.map(|name| site.send(name, line, FORM, form.as_bytes())));
        let found = Vec::from_iter(replies.iter().map(|reply| reply.status));
        assert_eq!(found, statuses, "{line}: {}", replies[4].text());
        assert!(replies[..3].iter().all(|reply| !reply.text().contains("Ann")), "{line}");
    }
    site.request("GET /class", &[("authorization", &teachers_token)], b"").expect(401, "personal link");
}

#[test]
fn a_link_is_stored_hashed_and_exchanged_for_a_cookie_that_no_other_site_can_use() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv");
    assert!(site.url.starts_with("http://127.0.0.1:"));
    assert!(dir.read("served/access.csv").starts_with("student,id,token,url"));
    assert_eq!(dir.path("served/access.csv").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let token = site.token("Ann");
    let reply = site.request(&format!("GET /in/{token}"), &[], b"").expect(303, "");
    let (cookie, attributes) = reply.header("set-cookie").split_once(';').unwrap();
    assert!(attributes.contains("HttpOnly; SameSite=Lax") && !cookie.contains(&token));
    for file in ["served/submissions.sqlite", "served/submissions.sqlite-wal"] {
        let stored = String::from_utf8_lossy(&std::fs::read(dir.path(file)).unwrap()).into_owned();
        let secrets = [&token, &site.token("teacher"), cookie.split_once('=').unwrap().1];
        assert!(secrets.iter().all(|secret| secret.len() > 40 && !stored.contains(secret)));
    }
    let with = |line: &str, header| site.request(line, &[("cookie", cookie), header], b"");
    for header in [("sec-fetch-site", "cross-site"), ("sec-fetch-site", "same-site"), ("origin", "http://localhost:1")]
    {
        with("POST /leave", header).expect(403, "another site");
    }
    with("GET /", ("host", "other.example")).expect(403, "--url");
    with("GET /", ("accept", "text/html")).expect(200, "Ann");
    site.post("teacher", "/class/students/1/link", "").expect(200, &site.link("Ann"));
    with("GET /", ("accept", "text/html")).expect(401, "not signed in");
    site.request(&format!("GET /in/{token}"), &[], b"").expect(401, "ask your teacher");
    site.get("Ann", "/").expect(200, "Ann");
}

#[test]
fn a_student_sees_what_the_feedback_setting_allows_and_no_hidden_test() {
    for (feedback, shows_input) in [("verdict", false), ("counterexample", true)] {
        let dir = course(&format!("feedback = '{feedback}'"));
        dir.write("testcases/echo/tests/secretname.in", "987654321\n");
        let site = Site::start(&dir, "--roster roster.csv --search-time 60s");
        let id = site.hand_in("Ann", "#!/bin/sh\nread n; echo $n >&2; [ $n -le 2 ] && echo $n || echo x$n");
        let attempt = site.finished("Ann", id);
        assert_eq!((&attempt["verdict"], attempt["score"].as_f64()), (&"WA".into(), Some(40.0)));
        assert_eq!(attempt["counterexample"]["input"].as_str(), shows_input.then_some("5\n"));
        for path in ["/", "/problems/echo", "/attempts/1", "/api/submissions/1"] {
            let page = site.get("Ann", path).expect(200, "").text();
            assert!(!page.contains("987654321") && !page.contains("secretname"), "{page}");
        }
        site.get("teacher", "/attempts/1").expect(200, "secretname");
    }
}

#[test]
fn an_own_input_gets_the_answer_only_if_the_teacher_allows_it_and_never_for_a_hidden_test() {
    let cases = [
        ("", "77", "It ran to its end"),
        ("--show-answers", "77", "expected 77"),
        ("--show-answers", " 4", "no answer to show"),
        ("--show-answers", "004", "no answer to show"),
    ];
    for (flag, input, phrase) in cases {
        let dir = course("");
        // A spec would refuse that spelling first.
        if input == "004" {
            std::fs::remove_file(dir.path("testcases/echo/input.spec")).unwrap();
        }
        let site = Site::start(&dir, &format!("--roster roster.csv {flag}"));
        site.upload("Ann", ("a.sh", right_up_to(2).as_bytes()), &[("action", "try"), ("input", input)]).expect(303, "");
        let page = eventually("the run", || {
            Some(site.get("Ann", "/problems/echo")).filter(|page| !page.text().contains("Running it"))
        });
        let page = page.expect(200, phrase).expect(200, "Nothing has been handed in").text();
        assert_eq!(page.contains("expected"), phrase.contains("expected"), "{page}");
    }
}

#[test]
fn it_refuses_to_start_without_a_sandbox_or_beside_another() {
    let dir = course("");
    dir.run("serve --port 0 --sandbox none").expect(2, &["never does without the sandbox"]);
    let site = Site::start(&dir, "--roster roster.csv");
    dir.run("serve --port 0").expect(2, &["another judge is using served"]);
    dir.run(&format!("serve --port {} --out other", site.port())).expect(2, &["cannot listen", "--port"]);
    dir.run("serve --port 0 --out other --url judge.example/path").expect(2, &["a host and no path"]);
}

#[test]
fn a_script_gets_a_code_for_a_wrong_method() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv");
    assert_eq!(site.get("Ann", "/api/submissions").expect(405, "method").json()["error"]["code"], "usage");
}

#[test]
fn a_server_without_a_project_shows_no_answers_for_a_package() {
    let dir = course("");
    std::fs::remove_file(dir.path("judge.toml")).unwrap();
    let site = Site::start(&dir, "-p testcases/echo");
    let joined = site.request("POST /join", &[("content-type", FORM)], b"name=Ann").expect(200, "/in/").text();
    let token = joined.split("/in/").nth(1).unwrap().split('<').next().unwrap();
    dir.write("served/access.csv", format!("Ann,,{token},/{token}"));
    site.upload("Ann", ("a.sh", right_up_to(2).as_bytes()), &[("action", "try"), ("input", "617")]).expect(303, "");
    let page = || Some(site.get("Ann", "/problems/echo").text()).filter(|page| !page.contains("Running it"));
    let page = eventually("the run", page);
    assert!(page.contains("It ran to its end") && !page.contains("expected"), "{page}");
}

#[test]
fn a_counterexample_is_never_shrunk_from_a_hidden_test() {
    let dir = course("");
    dir.write("testcases/echo/input.spec", "n: int(0..10^9)\nm: int(0..10^9)");
    for test in ["samples/0", "tests/1", "tests/2", "tests/3", "tests/4"] {
        dir.write(&format!("testcases/echo/{test}.in"), format!("{}\n0\n", &test[test.len() - 1..]));
    }
    dir.write("testcases/echo/tests/5.in", "987654321\n55\n");
    let site = Site::start(&dir, "--roster roster.csv --search-time 1s");
    // Only the hidden test has the value that it fails on, which is none of its constants, so no search would come upon it.
    let id = site.hand_in("Ann", "#!/bin/sh\nread n; [ $((n * 7 % 1000003)) = 559508 ] && echo no || echo $n");
    let attempt = site.finished("Ann", id);
    assert!(attempt["verdict"] == "WA" && attempt["counterexample"].is_null(), "{attempt}");
}

#[test]
fn a_sign_in_expires_and_another_sites_cookie_does_no_harm() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv");
    let sign_in = |name: &str| {
        let reply = site.request(&format!("GET /in/{}", site.token(name)), &[], b"");
        reply.header("set-cookie").split(';').next().unwrap().to_owned()
    };
    let ann = sign_in("Ann");
    let name = ann.split('=').next().unwrap();
    let with = |cookies: &str| site.request("GET /", &[("cookie", cookies)], b"");
    with(&format!("campus=Zürich; {name}=planted; {ann}")).expect(200, "Ann");
    with(&format!("{}; {ann}", sign_in("Bo"))).expect(401, "");
    let ledger = super::keeping::database(&dir);
    let lives = "SELECT group_concat(DISTINCT round((expires - unixepoch()) / 86400.0)) FROM secrets WHERE is_cookie";
    assert_eq!(ledger.query_row(lives, [], |row| row.get::<_, String>(0)).unwrap(), "90.0");
    ledger.execute("UPDATE secrets SET expires = unixepoch() - 1 WHERE is_cookie", []).unwrap();
    with(&ann).expect(401, "");
    with(&sign_in("Ann")).expect(200, "Ann");
}

#[test]
fn the_teacher_has_one_link_however_often_it_starts() {
    let dir = course("");
    let tokens = [(); 3].map(|()| Site::start(&dir, "--roster roster.csv").token("teacher"));
    assert_eq!(BTreeSet::from(tokens).len(), 1);
    let count = "SELECT count(*) FROM secrets WHERE person = 0";
    assert_eq!(super::keeping::database(&dir).query_row(count, [], |row| row.get(0)), Ok(1));
    assert_eq!(dir.path("served/teacher-link.txt").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test(slow)]
fn a_crash_shows_no_folder_of_the_servers() {
    crate::test_dir::needs!("go", "python3");
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    let path = regex::Regex::new(r"[\s;](/[\w.-]+)+/(main\.go|decoder\.py)").unwrap();
    let programs = [
        ("main.go", "package main\nfunc main() { var none []int; _ = none[1] }\n", "main.go:2"),
        ("a.py", "import json\njson.loads('{')\n", "decoder.py"),
    ];
    for (id, (name, source, place)) in (1..).zip(programs) {
        site.submit("Ann", name, source).expect(202, "");
        site.finished("Ann", id);
        let page = site.get("Ann", &format!("/attempts/{id}")).expect(200, place).text();
        assert!(path.find_iter(&page).all(|found| found.as_str()[1..].starts_with("/usr/")), "{page}");
    }
}
