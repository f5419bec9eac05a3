//! Where a problem's inputs come from: its spec, its validators, and its generators.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use judge_files::folder_of;
use judge_languages::{CHECKTESTDATA, CHECKTESTDATA_NEEDS, TESTLIB_HEADER};
use judge_model::{Blob, Error, Files, Filtering, Invocation, Key, Limits, Verdict, catch_fault};
use judge_problem::{Arguments, Code, Convention, Problem, SpecFile, Test, Tool};
use judge_sandbox::Ending;
use judge_testgen::{Input, Recorded, Space};
use rayon::prelude::*;

use crate::{Engine, Mode, Program, Start};

/// With fewer than one in this many inputs accepted, a filter starves.
const STARVING: u64 = 50;

/// The warning for a generator that gives only one input.
pub const IGNORED_SEED: &str =
    "the generator ignores its seed: it prints the same input every time. Read the seed from its first argument";

pub struct Inputs {
    pub spec: Option<Arc<SpecFile>>,
    /// Without a spec, the validator that inputs are drawn from, with its place among the filters.
    recorded: Option<(Recorded, usize)>,
    /// Whether that validator, as it was written, has rejected one of those. It is then asked about each.
    is_drawing_doubted: AtomicBool,
    /// Why inputs are not drawn from a validator that uses testlib.
    pub undrawn: Option<String>,
    generators: Vec<Program>,
    /// Whether its generators are another's, so that the user cannot mend one that fails.
    has_foreign_generators: bool,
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
    /// Cold, and only the one at this place.
    Only(usize),
    /// Of an input that was made here, so that a validator which drew it is not asked. Warm, if a search has warmed them up.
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

/// What a problem's package tells a validator.
fn flags_for(name: &str, arguments: &Arguments) -> Vec<String> {
    let name = judge_files::file_name(name.as_ref());
    let names = [name.as_str(), name.split('.').next().unwrap_or_default(), ""];
    let flags = names.iter().find_map(|name| arguments.validators.get(*name));
    flags.into_iter().flatten().chain(&arguments.program).cloned().collect()
}

/// A validator as its author meant it. Without testlib's header at hand, one that includes it gets the judge's.
fn build_validator(engine: &Engine, tool: &Tool, rules: &str) -> Result<Program, Error> {
    let source = engine.tool_source("validator", tool)?;
    if source.testlib_header().is_some() || !tool.uses_testlib() {
        return engine.build_tool("validator", tool, rules);
    }
    let why = match engine.build_drawing(&source, rules)? {
        Ok(program) => return Ok(program),
        Err(why) => why,
    };
    // The compiler may have a header of its own. If not, it would only say that there is none.
    catch_fault(engine.build_tool("validator", tool, rules))?.map_err(|_| {
        Error::problem(format!(
            "the validator {} cannot be used, since {why}\nFix it or, if it needs more of testlib, put {TESTLIB_HEADER} beside it",
            source.name
        ))
    })
}

/// Whether inputs are to be made, or only checked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Making {
    Nothing,
    WithoutDrawing,
    Anything,
}

impl Inputs {
    /// For a search. If a generator or a validator cannot run, no input is known to be legal, and it fails.
    pub fn new(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        Self::with_what_runs(engine, problem, Making::Anything)?.with_every_validator()
    }

    /// The same, where a validator only checks inputs.
    pub fn without_drawing(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        Self::with_what_runs(engine, problem, Making::WithoutDrawing)?.with_every_validator()
    }

    /// Builds only what tells a legal input from another.
    pub fn without_generator(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        Self::with_what_runs(engine, problem, Making::Nothing)?.with_every_validator()
    }

    /// The same for a caller who makes no inputs, and who tells the user of those that are [`Self::unrun`].
    pub fn for_checking(engine: &Engine, problem: &Problem) -> Result<Self, Error> {
        let inputs = Self::with_what_runs(engine, problem, Making::Nothing)?;
        for why in &inputs.unrun {
            engine.context.warn(why);
        }
        Ok(inputs)
    }

    fn with_every_validator(self) -> Result<Self, Error> {
        match self.unrun.first() {
            Some(why) => Err(Error::machine(format!("nothing can say what is legal: {why}"))),
            None => Ok(self),
        }
    }

