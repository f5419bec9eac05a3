//! The country that the user's locale names, which says what encoding a few bytes are likeliest to be in.

/// Two small ASCII letters, as in the country's top-level domain. chardetng panics at a capital or a dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region([u8; 2]);

impl Region {
    pub(crate) fn of_environment() -> Option<Self> {
        Self::of_variables(|name| std::env::var(name).ok())
    }

    /// As in POSIX, the first variable that is set decides, even if it names no region.
    fn of_variables(variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(variable).find(|value| !value.is_empty())?;
        Self::of_locale(&locale)
    }

    /// `ko_KR.UTF-8` gives `kr`, and `C.UTF-8` nothing.
    pub(crate) fn of_locale(locale: &str) -> Option<Self> {
        let (_language, region) = locale.split(['.', '@']).next()?.split_once('_')?;
        let letters: [u8; 2] = region.to_ascii_lowercase().as_bytes().try_into().ok()?;
        letters.iter().all(u8::is_ascii_lowercase).then_some(Self(letters))
    }

    pub(crate) fn top_level_domain(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_two_letters_after_the_language_are_a_region() {
        for locale in ["ko_KR", "ko_KR.UTF-8", "ko_KR@dict"] {
            assert_eq!(Region::of_locale(locale), Some(Region(*b"kr")), "{locale}");
        }
        for locale in ["", "C", "C.UTF-8", "C.ISO_88", "es_419", "xx_É"] {
            assert_eq!(Region::of_locale(locale), None, "{locale}");
        }
    }

    #[test]
    fn the_first_variable_that_is_set_decides() {
        let region = |variables: &[(&str, &str)]| {
            Region::of_variables(|wanted| {
                variables.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.to_string())
            })
        };
        assert_eq!(region(&[("LC_ALL", ""), ("LC_CTYPE", "ja_JP"), ("LANG", "ko_KR")]), Some(Region(*b"jp")));
        assert_eq!(region(&[("LC_ALL", "C"), ("LANG", "ko_KR")]), None);
        assert_eq!(region(&[("LANG", "ko_KR")]), Some(Region(*b"kr")));
    }
}
