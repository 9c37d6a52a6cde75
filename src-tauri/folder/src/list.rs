use std::io;

use bobbin_domain::size_in_words;
use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, DirEntry};

use crate::folder::{is_regenerated, join};
use crate::{Folder, Reading, words};

const MOST_ENTRIES: usize = 500;
/// Another level is shown while the whole stays this short.
const SMALL: usize = 150;
const MOST_LEVELS: usize = 4;

struct Row {
    path: String,
    detail: String,
    can_open: bool,
}

impl Folder {
    /// What a folder holds, and what its folders hold while that is little.
    pub fn list(&self, path: &str) -> Result<Reading, String> {
        let name = self.resolve(path)?;
        if self.dir.is_file(&name) {
            return Err(format!("{name} is a file. Read it, or list the folder that holds it."));
        }
        let (mut rows, total) = self.rows(&name, MOST_ENTRIES).map_err(|error| words::failure(&name, &error))?;
        if total == 0 {
            return Ok(Reading { text: "[The folder is empty.]".into(), note: "empty".into() });
        }
        let left_out = total - rows.len();
        let mut level = 0;
        for _ in 1..MOST_LEVELS {
            let Some(deeper) = self.level_below(&rows[level..], SMALL.saturating_sub(rows.len())) else { break };
            level = rows.len();
            rows.extend(deeper);
        }
        let has_closed = rows[level..].iter().any(|row| row.can_open);
        rows.sort_by_cached_key(|row| row.path.split('/').map(order).collect::<Vec<_>>());
        let mut lines: Vec<_> =
            rows.iter().map(|row| words::one_line(&format!("{}{}", row.path, row.detail))).collect();
        if left_out > 0 {
            lines.push(format!("[{left_out} more not shown. Search for a name to find one.]"));
        } else if has_closed {
            lines.push("[The deepest folders are not opened. List one to see inside it.]".into());
        }
        Ok(Reading { text: lines.join("\n"), note: words::count(rows.len() + left_out, "entry", "entries") })
    }

    /// None if it takes more than `room` rows.
    fn level_below(&self, level: &[Row], room: usize) -> Option<Vec<Row>> {
        let mut below = Vec::new();
        for parent in level.iter().filter(|row| row.can_open) {
            let (rows, total) = self.rows(&parent.path, room - below.len()).ok()?;
            if total > rows.len() {
                return None;
            }
            below.extend(rows);
        }
        Some(below)
    }

    /// The first rows of a folder, folders before files, and how many there are in all.
    fn rows(&self, name: &str, most: usize) -> io::Result<(Vec<Row>, usize)> {
        let dir = self.dir.open_dir(name)?;
        let mut entries = dir.entries()?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_cached_key(|entry| {
            (!entry.file_type().is_ok_and(|kind| kind.is_dir()), order(&entry.file_name().to_string_lossy()))
        });
        Ok((entries.iter().take(most).map(|entry| row(&dir, name, entry)).collect(), entries.len()))
    }
}

fn order(name: &str) -> (String, String) {
    (name.to_lowercase(), name.to_owned())
}

fn row(dir: &Dir, parent: &str, entry: &DirEntry) -> Row {
    let name = entry.file_name();
    let detail = match entry.metadata() {
        Ok(found) if found.is_dir() => match dir.open_dir_nofollow(&name) {
            Ok(inner) if name == ".git" || is_regenerated(&name, &inner) => "/ (not opened)".into(),
            Ok(_) => "/".into(),
            Err(_) => "/ (unreadable)".into(),
        },
        Ok(found) if found.is_file() => format!(" ({})", size_in_words(found.len())),
        Ok(found) if found.is_symlink() => {
            format!(" -> {}", dir.read_link_contents(&name).unwrap_or_default().display())
        }
        Ok(_) => " (not a regular file)".into(),
        Err(_) => " (unreadable)".into(),
    };
    Row { path: join(parent, &name.to_string_lossy()), can_open: detail == "/", detail }
}
