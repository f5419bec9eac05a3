//! Holds a run to what a case expects besides its answer: an exit status, a pattern in the output, and files.

use judge_model::{Blob, Error, Verdict};
use judge_problem::{Comparison, Exit, Pattern, Test};

use crate::{Ending, Run, check};

/// How much of a pattern a message quotes, in characters.
const QUOTED: usize = 60;

/// What a run got wrong, in words, and the expected and the actual text that show it.
#[derive(Clone)]
pub(crate) struct Complaint {
    pub(crate) words: String,
    pub(crate) texts: Option<[Blob; 2]>,
}

impl From<String> for Complaint {
    fn from(words: String) -> Self {
        Self { words, texts: None }
    }
}

/// The run with its exit status judged as the test asks. Also says whether that status alone passes the test.
pub(crate) fn with_exit_judged(test: &Test, run: Run) -> (Run, bool) {
    // An uncaught exception is a crash, whatever status it brings.
    let is_plain_exit =
        run.failure.is_none_or(|verdict| verdict == Verdict::RE) && run.exception.is_none() && run.flaw.is_none();
    let status = match run.ending {
        Ending::Exited(status) if is_plain_exit => status,
        _ => return (run, false),
    };
    match test.arguments.expected.exit {
        Exit::Is(0) => (run, false),
        Exit::Is(wanted) if wanted != status => {
            (run.failing(Verdict::WA, format!("it exited with status {status}, expected {wanted}")), false)
        }
        exit => (Run { failure: None, ..run }, exit == Exit::Suffices(status)),
    }
}

fn demand(stream: &str, pattern: &Pattern) -> String {
    let (text, verb) = pattern.parts();
    let quoted: String = text.chars().take(QUOTED).chain(text.chars().nth(QUOTED).map(|_| '…')).collect();
    format!("{stream} should {verb} `{}`", quoted.replace('\n', "\\n"))
}

pub(crate) fn unmatched(
    test: &Test,
    patterns: &[Pattern],
    answer: &Blob,
    run: &Run,
) -> Result<Option<Complaint>, Error> {
    let output = String::from_utf8_lossy(&run.output.bytes()?).replace("\r\n", "\n");
    let accepts = |text: &str| patterns.iter().any(|pattern| pattern.accepts(text));
    // The order in which two streams were written is lost, so either may have come last.
    let is_on_terminal = test.arguments.expected.is_on_terminal && !run.stderr.is_empty();
    let readings =
        if is_on_terminal { vec![output.clone() + &run.stderr, run.stderr.clone() + &output] } else { vec![output] };
    if readings.iter().any(|reading| accepts(reading)) {
        return Ok(None);
    }
    let Some(pattern) = patterns.first() else { return Ok(Some(format!("it ended with {}", run.cause()).into())) };
    let note = match is_on_terminal {
        true => ". Standard error counts as output here",
        false if !run.stderr.is_empty() && accepts(&run.stderr) => {
            ". That went to standard error, which does not count"
        }
        false => "",
    };
    Ok(Some(Complaint {
        words: demand("the output", pattern) + note,
        texts: Some([answer.clone(), run.output.clone()]),
    }))
}

pub(crate) fn wrong_stderr(test: &Test, run: &Run) -> Option<Complaint> {
    let pattern = test.arguments.expected.stderr.as_ref()?;
    (!pattern.accepts(&run.stderr.replace("\r\n", "\n"))).then(|| demand("standard error", pattern).into())
}

/// Text is compared as outputs are, and anything else byte for byte.
pub(crate) fn unwritten(test: &Test, comparison: &Comparison, run: &Run) -> Result<Option<Complaint>, Error> {
    for (name, wanted) in &test.writes {
        let Some(written) = run.collected.get(name) else {
            return Ok(Some(format!("it did not write the file {name}").into()));
        };
        let is_text = wanted.head(8192)?.utf8_chunks().count() <= 1 && !judge_files::is_binary(&wanted.head(8192)?);
        if !is_text && wanted.hash()? != written.hash()? {
            return Ok(Some(
                format!(
                    "the file {name} is not as expected: it has {}, and should have {}",
                    judge_model::count(written.len(), "byte"),
                    wanted.len()
                )
                .into(),
            ));
        }
        let comparison = if *comparison == Comparison::Prompts { &Comparison::Tokens } else { comparison };
        if is_text && let Some(difference) = check(comparison, wanted, written)? {
            return Ok(Some(Complaint {
                words: format!("in the file {name}, {difference}"),
                texts: Some([wanted.clone(), written.clone()]),
            }));
        }
    }
    Ok(None)
}

/// A test's input as a reader needs it: with its arguments and files, if it has any.
pub fn shown_input(test: &Test) -> Result<Blob, Error> {
    if let Some(command) = &test.arguments.command {
        let input = if test.input.is_empty() {
            String::new()
        } else {
            format!("[standard input]\n{}", String::from_utf8_lossy(&test.input.head(4096)?))
        };
        return Ok(Blob::from_bytes(format!("[command] {command}\n{input}").into_bytes()));
    }
    if test.arguments.program.is_empty() && test.files.is_empty() {
        return Ok(test.input.clone());
    }
    let arguments = shlex::try_join(test.arguments.program.iter().map(String::as_str)).unwrap_or_default();
    let mut text = if arguments.is_empty() { String::new() } else { format!("[arguments] {arguments}\n") };
    for (name, file) in test
        .files
        .iter()
        .map(|(name, file)| (format!("file {name}"), file))
        .chain([("standard input".into(), &test.input)])
    {
        let head = file.head(4096)?;
        if judge_files::is_binary(&head) {
            text += &format!("[{name}] {}\n", judge_model::count(file.len(), "byte"));
        } else if !head.is_empty() || name != "standard input" {
            text += &format!("[{name}]\n{}\n", String::from_utf8_lossy(&head).trim_end());
        }
    }
    Ok(Blob::from_bytes(text.into_bytes()))
}
