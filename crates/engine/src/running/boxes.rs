//! The boxes of this machine: which tier of sandbox they are, and how many may run at once.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use judge_model::{Context, Error, Tier};
use judge_sandbox::{Layout, Sandbox};

use crate::Cache;
use crate::cache::REMEDY;
use crate::running::admission::Admission;

/// With fewer bytes free than this, a machine takes no work, rather than fail in the middle of a build.
const LEAST_FREE_SPACE: u64 = 64 << 20;

pub struct Boxes {
    wanted: Option<Tier>,
    chosen: OnceLock<Result<Sandbox, Error>>,
    cache: Arc<Cache>,
    pub(crate) admission: Admission,
    context: Context,
}

impl Boxes {
    /// Without a `wanted` tier, it takes the best that works. The running executable must be able to serve as a box's runner.
    pub fn new(wanted: Option<Tier>, cache: Arc<Cache>, context: Context) -> Self {
        let admission = Admission::new(judge_sandbox::host::available_memory().unwrap_or(u64::MAX));
        Self { wanted, chosen: OnceLock::new(), cache, admission, context }
    }

    /// The tier in which programs run. The first call chooses it.
    pub fn tier(&self) -> Result<Tier, Error> {
        Ok(self.sandbox()?.tier)
    }

    /// Builds a whole box, since a system may allow namespaces and then refuse a mount in them.
    pub fn try_tier(&self, tier: Tier) -> Result<Sandbox, String> {
        let landlock_abi = std::env::var("JUDGE_LANDLOCK_ABI").ok().and_then(|abi| abi.parse().ok());
        let sandbox = Sandbox { tier, runner: judge_sandbox::host::own_executable(), landlock_abi };
        let layout = Layout { empty: self.cache.empty.clone(), ..Layout::default() };
        let open =
            |_: &Path| Ok(sandbox.open(&layout, &self.context.cancel).map(drop).map_err(|error| error.to_string()));
        self.cache.in_temporary(open).map_err(|error| error.to_string())?.1.map(|()| sandbox)
    }

    /// Fails if this machine could judge nothing just now: its cache is full or gone, or no box can be built.
    pub fn check_health(&self) -> Result<(), Error> {
        if self.cache.is_nearly_full(LEAST_FREE_SPACE) {
            return Err(Error::machine(format!("the cache's disk is full. {REMEDY}")));
        }
        self.cache.temporary()?;
        self.try_tier(self.tier()?)
            .map(drop)
            .map_err(|why| Error::machine(format!("no box can be built: {why}. `judge doctor` may say more")))
    }

    pub(crate) fn sandbox(&self) -> Result<&Sandbox, Error> {
        let choose = || {
            let mut reasons = String::new();
            for tier in self.wanted.map_or(vec![Tier::Namespaces, Tier::Landlock], |tier| vec![tier]) {
                if tier == Tier::None {
                    self.context
                        .warn("there is no sandbox: programs run with limits only, and can do whatever you can");
                }
                match self.try_tier(tier) {
                    Ok(sandbox) => return Ok(sandbox),
                    Err(why) => reasons += &format!("\n  {tier}: {why}"),
                }
            }
            let remedy = "`judge doctor` lists the remedies. For programs that you trust, `--sandbox none` runs with limits only";
            Err(Error::machine(format!("no sandbox can be built here:{reasons}\n{remedy}")))
        };
        self.chosen.get_or_init(choose).as_ref().map_err(Error::clone)
    }
}
