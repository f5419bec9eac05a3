//! Compiles a table's one large `header`, or the testlib of a problem's programs, once for each compiler and set of flags.
//!
//! Nothing of a submission's goes into it, and a build's box can only read it. So no submission can change what another is
//! built from.

use std::path::Path;

use judge_model::{Blob, CompileError, Error, Files, Key};

use super::testlib::{TESTLIB, TESTLIB_HEADER, WHOLE_PROGRAM};
use crate::builtin::c::headers::split_for_linking;
use crate::{Build, Compiled, Job, LanguageSettings, Workshop};

/// Offers the compiled header, if the source includes it. The compiler itself passes over one that does not suit the source.
pub(super) fn add_header(
    workshop: &dyn Workshop,
    table: &LanguageSettings,
    build: &mut Build<'_>,
) -> Result<Compiled, Error> {
    if build.flags.iter().any(|flag| flag == WHOLE_PROGRAM) {
        return add_testlib(workshop, build);
    }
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

/// The compiler looks for it beside the header's text.
fn add_testlib(workshop: &dyn Workshop, build: &mut Build<'_>) -> Result<Compiled, Error> {
    let Some(place) = build.files.keys().find(|path| Path::new(path).ends_with(TESTLIB_HEADER)) else {
        return Ok(Compiled::Done);
    };
    let beside = |name: &str| Some((name.to_owned(), build.files.get(&place.replace(TESTLIB_HEADER, name))?.clone()));
    let headers = Files::from_iter(TESTLIB.own_headers.iter().filter_map(|(name, _)| beside(name)));
    let [flags, _] = split_for_linking(&build.flags);
    let key =
        Key::default().with_all(&flags).with_all(headers.values().map(Blob::hash).collect::<Result<Vec<_>, _>>()?);
    let make = |folder: &Path| {
        workshop.status(format!("compiling {TESTLIB_HEADER}, once"));
        precompile(workshop, workshop.workspace_with(&headers)?.path(), TESTLIB_HEADER, &flags, &folder.join("all.gch"))
    };
    if let Ok(kept) = workshop.kept("headers", key, &make)? {
        workshop.link(&kept.folder.join("all.gch"), &build.workspace.join(format!("{place}.gch")))?;
        build.readable.push(kept.folder);
    }
    Ok(Compiled::Done)
}

fn precompile(
    workshop: &dyn Workshop,
    workspace: &Path,
    header: &str,
    flags: &[String],
    to: &Path,
) -> Result<Result<Vec<String>, CompileError>, Error> {
    let arguments = ["-x", "c++-header", header, "-o", "all.gch"].map(String::from);
    if let Compiled::Failed(error) =
        workshop.run(Job::new([&[workshop.compiler()], flags, &arguments].concat(), workspace))?
    {
        return Ok(Err(error));
    }
    workshop.copy(&workspace.join("all.gch"), to)?;
    Ok(Ok(Vec::new()))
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
    // Where the header is included a second time, GCC looks for its text in the same folder.
    workshop
        .write(&folder.join(header), format!("#pragma GCC system_header\n#include_next <{header}>\n").as_bytes())?;
    precompile(workshop, workspace.path(), "all.h", flags, &folder.join(format!("{header}.gch")))
}
