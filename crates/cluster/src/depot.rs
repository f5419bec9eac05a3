//! What one run of `grade` keeps on the server.

use std::fs::File;
use std::io::Write;
use std::time::{Duration, SystemTime};

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::stream::{self, RetentionPolicy};
use futures_util::{StreamExt, TryStreamExt};
use judge_engine::Engine;
use judge_model::{Blob, Error, JobId, Key};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncReadExt;

use crate::connection::{Connection, Hiccup, PATIENCE};
use crate::messages::{Content, Parcel};

pub(crate) const PREFIX: &str = "judge-";
/// The queue of outcomes. Every other queue holds jobs.
pub(crate) const OUTCOMES: &str = "outcomes";
/// Well below the megabyte that a server takes by default.
const LARGEST_INLINE: usize = 128 << 10;
/// A depot in which nothing has happened for this long has lost its grader.
const ABANDONED: Duration = Duration::from_secs(86_400);
/// How many messages are on their way at once. More would hide more of the network's delay, and hold more in memory.
pub(crate) const IN_FLIGHT: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Depot<'a> {
    pub(crate) connection: &'a Connection,
    pub(crate) name: &'a str,
}

/// Why content did not arrive.
pub(crate) enum Missing {
    ForNow(Hiccup),
    ForGood(Error),
}

impl From<Error> for Missing {
    fn from(error: Error) -> Self {
        Self::ForGood(error)
    }
}

