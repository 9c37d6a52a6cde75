use bobbin_domain::{Agent, AgentId, AgentSpec, Result, RevisionId};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored};
use crate::{Reader, Writer};

impl Reader {
    /// Oldest first. If there are any, one is the default.
    pub async fn agents(&mut self) -> Result<Vec<Agent>> {
        sqlx::query(
            "SELECT agents.id, revision_id, spec,
                    agents.id = (SELECT id FROM agents ORDER BY preference DESC, id LIMIT 1) AS is_default
             FROM agents JOIN revisions ON revisions.id = revision_id ORDER BY agents.id",
        )
        .try_map(|row: SqliteRow| {
            Ok(Agent {
                id: row.id("id")?,
                revision: row.id("revision_id")?,
                is_default: row.try_get("is_default")?,
                spec: row.json("spec")?,
            })
        })
        .fetch_all(self.db())
        .await
        .stored()
    }

    /// That revision's agent as it is now, unless it was deleted.
    pub async fn latest_revision(&mut self, id: &RevisionId) -> Result<Option<AgentSpec>> {
        let query = sqlx::query(
            "SELECT spec FROM agents JOIN revisions ON revisions.id = revision_id
             WHERE agents.id = (SELECT agent_id FROM revisions WHERE id = ?)",
        );
        query.bind(id.as_str()).try_map(|row: SqliteRow| row.json("spec")).fetch_optional(self.db()).await.stored()
    }

    pub async fn revision(&mut self, id: &RevisionId) -> Result<AgentSpec> {
        let query = sqlx::query("SELECT spec FROM revisions WHERE id = ?").bind(id.as_str());
        query.try_map(|row: SqliteRow| row.json("spec")).fetch_one(self.db()).await.stored()
    }
}

impl Writer {
    /// Creates the agent, or gives it a new revision.
    pub async fn save_agent(&mut self, id: &AgentId, spec: &AgentSpec) -> Result<()> {
        sqlx::query(
            "INSERT INTO revisions VALUES (?2, ?1, ?3);
             INSERT INTO agents (id, revision_id) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET revision_id = ?2",
        )
        .bind(id.as_str())
        .bind(RevisionId::generate().as_str())
        .bind(Json(spec))
        .execute(self.db())
        .await
        .stored()?;
        self.drop_unused_revisions().await
    }

    pub async fn remove_agent(&mut self, id: &AgentId) -> Result<()> {
        sqlx::query("DELETE FROM agents WHERE id = ?").bind(id.as_str()).execute(self.db()).await.stored()?;
        self.drop_unused_revisions().await
    }

    pub async fn set_default_agent(&mut self, id: &AgentId) -> Result<()> {
        let query = sqlx::query("UPDATE agents SET preference = (SELECT max(preference) + 1 FROM agents) WHERE id = ?");
        query.bind(id.as_str()).execute(self.db()).await.map(drop).stored()
    }

    /// An agent is saved as its user types, which would otherwise leave a revision for every pause.
    pub(crate) async fn drop_unused_revisions(&mut self) -> Result<()> {
        sqlx::query(
            "DELETE FROM revisions WHERE id NOT IN (SELECT revision_id FROM agents)
             AND NOT EXISTS (SELECT 1 FROM runs WHERE revision_id = revisions.id)",
        )
        .execute(self.db())
        .await
        .map(drop)
        .stored()
    }
}
