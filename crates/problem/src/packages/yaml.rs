//! A YAML map whose mistakes name the file and the key.

use judge_model::UsageError;
use serde_json::{Map, Value};

use super::Package;

#[derive(Clone, Default)]
pub(super) struct Yaml {
    /// The file, and the keys that lead here.
    place: String,
    pub(super) map: Map<String, Value>,
}

pub(super) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

impl Yaml {
    /// A file that is missing or empty is an empty map.
    pub(super) fn read(package: Package<'_>, path: &str) -> Result<Self, UsageError> {
        let text = package.text(path)?.unwrap_or_default();
        let place = package.about(path, "");
        let blank = text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#'));
        match if blank { Ok(Value::Null) } else { serde_saphyr::from_str(&text) } {
            Ok(Value::Null) => Ok(Self { place, map: Map::new() }),
            Ok(Value::Object(map)) => Ok(Self { place, map }),
            Ok(_) => Err(package.mistake(path, " does not hold settings. Write lines of `key: value`")),
            Err(error) => {
                Err(package
                    .mistake(path, &format!(" is not valid YAML. Correct it:\n{}", error.to_string().trim_end())))
            }
        }
    }

    pub(super) fn about(&self, key: &str, message: &str) -> String {
        format!("{}: `{key}` {message}", self.place)
    }

    pub(super) fn mistake(&self, key: &str, message: &str) -> UsageError {
        UsageError::new("problem", self.about(key, message))
    }

    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub(super) fn text(&self, key: &str) -> Option<String> {
        scalar(self.get(key)?)
    }

    /// A number from `least` up.
    pub(super) fn number(&self, key: &str, least: f64) -> Result<Option<f64>, UsageError> {
        let read = |value: &Value| {
            let number =
                scalar(value).and_then(|text| text.parse().ok()).filter(|number| (least..=1e9).contains(number));
            number.ok_or_else(|| self.mistake(key, &format!("is {value}. Make it a number from {least} up")))
        };
        self.get(key).map(read).transpose()
    }

    /// A list, or a text with spaces between its words.
    pub(super) fn words(&self, key: &str) -> Result<Option<Vec<String>>, UsageError> {
        let read = |value: &Value| {
            let words = match value {
                Value::Array(items) => items.iter().map(scalar).collect(),
                other => scalar(other).map(|text| text.split_whitespace().map(String::from).collect()),
            };
            words.ok_or_else(|| self.mistake(key, &format!("is {value}. Make it a list of words")))
        };
        self.get(key).map(read).transpose()
    }

    pub(super) fn section(&self, key: &str) -> Result<Self, UsageError> {
        let place = format!("{}: {key}", self.place);
        match self.get(key) {
            None => Ok(Self { place, map: Map::new() }),
            Some(Value::Object(map)) => Ok(Self { place, map: map.clone() }),
            Some(value) => Err(self.mistake(key, &format!("is {value}. Put indented lines of `key: value` under it"))),
        }
    }

    /// A warning for each key that is none of the known ones, which have spaces between them.
    pub(super) fn unknown_keys(&self, known: &str) -> Vec<String> {
        let advice = |key: &str| {
            judge_model::nearest(key, known.split(' '))
                .first()
                .map_or(String::new(), |near| format!(". Did you mean `{near}`?"))
        };
        let unknown = self.map.keys().filter(|key| known.split(' ').all(|known| known != *key));
        unknown.map(|key| self.about(key, &format!("is not known, and has no effect{}", advice(key)))).collect()
    }
}
