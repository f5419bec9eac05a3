//! Names this build after its sources, so that the cache, stored results and a cluster can tell builds apart.
//! Two builds of the same sources get the same name on any machine.

use std::path::PathBuf;

/// A packaged crate has no workspace around it, so `scripts/package-crates` copies the built-in problems into it.
fn is_packaged() -> bool {
    std::path::Path::new("Cargo.toml.orig").exists()
}

/// What the binary is made from: each crate's sources, the versions of its libraries, and the built-in problems.
fn inputs() -> Vec<PathBuf> {
    if is_packaged() {
        // The lock file has the checksums of the other crates.
        return ["src", "builtin", "Cargo.lock"].map(PathBuf::from).into();
    }
    let paths = walkdir::WalkDir::new("..")
        .max_depth(3)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(walkdir::DirEntry::into_path);
    let sources = paths.filter(|path| path.ends_with("src") && path.with_file_name("Cargo.toml").is_file());
    sources.chain(["../../Cargo.lock", "../../testcases", "../../judge.toml"].map(PathBuf::from)).collect()
}

fn main() -> std::io::Result<()> {
    println!("cargo::rustc-env=JUDGE_BUILTIN={}", if is_packaged() { "builtin" } else { "../.." });
    let mut hasher = blake3::Hasher::new();
    for input in inputs() {
        println!("cargo::rerun-if-changed={}", input.display());
        for entry in walkdir::WalkDir::new(input).follow_links(true).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                hasher
                    .update(path.as_os_str().as_encoded_bytes())
                    .update(blake3::hash(&std::fs::read(path)?).as_bytes());
            }
        }
    }
    println!("cargo::rustc-env=JUDGE_BUILD_ID={}+{}", env!("CARGO_PKG_VERSION"), &hasher.finalize().to_hex()[..12]);
    Ok(())
}
