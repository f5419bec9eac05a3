//! GoogleTest and Catch2.
//!
//! A [`plan`] says which sources make each program of tests, and with which flags. The judge then compiles them itself
//! ([`building`]), so that whatever a submission leaves unchanged, the framework above all, is compiled once for the class.

mod building;
mod catch;
mod cmake;
mod googletest;
mod plan;
mod skeleton;
mod surroundings;

use std::path::Path;

use judge_model::{CompileError, Error};

use self::building::Builder;
use self::plan::Framework;
use crate::testing::{
    Assembled, Batch, Harness, Holds, Installed, Launching, Outline, REPORT, Report, Sign, Survey, UnitTesting, Work,
    name_of, text_blob,
};
use crate::{Workshop, first_match};

pub(super) const UNIT_TESTING: UnitTesting = UnitTesting {
    frameworks: "GoogleTest, Catch2",
    extensions: &["cpp", "cc", "cxx", "c", "h", "hpp", "hh", "hxx", "tpp", "ipp"],
    documents: &[],
    manifests: &["CMakeLists.txt"],
    settings: r"(?i)(?:^|/)(?:CMakeLists\.txt|[^/]*\.cmake|catch[\w-]*\.[ch]pp)$|(?:^|/)(?:catch2?|g(?:oogle)?(?:test|mock))(?:-[\w.]+)?/",
    holds,
    finds_files_by_name: false,
    takes_flags: false,
    signs: &[
        Sign {
            pattern: r"#\s*(?:define|undef)\s+(?:(?:EXPECT|ASSERT)_(?:EQ|NE|TRUE|FALSE|[LG][TE]|STREQ|NEAR|THROW|THAT)|REQUIRE(?:_\w+)?|INTERNAL_CATCH\w*|GTEST_\w+_|CATCH_CONFIG_DISABLE)\b",
            meaning: "replaces an assertion",
        },
        Sign { pattern: r"\[       OK \]|<OverallResult", meaning: "imitates the test framework" },
        Sign {
            pattern: r"operator\s*==\s*\([^)]*\)[^{;]*\{\s*return\s+true\s*;",
            meaning: "makes an object that is equal to everything",
        },
    ],
    skips_at_once: r"^[^{]*\{\s*(?:GTEST_)?SKIP\(",
    time_limits: &[(r"\bTIMEOUT\s+(\d+)", 1_000)],
    memory_limit: None,
    outline: Outline { containers: &CONTAINERS, filler: CUT_TEST, mend: std::convert::identity },
    selection: |_| None,
    harness: &CppHarness,
};

/// A file of tests is still one once they are all cut out of it.
const CUT_TEST: &str = "/* a hidden test */";
const CONTAINERS: [&str; 5] = ["declaration_list", "preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif"];

fn holds(path: &str, text: &str) -> Holds {
    let pattern = r"(?m)^\s*(?:(?:TYPED_)?TEST(?:_[FP])?|(?:TEMPLATE_)?TEST_CASE(?:_METHOD)?|SCENARIO)\s*\(|^\s*#\s*define\s+CATCH_CONFIG_(?:MAIN|RUNNER)";
    let is_framework = first_match(UNIT_TESTING.settings, path).is_some() && text.len() > 20_000;
    let is_test = UNIT_TESTING.is_source(path)
        && !is_framework
        && (first_match(pattern, text).is_some() || text.contains(CUT_TEST));
    if is_test && Framework::of(text).is_some() { Holds::Tests } else { Holds::NoTests }
}

struct CppHarness;

