//! One request to the model, from the wire to the finished message.

use bobbin_domain::{Delta, Error, ErrorCode, EventKind, Image, IncompleteReason, MessageStatus, Result};
use bobbin_domain::{Step, StepKind, StepStatus, Usage};
use bobbin_providers::{Finish, ModelError, ModelEvent, Remedy, Request};
use bobbin_store::Durability;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use tokio::time::{Instant, sleep_until};

use super::answer::{Patience, Setback};
use super::context::Fitted;
use super::recording::Recording;
use super::{Ending, Runner, Turn};
use crate::Host;
use crate::model::Model;

/// How a stream ended.
enum Close {
    Finished(Finish),
    Stopped,
    Failed(ModelError),
}

/// What a stream reports besides the answer.
#[derive(Default)]
struct Counts {
    usage: Option<Usage>,
    cost: Option<f64>,
}

type Events = BoxStream<'static, Result<ModelEvent, ModelError>>;

fn for_the_person(error: Error) -> Close {
    Close::Failed(ModelError { error, remedy: Remedy::Person })
}

impl Runner {
    pub(super) async fn attempt(
        &mut self,
        model: &Model,
        fitted: Fitted,
        patience: &Patience,
    ) -> Result<Turn, Setback> {
        let step = Step::begin(StepKind::MessageCreation, &self.journal.run);
        let mut events =
            model.connection.stream(&fitted.request, matches!(self.engine.host, Host::Terminal { raw: true, .. }));
        // The request is recorded while the service works on it.
        let (first, recorded) =
            tokio::join!(self.stop.run_until_cancelled(events.next()), self.record_request(&step, &fitted.request));
        recorded?;
        let events = futures_util::stream::iter(first.flatten()).chain(events).boxed();

        let (mut recording, mut counts) = (Recording::new(&self.journal.run, step), Counts::default());
        let close = self.listen(events, &mut recording, &mut counts).await?;
        self.conclude(model, fitted, recording, counts, close, patience).await
    }

    pub(super) async fn record_request(&self, step: &Step, request: &Request) -> Result<()> {
        let run = &self.journal.run;
        let mut writer = self.engine.store.write(Durability::Process).await?;
        writer.save_step(&run.id, step).await?;
        writer.save_request(&run.thread_id, &step.id, request.body()).await?;
        writer.commit().await
    }

    /// Takes the stream, so that its request ends the moment this returns.
    async fn listen(&mut self, mut events: Events, recording: &mut Recording, counts: &mut Counts) -> Result<Close> {
        loop {
            if self.stop.is_cancelled() {
                return Ok(Close::Stopped);
            }
            // What has already arrived joins the batch without a timer or a wake-up of its own.
            let mut next = events.next().now_or_never();
            if recording.has_batch() && Instant::now() >= recording.due {
                let mut writer = self.engine.store.write(Durability::Process).await?;
                recording.save_batch(&mut writer, &mut self.journal).await?;
                self.journal.commit(writer).await?;
            }
            if next.is_none() {
                next = tokio::select! {
                    () = self.stop.cancelled() => continue,
                    () = sleep_until(recording.due), if recording.has_batch() => continue,
                    event = events.next() => Some(event),
                };
            }
            let taken = match next.flatten() {
                Some(Ok(ModelEvent::Delta(delta))) => recording.push(delta),
                Some(Ok(ModelEvent::Image { media_type, bytes })) => {
                    let mut writer = self.engine.store.write(Durability::Process).await?;
                    let file = writer.save_file(&self.journal.run.thread_id, &bytes).await?;
                    writer.commit().await?;
                    // A quarter, so that a handful of large pictures fit within an answer's limit.
                    recording
                        .count(bytes.len() / 4)
                        .and_then(|()| recording.push(Delta::Image(Image { file, media_type })))
                }
                Some(Ok(ModelEvent::Usage(usage))) => {
                    counts.usage = Some(usage);
                    continue;
                }
                Some(Ok(ModelEvent::Raw(payload))) => {
                    recording.push_raw(payload);
                    continue;
                }
                Some(Ok(ModelEvent::Finished { reason, native, cost })) => {
                    (recording.message.native, counts.cost) = (native, cost);
                    return Ok(Close::Finished(reason));
                }
                Some(Err(failure)) => return Ok(Close::Failed(failure)),
                None => Err(Error::new(ErrorCode::BrokenStream, "The answer broke off before its end. Try again.")),
            };
            if let Err(error) = taken {
                return Ok(for_the_person(error));
            }
        }
    }

