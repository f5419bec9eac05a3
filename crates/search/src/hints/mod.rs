//! Hints. Each rests on evidence from runs, and says what that evidence was.

mod crashes;
mod resources;
mod streams;

use judge_engine::{Attempt, Error, Hint, Inputs, Program, Run, Verdict};
use judge_files::Blob;
use judge_problem::Problem;
use judge_testgen::{Input, Spec};

pub(crate) use self::crashes::sanitizer_report;

type Found = Result<Option<String>, Error>;
type Rule = fn(&Evidence<'_>) -> Found;

/// For each verdict, the hints to try. The first that fires explains the failure.
const RULES: [(&str, &[Verdict], Rule); 8] = [
    ("opens-file", &[Verdict::WA, Verdict::RE, Verdict::TLE, Verdict::MLE, Verdict::OLE], streams::opens_file),
    ("never-reads-input", &[Verdict::WA], streams::never_reads_input),
    ("extra-output", &[Verdict::WA], streams::extra_output),
    ("stack-overflow", &[Verdict::RE, Verdict::MLE, Verdict::WA], crashes::stack_overflow),
    ("crash", &[Verdict::RE, Verdict::WA], crashes::crash),
    ("garbage", &[Verdict::MLE], resources::garbage),
    ("slow-output", &[Verdict::TLE], resources::slow_output),
    ("slow-shape", &[Verdict::TLE], resources::slow_shape),
];

/// One failure, and what else is known of the program.
pub(crate) struct Evidence<'a> {
    pub(crate) program: &'a Program<'a>,
    pub(crate) problem: &'a Problem,
    /// Needed to tell whether a made input is legal, for a spec with filters.
    pub(crate) inputs: Option<&'a Inputs<'a>>,
    pub(crate) failure: &'a Attempt,
    pub(crate) others: &'a [Attempt],
}

/// The hints for one failure of a program, given all the attempts made with it.
pub fn hints(
    program: &Program<'_>,
    problem: &Problem,
    failure: &Attempt,
    others: &[Attempt],
) -> Result<Vec<Hint>, Error> {
    Evidence { program, problem, inputs: None, failure, others }.hints()
}

/// A hint for someone who must not see the input behind it. Some hints quote what the program
/// printed, and a program can print its input.
pub fn discreet(hint: &Hint) -> Hint {
    let text = match hint.code.as_str() {
        "crash" => "It crashes on a hidden test.",
        "extra-output" => "The right answer is there, amid other text. Print no prompts or debugging lines.",
        _ => &hint.text,
    };
    Hint { code: hint.code.clone(), text: text.into() }
}

impl Evidence<'_> {
    pub(crate) fn hints(&self) -> Result<Vec<Hint>, Error> {
        // Hints run the program again on its input, which an interactive one does not read.
        if self.problem.interactor.is_some() {
            return Ok(Vec::new());
        }
        for (code, _, rule) in RULES.iter().filter(|(_, verdicts, _)| verdicts.contains(&self.failure.verdict)) {
            if let Some(text) = rule(self)? {
                return Ok(vec![Hint { code: (*code).into(), text }]);
            }
        }
        Ok(Vec::new())
    }

    fn all(&self) -> impl Iterator<Item = &Attempt> {
        self.others.iter().chain([self.failure])
    }

    fn rerun(&self, input: &Blob) -> Result<Run, Error> {
        self.program.run(input, &self.problem.limits)
    }

    /// The failing input as a value of the spec.
    fn parsed(&self) -> Option<(&Spec, Input)> {
        let spec = &self.problem.spec.as_ref()?.spec;
        Some((spec, spec.read(&self.failure.input.bytes().ok()?).ok()?.input))
    }

    /// The text of a made input, if it is known to be legal.
    fn legal(&self, spec: &Spec, input: &Input) -> Result<Option<Blob>, Error> {
        let text = Blob::from_bytes(spec.write(input));
        Ok(match self.inputs {
            Some(inputs) => inputs.objection(&text)?.is_none().then_some(text),
            None => (spec.externals().is_empty() && self.problem.validators.is_empty()).then_some(text),
        })
    }

    /// "line 12: `x = a[i];`"
    fn quote(&self, line: usize) -> String {
        let text = self.program.source.text();
        let code = text.lines().nth(line.wrapping_sub(1)).unwrap_or_default().trim();
        format!("line {line}: `{}`", &code[..code.floor_char_boundary(100)])
    }
}

fn capture<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
    regex::Regex::new(pattern).ok()?.captures(text)?.iter().skip(1).flatten().next().map(|found| found.as_str())
}
