//! One answer from the model, through as many attempts as its failures allow.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use bobbin_domain::{Error, EventKind, Result, Timestamp};
use bobbin_providers::{ModelError, Remedy};

use super::context::{Fit, Pressure};
use super::{Runner, Turn};
use crate::Host;
use crate::model::Model;

const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(500))
    .with_max_delay(Duration::from_secs(16))
    .with_jitter()
    .without_max_times();
/// A service that asks for more is out for now, and the user had better know.
const LONGEST_DELAY: Duration = Duration::from_secs(300);
/// Calls that are made again at once, with a parameter left out or a shorter prompt.
const MOST_ADAPTATIONS: u32 = 12;

/// What is left of one answer's attempts.
pub struct Patience {
    retries: u32,
    retried: u32,
    adapted: u32,
    pub text_is_final: bool,
}

impl Patience {
    /// Decides whether there will be another attempt. It is asked before the failed one is saved, to tell
    /// an abandoned message from an incomplete one.
    pub fn judge(&self, failure: ModelError, text_was_shown: bool) -> Setback {
        let has_remedy = match failure.remedy {
            Remedy::Retry { after } => self.retried < self.retries && after.is_none_or(|delay| delay <= LONGEST_DELAY),
            Remedy::Shorten { .. } | Remedy::Omit(_) | Remedy::Recognised(_) => self.adapted < MOST_ADAPTATIONS,
            Remedy::Person => false,
        };
        let would_double_text = text_was_shown && self.text_is_final;
        if has_remedy && !would_double_text { Setback::Passing(failure) } else { Setback::Final(failure.error) }
    }
}

/// Why an attempt gave no answer.
pub enum Setback {
    /// Within the patience: the call is made again.
    Passing(ModelError),
    /// It missed its schema for the first time, and is asked for again.
    Malformed(Error),
    Final(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Final(error)
    }
}

impl Setback {
    pub fn error(&self) -> &Error {
        match self {
            Self::Passing(ModelError { error, .. }) | Self::Malformed(error) | Self::Final(error) => error,
        }
    }
}

impl Runner {
    /// `paused` sends the model's own unfinished turn back as it is.
    pub(super) async fn answer(&mut self, model: &mut Model, paused: bool) -> Result<Turn> {
        let text_is_final = matches!(self.engine.host, Host::Terminal { text_is_final: true, .. });
        let mut patience = Patience { retries: model.provider.retries, retried: 0, adapted: 0, text_is_final };
        let mut backoff = BACKOFF.build();
        let mut pressure = Pressure::default();
        loop {
            self.stop.run_until_cancelled(model.wake(&self.engine)).await.transpose()?;
            if self.stop.is_cancelled() {
                return Ok(Turn::End(self.stopped()));
            }
            let attempt = match self.fit(model, &mut pressure, &patience, paused).await {
                Ok(Fit::Ready(fitted)) => self.attempt(model, *fitted, &patience).await,
                Ok(Fit::End(ending)) => Ok(Turn::End(ending)),
                Err(setback) => Err(setback),
            };
            let ModelError { error, remedy } = match attempt {
                Ok(turn) => return Ok(turn),
                Err(Setback::Final(error)) => return Err(error),
                Err(Setback::Malformed(error)) => {
                    self.journal.tell(EventKind::Retrying { attempt: 1, retries: 1, at: Timestamp::now(), error });
                    self.journal.show();
                    continue;
                }
                Err(Setback::Passing(failure)) => failure,
            };
            let adapted = match remedy {
                Remedy::Retry { after } => {
                    patience.retried += 1;
                    let delay = backoff.next().into_iter().chain(after).max().unwrap_or_default();
                    let (attempt, retries, at) = (patience.retried, patience.retries, Timestamp::now().after(delay));
                    self.journal.tell(EventKind::Retrying { attempt, retries, at, error });
                    self.journal.show();
                    self.stop.run_until_cancelled(tokio::time::sleep(delay)).await;
                    continue;
                }
                Remedy::Shorten { window, prompt_tokens } => {
                    pressure.raise(&self.engine, model, window, prompt_tokens, &error).await.map(|()| true)?
                }
                remedy => model.adapt(&self.engine, &remedy).await?,
            };
            patience.adapted += 1;
            if !adapted {
                return Err(error);
            }
        }
    }
}
