//! The spec language, tested through the crate's public face.

mod enumerating;
mod extremes;
mod fuzzing;
mod meaning;
mod mistakes;
mod properties;
mod shrinking;

use judge_testgen::{Input, Oracle, Spec, Tried};

fn spec(text: &str) -> Spec {
    Spec::parse(text, &[])
        .unwrap_or_else(|error| panic!("{}", judge_model::point_at("spec", text, error.span, &error.message)))
}

fn text(spec: &Spec, input: &Input) -> String {
    String::from_utf8(spec.write(input)).unwrap()
}

/// The name and text of each spec in the gallery.
fn gallery() -> Vec<(String, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/specs");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let mut specs: Vec<_> = paths
        .map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), std::fs::read_to_string(path).unwrap()))
        .collect();
    specs.sort();
    specs
}

/// The input in a gallery spec's `# legal:` or `# illegal:` comment.
fn example(source: &str, label: &str) -> String {
    source.lines().find_map(|line| line.strip_prefix(&format!("# {label}: "))).unwrap().replace('⏎', "\n") + "\n"
}

/// An oracle made of a test on the text, with a limit on its tries.
struct Fails<F> {
    test: F,
    tries: usize,
    batch: usize,
}

impl<F: FnMut(&Input, &str) -> bool> Oracle for Fails<F> {
    fn batch(&self) -> usize {
        self.batch
    }

    fn first_failing(&mut self, candidates: &[(Input, Vec<u8>)]) -> Tried {
        let Some(left) = self.tries.checked_sub(candidates.len()) else { return Tried::Stop };
        self.tries = left;
        let fails = |(input, text): &(Input, Vec<u8>)| (self.test)(input, str::from_utf8(text).unwrap());
        candidates.iter().position(fails).map_or(Tried::NoneFails, Tried::Fails)
    }
}
