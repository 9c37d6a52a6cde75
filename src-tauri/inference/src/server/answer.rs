//! An answer, as the chunks of the Chat Completions protocol.

use hyper::StatusCode;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;

use super::splitter::Piece;

pub type Event = Result<Value, Refusal>;

pub struct Refusal {
    pub status: StatusCode,
    pub body: Value,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, body: json!({ "error": { "message": message.to_string() } }) }
    }

    pub fn invalid(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    /// `tokens` is unknown for a prompt that was too long to be worth counting.
    pub fn overflow(window: usize, tokens: Option<usize>) -> Self {
        let message = format!("This model's maximum context length is {window} tokens, and the messages do not fit.");
        let error = json!({
            "message": message,
            "code": "context_length_exceeded",
            "n_ctx": window,
            "n_prompt_tokens": tokens,
        });
        Self { status: StatusCode::BAD_REQUEST, body: json!({ "error": error }) }
    }
}

pub struct Answer<'a> {
    events: &'a UnboundedSender<Event>,
    id: String,
    model: &'a str,
    calls: usize,
}

pub struct Usage {
    pub prompt: usize,
    pub cached: usize,
    pub written: usize,
}

impl<'a> Answer<'a> {
    pub fn begin(events: &'a UnboundedSender<Event>, model: &'a str) -> Self {
        let answer = Self { events, id: format!("{:016x}", fastrand::u64(..)), model, calls: 0 };
        answer.choice(json!({ "role": "assistant" }), None);
        answer
    }

    pub fn is_wanted(&self) -> bool {
        !self.events.is_closed()
    }

    pub fn add(&mut self, pieces: Vec<Piece>) {
        for piece in pieces {
            let delta = match piece {
                Piece::Text(text) => json!({ "content": text }),
                Piece::Reasoning(text) => json!({ "reasoning_content": text }),
                Piece::Call { name, arguments } => {
                    let (index, function) = (self.calls, json!({ "name": name, "arguments": arguments }));
                    self.calls += 1;
                    let id = format!("call_{}_{index}", self.id);
                    json!({ "tool_calls": [{ "index": index, "id": id, "type": "function", "function": function }] })
                }
            };
            self.choice(delta, None);
        }
    }

    pub fn end(self, is_whole: bool, Usage { prompt, cached, written }: Usage) {
        let reason = match (is_whole, self.calls) {
            (false, _) => "length",
            (true, 0) => "stop",
            (true, _) => "tool_calls",
        };
        self.choice(json!({}), Some(reason));
        let usage = json!({
            "prompt_tokens": prompt,
            "completion_tokens": written,
            "total_tokens": prompt + written,
            "prompt_tokens_details": { "cached_tokens": cached },
        });
        self.send(json!({ "choices": [], "usage": usage }));
    }

    fn choice(&self, delta: Value, reason: Option<&str>) {
        self.send(json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": reason }] }));
    }

    fn send(&self, mut chunk: Value) {
        chunk["id"] = self.id.as_str().into();
        chunk["object"] = "chat.completion.chunk".into();
        chunk["model"] = self.model.into();
        // A reader that has gone is noticed through `is_wanted`.
        let _ = self.events.send(Ok(chunk));
    }
}
