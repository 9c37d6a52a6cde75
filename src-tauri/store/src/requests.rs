//! What each model call sent. Every request repeats most of the one before, so a body is cut where its content says,
//! and a thread keeps each piece once. The list of their hashes repeats too, and is cut in the same way, until one
//! piece is left. A step names that piece, and how many lists lie between it and the body: `2:HASH`.

use bobbin_domain::{Result, StepId, ThreadId};
use fastcdc::v2020::FastCDC;
use sqlx::types::Json;

use crate::columns::Stored;
use crate::deferred::values;
use crate::{Reader, Writer};

/// The smallest, usual and largest piece.
const BODY_PIECES: (u32, u32, u32) = (512, 2048, 16_384);
const LIST_PIECES: (u32, u32, u32) = (128, 256, 1024);
const HASH_LENGTH: usize = 32;
/// Only a forged backup has a request that is deeper or longer.
const MOST_LISTS: usize = 16;
const MOST_PIECES: usize = 1 << 17;

fn hash_of(piece: &[u8]) -> String {
    blake3::hash(piece).to_hex()[..HASH_LENGTH].into()
}

impl Reader {
    /// The exact body, or nothing for a step that made no request, or whose request was dropped.
    pub async fn request(&mut self, step: &StepId) -> Result<Option<Vec<u8>>> {
        let root = self.request_root(step).await?.unwrap_or_default();
        let Some((Ok(lists @ ..=MOST_LISTS), hash)) = root.split_once(':').map(|(lists, hash)| (lists.parse(), hash))
        else {
            return Ok(None);
        };
        let mut bytes = hash.as_bytes().to_vec();
        for _ in 0..=lists {
            let hashes: Vec<_> = bytes.chunks(HASH_LENGTH).take(MOST_PIECES).map(String::from_utf8_lossy).collect();
            let pieces: Vec<Vec<u8>> = sqlx::query_scalar(
                "SELECT bytes FROM json_each(?) AS piece CROSS JOIN request_pieces ON hash = value
                     AND thread_id = (SELECT thread_id FROM steps JOIN runs ON runs.id = run_id WHERE steps.id = ?)
                 ORDER BY piece.key",
            )
            .bind(Json(&hashes))
            .bind(step.as_str())
            .fetch_all(self.db())
            .await
            .stored()?;
            if pieces.len() != bytes.len() / HASH_LENGTH {
                return Ok(None);
            }
            bytes = pieces.concat();
        }
        Ok(Some(bytes))
    }

    pub async fn request_root(&mut self, step: &StepId) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT request FROM steps WHERE id = ? AND request IS NOT NULL");
        query.bind(step.as_str()).fetch_optional(self.db()).await.stored()
    }

    /// A page of the thread's pieces, oldest first, each with the key that the next page comes after.
    pub async fn request_pieces(&mut self, thread: &ThreadId, after: i64) -> Result<Vec<(i64, Vec<u8>)>> {
        let query = sqlx::query_as(
            "SELECT key, bytes FROM request_pieces WHERE thread_id = ? AND key > ? ORDER BY key LIMIT 500",
        );
        query.bind(thread.as_str()).bind(after).fetch_all(self.db()).await.stored()
    }
}

impl Writer {
    pub async fn save_request(&mut self, thread: &ThreadId, step: &StepId, body: &[u8]) -> Result<()> {
        let (mut bytes, mut pieces, mut start, mut lists) = (body.to_vec(), Vec::new(), 0, 0);
        let root = loop {
            let (least, usual, most) = if lists == 0 { BODY_PIECES } else { LIST_PIECES };
            let mut list = String::new();
            for piece in FastCDC::new(&bytes[start..], least, usual, most) {
                let hash = hash_of(&bytes[start + piece.offset..][..piece.length]);
                list += &hash;
                pieces.push((hash, start + piece.offset + 1, piece.length));
            }
            if list.len() <= HASH_LENGTH {
                break format!("{lists}:{list}");
            }
            (start, lists) = (bytes.len(), lists + 1);
            bytes.extend(list.bytes());
        };
        self.defer(
            "INSERT OR IGNORE INTO request_pieces (thread_id, hash, bytes)
             SELECT ?1, value ->> 0, substr(?4, value ->> 1, value ->> 2) FROM json_each(?3)
             WHERE NOT EXISTS (SELECT 1 FROM request_pieces WHERE thread_id = ?1 AND hash = value ->> 0);
             UPDATE steps SET request = ?5 WHERE id = ?2",
            values![thread.as_str(), step.as_str(), Json(pieces), bytes, root],
        )
        .await
    }

    pub async fn save_request_root(&mut self, step: &StepId, root: &str) -> Result<()> {
        let query = sqlx::query("UPDATE steps SET request = ? WHERE id = ?").bind(root).bind(step.as_str());
        query.execute(self.db()).await.map(drop).stored()
    }

    pub async fn add_request_piece(&mut self, thread: &ThreadId, piece: &[u8]) -> Result<()> {
        let query = sqlx::query("INSERT OR IGNORE INTO request_pieces (thread_id, hash, bytes) VALUES (?, ?, ?)");
        query.bind(thread.as_str()).bind(hash_of(piece)).bind(piece).execute(self.db()).await.map(drop).stored()
    }

    /// Of every thread.
    pub async fn drop_requests(&mut self) -> Result<()> {
        let query =
            sqlx::query("UPDATE steps SET request = NULL WHERE request IS NOT NULL; DELETE FROM request_pieces");
        query.execute(self.db()).await.map(drop).stored()
    }
}
