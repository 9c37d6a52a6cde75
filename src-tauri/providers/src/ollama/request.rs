use std::borrow::Cow;

use bobbin_domain::Effort;
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;
use url::Url;

use crate::prompt::{Choice, Draft, IdRule, Picture, Tool, Turn, images_after_results, schema};

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "snake_case")]
enum Message<'a> {
    System {
        content: &'a str,
    },
    User {
        content: &'a str,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        images: Vec<String>,
    },
    Assistant {
        content: &'a str,
        #[serde(skip_serializing_if = "str::is_empty")]
        thinking: Cow<'a, str>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<ToolCall<'a>>,
    },
    Tool {
        content: &'a str,
        tool_name: &'a str,
        tool_call_id: &'a str,
    },
}

#[derive(Serialize)]
struct ToolCall<'a> {
    id: &'a str,
    function: Function<'a>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    arguments: &'a RawValue,
}

pub fn encode(draft: &mut Draft) -> (Url, Vec<u8>) {
    // `truncate` would drop the oldest messages before the answer, and `shift` the oldest tokens during it.
    let mut body = json!({ "model": draft.model(), "stream": true, "truncate": false, "shift": false });
    let lengths = [("num_ctx", draft.prompt.model.context_window), ("num_predict", draft.max_output())];
    body["options"] = lengths.into_iter().filter_map(|(key, tokens)| Some((key, tokens?))).collect();
    draft.set_sampling(&mut body["options"], "top_p");
    // There is no tool choice, so the model is offered only what it may call.
    let mut tools = draft.tools(schema::self_contained);
    match draft.tool_choice() {
        Some(Choice::None) => tools.clear(),
        Some(Choice::Tool(name)) => tools.retain(|tool| tool.name == name),
        Some(Choice::Required) | None => {}
    }
    if !tools.is_empty() {
        body["tools"] = tools.into_iter().map(Tool::into_function).collect();
    }
    if let Some(effort) = draft.effort() {
        // Only gpt-oss has levels, and it cannot be switched off.
        body["think"] = match draft.model_is(&["gpt-oss"]) {
            true => json!(effort.clamp(Effort::Low, Effort::High)),
            false => json!(effort != Effort::None),
        };
    }
    if let Some(schema) = draft.output_schema() {
        body["format"] = schema;
    }
    let (instructions, turns) = (draft.instructions(), images_after_results(draft.turns(IdRule::Common)));
    let mut messages = Vec::from_iter(instructions.as_deref().map(|content| Message::System { content }));
    turns.iter().for_each(|turn| add(turn, &mut messages));
    (draft.server.own_url("api/chat"), Draft::body(&body, "messages", &messages))
}

fn add<'a>(turn: &'a Turn, messages: &mut Vec<Message<'a>>) {
    let reply = match turn {
        Turn::User(content, images) => {
            return messages.push(Message::User { content, images: images.iter().map(Picture::base64).collect() });
        }
        Turn::Assistant(reply) => reply,
    };
    let calls = reply.calls.iter();
    let tool_calls = calls
        .clone()
        .map(|call| ToolCall { id: &call.id, function: Function { name: &call.name, arguments: call.arguments } });
    let thinking = if reply.native.is_some() { reply.reasoning() } else { "".into() };
    messages.push(Message::Assistant { content: &reply.text, thinking, tool_calls: tool_calls.collect() });
    messages.extend(calls.map(|call| Message::Tool {
        content: &call.output,
        tool_name: &call.name,
        tool_call_id: &call.id,
    }));
}
