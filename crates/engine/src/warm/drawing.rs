//! A validator that stays up in its box and makes inputs.

use std::time::Duration;

use judge_model::{Blob, Invocation, Limits};
use judge_testgen::Machine;

use super::Warmth;
use super::request::Request;
use super::servers::Servers;
use crate::Program;

/// It holds an input as text and as a tape, and sends both.
const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory: 2 << 30, output: 1 << 30 };
/// How long a turn is waited for, and how much longer for each value. The validator begins no attempt after a second.
const PATIENCE: Duration = Duration::from_secs(4);
const PATIENCE_FOR_A_VALUE: Duration = Duration::from_micros(3);

pub(crate) struct Drawer {
    program: Program,
    servers: Servers,
    arguments: Vec<String>,
}

impl Drawer {
    /// `program` is built against the judge's header, and `flags` are those that its problem gives it.
    pub(crate) fn new(program: Program, flags: Vec<String>) -> Option<Self> {
        let servers = Servers::new(&program, &LIMITS, Warmth::AsBuilt)?.with_full_output();
        let arguments = flags.into_iter().chain([program.source.drawing_argument()?.into()]).collect();
        Some(Self { program, servers, arguments })
    }
}

impl Machine for Drawer {
    fn turn(&self, request: &[u8], values: u64) -> Option<Vec<u8>> {
        if !self.servers.are_usable() || self.program.engine.context.cancel.is_cancelled() {
            return None;
        }
        let invocation = Invocation::reading(&Blob::from_bytes(request.to_vec())).with_arguments(&self.arguments);
        let patience = PATIENCE + PATIENCE_FOR_A_VALUE.mul_f64(values as f64);
        let run = self.servers.turn(&self.program, &invocation, patience, Request::default()).ok()??;
        Some(run.output.bytes().ok()?.into_owned())
    }
}
