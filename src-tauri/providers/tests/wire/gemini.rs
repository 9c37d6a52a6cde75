use bobbin_domain::Protocol::Gemini;
use bobbin_domain::{Effort, ErrorCode};
use serde_json::{Value, json};

use crate::client::{Client, answer_to};
use crate::mock::Reply;

#[tokio::test]
async fn signatures_stay_on_their_parts_and_another_models_calls_get_the_stand_in() {
    let reply = Reply::events(
        r#"{"candidates":[{"content":{"parts":[{"text":"One "},{"text":"moment."},{"text":"","thoughtSignature":"A"}]}}]}
           {"candidates":[{"content":{"parts":[{"functionCall":{"name":"f"},"thoughtSignature":"B"}]}}]}
           {"candidates":[{"content":{"parts":[{"functionCall":{"name":"g","id":"2"}}]},"finishReason":"STOP"}]}"#,
    );
    let mut client = Client::new(Gemini, [reply]);
    client.converse().await;
    let contents = &client.body().await["contents"];
    let parts = json!([
        { "text": "One moment." },
        { "text": "", "thoughtSignature": "A" },
        { "functionCall": { "name": "f", "args": {} }, "thoughtSignature": "B" },
        { "functionCall": { "id": "2", "name": "g", "args": {} } },
    ]);
    assert_eq!(contents[1]["parts"], parts);
    assert_eq!(
        contents[2]["parts"][1]["functionResponse"],
        json!({ "id": "2", "name": "g", "response": { "output": "from g" } })
    );

    client.model.id = "gemini-3-flash".into();
    let parts = &client.body().await["contents"][1]["parts"];
    assert_eq!(parts[1]["thoughtSignature"], "skip_thought_signature_validator");
    assert_eq!(parts[2], json!({ "functionCall": { "name": "g", "args": {} } }));
}

#[tokio::test]
async fn a_search_is_shown_once_and_after_the_text_if_it_is_told_of_late() {
    let early = r#"{"candidates":[{"content":{"parts":[{"toolCall":{"toolType":"GOOGLE_SEARCH_WEB","args":{"queries":["a","b"]}}},{"toolResponse":{}}]}}]}"#;
    let late = r#"{"candidates":[{"content":{"parts":[{"text":"At "}]},"groundingMetadata":{"webSearchQueries":["a","b"]}}]}
                  {"candidates":[{"content":{"parts":[{"text":"noon."}]},"finishReason":"STOP"}]}"#;
    for payloads in [late.to_owned(), format!("{early}\n{late}")] {
        let answer = answer_to(Gemini, Reply::events(&payloads)).await;
        assert_eq!((answer.hosted(), answer.message.texts().count()), (vec![("web_search", Some("a, b"))], 1));
    }
}

#[tokio::test]
async fn a_malformed_call_is_a_failure() {
    let answer =
        answer_to(Gemini, Reply::events(r#"{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}"#)).await;
    assert_eq!(answer.failure().error.code, ErrorCode::ServerError);
}

#[tokio::test]
async fn only_the_third_generation_has_levels_and_mixes_functions_with_search_and_a_schema() {
    let ask = async |model| {
        let mut client = Client::new(Gemini, []).serving("gemini", model).with_tool("clock");
        let generation = &mut client.generation;
        (generation.effort, generation.web_search) = (Some(Effort::Low), true);
        generation.output_schema = Some(json!({ "type": "object" }));
        client.body().await
    };
    let old = ask("gemini-2.5-flash").await;
    assert_eq!(
        old["generationConfig"],
        json!({ "thinkingConfig": { "thinkingBudget": 2048, "includeThoughts": true } })
    );
    assert!(old["tools"][1] == Value::Null && old["systemInstruction"].to_string().contains("follows this schema"));
    let new = ask("gemini-3-flash-preview").await;
    assert_eq!(new["generationConfig"]["thinkingConfig"]["thinkingLevel"], "LOW");
    assert!(new["tools"][1]["googleSearch"].is_object() && new["generationConfig"]["responseJsonSchema"].is_object());
}
