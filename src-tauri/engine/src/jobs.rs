//! Long work that tells its progress and can be cancelled: exports, imports and downloads.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use bobbin_domain::JobId;
use tokio_util::sync::CancellationToken;

use crate::{Engine, Notice};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// The engine is at work until this is dropped.
pub(crate) struct Job {
    engine: Engine,
    id: JobId,
    last_told: Mutex<Instant>,
    pub stop: CancellationToken,
}

impl Job {
    pub fn begin(engine: &Engine, id: JobId) -> Self {
        let stop = engine.closing.child_token();
        engine.local().jobs.insert(id.clone(), stop.clone());
        Self { engine: engine.clone(), id, last_told: Mutex::new(Instant::now()), stop }
    }

    /// No more often than a person can follow.
    pub fn tell(&self, notice: impl FnOnce(JobId) -> Notice) {
        if let Some(mut last) = self.last_told.lock().ok().filter(|last| last.elapsed() > PROGRESS_INTERVAL) {
            *last = Instant::now();
            self.engine.notify(notice(self.id.clone()));
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.engine.local().jobs.remove(&self.id);
    }
}

impl Engine {
    /// An export leaves no file. An import keeps what it has saved, and importing again adds the rest.
    pub fn cancel_job(&self, job: &JobId) {
        if let Some(stop) = self.local().jobs.get(job) {
            stop.cancel();
        }
    }
}
