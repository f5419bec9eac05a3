//! What serves every language that is compiled to machine code: the judge's own code that is linked into programs, and the
//! debugger. A table asks for these by its keys `trace`, `leaks` and `debug`.

use judge_model::Error;

use crate::builtin::c;
use crate::capabilities::quoted;
use crate::{Debugger, Debugging, OwnCode, first_match};

const OBJECT_FLAGS: &[&str] = &["-O2", "-fPIC", "-U_FORTIFY_SOURCE", "-c"];
/// What GNU ld, lld and the assembler say of more global data than a program can address.
const TOO_MUCH_DATA: &str = r"relocation truncated to fit|relocation R_\w+ out of range|failed to convert GOTPCREL|too large for field of 4 bytes";

/// Code that is compiled once, and linked into programs.
pub struct Object {
    /// By this, a table's flags link it in.
    pub name: &'static str,
    pub code: OwnCode,
}

/// Runs the program in a fork for each request, and traces it.
pub const FORK_SERVER: Object = Object {
    name: "judge_server.o",
    code: OwnCode {
        language: c::C.name,
        files: &[
            ("server.c", include_str!("judge_server.c")),
            ("judge_sampling.h", include_str!("judge_sampling.h")),
            ("judge_probes.h", include_str!("judge_probes.h")),
            ("judge_snapshot.h", include_str!("judge_snapshot.h")),
        ],
        flags: OBJECT_FLAGS,
    },
};

pub const LEAK_FINDER: Object = Object {
    name: "judge_leaks.o",
    code: OwnCode { language: c::C.name, files: &[("leaks.c", include_str!("judge_leaks.c"))], flags: OBJECT_FLAGS },
};

/// Whether one of a table's `trace` flags is for coverage, and not for the fork server itself.
pub fn is_for_coverage(flag: &str) -> bool {
    flag.contains("-coverage") || flag.contains("sancov")
}

/// The cause of a linker's message, where its own words are of no help.
pub fn explain_linker(message: &str) -> Option<String> {
    let words = first_match(TOO_MUCH_DATA, message)?;
    Some(format!(
        "error: its global arrays take more than 2 GB, which no program can be linked with. Make them smaller. (The linker said: {words}.)"
    ))
}

pub(crate) fn gdb(session: &Debugging<'_>) -> Result<Debugger, Error> {
    let mut command = (session.find)("gdb", "apt install gdb")?;
    let stop = format!("tbreak {}{}", session.symbol_prefix, session.function_name());
    let run = format!("run {} < {}", quoted(session.arguments), quoted(&[session.input]));
    command.args(["-q", "-d"]).arg(session.folder).args(["-ex", &stop, "-ex", &run, &session.run[0]]);
    Ok(Debugger { name: "gdb", command })
}
