//! A thread as the window shows it: a stretch at a time, with its Markdown rendered.

use std::ops::Range;

use bobbin_domain::{Author, ContextView, Error, ErrorCode, EventKind, Image, Message, MessageId, MessageStatus, Part};
use bobbin_domain::{BranchKey, Fork, Grant, OpenQuestion, data_url};
use bobbin_domain::{QueuedMessage, Result, Role, Run, RunId, Spend, Thread, ThreadId, Timestamp, UndoState};
use bobbin_render::Preview;
use bobbin_store::{Detail, Reader};
use serde::Serialize;
use ts_rs::TS;

use crate::shown_call::ShownCall;
use crate::{Engine, RunReport};

/// About a screenful. The page asks for more once it has painted these.
const NEWEST_MESSAGES: u32 = 10;
const MOST_MESSAGES: u32 = 200;

/// All that the window needs to show a thread's end, from one instant.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Snapshot {
    pub thread: Thread,
    /// How many messages the current branch has.
    pub length: u32,
    /// Differs for each branch, so that the window knows when its messages are of another.
    pub branch: i64,
    pub newest: Page,
    pub last_run: Option<Run>,
    /// The event that says what the live run is waiting for.
    pub delay: Option<EventKind>,
    pub queue: Vec<QueuedMessage>,
    pub context: Option<ContextView>,
    pub grants: Vec<ShownGrant>,
    pub questions: Vec<OpenQuestion>,
    /// The runs whose answers stand side by side, and the depth at which they begin.
    pub comparing: Option<(Vec<RunId>, u32)>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ShownGrant {
    pub key: String,
    pub label: String,
    pub grant: Grant,
}

