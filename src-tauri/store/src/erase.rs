//! Erasing is a recorded job, so that a crash in the middle leaves nothing half done.

use std::time::Duration;

use bobbin_domain::{Error, ErrorCode, Message, MessageStatus, Result, ThreadId, Timestamp};
use sqlx::Connection;

use crate::columns::Stored;
use crate::{Durability, Reader, Store, Writer};

/// Each removes about 20 ms worth of rows, after which other writers get their turn.
const BULK_STEPS: [&str; 3] = [
    "DELETE FROM message_words WHERE rowid IN (
         SELECT messages.key FROM branches JOIN messages ON branch = branches.key WHERE thread_id = ?1 LIMIT 1000);
     DELETE FROM messages WHERE key IN (
         SELECT messages.key FROM branches JOIN messages ON branch = branches.key WHERE thread_id = ?1 LIMIT 1000)",
    "DELETE FROM runs WHERE key IN (SELECT key FROM runs WHERE thread_id = ? LIMIT 500)",
    "DELETE FROM request_pieces WHERE key IN (SELECT key FROM request_pieces WHERE thread_id = ? LIMIT 1000)",
];
const STEP_BYTES: u64 = 16 << 20;
const CHECKPOINT_TRIES: u32 = 100;

impl Reader {
    pub async fn has_work_to_erase(&mut self, trashed_by: Timestamp) -> Result<bool> {
        sqlx::query_scalar(
            "SELECT EXISTS (SELECT 1 FROM erasures) OR EXISTS (SELECT 1 FROM threads WHERE trashed_at <= ?)",
        )
        .bind(trashed_by.0)
        .fetch_one(self.db())
        .await
        .stored()
    }
}

impl Writer {
    /// From here on the thread cannot be seen. [`Store::finish_erasing`] removes it.
    pub async fn begin_erasing(&mut self, thread: &ThreadId) -> Result<()> {
        let query = sqlx::query("INSERT OR IGNORE INTO erasures VALUES (?)").bind(thread.as_str());
        query.execute(self.db()).await.map(drop).stored()
    }

    /// Leaves a tombstone, and drops the summaries and the stored requests that may quote it.
    pub async fn begin_erasing_message(&mut self, thread: &ThreadId, message: Message) -> Result<()> {
        let (files, status) = (message.files(), MessageStatus::Deleted);
        let message = Message { status, parts: Vec::new(), native: None, ..message };
        self.save_message(&message).await?;
        for hash in files {
            self.release_file(thread, &hash).await?;
        }
        // A request's first piece is stored last, so none of its pieces has a higher key.
        sqlx::query(
            "DELETE FROM message_words WHERE rowid = (SELECT key FROM messages WHERE id = ?2);
             UPDATE branches SET context_view = NULL WHERE thread_id = ?1 AND context_view ->> 'start' > ?4;
             UPDATE steps SET request = NULL WHERE started_at >= ?3 AND run_id IN (SELECT id FROM runs WHERE thread_id = ?1);
             DELETE FROM request_pieces WHERE thread_id = ?1 AND key > (
                 SELECT coalesce(max(first.key), 0) FROM runs JOIN steps ON run_id = runs.id
                 JOIN request_pieces AS first ON first.thread_id = ?1 AND hash = substr(request, -32)
                 WHERE runs.thread_id = ?1)",
    )
    .bind(thread.as_str())
    .bind(message.id.as_str())
    .bind(message.created_at.0)
    .bind(message.depth).execute(self.db()).await.stored()?;
        self.begin_scrubbing().await
    }

    pub async fn begin_emptying_trash(&mut self, trashed_by: Timestamp) -> Result<()> {
        let query = sqlx::query("INSERT OR IGNORE INTO erasures SELECT id FROM threads WHERE trashed_at <= ?");
        query.bind(trashed_by.0).execute(self.db()).await.map(drop).stored()
    }
}

impl Store {
    /// Returns once no byte of any thread that is being erased is left in the database or its log.
    /// `remove_files` does the same for what lies outside.
    pub async fn finish_erasing<F: Future<Output = Result<()>>>(
        &self,
        remove_files: impl Fn(ThreadId) -> F,
    ) -> Result<()> {
        let query = sqlx::query_scalar("SELECT id FROM erasures");
        let threads: Vec<String> = query.fetch_all(&self.writer).await.stored()?;
        if threads.is_empty() {
            return Ok(());
        }
        for thread in &threads {
            remove_files(thread.clone().into()).await?;
            for step in BULK_STEPS {
                while self.erase_step(step, thread).await? > 0 {
                    self.give_way().await;
                }
            }
            self.erase_step("DELETE FROM documents WHERE holder = ?1; DELETE FROM threads WHERE id = ?1", thread)
                .await?;
        }
        let mut writer = self.write(Durability::Disk).await?;
        writer.drop_unused_revisions().await?;
        while writer.drop_some_unused_files(STEP_BYTES).await? {
            writer.commit().await?;
            self.give_way().await;
            writer = self.write(Durability::Disk).await?;
        }
        let strays = "DELETE FROM deltas WHERE message_id NOT IN (SELECT id FROM messages)";
        sqlx::query(strays).execute(writer.db()).await.stored()?;
        writer.commit().await?;
        self.compact().await?;
        let done = "DELETE FROM erasures WHERE id IN (SELECT value FROM json_each(?))";
        self.erase_step(done, &serde_json::json!(threads).to_string()).await.map(drop)
    }

    /// Gives back all the space that deleted rows took, and with it every trace of them.
    pub async fn compact(&self) -> Result<()> {
        self.merge_indexes().await?;
        // First, since the rewrite needs room on the disk, and is wasted while a reader holds on to the log.
        self.empty_log().await?;
        // `secure_delete` clears a row where it is. A row that SQLite once moved to balance its pages may also be in
        // the unused middle of the page that it came from, and only a rewrite reaches that. The copy that a rewrite
        // goes through is an unnamed file in the home, since memory would have to hold the whole database.
        let options = self.writer.connect_options().as_ref().clone();
        let home = options.get_filename().with_file_name("").to_string_lossy().replace('\'', "''");
        let rewrite = format!("PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '{home}'; VACUUM");
        let mut connection = sqlx::SqliteConnection::connect_with(&options).await.stored()?;
        sqlx::raw_sql(sqlx::AssertSqlSafe(rewrite)).execute(&mut connection).await.stored()?;
        connection.close().await.stored()?;
        self.empty_log().await
    }

    async fn erase_step(&self, sql: &'static str, parameter: &str) -> Result<u64> {
        let mut writer = self.write(Durability::Process).await?;
        let done = sqlx::query(sql).bind(parameter).execute(writer.db()).await.stored()?;

        writer.commit().await?;
        Ok(done.rows_affected())
    }

    /// On a connection of its own that gives up quickly: while it waits for a reader, nobody can write.
    async fn empty_log(&self) -> Result<()> {
        let options = self.writer.connect_options().as_ref().clone().busy_timeout(Duration::from_millis(50));
        let mut connection = sqlx::SqliteConnection::connect_with(&options).await.stored()?;
        for _ in 0..CHECKPOINT_TRIES {
            let checkpoint = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
            let busy: bool = checkpoint.fetch_one(&mut connection).await.stored()?;
            if !busy {
                return connection.close().await.stored();
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        let advice = "The thread is gone, but another program is reading the database, so its text is still on the \
                      disk. Close that program; Bobbin finishes erasing at its next start.";
        Err(Error::new(ErrorCode::Storage, advice))
    }
}
