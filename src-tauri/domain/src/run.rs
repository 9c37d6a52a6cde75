use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AgentId, BranchKey, Effort, RunLimits, ThreadId, Timestamp, word};
use crate::{Author, Error, ErrorCode, MessageId, ModelRef, OwnerId, Result, RunId, Spend};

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
    /// The first of the runs that answer one message side by side, else its own id.
    pub group: RunId,
    /// The outermost run, if this one is a consultation. It pauses and ends with that.
    pub consulted_by: Option<RunId>,
    /// These two change with a handoff.
    pub author: Author,
    pub model: ModelRef,
    pub overrides: Overrides,
    pub budget: Budget,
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

/// What holds for one message, in place of the thread's and the agent's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Overrides {
    pub agent: Option<AgentId>,
    pub model: Option<ModelRef>,
    pub effort: Option<Effort>,
    /// Follow the agent's own.
    pub instructions: String,
    /// Whether another agent has taken over since, for whom only the instructions hold.
    pub handed_over: bool,
}

impl Overrides {
    pub fn in_force(&self) -> Self {
        match self.handed_over {
            true => Self { instructions: self.instructions.clone(), ..Self::default() },
            false => self.clone(),
        }
    }
}

/// What a run may use. The tokens include those of the agents that it consults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Budget {
    pub turns: u32,
    pub prompt_tokens: Option<u32>,
    pub completion_tokens: Option<u32>,
}

impl Budget {
    pub fn of(limits: &RunLimits) -> Self {
        Self {
            turns: limits.max_turns,
            prompt_tokens: limits.max_prompt_tokens,
            completion_tokens: limits.max_completion_tokens,
        }
    }

    /// The fewer tokens of the two.
    pub fn within(self, other: Self) -> Self {
        let least = |one: Option<u32>, other| one.into_iter().chain(other).min();
        Self {
            prompt_tokens: least(self.prompt_tokens, other.prompt_tokens),
            completion_tokens: least(self.completion_tokens, other.completion_tokens),
            ..self
        }
    }
}

impl Run {
    pub fn queued(thread_id: ThreadId, branch: BranchKey, author: Author, model: ModelRef, owner: OwnerId) -> Self {
        let id = RunId::generate();
        Self {
            group: id.clone(),
            id,
            consulted_by: None,
            overrides: Overrides::default(),
            budget: Budget::default(),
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

    /// The run that the user started.
    pub fn outermost(&self) -> &RunId {
        self.consulted_by.as_ref().unwrap_or(&self.id)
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
