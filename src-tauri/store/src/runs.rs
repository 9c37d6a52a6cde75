use bobbin_domain::{BranchKey, MessageId, ModelRef, Result, Run, RunId, RunStatus, ThreadId, UndoState, word};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use sqlx::types::Json;

use crate::columns::{Columns, Stored, not_found};
use crate::deferred::values;
use crate::{Reader, Writer};

/// A damaged value must not take its thread with it.
fn run(row: SqliteRow) -> sqlx::Result<Run> {
    Ok(Run {
        id: row.id("id")?,
        thread_id: row.id("thread_id")?,
        status: row.word("status")?,
        resumes: row.optional_id("resumes")?,
        group: row.id("group_id")?,
        consulted_by: row.optional_id("consulted_by")?,
        overrides: row.json("overrides").unwrap_or_default(),
        budget: row.json("budget").unwrap_or_default(),
        author: row.author(),
        model: row.json("model").unwrap_or_else(|_| ModelRef { provider: String::new().into(), model: String::new() }),
        spend: row.json("spend").unwrap_or_default(),
        error: row.optional_json("error").unwrap_or_default(),
        incomplete_reason: row.optional_word("incomplete_reason")?,
        turns: row.try_get("turns")?,
        undo: row.optional_word("undo")?,
        anchor: row.optional_id("anchor")?,
        history: row.json("history").unwrap_or_default(),
        seq: row.try_get("seq")?,
        owner: row.optional_id("owner")?,
        branch: BranchKey(row.try_get("branch")?),
    })
}

impl Reader {
    pub async fn run(&mut self, id: &RunId) -> Result<Run> {
        let query = sqlx::query("SELECT * FROM runs WHERE id = ?").bind(id.as_str());
        query.try_map(run).fetch_optional(self.db()).await.stored()?.ok_or_else(|| not_found("run", id))
    }

    /// Oldest first, without consultations.
    pub async fn runs(&mut self, thread: &ThreadId) -> Result<Vec<Run>> {
        let query = sqlx::query("SELECT * FROM runs WHERE thread_id = ? AND consulted_by IS NULL ORDER BY key")
            .bind(thread.as_str());
        query.try_map(run).fetch_all(self.db()).await.stored()
    }

    /// A page of them, oldest first.
    pub async fn runs_after(&mut self, thread: &ThreadId, after: Option<&RunId>) -> Result<Vec<Run>> {
        sqlx::query(
            "SELECT * FROM runs WHERE thread_id = ? AND key > coalesce((SELECT key FROM runs WHERE id = ?), 0)
             ORDER BY key LIMIT 200",
        )
        .bind(thread.as_str())
        .bind(after.map(RunId::as_str))
        .try_map(run)
        .fetch_all(self.db())
        .await
        .stored()
    }

    /// A live one if there is one, and of several the one on show. Never a consultation.
    pub async fn last_run(&mut self, thread: &ThreadId) -> Result<Option<Run>> {
        sqlx::query(
            "SELECT * FROM runs WHERE key IN (
                 SELECT key FROM runs INDEXED BY runs_live WHERE thread_id = ?1 AND live AND consulted_by IS NULL
                 UNION SELECT max(key) FROM runs WHERE thread_id = ?1 AND consulted_by IS NULL
             ) ORDER BY live DESC, branch = (SELECT branch FROM threads WHERE id = ?1) DESC LIMIT 1",
        )
        .bind(thread.as_str())
        .try_map(run)
        .fetch_optional(self.db())
        .await
        .stored()
    }

    /// The runs that answered side by side with that one, which was their first.
    pub async fn group(&mut self, first: &RunId) -> Result<Vec<Run>> {
        sqlx::query(
            "SELECT runs.* FROM runs AS first JOIN runs ON runs.thread_id = first.thread_id AND runs.key >= first.key
             WHERE first.id = ?1 AND runs.group_id = ?1 AND runs.consulted_by IS NULL ORDER BY runs.key",
        )
        .bind(first.as_str())
        .try_map(run)
        .fetch_all(self.db())
        .await
        .stored()
    }

    /// At any depth below it, oldest first.
    pub async fn consultations(&mut self, outermost: &RunId) -> Result<Vec<Run>> {
        let query = sqlx::query("SELECT * FROM runs WHERE consulted_by = ? ORDER BY key").bind(outermost.as_str());
        query.try_map(run).fetch_all(self.db()).await.stored()
    }

    pub async fn live_runs(&mut self) -> Result<Vec<Run>> {
        let query = sqlx::query("SELECT * FROM runs INDEXED BY runs_live WHERE live");
        query.try_map(run).fetch_all(self.db()).await.stored()
    }

    /// The runs that ended at one of these messages, short of an answer or with changed files. Oldest first.
    pub async fn runs_of_note(&mut self, anchors: &[&MessageId]) -> Result<Vec<Run>> {
        sqlx::query(
            "SELECT * FROM runs INDEXED BY runs_of_note WHERE anchor IN (SELECT value FROM json_each(?))
             AND (status != 'completed' OR undo IS NOT NULL) AND NOT live ORDER BY key",
        )
        .bind(Json(anchors))
        .try_map(run)
        .fetch_all(self.db())
        .await
        .stored()
    }
}

