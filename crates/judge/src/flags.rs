//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use judge_classroom::identity::MatchBy;
use judge_classroom::{Ledger, Searching};
use judge_languages::Signature;
use judge_model::{Bytes, Error, Tier, Time};
use judge_problem::{Checker, FileName, JuryProgram, Problem, Reference, SpecFile, Tool};

#[derive(Args, Clone)]
#[command(next_help_heading = "Shared options")]
pub(crate) struct Shared {
    /// Print one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// How many programs to run at once [default: the number of cores]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) jobs: Option<u16>,
    /// CPU time for each test, such as 2s or 500ms
    #[arg(long, global = true, value_name = "TIME")]
    pub(crate) time_limit: Option<Time>,
    /// Memory for each test, such as 256MB
    #[arg(long, global = true, value_name = "SIZE")]
    pub(crate) memory_limit: Option<Bytes>,
    /// Output for each test, such as 128MB
    #[arg(long, global = true, value_name = "SIZE")]
    pub(crate) output_limit: Option<Bytes>,
    /// Compiler flags and allowances: standard, baekjoon, or a set from judge.toml
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) rules: Option<String>,
    /// How to confine programs
    #[arg(long, global = true, value_name = "TIER", default_value = "auto")]
    pub(crate) sandbox: SandboxFlag,
    /// A folder of headers or modules (may be repeated)
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) include: Vec<PathBuf>,
    /// Have the compiler define this name, as in DEBUG or N=5, in a program that you name (may be repeated)
    #[arg(short = 'D', long, global = true, value_name = "NAME", value_parser = definition)]
    pub(crate) define: Vec<String>,
    /// The encoding of whatever is not UTF-8, as in gbk or names=cp850,text=windows-1252 [default: a guess]
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) encoding: Option<judge_files::ChosenEncodings>,
}

impl Shared {
    /// Puts the limits and the rules that were given in place of the problem's.
    pub(crate) fn set_limits(&self, problem: &mut Problem) {
        if let Some(time) = self.time_limit {
            problem.set_time_limit(time.0);
        }
        if let Some(memory) = self.memory_limit {
            problem.limits.memory = memory.0;
        }
        if let Some(output) = self.output_limit {
            problem.limits.output = output.0;
        }
        if let Some(rules) = &self.rules {
            problem.rules = rules.clone();
        }
    }

