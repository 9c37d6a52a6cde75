//! A parameter is sent only when it is set and accepted.

use bobbin_domain::Protocol::{Anthropic, Chat, Gemini, Responses};
use bobbin_domain::{Effort, Generation, ToolChoice};
use bobbin_providers::Remedy;
use serde_json::{Value, json};

use crate::client::{Client, refusal};

fn everything() -> Generation {
    Generation {
        temperature: Some(0.5),
        top_p: Some(0.25),
        max_output_tokens: Some(100),
        effort: Some(Effort::High),
        tool_choice: ToolChoice::Tool("clock".into()),
        output_schema: Some(json!({ "type": "object" })),
        web_search: true,
    }
}

fn keys(body: &Value) -> String {
    body.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn what_is_not_set_is_not_sent() {
    for (protocol, expected) in [
        (Chat, "model stream stream_options messages"),
        (Responses, "model stream store include prompt_cache_key instructions input"),
        (Anthropic, "model stream max_tokens system messages"),
        (Gemini, "systemInstruction contents"),
    ] {
        assert_eq!(keys(&Client::new(protocol, []).body().await), expected);
    }
}

#[tokio::test]
async fn what_is_set_is_spelt_as_each_service_reads_it() {
    for (protocol, preset, model, expected) in [
        (
            Chat,
            "custom",
            "tiny",
            json!({
                "/temperature": 0.5, "/top_p": 0.25, "/max_tokens": 100, "/reasoning_effort": "high", "/web_search_options": {},
                "/tool_choice/function/name": "clock", "/response_format/json_schema/schema/type": "object",
            }),
        ),
        (
            Chat,
            "openai",
            "gpt-4o",
            json!({ "/max_completion_tokens": 100, "/reasoning_effort": null, "/prompt_cache_key": "t1" }),
        ),
        (
            Chat,
            "openrouter",
            "anthropic/claude-haiku-4.5",
            json!({
                "/reasoning/effort": "high", "/plugins/0/id": "web", "/cache_control/type": "ephemeral",
            }),
        ),
        (Chat, "mistral", "tiny", json!({ "/stream_options": null, "/web_search_options": null })),
        (Chat, "deepseek", "tiny", json!({ "/response_format": { "type": "json_object" } })),
        (Responses, "llamacpp", "tiny", json!({ "/text": null })),
        (Chat, "llamacpp", "tiny", json!({ "/tool_choice": "required" })),
        (
            Responses,
            "openai",
            "gpt-5.2",
            json!({
                "/temperature": null, "/max_output_tokens": 100, "/reasoning": { "effort": "high", "summary": "auto" },
                "/tools/0/strict": false, "/tools/1/type": "web_search", "/tool_choice/name": "clock", "/text/format/type": "json_schema",
            }),
        ),
        (
            Anthropic,
            "anthropic",
            "claude-haiku-4-5",
            json!({
                "/temperature": 0.5, "/top_p": null, "/tools/1/name": "web_search", "/tool_choice/name": "clock",
                "/output_config/format/schema/additionalProperties": false,
            }),
        ),
        (
            Gemini,
            "gemini",
            "tiny",
            json!({
                "/generationConfig/topP": 0.25, "/generationConfig/maxOutputTokens": 100,
                "/toolConfig/functionCallingConfig": { "mode": "ANY", "allowedFunctionNames": ["clock"] },
            }),
        ),
    ] {
        let mut client = Client::new(protocol, []).serving(preset, model).with_tool("clock");
        client.generation = everything();
        let body = client.body().await;
        for (place, value) in expected.as_object().unwrap() {
            assert_eq!(body.pointer(place).unwrap_or(&Value::Null), value, "{place} at {preset}");
        }
    }
}

#[tokio::test]
async fn a_refused_parameter_is_named_once_and_then_left_out() {
    for (message, name, place, afterwards) in [
        (
            "Unsupported value: 'temperature' does not support 0.5 with this model.",
            "temperature",
            "/temperature",
            Value::Null,
        ),
        ("Unrecognized request argument supplied: stream_options", "stream_options", "/stream_options", Value::Null),
        (
            "Unsupported parameter: 'reasoning_effort' is not supported with this model.",
            "effort",
            "/reasoning_effort",
            Value::Null,
        ),
        ("`reasoning_effort` must be one of `none` or `default`", "effort", "/reasoning_effort", Value::Null),
        ("Thinking mode does not support this tool_choice", "tool_choice", "/tool_choice", Value::Null),
        ("Web search options not supported with this model.", "web_search", "/web_search_options", Value::Null),
        (
            "'response_format' of type 'json_schema' is not supported with this model.",
            "output_schema",
            "/response_format",
            Value::Null,
        ),
        ("tiny does not support tools", "tools", "/tool_choice", Value::Null),
    ] {
        let mut client = Client::new(Chat, vec![refusal(400, message); 2]).with_tool("clock");
        client.generation = everything();
        assert_eq!(client.learn().await, name);
        assert_eq!(client.body().await.pointer(place).unwrap_or(&Value::Null), &afterwards, "{name}");
        assert_ne!(client.ask().await.failure().remedy, Remedy::Omit(name.into()));
    }
}

#[tokio::test]
async fn a_refused_parameter_with_an_alternative_gives_way_to_it() {
    for (message, name, key, afterwards) in [
        (
            "'max_tokens' is not supported with this model. Use 'max_completion_tokens'.",
            "max_tokens",
            "max_completion_tokens",
            json!(100),
        ),
        (
            "'reasoning_effort' does not support 'high' with this model.",
            "effort_high",
            "reasoning_effort",
            json!("medium"),
        ),
        (
            "Function tools with reasoning_effort are not supported for tiny.",
            "effort_with_tools",
            "reasoning_effort",
            json!("none"),
        ),
    ] {
        let mut client = Client::new(Chat, [refusal(400, message)]).with_tool("clock");
        client.generation = everything();
        assert_eq!(client.learn().await, name);
        assert_eq!(client.body().await[key], afterwards);
    }
}

#[tokio::test]
async fn a_wrong_value_or_a_parameter_that_was_not_sent_is_for_the_person() {
    for (message, generation) in [
        ("Invalid schema for response_format 'answer': 'temperature' is not permitted.", everything()),
        ("temperature must be at most 0.1", everything()),
        ("Unsupported parameter: 'temperature'", Generation::default()),
    ] {
        let client = Client { generation, ..Client::new(Chat, [refusal(400, message)]) };
        assert_eq!(client.ask().await.failure().remedy, Remedy::Person, "{message}");
    }
}
