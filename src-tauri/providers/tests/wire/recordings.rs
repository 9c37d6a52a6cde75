//! Real services' recorded answers, from `$BOBBIN_CORPUS/streams/<protocol>/<case>/`.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use bobbin_domain::{ErrorCode, Protocol, word};
use bobbin_providers::{Finish, Remedy};
use serde_json::{Value, json};

use crate::client::{Answer, Client, PROTOCOLS, list};
use crate::mock::Reply;

pub struct Case {
    name: String,
    pub protocol: Protocol,
    folder: PathBuf,
}

impl Case {
    fn json(&self, file: &str) -> Option<Value> {
        Some(serde_json::from_slice(&fs::read(self.folder.join(file)).ok()?).unwrap())
    }

    pub fn reply(&self) -> Reply {
        let body = fs::read(self.folder.join("response.sse")).or_else(|_| fs::read(self.folder.join("response.json")));
        Reply::new(self.json("expected.json").unwrap()["status"].as_u64().unwrap() as u16, body.unwrap())
    }
}

pub fn cases() -> Vec<Case> {
    let Some(corpus) = std::env::var_os("BOBBIN_CORPUS") else {
        // Written past the test runner, which hides what a passing test prints.
        std::io::stderr().write_all(b"The recordings are skipped, because BOBBIN_CORPUS is not set.\n").unwrap();
        return Vec::new();
    };
    let of_protocol = |protocol: Protocol| {
        let entries = fs::read_dir(PathBuf::from(&corpus).join("streams").join(word(&protocol))).unwrap().flatten();
        entries.map(move |entry| Case {
            name: format!("{}/{}", word(&protocol), entry.file_name().display()),
            protocol,
            folder: entry.path(),
        })
    };
    let cases: Vec<_> = PROTOCOLS.into_iter().flat_map(of_protocol).collect();
    assert!(cases.len() >= 74);
    cases
}

/// The answer in the form of `expected.json`.
fn summary(answer: &Answer) -> Value {
    let calls = answer.message.tool_calls().map(|call| match call.parsed_arguments() {
        Ok(arguments) => json!({ "name": call.name, "arguments": arguments }),
        Err(_) => json!({ "name": call.name, "arguments": null, "raw_arguments": call.arguments }),
    });
    let finish = match answer.end {
        Ok(Finish::Stop) => "stop",
        Ok(Finish::ToolCalls) => "tool_calls",
        Ok(Finish::Length) => "length",
        Ok(Finish::ContentFilter) => "content_filter",
        Ok(Finish::Paused) => "paused",
        Err(_) => "error",
    };
    let calls: Value = calls.collect();
    json!({ "text": answer.text(), "reasoning": answer.reasoning(), "tool_calls": calls, "finish": finish, "usage": answer.usage })
}

#[tokio::test]
async fn each_gives_its_expected_result_however_it_is_split() {
    for case in cases() {
        let expected = case.json("expected.json").unwrap();
        let mut replies = vec![case.reply()];
        replies.extend([(1, 3), (2, 40), (3, 300), (4, 4000)].map(|(seed, most)| case.reply().split(seed, most)));
        let client = Client::new(case.protocol, replies.clone());
        for _ in &replies {
            let answer = client.ask().await;
            for (key, found) in summary(&answer).as_object().unwrap() {
                assert_eq!(*found, expected[key], "{key} of {}", case.name);
            }
            if let Some(words) = expected["error"].as_str() {
                let message = answer.failure().error.message;
                assert!(message.contains(words) && message.contains("Acme"), "{}: {message}", case.name);
            }
        }
        assert_eq!(client.mock.seen().len(), replies.len(), "{} made other requests", case.name);
    }
}

