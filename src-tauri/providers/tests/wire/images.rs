//! Images that tools return.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bobbin_domain::Protocol::{Anthropic, Chat, Gemini, Responses};
use bobbin_domain::*;
use bobbin_providers::Remedy;
use serde_json::{Value, json};

use crate::client::{Client, each, greeting, refusal};
use crate::mock::Reply;

/// How every PNG starts in Base64.
pub const PNG_START: &str = "iVBORw0KGgo";
const CAPTION: &str = "(These images are part of the tool results above: 1 from call 1 (shot).)";
const UNSEEN: &str = "Done.\n\n(The user sees an image here that you cannot see.)";

pub fn png(height: u32, padding: usize) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"[..], &height.to_be_bytes(), &vec![0; padding]].concat()
}

/// Its images are all labelled as JPEG, whatever they are.
pub fn result(outcome: Outcome, output: &str, files: &[&str]) -> CallState {
    let images = files.iter().map(|&file| Image { file: file.into(), media_type: "image/jpeg".into() }).collect();
    CallState::Ended(ToolResult { images, ..ToolResult::new(outcome, output) }.into())
}

/// After two calls, of which the first returned `images`.
fn after(client: Client, images: &[Vec<u8>]) -> Client {
    let mut client = client.with_tool("shot");
    let files = &["a", "b", "c", "d", "e", "f"][..images.len()];
    client.images = files.iter().map(|&file| file.into()).zip(images.iter().cloned()).collect();
    let call = |id: &str, files| {
        let state = result(Outcome::Succeeded, "Done.", files);
        Part::ToolCall(ToolCall { id: id.into(), name: "shot".into(), arguments: "{}".into(), state })
    };
    let parts = vec![call("call00001", files), call("call00002", &[])];
    client.messages.push(Message { parts, ..Message::new(Role::Assistant, "") });
    client
}

/// The body that the server received.
async fn received(protocol: Protocol, preset: &str, model: &str) -> Value {
    let reply = match preset {
        "ollama" => Reply::new(200, "{\"message\":{\"content\":\"Hi\"},\"done\":true}\n"),
        _ => greeting(protocol),
    };
    let client = after(Client::new(protocol, [reply]).serving(preset, model), &[png(1, 0)]);
    assert_eq!(client.ask().await.text(), "Hi");
    serde_json::from_slice(&client.mock.seen()[0].body).unwrap()
}

fn data() -> String {
    BASE64_STANDARD.encode(png(1, 0))
}

fn url() -> String {
    format!("data:image/png;base64,{}", data())
}

async fn sends(client: &Client, image: &[u8]) -> bool {
    let start = BASE64_STANDARD.encode(&image[..image.len().min(24)]);
    str::from_utf8(client.request(&client.connect().await).body()).unwrap().contains(&start)
}

#[tokio::test]
async fn chat_and_ollama_show_images_after_the_last_result() {
    let parts = json!([{ "type": "text", "text": CAPTION }, { "type": "image_url", "image_url": { "url": url() } }]);
    let messages = &received(Chat, "custom", "tiny").await["messages"];
    assert_eq!(each(messages, "role"), json!(["system", "user", "assistant", "tool", "tool", "user"]));
    assert_eq!(messages[5]["content"], parts);

    let messages = &received(Chat, "mistral", "tiny").await["messages"];
    assert_eq!(messages[5], json!({ "role": "assistant", "content": "(I will look at the images.)" }));
    assert_eq!(messages[6]["content"], parts);

    let messages = &received(Chat, "ollama", "tiny").await["messages"];
    assert_eq!(messages[5], json!({ "role": "user", "content": CAPTION, "images": [data()] }));
}

#[tokio::test]
async fn responses_has_images_in_results_only_at_openai() {
    let image = json!({ "type": "input_image", "image_url": url(), "detail": "auto" });
    let parts = |text| json!([{ "type": "input_text", "text": text }, image]);
    let input = &received(Responses, "openai", "tiny").await["input"];
    assert_eq!(each(input, "output"), json!([null, null, null, parts("Done."), "Done."]));
    let input = &received(Responses, "xai", "tiny").await["input"];
    assert_eq!((&input[3]["output"], &input[5]["content"]), (&json!("Done."), &parts(CAPTION)));
}

