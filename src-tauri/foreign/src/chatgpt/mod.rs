//! One node of a ChatGPT conversation's `mapping`.

pub mod library;
mod markers;

use bobbin_domain::fenced;

use crate::documents::{Edit, Target};
use crate::draft::{Draft, File, Kind, Parent, Piece, role};
use crate::json::{self, Json};

pub fn draft(node: &Json) -> Draft {
    let message = &node["message"];
    let (content, metadata) = (&message["content"], &message["metadata"]);
    let mut draft = Draft {
        id: node["id"].word().or_else(|| message["id"].word()).unwrap_or_default(),
        parent: node["parent"].word().map_or(Parent::None, Parent::Id),
        time: message["create_time"].time(),
        model: metadata["model_slug"].word().or_else(|| metadata["default_model_slug"].word()),
        ..Draft::default()
    };
    let hidden = metadata["is_visually_hidden_from_conversation"].is_true()
        || metadata["is_user_system_message"].is_true()
        || content["content_type"].str().ends_with("editable_context");
    match role(message["author"]["role"].str()).as_str() {
        "tool" => output(&mut draft, message, hidden),
        "system" | "developer" => {}
        _ if hidden => {}
        "user" => {
            draft.kind = Kind::User;
            draft.say(&text(content));
            files(&mut draft, message);
        }
        _ => answer(&mut draft, message),
    }
    draft
}

fn text(content: &Json) -> String {
    // A voice transcript is a part with a `text`.
    let mut texts = [&content["parts"], content, &content["result"], &content["summary"]].into_iter().map(Json::prose);
    texts.find(|text| !text.is_empty()).unwrap_or_default()
}

fn answer(draft: &mut Draft, message: &Json) {
    let content = &message["content"];
    draft.kind = Kind::Step;
    match (content["content_type"].str(), message["recipient"].str()) {
        ("thoughts", _) => {
            for thought in content["thoughts"].list() {
                if !thought["summary"].str().is_empty() {
                    draft.think(&format!("**{}**", thought["summary"].str()));
                }
                draft.think(&markers::resolve(thought["content"].str(), &Json::Null));
            }
        }
        // Only says for how long it thought.
        ("reasoning_recap", _) => {}
        (kind, "" | "all") => {
            if !matches!(message["end_turn"], Json::Bool(false)) {
                draft.kind = Kind::Answer;
            }
            match text(content) {
                code if kind == "code" && !code.is_empty() => draft.say(&fenced(content["language"].str(), &code)),
                text => draft.say(&markers::resolve(&text, &message["metadata"])),
            }
            markers::cite(draft, &message["metadata"]);
            files(draft, message);
        }
        (_, tool) => {
            let arguments = text(content);
            if tool.starts_with("canmore.") {
                json::with(arguments.as_bytes(), |arguments| canvas(draft, arguments));
            }
            if draft.pieces.is_empty() {
                draft.call("", tool, arguments);
            }
        }
    }
}

fn canvas(draft: &mut Draft, arguments: &Json) {
    if let Json::Text(text) = &arguments["content"] {
        let title = arguments["name"].str().to_owned();
        let language = arguments["type"].str().strip_prefix("code/").unwrap_or("markdown").into();
        let id = format!("canvas {title}");
        draft.pieces.push(Piece::Edit(Edit { id, title, language, target: Target::All, text: text.to_string() }));
    }
    for update in arguments["updates"].list() {
        let target = match update["pattern"].str() {
            ".*" => Target::All,
            pattern => Target::Pattern { pattern: pattern.into(), every: update["multiple"].is_true() },
        };
        let (id, title, language) = Default::default();
        draft.pieces.push(Piece::Edit(Edit { id, title, language, target, text: update["replacement"].written() }));
    }
}

fn output(draft: &mut Draft, message: &Json, hidden: bool) {
    let (name, content) = (message["author"]["name"].str(), &message["content"]);
    if !hidden {
        files(draft, message);
    }
    draft.kind = if draft.files.is_empty() { Kind::Output } else { Kind::Step };
    let text = text(content);
    // The first reasoning models gave their thoughts as the output of a tool with this name.
    if name == "a8km123" {
        draft.kind = Kind::Step;
        draft.think(&text);
    } else if !name.starts_with("canmore.") {
        draft.output("", name, markers::resolve(&text, &Json::Null), content["content_type"].str() == "system_error");
    }
}

fn files(draft: &mut Draft, message: &Json) {
    let metadata = &message["metadata"];
    for file in metadata["attachments"].list() {
        draft.files.push(File { name: file["name"].str().into(), id: file["id"].str().into(), bytes: None });
    }
    let images = message["content"]["parts"].list().iter().filter(|part| !part["content_type"].str().contains("audio"));
    let plots = metadata["aggregate_result"]["messages"].list();
    for pointer in images.chain(plots).map(|part| part.first(&["asset_pointer", "image_url"])) {
        if let Some((_, id)) = pointer.split_once("://") {
            draft.files.push(File { id: id.into(), ..File::default() });
        }
    }
}
