//! Chooses, among one student's programs for one problem, the one that counts.

use std::sync::LazyLock;

use judge_languages::testing::{Holds, is_named_as_test, is_test_setting};
use judge_languages::{definitions, first_match, known};
use judge_model::plain;
use judge_problem::HandedIn;
use regex::Regex;

use super::entries::extension;
use super::placed::{Named, Placed};
use super::program::uses;
use super::project::is_named_by_makefile;
use crate::intake::marks::{MARK, pattern, without_mark};

/// Among one student's files, a bare number does too.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[\s_-])\d{1,3}$"));
static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+"));
/// After one of these, a number counts exercises rather than attempts.
const EXERCISES: [&str; 12] =
    ["p", "q", "ex", "hw", "lab", "part", "prob", "task", "problem", "exercise", "question", "문제"];
const SIDE_PROGRAMS: [&str; 9] = ["test", "tests", "gen", "generator", "brute", "check", "checker", "stress", "setup"];
const MAIN_NAMES: [&str; 2] = ["main", "solution"];
/// Files whose times are closer than this, in seconds, may have been copied together.
const APART: i64 = 60;

/// A path without its extension and its marks, and the numbers in those marks.
fn version(path: &str) -> (Vec<String>, Vec<u64>) {
    let mut base = Vec::new();
    let mut numbers = Vec::new();
    for part in path.rsplit_once('.').map_or(path, |(stem, _)| stem).split('/') {
        let part = judge_files::Packing::of(part).map_or(part, |(stem, _)| stem);
        let mut marks: Vec<&str> = MARK.find_iter(part).map(|mark| mark.as_str()).collect();
        let bare = without_mark(part);
        let number = NUMBER.find(&bare).filter(|number| !EXERCISES.contains(&&*plain(&bare[..number.start()])));
        marks.extend(number.map(|number| number.as_str()));
        numbers.extend(
            marks
                .iter()
                .flat_map(|mark| DIGITS.find_iter(mark))
                .filter_map(|digits| digits.as_str().parse::<u64>().ok()),
        );
        base.push(plain(&bare[..number.map_or(bare.len(), |number| number.start())]));
    }
    base.retain(|part| !part.is_empty());
    (base, numbers)
}

/// Keeps those that pass a test, unless none does.
fn prefer(programs: &mut Vec<&Placed>, test: impl Fn(&Placed) -> bool) {
    if programs.iter().any(|program| test(program)) {
        programs.retain(|program| test(program));
    }
}

fn is_side_program(program: &Placed) -> bool {
    let is_side = |part: &str| {
        known(|lore| lore.build_programs).any(|name| *name == part)
            || SIDE_PROGRAMS.iter().any(|word| judge_model::find_words(part, word).is_some())
    };
    program.inner.split('/').skip(program.inner.contains('/').into()).any(is_side)
}

/// A project's files are the parts of one whole, so one stands for it. Its copies under other marks are other attempts.
fn copies_of_one_part(mut programs: Vec<&Placed>) -> Vec<&Placed> {
    prefer(&mut programs, |program| !is_test_setting(&program.inner));
    prefer(&mut programs, |program| !is_side_program(program) && !is_named_as_test(&program.inner));
    prefer(&mut programs, |program| {
        let testing = program.entry.language().and_then(|language| language.unit_testing());
        testing.is_none_or(|testing| (testing.holds)(&program.inner, &program.entry.text()) != Holds::Tests)
    });
    let identity = |program: &Placed| (extension(&program.inner), version(&program.inner).0);
    let identities: Vec<_> = programs.iter().map(|program| identity(program)).collect();
    let rank = |at: &usize| {
        let copies = identities.iter().filter(|other| **other == identities[*at]).count();
        let of_its_kind = identities.iter().filter(|other| other.0 == identities[*at].0).count();
        (copies, of_its_kind, programs[*at].entry.blob().map(judge_model::Blob::len))
    };
    let Some(chosen) = (0..programs.len()).max_by_key(rank) else { return programs };
    // Files that differ only in a number, as `part_1` and `part_2` do, may as well be parts. A mark says that they are not.
    let is_copy = |program: &Placed| {
        let unmarked = |program: &Placed| Vec::from_iter(program.inner.split('/').map(without_mark));
        let is_renumbered = first_match(r"-\d\.\w+$", &program.inner).is_some()
            != first_match(r"-\d\.\w+$", &programs[chosen].inner).is_some();
        identity(program) == identities[chosen] && (unmarked(program) == unmarked(programs[chosen]) || is_renumbered)
    };
    programs.iter().copied().filter(|program| is_copy(program)).collect()
}

