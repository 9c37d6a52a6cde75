use std::ops::ControlFlow;

use bobbin_foreign::Item;
use serde_json::json;

use crate::support::*;

fn export(id: &str) -> String {
    json!([chain(id, &[says("user", "Grüße")])]).to_string()
}

fn outline(items: Vec<Item>) -> Vec<String> {
    let line = |item| match item {
        Item::Conversation(conversation) => Some(conversation.key),
        Item::Skipped { what, .. } => Some(format!("skipped {what}")),
        Item::Failed { .. } => Some("failed".into()),
        _ => None,
    };
    items.into_iter().filter_map(line).collect()
}

#[test]
fn every_packaging_gives_the_same() {
    let plain = export("a");
    let expected = read(&plain).unwrap();
    let utf16: Vec<u8> = format!("\u{FEFF}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let nested = zip(&[("__MACOSX/top/conversations.json", b"junk"), ("top/Conversations.JSON", &utf16)]);
    let parts = zip(&[("part1.zip", &nested), ("report.json", b"{}")]);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("conversations.json"), &plain).unwrap();
    assert_eq!(read_path(folder.path()).unwrap(), expected);
    for bytes in [format!("\u{FEFF}{plain}").into_bytes(), utf16, nested, parts] {
        assert_eq!(read(bytes).unwrap(), expected);
    }
}

#[test]
fn a_bad_entry_or_file_does_not_stop_the_rest() {
    let good = chain("a", &[says("user", "Hi")]);
    let first = format!(r#"[{{"title":"bare"}}, 7, {{"mapping":{{"x":{{oops}}}}}}, {good}, {{"mapping":{{"x"#);
    let both = zip(&[("conversations-001.json", export("b").as_bytes()), ("conversations-000.json", first.as_bytes())]);
    assert_eq!(outline(read(both).unwrap()), ["skipped bare", "failed", "failed", "a", "failed", "b"]);
}

#[test]
fn odd_json_is_mended() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let message = format!(r#"{{"text":"a\ud83d\u0000\ud83d\ude00\\ud83d","x":{deep},"created_at":1e999,"y":NaN}}"#);
    let (conversation, messages) = unfold(read(format!(r#"{{"name":"\udc00","chat_messages":[{message}]}}"#)).unwrap());
    assert_eq!(conversation.title, "\u{FFFD}");
    assert_eq!(shown(&messages[0]), ["a\u{FFFD}😀\\ud83d"]);
}

#[test]
fn what_is_no_export_is_named() {
    let buried =
        (0..3).fold(zip(&[("conversations.json", export("a").as_bytes())]), |inner, _| zip(&[("p.zip", &inner)]));
    let mut bomb = zip(&[("conversations.json", b"[]")]);
    let directory = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[directory + 27] = 0x7F;
    let cases: [(&[u8], &str); 10] = [
        (b"", "is empty"),
        (b" [ ] ", "empty list"),
        (b"<!doctype html>", "web page"),
        (b"%PDF-1.7", "PDF"),
        (br#"[{"uuid":"u","name":"A project"}]"#, "holds no conversations"),
        (br#"{"files":[{"url":"https://a.test/conversations-000.zip"}]}"#, "list of downloads"),
        (br#"[{"title":"cut"#, "cut off"),
        (&buried[..40], "ZIP is damaged"),
        (&buried, "no conversations.json"),
        (&bomb, "would unpack"),
    ];
    for (bytes, expected) in cases {
        let message = read(bytes).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn nothing_follows_a_break() {
    let file = saved(chain("a", &[says("user", &"x".repeat(3 << 20)), says("assistant", "Yes")]).to_string());
    for wanted in 1..=6 {
        let mut count = 0;
        let mut take = |_| {
            count += 1;
            if count < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        assert_eq!(bobbin_foreign::read(file.path(), &std::env::temp_dir(), &mut take), Ok(()));
        assert_eq!(count, wanted);
    }
}

#[test]
fn stray_space_changes_neither_a_role_nor_a_title() {
    let (conversation, messages) = one(chain(" Two\n lines", &[says(" User ", "Hi")]));
    assert_eq!((conversation.title.as_str(), messages[0].role), ("Two lines", bobbin_domain::Role::User));
}
