//! Finds what commands change.

use std::io;

use bobbin_domain::FileChange;

use super::record::Record;
use super::snapshot::Snapshot;
use super::store::{self, Lock, Store};
use super::{Undo, cannot_record};
use crate::Folder;

/// A command in progress. If this is dropped, or the process dies, the changes are still found later, but they
/// count as conflicts, because by then they may be the user's.
#[derive(Debug)]
#[must_use = "finish it when the command has ended"]
pub struct Watch {
    undo: Undo,
    key: String,
    alive: Lock,
}

impl Undo {
    /// Keeps a copy of the folder. Call it before the command starts.
    pub fn watch(&self, folder: &Folder, run: &str) -> Result<Watch, String> {
        self.begin(folder, store::key(run)).map_err(cannot_record)
    }

    fn begin(&self, folder: &Folder, key: String) -> io::Result<Watch> {
        let store = Store::create(self)?;
        store.settle_abandoned()?;
        let mut record = Record::resume(store.record(&key)?, folder)?;
        let alive = store.begin_watch(&key)?;
        // Commands that overlap share a baseline, or each would take the other's work for the user's.
        if record.baseline.is_none() {
            let packs = store.packs()?;
            let mut copies = packs.writer()?;
            let mut snapshot = Snapshot::walk(&folder.dir, self.limits, None);
            snapshot.read(&folder.dir, self.limits, &store.latest(), Some(&mut copies))?;
            let has_grown = copies.finish()?;
            record.baseline = Some(snapshot);
            store.save(&key, &record)?;
            if has_grown {
                // It is tried again the next time that the store grows.
                let _ = store.tidy();
            }
        }
        Ok(Watch { undo: self.clone(), key, alive })
    }
}

impl Watch {
    /// The files that have changed. Of commands that overlap, the first to finish after a change reports it.
    pub fn finish(self) -> Result<Vec<FileChange>, String> {
        let Some(store) = Store::open(&self.undo).map_err(cannot_record)? else { return Ok(Vec::new()) };
        drop(self.alive);
        store.settle(&self.key, true).map_err(cannot_record)
    }
}

impl Store {
    /// Closes the watches that nobody will finish, before more changes pile on theirs.
    pub fn settle_abandoned(&self) -> io::Result<()> {
        for key in self.watched()? {
            if !self.is_watching(&key)? {
                // A run whose folder is away waits for it, and must not hold up the others.
                let _ = self.settle(&key, false);
            }
        }
        Ok(())
    }

    /// Adds to a run's record whatever differs from its baseline.
    pub fn settle(&self, key: &str, is_sure: bool) -> io::Result<Vec<FileChange>> {
        let goes_on = self.is_watching(key)?;
        let mut told = Vec::new();
        if let Some(mut record) = self.record(key)?
            && let Some(baseline) = record.baseline.take()
        {
            let folder = record.open_folder()?;
            let mut now = Snapshot::walk(&folder.dir, self.limits, Some(&baseline));
            now.read(&folder.dir, self.limits, &baseline, None)?;
            for (name, before, after) in baseline.changes(&now) {
                record.note(name, before, after, is_sure);
                let path = name.to_string_lossy().into_owned();
                told.extend(before.change_to(after).map(|kind| FileChange { path, kind, bytes: after.size() }));
            }
            self.save_latest(&now);
            record.baseline = goes_on.then_some(now);
            self.save(key, &record)?;
        }
        if !goes_on {
            self.end_watches(key)?;
        }
        Ok(told)
    }
}
