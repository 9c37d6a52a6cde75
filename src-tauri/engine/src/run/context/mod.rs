//! History is the record; the prompt is a view of it that fits the model's window and the run's budgets.

mod attachments;
mod estimate;
mod pressure;
mod room;
mod selection;
mod summary;
mod view;
mod voices;

use bobbin_domain::{Budget, Error, ErrorCode, EventKind, PromptShares, Result, Timestamp, ToolChoice, Usage};
use bobbin_domain::{ContextStrategy, ContextView, Generation, IncompleteReason, Message, Part, Role};
use bobbin_providers::{ModelError, Remedy, Request};

pub use self::pressure::Pressure;
use self::room::Room;
use self::selection::{Selection, select};
use super::answer::{Patience, Setback};
use super::{Ending, Runner};
use crate::model::Model;

/// No tokenizer is further from the estimate. A larger figure from a refusal holds for that one answer.
const LARGEST_SCALE: f64 = 4.0;
const GO_ON: &str = "Your answer was cut off. Continue exactly where it stopped, without repeating any of it.";

pub enum Fit {
    Ready(Box<Fitted>),
    End(Ending),
}

pub struct Fitted {
    pub request: Request,
    pub view: ContextView,
    pub shares: PromptShares,
    /// What it means if the service says that the answer reached its limit.
    pub length_limit: IncompleteReason,
    estimate: u64,
    /// Whether no cut could make it shorter.
    is_least: bool,
}

impl Fitted {
    /// For an answer that was cut off, whether its prompt had filled a window that Bobbin did not know of.
    pub fn crowding(&self, model: &Model, usage: Usage) -> Option<ModelError> {
        let window =
            pressure::filled_window(usage).filter(|window| model.window().is_none_or(|known| *window < known))?;
        let remedy = Remedy::Shorten { window: Some(window), prompt_tokens: usage.input.try_into().ok() };
        let error = Error::new(ErrorCode::ContextOverflow, "The thread left too little room for the answer.");
        (!self.is_least).then_some(ModelError { error, remedy })
    }

    /// Corrects the view with the service's counts, and returns what the call used of the run's budgets.
    pub fn measure(&mut self, usage: Option<Usage>, answer: &Message) -> Usage {
        self.view.scale = self.view.scale.min(LARGEST_SCALE);
        let input = (self.estimate as f64 * self.view.scale) as u64;
        let guess = Usage { input, output: estimate::message(answer), ..Usage::default() };
        // A hosted tool's reading is counted as prompt tokens, and says nothing of the prompt.
        let is_plain = !answer.parts.iter().any(|part| matches!(part, Part::HostedCall(_) | Part::Sources { .. }));
        let counted = usage.filter(|_| is_plain);
        // In a short prompt, the service's own framing outweighs the text.
        if let Some(counted) = counted.filter(|_| self.estimate >= 500) {
            self.view.scale = (counted.input as f64 / self.estimate as f64).clamp(1.0, LARGEST_SCALE);
        }
        let context = counted.unwrap_or(guess);
        self.view.used = context.input.saturating_add(context.output).try_into().unwrap_or(u32::MAX);
        usage.unwrap_or(guess)
    }
}

/// The selected messages in the order in which the model reads them, with the summary where the cut is.
fn arrange(selection: Selection, summary: Option<Message>, paused: bool) -> Vec<Message> {
    let Selection { opening, question, recent, .. } = selection;
    let mut messages: Vec<Message> = opening.into_iter().chain(summary).chain(question).chain(recent).collect();
    let has_calls = |message: &Message| message.tool_calls().next().is_some();
    // An answer that was stopped while it reasoned is not sent, so there is nothing to continue.
    let last_sent = messages.iter().rfind(|message| has_calls(message) || message.texts().next().is_some());
    if !paused && last_sent.is_none_or(|last| last.role == Role::Assistant && !has_calls(last)) {
        messages.push(Message::new(Role::User, GO_ON));
    }
    messages
}

