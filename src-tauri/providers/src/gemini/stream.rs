use bobbin_domain::Usage;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::Finish;
use crate::failure::{Fault, Report};
use crate::json::{Fields, append, arguments_text};
use crate::reply::{Answer, Decoder};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunk<'a> {
    #[serde(borrow)]
    candidates: Option<Vec<Candidate<'a>>>,
    usage_metadata: Option<Counts>,
    prompt_feedback: Value,
    error: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Candidate<'a> {
    #[serde(borrow)]
    content: Option<Content<'a>>,
    finish_reason: Option<String>,
    finish_message: Option<String>,
    grounding_metadata: Option<Box<Value>>,
}

#[derive(Deserialize)]
struct Content<'a> {
    #[serde(borrow)]
    parts: Option<Vec<&'a RawValue>>,
}

/// Nearly every part is this and no more.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlainText {
    text: String,
    #[serde(default)]
    thought: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Counts {
    prompt_token_count: u32,
    tool_use_prompt_token_count: u32,
    cached_content_token_count: u32,
    candidates_token_count: u32,
    thoughts_token_count: u32,
}

#[derive(Default)]
pub struct Stream {
    parts: Vec<Value>,
    /// Whether the last of `parts` is plain text (false) or a plain thought (true), which more of its kind joins.
    open_text: Option<bool>,
    /// Whether `parts` holds anything that text and calls alone do not.
    is_special: bool,
    /// The service's own tool that is at work, and what it was asked.
    hosted: Option<(String, String)>,
    has_shown_search: bool,
    queries: String,
}

impl Decoder for Stream {
    fn read(&mut self, payload: &str, answer: &mut Answer) -> Result<(), Fault> {
        if payload == "[DONE]" {
            return Ok(());
        }
        let chunk: Chunk = serde_json::from_str(payload)?;
        if !chunk.error.is_null() {
            return Err(Report::of_payload(payload).into());
        }
        answer.has_begun |= chunk.candidates.is_some() || chunk.usage_metadata.is_some();
        let candidate = chunk.candidates.into_iter().flatten().next().unwrap_or_default();
        for part in candidate.content.and_then(|content| content.parts).into_iter().flatten() {
            match serde_json::from_str(part.get()) {
                Ok(plain) => self.read_text(plain, answer),
                Err(_) => self.read_part(serde_json::from_str(part.get())?, answer)?,
            }
        }
        if let Some(grounding) = candidate.grounding_metadata {
            grounding["groundingChunks"].list().iter().for_each(|chunk| answer.cite(&chunk["web"]));
            if grounding["webSearchQueries"].is_array() {
                self.queries = listed(&grounding["webSearchQueries"]);
            }
        }
        if let Some(usage) = chunk.usage_metadata.map(Usage::from).filter(|usage| *usage != Usage::default()) {
            answer.usage(usage);
        }
        match candidate.finish_reason.as_deref().unwrap_or_default() {
            _ if chunk.prompt_feedback["blockReason"].is_string() => answer.reason = Some(Finish::ContentFilter),
            "" | "FINISH_REASON_UNSPECIFIED" => {}
            "MAX_TOKENS" => answer.reason = Some(Finish::Length),
            "SAFETY"
            | "RECITATION"
            | "LANGUAGE"
            | "BLOCKLIST"
            | "PROHIBITED_CONTENT"
            | "SPII"
            | "MODEL_ARMOR"
            | "IMAGE_SAFETY"
            | "IMAGE_PROHIBITED_CONTENT"
            | "IMAGE_RECITATION" => answer.reason = Some(Finish::ContentFilter),
            reason @ ("MALFORMED_FUNCTION_CALL"
            | "MALFORMED_RESPONSE"
            | "UNEXPECTED_TOOL_CALL"
            | "TOO_MANY_TOOL_CALLS"
            | "MISSING_THOUGHT_SIGNATURE") => {
                return Err(Report::of_finish(reason, candidate.finish_message.as_deref()).into());
            }
            _ => answer.reason = Some(Finish::Stop),
        }
        Ok(())
    }

    fn finish(&mut self, answer: &mut Answer) -> Option<Value> {
        // Most models tell of their search only once it is over, and in mid-text it would split a paragraph.
        if !self.has_shown_search && !self.queries.is_empty() {
            self.start_hosted("web_search", self.queries.clone(), answer);
        }
        self.end_hosted(answer);
        self.is_special.then(|| json!({ "parts": self.parts }))
    }
}

impl Stream {
    fn read_text(&mut self, PlainText { text, thought }: PlainText, answer: &mut Answer) {
        match self.parts.last_mut().filter(|_| self.open_text == Some(thought)) {
            _ if text.is_empty() => return,
            Some(last) => append(last, "text", &text),
            None if thought => self.parts.push(json!({ "text": text, "thought": true })),
            None => self.parts.push(json!({ "text": text })),
        }
        self.open_text = Some(thought);
        if thought { answer.reasoning(text) } else { answer.text(text) }
    }

    fn read_part(&mut self, mut part: Value, answer: &mut Answer) -> Result<(), Fault> {
        let (call, hosted_call, inline) = (&part["functionCall"], &part["toolCall"], &part["inlineData"]);
        let is_thought = part["thought"] == true;
        if is_thought {
            answer.reasoning(part["text"].text())
        } else {
            answer.text(part["text"].text())
        }
        self.is_special |= part["thoughtSignature"].is_string() || !call.is_object() || call["id"].is_string();
        if call.is_object() {
            let id = answer.start_call(call["id"].text(), call["name"].text());
            answer.arguments(&id, arguments_text(&call["args"]));
        } else if hosted_call.is_object() {
            let tool = hosted_call["toolType"].text().to_lowercase();
            self.has_shown_search |= tool.contains("search");
            let name = if tool.contains("search") { "web_search" } else { &tool };
            self.start_hosted(name, listed(&hosted_call["args"]["queries"]), answer);
        } else if let Some(code) = part["executableCode"]["code"].as_str() {
            self.start_hosted("code_execution", code.trim().into(), answer);
        } else if part["toolResponse"].is_object() || part["codeExecutionResult"].is_object() {
            self.end_hosted(answer);
        } else if inline.is_object() {
            // An image among the thoughts is a sketch for the real one.
            if is_thought {
                return Ok(());
            }
            answer.image(inline["mimeType"].text(), inline["data"].text())?;
            // Its bytes are in the store, and would be megabytes of every later request.
            part = json!({ "text": crate::prompt::IMAGE });
        }
        self.parts.push(part);
        self.open_text = None;
        Ok(())
    }

    fn start_hosted(&mut self, name: &str, asked: String, answer: &mut Answer) {
        self.end_hosted(answer);
        self.hosted = Some((answer.start_hosted("", name), asked));
    }

    fn end_hosted(&mut self, answer: &mut Answer) {
        if let Some((id, asked)) = self.hosted.take() {
            answer.end_hosted(id, &asked);
        }
    }
}

fn listed(queries: &Value) -> String {
    queries.list().iter().filter_map(Fields::some_text).collect::<Vec<_>>().join(", ")
}

impl From<Counts> for Usage {
    fn from(counts: Counts) -> Self {
        Self {
            input: u64::from(counts.prompt_token_count) + u64::from(counts.tool_use_prompt_token_count),
            output: u64::from(counts.candidates_token_count) + u64::from(counts.thoughts_token_count),
            cache_read: counts.cached_content_token_count.into(),
            cache_write: 0,
        }
    }
}
