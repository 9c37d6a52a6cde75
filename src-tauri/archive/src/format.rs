//! What a Bobbin archive holds. `docs/archive.md` describes it.

use bobbin_domain::*;
use serde::{Deserialize, Serialize};

pub const FORMAT: &str = "bobbin";
pub const VERSION: u32 = 1;

pub const MANIFEST: &str = "manifest.json";
pub const HISTORY: &str = "history.jsonl";
pub const SETUP: &str = "setup.json";
pub const BACKUP: &str = "backup.json";
pub const FILES: &str = "files/";
pub const PRIVATE: &str = "private/";

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: String,
    pub version: u32,
    #[serde(default)]
    pub threads: usize,
}

/// One line of the history. All that follows a thread belongs to it, and a message follows the one before.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Thread(Box<ThreadRecord>),
    Branch {
        after: Option<MessageId>,
        shown: i64,
        context: Option<ContextView>,
    },
    Message(Box<MessageRecord>),
    Run(Box<RunRecord>),
    /// Of the requests, in Base64.
    Piece(String),
}

#[derive(Serialize, Deserialize)]
pub struct ThreadRecord {
    #[serde(flatten)]
    pub thread: Thread,
    /// The last message of the branch on show.
    pub current: Option<MessageId>,
    /// The draft first, and then the queued messages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsent: Vec<UnsentRecord>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct UnsentRecord {
    pub text: String,
    pub attachments: Vec<Attachment>,
}

#[derive(Serialize, Deserialize)]
pub struct MessageRecord {
    #[serde(flatten)]
    pub message: Message,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub native: Option<Native>,
}

#[derive(Serialize, Deserialize)]
pub struct RunRecord {
    #[serde(flatten)]
    pub run: Run,
    pub steps: Vec<StepRecord>,
    /// Only in a backup.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<LoggedEvent>,
}

#[derive(Serialize, Deserialize)]
pub struct StepRecord {
    #[serde(flatten)]
    pub step: Step,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
}

/// Ids name folders, so one from a file has to be plain.
pub fn check_id(id: &str) -> Result<()> {
    let is_plain = (1..=128).contains(&id.len()) && id.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c));
    if is_plain { Ok(()) } else { Err(Error::invalid("One of its ids is not valid.")) }
}

impl ThreadRecord {
    /// Without what holds only on one computer, or only for the user's own eyes.
    pub fn shared(mut self) -> Self {
        (self.thread.folder, self.thread.grants, self.unsent) = (None, Vec::new(), Vec::new());
        self
    }
}

impl MessageRecord {
    /// Without the path of the folder that the user had picked.
    pub fn shared(mut self) -> Self {
        let changes = self.message.tool_calls_mut().filter_map(|call| call.ended_mut()?.changes.as_mut());
        changes.for_each(|changes| changes.folder = None);
        self
    }

    /// Nothing goes on, or waits for an approval, where the archive is opened.
    pub fn at_rest(mut message: Message) -> Self {
        if message.status == MessageStatus::InProgress {
            message.status = MessageStatus::Incomplete;
        }
        for call in message.tool_calls_mut().filter(|call| !call.has_ended()) {
            call.state = CallState::Ended(Box::new(call.result().into_owned()));
        }
        Self { native: message.native.take(), message }
    }

    pub fn into_message(self) -> Message {
        let Self { message, native } = Self::at_rest(Message { native: self.native, ..self.message });
        Message { native, ..message }
    }
}

impl RunRecord {
    /// The copies that undo needs stay behind, too.
    pub fn at_rest(mut self) -> Self {
        if self.run.status.is_live() {
            (self.run.status, self.run.incomplete_reason) =
                (RunStatus::Incomplete, Some(IncompleteReason::Interrupted));
        }
        self.run.undo = None;
        for StepRecord { step, .. } in self.steps.iter_mut().filter(|one| one.step.status == StepStatus::InProgress) {
            step.status = StepStatus::Cancelled;
        }
        self
    }
}
