//! What a service's "too long" teaches about its window and its tokenizer.

use bobbin_domain::{Error, ErrorCode, Result, Usage};

use crate::Engine;
use crate::model::Model;

pub fn cannot_fit(window: Option<u32>) -> Error {
    let window = window.map_or("context window".to_owned(), |tokens| format!("context window of {tokens} tokens"));
    let advice = format!(
        "The last message is too long for this model's {window}, even without the rest of the thread. \
         Send a shorter one, or choose a model with a larger window."
    );
    Error::new(ErrorCode::ContextOverflow, advice)
}

pub fn agent_cannot_fit(window: u32) -> Error {
    let advice = format!(
        "The agent's instructions and tools leave no room in this model's context window of {window} tokens. \
         Shorten them, or choose a model with a larger window."
    );
    Error::new(ErrorCode::ContextOverflow, advice)
}

/// A local server ends an answer where its window does, and says only that it was too long. Windows come in steps of
/// 256, which tells them from a limit on the answer alone: that makes the answer's own length round.
pub fn filled_window(Usage { input, output, .. }: Usage) -> Option<u32> {
    let total = input.saturating_add(output).min(u32::MAX.into());
    let window = (total + 1) / 256 * 256;
    // Servers differ in whether the last token has to fit.
    let is_full = window.abs_diff(total) <= 1 && output < window / 4 && output % 50 != 0 && output % 32 != 0;
    window.try_into().ok().filter(|_| is_full)
}

#[derive(Default)]
pub struct Pressure {
    /// Real tokens for each estimated one, at the least.
    scale: f64,
    sent: u64,
    sent_least: bool,
}

impl Pressure {
    /// The scale to fit with: what the thread has measured, unless a refusal has shown more.
    pub fn scale_from(&mut self, measured: f64) -> f64 {
        self.scale = self.scale.max(measured);
        self.scale
    }

    /// Notes the estimated size of the request that goes out, and whether it could be any shorter.
    pub fn sending(&mut self, tokens: u64, is_least: bool) {
        (self.sent, self.sent_least) = (tokens.max(1), is_least);
    }

    /// Makes sure that the next prompt is shorter than the one that was refused.
    pub async fn raise(
        &mut self,
        engine: &Engine,
        model: &mut Model,
        window: Option<u32>,
        prompt_tokens: Option<u32>,
        refusal: &Error,
    ) -> Result<()> {
        let sent = self.sent as f64;
        if let Some(counted) = prompt_tokens {
            self.scale = self.scale.max(f64::from(counted) / sent);
        }
        // Without a figure from the service, all that is known is that this much was too much.
        let too_much = (sent * self.scale) as u32;
        let guess =
            Some(too_much).filter(|_| !self.sent_least && model.window().is_none_or(|known| known > 2 * too_much));
        if let Some(real) = window.or(guess).filter(|real| model.window().is_none_or(|known| *real < known)) {
            model.learn_window(engine, real).await?;
        }
        if self.sent_least {
            return Err(cannot_fit(model.window()).with_detail(refusal.detail.as_deref().unwrap_or_default()));
        }
        if let Some(window) = model.window() {
            self.scale = self.scale.max(f64::from(window) / sent);
        }
        Ok(())
    }
}
