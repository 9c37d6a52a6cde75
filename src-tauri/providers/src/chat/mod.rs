//! OpenAI Chat Completions, in the dialects of the servers that speak it.

mod calls;
mod messages;
mod request;
mod stream;

pub use request::encode;
pub use stream::Stream;
