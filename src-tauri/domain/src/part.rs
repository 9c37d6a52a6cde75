use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Attachment, CallState, Mark, ToolCall};

/// One piece of a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Part {
    /// Markdown from a model, plain text from the user.
    Text {
        text: String,
    },
    Reasoning {
        text: String,
    },
    ToolCall(ToolCall),
    HostedCall(HostedCall),
    Image(Image),
    Attachment(Attachment),
    /// Everything that the message cites. A message has at most one such part.
    Sources {
        sources: Vec<Source>,
    },
    Guarded(Mark),
    /// Stands in for a stored message that cannot be read. Never stored itself.
    Damaged,
}

/// A tool that the service runs by itself, such as its web search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct HostedCall {
    pub id: String,
    pub name: String,
    /// What it was asked, such as the query. `None` while it works.
    pub summary: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Image {
    /// The hash under which the store keeps the bytes.
    pub file: String,
    pub media_type: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Source {
    pub url: String,
    pub title: String,
}

/// One addition to a message that is being written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Delta {
    Text(String),
    Reasoning(String),
    /// `id` is not empty, and no other call in the message has it.
    CallStarted {
        id: String,
        name: String,
    },
    CallArguments {
        id: String,
        text: String,
    },
    /// What a tool has written while it works.
    CallOutput {
        id: String,
        text: String,
    },
    HostedStarted {
        id: String,
        name: String,
    },
    HostedEnded {
        id: String,
        summary: String,
    },
    Image(Image),
    Source(Source),
    Guarded(Box<Mark>),
}

impl Delta {
    /// Adds this to `parts`, and returns the index of the part that changed.
    pub fn apply(&self, parts: &mut Vec<Part>) -> Option<usize> {
        // Citations arrive in mid-sentence, and must not split the text around them.
        let open = parts.iter().rposition(|part| !matches!(part, Part::Sources { .. }));
        let added = match (self, open.map(|index| &mut parts[index])) {
            (Self::Text(more), Some(Part::Text { text })) | (Self::Reasoning(more), Some(Part::Reasoning { text })) => {
                text.push_str(more);
                return open;
            }
            (Self::Text(text), _) => Part::Text { text: text.clone() },
            (Self::Reasoning(text), _) => Part::Reasoning { text: text.clone() },
            (Self::CallStarted { id, name }, _) => Part::ToolCall(ToolCall {
                id: id.clone(),
                name: name.clone(),
                arguments: String::new(),
                state: CallState::Requested,
            }),
            (Self::HostedStarted { id, name }, _) => {
                Part::HostedCall(HostedCall { id: id.clone(), name: name.clone(), summary: None })
            }
            (Self::Image(image), _) => Part::Image(image.clone()),
            (Self::Guarded(mark), _) => Part::Guarded((**mark).clone()),
            _ => match (parts.iter_mut().rposition(|part| self.amend(part)), self) {
                (None, Self::Source(source)) => Part::Sources { sources: vec![source.clone()] },
                (amended, _) => return amended,
            },
        };
        parts.push(added);
        Some(parts.len() - 1)
    }

    fn amend(&self, part: &mut Part) -> bool {
        match (self, part) {
            (Self::CallArguments { id, text }, Part::ToolCall(call)) if call.id == *id => call.arguments.push_str(text),
            (Self::CallOutput { id, text }, Part::ToolCall(call)) if call.id == *id => match &mut call.state {
                CallState::Dispatched { output, .. } => output.push_str(text),
                _ => return false,
            },
            (Self::HostedEnded { id, summary }, Part::HostedCall(call)) if call.id == *id => {
                call.summary = Some(summary.clone());
            }
            (Self::Source(source), Part::Sources { sources }) => {
                if sources.iter().all(|known| known.url != source.url) {
                    sources.push(source.clone());
                }
            }
            _ => return false,
        }
        true
    }

    /// Adds this to a batch, joined to the last delta where it only lengthens it.
    pub fn join(self, batch: &mut Vec<Self>) {
        match (batch.last_mut(), self) {
            (Some(Self::Text(text)), Self::Text(more)) | (Some(Self::Reasoning(text)), Self::Reasoning(more)) => {
                text.push_str(&more);
            }
            (Some(Self::CallArguments { id, text }), Self::CallArguments { id: same, text: more })
            | (Some(Self::CallOutput { id, text }), Self::CallOutput { id: same, text: more })
                if *id == same =>
            {
                text.push_str(&more);
            }
            (_, delta) => batch.push(delta),
        }
    }

    /// About how many bytes it adds to the message.
    pub fn size(&self) -> usize {
        match self {
            Self::Text(text)
            | Self::Reasoning(text)
            | Self::CallArguments { text, .. }
            | Self::CallOutput { text, .. } => text.len(),
            Self::CallStarted { id, name } | Self::HostedStarted { id, name } => id.len() + name.len(),
            Self::HostedEnded { summary, .. } => summary.len(),
            Self::Image(image) => image.file.len(),
            Self::Guarded(mark) => mark.sentence.len(),
            Self::Source(source) => source.url.len() + source.title.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fold(deltas: &[Delta]) -> Vec<Part> {
        let mut parts = Vec::new();
        for delta in deltas {
            delta.apply(&mut parts);
        }
        parts
    }

    #[test]
    fn a_citation_neither_splits_text_nor_repeats() {
        let source = Source { url: "https://example.com/".into(), title: "Example".into() };
        let cite = Delta::Source(source.clone());
        let parts = fold(&[Delta::Text("It **is".into()), cite.clone(), Delta::Text(" so**".into()), cite]);
        assert_eq!(parts, [Part::Text { text: "It **is so**".into() }, Part::Sources { sources: vec![source] }]);
    }

    #[test]
    fn interleaved_arguments_reach_their_own_call_also_when_batched() {
        let start = |id: &str| Delta::CallStarted { id: id.into(), name: "t".into() };
        let more = |id: &str, text: &str| Delta::CallArguments { id: id.into(), text: text.into() };
        let deltas = [start("a"), start("b"), more("a", "[1"), more("b", "[2"), more("b", "]"), more("a", "]")];
        let mut batch = Vec::new();
        deltas.iter().cloned().for_each(|delta| delta.join(&mut batch));
        assert_eq!(batch.len(), 5);
        assert_eq!(fold(&batch), fold(&deltas));
        let [Part::ToolCall(a), Part::ToolCall(b)] = &fold(&batch)[..] else { panic!("expected two calls") };
        assert_eq!((a.arguments.as_str(), b.arguments.as_str()), ("[1]", "[2]"));
    }
}
