//! Problems and programs with their content replaced by hashes, and back again.
//!
//! Nothing here can name a file or a sandbox of the worker's, or a command to run outside a box. Unpacking checks what is left:
//! paths within a program, and numbers.

mod packing;
mod unpacking;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use judge_languages::Project;
use judge_model::Limits;
use judge_problem::{Arguments, Comparison, Convention, Interface, Origin};
use serde::{Deserialize, Serialize};

pub(crate) use self::packing::{Packed, Packer, Purpose};
pub(crate) use self::unpacking::Unpacker;

type Hashes = BTreeMap<String, String>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ShippedCode {
    name: String,
    language: String,
    files: Hashes,
    compiled: Vec<String>,
    #[serde(default)]
    flags: Vec<String>,
    #[serde(default)]
    project: Option<Project>,
}

type ShippedJuryProgram = (ShippedCode, Option<Convention>);

#[derive(Serialize, Deserialize)]
struct ShippedTest {
    name: String,
    origin: Origin,
    input: String,
    answer: Option<String>,
    #[serde(default)]
    answer_was_tidied: bool,
    #[serde(default)]
    shape: Option<String>,
    #[serde(default)]
    files: Hashes,
    #[serde(default)]
    writes: Hashes,
    arguments: Arc<Arguments>,
}

#[derive(Serialize, Deserialize)]
struct ShippedRules {
    build_flags: Option<Vec<String>>,
    run_flags: Option<Vec<String>>,
    time: Option<(f64, Duration)>,
    memory: Option<(f64, u64)>,
}

#[derive(Serialize, Deserialize)]
struct ShippedSpec {
    name: String,
    text: String,
    maxima: Vec<(String, i128)>,
    #[serde(default)]
    is_implied: bool,
}

/// What only the search for a counterexample needs.
#[derive(Default, Serialize, Deserialize)]
struct ShippedSearch {
    spec: Option<ShippedSpec>,
    externals: BTreeMap<String, ShippedCode>,
    validators: Vec<ShippedJuryProgram>,
    #[serde(default)]
    checktestdata: Hashes,
    generator: Option<ShippedCode>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    further_generators: Vec<ShippedCode>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    accepted: Vec<ShippedCode>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    maxima: Vec<(String, i128)>,
    reference: Option<ShippedCode>,
    builtin_reference: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ShippedProblem {
    name: String,
    limits: Limits,
    checker_limits: Option<Limits>,
    rules: BTreeMap<String, ShippedRules>,
    #[serde(default)]
    interface: Interface,
    comparison: Comparison,
    checker: Option<ShippedJuryProgram>,
    interactor: Option<ShippedJuryProgram>,
    included: BTreeMap<String, Hashes>,
    tests: Vec<ShippedTest>,
    arguments: Arc<Arguments>,
    seed: u64,
    search: ShippedSearch,
}
