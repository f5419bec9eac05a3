//! Finds pairs of programs that are more alike than the rest of their class.
//!
//! Each program is a set of [fingerprints](judge_syntax::Syntax::fingerprints). One weighs more the fewer programs have it, and
//! nothing if the starter code or most of the class does. Two programs' similarity is the weight that they share, over the
//! geometric mean of their own. The same rare wrong answers raise it.

mod fingerprints;
mod passages;
mod wrong_answers;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use judge_engine::Engine;
use judge_model::{Blob, Class, Error, Grade, SimilarPair, UsageError};
use judge_problem::Problem;
use judge_syntax::{Fingerprint, Grammar};
use rayon::prelude::*;

pub(crate) use self::fingerprints::prepare;
use self::fingerprints::{LONGEST_SOURCE, code_of, fingerprints};
use self::wrong_answers::WrongAnswers;

/// A pair is listed from this similarity on, unless the teacher gives another.
pub const THRESHOLD: f64 = 0.5;
/// Fewer shared fingerprints than this, about three statements, prove nothing.
const FEWEST_SHARED: usize = 12;
/// In a small class, this many alike may be copies rather than "most of the class".
const NEVER_COMMON: usize = 4;
/// Of those who have a fingerprint, each is paired with this many. That keeps the work linear in the size of the class.
const NEIGHBOURS: usize = 24;
/// How many of a program's likeliest partners are compared with it in full.
const PARTNERS: usize = 8;

/// What one student, or one team, handed in.
struct Program<'a> {
    student: usize,
    grade: &'a Grade,
    files: Vec<(&'a str, Vec<Fingerprint>)>,
}

/// The code that every student had: the problem's `starter`, and what it lays over each submission.
fn given_code(problem: &Problem) -> Result<Vec<Blob>, Error> {
    let mut files: Vec<Blob> = problem.included.values().flat_map(|files| files.values().cloned()).collect();
    for path in &problem.starter {
        match path.is_dir() {
            true => files.extend(judge_problem::read_folder(path)?.into_values()),
            false => files.push(Blob::from_file(path).map_err(UsageError::from)?),
        }
    }
    let text = |file: &Blob| Ok(Blob::from_bytes(judge_files::decode(&file.head(LONGEST_SOURCE)?).into_bytes()));
    files.iter().filter(|file| file.head(8192).is_ok_and(|head| !judge_files::is_binary(&head))).map(text).collect()
}

/// The pairs of every problem, the most alike first. Programs in a language without a grammar are left out.
pub(crate) fn find(
    class: &Class,
    problems: &[&Problem],
    engine: &Engine,
    threshold: f64,
) -> Result<Vec<SimilarPair>, Error> {
    let languages = &engine.languages;
    let mut pairs = Vec::new();
    for (at, problem) in problems.iter().enumerate() {
        let mut seen = HashSet::new();
        let readable = |(student, own): (usize, &'_ judge_model::Student)| {
            let submission = own.grades[at].submission.as_ref()?;
            let grammar = languages.named(&submission.source.as_ref().ok()?.language).ok()?.grammar()?;
            // The members of a team have one program.
            seen.insert(submission.file.clone()).then_some((student, grammar))
        };
        let owners: Vec<(usize, Grammar)> = class.students.iter().enumerate().filter_map(readable).collect();
        let read = |&(student, grammar): &(usize, Grammar)| {
            let grade = &class.students[student].grades[at];
            let source = grade.submission.iter().flat_map(|own| &own.source);
            let mut files = Vec::new();
            for (name, file) in source.flat_map(|source| code_of(&source.files, languages)) {
                match fingerprints(engine, grammar, file) {
                    Ok(found) => files.push((name.as_str(), found)),
                    Err(why) => {
                        let owner = &class.students[student].name;
                        engine.context.warn(format!("{name}, of {owner}, is not compared with the others: it {why}"));
                    }
                }
            }
            Program { student, grade, files }
        };
        let programs: Vec<Program<'_>> = owners.par_iter().map(read).collect();
        let grammars: BTreeMap<u8, Grammar> = owners.iter().map(|(_, grammar)| (*grammar as u8, *grammar)).collect();
        let given = given_code(problem)?;
        let starter = given.iter().flat_map(|file| {
            grammars.values().flat_map(move |grammar| fingerprints(engine, *grammar, file).unwrap_or_default())
        });
        let (index, wrong) =
            (Index::new(&programs, &starter.map(|own| own.hash).collect()), WrongAnswers::new(&programs));
        let mut candidates: BTreeSet<(usize, usize)> =
            (0..programs.len()).into_par_iter().flat_map_iter(|own| index.partners(own)).collect();
        candidates.extend(wrong.pairs());
        let compare = |(a, b): (usize, usize)| {
            let (in_code, same) = (index.similarity(a, b), wrong.shared(a, b));
            let similarity = ((in_code + (1.0 - in_code) * same.weight) * 1000.0).round() / 1000.0;
            let students = [programs[a].student, programs[b].student];
            (similarity >= threshold && similarity > 0.0).then(|| SimilarPair {
                a: class.students[students[0]].name.clone(),
                b: class.students[students[1]].name.clone(),
                problem: problem.name.clone(),
                similarity,
                same_wrong_answers: same.tests,
                passages: passages::shared(&programs[a], &programs[b], &|hash| index.places.contains_key(&hash)),
                places: (students, at),
            })
        };
        pairs.par_extend(Vec::from_iter(candidates).into_par_iter().filter_map(compare));
    }
    pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    Ok(pairs)
}

