//! Works out a time limit that a package leaves to its accepted submissions.

use std::path::Path;
use std::time::Duration;

use judge_problem::{Limits, Problem, Time};
use rayon::prelude::*;

use crate::{Built, Engine, Error, Event, Program, Referee, Source, Verdict};

/// How long an accepted submission may take on a test while the limit is unknown.
const LONGEST: Duration = Duration::from_secs(60);

impl Engine {
    /// Sets the time limit, if it is to be inferred. It is measured once for each set of programs and tests.
    pub fn infer_time_limit(&self, problem: &mut Problem) -> Result<(), Error> {
        if !problem.timing.inferred {
            return Ok(());
        }
        let accepted = problem.submissions.iter().filter(|submission| submission.must_be_fast());
        let sources =
            accepted.filter_map(|submission| Source::of_code(&submission.code, &self.languages, &self.include).ok());
        let sources: Vec<Source> = sources.filter(|source| self.toolchain(&source.language).is_ok()).collect();
        let slowest = match self.slowest(problem, &sources) {
            // A broken checker is reported by whatever is judged next.
            Err(Error::Judge(_)) => None,
            other => Some(other?),
        };
        let reason = match slowest {
            None => "it has no accepted submission that runs here".into(),
            Some((time, name)) => {
                let (timing, limits) = (problem.timing, &mut problem.limits);
                limits.time = timing
                    .resolution
                    .mul_f64((time.div_duration_f64(timing.resolution) * timing.fast_margin).ceil().max(1.0));
                format!("{} × the {} of {name}, rounded up", timing.fast_margin, Time(time))
            }
        };
        self.warn(format!(
            "`{}` states no time limit, so it is {}: {reason}. Set one with --time-limit, or in a file called .timelimit",
            problem.name,
            Time(problem.limits.time)
        ));
        Ok(())
    }

    /// The longest time that any of the programs needs for a test, and that program's name.
    fn slowest(&self, problem: &Problem, sources: &[Source]) -> Result<(Duration, String), Error> {
        let referee = self.referee(problem)?;
        let mut key = referee.key().with(self.build_id).with(format!("{} {}", problem.rules, problem.limits.memory));
        for source in sources {
            key = key
                .with(source.submitted_to(problem, &self.languages)?.key()?.name())
                .with(&self.toolchain(&source.language)?.version);
        }
        key = problem.tests.iter().try_fold(key, |key, test| {
            test.input.hash().map(|hash| key.with(hash).with_all(&test.arguments.program))
        })?;
        let measure = |_: &Path| {
            self.measure(problem, &referee, sources)?.ok_or_else(|| Error::Judge("nothing could be timed".into()))
        };
        Ok(self.cache.entry("timings", &key.name(), measure)?.facts)
    }

    /// Whether an output is right does not matter here, so the result does not depend on the answers.
    fn measure(
        &self,
        problem: &Problem,
        referee: &Referee<'_>,
        sources: &[Source],
    ) -> Result<Option<(Duration, String)>, Error> {
        self.stage(format!("timing the submissions of {}", problem.name), Some(sources.len() * problem.tests.len()));
        let limits = Limits { time: LONGEST, ..problem.limits };
        let built: Vec<Result<Built<'_>, Error>> =
            sources.par_iter().map(|source| self.build_for(problem, source)).collect();
        let mut slowest: Option<(Duration, String)> = None;
        for built in built {
            let Ok(Built::Program(program)) = built else { continue };
            let time = |program: &Program<'_>, test| {
                let attempt = referee
                    .try_fairly(program, test, &limits)
                    .ok()
                    .filter(|attempt| !matches!(attempt.verdict, Verdict::TLE | Verdict::JE));
                self.emit(Event::Step);
                attempt.map(|attempt| attempt.run.cpu)
            };
            let times: Option<Vec<Duration>> = problem.tests.par_iter().map(|test| time(&program, test)).collect();
            slowest = slowest.max(times.and_then(|times| {
                Some((times.into_iter().max()?, judge_files::file_name(program.source.name.as_ref())))
            }));
        }
        crate::keep_going().map(|()| slowest)
    }
}