impl Harness for CppHarness {
    fn survey(&self, workshop: &dyn Workshop, work: &Work) -> Result<Survey, Error> {
        let plan = match plan::make(workshop, work)? {
            Ok(plan) => plan,
            Err(why) => return Ok(Survey::failed(why)),
        };
        let is_built = |path: &&String| plan.applications.iter().any(|application| application.name == name_of(path));
        if let Some(path) = surroundings::started_programs(work).iter().find(|path| !is_built(path)) {
            return Ok(Survey::failed(format!(
                "they start ./{path}, which is no program of a CMakeLists.txt. Give a `command` that builds it"
            )));
        }
        let mut survey = Survey { has_built: true, ..Survey::default() };
        let mut builder = Builder::new(workshop, work, &plan)?;
        for program in &plan.programs {
            let built = match builder.build(&program.target)? {
                Ok(built) => built,
                Err(_) => {
                    survey.has_built = false;
                    match skeleton::build(&mut builder, &program.target, &mut survey.wanted)? {
                        Ok(built) => built,
                        Err(why) => return Ok(Survey { wanted: survey.wanted, ..Survey::failed(why) }),
                    }
                }
            };
            let listed = match program.framework {
                Framework::GoogleTest => googletest::list(&builder, &built)?,
                Framework::Catch => catch::list(&builder, &built)?,
            };
            match listed {
                Ok(tests) => {
                    survey.tests.extend(tests.into_iter().map(|test| program.adopt(test, plan.programs.len())))
                }
                Err(why) => return Ok(Survey::failed(why)),
            }
        }
        survey.wanted.extend(plan.wanted.iter().cloned());
        survey.wanted.sort();
        survey.wanted.dedup();
        Ok(survey)
    }

    fn build(
        &self,
        workshop: &dyn Workshop,
        work: &Work,
        survey: &Survey,
        folder: &Path,
    ) -> Result<Result<Assembled, CompileError>, Error> {
        let plan = plan::make(workshop, work)?.map_err(Error::problem)?;
        let builder = Builder::new(workshop, work, &plan)?;
        let mut assembled = Assembled::default();
        for program in plan.programs.iter().filter(|program| survey.groups().contains(&program.group().as_str())) {
            match builder.build(&program.target)? {
                Ok(built) => {
                    workshop.copy(&builder.folder().join(&built), &folder.join(&built))?;
                    assembled.programs.insert(program.group(), built)
                }
                Err(message) => assembled.rejections.insert(program.group(), message),
            };
        }
        for path in surroundings::started_programs(work) {
            let application = plan.applications.iter().find(|application| application.name == name_of(&path));
            if let Some(built) =
                application.map(|application| builder.build_application(application)).transpose()?.flatten()
            {
                workshop.copy(&builder.folder().join(built), &folder.join(name_of(&path)))?;
            }
        }
        Ok(assembled.unless_all_rejected())
    }

    fn launch(&self, _: &dyn Workshop, batch: &Batch<'_>) -> Result<Launching, Error> {
        let names: Vec<&str> = batch.ids().iter().map(|id| &id[batch.group().len() + 1..]).collect();
        let mut command = vec![batch.built.join(batch.program()).display().to_string()];
        command.extend(match Framework::of_group(batch.group()) {
            Framework::GoogleTest => googletest::arguments(&names),
            Framework::Catch => {
                catch::arguments((!batch.is_whole_group()).then_some(&names), &batch.folder.join(REPORT))
            }
        });
        let readable = plan::prefixes().into_iter().chain([batch.built.into()]).collect();
        let environment = vec!["ASAN_OPTIONS=detect_leaks=0".into()];
        let mut files = batch.work.without_teachers_sources(&UNIT_TESTING);
        let folder = surroundings::working_folder(batch.work);
        let mut links = Vec::new();
        for path in surroundings::started_programs(batch.work) {
            let place = Path::new(&folder).join(&path);
            // The folder of a link must be there.
            files.insert(place.with_file_name(".judge").display().to_string(), text_blob(""));
            links.push((place.display().to_string(), batch.built.join(name_of(&path))));
        }
        Ok(Launching {
            command,
            files,
            folder,
            installed: Installed { readable, environment, links, ..Installed::default() },
            ..Launching::default()
        })
    }

    fn read(&self, batch: &Batch<'_>, output: &str, report: &str) -> Report {
        match Framework::of_group(batch.group()) {
            Framework::GoogleTest => googletest::read(batch.group(), output),
            Framework::Catch => catch::read(batch.group(), report),
        }
    }
}
