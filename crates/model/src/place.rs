//! Shows a place in a file.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// How much of a long line is shown on each side of the place, in bytes. A test's input may be one line of megabytes.
const CONTEXT: usize = 200;

/// `file:line:column: message`, then the line with carets under `span`.
pub fn point_at(file: &str, text: &str, span: Range<usize>, message: &str) -> String {
    let start = text.floor_char_boundary(span.start);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
    let line = 1 + text[..line_start].matches('\n').count();
    let column = 1 + text[line_start..start].chars().count();
    let from = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(line_start);
    let to = text.floor_char_boundary(start + CONTEXT).min(line_end);
    let end = text.floor_char_boundary(span.end).clamp(start, to);
    // The space keeps an empty line visible, and gives a caret past the end something to sit under.
    let shown = format!("{} ", &text[from..to]);
    let snippet =
        Snippet::source(&shown).line_start(line).annotation(AnnotationKind::Primary.span(start - from..end - from));
    let picture = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
    let picture: Vec<&str> = picture.lines().map(str::trim_end).filter(|line| line.trim() != "|").collect();
    format!("{file}:{line}:{column}: {message}\n{}", picture.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_sits_under_the_place() {
        assert_eq!(point_at("f", "one\n가 two\n", 8..11, "odd"), "f:2:3: odd\n2 | 가 two\n  |    ^^^");
        assert!(point_at("f", "one\n", 4..4, "short").starts_with("f:2:1: short\n"));
    }
}
