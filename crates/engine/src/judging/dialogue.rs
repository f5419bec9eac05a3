//! Runs a program and an interactor together, each reading what the other prints, and says whose fault a failure was.

use std::sync::Arc;
use std::time::Duration;

use judge_model::{Blob, Error, Limits, Verdict};
use judge_problem::Test;
use judge_sandbox::Command;

use super::checker_runner::CheckerRunner;
use crate::cache::Seal;
use crate::running::admission::Sharing;
use crate::running::{BoxChoice, shortage};
use crate::{Decision, Mode, Program, Run};

/// How many lines are kept at each end of a transcript, and how many characters of each, for a person to read.
const TRANSCRIPT_LINES: usize = 15;
const TRANSCRIPT_WIDTH: usize = 100;
/// An interactor that was only waiting for the program ends within this time of it.
const PROMPTLY: Duration = Duration::from_millis(150);

pub(super) struct Dialogue<'a> {
    pub(super) interactor: &'a CheckerRunner,
    pub(super) program: &'a Program,
    pub(super) test: &'a Test,
    pub(super) limits: &'a Limits,
}

/// What came of a dialogue.
pub(super) struct Held {
    /// The program's side.
    pub(super) run: Run,
    pub(super) interaction: Interaction,
    pub(super) had_company: bool,
}

/// The interactor's side of a run.
pub(super) struct Interaction {
    pub(super) decision: Decision,
    /// Whether the decision stands whatever became of the program.
    pub(super) decisive: bool,
    /// Whether the silence that stopped the program may have been the interactor's own.
    pub(super) kept_waiting: bool,
    /// What a testlib interactor wrote for the checker.
    pub(super) report: Blob,
    pub(super) transcript: String,
}

impl Dialogue<'_> {
    /// It is held a second time if either side lost its files.
    pub(super) fn hold(&self, command: &Command, sharing: Sharing) -> Result<Held, Error> {
        let once = || {
            self.program.undisturbed(|our_seal| {
                self.interactor.program.undisturbed(|their_seal| self.hold_once(command, sharing, our_seal, their_seal))
            })
        };
        let first = once()?;
        if first.run.lost_files { once() } else { Ok(first) }
    }

    /// "Ours" is the program's, and "theirs" the interactor's.
    fn hold_once(
        &self,
        command: &Command,
        sharing: Sharing,
        our_seal: &Arc<Seal>,
        their_seal: &Arc<Seal>,
    ) -> Result<Held, Error> {
        let Self { interactor, program, test, limits } = *self;
        let ours = program.adapted(&test.invocation())?;
        let theirs = interactor.invocation(test, None);
        let their_command = interactor.program.command_in(Mode::Jury, &interactor.limits);
        let (mut their_box, their_command) =
            interactor.program.take_box(&their_command, &theirs, their_seal, BoxChoice::IdleOrNew)?;
        let (mut our_box, command) = program.take_box(command, &ours, our_seal, BoxChoice::IdleOrNew)?;
        let permit = program.engine.boxes.admission.enter(command.limits.memory, sharing);
        let dialogue = judge_sandbox::converse(
            (&mut our_box.run_box, &command),
            (&mut their_box.run_box, &their_command),
            &|ending| !interactor.approves(ending),
        )?;

        let partner = Run::new(
            &interactor.program,
            dialogue.partner,
            Blob::empty(),
            interactor.program.allowed(&interactor.limits),
        );
        let partner = interactor.program.return_box(their_box, &theirs, partner)?;
        let decision = interactor.decision(&partner, test);
        let report = partner.collected.get("output").cloned().unwrap_or_else(Blob::empty);
        let run = Run::new(program, dialogue.program, Blob::empty(), program.allowed(limits));
        let mut run = program.return_box(our_box, &ours, run)?;
        run.lost_files |= partner.lost_files;

        // An interactor that falls over when the program has gone does not excuse the program, but one that hangs does.
        let decisive = match decision.verdict {
            _ if dialogue.partner_dismissed => false,
            Verdict::JE => {
                dialogue.partner_left_first || run.failure.is_none() || partner.failure == Some(Verdict::TLE)
            }
            _ => dialogue.partner_left_first && !interactor.approves(partner.ending),
        };
        // One that was waiting for the program has used little time, and ends as soon as the program is gone.
        let was_busy = partner.cpu > run.wall / 4 || partner.wall > run.wall + PROMPTLY || dialogue.partner_dismissed;
        let kept_waiting = dialogue.fell_silent && !decisive && was_busy;
        if !decisive {
            shortage::check_shell_limits(&run, &command.limits)?;
        }
        let interaction =
            Interaction { decision, decisive, kept_waiting, report, transcript: shorten(&dialogue.transcript) };
        Ok(Held { run, interaction, had_company: permit.had_company() })
    }
}

fn shorten(transcript: &[u8]) -> String {
    let text = String::from_utf8_lossy(transcript);
    let mut lines: Vec<&str> = text.lines().collect();
    if lines.len() > 2 * TRANSCRIPT_LINES {
        lines = [&lines[..TRANSCRIPT_LINES], &["…"], &lines[lines.len() - TRANSCRIPT_LINES..]].concat();
    }
    let mut shown = String::new();
    for line in lines {
        shown.extend(line.chars().take(TRANSCRIPT_WIDTH));
        if line.chars().nth(TRANSCRIPT_WIDTH).is_some() {
            shown.push('…');
        }
        shown.push('\n');
    }
    shown
}
