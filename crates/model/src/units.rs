//! Times and sizes with their units.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::de::{Deserialize, Deserializer, Error, Visitor};

/// Written as `2s`, `500ms` or `1m`.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Time(pub Duration);

/// Written as `256MB` or `1GB`, where MB means 2^20 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Bytes(pub u64);

/// The amount in the smallest unit, if the text is a number and one of the units.
fn amount(text: &str, units: &[(&[&str], f64)]) -> Option<f64> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (_, scale) = units.iter().find(|(names, _)| names.contains(&unit))?;
    Some(number.trim().parse::<f64>().ok()? * scale)
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds: &[&str] = &["", "s", "sec", "secs", "second", "seconds", "초"];
        match amount(text, &[(&["ms"], 0.001), (seconds, 1.0), (&["m", "min"], 60.0), (&["h"], 3600.0)]) {
            Some(seconds @ 0.001..=86_400.0) => Ok(Self(Duration::from_secs_f64(seconds))),
            _ => Err(format!("`{text}` is not a time from 1ms to 24h. Write it as \"2s\" or \"500ms\"")),
        }
    }
}

impl FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const KB: f64 = 1024.0;
        let units: [(&[&str], f64); 3] =
            [(&["k", "kb", "kib"], KB), (&["", "m", "mb", "mib"], KB * KB), (&["g", "gb", "gib"], KB * KB * KB)];
        match amount(text, &units) {
            Some(bytes @ KB..=1.1e12) => Ok(Self(bytes as u64)),
            _ => Err(format!("`{text}` is not a size from 1KB to 1024GB. Write it as \"256MB\"")),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_secs_f64() {
            seconds @ ..0.9995 => write!(f, "{:.0} ms", seconds * 1000.0),
            seconds => write!(f, "{} s", (seconds * 100.0).round() / 100.0),
        }
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..0x10_0000 => write!(f, "{} KB", self.0.div_ceil(1024)),
            bytes => write!(f, "{} MB", (bytes + (1 << 19)) >> 20),
        }
    }
}

/// Reads a setting that is written as text, or as a bare number.
pub fn from_text<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(deserializer: D) -> Result<T, D::Error> {
    struct Text<T>(std::marker::PhantomData<T>);
    impl<T: FromStr<Err = String>> Visitor<'_> for Text<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("text in quotes")
        }

        fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(E::custom)
        }

        fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
            self.visit_str(&number.to_string())
        }

        fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
            self.visit_str(&number.to_string())
        }
    }
    deserializer.deserialize_any(Text(std::marker::PhantomData))
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_text(deserializer)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_text(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_as_people_write_them() {
        assert_eq!(
            ["1.5s", "1500 ms", "1.5", "1.5 Seconds"].map(str::parse),
            [(); 4].map(|()| Ok(Time(Duration::from_millis(1500))))
        );
        assert_eq!(["1GB", "1024 mb", "1024", "1GiB"].map(str::parse), [(); 4].map(|()| Ok(Bytes(1 << 30))));
        for bad in ["", "0", "-1s", "nan", "1e99", "2 fortnights"] {
            assert!(bad.parse::<Time>().is_err() && bad.parse::<Bytes>().is_err(), "{bad}");
        }
    }
}
