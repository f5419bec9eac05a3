//! Java. What it shares with Kotlin is in `jvm`.

mod calling;
mod grammar;
mod testing;

use judge_syntax::{Syntax, Unreadable};

use super::jvm;
use crate::{BuiltIn, Lore, Meaning, Naming, Packages, Shim, StagedName, Staging, Twins};

const JAVA_HOME: &str = r"(?m)^\s*java\.home = (.+)$";

pub(crate) const JAVA: BuiltIn = BuiltIn {
    grammar: Some(&grammar::GRAMMAR),
    calling: Some(&calling::Calls),
    twins: Some(&Twins { probe_prefix: Some("judgetrace.Probe."), relies_on_probes: true, ..jvm::TWINS }),
    unit_testing: Some(&testing::UNIT_TESTING),
    family: Some(&jvm::FAMILY),
    naming: Some(Naming { extension: "java", name: staged_name }),
    packages: Packages { kattis_variants: &["javaalgs4"], ..Packages::NONE },
    lore: Lore {
        shortages: &["unable to create native thread", "Error occurred during initialization of VM"],
        stack_overflows: &["StackOverflowError"],
        missing_files: &["FileNotFound", "NoSuchFile"],
        meanings: &[
            Meaning::new("StringIndexOutOfBounds", "", "an index outside a string"),
            Meaning::new("IndexOutOfBounds", "", "an index outside an array or list"),
            Meaning::new("NegativeArraySize", "", "an array of negative size"),
            Meaning::new("NullPointer", "", "the use of a null reference"),
            Meaning::new("NumberFormat", "", "text that is not a number of the expected type"),
            Meaning::new("InputMismatch", "", "input that is not a number of the expected type"),
            Meaning::new("NoSuchElement", "", "reading past the end of the input or of a collection"),
            Meaning::new("Arithmetic", "by zero", "a division by zero"),
        ],
        standard_exceptions: &[
            "ArithmeticException, ArrayIndexOutOfBoundsException, AssertionError, ClassCastException",
            "ConcurrentModificationException, EmptyStackException, FileNotFoundException, IllegalArgumentException",
            "IllegalStateException, IndexOutOfBoundsException, InputMismatchException, NegativeArraySizeException",
            "NoSuchElementException, NullPointerException, NumberFormatException, StackOverflowError",
            "StringIndexOutOfBoundsException, UnsupportedOperationException",
        ],
        flags_that_silence_warnings: &["-nowarn"],
        shims: &[
            Shim {
                tools: &["java"],
                arguments: &["-XshowSettings:properties", "-version"],
                pattern: JAVA_HOME,
                is_never_a_script: true,
            },
            Shim {
                tools: &["javac"],
                arguments: &["-J-XshowSettings:properties", "-version"],
                pattern: JAVA_HOME,
                is_never_a_script: true,
            },
        ],
        installed_parts: &["conf", "release", "jre"],
        noise_before_version: &["Picked up"],
        launchers: &["java"],
        options_with_values: &["-cp", "-classpath"],
        builders: &["javac"],
        build_wrappers: &["gradlew", "gradle", "mvnw", "mvn"],
        folder_names: &["java"],
        compiled_extensions: &["class", "jar"],
        compiled_files: &[(&[0xca, 0xfe, 0xba, 0xbe], "a compiled Java class")],
        libraries: &["jar"],
        reading_calls: &[r"\.next[A-Z]?\w*\(\)", r"readLine\(\)"],
        reads_one_value: &[".next"],
        reads_no_value: &["Tokenizer"],
        ..Lore::NONE
    },
    ..BuiltIn::new("java", include_str!("language.toml"))
};

/// The name of a file's public type at the top level, if it has one.
fn public_type(words: &[String]) -> Option<&str> {
    let mut depth = 0_usize;
    let mut is_public = false;
    for [word, next] in words.array_windows() {
        match word.as_str() {
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            "public" if depth == 0 => is_public = true,
            "class" | "interface" | "enum" | "record" | "@interface" if depth == 0 && is_public => return Some(next),
            _ => {}
        }
        if depth == 0 && (word == ";" || word == "}") {
            is_public = false;
        }
    }
    None
}

/// `javac` insists that a file be named after its public class. Two files without one may be alike in name, so each has a folder.
fn staged_name(file: &Staging<'_>) -> Result<Option<StagedName>, Unreadable> {
    let words = Syntax::of(&grammar::GRAMMAR, file.text.as_bytes()).words()?;
    let class = public_type(&words).unwrap_or("Main");
    Ok(Some(StagedName::Whole(format!("source{}/{class}.java", file.number))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn public_type_of(text: &str) -> Option<String> {
        public_type(&Syntax::of(&grammar::GRAMMAR, text.as_bytes()).words().unwrap()).map(String::from)
    }

    #[test]
    fn only_a_top_level_public_type_names_the_file() {
        let decoys = "// public class A\n/* public class B { */ class C { char c = '{'; String s = \"\\\"} public class D\"; public class E {} }";
        assert_eq!(public_type_of(decoys), None);
        assert_eq!(public_type_of(&format!("{decoys} public final\nclass 벽_16946 {{}}")).unwrap(), "벽_16946");
        assert_eq!(public_type_of("public void main() {} class A {}"), None);
        assert_eq!(public_type_of("public class A { void f() { int x = }").unwrap(), "A");
    }
}
