//! The rolling summary that stands for what a cut has left out.

use bobbin_domain::{ContextView, EventKind, Message, Role, Step, StepKind, StepStatus, Usage};
use bobbin_store::Durability;

use super::selection::walk_back;
use super::{Pressure, estimate};
use crate::model::Model;
use crate::run::Runner;
use crate::run::answer::{Patience, Setback};

/// Bounds the wait and the cost when summaries are turned on in a thread that is already huge.
const MOST_CALLS: u64 = 8;

/// The tokens that are set aside for the summary, out of a prompt's room.
pub fn allowance(room: u64) -> u64 {
    (room / 5).min(2000)
}

pub fn as_message(summary: &str) -> Message {
    Message::new(Role::User, format!("[A summary of the part of this conversation that is left out]\n{summary}"))
}

fn instructions(allowance: u64) -> String {
    format!(
        "Summarise the conversation that you are given, so that it can be continued without it. Carry over what an \
         earlier summary says. Keep facts, names, numbers, decisions and open questions. Write at most {} words, in \
         the conversation's language, and reply with the summary alone.",
        allowance / 2
    )
}

fn transcribe(message: &Message) -> String {
    let speaker = if message.role == Role::User { "User" } else { "Assistant" };
    let calls =
        message.tool_calls().map(|call| format!("\n[{} {} gave: {}]", call.name, call.arguments, call.result().output));
    format!("{speaker}: {}{}\n\n", message.text(), calls.collect::<String>())
}

impl Runner {
    /// Folds the messages from `view.start` up to `end` into the view's summary, saving each step.
    /// Returns false if the run was stopped.
    pub(super) async fn summarise(
        &mut self,
        model: &Model,
        view: &mut ContextView,
        end: u32,
        room: u64,
        pressure: &mut Pressure,
        patience: &Patience,
    ) -> Result<bool, Setback> {
        let (thread, allowance) = (self.journal.run.thread_id.clone(), allowance(room));
        let instructions = instructions(allowance);
        let portion = room.saturating_sub(allowance + estimate::text(&instructions) + 32).max(16);
        let (mut lines, mut tokens) = (Vec::new(), 0);
        walk_back(&mut self.engine.store.read().await?, &thread, view.start..end, |message| {
            let line = estimate::truncated(&transcribe(&message), portion).to_owned();
            tokens += estimate::text(&line);
            lines.push((message.depth, line));
            tokens < portion * MOST_CALLS
        })
        .await?;

        while !lines.is_empty() {
            let mut text =
                view.summary.as_ref().map(|summary| format!("Earlier summary: {summary}\n\n")).unwrap_or_default();
            let mut left = portion;
            while let Some((_, line)) = lines.pop_if(|(_, line)| estimate::text(line) <= left) {
                left -= estimate::text(&line);
                text.push_str(&line);
            }
            self.journal.tell(EventKind::Summarising);
            self.journal.show();
            let request = model.short_request(&instructions, &text, super::answer_reserve(model, None));
            pressure.sending(estimate::text(&instructions) + estimate::text(&text), false);
            let mut step = Step::begin(StepKind::Summary, &self.journal.run);
            self.record_request(&step, &request).await?;
            let Some(answer) = self.stop.run_until_cancelled(model.short_answer(&request)).await else {
                return Ok(false);
            };

            let mut writer = self.engine.store.write(Durability::Process).await?;
            match &answer {
                Ok((summary, spend)) => {
                    let guess =
                        Usage { input: estimate::text(&text), output: estimate::text(summary), ..Usage::default() };
                    self.charge(&mut writer, spend, spend.usage.unwrap_or(guess)).await?;
                    if !summary.trim().is_empty() {
                        view.summary = Some(estimate::truncated(summary.trim(), allowance).to_owned());
                    }
                    view.start = lines.last().map_or(end, |(depth, _)| *depth);
                    writer.save_context_view(&thread, view).await?;
                    step.spend = Some(*spend);
                }
                Err(failure) => step.error = Some(failure.error.clone()),
            }
            step.end(if answer.is_ok() { StepStatus::Completed } else { StepStatus::Failed });
            writer.save_step(&self.journal.run.id, &step).await?;
            writer.commit().await?;
            if let Err(failure) = answer {
                let passing = patience.allows(&failure, false);
                return Err(Setback::new(failure, passing));
            }
        }
        Ok(true)
    }
}
