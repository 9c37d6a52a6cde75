//! A thread's folder: choosing it, the files that runs made in it, and undoing what they did.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bobbin_domain::{Error, ErrorCode, Grant, MessageId, Result, RunId, Thread, ThreadId, UndoState};
use bobbin_folder::{Conflicts, Restored, Reversal, Undo};
use bobbin_store::{ThreadChange, Writer};
use bobbin_tools::Scene;
use serde::Serialize;
use ts_rs::TS;

use crate::queue::thread_busy;
use crate::{Engine, Notice};

/// Their usual programs show them and run nothing. Any other file is only ever pointed at in its folder.
const SAFE_TO_OPEN: [&str; 27] = [
    "csv", "docx", "epub", "flac", "gif", "jpeg", "jpg", "json", "log", "md", "mp3", "mp4", "odp", "ods", "odt", "ogg",
    "pdf", "png", "pptx", "rtf", "toml", "tsv", "txt", "wav", "webp", "xlsx", "yaml",
];

#[derive(Clone, Debug, Serialize, TS)]
pub struct Undone {
    #[serde(flatten)]
    pub done: Restored,
    /// The folder that has the files as they were just before.
    pub replaced: Option<String>,
}

pub fn is_safe_to_open(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SAFE_TO_OPEN.iter().any(|safe| extension.eq_ignore_ascii_case(safe)))
}

pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T> {
    let done = tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| Err(error.to_string()));
    done.map_err(Error::invalid)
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

    /// Where the files that undoing the run replaced or removed are kept.
    pub async fn replaced_by_undo(&self, id: &RunId) -> Result<PathBuf> {
        let thread = self.store.read().await?.run(id).await?.thread_id;
        let folder = self.scene_in(id, self.home().thread(&thread)).undo().replaced(id.as_str());
        let advice = "That undo only brought files back, and replaced none.";
        Some(folder).filter(|folder| folder.exists()).ok_or_else(|| Error::new(ErrorCode::NotFound, advice))
    }

    async fn undo_of(&self, id: &RunId) -> Result<Undo> {
        let mut reader = self.store.read().await?;
        let run = reader.run(id).await?;
        let thread = reader.thread(&run.thread_id).await?;
        match run.undo {
            _ if thread.live.is_some() => Err(thread_busy()),
            None => Err(Error::new(ErrorCode::WrongStatus, "This run changed no files that undo covers.")),
            Some(UndoState::Done) => Err(Error::new(ErrorCode::WrongStatus, "This run has already been undone.")),
            Some(UndoState::Possible) => Ok(self.scene(id, thread).undo()),
        }
    }

    /// What [`Engine::undo`] would do to each file.
    pub async fn undo_preview(&self, id: &RunId) -> Result<Vec<Reversal>> {
        let (undo, run) = (self.undo_of(id).await?, id.clone());
        off_thread(move || undo.preview(run.as_str())).await
    }

    /// Puts back the files that the run changed. While any is left as it is, the rest can be undone later.
    pub async fn undo(&self, id: &RunId, conflicts: Conflicts) -> Result<Undone> {
        let (undo, run) = (self.undo_of(id).await?, id.clone());
        let report = self.run_report(id).await?;
        let replaced = undo.replaced(id.as_str());
        let done = off_thread(move || undo.restore(run.as_str(), conflicts)).await?;
        let mut writer = self.write().await?;
        for mut message in report.messages {
            let changes = message.tool_calls_mut().filter_map(|call| call.ended_mut()?.changes.as_mut());
            let restored = changes.filter(|changes| {
                done.left.is_empty() || changes.files.iter().all(|file| !done.left.contains(&file.path))
            });
            if restored.map(|changes| changes.undone = true).count() > 0 {
                writer.save_message(&message).await?;
            }
        }
        if done.left.is_empty() {
            writer.save_undo(id, UndoState::Done).await?;
        }
        writer.commit().await?;
        self.notify(Notice::Thread(report.run.thread_id));
        Ok(Undone { done, replaced: replaced.exists().then(|| replaced.display().to_string()) })
    }
}
