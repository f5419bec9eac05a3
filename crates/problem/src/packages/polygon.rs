//! A Polygon package. Its binaries are for Windows, so programs come from their sources.

use std::time::Duration;

use judge_languages::{BuiltIn, built_ins};
use judge_model::{Blob, UsageError};
use roxmltree::{Document, Node};

use super::Package;
use crate::folder::TestReader;
use crate::submissions::FAILURES;
use crate::{
    Arguments, Checker, Code, Convention, Expectation, Gravity, Group, JuryProgram, Method, Origin, PackageFormat,
    Probe, Problem, Reference, Scripted, Submission, Tally, Test, Tool, read_data,
};
use judge_model::Verdict::{AC, MLE, TLE, WA};

/// The elements at a path such as `assets/solutions/solution`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |found, name| {
        found.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

fn points(node: Node<'_, '_>) -> Option<f64> {
    node.attribute("points")?.parse().ok().filter(|points| (0.0..=1e9).contains(points))
}

/// A pattern such as `tests/%02d.a` with a number in it.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    Some(format!("{before}{number:0width$}{after}", width = width.parse::<u8>().map_or(0, usize::from)))
}

struct Polygon<'a> {
    package: Package<'a>,
    path: &'a str,
    root: Node<'a, 'a>,
}

pub(super) fn read(package: Package<'_>, path: &str, mut problem: Problem) -> Result<Problem, UsageError> {
    let text = package.text(path)?.unwrap_or_default();
    let document = Document::parse(text.trim_start()).map_err(|error| {
        package.mistake(path, &format!(" is not valid XML: {error}. Correct it, or download the package again"))
    })?;
    let polygon = Polygon { package, path, root: document.root_element() };
    let names = all(polygon.root, "names/name");
    let testsets = all(polygon.root, "judging/testset");
    let title = names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
    problem.format = PackageFormat::Polygon;
    problem.title = title.and_then(|name| name.attribute("value")).map(String::from);
    let testset = testsets.iter().find(|testset| testset.attribute("name") == Some("tests")).or(testsets.first());
    let testset = *testset.ok_or_else(|| {
        polygon.mistake(polygon.root, "there is no <testset> in <judging>. Download the package again")
    })?;
    for other in testsets.iter().filter(|other| **other != testset) {
        let name = other.attribute("name").unwrap_or_default();
        problem.leave_out(
            polygon.mistake(*other, &format!("only one testset is supported, so `{name}` is not judged")).message,
            Gravity::Slight,
        );
    }
    polygon.read_limits(testset, &mut problem)?;
    polygon.read_programs(&mut problem)?;
    polygon.read_probes(&mut problem)?;
    let members = polygon.read_tests(testset, &mut problem)?;
    polygon.read_groups(testset, &members, &mut problem)?;
    Ok(problem)
}

/// A test's place in its group.
struct Member<'a> {
    test: String,
    group: &'a str,
    points: f64,
}

impl<'a> Polygon<'a> {
    fn mistake(&self, node: Node<'_, '_>, message: &str) -> UsageError {
        self.package.mistake(self.path, &format!(":{}: {message}", node.document().text_pos_at(node.range().start).row))
    }