    fn with_what_runs(engine: &Engine, problem: &Problem, making: Making) -> Result<Self, Error> {
        let rules = &problem.rules;
        let named = externals(problem)?.into_iter().map(|(_, tool)| (tool, None));
        let all = Vec::from_iter(
            named.chain(problem.validators.iter().map(|validator| (validator.tool.clone(), validator.convention))),
        );
        let drawn_from = problem.drawing_validator().filter(|_| making == Making::Anything);
        let build_drawing = |at: usize| engine.build_drawing(&engine.tool_source("validator", &all[at].0)?, rules);
        let build_filters = || {
            let build = |(tool, convention): &(Tool, _)| Ok((build_validator(engine, tool, rules)?, *convention));
            all.par_iter().map(build).collect::<Result<Vec<_>, Error>>()
        };
        let build_generators = || {
            let wanted = problem.generators.par_iter().filter(|_| making != Making::Nothing);
            wanted.map(|tool| engine.build_tool("generator", tool, rules)).collect::<Result<Vec<_>, _>>()
        };
        let (drawing, (filters, generators)) =
            rayon::join(|| drawn_from.map(build_drawing).transpose(), || rayon::join(build_filters, build_generators));
        let mut inputs = Self {
            spec: problem.spec.clone(),
            recorded: None,
            is_drawing_doubted: false.into(),
            undrawn: None,
            generators: generators?,
            has_foreign_generators: problem.format == judge_problem::PackageFormat::TestcaseAc,
            unrun: Vec::new(),
            filters: filters?,
            arguments: distinct_validator_arguments(problem),
            limits: problem.limits.patient(),
            offered: 0.into(),
            accepted: 0.into(),
        };
        for (name, script) in &problem.checktestdata {
            match checktestdata(engine, problem, name, script)? {
                Some(program) => inputs.filters.push((program, Some(Convention::Kattis))),
                None => inputs.unrun.push(format!("{name} is not run. It needs {CHECKTESTDATA_NEEDS}")),
            }
        }
        if let Some((at, drawing)) = drawn_from.zip(drawing?) {
            let name = all[at].0.name();
            let flags = flags_for(&name, &inputs.arguments[0]);
            match drawing.map_or_else(|why| Ok(Err(why)), |drawing| inputs.study(problem, drawing, flags))? {
                Ok(recorded) => inputs.recorded = Some((recorded, at)),
                Err(why) => {
                    inputs.undrawn = Some(format!("no inputs are drawn from the validator {name}, since {why}"))
                }
            }
        }
        Ok(inputs)
    }

    /// Where inputs are made, varied and shrunk.
    pub fn space(&self) -> Option<&dyn Space> {
        self.spec.as_ref().map(|file| file.spec.space()).or(self.recorded.as_ref().map(|(recorded, _)| recorded as _))
    }

    /// Whether that is a validator.
    pub fn is_drawn(&self) -> bool {
        self.recorded.is_some()
    }

    pub fn has_generator(&self) -> bool {
        !self.generators.is_empty()
    }

    /// Whether all inputs come from a generator. Beside a spec, one is given because the spec's own inputs will not do.
    pub fn is_only_generated(&self) -> bool {
        self.has_generator() && !self.is_drawn()
    }

    pub(crate) fn key(&self) -> Key {
        let spec = self.spec.iter().map(|file| file.key().with_value(&judge_testgen::GENERATOR_VERSION).name());
        Key::default()
            .with_all(spec)
            .with_all(self.generators.iter().map(Program::key))
            .with_all(self.filters.iter().map(|(filter, _)| filter.key()))
            .with_all(
                self.arguments
                    .iter()
                    .flat_map(|arguments| &arguments.validators)
                    .map(|(name, flags)| Key::default().with(name).with_all(flags).name()),
            )
    }

    /// Fails, with the cause, if the spec or the validator is the source of inputs and has none.
    pub fn check_satisfiable(&self) -> Result<(), Error> {
        match (&self.spec, &self.undrawn) {
            _ if self.has_generator() => Ok(()),
            (Some(file), _) => file.spec.check_satisfiable().map_err(|error| file.mistake(&error).into()),
            (None, Some(why)) => Err(Error::usage(
                "problem",
                format!("{why}\nGive --generator or --spec, or add a sample to the problem"),
            )),
            (None, None) => Ok(()),
        }
    }

    /// Whether a validator need not be asked about the inputs that are made here.
    fn has_made_them(&self, at: usize) -> bool {
        self.recorded.as_ref().is_some_and(|(_, drawing)| *drawing == at) && !self.is_drawing_doubted.load(Relaxed)
    }

