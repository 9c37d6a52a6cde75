//! Puts files back.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use cap_fs_ext::DirExt;
use cap_std::fs::Dir;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::plan::{Plan, Step};
use super::state::{self, State};
use super::store::{self, Store};
use super::{Undo, cannot_undo};
use crate::{disk, words};

const OWNER_MAY_ALL: u32 = 0o700;

/// What to do with files that someone else has changed too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Conflicts {
    /// Change nothing at all if there is one.
    Refuse,
    Keep,
    Overwrite,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Restored {
    pub restored: Vec<String>,
    /// Kept conflicts, files without a copy, and files that could not be written. They can be tried again.
    pub left: Vec<String>,
}

impl Undo {
    /// Where undoing the run keeps the files that it replaces or removes. What someone saves while a command runs
    /// cannot be told from the command's work, and must not be lost with it.
    pub fn replaced(&self, run: &str) -> PathBuf {
        self.dir.join("replaced").join(store::key(run))
    }

    /// Undoes a run, one whole file at a time. After a crash it goes on from where it was.
    pub fn restore(&self, run: &str, conflicts: Conflicts) -> Result<Restored, String> {
        let key = store::key(run);
        let Some(store) = Store::open(self).map_err(cannot_undo)? else { return Ok(Restored::default()) };
        if store.is_watching(&key).map_err(cannot_undo)? {
            return Err("A command of this run is still running. Stop it, then undo.".into());
        }
        store.settle_abandoned().map_err(cannot_undo)?;
        let Some(mut plan) = Plan::new(&store, &key).map_err(cannot_undo)? else { return Ok(Restored::default()) };
        let contested: Vec<_> =
            plan.steps.iter().filter(|step| step.conflict && !step.lost && step.kind.is_some()).collect();
        if let (Conflicts::Refuse, [first, others @ ..]) = (conflicts, &contested[..]) {
            let who = match others.len() {
                0 => format!("{} has", first.path()),
                more => format!("{} and {} have", first.path(), words::count(more, "other file", "other files")),
            };
            return Err(format!("Nothing was undone: {who} later changes. Choose to keep them or to overwrite them."));
        }
        let undone = plan.carry_out(conflicts == Conflicts::Overwrite, &self.replaced(run));
        let (mut outcome, mut remaining) = (Restored::default(), BTreeSet::new());
        for (step, is_undone) in plan.steps.iter().zip(undone) {
            let list = if is_undone { &mut outcome.restored } else { &mut outcome.left };
            list.extend(step.kind.map(|_| step.path()));
            remaining.extend((!is_undone).then_some(&step.name));
        }
        plan.record.changes.retain(|name, _| remaining.contains(name) && !outcome.left.is_empty());
        // The files are back whether or not this is saved, and those are never offered again.
        let _ = store.save(&key, &plan.record);
        Ok(outcome)
    }
}

impl Plan {
    /// Whether each step was undone.
    fn carry_out(&self, overwrites: bool, aside: &Path) -> Vec<bool> {
        // Making a folder, or removing an empty one, overwrites nobody's work.
        let is_harmless = |step: &Step| step.kind.is_none() && step.before.is_folder() != step.now.is_folder();
        let is_wanted = |step: &Step| !step.lost && (overwrites || !step.conflict || is_harmless(step));
        let mut going: Vec<_> = self.steps.iter().map(is_wanted).collect();
        let parents_first: Vec<_> = (0..going.len()).collect();
        let children_first: Vec<_> = parents_first.iter().rev().copied().collect();
        let mut pass = |order: &[usize], act: &dyn Fn(&Step) -> io::Result<()>| {
            order.iter().for_each(|&at| going[at] = going[at] && act(&self.steps[at]).is_ok());
        };
        pass(&parents_first, &|step| self.unlock(step));
        pass(&parents_first, &|step| self.set_aside(step, aside));
        pass(&children_first, &|step| self.clear(step));
        pass(&parents_first, &|step| self.put_back(step));
        pass(&children_first, &|step| self.relock(step));
        going
    }

