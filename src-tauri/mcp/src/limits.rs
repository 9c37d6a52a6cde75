use std::time::Duration;

pub(crate) const MOST_MESSAGE_BYTES: usize = 16 << 20;
pub(crate) const MOST_PAGES: usize = 200;
pub(crate) const MOST_TOOLS: usize = 1000;
/// Of resources, and of prompts.
pub(crate) const MOST_OFFERS: usize = 5000;
/// How often one request may come back for more input.
pub(crate) const MOST_ROUNDS: usize = 20;

/// How long a server may take.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// To finish the handshake. `npx` and `uvx` download the server within this time.
    pub start: Duration,
    /// To send a whole list.
    pub list: Duration,
    /// To answer or report progress. The time that the user takes over a question does not count.
    pub silence: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self { start: Duration::from_secs(30), list: Duration::from_secs(30), silence: Duration::from_secs(300) }
    }
}

/// Of one call. Later reports are not shown, and still count as signs of life.
pub(crate) const MOST_PROGRESS_BYTES: usize = 1 << 20;
