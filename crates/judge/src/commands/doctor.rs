//! `judge doctor`.

use std::sync::Arc;

use clap::Args;
use judge_engine::{Built, Engine, Language, Mode, Source, Variant};
use judge_languages::Ability;
use judge_model::{Blob, Error, Invocation, Limits, Tier, Time, Verdict, printable};
use judge_report::{painted, table};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::Status;
use crate::session::Session;

/// A fixed amount of work that needs no compiler.
const FIXED_WORK: &str = "#!/bin/sh\ni=0\nwhile [ $i -lt 60000 ]; do i=$((i + 1)); done\n";
const TIMINGS: usize = 9;
/// A spread above this, in percent, can change a verdict that is not marked as borderline.
const NOISY: f64 = 20.0;

/// Check this machine: the sandbox, each language, and the noise in timing
#[derive(Args)]
#[command(after_help = "Examples:\n  judge doctor\n  judge doctor --sandbox landlock --json")]
pub(crate) struct Doctor;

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

fn check_language(engine: &Engine, language: &Arc<Language>, rules: &str) -> Result<Value, Error> {
    let name = &language.name;
    let title = language.title();
    let abilities: Vec<&str> = language.abilities().map(Ability::name).collect();
    let tools = match engine.toolchains.of(language) {
        Err(Error::Fault(message)) => {
            return Ok(
                json!({ "name": name, "title": title, "abilities": abilities, "status": "missing", "message": message.message }),
            );
        }
        other => other?,
    };
    let mut report = json!({ "name": name, "title": title, "abilities": abilities, "status": "ok", "version": tools.version, "path": tools.compiler.as_ref().or(tools.runtime.as_ref()) });
    match engine.hello(language, rules, &Limits::default()) {
        Ok(run) => report["hello_ms"] = json!(run.map(|run| run.wall.as_millis())),
        Err(Error::Fault(message)) => (report["status"], report["message"]) = ("broken".into(), message.message.into()),
        Err(other) => return Err(other),
    }
    Ok(report)
}

/// The median CPU time of the same work, and how far the times spread, in percent of that.
fn timing_noise(engine: &Engine) -> Result<Option<(Time, f64)>, Error> {
    let source = Source::of_text("work", engine.languages.script()?, FIXED_WORK)?;
    let Built::Program(program) = engine.build(&source, "standard", Variant::Plain)? else { return Ok(None) };
    let time = |_| program.run(&Invocation::reading(&Blob::empty()), &Limits::default(), Mode::Once).map(|run| run.cpu);
    let mut times: Vec<std::time::Duration> = (0..TIMINGS).map(time).collect::<Result<_, _>>()?;
    times.sort();
    let median = times[TIMINGS / 2];
    Ok(Some((
        Time(median),
        ((times[TIMINGS - 1] - times[0]).as_secs_f64() / median.as_secs_f64() * 1000.0).round() / 10.0,
    )))
}

fn mark(good: bool, word: &str) -> String {
    painted(if good { Verdict::AC } else { Verdict::WA }, word)
}

impl Doctor {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let engine = session.engine()?;
        engine.context.stage("checking", None);
        let chosen = engine.boxes.tier().ok();
        let rules = session.shared.rules.as_deref().unwrap_or("standard");
        let tiers = [Tier::Namespaces, Tier::Landlock].map(|tier| (tier, engine.boxes.try_tier(tier).err()));
        let testable: Vec<&Arc<Language>> =
            engine.languages.all().filter(|language| language.settings.extensions.is_some()).collect();
        let languages: Vec<Value> = testable
            .par_iter()
            .with_max_len(1)
            .map(|language| check_language(&engine, language, rules))
            .collect::<Result<_, _>>()?;
        let noise = if chosen.is_some() { timing_noise(&engine)? } else { None };
        let tier_reports = tiers.each_ref().map(|(tier, why)| json!({ "name": tier, "available": why.is_none(), "message": why, "remedy": why.as_ref().map(|_| remedy(*tier)) }));
        let timing =
            noise.map(|(median, spread)| json!({ "median_ms": median.0.as_millis(), "spread_percent": spread }));
        let body = json!({ "sandbox": chosen, "tiers": tier_reports, "languages": languages, "timing": timing, "cache": engine.cache.root() });
        session.console.result(body, || {
            let tier_row = |(tier, why): &(Tier, Option<String>)| match why {
                None => vec![
                    mark(true, "ok"),
                    tier.to_string(),
                    if chosen == Some(*tier) { "in use".into() } else { String::new() },
                ],
                Some(why) => {
                    vec![mark(false, "no"), tier.to_string(), format!("{}. {}", printable(why), remedy(*tier))]
                }
            };
            let language_row = |report: &Value| {
                let text = |key: &str| printable(report[key].as_str().unwrap_or_default()).into_owned();
                let hello =
                    report["hello_ms"].as_u64().map_or(String::new(), |time| format!("; hello world in {time} ms"));
                let abilities =
                    Vec::from_iter(report["abilities"].as_array().into_iter().flatten().filter_map(Value::as_str));
                let offers =
                    if abilities.is_empty() { String::new() } else { format!("; has {}", abilities.join(", ")) };
                vec![
                    mark(report["status"] == "ok", &text("status")),
                    text("title"),
                    if report["status"] == "ok" { text("version") + &hello + &offers } else { text("message") },
                ]
            };
            let timing = noise.map_or("not measured, as there is no sandbox".into(), |(median, spread)| {
                let advice = if spread > NOISY {
                    ". That is noisy: close other programs, or leave more room in time limits"
                } else {
                    ""
                };
                format!("the same work took {median}, with a spread of {spread}% over {TIMINGS} runs{advice}")
            });
            let [tiers, languages] =
                [tiers.iter().map(tier_row).collect::<Vec<_>>(), languages.iter().map(language_row).collect()]
                    .map(|rows| table(&rows, 2, &[]));
            format!(
                "Sandbox\n{tiers}\nLanguages\n{languages}\nTiming\n  {timing}\n\nCache\n  {}\n",
                engine.cache.root().display()
            )
        })?;
        Ok(if chosen.is_none() || languages.iter().any(|report| report["status"] == "broken") {
            Status::JudgeFault
        } else {
            Status::Success
        })
    }
}
