//! A program's files, line by line, with the comments under their lines. The page's script colours them.

use askama::Template;
use judge_classroom::Course;
use judge_languages::Language;
use judge_model::LineComment;

/// Each file's name and text, the main one first.
pub(super) struct Source {
    pub(super) language: String,
    pub(super) files: Vec<(String, String)>,
}

#[derive(Template)]
#[template(path = "listing.html")]
pub(super) struct Listing<'a> {
    source: &'a Source,
    syntax: String,
    /// Lines of the main file.
    suspects: Vec<usize>,
    comments: &'a [LineComment],
}

/// What `highlight.js` needs to know of a language.
pub(super) fn syntax_of(language: &Language) -> String {
    let keywords = language.grammar().map(|grammar| grammar.keywords()).unwrap_or_default();
    serde_json::json!({ "comment": language.settings.comment, "keywords": keywords }).to_string()
}

impl<'a> Listing<'a> {
    pub(super) fn new(course: &Course, source: &'a Source, suspects: Vec<usize>, comments: &'a [LineComment]) -> Self {
        let syntax = course.engine.languages.named(&source.language).map(|language| syntax_of(&language));
        Self { source, syntax: syntax.unwrap_or_default(), suspects, comments }
    }

    fn is_suspect(&self, file: &str, line: &usize) -> bool {
        self.suspects.contains(line) && self.source.files[0].0 == file
    }

    fn comments_at(&self, file: &str, line: &usize) -> Vec<&LineComment> {
        self.comments.iter().filter(|comment| comment.line == *line && comment.file == file).collect()
    }

    /// Those whose line is not there, as when the same code was handed in again under another name.
    fn loose_comments(&self) -> Vec<&LineComment> {
        let is_placed = |comment: &&LineComment| {
            self.source.files.iter().any(|(name, text)| *name == comment.file && comment.line <= text.lines().count())
        };
        self.comments.iter().filter(|comment| !is_placed(comment)).collect()
    }
}
