//! The fingerprints of a program's files. They are kept in the cache, and a server makes them as it judges, so that an
//! export need not parse the class.

use judge_engine::{Engine, Languages};
use judge_model::{Blob, Key};
use judge_syntax::{Fingerprint, Grammar, Syntax, Unreadable};

/// How much of one file is read.
pub(super) const LONGEST_SOURCE: usize = 256 << 10;
const SHELF: &str = "fingerprints";

/// The main file, which comes first, and the other sources and headers.
pub(super) fn code_of<'a>(files: &'a [(String, Blob)], languages: &Languages) -> Vec<&'a (String, Blob)> {
    let is_code = |name: &str| languages.of_file(name).is_some() || judge_languages::is_header(name);
    files.iter().enumerate().filter(|(at, (name, _))| *at == 0 || is_code(name)).map(|(_, file)| file).collect()
}

/// The error says why there are none, in words that follow the file's name.
pub(super) fn fingerprints(
    engine: &Engine,
    grammar: &'static Grammar,
    file: &Blob,
) -> Result<Vec<Fingerprint>, String> {
    let text = file.head(LONGEST_SOURCE).map_err(|error| format!("cannot be read: {error}"))?;
    let key = Key::default().with(engine.build_id).with(grammar.name).with(&text).name();
    if let Some(kept) = engine.cache.recall(SHELF, &key).and_then(|kept| postcard::from_bytes(&kept.bytes().ok()?).ok())
    {
        return kept;
    }
    let made = Syntax::of(grammar, &text).fingerprints();
    let may_pass = made.as_ref().is_err_and(Unreadable::may_pass);
    let made = made.map_err(|why| why.to_string());
    if !may_pass && let Ok(bytes) = postcard::to_stdvec(&made) {
        engine.cache.remember(SHELF, &key, &Blob::from_bytes(bytes));
    }
    made
}

/// Makes those of a program ahead of time.
pub(crate) fn prepare(engine: &Engine, grammar: &'static Grammar, files: &[(String, Blob)]) {
    for (_, file) in code_of(files, &engine.languages) {
        let _ = fingerprints(engine, grammar, file);
    }
}
