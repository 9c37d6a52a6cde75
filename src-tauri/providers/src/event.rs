use std::time::Duration;

use bobbin_domain::{Delta, Error, Native, Usage};
use serde_json::Value;

/// One step of a model's answer, whatever the protocol.
#[derive(Clone, Debug, PartialEq)]
pub enum ModelEvent {
    Delta(Delta),
    Image {
        media_type: String,
        bytes: Vec<u8>,
    },
    /// Replaces earlier counts.
    Usage(Usage),
    /// The service's own payload, ahead of the events made from it.
    Raw(Value),
    /// The last event of an answer that did not fail.
    Finished {
        reason: Finish,
        native: Option<Native>,
        /// US dollars, when the service states them.
        cost: Option<f64>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Stop,
    ToolCalls,
    Length,
    ContentFilter,
    /// The service paused a long turn. It goes on when called with this answer last.
    Paused,
}

/// The last item of an answer that failed.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelError {
    pub error: Error,
    pub remedy: Remedy,
}

/// What could make the next call succeed.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    /// The same request, after the delay that the service asked for, if any.
    Retry { after: Option<Duration> },
    /// A shorter prompt. The figures are the service's own.
    Shorten { window: Option<u32>, prompt_tokens: Option<u32> },
    /// The same prompt with this name in [`Prompt::omit`](crate::Prompt::omit).
    Omit(String),
    /// The same prompt, once the provider has this preset.
    Recognised(String),
    /// Nothing that Bobbin can do alone.
    Person,
}
