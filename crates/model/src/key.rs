//! Names for results, by which the cache and the stored results know them.

use serde::Serialize;

/// A name made from everything that a result depends on.
#[derive(Clone, Default)]
pub struct Key(blake3::Hasher);

impl Key {
    #[must_use]
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update(&part.as_ref().len().to_le_bytes()).update(part.as_ref());
        self
    }

    #[must_use]
    pub fn with_all(self, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        parts.into_iter().fold(self, Self::with).with("")
    }

    /// Adds a value by its JSON, which changes only when its fields do.
    #[must_use]
    pub fn with_value(self, value: &impl Serialize) -> Self {
        self.with(serde_json::to_vec(value).expect("plain data, whose maps have text for keys"))
    }

    pub fn name(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}
