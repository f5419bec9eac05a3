//! Which programs of tests a project has, and how each is compiled. CMake is asked if the project is its.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use judge_model::Error;
use serde::{Deserialize, Serialize};

use super::{UNIT_TESTING, cmake};
use crate::patterns::all_matches;
use crate::testing::{ListedTest, Work, name_of, without_extension};
use crate::{Project, Workshop, first_match, is_header};

pub(super) const MAIN: &str = r"(?m)^\s*(?:int|auto|void)\s+main\s*\(";
const CATCH_MAIN: &str = r"(?m)^[ \t]*#[ \t]*define[ \t]+CATCH_CONFIG_MAIN\b.*";
const CATCH_INCLUDE: &str = r#"(?m)^\s*#\s*include\s*[<"]([\w./]*catch[\w./]*\.hpp)[>"]"#;

/// Catch2 2 includes these with its `main`, and tests in the same file come to rely on that.
const HEADERS_OF_CATCH_MAIN: &str = "cassert cctype cerrno cfloat cmath cstdio cstdlib cstring ctime fstream iomanip iostream map set sstream stdexcept unistd.h";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Framework {
    GoogleTest,
    Catch,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) programs: Vec<Program>,
    /// CMake's other programs, which a test may start.
    pub(super) applications: Vec<Target>,
    /// Files to add to the project, or to put in the place of its own.
    pub(super) generated: BTreeMap<String, String>,
    /// Sources that the build names, and the starter lacks. They have no extension here.
    pub(super) wanted: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Program {
    pub(super) framework: Framework,
    pub(super) target: Target,
}

/// What is linked into one executable.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Target {
    pub(super) name: String,
    /// The source with its `main`, and the teacher's tests.
    pub(super) roots: Vec<Unit>,
    /// What those may call. The linker takes only what they do.
    pub(super) others: Vec<Unit>,
    pub(super) link_flags: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Unit {
    pub(super) source: String,
    pub(super) flags: Vec<String>,
    /// Whether its `main` is the one that runs, even if a student wrote it.
    pub(super) keeps_main: bool,
}

impl Unit {
    pub(super) fn new(source: &str, flags: Vec<String>) -> Self {
        Self { source: source.into(), flags, keeps_main: false }
    }
}