    async fn conclude(
        &mut self,
        model: &Model,
        mut fitted: Fitted,
        mut recording: Recording,
        counts: Counts,
        close: Close,
        patience: &Patience,
    ) -> Result<Turn, Setback> {
        // What follows at once, a dispatch or the run's end, is synced, and takes this with it.
        let mut writer = self.engine.store.write(Durability::Process).await?;
        recording.end_reasoning();
        recording.save_batch(&mut writer, &mut self.journal).await?;
        if let Close::Finished(_) = close {
            recording.store(&mut writer, &mut self.journal).await?;
            self.journal.run.turns += 1;
        }
        let was_billed = recording.has_output() || counts.usage.is_some() || matches!(close, Close::Finished(_));
        let Recording { mut message, mut step, is_stored, .. } = recording;
        let text_was_shown = message.texts().any(|text| !text.is_empty());
        let passing = matches!(&close, Close::Failed(failure) if patience.allows(failure, text_was_shown));
        let (status, step_status) = match &close {
            Close::Finished(Finish::Length | Finish::ContentFilter) => {
                (MessageStatus::Incomplete, StepStatus::Completed)
            }
            Close::Finished(_) => (MessageStatus::Completed, StepStatus::Completed),
            Close::Stopped => (MessageStatus::Incomplete, StepStatus::Cancelled),
            Close::Failed(failure) => {
                step.error = Some(failure.error.clone());
                (if passing { MessageStatus::Abandoned } else { MessageStatus::Incomplete }, StepStatus::Failed)
            }
        };
        if was_billed {
            let spend = model.spend(counts.usage, counts.cost);
            (message.spend, step.spend) = (Some(spend), Some(spend));
            let used = fitted.measure(counts.usage, &message);
            self.charge(&mut writer, &spend, used).await?;
            writer.save_context_view(&self.journal.run.thread_id, &fitted.view).await?;
        }
        if is_stored {
            self.journal.end_message(&mut message, status);
            for call in message.tool_calls().filter(|_| matches!(close, Close::Finished(_))) {
                let arguments = call.parsed_arguments().ok();
                let raw_arguments = arguments.is_none().then(|| call.arguments.clone());
                let (call_id, name, arguments) = (call.id.clone(), call.name.clone(), arguments.unwrap_or_default());
                self.journal.tell(EventKind::ToolCall { call_id, name, arguments, raw_arguments });
            }
            if status != MessageStatus::Completed {
                self.journal.end_open_calls(&mut message);
            }
            writer.save_message(&message).await?;
        }
        step.end(step_status);
        writer.save_step(&self.journal.run.id, &step).await?;
        self.journal.commit(writer).await?;

        let incomplete = |reason| Turn::End(Ending::Incomplete(reason));
        Ok(match close {
            Close::Failed(failure) => return Err(Setback::new(failure, passing)),
            Close::Stopped => Turn::End(self.stopped()),
            Close::Finished(Finish::Length) => incomplete(fitted.length_limit),
            Close::Finished(Finish::ContentFilter) => incomplete(IncompleteReason::ContentFilter),
            Close::Finished(_) if message.tool_calls().next().is_some() => Turn::CallTools(message),
            Close::Finished(Finish::Paused) => Turn::Paused,
            Close::Finished(_) => Turn::End(Ending::Completed),
        })
    }

    /// Adds a model call to the run, the thread, the month and the run's budgets.
    pub(super) async fn charge(
        &mut self,
        writer: &mut bobbin_store::Writer,
        spend: &bobbin_domain::Spend,
        used: Usage,
    ) -> Result<()> {
        let run = &mut self.journal.run;
        run.spend.add(spend);
        writer.add_spend(&run.thread_id, &run.author, spend).await?;
        self.used.input = self.used.input.saturating_add(used.input);
        self.used.output = self.used.output.saturating_add(used.output);
        if self.journal.is_asked_to_stop(writer).await? {
            self.stop.cancel();
        }
        Ok(())
    }
}
