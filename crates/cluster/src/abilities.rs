//! What a worker can judge, and what a job needs of it.

use std::collections::BTreeMap;

use judge_engine::Language;

/// Languages by name, each with a fingerprint of its settings. The settings themselves never travel,
/// because they name programs that are run outside a box.
pub(crate) type Abilities = BTreeMap<String, String>;

pub(crate) fn ability(language: &Language) -> (String, String) {
    (language.name.clone(), language.key().name())
}

pub(crate) fn covers(has: &Abilities, needs: &Abilities) -> bool {
    needs.iter().all(|(language, fingerprint)| has.get(language) == Some(fingerprint))
}
