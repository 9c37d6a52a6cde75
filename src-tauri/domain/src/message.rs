use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Attachment, CallState, Colour, Image, Mark, MessageId, ModelRef, Part, Protocol, RevisionId, RunId, Spend,
    Timestamp, ToolCall,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    User,
    Assistant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MessageStatus {
    InProgress,
    Completed,
    Incomplete,
    /// An attempt that was tried again: kept and folded away, never sent to a model.
    Abandoned,
    /// A tombstone without text, which holds the tree together.
    Deleted,
}

/// Who wrote an answer, as they were then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Author {
    pub revision: RevisionId,
    pub agent: String,
    pub colour: Colour,
    pub provider: String,
    pub model: String,
}

/// A finished answer in its protocol's own form, with the signatures and encrypted reasoning that
/// its service wants back. No other service or model is sent it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Native {
    pub model: ModelRef,
    pub protocol: Protocol,
    pub items: serde_json::Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Message {
    pub id: MessageId,
    /// How many messages precede it on its path from the thread's start.
    pub depth: u32,
    pub role: Role,
    pub status: MessageStatus,
    pub parts: Vec<Part>,
    pub author: Option<Author>,
    pub run_id: Option<RunId>,
    pub spend: Option<Spend>,
    /// How long the model reasoned before it answered.
    pub reasoning_ms: Option<u32>,
    pub created_at: Timestamp,
    #[serde(skip)]
    pub native: Option<Native>,
}

impl Message {
    /// A finished message of plain text. The store gives it its depth.
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self {
            id: MessageId::generate(),
            depth: 0,
            role,
            status: MessageStatus::Completed,
            parts: vec![Part::Text { text: text.into() }],
            author: None,
            run_id: None,
            spend: None,
            reasoning_ms: None,
            created_at: Timestamp::now(),
            native: None,
        }
    }

    pub fn with_attachments(text: String, attachments: Vec<Attachment>) -> Self {
        let words = (!text.trim().is_empty()).then_some(Part::Text { text });
        Self {
            parts: words.into_iter().chain(attachments.into_iter().map(Part::Attachment)).collect(),
            ..Self::new(Role::User, "")
        }
    }

    /// The visible text, without reasoning and tool calls: its text deltas, joined.
    pub fn text(&self) -> String {
        self.texts().collect()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| if let Part::Text { text } = part { Some(text.as_str()) } else { None })
    }

    /// What search looks in: its texts, and the names of its attachments.
    pub fn searchable(&self) -> String {
        let names = self.attachments().map(|attachment| attachment.name.as_str());
        self.texts().chain(names).collect::<Vec<_>>().join("\n")
    }

    pub fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.parts
            .iter()
            .filter_map(|part| if let Part::Attachment(attachment) = part { Some(attachment) } else { None })
    }

    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.parts.iter().filter_map(|part| if let Part::Guarded(mark) = part { Some(mark) } else { None })
    }

    /// Whether an input guardrail keeps all of it from models, and not only what matched.
    pub fn is_withheld(&self) -> bool {
        self.role == Role::User && self.marks().any(Mark::withholds)
    }

    pub fn tool_calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.parts.iter().filter_map(|part| if let Part::ToolCall(call) = part { Some(call) } else { None })
    }

    pub fn tool_calls_mut(&mut self) -> impl Iterator<Item = &mut ToolCall> {
        self.parts.iter_mut().filter_map(|part| if let Part::ToolCall(call) = part { Some(call) } else { None })
    }

    /// The images that a model is to look at: the user's, and those that tools returned.
    pub fn sights(&self) -> impl Iterator<Item = &Image> {
        self.parts.iter().flat_map(|part| match part {
            Part::Image(image) if self.role == Role::User => std::slice::from_ref(image),
            Part::ToolCall(ToolCall { state: CallState::Ended(result), .. }) => &result.images,
            _ => &[],
        })
    }

    /// The hashes of the stored files that belong to it.
    pub fn files(&self) -> Vec<String> {
        let mut hashes = Vec::new();
        for part in &self.parts {
            match part {
                Part::Image(image) => hashes.push(image.file.clone()),
                Part::Attachment(attachment) => hashes.extend(attachment.file.clone()),
                Part::ToolCall(call) => {
                    let result = call.result();
                    hashes.extend(result.pictures().map(|image| &image.file).chain(&result.whole).cloned());
                }
                _ => {}
            }
        }
        hashes
    }

    /// Whether it is part of the conversation, and not an abandoned attempt or a tombstone.
    pub fn counts(&self) -> bool {
        !matches!(self.status, MessageStatus::Abandoned | MessageStatus::Deleted)
    }
}
