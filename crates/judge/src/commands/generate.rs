//! `judge gen`.

use std::path::PathBuf;

use clap::Args;
use judge_engine::Error;
use judge_files::{path_text, printable};
use serde_json::{Value, json};

use crate::Status;
use crate::flags::ProblemFlags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge gen -p walls --out tests
  judge gen --spec in.spec --reference sol.cpp --count 50 --seed 7";

/// Write tests: NAME.in, and NAME.ans where there is a reference
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Gen {
    /// Where to write them
    #[arg(long, value_name = "DIR", default_value = "generated")]
    out: PathBuf,
    /// How many [default: enough for every edge case and shape]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: Option<u32>,
    /// Decides the random inputs [default: the problem's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl Gen {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let mut problem = session.problem(&self.problem, None, false)?;
        if !problem.makes_inputs() {
            return Err(Error::usage(
                "usage",
                format!("problem `{}` has no input.spec. Add one, or give --spec or --generator", problem.name),
            ));
        }
        problem.generated_tests =
            self.count.map(|count| count as usize).or(problem.generated_tests.filter(|count| *count > 0));
        problem.seed = self.seed.unwrap_or(problem.seed);
        let engine = session.engine()?;
        engine.stage("building", None);
        let (solver, inputs) = rayon::join(|| engine.solver(&problem), || engine.inputs(&problem));
        let (solver, inputs, staging) = (solver?, inputs?, engine.temporary_folder()?);
        let generated = engine.generate(&problem, &inputs, solver.as_ref(), staging.path())?;
        if generated.names.is_empty() {
            return Err(Error::usage("spec", format!("no test could be made: {}", generated.warnings.join("; "))));
        }
        generated.warnings.iter().for_each(|warning| engine.warn(warning));
        let mut tests: Vec<Value> = Vec::new();
        for name in &generated.names {
            let copy = |extension: &str| -> Result<String, judge_problem::Error> {
                let file = format!("{name}.{extension}");
                judge_files::write_whole(
                    &self.out.join(&file),
                    &judge_files::read_limited(&staging.path().join(&file), u64::MAX - 1)?,
                )?;
                Ok(path_text(&self.out.join(file)))
            };
            // The answer goes first, so that no input is ever left without one.
            let answer = solver.as_ref().map(|_| copy("ans")).transpose()?;
            tests.push(json!({ "name": name, "input": copy("in")?, "answer": answer }));
        }
        let body = json!({ "seed": problem.seed, "generator_version": judge_testgen::GENERATOR_VERSION, "tests": tests, "filter": inputs.verdicts() });
        session.console.result(body, || {
            let answers =
                if solver.is_some() { "with their answers" } else { "without answers, as there is no reference" };
            format!(
                "wrote {} to {}, {answers} (seed {})\n",
                judge_report::count(tests.len(), "test"),
                printable(&path_text(&self.out)),
                problem.seed
            )
        })?;
        Ok(Status::Success)
    }
}
