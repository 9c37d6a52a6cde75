//! With a real model, which is downloaded once, into the target folder.

use std::path::Path;

use serde_json::{Value, json};

use super::bobbin::Bobbin;
use super::chat::{Chat, says};

crate::tests![an_answer_streams_and_requests_queue, the_cache_serves_follow_ups_and_edits_and_outlives_a_title,];

const SERVE: &str = "serve HuggingFaceTB/SmolLM2-135M-Instruct";
const CAPITAL: &str = "What is the capital of France?";

fn set_up() -> (Chat, Bobbin) {
    let mut bobbin = Bobbin::start(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("models"), &[]);
    bobbin.does(&SERVE.replace("serve", "pull"));
    (Chat::at(bobbin.does(SERVE)), bobbin)
}

fn briefly(messages: &[Value]) -> Value {
    json!({ "messages": messages, "max_tokens": 12 })
}

fn an_answer_streams_and_requests_queue() {
    let (chat, _bobbin) = set_up();
    let waiting = std::thread::scope(|scope| {
        let waiting = scope.spawn(|| chat.ask(json!({ "messages": [says("user", CAPITAL)], "max_tokens": 2 })));
        let answer = chat.ask(briefly(&[says("user", CAPITAL)]));
        assert_eq!(answer.texts, ["The", " capital", " of", " France", " is", " Paris", "."]);
        assert_eq!((answer.finish, answer.prompt, answer.written), (json!("stop"), 37, 8));
        waiting.join().unwrap()
    });
    assert_eq!((waiting.texts.concat().as_str(), waiting.finish), ("The capital", json!("length")));
}

fn the_cache_serves_follow_ups_and_edits_and_outlives_a_title() {
    let (chat, mut bobbin) = set_up();
    let mut messages = vec![says("user", CAPITAL)];
    let first = chat.ask(briefly(&messages));
    chat.ask(briefly(&[says("system", "Give a title."), says("user", "Paris")]));
    messages.extend([says("assistant", &first.texts.concat()), says("user", "And of Spain?")]);
    let second = chat.ask(briefly(&messages));
    assert_eq!((first.cached, second.cached), (0, first.prompt + first.written - 1));
    let again = chat.ask(briefly(&messages));
    assert_eq!((again.cached, again.texts), (second.prompt - 1, second.texts));

    messages[2] = says("user", "And of Italy?");
    let edited = chat.ask(briefly(&messages));
    assert!(edited.cached > second.cached && edited.texts.concat().contains("Rome"), "{edited:?}");
    bobbin.does("stop");
    let fresh = Chat::at(bobbin.does(SERVE)).ask(briefly(&messages));
    assert_eq!((fresh.cached, fresh.texts), (0, edited.texts));
}
