//! What works in a language, beyond building and running it. `judge doctor` and the manual's table both come from here.

use crate::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    Functions,
    UnitTests,
    Similarity,
    WarmRuns,
    Fixes,
    Sanitizers,
    Debugger,
}

impl Ability {
    pub const ALL: [Self; 7] = [
        Self::Functions,
        Self::UnitTests,
        Self::Similarity,
        Self::WarmRuns,
        Self::Fixes,
        Self::Sanitizers,
        Self::Debugger,
    ];

    /// As the JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Functions => "functions",
            Self::UnitTests => "unit-tests",
            Self::Similarity => "similarity",
            Self::WarmRuns => "warm-runs",
            Self::Fixes => "fixes",
            Self::Sanitizers => "sanitizers",
            Self::Debugger => "debugger",
        }
    }
}

impl Language {
    pub fn has(&self, ability: Ability) -> bool {
        match ability {
            Ability::Functions => self.calling().is_some(),
            Ability::UnitTests => self.unit_testing().is_some(),
            Ability::Similarity => self.grammar().is_some(),
            Ability::WarmRuns => self.family().is_some() || self.fork_server_flags().is_some(),
            Ability::Fixes => self.twins().is_some(),
            Ability::Sanitizers => self.settings.sanitize.is_some(),
            Ability::Debugger => self.debugger().is_some(),
        }
    }

    pub fn abilities(&self) -> impl Iterator<Item = Ability> {
        Ability::ALL.into_iter().filter(|ability| self.has(*ability))
    }
}
