//! The ways in which threads go: the trash, retention, being temporary, and erasing.

use bobbin_domain::{Result, Thread, ThreadId, Timestamp, limits};
use bobbin_store::{ThreadChange, Writer};

use crate::{Engine, Notice};

impl Engine {
    /// Returns once no byte of the threads' text is left in the home.
    pub async fn erase_threads(&self, ids: &[ThreadId]) -> Result<()> {
        let mut writer = self.quieten(ids).await?;
        for id in ids {
            writer.change_thread(id, &ThreadChange::Trashed(true)).await?;
            writer.begin_erasing(id).await?;
        }
        writer.commit().await?;
        self.notify_of(ids);
        self.finish_erasing().await
    }

    pub async fn empty_trash(&self) -> Result<()> {
        self.erase_trashed_by(Timestamp::now()).await
    }

    /// Does what time alone calls for, and finishes what a crash interrupted.
    pub async fn take_out_trash(&self) -> Result<()> {
        self.apply_retention().await?;
        let temporary = self.store.read().await?.temporary_threads().await?;
        let orphans: Vec<_> =
            temporary.into_iter().filter(|(_, owner)| self.has_left(owner)).map(|(id, _)| id).collect();
        if !orphans.is_empty() {
            self.erase_threads(&orphans).await?;
        }
        self.erase_trashed_by(Timestamp::now().before(limits::TRASH_LIFETIME)).await
    }

    /// What keeping threads for that many days would move to the trash now.
    pub async fn stale_threads(&self, days: u32) -> Result<Vec<Thread>> {
        self.store.read().await?.stale_threads(Timestamp::now().before(Timestamp::DAY * days)).await
    }

    pub(crate) async fn apply_retention(&self) -> Result<()> {
        let Some(days) = self.settings().await?.retention_days else { return Ok(()) };
        if self.stale_threads(days).await?.is_empty() {
            return Ok(());
        }
        // Again under the lock: one may have been written in meanwhile.
        let mut writer = self.write().await?;
        for thread in writer.stale_threads(Timestamp::now().before(Timestamp::DAY * days)).await? {
            writer.change_thread(&thread.id, &ThreadChange::Trashed(true)).await?;
        }
        writer.commit().await.map(|()| self.notify(Notice::Everything))
    }

    pub(crate) async fn erase_own_temporary_threads(&self) -> Result<()> {
        let Some(me) = self.local().owner.as_ref().map(|owner| owner.id.clone()) else { return Ok(()) };
        let temporary = self.store.read().await?.temporary_threads().await?;
        let own: Vec<_> = temporary.into_iter().filter(|(_, owner)| *owner == me).map(|(id, _)| id).collect();
        if own.is_empty() { Ok(()) } else { self.erase_threads(&own).await }
    }

    async fn erase_trashed_by(&self, time: Timestamp) -> Result<()> {
        if !self.store.read().await?.has_work_to_erase(time).await? {
            return Ok(());
        }
        let mut writer = self.write().await?;
        writer.begin_emptying_trash(time).await?;
        writer.commit().await?;
        self.notify(Notice::Everything);
        self.finish_erasing().await
    }

    pub(crate) async fn finish_erasing(&self) -> Result<()> {
        self.store.finish_erasing(|thread| self.home().remove(self.home().thread(&thread))).await
    }

    /// Stops the threads' runs, and returns the write lock while they have none.
    pub(crate) async fn quieten(&self, ids: &[ThreadId]) -> Result<Writer> {
        loop {
            let mut writer = self.write().await?;
            let Some(run) = writer.live_runs().await?.into_iter().find(|run| ids.contains(&run.thread_id)) else {
                return Ok(writer);
            };
            drop(writer);
            self.stop_and_wait(&run.id).await?;
        }
    }
}
