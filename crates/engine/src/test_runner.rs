//! Tries a program on a test, and rules on it: by a comparison, a checker or an interactor.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use judge_model::{Blob, Error, Key, Limits, Verdict};
use judge_problem::{Checker, Comparison, Convention, Interface, Output, Problem, Test};
use judge_sandbox::Command;

use crate::cache::Seal;
use crate::check::{check_for, wrong_result};
use crate::checker_runner::CheckerRunner;
use crate::{Attempt, Engine, Mode, Program, Ruling, Run, cases, shortage, unit_tests};

/// How much of each end of a transcript is kept, in lines, and how much of each line, in characters.
const TRANSCRIPT: (usize, usize) = (15, 100);
const PROMPTLY: Duration = Duration::from_millis(150);

/// A problem's checker and interactor, built.
pub struct TestRunner {
    interface: Interface,
    comparison: Comparison,
    checker: Option<CheckerRunner>,
    interactor: Option<CheckerRunner>,
}

/// The interactor's side of a run.
struct Interaction {
    ruling: Ruling,
    /// Whether the ruling stands whatever became of the program.
    decisive: bool,
    /// Whether the silence that stopped the program may have been the interactor's own.
    kept_waiting: bool,
    /// What a testlib interactor wrote for the checker.
    report: Blob,
    transcript: String,
}

impl TestRunner {
    pub fn new(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        let (comparison, checker) = match &problem.checker {
            Checker::Builtin(comparison) => (comparison.clone(), None),
            Checker::Custom(jury_program) => {
                (Comparison::default(), Some(CheckerRunner::new(engine, "checker", jury_program, problem)?))
            }
        };
        let interactor = problem
            .interactor
            .as_ref()
            .map(|jury_program| CheckerRunner::new(engine, "interactor", jury_program, problem))
            .transpose()?;
        Ok(Self { interface: problem.interface.clone(), comparison, checker, interactor })
    }

    pub fn is_interactive(&self) -> bool {
        self.interactor.is_some()
    }

    /// Whether a program of the problem's rules on outputs, which it may do without an answer.
    pub fn is_custom(&self) -> bool {
        self.checker.is_some() || self.is_interactive()
    }

    pub(crate) fn key(&self) -> Key {
        Key::default().with_all(self.checker.iter().chain(&self.interactor).map(|runner| runner.program.key()))
    }

    /// Runs a program on a test so that the verdict does not depend on what else was running, and rules on it.
    pub fn try_fairly(&self, program: &Program, test: &Test, limits: &Limits) -> Result<Attempt, Error> {
        let attempt = self.run_and_rule(program, test, limits)?;
        self.check_refusal(program, &attempt, limits).map(|()| attempt)
    }

    /// Fails if an attempt would have passed, had its box let it start a process.
    pub fn check_refusal(&self, program: &Program, attempt: &Attempt, limits: &Limits) -> Result<(), Error> {
        if attempt.verdict == Verdict::AC {
            return Ok(());
        }
        program.check_refusal(&attempt.run, |allowed| {
            let test = Test { answer: attempt.answer.clone(), ..attempt.test.clone() };
            Ok(self.run_and_rule(allowed, &test, limits)?.verdict == Verdict::AC)
        })
    }

