//! Takes back what a run did to a folder.
//!
//! Each run has a [`record`]: for every path, its [`state`] before the run and as the run left it. The old
//! contents are in [`packs`]. A file tool knows its own change; a command's is found between two [`snapshot`]s.
//! Every file of the [`store`] is replaced whole, contents before the record that names them and the record before
//! the folder changes, so there is no instant at which a crash loses the way back.

mod apply;
mod foresee;
mod packs;
mod plan;
mod preview;
mod record;
mod restore;
mod snapshot;
mod state;
mod store;
mod watch;

use std::io;
use std::path::Path;
use std::sync::Arc;

pub use preview::Reversal;
pub use restore::{Conflicts, Restored};
pub use state::hash_of;
pub use watch::Watch;

/// The undo history of one thread.
#[derive(Clone, Debug)]
pub struct Undo {
    dir: Arc<Path>,
    limits: Limits,
}

#[derive(Clone, Copy, Debug)]
struct Limits {
    /// The largest file of which a copy is kept.
    file: u64,
    /// The most that one snapshot copies, smallest files first.
    folder: u64,
    /// The most files and folders that a snapshot looks at, shallowest first.
    entries: usize,
    /// The most that is kept for runs before the newest.
    history: u64,
}

impl Undo {
    /// Creates nothing until there is a change to record.
    pub fn open(dir: &Path) -> Self {
        let limits = Limits { file: 500_000_000, folder: 2_000_000_000, entries: 250_000, history: 2_000_000_000 };
        Self { dir: dir.into(), limits }
    }

    /// Drops the copy of the content with this BLAKE3 hash. A run that needs it counts that file as lost.
    /// It stays if a run has changed any folder but this one, where it may be the way back to the user's own file.
    pub fn forget(&self, hash: &str, folder: &crate::Folder) -> Result<(), String> {
        let forgetting = || {
            let hash = blake3::Hash::from_hex(hash).map_err(io::Error::other)?.into();
            let Some(store) = store::Store::open(self)? else { return Ok(()) };
            if store.records()?.iter().any(|record| !record.is_of(folder)) {
                return Ok(());
            }
            // After a crash, two packs can have it.
            while store.packs()?.has(&hash) {
                store.packs()?.forget(&hash)?;
            }
            io::Result::Ok(())
        };
        forgetting().map_err(|error| format!("The copy that was kept for undo cannot be removed: {error}."))
    }
}

fn cannot_record(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::StorageFull => "The disk is too full to keep a copy for undo. Make room and try again.".into(),
        _ => format!("The change cannot be recorded for undo: {error}."),
    }
}

fn cannot_undo(error: io::Error) -> String {
    format!("This run cannot be undone: {error}.")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::Folder;

    fn small(limits: Limits) -> (tempfile::TempDir, Folder, Undo) {
        let temp = tempfile::tempdir().unwrap();
        fs::create_dir(temp.path().join("work")).unwrap();
        let (folder, dir) = (Folder::open(temp.path().join("work")).unwrap(), temp.path().join("undo").into());
        (temp, folder, Undo { dir, limits })
    }

    #[test]
    fn what_is_over_a_limit_is_foreseen_and_then_lost() {
        let (_temp, folder, undo) = small(Limits { file: 100, folder: 150, entries: 100, history: 0 });
        let at = |name| folder.path().join(name);
        for (name, size) in [("huge", 101), ("last", 90), ("small", 80)] {
            fs::write(at(name), "x".repeat(size)).unwrap();
        }
        assert_eq!(undo.foresee(&folder).unwrap(), "Undo does not cover huge and last (too large to copy).");
        assert!(undo.foresee_edit(&folder.plan_write("huge", "").unwrap()).unwrap().contains("over 100 B"));
        assert_eq!(undo.foresee_edit(&folder.plan_write("last", "").unwrap()), None);
        let watch = undo.watch(&folder, "run").unwrap();
        ["huge", "last", "small"].into_iter().for_each(|name| fs::write(at(name), "new").unwrap());
        fs::write(at("made"), [0; 500]).unwrap();
        assert_eq!(watch.finish().unwrap().len(), 4);
        let lost: Vec<_> = undo.preview("run").unwrap().iter().map(|reversal| reversal.lost).collect();
        assert_eq!(lost, [true, true, false, false]);
        let Restored { restored, left } = undo.restore("run", Conflicts::Refuse).unwrap();
        assert_eq!([restored, left], [["made", "small"], ["huge", "last"]]);
    }

    #[test]
    fn files_beyond_the_count_are_not_taken_for_new() {
        let (_temp, folder, undo) = small(Limits { file: 100, folder: 100, entries: 3, history: 0 });
        let at = |name| folder.path().join(name);
        fs::create_dir(at("many")).unwrap();
        ["many/a", "many/b", "many/c"].into_iter().for_each(|name| fs::write(at(name), name).unwrap());
        assert!(undo.foresee(&folder).unwrap().contains("many (the folder has over 3 files)"));
        let watch = undo.watch(&folder, "run").unwrap();
        fs::remove_file(at("many/a")).unwrap();
        assert_eq!(watch.finish().unwrap(), []);
    }

    #[test]
    fn the_oldest_copies_go_once_the_history_is_full() {
        let (temp, folder, undo) = small(Limits { file: 10_000, folder: 10_000, entries: 100, history: 50_000 });
        for run in 0..60 {
            let watch = undo.watch(&folder, &run.to_string()).unwrap();
            fs::write(folder.path().join("data"), [run; 1_000].repeat(if run < 50 { 10 } else { 1 })).unwrap();
            watch.finish().unwrap();
        }
        let packs = fs::read_dir(temp.path().join("undo/packs")).unwrap();
        assert!(packs.map(|pack| pack.unwrap().metadata().unwrap().len()).sum::<u64>() < 110_000);
        assert!(undo.preview("5").unwrap()[0].lost);
        for run in (48..60).rev() {
            assert_eq!(undo.restore(&run.to_string(), Conflicts::Refuse).unwrap().restored, ["data"]);
        }
        assert_eq!(fs::read(folder.path().join("data")).unwrap(), [47; 10_000]);
    }
}
