//! A thread's tree of messages, as segments.

use std::ops::Range;

use bobbin_domain::{BranchKey, ContextView, Fork, MessageId, Result, ThreadId};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored, not_found};
use crate::deferred::values;
use crate::{Reader, Writer};

/// The segments of branch `?1` that reach depth `?2`, each with the depth at which the path leaves it.
macro_rules! with_path {
    ($($query:expr),+) => {
        concat!(
            "WITH RECURSIVE path (key, parent, first_depth, end_depth, own_end) AS (
                 SELECT key, parent, first_depth, end_depth, end_depth FROM branches WHERE key = ?1
                 UNION ALL
                 SELECT branches.key, branches.parent, branches.first_depth, path.first_depth, branches.end_depth
                 FROM path JOIN branches ON branches.key = path.parent WHERE path.first_depth > ?2
             ) ",
            $($query),+
        )
    };
}
pub(crate) use with_path;

/// A segment that has messages of its own.
pub struct Branch {
    pub key: BranchKey,
    /// The message before its first.
    pub after: Option<MessageId>,
    pub last: MessageId,
    pub depths: Range<u32>,
    pub shown: i64,
    pub context: Option<ContextView>,
}

/// The ways in which a thread goes on at one depth, oldest first.
struct Ways {
    depth: u32,
    all: Vec<i64>,
    taken: i64,
}

impl Reader {
    /// How many messages the branch has, from the thread's start.
    pub async fn length(&mut self, branch: BranchKey) -> Result<u32> {
        let query = sqlx::query_scalar("SELECT end_depth FROM branches WHERE key = ?").bind(branch.0);
        query.fetch_optional(self.db()).await.stored()?.ok_or_else(|| not_found("branch", branch.0))
    }

    /// Where it parts from the branch that it forks from.
    pub async fn first_depth(&mut self, branch: BranchKey) -> Result<u32> {
        sqlx::query_scalar("SELECT first_depth FROM branches WHERE key = ?")
            .bind(branch.0)
            .fetch_one(self.db())
            .await
            .stored()
    }

    /// In all their branches.
    pub async fn count_messages(&mut self, threads: &[ThreadId]) -> Result<u64> {
        sqlx::query_scalar(
            "SELECT coalesce(sum(end_depth - first_depth), 0) FROM json_each(?) CROSS JOIN branches ON thread_id = value",
    )
    .bind(Json(threads))
    .fetch_one(self.db())
    .await
    .stored()
    }

    /// Each after the one that it forks from.
    pub async fn branches(&mut self, thread: &ThreadId) -> Result<Vec<Branch>> {
        sqlx::query(
            "SELECT *, (SELECT id FROM messages WHERE branch = parent AND depth = first_depth - 1) AS after,
                    (SELECT id FROM messages WHERE branch = branches.key AND depth = end_depth - 1) AS last
             FROM branches WHERE thread_id = ? AND end_depth > first_depth ORDER BY key",
        )
        .bind(thread.as_str())
        .try_map(|row: SqliteRow| {
            Ok(Branch {
                key: BranchKey(row.try_get("key")?),
                after: row.optional_id("after")?,
                last: row.id("last")?,
                depths: row.try_get("first_depth")?..row.try_get("end_depth")?,
                shown: row.try_get("shown")?,
                context: row.json("context_view").ok(),
            })
        })
        .fetch_all(self.db())
        .await
        .stored()
    }

    pub async fn forks(&mut self, branch: BranchKey, depths: Range<u32>) -> Result<Vec<Fork>> {
        let fork = |ways: Ways| {
            let index = ways.all.iter().position(|way| *way == ways.taken)?;
            Some(Fork { depth: ways.depth, index, count: ways.all.len() }).filter(|fork| fork.count > 1)
        };
        Ok(self.ways(branch, depths).await?.into_iter().filter_map(fork).collect())
    }

    /// A branch without messages counts only while it is on show.
    async fn ways(&mut self, branch: BranchKey, depths: Range<u32>) -> Result<Vec<Ways>> {
        let path: Vec<(i64, u32, u32, u32)> =
            sqlx::query_as(with_path!("SELECT key, first_depth, end_depth, own_end FROM path"))
                .bind(branch.0)
                .bind(depths.start.saturating_sub(1))
                .fetch_all(self.db())
                .await
                .stored()?;
        let forks: Vec<(i64, Option<i64>, u32)> = sqlx::query_as(
            "SELECT key, parent, first_depth FROM branches
             WHERE thread_id = (SELECT thread_id FROM branches WHERE key = ?1) AND first_depth >= ?2 AND first_depth < ?3
               AND (end_depth > first_depth OR key = ?1) AND shown >= 0
             ORDER BY first_depth, key",
        )
        .bind(branch.0)
        .bind(depths.start)
        .bind(depths.end)
        .fetch_all(self.db())
        .await
        .stored()?;
        let holding = |depth: u32| path.iter().find(|(_, first, end, _)| (*first..*end).contains(&depth));
        let ways = forks.chunk_by(|one, other| one.2 == other.2).map(|here| {
            let depth = here[0].2;
            let stem = depth.checked_sub(1).and_then(holding);
            let own = stem.filter(|(.., own_end)| *own_end > depth).map(|stem| stem.0);
            let others = here.iter().filter(|(_, parent, _)| *parent == stem.map(|stem| stem.0)).map(|fork| fork.0);
            Ways {
                depth,
                all: own.into_iter().chain(others).collect(),
                taken: holding(depth).map_or(branch.0, |s| s.0),
            }
        });
        Ok(ways.collect())
    }

