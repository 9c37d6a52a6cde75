use bobbin_domain::Protocol::{Anthropic, Chat, Gemini};
use bobbin_domain::{ErrorCode, ModelInfo, Result};
use bobbin_providers::{ModelList, describe};
use serde_json::{Value, json};

use crate::client::{Client, refusal};
use crate::mock::Reply;

async fn models(client: &Client) -> Result<ModelList> {
    client.connect().await.models().await
}

async fn windows(client: &Client) -> Value {
    models(client).await.unwrap().models.iter().map(|model| (model.id.clone(), model.context_window)).collect()
}

#[tokio::test]
async fn every_page_is_read() {
    let pages = [
        json!({ "data": [{ "id": "b", "max_input_tokens": 200 }], "has_more": true, "last_id": "b" }),
        json!({ "data": [{ "id": "a" }], "has_more": false }),
    ];
    let anthropic = Client::new(Anthropic, pages.map(Reply::json));
    assert_eq!(windows(&anthropic).await, json!({ "a": null, "b": 200 }));
    assert_eq!(anthropic.mock.lines()[1], "GET /v1/models?limit=1000&after_id=b");

    let pages = [
        json!({ "models": [{ "name": "models/e", "supportedGenerationMethods": ["embedContent"] }], "nextPageToken": "p" }),
        json!({ "models": [{ "name": "models/g", "inputTokenLimit": 9, "supportedGenerationMethods": ["generateContent"] }] }),
    ];
    let gemini = Client::new(Gemini, pages.map(Reply::json));
    assert_eq!(windows(&gemini).await, json!({ "g": 9 }));
    assert_eq!(gemini.mock.lines()[1], "GET /v1/models?pageSize=1000&pageToken=p");
}

#[tokio::test]
async fn a_name_rules_a_model_out_only_at_a_known_service() {
    let list = Reply::json(json!({ "data": [{ "id": "gpt-4o" }, { "id": "whisper-1" }] }));
    let client = Client::new(Chat, vec![list; 2]);
    assert_eq!(windows(&client).await, json!({ "gpt-4o": null, "whisper-1": null }));
    assert_eq!(client.mock.lines(), ["GET /v1/models"]);
    assert_eq!(windows(&client.serving("openai", "")).await, json!({ "gpt-4o": null }));
}

#[tokio::test]
async fn openrouters_key_is_checked_and_its_prices_are_read() {
    let priced = |id, price| json!({ "id": id, "pricing": { "prompt": price, "completion": "0" }, "supported_parameters": ["tools"] });
    let list = json!({ "data": [priced("a", "0.0000003"), priced("auto", "-1")] });
    let client =
        Client::new(Chat, [refusal(401, "No"), Reply::json(json!({})), Reply::json(list)]).serving("openrouter", "");
    assert_eq!(models(&client).await.unwrap_err().code, ErrorCode::Unauthorized);
    let found = models(&client).await.unwrap().models;
    assert_eq!((found[0].price.unwrap().input, found[0].calls_tools, found[1].price), (0.3, Some(true), None));
}

#[tokio::test]
async fn local_servers_are_recognised_and_asked_for_their_real_window() {
    let owned_by =
        |owner| Reply::json(json!({ "data": [{ "id": "m", "owned_by": owner, "meta": { "n_ctx_train": 8192 } }] }));
    for (owner, details, preset) in [
        ("llamacpp", json!({ "default_generation_settings": { "n_ctx": 512 } }), "llamacpp"),
        ("organization_owner", json!({ "data": [{ "id": "m", "loaded_context_length": 512 }] }), "lmstudio"),
    ] {
        let list = models(&Client::new(Chat, [owned_by(owner), Reply::json(details)])).await.unwrap();
        assert_eq!((list.preset.as_deref(), list.models[0].context_window), (Some(preset), Some(512)));
    }
    let guarded = Client::new(Chat, [owned_by("llamacpp"), refusal(401, "Invalid API Key")]);
    assert_eq!(models(&guarded).await.unwrap_err().code, ErrorCode::Unauthorized);
}

#[tokio::test]
async fn lists_and_the_catalogue_say_which_models_see() {
    let list = json!({ "data": [
        { "id": "a", "architecture": { "input_modalities": ["text", "image"] } },
        { "id": "b", "architecture": { "input_modalities": ["text"] } },
        { "id": "c", "capabilities": { "vision": false } },
        { "id": "d", "capabilities": { "image_input": { "supported": true } } },
        { "id": "e" },
    ] });
    let sight = |list: ModelList| list.models.iter().map(|model| model.sees_images).collect::<Value>();
    let listed = models(&Client::new(Chat, [Reply::json(list)])).await.unwrap();
    assert_eq!(sight(listed), json!([true, false, false, true, null]));
    for (owner, details) in [
        ("llamacpp", json!({ "modalities": { "vision": true } })),
        ("organization_owner", json!({ "data": [{ "id": "m", "type": "vlm" }] })),
    ] {
        let replies = [json!({ "data": [{ "id": "m", "owned_by": owner }] }), details].map(Reply::json);
        assert_eq!(sight(models(&Client::new(Chat, replies)).await.unwrap()), json!([true]));
    }
    let known = |preset, model| Client::new(Chat, []).serving(preset, model).model.sees_images;
    assert_eq!((known("openai", "gpt-4o"), known("groq", "openai/gpt-oss-20b")), (Some(true), Some(false)));
}

#[tokio::test]
async fn azure_lists_only_the_deployment_in_its_url() {
    let mut client =
        Client::new(Chat, [Reply::json(json!({ "data": [{ "id": "gpt-4o" }] }))]).serving("azure-dated", "");
    client.provider.url = format!("{}/openai/deployments/mine?api-version=1", client.mock.origin);
    assert_eq!(windows(&client).await, json!({ "mine": null }));
    assert_eq!(client.mock.lines(), ["GET /openai/models?api-version=1"]);
}

#[tokio::test]
async fn what_is_not_a_list_is_a_wrong_url() {
    for body in ["<html></html>", r#"{"hello":"world"}"#] {
        assert_eq!(models(&Client::new(Chat, [Reply::new(200, body)])).await.unwrap_err().code, ErrorCode::WrongUrl);
    }
}

#[test]
fn the_catalogue_fills_in_what_the_server_left_out() {
    let at = |preset, model| Client::new(Chat, []).serving(preset, model);
    let openai = at("openai", "gpt-4o");
    assert!(openai.model.price.is_some() && openai.model.context_window == Some(128_000));
    assert_eq!(at("openai", "gpt-4o-2099-01-31").model.price, openai.model.price);

    let listed = ModelInfo { context_window: Some(9), ..ModelInfo::default() };
    assert_eq!(
        describe(&openai.provider, "gpt-4o", Some(listed)),
        ModelInfo { context_window: Some(9), ..openai.model }
    );

    let resold = at("custom", "openai/gpt-4o").model;
    assert_eq!((resold.context_window, resold.price), (Some(128_000), None));
    assert_eq!(at("ollama", "qwen3").model.price.map(|price| price.output), Some(0.0));
    assert_eq!((at("ollama", "qwen3:cloud").model.price, at("custom", "qwen3").model.price), (None, None));
}
