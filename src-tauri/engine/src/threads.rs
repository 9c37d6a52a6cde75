use bobbin_domain::limits::clean_name;
use bobbin_domain::{Fork, Message, Result, Run, Shelf, Thread, ThreadCursor, ThreadId, ToolResult};
use bobbin_store::{Detail, Durability, ThreadChange};

use crate::{Engine, Notice};

/// A thread's current branch, whole, without abandoned attempts.
pub struct Transcript {
    pub thread: Thread,
    pub messages: Vec<Message>,
    pub runs: Vec<Run>,
    pub forks: Vec<Fork>,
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
        let mut messages = reader.messages(thread.branch, 0..u32::MAX, Detail::Neutral).await?;
        messages.retain(Message::counts);
        Ok(Transcript { forks: reader.forks(thread.branch, 0..u32::MAX).await?, thread, messages, runs })
    }

    pub async fn change_thread(&self, id: &ThreadId, change: ThreadChange) -> Result<()> {
        self.change_threads(std::slice::from_ref(id), change).await
    }

    /// All of them, or none.
    pub async fn change_threads(&self, ids: &[ThreadId], change: ThreadChange) -> Result<()> {
        let change = match change {
            ThreadChange::Title(title) => ThreadChange::Title(clean_name("A title", &title)?),
            change => change,
        };
        let mut writer = match change {
            ThreadChange::Trashed(true) => self.quieten(ids).await?,
            ThreadChange::Unread(_) => self.store.write(Durability::Process).await?,
            _ => self.write().await?,
        };
        if let ThreadChange::Project(Some(project)) = &change {
            writer.project(project).await?;
        }
        for id in ids {
            match &change {
                ThreadChange::Folder(folder) => self.move_to_folder(&mut writer, id, folder.as_deref()).await?,
                change => writer.change_thread(id, change).await?,
            }
        }
        writer.commit().await?;
        self.notify_of(ids);
        Ok(())
    }

    pub(crate) fn notify_of(&self, threads: &[ThreadId]) {
        self.notify(if let [only] = threads { Notice::Thread(only.clone()) } else { Notice::Everything });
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
}
