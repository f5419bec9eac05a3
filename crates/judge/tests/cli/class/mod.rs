//! `judge grade`.

mod archives;
mod basics;
mod checks;
mod deadlines;
mod exports;
mod feedback;
mod layouts;
mod matching;
mod page;
mod resuming;
mod rosters;
mod scoring;
mod similar;
mod teams;
mod term;

use std::io::Write;

use serde_json::Value;

use crate::test_dir::TestDir;

/// Programs for a problem whose answer is its input.
pub(crate) const RIGHT: &str = "#!/bin/sh\nread n; echo $n\n";
pub(crate) const WRONG: &str = "#!/bin/sh\necho no\n";

/// A program that is right for inputs up to `most`.
pub(crate) fn right_up_to(most: u32) -> String {
    format!("#!/bin/sh\nread n; [ $n -le {most} ] && echo $n || echo no\n")
}

/// A project with the problem `echo`: one sample, 0, and the hidden tests 1 to 4.
pub(crate) fn echo_project(dir: &TestDir, settings: &str) {
    dir.write("judge.toml", format!("[problems.echo]\n{settings}"));
    for number in 0..=4 {
        let name = format!("testcases/echo/{}/{number}", if number == 0 { "samples" } else { "tests" });
        dir.write(&format!("{name}.in"), format!("{number}\n")).write(&format!("{name}.ans"), format!("{number}\n"));
    }
}

pub(crate) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub(crate) fn replace_bytes(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

/// These fields of each item of a list, as one line.
pub(crate) fn rows(list: &Value, fields: &[&str]) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.as_f64().map_or(value.to_string(), |number| number.to_string()), String::from)
    };
    let row = |item: &Value| fields.iter().map(|field| text(&item[field])).collect::<Vec<_>>().join(" ");
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}")).iter().map(row).collect()
}

pub(crate) fn verdicts(result: &Value) -> Vec<String> {
    assert!(result["error"].is_null(), "{result}");
    rows(&result["submissions"], &["student", "verdict"])
}
