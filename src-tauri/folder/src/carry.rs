//! Taking a folder's files out and putting them in, for forks, backups and attachments.

use std::io::{self, Read};
use std::path::Path;

use cap_std::fs::{File, OpenOptions};

use crate::folder::join;
use crate::{Folder, words};

const PARTIAL: &str = ".bobbin-partial";

impl Folder {
    /// The paths of all its regular files, in order. No link is followed.
    pub fn files(&self) -> Result<Vec<String>, String> {
        let (mut files, mut folders) = (Vec::new(), vec![".".to_owned()]);
        while let Some(folder) = folders.pop() {
            for entry in self.dir.read_dir(&folder).map_err(|error| words::failure(&folder, &error))?.flatten() {
                let (Ok(kind), Ok(name)) = (entry.file_type(), entry.file_name().into_string()) else { continue };
                match kind {
                    _ if kind.is_dir() => folders.push(join(&folder, &name)),
                    _ if kind.is_file() => files.push(join(&folder, &name)),
                    _ => {}
                }
            }
        }
        files.sort();
        Ok(files)
    }

    /// With whether it may be run.
    pub fn source(&self, path: &str) -> Result<(File, bool), String> {
        let (_, file) = self.file(path)?;
        #[cfg(unix)]
        let is_program = file.metadata().is_ok_and(|found| cap_std::fs::MetadataExt::mode(&found) & 0o100 != 0);
        #[cfg(not(unix))]
        let is_program = false;
        Ok((file, is_program))
    }

    pub fn copy_into(&self, other: &Self) -> Result<(), String> {
        self.files()?
            .iter()
            .try_for_each(|path| self.source(path).and_then(|(file, is_program)| other.add(path, file, is_program)))
    }

    pub fn has(&self, path: &str) -> bool {
        self.resolve(path).is_ok_and(|name| self.dir.symlink_metadata(name).is_ok())
    }

    /// Writes the file whole, unless something has that name already.
    pub fn add(&self, path: &str, mut bytes: impl Read, is_program: bool) -> Result<(), String> {
        let name = self.resolve(path)?;
        if self.has(&name) {
            return Ok(());
        }
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::mode(&mut options, if is_program { 0o755 } else { 0o644 });
        let partial = format!("{name}{PARTIAL}");
        let _left_by_a_crash = self.dir.remove_file(&partial);
        let mut write = || {
            self.dir.create_dir_all(Path::new(".").join(&name).with_file_name(""))?;
            io::copy(&mut bytes, &mut self.dir.open_with(&partial, options.write(true).create_new(true))?)?;
            self.dir.rename(&partial, &self.dir, &name)
        };
        write().map_err(|error| {
            let _the_first_error_matters_more = self.dir.remove_file(&partial);
            words::failure(&name, &error)
        })
    }
}
