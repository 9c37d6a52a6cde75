//! Waiting for a write by any process, without looking for one all the time.

use std::time::Duration;

use sqlx::Connection;
use tokio::time::{Instant, sleep, sleep_until};

use crate::Store;
use crate::connection::is_busy;

/// Where the system does not tell.
const POLL: Duration = Duration::from_millis(750);

/// Between two stirs, or an import in another process would have the window reload without pause.
const REST: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Stirs {
    watch: Option<system::Watch>,
    rested_at: Option<Instant>,
    /// Whether the last write that was told of was still under way.
    is_unfinished: bool,
}

impl Store {
    /// For a long-lived process: letting go of it takes the system some milliseconds.
    pub fn stirs(&self) -> Stirs {
        let mut log = self.file.as_os_str().to_owned();
        log.push("-wal");
        Stirs { watch: system::Watch::on(log.as_ref()), ..Stirs::default() }
    }

    /// A write is told of as it begins, and shows only once it is committed.
    async fn is_being_written(&self) -> bool {
        let Ok(mut connection) = self.writing().await else { return false };
        connection.begin_with("BEGIN IMMEDIATE").await.is_err_and(|error| is_busy(&error))
    }
}

impl Stirs {
    /// Returns when something may have been written since the last call.
    pub async fn next(&mut self, store: &Store) {
        let Some(watch) = &mut self.watch else { return sleep(POLL).await };
        if let Some(rested_at) = self.rested_at {
            sleep_until(rested_at).await;
        }
        if !self.is_unfinished && watch.next().await.is_err() {
            self.watch = None;
        }
        // Already, in case this future is dropped.
        self.is_unfinished = true;
        self.is_unfinished = store.is_being_written().await;
        self.rested_at = Some(Instant::now() + REST);
    }
}

#[cfg(target_os = "linux")]
mod system {

    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
    use tokio::io::AsyncReadExt;
    use tokio::net::unix::pipe::Receiver;

    /// The events are read as from a pipe.
    pub struct Watch(Receiver);

    impl Watch {
        /// Nothing once the user's share of watches is used up.
        pub fn on(file: &std::path::Path) -> Option<Self> {
            let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
            inotify::add_watch(&events, file, WatchFlags::MODIFY).ok()?;
            Receiver::from_owned_fd_unchecked(events).ok().map(Self)
        }

        pub async fn next(&mut self) -> std::io::Result<usize> {
            self.0.read(&mut [0; 1024]).await
        }
    }
}

/// macOS and Windows may tell of writes only when the file is closed.
#[cfg(not(target_os = "linux"))]
mod system {
    pub enum Watch {}

    impl Watch {
        pub fn on(_: &std::path::Path) -> Option<Self> {
            None
        }

        pub async fn next(&mut self) -> std::io::Result<usize> {
            match *self {}
        }
    }
}
