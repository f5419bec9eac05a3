//! Builds code of the judge's own: drivers, servers, and objects that are linked into programs.

use judge_languages::native::Object;
use judge_languages::{OwnCode, is_header};
use judge_model::{Blob, Error, Files};
use judge_problem::Code;

use super::BuildPlan;
use crate::{Built, Engine, Program, Source, Variant};

pub(crate) fn code_of(code: &OwnCode) -> Code {
    let names = code.files.iter().map(|(name, _)| name.to_string());
    Code {
        name: code.files[0].0.into(),
        files: code.files.iter().map(|(name, text)| (name.to_string(), Blob::from_bytes(text.as_bytes()))).collect(),
        compiled: names.filter(|name| !is_header(name)).collect(),
        language: Some(code.language.into()),
        ..Code::default()
    }
}

impl Engine {
    pub(crate) fn build_own(&self, code: &OwnCode) -> Result<Program, Error> {
        let Code { name, files, compiled, .. } = code_of(code);
        let source = Source::unrenamed(&name, self.languages.named(code.language)?, files, compiled);
        let flags = code.flags.iter().map(|flag| flag.to_string()).collect();
        match self.program(BuildPlan { flags, ..self.plan(&source, "standard", Variant::Plain)? }, "standard")? {
            Built::Program(program) => Ok(*program),
            Built::Rejected(error) => {
                Err(Error::machine(format!("the judge's own {name} does not compile here:\n{}", error.message)))
            }
        }
    }

    /// The files that its build makes, in memory.
    pub(crate) fn made_from(&self, code: &OwnCode) -> Result<Files, Error> {
        let program = self.build_own(code)?;
        program.undisturbed(|_| {
            let mut made =
                judge_problem::read_folder(&program.folder).map_err(|error| Error::machine(error.message))?;
            made.retain(|path, _| !program.source.files.contains_key(path));
            made.into_iter().map(|(path, file)| Ok((path, Blob::from_bytes(file.bytes()?.into_owned())))).collect()
        })
    }

    /// `None` if it cannot be built here.
    pub(crate) fn object_file(&self, object: &Object) -> Option<Blob> {
        let built = self.build_own(&object.code).ok()?;
        Some(Blob::from_bytes(std::fs::read(built.folder.join("main")).ok()?))
    }
}
