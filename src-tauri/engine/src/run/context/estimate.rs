//! Token counts without the model's tokenizer. They lean high; the service's own counts then correct them.

use bobbin_domain::{Message, Part, ToolSpec};

const MESSAGE_OVERHEAD: u64 = 4;
const CALL_OVERHEAD: u64 = 16;
const IMAGE: u64 = 1000;

/// About 3.6 bytes a token in ASCII, and 2.5 in other scripts.
pub fn text(text: &str) -> u64 {
    let other = if text.is_ascii() { 0 } else { text.bytes().filter(|byte| !byte.is_ascii()).count() };
    ((text.len() - other) as f64 / 3.6 + other as f64 / 2.5).ceil() as u64
}

pub fn message(message: &Message) -> u64 {
    let part = |part: &Part| match part {
        Part::Text { text: words } => text(words),
        // Reasoning goes back to a model only within its native items.
        Part::Reasoning { text: words } if message.native.is_some() => text(words),
        Part::ToolCall(call) => {
            let result = call.result();
            CALL_OVERHEAD
                + text(&call.name)
                + text(&call.arguments)
                + text(&result.output)
                + IMAGE * result.images.len() as u64
        }
        Part::Image(_) => IMAGE,
        _ => 0,
    };
    MESSAGE_OVERHEAD + message.parts.iter().map(part).sum::<u64>()
}

pub fn tool(tool: &ToolSpec) -> u64 {
    CALL_OVERHEAD + text(&tool.name) + text(&tool.description) + text(&tool.parameters.to_string())
}

/// The start of `words` that has at most that many tokens.
pub fn truncated(words: &str, tokens: u64) -> &str {
    let mut end = words.len();
    while text(&words[..end]) > tokens {
        let share = tokens as f64 / text(&words[..end]) as f64;
        end = words.floor_char_boundary(((end as f64 * share) as usize).min(end - 1));
    }
    &words[..end]
}
