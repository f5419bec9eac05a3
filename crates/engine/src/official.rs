//! A checker or an interactor: how it is called, and what its answer means.
//!
//! It runs in a box of its own, whose one writable folder holds the files of the test in hand.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use judge_files::{Blob, Located, decode};
use judge_problem::{Arbiter, Convention, Limits, Problem, Test};
use judge_sandbox::{Cell, Command, Ending, Layout};
use tempfile::TempDir;

use crate::cache::{Seal, keeps_changing, unusable};
use crate::languages::first_match;
use crate::program::Idle;
use crate::{Engine, Error, Program, Run, Source, Verdict};

/// How much of a message is kept, in characters.
const LONGEST_MESSAGE: usize = 1000;
/// A line of source that gives one of Kattis's two exit statuses a meaning.
const KATTIS_STATUS: &str = r"(?i)(?:exit|quit|return|\bAC\b|accept|\bWA\b|wrong|reject|\bok\b)[^\n]{0,60}\b4[23]\b";

/// What a checker says of an output.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    /// `AC`, `WA` or `JE`.
    pub verdict: Verdict,
    pub message: String,
    /// The part of the test's points that it earns, where the checker gives points.
    pub share: Option<f64>,
}

pub(crate) struct Official<'e> {
    role: &'static str,
    pub(crate) program: Program<'e>,
    pub(crate) convention: Convention,
    pub(crate) limits: Limits,
    /// Whether it reads Polygon's `--testset` and `--group`. An older testlib would take them for files.
    reads_group: bool,
    idle: Idle<Booth>,
}

/// A box with its folder.
pub(crate) struct Booth {
    pub(crate) cell: Cell,
    folder: TempDir,
    /// The files that were laid out in it.
    given: Vec<String>,
}

/// The convention that a program's own text gives away.
pub fn convention_of(source: &Source) -> Convention {
    let text = |(_, blob): (&String, &Blob)| {
        blob.bytes().map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default()
    };
    let (libraries, own): (Vec<String>, Vec<String>) =
        source.files.iter().map(text).partition(|text| text.contains("registerTestlibCmd") && text.len() > 50_000);
    let is_kattis = match &libraries[..] {
        [] if source.language.name == "executable" => own.iter().any(|text| text.contains("judgemessage")),
        [] => own.iter().any(|text| text.contains("judgemessage") || first_match(Some(KATTIS_STATUS), text).is_some()),
        // DOMjudge's copy of testlib.h follows Kattis.
        _ => libraries.iter().any(|text| first_match(Some(r"define\s+OK_EXIT_CODE\s+42"), text).is_some()),
    };
    if is_kattis { Convention::Kattis } else { Convention::Testlib }
}

impl Booth {
    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_string_lossy().into_owned()
    }

    /// Empties the folder, and puts these files in it.
    fn lay_out(&mut self, files: &[(&str, &Blob)]) -> Result<(), judge_files::FileError> {
        self.given = files.iter().map(|(name, _)| self.path(name)).collect();
        for entry in fs::read_dir(&self.folder).at("read", &self.folder)?.flatten() {
            fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path())).at("remove", entry.path())?;
        }
        for (name, content) in files {
            let path = self.path(name);
            let mut file = File::create_new(&path).at("write", &path)?;
            std::io::copy(&mut content.open()?, &mut file)
                .and_then(|_| file.set_permissions(Permissions::from_mode(0o644)))
                .at("write", &path)?;
        }
        Ok(())
    }

    /// A file that the program wrote. A link is not followed.
    pub(crate) fn written(&self, name: &str) -> Option<Blob> {
        let file = Blob::from_file_if_regular(Path::new(&self.path(name))).ok()??;
        Some(Blob::from_bytes(file.bytes().ok()?.into_owned()))
    }

    fn said(&self, name: &str) -> Option<String> {
        self.written(name)
            .map(|file| decode(&file.head(4 * LONGEST_MESSAGE).unwrap_or_default()).trim().to_owned())
            .filter(|text| !text.is_empty())
    }
}

