//! Seeded mutations of specs and inputs: nothing may panic, and whatever is accepted must behave.
//! `FUZZ_ROUNDS` makes it run longer.

use judge_testgen::{Input, Recipe, Spec};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::properties::OTHER_FORMS;
use crate::{Fails, gallery, spec};

const PIECES: [&str; 32] = [
    "0",
    "1",
    "-1",
    "2",
    "10^18",
    "2^126",
    "-2^126",
    "170141183460469231731687303715884105727",
    "0.5",
    "n",
    "m",
    "..",
    ",",
    "\n",
    " ",
    "(",
    ")",
    "{",
    "}",
    "\"",
    "*",
    "-",
    "/",
    "^",
    "é",
    "\0",
    "sum(n)",
    ", distinct",
    ", sorted",
    ", connected",
    "until eof",
    "0..",
];

#[derive(Clone, Copy, Debug)]
struct Edit {
    action: u8,
    word: Index,
    other_word: Index,
    /// Among the [`PIECES`].
    piece: usize,
}

/// Tries a property on `share` times the number of rounds of edits. A failure is shrunk to the fewest and simplest.
fn for_edits(share: u32, seed: usize, property: impl Fn(u64, &[Edit])) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(40, |rounds| rounds.parse().unwrap());
    let config = Config {
        cases: share * rounds,
        rng_seed: RngSeed::Fixed(seed as u64),
        failure_persistence: None,
        ..Config::default()
    };
    let parts = (0..6_u8, any::<Index>(), any::<Index>(), 0..PIECES.len());
    let edit = parts.prop_map(|(action, word, other_word, piece)| Edit { action, word, other_word, piece });
    let edits = prop::collection::vec(edit, 1..=2);
    let run = TestRunner::new(config).run(&(any::<u64>(), edits), |(number, edits)| {
        property(number, &edits);
        Ok(())
    });
    run.unwrap();
}

fn sources() -> Vec<String> {
    let bare = |(_, source): (String, String)| {
        source.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n")
    };
    gallery().into_iter().map(bare).chain(OTHER_FORMS.map(String::from)).collect()
}

fn mutated(text: &str, edits: &[Edit]) -> String {
    let characters: Vec<char> = text.chars().collect();
    let mut words: Vec<String> = characters
        .chunk_by(|before, after| before.is_alphanumeric() && after.is_alphanumeric())
        .map(String::from_iter)
        .collect();
    words.push(String::new());
    for &Edit { action, word, other_word, piece } in edits {
        let at = word.index(words.len());
        let other = other_word.index(words.len());
        let number = (at..words.len()).find(|at| words[*at].parse::<u64>().is_ok()).unwrap_or(at);
        match action {
            0 => words[at].clear(),
            1 => words[at] = words[other].clone(),
            2 => words[at] += PIECES[piece],
            _ => words[number] = PIECES[piece % 11].into(),
        }
    }
    words.concat()
}

fn assert_legal(spec: &Spec, input: &Input) {
    let text = spec.write(input);
    let reading =
        spec.read(&text).unwrap_or_else(|illegal| panic!("{illegal:?} in {:?}", String::from_utf8_lossy(&text)));
    assert_eq!(spec.write(&reading.input), text);
}

fn exercise(source: &str) {
    let run = || {
        let spec = match Spec::parse(source, &[]) {
            Ok(spec) => spec,
            Err(error) => {
                return assert!(judge_model::point_at("spec", source, error.span, &error.message).starts_with("spec:"));
            }
        };
        if spec.least_size() > 2000 {
            return;
        }
        for input in spec.enumerate().take(3) {
            assert_legal(&spec, &input);
        }
        for input in (0..4)
            .map_while(|number| spec.generate(&Recipe::random(1, number, 30)).ok())
            .filter(|input| input.values() < 2000)
        {
            assert_legal(&spec, &input);
            if let Some(large) = spec.space().enlarged(&input, 500) {
                assert_legal(&spec, &large);
            }
            let test = |input: &Input, text: &str| {
                assert_legal(&spec, input);
                text.len().is_multiple_of(3)
            };
            spec.space().shrink(input, &mut Fails { test, tries: 20, batch: 1 });
        }
    };
    assert!(std::panic::catch_unwind(run).is_ok(), "on this spec: {source:?}");
}

#[test]
#[ignore = "slow"]
fn mutated_specs() {
    for (seed, source) in sources().iter().enumerate() {
        for_edits(1, seed, |_, edits| exercise(&mutated(source, edits)));
    }
}

#[test]
fn mutated_inputs() {
    for (seed, source) in sources().iter().enumerate() {
        let spec = spec(source);
        for_edits(5, seed, |number, edits| {
            let legal = crate::text(&spec, &spec.generate(&Recipe::random(2, number, 15)).unwrap());
            let text = mutated(&legal, edits);
            match spec.read(text.as_bytes()) {
                Ok(reading) => assert_legal(&spec, &reading.input),
                Err(illegal) => {
                    assert!(illegal.span.end <= text.len() && illegal.rule.end <= source.len(), "{text:?}: {illegal:?}")
                }
            }
        });
    }
}
