//! Hints about where a program reads from, and what it prints.

use std::collections::HashSet;

use judge_engine::CheckedRun;
use judge_model::{Blob, Verdict};

use super::{Evidence, Found, capture};

/// A call that opens a file, with a literal that looks like a file's name somewhere after it.
const OPENS: &str = r#"(?i)(?:open|stream|File|Reader|Writer|Path|read_to_string|readFile)\w*(?:\s+\w+|::\w+|\.\w+)?\s*[({][^"'\n]*["']([^"'\n]*(?:\.\w{1,4}|[/\\]\w+)|input|output)["']"#;

/// The one output of every checked run, if they had different answers to give.
fn only_output<'a>(evidence: &'a Evidence<'_>) -> Option<&'a Blob> {
    let hashes = |blob: fn(&CheckedRun) -> Option<&Blob>| {
        evidence.all().filter_map(|checked_run| blob(checked_run)?.hash().ok()).collect::<HashSet<&str>>().len()
    };
    (hashes(|checked_run| Some(&checked_run.run.output)) == 1 && hashes(|checked_run| checked_run.answer.as_ref()) > 1)
        .then_some(&evidence.failure.run.output)
}

/// The first line of the source that opens a file by name, and that name.
pub(super) fn opened_file(evidence: &Evidence<'_>) -> Option<(usize, String)> {
    let source = &evidence.program.source;
    let text = evidence.program.source.text();
    let code = source
        .language
        .syntax(text.as_bytes())
        .map_or_else(|| Some(text.clone()), |syntax| syntax.unconditional_code().ok())?;
    // In a script, which has no grammar, `#` starts a comment.
    let opened = (1..)
        .zip(code.lines())
        .filter(|(_, line)| !line.trim_start().starts_with('#'))
        .filter(|(_, line)| line.contains(['"', '\'']))
        .filter(|(_, line)| {
            ["open", "stream", "file", "read", "path", "writer"].iter().any(|word| line.to_lowercase().contains(word))
        });
    opened.take(50).find_map(|(number, line)| {
        Some((number, capture(OPENS, line).filter(|file| !file.starts_with("/dev/"))?.into()))
    })
}

/// Whether it leaves its input untouched. A warm run does not show that, so this makes a cold one.
fn ignores_input(evidence: &Evidence<'_>) -> Result<bool, judge_model::Error> {
    let input = &evidence.failure.input;
    Ok(!input.is_empty()
        && !evidence.all().any(|checked_run| checked_run.run.usage.read_input)
        && !evidence.rerun(input)?.usage.read_input)
}

pub(super) fn opens_file(evidence: &Evidence<'_>) -> Found {
    let run = &evidence.failure.run;
    if !evidence.uses_streams() {
        return Ok(None);
    }
    let Some((line, file)) = opened_file(evidence) else { return Ok(None) };
    let symptom = if judge_languages::known(|lore| lore.missing_files).any(|words| run.stderr.contains(words)) {
        "it reports that the file is missing"
    } else if evidence.all().all(|checked_run| checked_run.verdict != Verdict::AC && checked_run.run.output.is_empty())
        && run.exception.is_none()
    {
        "it prints nothing for any input"
    } else if only_output(evidence).is_some() && run.exception.is_none() && ignores_input(evidence)? {
        "it prints the same for every input"
    } else {
        return Ok(None);
    };
    Ok(Some(format!(
        "It opens `{file}` on {}, and {symptom}. Read standard input and print to standard output instead.",
        evidence.quote(line)
    )))
}

pub(super) fn never_reads_input(evidence: &Evidence<'_>) -> Found {
    let Some(output) = only_output(evidence).filter(|output| !output.is_empty() && evidence.uses_streams()) else {
        return Ok(None);
    };
    if !ignores_input(evidence)? {
        return Ok(None);
    }
    let unfed = evidence.rerun(&Blob::empty())?;
    if unfed.failure.is_some() || unfed.output.hash()? != output.hash()? {
        return Ok(None);
    }
    let head = output.head(60)?;
    let shown = String::from_utf8_lossy(&head).split_whitespace().collect::<Vec<&str>>().join(" ")
        + if output.len() > 60 { "…" } else { "" };
    Ok(Some(format!(
        "It prints {shown} for every input, and also when given no input at all. Is a sample left in the source? Read standard input instead."
    )))
}

pub(super) fn extra_output(evidence: &Evidence<'_>) -> Found {
    let mut first_extra: Option<String> = None;
    let is_read =
        |checked_run: &CheckedRun| checked_run.verdict != Verdict::WA || !checked_run.run.output.is_forgotten();
    let runs = if evidence.all().all(is_read) { "every failing run" } else { "the first failing runs" };
    let mut answers: HashSet<&str> = HashSet::new();
    let mut wordy: bool = true;
    let small = |checked_run: &&CheckedRun| {
        checked_run.verdict == Verdict::WA
            && checked_run.run.output.len() < 100_000
            && !checked_run.run.output.is_forgotten()
    };
    if !small(&evidence.failure) || !evidence.uses_streams() {
        return Ok(None);
    }
    for (checked_run, answer) in [evidence.failure]
        .into_iter()
        .chain(evidence.others)
        .filter(small)
        .filter_map(|checked_run| Some((checked_run, checked_run.answer.as_ref()?)))
    {
        let wanted = String::from_utf8_lossy(&answer.bytes()?).into_owned();
        let printed = String::from_utf8_lossy(&checked_run.run.output.bytes()?).into_owned();
        let Some(extras) = extras(&wanted, &printed).filter(|extras| !extras.is_empty()) else { return Ok(None) };
        wordy &= extras.iter().any(|extra| extra.chars().any(|c| c.is_alphabetic() && !wanted.contains(c)));
        first_extra = first_extra.or_else(|| extras.first().map(|extra| extra.chars().take(40).collect()));
        answers.insert(answer.hash()?);
    }
    // Stray numbers hold a short answer by chance, so without words it takes several answers to be sure.
    Ok(first_extra.filter(|_| wordy || answers.len() >= 4).map(|extra| {
        format!("The right answer is there in {runs}, amid other text such as `{extra}`. Print no prompts or debugging lines, or send them to standard error.")
    }))
}

/// What is left of an output once each line of the answer has been found, in order, at the end of one of its lines.
fn extras<'a>(answer: &str, output: &'a str) -> Option<Vec<&'a str>> {
    let mut extras = Vec::new();
    let mut lines = output.lines().map(str::trim).rev();
    for wanted in answer.lines().map(str::trim).filter(|line| !line.is_empty()).rev() {
        loop {
            let line = lines.next()?;
            let before = line
                .strip_suffix(wanted)
                .filter(|before| !before.ends_with(|c: char| c.is_alphanumeric() || "-.".contains(c)));
            let prompt = before.filter(|before| before.is_empty() || before.contains(char::is_alphabetic));
            extras.push(prompt.unwrap_or(line).trim());
            if prompt.is_some() {
                break;
            }
        }
    }
    extras.extend(lines);
    Some(extras.into_iter().rev().filter(|extra| !extra.is_empty()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extra_output_is_whatever_surrounds_the_whole_answer() {
        assert_eq!(extras("5\n", "Enter n:\nSum: 5\n"), Some(vec!["Enter n:", "Sum:"]));
        assert_eq!(extras("5\n", "Sum: 15\n"), None);
        assert_eq!(extras("1\n2\n", "2\n1\n"), None);
    }
}
