//! Where a problem's inputs come from: its spec, its validators, and a generator.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use judge_files::folder_of;
use judge_languages::{CHECKTESTDATA, CHECKTESTDATA_NEEDS};
use judge_model::{Blob, Error, Files, Filtering, Invocation, Key, Limits, Verdict};
use judge_problem::{Arguments, Code, Convention, Problem, SpecFile, Test, Tool};
use judge_sandbox::Ending;
use judge_testgen::Input;

use crate::{Engine, Mode, Program, Start};

/// With fewer than one in this many inputs accepted, a filter starves.
const STARVING: u64 = 50;

/// The warning for a generator that gives only one input.
pub const IGNORED_SEED: &str =
    "the generator ignores its seed: it prints the same input every time. Read the seed from its first argument";

pub struct Inputs {
    pub spec: Option<Arc<SpecFile>>,
    pub generator: Option<Program>,
    /// Why each validator that cannot run here does not.
    pub unrun: Vec<String>,
    /// Those that the spec names, then the problem's own.
    filters: Vec<(Program, Option<Convention>)>,
    /// The validators' flags for each group of tests. An input is legal if any group admits it.
    arguments: Vec<Arc<Arguments>>,
    limits: Limits,
    offered: AtomicU64,
    accepted: AtomicU64,
}

/// Why a validator rejects an input.
pub struct Objection {
    /// Its place among the spec's `require external` lines, if it is below their number.
    pub at: usize,
    pub validator: String,
    pub said: String,
}

/// How the validators are asked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Asking {
    Cold,
    /// Warm, if a search has warmed them up.
    Quickly,
    /// The same, and one that takes longer than this is given up on.
    Within(Duration),
}

enum Legality {
    Legal,
    Illegal(Objection),
    /// Only when asked [`Asking::Within`] a time.
    TooSlowly,
}

impl Legality {
    fn objection(self) -> Option<Objection> {
        if let Self::Illegal(objection) = self { Some(objection) } else { None }
    }
}

/// The programs that a problem's spec names, by those names.
pub fn externals(problem: &Problem) -> Result<Vec<(String, Tool)>, Error> {
    let Some(file) = &problem.spec else { return Ok(Vec::new()) };
    let find = |external: &judge_testgen::External| {
        let path = folder_of(&file.path).join(&external.file);
        let message = format!("there is no {}. The path starts from the spec's folder", path.display());
        let tool = problem.externals.get(&external.file).cloned().or_else(|| path.exists().then_some(Tool::Path(path)));
        let tool =
            tool.ok_or_else(|| file.mistake(&judge_testgen::SpecError { span: external.span.clone(), message }))?;
        Ok((external.file.clone(), tool))
    };
    file.spec.externals().iter().map(find).collect()
}

/// A validator that runs a Checktestdata script, if the package for that is installed.
fn checktestdata(engine: &Engine, problem: &Problem, name: &str, script: &Blob) -> Result<Option<Program>, Error> {
    let mut code = Code { name: name.into(), ..crate::build::code_of(&CHECKTESTDATA) };
    code.files.insert("script.ctd".into(), script.clone());
    let Ok(program) = judge_model::catch_fault(engine.build_tool("validator", &Tool::Code(code), &problem.rules))?
    else {
        return Ok(None);
    };
    let asking = Invocation::reading(&Blob::empty()).with_arguments(&["--is-installed".to_owned()]);
    let run = program.run(&asking, &problem.limits.patient(), Mode::Once)?;
    Ok(matches!(run.ending, Ending::Exited(42)).then_some(program))
}

/// One for each way in which the problem's groups call the validators.
fn distinct_validator_arguments(problem: &Problem) -> Vec<Arc<Arguments>> {
    let mut distinct: Vec<Arc<Arguments>> = Vec::new();
    let tests = problem.tests.iter().chain(problem.scripted.iter().map(|scripted| &scripted.test));
    // The last group admits the most, so it is asked first.
    for Test { arguments, .. } in tests.rev() {
        let is_new = distinct.iter().all(|known| known.validators != arguments.validators);
        if is_new && arguments.program == problem.arguments.program {
            distinct.push(Arc::clone(arguments));
        }
    }
    if distinct.is_empty() {
        distinct.push(Arc::clone(&problem.arguments));
    }
    distinct
}

impl Inputs {
    /// Builds a problem's generator and validators. If one of those cannot run, no input is known to be legal, and it fails.
    pub fn new(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        let inputs = Self::with_what_runs(engine, problem)?;
        match inputs.unrun.first() {
            Some(why) => Err(Error::machine(format!("nothing can say what is legal: {why}"))),
            None => Ok(inputs),
        }
    }

