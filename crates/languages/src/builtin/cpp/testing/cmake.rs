//! Has CMake configure the teacher's project once, and reads its plan from CMake's file API.

use std::collections::BTreeMap;
use std::path::Path;

use judge_model::{CompileError, Error, Files};
use serde_json::Value;

use super::UNIT_TESTING;
use super::plan::{Framework, MAIN, Plan, Program, Target, Unit, is_compiled, prefixes};
use crate::patterns::all_matches;
use crate::testing::{Work, text_blob, without_extension};
use crate::{Job, Workshop, first_match, is_header};

const BUILD: &str = "judge-build";
/// It stands for a framework that the project would download. The judge links the installed one in its place.
const FETCHED: &str = "\
foreach(name gtest gtest_main gmock gmock_main)
  if(NOT TARGET ${name})
    add_library(${name} INTERFACE)
  endif()
  if(NOT TARGET GTest::${name})
    add_library(GTest::${name} ALIAS ${name})
  endif()
endforeach()
foreach(name Catch2 Catch2WithMain)
  if(NOT TARGET Catch2::${name})
    add_library(${name} INTERFACE)
    add_library(Catch2::${name} ALIAS ${name})
  endif()
endforeach()
";
const CATCH_MODULE: &str = "function(catch_discover_tests)\nendfunction()\n";
/// Each try adds the sources that CMake missed.
const MOST_TRIES: usize = 8;

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// What the file API says of a configured project.
struct Model {
    /// By their ids.
    targets: BTreeMap<String, Value>,
    /// The project's folder as CMake saw it.
    root: String,
}

impl Model {
    fn read(root: &Path) -> Self {
        let replies = std::fs::read_dir(root.join(BUILD).join(".cmake/api/v1/reply")).into_iter().flatten().flatten();
        let replies = replies.filter(|entry| entry.file_name().to_string_lossy().starts_with("target-"));
        let targets =
            replies.filter_map(|entry| serde_json::from_slice::<Value>(&std::fs::read(entry.path()).ok()?).ok());
        Self {
            targets: targets.map(|target| (text(&target["id"]).to_owned(), target)).collect(),
            root: root.display().to_string(),
        }
    }

    fn words(&self, fragment: &Value) -> Vec<String> {
        shlex::split(&text(&fragment["fragment"]).replace(&self.root, ".")).unwrap_or_default()
    }

    fn units(&self, target: &Value) -> Vec<Unit> {
        let unit = |source: &Value| {
            let group = &target["compileGroups"][source["compileGroupIndex"].as_u64()? as usize];
            let mut flags: Vec<String> =
                list(&group["compileCommandFragments"]).flat_map(|fragment| self.words(fragment)).collect();
            // Debugging information would only slow the build.
            flags.retain(|flag| {
                !flag.starts_with("-g")
                    && flag != "-Wfatal-errors"
                    && !flag.contains("coverage")
                    && !flag.starts_with("-fprofile")
            });
            flags.extend(
                list(&group["defines"]).map(|define| format!("-D{}", text(&define["define"]).replace(&self.root, "."))),
            );
            for include in list(&group["includes"]) {
                let option = if include["isSystem"] == true { "-isystem" } else { "-I" };
                flags.push(format!("{option}{}", text(&include["path"]).replace(&self.root, ".")));
            }
            Some(Unit::new(text(&source["path"]), flags))
        };
        list(&target["sources"]).filter_map(unit).collect()
    }

    /// With the sources of the project's own libraries. None is among its roots yet.
    fn executable(&self, target: &Value) -> Target {
        let dependencies =
            list(&target["dependencies"]).filter_map(|dependency| self.targets.get(text(&dependency["id"])));
        let libraries = dependencies.filter(|other| text(&other["type"]).ends_with("_LIBRARY"));
        let units = self.units(target).into_iter().chain(libraries.flat_map(|library| self.units(library)));
        // A relative path is one of those libraries.
        let mut link_flags: Vec<String> =
            list(&target["link"]["commandFragments"]).flat_map(|fragment| self.words(fragment)).collect();
        link_flags.retain(|flag| {
            flag.starts_with(['/', '-']) && !flag.starts_with("-Wl,-rpath,.") && !flag.contains("coverage")
        });
        // The compiler links the standard library that it has compiled for.
        link_flags.retain(|flag| flag != "-lc++");
        Target { name: text(&target["name"]).into(), roots: Vec::new(), others: units.collect(), link_flags }
    }
}

