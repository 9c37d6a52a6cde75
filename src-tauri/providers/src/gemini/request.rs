use bobbin_domain::{Effort, word};
use serde_json::{Value, json};
use url::Url;

use super::contents::contents;
use crate::prompt::{Choice, Draft, IdRule, Parameter, alternate, images_after_results, schema, thinking_budget};

pub fn encode(draft: &mut Draft) -> (Url, Vec<u8>) {
    // These have no signatures, thinking levels or images in results, and cannot mix functions with search or a schema.
    let is_before_3 = draft.model_is(&["gemini-1", "gemini-2"]);
    let mut body = json!({});
    set_tools(draft, is_before_3, &mut body);
    if let Some(config) = generation_config(draft, is_before_3) {
        body["generationConfig"] = config;
    }
    let mut turns = draft.turns(IdRule::Common);
    if is_before_3 || !draft.sends(Parameter::ImagesInResults) {
        turns = images_after_results(turns);
    }
    let mut turns = alternate(turns, true);
    if let Some(instructions) = draft.system_message(&mut turns) {
        body["systemInstruction"] = json!({ "parts": [{ "text": instructions }] });
    }
    let model = draft.model();
    let collection = if model.starts_with("models/") || model.starts_with("tunedModels/") { "" } else { "models/" };
    let mut url = draft.server.url(&format!("{collection}{model}:streamGenerateContent"));
    url.query_pairs_mut().append_pair("alt", "sse");
    (url, Draft::body(&body, "contents", &contents(&turns, !is_before_3)))
}

fn set_tools(draft: &mut Draft, is_before_3: bool, body: &mut Value) {
    let functions = draft.tools(schema::for_gemini).into_iter().map(|tool| tool.declare("parametersJsonSchema"));
    let functions: Vec<_> = functions.collect();
    let mut tools = Vec::new();
    let searches = if functions.is_empty() {
        draft.searches()
    } else {
        tools.push(json!({ "functionDeclarations": functions }));
        let mixes = draft.prompt.generation.web_search && !is_before_3 && draft.sends(Parameter::WebSearchWithTools);
        if mixes {
            body["toolConfig"]["includeServerSideToolInvocations"] = true.into();
        }
        mixes
    };
    tools.extend(searches.then(|| json!({ "googleSearch": {} })));
    if !tools.is_empty() {
        body["tools"] = tools.into();
    }
    if let Some(choice) = draft.tool_choice() {
        body["toolConfig"]["functionCallingConfig"] = match choice {
            Choice::None => json!({ "mode": "NONE" }),
            Choice::Required => json!({ "mode": "ANY" }),
            Choice::Tool(name) => json!({ "mode": "ANY", "allowedFunctionNames": [name] }),
        };
    }
}

fn generation_config(draft: &mut Draft, is_before_3: bool) -> Option<Value> {
    let mut config = Value::Null;
    draft.set_sampling(&mut config, "topP");
    if let Some(limit) = draft.max_output() {
        config["maxOutputTokens"] = limit.into();
    }
    let model = draft.prompt.model;
    let effort = draft.effort();
    if let Some(effort) = effort {
        if !model.reasons_by_budget.unwrap_or(is_before_3) && draft.sends(Parameter::ThinkingLevel) {
            let level = word(&effort.clamp(Effort::Minimal, Effort::High));
            config["thinkingConfig"]["thinkingLevel"] = level.to_uppercase().into();
        } else {
            config["thinkingConfig"]["thinkingBudget"] = thinking_budget(effort).into();
        }
    }
    let thinks = effort.map_or(model.reasons == Some(true), |effort| effort != Effort::None);
    if thinks && draft.sends(Parameter::ReasoningSummary) {
        config["thinkingConfig"]["includeThoughts"] = true.into();
    }
    let has_tools = draft.sent.contains(&Parameter::Tools) || draft.sent.contains(&Parameter::WebSearch);
    if !(is_before_3 && has_tools)
        && let Some(mut schema) = draft.output_schema()
    {
        schema::without_gemini_keywords(&mut schema);
        config["responseMimeType"] = "application/json".into();
        config["responseJsonSchema"] = schema;
    }
    if model.returns_images == Some(true) || draft.model_is(&["-image"]) {
        config["responseModalities"] = json!(["TEXT", "IMAGE"]);
    }
    config.is_object().then_some(config)
}
