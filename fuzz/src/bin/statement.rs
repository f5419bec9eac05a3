//! A statement. Its draft must be a spec that accepts the samples.
#![no_main]

use judge_statement::{Statement, draft};
use judge_testgen::Spec;

libfuzzer_sys::fuzz_target!(|page: &str| {
    let statement = Statement::read(page);
    let inputs = Vec::from_iter(statement.samples.iter().map(|(input, _)| input.as_str()));
    let text = draft(Some(&statement), &inputs, page.split_once("===").map(|(_, reference)| reference)).spec;
    let spec = Spec::parse(&text, &[]).unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
    // The last resort describes printable ASCII.
    for input in inputs.iter().filter(|input| input.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n'))) {
        assert!(spec.read(input.as_bytes()).is_ok(), "{input:?} is refused by\n{text}");
    }
});
