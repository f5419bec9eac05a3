//! What a ruling can be about.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Field {
    Points,
    Adjustment,
    Extension,
    Submitted,
    Late,
    File,
    Note,
    /// The points for a line of the rubric.
    Mark(String),
    /// On a line of the program, as JSON. Each has a name of its own, so that two markers never write the same one.
    Comment(String),
    /// The student's, for a second look.
    Request,
    Reply,
}

/// The names are those of the ledger's `field` column, and of the inputs of a form.
const NAMES: [(Field, &str); 9] = [
    (Field::Points, "points"),
    (Field::Adjustment, "adjustment"),
    (Field::Extension, "extension"),
    (Field::Submitted, "submitted"),
    (Field::Late, "late"),
    (Field::File, "file"),
    (Field::Note, "note"),
    (Field::Request, "request"),
    (Field::Reply, "reply"),
];
const MARK: &str = "rubric:";
const COMMENT: &str = "comment:";

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mark(line) => write!(f, "{MARK}{line}"),
            Self::Comment(name) => write!(f, "{COMMENT}{name}"),
            _ => f.write_str(NAMES.iter().find(|(field, _)| field == self).map_or("", |(_, name)| name)),
        }
    }
}

impl FromStr for Field {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = NAMES.into_iter().find(|(_, name)| *name == text).map(|(field, _)| field);
        let mark = || text.strip_prefix(MARK).map(|line| Self::Mark(line.into()));
        let comment = || text.strip_prefix(COMMENT).map(|name| Self::Comment(name.into()));
        named.or_else(mark).or_else(comment).ok_or_else(|| format!("there is no field `{text}`"))
    }
}

impl Field {
    /// Whether it is about the work, and so holds for a whole team. The others are about one person.
    pub(crate) fn is_about_work(&self) -> bool {
        !matches!(self, Self::Points | Self::Adjustment | Self::Note)
    }

    /// Whether setting it is marking, which an assistant may do. The others bend the policy for someone.
    pub fn is_marking(&self) -> bool {
        matches!(self, Self::Mark(_) | Self::Comment(_) | Self::Note | Self::Reply)
    }

    /// As a message names it.
    pub fn title(&self) -> String {
        match self {
            Self::Mark(line) => line.clone(),
            Self::Comment(_) => "comment".into(),
            _ => self.to_string(),
        }
    }
}
