//! What takes the space in the database.

use bobbin_domain::{Result, ThreadId};

use crate::Reader;
use crate::columns::Stored;

/// In bytes.
#[derive(Debug, Default)]
pub struct Sizes {
    pub files: u64,
    pub index: u64,
    pub requests: u64,
    /// Room that deleted rows left.
    pub unused: u64,
    /// Messages, and all else.
    pub messages: u64,
}

impl Reader {
    pub async fn sizes(&mut self) -> Result<Sizes> {
        let tables: Vec<(String, u64)> = sqlx::query_as(
            "SELECT name, pgsize FROM dbstat WHERE aggregate = TRUE
             UNION ALL SELECT '', freelist_count * page_size FROM pragma_freelist_count, pragma_page_size",
        )
        .fetch_all(self.db())
        .await
        .stored()?;
        let mut sizes = Sizes::default();
        for (name, bytes) in tables {
            *match name {
                _ if name.is_empty() => &mut sizes.unused,
                _ if name.contains("_words") => &mut sizes.index,
                _ if name.contains("request") => &mut sizes.requests,
                _ if ["file", "passages", "readings"].iter().any(|word| name.contains(word)) => &mut sizes.files,
                _ => &mut sizes.messages,
            } += bytes;
        }
        Ok(sizes)
    }

    /// The bytes of each thread's messages, files and requests.
    pub async fn thread_sizes(&mut self) -> Result<Vec<(ThreadId, u64)>> {
        let sizes: Vec<(String, u64)> = sqlx::query_as(
            "SELECT thread_id, sum(size) FROM (
                 SELECT thread_id, sum(octet_length(parts) + coalesce(octet_length(native), 0)) AS size
                 FROM branches CROSS JOIN messages ON branch = branches.key GROUP BY thread_id
                 UNION ALL SELECT thread_id, size FROM file_uses JOIN files USING (hash)
                 UNION ALL SELECT thread_id, sum(length(bytes)) FROM request_pieces GROUP BY thread_id
             ) GROUP BY thread_id",
        )
        .fetch_all(self.db())
        .await
        .stored()?;
        Ok(sizes.into_iter().map(|(thread, size)| (thread.into(), size)).collect())
    }
}
