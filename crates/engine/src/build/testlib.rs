//! Builds a problem's programs that include testlib: against the header that they come with, or against the judge's own.

use std::path::Path;

use judge_languages::{TESTLIB_HEADER, Testlib};
use judge_model::{Blob, Error};

use crate::warm::{Coverage, with_fork_server};
use crate::{Built, Engine, Program, Source, Variant};

impl Source {
    /// Its language's way with testlib, if it is one source.
    fn testlib(&self) -> Option<&'static Testlib> {
        self.language.built_in()?.packages.testlib.filter(|_| self.compiled.len() == 1 && self.project.is_none())
    }

    /// Where it has testlib's header.
    pub(crate) fn testlib_header(&self) -> Option<&String> {
        self.files.keys().find(|path| Path::new(path).ends_with(TESTLIB_HEADER))
    }

    /// The same with the flags that make it quick to build, if it has testlib's header.
    pub(super) fn with_testlib_flags(mut self) -> Self {
        if let Some(testlib) = self.testlib().filter(|_| self.testlib_header().is_some()) {
            self.flags.extend(testlib.flags.iter().map(|flag| flag.to_string()));
        }
        self
    }

    /// What a validator that is built against the judge's header is started with, to take requests.
    pub(crate) fn drawing_argument(&self) -> Option<&'static str> {
        Some(self.testlib()?.drawing_argument)
    }
}

impl Engine {
    /// A validator against the judge's header. It checks its input, and as a server it makes inputs.
    /// The inner error says why it cannot be built.
    pub(crate) fn build_drawing(&self, source: &Source, rules: &str) -> Result<Result<Program, String>, Error> {
        let Some(testlib) = source.testlib() else { return Ok(Err("it is not a single source".into())) };
        // A package's standard may be too old to tell two reads in one line apart.
        let mut own = Source { flags: Vec::new(), ..source.clone() };
        let place = source.testlib_header().cloned().unwrap_or_else(|| TESTLIB_HEADER.into());
        for (name, text) in testlib.own_headers {
            own.files.insert(place.replace(TESTLIB_HEADER, name), Blob::from_bytes(text.as_bytes()));
        }
        own = own.with_testlib_flags();
        let (runtime, served) =
            rayon::join(|| self.object_file(&testlib.runtime), || with_fork_server(self, &own, Coverage::With));
        let (Some(runtime), Some(mut served)) = (runtime, served) else {
            return Ok(Err("the judge's own code for that does not compile here. Run `judge doctor`".into()));
        };
        served.files.insert(testlib.runtime.name.into(), runtime);
        served.add_flags(&[testlib.runtime.name.to_owned()]);
        Ok(match self.build(&served, rules, Variant::Plain)? {
            Built::Program(program) => Ok(*program),
            Built::Rejected(error) => {
                let first = error.message.lines().find(|line| line.contains("error")).unwrap_or(&error.message);
                Err(format!("it does not compile with the judge's {TESTLIB_HEADER}: {first}"))
            }
        })
    }
}