/// The same beside a gradebook, which is written whatever becomes of this.
pub(crate) fn find_as_extra(class: &Class, problems: &[&Problem], engine: &Engine) -> Result<Vec<SimilarPair>, Error> {
    let found = engine.context.extra("the search for similar programs", || find(class, problems, engine, THRESHOLD))?;
    Ok(found.unwrap_or_default())
}

/// Who has which of the fingerprints that count.
struct Index {
    /// The number of each, by its hash.
    places: HashMap<u64, usize>,
    /// For each, the programs that have it, in order.
    holders: Vec<Vec<usize>>,
    /// For each program, the numbers of its own, in order.
    sets: Vec<Vec<usize>>,
}

impl Index {
    fn new(programs: &[Program<'_>], starter: &HashSet<u64>) -> Self {
        let hashes = |(at, own): (usize, &Program<'_>)| {
            Vec::from_iter(own.files.iter().flat_map(|(_, all)| all).map(|own| (own.hash, at)))
        };
        let mut all: Vec<(u64, usize)> = programs.iter().enumerate().flat_map(hashes).collect();
        all.sort_unstable();
        all.dedup();
        let mut index = Self { places: HashMap::new(), holders: Vec::new(), sets: vec![Vec::new(); programs.len()] };
        let counts = |group: &&[(u64, usize)]| {
            group.len() <= NEVER_COMMON.max(programs.len() / 2) && !starter.contains(&group[0].0)
        };
        for (number, group) in all.chunk_by(|a, b| a.0 == b.0).filter(counts).enumerate() {
            index.places.insert(group[0].0, number);
            index.holders.push(group.iter().map(|(_, program)| *program).collect());
            group.iter().for_each(|(_, program)| index.sets[*program].push(number));
        }
        index
    }

    /// One that only a pair has weighs as much as one that only one program has.
    fn weight(&self, number: usize) -> f64 {
        (self.sets.len().max(2 * NEVER_COMMON) as f64 / (self.holders[number].len() - 1).max(1) as f64).ln()
    }

    /// Its likeliest pairs, each with the lower place first.
    fn partners(&self, own: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let mut shared: HashMap<usize, f64> = HashMap::new();
        for number in &self.sets[own] {
            let (holders, weight) = (&self.holders[*number], self.weight(*number));
            let (before, after) = holders.split_at(holders.partition_point(|other| *other < own));
            after[1..]
                .iter()
                .chain(before)
                .take(NEIGHBOURS)
                .for_each(|other| *shared.entry(*other).or_default() += weight);
        }
        // A long program shares more with everyone.
        let likeness = |(other, weight): (usize, f64)| {
            (Reverse((1e6 * weight / (self.sets[other].len() as f64).sqrt()) as u64), other)
        };
        let mut ranked: Vec<(Reverse<u64>, usize)> = shared.into_iter().map(likeness).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(PARTNERS).map(move |(_, other)| (own.min(other), own.max(other)))
    }

    fn similarity(&self, a: usize, b: usize) -> f64 {
        let shared: Vec<usize> =
            self.sets[a].iter().copied().filter(|number| self.sets[b].binary_search(number).is_ok()).collect();
        let total = |numbers: &[usize]| numbers.iter().map(|number| self.weight(*number)).sum::<f64>();
        if shared.len() < FEWEST_SHARED {
            0.0
        } else {
            total(&shared) / (total(&self.sets[a]) * total(&self.sets[b])).sqrt()
        }
    }
}
