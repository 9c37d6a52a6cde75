//! The tools and MCP servers that the user has added.

use std::collections::BTreeMap;

use bobbin_domain::{McpServer, OwnTool, Result, ToolSpec, WebSearch};
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored};
use crate::{Reader, Writer};

#[derive(serde::Serialize, serde::Deserialize)]
pub struct StoredServer {
    pub config: McpServer,
    /// As it last listed them.
    pub tools: Vec<ToolSpec>,
    /// For each tool, the hash of the definition that it had when it was first seen, or last approved.
    pub accepted: BTreeMap<String, String>,
}

impl Reader {
    pub async fn own_tools(&mut self) -> Result<Vec<OwnTool>> {
        let query = sqlx::query("SELECT config FROM own_tools ORDER BY name");
        query.try_map(|row: SqliteRow| row.json("config")).fetch_all(self.db()).await.stored()
    }

    pub async fn servers(&mut self) -> Result<Vec<StoredServer>> {
        sqlx::query("SELECT * FROM mcp_servers ORDER BY name")
            .try_map(|row: SqliteRow| {
                Ok(StoredServer {
                    config: row.json("config")?,
                    tools: row.json("tools")?,
                    accepted: row.json("accepted")?,
                })
            })
            .fetch_all(self.db())
            .await
            .stored()
    }

    pub async fn web_search(&mut self) -> Result<Option<WebSearch>> {
        let query = sqlx::query("SELECT config FROM web_search");
        query.try_map(|row: SqliteRow| row.json("config")).fetch_optional(self.db()).await.stored()
    }
}

impl Writer {
    pub async fn save_own_tool(&mut self, tool: &OwnTool) -> Result<()> {
        let query = sqlx::query("REPLACE INTO own_tools VALUES (?, ?)").bind(&tool.name).bind(Json(tool));
        query.execute(self.db()).await.map(drop).stored()
    }

    pub async fn remove_own_tool(&mut self, name: &str) -> Result<()> {
        sqlx::query("DELETE FROM own_tools WHERE name = ?").bind(name).execute(self.db()).await.map(drop).stored()
    }

    pub async fn save_server(&mut self, server: &McpServer) -> Result<()> {
        sqlx::query("INSERT INTO mcp_servers (name, config) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET config = ?2")
            .bind(&server.name)
            .bind(Json(server))
            .execute(self.db())
            .await
            .map(drop)
            .stored()
    }

    pub async fn save_server_tools(&mut self, server: &StoredServer) -> Result<()> {
        sqlx::query("UPDATE mcp_servers SET tools = ?, accepted = ? WHERE name = ?")
            .bind(Json(&server.tools))
            .bind(Json(&server.accepted))
            .bind(&server.config.name)
            .execute(self.db())
            .await
            .map(drop)
            .stored()
    }

    pub async fn remove_server(&mut self, name: &str) -> Result<()> {
        sqlx::query("DELETE FROM mcp_servers WHERE name = ?").bind(name).execute(self.db()).await.map(drop).stored()
    }

    pub async fn save_web_search(&mut self, search: Option<&WebSearch>) -> Result<()> {
        let query = sqlx::query("DELETE FROM web_search; INSERT INTO web_search SELECT ?1 WHERE ?1 IS NOT NULL");
        query.bind(search.map(Json)).execute(self.db()).await.map(drop).stored()
    }
}