impl<'e> Official<'e> {
    pub(crate) fn new(
        engine: &'e Engine,
        role: &'static str,
        arbiter: &Arbiter,
        problem: &Problem,
    ) -> Result<Self, Error> {
        let program = engine.build_tool(role, &arbiter.tool, &problem.rules)?;
        let convention = arbiter.convention.unwrap_or_else(|| convention_of(&program.source));
        let reads_group =
            first_match(Some(r"--group|--testset|checker\.(?:group|testset)\("), &program.source.text()).is_some();
        Ok(Self { role, program, convention, limits: problem.limits_for_checker(), reads_group, idle: Idle::new() })
    }

    /// A booth with a test's files in it, and the command that names them. An interactor has no `output`.
    pub(crate) fn prepare(
        &self,
        test: &Test,
        output: Option<&Blob>,
        seal: &Arc<Seal>,
    ) -> Result<(Booth, Command), Error> {
        let (engine, idle) = (self.program.engine, self.idle.take(seal).filter(|booth| booth.folder.path().exists()));
        let open = || -> Result<Booth, Error> {
            let folder = engine.cache.temporary()?;
            let layout = Layout { workspace: Some(folder.path().into()), ..self.program.layout.clone() };
            Ok(Booth { cell: engine.sandbox()?.open(&layout)?, folder, given: Vec::new() })
        };
        let (mut booth, nothing) = (idle.map_or_else(open, Ok)?, Blob::empty());
        let given = [("input", &test.input), ("answer", test.answer.as_ref().unwrap_or(&nothing))];
        let as_file = output.filter(|_| self.convention == Convention::Testlib).map(|output| ("output", output));
        booth.lay_out(&given.into_iter().chain(as_file).collect::<Vec<_>>()).map_err(unusable)?;
        let mut command = self.program.usual_command(&self.limits);
        command.limits.wall = command.limits.cpu;
        match self.convention {
            Convention::Testlib => {
                command.arguments.extend(["input", "output", "answer"].map(|name| booth.path(name)));
                command.arguments.extend(test.arguments.testlib.iter().filter(|_| self.reads_group).cloned());
            }
            Convention::Kattis => {
                command.arguments.extend(["input", "answer", ""].map(|name| booth.path(name)));
                command.arguments.extend_from_slice(&test.arguments.checker);
            }
        }
        Ok((booth, command))
    }

    /// Fails if its files were deleted while it ran, which would make its ruling worthless.
    pub(crate) fn release(&self, booth: Booth, seal: &Arc<Seal>) -> Result<(), Error> {
        if !booth.given.iter().all(|path| Path::new(path).exists()) {
            return Err(keeps_changing());
        }
        self.idle.put(seal, booth);
        Ok(())
    }

    pub(crate) fn check(&self, test: &Test, output: &Blob) -> Result<Ruling, Error> {
        self.program.undisturbed(|seal| self.check_once(test, output, seal))
    }

    fn check_once(&self, test: &Test, output: &Blob, seal: &Arc<Seal>) -> Result<Ruling, Error> {
        let (mut booth, command) = self.prepare(test, Some(output), seal)?;
        let input = if self.convention == Convention::Kattis { output.clone() } else { Blob::empty() };
        let (mut printed, pass) =
            (judge_files::Spool::new(self.program.engine.cache.scratch()), self.program.engine.gate.enter(0, false));
        let outcome = booth.cell.run(&command, &mut input.open()?, &mut printed)?;
        drop(pass);
        let ruling = self.ruling(
            &Run::new(&self.program, outcome, printed.finish(), self.program.allowed(&self.limits)),
            &booth,
            test,
        );
        self.release(booth, seal).map(|()| ruling)
    }

    /// Whether an exit leaves the program a chance of points.
    pub(crate) fn approves(&self, ending: Ending) -> bool {
        matches!(
            (self.convention, ending),
            (Convention::Kattis, Ending::Exited(42)) | (Convention::Testlib, Ending::Exited(0 | 7))
        )
    }

