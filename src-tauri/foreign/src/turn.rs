use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use bobbin_domain::{CallState, Outcome, Part, Source, ToolCall, ToolResult};

use crate::documents::Documents;
use crate::draft::Piece;

/// Joins the pieces of one message: outputs go to their calls, and edits become the document that they lead to.
pub fn parts(pieces: Vec<Piece>, mut sources: Vec<Source>, documents: &mut Rc<Documents>) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut calls = HashMap::new();
    let mut latest = None;
    let mut shown = HashMap::new();
    for piece in pieces {
        match piece {
            Piece::Text(text) => parts.push(Part::Text { text }),
            Piece::Reasoning(more) => match parts.last_mut() {
                Some(Part::Reasoning { text }) => append(text, &more),
                _ => parts.push(Part::Reasoning { text: more }),
            },
            Piece::Call { id, name, arguments } => {
                latest = Some(parts.len());
                calls.insert(id, parts.len());
                parts.push(call(parts.len(), name, arguments));
            }
            Piece::Output { id, name, text, outcome } => {
                let place = calls.get(&id).copied().filter(|_| !id.is_empty()).or(latest).unwrap_or_else(|| {
                    parts.push(call(parts.len(), name, String::new()));
                    parts.len() - 1
                });
                if let Part::ToolCall(ToolCall { state: CallState::Ended(result), .. }) = &mut parts[place] {
                    result.outcome = outcome;
                    append(&mut result.output, &text);
                }
            }
            Piece::Edit(edit) => {
                // A message that edits a document ten times shows it once.
                let document = Rc::make_mut(documents).apply(edit);
                let part = Part::Text { text: document.markdown() };
                match shown.get(&document.id).filter(|_| !document.id.is_empty()) {
                    Some(&place) => parts[place] = part,
                    None => {
                        shown.insert(document.id.clone(), parts.len());
                        parts.push(part);
                    }
                }
            }
        }
    }
    parts.dedup_by(|next, part| match (part, next) {
        (Part::Text { text }, Part::Text { text: more }) => {
            append(text, more);
            true
        }
        _ => false,
    });
    if !sources.is_empty() {
        let mut seen = HashSet::new();
        sources.retain(|source| seen.insert(source.url.clone()));
        parts.push(Part::Sources { sources });
    }
    parts
}

fn append(text: &mut String, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push_str("\n\n");
    }
    text.push_str(more);
}

fn call(place: usize, name: String, arguments: String) -> Part {
    // Services accept only an object as the arguments of an earlier call, and code comes bare.
    let arguments = match serde_json::from_str::<serde::de::IgnoredAny>(&arguments) {
        Ok(_) if arguments.trim_start().starts_with('{') => arguments,
        _ if arguments.is_empty() => "{}".into(),
        _ => serde_json::json!({ "input": arguments }).to_string(),
    };
    let name = if name.is_empty() { "tool".into() } else { name };
    let state = CallState::Ended(Box::new(ToolResult::new(Outcome::Unknown, "")));
    Part::ToolCall(ToolCall { id: format!("call_{place}"), name, arguments, state })
}
