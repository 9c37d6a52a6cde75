//! One request to the model, from the wire to the finished message.

use std::time::Duration;

use bobbin_domain::{Author, Part, Role, Stage, Step, StepKind, StepStatus, Usage};
use bobbin_domain::{Delta, Error, ErrorCode, Image, IncompleteReason, Message, MessageStatus, Result, Spend};
use bobbin_providers::{Finish, ModelError, ModelEvent, Request};
use bobbin_store::{Durability, Writer};
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use tokio::time::{Instant, sleep_until};

use super::answer::{Patience, Setback};
use super::context::Fitted;
use super::recording::Recording;
use super::{Ending, Runner, Turn};
use crate::Host;
use crate::model::Model;

const GATHERING: Duration = Duration::from_micros(500);

/// How a stream ended.
enum Close {
    Finished(Finish),
    Stopped,
    Failed(Setback),
}

impl Close {
    fn statuses(&self) -> (MessageStatus, StepStatus) {
        match self {
            Self::Finished(Finish::Length | Finish::ContentFilter) => {
                (MessageStatus::Incomplete, StepStatus::Completed)
            }
            Self::Finished(_) => (MessageStatus::Completed, StepStatus::Completed),
            Self::Stopped => (MessageStatus::Incomplete, StepStatus::Cancelled),
            Self::Failed(Setback::Passing(_) | Setback::Malformed(_)) => (MessageStatus::Abandoned, StepStatus::Failed),
            Self::Failed(Setback::Final(_)) => (MessageStatus::Incomplete, StepStatus::Failed),
        }
    }
}

type Events = BoxStream<'static, Result<ModelEvent, ModelError>>;

impl Runner {
    pub(super) async fn attempt(
        &mut self,
        model: &Model,
        mut fitted: Fitted,
        patience: &Patience,
    ) -> Result<Turn, Setback> {
        let step = Step { prompt: Some(fitted.shares), ..Step::begin(StepKind::MessageCreation, &self.journal.run) };
        let is_checked = self.sieve.checks(Stage::Output);
        let wants_raw = !is_checked && !matches!(self.engine.host, Host::Terminal { raw: false, .. });
        let mut events = model.connection.stream(&fitted.request, wants_raw);
        // The request is recorded while the service works on it.
        let (first, recorded) =
            tokio::join!(self.stop.run_until_cancelled(events.next()), self.record_request(&step, &fitted.request));
        recorded?;
        let events = futures_util::stream::iter(first.flatten()).chain(events).boxed();

        let mut recording = Recording::new(&self.journal.run, step);
        recording.message.parts.extend(self.marks_aside.iter().cloned().map(Part::Guarded));
        // Text in a pipe could not be taken back if it missed its schema.
        recording.is_held = is_checked || self.spec.generation.output_schema.is_some() && patience.text_is_final;
        let mut close = self.listen(events, &mut recording, patience).await?;
        if let (Close::Finished(Finish::Length), Some(usage)) = (&close, recording.usage)
            && let Some(crowding) = fitted.crowding(model, usage)
            && let setback @ Setback::Passing(_) = patience.judge(crowding, recording.has_shown_text())
        {
            close = Close::Failed(setback);
        }
        let close = self.examine(close, &mut recording).await;
        self.conclude(model, &mut fitted, &mut recording, &close).await?;
        self.turn_after(close, recording.message, fitted.length_limit)
    }

    /// Puts a finished answer to the output guardrails and the schema. What has not passed the first is dropped.
    async fn examine(&mut self, close: Close, recording: &mut Recording) -> Close {
        recording.is_held = false;
        if self.sieve.checks(Stage::Output) {
            let mut held = std::mem::take(&mut recording.batch);
            match close {
                Close::Finished(_) => match self.check_output(&mut held).await {
                    Ok(is_changed) => (recording.batch, _) = (held, recording.message.native.take_if(|_| is_changed)),
                    Err(error) if error.code == ErrorCode::Cancelled => return Close::Stopped,
                    Err(error) => return Close::Failed(Setback::Final(error)),
                },
                close => return close,
            }
        }
        let is_last = matches!(close, Close::Finished(Finish::Stop)) && !recording.has_calls();
        let Some(schema) = self.spec.generation.output_schema.as_ref().filter(|_| is_last) else { return close };
        let Err(problem) = bobbin_tools::check_answer(schema, &recording.text()) else { return close };
        let error = Error::new(ErrorCode::InvalidOutput, "The answer does not follow the agent's JSON schema.")
            .with_detail(&problem);
        let rebuke =
            format!("That does not follow the JSON schema. {problem}. Answer again, with only the JSON.\n\n{schema}");
        let correction = [Message::new(Role::Assistant, recording.text()), Message::new(Role::User, rebuke)];
        if matches!(self.engine.host, Host::Terminal { text_is_final: true, .. }) {
            recording.batch.clear();
        }
        Close::Failed(if self.correction.replace(correction).is_none() {
            Setback::Malformed(error)
        } else {
            Setback::Final(error)
        })
    }

    pub(super) async fn record_request(&self, step: &Step, request: &Request) -> Result<()> {
        let run = &self.journal.run;
        let mut writer = self.engine.store.write_lazily(Durability::Process).await?;
        writer.save_step(&run.id, step).await?;
        writer.save_request(&run.thread_id, &step.id, request.body()).await?;
        writer.commit().await
    }

