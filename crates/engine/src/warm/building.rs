//! Builds the servers, and the twin of a program that has a server or probes in it.

use std::path::PathBuf;

use judge_model::{Blob, Files};
use judge_problem::Project;
use judge_syntax::{Grammar, Probes, Syntax};

use crate::build::BuildPlan;
use crate::{Built, Engine, Program, Source, Variant};

const PROBE: &str = "judgetrace/Probe.java";
pub(super) const JAVA_PROBES: &str = "judgetrace.Probe.";
/// The name by which a language's `trace` flags link the fork server in.
const FORK_SERVER: &str = "judge_server.o";

const SERVER_FILES: [(&str, &str); 4] = [
    ("judge_sampling.h", include_str!("judge_sampling.h")),
    ("server.c", include_str!("judge_server.c")),
    ("judge_probes.h", include_str!("judge_probes.h")),
    ("judge_snapshot.h", include_str!("judge_snapshot.h")),
];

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
    let source = Source::unrenamed(
        "server",
        engine.languages.named(language).ok()?,
        all.clone(),
        all.into_keys().filter(|name| !crate::is_header(name)).collect(),
    );
    let flags = flags.iter().map(|flag| (*flag).into()).collect();
    built(engine, BuildPlan { flags, ..engine.plan(&source, "standard", Variant::Plain).ok()? }, "standard")
}

/// Compiles C of the judge's own, to be linked into a program.
pub(crate) fn object_file(engine: &Engine, files: &[(&str, &'static str)]) -> Option<Blob> {
    let object = own_build(engine, "c", files, &["-O2", "-fPIC", "-U_FORTIFY_SOURCE", "-c"])?;
    Some(Blob::from_bytes(std::fs::read(object.folder.join("main")).ok()?))
}

/// Builds the JVM's server, which needs `javac`.
pub fn warm_jvm_server(engine: &Engine) -> Option<PathBuf> {
    let files = [("WarmJvm.java", include_str!("WarmJvm.java")), (PROBE, include_str!("Probe.java"))];
    own_build(engine, "java", &files, &[]).map(|server| server.folder)
}

/// A source with the fork server, which needs a C compiler. With `coverage`, its blocks and comparisons can be traced.
pub(crate) fn with_fork_server(engine: &Engine, source: &Source, coverage: bool) -> Option<Source> {
    let flags = source
        .language
        .settings
        .trace
        .as_ref()
        .filter(|flags| !flags.is_empty() && source.project != Some(Project::Make))?;
    let mut source = source.clone();
    source.files.insert(FORK_SERVER.into(), object_file(engine, &SERVER_FILES)?);
    source.add_flags(flags.iter().filter(|flag| coverage || !flag.contains("-coverage") && !flag.contains("sancov")));
    Some(source)
}

/// A source with one more file to compile.
pub(super) fn with_file(mut source: Source, name: &str, content: &'static str) -> Source {
    source.files.insert(name.into(), text(content));
    source.driver.as_mut().map_or(&mut source.compiled, |driver| &mut driver.compiled).push(name.into());
    source
}

pub(super) fn with_java_probe(source: Source) -> Source {
    with_file(source, PROBE, include_str!("Probe.java"))
}

impl Program {
    /// Whether the fork server is linked into it.
    pub(super) fn has_fork_server(&self) -> bool {
        self.source.files.contains_key(FORK_SERVER)
    }

    /// The build that can be traced, for a language that needs one.
    pub(super) fn traced_twin(&self) -> Option<Self> {
        let source = if self.source.language.grammar() == Some(Grammar::Java) {
            let probed =
                Syntax::of(Grammar::Java, self.source.text().as_bytes()).with_probes(JAVA_PROBES, Probes::All).ok()?;
            Some(with_java_probe(self.source.with_text(&probed)))
        } else {
            with_fork_server(&self.engine, &self.source, true)
        };
        built(&self.engine, BuildPlan { source: source?, ..self.plan.clone() }, &self.rule_set)
    }
}
