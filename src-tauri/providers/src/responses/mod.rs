//! OpenAI Responses, without state at the service.

mod request;
mod stream;

pub use request::encode;
pub use stream::Stream;
