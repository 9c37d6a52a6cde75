use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Value, json};

use crate::json::Fields;
use crate::preset::Service;
use crate::prompt::{
    Content, Draft, IdRule, Parameter, Picture, Reply, Turn, UNSIGNED, alternate, images_after_results,
};

/// Their chat template has Mistral's rules, whoever serves them.
const MISTRAL_FAMILIES: [&str; 7] =
    ["mistral", "mixtral", "ministral", "magistral", "codestral", "devstral", "pixtral"];

#[derive(Default, Serialize)]
pub struct Message<'a> {
    role: &'static str,
    content: Option<Content<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_content: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_details: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thinking_blocks: Option<&'a Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<ToolCall<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call_id: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct ToolCall<'a> {
    id: Cow<'a, str>,
    function: Function<'a>,
    /// Where Gemini's compatible API keeps a signature.
    #[serde(skip_serializing_if = "Option::is_none")]
    extra_content: Option<Cow<'a, Value>>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: Cow<'a, str>,
    arguments: &'a str,
}

fn says<'a>(role: &'static str, text: Cow<'a, str>) -> Message<'a> {
    Message { role, content: Some(Content::Text(text)), ..Message::default() }
}

fn image(picture: &Picture) -> Value {
    json!({ "type": "image_url", "image_url": { "url": picture.data_url() } })
}

pub fn messages<'a>(draft: &mut Draft<'a>) -> Vec<Message<'a>> {
    let service = draft.server.service;
    let is_mistral = service == Service::Mistral || draft.model_is(&MISTRAL_FAMILIES);
    let mut turns = images_after_results(draft.turns(if is_mistral { IdRule::Mistral } else { IdRule::Common }));
    if is_mistral || !draft.sends(Parameter::RepeatedRoles) {
        turns = alternate(turns, true);
    }
    let mut messages = Vec::with_capacity(turns.len() + 1);
    messages.extend(draft.system_message(&mut turns).map(|instructions| says("system", instructions)));
    let has_tools = draft.sent.contains(&Parameter::Tools);
    let insists_on_reasoning =
        service == Service::DeepSeek || service == Service::Other && draft.model_is(&["deepseek", "kimi"]);
    let insists_on_reasoning = insists_on_reasoning && draft.sends(Parameter::ReasoningEcho);
    for turn in turns {
        let reply = match turn {
            Turn::User(text, images) => {
                let content = Some(Content::new(text, "text", &images, image));
                messages.push(Message { role: "user", content, ..Message::default() });
                continue;
            }
            Turn::Assistant(reply) => reply,
        };
        let mut message = assistant(&reply, service);
        // Reasoning matters to a model only between tool calls, and would otherwise just fill its window.
        if !reply.calls.is_empty() || has_tools && insists_on_reasoning {
            echo_reasoning(&reply, &mut message);
            if insists_on_reasoning {
                message.reasoning_content.get_or_insert_default();
            }
        }
        messages.push(message);
        let results = reply.calls.into_iter();
        messages.extend(results.map(|call| Message { tool_call_id: Some(call.id), ..says("tool", call.output) }));
    }
    messages
}

fn assistant<'a>(reply: &Reply<'a>, service: Service) -> Message<'a> {
    let native = |key| reply.native.and_then(|native| native.get(key));
    let calls = reply.calls.iter().enumerate().map(|(index, call)| {
        let own = native("extra_content").and_then(|extras| extras.get(index)).filter(|extra| !extra.is_null());
        let stand_in = || {
            let signature = || Cow::Owned(json!({ "google": { "thought_signature": UNSIGNED } }));
            (service == Service::Gemini && index == 0).then(signature)
        };
        ToolCall {
            id: call.id.clone(),
            function: Function { name: call.name.clone(), arguments: call.arguments.get() },
            extra_content: own.map(Cow::Borrowed).or_else(stand_in),
        }
    });
    Message {
        role: "assistant",
        content: (!reply.text.is_empty()).then(|| Content::Text(reply.text.clone())),
        tool_calls: calls.collect(),
        reasoning_details: native("reasoning_details"),
        thinking_blocks: native("thinking_blocks"),
        ..Message::default()
    }
}

/// Sends reasoning back in the field that it came in.
fn echo_reasoning<'a>(reply: &Reply<'a>, message: &mut Message<'a>) {
    match reply.native.map_or("", |native| native["reasoning_field"].text()) {
        "reasoning_content" => message.reasoning_content = Some(reply.reasoning()),
        "reasoning" if message.reasoning_details.is_none() => message.reasoning = Some(reply.reasoning()),
        "content" => {
            let text = |text: &str| json!({ "type": "text", "text": text });
            let mut parts = vec![json!({ "type": "thinking", "thinking": [text(&reply.reasoning())] })];
            parts.extend((!reply.text.is_empty()).then(|| text(&reply.text)));
            message.content = Some(Content::Parts(parts));
        }
        _ => {}
    }
}
