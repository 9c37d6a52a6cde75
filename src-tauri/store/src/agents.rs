use bobbin_domain::{Agent, AgentId, AgentSpec, Holder, Result, RevisionId};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored};
use crate::{Reader, Writer};

impl Reader {
    /// Oldest first. If there are any, one is the default.
    pub async fn agents(&mut self) -> Result<Vec<Agent>> {
        self.agents_with(None).await
    }

    /// Unless it was deleted.
    pub async fn agent(&mut self, id: &AgentId) -> Result<Option<Agent>> {
        Ok(self.agents_with(Some(id)).await?.pop())
    }

    async fn agents_with(&mut self, id: Option<&AgentId>) -> Result<Vec<Agent>> {
        sqlx::query(
            "SELECT agents.id, revision_id, spec, trusted,
                    agents.id = (SELECT id FROM agents ORDER BY preference DESC, id LIMIT 1) AS is_default
             FROM agents JOIN revisions ON revisions.id = revision_id
             WHERE agents.id = coalesce(?, agents.id) ORDER BY agents.id",
        )
        .bind(id.map(AgentId::as_str))
        .try_map(|row: SqliteRow| {
            Ok(Agent {
                id: row.id("id")?,
                revision: row.id("revision_id")?,
                is_default: row.try_get("is_default")?,
                is_trusted: row.try_get("trusted")?,
                spec: row.json("spec")?,
            })
        })
        .fetch_all(self.db())
        .await
        .stored()
    }

    pub async fn revisions_of(&mut self, agent: &AgentId) -> Result<Vec<RevisionId>> {
        let query = sqlx::query("SELECT id FROM revisions WHERE agent_id = ?").bind(agent.as_str());
        query.try_map(|row: SqliteRow| row.id("id")).fetch_all(self.db()).await.stored()
    }

    /// With the id of its agent, which may have been deleted since.
    pub async fn revision(&mut self, id: &RevisionId) -> Result<(AgentId, AgentSpec)> {
        let query = sqlx::query("SELECT * FROM revisions WHERE id = ?").bind(id.as_str());
        query.try_map(|row: SqliteRow| Ok((row.id("agent_id")?, row.json("spec")?))).fetch_one(self.db()).await.stored()
    }
}

impl Writer {
    /// Creates the agent, or gives it a new revision.
    pub async fn save_agent(&mut self, id: &AgentId, spec: &AgentSpec) -> Result<()> {
        sqlx::query(
            "INSERT INTO revisions VALUES (?2, ?1, ?3);
             INSERT INTO agents (id, revision_id, preference)
             VALUES (?1, ?2, (SELECT coalesce(min(preference), 0) FROM agents)) ON CONFLICT DO UPDATE SET revision_id = ?2",
        )
        .bind(id.as_str())
        .bind(RevisionId::generate().as_str())
        .bind(Json(spec))
        .execute(self.db())
        .await
        .stored()?;
        self.drop_unused_revisions().await
    }

    /// One that was made elsewhere. It is dropped again unless a run or an agent refers to it.
    pub async fn add_revision(&mut self, id: &RevisionId, agent: &AgentId, spec: &AgentSpec) -> Result<()> {
        let query =
            sqlx::query("INSERT OR IGNORE INTO revisions VALUES (?, ?, ?)").bind(id.as_str()).bind(agent.as_str());
        query.bind(Json(spec)).execute(self.db()).await.map(drop).stored()
    }

    /// One that was made elsewhere. It never becomes the default in place of one that is here.
    pub async fn add_agent(&mut self, agent: &Agent) -> Result<()> {
        self.add_revision(&agent.revision, &agent.id, &agent.spec).await?;
        sqlx::query("INSERT INTO agents SELECT ?, ?, coalesce(min(preference), 0) - 1, ? FROM agents")
            .bind(agent.id.as_str())
            .bind(agent.revision.as_str())
            .bind(agent.is_trusted)
            .execute(self.db())
            .await
            .map(drop)
            .stored()
    }

    pub async fn trust_agent(&mut self, id: &AgentId) -> Result<()> {
        sqlx::query("UPDATE agents SET trusted = 1 WHERE id = ?")
            .bind(id.as_str())
            .execute(self.db())
            .await
            .map(drop)
            .stored()
    }

    pub async fn remove_agent(&mut self, id: &AgentId) -> Result<()> {
        self.remove_documents(&Holder::Agent(id.clone()), None).await?;
        self.drop_unused_files().await?;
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