    /// A folder that the run made read-only would keep its files from being restored.
    fn unlock(&self, step: &Step) -> io::Result<()> {
        match step.now {
            State::Folder { mode } if mode & OWNER_MAY_ALL != OWNER_MAY_ALL => {
                self.set_mode(step, mode | OWNER_MAY_ALL)
            }
            _ => Ok(()),
        }
    }

    fn set_aside(&self, step: &Step, aside: &Path) -> io::Result<()> {
        if !matches!(step.now, State::File { .. }) || step.now.has_content_of(&step.before) {
            return Ok(());
        }
        let (dir, name) = disk::parent(&self.folder.dir, Path::new(&step.name))?;
        let copy = aside.join(&step.name);
        std::fs::create_dir_all(copy.parent().unwrap_or(aside))?;
        // The file is about to be replaced, never rewritten, so a second link keeps it at no cost.
        let _an_earlier_try_may_have_left_one = std::fs::remove_file(&copy);
        let place = Dir::open_ambient_dir(copy.parent().unwrap_or(aside), cap_std::ambient_authority())?;
        dir.hard_link(name, &place, name).or_else(|_| dir.copy(name, &place, name).map(drop))
    }

    fn clear(&self, step: &Step) -> io::Result<()> {
        if !must_clear(step) {
            return Ok(());
        }
        let (dir, name) = disk::parent(&self.folder.dir, Path::new(&step.name))?;
        check_unchanged(&dir, name, &step.now)?;
        if step.now.is_folder() { dir.remove_dir(name) } else { dir.remove_file_or_symlink(name) }
    }

    fn put_back(&self, step: &Step) -> io::Result<()> {
        if matches!(step.before, State::Absent) {
            return Ok(());
        }
        let (dir, name) = disk::make_parent(&self.folder.dir, Path::new(&step.name))?;
        let now = if must_clear(step) { &State::Absent } else { &step.now };
        match &step.before {
            State::File { mode, .. } if now.has_content_of(&step.before) => disk::set_mode(&dir, name, *mode),
            State::File { mode, hash, .. } => disk::replace(&dir, name, Some(*mode), |file| {
                self.packs.copy(&hash.unwrap_or_default(), file)?;
                check_unchanged(&dir, name, now)
            }),
            State::Link { target } => check_unchanged(&dir, name, now).and_then(|()| link(&dir, name, target)),
            State::Folder { .. } if !now.is_folder() => dir.create_dir(name).map(|()| disk::sync(&dir)),
            _ => Ok(()),
        }
    }

    fn relock(&self, step: &Step) -> io::Result<()> {
        if let State::Folder { mode } = step.before { self.set_mode(step, mode) } else { Ok(()) }
    }

    fn set_mode(&self, step: &Step, mode: u32) -> io::Result<()> {
        let (dir, name) = disk::parent(&self.folder.dir, Path::new(&step.name))?;
        disk::set_mode(&dir, name, mode)
    }
}

/// Whether what is there must go first, as it cannot be replaced in one step.
fn must_clear(step: &Step) -> bool {
    match (&step.now, &step.before) {
        (State::Absent, _) => false,
        (_, State::Absent) => true,
        (now, before) => now.is_folder() != before.is_folder(),
    }
}

/// A long undo gives the user time to save a file.
fn check_unchanged(dir: &Dir, name: &OsStr, planned: &State) -> io::Result<()> {
    if State::at(dir, name, 0)?.has_content_of(planned) { Ok(()) } else { Err(io::ErrorKind::AlreadyExists.into()) }
}

fn link(dir: &Dir, name: &OsStr, target: &OsStr) -> io::Result<()> {
    let temporary = format!(".bobbin-{}", state::now());
    #[cfg(not(windows))]
    dir.symlink_contents(target, &temporary)?;
    #[cfg(windows)]
    DirExt::symlink(dir, target, &temporary)?;
    dir.rename(&temporary, dir, name).inspect_err(|_| drop(dir.remove_file_or_symlink(&temporary)))
}
