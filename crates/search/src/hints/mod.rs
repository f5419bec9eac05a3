//! Hints. Each rests on evidence from runs, and says what that evidence was.

mod crashes;
mod public;
mod resources;
mod streams;

use judge_engine::{Attempt, Inputs, Mode, Program, Run};
use judge_model::{Blob, Error, Hint, Invocation, Verdict};
use judge_problem::{Origin, Problem};
use judge_testgen::{Input, Spec};

type Found = Result<Option<String>, Error>;
struct Rule {
    code: &'static str,
    verdicts: &'static [Verdict],
    /// The hint's text, if the evidence for it is there.
    find: fn(&Evidence<'_>) -> Found,
    /// Its text for a failure on a hidden test.
    public: fn(&Evidence<'_>) -> Result<String, Error>,
}

/// The first that fires explains the failure.
const RULES: [Rule; 8] = {
    use Verdict::{MLE, OLE, RE, TLE, WA};
    [
        Rule {
            code: "opens-file",
            verdicts: &[WA, RE, TLE, MLE, OLE],
            find: streams::opens_file,
            public: public::opens_file,
        },
        Rule {
            code: "never-reads-input",
            verdicts: &[WA],
            find: streams::never_reads_input,
            public: public::never_reads_input,
        },
        Rule { code: "extra-output", verdicts: &[WA], find: streams::extra_output, public: public::extra_output },
        Rule {
            code: "stack-overflow",
            verdicts: &[RE, MLE],
            find: crashes::stack_overflow,
            public: public::stack_overflow,
        },
        Rule { code: "crash", verdicts: &[RE], find: crashes::crash, public: public::crash },
        Rule { code: "garbage", verdicts: &[MLE], find: resources::garbage, public: public::garbage },
        Rule { code: "slow-output", verdicts: &[TLE], find: resources::slow_output, public: public::slow_output },
        Rule { code: "slow-shape", verdicts: &[TLE], find: resources::slow_shape, public: public::slow_shape },
    ]
};

/// One failure, and what else is known of the program.
pub(crate) struct Evidence<'a> {
    pub(crate) program: &'a Program,
    pub(crate) problem: &'a Problem,
    /// Needed to tell whether a made input is legal, for a spec with filters.
    pub(crate) inputs: Option<&'a Inputs>,
    pub(crate) failure: &'a Attempt,
    pub(crate) others: &'a [Attempt],
}

/// The hints for one failure of a program, given all the attempts made with it.
pub fn hints(program: &Program, problem: &Problem, failure: &Attempt, others: &[Attempt]) -> Result<Vec<Hint>, Error> {
    Evidence { program, problem, inputs: None, failure, others }.hints(failure.origin != Origin::Sample)
}

impl Evidence<'_> {
    /// With a public text too if the failure is on a hidden test.
    pub(crate) fn hints(&self, is_hidden: bool) -> Result<Vec<Hint>, Error> {
        // Hints run the program again on its input, which an interactive one does not read. A unit test has its own words.
        if self.problem.interactor.is_some() || self.problem.interface.unit_tests.is_some() {
            return Ok(Vec::new());
        }
        for rule in RULES.iter().filter(|rule| rule.verdicts.contains(&self.failure.verdict)) {
            if let Some(text) = (rule.find)(self)? {
                let public_text = if is_hidden { (rule.public)(self)? } else { String::new() };
                return Ok(vec![Hint { code: rule.code.into(), text, public_text }]);
            }
        }
        Ok(Vec::new())
    }

    fn all(&self) -> impl Iterator<Item = &Attempt> {
        self.others.iter().chain([self.failure])
    }

    /// The other attempts whose names and figures a hint may quote. One about a sample is shown to students as it is.
    fn quotable(&self) -> impl Iterator<Item = &Attempt> {
        self.others.iter().filter(|other| self.failure.origin != Origin::Sample || other.origin == Origin::Sample)
    }

    /// Whether the program is meant to read standard input, print its answer, and use no file.
    fn uses_streams(&self) -> bool {
        self.problem.interface.is_plain()
            && self.program.source.data.is_empty()
            && self.all().all(|attempt| attempt.test.is_plain())
    }

    /// The failing run with another input.
    fn invocation(&self, input: &Blob) -> Invocation {
        Invocation { input: input.clone(), ..self.failure.test.invocation() }
    }

    fn rerun(&self, input: &Blob) -> Result<Run, Error> {
        self.program.run(&self.invocation(input), &self.problem.limits, Mode::Once)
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
            None => (spec.externals().is_empty() && !self.problem.has_validators()).then_some(text),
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
