//! The `#[test]` of the tests that drive the binary. They have a harness of their own, `judge/tests/cli/harness.rs`, since
//! Rust's cannot report that a test was skipped for want of a tool.

use proc_macro::TokenStream;

/// Keeps the function, and adds it to the harness's list. One with `#[test(slow)]` is run only with `--ignored`.
#[proc_macro_attribute]
pub fn test(argument: TokenStream, mut function: TokenStream) -> TokenStream {
    let pace = match argument.to_string().as_str() {
        "" => "Quick",
        "slow" => "Slow",
        other => panic!("`{other}` is not known. Write #[test] or #[test(slow)]"),
    };
    let words = function.clone().into_iter().map(|token| token.to_string());
    let name = words.skip_while(|word| word != "fn").nth(1).expect("a test is a function");
    let path = format!("concat!(module_path!(), \"::{name}\")");
    let test = format!("crate::harness::Test {{ path: {path}, pace: crate::harness::Pace::{pace}, run: {name} }}");
    function.extend(format!("inventory::submit!({test});").parse::<TokenStream>());
    function
}