    /// Takes the stream, so that its request ends the moment this returns.
    async fn listen(&mut self, mut events: Events, recording: &mut Recording, patience: &Patience) -> Result<Close> {
        let mut waited_at = Instant::now();
        loop {
            if self.stop.is_cancelled() {
                return Ok(Close::Stopped);
            }
            // What has already arrived joins the batch without a timer or a wake-up of its own.
            let mut next = events.next().now_or_never();
            // An answer that has arrived whole is saved once, with its end. A flood cannot hold a batch back for long.
            let due = if next.is_some() { recording.due.max(waited_at) + GATHERING } else { recording.due };
            if recording.has_batch() && Instant::now() >= due {
                let mut writer = self.engine.store.write_lazily(Durability::Process).await?;
                recording.save_batch(&mut writer, &mut self.journal).await?;
                self.journal.commit(writer).await?;
            }
            if next.is_none() {
                next = tokio::select! {
                    () = self.stop.cancelled() => continue,
                    () = sleep_until(recording.due), if recording.has_batch() => continue,
                    event = events.next() => Some(event),
                };
                waited_at = Instant::now();
            }
            let taken = match next.flatten() {
                Some(Ok(ModelEvent::Delta(delta))) => recording.push(delta),
                Some(Ok(ModelEvent::Image { media_type, bytes })) => {
                    self.keep_image(recording, media_type, &bytes).await
                }
                Some(Ok(ModelEvent::Usage(usage))) => {
                    recording.usage = Some(usage);
                    continue;
                }
                Some(Ok(ModelEvent::Raw(payload))) => {
                    recording.push_raw(payload);
                    continue;
                }
                Some(Ok(ModelEvent::Finished { reason, native, cost })) => {
                    (recording.message.native, recording.stated_cost) = (native, cost);
                    return Ok(Close::Finished(reason));
                }
                Some(Err(failure)) => return Ok(Close::Failed(patience.judge(failure, recording.has_shown_text()))),
                None => Err(Error::new(ErrorCode::BrokenStream, "The answer broke off before its end. Try again.")),
            };
            if let Err(error) = taken {
                return Ok(Close::Failed(Setback::Final(error)));
            }
        }
    }

    async fn keep_image(&self, recording: &mut Recording, media_type: String, bytes: &[u8]) -> Result<()> {
        // A quarter, so that a handful of large pictures fit within an answer's limit.
        recording.count(bytes.len() / 4)?;
        let mut writer = self.engine.store.write_lazily(Durability::Process).await?;
        let file = writer.save_file(&self.journal.run.thread_id, bytes).await?;
        writer.commit().await?;
        recording.push(Delta::Image(Image { file, media_type }))
    }

    /// Saves the attempt's last batch, its cost, and the end of its message and its step, all at once.
    async fn conclude(
        &mut self,
        model: &Model,
        fitted: &mut Fitted,
        recording: &mut Recording,
        close: &Close,
    ) -> Result<()> {
        // What follows at once, a dispatch or the run's end, is synced, and takes this with it.
        let mut writer = self.engine.store.write_lazily(Durability::Process).await?;
        recording.fold_batch(&mut writer, &mut self.journal).await?;
        match close {
            Close::Finished(_) => {
                recording.store(&mut writer, &mut self.journal).await?;
                self.journal.run.turns += 1;
                self.marks_aside.clear();
            }
            Close::Failed(setback) => recording.step.error = Some(setback.error().clone()),
            Close::Stopped => {}
        }
        if recording.was_billed() {
            let spend = model.spend(recording.usage, recording.stated_cost);
            (recording.message.spend, recording.step.spend) = (Some(spend), Some(spend));
            self.charge(
                &mut writer,
                &recording.step.author,
                &spend,
                fitted.measure(recording.usage, &recording.message),
            )
            .await?;
            writer.save_context_view(self.journal.run.branch, &fitted.view).await?;
        }
        let (message_status, step_status) = close.statuses();
        recording.end(&mut writer, &mut self.journal, message_status, step_status).await?;
        self.journal.commit(writer).await
    }

    fn turn_after(&self, close: Close, message: Message, length_limit: IncompleteReason) -> Result<Turn, Setback> {
        Ok(match close {
            Close::Failed(setback) => return Err(setback),
            Close::Stopped => Turn::End(self.stopped()),
            Close::Finished(Finish::Length) => Turn::End(Ending::Incomplete(length_limit)),
            Close::Finished(Finish::ContentFilter) => Turn::End(Ending::Incomplete(IncompleteReason::ContentFilter)),
            Close::Finished(_) if message.tool_calls().next().is_some() => Turn::CallTools(Box::new(message)),
            Close::Finished(Finish::Paused) => Turn::Paused,
            Close::Finished(_) => Turn::End(Ending::Completed),
        })
    }

    /// Adds a model call to the run, the thread, the month and the run's budgets.
    pub(super) async fn charge(
        &mut self,
        writer: &mut Writer,
        author: &Author,
        spend: &Spend,
        used: Usage,
    ) -> Result<()> {
        self.journal.add_spend(spend);
        self.lineage.charge(used);
        writer.add_spend(&self.journal.run.thread_id, author, spend).await?;
        if self.journal.is_asked_to_stop(writer).await? {
            self.stop.cancel();
        }
        Ok(())
    }
}
