//! Which language a file is in, by its name and its first bytes.

use std::path::Path;
use std::sync::Arc;

use judge_files::{decode, file_name, is_binary};
use judge_model::Error;

use crate::builtin::{build_script, built_ins, cpp, executable, known, script};
use crate::{Language, Languages};

/// How much of a file is looked at, in bytes.
const TELLING: usize = 64 << 10;
/// The extensions of sources that a `judge.toml` could teach the judge to run.
const OTHER_LANGUAGES: &str = "adb asm clj cob d dart el erl ex exs f f90 fs groovy hs jl jsx lisp m ml nim pas \
    php pl prolog ps1 r rkt rmd s scala scm sml sql sv swift tcl ts tsx v vb vhd zig";
/// The same for the names of their folders.
const OTHER_FOLDERS: [&str; 1] = ["swift"];

/// Whether a file's extension is that of a well-known language which is not set up.
pub fn is_in_unknown_language(name: &str, languages: &Languages) -> bool {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default();
    languages.of_file(name).is_none() && OTHER_LANGUAGES.split_whitespace().any(|other| other == extension)
}

/// Whether a name, in lower case, is what tools call the folder of a language's programs.
pub fn is_folder_of_language(name: &str) -> bool {
    known(|lore| lore.folder_names).chain(&OTHER_FOLDERS).any(|folder| *folder == name)
}

/// The program that a `#!` line names, and its arguments.
pub fn interpreter(text: &str) -> Option<Vec<&str>> {
    let mut words: Vec<&str> = text.lines().next()?.strip_prefix("#!")?.split_whitespace().collect();
    if words.first()?.ends_with("/env") {
        words = words.into_iter().skip(1).skip_while(|word| word.starts_with('-')).collect();
    }
    (!words.is_empty()).then_some(words)
}

fn describe_binary(bytes: &[u8]) -> &'static str {
    let usual: [(&[u8], &str); 3] =
        [(b"MZ", "a Windows program"), (b"PK", "an archive or an office document"), (b"%P", "a PDF document")];
    let mut all = usual.into_iter().chain(known(|lore| lore.compiled_files).copied());
    all.find(|(start, _)| bytes.starts_with(start)).map_or("a binary file", |(_, what)| what)
}

impl Languages {
    /// That of an ELF file.
    pub fn executable(&self) -> Result<Arc<Language>, Error> {
        self.named(executable::EXECUTABLE.name)
    }

    /// That of a file that starts with `#!`.
    pub fn script(&self) -> Result<Arc<Language>, Error> {
        self.named(script::SCRIPT.name)
    }

    /// That of a package's folder with a `build` script.
    pub fn build_script(&self) -> Result<Arc<Language>, Error> {
        self.named(build_script::BUILD_SCRIPT.name)
    }

    /// That of a header which is a whole submission, until the teacher's code shows otherwise.
    pub fn of_lone_header(&self) -> Result<Arc<Language>, Error> {
        self.named(cpp::CPP.name)
    }

    /// The language that a file's name gives away.
    pub fn of_file(&self, name: &str) -> Option<Arc<Language>> {
        let (_, extension) = name.rsplit_once('.')?;
        let claims =
            |language: &&Arc<Language>| language.extensions().any(|other| other.eq_ignore_ascii_case(extension));
        self.latest_first().find(claims).cloned()
    }

    /// The language whose runtime a `#!` line names.
    pub fn run_by(&self, program: &str) -> Option<Arc<Language>> {
        let is_runtime = |language: &&Arc<Language>| {
            language.settings.compiler.is_none()
                && language.settings.runtime.iter().flatten().any(|name| name == program)
        };
        self.all().find(is_runtime).cloned()
    }

    /// The language of a file, or why it is not a program.
    pub fn of_program(&self, name: &str, bytes: &[u8]) -> Result<Arc<Language>, Error> {
        let refuse = |why: &str| Error::usage("source", format!("{name} {why}"));
        if bytes.starts_with(b"\x7fELF") {
            return self.executable();
        }
        if is_binary(bytes) || bytes.starts_with(b"%PDF") {
            let what = describe_binary(bytes);
            return Err(refuse(&format!("is {what}, not source code or a Linux executable. Give the source instead")));
        }
        let text = decode(&bytes[..bytes.len().min(TELLING)]);
        if text.trim().is_empty() {
            return Err(refuse("is empty. Save the program in it, and try again"));
        }

        let runtime = interpreter(&text).map(|words| file_name(Path::new(words[0])));
        // Editors on Windows add `.txt` unasked.
        let Some(by_name) = self.of_file(name).or_else(|| self.of_file(name.strip_suffix(".txt")?)) else {
            if runtime.is_some() {
                return self.script();
            }
            let extensions: Vec<&str> = self.all().filter_map(|language| language.extensions().next()).collect();
            let extensions = extensions.join(" .");
            return Err(refuse(&format!(
                "is in no known language. A program's name ends with one of .{extensions}, or it starts with a #! line"
            )));
        };
        if let Some(claimant) = built_ins().find(|built_in| built_in.claims.is_some_and(|claims| claims(name, &text))) {
            return self.named(claimant.name);
        }
        let Some(runtime) = runtime else { return Ok(by_name) };
        match self.run_by(&runtime) {
            // The language of that extension would blame the program for being in an older one.
            other if known(|lore| lore.older_runtimes).any(|older| runtime.starts_with(older)) => {
                other.map_or_else(|| self.script(), Ok)
            }
            Some(other) if other.settings.family == by_name.settings.family => Ok(other),
            _ => Ok(by_name),
        }
    }
}
