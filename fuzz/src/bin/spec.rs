//! A spec, and perhaps an input after it. Whatever is read or generated must be legal once it is written.
#![no_main]

use judge_testgen::{Recipe, Spec};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (source, text) = input.split_once("===").unwrap_or((input, ""));
    let spec = match Spec::parse(source, &[]) {
        Ok(spec) => spec,
        Err(error) => return drop(judge_model::point_at("spec", source, error.span, &error.message)),
    };
    let read = spec.read(text.as_bytes()).ok().map(|reading| reading.input);
    let generated = (spec.least_size() < 200).then(|| spec.generate(&Recipe::random(1, 0, 20)).ok()).flatten();
    for input in read.iter().chain(&generated) {
        assert_eq!(spec.read(&spec.write(input)).err().map(|illegal| illegal.message), None);
    }
});
