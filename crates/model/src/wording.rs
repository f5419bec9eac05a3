//! Numbers, lists and foreign text as messages write them.

use std::borrow::Cow;

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// "1 test" or "2 tests".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or_default();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// "7.5 points" or "1 point".
pub fn in_points(points: f64) -> String {
    format!("{points} point{}", if points == 1.0 { "" } else { "s" })
}

/// "a, b and 3 more", with at most `most` of them named.
pub fn some_of(names: &[impl AsRef<str>], most: usize) -> String {
    let named = names.iter().take(most).map(AsRef::as_ref).collect::<Vec<&str>>().join(", ");
    if names.len() > most { format!("{named} and {} more", names.len() - most) } else { named }
}

/// What is wrong, without the remedy that a message gives after it.
pub fn first_sentence(message: &str) -> &str {
    message.split_once(". ").map_or(message, |(first, _)| first)
}

/// Text that is safe on a terminal: control characters but for line ends and tabs are spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let harmful = |c: char| {
        c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(harmful) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| match c {
        _ if !harmful(c) => c.to_string(),
        '\0'..='\u{ff}' => format!("\\x{:02x}", u32::from(c)),
        _ => c.escape_unicode().to_string(),
    };
    Cow::Owned(text.chars().map(spell).collect())
}

/// Text in which every character that cannot be seen, such as a no-break or zero-width space, is spelled out.
pub fn visible(text: &str) -> String {
    // Hangul's fillers count as letters.
    let is_hidden = |c: char| {
        !c.is_ascii()
            && (c.escape_debug().len() > 1 && !c.is_alphabetic() || "\u{115f}\u{1160}\u{3164}\u{ffa0}".contains(c))
    };
    text.chars().map(|c| if is_hidden(c) { c.escape_unicode().to_string() } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\u{9b}\r\u{202e}\n"), "a\\x1b[2J\\x9b\\x0d\\u{202e}\n");
    }
}