    fn with_what_runs(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        let generator =
            problem.generator.as_ref().map(|tool| engine.build_tool("generator", tool, &problem.rules)).transpose()?;
        let validators = problem.validators.iter().map(|validator| (validator.tool.clone(), validator.convention));
        let all = externals(problem)?.into_iter().map(|(_, tool)| (tool, None)).chain(validators);
        let mut filters: Vec<_> = all
            .map(|(tool, convention)| Ok((engine.build_tool("validator", &tool, &problem.rules)?, convention)))
            .collect::<Result<_, Error>>()?;
        let limits = problem.limits.patient();
        let mut unrun = Vec::new();
        for (name, script) in &problem.checktestdata {
            match checktestdata(engine, problem, name, script)? {
                Some(program) => filters.push((program, Some(Convention::Kattis))),
                None => unrun.push(format!("{name} is not run. It needs {CHECKTESTDATA_NEEDS}")),
            }
        }
        let arguments = distinct_validator_arguments(problem);
        Ok(Self {
            spec: problem.spec.clone(),
            generator,
            unrun,
            filters,
            arguments,
            limits,
            offered: 0.into(),
            accepted: 0.into(),
        })
    }

    /// Builds only what tells a legal input from another.
    pub fn without_generator(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        Self::new(engine, &Problem { generator: None, ..problem.clone() })
    }

    /// The same for a caller who makes no inputs, and who tells the user of those that are [`Self::unrun`].
    pub fn for_checking(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        let inputs = Self::with_what_runs(engine, &Problem { generator: None, ..problem.clone() })?;
        for why in &inputs.unrun {
            engine.context.warn(why);
        }
        Ok(inputs)
    }

    pub(crate) fn key(&self) -> Key {
        let spec = self.spec.iter().map(|file| file.key().with_value(&judge_testgen::GENERATOR_VERSION).name());
        Key::default()
            .with_all(spec)
            .with_all(self.generator.iter().map(Program::key))
            .with_all(self.filters.iter().map(|(filter, _)| filter.key()))
            .with_all(
                self.arguments
                    .iter()
                    .flat_map(|arguments| &arguments.validators)
                    .map(|(name, flags)| Key::default().with(name).with_all(flags).name()),
            )
    }

    /// Fails, naming the line, if the spec is the source of inputs and has none.
    pub fn check_satisfiable(&self) -> Result<(), Error> {
        let (Some(file), None) = (&self.spec, &self.generator) else { return Ok(()) };
        file.spec.check_satisfiable().map_err(|error| file.mistake(&error).into())
    }

    /// The validators, each with its limits.
    pub fn validators(&self) -> impl Iterator<Item = (&Program, Limits)> {
        self.filters.iter().map(|(filter, _)| (filter, self.limits))
    }

    /// `None` if, with the flags of some group, every validator accepts the input.
    /// Those that a search has warmed up are asked warm.
    pub fn objection(&self, input: &Blob) -> Result<Option<Objection>, Error> {
        self.objection_of_all(input, Asking::Quickly).map(Legality::objection)
    }

    /// Whether cold runs of the validators accept the input.
    pub fn is_surely_legal(&self, input: &Blob) -> Result<bool, Error> {
        Ok(self.objection_of_all(input, Asking::Cold)?.objection().is_none())
    }

    fn objection_of_all(&self, input: &Blob, asking: Asking) -> Result<Legality, Error> {
        let mut first = None;
        for arguments in &self.arguments {
            match self.objection_with(input, arguments, &Files::new(), asking)? {
                illegal @ Legality::Illegal(_) => first = first.or(Some(illegal)),
                other => return Ok(other),
            }
        }
        Ok(first.unwrap_or(Legality::Legal))
    }

    /// The same with a test's own arguments and files.
    fn objection_with(
        &self,
        input: &Blob,
        arguments: &Arguments,
        files: &Files,
        asking: Asking,
    ) -> Result<Legality, Error> {
        let mode = if let Asking::Within(time) = asking { Mode::Briefly(time) } else { Mode::Once };
        let start = if asking == Asking::Cold { Start::Cold } else { Start::MayBeWarm };
        for (at, (filter, convention)) in self.filters.iter().enumerate() {
            let name = judge_files::file_name(filter.source.name.as_ref());
            let names = [name.as_str(), name.split('.').next().unwrap_or_default(), ""];
            let mut invocation = Invocation { files: files.clone(), ..Invocation::reading(input) };
            if convention.is_some() {
                let flags = names.iter().find_map(|name| arguments.validators.get(*name));
                invocation = invocation.with_arguments(flags.into_iter().flatten().chain(&arguments.program));
            }
            let run = filter.run_for_jury(&invocation, &self.limits, mode, start)?;
            if run.failure == Some(Verdict::TLE) && matches!(asking, Asking::Within(time) if time < self.limits.time) {
                return Ok(Legality::TooSlowly);
            }
            if run.failure.is_some_and(|verdict| verdict != Verdict::RE) {
                return Err(Error::problem(format!(
                    "the validator {} failed: {}. Make it faster, or narrow the spec",
                    filter.source.name,
                    run.detail()
                )));
            }
            // 42 is how a Kattis validator says yes.
            if !matches!(
                (convention, run.ending),
                (None | Some(Convention::Testlib), Ending::Exited(0)) | (_, Ending::Exited(42))
            ) {
                let said = format!("{}\n{}", String::from_utf8_lossy(&run.output.head(1000)?), run.stderr);
                let said =
                    said.trim().lines().last().map_or_else(|| format!("it ended with {}", run.cause()), str::to_owned);
                return Ok(Legality::Illegal(Objection { at, validator: filter.source.name.clone(), said }));
            }
        }
        Ok(Legality::Legal)
    }

