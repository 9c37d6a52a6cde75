//! File operations that never hang, never follow a link and never leave half a file.

use std::ffi::OsStr;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, Metadata, OpenOptions};
use cap_tempfile::TempFile;

/// Opens a regular file, and nothing else.
pub fn open_file(dir: &Dir, path: impl AsRef<Path>) -> io::Result<File> {
    // Not blocking, because a pipe would wait for a writer.
    let file = dir.open_with(path, OpenOptions::new().read(true).nonblock(true).follow(FollowSymlinks::No))?;
    match file.metadata()? {
        found if found.is_file() => Ok(file),
        found if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
        _ => Err(io::Error::other("it is a pipe or a device, not a regular file")),
    }
}

/// The folder that holds `path`, reached through real folders only, and the last name of `path`.
pub fn parent<'p>(root: &Dir, path: &'p Path) -> io::Result<(Dir, &'p OsStr)> {
    descend(root, path, false)
}

/// Like [`parent`], making the folders that are missing.
pub fn make_parent<'p>(root: &Dir, path: &'p Path) -> io::Result<(Dir, &'p OsStr)> {
    descend(root, path, true)
}

fn descend<'p>(root: &Dir, path: &'p Path, make: bool) -> io::Result<(Dir, &'p OsStr)> {
    let mut names = path.iter();
    let last = names.next_back().ok_or(ErrorKind::InvalidInput)?;
    let mut dir = root.try_clone()?;
    for name in names {
        match dir.symlink_metadata(name) {
            Ok(found) if found.is_dir() => {}
            Ok(_) => return Err(ErrorKind::NotADirectory.into()),
            Err(error) if make && error.kind() == ErrorKind::NotFound => {
                dir.create_dir(name)?;
                sync(&dir);
            }
            Err(error) => return Err(error),
        }
        dir = dir.open_dir_nofollow(name)?;
    }
    Ok((dir, last))
}

/// Puts what `fill` writes in the place of `name`, whole or not at all. A new file gets the usual permissions
/// unless there is a `mode`.
pub fn replace(
    dir: &Dir,
    name: impl AsRef<OsStr>,
    mode: Option<u32>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut temporary = TempFile::new(dir)?;
    #[cfg(unix)]
    if let Ok(old) = dir.symlink_metadata(name.as_ref()) {
        use cap_std::fs::MetadataExt;
        // Only some users may give a file away, and the others must still be able to save.
        let _ = std::os::unix::fs::fchown(temporary.as_file(), Some(old.uid()), Some(old.gid()));
    }
    if let Some(mode) = mode {
        let file = temporary.as_file();
        let fresh = file.metadata()?;
        if self::mode(&fresh) != mode {
            file.set_permissions(permissions(&fresh, mode))?;
        }
    }
    let mut writer = BufWriter::new(&mut temporary);
    fill(&mut writer)?;
    writer.into_inner()?.as_file().sync_all()?;
    temporary.replace(name)?;
    sync(dir);
    Ok(())
}

/// Makes a folder's names durable where the system can: Windows and some network drives cannot.
pub fn sync(dir: &Dir) {
    let _ = dir.open(".").and_then(|dir| dir.sync_all());
}

pub fn set_mode(dir: &Dir, name: &OsStr, mode: u32) -> io::Result<()> {
    dir.set_permissions(name, permissions(&dir.symlink_metadata(name)?, mode))
}

#[cfg(unix)]
pub fn mode(metadata: &Metadata) -> u32 {
    cap_std::fs::MetadataExt::mode(metadata) & 0o7777
}

#[cfg(not(unix))]
pub fn mode(metadata: &Metadata) -> u32 {
    if metadata.permissions().readonly() { 0o555 } else { 0o755 }
}

fn permissions(of: &Metadata, mode: u32) -> cap_std::fs::Permissions {
    let mut permissions = of.permissions();
    #[cfg(unix)]
    cap_std::fs::PermissionsExt::set_mode(&mut permissions, mode);
    #[cfg(not(unix))]
    permissions.set_readonly(mode & 0o200 == 0);
    permissions
}
