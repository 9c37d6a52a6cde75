//! Keeping the search index up with the messages.

use std::collections::{BTreeMap, HashSet};

use bobbin_domain::{Message, Result, words};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::Stored;
use crate::packed::{self, packed};
use crate::{Durability, Store};

const BATCH_MESSAGES: u32 = 2000;
const BATCH_BYTES: u32 = 1 << 20;
/// Pages of an index that one step of a merge writes.
const MERGE_PAGES: i32 = 400;

/// A message as the index is to have it.
struct Entry {
    key: i64,
    /// Its id and status, which change when it is erased.
    state: String,
    words: Option<String>,
}

impl Store {
    /// Indexes some of the messages that wait for it.
    pub async fn index_some(&self) -> Result<()> {
        self.save_entries(self.entries_after(i64::MIN).await?).await
    }

    /// The next batch is made ready while SQLite takes one in.
    pub async fn index_all(&self) -> Result<()> {
        let mut batch = self.entries_after(i64::MIN).await?;
        while let Some(last) = batch.last().map(|last| last.key) {
            let (saved, next) = tokio::join!(self.save_entries(batch), self.entries_after(last));
            batch = saved.and(next)?;
            self.give_way().await;
        }
        Ok(())
    }

    async fn entries_after(&self, key: i64) -> Result<Vec<Entry>> {
        let rows = sqlx::query(concat!(
            "WITH next AS (SELECT key, octet_length(parts) AS size FROM unindexed CROSS JOIN messages USING (key)
                           WHERE key > ? ORDER BY key LIMIT ?),
                  fitting AS (SELECT key, sum(size) OVER (ORDER BY key) - size AS before FROM next)
             SELECT key, id || status AS state, ",
            packed!("false"),
            " AS message FROM fitting CROSS JOIN messages USING (key) WHERE before < ? ORDER BY key"
        ));
        let rows = rows.bind(key).bind(BATCH_MESSAGES).bind(BATCH_BYTES).fetch_all(self.read().await?.db()).await;
        let entry = |row: SqliteRow| {
            let message = packed::message(row.try_get("message")?).filter(Message::counts);
            let words = message.map(|message| words::spaced(&message.searchable()));
            Ok(Entry { key: row.try_get("key")?, state: row.try_get("state")?, words })
        };
        rows.and_then(|rows| rows.into_iter().map(entry).collect()).stored()
    }

    async fn save_entries(&self, mut entries: Vec<Entry>) -> Result<()> {
        let Some((first, last)) = entries.first().zip(entries.last()) else { return Ok(()) };
        let mut writer = self.write(Durability::Process).await?;
        // They were read without the lock, so one may have been erased since, or indexed by another process.
        let query = sqlx::query_scalar(
            "SELECT json_group_array(id || status) FROM unindexed CROSS JOIN messages USING (key)
             WHERE key BETWEEN ? AND ?",
        );
        let Json::<HashSet<String>>(due) =
            query.bind(first.key).bind(last.key).fetch_one(writer.db()).await.stored()?;
        entries.retain(|entry| due.contains(&entry.state));
        let (with, without): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.words.is_some());
        sqlx::query(
            "DELETE FROM message_words WHERE rowid IN (SELECT value FROM json_each(?1));
             REPLACE INTO message_words (rowid, words) SELECT CAST(key AS INTEGER), value FROM json_each(?2);
             DELETE FROM unindexed WHERE key IN (SELECT value FROM json_each(?3))",
        )
        .bind(Json(without.iter().map(|entry| entry.key).collect::<Vec<_>>()))
        .bind(Json(with.iter().map(|entry| (entry.key, &entry.words)).collect::<BTreeMap<_, _>>()))
        .bind(Json(entries.iter().map(|entry| entry.key).collect::<Vec<_>>()))
        .execute(writer.db())
        .await
        .stored()?;
        writer.commit().await
    }

    /// A deleted row's words stay in an index until all of it is merged.
    pub(crate) async fn merge_indexes(&self) -> Result<()> {
        for merge in [
            "INSERT INTO message_words (message_words, rank) VALUES ('merge', ?)",
            "INSERT INTO passage_words (passage_words, rank) VALUES ('merge', ?)",
        ] {
            loop {
                let mut writer = self.write(Durability::Process).await?;
                let changes = || sqlx::query_scalar::<_, i64>("SELECT total_changes()");
                let before = changes().fetch_one(writer.db()).await.stored()?;
                sqlx::query(merge).bind(-MERGE_PAGES).execute(writer.db()).await.stored()?;
                let written = changes().fetch_one(writer.db()).await.stored()? - before;
                writer.commit().await?;
                // The command itself counts as one change.
                if written < 2 {
                    break;
                }
                self.give_way().await;
            }
        }
        Ok(())
    }
}
