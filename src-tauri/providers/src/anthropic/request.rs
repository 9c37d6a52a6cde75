use std::collections::BTreeSet;

use bobbin_domain::Effort;
use serde_json::{Value, json};
use url::Url;

use super::messages::{self, began_without_thinking, has_thinking};
use crate::preset::Service;
use crate::prompt::{Choice, Draft, Parameter, Turn, schema, thinking_budget};

/// `max_tokens` is required, and on older models it is taken from the room for the prompt.
const MOST_OUTPUT: u32 = 32_000;
const UNKNOWN_OUTPUT: u32 = 8192;
const LEAST_BUDGET: u32 = 1024;

pub fn encode(draft: &mut Draft) -> (Url, Vec<u8>) {
    let turns = messages::turns(draft);
    let mut body = json!({ "model": draft.model(), "stream": true });
    set_tools(draft, &turns, &mut body);
    set_length_and_thinking(draft, &turns, &mut body);
    let thinks = body["thinking"].is_object() && body["thinking"]["type"] != "disabled";
    // Thinking takes neither, and no model takes both.
    if !thinks {
        if let Some(temperature) = draft.temperature() {
            body["temperature"] = temperature.min(1.0).into();
        } else if let Some(top_p) = draft.top_p() {
            body["top_p"] = top_p.into();
        }
    }
    if let Some(schema) = draft.output_schema() {
        body["output_config"]["format"] =
            json!({ "type": "json_schema", "schema": schema::for_anthropic_output(schema) });
    }
    let cache_mark = draft.sends(Parameter::Caching).then(|| json!({ "type": "ephemeral" }));
    if let Some(instructions) = draft.instructions() {
        body["system"] = json!([{ "type": "text", "text": instructions }]);
        if let Some(mark) = &cache_mark {
            body["system"][0]["cache_control"] = mark.clone();
        }
    }
    let messages = messages::messages(&turns, cache_mark.as_ref());
    (draft.server.url("messages"), Draft::body(&body, "messages", &messages))
}

fn set_tools(draft: &mut Draft, turns: &[Turn], body: &mut Value) {
    let mut tools: Vec<_> =
        draft.tools(schema::unchanged).into_iter().map(|tool| tool.declare("input_schema")).collect();
    // Names have to differ, so an agent's own tool of that name does the searching.
    if tools.iter().all(|tool| tool["name"] != "web_search") && draft.searches() {
        tools.push(json!({ "type": "web_search_20250305", "name": "web_search" }));
    }
    let mut choice = draft.tool_choice();
    if tools.is_empty() {
        // Calls in the history are refused unless some tools are declared.
        let calls = turns.iter().filter_map(Turn::reply).flat_map(|reply| &reply.calls);
        let called: BTreeSet<_> = calls.map(|call| &call.name).collect();
        tools.extend(called.iter().map(|name| json!({ "name": name, "input_schema": { "type": "object" } })));
        choice = Some(Choice::None);
    }
    if tools.is_empty() {
        return;
    }
    body["tools"] = tools.into();
    match choice {
        Some(Choice::None) => body["tool_choice"] = json!({ "type": "none" }),
        Some(Choice::Required) => body["tool_choice"] = json!({ "type": "any" }),
        Some(Choice::Tool(name)) => body["tool_choice"] = json!({ "type": "tool", "name": name }),
        None => {}
    }
}

fn set_length_and_thinking(draft: &mut Draft, turns: &[Turn], body: &mut Value) {
    let model = draft.prompt.model;
    let forces_tool = body["tool_choice"]["type"] == "any" || body["tool_choice"]["type"] == "tool";
    let effort = if forces_tool { None } else { draft.effort() };
    let budget = effort.map_or(0, thinking_budget);
    let limit = draft.max_output().unwrap_or_else(|| {
        let of_window = model.context_window.map_or(u32::MAX, |window| window.div_ceil(4));
        model.max_output.unwrap_or(UNKNOWN_OUTPUT + budget).min(MOST_OUTPUT).min(of_window)
    });
    body["max_tokens"] = limit.into();

    // Other makers' models behind this protocol know only budgets.
    let by_budget = model.reasons_by_budget.unwrap_or_else(|| !draft.model_is(&["claude"]));
    match effort {
        Some(Effort::None) => body["thinking"] = json!({ "type": "disabled" }),
        Some(effort) if !by_budget && draft.sends(Parameter::ThinkingLevel) => {
            body["thinking"] = json!({ "type": "adaptive" });
            body["output_config"]["effort"] = json!(effort.max(Effort::Low));
            if draft.sends(Parameter::ReasoningSummary) {
                body["thinking"]["display"] = "summarized".into();
            }
        }
        // The budget is a part of the limit, and has to leave room for an answer.
        Some(_) if limit > LEAST_BUDGET && !began_without_thinking(turns) => {
            let budget = budget.min(limit - limit / 4).max(LEAST_BUDGET);
            body["thinking"] = json!({ "type": "enabled", "budget_tokens": budget });
        }
        _ => {}
    }

    // From the fifth generation on, thinking is refused once what preceded it has changed, as a cut changes it.
    let binds = draft.server.service == Service::Anthropic && !draft.model_is(&["claude-3", "-4-"]) && !forces_tool;
    let is_adaptive = body["thinking"].is_null() || body["thinking"]["type"] == "adaptive";
    if binds && is_adaptive && has_thinking(turns) && draft.sends(Parameter::ThinkingBinding) {
        body["thinking"]["type"] = "adaptive".into();
        body["thinking"]["block_binding"] = json!({ "prefix_mismatch_behavior": "drop_block" });
        draft.header = Some(("anthropic-beta", "thinking-binding-controls-2026-08-01"));
    }
}
