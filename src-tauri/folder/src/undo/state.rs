//! What is at one path at one time.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use bobbin_domain::ChangeKind;
use cap_std::fs::{Dir, Metadata};
use serde::{Deserialize, Serialize};

use crate::disk;

/// A path in the folder, with `/` between its names. It need not be Unicode, and sorts after its parent.
pub type Name = OsString;
pub type Hash = [u8; 32];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum State {
    Absent,
    /// Without a hash if it is too large or cannot be read.
    File {
        mode: u32,
        stamp: Stamp,
        hash: Option<Hash>,
    },
    Link {
        target: OsString,
    },
    Folder {
        mode: u32,
    },
    /// A pipe, a socket or a device.
    Special,
}

/// What the file system says of a file without reading it. Times are in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    modified: i64,
    /// Unlike `modified`, a program cannot set this back, where the system has it.
    touched: i64,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, |time| nanoseconds(time.into_std()));
        #[cfg(unix)]
        let touched = {
            use cap_std::fs::MetadataExt;
            metadata.ctime().saturating_mul(1_000_000_000).saturating_add(metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let touched = modified;
        Self { size: metadata.len(), modified, touched }
    }

    /// For a file that is about to be written. It matches none on the disk.
    pub fn unwritten(size: u64) -> Self {
        Self { size, ..Self::default() }
    }

    /// Whether any write after `time` would give another stamp. Within one tick of the file system's clock it may not.
    pub fn is_settled_by(self, time: i64) -> bool {
        let counts_whole_seconds = self.touched % 1_000_000_000 == 0;
        self.touched < time - if counts_whole_seconds { 3_000_000_000 } else { 100_000_000 }
    }
}

pub fn now() -> i64 {
    nanoseconds(SystemTime::now())
}

fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64)
}

impl State {
    /// Reads no content.
    pub fn of(dir: &Dir, name: &OsStr, metadata: &Metadata) -> io::Result<Self> {
        let mode = disk::mode(metadata);
        Ok(match metadata.file_type() {
            kind if kind.is_file() => Self::File { mode, stamp: Stamp::of(metadata), hash: None },
            kind if kind.is_dir() => Self::Folder { mode },
            kind if kind.is_symlink() => Self::Link { target: dir.read_link_contents(name)?.into() },
            _ => Self::Special,
        })
    }

    /// What is at `path` now, with the hash of a file of up to `most` bytes. Nothing is behind a link.
    pub fn at(root: &Dir, path: &OsStr, most: u64) -> io::Result<Self> {
        let look = || {
            let (dir, name) = disk::parent(root, Path::new(path))?;
            let mut state = Self::of(&dir, name, &dir.symlink_metadata(name)?)?;
            if let Self::File { stamp, hash, .. } = &mut state
                && stamp.size <= most
            {
                *hash = disk::open_file(&dir, name).and_then(digest).ok();
            }
            io::Result::Ok(state)
        };
        look().or_else(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(Self::Absent),
            _ => Err(error),
        })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.has_content_of(other) && self.mode() == other.mode()
    }

    pub fn has_content_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { hash: Some(a), .. }, Self::File { hash: Some(b), .. }) => a == b,
            (Self::File { stamp: a, .. }, Self::File { stamp: b, .. }) => (a.size, a.modified) == (b.size, b.modified),
            (Self::Link { target: a }, Self::Link { target: b }) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub fn mode(&self) -> Option<u32> {
        if let Self::File { mode, .. } | Self::Folder { mode } = self { Some(*mode) } else { None }
    }

    pub fn hash(&self) -> Option<Hash> {
        if let Self::File { hash, .. } = self { *hash } else { None }
    }

    pub fn size(&self) -> u64 {
        if let Self::File { stamp, .. } = self { stamp.size } else { 0 }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    /// The change to `after` as the user is told it. Folders go with their files, and are not told.
    pub fn change_to(&self, after: &Self) -> Option<ChangeKind> {
        let is_told = |state: &Self| matches!(state, Self::File { .. } | Self::Link { .. });
        match (is_told(self), is_told(after)) {
            (false, true) => Some(ChangeKind::Created),
            (true, true) => Some(ChangeKind::Changed),
            (true, false) => Some(ChangeKind::Deleted),
            (false, false) => None,
        }
    }
}

pub fn digest(content: impl io::Read) -> io::Result<Hash> {
    Ok(blake3::Hasher::new().update_reader(content)?.finalize().into())
}

/// As the history names the file.
pub fn hash_of(file: &Path) -> io::Result<String> {
    digest(std::fs::File::open(file)?).map(|hash| blake3::Hash::from(hash).to_string())
}
