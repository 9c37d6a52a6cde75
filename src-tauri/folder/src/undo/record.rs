//! What one run has done.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;

use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use super::state::{self, Name, State};
use crate::Folder;

#[derive(Serialize, Deserialize)]
pub struct Record {
    folder: OsString,
    pub began: i64,
    pub changes: BTreeMap<Name, Change>,
    /// While commands run: the folder as far as `changes` accounts for it.
    pub baseline: Option<Snapshot>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    pub before: State,
    pub after: State,
    /// Someone else's work may lie between the two.
    pub is_mixed: bool,
}

impl Record {
    /// The record to go on with in `folder`.
    pub fn resume(saved: Option<Self>, folder: &Folder) -> io::Result<Self> {
        match saved {
            Some(record) if record.is_of(folder) => Ok(record),
            Some(record) if !record.is_empty() => {
                Err(io::Error::other("this run has changed another folder. Send a new message to work in this one"))
            }
            _ => {
                Ok(Self { folder: folder.path().into(), began: state::now(), changes: BTreeMap::new(), baseline: None })
            }
        }
    }

    pub fn is_of(&self, folder: &Folder) -> bool {
        folder.path() == self.folder
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.baseline.is_none()
    }

    pub fn open_folder(&self) -> io::Result<Folder> {
        // If a link has taken its place, the path leads to a folder that the user never chose.
        let folder = Folder::open(&self.folder).ok().filter(|folder| self.is_of(folder));
        folder.ok_or_else(|| {
            io::Error::other(format!("{} has been moved or deleted. Put it back", self.folder.display()))
        })
    }

    /// Adds a step to what the run did at `name`. `is_sure` if the run alone can have made it.
    pub fn note(&mut self, name: &OsStr, before: &State, after: &State, is_sure: bool) {
        if before.is_same(after) {
            return;
        }
        let first = || Change { before: before.clone(), after: before.clone(), is_mixed: false };
        let mut change = self.changes.remove(name).unwrap_or_else(first);
        change.is_mixed |= !is_sure || !change.after.is_same(before);
        change.after = after.clone();
        if change.is_mixed || !change.before.is_same(after) {
            self.changes.insert(name.to_owned(), change);
        }
    }
}
