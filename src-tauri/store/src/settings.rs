use bobbin_domain::{Result, Settings};
use sqlx::types::Json;

use crate::columns::Stored;
use crate::{Reader, Writer};

impl Reader {
    pub async fn settings(&mut self) -> Result<Settings> {
        let query = sqlx::query_scalar("SELECT json_group_object(name, json(value)) FROM settings");
        query.fetch_one(self.db()).await.map(|Json(settings)| settings).stored()
    }
}

impl Writer {
    pub async fn save_settings(&mut self, settings: &Settings) -> Result<()> {
        let query = sqlx::query("REPLACE INTO settings SELECT key, ?1 -> fullkey FROM json_each(?1)");
        query.bind(Json(settings)).execute(self.db()).await.map(drop).stored()
    }
}
