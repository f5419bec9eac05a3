//! `judge doctor`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use judge_engine::{Built, Engine, Language, Mode, Source, Variant};
use judge_languages::{Ability, TESTLIB_HEADER};
use judge_model::{Blob, Error, Invocation, Limits, Tier, Time, Verdict, printable};
use judge_problem::Libraries;
use judge_report::{painted, table};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::library::ListedLibrary;
use crate::Status;
use crate::session::Session;

/// A fixed amount of work that needs no compiler.
const FIXED_WORK: &str = "#!/bin/sh\ni=0\nwhile [ $i -lt 60000 ]; do i=$((i + 1)); done\n";
/// Odd, so that one of them is the median, and few, so that the command stays quick.
const TIMINGS: usize = 9;
/// A spread above this, in percent, can change a verdict that is not marked as borderline.
const NOISY: f64 = 20.0;

/// Check this machine: the sandbox, each language, the libraries, and the noise in timing
#[derive(Args)]
#[command(after_help = "Examples:\n  judge doctor\n  judge doctor --sandbox landlock --json")]
pub(crate) struct Doctor;

/// What this machine can do.
#[derive(Serialize, JsonSchema)]
pub(super) struct DoctorResult<'a> {
    /// The tier that is in use. `None` if no sandbox can be built.
    sandbox: Option<Tier>,
    /// Each way to build a sandbox.
    tiers: [TierReport; 2],
    /// Each language, with its toolchain.
    languages: Vec<LanguageReport<'a>>,
    /// What the libraries lack, each with its remedy.
    libraries_lack: Vec<String>,
    /// `None` if it was not measured.
    timing: Option<TimingNoise>,
    /// Those that have been added.
    libraries: Vec<ListedLibrary>,
    /// The folder of builds and generated tests.
    #[schemars(with = "String")]
    cache: &'a Path,
}

#[derive(Serialize, JsonSchema)]
struct TierReport {
    /// What `--sandbox` calls it.
    name: Tier,
    /// Whether it works here.
    available: bool,
    /// Why it does not.
    message: Option<String>,
    /// What it would need.
    remedy: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct LanguageReport<'a> {
    /// What `--language` calls it.
    name: &'a str,
    /// What people call it.
    title: &'a str,
    /// What the judge can do in it, besides running programs.
    abilities: Vec<&'static str>,
    #[serde(flatten)]
    health: Health,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "lowercase")]
enum Health {
    /// Its toolchain works.
    Ok {
        #[serde(flatten)]
        toolchain: FoundToolchain,
        /// How long a program that only greets took to run. `None` if the language has none.
        hello_ms: Option<u64>,
    },
    /// Its toolchain is there, but fails on a program that only greets.
    Broken {
        #[serde(flatten)]
        toolchain: FoundToolchain,
        /// What went wrong.
        message: String,
    },
    /// No toolchain was found.
    Missing {
        /// What is lacking.
        message: String,
    },
}

#[derive(Serialize, JsonSchema)]
struct FoundToolchain {
    /// As the toolchain gives it.
    version: String,
    /// The compiler or, without one, the runtime.
    #[schemars(with = "Option<String>")]
    path: Option<PathBuf>,
}

/// How much the CPU time of the same work varies.
#[derive(Serialize, JsonSchema)]
struct TimingNoise {
    /// The median of the times.
    #[serde(rename = "median_ms", serialize_with = "whole_milliseconds")]
    #[schemars(with = "u64")]
    median: Duration,
    /// The longest less the shortest, in percent of the median. `None` if that is zero.
    #[schemars(with = "Option<f64>")]
    spread_percent: f64,
}

fn whole_milliseconds<S: serde::Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(time.as_millis() as u64)
}

fn remedy(tier: Tier) -> &'static str {
    match tier {
        Tier::Namespaces => {
            "It needs unprivileged user namespaces. Ubuntu 24.04 and Docker refuse them by default; the landlock tier needs no change there."
        }
        _ => {
            "It needs Linux 6.2 or later with `landlock` in the kernel's lsm= list and, in a container, Docker 23 or later."
        }
    }
}

