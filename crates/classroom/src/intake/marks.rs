//! The marks in a file's name that set one attempt apart from another.

use std::sync::LazyLock;

use regex::Regex;

/// What sets one attempt's name apart from another's, in anyone's file.
pub(super) static MARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\s*\(\d{1,2}\)|(?:^|[\s._-]+)(?:v|ver|version|rev|attempt|try|submission|시도|제출)[\s._-]?\d+\b|[\s._-]*\d+차|[\s._-]*20\d\d-[01]\d-[0-3]\d(?:[T_ ][\d.:-]+)?\b",
    )
});

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a pattern in the source")
}

/// A name without `(2)`, `_v2` and the like.
pub(super) fn without_mark(name: &str) -> String {
    MARK.replace_all(name, "").trim().into()
}
