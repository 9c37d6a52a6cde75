use bobbin_domain::Timestamp;
use serde_json::{Value, json};

use crate::support::*;

fn alone(message: Value) -> Vec<String> {
    shown(&one(json!({"history": {"messages": {"m": message}}})).1[0])
}

#[test]
fn the_real_sample_keeps_its_key_when_it_grows_and_is_renamed() {
    let Some(path) = sample("open-webui-chat.json") else { return };
    let (conversation, messages) = unfold(read_path(&path).unwrap());
    assert_eq!((messages.len(), conversation.created_at), (2, Timestamp(1_744_577_557_127)));
    let mut later: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    later["title"] = "Other".into();
    later["history"]["messages"]["z"] = json!({"parentId": messages[1].key, "role": "user", "content": "More"});
    assert_eq!(one(later).0.key, conversation.key);
}

#[test]
fn the_wrapper_overrules_the_chat_and_the_flat_copy_is_a_last_resort() {
    let export = r#"[{"chat": {"id": "", "title": "Old", "messages": [{"content": oops}], "timestamp": 1700000000000,
        "history": {"messages": {"m": {"role": "user", "content": "Hi"}}}},
        "id": "c", "title": "New", "pinned": true, "archived": 1, "updated_at": 1700000009}]"#;
    let (chat, messages) = unfold(read(export).unwrap());
    assert_eq!((&*chat.key, &*chat.title, chat.pinned, chat.archived, messages.len()), ("c", "New", true, true, 1));
    assert_eq!(chat.updated_at.0 - chat.created_at.0, 9000);
    let flat = json!([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes"}]);
    let (_, messages) = one(json!({"models": ["m"], "messages": flat}));
    assert_eq!(messages[1].parent.as_ref(), Some(&messages[0].key));
}

#[test]
fn details_become_reasoning_and_calls() {
    let content = "<details type=\"reasoning\" done=\"true\">\n<summary>Thought</summary>\n&gt; a &lt; b\n> c\n</details>\n\
        <details type=\"tool_calls\" name=\"f\" arguments=\"&quot;{}&quot;\" result=\"&quot;ok&quot;\"></details>\n\
        <details type=\"tool_calls\" name=\"g\"><summary>Done</summary>\n&quot;fine&quot;\n</details>\n\
        <details open>Mine</details>";
    let expected = ["thinks a < b\nc", "f {} Succeeded ok", "g {} Succeeded fine", "<details open>Mine</details>"];
    assert_eq!(alone(json!({"role": "assistant", "content": content})), expected);
}

#[test]
fn output_wins_over_content() {
    let message = json!({"role": "assistant", "content": "copy", "output": [
        {"type": "reasoning", "summary": [{"text": "Hm"}]},
        {"type": "function_call", "call_id": "1", "name": "f", "arguments": "{}"},
        {"type": "function_call", "call_id": "2", "name": "g", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "1", "output": [{"text": "one"}]},
        {"type": "message", "content": [{"text": "Done"}]}],
        "sources": [{"metadata": [{"source": "https://a.test", "title": "A"}]}]});
    assert_eq!(alone(message), ["thinks Hm", "f {} Succeeded one", "g {} Unknown ", "Done", "<A https://a.test>"]);
}

#[test]
fn data_urls_and_extracts_become_uploads() {
    let message = json!({"role": "assistant", "content": "See ![x](data:image/gif;base64,YQ==)", "files": [
        {"type": "image", "url": "data:image/png;base64,Yg=="},
        {"type": "file", "name": "n.md", "file": {"data": {"content": "notes"}}},
        {"type": "image", "url": "/api/v1/files/1/content"}]});
    assert_eq!(alone(message), ["See", "image.gif: a", "image.png: b", "n.md: notes", "image is missing"]);
}
