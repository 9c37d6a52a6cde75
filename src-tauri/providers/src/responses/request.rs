use serde::Serialize;
use serde_json::{Value, json};
use url::Url;

use crate::json::put;
use crate::preset::Service;
use crate::prompt::{
    Call, Choice, Content, Draft, IdRule, Parameter, Picture, Reply, Turn, images_after_results, schema,
};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item<'a> {
    Message {
        role: &'static str,
        content: Content<'a>,
    },
    FunctionCall {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<&'a str>,
        call_id: &'a str,
        name: &'a str,
        arguments: &'a str,
    },
    FunctionCallOutput {
        call_id: &'a str,
        output: Content<'a>,
    },
    #[serde(untagged)]
    Native(&'a Value),
}

pub fn encode(draft: &mut Draft) -> (Url, Vec<u8>) {
    let mut body = json!({ "model": draft.model(), "stream": true });
    if draft.sends(Parameter::Store) {
        body["store"] = false.into();
    }
    draft.set_sampling(&mut body, "top_p");
    if let Some(limit) = draft.max_output().filter(|_| draft.sends(Parameter::MaxTokens)) {
        // OpenAI refuses less.
        body["max_output_tokens"] = if draft.server.service.is_openai() { limit.max(16) } else { limit }.into();
    }
    set_reasoning(draft, &mut body);
    set_tools(draft, &mut body);
    if let Some(schema) = draft.output_schema() {
        body["text"]["format"] = schema::openai_format(schema);
        body["text"]["format"]["type"] = "json_schema".into();
    }
    if let Some(key) = draft.cache_key() {
        body["prompt_cache_key"] = key.into();
    }
    draft.mark_for_openrouter_cache(&mut body);
    if let Some(instructions) = draft.instructions() {
        body["instructions"] = instructions.into();
    }
    let mut turns = draft.turns(IdRule::Common);
    // Other servers, such as LM Studio, take only text as a result.
    if !draft.server.service.is_openai() {
        turns = images_after_results(turns);
    }
    let mut items = Vec::with_capacity(turns.len());
    for turn in &turns {
        match turn {
            Turn::User(text, images) => items.push(Item::Message { role: "user", content: content(text, images) }),
            Turn::Assistant(reply) => add_reply(reply, &mut items),
        }
    }
    (draft.server.url("responses"), Draft::body(&body, "input", &items))
}

fn set_reasoning(draft: &mut Draft, body: &mut Value) {
    let reasons = draft.prompt.model.reasons;
    if reasons != Some(false) && draft.sends(Parameter::EncryptedReasoning) {
        body["include"] = json!(["reasoning.encrypted_content"]);
    }
    let effort = draft.effort();
    if let Some(effort) = effort {
        body["reasoning"]["effort"] = json!(effort);
    }
    // Other services show their reasoning unasked.
    let hides_reasoning = draft.server.service.is_openai() || draft.server.service == Service::Other;
    if hides_reasoning && (reasons == Some(true) || effort.is_some()) && draft.sends(Parameter::ReasoningSummary) {
        body["reasoning"]["summary"] = "auto".into();
    }
}

fn set_tools(draft: &mut Draft, body: &mut Value) {
    let functions = draft.tools(schema::unchanged).into_iter().map(|tool| {
        let mut function = tool.declare("parameters");
        put(&mut function, "type", "function");
        // Left unsaid, it makes every optional argument a required one.
        put(&mut function, "strict", false);
        function
    });
    let mut tools: Vec<_> = functions.collect();
    if draft.searches() {
        tools.push(json!({ "type": "web_search" }));
    }
    if !tools.is_empty() {
        body["tools"] = tools.into();
    }
    match draft.tool_choice() {
        Some(Choice::None) => body["tool_choice"] = "none".into(),
        Some(Choice::Required) => body["tool_choice"] = "required".into(),
        Some(Choice::Tool(name)) => body["tool_choice"] = json!({ "type": "function", "name": name }),
        None => {}
    }
}

fn content<'a>(text: &'a str, images: &[Picture]) -> Content<'a> {
    let image = |picture: &Picture| json!({ "type": "input_image", "image_url": picture.data_url(), "detail": "auto" });
    Content::new(text, "input_text", images, image)
}

fn add_reply<'a>(reply: &'a Reply, items: &mut Vec<Item<'a>>) {
    let is_call = |item: &Value| item["type"] == "function_call";
    let function_call = |call: &'a Call, id| Item::FunctionCall {
        id,
        call_id: &call.id,
        name: &call.name,
        arguments: call.arguments.get(),
    };
    let mut calls = reply.calls.iter();
    match reply.native_items("output", is_call) {
        Some(output) => items.extend(output.iter().filter_map(|item| match is_call(item) {
            true => Some(function_call(calls.next()?, item["id"].as_str())),
            false => Some(Item::Native(item)),
        })),
        None => {
            items.extend(
                (!reply.text.is_empty())
                    .then(|| Item::Message { role: "assistant", content: content(&reply.text, &[]) }),
            );
            items.extend(calls.map(|call| function_call(call, None)));
        }
    }
    items.extend(
        reply
            .calls
            .iter()
            .map(|call| Item::FunctionCallOutput { call_id: &call.id, output: content(&call.output, &call.images) }),
    );
}
