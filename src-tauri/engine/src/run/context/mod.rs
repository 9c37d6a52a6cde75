//! History is the record; the prompt is a view of it that fits the model's window and the run's budgets.

mod estimate;
mod pressure;
mod selection;
mod summary;

use bobbin_domain::{ContextStrategy, ContextView, IncompleteReason, Message, Part, Role, ToolChoice, ToolSpec, Usage};
use bobbin_providers::Request;

pub use self::pressure::Pressure;
use self::selection::{Bounds, Selection, select};
use super::answer::{Patience, Setback};
use super::{Ending, Runner};
use crate::model::Model;

/// For a model that nothing is known of. If it is less, the service's refusal teaches it.
const ASSUMED_WINDOW: u32 = 128_000;
const USUAL_ANSWER: u32 = 16_000;
/// Plain English has about this share of the estimated tokens. A message is refused only if even that is too many.
const BEST_CASE: f64 = 0.9;
const GO_ON: &str = "Your answer was cut off. Continue exactly where it stopped, without repeating any of it.";

pub enum Fit {
    Ready(Box<Fitted>),
    End(Ending),
}

pub struct Fitted {
    pub request: Request,
    pub view: ContextView,
    /// What it means if the service says that the answer reached its limit.
    pub length_limit: IncompleteReason,
    estimate: u64,
}

impl Fitted {
    /// Corrects the view with the service's counts, and returns what the call used of the run's budgets.
    pub fn measure(&mut self, usage: Option<Usage>, answer: &Message) -> Usage {
        let input = (self.estimate as f64 * self.view.scale) as u64;
        let guess = Usage { input, output: estimate::message(answer), ..Usage::default() };
        // A hosted tool's reading is counted as prompt tokens, and says nothing of the prompt.
        let is_plain = !answer.parts.iter().any(|part| matches!(part, Part::HostedCall(_) | Part::Sources { .. }));
        let counted = usage.filter(|_| is_plain);
        // In a short prompt, the service's own framing outweighs the text.
        if let Some(counted) = counted.filter(|_| self.estimate >= 500) {
            self.view.scale = (counted.input as f64 / self.estimate as f64).clamp(1.0, 4.0);
        }
        let context = counted.unwrap_or(guess);
        self.view.used = context.input.saturating_add(context.output).try_into().unwrap_or(u32::MAX);
        usage.unwrap_or(guess)
    }
}

/// The part of the window that is kept free for the answer.
fn answer_reserve(model: &Model, asked: Option<u32>) -> u32 {
    let window = model.window().unwrap_or(ASSUMED_WINDOW);
    let usual = USUAL_ANSWER.min(window / 4).min(model.info.max_output.unwrap_or(u32::MAX));
    asked.map_or(usual, |asked| asked.min(window / 2))
}

impl Runner {
    pub(super) async fn fit(
        &mut self,
        model: &Model,
        pressure: &mut Pressure,
        patience: &Patience,
        paused: bool,
    ) -> Result<Fit, Setback> {
        let (thread, limits) = (self.journal.run.thread_id.clone(), self.spec.limits.clone());
        let left = |budget: Option<u32>, used: u64| budget.map(|budget| u64::from(budget).saturating_sub(used) as u32);
        let (prompt_left, answer_left) =
            (left(limits.max_prompt_tokens, self.used.input), left(limits.max_completion_tokens, self.used.output));
        if answer_left == Some(0) {
            return Ok(Fit::End(Ending::Incomplete(IncompleteReason::MaxCompletionTokens)));
        }
        let mut generation = self.spec.generation.clone();
        let mut length_limit = IncompleteReason::MaxTokens;
        if answer_left
            .is_some_and(|left| generation.max_output_tokens.or(model.info.max_output).is_none_or(|most| left <= most))
        {
            (generation.max_output_tokens, length_limit) = (answer_left, IncompleteReason::MaxCompletionTokens);
        }
        if self.journal.run.turns > 0 && generation.tool_choice != ToolChoice::None {
            generation.tool_choice = ToolChoice::Auto;
        }
        let tools: Vec<ToolSpec> =
            self.spec.tools.iter().filter_map(|grant| Some(bobbin_tools::find(&grant.tool)?.spec())).collect();
        let fixed = estimate::text(&self.spec.instructions) + tools.iter().map(estimate::tool).sum::<u64>();

        let mut reader = self.engine.store.read().await?;
        let mut view = self.view_to_build_on(model, reader.context_view(&thread).await?);
        view.scale = view.scale.max(pressure.scale);
        pressure.scale = view.scale;
        let window =
            model.window().unwrap_or(ASSUMED_WINDOW) - answer_reserve(model, self.spec.generation.max_output_tokens);
        let unscaled = |tokens: u32| (f64::from(tokens) / view.scale) as u64;
        let whole_room = unscaled(window.min(prompt_left.unwrap_or(u32::MAX)));
        let summarises = limits.context == ContextStrategy::Summarise;
        let room = whole_room.saturating_sub(fixed + if summarises { summary::allowance(whole_room) } else { 0 });
        let most_messages =
            if let ContextStrategy::LastMessages(count) = limits.context { Some(count as usize) } else { None };
        let selection = select(&mut reader, &thread, &Bounds { room, floor: view.start, most_messages }).await?;
        drop(reader);

        let least =
            fixed + selection.question.iter().chain(selection.recent.last()).map(estimate::message).sum::<u64>();
        if model.window().is_some_and(|window| least as f64 * BEST_CASE > f64::from(window)) {
            return Err(pressure::cannot_fit(model.window()).into());
        }
        if prompt_left.is_some_and(|left| least > unscaled(left)) {
            return Ok(Fit::End(Ending::Incomplete(IncompleteReason::MaxPromptTokens)));
        }
        if summarises && !self.summarise(model, &mut view, selection.start, whole_room, pressure, patience).await? {
            return Ok(Fit::End(self.stopped()));
        }

        let is_least = selection.is_least();
        let Selection { opening, question, recent, start } = selection;
        (view.start, view.keeps_opening) =
            (start, opening.is_some() || question.as_ref().is_some_and(|first| first.depth == 0));
        let summary = view.summary.as_deref().map(summary::as_message);
        let mut messages: Vec<Message> = opening.into_iter().chain(summary).chain(question).chain(recent).collect();
        let is_cut_off = |last: &Message| last.role == Role::Assistant && last.tool_calls().next().is_none();
        if !paused && messages.last().is_none_or(is_cut_off) {
            messages.push(Message::new(Role::User, GO_ON));
        }
        let estimate = fixed + messages.iter().map(estimate::message).sum::<u64>();
        pressure.sending(estimate, is_least);
        let request = model.request(thread.as_str(), &self.spec.instructions, &messages, &tools, &generation);
        Ok(Fit::Ready(Box::new(Fitted { request, view, length_limit, estimate })))
    }

    /// The last prompt's cut holds for as long as the model and the limits are the same.
    fn view_to_build_on(&self, model: &Model, last: Option<ContextView>) -> ContextView {
        let (run, limits, window) = (&self.journal.run, &self.spec.limits, model.window());
        // What is left of a budget depends on the run, so its cuts do not outlast it.
        let budget = limits.max_prompt_tokens.map(|_| run.id.as_str());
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
