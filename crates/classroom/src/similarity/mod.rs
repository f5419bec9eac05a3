//! Finds pairs of programs that are more alike than the rest of their class.
//!
//! Each program is a set of [fingerprints](judge_syntax::Syntax::fingerprints). One weighs more the fewer students have it, and
//! nothing if the starter code or most of the class does. Two programs' similarity is the weight that they share, over the
//! geometric mean of their own. The same rare wrong answers raise it. Every attempt is compared, and two students are
//! listed once. The programs of an `earlier` term take part like the class's own, but are not listed with each other.

mod earlier;
mod fingerprints;
mod index;
mod passages;
mod wrong_answers;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use judge_engine::Engine;
use judge_model::{Blob, Class, ComparedProgram, Error, Grade, Judged, SimilarPair, Submission, UsageError};
use judge_problem::Problem;
use judge_syntax::{Fingerprint, Grammar};
use rayon::prelude::*;

use self::earlier::EarlierProgram;
pub(crate) use self::fingerprints::prepare;
use self::fingerprints::{LONGEST_SOURCE, code_of, fingerprints};
use self::index::Index;
use self::wrong_answers::WrongAnswers;
use crate::course::Course;

/// A pair is listed from this similarity on, unless the teacher gives another. They then share more than they do not.
pub const THRESHOLD: f64 = 0.5;

/// One attempt of one student, or of one team. Each student's stand together, the one that counts first.
struct Program<'a> {
    /// A place among the class's students. Those of an earlier term come after them.
    student: usize,
    author: &'a str,
    /// `None` in an earlier term.
    attempt: Option<i64>,
    counts: bool,
    submission: &'a Submission,
    /// Only for the one that counts.
    judged: Option<&'a Judged>,
    grammar: &'static Grammar,
    files: Vec<(&'a str, Vec<Fingerprint>)>,
}

/// The code that every student had: the problem's `starter`, and what it lays over each submission.
fn given_code(problem: &Problem) -> Result<Vec<Blob>, Error> {
    let mut files: Vec<Blob> = problem.included.values().flat_map(|files| files.values().cloned()).collect();
    for path in &problem.starter {
        if path.is_dir() {
            files.extend(judge_problem::read_folder(path)?.into_values());
        } else {
            files.push(Blob::from_file(path).map_err(UsageError::from)?);
        }
    }
    let text = |file: &Blob| Ok(Blob::from_bytes(judge_files::decode(&file.head(LONGEST_SOURCE)?).into_bytes()));
    files.iter().filter(|file| file.head(8192).is_ok_and(|head| !judge_files::is_binary(&head))).map(text).collect()
}

/// Each attempt's number with its files, the one that counts first.
fn attempts_of(grade: &Grade) -> impl Iterator<Item = (i64, &Submission)> {
    let others = grade.other_attempts.iter().map(|(number, submission)| (*number, submission));
    grade.attempt.zip(grade.submission.as_ref()).into_iter().chain(others)
}

/// Programs in a language without a grammar are left out.
fn programs<'a>(class: &'a Class, earlier: &'a [EarlierProgram], problem: usize, engine: &Engine) -> Vec<Program<'a>> {
    let of = |student: usize, author: &'a str, submission: &'a Submission| {
        let grammar = engine.languages.named(&submission.source.as_ref().ok()?.language).ok()?.grammar()?;
        Some(Program {
            student,
            author,
            attempt: None,
            counts: true,
            submission,
            judged: None,
            grammar,
            files: Vec::new(),
        })
    };
    let mut programs = Vec::new();
    // The members of a team have one attempt.
    let mut seen = HashSet::new();
    for (at, student) in class.students.iter().enumerate() {
        let grade = &student.grades[problem];
        for (attempt, submission) in attempts_of(grade).filter(|(attempt, _)| seen.insert(*attempt)) {
            let counts = grade.attempt == Some(attempt);
            let judged = if counts { grade.judged.as_ref() } else { None };
            programs.extend(of(at, &student.name, submission).map(|program| Program {
                attempt: Some(attempt),
                counts,
                judged,
                ..program
            }));
        }
    }
    for (theirs, at) in earlier.chunk_by(|a, b| a.author == b.author).zip(class.students.len()..) {
        let theirs = theirs.iter().filter(|program| program.problem == problem);
        programs.extend(theirs.filter_map(|program| of(at, &program.author, &program.submission)));
    }
    programs.par_iter_mut().for_each(|program| {
        for (name, file) in
            program.submission.source.iter().flat_map(|source| code_of(&source.files, &engine.languages))
        {
            match fingerprints(engine, program.grammar, file) {
                Ok(found) => program.files.push((name.as_str(), found)),
                Err(why) => {
                    let owner = program.author;
                    engine.context.warn(format!("{name}, of {owner}, is not compared with the others: it {why}"));
                }
            }
        }
    });
    programs
}

/// The comparison of one problem's programs.
struct Comparison<'a> {
    class: &'a Class,
    problem: usize,
    programs: &'a [Program<'a>],
    starter: HashSet<u64>,
    index: Index,
    wrong: WrongAnswers<'a>,
}

