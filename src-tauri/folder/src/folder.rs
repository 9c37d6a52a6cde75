use std::ffi::OsString;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use bobbin_domain::size_in_words;
use cap_std::ambient_authority;
use cap_std::fs::{Dir, File};

use crate::{disk, words};

const MOST_LINKS: usize = 40;

/// A folder that no path can leave. Every access goes through its handle, so a link that is swapped in after a
/// path was checked leads nowhere either.
#[derive(Debug)]
pub struct Folder {
    pub(crate) dir: Dir,
    path: PathBuf,
    /// As it was given, which is how absolute paths may spell it.
    alias: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// For the model.
    pub text: String,
    /// For the user's one-line summary, such as "412 lines".
    pub note: String,
}

impl Folder {
    pub fn open(path: impl AsRef<Path>) -> Result<Self, String> {
        let given = path.as_ref();
        let open = || {
            let path = dunce::canonicalize(given)?;
            let dir = Dir::open_ambient_dir(&path, ambient_authority())?;
            std::path::absolute(given).map(|alias| Self { dir, path, alias })
        };
        open().map_err(|error| {
            format!("The folder {} cannot be opened: {error}. Put it back, or choose another.", given.display())
        })
    }

    /// Canonical.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The whole of a file that has at most `most` bytes.
    pub fn bytes(&self, path: &str, most: u64) -> Result<Vec<u8>, String> {
        let (name, file) = self.file(path)?;
        let mut bytes = Vec::new();
        file.take(most.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| words::failure(&name, &error))?;
        if bytes.len() as u64 > most {
            return Err(format!("{name} is larger than {}. Open it in another program.", size_in_words(most)));
        }
        Ok(bytes)
    }

    /// The absolute path of a regular file that exists.
    pub fn locate(&self, path: &str) -> Result<PathBuf, String> {
        let (name, _) = self.file(path)?;
        Ok(self.path.join(name).components().collect())
    }

    pub(crate) fn file(&self, path: &str) -> Result<(String, File), String> {
        let name = self.resolve(path)?;
        let file = disk::open_file(&self.dir, &name).map_err(|error| words::failure(&name, &error))?;
        Ok((name, file))
    }

    /// The one name of what `path` leads to, which need not exist: relative, with `/`, without links or `..`.
    /// The folder itself is `.`.
    pub(crate) fn resolve(&self, path: &str) -> Result<String, String> {
        let outside = || format!("{path} is outside the thread's folder. Use a path relative to that folder.");
        if path == "~" || path.starts_with("~/") {
            return Err(outside());
        }
        let (mut behind, mut ahead, mut links) = (PathBuf::new(), Vec::new(), 0);
        self.turn(Path::new(path), &mut behind, &mut ahead).ok_or_else(outside)?;
        while let Some(step) = ahead.pop() {
            if step == ".." {
                behind.pop().then_some(()).ok_or_else(outside)?;
                continue;
            }
            behind.push(step);
            match self.dir.symlink_metadata(&behind) {
                Ok(found) if found.is_symlink() => {
                    links += 1;
                    if links > MOST_LINKS {
                        return Err(format!("{path} is a loop of symbolic links. Name the file itself."));
                    }
                    let target = self.dir.read_link_contents(&behind).map_err(|error| words::failure(path, &error))?;
                    behind.pop();
                    self.turn(&target, &mut behind, &mut ahead).ok_or_else(outside)?;
                }
                // Where case does not count, one file must still have one name.
                Ok(_) if cfg!(any(target_os = "macos", windows)) => {
                    let real = dunce::canonicalize(self.path.join(&behind)).unwrap_or_default();
                    real.file_name().into_iter().for_each(|spelling| behind.set_file_name(spelling));
                }
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(words::failure(path, &error)),
                _ => {}
            }
        }
        let names: Option<Vec<_>> = behind.iter().map(|name| name.to_str()).collect();
        let names = names.ok_or_else(|| format!("{path} leads to a name that is not Unicode. Use a command."))?;
        Ok(if names.is_empty() { ".".into() } else { names.join("/") })
    }

    /// Puts the steps of `path` next on the way, unless it is absolute and starts elsewhere.
    fn turn(&self, mut path: &Path, behind: &mut PathBuf, ahead: &mut Vec<OsString>) -> Option<()> {
        if matches!(path.components().next(), Some(Component::RootDir | Component::Prefix(_))) {
            path = path.strip_prefix(&self.path).or_else(|_| path.strip_prefix(&self.alias)).ok()?;
            behind.clear();
        }
        ahead.extend(path.iter().rev().filter(|step| *step != ".").map(OsString::from));
        Some(())
    }
}

/// The name of `child` in the folder named `parent`.
pub fn join(parent: &str, child: &str) -> String {
    if parent == "." { child.to_owned() } else { format!("{parent}/{child}") }
}

/// Whether a tool made this folder and can make it again.
pub fn is_regenerated(name: &std::ffi::OsStr, dir: &Dir) -> bool {
    name == "node_modules"
        || name == "__pycache__"
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| dir.is_file(mark))
}