    pub(crate) fn check_for_class(&self) -> Result<(), Error> {
        if self.define.is_empty() {
            return Ok(());
        }
        Err(Error::usage("usage", "-D is for one program. For a class, set `extra_flags` in judge.toml"))
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum SandboxFlag {
    Auto,
    Namespaces,
    Landlock,
    None,
}

impl SandboxFlag {
    pub(crate) fn tier(self) -> Option<Tier> {
        match self {
            Self::Auto => None,
            Self::Namespaces => Some(Tier::Namespaces),
            Self::Landlock => Some(Tier::Landlock),
            Self::None => Some(Tier::None),
        }
    }
}

/// Which problem is meant, and what to change in it.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "The problem")]
pub(crate) struct ProblemFlags {
    /// A name or alias from judge.toml, a built-in problem, or a package or folder of tests, zipped or not
    #[arg(short, long)]
    pub(crate) problem: Option<String>,
    /// A program that is known to be right: a source file, an executable or a Cargo folder
    #[arg(long, value_name = "FILE")]
    pub(crate) reference: Option<String>,
    /// What legal inputs look like
    #[arg(long, value_name = "FILE")]
    pub(crate) spec: Option<PathBuf>,
    /// A program that says whether an input is legal. One that uses testlib also makes inputs, in the place of a spec
    #[arg(long, value_name = "FILE")]
    pub(crate) validator: Option<PathBuf>,
    /// A program that prints an input, given a seed as its argument
    #[arg(long, value_name = "FILE")]
    pub(crate) generator: Option<PathBuf>,
    /// tokens, exact, lines, unordered-lines, ignore-case, prompts, float:1e-6, baekjoon, kattis, or a program by the testlib or the Kattis convention
    #[arg(long, value_name = "NAME|FILE")]
    pub(crate) checker: Option<Checker>,
    /// A program that talks with the submission, by either convention
    #[arg(long, value_name = "FILE")]
    pub(crate) interactor: Option<JuryProgram>,
    /// Call this function, as in "search(x: int, seq: list[int]) -> int"
    #[arg(long, value_name = "SIGNATURE")]
    pub(crate) function: Option<Signature>,
    /// The file that programs read, in place of standard input
    #[arg(long, value_name = "NAME")]
    pub(crate) input_file: Option<FileName>,
    /// The file that programs write, in place of standard output
    #[arg(long, value_name = "NAME")]
    pub(crate) output_file: Option<FileName>,
    /// Narrow a bound of the spec or the validator, as in n=8 (may be repeated)
    #[arg(long, value_name = "NAME=N", value_parser = maximum, value_delimiter = ',')]
    pub(crate) max: Vec<(String, i128)>,
}

impl ProblemFlags {
    pub(crate) fn makes_inputs(&self) -> bool {
        self.spec.is_some() || self.validator.is_some() || self.generator.is_some() || self.function.is_some()
    }

    /// Puts whatever was given in place of the problem's.
    pub(crate) fn apply(&self, problem: &mut Problem) -> Result<(), Error> {
        self.set_programs(problem)?;
        self.set_interface(problem)?;
        self.narrow_spec(problem)
    }

    fn set_programs(&self, problem: &mut Problem) -> Result<(), Error> {
        if let Some(checker) = &self.checker {
            problem.checker = checker.clone();
        }
        if let Some(interactor) = &self.interactor {
            problem.interactor = Some(interactor.clone());
        }
        if let Some(reference) = &self.reference {
            problem.reference = Some(Reference::parse(reference, Path::to_path_buf));
        }
        if let Some(path) = &self.validator {
            problem.set_validator(path)?;
            // One that makes no inputs only filters those of the spec.
            if problem.validators.iter().any(|validator| validator.tool.uses_testlib()) {
                problem.spec = None;
                problem.draws_tests = true;
            }
        }
        if let Some(path) = &self.spec {
            problem.spec = Some(SpecFile::read(path)?.into());
            problem.generators.clear();
        }
        if let Some(path) = &self.generator {
            problem.generators = vec![Tool::Path(path.clone())];
        }
        Ok(())
    }

    fn set_interface(&self, problem: &mut Problem) -> Result<(), Error> {
        if let Some(function) = &self.function {
            problem.interface.function = Some(function.clone());
        }
        if let Some(name) = &self.input_file {
            problem.interface.input_file = Some(name.clone());
        }
        if let Some(name) = &self.output_file {
            problem.interface.output_file = Some(name.clone());
        }
        problem.settle_interface(None)?;
        Ok(())
    }

    fn narrow_spec(&self, problem: &mut Problem) -> Result<(), Error> {
        if self.max.is_empty() {
            return Ok(());
        }
        if problem.drawing_validator().is_some() && self.generator.is_none() {
            problem.maxima.clone_from(&self.max);
            problem.generators.clear();
            return Ok(());
        }
        let (Some(file), []) = (&problem.spec, &problem.generators[..]) else {
            let message = "--max narrows the inputs made from a spec or a validator, and here none are. Give --spec without --generator";
            return Err(Error::usage("usage", message));
        };
        problem.spec = Some(file.narrowed(&self.max)?.into());
        Ok(())
    }
}

/// Which course is meant, for a command that neither grades nor serves.
#[derive(Args)]
pub(crate) struct CourseFlag {
    /// The course's folder [default: served or graded, whichever is there]
    #[arg(long, value_name = "DIR", global = true)]
    pub(crate) out: Option<PathBuf>,
}

impl CourseFlag {
    /// One that has a ledger.
    pub(crate) fn folder(&self) -> Result<PathBuf, Error> {
        let folders = match &self.out {
            Some(out) => vec![out.clone()],
            None => vec!["served".into(), "graded".into()],
        };
        let refuse = |why: String| Err(Error::usage("usage", why));
        match Vec::from_iter(folders.iter().filter(|folder| Ledger::is_in(folder)))[..] {
            [folder] => Ok(folder.clone()),
            [] => {
                let names = Vec::from_iter(folders.iter().map(|folder| folder.display().to_string())).join(" or ");
                refuse(format!(
                    "there is no course in {names}. Give --out with the folder that `grade` or `serve` made"
                ))
            }
            _ => refuse("both served and graded hold a course. Say which with --out".into()),
        }
    }
}

/// How a class's submissions are judged, by `grade` and by `serve`.
#[derive(Args)]
pub(crate) struct ClassFlags {
    /// What to go by where the roster's names and ids disagree with the course's
    #[arg(long, value_name = "name|id")]
    pub(crate) match_by: Option<MatchBy>,
    /// How long to search each submission for a counterexample, and to shrink it
    #[arg(long, value_name = "TIME", default_value = "4s")]
    pub(crate) search_time: Time,
    /// Give no counterexamples in the feedback
    #[arg(long)]
    no_search: bool,
    /// How long to look for a fix of each submission, where judge.toml has feedback = "fix"
    #[arg(long, value_name = "TIME", default_value = "30s")]
    pub(crate) fix_time: Time,
    /// Have the workers of this NATS server do the judging
    #[arg(long, value_name = "URL")]
    pub(crate) cluster: Option<String>,
    /// How long a worker may be silent before its job goes to another
    #[arg(long, value_name = "TIME", default_value = "10s", requires = "cluster")]
    pub(crate) worker_deadline: Time,
}

impl ClassFlags {
    /// For the submissions that fail a test.
    pub(crate) fn searching(&self) -> Searching {
        let failing = if self.no_search { None } else { Some(self.search_time.0) };
        Searching { failing, accepted: None, fix_time: self.fix_time.0 }
    }
}

fn definition(text: &str) -> Result<String, String> {
    let name = text.split('=').next().unwrap_or_default();
    let is_name =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_name { Ok(text.into()) } else { Err("write a name, or a name and a value, as in DEBUG or N=5".into()) }
}

/// Written as `1000`, `10^3` or `1e3`.
fn whole_number(text: &str) -> Option<i128> {
    let power = |base: i128, exponent: &str| base.checked_pow(exponent.parse().ok()?);
    if let Some((base, exponent)) = text.split_once('^') {
        power(base.parse().ok()?, exponent)
    } else if let Some((factor, exponent)) = text.split_once('e') {
        power(10, exponent)?.checked_mul(factor.parse().ok()?)
    } else {
        text.parse().ok()
    }
}

fn maximum(text: &str) -> Result<(String, i128), String> {
    let parsed =
        text.split_once('=').and_then(|(name, digits)| Some((name.trim().to_owned(), whole_number(digits.trim())?)));
    parsed.ok_or_else(|| "write a name of the spec and a whole number, as in n=8".into())
}
