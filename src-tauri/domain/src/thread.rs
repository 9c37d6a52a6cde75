use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{AgentId, Grant, MessageId, ModelRef, Overrides, ProjectId, RunId, RunStatus, Spend, ThreadId, Timestamp};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Thread {
    pub id: ThreadId,
    pub title: String,
    #[serde(flatten)]
    pub recipient: Recipient,
    /// The folder that the user picked for its tools. Otherwise they get a private one.
    pub folder: Option<String>,
    pub grants: Vec<Grant>,
    pub project: Option<ProjectId>,
    pub pinned: bool,
    pub archived: bool,
    /// It is in no list, search or export, and is erased when it is closed.
    pub temporary: bool,
    pub unread: bool,
    /// The status of its live run, if it has one.
    pub live: Option<RunStatus>,
    pub spend: Spend,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub trashed_at: Option<Timestamp>,
    /// The group of runs whose answers stand side by side, until the user picks one.
    #[serde(skip)]
    pub comparing: Option<RunId>,
    /// The branch on show.
    #[serde(skip)]
    pub branch: BranchKey,
}

/// One way through a thread, from its first message to a last. It means something only in this database.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BranchKey(pub i64);

/// A place where a thread goes on in several ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Fork {
    pub depth: u32,
    /// The one on show, counted from 0, oldest first.
    pub index: usize,
    pub count: usize,
}

/// Who answers a thread's next message.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Recipient {
    /// `None`, like an agent that was deleted, means the default agent.
    pub agent: Option<AgentId>,
    /// Overrides the agent's model.
    pub model: Option<ModelRef>,
}

impl Thread {
    pub fn new(title: String, recipient: Recipient) -> Self {
        let now = Timestamp::now();
        Self {
            id: ThreadId::generate(),
            title,
            recipient,
            folder: None,
            grants: Vec::new(),
            project: None,
            pinned: false,
            archived: false,
            temporary: false,
            unread: false,
            live: None,
            spend: Spend::default(),
            created_at: now,
            updated_at: now,
            trashed_at: None,
            comparing: None,
            branch: BranchKey::default(),
        }
    }
}

impl Recipient {
    /// Another agent brings its own model.
    pub fn with_agent(self, agent: AgentId) -> Self {
        if self.agent.as_ref() == Some(&agent) { self } else { Self { agent: Some(agent), model: None } }
    }
}

/// A message that was sent while its thread had a live run.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct QueuedMessage {
    pub id: MessageId,
    pub text: String,
    /// It waits for the user, because the run before it did not complete.
    pub held: bool,
    #[serde(skip)]
    pub overrides: Overrides,
}

/// What the model was last sent of a branch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ContextView {
    /// The depth from which it got every message.
    pub start: u32,
    /// Whether it also got the thread's first message.
    pub keeps_opening: bool,
    /// Stands for the messages before `start`.
    pub summary: Option<String>,
    /// The window that the prompt was fitted to, if the model's is known.
    pub window: Option<u32>,
    /// Tokens in the prompt and the answer.
    pub used: u32,
    /// The service's token count over Bobbin's estimate.
    pub scale: f64,
    /// Names the model and settings that `start` and `scale` hold for.
    pub fitted_for: String,
}

/// A list of threads, newest first.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Shelf {
    /// Everything outside the trash.
    All,
    /// These two leave the archived out.
    Pinned,
    Unpinned,
    Archived,
    Project(ProjectId),
    Trash,
}

/// Where a page of threads ended.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
pub struct ThreadCursor {
    pub updated_at: Timestamp,
    pub id: ThreadId,
}
