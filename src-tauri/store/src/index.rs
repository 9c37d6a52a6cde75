//! Keeping the search index up with the messages.

use bobbin_domain::{Result, words};
use sqlx::Row;
use sqlx::types::Json;

use crate::columns::Stored;
use crate::messages::message;
use crate::{Durability, Store};

const BATCH_MESSAGES: u32 = 1000;
const BATCH_BYTES: u32 = 1 << 20;
/// Pages of an index that one step of a merge writes.
const MERGE_PAGES: i32 = 400;

impl Store {
    /// Indexes some of the messages that wait for it. Returns whether there may be more.
    pub async fn index_some(&self) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM unindexed)");
        if !query.fetch_one(self.read().await?.db()).await.stored()? {
            return Ok(false);
        }
        let mut writer = self.write(Durability::Process).await?;
        let rows = sqlx::query(
            "WITH next AS (SELECT key, octet_length(parts) AS size FROM unindexed CROSS JOIN messages USING (key)
                           ORDER BY key LIMIT ?),
                  fitting AS (SELECT key, sum(size) OVER (ORDER BY key) - size AS before FROM next)
             SELECT key, id, depth, role, status, run_id, created_at, reasoning_ms, parts
             FROM fitting CROSS JOIN messages USING (key) WHERE before < ?",
        );
        let rows = rows.bind(BATCH_MESSAGES).bind(BATCH_BYTES).fetch_all(writer.db()).await.stored()?;
        let mut entries = Vec::new();
        for row in rows {
            let message = message(&row).stored()?;
            let words = message.counts().then(|| words::spaced(&message.searchable()));
            entries.push((row.try_get::<i64, _>("key").stored()?, words));
        }
        sqlx::query(
            "DELETE FROM message_words WHERE rowid IN (SELECT value ->> 0 FROM jsonb_each(?1) WHERE value ->> 1 IS NULL);
             REPLACE INTO message_words (rowid, words)
             SELECT value ->> 0, value ->> 1 FROM jsonb_each(?1) WHERE value ->> 1 IS NOT NULL;
             DELETE FROM unindexed WHERE key <= coalesce(?2, key)",
        )
        .bind(Json(&entries))
        .bind(entries.iter().map(|(key, _)| *key).max())
        .execute(writer.db())
        .await
        .stored()?;
        writer.commit().await.map(|()| true)
    }

    pub async fn index_all(&self) -> Result<()> {
        while self.index_some().await? {
            self.give_way().await;
        }
        Ok(())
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
