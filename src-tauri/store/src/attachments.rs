//! Attachments that wait with a draft, or with a queued message.

use bobbin_domain::{Attachment, MessageId, Result, ThreadId};

use crate::columns::Stored;
use crate::documents::attachment;
use crate::{Reader, Writer};

/// What an attachment waits with: a thread's queued message, or else its draft. No thread means the next new one.
#[derive(Clone, Copy)]
pub struct Unsent<'a>(pub Option<&'a ThreadId>, pub Option<&'a MessageId>);

impl Reader {
    pub async fn attachments(&mut self, Unsent(thread, queued): Unsent<'_>) -> Result<Vec<Attachment>> {
        sqlx::query("SELECT * FROM unsent_attachments JOIN files USING (hash) WHERE thread_id IS ? AND queued_id IS ? ORDER BY key")
            .bind(thread.map(ThreadId::as_str))
            .bind(queued.map(MessageId::as_str))
            .try_map(|row| attachment(&row))
            .fetch_all(self.db())
            .await
            .stored()
    }
}

impl Writer {
    pub async fn take_attachments(&mut self, from: Unsent<'_>) -> Result<Vec<Attachment>> {
        let attachments = self.attachments(from).await?;
        sqlx::query("DELETE FROM unsent_attachments WHERE thread_id IS ? AND queued_id IS ?")
            .bind(from.0.map(ThreadId::as_str))
            .bind(from.1.map(MessageId::as_str))
            .execute(self.db())
            .await
            .stored()?;
        Ok(attachments)
    }

    pub async fn add_attachments(&mut self, Unsent(thread, queued): Unsent<'_>, added: &[Attachment]) -> Result<()> {
        for attachment in added {
            sqlx::query(
                "INSERT INTO unsent_attachments (thread_id, queued_id, name, hash, media_type) VALUES (?, ?, ?, ?, ?)",
            )
            .bind(thread.map(ThreadId::as_str))
            .bind(queued.map(MessageId::as_str))
            .bind(&attachment.name)
            .bind(&attachment.file)
            .bind(&attachment.media_type)
            .execute(self.db())
            .await
            .stored()?;
        }
        Ok(())
    }
}
