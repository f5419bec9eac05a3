//! An answer and an output, for every built-in checker. Each must accept the answer itself.
#![no_main]

use judge_model::Blob;

const CHECKERS: [&str; 8] = [
    "tokens",
    "exact",
    "lines",
    "unordered-lines",
    "ignore-case",
    "float",
    "prompts",
    "kattis space_change_sensitive float_tolerance 1e-6",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (answer, output) = input.split_at(input.iter().position(|byte| *byte == b'|').unwrap_or(0));
    let [answer, output] = [answer, output.get(1..).unwrap_or_default()].map(|text| Blob::from_bytes(text.to_vec()));
    for name in CHECKERS {
        let checker = name.parse().unwrap();
        assert!(judge_engine::check(&checker, &answer, &answer).unwrap().is_none(), "{name}");
        if let Some(difference) = judge_engine::check(&checker, &answer, &output).unwrap() {
            judge_engine::lenient_checker(&answer, &output, &difference).unwrap();
        }
    }
});
