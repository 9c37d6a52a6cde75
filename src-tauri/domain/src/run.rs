use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Author, Error, ErrorCode, MessageId, ModelRef, OwnerId, Result, RevisionId, RunId, Spend, StepId};
use crate::{BranchKey, ThreadId, Timestamp, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    Queued,
    InProgress,
    RequiresAction,
    Cancelling,
    Completed,
    Incomplete,
    Failed,
    Cancelled,
    Expired,
}

impl RunStatus {
    pub fn is_live(self) -> bool {
        matches!(self, Self::Queued | Self::InProgress | Self::RequiresAction | Self::Cancelling)
    }

    /// Whether a process is working on the run.
    pub fn has_owner(self) -> bool {
        self.is_live() && self != Self::RequiresAction
    }

    pub fn may_become(self, next: Self) -> bool {
        use RunStatus::*;
        matches!(
            (self, next),
            (Queued, InProgress | Cancelling | Incomplete)
                | (InProgress, RequiresAction | Completed | Incomplete | Failed | Cancelling)
                | (RequiresAction, Queued | Expired | Cancelling)
                // An answer that was whole before the stop took effect is not called cancelled.
                | (Cancelling, Cancelled | Completed)
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum IncompleteReason {
    /// Its process ended.
    Interrupted,
    MaxTurns,
    /// One answer reached the model's or the agent's output limit.
    MaxTokens,
    MaxPromptTokens,
    MaxCompletionTokens,
    ContentFilter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum UndoState {
    Possible,
    Done,
}

impl IncompleteReason {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Interrupted => "Bobbin closed before this answer was finished.",
            Self::MaxTurns => "The agent reached its limit of turns.",
            Self::MaxTokens => "The answer reached its length limit.",
            Self::MaxPromptTokens => "The run used up its budget of prompt tokens.",
            Self::MaxCompletionTokens => "The run used up its budget of completion tokens.",
            Self::ContentFilter => "The service's content filter stopped this answer.",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Run {
    pub id: RunId,
    pub thread_id: ThreadId,
    pub status: RunStatus,
    /// The ended run that this one continues or retries.
    pub resumes: Option<RunId>,
    pub author: Author,
    pub model: ModelRef,
    pub spend: Spend,
    pub error: Option<Error>,
    pub incomplete_reason: Option<IncompleteReason>,
    /// Model calls that were answered.
    pub turns: u32,
    /// `None` unless it has changed files.
    pub undo: Option<UndoState>,
    /// The newest message of the thread when the run last changed status.
    pub anchor: Option<MessageId>,
    /// Every status that it has had, the present one last.
    pub history: Vec<StatusChange>,
    /// The sequence number of its last event, from which another process goes on.
    #[serde(skip)]
    pub seq: u64,
    #[serde(skip)]
    pub owner: Option<OwnerId>,
    /// Where it writes while it is live.
    #[serde(skip)]
    pub branch: BranchKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct StatusChange {
    pub status: RunStatus,
    pub at: Timestamp,
}

impl Run {
    pub fn queued(thread_id: ThreadId, branch: BranchKey, author: Author, model: ModelRef, owner: OwnerId) -> Self {
        Self {
            id: RunId::generate(),
            thread_id,
            status: RunStatus::Queued,
            resumes: None,
            author,
            model,
            spend: Spend::default(),
            error: None,
            incomplete_reason: None,
            turns: 0,
            undo: None,
            anchor: None,
            history: vec![StatusChange { status: RunStatus::Queued, at: Timestamp::now() }],
            seq: 0,
            owner: Some(owner),
            branch,
        }
    }

    pub fn changed_at(&self) -> Timestamp {
        self.history.last().map(|change| change.at).unwrap_or_default()
    }

    /// The only way in which a status changes.
    pub fn advance(&mut self, next: RunStatus) -> Result<()> {
        if !self.status.may_become(next) {
            let advice = format!("The run is {}, so it cannot become {}.", word(&self.status), word(&next));
            return Err(Error::new(ErrorCode::WrongStatus, advice));
        }
        self.status = next;
        self.history.push(StatusChange { status: next, at: Timestamp::now() });
        if !next.has_owner() {
            self.owner = None;
        }
        Ok(())
    }

    /// Why it ended short of an answer, if it did.
    pub fn shortfall(&self) -> Option<&str> {
        match self.status {
            RunStatus::Incomplete => self.incomplete_reason.map(IncompleteReason::sentence),
            RunStatus::Failed => self.error.as_ref().map(|error| error.advice.as_str()),
            RunStatus::Cancelled => Some("You stopped this answer."),
            RunStatus::Expired => Some("The request for approval went unanswered for 7 days."),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// One attempt at a model call.
    MessageCreation,
    ToolCalls,
    /// A model call that summarises what no longer fits.
    Summary,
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
    pub revision: RevisionId,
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
            revision: run.author.revision.clone(),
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

#[cfg(test)]
mod tests {
    use super::RunStatus::{self, *};

    const ALL: [RunStatus; 9] =
        [Queued, InProgress, RequiresAction, Cancelling, Completed, Incomplete, Failed, Cancelled, Expired];

    #[test]
    fn exactly_the_terminal_statuses_are_final() {
        for status in ALL {
            assert_eq!(ALL.iter().any(|next| status.may_become(*next)), status.is_live(), "{status:?}");
        }
    }

    #[test]
    fn a_stop_and_an_approval_each_have_one_way_through() {
        let before = |next| ALL.into_iter().filter(|status| status.may_become(next)).collect::<Vec<_>>();
        assert_eq!(before(Cancelled), [Cancelling]);
        assert_eq!(before(InProgress), [Queued]);
        assert_eq!(before(Queued), [RequiresAction]);
        assert_eq!(before(Expired), [RequiresAction]);
    }
}