#[tokio::test]
async fn anthropic_has_images_in_results() {
    let image = json!({ "type": "image", "source": { "type": "base64", "media_type": "image/png", "data": data() } });
    let results = &received(Anthropic, "anthropic", "tiny").await["messages"][2]["content"];
    assert_eq!(each(results, "content"), json!([[{ "type": "text", "text": "Done." }, image], "Done."]));
}

#[tokio::test]
async fn gemini_has_images_in_results_from_3_on() {
    let image = json!({ "inlineData": { "mimeType": "image/png", "data": data() } });
    let contents = &received(Gemini, "gemini", "gemini-3-flash").await["contents"];
    assert_eq!(each(&each(&contents[2]["parts"], "functionResponse"), "parts"), json!([[image], null]));
    let contents = &received(Gemini, "gemini", "gemini-2.5-flash").await["contents"];
    assert_eq!(contents[4], json!({ "role": "user", "parts": [image, { "text": CAPTION }] }));
}

#[tokio::test]
async fn what_cannot_be_sent_becomes_a_sentence() {
    let gif = b"GIF89a\x01\0\x01\0\0\0".to_vec();
    for (preset, model, image, is_sent) in [
        ("groq", "openai/gpt-oss-20b", png(1, 0), false),
        ("custom", "tiny", b"<svg/>".to_vec(), false),
        ("custom", "tiny", gif.clone(), true),
        ("xai", "tiny", gif, false),
        ("custom", "tiny", png(8001, 0), true),
        ("custom", "claude", png(8001, 0), false),
        ("custom", "claude", png(8000, 0), true),
        ("custom", "claude", png(1, 4_000_000), false),
    ] {
        let client = after(Client::new(Chat, []).serving(preset, model), std::slice::from_ref(&image));
        assert_eq!(sends(&client, &image).await, is_sent, "{preset} {model}");
        assert_eq!(client.body().await["messages"][3]["content"], if is_sent { "Done." } else { UNSEEN });
    }
    let images: Vec<_> = (1..=6).map(|height| png(height, 0)).collect();
    let groq = after(Client::new(Chat, []).serving("groq", "tiny"), &images);
    assert!(!sends(&groq, &images[0]).await && sends(&groq, &images[1]).await);
}

#[tokio::test]
async fn a_model_without_sight_is_learned_from_its_refusal() {
    for (status, words) in [
        (400, "Invalid content type. image_url is only supported by certain models."),
        (404, "No endpoints found that support image input"),
        (400, "messages[5]: unknown variant `image_url`, expected `text`"),
        (400, "Model does not support images. Please use a model that does."),
        (400, "tiny is not a multimodal model"),
        (400, "Image input modality is not enabled for models/tiny"),
        (500, "this model is missing data required for image input"),
        (500, "image input is not supported - hint: you may need to provide the mmproj"),
    ] {
        let mut client = after(Client::new(Chat, [refusal(status, words)]), &[png(1, 0)]);
        assert_eq!(client.learn().await, "images", "{words}");
        assert_eq!(client.body().await["messages"][3]["content"], UNSEEN);
    }
}

#[tokio::test]
async fn other_refusals_do_not_cost_a_model_its_sight() {
    let images = [png(1, 0), png(2, 0)];
    for (protocol, words, sees, kept) in [
        (Chat, "At most 1 image(s) may be provided in one request.", None, [false, true]),
        (Gemini, "Multimodal function responses are not supported for this model.", None, [true, true]),
        (Anthropic, "Could not process image", Some(true), [true, false]),
        (Responses, "Invalid type for 'input'.", None, [true, false]),
    ] {
        let mut client = after(Client::new(protocol, [refusal(400, words)]), &images);
        client.model.sees_images = sees;
        client.learn().await;
        assert_eq!([sends(&client, &images[0]).await, sends(&client, &images[1]).await], kept, "{words}");
    }
    let mut client = after(Client::new(Chat, [refusal(400, "Bad request")]), &images);
    client.model.sees_images = Some(true);
    assert_eq!(client.ask().await.failure().remedy, Remedy::Person);
}
