use std::ops::Range;

use bobbin_domain::{
    BranchKey, CallState, Delta, Message, MessageId, MessageStatus, Part, Result, ThreadId, Timestamp, ToolCall, word,
};

use sqlx::types::Json;

use crate::branches::with_path;
use crate::columns::{Columns, Stored, not_found};
use crate::deferred::values;
use crate::packed::{self, packed};
use crate::{Reader, Writer};

const PAGE_MESSAGES: u32 = 1000;
const PAGE_BYTES: u32 = 4 << 20;

/// Native items can be far larger than the message, and only a prompt needs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Neutral,
    WithNative,
}

/// Where a message stands.
#[derive(Clone, Debug)]
pub struct Place {
    pub thread: ThreadId,
    /// The branch that has it as its own.
    pub segment: BranchKey,
    pub depth: u32,
    /// Whether its segment goes on after it.
    pub is_followed: bool,
    /// Whether it is of a consultation.
    pub is_hidden: bool,
}

/// The first key of the day that a time is in.
pub(crate) fn day_key(time: Timestamp) -> i64 {
    (time.0 / Timestamp::DAY.as_millis() as i64).clamp(0, 1 << 24) << 24
}

impl Reader {
    /// A stretch of the branch, in order. A message in progress has all that was saved of it.
    pub async fn messages(&mut self, branch: BranchKey, depths: Range<u32>, detail: Detail) -> Result<Vec<Message>> {
        // Thirty-two of the longest answers fit into one of SQLite's values.
        let rows: Vec<Vec<u8>> = sqlx::query_scalar(with_path!(
            "SELECT CAST(group_concat(",
            packed!("?4"),
            ", char(30)) AS BLOB)
             FROM path CROSS JOIN messages ON branch = path.key AND depth >= ?2 AND depth < min(?3, path.end_depth)
             GROUP BY depth / 32"
        ))
        .bind(branch.0)
        .bind(depths.start)
        .bind(depths.end)
        .bind(detail == Detail::WithNative)
        .fetch_all(self.db())
        .await
        .stored()?;
        let mut messages: Vec<_> = rows.iter().flat_map(|row| packed::messages(row)).collect();
        messages.sort_by_key(|message| message.depth);
        for message in &mut messages {
            self.fold_deltas(message).await?;
        }
        Ok(messages)
    }

    /// As [`Reader::messages`], of as long a start of `depths` as has a few megabytes. It moves `depths` on past them.
    pub async fn next_messages(
        &mut self,
        branch: BranchKey,
        depths: &mut Range<u32>,
        detail: Detail,
    ) -> Result<Vec<Message>> {
        let start = depths.start;
        let end = depths.end.min(start.saturating_add(PAGE_MESSAGES));
        let full: Option<u32> = sqlx::query_scalar(with_path!(
            "SELECT min(depth) FROM (
                 SELECT depth, sum(octet_length(parts) + coalesce(octet_length(native), 0)) OVER (ORDER BY depth) AS size
                 FROM path CROSS JOIN messages ON branch = path.key AND depth >= ?2 AND depth < min(?3, path.end_depth)
             ) WHERE size > ?4"
    ))
    .bind(branch.0)
    .bind(start)
    .bind(end)
    .bind(PAGE_BYTES)
    .fetch_one(self.db())
    .await
    .stored()?;
        depths.start = full.map_or(end, |depth| depth + 1);
        self.messages(branch, start..depths.start, detail).await
    }

    pub async fn message(&mut self, id: &MessageId) -> Result<Message> {
        let query = sqlx::query_scalar(concat!("SELECT ", packed!("true"), " FROM messages WHERE id = ?"));
        let row: Option<Vec<u8>> = query.bind(id.as_str()).fetch_optional(self.db()).await.stored()?;
        let mut message = row.and_then(|row| packed::message(&row)).ok_or_else(|| not_found("message", id))?;
        self.fold_deltas(&mut message).await?;
        Ok(message)
    }

    pub async fn place(&mut self, id: &MessageId) -> Result<Place> {
        sqlx::query_as(
            "SELECT thread_id, branch, depth, depth + 1 < end_depth, shown < 0
             FROM messages JOIN branches ON branches.key = branch WHERE id = ?",
        )
        .bind(id.as_str())
        .fetch_optional(self.db())
        .await
        .stored()?
        .map(|(thread, segment, depth, is_followed, is_hidden): (String, _, _, _, _)| Place {
            thread: thread.into(),
            segment: BranchKey(segment),
            depth,
            is_followed,
            is_hidden,
        })
        .ok_or_else(|| not_found("message", id))
    }

    pub async fn last_message(&mut self, branch: BranchKey) -> Result<Option<Message>> {
        let length = self.length(branch).await?;
        Ok(self.messages(branch, length.saturating_sub(1)..length, Detail::WithNative).await?.pop())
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
    /// Adds the message to the end of the branch, whatever its depth says, and marks the thread as changed.
    pub async fn append_message(&mut self, branch: BranchKey, message: &Message) -> Result<()> {
        self.insert_messages(branch, std::slice::from_ref(message), Some(message.created_at)).await
    }

    pub(crate) async fn insert_messages(
        &mut self,
        branch: BranchKey,
        messages: &[Message],
        changed_at: Option<Timestamp>,
    ) -> Result<()> {
        let rows: Vec<_> = (messages.iter())
            .map(|m| {
                (
                    day_key(m.created_at),
                    &m.id,
                    m.role,
                    m.status,
                    &m.run_id,
                    &m.author,
                    m.spend,
                    m.reasoning_ms,
                    m.created_at,
                    &m.parts,
                    &m.native,
                )
            })
            .collect();
        self.defer(
            "INSERT INTO messages
                 (key, branch, depth, id, role, status, run_id, author, spend, reasoning_ms, created_at, parts, native)
             SELECT new.key + coalesce(
                        (SELECT max(key) + 1 FROM messages WHERE key >= value ->> 0 AND key < (value ->> 0) + (1 << 24)),
                        value ->> 0),
                    ?1, end_depth + new.key, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5,
                    value ->> 6, value ->> 7, value ->> 8, value ->> 9, value ->> 10
             FROM branches, jsonb_each(?2) AS new WHERE branches.key = ?1;
             UPDATE threads SET updated_at = ?4
             WHERE ?4 IS NOT NULL AND id = (SELECT thread_id FROM branches WHERE key = ?1);
             UPDATE branches SET end_depth = end_depth + ?3 WHERE key = ?1",
 values![branch.0, Json(rows), messages.len() as i64, changed_at.map(|time| time.0)]).await
    }

    /// Lengthens a message in progress without rewriting it.
    pub async fn append_deltas(&mut self, message: &MessageId, batch: &[Delta]) -> Result<()> {
        self.defer("INSERT INTO deltas (message_id, batch) VALUES (?, ?)", values![message.as_str(), Json(batch)]).await
    }

    /// Stores the message whole, in place of its deltas.
    pub async fn save_message(&mut self, message: &Message) -> Result<()> {
        self.defer(
            "UPDATE messages SET status = ?2, parts = ?3, spend = ?4, reasoning_ms = ?5, native = ?6 WHERE id = ?1;
             DELETE FROM deltas WHERE message_id = ?1",
            values![
                message.id.as_str(),
                word(&message.status),
                Json(&message.parts),
                message.spend.as_ref().map(Json),
                message.reasoning_ms,
                message.native.as_ref().map(Json)
            ],
        )
        .await
    }
}
