//! Makes a file tool's change.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::Path;

use bobbin_domain::FileChange;

use super::record::Record;
use super::state::{Name, Stamp, State};
use super::store::{self, Store};
use super::{Undo, cannot_record};
use crate::edit::check_writable;
use crate::{Edit, Folder, disk, words};

/// A path, what was there, and what will be.
type Step = (Name, State, State);

impl Undo {
    /// Keeps the old content, then writes the new. Changes nothing if the file is no longer as it was planned on.
    pub fn apply(&self, folder: &Folder, run: &str, edit: Edit) -> Result<FileChange, String> {
        let (path, key) = (edit.path(), store::key(run));
        let failed = |error| words::failure(path, &error);
        let stale = || format!("{path} has changed since this edit was planned. Read it again, then redo the edit.");
        let store = Store::create(self).map_err(cannot_record)?;
        store.settle_abandoned().map_err(cannot_record)?;
        let before = State::at(&folder.dir, path.as_ref(), u64::MAX).map_err(failed)?;
        match (&before, edit.base) {
            (State::Absent, None) => {}
            (State::File { mode, hash, .. }, Some(base)) if *hash == Some(base.hash.into()) => {
                check_writable(*mode).map_err(failed)?;
                if base.size <= self.limits.file {
                    keep_copy(&store, folder, path).map_err(cannot_record)?;
                }
            }
            _ => return Err(stale()),
        }
        let mut record = store.record(&key).and_then(|saved| Record::resume(saved, folder)).map_err(cannot_record)?;
        let mut steps = intended(folder, &edit, &before).map_err(failed)?;
        let earlier = record.changes.clone();
        record.take_steps(&steps);
        store.save(&key, &record).map_err(cannot_record)?;

        let outcome = write(folder, &edit, &before);
        // Only now is it known which folders were made, and with what permissions.
        record.changes = earlier;
        for (name, old, new) in &mut steps {
            match State::at(&folder.dir, name, 0) {
                Ok(made) if made.is_folder() => *new = made,
                Ok(State::File { mode: given, .. }) if outcome.is_ok() => {
                    if let State::File { mode, .. } = new {
                        *mode = given;
                    }
                }
                _ if outcome.is_err() => *new = old.clone(),
                _ => {}
            }
        }
        // The record above is enough to undo by, so the write stands even if it cannot be refined.
        let _ = account(&store, folder, &key, record, &steps).and_then(|()| store.tidy());
        outcome.map_err(|error| if error.kind() == ErrorKind::AlreadyExists { stale() } else { failed(error) })?;
        Ok(FileChange { path: path.to_owned(), kind: edit.kind(), bytes: edit.content.len() as u64 })
    }
}

impl Record {
    fn take_steps(&mut self, steps: &[Step]) {
        for (name, before, after) in steps {
            // A command that is still running may have got there first.
            let watched = self.baseline.as_ref().filter(|baseline| baseline.covers(name));
            if let Some(seen) = watched.map(|baseline| baseline.get(name).clone()) {
                self.note(name, &seen, before, true);
            }
            self.note(name, before, after, true);
        }
    }

    /// Keeps running commands from being credited with these steps.
    fn advance_baseline(&mut self, steps: &[Step]) {
        let Some(baseline) = &mut self.baseline else { return };
        for (name, _, after) in steps {
            if baseline.covers(name) {
                baseline.states.insert(name.clone(), after.clone());
            }
        }
    }
}

fn account(store: &Store, folder: &Folder, key: &str, mut record: Record, steps: &[Step]) -> io::Result<()> {
    record.take_steps(steps);
    record.advance_baseline(steps);
    store.save(key, &record)?;
    let untouched: Vec<_> =
        steps.iter().map(|(name, before, _)| (name.clone(), before.clone(), before.clone())).collect();
    for other in store.watched()?.iter().filter(|other| *other != key) {
        if let Some(mut record) = store.record(other)?.filter(|record| record.is_of(folder)) {
            // That run's command may go on to change what was just written.
            if let Some((file, ..)) = steps.last() {
                keep_copy(store, folder, file)?;
            }
            record.take_steps(&untouched);
            record.advance_baseline(steps);
            store.save(other, &record)?;
        }
    }
    Ok(())
}

fn keep_copy(store: &Store, folder: &Folder, path: impl AsRef<Path>) -> io::Result<()> {
    let packs = store.packs()?;
    let mut copies = packs.writer()?;
    copies.add(disk::open_file(&folder.dir, path)?)?;
    copies.finish().map(drop)
}

/// The folders to make, then the file. What is new most likely gets the usual permissions.
fn intended(folder: &Folder, edit: &Edit, before: &State) -> io::Result<Vec<Step>> {
    let mut steps = Vec::new();
    for (end, _) in edit.path().match_indices('/') {
        let above = OsStr::new(&edit.path()[..end]);
        if matches!(State::at(&folder.dir, above, 0)?, State::Absent) {
            steps.push((above.to_owned(), State::Absent, State::Folder { mode: 0o755 }));
        }
    }
    let (stamp, hash) = (Stamp::unwritten(edit.content.len() as u64), blake3::hash(&edit.content));
    let after = State::File { mode: before.mode().unwrap_or(0o644), stamp, hash: Some(hash.into()) };
    steps.push((edit.path().into(), before.clone(), after));
    Ok(steps)
}

fn write(folder: &Folder, edit: &Edit, before: &State) -> io::Result<()> {
    let (dir, name) = disk::make_parent(&folder.dir, Path::new(edit.path()))?;
    disk::replace(&dir, name, before.mode(), |file| {
        file.write_all(&edit.content)?;
        // Keeping the copy took time, in which the user may have saved.
        if State::at(&dir, name, 0)?.is_same(before) { Ok(()) } else { Err(ErrorKind::AlreadyExists.into()) }
    })
}
