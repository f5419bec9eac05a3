//! Whether a problem's tests must come with their answers.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    /// Nothing else could supply one, so a test without its answer is a mistake.
    Required,
    /// A reference or an interactor will stand in for those that are missing, or none is needed.
    Optional,
}
