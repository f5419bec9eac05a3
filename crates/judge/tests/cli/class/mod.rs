//! `judge grade`.

mod allowances;
mod archives;
mod basics;
mod checks;
mod deadlines;
mod exports;
mod feedback;
mod layouts;
mod ledger;
mod matching;
mod page;
mod people;
mod platforms;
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

/// Some columns of a `grades.csv`, as a line for each row. An empty cell is a dash.
pub(crate) fn columns(table: &str, headings: &[&str]) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let header = reader.headers().unwrap().clone();
    let place = |heading: &&str| header.iter().position(|other| other == *heading).unwrap_or_else(|| panic!("{table}"));
    let places: Vec<usize> = headings.iter().map(place).collect();
    let line = |row: csv::StringRecord| {
        Vec::from_iter(places.iter().map(|at| if row[*at].is_empty() { "-" } else { &row[*at] })).join(" ")
    };
    reader.records().map(|row| line(row.unwrap())).collect()
}

/// Each student, problem and grade in a course's folder.
pub(crate) fn gradebook(dir: &TestDir, folder: &str) -> Vec<String> {
    columns(&dir.read(&format!("{folder}/grades.csv")), &["student", "problem", "points"])
}

/// Writes a Gradescope export. Each attempt is a name, a time, a file's name and its text.
pub(crate) fn gradescope_export(dir: &TestDir, folder: &str, attempts: &[[&str; 4]]) {
    let mut metadata = String::from("---\n");
    for ([name, time, file, text], number) in attempts.iter().zip(1..) {
        dir.write(&format!("{folder}/submission_{number}/{file}"), text);
        metadata += &format!("submission_{number}:\n  :submitters:\n  - :name: {name}\n  :created_at: {time}\n");
    }
    dir.write(&format!("{folder}/submission_metadata.yml"), metadata);
}
