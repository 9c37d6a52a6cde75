use std::fs::File;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bobbin_domain::Result;
use sqlx::pool::PoolConnection;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};
use sqlx::{Connection, Executor, Sqlite, SqliteConnection, SqlitePool, Transaction};

use crate::columns::Stored;
use crate::{Backups, migrate, recovery, scrub};

/// A busy writer delays; it must never fail a run. This is the longest wait that SQLite takes.
const PATIENCE: Duration = Duration::from_millis(i32::MAX as u64);

/// In KiB. Every write empties a reader's cache, and the system keeps the file's pages anyway.
const READER_CACHE: &str = "-600";

/// `SQLITE_BUSY`, and its forms for a recovery and a stale snapshot.
const BUSY: [&str; 3] = ["5", "261", "517"];

#[derive(Clone)]
pub struct Store {
    pub(crate) writer: SqlitePool,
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

/// One consistent view. Keep it no longer than a page takes: it holds back checkpoints and erasing.
pub struct Reader(Held);

enum Held {
    Reading(PoolConnection<Sqlite>),
    Writing(Transaction<'static, Sqlite>),
}

/// The write lock. Dropped without [`Writer::commit`], it changes nothing.
pub struct Writer(Reader);

pub(crate) fn is_busy(error: &sqlx::Error) -> bool {
    error.as_database_error().and_then(|error| error.code()).is_some_and(|code| BUSY.contains(&&*code))
}

async fn until_free<T, F: Future<Output = sqlx::Result<T>>>(attempt: impl Fn() -> F) -> Result<T> {
    loop {
        match attempt().await {
            Err(error) if is_busy(&error) => {}
            done => return done.stored(),
        }
    }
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
        sqlx::query("PRAGMA busy_timeout = 1").execute(&store.writer).await.stored()?;
        Ok(Self { in_use, ..store })
    }

    pub(crate) async fn connect(file: &Path) -> Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(file)
            .vfs(scrub::file_system())
            .busy_timeout(PATIENCE)
            // Fewer would have its thread wait for the reader within a page of messages.
            .row_buffer_size(512)
            // Without these two, folded deltas and sorts leave copies of text that no erase reaches.
            .pragma("secure_delete", "ON")
            .pragma("temp_store", "MEMORY");
        // Connections stay open: `data_version` only means something on one and the same connection.
        let pool = |size| {
            SqlitePoolOptions::new()
                .max_connections(size)
                .acquire_timeout(PATIENCE)
                .test_before_acquire(false)
                .idle_timeout(None)
                .max_lifetime(None)
        };
        let writing = options.clone().create_if_missing(true).pragma("max_page_count", scrub::MOST_PAGES.to_string());
        let writer = pool(1).connect_lazy_with(writing);
        if let Err(error) = migrate::bring_up_to_date(&writer, file).await {
            writer.close().await;
            return Err(error);
        }
        // A reader's transaction is begun ahead, so that nobody waits for that. It holds nothing until it first reads.
        let readers = pool(2)
            .after_connect(|reader, _| Box::pin(async { reader.execute("BEGIN").await.map(drop) }))
            .after_release(|reader, _| Box::pin(async { reader.execute("ROLLBACK; BEGIN").await.map(|_| true) }))
            .connect_lazy_with(options.pragma("query_only", "ON").pragma("cache_size", READER_CACHE));
        Ok(Self { writer, readers, file: file.into(), in_use: None })
    }

    pub async fn read(&self) -> Result<Reader> {
        self.readers.acquire().await.map(Held::Reading).map(Reader).stored()
    }

    pub async fn write(&self, durability: Durability) -> Result<Writer> {
        // A deferred transaction would fail at once if another process wrote after its first read.
        let begin = match durability {
            Durability::Process => "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
            Durability::Disk => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
        };
        until_free(|| self.writer.begin_with(begin)).await.map(|transaction| Writer(Reader(Held::Writing(transaction))))
    }

    /// Between the steps of bulk work. SQLite's lock is not fair: without a gap, another process would never get it.
    pub async fn give_way(&self) {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }

    /// Changes when, and only when, another process has written.
    pub async fn foreign_version(&self) -> Result<i64> {
        until_free(|| sqlx::query_scalar("PRAGMA data_version").fetch_one(&self.writer)).await
    }

    /// The last connection to close folds the write-ahead log into the one file.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
        if let Some(in_use) = &self.in_use {
            let _the_end_of_the_process_does_it_too = in_use.unlock();
        }
    }

    /// For work that would keep the shared connections too long.
    pub(crate) async fn own_connection(&self, patience: Option<Duration>) -> Result<SqliteConnection> {
        let options = self.writer.connect_options().as_ref().clone().busy_timeout(patience.unwrap_or(PATIENCE));
        SqliteConnection::connect_with(&options).await.stored()
    }
}

impl Reader {
    pub(crate) fn db(&mut self) -> &mut SqliteConnection {
        match &mut self.0 {
            Held::Reading(connection) => connection,
            Held::Writing(transaction) => transaction,
        }
    }
}

impl Writer {
    /// Runs `work`, and takes back only what that did if it fails.
    pub async fn apart<T>(&mut self, work: impl AsyncFnOnce(&mut Self) -> Result<T>) -> Result<Result<T>> {
        sqlx::query("SAVEPOINT apart").execute(self.db()).await.stored()?;
        let done = work(self).await;
        let ending = if done.is_ok() { "RELEASE apart" } else { "ROLLBACK TO apart; RELEASE apart" };
        match sqlx::query(ending).execute(self.db()).await.stored() {
            Ok(_) => Ok(done),
            // A full disk has ended the whole transaction.
            Err(error) => Err(done.err().unwrap_or(error)),
        }
    }

    pub async fn commit(self) -> Result<()> {
        let Held::Writing(transaction) = self.0.0 else { unreachable!("only `Store::write` makes a writer") };
        transaction.commit().await.stored()
    }
}

impl Deref for Writer {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.0
    }
}

impl DerefMut for Writer {
    fn deref_mut(&mut self) -> &mut Reader {
        &mut self.0
    }
}