impl TierReport {
    fn check(engine: &Engine, tier: Tier) -> Self {
        match engine.boxes.try_tier(tier) {
            Ok(_) => Self { name: tier, available: true, message: None, remedy: None },
            Err(why) => Self { name: tier, available: false, message: Some(why), remedy: Some(remedy(tier)) },
        }
    }

    fn row(&self, in_use: Option<Tier>) -> Vec<String> {
        let name = self.name.to_string();
        match &self.message {
            Some(why) => vec![painted(Verdict::WA, "no"), name, format!("{}. {}", printable(why), remedy(self.name))],
            None if in_use == Some(self.name) => vec![painted(Verdict::AC, "ok"), name, "in use".into()],
            None => vec![painted(Verdict::AC, "ok"), name, String::new()],
        }
    }
}

impl Health {
    fn check(engine: &Engine, language: &Arc<Language>, rules: &str) -> Result<Self, Error> {
        let tools = match engine.toolchains.of(language) {
            Err(Error::Fault(fault)) => return Ok(Self::Missing { message: fault.message }),
            other => other?,
        };
        let path = tools.compiler.as_ref().or(tools.runtime.as_ref()).cloned();
        let toolchain = FoundToolchain { version: tools.version.clone(), path };
        match engine.hello(language, rules, &Limits::default()) {
            Ok(run) => Ok(Self::Ok { toolchain, hello_ms: run.map(|run| run.wall.as_millis() as u64) }),
            Err(Error::Fault(fault)) => Ok(Self::Broken { toolchain, message: fault.message }),
            Err(other) => Err(other),
        }
    }
}

impl<'a> LanguageReport<'a> {
    fn check(engine: &Engine, language: &'a Arc<Language>, rules: &str) -> Result<Self, Error> {
        Ok(Self {
            name: &language.name,
            title: language.title(),
            abilities: language.abilities().map(Ability::name).collect(),
            health: Health::check(engine, language, rules)?,
        })
    }

    fn row(&self) -> Vec<String> {
        let title = printable(self.title).into_owned();
        match &self.health {
            Health::Ok { toolchain, hello_ms } => {
                let mut details = printable(&toolchain.version).into_owned();
                if let Some(time) = hello_ms {
                    details += &format!("; hello world in {time} ms");
                }
                if !self.abilities.is_empty() {
                    details += &format!("; has {}", self.abilities.join(", "));
                }
                vec![painted(Verdict::AC, "ok"), title, details]
            }
            Health::Broken { message, .. } => vec![painted(Verdict::WA, "broken"), title, printable(message).into()],
            Health::Missing { message } => vec![painted(Verdict::WA, "missing"), title, printable(message).into()],
        }
    }
}

impl TimingNoise {
    fn measure(engine: &Engine) -> Result<Option<Self>, Error> {
        let source = Source::of_text("work", engine.languages.script()?, FIXED_WORK)?;
        let Built::Program(program) = engine.build(&source, "standard", Variant::Plain)? else { return Ok(None) };
        let mut times = Vec::new();
        for _ in 0..TIMINGS {
            times.push(program.run(&Invocation::reading(&Blob::empty()), &Limits::default(), Mode::Once)?.cpu);
        }
        times.sort();
        let median = times[TIMINGS / 2];
        let spread = (times[TIMINGS - 1] - times[0]).as_secs_f64() / median.as_secs_f64();
        Ok(Some(Self { median, spread_percent: (spread * 1000.0).round() / 10.0 }))
    }

    fn describe(&self) -> String {
        let median = Time(self.median);
        let spread = self.spread_percent;
        let mut text = format!("the same work took {median}, with a spread of {spread}% over {TIMINGS} runs");
        if spread > NOISY {
            text += ". That is noisy: close other programs, or leave more room in time limits";
        }
        text
    }
}

