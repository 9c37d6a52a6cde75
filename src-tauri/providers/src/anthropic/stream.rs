use std::borrow::Cow;

use bobbin_domain::Usage;
use serde::Deserialize;
use serde_json::{Value, json};

use super::is_hosted_call;
use crate::Finish;
use crate::failure::{Fault, Report};
use crate::json::{Fields, append, put, remove};
use crate::reply::{Answer, Decoder};

const COUNTS: [&str; 4] = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    index: u64,
    delta: Option<Delta>,
    content_block: Value,
    message: Value,
    usage: Value,
    error: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Delta {
    text: Option<String>,
    thinking: Option<String>,
    partial_json: Option<String>,
    signature: Option<String>,
    citation: Option<Box<Value>>,
    stop_reason: Option<String>,
}

#[derive(Default)]
struct Block {
    index: u64,
    /// The block as it will be sent back, once `streamed` is in it.
    native: Value,
    /// Its text, thinking or input.
    streamed: String,
    /// The id of a call for the client, until its block ends.
    call: Option<String>,
    /// The id of a call of the service's own, until its result.
    hosted: Option<String>,
}

#[derive(Default)]
pub struct Stream {
    blocks: Vec<Block>,
    counts: [u64; COUNTS.len()],
    stop_reason: String,
}

impl Decoder for Stream {
    fn read(&mut self, payload: &str, answer: &mut Answer) -> Result<(), Fault> {
        if payload == "[DONE]" {
            return Ok(());
        }
        let event: Event = serde_json::from_str(payload)?;
        let delta = event.delta.unwrap_or_default();
        match &*event.kind {
            "content_block_delta" => self.block(event.index).add(delta, answer),
            "content_block_start" => self.start_block(event.index, event.content_block, answer),
            "content_block_stop" => self.block(event.index).end_call(answer),
            "message_start" => self.read_message(&event.message, answer),
            "message_delta" => {
                self.stop_reason = delta.stop_reason.unwrap_or(std::mem::take(&mut self.stop_reason));
                self.read_usage(&event.usage, answer);
            }
            "message_stop" => return self.stop(answer),
            "message" => {
                self.read_message(&serde_json::from_str(payload)?, answer);
                return self.stop(answer);
            }
            kind if kind == "error" || !event.error.is_null() => return Err(Report::of_payload(payload).into()),
            "ping" => {}
            _ => return Ok(()),
        }
        answer.has_begun = true;
        Ok(())
    }

    fn finish(&mut self, answer: &mut Answer) -> Option<Value> {
        for block in &mut self.blocks {
            block.end_call(answer);
            block.end_hosted(answer);
        }
        let mut content: Vec<_> = self.blocks.drain(..).filter_map(Block::into_native).collect();
        // A citation points into search results, and is refused once those are cut from the prompt.
        if content.iter().all(|block| block["tool_use_id"].is_null()) {
            content.iter_mut().for_each(|block| drop(remove(block, "citations")));
        }
        match answer.reason? {
            Finish::Paused => Some(json!({ "content": content, "paused": true })),
            // Thinking that was cut off has no valid signature.
            Finish::Length | Finish::ContentFilter => None,
            Finish::Stop | Finish::ToolCalls => {
                let is_plain = content.iter().all(|block| block["type"] == "text" || block["type"] == "tool_use");
                (!is_plain).then(|| json!({ "content": content }))
            }
        }
    }
}

impl Stream {
    fn block(&mut self, index: u64) -> &mut Block {
        let place = self.blocks.iter().rposition(|block| block.index == index).unwrap_or_else(|| {
            self.blocks.push(Block { index, native: json!({ "type": "text" }), ..Block::default() });
            self.blocks.len() - 1
        });
        &mut self.blocks[place]
    }

    fn read_message(&mut self, message: &Value, answer: &mut Answer) {
        self.read_usage(&message["usage"], answer);
        self.stop_reason = message["stop_reason"].text().into();
        for (index, block) in (0..).zip(message["content"].list()) {
            self.start_block(index, block.clone(), answer);
        }
    }

