//! The files that threads, agents and projects were given, and their text.

use std::ops::Range;

use bobbin_domain::{Attachment, Holder, Passage, Query, Reading, Result, words};
use serde::Serialize;
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::Stored;
use crate::search::any_of;
use crate::{Reader, Writer};

#[derive(Clone, Debug, Serialize, ts_rs::TS)]
#[ts(rename = "HeldFile")]
pub struct Document {
    pub attachment: Attachment,
    /// `None` until it is first needed, if it came with an import.
    pub reading: Option<Reading>,
}

pub(crate) fn attachment(row: &SqliteRow) -> sqlx::Result<Attachment> {
    let (name, file) = (row.try_get("name")?, row.try_get("hash")?);
    Ok(Attachment { name, file, media_type: row.try_get("media_type")?, bytes: row.try_get("size")? })
}

fn reading(row: &SqliteRow) -> sqlx::Result<Option<Reading>> {
    let Some(note) = row.try_get("note")? else { return Ok(None) };
    let (length, passages) = (row.try_get("length")?, row.try_get("passages")?);
    Ok(Some(Reading { note, length, passages, problem: row.try_get("problem")? }))
}

fn passage(row: &SqliteRow) -> sqlx::Result<Passage> {
    let (file, place) = (row.try_get("hash")?, row.try_get("place")?);
    Ok(Passage { file, place, label: row.try_get("label")?, text: row.try_get("text")? })
}

fn names(holders: &[Holder]) -> Json<Vec<&str>> {
    Json(holders.iter().map(Holder::as_str).collect())
}

impl Reader {
    /// Oldest first.
    pub async fn documents(&mut self, holders: &[Holder]) -> Result<Vec<Document>> {
        sqlx::query(
            "SELECT name, hash, media_type, size, note, length, passages, problem
             FROM documents JOIN files USING (hash) LEFT JOIN readings USING (hash)
             WHERE holder IN (SELECT value FROM json_each(?)) ORDER BY key",
        )
        .bind(names(holders))
        .try_map(|row| Ok(Document { attachment: attachment(&row)?, reading: reading(&row)? }))
        .fetch_all(self.db())
        .await
        .stored()
    }

    pub async fn count_documents(&mut self, holder: &Holder) -> Result<usize> {
        let query = sqlx::query_scalar("SELECT count(*) FROM documents WHERE holder = ?").bind(holder.as_str());
        query.fetch_one(self.db()).await.map(|count: u32| count as usize).stored()
    }

    pub async fn reading(&mut self, hash: &str) -> Result<Option<Reading>> {
        let query = sqlx::query("SELECT note, length, passages, problem FROM readings WHERE hash = ?").bind(hash);
        query.try_map(|row| reading(&row)).fetch_optional(self.db()).await.map(Option::flatten).stored()
    }

    /// The image as a model is to get it.
    pub async fn picture(&mut self, hash: &str) -> Result<Vec<u8>> {
        let query =
            sqlx::query_scalar("SELECT picture FROM readings WHERE hash = ? AND picture IS NOT NULL").bind(hash);
        match query.fetch_optional(self.db()).await.stored()? {
            Some(picture) => Ok(picture),
            None => self.file(hash).await,
        }
    }

    pub async fn passages(&mut self, hash: &str, places: Range<u32>) -> Result<Vec<Passage>> {
        let query = sqlx::query("SELECT * FROM passages WHERE hash = ? AND place >= ? AND place < ? ORDER BY place");
        let query = query.bind(hash).bind(places.start).bind(places.end);
        query.try_map(|row| passage(&row)).fetch_all(self.db()).await.stored()
    }

    /// The passages that best match any of the query, each with the name of its file.
    pub async fn best_passages(
        &mut self,
        holders: &[Holder],
        query: &Query,
        limit: u32,
    ) -> Result<Vec<(String, Passage)>> {
        if query.phrases.is_empty() {
            return Ok(Vec::new());
        }
        sqlx::query(
            "WITH held AS MATERIALIZED (
                 SELECT hash, min(name) AS name FROM documents WHERE holder IN (SELECT value FROM json_each(?1)) GROUP BY hash
             ), best AS MATERIALIZED (
                 SELECT rowid AS key, bm25(passage_words) AS score FROM passage_words(?2)
                 WHERE +rowid IN (SELECT key FROM held CROSS JOIN passages USING (hash)) ORDER BY score LIMIT ?3
             )
             SELECT * FROM best CROSS JOIN passages USING (key) JOIN held USING (hash) ORDER BY score",
        )
        .bind(names(holders))
        .bind(any_of(query))
        .bind(limit)
        .try_map(|row: SqliteRow| Ok((row.try_get("name")?, passage(&row)?)))
        .fetch_all(self.db())
        .await
        .stored()
    }
}

impl Writer {
    pub async fn add_document(&mut self, holder: &Holder, attachment: &Attachment) -> Result<()> {
        sqlx::query(
            "INSERT OR IGNORE INTO documents (holder, name, hash, media_type) SELECT ?, ?, hash, ? FROM files WHERE hash = ?",
        )
        .bind(holder.as_str())
        .bind(&attachment.name)
        .bind(&attachment.media_type)
        .bind(&attachment.file)
        .execute(self.db())
        .await
        .map(drop)
        .stored()
    }

    /// The one with that name, or else all. Returns whether there was any.
    pub async fn remove_documents(&mut self, holder: &Holder, name: Option<&str>) -> Result<bool> {
        let query = sqlx::query("DELETE FROM documents WHERE holder = ? AND name = coalesce(?, name)");
        query.bind(holder.as_str()).bind(name).execute(self.db()).await.map(|done| done.rows_affected() > 0).stored()
    }

    /// Some of one file's passages, in order. It does nothing if they are there, or the file is gone.
    pub async fn add_passages(&mut self, passages: &[Passage]) -> Result<()> {
        let Some(first) = passages.first() else { return Ok(()) };
        let rows: Vec<_> =
            passages.iter().map(|one| (one.place, &one.label, &one.text, words::spaced(&one.text))).collect();
        sqlx::query(
            "INSERT OR IGNORE INTO passages (hash, place, label, text)
             SELECT hash, value ->> 0, value ->> 1, value ->> 2 FROM files, jsonb_each(?2) WHERE hash = ?1;
             REPLACE INTO passage_words (rowid, words)
             SELECT passages.key, value ->> 3 FROM jsonb_each(?2) CROSS JOIN passages ON hash = ?1 AND place = value ->> 0",
        )
        .bind(&first.file)
        .bind(Json(rows))
        .execute(self.db())
        .await
        .map(drop)
        .stored()
    }

    pub async fn save_reading(&mut self, hash: &str, reading: &Reading, picture: Option<&[u8]>) -> Result<()> {
        sqlx::query("REPLACE INTO readings SELECT hash, ?, ?, ?, ?, ? FROM files WHERE hash = ?")
            .bind(&reading.note)
            .bind(reading.length as i64)
            .bind(reading.passages)
            .bind(&reading.problem)
            .bind(picture)
            .bind(hash)
            .execute(self.db())
            .await
            .map(drop)
            .stored()
    }
}
