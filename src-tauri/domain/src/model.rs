use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Effort, ProviderId, Usage};

/// A model at a provider.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct ModelRef {
    pub provider: ProviderId,
    pub model: String,
}

/// What is known of a model. `None` means unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ModelInfo {
    pub id: String,
    pub context_window: Option<u32>,
    pub max_output: Option<u32>,
    pub price: Option<Price>,
    pub calls_tools: Option<bool>,
    pub reasons: Option<bool>,
    /// The efforts that it can be asked for.
    pub efforts: Option<Vec<Effort>>,
    /// Whether its reasoning is set as a number of tokens, and not as a level.
    pub reasons_by_budget: Option<bool>,
    /// Whether it accepts a temperature and a top P.
    pub takes_sampling: Option<bool>,
    pub sees_images: Option<bool>,
    pub returns_images: Option<bool>,
}

impl ModelInfo {
    /// Fills what is unknown from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            id: self.id,
            context_window: self.context_window.or(other.context_window),
            max_output: self.max_output.or(other.max_output),
            price: self.price.or(other.price),
            calls_tools: self.calls_tools.or(other.calls_tools),
            reasons: self.reasons.or(other.reasons),
            efforts: self.efforts.or(other.efforts),
            reasons_by_budget: self.reasons_by_budget.or(other.reasons_by_budget),
            takes_sampling: self.takes_sampling.or(other.takes_sampling),
            sees_images: self.sees_images.or(other.sees_images),
            returns_images: self.returns_images.or(other.returns_images),
        }
    }
}

/// US dollars per million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: Option<f64>,
    pub cache_write: Option<f64>,
}

impl Price {
    /// In US dollars.
    pub fn of(&self, usage: &Usage) -> f64 {
        let fresh = usage.input.saturating_sub(usage.cache_read).saturating_sub(usage.cache_write);
        let per_million = fresh as f64 * self.input
            + usage.cache_read as f64 * self.cache_read.unwrap_or(self.input)
            + usage.cache_write as f64 * self.cache_write.unwrap_or(self.input)
            + usage.output as f64 * self.output;
        per_million / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cached_tokens_are_priced_apart() {
        let price = Price { input: 3.0, output: 15.0, cache_read: Some(0.5), cache_write: None };
        let usage = Usage { input: 4_000_000, output: 1_000_000, cache_read: 2_000_000, cache_write: 1_000_000 };
        assert_eq!(price.of(&usage), 3.0 + 1.0 + 3.0 + 15.0);
    }
}