impl Framework {
    /// By the macros that a source uses. A file of tests may reach its framework through a header of the teacher's.
    pub(super) fn of(text: &str) -> Option<Self> {
        let has = |pattern: &str| first_match(pattern, text).is_some();
        if has(r"doctest\.h|CppUTest|unity\.h|boost/test") {
            None
        } else if has(r"g(?:test|mock)\.h") || has(r"\b(?:EXPECT|ASSERT)_EQ\(") && has(r"\bTEST(?:_[FP])?\(\s*\w+\s*,")
        {
            Some(Self::GoogleTest)
        } else {
            (has(CATCH_INCLUDE) || has(r#"\bTEST_CASE\s*\(\s*""#) || text.contains(super::CUT_TEST))
                .then_some(Self::Catch)
        }
    }

    pub(super) fn of_group(group: &str) -> Self {
        if group.starts_with("gtest:") { Self::GoogleTest } else { Self::Catch }
    }
}

impl Program {
    pub(super) fn group(&self) -> String {
        format!("{}:{}", if self.framework == Framework::GoogleTest { "gtest" } else { "catch" }, self.target.name)
    }

    /// Makes a test that its framework has listed one of this program's.
    pub(super) fn adopt(&self, test: ListedTest, program_count: usize) -> ListedTest {
        let name = if program_count > 1 { format!("{}/{}", self.target.name, test.name) } else { test.name.clone() };
        ListedTest { id: format!("{}:{}", self.group(), test.id), name, group: self.group(), ..test }
    }
}

pub(super) fn is_compiled(path: &str) -> bool {
    first_match(r"\.(?:cpp|cc|cxx|c)$", path).is_some()
}

/// Where the user has libraries besides the system's.
pub(super) fn prefixes() -> Vec<PathBuf> {
    let listed = std::env::var_os("CMAKE_PREFIX_PATH").unwrap_or_default();
    let parts =
        std::env::split_paths(&listed).flat_map(|prefix| ["include", "lib", "share"].map(|part| prefix.join(part)));
    parts.filter(|folder| folder.is_absolute() && folder.is_dir()).collect()
}

/// For a project without CMake. Of a Makefile, only the standard, the definitions and the libraries are read.
fn by_files(work: &Work) -> Plan {
    let makefile: String =
        work.teachers().filter(|path| Project::is_makefile(name_of(path))).map(|path| work.text(path)).collect();
    let makefile = Vec::from_iter(makefile.lines().map(|line| line.split('#').next().unwrap_or_default())).join("\n");
    let mut flags = vec![first_match(r"-std=(?:c|gnu)\+\+\w+", &makefile).unwrap_or("-std=gnu++20").to_owned()];
    // Any standard before these is too old for some releases of the frameworks.
    if first_match(r"\+\+(?:98|03|0x|11)$", &flags[0]).is_some() {
        flags[0] = "-std=gnu++14".into();
    }
    flags.extend(
        all_matches(r"(?m)^\w*FLAGS\w*\s*[:+]?=.*", &makefile)
            .iter()
            .flat_map(|line| all_matches(r"\s(-D\w+(?:=\w+)?)(?:\s|$)", line))
            .map(String::from),
    );
    let is_vendored = |path: &str| first_match(r"(?i)g(?:oogle)?(?:test|mock)[^/]*/", path).is_some();
    let headers = work.starter.keys().filter(|path| is_header(path) && !is_vendored(path));
    let folders: BTreeSet<&str> =
        headers.flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at])).chain(["."]).collect();
    flags.extend(
        folders
            .iter()
            .map(|folder| format!("-iquote{folder}"))
            .chain(folders.iter().map(|folder| format!("-idirafter{folder}"))),
    );
    let libraries = all_matches(r"\s(-l(?:m|dl|z|rt|boost\w+|png|gmp\w*))\b", &makefile);

    let unit = |path: &String| Unit::new(path, flags.clone());
    let test_files = work.test_files(&UNIT_TESTING);
    let sources = work.starter.keys().filter(|path| is_compiled(path) && !is_vendored(path));
    let (tests, others): (Vec<&String>, Vec<&String>) = sources.partition(|path| test_files.contains(path));
    let has_main = |path: &&String| {
        [MAIN, CATCH_MAIN].iter().any(|pattern| first_match(pattern, &work.starter_text(path)).is_some())
    };
    // Files of tests that each have a `main` are a program each.
    let apart = tests.iter().filter(|path| has_main(path)).count() > 1;
    let programs = tests.chunks(if apart { 1 } else { tests.len().max(1) }).filter_map(|sources| {
        let framework = sources.iter().find_map(|path| Framework::of(&work.starter_text(path)))?;
        let starts_tests =
            |path: &&&String| work.is_teachers(path) && has_main(path) && work.text(path).contains("RUN_ALL_TESTS");
        let main = others.iter().find(starts_tests).filter(|_| !sources.iter().any(has_main));
        let target = Target {
            name: without_extension(name_of(sources[0])).into(),
            roots: sources.iter().chain(main).map(|path| unit(path)).collect(),
            others: others.iter().filter(|path| Some(*path) != main).map(|path| unit(path)).collect(),
            link_flags: libraries.iter().map(|flag| flag.to_string()).collect(),
        };
        Some(Program { framework, target })
    });
    Plan { programs: programs.collect(), ..Plan::default() }
}

