//! Where a problem's inputs come from: its spec, the spec's external filters, and a generator.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use judge_files::{Blob, Key, folder_of};
use judge_problem::{Limits, Problem, SpecFile};
use judge_sandbox::Ending;
use judge_testgen::Input;

use crate::{Engine, Error, Program, Solver, Verdict};

/// With fewer than one in this many inputs accepted, a filter starves.
const STARVING: u64 = 50;

/// The warning for a generator that gives only one input.
pub const IGNORED_SEED: &str =
    "the generator ignores its seed: it prints the same input every time. Read the seed from its first argument";

pub struct Inputs<'e> {
    pub spec: Option<Arc<SpecFile>>,
    pub generator: Option<Program<'e>>,
    filters: Vec<Program<'e>>,
    limits: Limits,
    offered: AtomicU64,
    accepted: AtomicU64,
}

/// What the external filters have said so far.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Verdicts {
    pub offered: u64,
    pub accepted: u64,
    pub starved: bool,
}

impl std::fmt::Display for Verdicts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the external filter accepted {} of {} inputs", self.accepted, self.offered)?;
        f.write_str(if self.starved {
            ", so it starves. Move its rules into the spec, or give a --generator"
        } else {
            ""
        })
    }
}

impl Engine {
    /// Builds a problem's generator and filters.
    pub fn inputs(&self, problem: &Problem) -> Result<Inputs<'_>, Error> {
        let generator =
            problem.generator.as_ref().map(|path| self.build_tool("generator", path, &problem.rules)).transpose()?;
        let mut filters = Vec::new();
        for (file, external) in
            problem.spec.iter().flat_map(|file| file.spec.externals().iter().map(move |external| (file, external)))
        {
            let path = folder_of(&file.path).join(&external.file);
            if !path.exists() {
                let message = format!("there is no {}. The path starts from the spec's folder", path.display());
                return Err(file.mistake(&judge_testgen::SpecError { span: external.span.clone(), message }).into());
            }
            filters.push(self.build_tool("validator", &path, &problem.rules)?);
        }
        let limits = Solver::patient(&problem.limits);
        Ok(Inputs { spec: problem.spec.clone(), generator, filters, limits, offered: 0.into(), accepted: 0.into() })
    }
}

impl Inputs<'_> {
    pub(crate) fn key(&self) -> Key {
        let spec = self
            .spec
            .iter()
            .map(|file| format!("{} {:?} {}", judge_testgen::GENERATOR_VERSION, file.maxima, file.text));
        Key::default()
            .with_all(spec)
            .with_all(self.generator.iter().map(Program::key))
            .with_all(self.filters.iter().map(Program::key))
    }

    /// Fails, naming the line, if the spec is the source of inputs and has none.
    pub fn check_satisfiable(&self) -> Result<(), Error> {
        let Some(file) = self.spec.as_ref().filter(|_| self.generator.is_none()) else { return Ok(()) };
        file.spec.check_satisfiable().map_err(|error| file.mistake(&error).into())
    }

    /// `None` if every filter accepts the input; otherwise which one does not, and what it said.
    pub fn objection(&self, input: &Blob) -> Result<Option<(usize, String)>, Error> {
        for (at, filter) in self.filters.iter().enumerate() {
            let run = filter.run(input, &self.limits)?;
            if run.failure.is_some_and(|verdict| verdict != Verdict::RE) {
                return Err(Error::Judge(format!(
                    "the validator {} failed: {}. Make it faster, or narrow the spec",
                    filter.source.name,
                    run.detail()
                )));
            }
            // 42 is how a Kattis validator says yes.
            if !matches!(run.ending, Ending::Exited(0 | 42)) {
                let said = format!("{}\n{}", String::from_utf8_lossy(&run.output.head(1000)?), run.stderr);
                return Ok(Some((at, said.trim().lines().last().map_or_else(|| run.detail(), str::to_owned))));
            }
        }
        Ok(None)
    }

    /// Whether a made input is legal. The answers are counted.
    pub fn accepts(&self, input: &Blob) -> Result<bool, Error> {
        let accepted = self.objection(input)?.is_none();
        self.offered.fetch_add(1, Relaxed);
        self.accepted.fetch_add(accepted.into(), Relaxed);
        Ok(accepted)
    }

    /// `None` without filters.
    pub fn verdicts(&self) -> Option<Verdicts> {
        let (offered, accepted) = (self.offered.load(Relaxed), self.accepted.load(Relaxed));
        (!self.filters.is_empty()).then_some(Verdicts {
            offered,
            accepted,
            starved: offered > 0 && accepted * STARVING < offered,
        })
    }

    /// Reads a text against the spec, if there is one. The inner error says where it is illegal.
    pub fn read(&self, name: &str, text: &Blob) -> Result<Result<Option<Input>, String>, Error> {
        let Some(file) = &self.spec else { return Ok(Ok(None)) };
        let bytes = text.bytes()?;
        Ok(match file.spec.read(&bytes) {
            Err(illegal) => Err(file.explain(name, &bytes, &illegal)),
            Ok(reading) => match self.objection(&Blob::from_bytes(file.spec.write(&reading.input)))? {
                Some((at, said)) => Err(format!("{name}: {} rejects it: {said}", self.filters[at].source.name)),
                None => Ok(Some(reading.input)),
            },
        })
    }

    /// What the generator prints for a seed, and its value if there is a spec. With a spec it must be legal.
    pub fn generate(&self, generator: &Program<'_>, seed: u64) -> Result<(Blob, Option<Input>), Error> {
        let run = generator.run_with(&Blob::from_bytes(&b""[..]), &self.limits, &[seed.to_string()])?;
        let name = &generator.source.name;
        let text = match crate::Answer::of(run) {
            crate::Answer::Given(text) => judge_problem::read_data(&text)?.0,
            crate::Answer::Failed(_, why) => {
                return Err(Error::Judge(format!("the generator {name} fails with seed {seed}: {why}")));
            }
        };
        match self.read(&format!("seed {seed}"), &text)? {
            Ok(input) => Ok((
                self.spec
                    .as_ref()
                    .zip(input.as_ref())
                    .map_or(text, |(file, input)| Blob::from_bytes(file.spec.write(input))),
                input,
            )),
            Err(why) => {
                Err(Error::Judge(format!("the generator {name} made an illegal input. Fix it, or the spec:\n{why}")))
            }
        }
    }
}
