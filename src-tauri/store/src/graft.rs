//! Adding history that was written elsewhere. What is here already is never added twice.

use bobbin_domain::{BranchKey, ContextView, Error, Message, MessageId, MessageStatus, Result, ThreadId};
use sqlx::types::Json;

use crate::Writer;
use crate::columns::Stored;
use crate::deferred::values;

/// What a line of messages grows from.
#[derive(Clone, Debug, Default)]
pub struct Stem {
    /// `None` at the thread's start.
    pub after: Option<MessageId>,
    /// For a line that is a branch of its own: when that was on show, and what the model was last sent of it.
    pub branch: Option<(i64, Option<ContextView>)>,
}

impl Writer {
    /// Notes whether an import has saved only a part of the thread. Returns whether that changed anything.
    pub async fn mark_partial(&mut self, thread: &ThreadId, is_partial: bool) -> Result<bool> {
        let query =
            sqlx::query("UPDATE threads SET is_partial = ?1 WHERE id = ?2 AND is_partial != ?1").bind(is_partial);
        Ok(query.bind(thread.as_str()).execute(self.db()).await.stored()?.rows_affected() > 0)
    }

    /// Adds those of the messages, each an answer to the one before, that the thread lacks. Returns how many.
    pub async fn graft(&mut self, thread: &ThreadId, stem: Stem, line: &[Message]) -> Result<usize> {
        let known = self.complete_known(thread, line).await?;
        let new = &line[known..];
        if new.is_empty() {
            return Ok(0);
        }
        let stem = match line[..known].last() {
            Some(last) => Stem { after: Some(last.id.clone()), branch: None },
            None => stem,
        };
        let branch = self.branch_for(thread, &stem).await?;
        if let Some((shown, context)) = stem.branch {
            let values = values![shown, context.map(Json), branch.0];
            self.defer("UPDATE branches SET shown = ?, context_view = ? WHERE key = ?", values).await?;
        }
        self.insert_messages(branch, new, None).await?;
        for message in new {
            self.hold_files(thread, message).await?;
        }
        Ok(new.len())
    }

    /// How many of the line's first messages are here. One that was exported while it was being written gets its end.
    async fn complete_known(&mut self, thread: &ThreadId, line: &[Message]) -> Result<usize> {
        let known: Vec<(u32, String, bool)> = sqlx::query_as(
            "SELECT wanted.key, thread_id, status = 'incomplete' FROM json_each(?) AS wanted
             CROSS JOIN messages ON messages.id = value JOIN branches ON branches.key = branch ORDER BY wanted.key",
        )
        .bind(Json(line.iter().map(|message| &message.id).collect::<Vec<_>>()))
        .fetch_all(self.db())
        .await
        .stored()?;
        for ((index, holder, was_cut), (place, message)) in known.iter().zip((0..).zip(line)) {
            if *index != place || holder != thread.as_str() {
                return Err(Error::invalid(format!(
                    "Its message {} stands elsewhere already.",
                    line[*index as usize].id
                )));
            }
            if *was_cut && message.status == MessageStatus::Completed {
                self.save_message(message).await?;
                self.hold_files(thread, message).await?;
            }
        }
        Ok(known.len())
    }

    async fn branch_for(&mut self, thread: &ThreadId, stem: &Stem) -> Result<BranchKey> {
        let (from, depth, goes_on) = match &stem.after {
            None => {
                let from = self.thread(thread).await?.branch;
                (from, 0, self.length(from).await? == 0)
            }
            Some(after) => match self.place(after).await? {
                place if place.thread == *thread => {
                    (place.segment, place.depth + 1, !place.is_followed && stem.branch.is_none())
                }
                _ => return Err(Error::invalid(format!("Its message {after} stands in another thread."))),
            },
        };
        if goes_on { Ok(from) } else { self.fork(from, depth).await }
    }
}
