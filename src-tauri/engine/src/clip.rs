//! What is copied of a message.

use bobbin_domain::{Error, ErrorCode, MessageId, Result};

use crate::Engine;

/// Text for the clipboard, in both of its forms.
pub struct Clip {
    pub markdown: String,
    pub html: String,
}

impl From<String> for Clip {
    fn from(markdown: String) -> Self {
        Self { html: bobbin_render::standalone(&markdown), markdown }
    }
}

impl Engine {
    pub async fn message_clip(&self, id: &MessageId) -> Result<Clip> {
        let message = self.store.read().await?.message(id).await?;
        Ok(Clip::from(message.texts().collect::<Vec<_>>().join("\n\n")))
    }

    /// `index` counts the tables in that part.
    pub async fn table_clip(&self, id: &MessageId, part: usize, index: usize) -> Result<Clip> {
        let table = bobbin_render::table_markdown(&self.part_text(id, part).await?, index);
        table.map(Clip::from).ok_or_else(|| Error::new(ErrorCode::NotFound, "That table is not in the message."))
    }
}
