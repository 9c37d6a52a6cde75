//! How the model's window and what is left of the run's budgets are shared out.

use bobbin_domain::{AgentSpec, Budget, ContextStrategy, IncompleteReason, Result};

use super::selection::{Bounds, Selection};
use super::{estimate, pressure};
use crate::model::Model;

/// For a model that nothing is known of. If it is less, the service's refusal teaches it.
const ASSUMED_WINDOW: u32 = 128_000;
const USUAL_ANSWER: u32 = 16_000;
const LONGEST_SUMMARY: u64 = 2000;
/// Plain English has about this share of the estimated tokens. A message is refused only if even that is too many.
const BEST_CASE: f64 = 0.9;

/// The part of the window that is kept free for the answer.
pub fn answer_reserve(model: &Model, asked: Option<u32>) -> u32 {
    let window = model.window().unwrap_or(ASSUMED_WINDOW);
    let usual = USUAL_ANSWER.min(window / 4).min(model.info.max_output.unwrap_or(u32::MAX));
    asked.map_or(usual, |asked| asked.min(window / 2))
}

/// One prompt's shares, in estimated tokens.
pub struct Room {
    /// What the instructions and the tools take.
    pub fixed: u64,
    /// For the summary. Nothing unless the agent summarises.
    pub summary: u64,
    /// For the whole of a request for a summary.
    pub summary_request: u64,
    messages: u64,
    most_messages: Option<usize>,
    window: Option<u32>,
    budget: Option<u64>,
}

impl Room {
    /// `scale` is the service's tokens for each estimated one.
    pub fn new(model: &Model, spec: &AgentSpec, fixed: u64, budgets: &Budget, scale: f64) -> Self {
        let unscaled = |tokens: u32| (f64::from(tokens) / scale) as u64;
        let budget = budgets.prompt_tokens.map(unscaled);
        let beside = |answer: Option<u32>| {
            let free = model.window().unwrap_or(ASSUMED_WINDOW) - answer_reserve(model, answer);
            unscaled(free).min(budget.unwrap_or(u64::MAX))
        };
        let whole = beside(spec.generation.max_output_tokens);
        let (summary, most_messages) = match spec.limits.context {
            ContextStrategy::Auto => (0, None),
            ContextStrategy::LastMessages(count) => (0, Some(count as usize)),
            ContextStrategy::Summarise => ((whole / 5).min(LONGEST_SUMMARY), None),
        };
        let messages = whole.saturating_sub(fixed + summary);
        Self { fixed, summary, summary_request: beside(None), messages, most_messages, window: model.window(), budget }
    }

    pub fn bounds(&self, floor: u32, inline_bytes: u64) -> Bounds {
        Bounds { room: self.messages, floor, most_messages: self.most_messages, inline_bytes }
    }

    /// Fails if the window cannot hold what no cut removes, and names the budget that cannot.
    pub fn shortage(&self, selection: &Selection) -> Result<Option<IncompleteReason>> {
        let least = self.fixed + selection.indispensable().map(estimate::message).sum::<u64>();
        if let Some(window) = self.window.filter(|window| least as f64 * BEST_CASE > f64::from(*window)) {
            return Err(match self.fixed > least / 2 {
                true => pressure::agent_cannot_fit(window),
                false => pressure::cannot_fit(Some(window)),
            });
        }
        Ok(self.budget.is_some_and(|budget| least > budget).then_some(IncompleteReason::MaxPromptTokens))
    }
}
