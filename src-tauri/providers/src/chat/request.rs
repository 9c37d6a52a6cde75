use bobbin_domain::Effort;
use serde_json::{Value, json};
use url::Url;

use super::messages::messages;
use crate::preset::Service;
use crate::prompt::{Choice, Draft, Parameter, Tool, schema};

pub fn encode(draft: &mut Draft) -> (Url, Vec<u8>) {
    let service = draft.server.service;
    let mut body = json!({ "model": draft.model(), "stream": true });
    // Mistral reports usage unasked, and refuses fields that it does not know.
    if service != Service::Mistral && draft.sends(Parameter::StreamOptions) {
        body["stream_options"] = json!({ "include_usage": true });
    }
    draft.set_sampling(&mut body, "top_p");
    set_length(draft, &mut body);
    set_tools(draft, &mut body);
    set_effort(draft, &mut body);
    set_search(draft, &mut body);
    // DeepSeek takes no schema, only the wish for JSON.
    if service == Service::DeepSeek && draft.prompt.generation.output_schema.is_some() {
        body["response_format"] = json!({ "type": "json_object" });
    } else if let Some(schema) = draft.output_schema() {
        body["response_format"] = json!({ "type": "json_schema", "json_schema": schema::openai_format(schema) });
    }
    if service == Service::OpenAi
        && let Some(key) = draft.cache_key()
    {
        body["prompt_cache_key"] = key.into();
    }
    draft.mark_for_openrouter_cache(&mut body);
    if service == Service::OpenRouter && draft.prompt.model.returns_images == Some(true) {
        body["modalities"] = json!(["image", "text"]);
    }
    (url(draft), Draft::body(&body, "messages", &messages(draft)))
}

fn url(draft: &Draft) -> Url {
    let server = draft.server;
    if server.service == Service::Azure && server.base.path().ends_with("/openai") {
        server.url(&format!("deployments/{}/chat/completions", draft.model()))
    } else {
        server.url("chat/completions")
    }
}

fn set_length(draft: &mut Draft, body: &mut Value) {
    let Some(limit) = draft.max_output() else { return };
    let mut spellings = [Parameter::MaxTokens, Parameter::MaxCompletionTokens];
    if draft.server.service.is_openai() {
        spellings.reverse();
    }
    if let Some(spelling) = spellings.into_iter().find(|&spelling| draft.sends(spelling)) {
        body[spelling.name()] = limit.into();
    }
}

fn set_tools(draft: &mut Draft, body: &mut Value) {
    let mut tools = draft.tools(schema::unchanged);
    if tools.is_empty() {
        return;
    }
    match draft.tool_choice() {
        Some(Choice::None) => body["tool_choice"] = "none".into(),
        Some(Choice::Required) => body["tool_choice"] = "required".into(),
        // These take only a word, so the other tools are left out.
        Some(Choice::Tool(name)) if draft.server.service.preset().local => {
            tools.retain(|tool| tool.name == name);
            body["tool_choice"] = "required".into();
        }
        Some(Choice::Tool(name)) => body["tool_choice"] = json!({ "type": "function", "function": { "name": name } }),
        None => {}
    }
    body["tools"] = tools.into_iter().map(Tool::into_function).collect();
}

fn set_effort(draft: &mut Draft, body: &mut Value) {
    let must_not_reason = body["tools"].is_array() && !draft.sends(Parameter::EffortWithTools);
    let Some(effort) = (if must_not_reason { Some(Effort::None) } else { draft.effort() }) else { return };
    match (draft.server.service, effort) {
        (Service::OpenRouter, _) => body["reasoning"] = json!({ "effort": effort }),
        (Service::DeepSeek, Effort::None) => body["thinking"] = json!({ "type": "disabled" }),
        (Service::LlamaCpp, Effort::None) => body["chat_template_kwargs"] = json!({ "enable_thinking": false }),
        _ => body["reasoning_effort"] = json!(effort),
    }
}

fn set_search(draft: &mut Draft, body: &mut Value) {
    let service = draft.server.service;
    match service {
        Service::OpenRouter if draft.searches() => body["plugins"] = json!([{ "id": "web" }]),
        Service::OpenAi | Service::Azure | Service::Other if draft.searches() => body["web_search_options"] = json!({}),
        Service::Groq if draft.model_is(&["gpt-oss"]) && draft.searches() => match &mut body["tools"] {
            Value::Array(tools) => tools.push(json!({ "type": "browser_search" })),
            none => *none = json!([{ "type": "browser_search" }]),
        },
        _ => {}
    }
}
