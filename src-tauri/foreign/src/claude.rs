//! One of a Claude conversation's `chat_messages`.

use std::collections::HashSet;

use crate::details::attribute;
use crate::documents::{Edit, Target};
use crate::draft::{Draft, File, Kind, Parent, Piece, extract_name, role};
use crate::json::Json;

const UNSUPPORTED: &str = "```\nThis block is not supported on your current device yet.\n```";

pub fn draft(message: &Json) -> Draft {
    let mut draft = Draft {
        id: message["uuid"].word().unwrap_or_default(),
        parent: message["parent_message_uuid"].word().map_or(Parent::Previous, Parent::Id),
        kind: match role(message.first(&["sender", "role"])).as_str() {
            "human" | "user" => Kind::User,
            "system" => Kind::Hidden,
            _ => Kind::Answer,
        },
        time: message["created_at"].time(),
        model: message["model"].word(),
        ..Draft::default()
    };
    let mut edited = false;
    for block in message["content"].list() {
        let name = block["name"].str();
        match block["type"].str() {
            "thinking" => draft.think(block["thinking"].str()),
            "tool_use" => {
                let edit = edit(name, &block["input"]);
                edited = edit.is_some();
                match edit {
                    Some(edit) => draft.pieces.push(Piece::Edit(edit)),
                    None => draft.call(block["id"].str(), name, block["input"].written()),
                }
            }
            // An edit's result only says "OK".
            "tool_result" if edited && matches!(name, "" | "artifacts" | "create_file" | "str_replace") => {}
            "tool_result" => {
                draft.output(block["tool_use_id"].str(), name, output(&block["content"]), block["is_error"].is_true());
            }
            _ => say(&mut draft, &block.prose()),
        }
        for citation in block["citations"].list() {
            draft.cite_page(citation);
            draft.cite_page(&citation["details"]);
        }
    }
    if draft.pieces.is_empty() {
        say(&mut draft, message.first(&["content", "text"]));
    }
    files(&mut draft, message);
    draft
}

fn output(content: &Json) -> String {
    let Json::List(blocks) = content else { return content.written() };
    let lines = blocks.iter().flat_map(|block| [block["title"].prose(), block["url"].prose(), block.prose()]);
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The first artifacts were tags in the text.
fn say(draft: &mut Draft, text: &str) {
    if draft.kind == Kind::User {
        return draft.say(text);
    }
    let text = text.replace(UNSUPPORTED, "");
    let mut rest = text.as_str();
    while let Some((before, tag)) = rest.split_once("<antArtifact ")
        && let Some((tag, body)) = tag.split_once('>')
    {
        say_or_think(draft, before);
        let (body, after) = body.split_once("</antArtifact>").unwrap_or((body, ""));
        let language = language(&attribute(tag, "type"), &attribute(tag, "language"));
        let (id, title) = (attribute(tag, "identifier"), attribute(tag, "title"));
        draft.pieces.push(Piece::Edit(Edit { id, title, language, target: Target::All, text: body.into() }));
        rest = after;
    }
    say_or_think(draft, rest);
}

fn say_or_think(draft: &mut Draft, mut text: &str) {
    while let Some((before, rest)) = text.split_once("<antThinking>")
        && let Some((thought, after)) = rest.split_once("</antThinking>")
    {
        draft.say(before);
        draft.think(thought);
        text = after;
    }
    draft.say(text);
}

fn edit(tool: &str, input: &Json) -> Option<Edit> {
    let (id, title, language) = match tool {
        "artifacts" => {
            (input["id"].str(), input["title"].str(), language(input["type"].str(), input["language"].str()))
        }
        "create_file" | "str_replace" => {
            let name = input["path"].str().rsplit('/').next()?;
            (input["path"].str(), name, name.rsplit_once('.').map_or("", |(_, ending)| ending).into())
        }
        _ => return None,
    };
    let (target, text) = match (input.first(&["content", "file_text"]), input["old_str"].str()) {
        ("", "") => return None,
        (whole, old) if old.is_empty() || matches!(input["command"].str(), "create" | "rewrite") => {
            (Target::All, whole)
        }
        (_, old) => (Target::Exact(old.into()), input["new_str"].str()),
    };
    Some(Edit { id: id.into(), title: title.into(), language, target, text: text.into() })
}

fn language(media_type: &str, named: &str) -> String {
    match media_type {
        "text/markdown" => "markdown",
        "text/html" => "html",
        "image/svg+xml" => "svg",
        "application/vnd.ant.mermaid" => "mermaid",
        "application/vnd.ant.react" => "jsx",
        _ => named,
    }
    .into()
}

fn files(draft: &mut Draft, message: &Json) {
    let mut listed = HashSet::new();
    for attachment in message["attachments"].list() {
        let (name, text) = (attachment["file_name"].str(), attachment["extracted_content"].str());
        listed.insert(name);
        let name = if text.is_empty() { name.into() } else { extract_name(name) };
        draft.files.push(File { name, id: String::new(), bytes: (!text.is_empty()).then(|| text.into()) });
    }
    for file in message["files"].list().iter().chain(message["files_v2"].list()) {
        let (name, id) = (file["file_name"].str(), file["file_uuid"].str());
        if !listed.contains(name) && (!name.is_empty() || !id.is_empty()) {
            draft.files.push(File { name: name.into(), id: id.into(), bytes: None });
        }
        if id.is_empty() {
            listed.insert(name);
        }
    }
}
