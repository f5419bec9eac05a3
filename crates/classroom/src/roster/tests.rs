//! Rosters, as people save them.

use super::{ChosenColumns, Roster};

/// Each student's name and id, or the refusal.
fn read(saved: &[u8]) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("r.csv");
    std::fs::write(&path, saved).unwrap();
    let roster = Roster::read(&path, &ChosenColumns::default()).map_err(|error| error.message)?;
    Ok(roster.people.iter().map(|member| format!("{} {}", member.name, member.id.as_deref().unwrap_or("-"))).collect())
}

fn workbook() -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "How to use this file").unwrap();
    let sheet = book.add_worksheet();
    sheet.write(0, 1, "자료구조 출석부").unwrap().write_row(2, 1, ["번호", "학번", "성명"]).unwrap();
    for (row, name) in (3..).zip(["김철수", "Ann Lee", "박영희"]) {
        sheet.write(row, 1, row - 2).unwrap().write(row, 2, 20_239_998 + row).unwrap().write(row, 3, name).unwrap();
    }
    sheet.write(1_000_000, 16_000, "stray").unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let clean = "id,name\n20240001,김철수\n20240002,Ann Lee\n20240003,박영희\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        clean.into(),
        format!("\u{feff}sep=;\r\n{}", clean.replace(',', ";").replace('\n', "\r\n")).into(),
        clean.replace("id,name", "2024년 1학기,\n\n학번,이름").into(),
        clean.replace("id,name", " Student ID , FULL NAME ").replace('\n', "\r").into(),
        clean.replace("id,name\n", "").into(),
        clean.replace("id,name", "Numéro,Élève").into(),
        "First name,Last name,ID\n,김철수,=\"20240001\"\nAnn,Lee,'20240002\n,박영희,20240003\n,,\n".into(),
        format!("```csv\n{clean}```\n").into(),
        utf16,
        workbook(),
    ] {
        let wanted = ["김철수 20240001", "Ann Lee 20240002", "박영희 20240003"];
        assert_eq!(read(&saved).unwrap(), wanted, "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused_with_its_line() {
    for (saved, words) in [
        (&b"name,id\n\nAnn,2.02E+07\n"[..], ["r.csv:3", "rounded the id"]),
        (b"name,id\n", ["r.csv", "lists no students"]),
        (b"\xd0\xcf\x11\xe0\0\0", ["r.csv", "neither CSV nor xlsx"]),
        (b"name,id\nann,1\n\"Park, Bo,2\nCy,3\nDi,4\n", ["r.csv:3", "quote"]),
        (b"name,id\nann,1\n\"Park, Bo,2\n\"Roe, Cy\",3\nDi,4\n", ["r.csv:3", "quote"]),
    ] {
        let said = read(saved).unwrap_err();
        assert!(words.iter().all(|phrase| said.contains(phrase)), "{said}");
    }
}

#[test]
fn a_cell_may_have_many_lines() {
    assert_eq!(read(format!("name,note\nann,\"{}\"\n", "a line\n".repeat(30)).as_bytes()).unwrap(), ["ann -"]);
}

#[test]
fn a_workbook_past_the_limit_is_refused() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    for row in 0..4000 {
        sheet.write(row, 999, 1).unwrap();
    }
    assert!(read(&book.save_to_buffer().unwrap()).unwrap_err().contains("3,000,000 cells"));
}
