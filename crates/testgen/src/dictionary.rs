//! The numbers and strings in the programs' sources, which inputs are then given.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

/// A short string, or a number that may be written as `1e9`, `10**9` or `1 << 30`. This suits any language well enough.
static CONSTANT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"["'](?<text>[^"'\\\n]{1,24})["']|(?-u:\b)(?<number>[0-9][0-9_]*)(?:L{0,2} ?(?<sign>e|\*\*|<<) ?(?<power>[0-9]{1,2}))?"#).ok()
});

/// The constants of some programs.
#[derive(Default)]
pub struct Dictionary {
    pub numbers: Vec<i128>,
    pub texts: Vec<String>,
}

impl Dictionary {
    pub fn of_sources(sources: impl IntoIterator<Item = String>) -> Self {
        let mut numbers = BTreeSet::new();
        let mut texts = BTreeSet::new();
        for source in sources {
            for found in CONSTANT.iter().flat_map(|pattern| pattern.captures_iter(&source)) {
                let part = |name: &str| found.name(name).map_or("", |group| group.as_str());
                let power = part("power").parse().unwrap_or(0);
                numbers.extend(part("number").replace('_', "").parse().ok().and_then(|number: i128| {
                    match part("sign") {
                        "e" => number.checked_mul(10_i128.checked_pow(power)?),
                        "**" => number.checked_pow(power),
                        _ => number.checked_mul(1 << power),
                    }
                }));
                numbers.extend(part("text").parse::<i128>());
                texts.extend(found.name("text").map(|text| text.as_str().to_owned()));
            }
        }
        Self { numbers: Vec::from_iter(numbers), texts: Vec::from_iter(texts) }
    }
}
