//! Anthropic Messages.

mod messages;
mod request;
mod stream;

pub use request::encode;
pub use stream::Stream;

use serde_json::Value;

/// Whether a block calls a tool that the service runs by itself.
fn is_hosted_call(block: &Value) -> bool {
    block["type"].as_str().is_some_and(|kind| kind.ends_with("_tool_use"))
}

fn is_thinking(block: &Value) -> bool {
    block["type"] == "thinking" || block["type"] == "redacted_thinking"
}
