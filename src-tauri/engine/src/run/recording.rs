//! An answer as it is written: deltas gather into batches, and each batch is saved before it is told.

use std::time::Duration;

use bobbin_domain::{Delta, Error, ErrorCode, EventKind, Message, MessageStatus, Result, Role, Run};
use bobbin_domain::{Step, StepStatus, Timestamp, Usage, limits};
use bobbin_store::Writer;
use serde_json::Value;
use tokio::time::Instant;

use super::Journal;
use crate::Host;

/// About one frame.
const BATCH_INTERVAL: Duration = Duration::from_millis(15);

pub struct Recording {
    pub message: Message,
    pub step: Step,
    pub usage: Option<Usage>,
    /// In US dollars, where the service itself says.
    pub stated_cost: Option<f64>,
    /// When the waiting batch is to be saved. The first is due at once.
    pub due: Instant,
    /// Nothing is saved or told while this holds.
    pub is_held: bool,
    pub batch: Vec<Delta>,
    pub raw: Vec<Value>,
    bytes: usize,
    calls: usize,
    /// Whether the message has a row. An attempt that writes nothing leaves none.
    is_stored: bool,
    began: Instant,
    is_reasoning: bool,
    has_text: bool,
}

impl Recording {
    pub fn new(run: &Run, step: Step) -> Self {
        let message = Message {
            status: MessageStatus::InProgress,
            parts: Vec::new(),
            author: Some(run.author.clone()),
            run_id: Some(run.id.clone()),
            ..Message::new(Role::Assistant, "")
        };
        let (now, batch, raw) = (Instant::now(), Vec::new(), Vec::new());
        Self {
            message,
            step,
            usage: None,
            stated_cost: None,
            due: now,
            is_held: false,
            batch,
            raw,
            bytes: 0,
            calls: 0,
            is_stored: false,
            began: now,
            is_reasoning: false,
            has_text: false,
        }
    }

    pub fn push(&mut self, delta: Delta) -> Result<()> {
        self.count(delta.size().max(1))?;
        self.calls += usize::from(matches!(delta, Delta::CallStarted { .. }));
        if self.calls > limits::CALLS_PER_TURN {
            let advice = format!("The model asked for more than {} tools at once. Try again.", limits::CALLS_PER_TURN);
            return Err(Error::new(ErrorCode::BrokenStream, advice));
        }
        self.step.first_token_at.get_or_insert_with(Timestamp::now);
        let is_reasoning = matches!(delta, Delta::Reasoning(_));
        if !is_reasoning {
            self.end_reasoning();
        }
        self.is_reasoning = is_reasoning;
        self.has_text |= matches!(&delta, Delta::Text(text) if !text.is_empty());
        delta.join(&mut self.batch);
        Ok(())
    }

    pub fn push_raw(&mut self, payload: Value) {
        self.raw.push(payload);
    }

    pub fn count(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes > limits::ANSWER_BYTES {
            let advice = format!(
                "The answer passed {} MB without ending, and was cut off. Set a limit on the length of answers.",
                limits::ANSWER_BYTES >> 20
            );
            return Err(Error::new(ErrorCode::BrokenStream, advice));
        }
        Ok(())
    }

    pub fn has_batch(&self) -> bool {
        !self.is_held && (!self.batch.is_empty() || !self.raw.is_empty())
    }

    pub fn has_shown_text(&self) -> bool {
        self.has_text && !self.is_held
    }

    /// Saved or not.
    pub fn text(&self) -> String {
        let waiting = self
            .batch
            .iter()
            .filter_map(|delta| if let Delta::Text(text) = delta { Some(text.as_str()) } else { None });
        self.message.texts().chain(waiting).collect()
    }

    pub fn has_calls(&self) -> bool {
        self.calls > 0
    }

    /// A request that was refused outright costs nothing.
    pub fn was_billed(&self) -> bool {
        self.step.first_token_at.is_some() || self.is_stored || self.usage.is_some()
    }

