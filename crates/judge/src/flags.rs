//! The flags that several commands share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use judge_classroom::identity::MatchBy;
use judge_classroom::{Ledger, Searching};
use judge_languages::Signature;
use judge_model::{Bytes, Error, Tier, Time};
use judge_problem::{Checker, FileName, JuryProgram};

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
    /// A folder of headers or Python modules (may be repeated)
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
    /// A program that prints an input, given a seed as its argument
    #[arg(long, value_name = "FILE")]
    pub(crate) generator: Option<PathBuf>,
    /// tokens, exact, lines, unordered-lines, ignore-case, prompts, float:1e-6, kattis, or a program by the testlib or the Kattis convention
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
    /// Narrow a bound of the spec, as in n=8 (may be repeated)
    #[arg(long, value_name = "NAME=N", value_parser = maximum, value_delimiter = ',')]
    pub(crate) max: Vec<(String, i128)>,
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
        let folders = self.out.clone().map_or_else(|| vec!["served".into(), "graded".into()], |out| vec![out]);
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
        let failing = (!self.no_search).then_some(self.search_time.0);
        Searching { failing, accepted: None, fix_time: self.fix_time.0 }
    }
}

fn definition(text: &str) -> Result<String, String> {
    let name = text.split('=').next().unwrap_or_default();
    let is_name =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_name { Ok(text.into()) } else { Err("write a name, or a name and a value, as in DEBUG or N=5".into()) }
}

fn maximum(text: &str) -> Result<(String, i128), String> {
    let number = |digits: &str| {
        let power = |base: i128, exponent: &str| base.checked_pow(exponent.parse().ok()?);
        match (digits.split_once('^'), digits.split_once('e')) {
            (Some((base, exponent)), _) => power(base.parse().ok()?, exponent),
            (_, Some((factor, exponent))) => power(10, exponent)?.checked_mul(factor.parse().ok()?),
            _ => digits.parse().ok(),
        }
    };
    let parsed = text.split_once('=').and_then(|(name, digits)| Some((name.trim().to_owned(), number(digits.trim())?)));
    parsed.ok_or_else(|| "write a name of the spec and a whole number, as in n=8".into())
}
