//! Says before approval what could not be undone.

use std::ffi::OsString;
use std::path::Path;

use bobbin_domain::size_in_words;

use super::Undo;
use super::snapshot::{Closed, Snapshot};
use crate::{Edit, Folder};

const MOST_NAMED: usize = 3;

impl Undo {
    /// What a command in this folder could change for good. It reads no file.
    pub fn foresee(&self, folder: &Folder) -> Option<String> {
        let snapshot = Snapshot::walk(&folder.dir, self.limits, None);
        let closed = |why| snapshot.closed.iter().filter(move |(_, closed)| **closed == why).map(|(name, _)| name);
        // Nobody would miss Python's byte code, and a warning on every command is soon not read.
        let left_out = closed(Closed::LeftOut).filter(|name| !Path::new(name).ends_with("__pycache__"));
        let too_many = format!(" (the folder has over {} files)", self.limits.entries);
        let parts = [
            some_of(snapshot.oversized(self.limits).iter(), " (too large to copy)"),
            some_of(closed(Closed::TooMany), &too_many),
            some_of(closed(Closed::Unreadable), " (unreadable)"),
            some_of(left_out, ""),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| format!("Undo does not cover {}.", parts.join("; ")))
    }

    pub fn foresee_edit(&self, edit: &Edit) -> Option<String> {
        let is_too_large = edit.base.is_some_and(|base| base.size > self.limits.file);
        is_too_large
            .then(|| format!("This cannot be undone: {} is over {}.", edit.path(), size_in_words(self.limits.file)))
    }
}

fn some_of<'n>(mut names: impl Iterator<Item = &'n OsString>, reason: &str) -> Option<String> {
    let shown = |name: &'n OsString| if name.is_empty() { "any file".into() } else { name.to_string_lossy() };
    let mut named: Vec<_> = names.by_ref().take(MOST_NAMED).map(shown).collect();
    let last = match names.count() {
        0 => named.pop()?,
        more => format!("{more} more").into(),
    };
    Some(if named.is_empty() { format!("{last}{reason}") } else { format!("{} and {last}{reason}", named.join(", ")) })
}
