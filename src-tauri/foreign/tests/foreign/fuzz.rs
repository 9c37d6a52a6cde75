use std::collections::HashSet;

use bobbin_domain::ErrorCode;
use bobbin_foreign::Item;
use bobbin_fuzz::{damage_bytes, damage_json, rounds};
use serde_json::{Value, json};

use crate::support::*;

fn exports() -> Vec<Value> {
    let uses = |name, input| json!({"type": "tool_use", "id": "t", "name": name, "input": input});
    let claude = json!([{"uuid": "c", "name": "Trip", "created_at": "2025-01-01T00:00:00Z", "chat_messages": [
        {"uuid": "a", "sender": "human", "text": "Hi", "attachments": [{"file_name": "a", "extracted_content": "x"}]},
        {"uuid": "b", "parent_message_uuid": "a", "sender": "assistant", "content": [
            {"type": "thinking", "thinking": "Hm"},
            uses("artifacts", json!({"command": "create", "id": "x", "title": "T", "content": "é b"})),
            {"type": "tool_result", "name": "artifacts", "content": [{"type": "text", "text": "OK"}]},
            {"type": "text", "text": "No", "citations": [{"details": {"url": "https://a.test"}}]}]},
        {"uuid": "d", "parent_message_uuid": "b", "sender": "assistant",
         "content": [uses("artifacts", json!({"command": "update", "id": "x", "old_str": "é", "new_str": "e"}))]},
        {"uuid": "e", "parent_message_uuid": "a", "sender": "assistant",
         "text": "So <antArtifact identifier=\"i\" type=\"text/html\" title=\"Page\">é</antArtifact>"}]}]);
    let mut all = vec![claude, json!([chain("c", &[says("user", "Hi"), says("assistant", "Hello")])])];
    for path in ["chatgpt-conversations.json", "open-webui-chat.json"].into_iter().filter_map(sample) {
        match serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap() {
            Value::Array(conversations) => all.extend(conversations.into_iter().map(|one| json!([one]))),
            one => all.push(one),
        }
    }
    all
}

/// What the importer relies on: each message is told once, after its parent, and the current one is among them.
fn assert_is_forest(items: &[Item]) {
    for conversation in items.chunk_by(|_, next| !matches!(next, Item::Conversation(_))) {
        let mut keys = HashSet::new();
        for item in conversation {
            let Item::Message(said) = item else { continue };
            assert!(said.parent.as_ref().is_none_or(|parent| keys.contains(parent)), "{said:?} has no parent");
            assert!(keys.insert(&said.key), "{said:?} comes twice");
        }
        match &conversation[0] {
            Item::Conversation(head) => assert!(keys.contains(&head.current), "{head:?} lacks its current message"),
            _ => assert!(keys.is_empty(), "messages came before their conversation"),
        }
    }
}

#[test]
fn a_damaged_export_gives_whole_trees_or_says_what_is_wrong() {
    let (exports, mut readable) = (exports(), 0);
    for mut round in rounds(400) {
        let rng = &mut round.rng;
        let mut export = exports[rng.usize(..exports.len())].clone();
        (0..rng.u8(1..12)).for_each(|_| damage_json(&mut export, rng));
        let mut bytes = export.to_string().into_bytes();
        if rng.u8(..4) == 0 {
            bytes = zip(&[("conversations.json", &bytes)]);
        }
        if rng.u8(..3) == 0 {
            damage_bytes(&mut bytes, rng);
        }
        match read(bytes) {
            Ok(items) => {
                readable += usize::from(items.iter().any(|item| matches!(item, Item::Message(_))));
                assert_is_forest(&items);
            }
            Err(error) => assert_eq!(error.code, ErrorCode::InvalidInput, "{error}"),
        }
    }
    assert!(readable > 100, "the damage is too coarse to reach the readers");
}