    /// The validators that made inputs must pass, each with its limits.
    pub fn validators(&self) -> impl Iterator<Item = (&Program, Limits)> {
        let asked = self.filters.iter().enumerate().filter(|(at, _)| !self.has_made_them(*at));
        asked.map(|(_, (filter, _))| (filter, self.limits))
    }

    /// `None` if, with the flags of some group, every validator accepts the input.
    /// Those that a search has warmed up are asked warm.
    pub fn objection(&self, input: &Blob) -> Result<Option<Objection>, Error> {
        self.objection_of_all(input, Asking::Quickly).map(Legality::objection)
    }

    /// Whether cold runs of the validators accept the input.
    pub fn is_surely_legal(&self, input: &Blob) -> Result<bool, Error> {
        let is_legal = self.sure_objection_of(input, None)?.is_none();
        self.is_drawing_doubted.fetch_or(!is_legal, Relaxed);
        Ok(is_legal)
    }

    /// From a cold run of the validator at a place, or of all.
    pub(super) fn sure_objection_of(&self, input: &Blob, at: Option<usize>) -> Result<Option<Objection>, Error> {
        self.objection_of_all(input, at.map_or(Asking::Cold, Asking::Only)).map(Legality::objection)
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
        let start = if matches!(asking, Asking::Cold | Asking::Only(_)) { Start::Cold } else { Start::MayBeWarm };
        let is_asked = |at: usize| match asking {
            Asking::Cold => true,
            Asking::Only(only) => at == only,
            Asking::Quickly | Asking::Within(_) => !self.has_made_them(at),
        };
        for (at, (filter, convention)) in self.filters.iter().enumerate().filter(|(at, _)| is_asked(*at)) {
            let mut invocation = Invocation { files: files.clone(), ..Invocation::reading(input) };
            if convention.is_some() {
                invocation = invocation.with_arguments(flags_for(&filter.source.name, arguments));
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
        (self.validators().next().is_some() && (offered > 0 || !self.is_only_generated())).then_some(Filtering {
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
            None if let (Some((recorded, _)), None) = (&self.recorded, test) => {
                let bytes = text.bytes()?;
                let input = recorded.parse(&bytes).or_else(|| recorded.parse(&judge_files::trim_lines(&bytes)));
                match &input {
                    Some(input) if let Some(value) = recorded.excess(input) => {
                        return Ok(Err(format!("{name}: its `{value}` is above --max")));
                    }
                    Some(parsed) => (Blob::from_bytes(recorded.write(parsed)), input),
                    None => (text.clone(), None),
                }
            }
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
            None if self.is_drawn() && input.is_none() => self.sure_objection_of(&tidy, None)?,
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

    /// Each seed has one of the generators.
    fn generator_of(&self, seed: u64) -> Option<&Program> {
        self.generators.get(seed as usize % self.generators.len().max(1))
    }

    pub(super) fn printed(&self, seed: u64) -> Result<Option<Blob>, Error> {
        let Some(generator) = self.generator_of(seed) else { return Ok(None) };
        let invocation = Invocation::reading(&Blob::empty()).with_arguments(&[seed.to_string()]);
        match crate::Answer::of(generator.run(&invocation, &self.limits, Mode::Once)?) {
            crate::Answer::Given(text) => Ok(Some(judge_problem::read_data(&text)?.0)),
            crate::Answer::Failed(..) if self.has_foreign_generators => Ok(None),
            crate::Answer::Failed(_, why) => {
                Err(Error::problem(format!("the generator {} fails with seed {seed}: {why}", generator.source.name)))
            }
        }
    }

    /// What a generator prints for a seed, and its value if there is a space. It must be legal.
    /// `None` without a generator, and where a library's own fails.
    pub fn generate(&self, seed: u64) -> Result<Option<(Blob, Option<Input>)>, Error> {
        let (Some(generator), Some(text)) = (self.generator_of(seed), self.printed(seed)?) else { return Ok(None) };
        match (self.read(&format!("seed {seed}"), &text)?, self.space()) {
            (Ok(Some(input)), Some(space)) => Ok(Some((Blob::from_bytes(space.write(&input)), Some(input)))),
            (Ok(input), _) => Ok(Some((text, input))),
            (Err(_), _) if self.has_foreign_generators => Ok(None),
            (Err(why), _) => {
                let name = &generator.source.name;
                let rule = if self.spec.is_some() { "spec" } else { "validator" };
                Err(Error::problem(format!(
                    "the generator {name} made an illegal input. Fix it, or the {rule}:\n{why}"
                )))
            }
        }
    }
}
