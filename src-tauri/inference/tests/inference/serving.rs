//! The child process and its port, with the tiny model.

use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::bobbin::{Bobbin, until};
use super::chat::{COMPLETE, Chat, says};
use super::hub::{Hub, NAME};
use super::tiny;

crate::tests![
    the_cache_serves_several_conversations,
    closing_the_connection_stops_reading_and_writing,
    only_the_key_opens_the_port,
    bad_requests_are_refused_and_the_model_goes_on,
    an_idle_child_ends_but_not_while_it_writes,
    a_busy_child_ends_with_its_parent,
    #[cfg(target_os = "linux")]
    the_child_inherits_no_variables_and_is_replaced_when_it_dies,
];

const SERVE: &str = "serve Maker/Tiny";
const WINDOW: usize = 32_768;

fn set_up(variables: &[(&str, &str)]) -> (Chat, Bobbin, TempDir) {
    let (hub, home) = (Hub::start(tiny::files()), TempDir::new().unwrap());
    let mut bobbin = Bobbin::start(home.path(), &[&[("HF_ENDPOINT", hub.url.as_str())], variables].concat());
    bobbin.does("pull Maker/Tiny");
    (Chat::at(bobbin.does(SERVE)), bobbin, home)
}

fn saying(text: &str) -> Value {
    json!({ "messages": [says("user", text)], "temperature": 0 })
}

/// How much of `text` the model has read. It reads no more to answer this.
fn known(chat: &Chat, text: &str) -> u64 {
    chat.ask(json!({ "messages": [says("user", text)], "max_tokens": 0 })).cached
}

fn has_ended(chat: &Chat) -> bool {
    TcpStream::connect(&chat.address).is_err()
}

fn the_cache_serves_several_conversations() {
    let (chat, _bobbin, _home) = set_up(&[]);
    let cached = |text: &str| chat.ask(saying(text)).cached;
    let [first, second] = ["a", "b"].map(|letter| letter.repeat(100));
    assert_eq!([cached(&first), cached(&second)], [0, 0]);
    // One that shares only a short start borrows it, and leaves the rest alone.
    assert_eq!(cached("aaaaz"), 4);
    assert_eq!([cached(&format!("{first}more")), cached(&format!("{second}more"))], [100, 100]);
    for other in ["c", "d", "e", "f"] {
        assert_eq!(cached(other), 0);
    }
    assert_eq!(cached(&second), 0);
}

/// Either would take many seconds to get this far.
fn closing_the_connection_stops_reading_and_writing() {
    let (chat, _bobbin, _home) = set_up(&[]);
    let long = "a".repeat(30_000);
    drop(chat.open(saying(&long)));
    assert!(known(&chat, &long) < 20_000);

    chat.open(saying("~")).nth(10).unwrap();
    assert!((10..20_000).contains(&known(&chat, &"~".repeat(30_000))));
}

fn only_the_key_opens_the_port() {
    let (chat, mut bobbin, _home) = set_up(&[]);
    let status = |address: &str, key: &str| Chat { address: address.into(), key: key.into() }.send(COMPLETE, "", 9).0;
    for key in ["", "wrong", &chat.key[1..]] {
        // The body never comes, so it cannot have been read.
        assert_eq!(status(&chat.address, key), 401);
    }
    let list: Value = serde_json::from_reader(chat.send("GET /v1/models", "", 0).1).unwrap();
    assert_eq!(list["data"], json!([{ "id": NAME, "context_length": WINDOW }]));

    bobbin.does("stop");
    assert!(has_ended(&chat));
    assert_eq!(status(&Chat::at(bobbin.does(SERVE)).address, &chat.key), 401);
}

fn bad_requests_are_refused_and_the_model_goes_on() {
    let (chat, _bobbin, _home) = set_up(&[]);
    for (bytes, counted) in [(WINDOW, json!(WINDOW + 1)), (3_000_000, Value::Null)] {
        let overflow = chat.refusal(&saying(&"a".repeat(bytes)).to_string());
        assert_eq!(overflow["code"], "context_length_exceeded");
        assert_eq!([&overflow["n_ctx"], &overflow["n_prompt_tokens"]], [&json!(WINDOW), &counted]);
    }
    for body in ["", "{}", r#"{"messages":[1]}"#, r#"{"messages":[{"content":1}]}"#] {
        assert!(chat.refusal(body)["message"].is_string());
    }
    let answer = chat.ask(json!({ "messages": [says("user", "~")], "max_tokens": 3 }));
    assert_eq!((answer.texts.concat().as_str(), answer.finish), ("~~~", json!("length")));
}

fn an_idle_child_ends_but_not_while_it_writes() {
    let (chat, mut bobbin, _home) = set_up(&[("BOBBIN_MODEL_IDLE_SECONDS", "2")]);
    let chunks = chat.open(saying("~"));
    std::thread::sleep(Duration::from_millis(2500));
    assert!(!has_ended(&chat));
    drop(chunks);
    until(|| has_ended(&chat));
    assert_eq!(Chat::at(bobbin.does(SERVE)).ask(saying("Hi")).reasoning, "H");
}

fn a_busy_child_ends_with_its_parent() {
    let (chat, bobbin, _home) = set_up(&[]);
    let mut chunks = chat.open(saying("~"));
    drop(bobbin);
    until(|| has_ended(&chat));
    assert!(chunks.all(|chunk| chunk["choices"][0]["finish_reason"].is_null()));
}

#[cfg(target_os = "linux")]
fn the_child_inherits_no_variables_and_is_replaced_when_it_dies() {
    let (first, mut bobbin, _home) = set_up(&[]);
    assert_eq!(Chat::at(bobbin.does(SERVE)).address, first.address);
    let child = bobbin.child();
    let read = |file| std::fs::read_to_string(format!("/proc/{child}/{file}")).unwrap();
    assert_eq!(read("environ"), "RAYON_NUM_THREADS=1\0");
    assert!(!read("cmdline").contains(&first.key));

    assert!(sysinfo::System::new_all().unwrap().process(child).unwrap().kill());
    until(|| has_ended(&first));
    let second = Chat::at(bobbin.does(SERVE));
    assert_ne!(second.key, first.key);
    assert_eq!(second.ask(saying("Hi")).reasoning, "H");
}
