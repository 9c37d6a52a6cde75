//! What each service demands of a history.

use std::collections::HashSet;

use serde_json::Value;

use crate::client::list;

fn is_plain(word: &Value, most: usize) -> bool {
    let word = word.as_str().unwrap();
    (1..=most).contains(&word.len()) && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

fn is_said(text: &Value) -> bool {
    let text = text.get(0).map_or(text, |first_part| &first_part["text"]);
    text.as_str().is_some_and(|text| !text.trim().is_empty())
}

/// Calls, and the results that they are still owed.
#[derive(Default)]
struct Ledger {
    ids: HashSet<String>,
    owed: Vec<Value>,
}

impl Ledger {
    fn call(&mut self, id: &Value, name: &Value, arguments: &Value) {
        assert!(is_plain(id, 40) && self.ids.insert(id.to_string()), "the id {id}");
        assert!(is_plain(name, 64) && !name.as_str().unwrap().starts_with(char::is_numeric), "the name {name}");
        let parsed = arguments.as_str().map_or(arguments.clone(), |text| serde_json::from_str(text).unwrap());
        assert!(parsed.is_object());
        self.owed.push(id.clone());
    }

    fn result(&mut self, id: &Value, output: &Value) {
        assert!(self.owed.remove(0) == *id && is_said(output));
    }

    fn settled(&self) {
        assert!(self.owed.is_empty(), "no result for {:?}", self.owed);
    }
}

/// The user begins and ends, and the sides take turns.
fn alternates(messages: &[Value], model: &str) {
    assert!(messages.len() % 2 == 1);
    assert!(messages.iter().zip(["user", model].iter().cycle()).all(|(message, role)| message["role"] == *role));
}

pub fn chat(body: &Value) {
    let messages = list(&body["messages"]);
    assert!(messages[0]["role"] == "system" && messages[1]["role"] == "user");
    assert!(messages.last().unwrap()["role"] != "assistant");
    let mut ledger = Ledger::default();
    for message in messages {
        if message["role"] == "tool" {
            assert!(message["content"].is_string() && message["images"].is_null());
            ledger.result(&message["tool_call_id"], &message["content"]);
            continue;
        }
        ledger.settled();
        let calls = list(&message["tool_calls"]);
        assert!(is_said(&message["content"]) || !calls.is_empty());
        calls
            .iter()
            .for_each(|call| ledger.call(&call["id"], &call["function"]["name"], &call["function"]["arguments"]));
    }
    ledger.settled();
}

pub fn mistral(body: &Value) {
    chat(body);
    for [before, message] in list(&body["messages"]).array_windows() {
        match message["role"].as_str().unwrap() {
            "user" => assert!(before["role"] != "user" && before["role"] != "tool"),
            "assistant" => assert!(before["role"] != "assistant"),
            _ => assert!(
                message["tool_call_id"]
                    .as_str()
                    .unwrap()
                    .bytes()
                    .map(|byte| byte.is_ascii_alphanumeric())
                    .eq([true; 9])
            ),
        }
    }
}

pub fn ollama(body: &Value) {
    chat(body);
    let mut calls = list(&body["messages"]).iter().flat_map(|message| list(&message["tool_calls"]));
    assert!(calls.all(|call| call["function"]["arguments"].is_object()));
}

pub fn responses(body: &Value) {
    let items = list(&body["input"]);
    let is_input = |item: &Value| item["role"] == "user" || item["type"] == "function_call_output";
    assert!(items[0]["role"] == "user" && is_input(items.last().unwrap()));
    let mut ledger = Ledger::default();
    for (index, item) in items.iter().enumerate() {
        match item["type"].as_str().unwrap() {
            "function_call" => ledger.call(&item["call_id"], &item["name"], &item["arguments"]),
            "function_call_output" => ledger.result(&item["call_id"], &item["output"]),
            "reasoning" => assert!(!is_input(&items[index + 1])),
            _ => assert!(is_said(&item["content"]) && ledger.owed.is_empty()),
        }
    }
    ledger.settled();
}

pub fn anthropic(body: &Value) {
    alternates(list(&body["messages"]), "assistant");
    let mut ledger = Ledger::default();
    for message in list(&body["messages"]) {
        let blocks = list(&message["content"]);
        assert!(!blocks.is_empty());
        for (index, block) in blocks.iter().enumerate() {
            match block["type"].as_str().unwrap() {
                "tool_use" => ledger.call(&block["id"], &block["name"], &block["input"]),
                "tool_result" => {
                    assert!(block["is_error"] == false || block["content"].is_string());
                    ledger.result(&block["tool_use_id"], &block["content"]);
                }
                "image" => assert!(message["role"] == "user" && ledger.owed.is_empty()),
                "thinking" => assert_eq!(index, 0),
                _ => assert!(is_said(&block["text"]) && ledger.owed.is_empty()),
            }
        }
        assert!(message["role"] == "assistant" || ledger.owed.is_empty());
    }
    assert!(ledger.ids.is_empty() || !list(&body["tools"]).is_empty());
    assert!(body.to_string().matches("cache_control").count() <= 4);
}

pub fn gemini(body: &Value) {
    alternates(list(&body["contents"]), "model");
    let mut owed: Vec<&Value> = Vec::new();
    for content in list(&body["contents"]) {
        let parts = list(&content["parts"]);
        let names = |key: &str| parts.iter().filter_map(|part| part.get(key)?.get("name")).collect::<Vec<_>>();
        assert!(!parts.is_empty() && parts.iter().filter_map(|part| part.get("text")).all(is_said));
        assert!(names("functionResponse") == owed && (owed.is_empty() || owed.len() == parts.len()));
        owed = names("functionCall");
        assert!(owed.iter().all(|name| is_plain(name, 64)));
        let first_call = parts.iter().find(|part| part["functionCall"]["args"].is_object());
        assert_eq!(first_call.is_some_and(|call| is_said(&call["thoughtSignature"])), !owed.is_empty());
    }
}
