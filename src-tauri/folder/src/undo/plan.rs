//! What is left to undo of a run.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use bobbin_domain::ChangeKind;

use super::packs::Packs;
use super::record::Record;
use super::state::{Name, State};
use super::store::Store;
use crate::Folder;

/// A run's record, held against the folder as it is now.
pub struct Plan {
    pub record: Record,
    pub folder: Folder,
    pub packs: Packs,
    /// Parents first.
    pub steps: Vec<Step>,
}

pub struct Step {
    pub name: Name,
    pub before: State,
    pub now: State,
    /// None for a folder.
    pub kind: Option<ChangeKind>,
    pub conflict: bool,
    pub lost: bool,
}

impl Step {
    pub fn path(&self) -> String {
        self.name.to_string_lossy().into_owned()
    }
}

impl Plan {
    pub fn new(store: &Store, key: &str) -> io::Result<Option<Self>> {
        if !store.is_watching(key)? {
            store.settle(key, false)?;
        }
        let Some(record) = store.record(key)? else { return Ok(None) };
        let (folder, packs) = (record.open_folder()?, store.packs()?);
        let (mut steps, mut listings) = (Vec::new(), Listings::default());
        for (name, change) in &record.changes {
            let (before, after) = (change.before.clone(), &change.after);
            // What cannot be looked at is taken for someone else's.
            let mut now = State::at(&folder.dir, name, store.limits.file).unwrap_or(State::Special);
            // Where case does not count, `a` still answers after `mv a A`, and removing `A` would leave neither.
            if matches!(after, State::Absent) && !matches!(now, State::Absent) && listings.lack(&folder, name) {
                now = State::Absent;
            }
            if now.is_same(&before) {
                continue;
            }
            // A file and a folder cannot swap in one step, so a crash may have come in between.
            let is_half_undone = matches!(now, State::Absent) && before.is_folder() != after.is_folder();
            let conflict = change.is_mixed || !(now.is_same(after) || is_half_undone);
            let lost = match before {
                State::File { hash, .. } => !now.has_content_of(&before) && !hash.is_some_and(|hash| packs.has(&hash)),
                State::Special => true,
                _ => false,
            };
            let kind = before.change_to(after).or(before.change_to(&now));
            steps.push(Step { name: name.clone(), before, now, kind, conflict, lost });
        }
        Ok(Some(Self { record, folder, packs, steps }))
    }
}

/// The names in each folder as they are spelt, if it can be read.
#[derive(Default)]
struct Listings(HashMap<PathBuf, Option<HashSet<OsString>>>);

impl Listings {
    fn lack(&mut self, folder: &Folder, name: &OsStr) -> bool {
        Path::new(name).ancestors().filter_map(|path| path.parent().zip(path.file_name())).any(|(parent, child)| {
            let list = || {
                let entries = folder.dir.read_dir(Path::new(".").join(parent)).ok()?;
                entries.map(|entry| Some(entry.ok()?.file_name())).collect()
            };
            self.0.entry(parent.to_owned()).or_insert_with(list).as_ref().is_some_and(|names| !names.contains(child))
        })
    }
}
