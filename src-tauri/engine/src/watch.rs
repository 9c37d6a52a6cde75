//! Notices what other processes do, and settles what they left behind.

use std::time::Duration;

use bobbin_domain::{OwnerId, Result, Run, RunStatus, Timestamp, limits};
use bobbin_store::Stirs;
use tokio::time::Instant;

use crate::owner::Owner;
use crate::run::{Ending, Journal};
use crate::{Engine, Host, Notice};

const BUSY_POLL: Duration = Duration::from_millis(80);

/// For what changes with time alone: approvals expire, and the trash empties.
const HOUSEKEEPING: Duration = Duration::from_secs(600);
/// After the window opens, before it makes the day's backup.
const SETTLING: Duration = Duration::from_secs(30);

impl Engine {
    pub(crate) async fn start_watching(&self) -> Result<()> {
        let stirs = if self.host == Host::Window { self.store.stirs() } else { Stirs::default() };
        let version = self.store.foreign_version().await?;
        // History must open on a full disk too; the watch tries again.
        let busy = self.recover().await.unwrap_or(true);
        self.in_background(self.clone().watch(stirs, version, busy));
        if self.host == Host::Window {
            let engine = self.clone();
            self.in_background(async move {
                let mut told = None;
                loop {
                    let _tried_again_next_time = (engine.take_out_trash().await, engine.store.index_all().await);
                    tokio::time::sleep(SETTLING).await;
                    if let Err(error) = engine.back_up_if_due().await
                        && told.replace(error.code) != Some(error.code)
                    {
                        engine.home().log("backup", Some(error.code));
                        engine.notify(Notice::Trouble(error));
                    }
                    tokio::time::sleep(HOUSEKEEPING).await;
                }
            });
        }
        Ok(())
    }

    async fn watch(self, mut stirs: Stirs, mut version: i64, mut busy: bool) {
        let mut changes = self.changes.subscribe();

        let mut last_recovery = Instant::now();
        loop {
            if !busy {
                tokio::select! {
                    _ = changes.changed() => busy = true,
                    () = stirs.next(&self.store) => {}
                    () = tokio::time::sleep(HOUSEKEEPING) => {}
                }
            }
            if busy {
                tokio::time::sleep(BUSY_POLL).await;
            }
            let latest = self.store.foreign_version().await.unwrap_or(version);
            if latest != version {
                self.notify(Notice::Everything);
            }
            // A killed process writes nothing, so live runs are looked at whether or not anything changed.
            if busy || latest != version || last_recovery.elapsed() > HOUSEKEEPING {
                changes.mark_unchanged();
                busy = self.recover().await.unwrap_or(true);
                last_recovery = Instant::now();
            }
            version = latest;
        }
    }

    /// Settles what nobody is left to finish. Returns whether any process is at work.
    pub(crate) async fn recover(&self) -> Result<bool> {
        let mut reader = self.store.read().await?;
        let (runs, due) = (reader.live_runs().await?, reader.due_messages().await?);
        drop(reader);
        for run in &runs {
            if let (RunStatus::Cancelling, Some(active)) = (run.status, self.local().runs.get(&run.id)) {
                active.stop.cancel();
            }
            if self.overdue_ending(run).is_some() {
                self.settle(run).await?;
            }
        }
        for message in due.iter().filter(|message| self.has_left(&message.owner)) {
            let mut writer = self.write().await?;
            writer.pass_queue(&message.thread, Some(&message.owner), None).await?;
            writer.commit().await?;
            self.notify(Notice::Thread(message.thread.clone()));
        }
        Ok(!due.is_empty() || runs.iter().any(|run| run.status.has_owner()))
    }

    async fn settle(&self, run: &Run) -> Result<()> {
        let mut writer = self.write().await?;
        // Again under the lock: it may have ended, or been settled by another process, meanwhile.
        let run = writer.run(&run.id).await?;
        match self.overdue_ending(&run) {
            Some(ending) => Journal::silent(self, run).end_with(writer, ending).await,
            None => Ok(()),
        }
    }

    fn overdue_ending(&self, run: &Run) -> Option<Ending> {
        let orphaned = |owner: &OwnerId| {
            let local = self.local();
            // A run of our own is left behind when its end could not be saved.
            match local.owner.as_ref().is_some_and(|me| me.id == *owner) {
                true => !local.runs.contains_key(&run.id),
                false => Owner::is_gone(self.home(), owner),
            }
        };
        match run.status {
            // It ends with the run that it is part of.
            _ if run.consulted_by.is_some() => None,
            RunStatus::RequiresAction => {
                (run.changed_at().after(limits::APPROVAL_LIFETIME) < Timestamp::now()).then_some(Ending::Expired)
            }
            status if !status.is_live() || !run.owner.as_ref().is_none_or(orphaned) => None,
            RunStatus::Cancelling => Some(Ending::Cancelled),
            _ => Some(Ending::INTERRUPTED),
        }
    }

    pub(crate) fn has_left(&self, owner: &OwnerId) -> bool {
        self.local().owner.as_ref().is_none_or(|me| me.id != *owner) && Owner::is_gone(self.home(), owner)
    }
}
