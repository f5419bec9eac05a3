//! A built program: what its boxes hold, and the command that starts it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use judge_files::file_name;
use judge_languages::{Project, RuleSettings};
use judge_model::{Context, Error, Limits};
use judge_sandbox::{Command, Layout, Processes};

use crate::build::BuildPlan;
use crate::cache::{Entry, Seal, keeps_changing};
use crate::running::ProgramBox;
use crate::toolchain::is_system;
use crate::toolchain::placeholders::Placeholders;
use crate::{Engine, Language, Source, Toolchain, Variant};

const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// Threads and processes together: room for a runtime's own threads, and an early end to a fork bomb.
pub(crate) const MOST_TASKS: u32 = 256;
/// A program's home and its place for temporary files, unless its run has a working folder of its own.
pub(crate) const SCRATCH: &str = "/scratch";

pub struct Program {
    pub source: Source,
    /// Its runs report to this engine's context, and are cancelled with it.
    pub engine: Engine,
    pub(crate) rules: RuleSettings,
    pub(crate) folder: PathBuf,
    pub(crate) layout: Layout,
    pub(crate) names: Placeholders,
    /// The command that starts it, with its placeholders.
    pub(crate) template: Vec<String>,
    /// The class that it starts in or that has its function, or the executable that its Makefile made.
    pub(crate) entry: String,
    calling_key: String,
    /// The one run of a command that has all the unit tests.
    pub(crate) whole_run: Mutex<Option<crate::Run>>,
    /// For a submission to a project, which is run by that alone.
    pub(crate) examination: Option<crate::unit_tests::Examination>,
    environment: Vec<String>,
    pub(crate) rule_set: String,
    /// For building it again, should its files be taken from the cache.
    pub(crate) plan: BuildPlan,
    pub(crate) seal: Mutex<Arc<Seal>>,
    /// Boxes that are not in use. They serve this program and never another.
    pub(crate) idle: Mutex<Vec<ProgramBox>>,
    pub(crate) warm: crate::warm::Warm,
}

/// The whole environment of a program or a compiler. Nothing comes from the judge's own.
pub(crate) fn environment(
    tools: &Toolchain,
    of_language: &Option<BTreeMap<String, String>>,
    temporary: &str,
) -> Vec<String> {
    let path: Vec<String> = tools.folders().chain(SYSTEM_FOLDERS.map(String::from)).collect();
    let fixed = [
        ("PATH", &*path.join(":")),
        ("LANG", "C.UTF-8"),
        ("TZ", "UTC"),
        ("HOME", temporary),
        ("TMPDIR", temporary),
        ("OMP_NUM_THREADS", "1"),
    ]
    .map(|(name, value)| (name.to_owned(), value.to_owned()));
    let mut all = BTreeMap::from(fixed);
    let names = tools.placeholders();
    all.extend(of_language.iter().flatten().map(|(name, value)| (name.clone(), names.fill(value))));
    all.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name}={value}")).collect()
}

/// An environment with some settings in the place of its own.
pub(crate) fn with_settings(mut environment: Vec<String>, settings: &[String]) -> Vec<String> {
    let name = |setting: &String| setting.split('=').next().map(String::from);
    environment.retain(|own| settings.iter().all(|other| name(other) != name(own)));
    environment.extend_from_slice(settings);
    environment
}

fn template(source: &Source) -> Vec<String> {
    let mut template = match source.project {
        Some(Project::Make) => vec!["{dir}/{entry}".into()],
        _ => source.language.settings.run.clone().unwrap_or_default(),
    };
    let Some(words) = source.interface.test_command() else { return template };
    if let Some(classes) = source.language.classes() {
        (classes.for_unit_tests)(&mut template);
    }
    crate::unit_tests::command::filled(words, &template)
}

/// The language and the tools that run a program. A script's `#!` line may choose others than those that built it.
struct Runtime {
    language: Arc<Language>,
    tools: Arc<Toolchain>,
    /// The command of that line. It is empty for any other program.
    interpreter: Vec<String>,
}

impl Runtime {
    fn of(engine: &Engine, plan: &BuildPlan) -> Result<Self, Error> {
        let source = &plan.source;
        let mut runtime =
            Self { language: Arc::clone(&source.language), tools: Arc::clone(&plan.tools), interpreter: Vec::new() };
        let text = source.text();
        let words = match judge_languages::interpreter(&text) {
            Some(words) if source.language.is_script() => words,
            _ => return Ok(runtime),
        };
        let name = file_name(Path::new(words[0]));
        let system = SYSTEM_FOLDERS.map(|folder| Path::new(folder).join(&name));
        let mut places = [PathBuf::from(words[0])].into_iter().chain(system);
        let mut program = places.find(|path| path.is_file() && path.canonicalize().is_ok_and(|real| is_system(&real)));
        if let Some(known) = engine.languages.run_by(&name) {
            runtime.tools = engine.toolchains.of(&known)?;
            program = runtime.tools.runtime.clone();
            runtime.language = known;
        }
        let Some(program) = program else {
            return Err(Error::machine(format!(
                "{} starts with #!{}, which is not among the system's programs. Install it",
                source.name, words[0]
            )));
        };
        runtime.interpreter.push(program.to_string_lossy().into_owned());
        runtime.interpreter.extend(words[1..].iter().map(|word| word.to_string()));
        Ok(runtime)
    }
}

