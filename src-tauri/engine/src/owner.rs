//! A process that works on runs holds a file lock. The system releases it however the process ends, so
//! any other can tell a live run from one that was interrupted.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::PathBuf;

use bobbin_domain::{OwnerId, Result};

use crate::Home;

pub struct Owner {
    pub id: OwnerId,
    path: PathBuf,
    _lock: File,
}

impl Owner {
    pub fn claim(home: &Home) -> Result<Self> {
        let id = OwnerId::generate();
        let path = home.owners().join(id.as_str());
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
        Ok(Self { id, path, _lock: lock.map_err(|error| home.unwritable(&error))? })
    }

    pub fn release(&self) {
        // A file that stays behind is unlocked, which means the same.
        let _ = fs::remove_file(&self.path);
    }

    /// Only for an id that was found in the database: its lock was taken before that row was written.
    pub fn is_gone(home: &Home, id: &OwnerId) -> bool {
        let path = home.owners().join(id.as_str());
        let gone = match File::open(&path) {
            // Shared, so that two who look at once do not take each other for the owner.
            Ok(file) => !matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock | TryLockError::Error(_))),
            Err(error) => error.kind() == ErrorKind::NotFound,
        };
        if gone {
            let _ = fs::remove_file(path);
        }
        gone
    }
}
