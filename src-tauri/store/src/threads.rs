use bobbin_domain::{ContextView, Grant, Recipient, Result, Shelf, Spend, Thread, ThreadCursor, ThreadId, Timestamp};
use serde::Deserialize;
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored, not_found};
use crate::{Reader, Writer};

macro_rules! select_threads {
    ($condition:literal) => {
        concat!(
            "SELECT *, (SELECT status FROM runs INDEXED BY runs_live WHERE thread_id = threads.id AND live) AS live
             FROM threads WHERE id NOT IN (SELECT thread_id FROM erasures) AND ",
            $condition,
            " ORDER BY updated_at DESC, id DESC LIMIT ?"
        )
    };
}

fn thread(row: SqliteRow) -> sqlx::Result<Thread> {
    Ok(Thread {
        id: row.id("id")?,
        title: row.try_get("title")?,
        // One damaged value must not hide the whole list.
        recipient: row.json("recipient").unwrap_or_default(),
        spend: row.json("spend").unwrap_or_default(),
        grants: row.json("grants").unwrap_or_default(),
        folder: row.try_get("folder")?,
        pinned: row.try_get("pinned")?,
        unread: row.try_get("unread")?,
        live: row.optional_word("live")?,
        created_at: row.time("created_at")?,
        updated_at: row.time("updated_at")?,
        trashed_at: row.optional_time("trashed_at")?,
    })
}

#[derive(Clone, Debug, PartialEq, Deserialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum ThreadChange {
    Title(String),
    Recipient(Recipient),
    Folder(Option<String>),
    Pinned(bool),
    Unread(bool),
    Trashed(bool),
}

impl Reader {
    pub async fn thread(&mut self, id: &ThreadId) -> Result<Thread> {
        let query = sqlx::query(select_threads!("id = ?")).bind(id.as_str()).bind(1);
        query.try_map(thread).fetch_optional(self.db()).await.stored()?.ok_or_else(|| not_found("thread", id))
    }

    pub async fn threads(&mut self, shelf: Shelf, after: Option<&ThreadCursor>, limit: u32) -> Result<Vec<Thread>> {
        let sql = match shelf {
            Shelf::All => select_threads!("trashed_at IS NULL AND (updated_at, id) < (?, ?)"),
            Shelf::Pinned => select_threads!("trashed_at IS NULL AND pinned AND (updated_at, id) < (?, ?)"),
            Shelf::Unpinned => select_threads!("trashed_at IS NULL AND NOT pinned AND (updated_at, id) < (?, ?)"),
            Shelf::Trash => select_threads!("trashed_at IS NOT NULL AND (updated_at, id) < (?, ?)"),
        };
        let (time, id) = after.map_or((i64::MAX, ""), |cursor| (cursor.updated_at.0, cursor.id.as_str()));
        sqlx::query(sql).bind(time).bind(id).bind(limit).try_map(thread).fetch_all(self.db()).await.stored()
    }

    pub async fn context_view(&mut self, thread: &ThreadId) -> Result<Option<ContextView>> {
        sqlx::query("SELECT context_view FROM branches WHERE key = (SELECT branch FROM threads WHERE id = ?)")
            .bind(thread.as_str())
            // It is only a note for the next prompt, which can do without.
            .map(|row: SqliteRow| row.json("context_view").ok())
            .fetch_one(self.db())
            .await
            .stored()
    }
}

impl Writer {
    pub async fn create_thread(&mut self, title: &str, recipient: &Recipient) -> Result<ThreadId> {
        let id = ThreadId::generate();
        sqlx::query(
            "INSERT INTO threads (id, title, recipient, spend, created_at, updated_at) VALUES (?1, ?2, ?3, ?4, ?5, ?5);
             INSERT INTO branches (thread_id, first_depth, end_depth) VALUES (?1, 0, 0);
             UPDATE threads SET branch = last_insert_rowid() WHERE id = ?1",
        )
        .bind(id.as_str())
        .bind(title)
        .bind(Json(recipient))
        .bind(Json(Spend::default()))
        .bind(Timestamp::now().0)
        .execute(self.db())
        .await
        .stored()?;
        Ok(id)
    }

    pub async fn change_thread(&mut self, id: &ThreadId, change: &ThreadChange) -> Result<()> {
        let query = match change {
            ThreadChange::Title(title) => sqlx::query("UPDATE threads SET title = ? WHERE id = ?").bind(title),
            ThreadChange::Recipient(to) => sqlx::query("UPDATE threads SET recipient = ? WHERE id = ?").bind(Json(to)),
            ThreadChange::Folder(folder) => sqlx::query("UPDATE threads SET folder = ? WHERE id = ?").bind(folder),
            ThreadChange::Pinned(pinned) => sqlx::query("UPDATE threads SET pinned = ? WHERE id = ?").bind(pinned),
            ThreadChange::Unread(unread) => sqlx::query("UPDATE threads SET unread = ? WHERE id = ?").bind(unread),
            ThreadChange::Trashed(trashed) => {
                sqlx::query("UPDATE threads SET trashed_at = ? WHERE id = ?").bind(trashed.then(|| Timestamp::now().0))
            }
        };
        let done = query.bind(id.as_str()).execute(self.db()).await.stored()?;
        if done.rows_affected() == 0 { Err(not_found("thread", id)) } else { Ok(()) }
    }

    pub async fn save_grants(&mut self, thread: &ThreadId, grants: &[Grant]) -> Result<()> {
        let query = sqlx::query("UPDATE threads SET grants = ? WHERE id = ?").bind(Json(grants)).bind(thread.as_str());
        query.execute(self.db()).await.map(drop).stored()
    }

    pub async fn save_context_view(&mut self, thread: &ThreadId, view: &ContextView) -> Result<()> {
        sqlx::query("UPDATE branches SET context_view = ? WHERE key = (SELECT branch FROM threads WHERE id = ?)")
            .bind(Json(view))
            .bind(thread.as_str())
            .execute(self.db())
            .await
            .map(drop)
            .stored()
    }
}
