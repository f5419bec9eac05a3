//! Compiles a table's one large `header` once for each compiler and set of flags.
//!
//! Nothing of a submission's goes into it, and a build's box can only read it. So no submission can change what another is
//! built from.

use std::path::Path;

use judge_model::{CompileError, Error, Key};

use crate::builtin::c::headers::split_for_linking;
use crate::{Build, Compiled, Job, LanguageSettings, Workshop};

/// Offers the compiled header, if the source includes it. The compiler itself passes over one that does not suit the source.
pub(super) fn add_header(
    workshop: &dyn Workshop,
    table: &LanguageSettings,
    build: &mut Build<'_>,
) -> Result<Compiled, Error> {
    let Some(header) = &table.header else { return Ok(Compiled::Done) };
    if !build.is_ordinary || memchr::memmem::find(&build.files[build.first].bytes()?, header.as_bytes()).is_none() {
        return Ok(Compiled::Done);
    }
    // Given a library, the compiler would try to link.
    let [flags, _] = split_for_linking(&build.flags);
    let key = Key::default().with_all(&flags).with(header);
    // If it cannot be made, the build is only slower.
    if let Ok(kept) = workshop.kept("headers", key, &|folder| compile(workshop, header, &flags, folder))? {
        build.flags.push(format!("-I{}", kept.folder.display()));
        build.readable.push(kept.folder);
    }
    Ok(Compiled::Done)
}

fn compile(
    workshop: &dyn Workshop,
    header: &str,
    flags: &[String],
    folder: &Path,
) -> Result<Result<Vec<String>, CompileError>, Error> {
    workshop.status(format!("compiling {header}, once"));
    let workspace = workshop.new_workspace()?;
    workshop.write(&workspace.path().join("all.h"), format!("#include <{header}>\n").as_bytes())?;
    let arguments = ["-x", "c++-header", "all.h", "-o", "all.gch"].map(String::from);
    let command = [&[workshop.compiler()], flags, &arguments].concat();
    let job = Job { command, workspace: workspace.path(), readable: Vec::new(), environment: Vec::new() };
    if let Compiled::Failed(error) = workshop.run(job)? {
        return Ok(Err(error));
    }
    // Where the header is included a second time, GCC looks for its text in the same folder.
    workshop
        .write(&folder.join(header), format!("#pragma GCC system_header\n#include_next <{header}>\n").as_bytes())?;
    workshop.copy(&workspace.path().join("all.gch"), &folder.join(format!("{header}.gch")))?;
    Ok(Ok(Vec::new()))
}
