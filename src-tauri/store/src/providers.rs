use bobbin_domain::{ModelInfo, ModelRef, Provider, ProviderId, Result};
use serde::{Deserialize, Serialize};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored};
use crate::{Reader, Writer};

/// What a service's refusals have taught about one of its models.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Learned {
    pub window: Option<u32>,
    /// The window that was claimed when `window` was learned. A new claim gets a fresh chance.
    pub claimed_window: Option<u32>,
    /// Parameters that it does not accept.
    pub omit: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownModel {
    pub listed: Option<ModelInfo>,
    pub learned: Learned,
}

fn known_model(row: &SqliteRow) -> sqlx::Result<KnownModel> {
    Ok(KnownModel { listed: row.optional_json("listed")?, learned: row.optional_json("learned")?.unwrap_or_default() })
}

impl Reader {
    pub async fn providers(&mut self) -> Result<Vec<Provider>> {
        let query = sqlx::query("SELECT config FROM providers ORDER BY id");
        query.try_map(|row: SqliteRow| row.json("config")).fetch_all(self.db()).await.stored()
    }

    pub async fn known_model(&mut self, model: &ModelRef) -> Result<KnownModel> {
        sqlx::query("SELECT listed, learned FROM models WHERE provider_id = ? AND model = ?")
            .bind(model.provider.as_str())
            .bind(&model.model)
            .try_map(|row| known_model(&row))
            .fetch_optional(self.db())
            .await
            .map(Option::unwrap_or_default)
            .stored()
    }

    /// By name.
    pub async fn known_models(&mut self, provider: &ProviderId) -> Result<Vec<(String, KnownModel)>> {
        sqlx::query("SELECT model, listed, learned FROM models WHERE provider_id = ? ORDER BY model COLLATE NOCASE")
            .bind(provider.as_str())
            .try_map(|row: SqliteRow| Ok((row.try_get("model")?, known_model(&row)?)))
            .fetch_all(self.db())
            .await
            .stored()
    }
}

impl Writer {
    pub async fn save_provider(&mut self, provider: &Provider) -> Result<()> {
        let query = sqlx::query("INSERT INTO providers VALUES (?1, ?2) ON CONFLICT DO UPDATE SET config = ?2");
        query.bind(provider.id.as_str()).bind(Json(provider)).execute(self.db()).await.map(drop).stored()
    }

    pub async fn remove_provider(&mut self, id: &ProviderId) -> Result<()> {
        sqlx::query("DELETE FROM providers WHERE id = ?").bind(id.as_str()).execute(self.db()).await.map(drop).stored()
    }

    /// Replaces the list, and keeps what was learned.
    pub async fn save_model_list(&mut self, provider: &ProviderId, models: &[ModelInfo]) -> Result<()> {
        sqlx::query(
            "DELETE FROM models WHERE provider_id = ?1 AND learned IS NULL;
             UPDATE models SET listed = NULL WHERE provider_id = ?1;
             INSERT INTO models (provider_id, model, listed) SELECT ?1, value ->> 'id', value FROM json_each(?2) WHERE true
                 ON CONFLICT DO UPDATE SET listed = excluded.listed",
        )
        .bind(provider.as_str())
        .bind(Json(models))
        .execute(self.db())
        .await
        .map(drop)
        .stored()
    }

    pub async fn save_learned(&mut self, model: &ModelRef, learned: &Learned) -> Result<()> {
        sqlx::query(
            "INSERT INTO models (provider_id, model, learned) SELECT id, ?2, ?3 FROM providers WHERE id = ?1
             ON CONFLICT DO UPDATE SET learned = ?3",
        )
        .bind(model.provider.as_str())
        .bind(&model.model)
        .bind(Json(learned))
        .execute(self.db())
        .await
        .map(drop)
        .stored()
    }

    pub async fn forget_learned(&mut self, provider: &ProviderId) -> Result<()> {
        let query = sqlx::query("UPDATE models SET learned = NULL WHERE provider_id = ?");
        query.bind(provider.as_str()).execute(self.db()).await.map(drop).stored()
    }
}
