//! Erasing reaches the automatic backups, and spares the rest of what they hold.

use std::path::Path;

use bobbin_domain::{ErrorCode, MessageId, Result};
use sqlx::types::Json;

use crate::columns::{Found, Stored};
use crate::{Durability, Store, ThreadChange};

/// What was still unsent at the time of the backup may have become what is erased now.
const BEGIN: &str = "
    INSERT OR IGNORE INTO erasures SELECT value FROM json_each(?);
    DELETE FROM notes WHERE 'note:' || agent_id || ':' || number IN erasures;
    DELETE FROM documents WHERE 'file:' || hash IN erasures AND holder NOT IN (SELECT id FROM threads);
    DELETE FROM drafts; DELETE FROM queued_messages; DELETE FROM unsent_attachments";

impl Store {
    pub(crate) async fn erase_in_backups(&self, ids: &[String]) -> Result<()> {
        // A title may have been made of the message, and has then been replaced.
        let messages: Vec<(String, String)> = sqlx::query_as(
            "SELECT messages.id, title FROM json_each(?) CROSS JOIN messages ON messages.id = value
             JOIN branches ON branches.key = messages.branch JOIN threads ON threads.id = thread_id",
        )
        .bind(Json(ids))
        .fetch_all(self.read().await?.db())
        .await
        .stored()?;
        let backups = self.backups();
        backups.remove_partial()?;
        for backup in backups.list() {
            match erase_in(&backups.file(backup.made_at), ids, &messages).await {
                Err(error) if matches!(error.code, ErrorCode::DamagedData | ErrorCode::NewerData) => {
                    backups.remove(backup.made_at)?
                }
                erased => erased?,
            }
        }
        Ok(())
    }
}

/// As a recorded job there too, so that a backup which is gone back to half way through finishes it.
async fn erase_in(file: &Path, ids: &[String], messages: &[(String, String)]) -> Result<()> {
    let backup = Store::connect(file).await?;
    let erasing = async {
        let mut writer = backup.write(Durability::Disk).await?;
        for (id, title) in messages {
            let id = MessageId::from(id.clone());
            let Some(place) = writer.place(&id).await.found()? else { continue };
            let message = writer.message(&id).await?;
            writer.begin_erasing_message(&place.thread, message).await?;
            writer.change_thread(&place.thread, &ThreadChange::Title(title.clone())).await?;
        }
        sqlx::query(BEGIN).bind(Json(ids)).execute(writer.db()).await.stored()?;
        writer.commit().await?;
        backup.erase_rows(&backup.erasures().await?).await?;
        sqlx::query("DELETE FROM erasures").execute(&mut *backup.writing().await?).await.map(drop).stored()
    };
    let erased = erasing.await;
    backup.close().await;
    erased
}
