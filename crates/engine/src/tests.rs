//! Each part of the engine, made alone and tried with real programs.

use std::sync::Arc;
use std::time::Instant;

use judge_model::{Argument, Blob, Cancel, Context, Error, Files, Invocation, Limits, Tier};

use crate::{Boxes, Built, Cache, Compiler, Engine, Languages, Mode, Setup, Source, Toolchains, Variant, Variants};

judge_sandbox::serve_before_tests!();
judge_sandbox::serve_before_tests!(judge_syntax::PARSER_ARGUMENT, judge_languages::serve_parser);

fn cache(folder: &tempfile::TempDir) -> Arc<Cache> {
    Arc::new(Cache::open(Some(folder.path().into())).unwrap())
}

#[test]
fn a_missing_toolchain_is_the_machines_fault() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = judge_languages::LanguageSettings::default();
    let toolchains = Toolchains::new(cache(&folder), Cancel::default());
    assert!(toolchains.of(&Languages::new([]).unwrap().named("script").unwrap()).is_ok());
    settings.compiler = Some(vec!["no-such-compiler".into()]);
    let found = toolchains.of(&crate::Language::new("new".into(), settings));
    assert!(matches!(found, Err(Error::Fault(fault)) if fault.blame == judge_model::Blame::Machine));
}

#[test]
fn a_compiler_builds_a_source_once_and_keeps_no_rejection() {
    let folder = tempfile::tempdir().unwrap();
    let cache = cache(&folder);
    let context = Context::default();
    let boxes = Arc::new(Boxes::new(None, Arc::clone(&cache), context.clone()));
    assert_ne!(boxes.tier().unwrap(), Tier::None);
    let compiler = Compiler::new("test", Arc::clone(&cache), boxes, context);
    let build = Some(["/bin/sh", "-e", "{main}"].map(String::from).into());
    let settings = judge_languages::LanguageSettings { build, ..Default::default() };
    let language = Arc::new(crate::Language::new("shell".into(), settings));
    let install = |text: &str| {
        let source = Source::of_text("a", Arc::clone(&language), text).unwrap();
        let plan =
            crate::build::BuildPlan { source, tools: Arc::default(), variant: Variant::Plain, flags: Vec::new() };
        compiler.install(&plan).unwrap().map(|entry| std::fs::read(entry.folder.join("made")).unwrap())
    };
    assert_eq!(install("date +%N > made").unwrap(), install("date +%N > made").unwrap());
    assert_eq!(install("echo no; false").unwrap_err().message, "no");
    let source = Source::of_text("a", Arc::clone(&language), "rm -r tmp; false").unwrap();
    let plan = crate::build::BuildPlan { source, tools: Arc::default(), variant: Variant::Plain, flags: Vec::new() };
    assert!(matches!(compiler.install(&plan), Err(Error::Fault(_))), "a build that lost its temporary folder is no CE");
    assert_eq!(std::fs::read_dir(cache.root().join("builds")).unwrap().count(), 1);
}

#[test]
fn an_invocation_gives_input_arguments_and_files_and_collects_files() {
    let folder = tempfile::tempdir().unwrap();
    let engine = Engine::new(Setup { cache: Some(folder.path().into()), ..Setup::default() }).unwrap();
    let script = "#!/bin/sh\ncat - \"$1\" old; echo \"$2\" > out; touch old; rm \"$1\"; ln -s /etc/passwd link";
    let source = Source::of_text("a", engine.languages.named("script").unwrap(), script).unwrap();
    let Built::Program(program) = engine.build(&source, "standard", Variant::Plain).unwrap() else {
        panic!("not built")
    };
    let invocation = Invocation {
        input: Blob::from_bytes(&b"in "[..]),
        arguments: vec![Argument::Path("data".into()), Argument::Text("word".into())],
        files: Files::from([("data".into(), Blob::from_bytes(&b"file"[..]))]),
        collect: ["out", "link", "absent"].map(String::from).into(),
    };
    for _ in 0..2 {
        let run = program.run(&invocation, &Limits::default(), Mode::Once).unwrap();
        assert_eq!(&*run.output.bytes().unwrap(), b"in file");
        assert!(run.stderr.contains("old"), "the last run's file is still there");
        assert_eq!(Vec::from_iter(run.collected.keys()), ["out"]);
        assert_eq!(&*run.collected["out"].bytes().unwrap(), b"word\n");
    }
}

#[test]
fn a_spoilt_batch_of_edits_is_built_again_however_late_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let engine = Engine::new(Setup { cache: Some(folder.path().into()), ..Setup::default() }).unwrap();
    let problem = judge_problem::Problem::named("p");
    // An edit that takes one of the two members for the other does not compile.
    let text = "struct { int count; struct { int x; } inner; } all;\nint main(void) {\n\
        all.inner.x = 1;\nreturn all.count * 2;\n}\n";
    let source = Source::of_text("a", engine.languages.named("c").unwrap(), text).unwrap();
    let program = engine.build_for(&problem, &source).unwrap().program().unwrap();
    let variants = Variants::new(&source, &program, &problem).unwrap();
    let mut edits = variants.syntax().edits([3, 4].into(), judge_syntax::Rank::Addition, &[]).unwrap().into();
    let batch = variants.take_batch(&mut edits);
    let built = |end| variants.build(batch.clone(), end).unwrap().len();
    let at_leisure = built(None);
    assert!((1..batch.len()).contains(&at_leisure), "{at_leisure} of {}", batch.len());
    assert_eq!(built(Some(Instant::now())), at_leisure);
}
