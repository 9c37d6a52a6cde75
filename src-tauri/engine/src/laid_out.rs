//! The copies of attachments in a thread's private folder, where tools read them.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use bobbin_domain::{Attachment, Result, RunId, Thread, ThreadId, safe_file_name, same_name};
use bobbin_folder::Folder;

use crate::Engine;
use crate::blocking::off_thread;

impl Engine {
    /// A file that is there already is left alone.
    pub(crate) async fn lay_out(&self, attachments: Vec<Attachment>, folder: PathBuf) -> Result<()> {
        for Attachment { name, file, .. } in attachments {
            let (name, folder) = (safe_file_name(&name), folder.clone());
            if let Some(hash) = file.filter(|_| folder.join(&name).symlink_metadata().is_err()) {
                fs::create_dir_all(&folder).map_err(|error| self.home().unwritable(&error))?;
                let bytes = self.file(&hash).await?;
                off_thread(move || Folder::open(folder)?.add(&name, &bytes[..], false)).await?;
            }
        }
        Ok(())
    }

    /// What the folder holds already, and whose names `added` cannot have unless the content is the same.
    pub(crate) async fn in_the_way_of(&self, added: Vec<Attachment>, thread: &ThreadId) -> Result<Vec<Attachment>> {
        let folder = self.private_folder(thread);
        let describe = move |entry: fs::DirEntry| {
            let on_disk = entry.file_name().to_string_lossy().into_owned();
            let namesake = added.iter().find(|added| same_name(&safe_file_name(&added.name), &on_disk));
            let name = namesake.map_or(on_disk, |added| added.name.clone());
            let size = entry.metadata().ok().filter(fs::Metadata::is_file).map(|file| file.len());
            let may_be_same = added.iter().any(|added| size == Some(added.bytes));
            let file = may_be_same.then(|| bobbin_folder::hash_of(&entry.path()).ok()).flatten();
            Attachment { name, file, media_type: String::new(), bytes: 0 }
        };
        off_thread(move || Ok(fs::read_dir(folder).into_iter().flatten().flatten().map(describe).collect())).await
    }

    /// Removes the copies of `gone`, also those kept for undo, unless one of `kept` needs them.
    pub(crate) async fn clear_away(&self, gone: Vec<Attachment>, kept: Vec<Attachment>, thread: &Thread) -> Result<()> {
        let scene = self.scene(&RunId::generate(), thread.clone());
        let (folder, undo) = (scene.private(), scene.undo());
        off_thread(move || {
            // With a picked folder, undo's copies are of the user's own files.
            let private = Folder::open(folder.clone()).ok().filter(|_| scene.picked.is_none());
            for Attachment { name, file, .. } in gone {
                if let Some(hash) = file.filter(|hash| kept.iter().all(|kept| kept.file.as_ref() != Some(hash)))
                    && let Some(private) = &private
                {
                    undo.forget(&hash, private)?;
                }
                let copy = folder.join(safe_file_name(&name));
                if kept.iter().all(|kept| kept.name != name)
                    && !copy.is_dir()
                    && let Err(error) = fs::remove_file(copy)
                    && error.kind() != ErrorKind::NotFound
                {
                    return Err(format!("The thread's copy of {name} cannot be removed: {error}."));
                }
            }
            Ok(())
        })
        .await
    }
}