    /// Whether a made input is legal. The answers are counted.
    pub fn accepts(&self, input: &Blob) -> Result<bool, Error> {
        Ok(self.accepts_within(input, Duration::MAX)? == Some(true))
    }

    /// The same, or `None` if a validator needs more than `time` to say.
    pub fn accepts_within(&self, input: &Blob, time: Duration) -> Result<Option<bool>, Error> {
        let accepted = match self.objection_of_all(input, Asking::Within(time.min(self.limits.time)))? {
            Legality::TooSlowly => return Ok(None),
            legality => legality.objection().is_none(),
        };
        self.offered.fetch_add(1, Relaxed);
        self.accepted.fetch_add(accepted.into(), Relaxed);
        Ok(Some(accepted))
    }

    /// `None` without filters.
    pub fn filtering(&self) -> Option<Filtering> {
        let offered = self.offered.load(Relaxed);
        let accepted = self.accepted.load(Relaxed);
        (!self.filters.is_empty()).then_some(Filtering {
            offered,
            accepted,
            starved: offered > 0 && accepted * STARVING < offered,
        })
    }

    /// Reads a text against the spec, if there is one, and asks the validators. The inner error says where it is illegal.
    pub fn read(&self, name: &str, text: &Blob) -> Result<Result<Option<Input>, String>, Error> {
        self.read_with(name, text, None)
    }

    /// The same with a test's own arguments and files.
    pub fn read_with(
        &self,
        name: &str,
        text: &Blob,
        test: Option<&Test>,
    ) -> Result<Result<Option<Input>, String>, Error> {
        let (tidy, input) = match &self.spec {
            None => (text.clone(), None),
            Some(file) => {
                let bytes = text.bytes()?;
                match file.spec.read(&bytes) {
                    Err(illegal) => return Ok(Err(file.explain(name, &bytes, &illegal))),
                    Ok(reading) if self.filters.is_empty() => return Ok(Ok(Some(reading.input))),
                    Ok(reading) => (Blob::from_bytes(file.spec.write(&reading.input)), Some(reading.input)),
                }
            }
        };
        let objection = match test {
            Some(test) => self.objection_with(&tidy, &test.arguments, &test.files, Asking::Cold)?.objection(),
            None => self.objection(&tidy)?,
        };
        Ok(match objection {
            Some(Objection { validator, said, .. }) => Err(format!("{name}: {validator} rejects it: {said}")),
            None => Ok(input),
        })
    }

    /// Whether anything can tell a legal input from another.
    pub fn can_validate(&self) -> bool {
        self.spec.is_some() || !self.filters.is_empty()
    }

    /// What the generator prints for a seed, and its value if there is a spec. With a spec it must be legal.
    pub fn generate(&self, generator: &Program, seed: u64) -> Result<(Blob, Option<Input>), Error> {
        let run = generator.run(
            &Invocation::reading(&Blob::empty()).with_arguments(&[seed.to_string()]),
            &self.limits,
            Mode::Once,
        )?;
        let name = &generator.source.name;
        let text = match crate::Answer::of(run) {
            crate::Answer::Given(text) => judge_problem::read_data(&text)?.0,
            crate::Answer::Failed(_, why) => {
                return Err(Error::problem(format!("the generator {name} fails with seed {seed}: {why}")));
            }
        };
        match self.read(&format!("seed {seed}"), &text)? {
            Ok(Some(input)) if let Some(file) = &self.spec => {
                Ok((Blob::from_bytes(file.spec.write(&input)), Some(input)))
            }
            Ok(input) => Ok((text, input)),
            Err(why) => {
                Err(Error::problem(format!("the generator {name} made an illegal input. Fix it, or the spec:\n{why}")))
            }
        }
    }
}
