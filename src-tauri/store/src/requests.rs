//! What each model call sent. Every request repeats most of the one before, so a body is cut where its
//! content says, and a thread keeps each piece once.

use bobbin_domain::{Result, StepId, ThreadId};
use fastcdc::v2020::FastCDC;
use sqlx::types::Json;

use crate::columns::Stored;
use crate::{Reader, Writer};

const SMALLEST_PIECE: u32 = 512;
const USUAL_PIECE: u32 = 2048;
const LARGEST_PIECE: u32 = 16_384;

impl Reader {
    /// The exact body, or nothing for a step that made no request.
    pub async fn request(&mut self, step: &StepId) -> Result<Option<Vec<u8>>> {
        let pieces: Vec<Vec<u8>> = sqlx::query_scalar(
            "SELECT bytes FROM steps, json_each(request) AS piece JOIN request_pieces ON request_pieces.key = piece.value
             WHERE steps.id = ? ORDER BY piece.key",
        )
        .bind(step.as_str())
        .fetch_all(self.db())
        .await
        .stored()?;
        Ok((!pieces.is_empty()).then(|| pieces.concat()))
    }
}

impl Writer {
    pub async fn save_request(&mut self, thread: &ThreadId, step: &StepId, body: &[u8]) -> Result<()> {
        let pieces: Vec<_> = FastCDC::new(body, SMALLEST_PIECE, USUAL_PIECE, LARGEST_PIECE)
            .map(|piece| {
                let hash = blake3::hash(&body[piece.offset..][..piece.length]).to_hex();
                (hash[..32].to_owned(), piece.offset + 1, piece.length)
            })
            .collect();
        sqlx::query(
            "INSERT OR IGNORE INTO request_pieces (thread_id, hash, bytes)
                 SELECT ?1, value ->> 0, substr(?4, value ->> 1, value ->> 2) FROM json_each(?3)
                 WHERE NOT EXISTS (SELECT 1 FROM request_pieces WHERE thread_id = ?1 AND hash = value ->> 0);
             UPDATE steps SET request = (
                 SELECT json_group_array(request_pieces.key ORDER BY piece.key) FROM json_each(?3) AS piece
                 CROSS JOIN request_pieces ON thread_id = ?1 AND hash = piece.value ->> 0
             ) WHERE id = ?2",
        )
        .bind(thread.as_str())
        .bind(step.as_str())
        .bind(Json(pieces))
        .bind(body)
        .execute(self.db())
        .await
        .map(drop)
        .stored()
    }
}
