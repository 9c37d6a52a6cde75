use bobbin_domain::Timestamp;
use serde_json::json;

use crate::support::*;

#[test]
fn blocks_win_over_flat_text_and_order_stands_in_for_links() {
    let (conversation, messages) = one(json!([{"uuid": "c", "name": "", "created_at": "2025-01-01T00:00:00.123456Z",
    "chat_messages": [
        {"uuid": "a", "sender": "human", "text": " Read these", "content": [],
         "attachments": [{"file_name": "", "extracted_content": "x"}, {"file_name": "a.pdf", "extracted_content": "y"}],
         "files": [{"file_name": "a.pdf"}, {"file_name": "b.png"}, {"file_name": ""}]},
        {"uuid": "b", "sender": "assistant", "text": "flat", "content": [
            {"type": "thinking", "thinking": "Hm"},
            {"type": "tool_use", "name": "web_search", "input": {"query": "q"}},
            {"type": "tool_result", "is_error": true, "content": [{"type": "text", "text": "down"}]},
            {"type": "text", "text": "No", "citations": [{"details": {"url": "https://a.test"}}]}]},
        {"uuid": "d", "sender": "assistant",
         "text": "```\nThis block is not supported on your current device yet.\n```\nSo\n\
                  <antArtifact identifier=\"i\" type=\"text/html\" title=\"Page\">\n<p>\n</antArtifact>"}]}]));
    assert_eq!(conversation.created_at, Timestamp(1_735_689_600_123));
    assert_eq!(shown(&messages[0]), ["Read these", "Pasted text.txt: x", "a.pdf.txt: y", "b.png is missing"]);
    let expected = ["thinks Hm", r#"web_search {"query":"q"} Failed down"#, "No", "<https://a.test https://a.test>"];
    assert_eq!(shown(&messages[1]), expected);
    assert_eq!(shown(&messages[2]), ["So\n\n**Page**\n\n```html\n<p>\n```"]);
    assert_eq!((messages[2].parent.as_deref(), conversation.current.as_str()), (Some("b"), "d"));
}

#[test]
fn artifacts_are_replayed_on_their_own_branch() {
    let uses = |name, input| json!({"type": "tool_use", "name": name, "input": input});
    let update = |old, new| uses("artifacts", json!({"command": "update", "id": "x", "old_str": old, "new_str": new}));
    let answer = |id, parent, content| json!({"uuid": id, "parent_message_uuid": parent, "content": content});
    let create = uses("artifacts", json!({"command": "create", "id": "x", "title": "T", "content": "a b ```"}));
    let ok = json!({"type": "tool_result", "name": "artifacts", "content": [{"text": "OK"}]});
    let file = uses("create_file", json!({"path": "/out/m.py", "file_text": "x = 1"}));
    let change = uses("str_replace", json!({"path": "/out/m.py", "old_str": "1", "new_str": "2"}));
    let (_, messages) = one(json!({"uuid": "c", "chat_messages": [
        answer("1", "00000000-0000-4000-8000-000000000000", json!([create, ok])),
        answer("2", "1", json!([update("a", "A"), update("```", "C")])),
        answer("3", "1", json!([update("b", "B")])),
        answer("4", "3", json!([update("absent", "new")])),
        answer("5", "4", json!([file, change]))]}));
    assert_eq!(
        messages.iter().flat_map(shown).collect::<Vec<_>>(),
        [
            "**T**\n\n````\na b ```\n````",
            "**T**\n\n```\nA b C\n```",
            "**T**\n\n````\na B ```\n````",
            "**T (changed part)**\n\n```\nnew\n```",
            "**m.py**\n\n```py\nx = 2\n```",
        ]
    );
}
