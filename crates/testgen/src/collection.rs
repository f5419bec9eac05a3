//! The values that a name has had so far, or a map. A copy costs nothing, so a spec may keep one for every repetition.

use std::sync::Arc;

use rpds::{HashTrieMapSync, VectorSync};

use crate::value::Value;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Collection {
    /// In order. A map has none.
    pub(crate) items: VectorSync<Value>,
    /// How often each item occurs or, in a map, each key's number.
    pub(crate) numbers: HashTrieMapSync<Value, i128>,
}

impl std::hash::Hash for Collection {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.numbers.size().hash(state);
    }
}

impl Collection {
    pub(crate) fn empty() -> Value {
        Value::Collection(Arc::default())
    }

    pub(crate) fn number(&self, key: &Value) -> i128 {
        self.numbers.get(&key.canonical()).copied().unwrap_or(0)
    }

    pub(crate) fn put(&mut self, key: &Value, number: i128) {
        self.numbers.insert_mut(key.canonical(), number);
    }

    pub(crate) fn push(&mut self, value: &Value) {
        if value.collection().is_none() {
            self.put(value, self.number(value) + 1);
        }
        self.items.push_back_mut(value.clone());
    }
}
