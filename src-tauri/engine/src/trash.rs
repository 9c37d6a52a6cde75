use bobbin_domain::{Result, ThreadId, Timestamp, limits};
use bobbin_store::{ThreadChange, Writer};

use crate::{Engine, Notice};

impl Engine {
    /// Returns once no byte of the thread's text is left in the home.
    pub async fn erase_thread(&self, id: &ThreadId) -> Result<()> {
        let mut writer = self.quieten(id).await?;
        writer.change_thread(id, &ThreadChange::Trashed(true)).await?;
        writer.begin_erasing(id).await?;
        writer.commit().await?;
        self.notify(Notice::Thread(id.clone()));
        self.store.finish_erasing(|thread| self.home().remove_thread(thread)).await
    }

    pub async fn empty_trash(&self) -> Result<()> {
        self.erase_trashed_by(Timestamp::now()).await
    }

    /// Erases what has been in the trash for its time, and finishes erasing that a crash interrupted.
    pub async fn take_out_trash(&self) -> Result<()> {
        self.erase_trashed_by(Timestamp::now().before(limits::TRASH_LIFETIME)).await
    }

    async fn erase_trashed_by(&self, time: Timestamp) -> Result<()> {
        if !self.store.read().await?.has_work_to_erase(time).await? {
            return Ok(());
        }
        let mut writer = self.write().await?;
        writer.begin_emptying_trash(time).await?;
        writer.commit().await?;
        self.notify(Notice::Everything);
        self.store.finish_erasing(|thread| self.home().remove_thread(thread)).await
    }

    /// Stops the thread's run, and returns the write lock while it has none.
    pub(crate) async fn quieten(&self, id: &ThreadId) -> Result<Writer> {
        loop {
            let mut writer = self.write().await?;
            writer.thread(id).await?;
            let Some(run) = writer.last_run(id).await?.filter(|run| run.status.is_live()) else { return Ok(writer) };
            drop(writer);
            self.stop_and_wait(&run.id).await?;
        }
    }
}