#[tokio::test]
async fn each_error_has_its_remedy() {
    use ErrorCode::*;
    let shorten =
        |window, tokens| (ContextOverflow, Remedy::Shorten { window: Some(window), prompt_tokens: Some(tokens) });
    let wait = |seconds: Option<u64>| {
        (RateLimitExceeded, Remedy::Retry { after: seconds.map(std::time::Duration::from_secs) })
    };
    for case in cases() {
        let expected = match case.name.as_str() {
            "anthropic/400-context-overflow" => shorten(200_000, 3_333_404),
            "chat/llamacpp-400-context-overflow" => shorten(512, 2009),
            "chat/openrouter-400-context-overflow" => shorten(200_000, 2_500_021),
            "gemini/vertex-400-context-overflow" => shorten(1_048_576, 1_250_074),
            "responses/openai-400-context-overflow" => {
                (ContextOverflow, Remedy::Shorten { window: None, prompt_tokens: None })
            }
            "anthropic/401" | "chat/mistral-401" | "gemini/400-bad-key" | "responses/openai-401" => {
                (Unauthorized, Remedy::Person)
            }
            "anthropic/404-model" | "chat/openai-404-model" | "gemini/404-model" => (UnknownModel, Remedy::Person),
            "chat/azure-429" | "chat/openrouter-429" => wait(None),
            "gemini/429-retry-info" => wait(Some(48)),
            "responses/openai-error-mid-stream" => (QuotaExhausted, Remedy::Person),
            "chat/groq-error-event-mid-stream"
            | "chat/openrouter-error-mid-stream"
            | "responses/openai-400-orphan-reasoning-item" => (InvalidPrompt, Remedy::Person),
            _ => continue,
        };
        let failure = Client::new(case.protocol, [case.reply()]).with_tool("tool").ask().await.failure();
        assert_eq!((failure.error.code, failure.remedy), expected, "{}", case.name);
    }
}

#[tokio::test]
async fn searches_and_citations_are_shown() {
    for case in cases().iter().filter(|case| case.name.contains("citations")) {
        let answer = Client::new(case.protocol, [case.reply()]).ask().await;
        assert!(!answer.sources().is_empty(), "{}", case.name);
        if case.name.contains("web-search") {
            assert!(matches!(answer.hosted()[..], [("web_search", Some(query))] if !query.is_empty()), "{}", case.name);
        }
    }
}

/// The ids, signatures and reasoning in `value`, each with its field's name.
fn carried(value: &Value, found: &mut BTreeSet<(String, String)>) {
    const FIELDS: [&str; 13] = [
        "signature",
        "thoughtSignature",
        "encrypted_content",
        "data",
        "thinking",
        "reasoning",
        "reasoning_content",
        "phase",
        "id",
        "call_id",
        "tool_call_id",
        "tool_use_id",
        "text",
    ];
    list(value).iter().for_each(|item| carried(item, found));
    for (key, inner) in value.as_object().into_iter().flatten() {
        let is_visible_text =
            key == "text" && value["thought"] != true && !value["type"].to_string().contains("reasoning");
        match inner.as_str().filter(|_| FIELDS.contains(&key.as_str()) && !is_visible_text) {
            // Google's SDK writes signatures anew, in the other base64 alphabet.
            Some(text) => drop(found.insert((key.clone(), text.replace('-', "+").replace('_', "/")))),
            None => carried(inner, found),
        }
    }
}

#[tokio::test]
async fn the_next_request_carries_back_what_the_recorded_one_did() {
    for case in cases() {
        let Some(recorded) = case.json("next-request.json") else { continue };
        let mut client = Client::new(case.protocol, [case.reply()]).with_tool("tool");
        client.converse().await;
        let [mut earlier, mut needed, mut sent] = [const { BTreeSet::new() }; 3];
        carried(&case.json("request.json").unwrap_or_default(), &mut earlier);
        carried(&recorded, &mut needed);
        carried(&client.body().await, &mut sent);
        // One recorded client sent the same reasoning under both of its names.
        let has_twin = |(key, text): &(String, String)| {
            key == "reasoning_content" && needed.contains(&("reasoning".into(), text.clone()))
        };
        // Item ids matter only beside reasoning.
        let is_optional = |(key, text): &(String, String)| {
            key == "id" && text.starts_with("fc/") && !recorded["input"].to_string().contains("reasoning")
        };
        let missing: Vec<_> = needed
            .difference(&earlier)
            .filter(|item| !(sent.contains(*item) || has_twin(item) || is_optional(item)))
            .collect();
        assert!(!needed.is_empty() && missing.is_empty(), "{} lacks {missing:?}", case.name);
    }
}