    fn read_limits(&self, testset: Node<'a, 'a>, problem: &mut Problem) -> Result<(), UsageError> {
        let judging = testset.parent().unwrap_or(testset);
        let named = |key: &str| {
            let name = judging.attribute(key).filter(|name| !["", "stdin", "stdout"].contains(name));
            name.map(str::parse).transpose().map_err(|why: String| self.mistake(judging, &why))
        };
        problem.interface.input_file = named("input-file")?;
        problem.interface.output_file = named("output-file")?;
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            return Err(self.mistake(judging, "programs are run more than once on a test, which is not supported"));
        }
        let number = |name: &str, most: u64| {
            let read = |node: Node<'_, '_>| {
                let number =
                    node.text().and_then(|text| text.trim().parse().ok()).filter(|number| (1..=most).contains(number));
                number.ok_or_else(|| self.mistake(node, &format!("<{name}> must be a whole number from 1 to {most}")))
            };
            first(testset, name).map(read).transpose()
        };
        problem.limits.time = number("time-limit", 86_400_000)?.map_or(problem.limits.time, Duration::from_millis);
        problem.limits.memory = number("memory-limit", 1 << 40)?.unwrap_or(problem.limits.memory);
        Ok(())
    }

    /// The program of an element with a `<source>`, together with the package's headers and modules.
    fn code(&self, node: Node<'a, 'a>) -> Result<Code, UsageError> {
        let Package { folder, files } = self.package;
        let source = first(node, "source").unwrap_or(node);
        let paths = [Some(source), first(node, "copy")].into_iter().flatten().filter_map(|node| node.attribute("path"));
        let path =
            paths.map(|path| path.replace('\\', "/")).find(|path| files.contains_key(path)).ok_or_else(|| {
                let path = source.attribute("path").unwrap_or("the source");
                self.mistake(source, &format!("{path} is not in the package. Download the package again"))
            })?;
        let mut code = Code::at(folder, files, &path);
        code.compiled = code.files.keys().cloned().collect();
        let kind = source.attribute("type").unwrap_or_default();
        let is_named = |language: &&BuiltIn| language.packages.polygon_type.is_some_and(|words| kind.contains(words));
        code.language = built_ins().find(is_named).map(|language| language.name.into());
        code.flags.extend(built_ins().filter_map(|language| language.packages.polygon_flag?(kind)));
        let listed: Vec<&str> =
            all(self.root, "files/resources/file").iter().filter_map(|file| file.attribute("path")).collect();
        let is_shared = |path: &str| {
            let mut resources = built_ins().flat_map(|language| language.packages.polygon_resources);
            let is_resource =
                listed.contains(&path) && resources.any(|extension| path.ends_with(&format!(".{extension}")));
            judge_languages::is_header(path) || is_resource
        };
        for (path, blob) in files.iter().filter(|(path, _)| is_shared(path)) {
            code.files.entry(path.rsplit('/').next().unwrap_or(path).into()).or_insert_with(|| blob.clone());
        }
        Ok(code)
    }

    fn read_programs(&self, problem: &mut Problem) -> Result<(), UsageError> {
        let jury_program = |node| {
            Ok::<_, UsageError>(JuryProgram {
                tool: Tool::Code(self.code(node)?),
                convention: Some(Convention::Testlib),
            })
        };
        problem.checker =
            first(self.root, "assets/checker").map(jury_program).transpose()?.map(Checker::Custom).unwrap_or_default();
        problem.interactor = first(self.root, "assets/interactor").map(jury_program).transpose()?;
        problem.validators =
            all(self.root, "assets/validators/validator").into_iter().map(jury_program).collect::<Result<_, _>>()?;
        for resource in all(self.root, "files/resources/file") {
            if all(resource, "assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
                let code = self.code(resource)?;
                let language =
                    resource.attribute("for-types").unwrap_or("default").split(['.', ';']).next().unwrap_or_default();
                let sources = code.files.into_iter().filter(|(name, _)| code.compiled.contains(name));
                problem.included.entry(language.into()).or_default().extend(sources);
            }
        }
        for solution in all(self.root, "assets/solutions/solution") {
            let label = solution.attribute("tag").unwrap_or_default();
            let code = self.code(solution)?;
            let expectation = match label {
                "main" | "accepted" => Some(Expectation::new(&[AC], &[])),
                "wrong-answer" | "presentation-error" => Some(Expectation::new(&[], &[WA])),
                "time-limit-exceeded-or-accepted" => Some(Expectation::new(&[AC, TLE], &[])),
                "time-limit-exceeded-or-memory-limit-exceeded" => Some(Expectation::new(&[], &[TLE, MLE])),
                "failed" | "incorrect" => Some(Expectation::new(&[], FAILURES)),
                "do-not-run" => continue,
                other => Expectation::of_folder(other),
            };
            if label == "main" {
                problem.reference = Some(Reference::Program(Tool::Code(code.clone())));
            }
            let name = first(solution, "source").and_then(|source| source.attribute("path")).unwrap_or_default();
            problem.submissions.push(Submission {
                name: name.into(),
                label: label.into(),
                code,
                expectations: expectation.into_iter().collect(),
                by_group: Default::default(),
            });
        }
        problem.promote_accepted();
        Ok(())
    }

    /// The tests that the package declares for its checker and its validators.
    fn read_probes(&self, problem: &mut Problem) -> Result<(), UsageError> {
        let of_checker = all(self.root, "assets/checker/testset");
        let of_validators = all(self.root, "assets/validators/validator/testset");
        for &testset in of_checker.iter().chain(&of_validators) {
            let is_checker = of_checker.contains(&testset);
            for (number, node) in (1..).zip(all(testset, "tests/test")) {
                let path = |key: &str| numbered(first(testset, &format!("{key}-path-pattern"))?.text()?.trim(), number);
                let file =
                    |key: &str| path(key).and_then(|path| self.package.files.get(&path)).map(read_data).transpose();
                let [input, output, answer] =
                    [file("input")?, file("output")?, file("answer")?].map(|data| data.map(|(blob, _)| blob));
                let can_be_run = !is_checker || output.is_some() && answer.is_some() && problem.interactor.is_none();
                let Some(input) = input.filter(|_| can_be_run) else {
                    problem.leave_out(
                        self.mistake(node, "this test of a checker or a validator cannot be run").message,
                        Gravity::Slight,
                    );
                    continue;
                };
                let test = Test::new(&path("input").unwrap_or_default(), Origin::Stored, input, answer);
                let verdict = node.attribute("verdict");
                problem.probes.push(Probe {
                    test,
                    output,
                    is_valid: matches!(verdict, Some("ok" | "valid")),
                    may_crash: verdict == Some("crashed"),
                });
            }
        }
        Ok(())
    }

    fn read_tests(&self, testset: Node<'a, 'a>, problem: &mut Problem) -> Result<Vec<Member<'a>>, UsageError> {
        let Package { folder, files } = self.package;
        let setting = |name: &str| first(testset, name).and_then(|node| node.text()).map(str::trim);
        let percent =
            self.root.descendants().any(|node| node.attribute("treat-points-from-checker-as-percent") == Some("true"));
        let mut members = Vec::new();
        let mut reader = TestReader::new(folder);
        for (number, node) in (1..).zip(all(testset, "tests/test")) {
            let [name, answer] =
                [("input-path-pattern", "tests/%02d"), ("answer-path-pattern", "tests/%02d.a")].map(|(key, usual)| {
                    numbered(setting(key).unwrap_or(usual), number)
                        .ok_or_else(|| self.mistake(testset, &format!("<{key}> must be like {usual}")))
                });
            let name = name?;
            let answer_path = answer?;
            let group = node.attribute("group").unwrap_or_default();
            let answer = files.get(&answer_path);
            if answer.is_none() && problem.reference.is_none() && problem.interactor.is_none() {
                return Err(self.package.mistake(
                    &answer_path,
                    " is missing, and there is no main solution to make it. Download the full package",
                ));
            }
            let origin = if node.attribute("sample") == Some("true") { Origin::Sample } else { Origin::Stored };
            let place = [("--testset", testset.attribute("name")), ("--group", node.attribute("group"))];
            let place = place.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?.into()])).flatten();
            let place: Vec<String> = place.collect();
            let arguments = Arguments {
                validators: [(String::new(), place.clone())].into(),
                testlib: place,
                full_points: if percent { Some(100.0) } else { points(node).filter(|points| *points > 0.0) },
                weight: points(node),
                ..Arguments::default()
            }
            .into();
            match (files.get(&name), node.attribute("cmd")) {
                (Some(input), _) => {
                    problem.tests.push(Test { arguments, ..reader.read(&name, origin, (&name, input), answer)? })
                }
                (None, Some(command)) if !node.has_attribute("from-file") => {
                    let answer = answer.map(read_data).transpose()?.map(|(answer, _)| answer);
                    let test = Test { arguments, ..Test::new(&name, origin, Blob::empty(), answer) };
                    problem.scripted.push(self.scripted(node, command, test)?);
                }
                _ => {
                    return Err(self
                        .package
                        .mistake(&name, " is missing, and no command prints it. Download the full package"));
                }
            }
            members.push(Member { test: name, group, points: points(node).unwrap_or(0.0) });
        }
        problem.warnings.extend(reader.warning());
        problem.tests.sort_by_key(|test| test.origin);
        if members.is_empty() { Err(self.mistake(testset, "the testset has no tests. Add some")) } else { Ok(members) }
    }

    fn scripted(&self, node: Node<'a, 'a>, command: &str, test: Test) -> Result<Scripted, UsageError> {
        let mut words = shlex::split(command).unwrap_or_default().into_iter();
        let program = words.next().unwrap_or_default();
        let stem = |path: &str| std::path::Path::new(path).file_stem().map(std::ffi::OsStr::to_owned);
        let is_named = |executable: &Node<'a, 'a>| {
            first(*executable, "source").and_then(|source| stem(source.attribute("path")?)) == stem(&program)
        };
        let executable = all(self.root, "files/executables/executable").into_iter().find(is_named);
        let executable = executable.ok_or_else(|| {
            self.mistake(node, &format!("the generator `{program}` is not in the package. Download the full package"))
        })?;
        Ok(Scripted { test, generator: Tool::Code(self.code(executable)?), arguments: words.collect() })
    }

    fn read_groups(
        &self,
        testset: Node<'a, 'a>,
        members: &[Member<'_>],
        problem: &mut Problem,
    ) -> Result<(), UsageError> {
        let declared = all(testset, "groups/group");
        let mut waiting: Vec<Group> = Vec::new();
        let mut names: Vec<&str> = Vec::new();
        for member in members {
            if !names.contains(&member.group) {
                names.push(member.group);
            }
        }
        for name in &names {
            let node = declared.iter().copied().find(|node| node.attribute("name") == Some(name));
            let its_members = || members.iter().filter(|member| member.group == *name);
            let whole = node.is_some_and(|node| node.attribute("points-policy") == Some("complete-group"));
            let mut group = Group::of(
                if name.is_empty() { "tests" } else { name },
                node.and_then(points).unwrap_or_else(|| its_members().map(|member| member.points).sum()),
                if whole { Tally::AllOrNothing } else { Tally::PerTest },
                &its_members().map(|member| member.test.as_str()).collect::<Vec<&str>>(),
            );
            let required = node
                .into_iter()
                .flat_map(|node| all(node, "dependencies/dependency"))
                .filter_map(|node| node.attribute("group"));
            group.requires = required.filter(|required| names.contains(required)).map(String::from).collect();
            waiting.push(group);
        }
        if waiting.iter().all(|group| group.points == 0.0) {
            return Ok(());
        }
        // Each group comes after those that it requires.
        while !waiting.is_empty() {
            let ready =
                waiting.iter().position(|group| waiting.iter().all(|other| !group.requires.contains(&other.name)));
            let ready = ready
                .ok_or_else(|| self.mistake(testset, "groups depend on each other in a circle. Remove a dependency"))?;
            problem.scoring.groups.push(waiting.remove(ready));
        }
        problem.scoring.method = Method::Groups;
        Ok(())
    }
}
