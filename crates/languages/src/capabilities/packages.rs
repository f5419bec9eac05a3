//! What the formats of problem packages say of a language.

pub struct Packages {
    /// The name of its folder under a Kattis package's `include`, where that is not the judge's name for it.
    pub include_folder: Option<&'static str>,
    /// How Kattis's names for its variants start.
    pub kattis_variants: &'static [&'static str],
    /// Words in a Polygon source's type that choose it over the language of the file's extension.
    pub polygon_type: Option<&'static str>,
    /// The compiler's flag that a Polygon source's type asks for.
    pub polygon_flag: Option<fn(&str) -> Option<String>>,
    /// The extensions of the files that Polygon lists as resources, and that any of a package's programs may import.
    pub polygon_resources: &'static [&'static str],
    /// The extensions of an accepted submission that is the first choice for a reference, being fast and likely to build.
    pub reference_extensions: &'static [&'static str],
    /// The tags by which testcase.ac chooses this language for a file, each with the compiler's flags that it stands for.
    pub testcase_ac_tags: &'static [(&'static str, &'static [&'static str])],
    /// For a language in which a problem's programs may use testlib.
    pub testlib: Option<&'static Testlib>,
    /// How another judge's shell builds and runs a program, given its main file and its flags.
    pub portable: Option<fn(&str, &[String]) -> Portable>,
}

impl Packages {
    pub(crate) const NONE: Self = Self {
        include_folder: None,
        kattis_variants: &[],
        polygon_type: None,
        polygon_flag: None,
        polygon_resources: &[],
        reference_extensions: &[],
        testcase_ac_tags: &[],
        testlib: None,
        portable: None,
    };
}

pub struct Portable {
    pub build: String,
    /// `$here` is the program's folder.
    pub run: String,
}

/// How programs that include testlib are built.
pub struct Testlib {
    /// In addition to the rules' flags, for such a program of one source.
    pub flags: &'static [&'static str],
    /// What takes the place of testlib's header in a validator that is to make inputs. Each has its name and its text.
    pub own_headers: &'static [(&'static str, &'static str)],
    /// What stands behind those.
    pub runtime: crate::native::Object,
    /// The last argument of such a validator when it is to take requests, and not to check its input.
    pub drawing_argument: &'static str,
}
