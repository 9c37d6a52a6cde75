use bobbin_domain::{Usage, split_data_url};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::calls::Calls;
use crate::Finish;
use crate::failure::{Fault, Report};
use crate::json::{Fields, append, put};
use crate::reply::{Answer, Decoder};

/// Fields that dialects shape differently are `Value`s, which cost nothing while they are absent or plain strings.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Chunk {
    choices: Option<Vec<Choice>>,
    usage: Value,
    x_groq: Value,
    error: Value,
    /// vLLM's errors have no `error`, but a `message` at the top.
    message: Value,
    search_results: Value,
    citations: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice {
    delta: Option<Box<Delta>>,
    /// In place of `delta`, from a server that does not stream.
    message: Option<Box<Delta>>,
    finish_reason: Option<String>,
    error: Option<Box<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Delta {
    content: Value,
    refusal: Option<String>,
    reasoning_content: Option<String>,
    reasoning: Value,
    reasoning_details: Option<Vec<Value>>,
    thinking_blocks: Option<Vec<Value>>,
    tool_calls: Option<Vec<Value>>,
    function_call: Value,
    annotations: Option<Vec<Value>>,
    images: Option<Vec<Value>>,
    executed_tools: Option<Vec<Value>>,
}

#[derive(Default)]
pub struct Stream {
    has_read: bool,
    calls: Calls,
    /// The field that reasoning came in, which is where it goes back.
    reasoning_field: Option<&'static str>,
    reasoning_details: Vec<Value>,
    thinking_blocks: Vec<Value>,
    /// Groq's own tools that are at work, by index.
    hosted: Vec<(u64, String)>,
}

impl Decoder for Stream {
    fn read(&mut self, payload: &str, answer: &mut Answer) -> Result<(), Fault> {
        if payload == "[DONE]" {
            // After nothing but payloads of another protocol, it ends no answer.
            answer.reason = answer.reason.or((answer.has_begun || !self.has_read).then_some(Finish::Stop));
            answer.is_closed = true;
            return Ok(());
        }
        self.has_read = true;
        let chunk: Chunk = serde_json::from_str(payload)?;
        let has_failed = !chunk.error.is_null() || chunk.choices.is_none() && chunk.message.is_string();
        answer.has_begun |= chunk.choices.is_some();
        read_usage(if chunk.usage.is_object() { &chunk.usage } else { &chunk.x_groq["usage"] }, answer);
        let mut failure = None;
        if let Some(choice) = chunk.choices.into_iter().flatten().next() {
            let is_whole = choice.delta.is_none() && choice.message.is_some();
            if let Some(delta) = choice.delta.or(choice.message) {
                self.read_delta(*delta, answer)?;
            }
            match choice.finish_reason.as_deref().unwrap_or_default() {
                "" | "null" if !is_whole => {}
                "length" | "model_length" | "max_tokens" => answer.reason = Some(Finish::Length),
                "content_filter" | "sensitive" => answer.reason = Some(Finish::ContentFilter),
                reason @ ("error" | "abort" | "network_error" | "insufficient_system_resource") => {
                    failure = Some(Report::of_finish(reason, None));
                }
                _ => answer.reason = answer.reason.or(Some(Finish::Stop)),
            }
            failure = choice.error.map(|error| Report::of_payload(&error.to_string())).or(failure);
        }
        chunk.search_results.list().iter().chain(chunk.citations.list()).for_each(|page| answer.cite(page));
        let failure = if has_failed { Some(Report::of_payload(payload)) } else { failure };
        let failure = failure.or_else(|| Some(Report::of_payload(chunk.x_groq["error"].some_text()?)));
        failure.map_or(Ok(()), |report| Err(report.into()))
    }

    fn finish(&mut self, answer: &mut Answer) -> Option<Value> {
        self.hosted.drain(..).for_each(|(_, id)| answer.end_hosted(id, ""));
        let list = |items: &mut Vec<Value>| (!items.is_empty()).then(|| std::mem::take(items).into());
        let fields = [
            ("reasoning_field", self.reasoning_field.map(Value::from)),
            ("reasoning_details", list(&mut self.reasoning_details)),
            ("thinking_blocks", list(&mut self.thinking_blocks)),
            ("extra_content", self.calls.finish(answer)),
        ];
        let native: Map<_, _> = fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
        (!native.is_empty()).then(|| native.into())
    }
}

impl Stream {
    fn read_delta(&mut self, delta: Delta, answer: &mut Answer) -> Result<(), Fault> {
        // Gateways repeat the same reasoning in several fields.
        let details = delta.reasoning_details.unwrap_or_default();
        if let Some(text) = delta.reasoning_content.filter(|text| !text.is_empty()) {
            self.reason("reasoning_content", text, answer);
        } else if let Some(text) = delta.reasoning.some_text() {
            self.reason("reasoning", text, answer);
        } else {
            let texts = details.iter().filter_map(|detail| detail["text"].some_text().or(detail["summary"].as_str()));
            texts.for_each(|text| answer.reasoning(text));
        }
        details.into_iter().for_each(|detail| merge(&mut self.reasoning_details, detail));
        delta.thinking_blocks.into_iter().flatten().for_each(|block| merge(&mut self.thinking_blocks, block));

        match delta.content {
            Value::String(text) => answer.text(text),
            parts => parts.list().iter().try_for_each(|part| self.read_part(part, answer))?,
        }
        answer.text(delta.refusal.unwrap_or_default());
        delta.images.iter().flatten().try_for_each(|image| self.read_part(image, answer))?;
        delta.annotations.iter().flatten().for_each(|note| answer.cite(note.get("url_citation").unwrap_or(note)));
        delta.executed_tools.iter().flatten().for_each(|tool| self.read_hosted(tool, answer));
        let calls =
            delta.tool_calls.iter().flatten().chain(delta.function_call.is_object().then_some(&delta.function_call));
        calls.for_each(|fragment| self.calls.read(fragment, answer));
        Ok(())
    }

    fn reason(&mut self, field: &'static str, text: impl Into<String>, answer: &mut Answer) {
        self.reasoning_field = Some(field);
        answer.reasoning(text);
    }

    fn read_part(&mut self, part: &Value, answer: &mut Answer) -> Result<(), Fault> {
        let thinking = &part["thinking"];
        let thoughts = thinking.list().iter().map(|thought| &thought["text"]).chain([thinking]);
        thoughts.filter_map(Fields::some_text).for_each(|text| self.reason("content", text, answer));
        answer.text(part["text"].text());
        // An image at a web address is not fetched: the address could carry secrets out.
        let inline = split_data_url(part["image_url"]["url"].text());
        inline.map_or(Ok(()), |(media_type, data)| answer.image(media_type, data))
    }

    fn read_hosted(&mut self, tool: &Value, answer: &mut Answer) {
        let index = tool["index"].count();
        let id = match self.hosted.iter().position(|(open, _)| *open == index) {
            Some(place) => self.hosted.remove(place).1,
            None if tool["type"].text().contains("search") => answer.start_hosted("", "web_search"),
            None => answer.start_hosted("", tool["name"].some_text().unwrap_or(tool["type"].text())),
        };
        if tool["output"].is_null() {
            return self.hosted.push((index, id));
        }
        let arguments: Value = serde_json::from_str(tool["arguments"].text()).unwrap_or_default();
        answer.end_hosted(id, arguments["query"].text());
        tool["search_results"]["results"].list().iter().for_each(|page| answer.cite(page));
    }
}

/// Joins the fragments of a reasoning block. A signature ends a block, and encrypted blocks come whole.
fn merge(blocks: &mut Vec<Value>, fragment: Value) {
    const TEXTS: [&str; 3] = ["text", "summary", "thinking"];
    let continues = |last: &&mut Value| {
        let has_text = TEXTS.iter().any(|key| fragment[key].some_text().is_some());
        last["type"] == fragment["type"]
            && last["index"] == fragment["index"]
            && fragment["data"].some_text().is_none()
            && !(has_text && last["signature"].some_text().is_some())
    };
    let Some(last) = blocks.last_mut().filter(continues) else { return blocks.push(fragment) };
    for (key, value) in fragment.as_object().into_iter().flatten() {
        if TEXTS.contains(&key.as_str()) {
            append(last, key, value.text());
        } else if !value.is_null() && value != "" {
            put(last, key, value.clone());
        }
    }
}

fn read_usage(usage: &Value, answer: &mut Answer) {
    if !usage["prompt_tokens"].is_number() && !usage["completion_tokens"].is_number() {
        return;
    }
    let (input, completion) = (usage["prompt_tokens"].count(), usage["completion_tokens"].count());
    let with_reasoning = completion.saturating_add(usage["completion_tokens_details"]["reasoning_tokens"].count());
    // xAI counts reasoning apart, which only the total shows.
    let is_apart = usage["total_tokens"].count() == input.saturating_add(with_reasoning);
    let details = &usage["prompt_tokens_details"];
    answer.cost(usage);
    answer.usage(Usage {
        input,
        output: if is_apart { with_reasoning } else { completion },
        cache_read: details["cached_tokens"].count().max(usage["prompt_cache_hit_tokens"].count()),
        cache_write: details["cache_write_tokens"].count().max(usage["cache_creation_input_tokens"].count()),
    });
}