impl DoctorResult<'_> {
    fn describe(&self) -> String {
        let tiers = table(&Vec::from_iter(self.tiers.iter().map(|tier| tier.row(self.sandbox))), 2, &[]);
        let languages = table(&Vec::from_iter(self.languages.iter().map(LanguageReport::row)), 2, &[]);
        let timing = match &self.timing {
            Some(noise) => noise.describe(),
            None => "not measured, as there is no sandbox".into(),
        };
        let added = self.libraries.iter().map(ListedLibrary::summary);
        let lacks =
            self.libraries_lack.iter().map(|lack| format!("{}  {}", painted(Verdict::WA, "missing"), printable(lack)));
        let none = self.libraries.is_empty().then(|| "none. `judge library add` adds one".to_owned());
        let libraries = String::from_iter(added.chain(none).chain(lacks).map(|line| format!("  {line}\n")));
        format!(
            "Sandbox\n{tiers}\nLanguages\n{languages}\nLibraries\n{libraries}\nTiming\n  {timing}\n\nCache\n  {}\n",
            self.cache.display()
        )
    }
}

/// What keeps a library from being added, updated or used.
fn lacks_of(libraries: &Libraries, engine: &Engine, languages: &[LanguageReport<'_>]) -> Vec<String> {
    let mut lacks = libraries.unread.clone();
    if !judge_problem::has_git() {
        lacks.push("git, without which only a folder can be added as a library. Install it: apt install git".into());
    }
    for library in libraries.all() {
        let name = &library.name;
        if !library.folder().is_dir() {
            lacks.push(format!(
                "the folder {} of `{name}`. Put it back, or run `judge library remove {name}`",
                library.folder().display()
            ));
        } else if let Err(error) = library.problems() {
            lacks.push(error.message);
        } else if library.lacks_testlib() {
            lacks.push(format!("third_party/testlib/{TESTLIB_HEADER} in `{name}`, without which its generators and checkers cannot be built"));
        }
    }
    let has_testlib = |report: &&LanguageReport<'_>| {
        let language = engine.languages.named(report.name).ok().and_then(|language| language.built_in());
        language.is_some_and(|language| language.name == report.name && language.packages.testlib.is_some())
    };
    for report in languages.iter().filter(has_testlib).filter(|report| !matches!(report.health, Health::Ok { .. })) {
        lacks.push(format!(
            "{}, which validators and most of a library's references are written in. See above",
            report.title
        ));
    }
    lacks
}

impl Doctor {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let engine = session.engine()?;
        engine.context.stage("checking", None);
        let sandbox = engine.boxes.tier().ok();
        let rules = session.shared.rules.as_deref().unwrap_or("standard");
        let tiers = [Tier::Namespaces, Tier::Landlock].map(|tier| TierReport::check(&engine, tier));
        let testable: Vec<&Arc<Language>> =
            engine.languages.all().filter(|language| language.settings.extensions.is_some()).collect();
        let languages: Vec<LanguageReport<'_>> = testable
            .par_iter()
            .with_max_len(1)
            .map(|language| LanguageReport::check(&engine, language, rules))
            .collect::<Result<_, _>>()?;
        let timing = if sandbox.is_some() { TimingNoise::measure(&engine)? } else { None };
        let added = session.catalog.libraries();
        let libraries = added.all().iter().map(ListedLibrary::of).collect();
        let libraries_lack = lacks_of(added, &engine, &languages);
        let result =
            DoctorResult { sandbox, tiers, languages, libraries, libraries_lack, timing, cache: engine.cache.root() };
        session.console.result(&result, || result.describe())?;
        let has_broken_language =
            result.languages.iter().any(|language| matches!(language.health, Health::Broken { .. }));
        Ok(if sandbox.is_none() || has_broken_language { Status::JudgeFault } else { Status::Success })
    }
}
