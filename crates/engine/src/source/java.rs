//! `javac` insists that a file be named after its public class.

use crate::languages::first_match;

/// The name of the top-level public type, if there is one.
pub(super) fn public_class(text: &str) -> Option<String> {
    let pattern = r"\bpublic\s+(?:(?:final|abstract|strictfp|sealed|non-sealed|@[\w.]+(?:\([^)]*\))?)\s+)*(?:class|interface|enum|record|@interface)\s+([\w$]+)";
    first_match(Some(pattern), &top_level(text)).map(str::to_owned)
}

/// The text outside braces, without its comments and literals.
fn top_level(mut text: &str) -> String {
    const SKIPPED: [(&str, &str); 5] = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let (mut outside, mut depth) = (String::new(), 0_usize);
    while let Some(next) = text.chars().next() {
        if let Some((open, close)) = SKIPPED.into_iter().find(|(open, _)| text.starts_with(open)) {
            let mut rest = text[open.len()..].chars();
            while !rest.as_str().is_empty() && !rest.as_str().starts_with(close) {
                if rest.next() == Some('\\') && !open.starts_with('/') {
                    rest.next();
                }
            }
            text = rest.as_str().strip_prefix(close).unwrap_or_default();
            outside.push(' ');
            continue;
        }
        match next {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        outside.push(if depth == 0 { next } else { ' ' });
        text = &text[next.len_utf8()..];
    }
    outside
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_top_level_public_type_names_the_file() {
        let decoys = "// public class A\n/* public class B { */ class C { char c = '{'; String s = \"\\\"} public class D\"; public class E {} }";
        assert_eq!(public_class(decoys), None);
        assert_eq!(public_class(&format!("{decoys} public final\nclass 벽_16946 {{}}")).as_deref(), Some("벽_16946"));
    }
}
