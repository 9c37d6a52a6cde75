//! Files, each kept once under the hash of its bytes, for as long as anything uses it.

use bobbin_domain::{Holder, Message, Result, ThreadId};

use crate::columns::{Stored, not_found};
use crate::{Reader, Writer};

const PIECE_BYTES: usize = 3 << 18;

impl Reader {
    pub async fn file_size(&mut self, hash: &str) -> Result<Option<u64>> {
        sqlx::query_scalar("SELECT size FROM files WHERE hash = ?").bind(hash).fetch_optional(self.db()).await.stored()
    }

    /// `None` past the last. Each but the last has a multiple of three bytes, so their Base64 can be joined.
    pub async fn file_piece(&mut self, hash: &str, place: u32) -> Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT bytes FROM file_pieces WHERE hash = ? AND place = ?");
        query.bind(hash).bind(place).fetch_optional(self.db()).await.stored()
    }

    pub async fn file(&mut self, hash: &str) -> Result<Vec<u8>> {
        let size = self.file_size(hash).await?.ok_or_else(|| not_found("file", hash))?;
        let mut bytes = Vec::with_capacity(size as usize);
        for place in 0..size.div_ceil(PIECE_BYTES as u64) {
            bytes.extend(self.file_piece(hash, place as u32).await?.ok_or_else(|| not_found("file", hash))?);
        }
        Ok(bytes)
    }
}

impl Writer {
    /// Returns their hash. Give them a use in the same transaction, or they may be dropped.
    pub async fn add_file(&mut self, bytes: &[u8]) -> Result<String> {
        let hash = blake3::hash(bytes).to_hex().to_string();
        let query = sqlx::query("INSERT OR IGNORE INTO files VALUES (?, ?)").bind(&hash).bind(bytes.len() as i64);
        if query.execute(self.db()).await.stored()?.rows_affected() > 0 {
            for (place, piece) in (0_u32..).zip(bytes.chunks(PIECE_BYTES)) {
                let query = sqlx::query("INSERT INTO file_pieces VALUES (?, ?, ?)").bind(&hash).bind(place).bind(piece);
                query.execute(self.db()).await.stored()?;
            }
        }
        Ok(hash)
    }

    /// As [`Writer::add_file`], for the thread's use.
    pub async fn save_file(&mut self, thread: &ThreadId, bytes: &[u8]) -> Result<String> {
        let hash = self.add_file(bytes).await?;
        self.use_file(thread, &hash).await.map(|()| hash)
    }

    /// Notes that the thread uses the message's files.
    /// Tools do not find the attachments of a message that a guardrail withholds.
    pub async fn hold_files(&mut self, thread: &ThreadId, message: &Message) -> Result<()> {
        for hash in message.files() {
            self.use_file(thread, &hash).await?;
        }
        for attachment in message.attachments() {
            if message.is_withheld() {
                let hiding = sqlx::query("DELETE FROM documents WHERE holder = ? AND hash = ?").bind(thread.as_str());
                hiding.bind(&attachment.file).execute(self.db()).await.stored()?;
            } else {
                self.add_document(&Holder::Thread(thread.clone()), attachment).await?;
            }
        }
        Ok(())
    }

    async fn use_file(&mut self, thread: &ThreadId, hash: &str) -> Result<()> {
        let query = sqlx::query("INSERT OR IGNORE INTO file_uses SELECT ?, hash FROM files WHERE hash = ?");
        query.bind(thread.as_str()).bind(hash).execute(self.db()).await.map(drop).stored()
    }

    /// Ends the thread's use of a file, unless one of its messages names it.
    pub(crate) async fn release_file(&mut self, thread: &ThreadId, hash: &str) -> Result<()> {
        sqlx::query(
            "DELETE FROM file_uses WHERE thread_id = ?1 AND hash = ?2 AND NOT EXISTS (
                 SELECT 1 FROM branches JOIN messages ON branch = branches.key WHERE thread_id = ?1 AND instr(parts, ?2));
             DELETE FROM documents WHERE holder = ?1 AND hash = ?2 AND changes() > 0",
        )
        .bind(thread.as_str())
        .bind(hash)
        .execute(self.db())
        .await
        .map(drop)
        .stored()
    }

    pub async fn drop_unused_files(&mut self) -> Result<()> {
        self.drop_some_unused_files(u64::MAX).await.map(drop)
    }

    /// Stops after about that many bytes, since each is overwritten under the lock. Returns whether more are left.
    pub(crate) async fn drop_some_unused_files(&mut self, mut bytes: u64) -> Result<bool> {
        let unused: Vec<(String, u64)> = sqlx::query_as(
            "SELECT hash, size FROM files WHERE hash IN (
                 SELECT hash FROM files EXCEPT SELECT hash FROM file_uses
                 EXCEPT SELECT hash FROM documents EXCEPT SELECT hash FROM unsent_attachments)",
        )
        .fetch_all(self.db())
        .await
        .stored()?;
        for (hash, size) in unused {
            if bytes == 0 {
                return Ok(true);
            }
            bytes = bytes.saturating_sub(size);
            let query = sqlx::query(
                "DELETE FROM passage_words WHERE rowid IN (SELECT key FROM passages WHERE hash = ?1);
                 DELETE FROM files WHERE hash = ?1",
            );
            query.bind(&hash).execute(self.db()).await.stored()?;
            self.note_erasure(&format!("file:{hash}")).await?;
        }
        Ok(false)
    }
}
