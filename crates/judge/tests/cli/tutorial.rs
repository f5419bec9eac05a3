//! The tutorial's files are written and its commands run, in order, and must print what it shows.

use crate::test_dir::{TestDir, needs, repository};

#[test]
fn the_tutorial_works_as_written() {
    needs!("g++", "python3");
    let (dir, page) = (TestDir::new(), std::fs::read_to_string(repository("docs/tutorial.md")).unwrap());
    let mut commands = 0;
    for (info, body) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        if let Some((_, name)) = info.split_once(" file=") {
            dir.write(name, body);
        }
        for (command, shown) in
            body.split("$ judge ").skip(1).filter(|_| info == "console").map(|step| step.split_once('\n').unwrap())
        {
            let said = dir.run(command);
            let (all, mut from) = (said.err + &said.out, 0);
            // An ellipsis stands for any text.
            for piece in shown.split('…').map(str::trim) {
                from += all[from..]
                    .find(piece)
                    .unwrap_or_else(|| panic!("judge {command} did not print {piece:?}:\n{all}"))
                    + piece.len();
            }
            commands += 1;
        }
    }
    assert!(commands >= 5);
}
