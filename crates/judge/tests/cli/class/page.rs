//! `report.html` in Chromium.

use std::process::Command;

use serde_json::{Value, json};

use crate::test_dir::{Said, TestDir, is_root, needs};

/// Uses the page as a teacher would, and leaves what it saw in the title.
const VISIT: &str = r##"<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const names = () => all("#students td.name").map((cell) => cell.textContent);
const seen = { first: names(), cards: all("#shared .card b").map((b) => b.textContent), hardest: all(".meter").length, bars: all("#spread > div").map((bin) => bin.firstChild.textContent).join("") };
all("#students th button")[1].click();
seen.best = names();
for (const term of ["김", "ac"]) {
  Object.assign(all("#search")[0], { value: term }).dispatchEvent(new Event("input"));
  seen[term] = names();
}
all("#shared .card button")[0].click();
Object.assign(seen, { open: all("dialog")[0].open, marked: all("dialog .failure")[0].querySelectorAll("rect.wrong").length, source: all("pre.source")[0].textContent, images: all("img").length });
document.title = "seen " + encodeURIComponent(JSON.stringify(seen));
</script>"##;

#[test]
fn the_report_sorts_searches_draws_grids_and_keeps_text_as_text() {
    needs!("chromium");
    let dir = TestDir::new();
    let (right, wrong) = ("#!/bin/sh\nread size; cat\n", "#!/bin/sh\nread size; tr 1 0 # </script><img src=x><!--\n");
    dir.one_test("2 2\n01\n11\n", "01\n11\n")
        .write("t/input.spec", "n: int(2..3), m: int(2..3)\ngrid(n, m, \"01\")")
        .write("t/reference.sh", right);
    dir.write("judge.toml", "[problems.t]\ndir = \"t\"\ngenerated_tests = 0");
    dir.write("class/<img src=x onerror=stop()>.sh", wrong).write("class/bo.sh", wrong).write("class/김철수.sh", right);
    dir.run("grade class --search-time 60s").expect(0, &[]);
    dir.write("visit.html", dir.read("graded/report.html") + VISIT);
    let mut chromium = Command::new("chromium");
    chromium.args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom".split(' '));
    chromium
        .args(is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", dir.path("profile").display()))
        .arg(dir.path("visit.html"));
    let said = Said::from(dir.prepare(chromium).output().unwrap());
    let title = said
        .out
        .split("<title>seen ")
        .nth(1)
        .and_then(|rest| rest.split('<').next())
        .unwrap_or_else(|| panic!("{}", said.err));
    let mut pieces = title.split('%');
    let start = pieces.next().unwrap().bytes();
    let bytes: Vec<u8> = start
        .chain(
            pieces
                .flat_map(|piece| [u8::from_str_radix(&piece[..2], 16).unwrap()].into_iter().chain(piece[2..].bytes())),
        )
        .collect();
    let sly = "<img src=x onerror=stop()>";
    assert_eq!(
        serde_json::from_slice::<Value>(&bytes).unwrap(),
        json!({
            "first": [sly, "bo", "김철수"], "best": ["김철수", sly, "bo"], "김": ["김철수"], "ac": ["김철수"],
            "cards": ["2 students"], "hardest": 1, "bars": "21", "open": true, "marked": 1, "source": wrong, "images": 0,
        })
    );
}
