use std::fs::File;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bobbin_domain::Result;

use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};
use sqlx::{Connection, Executor, SqliteConnection, SqlitePool};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::columns::Stored;
use crate::transaction::{Transaction, Turn};
use crate::{Backups, Reader, Writer, migrate, recovery, scrub};

/// A busy writer delays; it must never fail a run. This is the longest wait that SQLite takes.
const PATIENCE: Duration = Duration::from_millis(i32::MAX as u64);

/// In KiB. Every write empties a reader's cache, and the system keeps the file's pages anyway.
const READER_CACHE: &str = "-600";

/// `SQLITE_BUSY`, and its forms for a recovery and a stale snapshot.
const BUSY: [&str; 3] = ["5", "261", "517"];

#[derive(Clone)]
pub struct Store {
    /// Until it is closed. A pool would check on it after each use, and the next would wait for that.
    writer: Arc<Mutex<Option<SqliteConnection>>>,
    readers: SqlitePool,
    pub(crate) file: Arc<Path>,
    /// While any process holds it, the file is not replaced.
    in_use: Option<Arc<File>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// Survives a killed process.
    Process,
    /// Survives a power cut.
    Disk,
}

pub(crate) fn is_busy(error: &sqlx::Error) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|code| BUSY.contains(&&*code))
}

fn options(file: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(file)
        .vfs(scrub::file_system())
        .busy_timeout(PATIENCE)
        // Fewer would have its thread wait for the reader within a page of messages.
        .row_buffer_size(512)
        // Without these two, folded deltas and sorts leave copies of text that no erase reaches.
        .pragma("secure_delete", "ON")
        .pragma("temp_store", "MEMORY")
}

fn for_writing(file: &Path) -> SqliteConnectOptions {
    // Queries are compiled together with the deferred writes before them, so there are many.
    options(file)
        .statement_cache_capacity(200)
        .create_if_missing(true)
        .pragma("max_page_count", scrub::MOST_PAGES.to_string())
}

impl Store {
    pub async fn open(file: &Path) -> Result<Self> {
        let in_use = recovery::mark_in_use(file).map(Arc::new);
        // SQLite would take it for a new one.
        if !file.metadata().is_ok_and(|file| file.len() > 0) && !Backups::of(file).list().is_empty() {
            return Err(recovery::damaged().with_detail("The file is missing or empty."));
        }
        let store = Self::connect(file).await?;
        // Left to wait by itself, SQLite soon looks only every 100 ms, and misses the gaps that bulk work leaves.
        store.writing().await?.execute("PRAGMA busy_timeout = 1").await.stored()?;
        Ok(Self { in_use, ..store })
    }

    pub(crate) async fn connect(file: &Path) -> Result<Self> {
        let mut writer = SqliteConnection::connect_with(&for_writing(file)).await.stored()?;
        if let Err(error) = migrate::bring_up_to_date(&mut writer, file).await {
            let _the_first_error_says_more = writer.close().await;
            return Err(error);
        }
        // A reader's transaction is begun ahead, so that nobody waits for that. It holds nothing until it first reads.
        let readers = SqlitePoolOptions::new()
            .max_connections(2)
            .acquire_timeout(PATIENCE)
            .test_before_acquire(false)
            .idle_timeout(None)
            .max_lifetime(None)
            .after_connect(|reader, _| Box::pin(async { reader.execute("BEGIN").await.map(drop) }))
            .after_release(|reader, _| Box::pin(async { reader.execute("ROLLBACK; BEGIN").await.map(|_| true) }))
            .connect_lazy_with(options(file).pragma("query_only", "ON").pragma("cache_size", READER_CACHE));
        let writer = Arc::new(Mutex::new(Some(writer)));
        Ok(Self { writer, readers, file: file.into(), in_use: None })
    }

    pub async fn read(&self) -> Result<Reader> {
        self.readers.acquire().await.map(Reader::new).stored()
    }

    /// Takes the write lock.
    pub async fn write(&self, durability: Durability) -> Result<Writer> {
        let mut transaction = Transaction::new(self.writing().await?, durability);
        transaction.flush().await.map(|()| Writer::new(transaction))
    }

    /// As [`Store::write`], for work on nothing but the database: other processes are kept out only from its first query.
    pub async fn write_lazily(&self, durability: Durability) -> Result<Writer> {
        Ok(Writer::new(Transaction::new(self.writing().await?, durability)))
    }

    /// The connection that writes, outside any transaction.
    pub(crate) async fn writing(&self) -> Result<Turn> {
        let turn = OwnedMutexGuard::try_map(self.writer.clone().lock_owned().await, Option::as_mut);
        turn.map_err(|_| sqlx::Error::PoolClosed).stored()
    }

    /// Between the steps of bulk work. SQLite's lock is not fair: without a gap, another process would never get it.
    pub async fn give_way(&self) {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }

    /// Changes when, and only when, another process has written.
    pub async fn foreign_version(&self) -> Result<i64> {
        loop {
            match sqlx::query_scalar("PRAGMA data_version").fetch_one(&mut *self.writing().await?).await {
                Err(error) if is_busy(&error) => {}
                version => return version.stored(),
            }
        }
    }

    /// The last connection to close folds the write-ahead log into the one file.
    pub async fn close(&self) {
        self.readers.close().await;
        if let Some(writer) = self.writer.lock().await.take() {
            let _all_is_in_the_log = writer.close().await;
        }
        if let Some(in_use) = &self.in_use {
            let _the_end_of_the_process_does_it_too = in_use.unlock();
        }
    }

    /// For work that would keep the shared connections too long.
    pub(crate) async fn own_connection(&self, patience: Option<Duration>) -> Result<SqliteConnection> {
        let options = for_writing(&self.file).busy_timeout(patience.unwrap_or(PATIENCE));
        SqliteConnection::connect_with(&options).await.stored()
    }
}
