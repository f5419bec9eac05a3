//! Finds the class to start in, or the one with the function to call, from the compiled classes.

use std::path::Path;

use cafebabe::{MethodAccessFlags, ParseOptions};
use judge_model::Error;
use judge_problem::Signature;

use crate::Source;
use crate::cache::{regular_files, unusable};

/// From this version of the class format, Java 25's, `main` need not be static or public, nor take arguments.
const ANY_MAIN: u16 = 69;

/// The classes under a folder, each with its name.
fn classes_in(folder: &Path) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let files = if folder.is_dir() { regular_files(folder).map_err(unusable)? } else { Vec::new() };
    let read = |path: &std::path::PathBuf| {
        Ok((
            path.with_extension("").to_string_lossy().replace('/', "."),
            judge_files::read_limited(&folder.join(path), 64 << 20)?,
        ))
    };
    files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "class")).map(read).collect()
}

fn without_code() -> ParseOptions {
    let mut options = ParseOptions::default();
    options.parse_bytecode(false);
    options
}

/// The class that has a function, or else nothing.
pub(super) fn holder(classes: &Path, signature: &Signature) -> Result<String, Error> {
    let names = signature.spellings();
    let count = signature.parameters.len();
    let rank = |(name, bytes): (String, Vec<u8>)| {
        let class = cafebabe::parse_class_with_options(&bytes, &without_code()).ok()?;
        let own = class.methods.iter().filter(|method| names.iter().any(|name| *name == method.name));
        let has_other_count = own.map(|method| method.descriptor.parameters.len() != count).min()?;
        Some((has_other_count, name.rsplit('.').next() != Some("Solution"), name.contains('$'), name))
    };
    Ok(classes_in(classes)?.into_iter().filter_map(rank).min().map(|(.., name)| name).unwrap_or_default())
}

/// The inner error is the message for a `CE`.
pub(super) fn find(classes: &Path, source: &Source) -> Result<Result<String, String>, Error> {
    let own = Path::new(source.main()).file_stem().unwrap_or_default().to_string_lossy();
    let options = without_code();
    let mut found: Vec<((bool, bool, bool, bool), String)> = Vec::new();
    for (name, bytes) in classes_in(classes)? {
        let is_classic = |method: &cafebabe::MethodInfo<'_>| {
            method.name == "main"
                && method.access_flags.contains(MethodAccessFlags::PUBLIC | MethodAccessFlags::STATIC)
                && method.descriptor.to_string() == "([Ljava/lang/String;)V"
        };
        let is_modern = |method: &cafebabe::MethodInfo<'_>| {
            method.name == "main"
                && !method.access_flags.contains(MethodAccessFlags::PRIVATE)
                && ["([Ljava/lang/String;)V", "()V"].contains(&method.descriptor.to_string().as_str())
        };
        // A class of a format too new to parse is better tried than turned down.
        let (classic, modern) = match cafebabe::parse_class_with_options(&bytes, &options) {
            Ok(class) => (
                class.methods.iter().any(is_classic),
                class.major_version >= ANY_MAIN && class.methods.iter().any(is_modern),
            ),
            Err(_) => (memchr::memmem::find(&bytes, b"\x00\x04main").is_some(), false),
        };
        if classic || modern {
            let simple = name.rsplit('.').next().unwrap_or(&name);
            found.push((
                (!classic, simple != own && simple != format!("{own}Kt"), simple != "Main", simple.contains('$')),
                name,
            ));
        }
    }
    let wanted = if source.language.name == "kotlin" { "fun main()" } else { "public static void main(String[] args)" };
    Ok(found.into_iter().min().map(|(_, name)| name).ok_or(format!("there is no entry point. Add `{wanted}`")))
}
