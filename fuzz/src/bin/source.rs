//! A source file, in the language that its length picks: what is read from it, and the edits that are made to it.
#![no_main]

use judge_syntax::{Parsed, Probes, Rank, Schemata};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let grammars = Vec::from_iter(judge_languages::grammars());
    let grammar = grammars[text.len() % grammars.len()];
    let Some(syntax) = Parsed::parse_for_editing(grammar, text) else { return };
    drop((syntax.imports(), syntax.words(), syntax.functions(), syntax.statements(), syntax.items(&["block".into()])));
    drop((syntax.fingerprints(), syntax.unconditional_code()));
    // Only text is edited.
    let Ok(text) = str::from_utf8(text) else { return };
    drop(syntax.with_probes("judge_", Probes::All));
    let edits =
        [syntax.edits(&|line| line % 4 == 1, Rank::Addition, &[]), syntax.flips(&|_| true, 3, "count")].concat();
    edits.iter().for_each(|edit| drop(edit.apply(text)));
    let hosted = Vec::from_iter(edits.into_iter().filter(|edit| edit.cost().is_some()).take(50));
    drop((syntax.lines(), Schemata::of(grammar, text, &hosted, "number")));
});
