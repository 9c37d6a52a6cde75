use bobbin_domain::{Result, RunId, Step, StepStatus, Timestamp, word};
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored};
use crate::deferred::values;
use crate::{Reader, Writer};

impl Reader {
    pub async fn steps(&mut self, run: &RunId) -> Result<Vec<Step>> {
        sqlx::query("SELECT * FROM steps WHERE run_id = ? ORDER BY key")
            .bind(run.as_str())
            .try_map(|row: SqliteRow| {
                Ok(Step {
                    id: row.id("id")?,
                    kind: row.word("kind")?,
                    status: row.word("status")?,
                    author: row.author(),
                    prompt: row.optional_json("prompt").unwrap_or_default(),
                    message_id: row.optional_id("message_id")?,
                    spend: row.optional_json("spend").unwrap_or_default(),
                    error: row.optional_json("error").unwrap_or_default(),
                    started_at: row.time("started_at")?,
                    first_token_at: row.optional_time("first_token_at")?,
                    ended_at: row.optional_time("ended_at")?,
                })
            })
            .fetch_all(self.db())
            .await
            .stored()
    }
}

impl Writer {
    pub async fn save_step(&mut self, run: &RunId, step: &Step) -> Result<()> {
        self.defer(
            "INSERT INTO steps (id, run_id, kind, author, started_at,
                                status, message_id, spend, error, first_token_at, ended_at, prompt)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
             ON CONFLICT DO UPDATE SET status = ?6, message_id = ?7, spend = ?8, error = ?9,
                                       first_token_at = ?10, ended_at = ?11",
            values![
                step.id.as_str(),
                run.as_str(),
                word(&step.kind),
                Json(&step.author),
                step.started_at.0,
                word(&step.status),
                step.message_id.as_ref().map(|id| id.as_str()),
                step.spend.as_ref().map(Json),
                step.error.as_ref().map(Json),
                step.first_token_at.map(|at| at.0),
                step.ended_at.map(|at| at.0),
                step.prompt.map(Json)
            ],
        )
        .await
    }

    pub async fn end_open_steps(&mut self, run: &RunId, status: StepStatus) -> Result<()> {
        self.defer(
            "UPDATE steps SET status = ?, ended_at = ? WHERE run_id = ? AND status = 'in_progress'",
            values![word(&status), Timestamp::now().0, run.as_str()],
        )
        .await
    }
}
