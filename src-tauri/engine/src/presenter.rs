//! Turns the engine's notices into what the window draws. Only text that is on screen is rendered.

use std::collections::HashMap;

use bobbin_domain::{Error, Event, EventKind, JobId, MessageId, ThreadId, limits, trimmed};
use bobbin_render::{Live, Patch};
use serde::Serialize;
use ts_rs::TS;

use crate::{Notice, PullStage};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Update {
    /// A delta to a followed part comes with the patches that show it.
    Run {
        event: Event,
        patches: Vec<Patch>,
    },
    /// A followed part as it stands. Later patches build on this.
    Part {
        message_id: MessageId,
        part: usize,
        html: String,
    },
    Thread {
        id: ThreadId,
    },
    Tools,
    Progress {
        job: JobId,
        done: u64,
        total: u64,
    },
    Pulling {
        job: JobId,
        stage: PullStage,
        done: u64,
        total: u64,
    },
    /// The user has called the window up from outside, for that thread or else a new one.
    Summoned {
        thread: Option<ThreadId>,
    },
    Trouble {
        failure: Error,
    },
    Everything,
}

#[derive(Default)]
struct GrowingPart {
    text: String,
    follower: Option<Live>,
}

#[derive(Default)]
pub struct Presenter {
    messages: HashMap<MessageId, HashMap<usize, GrowingPart>>,
}

impl Presenter {
    pub fn present(&mut self, notice: Notice) -> Update {
        let mut event = match notice {
            Notice::Run(event) => event,
            Notice::Thread(id) => return Update::Thread { id },
            Notice::Tools => return Update::Tools,
            Notice::Progress { job, done, total } => return Update::Progress { job, done, total },
            Notice::Pulling { job, stage, done, total } => return Update::Pulling { job, stage, done, total },
            Notice::Trouble(failure) => return Update::Trouble { failure },
            Notice::Everything => return Update::Everything,
        };
        let mut patches = Vec::new();
        match &mut event.kind {
            EventKind::MessageStarted { message_id } => _ = self.messages.insert(message_id.clone(), HashMap::new()),
            EventKind::TextDelta { message_id, part, text } | EventKind::ReasoningDelta { message_id, part, text } => {
                if let Some(growing) = self.part(message_id, *part) {
                    growing.text.push_str(text);
                    patches.extend(growing.follower.iter_mut().flat_map(|live| live.push(text)));
                }
            }
            EventKind::MessageOutput { message_id, .. } => _ = self.messages.remove(message_id),
            // Megabytes would stall the page, which reads its share from the thread.
            EventKind::ToolOutput { output: text, .. } | EventKind::ToolOutputDelta { text, .. } => {
                *text = trimmed(text, limits::OUTPUT_CHARS).into_owned();
            }
            _ => {}
        }
        Update::Run { event, patches }
    }

    /// Nothing if the message is not growing in this process.
    pub fn follow(&mut self, message_id: MessageId, part: usize) -> Option<Update> {
        let growing = self.part(&message_id, part)?;
        let live = growing.follower.insert(Live::default());
        live.push(&growing.text);
        Some(Update::Part { html: live.html(), message_id, part })
    }

    pub fn unfollow(&mut self, message_id: &MessageId, part: usize) {
        if let Some(growing) = self.part(message_id, part) {
            growing.follower = None;
        }
    }

    fn part(&mut self, message_id: &MessageId, part: usize) -> Option<&mut GrowingPart> {
        Some(self.messages.get_mut(message_id)?.entry(part).or_default())
    }
}