impl From<Grant> for ShownGrant {
    fn from(grant: Grant) -> Self {
        Self { key: grant.key(), label: grant.label(), grant }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Page {
    pub messages: Vec<ShownMessage>,
    /// Where the next message would stand, which may still be to come.
    pub fork_after: Option<Fork>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunPage {
    pub run: Run,
    pub messages: Vec<ShownMessage>,
    pub delay: Option<EventKind>,
    pub shortfall: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ShownMessage {
    pub id: MessageId,
    pub depth: u32,
    pub role: Role,
    pub status: MessageStatus,
    pub parts: Vec<ShownPart>,
    pub author: Option<Author>,
    pub run_id: Option<RunId>,
    pub spend: Option<Spend>,
    pub reasoning_ms: Option<u32>,
    pub created_at: Timestamp,
    /// The last run that ended here short of an answer.
    pub shortfall: Option<Shortfall>,
    /// The run that ended here, if it changed files.
    pub undo: Option<(RunId, UndoState)>,
    /// If the thread goes on in other ways here too.
    pub fork: Option<Fork>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Shortfall {
    pub run_id: RunId,
    pub sentence: String,
    pub error: Option<Error>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ShownPart {
    /// Unless `complete`, some code lacks its colours, which [`Engine::part_html`] has.
    Markdown {
        html: String,
        complete: bool,
    },
    Thought {
        html: String,
        complete: bool,
    },
    Call(Box<ShownCall>),
    #[serde(untagged)]
    Plain(Part),
}

fn show(message: Message, short_runs: &[Run], changing_runs: &[Run], fork: Option<Fork>) -> ShownMessage {
    let Message { id, depth, role, status, parts, author, run_id, spend, reasoning_ms, created_at, .. } = message;
    let show_part = |part| match part {
        Part::Text { text } if role == Role::Assistant => {
            let Preview { html, complete } = bobbin_render::preview(&text);
            ShownPart::Markdown { html, complete }
        }
        Part::Reasoning { text } => {
            let Preview { html, complete } = bobbin_render::preview(&text);
            ShownPart::Thought { html, complete }
        }
        Part::ToolCall(call) => ShownPart::Call(Box::new(call.into())),
        Part::Sources { mut sources } => {
            sources.retain(|source| bobbin_render::safe_link(&source.url));
            ShownPart::Plain(Part::Sources { sources })
        }
        part => ShownPart::Plain(part),
    };
    let shortfall = short_runs.iter().rfind(|run| run.anchor.as_ref() == Some(&id)).and_then(|run| {
        Some(Shortfall { run_id: run.id.clone(), sentence: run.shortfall()?.into(), error: run.error.clone() })
    });
    let ended_here = changing_runs.iter().rfind(|run| run.anchor.as_ref() == Some(&id));
    let undo = ended_here.and_then(|run| Some((run.id.clone(), run.undo?)));
    let parts = parts.into_iter().map(show_part).collect();
    ShownMessage {
        id,
        depth,
        role,
        status,
        parts,
        author,
        run_id,
        spend,
        reasoning_ms,
        created_at,
        shortfall,
        undo,
        fork,
    }
}

async fn page(mut reader: Reader, branch: BranchKey, depths: Range<u32>) -> Result<Page> {
    let depths = depths.start.max(depths.end.saturating_sub(MOST_MESSAGES))..depths.end;
    let with_next = depths.start..depths.end.saturating_add(1);
    let (forks, messages) =
        (reader.forks(branch, with_next.clone()).await?, reader.messages(branch, with_next, Detail::Neutral).await?);
    let mut short_runs = reader.runs_of_note(&messages.iter().map(|message| &message.id).collect::<Vec<_>>()).await?;
    drop(reader);
    let changing_runs: Vec<_> = short_runs.iter().filter(|run| run.undo.is_some()).cloned().collect();
    // What was continued or tried again needs no notice any more; the next message tells.
    let answered = |run: &Run| {
        let mut after = messages.iter().skip_while(|message| Some(&message.id) != run.anchor.as_ref()).skip(1);
        after.next().is_some_and(|next| next.role == Role::Assistant)
    };
    short_runs.retain(|run| run.shortfall().is_some() && !answered(run));
    render(move || {
        let wanted = messages.into_iter().filter(|message| message.depth < depths.end);
        let fork_at = |depth| forks.iter().copied().find(|fork| fork.depth == depth);
        let shown = |message: Message| {
            let fork = fork_at(message.depth);
            show(message, &short_runs, &changing_runs, fork)
        };
        Page { messages: wanted.map(shown).collect(), fork_after: fork_at(depths.end) }
    })
    .await
}

/// Off the threads that carry the streams.
async fn render<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let advice = "A message in this thread cannot be shown. Export the thread to read it.";
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::new(ErrorCode::Internal, advice).with_detail(error))
}

impl Engine {
    /// With the messages from depth `from` on, or else the newest few.
    pub async fn snapshot(&self, id: &ThreadId, from: Option<u32>) -> Result<Snapshot> {
        let mut reader = self.store.read().await?;
        let thread = reader.thread(id).await?;
        let length = reader.length(thread.branch).await?;
        let last_run = reader.last_run(id).await?;
        let delay = last_run.as_ref().and_then(|run| self.local().runs.get(&run.id)?.delay.clone());
        let (queue, context) = (reader.queued_messages(id).await?, reader.context_view(thread.branch).await?);
        let comparing = match &thread.comparing {
            Some(first) => {
                let group = reader.group(first).await?;
                let depth = reader.first_depth(group.last().map_or(thread.branch, |last| last.branch)).await?;
                Some((group.into_iter().map(|run| run.id).collect(), depth))
            }
            None => None,
        };
        let newest =
            page(reader, thread.branch, from.unwrap_or(length.saturating_sub(NEWEST_MESSAGES))..length).await?;
        let grants = thread.grants.iter().cloned().map(ShownGrant::from).collect();
        Ok(Snapshot {
            branch: thread.branch.0,
            comparing,
            thread,
            length,
            newest,
            last_run,
            delay,
            queue,
            context,
            grants,
            questions: self.open_questions(id),
        })
    }

    pub async fn page(&self, id: &ThreadId, depths: Range<u32>) -> Result<Page> {
        let mut reader = self.store.read().await?;
        let branch = reader.thread(id).await?.branch;
        page(reader, branch, depths).await
    }

    /// A run by itself, as a consultation or one of several answers is shown.
    pub async fn run_page(&self, id: &RunId) -> Result<RunPage> {
        let RunReport { run, messages, .. } = self.run_report(id).await?;
        let (delay, shortfall) =
            (self.local().runs.get(id).and_then(|active| active.delay.clone()), run.shortfall().map(String::from));
        render(move || RunPage {
            run,
            delay,
            shortfall,
            messages: messages.into_iter().map(|message| show(message, &[], &[], None)).collect(),
        })
        .await
    }

    pub async fn part_html(&self, id: &MessageId, part: usize) -> Result<String> {
        let markdown = self.part_text(id, part).await?;
        render(move || bobbin_render::html(&markdown)).await
    }

    /// The image as a `data:` URL: the window loads nothing by itself.
    pub async fn image_url(&self, image: &Image) -> Result<String> {
        let bytes = self.store.read().await?.picture(&image.file).await?;
        // What was scaled for models has a type of its own.
        let found = Some(bobbin_documents::media_type("", &bytes)).filter(|found| found.starts_with("image/"));
        Ok(data_url(found.unwrap_or(&image.media_type), &bytes))
    }

    pub(crate) async fn part_text(&self, id: &MessageId, part: usize) -> Result<String> {
        match self.store.read().await?.message(id).await?.parts.into_iter().nth(part) {
            Some(Part::Text { text } | Part::Reasoning { text }) => Ok(text),
            _ => Err(Error::new(ErrorCode::NotFound, "That text is not in the message.")),
        }
    }
}