impl Plan {
    /// Adds it as a program of tests if it has any, and else as an application.
    fn add(&mut self, mut target: Target, work: &Work) {
        let test_files = work.test_files(&UNIT_TESTING);
        let has_tests = |unit: &Unit| test_files.contains(&&unit.source);
        let mut holders = target.others.iter().filter(|unit| has_tests(unit));
        let Some(framework) = holders.find_map(|unit| Framework::of(&work.text(&unit.source))) else {
            return self.applications.push(target);
        };
        let is_for_tests = |unit: &mut Unit| {
            has_tests(unit) || work.is_teachers(&unit.source) && first_match(MAIN, &work.text(&unit.source)).is_some()
        };
        target.roots = target.others.extract_if(.., is_for_tests).collect();
        self.programs.push(Program { framework, target });
    }
}

/// The project in a folder of its own name, which CMake files may read, with what stands for downloads beside it.
fn laid_out(work: &Work) -> Files {
    let mut files: Files =
        work.starter.iter().map(|(path, file)| (format!("{}/{path}", work.name), file.clone())).collect();
    files.insert(format!("{}/{BUILD}/.cmake/api/v1/query/codemodel-v2", work.name), text_blob(""));
    files.insert("judge-fetched/CMakeLists.txt".into(), text_blob(FETCHED));
    for module in ["Catch.cmake", "extras/Catch.cmake", "contrib/Catch.cmake"] {
        files.insert(format!("judge-fetched/{module}"), text_blob(CATCH_MODULE));
    }
    files
}

