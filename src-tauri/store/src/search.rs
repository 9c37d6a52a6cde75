//! Finding messages and titles.

use bobbin_domain::{BranchKey, Message, Phrase, Query, Result, Thread, ThreadId, Timestamp, words};
use serde::{Deserialize, Serialize};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;
use ts_rs::TS;

use crate::Reader;
use crate::branches::with_path;
use crate::columns::{Columns, Stored};
use crate::messages::day_key;
use crate::packed::{self, packed};
use crate::threads::{select_threads, thread};

/// The `prefix` of `message_words`.
const INDEXED_LETTERS: usize = 2;
/// Few words begin with the same so many.
const TELLING_LETTERS: usize = 5;
const FIRST_BATCH: usize = 100;
const LARGEST_BATCH: usize = 400;
/// A prefix that is rarer than one in this many is cheaper to gather.
const READ_FOR_A_HIT: usize = 50;

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct SearchFilter {
    /// An agent's name: its answers, and what the user wrote in its threads.
    pub agent: Option<String>,
    pub since: Option<Timestamp>,
    pub before: Option<Timestamp>,
}

/// Where a page of hits ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
pub struct SearchCursor {
    /// Whole words come first, and then the words that only begin so.
    among_prefixes: bool,
    key: i64,
}

pub struct Hit {
    pub thread: ThreadId,
    pub title: String,
    pub message: Message,
    /// Where the next page would begin.
    pub cursor: SearchCursor,
}

/// Folded words hold no quote, so nothing that was typed can become FTS5's syntax.
fn joined(query: &Query, with_prefixes: bool, between: &str) -> String {
    let quoted = |Phrase { words, is_prefix }: &Phrase| {
        format!("\"{}\"{}", words.join(" "), if *is_prefix && with_prefixes { "*" } else { "" })
    };
    query.phrases.iter().map(quoted).collect::<Vec<_>>().join(between)
}

pub(crate) fn any_of(query: &Query) -> String {
    joined(query, true, " OR ")
}

/// What a text's spaced words, with a space after them, have to hold.
fn needles(query: &Query) -> Vec<String> {
    let needle =
        |Phrase { words, is_prefix }: &Phrase| format!(" {}{}", words.join(" "), if *is_prefix { "" } else { " " });
    query.phrases.iter().map(needle).collect()
}

/// With its prefixes cut to the length that is indexed. Of several a long one stays, since it rules out the most.
fn widened(query: &Query) -> Query {
    let mut wider = query.clone();
    let prefixes = wider.phrases.iter_mut().filter(|phrase| phrase.is_prefix);
    let mut prefixes: Vec<_> = prefixes.filter_map(|phrase| phrase.words.last_mut()).collect();
    prefixes.sort_by_key(|word| word.len());
    if prefixes.len() > 1 && prefixes.last().is_some_and(|word| word.chars().count() >= TELLING_LETTERS) {
        prefixes.pop();
    }
    prefixes.into_iter().for_each(|word| *word = word.chars().take(INDEXED_LETTERS).collect());
    wider
}

fn hit(row: SqliteRow, among_prefixes: bool) -> sqlx::Result<Hit> {
    let cursor = SearchCursor { among_prefixes, key: row.try_get("key")? };
    let message = packed::message(row.try_get("message")?).ok_or(sqlx::Error::RowNotFound)?;
    Ok(Hit { thread: row.id("thread_id")?, title: row.try_get("title")?, message, cursor })
}

impl Reader {
    /// Newest first, so that the work is bounded by `limit`, however common the words are.
    pub async fn search(
        &mut self,
        query: &Query,
        filter: &SearchFilter,
        after: Option<SearchCursor>,
        limit: usize,
    ) -> Result<Vec<Hit>> {
        let whole = joined(query, false, " AND ");
        let (mut hits, mut below) = (Vec::new(), after.map_or(i64::MAX, |after| after.key));
        if !whole.is_empty() && after.is_none_or(|after| !after.among_prefixes) {
            hits = self.matching(&whole, filter, SearchCursor { among_prefixes: false, key: below }, limit).await?;
            below = i64::MAX;
        }
        if hits.len() == limit || !query.phrases.iter().any(|phrase| phrase.is_prefix) {
            return Ok(hits);
        }
        let begun = |query| format!("({}) NOT ({whole})", joined(query, true, " AND "));
        let mut from = SearchCursor { among_prefixes: true, key: below };
        // FTS5 streams a prefix that it has an index for, but gathers every match of a longer one first. So the newest
        // messages with the first letters are read here, for as long as enough of them match.
        let (wider, wanted) = (widened(query), needles(query));
        let (mut batch, mut read, mut found) = (FIRST_BATCH, 0, 0);
        while wider != *query && read <= found * READ_FOR_A_HIT {
            let candidates = self.matching(&begun(&wider), filter, from, batch).await?;
            let are_all = candidates.len() < batch;
            for candidate in candidates {
                from = candidate.cursor;
                let text = words::spaced(&candidate.message.searchable()) + " ";
                if wanted.iter().all(|needle| text.contains(needle)) {
                    found += 1;
                    hits.push(candidate);
                    if hits.len() == limit {
                        return Ok(hits);
                    }
                }
            }
            if are_all {
                return Ok(hits);
            }
            (read, batch) = (read + batch, (batch * 4).min(LARGEST_BATCH));
        }
        hits.extend(self.matching(&begun(query), filter, from, limit - hits.len()).await?);
        Ok(hits)
    }