impl Depot<'_> {
    pub(crate) fn subject(&self, queue: &str) -> String {
        format!("judge.queue.{}.{queue}", self.name)
    }

    /// Makes whatever of it is not there.
    pub(crate) async fn create(&self, queues: impl Iterator<Item = &str>, deadline: Duration) -> Result<(), Hiccup> {
        let jetstream = &self.connection.jetstream;
        jetstream.create_object_store(object_store::Config { bucket: self.name.into(), ..Default::default() }).await?;
        let config = stream::Config {
            name: self.name.into(),
            subjects: vec![self.subject("*")],
            retention: RetentionPolicy::WorkQueue,
            ..Default::default()
        };
        let stream = jetstream.get_or_create_stream(config).await?;
        for queue in queues.chain([OUTCOMES]) {
            let config = pull::Config {
                durable_name: Some(queue.into()),
                filter_subject: self.subject(queue),
                ack_wait: deadline,
                max_ack_pending: -1,
                max_waiting: 1 << 16,
                ..Default::default()
            };
            stream.get_or_create_consumer(queue, config).await?;
        }
        Ok(())
    }

    pub(crate) async fn delete(&self) {
        let _ = self.connection.jetstream.delete_object_store(self.name).await;
        let _ = self.connection.jetstream.delete_stream(self.name).await;
    }

    /// Deletes the depots that are left from an earlier run with this prefix, or that nobody has used for a day.
    pub(crate) async fn sweep(connection: &Connection, own_prefix: &str) -> Result<(), Hiccup> {
        let streams: Vec<stream::Info> = connection.jetstream.streams().try_collect().await?;
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH)?.as_secs() as i64;
        let depot_of = |stream: &stream::Info| stream.config.name.trim_start_matches("OBJ_").to_owned();
        let is_recent = |stream: &stream::Info| {
            now - stream.created.max(stream.state.last_timestamp).unix_timestamp() < ABANDONED.as_secs() as i64
        };
        let is_ours = |name: &String| {
            name.strip_prefix(PREFIX).is_some_and(|rest| {
                rest.len() > 20 && rest.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
            })
        };
        for name in streams.iter().map(depot_of).filter(is_ours) {
            if name.starts_with(own_prefix)
                || !streams.iter().any(|stream| depot_of(stream) == name && is_recent(stream))
            {
                Depot { connection, name: &name }.delete().await;
            }
        }
        Ok(())
    }

    pub(crate) async fn queue(&self, queue: &str) -> Result<PullConsumer, Hiccup> {
        Ok(self.connection.jetstream.get_consumer_from_stream(queue, self.name).await?)
    }

    /// How many jobs and outcomes it holds.
    pub(crate) async fn load(&self) -> Result<u64, Hiccup> {
        Ok(self.connection.jetstream.get_stream(self.name).await?.cached_info().state.messages)
    }

    async fn objects(&self) -> Result<ObjectStore, Hiccup> {
        Ok(self.connection.jetstream.get_object_store(self.name).await?)
    }

    /// Stores each content that is not there yet.
    pub(crate) async fn upload(&self, contents: impl Iterator<Item = &Blob>) -> Result<(), Hiccup> {
        let objects = &self.objects().await?;
        let put = |content| async move {
            let hash = Blob::hash(content)?;
            match (objects.info(hash).await, content.file()) {
                (Ok(_), _) => {}
                (_, Some(path)) => drop(objects.put(hash, &mut tokio::fs::File::open(path).await?).await?),
                (_, None) => drop(objects.put(hash, &mut &content.bytes()?[..]).await?),
            }
            Ok(())
        };
        futures_util::stream::iter(contents).map(put).buffer_unordered(IN_FLIGHT).try_collect().await
    }

    /// Content from this machine's cache, or else from the server. Also says whether it had to be fetched.
    pub(crate) fn fetch(&self, engine: &Engine, hash: &str) -> Result<(Blob, bool), Missing> {
        let mut fetched = false;
        let kept = engine.cache.file("content", &Key::default().with(hash), |path| {
            fetched = true;
            let cannot_keep = |error| Error::machine(format!("cannot keep content from the server: {error}"));
            match self.connection.runtime.block_on(self.download(hash, &mut File::create(path).map_err(cannot_keep)?)) {
                Ok(written) => written.map_err(cannot_keep)?,
                Err(hiccup) => return Ok(Err(hiccup)),
            }
            if Blob::from_file(path)?.hash()? != hash {
                let why =
                    format!("content from the server does not match its hash {hash}, so it is not judged. Grade again");
                return Err(Error::machine(why));
            }
            Ok(Ok(()))
        })?;
        Ok((kept.map_err(Missing::ForNow)?, fetched))
    }

    /// The inner error is the disk's, or the content's own.
    async fn download(&self, hash: &str, file: &mut dyn Write) -> Result<std::io::Result<()>, Hiccup> {
        let mut object = self.objects().await?.get(hash).await?;
        let mut buffer = vec![0; 128 << 10];
        let mut left = object.info.size;
        while left > 0 {
            let written = match tokio::time::timeout(PATIENCE, object.read(&mut buffer)).await? {
                Ok(0) => break,
                Ok(length) => file.write_all(&buffer[..length]).map(|()| left = left.saturating_sub(length)),
                Err(error) if error.kind() == std::io::ErrorKind::InvalidData => Err(error),
                Err(error) => return Err(error.into()),
            };
            if written.is_err() {
                return Ok(written);
            }
        }
        Ok(Ok(()))
    }

    /// Returns once the server has it on disk.
    pub(crate) async fn send(&self, queue: &str, job: JobId, value: &impl Serialize) -> Result<(), Hiccup> {
        let text = Blob::from_bytes(serde_json::to_vec(value)?);
        let content = if text.len() as usize <= LARGEST_INLINE {
            Content::Inline(serde_json::to_value(value)?)
        } else {
            self.upload([&text].into_iter()).await?;
            Content::Stored(text.hash()?.into())
        };
        self.connection
            .jetstream
            .publish(self.subject(queue), serde_json::to_vec(&Parcel { job, content })?.into())
            .await?
            .await?;
        Ok(())
    }

    pub(crate) fn open<T: DeserializeOwned>(&self, engine: &Engine, content: &Content) -> Result<T, Missing> {
        let value = match content {
            Content::Inline(value) => T::deserialize(value),
            Content::Stored(hash) => serde_json::from_slice(&self.fetch(engine, hash)?.0.bytes().map_err(Error::from)?),
        };
        Ok(value.map_err(|error| Error::machine(format!("a message of the cluster cannot be read: {error}")))?)
    }
}
