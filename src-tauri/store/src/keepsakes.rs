//! Skills, and agents' notes.

use bobbin_domain::limits::{self, check_length};
use bobbin_domain::{AgentId, Error, ErrorCode, Holder, Note, Result, Skill, ThreadId};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

use crate::columns::{Columns, Stored};
use crate::{Reader, Writer};

fn note_text(text: &str) -> Result<&str> {
    check_length("A note", text, limits::NOTE_CHARS)?;
    Some(text.trim()).filter(|text| !text.is_empty()).ok_or_else(|| Error::invalid("The note is empty."))
}

impl Reader {
    /// By name. Only the one that is `opened` has its body.
    pub async fn skills(&mut self, opened: Option<&str>) -> Result<Vec<Skill>> {
        let query =
            sqlx::query_as("SELECT name, description, iif(name = ?, body, '') FROM skills ORDER BY name").bind(opened);
        let skills = query.fetch_all(self.db()).await.stored()?;
        Ok(skills.into_iter().map(|(name, description, body)| Skill { name, description, body }).collect())
    }

    /// Of one agent or of all, oldest first.
    pub async fn notes(&mut self, agent: Option<&AgentId>) -> Result<Vec<Note>> {
        sqlx::query("SELECT * FROM notes WHERE agent_id = coalesce(?, agent_id) ORDER BY number")
            .bind(agent.map(AgentId::as_str))
            .try_map(|row: SqliteRow| {
                let (number, text) = (row.try_get("number")?, row.try_get("text")?);
                Ok(Note { number, agent: row.id("agent_id")?, thread: row.optional_id("thread_id")?, text })
            })
            .fetch_all(self.db())
            .await
            .stored()
    }
}

impl Writer {
    /// In place of one with that name, and without its files.
    pub async fn save_skill(&mut self, Skill { name, description, body }: &Skill) -> Result<()> {
        self.remove_skill(name).await?;
        let query = sqlx::query("INSERT INTO skills VALUES (?, ?, ?)").bind(name).bind(description).bind(body);
        query.execute(self.db()).await.map(drop).stored()
    }

    pub async fn remove_skill(&mut self, name: &str) -> Result<()> {
        self.remove_documents(&Holder::Skill(name.into()), None).await?;
        sqlx::query("DELETE FROM skills WHERE name = ?").bind(name).execute(self.db()).await.map(drop).stored()
    }

    /// Returns its number, or that of the note which says the same.
    pub async fn add_note(&mut self, agent: &AgentId, thread: Option<&ThreadId>, text: &str) -> Result<i64> {
        let (text, notes) = (note_text(text)?, self.notes(Some(agent)).await?);
        if let Some(same) = notes.iter().find(|note| note.text == text) {
            return Ok(same.number);
        }
        if notes.len() >= limits::NOTES_PER_AGENT as usize {
            return Err(Error::invalid(format!(
                "An agent can keep at most {} notes. Erase some first.",
                limits::NOTES_PER_AGENT
            )));
        }
        let query = sqlx::query("INSERT INTO notes (agent_id, thread_id, text) VALUES (?, ?, ?)").bind(agent.as_str());
        let added = query.bind(thread.map(ThreadId::as_str)).bind(text).execute(self.db()).await.stored()?;
        Ok(added.last_insert_rowid())
    }

    /// Without a text it removes the note.
    pub async fn change_note(&mut self, agent: &AgentId, number: i64, text: Option<&str>) -> Result<()> {
        let query = match text {
            Some(text) => sqlx::query("UPDATE notes SET text = ?, thread_id = NULL WHERE agent_id = ? AND number = ?")
                .bind(note_text(text)?),
            None => sqlx::query("DELETE FROM notes WHERE agent_id = ? AND number = ?"),
        };
        match query.bind(agent.as_str()).bind(number).execute(self.db()).await.stored()?.rows_affected() {
            0 => Err(Error::new(ErrorCode::NotFound, format!("There is no note {number}."))),
            _ => Ok(()),
        }
    }
}