    /// The segment that holds the message at that depth of the branch.
    pub async fn segment_at(&mut self, branch: BranchKey, depth: u32) -> Result<Option<BranchKey>> {
        let query = sqlx::query_scalar(with_path!("SELECT key FROM path WHERE first_depth <= ?2 AND ?2 < end_depth"));
        Ok(query.bind(branch.0).bind(depth).fetch_optional(self.db()).await.stored()?.map(BranchKey))
    }

    /// The segment of the way with that index at a fork.
    pub async fn way(&mut self, branch: BranchKey, depth: u32, index: usize) -> Result<Option<BranchKey>> {
        let ways = self.ways(branch, depth..depth.saturating_add(1)).await?.pop();
        Ok(ways.and_then(|ways| ways.all.get(index).copied()).map(BranchKey))
    }

    /// Of the branches through the segment's message at that depth, the one that was on show last.
    pub async fn latest_through(&mut self, segment: BranchKey, depth: u32) -> Result<BranchKey> {
        sqlx::query_scalar(
            "WITH RECURSIVE below (key, shown) AS (
                 SELECT key, shown FROM branches WHERE key = ?1
                 UNION ALL
                 SELECT branches.key, branches.shown FROM below JOIN branches ON parent = below.key
                 WHERE first_depth > ?2 AND end_depth > first_depth
             )
             SELECT key FROM below ORDER BY shown DESC, key DESC LIMIT 1",
        )
        .bind(segment.0)
        .bind(depth)
        .fetch_one(self.db())
        .await
        .map(BranchKey)
        .stored()
    }

    pub async fn context_view(&mut self, branch: BranchKey) -> Result<Option<ContextView>> {
        Ok(self.length_and_view(branch).await?.1)
    }

    pub async fn length_and_view(&mut self, branch: BranchKey) -> Result<(u32, Option<ContextView>)> {
        sqlx::query("SELECT end_depth, context_view FROM branches WHERE key = ?")
            .bind(branch.0)
            // It is only a note for the next prompt, which can do without.
            .try_map(|row: SqliteRow| Ok((row.try_get("end_depth")?, row.json("context_view").ok())))
            .fetch_one(self.db())
            .await
            .stored()
    }
}

impl Writer {
    /// A new branch that shares the first `depth` messages of `from`, and what was summarised of them.
    pub async fn fork(&mut self, from: BranchKey, depth: u32) -> Result<BranchKey> {
        let stem = match depth.checked_sub(1) {
            Some(before) => self.segment_at(from, before).await?,
            None => None,
        };
        sqlx::query_scalar(
            "INSERT INTO branches (thread_id, parent, first_depth, end_depth, context_view)
             SELECT thread_id, ?2, ?3, ?3, iif(json_valid(context_view) AND context_view ->> 'start' < ?3, context_view)
             FROM branches WHERE key = ?1 RETURNING key",
        )
        .bind(from.0)
        .bind(stem.map(|stem| stem.0))
        .bind(depth)
        .fetch_one(self.db())
        .await
        .map(BranchKey)
        .stored()
    }

    /// One that begins anew, and is never on show.
    pub async fn hidden_branch(&mut self, thread: &ThreadId) -> Result<BranchKey> {
        let query = sqlx::query("INSERT INTO branches (thread_id, first_depth, end_depth, shown) VALUES (?, 0, 0, -1)");
        Ok(BranchKey(query.bind(thread.as_str()).execute(self.db()).await.stored()?.last_insert_rowid()))
    }

    pub async fn show_branch(&mut self, branch: BranchKey) -> Result<()> {
        self.defer("UPDATE threads SET branch = ?1, comparing = NULL WHERE id = (SELECT thread_id FROM branches WHERE key = ?1);
             UPDATE branches SET shown = max(shown, coalesce(
                 (SELECT max(shown) + 1 FROM branches AS other WHERE other.thread_id = branches.thread_id AND key != ?1), 0
             )) WHERE key = ?1", values![branch.0]).await
    }

    pub async fn save_context_view(&mut self, branch: BranchKey, view: &ContextView) -> Result<()> {
        self.defer("UPDATE branches SET context_view = ? WHERE key = ?", values![Json(view), branch.0]).await
    }
}
