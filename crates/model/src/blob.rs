//! Content that may be too large to hold in memory, and the hashes that name it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use crate::{FileError, Located, lock};

/// Content longer than this is kept in a file, since many runs at once may each print up to the output limit.
const IN_MEMORY: usize = 2 << 20;

/// Large texts are read from start to end, which a large buffer does in fewer system calls.
const READ_BUFFER: usize = 64 << 10;
/// A longer text is not read to see whether it is blank: an editor leaves only a line end or two.
const LONGEST_BLANK: u64 = 63;

/// Unchanging content, cheap to clone.
#[derive(Clone, Debug)]
pub struct Blob(Arc<Content>);

#[derive(Debug)]
struct Content {
    place: Place,
    len: u64,
    hash: OnceLock<String>,
}

#[derive(Debug)]
enum Place {
    Memory(Cow<'static, [u8]>),
    File(PathBuf),
    /// A file that stays readable even if it is deleted.
    Open(PathBuf, Mutex<File>),
    /// Only the length and the hash are left.
    Forgotten,
}

/// Reads an open file that other threads are reading too.
struct SharedReader<'a> {
    file: &'a Mutex<File>,
    offset: u64,
}

impl Read for SharedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = lock(self.file);
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|length| self.offset += *length as u64)
    }
}

impl Blob {
    fn new(place: Place, len: u64) -> Self {
        Self(Arc::new(Content { place, len, hash: OnceLock::new() }))
    }

    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        let bytes = bytes.into();
        let len = bytes.len() as u64;
        Self::new(Place::Memory(bytes), len)
    }

    pub fn empty() -> Self {
        Self::from_bytes(Vec::new())
    }

    /// The content of a file, which is read each time it is needed.
    pub fn from_file(path: &Path) -> Result<Self, FileError> {
        let len = File::open(path).and_then(|file| file.metadata()).at("read", path)?.len();
        Ok(Self::new(Place::File(path.into()), len))
    }

    /// The same for a file that someone may delete meanwhile. This holds it open.
    pub fn from_open_file(path: &Path) -> Result<Self, FileError> {
        let file = File::open(path).at("read", path)?;
        let len = file.metadata().at("read", path)?.len();
        Ok(Self::new(Place::Open(path.into(), file.into()), len))
    }

    /// A blob with the same length and hash, which takes no room and cannot be read.
    pub fn forgotten(&self) -> Result<Self, FileError> {
        Ok(Self(Arc::new(Content { place: Place::Forgotten, len: self.len(), hash: self.hash()?.to_owned().into() })))
    }

    pub fn is_forgotten(&self) -> bool {
        matches!(self.0.place, Place::Forgotten)
    }

    /// `None` for a link, a pipe or a device.
    pub fn from_file_if_regular(path: &Path) -> Result<Option<Self>, FileError> {
        if path.symlink_metadata().at("read", path)?.is_file() { Self::from_file(path).map(Some) } else { Ok(None) }
    }

    pub fn len(&self) -> u64 {
        self.0.len
    }

    pub fn is_empty(&self) -> bool {
        self.0.len == 0
    }

    /// Whether it holds nothing but a little white space.
    pub fn is_blank(&self) -> bool {
        self.len() <= LONGEST_BLANK && self.bytes().is_ok_and(|bytes| bytes.trim_ascii().is_empty())
    }

    /// `None` unless the content can be opened by a path.
    pub fn file(&self) -> Option<&Path> {
        if let Place::File(path) = &self.0.place { Some(path) } else { None }
    }

    /// Where the content is, for messages.
    pub fn place(&self) -> &Path {
        if let Place::File(path) | Place::Open(path, _) = &self.0.place { path } else { Path::new("memory") }
    }

    pub fn open(&self) -> Result<Box<dyn BufRead + '_>, FileError> {
        Ok(match &self.0.place {
            Place::Memory(bytes) => Box::new(&bytes[..]),
            Place::File(path) => Box::new(BufReader::with_capacity(READ_BUFFER, File::open(path).at("read", path)?)),
            Place::Open(_, file) => Box::new(BufReader::with_capacity(READ_BUFFER, SharedReader { file, offset: 0 })),
            Place::Forgotten => return Err(io::Error::other("it was not kept")).at("read", "an output"),
        })
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>, FileError> {
        self.head(usize::MAX)
    }

    /// At most the first `limit` bytes.
    pub fn head(&self, limit: usize) -> Result<Cow<'_, [u8]>, FileError> {
        if let Place::Memory(bytes) = &self.0.place {
            return Ok(Cow::Borrowed(&bytes[..bytes.len().min(limit)]));
        }
        let mut bytes = Vec::with_capacity(limit.min(self.len() as usize));
        self.open()?.take(limit as u64).read_to_end(&mut bytes).at("read", self.place())?;
        Ok(Cow::Owned(bytes))
    }

    /// The BLAKE3 hash, in hexadecimal.
    pub fn hash(&self) -> Result<&str, FileError> {
        if let Some(hash) = self.0.hash.get() {
            return Ok(hash);
        }
        let hash = blake3::Hasher::new().update_reader(self.open()?).at("read", self.place())?.finalize();
        Ok(self.0.hash.get_or_init(|| hash.to_hex().to_string()))
    }
}

/// Collects a [`Blob`], moving to a file without a name when it grows large.
pub struct Spool<'a> {
    folder: &'a Path,
    pending: Vec<u8>,
    file: Option<File>,
    len: u64,
}

impl<'a> Spool<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, pending: Vec::new(), file: None, len: 0 }
    }

    pub fn finish(self) -> Blob {
        let Some(file) = self.file else { return Blob::from_bytes(self.pending) };
        Blob::new(Place::Open(self.folder.into(), file.into()), self.len)
    }
}

impl Write for Spool<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.len += bytes.len() as u64;
        if self.file.is_none() && self.len > IN_MEMORY as u64 {
            self.file.insert(tempfile::tempfile_in(self.folder)?).write_all(&std::mem::take(&mut self.pending))?;
        }
        match &mut self.file {
            Some(file) => file.write_all(bytes)?,
            None => self.pending.extend(bytes),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Key;

    #[test]
    fn large_content_goes_through_a_file_that_is_removed() {
        let folder = tempfile::tempdir().unwrap();
        let content: Vec<u8> = (0..3 * IN_MEMORY).map(|at| (at % 251) as u8).collect();
        let mut spool = Spool::new(folder.path());
        for chunk in content.chunks(70_000) {
            spool.write_all(chunk).unwrap();
        }
        let blob = spool.finish();
        assert!(blob.place().starts_with(folder.path()));
        assert_eq!(blob.hash().unwrap(), Blob::from_bytes(content).hash().unwrap());
        drop(blob);
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn the_parts_of_a_key_do_not_run_together() {
        assert_ne!(Key::default().with("ab").with("c").name(), Key::default().with("a").with("bc").name());
    }
}
