//! Archives that are broken, or that ask too much.

use super::{RIGHT, echo_project, replace_bytes, verdicts, zip};
use crate::test_dir::TestDir;

/// Each with what the refusal says, and the verdict for a student who hands it in.
fn bad_archives() -> Vec<(&'static str, Vec<u8>, &'static str, &'static str)> {
    let right = RIGHT.as_bytes();
    let mut linked = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    linked.add_symlink("a.sh", "../canary", zip::write::SimpleFileOptions::default()).unwrap();
    let names: Vec<String> = (0..10_001).map(|number| number.to_string()).collect();
    // The sizes in a zip's directory are only claims.
    let claiming =
        |size: u32| replace_bytes(zip(&[("a.sh", &[b'#'; 77_777])]), &77_777_u32.to_le_bytes(), &size.to_le_bytes());
    vec![
        (
            "absolute",
            replace_bytes(zip(&[("Xtmp/a.sh", right)]), b"Xtmp", b"/tmp"),
            "names a path outside itself, /tmp/a.sh",
            "CE",
        ),
        ("big", claiming(1 << 30), "more than the limit of 256 MB", "JE"),
        (
            "climbing",
            replace_bytes(zip(&[("XXXcanary", right)]), b"XXX", b"..\\"),
            "names a path outside itself, ../canary",
            "CE",
        ),
        ("cut", zip(&[("a.sh", right)])[..60].into(), "is damaged", "CE"),
        (
            "deep",
            (0..3).fold(zip(&[("a.sh", right)]), |inner, _| zip(&[("in.zip", &inner)])),
            "more than 3 zips deep",
            "JE",
        ),
        ("linked", linked.finish().unwrap().into_inner(), "holds a link, a.sh", "JE"),
        ("lying", claiming(100), "is damaged", "CE"),
        (
            "many",
            zip(&names.iter().map(|name| (name.as_str(), &b""[..])).collect::<Vec<_>>()),
            "more than the limit of 10000 files",
            "JE",
        ),
    ]
}

#[test]
fn a_bad_archive_is_refused_by_name_and_the_class_goes_on() {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/sound.sh", RIGHT).write("class/whole.7z", b"7z\xbc\xaf\0").write("canary", "untouched");
    let bad = bad_archives();
    bad.iter().for_each(|(name, bytes, ..)| _ = dir.write(&format!("class/{name}.zip"), bytes));
    let result = dir.run("grade class --json").expect(3, &["only zip and tar files are read"]).json();
    let wanted =
        bad.iter().map(|(name, .., verdict)| format!("{name} {verdict}")).chain(["sound AC".into(), "whole JE".into()]);
    assert_eq!(verdicts(&result), wanted.collect::<Vec<_>>());
    for ((name, _, words, _), judged) in bad.iter().zip(result["submissions"].as_array().unwrap()) {
        let message = judged["message"].as_str().unwrap();
        assert!(message.starts_with(&format!("{name}.zip")) && message.contains(words), "{message}");
    }
    assert_eq!(dir.read("canary"), "untouched");
}

#[test]
fn a_bad_download_stops_before_anything_is_written() {
    let dir = TestDir::new();
    for (name, bytes, words, _) in
        bad_archives().into_iter().filter(|(name, ..)| ["climbing", "cut", "linked"].contains(name))
    {
        dir.write(&format!("{name}.zip"), bytes)
            .run(&format!("grade {name}.zip -p walls"))
            .expect(2, &[&format!("{name}.zip"), words]);
    }
    dir.write("one.c", "int main;").run("grade one.c -p walls").expect(2, &["neither a folder nor a zip"]);
    assert!(!dir.path("graded").exists());
}
