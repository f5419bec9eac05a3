//! From a place in a lane to a trial: the input that it stands for, and how the programs are run on that.

use judge_model::{Error, lock};
use judge_testgen::Space;

use super::{Search, Shared};
use crate::case::{Case, TELLING_SIZE, Trial, from_recipe};
use crate::lane::Lane;
use crate::largest;
use crate::plan::{Guide, Ticket};
use crate::trials::{Manner, SMALL};

/// Tracing slows a run down. After this many trials, only one in [`TRACED_EACH`] is traced, or one in two that are guided.
const ALL_TRACED: u64 = 600;
const TRACED_EACH: u64 = 16;
/// Where warm runs are of a twin, one trial in this many is of the real build.
const COLD_EACH: u64 = 64;

impl Search<'_> {
    /// `None` where the place holds no legal input, or none that is new.
    pub(super) fn try_ticket(&self, ticket: &mut Ticket) -> Result<Option<Trial>, Error> {
        let trials = self.trials;
        let is_untried = |case: &Case| match &self.learnt {
            Some(learnt) => learnt.recall(&case.text.bytes().unwrap_or_default()).is_none(),
            None => trials.recall(case).is_none(),
        };
        let case = match (ticket.lane, trials.space()) {
            (Lane::Largest, Some(space)) => return self.try_largest(space, ticket),
            (Lane::Scouting, Some(space)) => return self.scouts.try_next(trials, space, ticket.number),
            (Lane::Climbing, Some(space)) => return self.climb.try_next(trials, space, ticket.number),
            (Lane::Costly, Some(space)) => self.costly_case(space, ticket)?,
            _ => ticket.case(trials, &Guide { dictionary: &self.dictionary, is_new: &is_untried })?,
        };
        // Which of two equal inputs comes first depends on timing, so a counted search runs both.
        let may_repeat = matches!(ticket.lane, Lane::Small | Lane::Guided | Lane::Middle)
            || ticket.lane == Lane::Generator && trials.setup.inputs.is_drawn();
        let is_new = |case: &Case| trials.options.trials.is_some() || !may_repeat || trials.recall(case).is_none();
        let Some(case) = case.filter(|case| is_new(case) && !trials.is_withheld(case)) else { return Ok(None) };
        let manner = self.manner(ticket, &case);
        trials.quick(case, manner).map(Some)
    }

    fn try_largest(&self, space: &dyn Space, ticket: &Ticket) -> Result<Option<Trial>, Error> {
        let trials = self.trials;
        let case = from_recipe(space, largest::recipe(space, trials.options.seed, ticket.number));
        let Some(case) = case.filter(|case| !trials.is_withheld(case)) else { return Ok(None) };
        let manner = self.manner(ticket, &case);
        // A counted search must not depend on what is slow, and an interactive program does not run alone.
        if trials.options.trials.is_none() && !trials.setup.test_runner.is_interactive() {
            return self.sweep.try_case(trials, case, manner);
        }
        if !trials.setup.inputs.accepts(&case.text)? {
            self.sweep.note_rejected(&case);
            return Ok(None);
        }
        trials.quick(case, manner).map(Some)
    }

    fn costly_case(&self, space: &dyn Space, ticket: &Ticket) -> Result<Option<Case>, Error> {
        let options = self.trials.options;
        let mut shared = lock(&self.shared);
        let Shared { costliest, corpus, .. } = &mut *shared;
        let lead = costliest.lead(ticket.number, options.maximize, corpus);
        drop(shared);
        self.trials.if_legal(lead.and_then(|lead| lead.case(space, options.seed.wrapping_add(ticket.number))))
    }

    fn manner(&self, ticket: &Ticket, case: &Case) -> Manner {
        // Where even full size is tiny, a few cold runs show what it costs.
        let is_measured = matches!(ticket.lane, Lane::Largest | Lane::Full | Lane::Costly)
            && (case.values() >= TELLING_SIZE || ticket.number < 4);
        let is_sample = ticket.trial % COLD_EACH == 1 && self.trials.program.is_warm_twin();
        let traced_each = if ticket.lane == Lane::Guided { 2 } else { TRACED_EACH };
        if is_measured || is_sample || self.trials.options.maximize.is_some() {
            Manner::Cold
        } else if case.text.len() <= SMALL && (ticket.trial < ALL_TRACED || ticket.number.is_multiple_of(traced_each)) {
            Manner::Traced
        } else {
            Manner::Warm
        }
    }
}
