//! Taking back what a run did to its thread's folder.

use std::path::PathBuf;

use bobbin_domain::{Error, ErrorCode, Result, RunId, UndoState};
use bobbin_folder::{Conflicts, Restored, Reversal, Undo};
use serde::Serialize;
use ts_rs::TS;

use crate::blocking::off_thread;
use crate::queue::thread_busy;
use crate::{Engine, Notice};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Undone {
    #[serde(flatten)]
    pub done: Restored,
    /// The folder that has the files as they were just before.
    pub replaced: Option<String>,
}

impl Engine {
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
