use std::io::Write;
use std::path::Path;

use bobbin_domain::limits::clean_name;
use bobbin_domain::{Message, Result, Run, Shelf, Thread, ThreadCursor, ThreadId, ToolResult};
use bobbin_store::{Detail, Durability, ThreadChange};

use crate::{Engine, Notice};

/// A thread's current branch, whole, without abandoned attempts.
pub struct Transcript {
    pub thread: Thread,
    pub messages: Vec<Message>,
    pub runs: Vec<Run>,
}

impl Engine {
    pub async fn threads(&self, shelf: Shelf, after: Option<&ThreadCursor>, limit: u32) -> Result<Vec<Thread>> {
        self.store.read().await?.threads(shelf, after, limit).await
    }

    pub async fn thread(&self, id: &ThreadId) -> Result<Thread> {
        self.store.read().await?.thread(id).await
    }

    pub async fn transcript(&self, id: &ThreadId) -> Result<Transcript> {
        let mut reader = self.store.read().await?;
        let (thread, runs) = (reader.thread(id).await?, reader.runs(id).await?);
        let mut messages = reader.messages(id, 0..u32::MAX, Detail::Neutral).await?;
        messages.retain(Message::counts);
        Ok(Transcript { thread, messages, runs })
    }

    pub async fn change_thread(&self, id: &ThreadId, change: ThreadChange) -> Result<()> {
        let change = match change {
            ThreadChange::Title(title) => ThreadChange::Title(clean_name("A title", &title)?),
            change => change,
        };
        let mut writer = match change {
            ThreadChange::Trashed(true) => self.quieten(id).await?,
            ThreadChange::Unread(_) => self.store.write(Durability::Process).await?,
            _ => self.write().await?,
        };
        match &change {
            ThreadChange::Folder(folder) => self.move_to_folder(&mut writer, id, folder.as_deref()).await?,
            change => writer.change_thread(id, change).await?,
        }
        writer.commit().await?;
        self.notify(Notice::Thread(id.clone()));
        Ok(())
    }

    pub async fn file(&self, hash: &str) -> Result<Vec<u8>> {
        self.store.read().await?.file(hash).await
    }

    /// A call's output, whole.
    pub async fn output_of(&self, result: &ToolResult) -> Result<String> {
        match &result.whole {
            Some(hash) => Ok(String::from_utf8_lossy(&self.file(hash).await?).into_owned()),
            None => Ok(result.output.clone()),
        }
    }

    /// The file appears whole or not at all.
    pub async fn export_markdown(&self, threads: &[ThreadId], file: &Path) -> Result<()> {
        bobbin_archive::export_markdown(&self.store, threads, file).await
    }

    pub async fn write_markdown(&self, threads: &[ThreadId], out: &mut (impl Write + Send)) -> Result<()> {
        bobbin_archive::write_markdown(&self.store, threads, out).await
    }

    /// A name for the thread's export that every system accepts.
    pub async fn export_name(&self, id: &ThreadId) -> Result<String> {
        Ok(bobbin_archive::file_name(&self.thread(id).await?.title))
    }
}
