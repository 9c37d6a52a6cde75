use std::ops::Range;

use bobbin_domain::{
    CallState, Delta, Message, MessageId, MessageStatus, Part, Result, Role, ThreadId, ToolCall, word,
};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored, not_found};
use crate::{Reader, Writer};

/// Native items can be far larger than the message, and only a prompt needs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Neutral,
    WithNative,
}

/// A damaged value marks its own message, and the others load.
fn message(row: SqliteRow) -> sqlx::Result<Message> {
    Ok(Message {
        id: row.id("id")?,
        depth: row.try_get("depth")?,
        role: row.word("role").unwrap_or(Role::Assistant),
        status: row.word("status").unwrap_or(MessageStatus::Incomplete),
        parts: row.json("parts").unwrap_or_else(|_| vec![Part::Damaged]),
        author: row.optional_json("author").unwrap_or_default(),
        run_id: row.optional_id("run_id")?,
        spend: row.optional_json("spend").unwrap_or_default(),
        reasoning_ms: row.try_get("reasoning_ms")?,
        created_at: row.time("created_at")?,
        native: row.optional_json("native").unwrap_or_default(),
    })
}

impl Reader {
    /// How many messages the thread's current branch has, from the thread's start.
    pub async fn length(&mut self, thread: &ThreadId) -> Result<u32> {
        let query = sqlx::query_scalar("SELECT end_depth FROM threads JOIN branches ON key = branch WHERE id = ?");
        query.bind(thread.as_str()).fetch_optional(self.db()).await.stored()?.ok_or_else(|| not_found("thread", thread))
    }

    /// A stretch of the thread's current branch, in order. One in progress has all that was saved of it.
    pub async fn messages(&mut self, thread: &ThreadId, depths: Range<u32>, detail: Detail) -> Result<Vec<Message>> {
        let mut messages = sqlx::query(
            "WITH RECURSIVE path (key, parent, first_depth, end_depth) AS (
                 SELECT key, parent, first_depth, end_depth FROM threads JOIN branches ON key = branch WHERE id = ?1
                 UNION ALL
                 SELECT branches.key, branches.parent, branches.first_depth, min(path.first_depth, path.end_depth)
                 FROM path JOIN branches ON branches.key = path.parent WHERE path.first_depth > ?2
             )
             SELECT id, depth, role, status, run_id, author, spend, reasoning_ms, created_at, parts,
                    iif(?4, native, NULL) AS native
             FROM path CROSS JOIN messages ON branch = path.key AND depth >= ?2 AND depth < min(?3, path.end_depth)",
        )
        .bind(thread.as_str())
        .bind(depths.start)
        .bind(depths.end)
        .bind(detail == Detail::WithNative)
        .try_map(message)
        .fetch_all(self.db())
        .await
        .stored()?;
        messages.sort_by_key(|message| message.depth);
        for message in &mut messages {
            self.fold_deltas(message).await?;
        }
        Ok(messages)
    }

    pub async fn message(&mut self, id: &MessageId) -> Result<Message> {
        let query = sqlx::query("SELECT * FROM messages WHERE id = ?").bind(id.as_str()).try_map(message);
        let mut message = query.fetch_optional(self.db()).await.stored()?.ok_or_else(|| not_found("message", id))?;
        self.fold_deltas(&mut message).await?;
        Ok(message)
    }

    pub async fn last_message(&mut self, thread: &ThreadId) -> Result<Option<Message>> {
        let length = self.length(thread).await?;
        Ok(self.messages(thread, length.saturating_sub(1)..length, Detail::WithNative).await?.pop())
    }

    async fn fold_deltas(&mut self, message: &mut Message) -> Result<()> {
        let is_working = |call: &ToolCall| matches!(call.state, CallState::Dispatched { .. });
        if message.status != MessageStatus::InProgress && !message.tool_calls().any(is_working) {
            return Ok(());
        }
        let query = sqlx::query("SELECT batch FROM deltas WHERE message_id = ? ORDER BY key").bind(message.id.as_str());
        for row in query.fetch_all(self.db()).await.stored()? {
            match row.json::<Vec<Delta>>("batch") {
                Ok(batch) => batch.iter().for_each(|delta| _ = delta.apply(&mut message.parts)),
                Err(_) => message.parts.push(Part::Damaged),
            }
        }
        Ok(())
    }
}

impl Writer {
    /// Adds the message to the end of the thread's current branch, and sets its depth.
    pub async fn append_message(&mut self, thread: &ThreadId, message: &mut Message) -> Result<()> {
        let depths: Vec<u32> = sqlx::query_scalar(
            "INSERT INTO messages (id, branch, depth, role, status, run_id, author, created_at, parts)
                 SELECT ?2, key, end_depth, ?3, ?4, ?5, ?6, ?7, ?8 FROM threads JOIN branches ON key = branch WHERE id = ?1;
             UPDATE threads SET updated_at = ?7 WHERE id = ?1;
             UPDATE branches SET end_depth = end_depth + 1 WHERE key = (SELECT branch FROM threads WHERE id = ?1)
                 RETURNING end_depth - 1",
        )
        .bind(thread.as_str())
        .bind(message.id.as_str())
        .bind(word(&message.role))
        .bind(word(&message.status))
        .bind(message.run_id.as_ref().map(|id| id.as_str()))
        .bind(message.author.as_ref().map(Json))
        .bind(message.created_at.0)
        .bind(Json(&message.parts))
        .fetch_all(self.db())
        .await
        .stored()?;
        message.depth = *depths.first().ok_or_else(|| not_found("thread", thread))?;
        Ok(())
    }

    /// Lengthens a message in progress without rewriting it.
    pub async fn append_deltas(&mut self, message: &MessageId, batch: &[Delta]) -> Result<()> {
        let query = sqlx::query("INSERT INTO deltas (message_id, batch) VALUES (?, ?)");
        query.bind(message.as_str()).bind(Json(batch)).execute(self.db()).await.map(drop).stored()
    }

    /// Stores the message whole, in place of its deltas.
    pub async fn save_message(&mut self, message: &Message) -> Result<()> {
        sqlx::query(
            "UPDATE messages SET status = ?2, parts = ?3, spend = ?4, reasoning_ms = ?5, native = ?6 WHERE id = ?1;
             DELETE FROM deltas WHERE message_id = ?1",
        )
        .bind(message.id.as_str())
        .bind(word(&message.status))
        .bind(Json(&message.parts))
        .bind(message.spend.as_ref().map(Json))
        .bind(message.reasoning_ms)
        .bind(message.native.as_ref().map(Json))
        .execute(self.db())
        .await
        .map(drop)
        .stored()
    }
}
