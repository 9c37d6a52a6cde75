use bobbin_domain::Timestamp;
use serde_json::{Value, json};

use crate::support::*;

fn calls(tool: &str, text: &str) -> Value {
    json!({"author": {"role": "assistant"}, "recipient": tool, "content": {"content_type": "code", "text": text}})
}

#[test]
fn the_real_sample_has_five_questions_and_five_answers() {
    let Some(path) = sample("chatgpt-conversations.json") else { return };
    let (conversation, messages) = unfold(read_path(&path).unwrap());
    assert_eq!((conversation.title.as_str(), messages.len()), ("How photosynthesis works", 10));
    assert_eq!(shown(&messages[0]), ["Can you explain how photosynthesis works in simple terms?"]);
    assert_eq!((&messages[0].parent, &conversation.current), (&None, &messages[9].key));
    assert_eq!(conversation.created_at, Timestamp(1_750_537_482_971));
}

#[test]
fn hidden_messages_go_and_the_steps_of_an_answer_fold_into_one() {
    let mut export = chain(
        "c",
        &[
            Value::Null,
            says("system", "Be brief"),
            json!({"author": {"role": "user"}, "content": {"content_type": "user_editable_context", "text": "I am Al"}}),
            says("user", "Sum"),
            says("tool", "The files are loaded"),
            json!({"content": {"content_type": "thoughts", "thoughts": [{"summary": "Plan", "content": "Add"}]}}),
            calls("python", "1+1"),
            json!({"author": {"role": "tool"}, "content": {"content_type": "execution_output", "text": "2"}}),
            json!({"content": {"content_type": "reasoning_recap", "content": "Thought for 2s"}}),
            says("assistant", "Two"),
        ],
    );
    export["default_model_slug"] = "o3".into();
    export["create_time"] = 1_700_000_000.5.into();
    export["current_node"] = "n9".into();
    let (conversation, messages) = one(json!({"conversations": [export]}));
    let [question, answer] = &messages[..] else { panic!("{messages:?}") };
    assert_eq!(shown(answer), ["thinks **Plan**\n\nAdd", r#"python {"input":"1+1"} Succeeded 2"#, "Two"]);
    assert_eq!((&question.parent, answer.parent.as_deref()), (&None, Some("n3")));
    assert_eq!((answer.model.as_deref(), answer.created_at), (Some("o3"), Timestamp(1_700_000_000_500)));
    assert_eq!(conversation.current, answer.key);
}

#[test]
fn markers_become_links_names_or_nothing() {
    let cite = "\u{E200}cite\u{E202}turn0search0\u{E201}";
    let city = "\u{E200}entity\u{E202}[\"city\",\"Bern\"]\u{E201}";
    let text = format!("\u{E203}{city} is old\u{E204} {cite}. Yes【1†source】 \u{E200}cite\u{E202}x\u{E201}. 【注】");
    let mut answer = says("assistant", &text);
    answer["metadata"] = json!({
        "content_references": [
            {"matched_text": cite, "alt": "([a](https://a.test))", "items": [{"url": "https://a.test", "title": "A"}]},
            {"matched_text": " ", "alt": "", "sources": [{"url": "https://a.test"}, {"url": "javascript:x"}]}],
        "citations": [{"metadata": {"url": "https://b.test", "title": "B"}}]});
    let expected = ["Bern is old ([a](https://a.test)). Yes. 【注】", "<A https://a.test><B https://b.test>"];
    assert_eq!(shown(&one(chain("c", &[answer])).1[0]), expected);
}

#[test]
fn canvases_and_voice_are_kept() {
    let spoken = json!([{"content_type": "audio_transcription", "text": "Hello"},
        {"content_type": "audio_asset_pointer", "asset_pointer": "sediment://file_1"}]);
    let (_, messages) = one(chain(
        "c",
        &[
            calls("canmore.create_textdoc", r#"{"name":"app","type":"code/python","content":"a = 1"}"#),
            json!({"author": {"role": "tool", "name": "canmore.create_textdoc"}, "content": {"parts": ["Created"]}}),
            json!({"author": {"role": "user"}, "content": {"content_type": "multimodal_text", "parts": spoken}}),
            calls("canmore.update_textdoc", r#"{"updates":[{"pattern":"\\d","replacement":"$2"}]}"#),
            says("assistant", ":::writing{variant=\"email\" subject=\"Hi\"}\nDear Bo\n:::"),
        ],
    ));
    let expected =
        ["**app**\n\n```python\na = 1\n```", "Hello", "**app**\n\n```python\na = $2\n```\n\n**Hi**\n\nDear Bo"];
    assert_eq!(messages.iter().flat_map(shown).collect::<Vec<_>>(), expected);
}

#[test]
fn uploads_and_made_images_are_found_under_old_and_new_names() {
    let parts = json!([{"asset_pointer": "file-service://file-A"}, {"asset_pointer": "sediment://file_b"}, "Draw"]);
    let question = json!({"author": {"role": "user"}, "content": {"parts": parts}, "create_time": 1_700_000_000,
        "metadata": {"attachments": [{"id": "file-A", "name": "cat.png"}, {"id": "file-Z", "name": "lost.pdf"}]}});
    let mut thanks = says("user", "Thanks");
    thanks["create_time"] = 1_700_000_100.into();
    let made = json!([{"file_id": "file_c", "file_name": "made.png", "image_gen_generation_id": "g",
        "origination_thread_id": "c", "origination_message_id": "gone", "created_at": "2023-11-14T22:13:30Z"}]);
    let export = zip(&[
        ("conversations-000.json", json!([chain("c", &[question, thanks])]).to_string().as_bytes()),
        ("conversation_asset_file_names.json", br#"{"file_b.dat": "dalle-generations/dog.webp"}"#),
        ("library_files.json", made.to_string().as_bytes()),
        ("file-A-cat.png", b"cat"),
        ("file_b.dat", b"dog"),
        ("file_c.dat", b"new"),
    ]);
    let (_, messages) = unfold(read(export).unwrap());
    assert_eq!(shown(&messages[0]), ["Draw", "cat.png: cat", "lost.pdf is missing", "dog.webp: dog"]);
    assert_eq!(shown(&messages[1]), ["made.png: new"]);
    assert_eq!(messages[2].parent.as_deref(), Some("file_c"));
}
