//! Asks the user's own tools about themselves, outside any box and with nothing of any submission.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use judge_model::Cancel;

/// How often a wait for a slow tool looks whether the judge has been told to stop.
const LOOK_EVERY: Duration = Duration::from_millis(50);

fn run(
    program: &Path,
    arguments: &[impl AsRef<OsStr>],
    environment: Vec<(String, String)>,
    cancel: &Cancel,
) -> Result<Output, String> {
    let mut command = Command::new(program);
    let safe = judge_languages::known(|lore| lore.safe_environment).copied();
    command.args(arguments).envs(environment).envs(safe).stdin(Stdio::null());
    let (sender, receiver) = mpsc::channel();
    // A tool that is no longer waited for ends by itself once it has printed its answer.
    std::thread::Builder::new().spawn(move || sender.send(command.output())).map_err(|error| error.to_string())?;
    loop {
        match receiver.recv_timeout(LOOK_EVERY) {
            Ok(output) => return output.map_err(|error| error.to_string()),
            Err(RecvTimeoutError::Timeout) if !cancel.is_cancelled() => {}
            Err(error) => return Err(error.to_string()),
        }
    }
}

/// What a tool prints, or else its complaint.
pub(crate) fn ask(
    program: &Path,
    arguments: &[String],
    environment: Vec<(String, String)>,
    cancel: &Cancel,
) -> Result<String, String> {
    let Output { status, stdout, stderr } = run(program, arguments, environment, cancel)?;
    let text = String::from_utf8_lossy(if stdout.is_empty() || !status.success() { &stderr } else { &stdout });
    if status.success() { Ok(text.trim().into()) } else { Err(text.trim().into()) }
}

/// Both of its streams.
pub(super) fn everything_said(program: &Path, arguments: &[&str], cancel: &Cancel) -> Result<String, String> {
    let Output { stdout, stderr, .. } = run(program, arguments, Vec::new(), cancel)?;
    Ok(String::from_utf8_lossy(&[stdout, stderr].join(&b'\n')).into_owned())
}