/// Two places among the programs, the lower first, and how alike they are.
#[derive(Clone, Copy)]
struct Scored {
    pair: (usize, usize),
    similarity: f64,
    is_of_ring: bool,
}

impl Comparison<'_> {
    fn are_rivals(&self, (a, b): (usize, usize)) -> bool {
        let has = |holder: usize, other: usize| {
            let student = self.class.students.get(self.programs[holder].student);
            let mut attempts = student.into_iter().flat_map(|student| attempts_of(&student.grades[self.problem]));
            attempts.any(|(attempt, _)| Some(attempt) == self.programs[other].attempt)
        };
        self.programs[a].attempt.is_some() && !has(a, b) && !has(b, a)
    }

    fn score(&self, (a, b): (usize, usize)) -> Scored {
        let weighed = self.index.similarity(a, b);
        let as_ring = self.index.similarity_in_ring(a, b);
        let in_code = weighed.max(as_ring);
        let similarity = ((in_code + (1.0 - in_code) * self.wrong.shared(a, b).weight) * 1000.0).round() / 1000.0;
        Scored { pair: (a, b), similarity, is_of_ring: as_ring > 0.0 && weighed < THRESHOLD }
    }

    /// For each two students, their most alike attempts that reach a threshold; or those that count, if they do.
    fn pairs(&self, threshold: f64) -> Vec<Scored> {
        let mut candidates: BTreeSet<(usize, usize)> =
            (0..self.programs.len()).into_par_iter().flat_map_iter(|program| self.index.partners(program)).collect();
        candidates.extend(self.wrong.pairs().chain(self.index.ring_pairs()));
        let scored = Vec::from_iter(candidates)
            .into_par_iter()
            .filter(|pair| self.are_rivals(*pair))
            .map(|pair| self.score(pair));
        let scored: Vec<Scored> =
            scored.filter(|scored| scored.similarity >= threshold && scored.similarity > 0.0).collect();
        let mut best: BTreeMap<(usize, usize), Scored> = BTreeMap::new();
        let rank = |scored: &Scored| {
            (self.programs[scored.pair.0].counts && self.programs[scored.pair.1].counts, scored.similarity)
        };
        for scored in scored {
            let students = (self.programs[scored.pair.0].student, self.programs[scored.pair.1].student);
            let known = best.entry(students).or_insert(scored);
            if rank(&scored) > rank(known) {
                *known = scored;
            }
        }
        best.into_values().collect()
    }

    fn describe(&self, Scored { pair: (a, b), similarity, is_of_ring }: Scored) -> SimilarPair {
        let both = [&self.programs[a], &self.programs[b]];
        let compared = |program: &Program<'_>| ComparedProgram {
            file: program.submission.file.clone(),
            other_attempt: program.attempt.filter(|_| !program.counts),
            starter: passages::starter(program, &self.starter),
            files: program.submission.source.as_ref().map(|source| source.files.clone()).unwrap_or_default(),
        };
        let [first, second] = both.map(|program| program.author.to_owned());
        SimilarPair {
            a: first,
            b: second,
            problem: self.class.problems[self.problem].name.clone(),
            similarity,
            same_wrong_answers: self.wrong.shared(a, b).tests,
            passages: passages::shared(both[0], both[1], &self.starter, &|hash| is_of_ring || self.index.counts(hash)),
            shared_by_most: is_of_ring,
            earlier_term: both[1].attempt.is_none(),
            programs: both.map(compared),
            student_places: both
                .iter()
                .filter(|program| program.attempt.is_some())
                .map(|program| program.student)
                .collect(),
            problem_place: self.problem,
        }
    }
}

/// The pairs of every problem, the most alike first. Those that share only what most of the class has come last.
pub(crate) fn find(course: &Course, class: &Class, threshold: f64) -> Result<Vec<SimilarPair>, Error> {
    let Course { assignments, engine, .. } = course;
    let earlier = course.earlier_programs()?;
    let mut pairs = Vec::new();
    for (problem, assignment) in assignments.iter().enumerate() {
        let programs = &programs(class, &earlier, problem, engine);
        let grammars: BTreeMap<&str, &Grammar> =
            programs.iter().map(|program| (program.grammar.name, program.grammar)).collect();
        let mut starter = HashSet::new();
        for file in given_code(&assignment.problem)? {
            let given = grammars.values().flat_map(|grammar| fingerprints(engine, grammar, &file).unwrap_or_default());
            starter.extend(given.map(|fingerprint| fingerprint.hash));
        }
        let index = Index::new(programs, &starter);
        let comparison = Comparison { class, problem, programs, starter, index, wrong: WrongAnswers::new(programs) };
        pairs.par_extend(comparison.pairs(threshold).into_par_iter().map(|scored| comparison.describe(scored)));
    }
    pairs.sort_by(|a, b| a.shared_by_most.cmp(&b.shared_by_most).then(b.similarity.total_cmp(&a.similarity)));
    Ok(pairs)
}
