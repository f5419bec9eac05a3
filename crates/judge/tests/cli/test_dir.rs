//! A temporary folder to work in, and the judge run from it.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) use crate::harness::skip;

pub(crate) const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
/// An ordinary user who is not the one that root's boxes run as.
const ORDINARY_USER: u32 = 54321;

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path).canonicalize().unwrap()
}

pub(crate) fn bundled(path: &str) -> String {
    let (problem, rest) = path.split_once('/').unwrap();
    repository(&format!("testcases/{problem}/submissions/{rest}")).display().to_string()
}

pub(crate) fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub(crate) fn on_path(tool: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap()).any(|folder| folder.join(tool).exists())
}

pub(crate) fn has(tool: &str) -> bool {
    on_path(tool) || {
        skip(&format!("{tool} is not installed"));
        false
    }
}

/// Ends a test unless these tools are installed.
macro_rules! needs {
    ($($tool:expr),*) => {
        if !($($crate::test_dir::has($tool))&&*) {
            return;
        }
    };
}
pub(crate) use needs;

/// A cache that the tests of one run share. Those of runs that have ended are removed, so that no test can pass on
/// what an earlier run built.
static SHARED_CACHE: LazyLock<(PathBuf, fs::File)> = LazyLock::new(|| {
    let all = Path::new(env!("CARGO_TARGET_TMPDIR")).join("caches");
    // nextest starts a process for each test.
    let own = all.join(std::env::var("NEXTEST_RUN_ID").unwrap_or_else(|_| std::process::id().to_string()));
    for old in fs::read_dir(&all).into_iter().flatten().flatten().map(|entry| entry.path()).filter(|old| *old != own) {
        if fs::File::open(&old).is_ok_and(|folder| folder.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(old);
        }
    }
    fs::create_dir_all(&own).unwrap();
    let in_use = fs::File::open(&own).unwrap();
    in_use.lock_shared().unwrap();
    (own, in_use)
});

pub(crate) struct TestDir {
    folder: TempDir,
    pub(crate) cache: PathBuf,
    binary: PathBuf,
    pub(crate) user: Option<u32>,
    pub(crate) environment: Vec<(String, String)>,
}

pub(crate) struct Said {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl TestDir {
    pub(crate) fn new() -> Self {
        let cache = SHARED_CACHE.0.clone();
        Self { folder: tempfile::tempdir().unwrap(), cache, binary: JUDGE.into(), user: None, environment: Vec::new() }
    }

    pub(crate) fn with_own_cache() -> Self {
        let dir = Self::new();
        Self { cache: dir.path(".cache"), ..dir }
    }

    /// As the user who runs the tests and, if that is root, also as an ordinary one.
    pub(crate) fn for_each_user() -> Vec<Self> {
        let ordinary = is_root().then(|| {
            let dir = Self::with_own_cache();
            std::os::unix::fs::chown(dir.folder.path(), Some(ORDINARY_USER), Some(ORDINARY_USER)).unwrap();
            // `cp` rather than `fs::copy`: a fork in another test could hold the copy open for writing.
            assert!(Command::new("cp").arg(JUDGE).arg(dir.path(".judge")).status().unwrap().success());
            Self { binary: dir.path(".judge"), user: Some(ORDINARY_USER), ..dir }
        });
        [Self::new()].into_iter().chain(ordinary).collect()
    }

    /// Runs another build of the judge.
    pub(crate) fn with_binary(binary: PathBuf) -> Self {
        Self { binary, ..Self::with_own_cache() }
    }

    /// As someone in Korea runs it. The locale need not be installed.
    pub(crate) fn in_korea() -> Self {
        Self { environment: vec![("LC_ALL".into(), "ko_KR.UTF-8".into())], ..Self::new() }
    }

    /// Puts a folder first on the `PATH`.
    pub(crate) fn prefer(&mut self, folder: &Path) -> &Self {
        self.environment.push(("PATH".into(), format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())));
        self
    }

    /// The judge, started by bash after a command such as `ulimit`.
    pub(crate) fn run_after(&self, prelude: &str, arguments: &str) -> Said {
        let mut shell = Command::new("bash");
        shell.args(["-c", &format!("{prelude}; exec \"$0\" {arguments}")]).arg(&self.binary);
        Said::from(self.prepare(shell).output().unwrap())
    }

