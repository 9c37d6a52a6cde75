//! A thread's folder: choosing it, and the files that runs made in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bobbin_domain::{Error, ErrorCode, Grant, MessageId, Result, RunId, Thread, ThreadId};
use bobbin_store::{ThreadChange, Writer};
use bobbin_tools::Scene;

use crate::Engine;
use crate::queue::thread_busy;

/// Their usual programs show them and run nothing. Any other file is only ever pointed at in its folder.
const SAFE_TO_OPEN: [&str; 27] = [
    "csv", "docx", "epub", "flac", "gif", "jpeg", "jpg", "json", "log", "md", "mp3", "mp4", "odp", "ods", "odt", "ogg",
    "pdf", "png", "pptx", "rtf", "toml", "tsv", "txt", "wav", "webp", "xlsx", "yaml",
];

pub fn is_safe_to_open(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SAFE_TO_OPEN.iter().any(|safe| extension.eq_ignore_ascii_case(safe)))
}

impl Engine {
    pub(crate) fn scene(&self, run: &RunId, thread: Thread) -> Scene {
        Scene {
            picked: thread.folder.map(PathBuf::from),
            grants: thread.grants,
            ..self.scene_in(run, self.home().thread(&thread.id))
        }
    }

    /// With a private folder inside `own`, and no grants.
    pub(crate) fn scene_in(&self, run: &RunId, own: PathBuf) -> Scene {
        let (data, http, keys) = (self.home().path().into(), self.http.clone(), self.keys.clone());
        Scene { run: run.clone(), picked: None, own, data, grants: Vec::new(), search: None, recall: None, http, keys }
    }

    /// Whether or not it exists.
    pub(crate) fn private_folder(&self, thread: &ThreadId) -> PathBuf {
        self.scene_in(&RunId::generate(), self.home().thread(thread)).private()
    }

    /// The form in which a folder is stored, or the reason why tools may not have it.
    pub fn check_folder(&self, folder: &Path) -> Result<String> {
        let checked = bobbin_folder::check_choice(folder, self.home().path()).map_err(Error::invalid)?;
        checked
            .into_os_string()
            .into_string()
            .map_err(|_| Error::invalid("The folder's path is not Unicode. Rename it."))
    }

    /// What was allowed for one folder is not allowed for another.
    pub(crate) async fn move_to_folder(&self, writer: &mut Writer, id: &ThreadId, folder: Option<&str>) -> Result<()> {
        let folder = folder.map(|folder| self.check_folder(folder.as_ref())).transpose()?;
        let mut thread = writer.thread(id).await?;
        if thread.folder == folder {
            return Ok(());
        }
        if thread.live.is_some() {
            return Err(thread_busy());
        }
        thread.grants.retain(|grant| {
            matches!(grant, Grant::History | Grant::PublicSites | Grant::Site { .. } | Grant::PrivateSite { .. })
        });
        writer.save_grants(id, &thread.grants).await?;
        writer.change_thread(id, &ThreadChange::Folder(folder)).await
    }

    /// Where the thread's tools work.
    pub async fn folder_of(&self, thread: &ThreadId) -> Result<PathBuf> {
        self.scene(&RunId::generate(), self.thread(thread).await?).folder_path().map_err(Error::invalid)
    }

    /// Where a file that a call made is now.
    pub async fn made_file(&self, message: &MessageId, path: String) -> Result<PathBuf> {
        let mut reader = self.store.read().await?;
        let (thread, message) = (reader.place(message).await?.thread, reader.message(message).await?);
        let mut changes = message.tool_calls().filter_map(|call| call.result().changes.clone());
        let changes = changes.find(|changes| changes.files.iter().any(|file| file.path == path));
        let Some(changes) = changes else {
            return Err(Error::new(ErrorCode::NotFound, "This message made no such file."));
        };
        drop(reader);
        let scene = Scene {
            picked: changes.folder.map(PathBuf::from),
            ..self.scene_in(&RunId::generate(), self.home().thread(&thread))
        };
        Arc::new(scene).in_folder(move |_, folder| folder.locate(&path)).await.map_err(Error::invalid)
    }
}