    fn end_reasoning(&mut self) {
        if std::mem::take(&mut self.is_reasoning) {
            self.message.reasoning_ms.get_or_insert(self.began.elapsed().as_millis() as u32);
        }
    }

    /// Writes the batch, and gives the journal its events.
    pub async fn save_batch(&mut self, writer: &mut Writer, journal: &mut Journal) -> Result<()> {
        if !self.batch.is_empty() {
            if self.store(writer, journal).await? {
                writer.save_step(&journal.run.id, &self.step).await?;
            }
            writer.append_deltas(&self.message.id, &self.batch).await?;
        }
        self.take_batch(journal);
        Ok(())
    }

    /// The last batch needs no row of its own, since [`Recording::end`] stores the message whole.
    pub async fn fold_batch(&mut self, writer: &mut Writer, journal: &mut Journal) -> Result<()> {
        if !self.batch.is_empty() {
            self.store(writer, journal).await?;
        }
        self.take_batch(journal);
        Ok(())
    }

    fn take_batch(&mut self, journal: &mut Journal) {
        match journal.engine.host {
            Host::Window => journal.engine.keep_raw(&journal.run.id, self.raw.drain(..)),
            Host::Terminal { .. } => self.raw.drain(..).for_each(|data| journal.tell(EventKind::RawResponse { data })),
        }
        if !self.batch.is_empty() {
            self.due = Instant::now() + BATCH_INTERVAL;
        }
        for delta in self.batch.drain(..) {
            let Some(part) = delta.apply(&mut self.message.parts) else { continue };
            let message_id = self.message.id.clone();
            journal.tell(match delta {
                Delta::Text(text) => EventKind::TextDelta { message_id, part, text },
                Delta::Reasoning(text) => EventKind::ReasoningDelta { message_id, part, text },
                Delta::CallStarted { id, name } => EventKind::ToolCallStarted { call_id: id, name, hosted: false },
                Delta::HostedStarted { id, name } => EventKind::ToolCallStarted { call_id: id, name, hosted: true },
                Delta::HostedEnded { id, summary } => EventKind::HostedToolEnded { call_id: id, summary },
                Delta::Image(image) => EventKind::Image { message_id, file: image.file, media_type: image.media_type },
                Delta::Source(source) => EventKind::Citation { message_id, url: source.url, title: source.title },
                Delta::Guarded(mark) => (&*mark).into(),
                Delta::CallArguments { .. } | Delta::CallOutput { .. } => continue,
            });
        }
    }

    /// Gives the message its row, if it has none yet, and returns whether it did. The step then has to be saved.
    pub async fn store(&mut self, writer: &mut Writer, journal: &mut Journal) -> Result<bool> {
        let is_new = !std::mem::replace(&mut self.is_stored, true);
        if is_new {
            self.message.created_at = Timestamp::now();
            self.step.message_id = Some(self.message.id.clone());
            writer.append_message(journal.run.branch, &self.message).await?;
            journal.tell(EventKind::MessageStarted { message_id: self.message.id.clone() });
        }
        Ok(is_new)
    }

    /// Stores the message whole, and ends its step.
    pub async fn end(
        &mut self,
        writer: &mut Writer,
        journal: &mut Journal,
        message_status: MessageStatus,
        step_status: StepStatus,
    ) -> Result<()> {
        self.end_reasoning();
        if self.is_stored {
            journal.end_message(&mut self.message, message_status);
            // The calls of an answer that broke off were never asked for.
            if step_status == StepStatus::Completed {
                self.message.tool_calls().for_each(|call| journal.tell_call(call));
            }
            if message_status != MessageStatus::Completed {
                journal.end_open_calls(&mut self.message);
            }
            writer.save_message(&self.message).await?;
        }
        self.step.end(step_status);
        journal.save_log(writer).await?;
        writer.save_step(&journal.run.id, &self.step).await
    }
}
