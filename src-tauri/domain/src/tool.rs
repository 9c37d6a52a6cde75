use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::Timestamp;

/// A tool as a model is told of it.
#[derive(Clone, Debug, PartialEq)]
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
    AwaitingApproval,
    Approved,
    /// Recorded before the tool starts, so that a crash can never make it run twice.
    Dispatched {
        at: Timestamp,
    },
    Ended(ToolResult),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolResult {
    pub outcome: Outcome,
    pub output: String,
    pub duration_ms: u64,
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
        Self { outcome, output: output.into(), duration_ms: 0 }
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
    pub fn result(&self) -> ToolResult {
        match &self.state {
            CallState::Ended(result) => result.clone(),
            CallState::Dispatched { .. } => ToolResult::new(
                Outcome::Unknown,
                "The run ended while this tool was working, so its outcome is unknown. It may have taken effect.",
            ),
            _ => ToolResult::new(Outcome::NotRun, "The run ended before this tool started. It did nothing."),
        }
    }
}
