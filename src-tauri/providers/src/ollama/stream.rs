use bobbin_domain::Usage;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Finish;
use crate::failure::{Fault, Report};
use crate::json::{Fields, arguments_text};
use crate::reply::{Answer, Decoder};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    message: Message,
    done: Option<bool>,
    done_reason: String,
    prompt_eval_count: Option<u64>,
    eval_count: u64,
    error: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    content: String,
    thinking: String,
    tool_calls: Value,
}

#[derive(Default)]
pub struct Stream {
    has_thought: bool,
    has_called: bool,
}

impl Decoder for Stream {
    fn read(&mut self, payload: &str, answer: &mut Answer) -> Result<(), Fault> {
        let line: Line = serde_json::from_str(payload)?;
        if !line.error.is_null() {
            return Err(Report::of_payload(payload).into());
        }
        answer.has_begun |= line.done.is_some();
        self.has_thought |= !line.message.thinking.is_empty();
        answer.reasoning(line.message.thinking);
        answer.text(line.message.content);
        for call in line.message.tool_calls.list() {
            let id = answer.start_call(call["id"].text(), call["function"]["name"].text());
            answer.arguments(&id, arguments_text(&call["function"]["arguments"]));
            self.has_called = true;
        }
        if let Some(input) = line.prompt_eval_count {
            answer.usage(Usage { input, output: line.eval_count, ..Usage::default() });
        }
        if line.done == Some(true) {
            answer.close(if line.done_reason == "length" { Finish::Length } else { Finish::Stop });
        }
        Ok(())
    }

    fn finish(&mut self, _: &mut Answer) -> Option<Value> {
        (self.has_thought && self.has_called).then(|| json!({ "reasoning_field": "thinking" }))
    }
}
