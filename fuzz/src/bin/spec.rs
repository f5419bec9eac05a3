//! A spec, and perhaps an input after it. Whatever is read, generated or varied must be legal once it is written.
#![no_main]

use judge_testgen::{Dictionary, Length, Recipe, Spec};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (source, text) = input.split_once("===").unwrap_or((input, ""));
    let spec = match Spec::parse(source, &[]) {
        Ok(spec) => spec,
        Err(error) => return drop(judge_model::point_at("spec", source, error.span, &error.message)),
    };
    let read = spec.read(text.as_bytes()).ok().map(|reading| reading.input);
    let generated = (spec.least_size() < 200).then(|| spec.generate(&Recipe::random(1, 0, 20)).ok()).flatten();
    let changed = generated.iter().flat_map(|input| {
        let varied = (0..8).map(|seed| spec.space().vary(input, seed, &Dictionary::default(), None));
        varied.chain([spec.space().enlarged(input, 200), spec.space().mutate(input, 1, Length::Shorter)]).flatten()
    });
    for input in read.iter().chain(&generated).chain(&Vec::from_iter(changed)) {
        assert_eq!(spec.read(&spec.write(input)).err().map(|illegal| illegal.message), None);
    }
});
