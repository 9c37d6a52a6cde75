//! The state of a whole folder.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ffi::OsStr;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use cap_std::fs::{Dir, File};
use serde::{Deserialize, Serialize};

use super::Limits;
use super::packs::PackWriter;
use super::state::{self, Hash, Name, State};
use crate::disk;
use crate::folder::is_regenerated;

#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot {
    taken: i64,
    pub states: BTreeMap<Name, State>,
    /// Folders whose insides are unknown. The root has the empty name.
    pub closed: BTreeMap<Name, Closed>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Closed {
    /// Regenerated, or git's: half of a repository put back is worse than none.
    LeftOut,
    Unreadable,
    TooMany,
}

impl Snapshot {
    /// Looks at every name and reads no file. A folder that `baseline` saw inside is never left out, or a
    /// command would hide what it does there by marking it as a cache.
    pub fn walk(root: &Dir, limits: Limits, baseline: Option<&Self>) -> Self {
        let (taken, mut states, mut closed) = (state::now(), Vec::new(), BTreeMap::new());
        let mut waiting = VecDeque::from([Name::new()]);
        while let Some(folder) = waiting.pop_front() {
            let is_watched =
                baseline.is_some_and(|old| old.get(&folder).is_folder() && !old.closed.contains_key(&folder));
            match children(root, &folder, limits.entries - states.len(), is_watched) {
                Ok(children) => {
                    waiting
                        .extend(children.iter().filter(|(_, state)| state.is_folder()).map(|(name, _)| name.clone()));
                    states.extend(children);
                }
                Err(why) => drop(closed.insert(folder, why)),
            }
        }
        Self { taken, states: states.into_iter().collect(), closed }
    }

    /// The files that are too large for a copy, alone or together with the smaller ones.
    pub fn oversized(&self, limits: Limits) -> BTreeSet<Name> {
        let mut sizes: Vec<_> = self.states.iter().map(|(name, state)| (state.size(), name)).collect();
        sizes.sort_by_key(|(size, _)| *size);
        let mut total = 0_u64;
        sizes.retain(|(size, _)| {
            total = total.saturating_add(*size);
            *size > limits.file || total > limits.folder
        });
        sizes.into_iter().map(|(_, name)| name.clone()).collect()
    }

    /// Finds each file's hash, reading only those that may have changed since `earlier`. With `copies`, also sees
    /// to it that there is a copy of each.
    pub fn read(
        &mut self,
        root: &Dir,
        limits: Limits,
        earlier: &Self,
        mut copies: Option<&mut PackWriter>,
    ) -> io::Result<()> {
        let oversized = self.oversized(limits);
        for (name, state) in &mut self.states {
            let State::File { stamp, hash, .. } = state else { continue };
            if let State::File { stamp: old, hash: known, .. } = earlier.get(name)
                && old == stamp
                && old.is_settled_by(earlier.taken)
            {
                *hash = *known;
            }
            let is_done = hash.is_some_and(|hash| copies.as_ref().is_none_or(|copies| copies.has(&hash)));
            if is_done || oversized.contains(name) {
                continue;
            }
            let Ok(file) = disk::open_file(root, name) else { continue };
            // A log that grows as it is read must still end.
            let mut source = Source { file: file.take(limits.file + 1), has_failed: false };
            let found = match &mut copies {
                Some(copies) => copies.add(&mut source)?,
                None => state::digest(&mut source)?,
            };
            *hash = (!source.has_failed && source.file.limit() > 0).then_some(found);
        }
        Ok(())
    }

    pub fn get(&self, name: &OsStr) -> &State {
        self.states.get(name).unwrap_or(&State::Absent)
    }

    /// Whether this knows what was at `name`.
    pub fn covers(&self, name: &OsStr) -> bool {
        !Path::new(name).ancestors().skip(1).any(|above| self.closed.contains_key(above.as_os_str()))
    }

    /// Each path that is known to differ, in order, with its state here and in `later`.
    pub fn changes<'s>(&'s self, later: &'s Self) -> Vec<(&'s Name, &'s State, &'s State)> {
        let old = self.states.iter().map(|(name, before)| (name, before, later.get(name)));
        let new = later.states.iter().filter(|(name, _)| !self.states.contains_key(*name));
        let mut changes: Vec<_> = old
            .chain(new.map(|(name, after)| (name, &State::Absent, after)))
            .filter(|(name, before, after)| !before.is_same(after) && self.covers(name) && later.covers(name))
            .collect();
        changes.sort_by_key(|(name, ..)| *name);
        changes
    }

    pub fn hashes(&self) -> impl Iterator<Item = Hash> {
        self.states.values().filter_map(State::hash)
    }
}

/// Ends where a file cannot be read: that costs its own copy, whereas failing to write costs them all.
struct Source {
    file: io::Take<File>,
    has_failed: bool,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer);
        self.has_failed |= length.is_err();
        length.or(Ok(0))
    }
}

fn children(root: &Dir, folder: &OsStr, room: usize, is_watched: bool) -> Result<Vec<(Name, State)>, Closed> {
    let dir = root.open_dir(Path::new(".").join(folder)).map_err(|_| Closed::Unreadable)?;
    if !is_watched && Path::new(folder).file_name().is_some_and(|name| name == ".git" || is_regenerated(name, &dir)) {
        return Err(Closed::LeftOut);
    }
    let mut children = Vec::new();
    for entry in dir.entries().map_err(|_| Closed::Unreadable)? {
        if children.len() == room {
            return Err(Closed::TooMany);
        }
        let entry = entry.map_err(|_| Closed::Unreadable)?;
        let name = entry.file_name();
        match entry.metadata().and_then(|metadata| State::of(&dir, &name, &metadata)) {
            Ok(state) if folder.is_empty() => children.push((name, state)),
            Ok(state) => children.push(([folder, &name].join(OsStr::new("/")), state)),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(_) => return Err(Closed::Unreadable),
        }
    }
    Ok(children)
}
