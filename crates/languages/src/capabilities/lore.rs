//! The words, names and flags by which a language's tools and runtime are recognised.
//!
//! A script or a Makefile may start any language's tools. So most of this is looked up in all languages at once, through
//! [`known`](crate::known).

type Words = &'static [&'static str];

pub struct Lore {
    // What a failing program prints
    /// That it was refused a thread, a process or memory.
    pub shortages: Words,
    pub stack_overflows: Words,
    /// The exception for a runtime's own limit on recursion, and the setting that raises that.
    pub recursion_limits: &'static [(&'static str, &'static str)],
    pub missing_files: Words,
    /// That it was refused a semaphore.
    pub missing_semaphores: Words,
    pub meanings: &'static [Meaning],
    /// What its own library throws, with commas between. Students are told of no other, since a program could give one any name.
    pub standard_exceptions: Words,
    /// Patterns whose group is what a run-time check caught.
    pub sanitizer_reports: Words,
    /// In the paths of the runtime's own sources, which traces show.
    pub library_folders: Words,

    // What its compiler takes and says
    /// How the flags start that a build with sanitizers must go without.
    pub flags_against_sanitizers: Words,
    pub flags_against_debuggers: Words,
    pub flags_that_fail_on_warnings: Words,
    pub flags_that_silence_warnings: Words,
    /// In a line that only explains another.
    pub remarks: Words,
    /// In a warning about a function that nothing calls.
    pub unused_functions: Words,
    /// What goes before the name of a function of the main file, in a debugger.
    pub symbol_prefix: &'static str,
    /// An entry point, for someone who has none.
    pub entry_point: Option<&'static str>,

    // How it is installed
    pub shims: &'static [Shim],
    /// What its tools read of an installation's prefix, beyond the usual folders. `a/b/..` is `a`, if that has `b` in it.
    pub installed_parts: Words,
    /// How the names of the folders end that hold its installed packages.
    pub package_folders: Words,
    /// How lines start that are printed before its version.
    pub noise_before_version: Words,
    /// Variables that keep its tools from loading code from the current folder, which may hold submissions.
    pub safe_environment: &'static [(&'static str, &'static str)],
    /// How the runtimes' names start whose programs have its extension, and are no longer legal in it.
    pub older_runtimes: Words,

    // What its users type
    /// Commands that take the program as their first argument that is no option.
    pub launchers: Words,
    /// Their options that have a value in the next word.
    pub options_with_values: Words,
    pub runners: &'static [Runner],
    /// Commands that only build.
    pub builders: Words,
    /// Scripts in a project that start its build tool.
    pub build_wrappers: Words,
    /// Variables that name folders in which its compiler looks for sources. A box does not inherit them.
    pub include_variables: Words,
    /// What tools that sort programs by language call its folder.
    pub folder_names: Words,

    // What lies beside its sources
    /// Folders in which its runtime keeps compiled files, unasked.
    pub caches: Words,
    /// Files with an entry point that only a build starts.
    pub build_programs: Words,
    /// Folders of builds and of installed packages.
    pub leftovers: Words,
    /// The extensions of what its compiler makes.
    pub compiled_extensions: Words,
    /// How such a file starts, and what to call it.
    pub compiled_files: &'static [(&'static [u8], &'static str)],
    /// The extensions of the archives that its programs are built with.
    pub libraries: Words,
    /// The extensions of the sources that a program may name in a folder of `--include`.
    pub includable: Words,

    // How its programs read
    /// How a line starts that only tests whether its file is the main one.
    pub main_guards: Words,
    /// Patterns whose group lists the variables that a statement reads into.
    pub reads_into: Words,
    /// Patterns for a call that gives what it has read.
    pub reading_calls: Words,
    /// In a statement that reads one value of a line, and not all of it.
    pub reads_one_value: Words,
    /// In a statement that reads a line only to split it later.
    pub reads_no_value: Words,
}

impl Lore {
    pub(crate) const NONE: Self = Self {
        shortages: &[],
        stack_overflows: &[],
        recursion_limits: &[],
        missing_files: &[],
        missing_semaphores: &[],
        meanings: &[],
        standard_exceptions: &[],
        sanitizer_reports: &[],
        library_folders: &[],
        flags_against_sanitizers: &[],
        flags_against_debuggers: &[],
        flags_that_fail_on_warnings: &[],
        flags_that_silence_warnings: &[],
        remarks: &[],
        unused_functions: &[],
        symbol_prefix: "",
        entry_point: None,
        shims: &[],
        installed_parts: &[],
        package_folders: &[],
        noise_before_version: &[],
        safe_environment: &[],
        older_runtimes: &[],
        launchers: &[],
        options_with_values: &[],
        runners: &[],
        builders: &[],
        build_wrappers: &[],
        include_variables: &[],
        folder_names: &[],
        caches: &[],
        build_programs: &[],
        leftovers: &[],
        compiled_extensions: &[],
        compiled_files: &[],
        libraries: &[],
        includable: &[],
        main_guards: &[],
        reads_into: &[],
        reading_calls: &[],
        reads_one_value: &[],
        reads_no_value: &[],
    };
}

/// What an exception means, in a learner's words. The first that fits counts.
pub struct Meaning {
    /// A part of its name.
    pub exception: &'static str,
    /// Words that standard error must have too.
    pub words: &'static str,
    pub meaning: &'static str,
}

impl Meaning {
    pub(crate) const fn new(exception: &'static str, words: &'static str, meaning: &'static str) -> Self {
        Self { exception, words, meaning }
    }
}

/// How to find a tool behind a version manager's shim, which cannot run in a box. A tool that can print its own place has
/// `locate` in its table instead.
pub struct Shim {
    pub tools: Words,
    /// These make it mention its path, its folder or its prefix.
    pub arguments: Words,
    /// Its group is that place.
    pub pattern: &'static str,
    /// If not, a script of that name may add flags on purpose, and counts as a shim only in a folder of them.
    pub is_never_a_script: bool,
}

/// A tool whose command `run` builds a program and runs it.
pub struct Runner {
    pub tool: &'static str,
    /// If not, it finds the program itself, whose arguments follow a `--`.
    pub is_given_file: bool,
}
