//! Erasing is a recorded job, so that a crash in the middle leaves nothing half done.

use std::collections::HashSet;
use std::time::Duration;

use bobbin_domain::{AgentId, Error, ErrorCode, Message, MessageStatus, Result, ThreadId, Timestamp};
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
const DROP_THREAD: &str = "DELETE FROM documents WHERE holder = ?1; DELETE FROM threads WHERE id = ?1";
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
        self.note_erasure(thread.as_str()).await
    }

    pub async fn begin_erasing_note(&mut self, agent: &AgentId, number: i64) -> Result<()> {
        self.change_note(agent, number, None).await?;
        self.note_erasure(&format!("note:{agent}:{number}")).await
    }

    /// For one that an import began, and could put nothing in. No backup is touched: one may hold it whole.
    pub async fn drop_empty_thread(&mut self, thread: &ThreadId) -> Result<()> {
        sqlx::query(DROP_THREAD).bind(thread.as_str()).execute(self.db()).await.map(drop).stored()
    }

    pub(crate) async fn note_erasure(&mut self, id: &str) -> Result<()> {
        sqlx::query("INSERT OR IGNORE INTO erasures VALUES (?)").bind(id).execute(self.db()).await.map(drop).stored()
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
        self.note_erasure(message.id.as_str()).await
    }

    pub async fn begin_emptying_trash(&mut self, trashed_by: Timestamp) -> Result<()> {
        let query = sqlx::query("INSERT OR IGNORE INTO erasures SELECT id FROM threads WHERE trashed_at <= ?");
        query.bind(trashed_by.0).execute(self.db()).await.map(drop).stored()
    }
}

impl Store {
    /// Returns once no byte of what is being erased is left in the database, its log or its automatic backups.
    /// `remove_files` does the same for what lies outside.
    pub async fn finish_erasing<F: Future<Output = Result<()>>>(
        &self,
        remove_files: impl Fn(ThreadId) -> F,
    ) -> Result<()> {
        if self.erasures().await?.is_empty() {
            return Ok(());
        }
        let backups = self.backups();
        let _turn = backups.wait_for_turn().await?;
        let mut ids = self.erasures().await?;
        for thread in self.threads_to_erase().await? {
            remove_files(thread.into()).await?;
        }
        let dropped = self.erase_rows(&ids).await?;
        ids.extend(dropped);
        self.erase_in_backups(&ids).await?;
        let done = "DELETE FROM erasures WHERE id IN (SELECT value FROM json_each(?))";
        self.erase_step(done, &serde_json::json!(ids).to_string()).await.map(drop)
    }

    pub(crate) async fn erasures(&self) -> Result<Vec<String>> {
        sqlx::query_scalar("SELECT id FROM erasures").fetch_all(self.read().await?.db()).await.stored()
    }

    async fn threads_to_erase(&self) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT id FROM erasures CROSS JOIN threads USING (id)");
        query.fetch_all(self.read().await?.db()).await.stored()
    }

    /// Returns the erasures of files, to which it has added those that went with the rows.
    pub(crate) async fn erase_rows(&self, ids: &[String]) -> Result<Vec<String>> {
        let wanted: HashSet<_> = ids.iter().collect();
        for thread in self.threads_to_erase().await?.iter().filter(|thread| wanted.contains(thread)) {
            for step in BULK_STEPS {
                while self.erase_step(step, thread).await? > 0 {
                    self.give_way().await;
                }
            }
            self.erase_step(DROP_THREAD, thread).await?;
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
        let files = sqlx::query_scalar("SELECT id FROM erasures WHERE id LIKE 'file:%'")
            .fetch_all(writer.db())
            .await
            .stored()?;
        writer.commit().await?;
        self.merge_indexes().await?;
        self.empty_log().await?;
        // New rows fill the room that old ones left. Only much of it is worth a rewrite, and only if none waits.
        let worth = "SELECT freelist_count * 2 > page_count AND NOT EXISTS (SELECT 1 FROM runs WHERE live)
                     FROM pragma_freelist_count, pragma_page_count";
        let is_worth: bool = sqlx::query_scalar(worth).fetch_one(self.read().await?.db()).await.stored()?;
        if is_worth {
            let _a_full_disk_must_not_fail_the_erase = self.compact().await;
        }
        Ok(files)
    }

    /// Gives back all the space that deleted rows took. Nothing else is saved meanwhile.
    pub async fn compact(&self) -> Result<()> {
        self.merge_indexes().await?;
        // First, since the rewrite needs room on the disk, and is wasted while a reader holds on to the log.
        self.empty_log().await?;
        // The copy that a rewrite goes through is an unnamed file in the home: memory would have to hold it whole.
        let home = self.file.with_file_name("").to_string_lossy().replace('\'', "''");
        let rewrite = format!("PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '{home}'; VACUUM");
        let mut connection = self.own_connection(None).await?;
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
        let mut connection = self.own_connection(Some(Duration::from_millis(50))).await?;
        // This one holds up nobody, and leaves little for the next.
        sqlx::query("PRAGMA wal_checkpoint(PASSIVE)").execute(&mut connection).await.stored()?;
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
