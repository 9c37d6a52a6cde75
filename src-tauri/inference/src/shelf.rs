//! The models' folder. Each model has a folder in it, with a record that is only ever replaced whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bobbin_domain::{Error, ErrorCode, Result};
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::child::Facts;
use crate::hub::Plan;
use crate::memory::installed_memory;

const RECORD: &str = "model.json";

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Installed {
    pub name: String,
    /// On disk.
    pub bytes: u64,
    /// What it will really take on this computer.
    pub context_window: u32,
    pub calls_tools: bool,
    pub reasons: bool,
    /// Otherwise, it is a download that can be resumed.
    pub is_complete: bool,
    /// A user's own GGUF file, which is never deleted.
    pub is_linked: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub origin: Origin,
    /// Known once it is complete.
    pub facts: Option<Facts>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Hub(Plan),
    File(PathBuf),
}

/// One model's folder, which need not exist.
pub struct Place(PathBuf);

impl Place {
    /// Whatever the name, this is a plain child of `shelf`, and the same in any letter case.
    pub fn of(shelf: &Path, name: &str) -> Self {
        let name = name.to_lowercase();
        let readable: String = name.chars().take(60).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        Self(shelf.join(format!("{readable}-{}", &hex(digest(&SHA256, name.as_bytes()).as_ref())[..8])))
    }

    pub fn all(shelf: &Path) -> impl Iterator<Item = Self> {
        shelf.read_dir().into_iter().flatten().flatten().map(|entry| Self(entry.path()))
    }

    pub fn downloads(&self) -> PathBuf {
        self.0.join("download")
    }

    pub fn own_weights(&self) -> PathBuf {
        self.0.join("weights.gguf")
    }

    pub fn weights(&self, record: &Record) -> PathBuf {
        match &record.origin {
            Origin::Hub(_) => self.own_weights(),
            Origin::File(file) => file.clone(),
        }
    }

    /// A download whose weights were deleted counts as incomplete.
    pub fn record(&self) -> Option<Record> {
        let mut record: Record = serde_json::from_slice(&fs::read(self.0.join(RECORD)).ok()?).ok()?;
        if matches!(record.origin, Origin::Hub(_)) && !self.own_weights().exists() {
            record.facts = None;
        }
        Some(record)
    }

    pub fn save(&self, record: &Record) -> Result<()> {
        let draft = self.0.join(RECORD).with_extension("part");
        let save = || {
            fs::create_dir_all(&self.0)?;
            let mut file = File::create(&draft)?;
            file.write_all(&serde_json::to_vec_pretty(record)?)?;
            file.sync_all()?;
            fs::rename(&draft, self.0.join(RECORD))
        };
        save().map_err(storage)
    }

    pub fn describe(&self, record: &Record) -> Installed {
        let downloads = self.downloads().read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let facts = record.facts.as_ref();
        Installed {
            name: record.name.clone(),
            bytes: downloads.chain([self.weights(record)]).map(|file| length(&file)).sum(),
            context_window: facts.map_or(0, |facts| facts.footprint.window(installed_memory())),
            calls_tools: facts.is_some_and(|facts| facts.calls_tools),
            reasons: facts.is_some_and(|facts| facts.reasons),
            is_complete: facts.is_some(),
            is_linked: matches!(record.origin, Origin::File(_)),
        }
    }

    /// The right to change it, unless another has that. The lock lies outside the folder, to outlast its removal.
    pub fn try_lock(&self) -> Result<Option<File>> {
        let locks = self.0.with_file_name("locks");
        fs::create_dir_all(&locks).map_err(storage)?;
        let file = File::create(locks.join(self.0.file_name().unwrap_or_default())).map_err(storage)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(storage(error)),
        }
    }

    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    pub async fn erase(&self) -> Result<()> {
        tokio::fs::remove_dir_all(&self.0).await.map_err(storage)
    }

    pub fn free_space(&self) -> Result<u64> {
        let existing = self.0.ancestors().find(|folder| folder.exists());
        fs4::available_space(existing.unwrap_or(Path::new("."))).map_err(storage)
    }
}

/// Zero for a file that is not there.
pub fn length(file: &Path) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn storage(error: io::Error) -> Error {
    let advice = "The models' folder cannot be written. Check its permissions and the free space, and try again.";
    Error::new(ErrorCode::Storage, advice).with_detail(error)
}
