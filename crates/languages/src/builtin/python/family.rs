//! Python's runtime: its server for warm runs, its debugger, and the script that starts a teacher's code.

use std::process::Command;
use std::time::Duration;

use judge_files::file_name;
use judge_model::Error;
use serde_json::json;

use crate::{Debugger, Debugging, Family, Kit, Launch, Modules, Server};

pub(super) const FAMILY: Family = Family {
    name: "python",
    start_up: Duration::from_millis(150),
    server: Server { code: None, interprets: true, forks: true, command: server_command },
    debugger: pdb,
    classes: None,
    modules: Some(Modules {
        package_marker: "__init__.py",
        // It stands in a comment on one of the first two lines.
        encoding_declaration: r"\A(?:[ \t\f]*(?:#.*)?\n)?[ \t\f]*#.*?(coding[:=][ \t]*[-\w.]+)",
        utf8_declaration: "coding: utf-8",
        add_start,
    }),
};

/// Arguments: the input, where to stop if not at the start, the program, and its own arguments.
const PDB: &str = "\
import os, pdb, sys
_, given, stop, *sys.argv = sys.argv
commands = os.fdopen(os.dup(0))
os.dup2(os.open(given, os.O_RDONLY), 0)
sys.path[0] = os.path.dirname(sys.argv[0])
debugger = pdb.Pdb(stdin=commands, stdout=sys.stdout)
debugger.rcLines += ['tbreak ' + stop, 'continue'] if stop else []
debugger.run(compile(open(sys.argv[0], 'rb').read(), sys.argv[0], 'exec'), {'__name__': '__main__', '__file__': sys.argv[0]})";

fn server_command(launch: &Launch<'_>) -> Option<Vec<String>> {
    let mut command = (launch.fill)(launch.template, launch.flags);
    let main = command.pop()?;
    let filter: String = launch.filter.iter().map(|byte| format!("{byte:02x}")).collect();
    command.extend(
        ["-c", include_str!("warm_python.py"), &main, include_str!("judge_tracing.py"), &filter].map(String::from),
    );
    Some(command)
}

fn pdb(session: &Debugging<'_>) -> Result<Debugger, Error> {
    let stop = session.function.map(|function| format!("{}:{}", session.main.display(), function.line + 1));
    let script_and_arguments = &session.run[session.run.len() - session.arguments.len() - 1..];
    let mut command = Command::new(&session.run[0]);
    command.args(["-c", PDB, session.input, &stop.unwrap_or_default()]).args(script_and_arguments);
    Ok(Debugger { name: "pdb", command })
}

/// The script lets the submission answer to whichever module the teacher's files ask for and no file provides.
fn add_start(kit: &mut Kit, driver: &str, imports: &[String]) {
    let mut modules: Vec<&str> = imports.iter().filter_map(|path| path.split('/').next()).collect();
    modules.sort_unstable();
    modules.dedup();
    let is_provided = |module: &str| {
        kit.files.keys().any(|path| file_name(path.as_ref()) == format!("{module}.py") && *path != kit.main)
    };
    modules.retain(|module| !is_provided(module));
    let arguments = json!([kit.main, modules, driver]);
    let script = format!("{}\n\nmain(*{arguments})\n", include_str!("judge_start.py"));
    kit.driver.start = Some(kit.add("judge_start.py", &script));
}
