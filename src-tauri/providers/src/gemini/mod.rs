//! Google Gemini's `streamGenerateContent`.

mod contents;
mod request;
mod stream;

pub use request::encode;
pub use stream::Stream;