    fn run_and_rule(&self, program: &Program, test: &Test, limits: &Limits) -> Result<Attempt, Error> {
        let Some(interactor) = &self.interactor else {
            return self.attempt(test, program.run(&test.invocation(), limits, Mode::Fairly)?);
        };
        let last = RefCell::new(None);
        let run = program.fairly(limits, &|command, alone| {
            let (mut run, mut interaction, mut had_company) =
                interact(interactor, program, command, test, limits, alone)?;
            if interaction.kept_waiting {
                let mut patient = command.clone();
                patient.limits.wall += interactor.program.allowed(&interactor.limits).time;
                (run, interaction, had_company) = interact(interactor, program, &patient, test, limits, alone)?;
            }
            let is_doubtful = had_company && !interaction.decisive;
            last.replace(Some(interaction));
            Ok((run, is_doubtful))
        })?;
        let Interaction { mut ruling, decisive, report, transcript, .. } = last.take().ok_or(Error::Interrupted)?;
        let run = Run { output: report, failure: run.failure.filter(|_| !decisive), ..run };
        let checker =
            self.checker.as_ref().filter(|_| interactor.convention == Convention::Testlib && test.answer.is_some());
        if let (Some(checker), None, Verdict::AC, None) = (checker, run.failure, ruling.verdict, ruling.share) {
            ruling = checker.check(test, &run.output, false)?;
        }
        let ruling = Some(ruling).filter(|_| run.failure.is_none());
        Ok(Attempt { transcript: Some(transcript), ..Attempt::new(test, run, ruling, None) })
    }

    /// Rules on a run of a problem that is not interactive. Without an answer, a comparison finds nothing wrong.
    pub fn attempt(&self, test: &Test, run: Run) -> Result<Attempt, Error> {
        self.attempt_with(test, run, false)
    }

    /// The checker, if it is a program, with its limits.
    pub fn checker(&self) -> Option<(&Program, Limits)> {
        self.checker.as_ref().map(|checker| (&checker.program, checker.limits))
    }

    /// The same by a checker that `may_be_warm`, whose ruling then only suggests.
    pub fn attempt_with(&self, test: &Test, run: Run, may_be_warm: bool) -> Result<Attempt, Error> {
        if let Some((framework, name)) = self.interface.unit_tests.as_ref().zip(test.arguments.unit_test.as_ref()) {
            return Ok(Attempt::unchecked(test, unit_tests::ruled(framework, name, run)));
        }
        let (run, is_settled) = cases::with_exit_judged(test, run);
        // A result of the wrong type is worded like any other wrong result.
        let has_output = run.failure.is_none()
            || run.failure == Some(Verdict::WA) && self.interface.function.is_some() && self.checker.is_none();
        let Some(answer) = test.answer.as_ref().filter(|_| has_output && !is_settled) else {
            return Ok(Attempt::unchecked(test, run));
        };
        let mut ruling = None;
        let mut difference = None;
        let mut complaint = None;
        match (&test.arguments.expected.output, &self.checker, &self.interface.function) {
            (Output::Unchecked, ..) => {}
            (Output::AnyOf(patterns), ..) => complaint = cases::unmatched(patterns, answer, &run)?,
            (_, Some(checker), _) => ruling = Some(checker.check(test, &run.output, may_be_warm)?),
            (.., Some(signature)) => complaint = wrong_result(signature, &self.comparison, &test.input, answer, &run)?,
            _ => difference = self.compare(test, answer, &run.output)?,
        }
        if complaint.is_none()
            && difference.is_none()
            && ruling.as_ref().is_none_or(|ruling| ruling.verdict == Verdict::AC)
        {
            complaint = cases::unwritten(test, &self.comparison, &run)?;
        }
        Ok(match complaint {
            Some(complaint) => Attempt::complained_of(test, run, complaint),
            None => Attempt::new(test, run, ruling, difference),
        })
    }

    /// What is wrong with a reference's run of a test, if anything. A checker that fails is an error.
    pub fn objection(&self, test: &Test, run: Run) -> Result<Option<String>, Error> {
        let attempt = self.attempt(test, run)?;
        match (attempt.verdict, &attempt.ruling) {
            (Verdict::AC, _) => Ok(None),
            (Verdict::JE, _) => Err(Error::problem(format!("on {}, {}", test.name, attempt.detail()))),
            (_, Some(ruling)) => Ok(Some(format!("the checker rejects it ({})", ruling.message))),
            (_, None) => Ok(Some(attempt.detail())),
        }
    }

