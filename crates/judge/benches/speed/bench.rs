//! A folder to work in, ways of timing, and the printing of a figure beside its target.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

pub(crate) const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub(crate) const TIERS: [&str; 2] = ["namespaces", "landlock"];

pub(crate) struct Workbench(tempfile::TempDir);

impl Workbench {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        judge_files::write_whole(&self.path(name), content.as_ref()).expect("room for a file");
        self
    }

    /// A line of bash, in which `judge` is the binary under test.
    pub(crate) fn command(&self, line: &str) -> Command {
        let folder = Path::new(JUDGE).parent().unwrap_or(Path::new("/")).display();
        let mut command = Command::new("bash");
        command.args(["-c", line]).current_dir(&self.0).stdin(Stdio::null()).env("JUDGE_CACHE_DIR", self.path("cache"));
        command.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap_or_default()));
        command
    }

    /// Runs a line that must succeed, and returns the seconds that it took.
    pub(crate) fn shell(&self, line: &str) -> f64 {
        let start = Instant::now();
        let output = self.command(line).output().expect("bash");
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        start.elapsed().as_secs_f64()
    }

    /// The seconds that a run of the judge takes, and its own peak in MB, which is read for as long as it lives.
    pub(crate) fn peak_of(&self, arguments: &str) -> (f64, f64) {
        let seconds = self.shell(&format!(
            "{JUDGE} {arguments} --json > out.json & while p=$(grep VmHWM /proc/$!/status); do echo $p > peak; sleep 0.02; done; wait $!"
        ));
        let peak = std::fs::read_to_string(self.path("peak")).expect("a reading");
        (seconds, peak.split_whitespace().nth(1).and_then(|kib| kib.parse::<f64>().ok()).expect("a number") / 1024.0)
    }

    pub(crate) fn judge(&self, arguments: &str) -> Value {
        self.judge_after("true", arguments)
    }

    pub(crate) fn judge_after(&self, setup: &str, arguments: &str) -> Value {
        let output = self.command(&format!("{setup}; exec {JUDGE} {arguments} --json")).output().expect("bash");
        let result: Value = serde_json::from_slice(&output.stdout).expect("JSON");
        assert!(result["error"].is_null(), "{result}");
        result
    }
}

pub(crate) fn bundled(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testcases").join(path))
        .expect("a bundled file")
}

pub(crate) fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

pub(crate) fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The median of each of several measurements, which take turns so that drift affects them alike.
pub(crate) fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let all: Vec<[f64; N]> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|which| {
        let mut column: Vec<f64> = all.iter().map(|row| row[which]).collect();
        column.sort_by(f64::total_cmp);
        column[rounds / 2]
    })
}

pub(crate) fn report(what: &str, figure: String, target: &str, met: bool) {
    println!("  {:<6} {what}: {figure} (target: {target})", if met { "ok" } else { "MISSED" });
}
