//! Any history gives a request that obeys its protocol's rules.

mod rules;

use bobbin_domain::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::client::{Client, PROTOCOLS};
use crate::images::{PNG_START, png, result};

fn text() -> impl Strategy<Value = String> {
    select(&["", " \n", "Some words.", "\"北京\""][..]).prop_map(String::from)
}

fn call() -> impl Strategy<Value = ToolCall> {
    let ids = select(vec![String::new(), "call_0".into(), "abcDEF123".into(), "functions.f:0".into(), "x".repeat(90)]);
    let names = select(vec![String::new(), "clock".into(), "9 lives.é".into(), "n".repeat(90)]);
    let arguments = select(&["", "null", "{}", r#" {"a": 1}"#, r#"{"a": "cu"#, "[1]"][..]);
    let outcome = select(vec![Outcome::Succeeded, Outcome::Failed]);
    let ended = (outcome, text(), vec(select(&["kept", "gone"][..]), 0..3))
        .prop_map(|(outcome, output, files)| result(outcome, &output, &files));
    let state = prop_oneof![
        Just(CallState::Requested),
        Just(CallState::Dispatched { at: Timestamp(0), output: String::new() }),
        ended
    ];
    (ids, names, arguments, state).prop_map(|(id, name, arguments, state)| ToolCall {
        id,
        name,
        arguments: arguments.into(),
        state,
    })
}

fn message() -> impl Strategy<Value = Message> {
    let part = prop_oneof![
        3 => text().prop_map(|text| Part::Text { text }),
        1 => text().prop_map(|text| Part::Reasoning { text }),
        3 => call().prop_map(Part::ToolCall),
        1 => Just(Part::Damaged),
        1 => Just(Part::Image(Image { file: "kept".into(), media_type: "image/png".into() })),
    ];
    (select(&[Role::User, Role::Assistant][..]), vec(part, 0..4)).prop_map(|(role, mut parts)| {
        parts.retain(|part| role == Role::Assistant || !matches!(part, Part::ToolCall(_)));
        Message { parts, ..Message::new(role, "") }
    })
}

/// Gives the message native items: the client's own model's, or those of another model, provider or protocol.
fn sign(message: &mut Message, owner: u8, client: &Client) {
    let mut model = ModelRef { provider: client.provider.id.clone(), model: client.model.id.clone() };
    let mut protocol = client.provider.protocol;
    match owner {
        0 => model.model = "other".into(),
        1 => model.provider = ProviderId::generate(),
        2 => protocol = PROTOCOLS.into_iter().find(|&other| other != protocol).unwrap(),
        // A service's own ids are ones that it takes.
        3 => message.tool_calls_mut().for_each(|call| call.id = "abcDEF123".into()),
        _ => return,
    }
    let seal = if owner == 3 { "OWN" } else { "FOREIGN" };
    let items = |mut items: Value, call: Value| {
        items.as_array_mut().unwrap().extend(message.tool_calls().map(|_| call.clone()));
        items
    };
    let output = json!([{ "type": "reasoning", "encrypted_content": seal }, { "type": "message", "content": "T" }]);
    let content = json!([{ "type": "thinking", "signature": seal }, { "type": "text", "text": "T" }]);
    let items = json!({
        "reasoning_details": [{ "data": seal }],
        "output": items(output, json!({ "type": "function_call" })),
        "content": items(content, json!({ "type": "tool_use" })),
        "parts": items(json!([{ "text": "T", "thoughtSignature": seal }]), json!({ "functionCall": {} })),
    });
    message.native = Some(Native { model, protocol, items });
}

#[tokio::test]
async fn any_history_gives_a_valid_request() {
    let dialects = [
        (Protocol::Chat, "custom", rules::chat as fn(&Value)),
        (Protocol::Chat, "mistral", rules::mistral),
        (Protocol::Chat, "ollama", rules::ollama),
        (Protocol::Responses, "openai", rules::responses),
        (Protocol::Responses, "xai", rules::responses),
        (Protocol::Anthropic, "anthropic", rules::anthropic),
        (Protocol::Gemini, "gemini", rules::gemini),
    ];
    let images = [("kept".into(), png(1, 0))].into();
    for (protocol, preset, check) in dialects {
        let client = Client::new(protocol, []).serving(preset, "tiny").with_tool("clock");
        let connection = client.connect().await;
        let config = Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let omit = select(&["", "", "tools", "reasoning_echo", "images", "images_in_results"][..]);
        let cases = (vec((message(), 0..6_u8), 0..9), 0..=1_usize, omit);
        let outcome = TestRunner::new(config).run(&cases, |(mut history, tools, omit)| {
            history.iter_mut().for_each(|(message, owner)| sign(message, *owner, &client));
            let messages: Vec<_> = history.into_iter().map(|(message, _)| message).collect();
            let request = connection.request(&bobbin_providers::Prompt {
                model: &client.model,
                instructions: "Be brief.",
                messages: &messages,
                images: &images,
                tools: &client.tools[..tools],
                generation: &client.generation,
                omit: &[omit.into()],
                cache_key: "",
            });
            let body = str::from_utf8(request.body()).unwrap();
            check(&serde_json::from_str(body).unwrap());
            let spoken = messages.iter().filter(|message| message.role == Role::User).flat_map(Message::texts);
            prop_assert!(body.matches("Some words.").count() >= spoken.filter(|text| *text == "Some words.").count());
            prop_assert!(!body.contains("FOREIGN"));
            let returned: Vec<_> = messages.iter().flat_map(Message::sights).collect();
            let shown = returned.iter().filter(|image| image.file == "kept" && omit != "images").count().min(8);
            prop_assert_eq!(body.matches(PNG_START).count(), shown);
            prop_assert_eq!(body.contains("you cannot see"), shown < returned.len());
            Ok(())
        });
        assert_eq!(outcome.map_err(|failure| failure.to_string()), Ok(()), "{preset}");
    }
}