impl Runner {
    pub(super) async fn fit(
        &mut self,
        model: &Model,
        pressure: &mut Pressure,
        patience: &Patience,
        paused: bool,
    ) -> Result<Fit, Setback> {
        let budgets = self.lineage.left();
        if budgets.completion_tokens == Some(0) {
            return Ok(Fit::End(Ending::Incomplete(IncompleteReason::MaxCompletionTokens)));
        }
        let (thread, branch) = (self.journal.run.thread_id.clone(), self.journal.run.branch);
        let passages = self.unasked_passages(model).await?;

        let (tools, instructions) = (self.toolbox.specs(), self.instructions(model));
        let passage_tokens = passages.as_deref().map_or(0, estimate::text);
        let tool_tokens: u64 = tools.iter().map(estimate::tool).sum();
        let fixed = passage_tokens + estimate::text(&instructions) + tool_tokens;
        let mut reader = self.engine.store.read().await?;
        let (length, last_view) = reader.length_and_view(branch).await?;
        let mut view = self.view_to_build_on(model, last_view);
        view.scale = pressure.scale_from(view.scale);
        let room = Room::new(model, &self.spec, fixed, &budgets, view.scale);
        let bounds = room.bounds(view.start, self.library.inline_bytes);
        let mut selection = select(&mut reader, branch, length, &bounds).await?;
        drop(reader);

        if let Some(reason) = room.shortage(&selection)? {
            return Ok(Fit::End(Ending::Incomplete(reason)));
        }
        let Selection { opening, question, recent, .. } = &mut selection;
        self.screen(opening.iter_mut().chain(question).chain(recent).collect(), true).await?;
        if room.summary > 0 && !self.summarise(model, &mut view, selection.start, &room, pressure, patience).await? {
            return Ok(Fit::End(self.stopped()));
        }

        (view.start, view.keeps_opening) = (selection.start, selection.keeps_opening());
        let (generation, length_limit) = self.generation(model, &budgets, &selection);
        let is_least = selection.is_least();
        let mut summary = summary::as_message(&view, &room);
        if let Some(summary) = &mut summary {
            self.screen_aside(summary, "the summary").await?;
        }
        let (left_out, has_summary) = (selection.left_out(), summary.is_some());
        let mut messages = arrange(selection, summary, paused);
        messages.extend(self.correction.iter().flatten().cloned());
        let instructions = self.tell_voices_apart(instructions, &mut messages).await?;
        let message_tokens = messages.iter().map(estimate::message).sum::<u64>();
        let estimate = room.fixed + message_tokens;
        let shares = PromptShares {
            instructions: estimate::text(&instructions),
            tools: tool_tokens,
            tool_count: tools.len(),
            messages: message_tokens + passage_tokens,
            message_count: messages.len(),
            left_out,
            has_summary,
        };
        pressure.sending(estimate, is_least);
        let question = messages.iter().rposition(|message| message.role == Role::User);
        if let Some((text, question)) = passages.zip(question) {
            messages[question].parts.push(Part::Text { text });
        }
        let images = view::images_of(&messages, &self.engine.store).await?;
        let request = model.request(thread.as_str(), &instructions, &messages, &images, &tools, &generation);
        if let Some(question) = messages.last().filter(|last| last.role == Role::User) {
            self.tell_unseen(model, question, &request);
        }
        Ok(Fit::Ready(Box::new(Fitted { request, view, shares, length_limit, estimate, is_least })))
    }

    /// What changes least comes first, so that the service's cache keeps it.
    fn instructions(&self, model: &Model) -> String {
        let given = self.library.paragraphs(model, self.toolbox.uses_folder());
        let today = Timestamp::now().local("Today is %A, %Y-%m-%d.");
        let last = [&self.toolbox.instructions, &today, &self.extra_instructions];
        let paragraphs = [&self.spec.instructions].into_iter().chain(&given).chain(last).map(|text| text.trim());
        paragraphs.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    /// What `file_search` would find for the question, if the model cannot call it.
    async fn unasked_passages(&mut self, model: &Model) -> Result<Option<String>> {
        let (Some(recall), most @ 1..) = (&self.library.recall, self.library.unasked_passages(model)) else {
            return Ok(None);
        };
        let last = self.engine.store.read().await?.last_message(recall.branch).await?;
        let found = recall.passages(&last.map(|last| last.text()).unwrap_or_default(), most).await?;
        if found.sources.is_empty() {
            return Ok(None);
        }
        let mut passages = Message::new(Role::User, found.text);
        self.screen_aside(&mut passages, "passages of the files").await?;
        Ok(Some(format!("<passages from=\"the files\">\n{}\n</passages>", passages.text())))
    }

    fn tell_unseen(&mut self, model: &Model, question: &Message, request: &Request) {
        let (all, seen) = (question.sights().count(), question.sights().filter(|image| request.shows(image)).count());
        let advice = match seen {
            _ if seen == all => return,
            0 => format!(
                "{} cannot see images, so it was only told that there are some. Choose another model.",
                model.info.id
            ),
            _ => format!(
                "{} takes only {seen} of the {all} images. Send the others in a message of their own.",
                model.info.id
            ),
        };
        self.journal.tell(EventKind::ImagesUnseen { error: Error::invalid(advice) });
        self.journal.show();
    }

    /// The agent's settings for this one call, and which limit an answer that is too long has then reached.
    fn generation(&self, model: &Model, budgets: &Budget, selection: &Selection) -> (Generation, IncompleteReason) {
        let mut generation = self.spec.generation.clone();
        generation.effort = self.journal.run.overrides.in_force().effort.or(generation.effort);
        let has_answered = selection.recent.last().is_some_and(|last| last.role == Role::Assistant);
        if has_answered && generation.tool_choice != ToolChoice::None {
            generation.tool_choice = ToolChoice::Auto;
        }
        let longest = generation.max_output_tokens.or(model.info.max_output).unwrap_or(u32::MAX);
        match budgets.completion_tokens.filter(|left| *left <= longest) {
            None => (generation, IncompleteReason::MaxTokens),
            left => (Generation { max_output_tokens: left, ..generation }, IncompleteReason::MaxCompletionTokens),
        }
    }

    /// The last prompt's cut holds for as long as the model and the limits are the same.
    fn view_to_build_on(&self, model: &Model, last: Option<ContextView>) -> ContextView {
        let (run, limits, window) = (&self.journal.run, &self.spec.limits, model.window());
        // What is left of a budget depends on the run, so its cuts do not outlast it.
        let budget = self.lineage.left().prompt_tokens.map(|_| run.id.as_str());
        let fitted_for = serde_json::json!([run.model, window, limits.context, budget]).to_string();
        let fresh =
            ContextView { start: 0, keeps_opening: false, summary: None, window, used: 0, scale: 1.0, fitted_for };
        match last {
            Some(last) if last.fitted_for == fresh.fitted_for => last,
            // A summary was paid for, and serves any model.
            Some(ContextView { summary: Some(summary), start, .. }) if limits.context == ContextStrategy::Summarise => {
                ContextView { summary: Some(summary), start, ..fresh }
            }
            _ => fresh,
        }
    }
}