impl Writer {
    pub async fn create_run(&mut self, run: &Run) -> Result<()> {
        self.defer(
            "INSERT INTO runs (
                 id, thread_id, resumes, revision_id, author, model, status, owner, history, spend, branch, group_id,
                 consulted_by, overrides, budget
             ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            values![
                run.id.as_str(),
                run.thread_id.as_str(),
                run.resumes.as_ref().map(RunId::as_str),
                run.author.revision.as_str(),
                Json(&run.author),
                Json(&run.model),
                word(&run.status),
                run.owner.as_ref().map(|owner| owner.as_str()),
                Json(&run.history),
                Json(&run.spend),
                run.branch.0,
                run.group.as_str(),
                run.consulted_by.as_ref().map(RunId::as_str),
                Json(&run.overrides),
                Json(run.budget)
            ],
        )
        .await
    }

    /// Stores the run's status and what goes with it. Read the run in the same transaction first:
    /// another process may have asked it to stop.
    pub async fn save_run_status(&mut self, run: &Run) -> Result<()> {
        self.defer(
            "UPDATE runs SET status = ?2, owner = ?3, history = ?4, anchor = ?5, error = ?6, incomplete_reason = ?7,
                             seq = ?8 WHERE id = ?1",
            values![
                run.id.as_str(),
                word(&run.status),
                run.owner.as_ref().map(|owner| owner.as_str()),
                Json(&run.history),
                run.anchor.as_ref().map(MessageId::as_str),
                run.error.as_ref().map(Json),
                run.incomplete_reason.as_ref().map(word),
                run.seq as i64
            ],
        )
        .await
    }

    pub async fn save_takeover(&mut self, run: &Run) -> Result<()> {
        sqlx::query("UPDATE runs SET revision_id = ?, author = ?, model = ?, overrides = ?, budget = ? WHERE id = ?")
            .bind(run.author.revision.as_str())
            .bind(Json(&run.author))
            .bind(Json(&run.model))
            .bind(Json(&run.overrides))
            .bind(Json(run.budget))
            .bind(run.id.as_str())
            .execute(self.db())
            .await
            .map(drop)
            .stored()
    }

    pub async fn save_undo(&mut self, run: &RunId, state: UndoState) -> Result<()> {
        let query = sqlx::query("UPDATE runs SET undo = ? WHERE id = ?").bind(word(&state)).bind(run.as_str());
        query.execute(self.db()).await.map(drop).stored()
    }

    pub async fn forget_undo(&mut self, thread: &ThreadId) -> Result<()> {
        let query = sqlx::query("UPDATE runs SET undo = NULL WHERE thread_id = ? AND undo = 'possible'");
        query.bind(thread.as_str()).execute(self.db()).await.map(drop).stored()
    }

    /// Leaves the status alone, and returns it.
    pub async fn save_run_progress(&mut self, run: &Run) -> Result<RunStatus> {
        sqlx::query("UPDATE runs SET spend = ?, turns = ? WHERE id = ? RETURNING status")
            .bind(Json(&run.spend))
            .bind(run.turns)
            .bind(run.id.as_str())
            .try_map(|row: SqliteRow| row.word("status"))
            .fetch_one(self.db())
            .await
            .stored()
    }
}
