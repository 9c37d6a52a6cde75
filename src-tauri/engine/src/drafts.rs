//! What the user is writing, and has not sent yet. Without a thread, it is the next new one's.

use bobbin_domain::{Attachment, Result, ThreadId, limits, name_apart};
use bobbin_store::{Durability, Reader, Unsent, Writer};
use serde::Serialize;
use ts_rs::TS;

use crate::files::check_stored;
use crate::{Engine, Upload};

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "SavedDraft")]
pub struct Draft {
    pub text: String,
    pub attachments: Vec<Attachment>,
}

impl Draft {
    async fn save(mut writer: Writer, thread: Option<&ThreadId>, attachments: &[Attachment]) -> Result<Self> {
        writer.add_attachments(Unsent(thread, None), attachments).await?;
        let draft = Self::read(&mut writer, thread).await?;
        writer.commit().await.map(|()| draft)
    }

    pub(crate) async fn read(reader: &mut Reader, thread: Option<&ThreadId>) -> Result<Self> {
        Ok(Self { attachments: reader.attachments(Unsent(thread, None)).await?, text: reader.draft(thread).await? })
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

    pub async fn attach(&self, thread: Option<&ThreadId>, upload: Upload) -> Result<Draft> {
        let mut added = [self.take_file(upload).await?];
        let mut writer = self.write().await?;
        check_stored(&mut writer, &added).await?;
        let mut attachments = writer.take_attachments(Unsent(thread, None)).await?;
        name_apart(&mut added, attachments.clone());
        attachments.retain(|attachment| *attachment != added[0]);
        attachments.extend(added);
        limits::check_attachments(&attachments)?;
        Draft::save(writer, thread, &attachments).await
    }

    pub async fn detach(&self, thread: Option<&ThreadId>, name: &str) -> Result<Draft> {
        let mut writer = self.write().await?;
        let mut attachments = writer.take_attachments(Unsent(thread, None)).await?;
        attachments.retain(|attachment| attachment.name != name);
        let draft = Draft::save(writer, thread, &attachments).await?;
        self.drop_unused_files().await.map(|()| draft)
    }
}
