//! Keeps hidden tests out of what students are shown, however they are spelled.

use std::collections::HashSet;
use std::sync::Arc;

use judge_model::{Blob, Counterexample, Error};
use judge_problem::{Origin, Problem, Test};

/// A longer hidden test is not one that a search or a student would come upon in another spelling.
const LONGEST_RESPELT: u64 = 64 << 10;

/// The inputs of an assignment's hidden tests, but for those that are samples too.
#[derive(Default)]
pub struct Withheld {
    /// The hash of each as it is, and as the spec writes it. A search passes over these.
    pub(crate) hashes: Arc<HashSet<String>>,
    /// The [`values`] of each short one.
    values: Vec<Vec<String>>,
}

/// What a program reads from an input, whatever its spacing and however its numbers are written.
fn values(input: &Blob) -> Result<Vec<String>, Error> {
    let text = String::from_utf8_lossy(&input.head(2 * LONGEST_RESPELT as usize)?).into_owned();
    let value = |word: &str| {
        let digits = word.replace('_', "");
        let whole = digits.parse::<i128>().map(|number| number.to_string());
        whole.or_else(|_| digits.parse::<f64>().map(|number| number.to_string())).unwrap_or_else(|_| word.into())
    };
    Ok(text
        .split(|c: char| c.is_whitespace() || ",[]".contains(c))
        .filter(|word| !word.is_empty())
        .map(value)
        .collect())
}

impl Withheld {
    pub fn new(problem: &Problem, tests: &[Test]) -> Result<Self, Error> {
        let (samples, hidden): (Vec<&Test>, Vec<&Test>) = tests.iter().partition(|test| test.origin == Origin::Sample);
        let mut hashes = HashSet::new();
        let mut hidden_values = Vec::new();
        for Test { input, .. } in hidden {
            hashes.insert(input.hash()?.to_owned());
            if input.len() > LONGEST_RESPELT {
                continue;
            }
            hidden_values.push(values(input)?);
            if let Some(file) = &problem.spec
                && let Ok(reading) = file.spec.read(&input.bytes()?)
            {
                hashes.insert(Blob::from_bytes(file.spec.write(&reading.input)).hash()?.to_owned());
            }
        }
        for Test { input, .. } in samples {
            hashes.remove(input.hash()?);
            let shown = values(input)?;
            hidden_values.retain(|hidden| *hidden != shown);
        }
        Ok(Self { hashes: hashes.into(), values: hidden_values })
    }

    pub(crate) fn has(&self, input: &Blob) -> Result<bool, Error> {
        Ok(self.hashes.contains(input.hash()?) || self.values.contains(&values(input)?))
    }

    /// Whether what a search found earlier has since become one of them.
    pub fn has_found(&self, found: &Counterexample) -> bool {
        let input = found.input.as_ref().map(|input| Blob::from_bytes(input.clone().into_bytes()));
        self.hashes.contains(&found.hash) || input.is_some_and(|input| self.has(&input).unwrap_or(true))
    }

    /// Whether an input's answer could be a hidden test's. A program may stop reading before the end.
    pub fn may_give_away(&self, input: &Blob) -> Result<bool, Error> {
        let given = values(input)?;
        Ok(self.has(input)? || self.values.iter().any(|hidden| !hidden.is_empty() && given.starts_with(hidden)))
    }
}
