//! The built-in languages, a folder each. `jvm` is none: it has what Java and Kotlin share.

use judge_syntax::Grammar;

use crate::{BuiltIn, Family, Lore};

mod jvm;

pub(crate) mod build_script;
pub(crate) mod c;
pub(crate) mod cpp;
pub(crate) mod csharp;
pub(crate) mod executable;
pub(crate) mod go;
pub(crate) mod java;
pub(crate) mod javascript;
pub(crate) mod kotlin;
pub(crate) mod lua;
pub(crate) mod pypy;
pub(crate) mod python;
pub(crate) mod ruby;
pub(crate) mod rust;
pub(crate) mod script;

static ALL: &[&BuiltIn] = &[
    &build_script::BUILD_SCRIPT,
    &c::C,
    &cpp::CPP,
    &csharp::CSHARP,
    &executable::EXECUTABLE,
    &go::GO,
    &java::JAVA,
    &javascript::JAVASCRIPT,
    &kotlin::KOTLIN,
    &lua::LUA,
    &pypy::PYPY,
    &python::PYTHON,
    &ruby::RUBY,
    &rust::RUST,
    &script::SCRIPT,
];

pub fn built_ins() -> impl Iterator<Item = &'static BuiltIn> {
    ALL.iter().copied()
}

/// One part of the [`Lore`] of all languages.
pub fn known<T>(part: fn(&Lore) -> &'static [T]) -> impl Iterator<Item = &'static T> {
    built_ins().flat_map(move |built_in| part(&built_in.lore))
}

pub fn grammars() -> impl Iterator<Item = &'static Grammar> {
    built_ins().filter_map(|built_in| built_in.grammar)
}

pub(crate) fn families() -> impl Iterator<Item = &'static Family> {
    built_ins().filter_map(|built_in| built_in.family)
}

/// The side of the parser's child process. See [`judge_syntax::serve`].
pub fn serve_parser() -> std::io::Result<()> {
    judge_syntax::serve(|name| grammars().find(|grammar| grammar.name == name))
}
