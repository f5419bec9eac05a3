//! Each guide's files are written and its commands run, in order, and must print what it shows.

use crate::test_dir::{TestDir, needs, repository};

fn follow(guide: &str) {
    needs!("g++", "python3");
    let dir = TestDir::new();
    let page = std::fs::read_to_string(repository(guide)).unwrap();
    let mut commands = 0;
    for (info, body) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        if let Some((_, name)) = info.split_once(" file=") {
            dir.write(name, body);
        }
        for (command, shown) in
            body.split("$ ").skip(1).filter(|_| info == "console").map(|step| step.split_once('\n').unwrap())
        {
            let all = match command.split_once(' ').unwrap() {
                ("cat", file) => dir.read(file),
                (_, arguments) => {
                    let said = dir.run(arguments);
                    said.err + &said.out
                }
            };
            // An ellipsis stands for any text, and the width of a table's columns depends on the times in it.
            let squeezed = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
            let text = squeezed(&all);
            let mut from = 0;
            for piece in shown.split('…').map(squeezed) {
                let at = text[from..].find(&piece);
                from += at.unwrap_or_else(|| panic!("{command} did not print {piece:?}:\n{all}")) + piece.len();
            }
            commands += 1;
        }
    }
    assert!(commands >= 5);
}

#[test]
fn the_learners_guide_works_as_written() {
    follow("docs/learning.md");
}

#[test]
fn the_teachers_guide_works_as_written() {
    follow("docs/teaching.md");
}

#[test]
fn the_setters_guide_works_as_written() {
    follow("docs/setting.md");
}
