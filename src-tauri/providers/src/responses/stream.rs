use std::borrow::Cow;

use bobbin_domain::Usage;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Finish;
use crate::failure::{Fault, Report};
use crate::json::{Fields, arguments_text, remove};
use crate::reply::{Answer, Decoder};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    object: Cow<'a, str>,
    output_index: Option<u64>,
    delta: Value,
    item: Value,
    annotation: Value,
    response: Value,
    error: Value,
}

#[derive(Clone, Copy, PartialEq)]
enum Channel {
    Text,
    Reasoning,
}

/// A function call, or a tool of the service's own.
struct Call {
    index: Option<u64>,
    given_id: String,
    id: String,
    arguments: String,
}

#[derive(Default)]
pub struct Stream {
    /// The items whose text came in deltas. A finished item repeats it, and some servers send only that.
    streamed: Vec<(Channel, Option<u64>)>,
    calls: Vec<Call>,
    output: Vec<Value>,
}

impl Decoder for Stream {
    fn read(&mut self, payload: &str, answer: &mut Answer) -> Result<(), Fault> {
        if payload == "[DONE]" {
            return Ok(());
        }
        let mut event: Event = serde_json::from_str(payload)?;
        let index = event.output_index;
        let kind = event.kind.strip_prefix("response.");
        answer.has_begun |= kind.is_some();
        match kind.unwrap_or_default() {
            "output_text.delta" | "refusal.delta" => answer.text(self.delta(Channel::Text, index, event.delta)),
            "reasoning_summary_text.delta" | "reasoning_text.delta" | "reasoning.delta" => {
                answer.reasoning(self.delta(Channel::Reasoning, index, event.delta));
            }
            "function_call_arguments.delta" => {
                if let Some(call) = self.calls.iter_mut().rfind(|call| is_same_place(call.index, index)) {
                    call.arguments += event.delta.text();
                    answer.arguments(&call.id, event.delta.text());
                }
            }
            "output_text.annotation.added" => answer.cite(&event.annotation),
            "output_item.added" => _ = self.call(&event.item, index, answer),
            "output_item.done" => self.end_item(event.item, index, answer)?,
            "incomplete" | "completed" | "done" | "failed" | "cancelled" => {
                let status = event.response["status"].some_text().or(kind).unwrap_or_default().to_owned();
                self.end(event.response.take(), &status, answer)?;
            }
            _ if event.object == "response" => {
                let response: Value = serde_json::from_str(payload)?;
                let status = response["status"].text().to_owned();
                self.end(response, &status, answer)?;
            }
            _ if event.kind.ends_with("error") || !event.error.is_null() => {
                return Err(Report::of_payload(payload).into());
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, _: &mut Answer) -> Option<Value> {
        let mut output = std::mem::take(&mut self.output);
        let all = output.len();
        // Nothing is stored at the service, so an item has to carry its own content.
        output.retain(|item| match item["type"].text() {
            "reasoning" => item["encrypted_content"].some_text().is_some() || !item["content"].list().is_empty(),
            "message" => !item["content"].list().is_empty(),
            "function_call" => true,
            kind => kind == "web_search_call",
        });
        while output.pop_if(|item| item["type"] == "reasoning").is_some() {}
        // OpenAI checks that an item with an id comes with the items that it was made with.
        if output.len() < all {
            output.retain(|item| item["type"] != "web_search_call");
            output.iter_mut().for_each(|item| drop(remove(item, "id")));
        }
        output.iter_mut().filter(|item| item["type"] == "reasoning").for_each(|item| drop(remove(item, "status")));
        let is_special = |item: &Value| item["type"] == "reasoning" || item["phase"].is_string();
        output.iter().any(is_special).then(|| json!({ "output": output }))
    }
}

impl Stream {
    fn delta(&mut self, channel: Channel, index: Option<u64>, delta: Value) -> String {
        let Value::String(text) = delta else { return String::new() };
        if !text.is_empty() && !self.streamed.contains(&(channel, index)) {
            self.streamed.push((channel, index));
        }
        text
    }

    fn was_streamed(&self, channel: Channel, index: Option<u64>) -> bool {
        self.streamed.iter().any(|&(streamed, place)| streamed == channel && is_same_place(place, index))
    }

    /// The call that `item` is, started if it is new.
    fn call(&mut self, item: &Value, index: Option<u64>, answer: &mut Answer) -> Option<&mut Call> {
        let tool = item["type"].text().strip_suffix("_call")?;
        let given_id = item["call_id"].some_text().unwrap_or(item["id"].text());
        let is_it =
            |call: &Call| is_same_place(call.index, index) && (call.given_id == given_id || call.given_id.is_empty());
        if let Some(place) = self.calls.iter().rposition(is_it) {
            return self.calls.get_mut(place);
        }
        let id = match tool {
            "function" => answer.start_call(given_id, item["name"].some_text()?),
            _ => answer.start_hosted(given_id, tool),
        };
        self.calls.push(Call { index, given_id: given_id.into(), id, arguments: String::new() });
        self.calls.last_mut()
    }

    fn end_item(&mut self, item: Value, index: Option<u64>, answer: &mut Answer) -> Result<(), Fault> {
        let parts = item["summary"].list().iter().chain(item["content"].list());
        let texts = parts.clone().map(|part| part["text"].as_str().unwrap_or(part["refusal"].text()));
        match item["type"].text() {
            "message" if !self.was_streamed(Channel::Text, index) => texts.for_each(|text| answer.text(text)),
            "reasoning" if !self.was_streamed(Channel::Reasoning, index) => {
                texts.for_each(|text| answer.reasoning(text))
            }
            _ => {}
        }
        parts.flat_map(|part| part["annotations"].list()).for_each(|note| answer.cite(note));
        match self.call(&item, index, answer) {
            Some(call) if item["type"] == "function_call" => {
                let whole = arguments_text(&item["arguments"]);
                let rest = whole.strip_prefix(&call.arguments).unwrap_or_default();
                answer.arguments(&call.id, rest);
                call.arguments += rest;
            }
            Some(call) => {
                let action = &item["action"];
                let asked = [&action["query"], &action["queries"][0], &action["url"], &item["revised_prompt"]];
                answer.end_hosted(call.id.clone(), asked.into_iter().find_map(Fields::some_text).unwrap_or_default());
            }
            None => {}
        }
        if item["type"] == "image_generation_call" {
            let format = item["output_format"].some_text().unwrap_or("png");
            answer.image(&format!("image/{format}"), item["result"].text())?;
        }
        self.output.push(item);
        Ok(())
    }

    fn end(&mut self, mut response: Value, status: &str, answer: &mut Answer) -> Result<(), Fault> {
        if let (true, Some(Value::Array(items))) = (self.output.is_empty(), remove(&mut response, "output")) {
            items.into_iter().try_for_each(|item| self.end_item(item, None, answer))?;
        }
        let usage = &response["usage"];
        if usage["input_tokens"].is_number() {
            let details = &usage["input_tokens_details"];
            answer.cost(usage);
            answer.usage(Usage {
                input: usage["input_tokens"].count(),
                output: usage["output_tokens"].count(),
                cache_read: details["cached_tokens"].count(),
                cache_write: details["cache_write_tokens"].count(),
            });
        }
        match status {
            _ if response["error"].is_object() => return Err(Report::of_payload(&response["error"].to_string()).into()),
            "failed" | "cancelled" => return Err(Report::of_finish(status, None).into()),
            "incomplete" if response["incomplete_details"]["reason"] == "content_filter" => {
                answer.close(Finish::ContentFilter)
            }
            "incomplete" => answer.close(Finish::Length),
            _ => answer.close(Finish::Stop),
        }
        Ok(())
    }
}

/// A server that does not number its items streams them one by one.
fn is_same_place(a: Option<u64>, b: Option<u64>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}
