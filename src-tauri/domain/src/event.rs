use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::{Error, IncompleteReason, MessageId, MessageStatus, RunId, RunStatus, ThreadId, Timestamp, Usage};
use crate::{FileChange, GuardAction, LoggedEvent, Mark, OpenQuestion, Proposal, Stage, word};

/// Something that happened in a run, told after it was saved.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Event {
    #[serde(flatten)]
    pub kind: EventKind,
    pub thread_id: ThreadId,
    pub run_id: RunId,
    /// Counts a run's events from 1, without gaps.
    pub seq: u64,
    /// The outermost run, if this one is a consultation.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub consulted_by: Option<RunId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum EventKind {
    RunStatus {
        status: RunStatus,
        usage: Option<Usage>,
        /// In US dollars; `None` unless every call's price is known.
        cost: Option<f64>,
        error: Option<Error>,
        incomplete_reason: Option<IncompleteReason>,
    },
    AgentUpdated {
        agent: String,
    },
    MessageStarted {
        message_id: MessageId,
    },
    /// `part` is the index of the part that the text belongs to.
    TextDelta {
        message_id: MessageId,
        part: usize,
        text: String,
    },
    ReasoningDelta {
        message_id: MessageId,
        part: usize,
        text: String,
    },
    Citation {
        message_id: MessageId,
        url: String,
        title: String,
    },
    Image {
        message_id: MessageId,
        file: String,
        media_type: String,
    },
    MessageOutput {
        message_id: MessageId,
        status: MessageStatus,
        text: String,
    },
    /// `hosted` marks a tool of the service's own, which ends with `hosted_tool_ended`.
    ToolCallStarted {
        call_id: String,
        name: String,
        hosted: bool,
    },
    HostedToolEnded {
        call_id: String,
        summary: String,
    },
    /// `arguments` is null when what the model wrote, `raw_arguments`, is not JSON.
    ToolCall {
        call_id: String,
        name: String,
        arguments: Value,
        raw_arguments: Option<String>,
    },
    ApprovalRequired {
        call_id: String,
        name: String,
        arguments: Value,
        proposal: Box<Proposal>,
    },
    /// A command's output or a server's progress, while the tool works.
    ToolOutputDelta {
        call_id: String,
        text: String,
    },
    /// `output` is the whole, even where the model gets less.
    ToolOutput {
        call_id: String,
        output: String,
        is_error: bool,
        changes: Vec<FileChange>,
    },
    Question(Box<OpenQuestion>),
    /// Some of the agent's tools are missing, and the run goes on without them.
    ToolsUnavailable {
        error: Error,
    },
    /// The model was not sent the images of the user's message.
    ImagesUnseen {
        error: Error,
    },
    Guardrail {
        rule: String,
        stage: Stage,
        action: GuardAction,
    },
    /// A model call failed, and is made again at `at`.
    Retrying {
        attempt: u32,
        retries: u32,
        at: Timestamp,
        error: Error,
    },
    /// The thread no longer fits, and the model is being asked for a summary.
    Summarising,
    /// The month's cost, in US dollars, has passed the amount that the user set.
    BudgetWarning {
        spent: f64,
        budget: f64,
    },
    RawResponse {
        data: Value,
    },
}

impl From<&Mark> for EventKind {
    fn from(mark: &Mark) -> Self {
        Self::Guardrail { rule: mark.rule.name(), stage: mark.stage, action: mark.rule.action }
    }
}

impl EventKind {
    /// Adds it to a run's log, where deltas in a row share one entry.
    pub fn log(&self, seq: u64, log: &mut Vec<LoggedEvent>) {
        let (kind, about, message_id) = match self {
            Self::RunStatus { status, .. } => ("run_status", word(status), None),
            Self::AgentUpdated { agent } => ("agent_updated", agent.clone(), None),
            Self::MessageStarted { message_id } => ("message_started", String::new(), Some(message_id)),
            Self::TextDelta { .. } => ("text_delta", String::new(), None),
            Self::ReasoningDelta { .. } => ("reasoning_delta", String::new(), None),
            Self::Citation { .. } => ("citation", String::new(), None),
            Self::Image { media_type, .. } => ("image", media_type.clone(), None),
            Self::MessageOutput { message_id, status, .. } => ("message_output", word(status), Some(message_id)),
            Self::ToolCallStarted { call_id, .. } => ("tool_call_started", call_id.clone(), None),
            Self::HostedToolEnded { call_id, .. } => ("hosted_tool_ended", call_id.clone(), None),
            Self::ToolCall { call_id, .. } => ("tool_call", call_id.clone(), None),
            Self::ApprovalRequired { call_id, .. } => ("approval_required", call_id.clone(), None),
            Self::ToolOutputDelta { call_id, .. } => ("tool_output_delta", call_id.clone(), None),
            Self::ToolOutput { call_id, .. } => ("tool_output", call_id.clone(), None),
            Self::Question(question) => ("question", question.call_id.clone(), None),
            Self::ToolsUnavailable { error } => ("tools_unavailable", error.advice.clone(), None),
            Self::ImagesUnseen { error } => ("images_unseen", error.advice.clone(), None),
            Self::Guardrail { rule, .. } => ("guardrail", rule.clone(), None),
            Self::Retrying { error, .. } => ("retrying", word(&error.code), None),
            Self::Summarising => ("summarising", String::new(), None),
            Self::BudgetWarning { .. } => ("budget_warning", String::new(), None),
            Self::RawResponse { .. } => return,
        };
        match log.last_mut().filter(|last| last.kind == kind && last.about == about && kind.ends_with("_delta")) {
            Some(last) => last.count += 1,
            None => log.push(LoggedEvent {
                seq,
                at: Timestamp::now(),
                kind: kind.into(),
                count: 1,
                about,
                message_id: message_id.cloned(),
            }),
        }
    }
}
