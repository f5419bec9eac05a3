//! Whose some files are, as far as their path says.

use judge_model::Platform;
use serde::{Deserialize, Serialize};

/// Whom a path names, before any roster is asked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Owner {
    pub(crate) label: String,
    pub(crate) platform: Option<Platform>,
    /// Ids that the platform gives with the files.
    pub(crate) ids: Vec<String>,
}

impl Owner {
    pub(crate) fn called(label: &str) -> Self {
        Self { label: label.into(), platform: None, ids: Vec::new() }
    }

    /// With the platform's number, which tells namesakes apart.
    pub(crate) fn full_label(&self) -> String {
        self.platform
            .as_ref()
            .map_or_else(|| self.label.clone(), |platform| format!("{}_{}", self.label, platform.number()))
    }
}
