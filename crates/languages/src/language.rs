//! A language as it is in force: its table, and the capabilities that go with it.

use judge_model::{Error, Files, Key};
use judge_syntax::{Grammar, Syntax, Unreadable};

use crate::builtin::{self, built_ins};
use crate::testing::UnitTesting;
use crate::{
    Build, BuiltIn, Calling, Classes, Compiled, Family, Headers, Imports, LanguageSettings, Lore, Modules, Project,
    Staging, StartDebugger, Twins, Workshop, first_match, native,
};

pub struct Language {
    pub name: String,
    pub settings: LanguageSettings,
    /// `None` for a language that only a `judge.toml` has.
    built_in: Option<&'static BuiltIn>,
    /// The language whose sources it shares, and so whose grammar and drivers. That may be itself.
    kin: Option<&'static BuiltIn>,
    family: Option<&'static Family>,
}

impl Language {
    pub fn new(name: String, settings: LanguageSettings) -> Self {
        let built_in = built_ins().find(|built_in| built_in.name == name);
        let with_grammar = || built_ins().filter(|other| other.grammar.is_some());
        let by_extension =
            |extension: &String| with_grammar().find(|other| other.name == extension.trim_start_matches('.'));
        let kin = with_grammar()
            .find(|other| other.name == name)
            .or_else(|| with_grammar().find(|other| other.adopts.is_some_and(|adopts| adopts(&settings))))
            .or_else(|| settings.extensions.iter().flatten().find_map(by_extension));
        let family = builtin::families().find(|family| settings.family.as_deref() == Some(family.name));
        Self { name, settings, built_in, kin, family }
    }

    pub fn title(&self) -> &str {
        self.settings.title.as_deref().unwrap_or(&self.name)
    }

    /// Without their dots, the usual one first.
    pub fn extensions(&self) -> impl Iterator<Item = &str> {
        self.settings.extensions.iter().flatten().map(|extension| extension.trim_start_matches('.'))
    }

    /// Changes with anything in its table.
    pub fn key(&self) -> Key {
        Key::default().with_value(&self.settings)
    }

    /// False for programs that are judged as they were compiled.
    pub fn has_sources(&self) -> bool {
        self.name != builtin::executable::EXECUTABLE.name
    }

    /// Whether each program names its interpreter, on a `#!` line.
    pub fn is_script(&self) -> bool {
        self.name == builtin::script::SCRIPT.name
    }

    /// Whether every source file is handed to the compiler, rather than found by it.
    pub fn compiles_all(&self) -> bool {
        self.settings.build.iter().flatten().any(|argument| argument == "{sources}")
    }

    /// Whether a source file looks like the one that a program starts in.
    pub fn has_entry_point(&self, text: &str) -> bool {
        self.settings.entry.as_ref().is_some_and(|pattern| first_match(pattern, text).is_some())
    }

    pub fn grammar(&self) -> Option<&'static Grammar> {
        self.kin?.grammar
    }

    /// The syntax of one of its files.
    pub fn syntax<'a>(&self, text: &'a [u8]) -> Option<Syntax<'a>> {
        Some(Syntax::of(self.grammar()?, text))
    }

    pub fn calling(&self) -> Option<&'static dyn Calling> {
        self.kin?.calling
    }

    pub fn twins(&self) -> Option<&'static Twins> {
        self.kin?.twins
    }

    pub fn imports(&self) -> Option<&'static Imports> {
        self.kin?.imports
    }

    pub fn unit_testing(&self) -> Option<&'static UnitTesting> {
        self.kin?.unit_testing
    }

    /// The code of a text that is a notebook or the like.
    pub(crate) fn unwrapped(&self, text: &str) -> Option<String> {
        self.kin?.unwrap?(text)
    }

    pub fn lore(&self) -> Option<&'static Lore> {
        Some(&self.kin.or(self.built_in)?.lore)
    }

    /// For a language whose table has `includes`.
    pub fn headers(&self) -> Option<&'static Headers> {
        (self.settings.includes == Some(true)).then_some(&builtin::c::headers::HEADERS)
    }

    pub fn family(&self) -> Option<&'static Family> {
        self.family
    }

    pub fn classes(&self) -> Option<&'static Classes> {
        self.family?.classes.as_ref()
    }

    pub fn modules(&self) -> Option<&'static Modules> {
        self.family?.modules.as_ref()
    }

    /// The flags that link [`native::FORK_SERVER`] into a program.
    pub fn fork_server_flags(&self) -> Option<&[String]> {
        self.settings.trace.as_deref().filter(|flags| !flags.is_empty())
    }

    pub fn debugger(&self) -> Option<StartDebugger> {
        match self.family {
            Some(family) => Some(family.debugger),
            None => self.settings.debug.as_ref().map(|_| native::gdb as StartDebugger),
        }
    }

    /// What it offers under its own name, and lends to no other table.
    pub fn built_in(&self) -> Option<&'static BuiltIn> {
        self.built_in
    }

    /// The kind of project that a file of this name starts, for sources in this language.
    pub fn project_marked_by(&self, name: &str) -> Option<Project> {
        let building = &self.built_in?.building;
        if building.manifest == Some(name) {
            Some(Project::Manifest)
        } else {
            (building.takes_makefiles && Project::is_makefile(name)).then_some(Project::Make)
        }
    }

    /// A name that the compiler will accept for a source, whatever its author called it.
    pub fn staged_name(&self, file: &Staging<'_>) -> Result<String, Unreadable> {
        let mut extension = self.extensions().next().unwrap_or_default();
        let naming =
            built_ins().filter_map(|built_in| built_in.naming.as_ref()).find(|naming| naming.extension == extension);
        match naming.map(|naming| (naming.name)(file)).transpose()?.flatten() {
            Some(crate::StagedName::Whole(path)) => return Ok(path),
            Some(crate::StagedName::Extension(other)) => extension = other,
            None => {}
        }
        let ending = if extension.is_empty() { String::new() } else { format!(".{extension}") };
        Ok(match (&self.settings.main, file.number) {
            (Some(main), 0) => main.clone(),
            (None, 0) => format!("main{ending}"),
            (_, number) => format!("part{number}{ending}"),
        })
    }

    /// Does what must be done before its compiler runs. A key of the table asks for each step, so any table may have it.
    pub fn prepare_build(&self, workshop: &dyn Workshop, build: &mut Build<'_>) -> Result<Compiled, Error> {
        for prepare in built_ins().filter_map(|built_in| built_in.building.prepare) {
            if let failed @ Compiled::Failed(_) = prepare(workshop, &self.settings, build)? {
                return Ok(failed);
            }
        }
        Ok(Compiled::Done)
    }

    /// Other flags with which files that were rejected may yet be built.
    pub fn second_tries(&self, files: &Files) -> Vec<Vec<String>> {
        self.kin.and_then(|kin| kin.building.second_tries).map(|tries| tries(files)).unwrap_or_default()
    }

    /// What to add to a compiler's message.
    pub fn advice(&self, message: &str) -> String {
        let advisers = built_ins().filter_map(|built_in| built_in.building.advice);
        advisers.filter_map(|advise| advise(message, &self.settings)).collect()
    }
}
