use bobbin_domain::Protocol::Chat;
use bobbin_providers::Finish;
use serde_json::{Value, json};

use crate::client::{Client, answer_to, each, refusal};
use crate::mock::Reply;

fn deltas(deltas: &[Value]) -> Reply {
    let lines: String =
        deltas.iter().map(|delta| format!("{}\n", json!({ "choices": [{ "delta": delta }] }))).collect();
    Reply::events(&(lines + "[DONE]"))
}

fn fragment(index: Option<u32>, id: Option<&str>, name: Option<&str>, arguments: &str) -> Value {
    json!({ "tool_calls": [{ "index": index, "id": id, "function": { "name": name, "arguments": arguments } }] })
}

#[tokio::test]
async fn the_end_marker_alone_is_an_empty_answer() {
    assert_eq!(answer_to(Chat, deltas(&[])).await.end, Ok(Finish::Stop));
}

#[tokio::test]
async fn two_calls_come_apart_however_their_fragments_are_labelled() {
    let (zero, one, f, g, x, y) = (Some(0), Some(1), Some("f"), Some("g"), Some("x"), Some("y"));
    for (what, fragments) in [
        ("no ids", vec![(zero, None, f, "[1"), (one, None, g, "[2]"), (zero, None, None, "]")]),
        ("one id", vec![(zero, x, f, "[1]"), (one, x, g, "[2]")]),
        ("one index", vec![(zero, x, f, "[1"), (zero, None, None, "]"), (zero, y, g, "[2]")]),
        ("no index", vec![(None, x, f, "[1"), (None, y, g, "[2]"), (None, x, None, "]")]),
        ("only names", vec![(None, None, f, "[1]"), (None, None, g, "[2"), (None, None, None, "]")]),
        ("repeated names", vec![(zero, x, f, "[1"), (zero, x, f, "]"), (one, None, g, "[2"), (one, None, g, "]")]),
        ("a late name", vec![(zero, x, None, "[1"), (zero, None, f, "]"), (one, y, g, "[2]")]),
        ("numbered fragments", vec![(zero, x, f, "[1"), (one, None, None, "]"), (Some(2), y, g, "[2]")]),
    ] {
        let fragments: Vec<_> =
            fragments.into_iter().map(|(index, id, name, text)| fragment(index, id, name, text)).collect();
        let answer = answer_to(Chat, deltas(&fragments)).await;
        assert_eq!((answer.calls(), &answer.end), (vec![("f", "[1]"), ("g", "[2]")], &Ok(Finish::ToolCalls)), "{what}");
    }
}

#[tokio::test]
async fn an_illegal_tool_name_is_told_legally_and_mapped_back() {
    let told = Client::new(Chat, []).with_tool("3 wishes (web)").body().await["tools"][0]["function"]["name"].clone();
    assert!(told.as_str().unwrap().starts_with("_3_wishes__web_"));
    let mut client =
        Client::new(Chat, [deltas(&[fragment(None, None, told.as_str(), "")])]).with_tool("3 wishes (web)");
    assert_eq!(client.converse().await.calls(), [("3 wishes (web)", "")]);
    assert_eq!(
        client.body().await["messages"][2]["tool_calls"][0]["function"],
        json!({ "name": told, "arguments": "{}" })
    );
}

#[tokio::test]
async fn litellms_thinking_blocks_and_geminis_signatures_go_back_to_the_same_model_only() {
    let thinks = |text: &str, signature: Option<&str>| json!({ "reasoning_content": text, "thinking_blocks": [{ "type": "thinking", "thinking": text, "signature": signature }] });
    let mut call = fragment(Some(0), Some("x"), Some("f"), "{}");
    call["tool_calls"][0]["extra_content"] = json!({ "google": { "thought_signature": "S3" } });
    let reply = deltas(&[thinks("a", None), thinks("b", None), thinks("", Some("S1")), thinks("c", Some("S2")), call]);
    let mut client = Client::new(Chat, [reply]);
    assert_eq!(client.converse().await.reasoning(), "abc");

    let sent = &client.body().await["messages"][2];
    assert_eq!(each(&sent["thinking_blocks"], "thinking"), json!(["ab", "c"]));
    assert_eq!(each(&sent["thinking_blocks"], "signature"), json!(["S1", "S2"]));
    assert_eq!(sent["tool_calls"][0]["extra_content"]["google"]["thought_signature"], "S3");

    client.model.id = "other".into();
    let plain = json!({ "role": "assistant", "content": null, "tool_calls": [
        { "type": "function", "id": "x", "function": { "name": "f", "arguments": "{}" } },
    ] });
    assert_eq!(client.body().await["messages"][2], plain);
    assert_eq!(client.serving("deepseek", "deepseek-v4-flash").body().await["messages"][2]["reasoning_content"], "");
}

#[tokio::test]
async fn a_template_without_tools_a_system_role_or_repeated_roles_is_learnt() {
    let replies = [
        deltas(&[fragment(None, None, Some("clock"), "{}")]),
        refusal(500, "tools param requires --jinja flag"),
        refusal(400, "System role not supported"),
        refusal(500, "Jinja Exception: Conversation roles must alternate user/assistant/user/assistant/..."),
    ];
    let mut client = Client::new(Chat, replies).with_tool("clock");
    client.converse().await;
    client.say("Well?");
    for name in ["tools", "system_role", "repeated_roles"] {
        assert_eq!(client.learn().await, name);
    }
    let body = client.body().await;
    let messages = json!([
        { "role": "user", "content": "Be brief.\n\nHello" },
        { "role": "assistant", "content": "(I used the tool clock with {}.)" },
        { "role": "user", "content": "The tool clock answered:\nfrom clock\n\nWell?" },
    ]);
    assert_eq!((&body["tools"], &body["messages"]), (&Value::Null, &messages));
}

#[tokio::test]
async fn a_stated_cost_and_cached_tokens_are_reported() {
    for (cost, expected) in [
        (r#""cost":0.25"#, Some(0.25)),
        (r#""cost":0.25,"is_byok":true,"cost_details":{"upstream_inference_cost":1}"#, Some(1.25)),
        (r#""cost":{"total_cost":0.5}"#, Some(0.5)),
        (r#""cost_in_usd_ticks":5000000000"#, Some(0.5)),
        (r#""cost_in_usd_ticks":0"#, None),
    ] {
        let usage = format!(
            r#"{{"prompt_tokens":9,"completion_tokens":1,"prompt_tokens_details":{{"cached_tokens":4}},{cost}}}"#
        );
        let answer = answer_to(Chat, Reply::events(&format!("{{\"choices\":[],\"usage\":{usage}}}\n[DONE]"))).await;
        assert_eq!((answer.cost, answer.usage.unwrap().cache_read), (expected, 4));
    }
}

#[tokio::test]
async fn groqs_own_search_is_shown_and_only_web_pages_are_cited() {
    let started = json!({ "index": 0, "type": "browser_search", "arguments": r#"{"query":"tides"}"# });
    let mut ended = started.clone();
    ended["output"] = "…".into();
    ended["search_results"] =
        json!({ "results": [{ "url": "https://example.com/" }, { "url": "javascript:alert(1)" }] });
    let answer = answer_to(Chat, deltas(&[started, ended].map(|tool| json!({ "executed_tools": [tool] })))).await;
    assert_eq!((answer.hosted(), answer.sources().len()), (vec![("web_search", Some("tides"))], 1));
}
