//! The built-in problems are embedded, so a change to them must rebuild the binary.

fn main() {
    println!("cargo::rerun-if-changed=testcases");
}
