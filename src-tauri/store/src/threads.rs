use bobbin_domain::{BranchKey, OwnerId, ProjectId, RunId, words};
use bobbin_domain::{Grant, Recipient, Result, Shelf, Spend, Thread, ThreadCursor, ThreadId, Timestamp};
use serde::Deserialize;
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored, not_found};
use crate::deferred::values;
use crate::{Reader, Writer};

macro_rules! select_threads {
    ($($condition:literal),+) => { concat!(
            "SELECT *, (
                 SELECT status FROM runs INDEXED BY runs_live WHERE thread_id = threads.id AND live
                 AND consulted_by IS NULL ORDER BY status = 'requires_action' DESC
             ) AS live
             FROM threads WHERE id NOT IN (SELECT id FROM erasures) AND ",
            // Without the plus, SQLite would compile the query anew for each call.
            $($condition),+, " ORDER BY updated_at DESC, id DESC LIMIT +?"
        )
    };
}

pub(crate) use select_threads;

pub(crate) fn thread(row: SqliteRow) -> sqlx::Result<Thread> {
    Ok(Thread {
        id: row.id("id")?,
        title: row.try_get("title")?,
        // One damaged value must not hide the whole list.
        recipient: row.json("recipient").unwrap_or_default(),
        spend: row.json("spend").unwrap_or_default(),
        grants: row.json("grants").unwrap_or_default(),
        folder: row.try_get("folder")?,
        project: row.optional_id("project_id")?,
        pinned: row.try_get("pinned")?,
        archived: row.try_get("archived")?,
        temporary: row.try_get::<Option<&str>, _>("owner")?.is_some(),
        branch: BranchKey(row.try_get("branch")?),
        unread: row.try_get("unread")?,
        comparing: row.optional_id("comparing")?,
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
    Project(Option<ProjectId>),
    Pinned(bool),
    Archived(bool),
    /// Makes a temporary thread an ordinary one.
    Kept,
    Unread(bool),
    Trashed(bool),
}

impl Reader {
    pub async fn thread(&mut self, id: &ThreadId) -> Result<Thread> {
        let query = sqlx::query(select_threads!("id = ?")).bind(id.as_str()).bind(1);
        query.try_map(thread).fetch_optional(self.db()).await.stored()?.ok_or_else(|| not_found("thread", id))
    }

    pub async fn threads(&mut self, shelf: Shelf, after: Option<&ThreadCursor>, limit: u32) -> Result<Vec<Thread>> {
        macro_rules! shelf {
            ($condition:literal) => {
                sqlx::query(select_threads!($condition, " AND owner IS NULL AND (updated_at, id) < (?, ?)"))
            };
        }
        let query = match &shelf {
            Shelf::All => shelf!("trashed_at IS NULL"),
            Shelf::Pinned => shelf!("trashed_at IS NULL AND pinned AND NOT archived"),
            Shelf::Unpinned => shelf!("trashed_at IS NULL AND NOT pinned AND NOT archived"),
            Shelf::Archived => shelf!("trashed_at IS NULL AND archived"),
            Shelf::Project(id) => shelf!("project_id = ? AND trashed_at IS NULL").bind(id.as_str()),
            Shelf::Trash => shelf!("trashed_at IS NOT NULL"),
        };
        let (time, id) = after.map_or((i64::MAX, ""), |cursor| (cursor.updated_at.0, cursor.id.as_str()));
        query.bind(time).bind(id).bind(limit).try_map(thread).fetch_all(self.db()).await.stored()
    }

    /// The unpinned threads that nobody has touched since then, newest first.
    pub async fn stale_threads(&mut self, since: Timestamp) -> Result<Vec<Thread>> {
        let sql =
            select_threads!("trashed_at IS NULL AND updated_at < ? AND kept_at < ? AND NOT pinned AND owner IS NULL");
        let query = sqlx::query(sql).bind(since.0).bind(since.0).bind(-1);
        let threads = query.try_map(thread).fetch_all(self.db()).await.stored()?;
        Ok(threads.into_iter().filter(|thread| thread.live.is_none()).collect())
    }

    /// Each with the process that it ends with.
    pub async fn temporary_threads(&mut self) -> Result<Vec<(ThreadId, OwnerId)>> {
        let query = sqlx::query("SELECT id, owner FROM threads WHERE owner IS NOT NULL");
        query.try_map(|row: SqliteRow| Ok((row.id("id")?, row.id("owner")?))).fetch_all(self.db()).await.stored()
    }
}

impl Writer {
    /// Adds it with an empty branch, which it returns. With an owner it is temporary.
    pub async fn create_thread(&mut self, thread: &Thread, owner: Option<&OwnerId>) -> Result<BranchKey> {
        let branches: Vec<i64> = sqlx::query_scalar(
            "INSERT INTO threads (id, title, title_words, recipient, project_id, folder, grants, pinned, archived, owner,
                                  spend, created_at, updated_at, kept_at, trashed_at)
             VALUES (?1, ?2, ?3, ?4, (SELECT id FROM projects WHERE id = ?5), ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15);
             INSERT INTO branches (thread_id, first_depth, end_depth) VALUES (?1, 0, 0);
             UPDATE threads SET branch = last_insert_rowid() WHERE id = ?1 RETURNING branch",
    )
    .bind(thread.id.as_str())
    .bind(&thread.title)
    .bind(words::spaced(&thread.title))
    .bind(Json(&thread.recipient))
    .bind(thread.project.as_ref().map(ProjectId::as_str))
    .bind(&thread.folder)
    .bind(Json(&thread.grants))
    .bind(thread.pinned)
    .bind(thread.archived)
    .bind(owner.map(OwnerId::as_str))
    .bind(Json(thread.spend))
    .bind(thread.created_at.0)
    .bind(thread.updated_at.0)
    .bind(Timestamp::now().0)
    .bind(thread.trashed_at.map(|time| time.0))
    .fetch_all(self.db())
    .await
    .stored()?;
        Ok(BranchKey(branches[0]))
    }

    /// For a thread to which an import has added.
    pub async fn mark_merged(&mut self, id: &ThreadId, updated_at: Timestamp, spend: &Spend) -> Result<()> {
        self.defer(
            "UPDATE threads SET updated_at = max(updated_at, ?), kept_at = ?, spend = ? WHERE id = ?",
            values![updated_at.0, Timestamp::now().0, Json(spend), id.as_str()],
        )
        .await
    }

    pub async fn change_thread(&mut self, id: &ThreadId, change: &ThreadChange) -> Result<()> {
        let query = match change {
            ThreadChange::Title(title) => sqlx::query("UPDATE threads SET title = ?, title_words = ? WHERE id = ?")
                .bind(title)
                .bind(words::spaced(title)),
            ThreadChange::Recipient(to) => sqlx::query("UPDATE threads SET recipient = ? WHERE id = ?").bind(Json(to)),
            ThreadChange::Folder(folder) => sqlx::query("UPDATE threads SET folder = ? WHERE id = ?").bind(folder),
            ThreadChange::Pinned(pinned) => sqlx::query("UPDATE threads SET pinned = ? WHERE id = ?").bind(pinned),
            ThreadChange::Project(project) => sqlx::query("UPDATE threads SET project_id = ? WHERE id = ?")
                .bind(project.as_ref().map(ProjectId::as_str)),
            ThreadChange::Archived(archived) => {
                sqlx::query("UPDATE threads SET archived = ? WHERE id = ?").bind(archived)
            }
            ThreadChange::Kept => sqlx::query("UPDATE threads SET owner = NULL WHERE id = ?"),
            ThreadChange::Unread(unread) => sqlx::query("UPDATE threads SET unread = ? WHERE id = ?").bind(unread),
            ThreadChange::Trashed(trashed) => {
                let (query, now) =
                    (sqlx::query("UPDATE threads SET trashed_at = ?, kept_at = ? WHERE id = ?"), Timestamp::now().0);
                query.bind(trashed.then_some(now)).bind(now)
            }
        };
        let done = query.bind(id.as_str()).execute(self.db()).await.stored()?;
        if done.rows_affected() == 0 { Err(not_found("thread", id)) } else { Ok(()) }
    }

    pub async fn save_comparing(&mut self, thread: &ThreadId, group: Option<&RunId>) -> Result<()> {
        let query = sqlx::query("UPDATE threads SET comparing = ? WHERE id = ?").bind(group.map(RunId::as_str));
        query.bind(thread.as_str()).execute(self.db()).await.map(drop).stored()
    }

    pub async fn save_grants(&mut self, thread: &ThreadId, grants: &[Grant]) -> Result<()> {
        let query = sqlx::query("UPDATE threads SET grants = ? WHERE id = ?").bind(Json(grants)).bind(thread.as_str());
        query.execute(self.db()).await.map(drop).stored()
    }
}
