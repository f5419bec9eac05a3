//! The `#[test]` of the tests that drive the binary. They have a harness of their own, `judge/tests/cli/harness.rs`, since
//! Rust's cannot report that a test was skipped for want of a tool.

use proc_macro::TokenStream;

/// Keeps the function, and adds it to the harness's list.
#[proc_macro_attribute]
pub fn test(_arguments: TokenStream, mut function: TokenStream) -> TokenStream {
    let words = function.clone().into_iter().map(|token| token.to_string());
    let name = words.skip_while(|word| word != "fn").nth(1).expect("a test is a function");
    let entry = format!(
        "inventory::submit!(crate::harness::Test {{ path: concat!(module_path!(), \"::{name}\"), run: {name} }});"
    );
    function.extend(entry.parse::<TokenStream>());
    function
}