/// Gives a program its framework, wherever that is installed.
fn add_framework(work: &Work, program: &mut Program, generated: &mut BTreeMap<String, String>) {
    let Program { framework, target } = program;
    let texts: Vec<String> = target.roots.iter().map(|unit| work.starter_text(&unit.source)).collect();
    let headers = work
        .teachers()
        .filter(|path| is_header(path) && work.starter[*path].len() < 100_000)
        .map(|path| work.text(path));
    let all: String = texts.iter().cloned().chain(headers).collect();
    let mut flags = vec!["-pthread".to_owned()];
    for folder in prefixes() {
        flags.push(format!("-isystem{}", folder.display()));
        target.link_flags.extend([format!("-L{}", folder.display()), format!("-Wl,-rpath,{}", folder.display())]);
    }
    let header = first_match(CATCH_INCLUDE, &all).unwrap_or("catch.hpp");
    let is_built_here = |name: &str| target.others.iter().any(|unit| unit.source.contains(name));
    let libraries: &[&str] = match framework {
        Framework::GoogleTest if is_built_here("gtest-all") => &[],
        Framework::GoogleTest if all.contains("gmock") => &["-lgmock", "-lgtest_main", "-lgtest"],
        Framework::GoogleTest => &["-lgtest_main", "-lgtest"],
        Framework::Catch
            if header.ends_with("catch.hpp") || header.contains("amalgamated") || is_built_here("catch_session") =>
        {
            &[]
        }
        Framework::Catch => &["-lCatch2Main", "-lCatch2"],
    };
    target.link_flags.extend(libraries.iter().chain(&["-pthread"]).map(|flag| flag.to_string()));
    if *framework == Framework::Catch {
        // Older releases do not compile with today's C library unless they leave signals alone.
        flags.extend(["-DCATCH_CONFIG_NO_POSIX_SIGNALS", "-idirafter/usr/include/catch2"].map(String::from));
    }
    target.roots.iter_mut().chain(&mut target.others).for_each(|unit| unit.flags.extend(flags.clone()));

    // Catch2 2 is all in its `main`, which takes ten times as long as the tests. So that gets a file of its own.
    if *framework == Framework::Catch && header.ends_with("catch.hpp") && first_match(MAIN, &all).is_none() {
        let at = texts
            .iter()
            .position(|text| first_match(CATCH_MAIN, text).is_some())
            .unwrap_or_else(|| texts.iter().position(|text| first_match(CATCH_INCLUDE, text).is_some()).unwrap_or(0));
        let holder = target.roots[at].clone();
        let settings = all_matches(r"(?m)^\s*#\s*define\s+CATCH_CONFIG_[^M].*", &texts[at]).join("\n");
        let include = first_match(CATCH_INCLUDE, &texts[at]).unwrap_or(header);
        let folder = holder.source.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
        let source = format!("{folder}judge-catch-main.cpp");
        generated.insert(source.clone(), format!("{settings}\n#define CATCH_CONFIG_MAIN\n#include \"{include}\"\n"));
        if let Some(line) = first_match(CATCH_MAIN, &texts[at]) {
            generated.insert(holder.source.clone(), texts[at].replacen(line, "#include \"judge-catch-main.h\"", 1));
            let includes: String =
                HEADERS_OF_CATCH_MAIN.split_whitespace().map(|name| format!("#include <{name}>\n")).collect();
            generated.insert(format!("{folder}judge-catch-main.h"), includes);
        }
        if first_match(r"\b(?:TEST_CASE|SCENARIO)|CATCH_REGISTER|#\s*include\s*\x22[^\x22]*test", &texts[at]).is_none()
        {
            target.roots.remove(at);
        }
        let is_about_code = |flag: &String| !flag.starts_with("-W") && !flag.starts_with("-O");
        target.roots.push(Unit::new(&source, holder.flags.into_iter().filter(is_about_code).collect()));
    }
}

/// The inner error says why there is none.
pub(super) fn make(workshop: &dyn Workshop, work: &Work) -> Result<Result<Plan, String>, Error> {
    let mut plan = match work.is_teachers("CMakeLists.txt") {
        true => match cmake::ask(workshop, work)? {
            Ok(plan) => plan,
            Err(why) => return Ok(Err(why)),
        },
        false => by_files(work),
    };
    for program in &mut plan.programs {
        add_framework(work, program, &mut plan.generated);
    }
    Ok(Ok(plan))
}
