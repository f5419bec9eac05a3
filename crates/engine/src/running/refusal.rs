//! Keeps what a box has refused a program from being counted against it.

use judge_languages::known;
use judge_model::Error;
use judge_sandbox::Processes;

use crate::{Program, Run};

impl Program {
    /// How to allow it what a run was refused, in a sentence. `None` if nothing was.
    pub fn refusal_in(&self, run: &Run) -> Option<String> {
        let language = &self.source.language.name;
        if run.usage.refused.process {
            return Some(format!(
                "It tried to start a process, and the sandbox refused that (fork). `processes = true` under [languages.{language}] in judge.toml allows it."
            ));
        }
        let network = "It tried to use the network, and the sandbox refused that. No setting allows it.";
        run.usage.refused.network.then(|| network.into())
    }

    /// Fails if a run was refused a process, and that `made_a_difference`, which is given the same program in a box that
    /// allows them. Many programs only call `system("pause")`, so the refusal alone says nothing.
    /// It also fails if the run died for want of a semaphore. Where the user has set `processes = false`, a refusal is a
    /// rule, and the run stands.
    pub(crate) fn check_refusal(
        &self,
        run: &Run,
        made_a_difference: impl FnOnce(&Self) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let name = &self.source.name;
        let language = &self.source.language.name;
        let processes = self.source.language.settings.processes;
        let lacked_semaphore = known(|lore| lore.missing_semaphores).any(|words| run.stderr.contains(words));
        if run.failure.is_some() && lacked_semaphore && processes != Some(false) {
            return Err(Error::problem(format!(
                "{name} needs a semaphore, as a pool of processes does, and the sandbox refused that. Only the `namespaces` tier has them, in tests without files. To count it as the program's failure, set `processes = false` under [languages.{language}] in judge.toml"
            )));
        }
        if !run.usage.refused.process || processes.is_some() {
            return Ok(());
        }
        let mut allowed = self.in_context(self.engine.context.clone())?;
        allowed.layout.processes = Processes::Allowed;
        if !made_a_difference(&allowed)? {
            return Ok(());
        }
        Err(Error::problem(format!(
            "{name} needs to start a process, and the sandbox refused that (fork). To allow it, set `processes = true` under [languages.{language}] in judge.toml. To count it as the program's failure, set `processes = false`"
        )))
    }
}
