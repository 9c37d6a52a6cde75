//! The files of a thread's undo history, held by one caller at a time.
//!
//! `runs/KEY` is a run's record, `watches/KEY` is locked while its commands run, `packs/` has the copies, and
//! `latest` is the last snapshot, which spares the next from reading files again.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::packs::Packs;
use super::record::Record;
use super::snapshot::Snapshot;
use super::{Limits, Undo};
use crate::disk;

/// Starts each file, and changes with the layout of what follows.
const FORMAT: &[u8] = b"bobbin undo 1\n";
const LATEST: &str = "latest";

pub struct Store {
    dir: Dir,
    runs: Dir,
    watches: Dir,
    pub limits: Limits,
    _turn: Lock,
}

/// A lock that the system lets go of if the process dies.
#[derive(Debug)]
pub struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough: a child that another thread has just forked shares the file.
        let _ = self.0.unlock();
    }
}

/// A file name for any run id.
pub fn key(run: &str) -> String {
    blake3::hash(run.as_bytes()).to_hex()[..32].to_owned()
}

impl Store {
    pub fn create(undo: &Undo) -> io::Result<Self> {
        let mut builder = std::fs::DirBuilder::new();
        // The copies must be no easier to read than the files were.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        for part in ["runs", "watches", "packs"] {
            builder.recursive(true).create(undo.dir.join(part))?;
        }
        Self::open(undo)?.ok_or(ErrorKind::NotFound.into())
    }

    /// Waits for its turn. None if nothing was ever recorded.
    pub fn open(undo: &Undo) -> io::Result<Option<Self>> {
        if !undo.dir.join("packs").try_exists()? {
            return Ok(None);
        }
        let dir = Dir::open_ambient_dir(&undo.dir, ambient_authority())?;
        let turn = lock_file(&dir, "lock")?;
        turn.0.lock()?;
        let (runs, watches) = (dir.open_dir("runs")?, dir.open_dir("watches")?);
        Ok(Some(Self { dir, runs, watches, limits: undo.limits, _turn: turn }))
    }

    pub fn packs(&self) -> io::Result<Packs> {
        Packs::open(self.dir.open_dir("packs")?)
    }

    pub fn record(&self, key: &str) -> io::Result<Option<Record>> {
        load(&self.runs, key)
    }

    pub fn save(&self, key: &str, record: &Record) -> io::Result<()> {
        if record.is_empty() { remove(&self.runs, key) } else { save(&self.runs, key, record) }
    }

    pub fn latest(&self) -> Snapshot {
        load(&self.dir, LATEST).ok().flatten().unwrap_or_default()
    }

    pub fn save_latest(&self, snapshot: &Snapshot) {
        // Without it the next snapshot is only slower.
        let _ = save(&self.dir, LATEST, snapshot);
    }

    pub fn begin_watch(&self, key: &str) -> io::Result<Lock> {
        let lock = lock_file(&self.watches, key)?;
        lock.0.lock_shared()?;
        disk::sync(&self.watches);
        Ok(lock)
    }

    pub fn end_watches(&self, key: &str) -> io::Result<()> {
        remove(&self.watches, key)
    }

    /// The runs whose watches have not been ended.
    pub fn watched(&self) -> io::Result<Vec<String>> {
        names(&self.watches)
    }

    /// Whether a living `Watch` of the run exists.
    pub fn is_watching(&self, key: &str) -> io::Result<bool> {
        if !self.watches.try_exists(key)? {
            return Ok(false);
        }
        match lock_file(&self.watches, key)?.0.try_lock() {
            Ok(()) => Ok(false),
            Err(TryLockError::WouldBlock) => Ok(true),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// But for damaged ones.
    pub fn records(&self) -> io::Result<Vec<Record>> {
        let mut records = Vec::new();
        for key in names(&self.runs)? {
            match self.record(&key) {
                Err(error) if error.kind() == ErrorKind::InvalidData => {}
                record => records.extend(record?),
            }
        }
        Ok(records)
    }

    /// Drops the copies that nothing needs, and those of the oldest runs beyond the limit.
    pub fn tidy(&self) -> io::Result<()> {
        let mut records = self.records()?;
        records.sort_by_key(|record| Reverse(record.began));
        let mut needed: HashSet<_> = self.latest().hashes().collect();
        let mut history = 0;
        for (age, record) in records.iter().enumerate() {
            let is_current = age == 0 || record.baseline.is_some();
            needed.extend(record.baseline.iter().flat_map(Snapshot::hashes));
            for before in record.changes.values().map(|change| &change.before) {
                let Some(hash) = before.hash().filter(|hash| !needed.contains(hash)) else { continue };
                history += if is_current { 0 } else { before.size() };
                if is_current || history <= self.limits.history {
                    needed.insert(hash);
                }
            }
        }
        self.packs()?.tidy(&needed)
    }
}

fn lock_file(dir: &Dir, name: &str) -> io::Result<Lock> {
    Ok(Lock(dir.open_with(name, OpenOptions::new().read(true).write(true).create(true))?.into_std()))
}

fn names(dir: &Dir) -> io::Result<Vec<String>> {
    dir.entries()?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}

fn remove(dir: &Dir, name: impl AsRef<Path>) -> io::Result<()> {
    dir.remove_file(name).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn load<T: DeserializeOwned>(dir: &Dir, name: &str) -> io::Result<Option<T>> {
    let bytes = match dir.read(name) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        bytes => bytes?,
    };
    let value = bytes.strip_prefix(FORMAT).and_then(|rest| postcard::from_bytes(rest).ok());
    value
        .map(Some)
        .ok_or_else(|| io::Error::new(ErrorKind::InvalidData, "its record is damaged or from a newer Bobbin"))
}

fn save(dir: &Dir, name: &str, value: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_extend(value, FORMAT.to_vec()).map_err(io::Error::other)?;
    disk::replace(dir, name, None, |file| file.write_all(&bytes))
}