    async fn matching(
        &mut self,
        expression: &str,
        filter: &SearchFilter,
        from: SearchCursor,
        limit: usize,
    ) -> Result<Vec<Hit>> {
        let (since, before) =
            (filter.since.unwrap_or(Timestamp(i64::MIN)), filter.before.unwrap_or(Timestamp(i64::MAX)));
        sqlx::query(concat!(
            "WITH named AS MATERIALIZED (
                 SELECT agent_id FROM revisions JOIN agents ON revision_id = revisions.id WHERE spec ->> 'name' = ?6
             )
             SELECT messages.key, thread_id, title, ",
            packed!("false"),
            " AS message
             FROM message_words(?1) AS found CROSS JOIN messages ON messages.key = found.rowid
             CROSS JOIN branches ON branches.key = messages.branch CROSS JOIN threads ON threads.id = thread_id
             WHERE found.rowid >= ?2 AND found.rowid < ?3 AND messages.created_at >= ?4 AND messages.created_at < ?5
               AND trashed_at IS NULL AND owner IS NULL AND status IN ('completed', 'incomplete')
               AND (?6 IS NULL OR iif(author IS NULL, recipient ->> 'agent' IN named, author ->> 'agent' = ?6
                    OR author ->> 'revision' IN (SELECT id FROM revisions WHERE agent_id IN named)))
             ORDER BY found.rowid DESC LIMIT ?7"
        ))
        .bind(expression)
        .bind(day_key(since))
        .bind(from.key.min(day_key(before.after(Timestamp::DAY)) + 1))
        .bind(since.0)
        .bind(before.0)
        .bind(&filter.agent)
        .bind(limit as i64)
        .try_map(|row| hit(row, from.among_prefixes))
        .fetch_all(self.db())
        .await
        .stored()
    }

    /// The messages that best match any of the query: those of the branch before depth `end`, and if `everywhere`,
    /// those of other threads.
    pub async fn recall(
        &mut self,
        query: &Query,
        branch: BranchKey,
        end: u32,
        everywhere: bool,
        limit: u32,
    ) -> Result<Vec<Hit>> {
        if query.phrases.is_empty() {
            return Ok(Vec::new());
        }
        sqlx::query(with_path!(
            ", best AS MATERIALIZED (
                 SELECT messages.key, thread_id, title, bm25(message_words) AS score
                 FROM message_words(?3) CROSS JOIN messages ON messages.key = message_words.rowid
                 CROSS JOIN branches ON branches.key = messages.branch CROSS JOIN threads ON threads.id = thread_id
                 WHERE status IN ('completed', 'incomplete') AND (
                     depth < min(?4, (SELECT end_depth FROM path WHERE path.key = messages.branch))
                     OR ?5 AND trashed_at IS NULL AND owner IS NULL
                        AND thread_id != (SELECT thread_id FROM branches WHERE key = ?1))
                 ORDER BY score LIMIT ?6
             )
             SELECT key, thread_id, title, ",
            packed!("false"),
            " AS message
             FROM best CROSS JOIN messages USING (key) ORDER BY score"
        ))
        .bind(branch.0)
        .bind(0)
        .bind(any_of(query))
        .bind(end)
        .bind(everywhere)
        .bind(limit)
        .try_map(|row| hit(row, false))
        .fetch_all(self.db())
        .await
        .stored()
    }

    /// Newest first.
    pub async fn search_titles(&mut self, query: &Query, filter: &SearchFilter, limit: u32) -> Result<Vec<Thread>> {
        let needles = needles(query);
        let Some(longest) = needles.iter().max_by_key(|needle| needle.len()) else { return Ok(Vec::new()) };
        sqlx::query(select_threads!(
            "instr(title_words || ' ', ?) AND trashed_at IS NULL AND owner IS NULL
             AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(title_words || ' ', value))
             AND updated_at >= coalesce(?, updated_at) AND created_at < coalesce(?, created_at + 1)
             AND (? IS NULL OR recipient ->> 'agent' IN (SELECT agent_id FROM revisions WHERE spec ->> 'name' = ?))"
        ))
        .bind(longest)
        .bind(Json(&needles))
        .bind(filter.since.map(|time| time.0))
        .bind(filter.before.map(|time| time.0))
        .bind(&filter.agent)
        .bind(&filter.agent)
        .bind(limit)
        .try_map(thread)
        .fetch_all(self.db())
        .await
        .stored()
    }
}
