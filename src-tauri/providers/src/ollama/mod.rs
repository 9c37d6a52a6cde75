//! Ollama's own API. Its compatible ones cut a long prompt without a word, and cannot be told not to.

mod models;
mod recognition;
mod request;
mod stream;

pub use models::{loaded_window, models};
pub use recognition::{confirms, seems_to_answer};
pub use request::encode;
pub use stream::Stream;
