//! The rolling summary that stands for what a cut has left out.

use std::ops::Range;

use bobbin_domain::{BranchKey, ContextView, EventKind, Message, Result, Role, Step, StepKind, StepStatus, Usage};
use bobbin_store::{Durability, Reader};

use super::room::{Room, answer_reserve};
use super::selection::walk_back;
use super::view::Shares;
use super::{Pressure, estimate};
use crate::model::Model;
use crate::run::Runner;
use crate::run::answer::{Patience, Setback};

/// Bounds the wait and the cost when summaries are turned on in a thread that is already huge.
const MOST_CALLS: u64 = 8;

/// Cut to its share, since it may have been written for a model with a larger window.
fn text_of<'a>(view: &'a ContextView, room: &Room) -> Option<&'a str> {
    view.summary.as_deref().map(|summary| estimate::truncated(summary, room.summary))
}

pub fn as_message(view: &ContextView, room: &Room) -> Option<Message> {
    let text = format!("[A summary of the part of this conversation that is left out]\n{}", text_of(view, room)?);
    Some(Message::new(Role::User, text))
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
    let speaker = if message.role == Role::User {
        "User"
    } else {
        message.author.as_ref().map_or("Assistant", |author| &author.agent)
    };
    let calls =
        message.tool_calls().map(|call| format!("\n[{} {} gave: {}]", call.name, call.arguments, call.result().output));
    format!("{speaker}: {}{}\n\n", message.text(), calls.collect::<String>())
}

/// The newest lines of a transcript, each with its message's depth, from which portions are taken oldest first.
struct Backlog {
    /// Newest first.
    lines: Vec<(u32, String)>,
    portion: u64,
}

impl Backlog {
    /// The newest messages that the calls can take, newest first.
    async fn gather(reader: &mut Reader, branch: BranchKey, depths: Range<u32>, portion: u64) -> Result<Vec<Message>> {
        let (mut messages, mut tokens) = (Vec::new(), 0);
        walk_back(reader, branch, depths, Shares { room: portion, inline_bytes: portion }, |message| {
            tokens += estimate::text(&transcribe(&message)).min(portion);
            messages.push(message);
            tokens < portion * MOST_CALLS
        })
        .await?;
        Ok(messages)
    }

    fn of(messages: &[Message], portion: u64) -> Self {
        let line = |message: &Message| (message.depth, estimate::truncated(&transcribe(message), portion).to_owned());
        Self { lines: messages.iter().map(line).collect(), portion }
    }

    fn take_portion(&mut self) -> Option<String> {
        let (mut text, mut left) = (String::new(), self.portion);
        while let Some((_, line)) = self.lines.pop_if(|(_, line)| estimate::text(line) <= left) {
            left -= estimate::text(&line);
            text.push_str(&line);
        }
        (!text.is_empty()).then_some(text)
    }

    fn next_depth(&self) -> Option<u32> {
        self.lines.last().map(|(depth, _)| *depth)
    }
}

impl Runner {
    /// Folds the messages from `view.start` up to `end` into the view's summary, saving each step.
    /// Returns false if the run was stopped.
    pub(super) async fn summarise(
        &mut self,
        model: &Model,
        view: &mut ContextView,
        end: u32,
        room: &Room,
        pressure: &mut Pressure,
        patience: &Patience,
    ) -> Result<bool, Setback> {
        let (branch, instructions) = (self.journal.run.branch, instructions(room.summary));
        let portion = room.summary_request.saturating_sub(room.summary + estimate::text(&instructions) + 32).max(16);
        let mut messages =
            Backlog::gather(&mut self.engine.store.read().await?, branch, view.start..end, portion).await?;

        self.screen(messages.iter_mut().collect(), false).await?;
        let mut backlog = Backlog::of(&messages, portion);
        while let Some(portion) = backlog.take_portion() {
            // It may have been written for an agent without this one's rules.
            let mut earlier = text_of(view, room).map(|summary| Message::new(Role::User, summary));
            if let Some(earlier) = &mut earlier {
                self.screen_aside(earlier, "the summary").await?;
            }
            let text = earlier.map(|summary| format!("Earlier summary: {}\n\n", summary.text())).unwrap_or_default()
                + &portion;
            self.journal.tell(EventKind::Summarising);
            self.journal.show();
            let request = model.short_request(&instructions, &text, answer_reserve(model, None));
            let input = estimate::text(&instructions) + estimate::text(&text);
            pressure.sending(input, false);
            let mut step = Step::begin(StepKind::Summary, &self.journal.run);
            self.record_request(&step, &request).await?;
            let Some(answer) = self.stop.run_until_cancelled(model.short_answer(&request)).await else {
                return Ok(false);
            };

            let mut writer = self.engine.store.write(Durability::Process).await?;
            match &answer {
                Ok((summary, spend)) => {
                    let guess = Usage { input, output: estimate::text(summary), ..Usage::default() };
                    self.charge(&mut writer, &step.author, spend, spend.usage.unwrap_or(guess)).await?;
                    if !summary.trim().is_empty() {
                        view.summary = Some(estimate::truncated(summary.trim(), room.summary).to_owned());
                    }
                    view.start = backlog.next_depth().unwrap_or(end);
                    writer.save_context_view(branch, view).await?;
                    step.spend = Some(*spend);
                }
                Err(failure) => step.error = Some(failure.error.clone()),
            }
            step.end(if answer.is_ok() { StepStatus::Completed } else { StepStatus::Failed });
            writer.save_step(&self.journal.run.id, &step).await?;
            writer.commit().await?;
            answer.map_err(|failure| patience.judge(failure, false))?;
        }
        Ok(true)
    }
}