    fn compare(&self, test: &Test, answer: &Blob, output: &Blob) -> Result<Option<judge_model::Difference>, Error> {
        let comparison = match self.comparison {
            Comparison::Kattis(flags) => Comparison::Kattis(flags.with(&test.arguments.checker).unwrap_or(flags)),
            ref other => other.clone(),
        };
        let check =
            |comparison: &Comparison, answer: &Blob, output: &Blob| check_for(&test.input, comparison, answer, output);
        match check(&comparison, answer, output)? {
            // An output with the very bytes of the answer's file is right, whatever was tidied out of that.
            Some(_) if test.answer_was_tidied => check(&comparison, answer, &judge_problem::read_data(output)?.0),
            found => Ok(found),
        }
    }
}

/// One dialogue. Also says whether it had company.
fn interact(
    interactor: &CheckerRunner,
    program: &Program,
    command: &Command,
    test: &Test,
    limits: &Limits,
    alone: bool,
) -> Result<(Run, Interaction, bool), Error> {
    let once = || {
        program.undisturbed(|own| {
            interactor
                .program
                .undisturbed(|theirs| interact_once((interactor, theirs), (program, own), command, test, limits, alone))
        })
    };
    once().and_then(|first| if first.0.lost_files { once() } else { Ok(first) })
}

fn interact_once(
    (interactor, their_seal): (&CheckerRunner, &Arc<Seal>),
    (program, seal): (&Program, &Arc<Seal>),
    command: &Command,
    test: &Test,
    limits: &Limits,
    alone: bool,
) -> Result<(Run, Interaction, bool), Error> {
    let own = program.adapted(&test.invocation())?;
    let theirs = interactor.invocation(test, None);
    let their_command = interactor.program.command_in(Mode::Jury, &interactor.limits);
    let (mut their_box, their_command) = interactor.program.take_box(&their_command, &theirs, their_seal, false)?;
    let (mut own_box, command) = program.take_box(command, &own, seal, false)?;
    let permit = program.engine.boxes.admission.enter(command.limits.memory, alone);
    let dialogue = judge_sandbox::converse(
        (&mut own_box.run_box, &command),
        (&mut their_box.run_box, &their_command),
        &|ending| !interactor.approves(ending),
    )?;

    let partner =
        Run::new(&interactor.program, dialogue.partner, Blob::empty(), interactor.program.allowed(&interactor.limits));
    let partner = interactor.program.return_box(their_box, &theirs, partner)?;
    let ruling = interactor.ruling(&partner, test);
    let report = partner.collected.get("output").cloned().unwrap_or_else(Blob::empty);
    let mut run = program.return_box(
        own_box,
        &own,
        Run::new(program, dialogue.program, Blob::empty(), program.allowed(limits)),
    )?;
    run.lost_files |= partner.lost_files;
    // An interactor that falls over when the program has gone does not excuse the program, but one that hangs does.
    let decisive = match ruling.verdict {
        _ if dialogue.partner_dismissed => false,
        Verdict::JE => dialogue.partner_left_first || run.failure.is_none() || partner.failure == Some(Verdict::TLE),
        _ => dialogue.partner_left_first && !interactor.approves(partner.ending),
    };
    // One that was waiting for the program has used little time, and ends as soon as the program is gone.
    let was_busy = partner.cpu > run.wall / 4 || partner.wall > run.wall + PROMPTLY || dialogue.partner_dismissed;
    let kept_waiting = dialogue.fell_silent && !decisive && was_busy;
    if !decisive {
        shortage::check_shell_limits(&run, &command.limits)?;
    }
    Ok((
        run,
        Interaction { ruling, decisive, kept_waiting, report, transcript: shorten(&dialogue.transcript) },
        permit.had_company(),
    ))
}

fn shorten(transcript: &[u8]) -> String {
    let text = String::from_utf8_lossy(transcript);
    let (kept, width) = TRANSCRIPT;
    let lines: Vec<&str> = text.lines().collect();
    let shown =
        if lines.len() > 2 * kept { [&lines[..kept], &["…"], &lines[lines.len() - kept..]].concat() } else { lines };
    shown
        .iter()
        .flat_map(|line| line.chars().take(width).chain(line.chars().nth(width).map(|_| '…')).chain(['\n']))
        .collect()
}
