use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ProviderId, Usage};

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
