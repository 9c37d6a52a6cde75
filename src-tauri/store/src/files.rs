use bobbin_domain::{Result, ThreadId};

use crate::columns::{Stored, not_found};
use crate::{Reader, Writer};

impl Reader {
    pub async fn file(&mut self, hash: &str) -> Result<Vec<u8>> {
        let query = sqlx::query_scalar("SELECT bytes FROM files WHERE hash = ?").bind(hash);
        query.fetch_optional(self.db()).await.stored()?.ok_or_else(|| not_found("file", hash))
    }
}

impl Writer {
    /// Keeps the bytes once, for as long as any thread uses them, and returns their hash.
    pub async fn save_file(&mut self, thread: &ThreadId, bytes: &[u8]) -> Result<String> {
        let hash = blake3::hash(bytes).to_hex().to_string();
        sqlx::query("INSERT OR IGNORE INTO files VALUES (?1, ?2); INSERT OR IGNORE INTO file_uses VALUES (?3, ?1)")
            .bind(&hash)
            .bind(bytes)
            .bind(thread.as_str())
            .execute(self.db())
            .await
            .stored()?;
        Ok(hash)
    }
}
