//! The built-in languages, a folder each. `jvm` is none: it has what Java and Kotlin share.

use judge_syntax::Grammar;

use crate::{BuiltIn, Family, Lore};

mod jvm;

/// Declares each language's folder, and lists what it offers.
macro_rules! languages {
    ($($folder:ident::$language:ident,)*) => {
        $(pub(crate) mod $folder;)*
        static ALL: &[&BuiltIn] = &[$(&$folder::$language),*];
    };
}

languages! {
    build_script::BUILD_SCRIPT,
    c::C,
    cpp::CPP,
    csharp::CSHARP,
    executable::EXECUTABLE,
    go::GO,
    java::JAVA,
    javascript::JAVASCRIPT,
    kotlin::KOTLIN,
    lua::LUA,
    pypy::PYPY,
    python::PYTHON,
    ruby::RUBY,
    rust::RUST,
    script::SCRIPT,
}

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
