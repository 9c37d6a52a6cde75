use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{AgentId, Colour, Diff, FileChange, Image, Proposal, RunId, Source, Timestamp};

/// A tool as a model is told of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema whose root is an object.
    pub parameters: Value,
}

/// A model's request to run a tool, and what became of it. Call and result are one record, so
/// nothing that cuts, pages or copies history can part them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolCall {
    /// Unique within its message only: some services number their calls from zero in every turn.
    pub id: String,
    pub name: String,
    /// As the model wrote them, which need not be valid JSON.
    pub arguments: String,
    pub state: CallState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum CallState {
    /// Being written, or not yet through the gate.
    Requested,
    AwaitingApproval(Box<Proposal>),
    Approved(Box<Proposal>),
    /// Recorded before the tool starts, so that a crash can never make it run twice.
    Dispatched {
        at: Timestamp,
        /// What it has written so far.
        output: String,
    },
    /// Another agent works on it, or waits for an approval, in that run.
    Consulting {
        run: RunId,
    },
    Ended(Box<ToolResult>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolResult {
    pub outcome: Outcome,
    /// What the model is sent.
    pub output: String,
    /// If `output` is trimmed, the hash under which the store keeps the whole.
    pub whole: Option<String>,
    pub duration_ms: u64,
    /// A few words for the user, such as "412 lines".
    pub note: Option<String>,
    /// What the tool returned for the model to look at.
    pub images: Vec<Image>,
    pub sources: Vec<Source>,
    pub changes: Option<Changes>,
    pub ended_at: Option<Timestamp>,
    /// The run of the agent that answered.
    pub consulted: Option<RunId>,
    pub handoff: Option<Handoff>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Handoff {
    pub from: AgentId,
    pub to: AgentId,
    pub name: String,
    pub colour: Colour,
}

/// What one call did to the thread's folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Changes {
    /// The thread's folder at the time, unless it was the private one.
    pub folder: Option<String>,
    /// The first few.
    pub files: Vec<FileChange>,
    pub count: usize,
    /// Of an edit.
    pub diff: Option<Diff>,
    /// The images among the files, as they were then.
    pub pictures: Vec<Image>,
    pub undone: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    Failed,
    Declined,
    /// The run ended before the tool started.
    NotRun,
    /// The run ended while the tool was working.
    Unknown,
}

impl ToolResult {
    pub fn new(outcome: Outcome, output: impl Into<String>) -> Self {
        Self {
            outcome,
            output: output.into(),
            whole: None,
            duration_ms: 0,
            note: None,
            images: Vec::new(),
            sources: Vec::new(),
            changes: None,
            ended_at: None,
            consulted: None,
            handoff: None,
        }
    }

    /// Every image that the user is shown with it.
    pub fn pictures(&self) -> impl Iterator<Item = &Image> {
        self.images.iter().chain(self.changes.iter().flat_map(|changes| &changes.pictures))
    }

    pub fn is_error(&self) -> bool {
        self.outcome != Outcome::Succeeded
    }
}

impl ToolCall {
    /// Absent, empty and `null` arguments all mean none.
    pub fn parsed_arguments(&self) -> serde_json::Result<Value> {
        match self.arguments.trim() {
            "" | "null" => Ok(Value::Object(serde_json::Map::new())),
            text => serde_json::from_str(text),
        }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.state, CallState::Ended(_))
    }

    /// The call's result, or the one it gets if its run ends now: no service accepts a call without.
    pub fn result(&self) -> Cow<'_, ToolResult> {
        Cow::Owned(match &self.state {
            CallState::Ended(result) => return Cow::Borrowed(result),
            CallState::Dispatched { output, .. } => {
                let unknown =
                    "The run ended while this tool was working, so its outcome is unknown. It may have taken effect.";
                let so_far = if output.is_empty() { "" } else { " Its output until then:\n" };
                ToolResult::new(Outcome::Unknown, format!("{unknown}{so_far}{output}"))
            }
            CallState::Consulting { run } => ToolResult {
                consulted: Some(run.clone()),
                ..ToolResult::new(Outcome::Unknown, "The run ended before this agent had answered.")
            },
            _ => ToolResult::new(Outcome::NotRun, "The run ended before this tool started. It did nothing."),
        })
    }

    pub fn ended_mut(&mut self) -> Option<&mut ToolResult> {
        if let CallState::Ended(result) = &mut self.state { Some(result) } else { None }
    }

    pub fn consultation(&self) -> Option<&RunId> {
        match &self.state {
            CallState::Consulting { run } => Some(run),
            CallState::Ended(result) => result.consulted.as_ref(),
            _ => None,
        }
    }

    /// What the user is being asked.
    pub fn awaited(&self) -> Option<&Proposal> {
        if let CallState::AwaitingApproval(proposal) = &self.state { Some(proposal) } else { None }
    }
}