    fn start_block(&mut self, index: u64, native: Value, answer: &mut Answer) {
        let (id, name) = (native["id"].text(), native["name"].text());
        let call = (native["type"] == "tool_use").then(|| answer.start_call(id, name));
        let hosted = is_hosted_call(&native).then(|| answer.start_hosted(id, name));
        match native["type"].text() {
            "text" => answer.text(native["text"].text()),
            "thinking" => answer.reasoning(native["thinking"].text()),
            _ => {}
        }
        native["citations"].list().iter().for_each(|citation| answer.cite(citation));
        if let Some(id) = native["tool_use_id"].as_str() {
            self.blocks.iter_mut().filter(|block| block.native["id"] == id).for_each(|block| block.end_hosted(answer));
        }
        self.blocks.push(Block { index, native, call, hosted, streamed: String::new() });
    }

    /// Later counts replace earlier ones, field by field.
    fn read_usage(&mut self, usage: &Value, answer: &mut Answer) {
        if !usage.is_object() {
            return;
        }
        for (count, key) in self.counts.iter_mut().zip(COUNTS) {
            *count = usage[key].as_u64().unwrap_or(*count);
        }
        let [fresh, cache_read, cache_write, output] = self.counts;
        let input = fresh.saturating_add(cache_read).saturating_add(cache_write);
        answer.cost(usage);
        answer.usage(Usage { input, output, cache_read, cache_write });
    }

    fn stop(&self, answer: &mut Answer) -> Result<(), Fault> {
        answer.close(match self.stop_reason.as_str() {
            "max_tokens" | "model_context_window_exceeded" => Finish::Length,
            "refusal" => Finish::ContentFilter,
            "pause_turn" => Finish::Paused,
            reason @ "schema_enforcement_failed" => return Err(Report::of_finish(reason, None).into()),
            _ => Finish::Stop,
        });
        Ok(())
    }
}

impl Block {
    fn add(&mut self, delta: Delta, answer: &mut Answer) {
        if let Some(text) = delta.text {
            self.streamed += &text;
            answer.text(text);
        } else if let Some(thinking) = delta.thinking {
            self.streamed += &thinking;
            answer.reasoning(thinking);
        } else if let Some(json) = delta.partial_json {
            self.streamed += &json;
            self.call.iter().for_each(|id| answer.arguments(id, &json));
        } else if let Some(signature) = delta.signature {
            append(&mut self.native, "signature", &signature);
        } else if let Some(citation) = delta.citation {
            answer.cite(&citation);
            match self.native.get_mut("citations") {
                Some(Value::Array(citations)) => citations.push(*citation),
                _ => put(&mut self.native, "citations", [*citation]),
            }
        }
    }

    /// A call's input comes in deltas, or else whole at its start.
    fn end_call(&mut self, answer: &mut Answer) {
        let has_input = self.native["input"].as_object().is_some_and(|input| !input.is_empty());
        if let Some(id) = self.call.take().filter(|_| has_input && self.streamed.is_empty()) {
            answer.arguments(&id, self.native["input"].to_string());
        }
    }

    fn input(&self) -> Value {
        serde_json::from_str(&self.streamed).unwrap_or_else(|_| self.native["input"].clone())
    }

    fn end_hosted(&mut self, answer: &mut Answer) {
        if let Some(id) = self.hosted.take() {
            let input = self.input();
            answer.end_hosted(id, input["query"].some_text().unwrap_or(input["url"].text()));
        }
    }

    fn into_native(mut self) -> Option<Value> {
        let kind = self.native["type"].some_text()?.to_owned();
        if kind == "text" || kind == "thinking" {
            append(&mut self.native, &kind, &self.streamed);
        } else if is_hosted_call(&self.native) {
            let input = self.input();
            put(&mut self.native, "input", input);
        }
        if self.native["citations"].list().is_empty() {
            remove(&mut self.native, "citations");
        }
        (kind != "text" || !self.native["text"].text().trim().is_empty()).then_some(self.native)
    }
}
