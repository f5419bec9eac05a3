//! What graders and workers say to each other, as JSON.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_grading::{Machine, Order};
use judge_model::JobId;
use serde::{Deserialize, Serialize};

use crate::abilities::Abilities;
use crate::shipping::ShippedCode;

/// Where graders call. This, and the fields of [`Sender`], are the same in every format.
pub(crate) const CALLS: &str = "judge.call";
/// The version of everything else here, in `shipping`, and of the depot's layout.
const FORMAT: u32 = 1;
/// How often a grader calls, and for how long a call or its answer shows that its sender is there.
/// The second is several of the first, so that one lost message drops nobody.
pub(crate) const CALL_EVERY: Duration = Duration::from_secs(1);
pub(crate) const FRESH: Duration = Duration::from_secs(5);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sender {
    pub(crate) name: String,
    pub(crate) format: u32,
    pub(crate) version: String,
}

impl Sender {
    pub(crate) fn this(build_id: &str, name: &str) -> Self {
        Self { name: name.into(), format: FORMAT, version: build_id.into() }
    }

    /// How it differs from this judge, if it does. Another build might give other verdicts.
    pub(crate) fn mismatch(&self, build_id: &str) -> Option<String> {
        let this = Self::this(build_id, "");
        let describe = |sender: &Self| format!("judge {} with format {}", sender.version, sender.format);
        (describe(self) != describe(&this)).then(|| {
            format!(
                "{} runs {}, and this is {}. Install the same judge on both",
                self.name,
                describe(self),
                describe(&this)
            )
        })
    }
}

/// A message whose body is read only if its sender's format is this one.
#[derive(Serialize, Deserialize)]
pub(crate) struct Signed<T> {
    pub(crate) sender: Sender,
    pub(crate) body: T,
}

/// The body, or else who sent one that cannot be read. `None` for what is no message of a judge.
pub(crate) fn read<T: serde::de::DeserializeOwned>(build_id: &str, bytes: &[u8]) -> Option<Result<T, String>> {
    let Signed { sender, body } = serde_json::from_slice::<Signed<serde_json::Value>>(bytes).ok()?;
    match sender.mismatch(build_id) {
        Some(mismatch) => Some(Err(mismatch)),
        None => serde_json::from_value(body).ok().map(Ok),
    }
}

pub(crate) fn write(build_id: &str, name: &str, body: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Signed { sender: Sender::this(build_id, name), body }).unwrap_or_default()
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Call {
    /// Empty for a grader that only asks who is there.
    pub(crate) depot: String,
    pub(crate) queues: BTreeMap<String, Abilities>,
    /// How long a worker may be silent before its job goes to another.
    pub(crate) deadline: Duration,
}

/// A worker's answer to a call.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Presence {
    pub(crate) site: Machine,
    pub(crate) abilities: Abilities,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Ticket {
    /// The hash of a [`ShippedProblem`](crate::shipping::ShippedProblem).
    pub(crate) problem: String,
    pub(crate) source: ShippedCode,
    pub(crate) order: Order,
}

/// A ticket or an outcome in a queue, with its job's number.
#[derive(Serialize, Deserialize)]
pub(crate) struct Parcel {
    pub(crate) job: JobId,
    pub(crate) content: Content,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Content {
    Inline(serde_json::Value),
    /// The hash of JSON that is too large for a message.
    Stored(String),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_message_of_the_same_build_is_read() {
        let message = write("0.2.0+a", "lab", &7);
        assert_eq!(read::<u8>("0.2.0+a", &message), Some(Ok(7)));
        assert!(read::<u8>("0.2.0+b", &message).unwrap().unwrap_err().starts_with("lab runs judge 0.2.0+a"));
        assert_eq!(read::<u8>("0.2.0+a", b"{}"), None);
    }

    #[test]
    fn orders_and_results_of_format_1_are_read_and_written_as_ever() {
        let order: Order =
            serde_json::from_str(r#"{"tests":[2],"failed":[],"search_failing":null,"search_accepted":null}"#).unwrap();
        assert_eq!((order.tests, order.fail_fast), (vec![2], false));
        let result = r#"{"provenance":{"worker":"w","machine":"m","toolchain":"t","sandbox":"none"},"tested":{"Fault":"why"},"searched":null}"#;
        let parcel = format!(r#"{{"job":3,"content":{{"inline":{result}}}}}"#);
        assert_eq!(
            serde_json::to_string(&serde_json::from_str::<judge_model::JobResult>(result).unwrap()).unwrap(),
            result
        );
        assert_eq!(serde_json::to_string(&serde_json::from_str::<Parcel>(&parcel).unwrap()).unwrap(), parcel);
    }
}
