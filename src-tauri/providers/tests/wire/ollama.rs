use bobbin_domain::Protocol::Chat;
use bobbin_domain::{Effort, ErrorCode};
use bobbin_providers::{Finish, Remedy};
use serde_json::json;

use crate::client::Client;
use crate::mock::Reply;

fn version() -> Reply {
    Reply::json(json!({ "version": "0.24.0" }))
}

#[tokio::test]
async fn it_is_recognised_before_any_text_and_only_when_it_confirms() {
    let compatible = |created: u64| {
        let choices = json!([{ "delta": { "content": "Hi" }, "finish_reason": "stop" }]);
        let chunk = json!({ "created": created, "system_fingerprint": "fp_ollama", "choices": choices });
        Reply::events(&chunk.to_string()).header("date", "Sun, 09 Sep 2001 01:46:40 GMT")
    };
    let answer = Client::new(Chat, [compatible(1_000_000_000), version()]).ask().await;
    assert_eq!((answer.text(), answer.failure().remedy), (String::new(), Remedy::Recognised("ollama".into())));

    let behind_a_gateway = Client::new(Chat, [compatible(1_000_000_000)]);
    assert_eq!(behind_a_gateway.ask().await.text(), "Hi");
    assert_eq!(behind_a_gateway.mock.lines(), ["POST /v1/chat/completions", "GET /api/version"]);

    let recorded = Client::new(Chat, [compatible(900_000_000), version()]);
    assert_eq!((recorded.ask().await.text(), recorded.mock.lines().len()), ("Hi".into(), 1));
}

#[tokio::test]
async fn its_own_api_is_told_never_to_cut() {
    let lines = r#"{"message":{"content":"","thinking":"Hm."},"done":false}
{"message":{"content":"","tool_calls":[{"function":{"name":"clock","arguments":{"zone":"UTC"}}}]},"done":false}
{"message":{"content":""},"done":true,"done_reason":"stop","prompt_eval_count":20,"eval_count":5}
"#;
    let mut client =
        Client::new(Chat, [Reply::new(200, lines).split(1, 9)]).serving("ollama", "qwen3").with_tool("clock");
    (client.model.context_window, client.generation.effort) = (Some(8192), Some(Effort::Low));
    let answer = client.converse().await;
    assert_eq!((answer.end, answer.usage.unwrap().input), (Ok(Finish::ToolCalls), 20));
    assert_eq!(client.mock.lines(), ["POST /api/chat"]);

    let body = client.body().await;
    assert_eq!(
        json!([body["truncate"], body["shift"], body["options"], body["think"]]),
        json!([false, false, { "num_ctx": 8192 }, true])
    );
    let (assistant, result) = (&body["messages"][2], &body["messages"][3]);
    assert_eq!(
        json!([assistant["thinking"], assistant["tool_calls"][0]["function"]["arguments"], result["tool_name"]]),
        json!(["Hm.", { "zone": "UTC" }, "clock"])
    );
}

#[tokio::test]
async fn its_errors_have_remedies() {
    let error = |status, words: &str| Reply::new(status, json!({ "error": words }).to_string());
    let replies = [
        error(400, "the input length exceeds the context length"),
        Reply::json(json!({ "models": [{ "name": "smol:latest", "context_length": 4096 }] })),
        error(400, "registry.ollama.ai/library/smol:latest does not support tools"),
        error(404, "model 'smol' not found"),
    ];
    let mut client = Client::new(Chat, replies).serving("ollama", "smol").with_tool("clock");
    assert_eq!(client.ask().await.failure().remedy, Remedy::Shorten { window: Some(4096), prompt_tokens: None });
    assert_eq!(client.learn().await, "tools");
    let error = client.ask().await.failure().error;
    assert!(error.code == ErrorCode::UnknownModel && error.advice.contains("ollama pull smol"));
}

#[tokio::test]
async fn a_listed_window_is_the_users_or_one_that_fits_in_memory() {
    let info = json!({
        "general.architecture": "llama", "llama.context_length": 131072, "llama.block_count": 32,
        "llama.embedding_length": 4096, "llama.attention.head_count": 32, "llama.attention.head_count_kv": 8,
    });
    for (parameters, loaded, capability, windows) in [
        ("", 2048, "completion", vec![Some(8192)]),
        ("", 65536, "completion", vec![Some(65536)]),
        ("stop   x\nnum_ctx   1024", 65536, "completion", vec![Some(1024)]),
        ("", 0, "embedding", vec![]),
    ] {
        let running = json!({ "models": [{ "name": "a:8b", "context_length": loaded }] });
        let shown = json!({ "model_info": info, "parameters": parameters, "capabilities": [capability] });
        let mut replies =
            [json!({ "data": [{ "id": "a:8b" }] }), running.clone(), running, shown].map(Reply::json).to_vec();
        replies.insert(1, version());
        let list = Client::new(Chat, replies).connect().await.models().await.unwrap();
        assert_eq!(list.preset.as_deref(), Some("ollama"));
        assert_eq!(list.models.iter().map(|model| model.context_window).collect::<Vec<_>>(), windows);
    }
}
