//! One message of an Open WebUI chat.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::details;
use crate::draft::{Draft, File, Kind, Parent, Piece, extract_name, role};
use crate::json::Json;

pub fn draft(message: &Json) -> Draft {
    let mut draft = Draft {
        id: message["id"].word().unwrap_or_default(),
        parent: message.get("parentId").map_or(Parent::Previous, |id| id.word().map_or(Parent::None, Parent::Id)),
        time: message["timestamp"].time(),
        model: message["model"].word().or_else(|| message["modelName"].word()),
        ..Draft::default()
    };
    let text = message["content"].prose();
    match role(message["role"].str()).as_str() {
        "system" => {}
        "user" => {
            draft.kind = Kind::User;
            draft.say(&text);
        }
        _ => {
            draft.kind = Kind::Answer;
            let text = lift_images(&mut draft, &text);
            answer(&mut draft, message, &text);
        }
    }
    message["files"].list().iter().for_each(|file| attach(&mut draft, file));
    for part in message["content"].list() {
        draft.files.extend(embedded(part["image_url"]["url"].str(), ""));
    }
    draft
}

fn answer(draft: &mut Draft, message: &Json, text: &str) {
    message["output"].list().iter().for_each(|item| output(draft, item));
    // `content` repeats `output`, where there is one with the answer in it.
    if !draft.pieces.iter().any(|piece| matches!(piece, Piece::Text(_))) {
        if text.contains("<details type=") {
            draft.pieces.clear();
        }
        details::read(draft, text);
    }
    if draft.pieces.is_empty() {
        draft.say(message["error"].first(&["content", "message"]));
    }
    for source in message["sources"].list().iter().chain(message["citations"].list()) {
        for page in source["metadata"].list() {
            draft.cite(page["source"].str(), page.first(&["title", "name"]));
        }
        draft.cite(source["source"].first(&["url", "name"]), source["source"]["name"].str());
    }
}

fn output(draft: &mut Draft, item: &Json) {
    let id = item["call_id"].str();
    match item["type"].str() {
        "message" => {
            let text = lift_images(draft, &item["content"].prose());
            details::read(draft, &text);
            let notes = item["content"].list().iter().flat_map(|part| part["annotations"].list());
            notes.for_each(|note| draft.cite_page(note));
        }
        "reasoning" => match item["content"].prose() {
            text if text.is_empty() => draft.think(&item["summary"].prose()),
            text => draft.think(&text),
        },
        "function_call" => draft.call(id, item["name"].str(), item["arguments"].written()),
        "function_call_output" => {
            draft.output(id, "", item["output"].prose(), item["status"].str() == "failed");
            item["files"].list().iter().for_each(|file| attach(draft, file));
        }
        "open_webui:code_interpreter" => {
            draft.call("", "code_interpreter", item["code"].written());
            draft.output("", "", item["output"].written(), false);
        }
        _ => {}
    }
}

fn attach(draft: &mut Draft, file: &Json) {
    if file["type"].str() == "web_search" {
        return;
    }
    let name = [file, &file["file"]].map(|file| file.first(&["name", "filename"])).into_iter().find(|n| !n.is_empty());
    let found = embedded(file["url"].str(), name.unwrap_or(""));
    let extracted = || {
        let text = Some(file["file"]["data"]["content"].str()).filter(|text| !text.is_empty())?;
        Some(File { name: extract_name(name.unwrap_or("")), id: String::new(), bytes: Some(text.into()) })
    };
    let named = || {
        Some(File {
            name: name.or(Some(file["type"].str()).filter(|kind| *kind == "image"))?.into(),
            ..File::default()
        })
    };
    draft.files.extend(found.or_else(extracted).or_else(named));
}

/// The file in a `data:` URL.
fn embedded(url: &str, name: &str) -> Option<File> {
    let (media_type, data) = bobbin_domain::split_data_url(url)?;
    let name = match (name, media_type.split(['+', ';']).next()?.split_once('/')) {
        ("", Some((kind, ending))) => format!("{kind}.{ending}"),
        _ => name.into(),
    };
    Some(File { name, id: String::new(), bytes: STANDARD_NO_PAD.decode(data.trim_end_matches('=')).ok() })
}

/// Moves Markdown images with `data:` URLs out of the text.
fn lift_images(draft: &mut Draft, mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, rest)) = text.split_once("](data:image/")
        && let Some((_, after)) = rest.split_once(')')
    {
        let whole = &text[..text.len() - after.len()];
        match (before.rfind("!["), embedded(&whole[before.len() + 2..whole.len() - 1], "")) {
            (Some(start), Some(file)) if file.bytes.is_some() && !before[start..].contains(']') => {
                kept.push_str(&before[..start]);
                if draft.files.iter().rev().take(100).all(|known| known.bytes != file.bytes) {
                    draft.files.push(file);
                }
            }
            _ => kept.push_str(whole),
        }
        text = after;
    }
    kept + text
}
