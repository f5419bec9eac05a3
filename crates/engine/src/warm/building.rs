//! Builds the servers, and the twin of a program that has a server or probes in it.

use judge_languages::native::{FORK_SERVER, is_for_coverage};
use judge_languages::{Project, Support};
use judge_model::Blob;
use judge_syntax::Probes;

use crate::build::BuildPlan;
use crate::{Engine, Language, Program, Source};

/// Whether the blocks and comparisons of native code can be traced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    With,
    Without,
}

impl Engine {
    /// Builds a language's server ahead of need, if it has one to build. Without it, runs stay cold.
    pub fn build_server(&self, language: &Language) {
        if let Some(code) = language.family().and_then(|family| family.server.code) {
            let _ = self.build_own(code);
        }
    }
}

/// `None` if the source cannot have it, or it cannot be built here.
pub(crate) fn with_fork_server(engine: &Engine, source: &Source, coverage: Coverage) -> Option<Source> {
    if source.project == Some(Project::Make) {
        return None;
    }
    let flags = source.language.fork_server_flags()?;
    let mut served = source.clone();
    served.files.insert(FORK_SERVER.name.into(), engine.object_file(&FORK_SERVER)?);
    served.add_flags(flags.iter().filter(|flag| coverage == Coverage::With || !is_for_coverage(flag)));
    Some(served)
}

/// A twin's source with what defines the names in it.
pub(super) fn with_support(engine: &Engine, mut source: Source, support: Support) -> Option<Source> {
    match support {
        Support::None => Some(source),
        Support::ForkServer => with_fork_server(engine, &source, Coverage::Without),
        Support::File { path, text } => {
            source.files.insert(path.into(), Blob::from_bytes(text.as_bytes()));
            source.driver.as_mut().map_or(&mut source.compiled, |driver| &mut driver.compiled).push(path.into());
            Some(source)
        }
    }
}

impl Program {
    /// Whether the fork server is linked into it.
    pub(super) fn has_fork_server(&self) -> bool {
        self.source.files.contains_key(FORK_SERVER.name)
    }

    /// The build that can be traced, for a language that needs one.
    pub(super) fn traced_twin(&self) -> Option<Self> {
        let language = &self.source.language;
        let source = match language.twins().filter(|twins| twins.relies_on_probes) {
            Some(twins) => {
                let text = self.source.text();
                let probed = language.syntax(text.as_bytes())?.with_probes(twins.probe_prefix?, Probes::All).ok()?;
                with_support(&self.engine, self.source.with_text(&probed), twins.support)?
            }
            None if self.has_fork_server() => return None,
            None => with_fork_server(&self.engine, &self.source, Coverage::With)?,
        };
        self.engine.program(BuildPlan { source, ..self.plan.clone() }, &self.rule_set).ok()?.program()
    }
}