/// The inner error is CMake's complaint.
fn configure(workshop: &dyn Workshop, work: &Work, cmake: &Path) -> Result<Result<Plan, String>, Error> {
    let mut files = laid_out(work);
    let mut plan = Plan::default();
    let mut said = String::new();
    for _ in 0..MOST_TRIES {
        let workspace = workshop.workspace_with(&files)?;
        let root = workspace.path().join(&work.name);
        let fetched = workspace.path().join("judge-fetched").display().to_string();
        let mut command = vec![
            cmake.display().to_string(),
            format!("-S{}", root.display()),
            format!("-B{}", root.join(BUILD).display()),
        ];
        command.extend(
            ["-Wno-dev", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON", "-DCMAKE_POLICY_VERSION_MINIMUM=3.5"]
                .map(String::from),
        );
        command.extend(
            ["GOOGLETEST", "GTEST", "CATCH2", "CATCH"]
                .map(|name| format!("-DFETCHCONTENT_SOURCE_DIR_{name}={fetched}")),
        );
        command.extend([
            format!("-DCMAKE_MODULE_PATH={fetched}"),
            format!("-DCMAKE_CXX_COMPILER={}", workshop.compiler()),
        ]);
        let installed =
            cmake.ancestors().nth(2).into_iter().flat_map(|home| ["bin", "lib", "share"].map(|part| home.join(part)));
        let readable = installed.filter(|part| part.is_dir()).chain(prefixes()).collect();
        let environment =
            Vec::from_iter(std::env::var("CMAKE_PREFIX_PATH").map(|path| format!("CMAKE_PREFIX_PATH={path}")));
        let heard = workshop.hear(Job { command, workspace: workspace.path(), readable, environment })?;
        if heard.is_success {
            let model = Model::read(&root);
            for target in model.targets.values().filter(|target| target["type"] == "EXECUTABLE") {
                plan.add(model.executable(target), work);
            }
            for path in workshop.files_in(&root.join(BUILD))?.iter().filter_map(|path| path.to_str()) {
                if (is_header(path) || is_compiled(path)) && !path.contains("CMakeFiles/") {
                    let made = judge_files::read_text(&root.join(BUILD).join(path))?;
                    plan.generated.insert(format!("{BUILD}/{path}"), made.replace(&model.root, "."));
                }
            }
            return Ok(Ok(plan));
        }
        said = heard.text;
        if !make_up_for(&said, work, &mut files, &mut plan.wanted) {
            break;
        }
    }
    let errors = said.find("CMake Error").map_or(said.as_str(), |start| &said[start..]);
    Ok(Err(format!("CMake cannot configure the project:\n{errors}")))
}

/// Changes the project's files for CMake, and says whether any is now different.
fn rewrite(work: &Work, files: &mut Files, change: impl Fn(&str) -> String) -> bool {
    let mut has_changed = false;
    let is_for_cmake =
        |path: &str| path.starts_with(&work.name) && (path.ends_with("CMakeLists.txt") || path.ends_with(".cmake"));
    for (_, file) in files.iter_mut().filter(|(path, _)| is_for_cmake(path)) {
        let text = file.bytes().map(|bytes| judge_files::decode(&bytes)).unwrap_or_default();
        let changed = change(&text);
        has_changed |= changed != text;
        *file = text_blob(changed);
    }
    has_changed
}

/// Says whether it has found a way past CMake's complaint.
fn make_up_for(said: &str, work: &Work, files: &mut Files, wanted: &mut Vec<String>) -> bool {
    // An editor writes its own CMake's version there, whatever the project needs.
    if let Some(running) = first_match(r"or higher is required\.\s+You are running version\s+(\d+\.\d+)", said)
        && let Some(line) = crate::compiled(r"(?i)cmake_minimum_required\s*\([^)]*\)")
    {
        let lowered = format!("cmake_minimum_required(VERSION {running})");
        return rewrite(work, files, |text| line.replace(text, &lowered).into());
    }
    // A project may name the compiler of its course's machines. Another has other warnings, which are then no errors.
    if said.contains("is not a full path")
        && let Some(choice) = crate::compiled(
            r"(?i)set\s*\(\s*CMAKE_(?:C|CXX)_COMPILER\b[^)]*\)|-Werror\b|-Weverything|-f(?:standalone-debug|no-limit-debug-info|color-diagnostics|error-limit=\d+)|-stdlib=\S+\+",
        )
    {
        return rewrite(work, files, |text| choice.replace_all(text, "").into());
    }
    let before = files.len();
    for error in all_matches(r"CMake Error at \S*CMakeLists\.txt:\d+ \(\w+\):\s+Cannot find source file:\s+\S+", said) {
        let folder = first_match(r"at (\S*)CMakeLists", error).unwrap_or_default();
        let file = error.split_whitespace().next_back().unwrap_or_default();
        let path =
            file.strip_prefix(&format!("{}/", work.name)).map_or_else(|| format!("{folder}{file}"), String::from);
        if let Some(path) = judge_files::inner_path(&path) {
            files.insert(format!("{}/{path}", work.name), text_blob(""));
            wanted.push(without_extension(&path).into());
        }
    }
    files.len() > before
}

/// The inner error says why there is no plan.
pub(super) fn ask(workshop: &dyn Workshop, work: &Work) -> Result<Result<Plan, String>, Error> {
    let cmake = workshop.find_program("cmake").and_then(|found| found.canonicalize().ok());
    let cmake =
        cmake.ok_or_else(|| Error::machine("the project needs CMake. Install it (apt install cmake)".into()))?;
    let make = |_: &Path| {
        let plan = configure(workshop, work, &cmake)?.map_err(CompileError::certain);
        Ok(plan.map(|plan| Vec::from_iter(serde_json::to_string(&plan))))
    };
    let key = work.starter_key(|_| true)?.with_all(&work.stubs).with_value(&(&cmake, prefixes()));
    let kept = workshop.kept("test-plans", key, &make)?.map_err(|error| error.message);
    Ok(kept.and_then(|kept| serde_json::from_str(&kept.notes.concat()).map_err(|error| error.to_string())))
}
