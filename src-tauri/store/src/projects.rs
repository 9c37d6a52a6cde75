use bobbin_domain::{Holder, Project, ProjectId, Result};
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored, not_found};
use crate::{Reader, Writer};

impl Reader {
    /// By name.
    pub async fn projects(&mut self) -> Result<Vec<Project>> {
        let query = sqlx::query("SELECT config FROM projects ORDER BY config ->> 'name' COLLATE NOCASE");
        query.try_map(|row: SqliteRow| row.json("config")).fetch_all(self.db()).await.stored()
    }

    pub async fn project(&mut self, id: &ProjectId) -> Result<Project> {
        let query = sqlx::query("SELECT config FROM projects WHERE id = ?").bind(id.as_str());
        let project = query.try_map(|row: SqliteRow| row.json("config")).fetch_optional(self.db()).await.stored()?;
        project.ok_or_else(|| not_found("project", id))
    }
}

impl Writer {
    pub async fn save_project(&mut self, project: &Project) -> Result<()> {
        let query = sqlx::query("INSERT INTO projects VALUES (?1, ?2) ON CONFLICT DO UPDATE SET config = ?2");
        query.bind(project.id.as_str()).bind(Json(project)).execute(self.db()).await.map(drop).stored()
    }

    /// Its files go, and its threads stay.
    pub async fn remove_project(&mut self, id: &ProjectId) -> Result<()> {
        sqlx::query("DELETE FROM projects WHERE id = ?").bind(id.as_str()).execute(self.db()).await.stored()?;
        self.remove_documents(&Holder::Project(id.clone()), None).await?;
        self.drop_unused_files().await
    }
}
