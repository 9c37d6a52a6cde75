use std::io::{Cursor, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use bobbin_domain::{CallState, Part, Result};
use bobbin_foreign::{Conversation, Item, Said};
use serde_json::{Value, json};

pub fn read_path(path: &Path) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    let result = bobbin_foreign::read(path, &std::env::temp_dir(), &mut |item| {
        items.extend(Some(item).filter(|item| !matches!(item, Item::Progress { .. })));
        ControlFlow::Continue(())
    });
    assert!(result.is_ok() || items.is_empty(), "an error came after {items:?}");
    result.map(|()| items)
}

pub fn saved(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

pub fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Item>> {
    read_path(saved(bytes).path())
}

pub fn unfold(items: Vec<Item>) -> (Conversation, Vec<Said>) {
    let mut items = items.into_iter();
    let Some(Item::Conversation(conversation)) = items.next() else { panic!("expected a conversation") };
    (conversation, items.map(|item| if let Item::Message(said) = item { said } else { panic!("{item:?}") }).collect())
}

pub fn one(export: Value) -> (Conversation, Vec<Said>) {
    unfold(read(export.to_string()).unwrap())
}

/// A message's parts and files, a line each.
pub fn shown(said: &Said) -> Vec<String> {
    let parts = said.parts.iter().map(|part| match part {
        Part::Text { text } => text.clone(),
        Part::Reasoning { text } => format!("thinks {text}"),
        Part::Sources { sources } => {
            sources.iter().map(|source| format!("<{} {}>", source.title, source.url)).collect()
        }
        Part::ToolCall(call) => {
            let CallState::Ended(result) = &call.state else { panic!("{call:?} has not ended") };
            format!("{} {} {:?} {}", call.name, call.arguments, result.outcome, result.output)
        }
        other => panic!("{other:?}"),
    });
    let files = said.files.iter().map(|file| match &file.bytes {
        Some(bytes) => format!("{}: {}", file.name, String::from_utf8_lossy(bytes)),
        None => format!("{} is missing", file.name),
    });
    parts.chain(files).collect()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn says(role: &str, text: &str) -> Value {
    json!({"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}})
}

/// A ChatGPT conversation in which `n0`, `n1`, … follow each other.
pub fn chain(id: &str, messages: &[Value]) -> Value {
    let node = |(n, message): (usize, &Value)| {
        (format!("n{n}"), json!({"parent": n.checked_sub(1).map(|n| format!("n{n}")), "message": message}))
    };
    json!({"title": id, "id": id, "mapping": Value::from_iter(messages.iter().enumerate().map(node))})
}

pub fn sample(name: &str) -> Option<PathBuf> {
    let corpus = std::env::var_os("BOBBIN_CORPUS");
    if corpus.is_none() {
        eprintln!("skipped: BOBBIN_CORPUS is not set");
    }
    Some(Path::new(&corpus?).join("exports").join(name))
}
