//! Views of results, for terminals and for scripts. Part of the `judge` binary, not an offered API.
//!
//! Each view returns text. Terminal views hold colour codes, which the printer strips where they
//! are not wanted; whatever a user or a program wrote is made printable first.

mod class;
mod comparison;
mod findings;
mod layout;
mod submission;

use serde_json::{Value, json};

pub use class::class_table;
pub use findings::{FindingReport, SearchReport, WorstReport};
pub use layout::{count, painted, table};
pub use submission::{one_input, submission};

/// The version of everything that `--json` prints.
const FORMAT: u32 = 1;

/// The object that `--json` prints: the format's version, then the fields of `body`.
pub fn envelope(body: Value) -> Value {
    let mut object = json!({ "format": FORMAT });
    if let (Some(object), Value::Object(fields)) = (object.as_object_mut(), body) {
        object.extend(fields);
    }
    object
}
