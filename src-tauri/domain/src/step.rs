//! What a run did, in order.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Author, Error, MessageId, Run, Spend, StepId, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// One attempt at a model call.
    MessageCreation,
    ToolCalls,
    /// A model call that summarises what no longer fits.
    Summary,
    /// A question of a guardrail's, put to a model.
    Guardrail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    InProgress,
    Completed,
    Failed,
    Cancelled,
    Expired,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    pub id: StepId,
    pub kind: StepKind,
    pub status: StepStatus,
    pub author: Author,
    pub prompt: Option<PromptShares>,
    pub message_id: Option<MessageId>,
    pub spend: Option<Spend>,
    pub error: Option<Error>,
    pub started_at: Timestamp,
    pub first_token_at: Option<Timestamp>,
    pub ended_at: Option<Timestamp>,
}

impl Step {
    pub fn begin(kind: StepKind, run: &Run) -> Self {
        Self {
            id: StepId::generate(),
            kind,
            status: StepStatus::InProgress,
            author: run.author.clone(),
            prompt: None,
            message_id: None,
            spend: None,
            error: None,
            started_at: Timestamp::now(),
            first_token_at: None,
            ended_at: None,
        }
    }

    pub fn end(&mut self, status: StepStatus) {
        self.status = status;
        self.ended_at = Some(Timestamp::now());
    }
}

/// What a prompt was made of, in estimated tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct PromptShares {
    pub instructions: u64,
    pub tools: u64,
    pub tool_count: usize,
    pub messages: u64,
    pub message_count: usize,
    /// How many earlier messages did not fit.
    pub left_out: u32,
    pub has_summary: bool,
}

/// An event as it is kept: with what it refers to, and none of the text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LoggedEvent {
    pub seq: u64,
    pub at: Timestamp,
    /// The event's type.
    pub kind: String,
    /// How many deltas in a row it stands for.
    pub count: u32,
    /// A status, a name or a call's id.
    pub about: String,
    pub message_id: Option<MessageId>,
}
