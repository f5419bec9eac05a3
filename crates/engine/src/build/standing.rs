//! Build tools that stay up from one submission to the next, because they take longer to start than to do their work.
//!
//! Such a tool reads submissions and runs none of their code. Its box has a workspace of its own, into which a job's is
//! moved for the length of one turn. Whatever goes wrong in a turn, the tool is dropped, and the job is run as any other.

use std::fs;
use std::sync::Mutex;
use std::time::Duration;

use judge_languages::{Heard, Job};
use judge_model::{Error, Located, lock};
use judge_sandbox::{Ending, NoteTaking, Resident};
use tempfile::TempDir;

use super::Bench;
use super::compiler::make_open_folder;
use crate::cache::unusable;
use crate::running::admission::Sharing;

/// The name of a job's workspace within the tool's.
const TURN: &str = "turn";
/// For the start, and for each turn. A job that needs longer gains nothing from a tool that is up.
const PATIENCE: Duration = Duration::from_secs(20);
/// Their memory is not reserved while they wait. A turn is short beside a run of tests, so this many serve a large machine.
const MOST_IDLE: usize = 4;

#[derive(Default)]
pub(super) struct StandingTools {
    /// The one that has waited longest comes first.
    idle: Mutex<Vec<StandingTool>>,
}

struct StandingTool {
    resident: Resident,
    command: Vec<String>,
    workspace: TempDir,
}

impl StandingTools {
    fn take(&self, command: &[String]) -> Option<StandingTool> {
        let mut idle = lock(&self.idle);
        idle.iter().rposition(|tool| tool.command == command).map(|at| idle.remove(at))
    }

    fn put_back(&self, tool: StandingTool) {
        let mut idle = lock(&self.idle);
        idle.push(tool);
        if idle.len() > MOST_IDLE {
            idle.remove(0);
        }
    }
}

impl StandingTool {
    fn turn(&mut self) -> Option<Heard> {
        let mut said = Vec::new();
        let request = format!("{TURN}\n");
        let reply = self.resident.turn(request.as_bytes(), &[], NoteTaking::Off, &mut said, PATIENCE).ok()??;
        said.extend(reply.stderr);
        let text = String::from_utf8_lossy(&said).trim().to_owned();
        (reply.ending == Ending::Exited(0)).then_some(Heard { is_success: true, text })
    }
}

impl Bench<'_> {
    fn start_standing_tool(&self, job: &Job<'_>) -> Option<StandingTool> {
        let workspace = self.compiler.cache.temporary().ok()?;
        let (layout, mut command) = self.boxed(&Job { workspace: workspace.path(), ..job.clone() }).ok()?;
        command.environment.push("JUDGE_SERVE=1".into());
        command.limits.cpu = Duration::from_secs(86_400);
        command.limits.wall = command.limits.cpu;
        let run_box = self.compiler.boxes.sandbox().ok()?.open(&layout, &self.compiler.context.cancel).ok()?;
        let resident = Resident::start(run_box, &command, PATIENCE).ok()??;
        Some(StandingTool { resident, command: job.command.clone(), workspace })
    }

    /// `None` if no tool that is up has done the job.
    pub(super) fn ask_standing_tool(&self, job: &Job<'_>) -> Result<Option<Heard>, Error> {
        let standing = &self.compiler.standing;
        let _permit = self.compiler.boxes.admission.enter(self.limits().memory, Sharing::Together);
        let Some(mut tool) = standing.take(&job.command).or_else(|| self.start_standing_tool(job)) else {
            return Ok(None);
        };
        let inside = tool.workspace.path().join(TURN);
        make_open_folder(job.workspace)?;
        if fs::rename(job.workspace, &inside).is_err() {
            return Ok(None);
        }
        let heard = tool.turn();
        fs::rename(&inside, job.workspace).at("move", &inside).map_err(unusable)?;
        if heard.is_some() {
            standing.put_back(tool);
        }
        Ok(heard)
    }
}