    pub(crate) fn write_script(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        // Through `cp`, since a fork in another test could hold a file that this process wrote open for writing.
        self.write(".script", content).write(name, "");
        fs::remove_file(self.path(name)).unwrap();
        assert!(Command::new("cp").args([self.path(".script"), self.path(name)]).status().unwrap().success());
        fs::set_permissions(self.path(name), Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        fs::set_permissions(&path, Permissions::from_mode(0o644)).unwrap();
        for made in path.ancestors().take_while(|above| *above != self.folder.path()) {
            std::os::unix::fs::chown(made, self.user, self.user).unwrap();
        }
        self
    }

    pub(crate) fn copy(&self, folder: &Path) -> &Self {
        self.copy_into(folder, "")
    }

    pub(crate) fn copy_into(&self, folder: &Path, place: &str) -> &Self {
        for file in walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let name = Path::new(place).join(file.path().strip_prefix(folder).unwrap());
            self.write(name.to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A folder `t` with one test.
    pub(crate) fn one_test(&self, input: &str, answer: &str) -> &Self {
        self.write("t/1.in", input).write("t/1.ans", answer)
    }

    pub(crate) fn prepare(&self, mut command: Command) -> Command {
        command
            .current_dir(&self.folder)
            // The locale's region is a hint at a file's encoding.
            .env("LC_ALL", "C.UTF-8")
            .env("JUDGE_CACHE_DIR", &self.cache)
            .env("XDG_CONFIG_HOME", self.path(".config"))
            .env("XDG_DATA_HOME", self.path(".data"));
        if let Some(user) = self.user {
            command.uid(user).gid(user).env("HOME", self.folder.path());
        }
        command
            .envs(self.environment.iter().cloned())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// The arguments are split as a shell would.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(shlex::split(arguments).unwrap());
        self.prepare(command)
    }

    pub(crate) fn run(&self, arguments: &str) -> Said {
        Said::from(self.command(arguments).output().unwrap())
    }

    pub(crate) fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).json()
    }

    /// The one submission of a `judge run`.
    pub(crate) fn judged(&self, arguments: &str) -> Value {
        let result = self.json(&format!("run {arguments}"));
        assert!(result["error"].is_null(), "{result}");
        result["submissions"][0].clone()
    }

    pub(crate) fn assert_verdict(&self, arguments: &str, verdict: &str) -> Value {
        let judged = self.judged(arguments);
        assert_eq!(judged["verdict"], verdict, "run {arguments}, as {:?}: {judged}", self.user);
        judged
    }

    /// Those of a `stress` or a `shrink`, without their suspects.
    pub(crate) fn findings(&self, arguments: &str) -> Vec<Value> {
        let result = self.json(&format!("{arguments} --no-suspects"));
        result["findings"].as_array().unwrap_or_else(|| panic!("{result}")).clone()
    }

    /// The tiers that work for this user.
    pub(crate) fn tiers(&self) -> Vec<&'static str> {
        self.write(".probe", "#!/bin/sh\n");
        let works = |tier: &&str| {
            let said = self.run(&format!("run .probe --input /dev/null --sandbox {tier}"));
            said.code == 0 || {
                assert!(said.err.contains("no sandbox can be built"), "{}{}", said.out, said.err);
                skip(&format!("the {tier} tier is not available"));
                false
            }
        };
        ["namespaces", "landlock"].into_iter().filter(works).collect()
    }

    /// Compiles C outside the judge.
    pub(crate) fn compile(&self, source: &str, executable: &str) {
        let mut gcc = Command::new("gcc");
        gcc.args(["-O1", "-static", "-w", "-o", executable, source]);
        let said = Said::from(self.prepare(gcc).output().unwrap());
        assert_eq!(said.code, 0, "{}", said.err);
    }
}

impl From<std::process::Output> for Said {
    fn from(output: std::process::Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code().unwrap_or(-1), out, err }
    }
}

impl Said {
    pub(crate) fn json(&self) -> Value {
        let value: Value =
            serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {}\n{}", self.out, self.err));
        assert_eq!(value["format"], 1);
        value
    }

    /// Checks the exit code, and that each phrase is on one of the two streams.
    #[track_caller]
    pub(crate) fn expect(&self, code: i32, phrases: &[&str]) -> &Self {
        let all = format!("{}{}", self.out, self.err);
        let flowed = all.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(self.code, code, "{all}");
        for phrase in phrases {
            assert!(all.contains(phrase) || flowed.contains(phrase), "no {phrase:?} in:\n{all}");
        }
        self
    }
}

pub(crate) fn hint_codes(result: &Value) -> Vec<&str> {
    result["hints"].as_array().unwrap().iter().map(|hint| hint["code"].as_str().unwrap()).collect()
}

/// Waits for something that must happen. The limit is only there so that a failure ends.
#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    for _ in 0..12_000 {
        if let Some(found) = look() {
            return found;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("{what} never happened");
}