    pub(crate) fn ruling(&self, run: &Run, booth: &Booth, test: &Test) -> Ruling {
        let printed = decode(&run.output.head(4 * LONGEST_MESSAGE).unwrap_or_default());
        let streams =
            || [run.stderr.trim(), printed.trim()].into_iter().find(|text| !text.is_empty()).map(String::from);
        let noted =
            ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"].into_iter().find_map(|name| booth.said(name));
        let said = noted.or_else(streams).unwrap_or_default();
        let (verdict, share, message) = match self.meaning(run, booth, &said, test.arguments.full_points) {
            Ok((verdict, share)) => (verdict, share, said),
            Err(why) => {
                let place =
                    self.program.failing_line(&run.stderr).map_or(String::new(), |line| format!(" on line {line}"));
                // A trace is long, and one line of it says what happened.
                let thrown = run
                    .exception
                    .as_ref()
                    .and_then(|exception| run.stderr.lines().rfind(|line| line.contains(exception)));
                let (said, why) = (thrown.map_or(said, String::from), why + &place);
                (
                    Verdict::JE,
                    None,
                    format!(
                        "the {} {} {why}. Fix it{}{said}",
                        self.role,
                        self.program.source.name,
                        if said.is_empty() { "" } else { ". It said: " }
                    ),
                )
            }
        };
        Ruling { verdict, share, message: message.chars().take(LONGEST_MESSAGE).collect() }
    }

    /// The error says how the program failed to rule.
    fn meaning(
        &self,
        run: &Run,
        booth: &Booth,
        said: &str,
        full: Option<f64>,
    ) -> Result<(Verdict, Option<f64>), String> {
        // A checker may name an exception in its message, so only a trace shows that it died of one.
        let has_thrown = run.exception.is_some() && self.program.failing_line(&run.stderr).is_some();
        let status = match run.ending {
            Ending::Exited(status) if !has_thrown && matches!(run.failure, None | Some(Verdict::RE)) => status,
            Ending::Killed(judge_sandbox::Limit::Wall) => {
                return Err(format!("hung, and was stopped after {}", judge_problem::Time(run.wall)));
            }
            _ => return Err(format!("failed: {}", run.detail())),
        };
        let number = |text: &str| {
            text.parse::<f64>()
                .ok()
                .filter(|points| (0.0..f64::MAX).contains(points))
                .ok_or_else(|| format!("gave the score `{text}`, which is no number from 0 up"))
        };
        // Where nothing says what a test is worth, points are a fraction up to 1, and a percentage above it.
        let share = |points: f64, usual: f64| match full.unwrap_or(usual) {
            0.0 => 1.0,
            full => points / full,
        };
        let guessed = |points: f64| share(points, if points <= 1.0 { 1.0 } else { 100.0 });
        let partly = |share: f64| Ok((if share < 1.0 { Verdict::WA } else { Verdict::AC }, Some(share.min(1.0))));
        // testlib's `_pc` exits with its points, plus 50 in some builds.
        let is_status = |points: &&str| {
            points.parse::<i32>().is_ok_and(|points| [0, 50].contains(&(status - points).rem_euclid(256)))
        };
        match (self.convention, status, first_match(Some(r"^partially correct \((\d{1,4})\)"), said).filter(is_status))
        {
            (Convention::Kattis, 42, _) => {
                let points = booth.said("score.txt").map(|points| number(&points).map(guessed));
                match booth.said("score_multiplier.txt").map(|factor| number(&factor)).or(points).transpose()? {
                    Some(share) if share > 1.0 + 1e-6 => {
                        Err("gave a score above the most that the test is worth".into())
                    }
                    share => Ok((Verdict::AC, share.map(|share| share.min(1.0)))),
                }
            }
            (Convention::Kattis, 43, _) => Ok((Verdict::WA, None)),
            (Convention::Kattis, _, _) => Err(format!(
                "exited with status {status}, where the Kattis convention has 42 to accept and 43 to reject"
            )),
            (_, _, Some(points)) => partly(share(number(points)?, 100.0)),
            (_, 0, _) => Ok((Verdict::AC, None)),
            (_, 1 | 2 | 4 | 8, _) => Ok((Verdict::WA, None)),
            (_, 7, _) => partly(guessed(number(
                said.trim_start_matches("points").split_whitespace().next().unwrap_or_default(),
            )?)),
            (_, 3, _) => Err("reports a failure of its own, or of the answer".into()),
            (_, 42 | 43, _) => Err(format!(
                "exited with status {status}, as by the Kattis convention. Write `kattis:` before its name"
            )),
            _ => Err(format!(
                "exited with status {status}, where the testlib convention has 0 to accept and 1 to reject"
            )),
        }
    }
}
