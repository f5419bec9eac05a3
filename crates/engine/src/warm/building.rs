//! Builds the servers, and the twin of a program that has a server or probes in it.

use std::path::PathBuf;

use judge_model::{Blob, Files};
use judge_problem::Project;
use judge_syntax::{Grammar, Syntax};

use crate::build::BuildPlan;
use crate::source::Driver;
use crate::{Built, Engine, Program, Source, Variant};

const PROBE: &str = "judgetrace/Probe.java";
/// The name by which a language's `trace` flags link the fork server in.
const FORK_SERVER: &str = "judge_server.o";

const SERVER_FILES: [(&str, &str); 3] = [("server.c", include_str!("judge_server.c")), ("judge_probes.h", include_str!("judge_probes.h")), ("judge_snapshot.h", include_str!("judge_snapshot.h"))];

fn text(content: &'static str) -> Blob {
    Blob::from_bytes(content.as_bytes())
}

/// `None` if it cannot be built, in which case runs stay cold.
fn built(engine: &Engine, plan: BuildPlan, rules: &str) -> Option<Program> {
    if let Ok(Built::Program(program)) = engine.program(plan, rules) { Some(*program) } else { None }
}

/// Builds code of the judge's own. A course's flags may be too strict for it, so it has its own.
fn own_build(engine: &Engine, language: &str, files: &[(&str, &'static str)], flags: &[&str]) -> Option<Program> {
    let all = Files::from_iter(files.iter().map(|(name, content)| ((*name).into(), text(content))));
    let source =
        Source::unrenamed("server", engine.languages.named(language).ok()?, all.clone(), all.into_keys().filter(|name| !crate::is_header(name)).collect());
    let flags = flags.iter().map(|flag| (*flag).into()).collect();
    built(engine, BuildPlan { flags, ..engine.plan(&source, "standard", Variant::Plain).ok()? }, "standard")
}

/// Builds the JVM's server, which needs `javac`.
pub fn warm_jvm_server(engine: &Engine) -> Option<PathBuf> {
    let files = [("WarmJvm.java", include_str!("WarmJvm.java")), (PROBE, include_str!("Probe.java"))];
    own_build(engine, "java", &files, &[]).map(|server| server.folder)
}

impl Program {
    /// Whether the fork server is linked into it.
    pub(super) fn has_fork_server(&self) -> bool {
        self.source.files.contains_key(FORK_SERVER)
    }

    /// Its source with the fork server, which needs a C compiler.
    pub(crate) fn with_fork_server(&self) -> Option<Source> {
        let flags = self
            .source
            .language
            .settings
            .trace
            .as_ref()
            .filter(|flags| !flags.is_empty() && self.source.project != Some(Project::Make))?;
        let object =
            own_build(&self.engine, "c", &SERVER_FILES, &["-O2", "-fPIC", "-U_FORTIFY_SOURCE", "-c"])?;
        let mut source = self.source.clone();
        source.files.insert(FORK_SERVER.into(), Blob::from_bytes(std::fs::read(object.folder.join("main")).ok()?));
        // As a driver's flags, these leave the precompiled header in use.
        let driver =
            source.driver.get_or_insert_with(|| Driver { compiled: self.source.compiled.clone(), ..Driver::default() });
        driver.flags.extend(flags.iter().cloned());
        Some(source)
    }

    fn with_java_probes(&self) -> Option<Source> {
        let (mut source, plain) = (self.source.clone(), self.source.text());
        let probed = Syntax::parse(Grammar::Java, plain.as_bytes())?.with_probes("judgetrace.Probe");
        source.files.insert(source.main().into(), Blob::from_bytes(probed.into_bytes()));
        source.files.insert(PROBE.into(), text(include_str!("Probe.java")));
        source.driver.as_mut().map_or(&mut source.compiled, |driver| &mut driver.compiled).push(PROBE.into());
        Some(source)
    }

    /// The build that can be traced, for a language that needs one.
    pub(super) fn traced_twin(&self) -> Option<Self> {
        let source = if self.source.language.grammar() == Some(Grammar::Java) {
            self.with_java_probes()
        } else {
            self.with_fork_server()
        };
        built(&self.engine, BuildPlan { source: source?, ..self.plan.clone() }, &self.rule_set)
    }
}
