use bobbin_domain::Protocol::Responses;
use serde_json::{Value, json};

use crate::client::{Client, answer_to, each};
use crate::mock::Reply;

async fn sent_back(items: &[&Value]) -> Value {
    let done = items.iter().map(|item| format!("{}\n", json!({ "type": "response.output_item.done", "item": item })));
    let mut client =
        Client::new(Responses, [Reply::events(&(done.collect::<String>() + r#"{"type":"response.completed"}"#))]);
    client.converse().await;
    client.say("Go on");
    client.body().await["input"].take()
}

#[tokio::test]
async fn reasoning_goes_back_only_with_its_content_and_the_item_after_it() {
    let sealed = json!({ "type": "reasoning", "id": "r", "summary": [], "encrypted_content": "E" });
    let hollow = json!({ "type": "reasoning", "id": "h", "summary": [] });
    let text = json!({ "type": "message", "id": "m", "role": "assistant", "content": [{ "type": "output_text", "text": "Hi" }] });

    assert_eq!(each(&sent_back(&[&sealed, &text]).await, "id"), json!([null, "r", "m", null]));
    let trimmed = sent_back(&[&sealed, &text, &sealed]).await;
    assert_eq!(each(&trimmed, "type"), json!(["message", "reasoning", "message", "message"]));
    assert_eq!(each(&trimmed, "id"), json!([null, null, null, null]));
    assert_eq!(each(&sent_back(&[&hollow, &text]).await, "content"), json!(["Hello", "Hi", "Go on"]));
    assert_eq!(each(&sent_back(&[&sealed]).await, "content"), json!(["Hello", "Go on"]));
}

#[tokio::test]
async fn what_is_repeated_at_the_end_counts_once_and_what_comes_only_there_is_not_lost() {
    let reply = Reply::events(
        r#"{"type":"response.output_text.delta","output_index":0,"delta":"Hi"}
           {"type":"response.output_item.added","output_index":1,"item":{"type":"function_call","call_id":"a","name":"f"}}
           {"type":"response.output_item.added","output_index":2,"item":{"type":"function_call","call_id":"b","name":"g"}}
           {"type":"response.function_call_arguments.delta","output_index":1,"delta":"[1"}
           {"type":"response.completed","response":{"output":[{"type":"message","content":[{"text":"Hi"}]},{"type":"function_call","call_id":"a","name":"f","arguments":"[1]"},{"type":"function_call","call_id":"b","name":"g","arguments":"[2]"}]}}"#,
    );
    let answer = answer_to(Responses, reply).await;
    assert_eq!((&*answer.text(), answer.calls()), ("Hi", vec![("f", "[1]"), ("g", "[2]")]));
}
