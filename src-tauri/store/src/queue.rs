//! What the user has written but no model has been sent: drafts and queued messages.

use bobbin_domain::{MessageId, Overrides, OwnerId, QueuedMessage, Result, ThreadId};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

use crate::columns::{Columns, Stored};
use crate::deferred::values;
use crate::{Reader, Writer};

/// The message that is next in its thread, and the process that will send it.
pub struct DueMessage {
    pub id: MessageId,
    pub thread: ThreadId,
    pub owner: OwnerId,
}

impl Reader {
    pub async fn draft(&mut self, thread: Option<&ThreadId>) -> Result<String> {
        let query =
            sqlx::query_scalar("SELECT text FROM drafts WHERE thread_id IS ?").bind(thread.map(ThreadId::as_str));
        query.fetch_optional(self.db()).await.map(Option::unwrap_or_default).stored()
    }

    pub async fn queued_messages(&mut self, thread: &ThreadId) -> Result<Vec<QueuedMessage>> {
        sqlx::query(
            "SELECT id, text, overrides, owner IS NULL AS held FROM queued_messages WHERE thread_id = ? ORDER BY key",
        )
        .bind(thread.as_str())
        .try_map(|row: SqliteRow| {
            Ok(QueuedMessage {
                id: row.id("id")?,
                text: row.try_get("text")?,
                held: row.try_get("held")?,
                overrides: row.json("overrides")?,
            })
        })
        .fetch_all(self.db())
        .await
        .stored()
    }

    pub async fn due_messages(&mut self) -> Result<Vec<DueMessage>> {
        sqlx::query(
            "SELECT id, thread_id, owner, min(key) FROM queued_messages WHERE owner IS NOT NULL GROUP BY thread_id",
        )
        .try_map(|row: SqliteRow| {
            Ok(DueMessage { id: row.id("id")?, thread: row.id("thread_id")?, owner: row.id("owner")? })
        })
        .fetch_all(self.db())
        .await
        .stored()
    }
}

impl Writer {
    pub async fn save_draft(&mut self, thread: Option<&ThreadId>, text: &str) -> Result<()> {
        self.defer(
            "DELETE FROM drafts WHERE thread_id IS ?1;
             INSERT INTO drafts SELECT ?1, ?2 WHERE ?2 != '' AND (?1 IS NULL OR ?1 IN (SELECT id FROM threads))",
            values![thread.map(ThreadId::as_str), text],
        )
        .await
    }

    pub async fn enqueue(
        &mut self,
        thread: &ThreadId,
        owner: Option<&OwnerId>,
        text: &str,
        overrides: &Overrides,
    ) -> Result<MessageId> {
        let id = MessageId::generate();
        sqlx::query("INSERT INTO queued_messages (id, thread_id, owner, text, overrides) VALUES (?, ?, ?, ?, ?)")
            .bind(id.as_str())
            .bind(thread.as_str())
            .bind(owner.map(OwnerId::as_str))
            .bind(text)
            .bind(sqlx::types::Json(overrides))
            .execute(self.db())
            .await
            .stored()?;
        Ok(id)
    }

    /// Whether the message was still queued.
    pub async fn edit_queued(&mut self, id: &MessageId, text: &str) -> Result<bool> {
        let query = sqlx::query("UPDATE queued_messages SET text = ? WHERE id = ?").bind(text).bind(id.as_str());
        query.execute(self.db()).await.map(|done| done.rows_affected() > 0).stored()
    }

    /// Its text, if it was still queued.
    pub async fn dequeue(&mut self, id: &MessageId) -> Result<Option<String>> {
        let query = sqlx::query_scalar("DELETE FROM queued_messages WHERE id = ? RETURNING text").bind(id.as_str());
        query.fetch_optional(self.db()).await.stored()
    }

    /// Passes a thread's queued messages from one process to another. With none, they are held.
    pub async fn pass_queue(&mut self, thread: &ThreadId, from: Option<&OwnerId>, to: Option<&OwnerId>) -> Result<()> {
        sqlx::query("UPDATE queued_messages SET owner = ? WHERE thread_id = ? AND owner IS ?")
            .bind(to.map(OwnerId::as_str))
            .bind(thread.as_str())
            .bind(from.map(OwnerId::as_str))
            .execute(self.db())
            .await
            .map(drop)
            .stored()
    }
}