/// Those of some programs that could be the one that was meant to be run. `files` are all of the student's.
pub(super) fn contenders<'a>(mut programs: Vec<&'a Placed>, handed_in: &HandedIn, files: &[Placed]) -> Vec<&'a Placed> {
    // An executable or a script beside real sources is a by-product.
    prefer(&mut programs, |program| {
        program.entry.language().is_some_and(|language| language.settings.extensions.is_some())
    });
    if matches!(handed_in, HandedIn::Project) {
        return copies_of_one_part(programs);
    }
    if programs.len() > 1 {
        match handed_in {
            HandedIn::Function(signature) => {
                prefer(&mut programs, |program| {
                    !definitions(signature, program.entry.names().functions.clone()).is_empty()
                });
            }
            HandedIn::Library | HandedIn::Provided => prefer(&mut programs, |program| !is_side_program(program)),
            HandedIn::Named(name) => prefer(&mut programs, |program| {
                let path = std::path::Path::new(&program.inner);
                path.ends_with(name) || path.with_extension("").ends_with(name)
            }),
            HandedIn::Program | HandedIn::Project => {}
        }
        let all = programs.clone();
        prefer(&mut programs, |program| !all.iter().any(|user| user.inner != program.inner && uses(user, program)));
    }
    if !matches!(handed_in, HandedIn::Function(_) | HandedIn::Library) {
        prefer(&mut programs, |program| program.entry.starts());
    }
    prefer(&mut programs, |program| !is_side_program(program));
    if programs.len() > 1 {
        prefer(&mut programs, |program| is_named_by_makefile(program, files));
    }
    // Files that the teacher's code calls are the parts of one whole, and any of them may stand for it.
    let are_parts = matches!(handed_in, HandedIn::Library)
        || handed_in.is_called() && !programs.iter().any(|program| program.entry.starts());
    if are_parts && let Some(&first) = programs.first() {
        let kind = |program: &Placed| (extension(&program.inner), version(&program.inner).0.pop());
        programs.retain(|program| kind(program).0 != kind(first).0 || kind(program) == kind(first));
    }
    programs
}

/// The only one with the highest rank, if all have a rank and it leads by `lead`.
fn highest<'a, R: Ord>(
    programs: &[&'a Placed],
    rank: impl Fn(&Placed) -> Option<R>,
    leads: impl Fn(&R, &R) -> bool,
) -> Option<&'a Placed> {
    let mut ranked: Vec<(R, &Placed)> =
        programs.iter().map(|program| Some((rank(program)?, *program))).collect::<Option<_>>()?;
    ranked.sort_by(|a, b| b.0.cmp(&a.0));
    leads(&ranked.first()?.0, &ranked.get(1)?.0).then(|| ranked[0].1)
}

pub(super) struct Choice<'a> {
    pub(super) main: &'a Placed,
    /// The attempts that it displaces, the latest first as far as can be told.
    pub(super) earlier: Vec<&'a Placed>,
    pub(super) ordered_by: Option<&'static str>,
    pub(super) note: Option<String>,
}

/// The error lists those between which there is no telling.
pub(super) fn choose<'a>(contenders: &[&'a Placed]) -> Result<Choice<'a>, Vec<&'a Placed>> {
    let mut programs = contenders.to_vec();
    prefer(&mut programs, |program| matches!(program.named, Named::One(_)));
    if programs.iter().any(|program| program.inner.contains('/') || program.layout.is_some()) {
        prefer(&mut programs, |program| {
            version(&program.inner).0.last().is_some_and(|name| MAIN_NAMES.contains(&name.as_str()))
        });
    }
    let content = |program: &Placed| program.entry.blob().and_then(|blob| blob.hash().ok()).map(str::to_owned);
    let Some(&first) = programs.first() else { return Err(programs) };
    if programs.len() == 1 {
        let note =
            (contenders.len() > 1).then(|| format!("of {} programs, this one counts for its name", contenders.len()));
        return Ok(Choice { main: first, earlier: Vec::new(), ordered_by: None, note });
    }
    let (base, _) = version(&first.inner);
    let by_name = |program: &Placed| {
        Some(version(&program.inner)).filter(|(other_base, _)| *other_base == base).map(|(_, numbers)| numbers)
    };
    // Canvas gives only a student's last attempt. Its files are numbered one by one, and are all made when the zip is.
    let is_same_file = programs.iter().all(|program| program.inner == first.inner);
    let serial = |program: &Placed| program.serial.filter(|_| is_same_file);
    // Files of different names may be different programs, and then their times say nothing.
    let have_one_name = programs.iter().all(|program| version(&program.inner).0.last() == base.last());
    let modified = |program: &Placed| program.entry.modified.filter(|_| have_one_name && program.serial.is_none());
    let evidence = [
        (highest(&programs, |program| program.time, |a, b| a > b), "the time of upload"),
        (highest(&programs, serial, |a, b| a > b), "the order of upload"),
        (highest(&programs, by_name, |a, b| a > b), "the number in its name"),
        (highest(&programs, modified, |a, b| a - b >= APART), "its time"),
        (programs.iter().all(|program| content(program) == content(first)).then_some(first), "all being alike"),
    ];
    let Some((main, how)) = evidence.into_iter().find_map(|(latest, how)| Some((latest?, how))) else {
        return Err(programs);
    };
    programs.retain(|program| !std::ptr::eq(*program, main));
    programs.sort_by_cached_key(|program| {
        std::cmp::Reverse((program.time, program.serial, by_name(program), program.entry.modified))
    });
    Ok(Choice { main, earlier: programs, ordered_by: Some(how), note: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_of_an_attempt_are_told_from_the_rest_of_a_name() {
        for (path, base, numbers) in [
            ("kim (2).zip/Main.java", "kim/main", &[2][..]),
            ("kim/attempt10/sol_v3.py", "kim/sol", &[10, 3]),
            ("kim/sol-2.c", "kim/sol", &[2]),
            ("kim/2024-03-01 09.30/a.c", "kim/a", &[2024, 3, 1, 9, 30]),
            ("kim/task_2.c", "kim/task2", &[]),
            ("kim/dev2.c", "kim/dev2", &[]),
        ] {
            let found = version(path);
            assert_eq!((found.0.join("/").as_str(), &found.1[..]), (base, numbers), "{path}");
        }
    }
}