impl Program {
    pub(crate) fn new(engine: &Engine, plan: BuildPlan, rule_set: &str, built: Entry<String>) -> Result<Self, Error> {
        let source = &plan.source;
        let variant = plan.variant;
        let Entry { folder, facts: entry, seal } = built;
        let Runtime { language, tools, interpreter } = Runtime::of(engine, &plan)?;
        // A sanitizer starts a helper to name the lines of a trace.
        let forks = source.language.settings.processes == Some(true)
            || source.is_driven
            || source.interface.unit_tests.is_some()
            || variant == Variant::Sanitized;
        let layout = Layout {
            readable: tools.readable.iter().cloned().chain([folder.clone()]).collect(),
            workspace: None,
            // A command of unit tests may run a compiler.
            builds: source.interface.test_command().is_some(),
            empty: engine.cache.empty.clone(),
            processes: if forks { Processes::Allowed } else { Processes::Denied },
            writes_tmp: false,
            reads_proc: variant == Variant::Sanitized
                || tools.runtime.is_some()
                || source.interface.unit_tests.is_some(),
        };
        let mut environment = environment(&tools, &language.settings.env, SCRATCH);
        if variant == Variant::Sanitized {
            environment.extend(
                ["ASAN_OPTIONS=detect_leaks=0:handle_abort=1", "UBSAN_OPTIONS=print_stacktrace=1"].map(String::from),
            );
        }
        let driver = source.driver.as_ref();
        let names = tools
            .placeholders()
            .with("dir", folder.display())
            .with("main", driver.and_then(|driver| driver.start.as_deref()).unwrap_or(source.main()))
            .with("entry", driver.and_then(|driver| driver.entry).unwrap_or(&entry))
            .with_all("interpreter", interpreter);
        Ok(Self {
            source: source.clone(),
            engine: engine.clone(),
            rules: engine.languages.rules(rule_set, &source.language.name)?,
            folder,
            layout,
            names,
            template: template(source),
            entry,
            calling_key: source.calling_key()?,
            whole_run: Mutex::default(),
            examination: None,
            environment,
            rule_set: rule_set.into(),
            plan,
            seal: seal.into(),
            idle: Mutex::default(),
            warm: Default::default(),
        })
    }

    /// A name for exactly this build and way of running it.
    pub fn key(&self) -> String {
        let run = self.template.iter().chain(self.rules.run_flags.iter().flatten());
        judge_model::Key::default()
            .with(file_name(&self.folder))
            .with(&self.calling_key)
            .with_all(run)
            .with_all(&self.environment)
            .name()
    }

    /// Whether its main file is the submission's, and not a driver of the teacher's.
    pub fn starts_in_own_code(&self) -> bool {
        !self.source.is_driven
    }

    /// A problem's limits with this language's allowances.
    pub fn allowed(&self, limits: &Limits) -> Limits {
        self.rules.allowed(limits)
    }

    /// A command with its placeholders filled in for a problem's limits, with the given flags for the runtime.
    pub(crate) fn arguments(&self, template: &[String], flags: &[String], limits: &Limits) -> Vec<String> {
        let megabytes = (limits.memory >> 20).max(8);
        // A young generation of this size keeps garbage from counting, and is seldom collected.
        let young = (megabytes / 8).clamp(2, 24);
        let names = self
            .names
            .clone()
            .with("memory", megabytes)
            .with("young", young)
            .with("start", 2 * young)
            .with("heap", megabytes + young)
            .with("stack", megabytes.min(1024));
        let flags = names.command(flags);
        names.with_all("flags", flags).command(template)
    }

    /// What a box is given to run it under a problem's limits.
    pub(crate) fn command(&self, arguments: Vec<String>, limits: &Limits) -> Command {
        let settings = &self.source.language.settings;
        let allowed = self.allowed(limits);
        let stack = settings.stack.map_or(allowed.memory, |stack| stack.0);
        // The C library sets aside as much for each thread's stack as the main one may have.
        let reserve = settings.reserve.map_or((8 << 30) + stack.saturating_mul(MOST_TASKS.into()), |reserve| reserve.0);
        let limits = judge_sandbox::Limits {
            cpu: allowed.time,
            wall: allowed.wall(),
            memory: allowed.memory,
            output: allowed.output,
            stack,
            data: allowed.memory + reserve,
            file_size: allowed.output.max(16 << 20),
            tasks: MOST_TASKS,
        };
        Command { arguments, environment: self.environment.clone(), limits }
    }

    /// The same program under another context. Its build comes from the cache.
    pub fn in_context(&self, context: Context) -> Result<Self, Error> {
        let engine = self.engine.in_context(context);
        let built = engine.compiler.install(&self.plan)?.map_err(|_| keeps_changing())?;
        Self::new(&engine, self.plan.clone(), &self.rule_set, built)
    }
}
