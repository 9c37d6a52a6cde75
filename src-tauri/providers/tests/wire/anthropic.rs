use bobbin_domain::Protocol::Anthropic;
use bobbin_domain::{Effort, ToolChoice};
use bobbin_providers::Finish;
use serde_json::{Value, json};

use crate::client::{Client, each, greeting, refusal};
use crate::mock::Reply;

fn blocks(blocks: &[Value], stop_reason: &str) -> Reply {
    let starts = blocks
        .iter()
        .enumerate()
        .map(|(index, block)| json!({ "type": "content_block_start", "index": index, "content_block": block }));
    let end = [
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason } }),
        json!({ "type": "message_stop" }),
    ];
    Reply::events(&starts.chain(end).map(|event| format!("{event}\n")).collect::<String>())
}

fn call() -> Value {
    json!({ "type": "tool_use", "id": "t", "name": "clock", "input": {} })
}

fn signed_call() -> Reply {
    let thinking = json!({ "type": "thinking", "thinking": "Hm.", "signature": "S" });
    blocks(&[thinking, json!({ "type": "redacted_thinking", "data": "R" }), call()], "tool_use")
}

#[tokio::test]
async fn a_paused_turn_goes_on_and_its_halves_are_sent_only_together() {
    let search = json!({ "type": "server_tool_use", "id": "s", "name": "web_search", "input": { "query": "tides" } });
    let result = json!({ "type": "web_search_tool_result", "tool_use_id": "s", "content": [] });
    let text = json!({ "type": "text", "text": "At noon." });
    let replies =
        [blocks(std::slice::from_ref(&search), "pause_turn"), blocks(&[result.clone(), text.clone()], "end_turn")];
    let mut client = Client::new(Anthropic, replies);
    let paused = client.converse().await;
    assert_eq!((paused.hosted(), &paused.end), (vec![("web_search", Some("tides"))], &Ok(Finish::Paused)));
    let messages = client.body().await["messages"].take();
    assert_eq!((each(&messages, "role"), &messages[1]["content"]), (json!(["user", "assistant"]), &json!([search])));

    client.converse().await;
    client.say("Thanks");
    assert_eq!(client.body().await["messages"][1]["content"], json!([search, result, text]));

    let whole = client.messages.clone();
    client.messages.remove(1);
    assert_eq!(client.body().await["messages"][1]["content"], json!([text]));
    client.messages = [&whole[..2], &whole[3..]].concat();
    assert_eq!(each(&client.body().await["messages"], "role"), json!(["user"]));
}

#[tokio::test]
async fn thinking_is_asked_for_as_each_model_takes_it() {
    let ask = async |model, limit, choice| {
        let mut client = Client::new(Anthropic, []).serving("anthropic", model).with_tool("clock");
        let generation = &mut client.generation;
        (generation.effort, generation.temperature) = (Some(Effort::Xhigh), Some(1.5));
        (generation.max_output_tokens, generation.tool_choice) = (limit, choice);
        let body = client.body().await;
        json!([body["thinking"], body["output_config"]["effort"], body["max_tokens"], body["temperature"]])
    };
    let budget = |tokens| json!({ "type": "enabled", "budget_tokens": tokens });
    let adaptive = json!({ "type": "adaptive", "display": "summarized" });
    assert_eq!(ask("claude-sonnet-4-6", None, ToolChoice::Auto).await, json!([adaptive, "high", 32000, null]));
    assert_eq!(ask("claude-haiku-4-5", None, ToolChoice::Auto).await, json!([budget(24000), null, 32000, null]));
    assert_eq!(ask("claude-haiku-4-5", Some(4000), ToolChoice::Auto).await, json!([budget(3000), null, 4000, null]));
    assert_eq!(ask("claude-haiku-4-5", Some(500), ToolChoice::Auto).await, json!([null, null, 500, 1.0]));
    assert_eq!(ask("claude-opus-4-7", None, ToolChoice::Required).await, json!([null, null, 32000, null]));
}

#[tokio::test]
async fn thinking_goes_on_only_in_a_turn_that_began_with_it() {
    for (reply, kinds, thinking) in [
        (signed_call(), json!(["thinking", "redacted_thinking", "tool_use"]), json!("enabled")),
        (blocks(&[call()], "tool_use"), json!(["tool_use"]), Value::Null),
    ] {
        let mut client = Client::new(Anthropic, [reply]).serving("anthropic", "claude-haiku-4-5");
        client.generation.effort = Some(Effort::Low);
        client.converse().await;
        let body = client.body().await;
        assert_eq!((each(&body["messages"][1]["content"], "type"), &body["thinking"]["type"]), (kinds, &thinking));
        assert_eq!((each(&body["tools"], "name"), &body["tool_choice"]["type"]), (json!(["clock"]), &json!("none")));
    }
}

#[tokio::test]
async fn thinking_that_no_longer_fits_is_dropped_by_the_service_or_else_here() {
    let stale = refusal(400, "messages.1.content.0: Invalid `signature` in `thinking` block");
    let mut client =
        Client::new(Anthropic, [signed_call(), stale, greeting(Anthropic)]).serving("anthropic", "claude-opus-5");
    client.converse().await;
    assert_eq!(client.body().await["thinking"]["block_binding"]["prefix_mismatch_behavior"], "drop_block");
    assert_eq!(client.learn().await, "reasoning_echo");
    assert!(client.mock.seen()[1].headers["anthropic-beta"].starts_with("thinking-binding"));
    assert_eq!(client.body().await["messages"][1]["content"], json!([call()]));
}

#[tokio::test]
async fn the_instructions_and_the_last_two_user_turns_are_marked_for_the_cache() {
    let mut client = Client::new(Anthropic, [greeting(Anthropic), signed_call()]);
    client.converse().await;
    client.say("And now?");
    client.converse().await;
    let body = client.body().await;
    assert_eq!(body.to_string().matches("cache_control").count(), 3);
    for marked in ["/system/0", "/messages/2/content/0", "/messages/4/content/0"] {
        assert_eq!(body.pointer(marked).unwrap()["cache_control"], json!({ "type": "ephemeral" }));
    }
}
