//! What the user is writing, and has not sent yet. Without a thread, it is the next new one's.

use bobbin_domain::{Attachment, Result, ThreadId, limits};
use bobbin_store::{Durability, Reader, Unsent};
use serde::Serialize;
use ts_rs::TS;

use crate::Engine;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "SavedDraft")]
pub struct Draft {
    pub text: String,
    /// Their names.
    pub attachments: Vec<String>,
}

impl Draft {
    pub(crate) async fn read(reader: &mut Reader, thread: Option<&ThreadId>) -> Result<Self> {
        let attachments = reader.attachments(Unsent(thread, None)).await?.into_iter().map(|attachment| attachment.name);
        Ok(Self { attachments: attachments.collect(), text: reader.draft(thread).await? })
    }
}

impl Engine {
    pub async fn draft(&self, thread: Option<&ThreadId>) -> Result<Draft> {
        Draft::read(&mut self.store.read().await?, thread).await
    }

    pub async fn save_draft(&self, thread: Option<&ThreadId>, text: &str) -> Result<()> {
        let mut writer = self.store.write(Durability::Process).await?;
        writer.save_draft(thread, text).await?;
        writer.commit().await
    }

    /// Takes the attachment of that name off the draft, and puts `added` on.
    pub async fn replace_attachment(
        &self,
        thread: Option<&ThreadId>,
        name: &str,
        added: Option<Attachment>,
    ) -> Result<Draft> {
        let mut writer = self.write().await?;
        let mut attachments = writer.take_attachments(Unsent(thread, None)).await?;
        attachments.retain(|attachment| attachment.name != name);
        attachments.extend(added);
        limits::check_attachments(&attachments)?;
        writer.add_attachments(Unsent(thread, None), &attachments).await?;
        let draft = Draft::read(&mut writer, thread).await?;
        writer.commit().await.map(|()| draft)
    }
}
