//! Sending a message: at once if its thread is free, else in its turn.

use bobbin_domain::limits::{self, check_message};
use bobbin_domain::{
    Attachment, Error, ErrorCode, Holder, Message, MessageId, Overrides, ProjectId, Recipient, Result, Role, RunId,
    RunStatus, Thread, ThreadId, name_apart, title_from,
};
use bobbin_store::{Durability, Reader, ThreadChange, Unsent, Writer};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::files::check_stored;
use crate::runs::Cause;
use crate::{Draft, Engine, Host, Notice};

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct Outgoing {
    /// `None` starts a new thread.
    pub thread: Option<ThreadId>,
    /// Sticks to the thread. `None` keeps the one it has.
    pub recipient: Option<Recipient>,
    /// The folder for its tools. It sticks too.
    pub folder: Option<String>,
    /// Of a new thread, which takes its agent and its folder unless others are given.
    pub project: Option<ProjectId>,
    /// Whether a new thread is erased when it is closed.
    pub temporary: bool,
    pub overrides: Overrides,
    pub text: String,
    /// The window's are those of its draft.
    #[serde(skip)]
    pub attachments: Vec<Attachment>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Sent {
    /// Several, if the message names several agents.
    Started { thread: ThreadId, runs: Vec<RunId> },
    /// The window's engine sends it in its turn; a terminal calls [`Engine::wait_for_turn`].
    Queued { thread: ThreadId, message: MessageId },
}

/// The thread, if messages can be added to it.
pub(crate) async fn open_thread(reader: &mut Reader, id: &ThreadId) -> Result<Thread> {
    let thread = reader.thread(id).await?;
    match thread.trashed_at {
        Some(_) => Err(Error::new(ErrorCode::NotFound, "This thread is in the trash. Restore it first.")),
        None => Ok(thread),
    }
}

/// The thread, if its branches may change.
pub(crate) async fn idle_thread(reader: &mut Reader, id: &ThreadId) -> Result<Thread> {
    Some(open_thread(reader, id).await?).filter(|thread| thread.live.is_none()).ok_or_else(thread_busy)
}

pub(crate) fn thread_busy() -> Error {
    Error::new(ErrorCode::ThreadBusy, "This thread has a run that has not ended. Wait for it, or cancel it.")
}

fn no_longer_queued() -> Error {
    Error::new(ErrorCode::NotFound, "That message is no longer queued: it was sent or taken back.")
}

impl Engine {
    pub async fn send(&self, outgoing: Outgoing) -> Result<Sent> {
        let Outgoing { thread: existing, recipient, folder, project, temporary, overrides, text, mut attachments } =
            outgoing;
        if self.closing.is_cancelled() {
            return Err(Error::new(ErrorCode::WrongStatus, "Bobbin is closing, so the message was not sent."));
        }

        let mut writer = self.store.write_lazily(Durability::Disk).await?;
        if self.host == Host::Window {
            writer.save_draft(existing.as_ref(), "").await?;
            attachments = writer.take_attachments(Unsent(existing.as_ref(), None)).await?;
        }
        limits::check_length("Extra instructions", &overrides.instructions, limits::INSTRUCTIONS_CHARS)?;
        limits::check_outgoing(&text, &attachments)?;
        check_stored(&mut writer, &attachments).await?;
        let Some(id) = existing else {
            let (mut recipient, mut folder) = (recipient.unwrap_or_default(), folder);
            if let Some(project) = &project {
                let project = writer.project(project).await?;
                (recipient.agent, folder) = (recipient.agent.or(project.agent), folder.or(project.folder));
            }
            let title = title_from(&Message::with_attachments(text.clone(), attachments.clone()).searchable());
            let thread = Thread { project, ..Thread::new(title, recipient) };
            writer.create_thread(&thread, temporary.then(|| self.owner()).transpose()?.as_ref()).await?;
            let id = thread.id;
            self.move_to_folder(&mut writer, &id, folder.as_deref()).await?;
            if self.host == Host::Window && !temporary {
                self.local().untitled.insert(id.clone());
            }
            let thread = writer.thread(&id).await?;
            return Ok(Sent::Started {
                runs: self.ask(writer, thread, text, attachments, overrides).await?,
                thread: id,
            });
        };
        if let Some(recipient) = recipient {
            writer.change_thread(&id, &ThreadChange::Recipient(recipient)).await?;
        }
        if folder.is_some() {
            self.move_to_folder(&mut writer, &id, folder.as_deref()).await?;
        }
        let thread = open_thread(&mut writer, &id).await?;
        let (live, queue) = (thread.live, writer.queued_messages(&id).await?);
        if live.is_none() && queue.iter().all(|message| message.held) {
            return Ok(Sent::Started {
                runs: self.ask(writer, thread, text, attachments, overrides).await?,
                thread: id,
            });
        }
        if live == Some(RunStatus::RequiresAction) && self.host != Host::Window {
            let advice = "This thread's run is waiting for an approval. Approve, decline or cancel it first.";
            return Err(Error::new(ErrorCode::ThreadBusy, advice));
        }
        if queue.len() >= limits::QUEUED_PER_THREAD {
            let advice = format!("A thread can queue at most {} messages. Wait for it.", limits::QUEUED_PER_THREAD);
            return Err(Error::new(ErrorCode::ThreadBusy, advice));
        }
        let message = writer.enqueue(&id, Some(&self.owner()?), &text, &overrides).await?;
        writer.add_attachments(Unsent(Some(&id), Some(&message)), &attachments).await?;
        writer.commit().await?;
        self.notify(Notice::Thread(id.clone()));
        if self.host == Host::Window {
            self.send_in_turn(&id, &message, false);
        }
        Ok(Sent::Queued { thread: id, message })
    }

    /// Adds a message of the user's without starting a run.
    pub async fn add_message(&self, thread: &ThreadId, text: &str) -> Result<MessageId> {
        check_message(text)?;
        let mut writer = self.write().await?;
        let branch = idle_thread(&mut writer, thread).await?.branch;
        let message = Message::new(Role::User, text);
        writer.append_message(branch, &message).await?;
        writer.commit().await?;
        Ok(message.id)
    }

    /// Sends a queued message when its turn comes, however the run before it ended.
    pub async fn wait_for_turn(&self, thread: &ThreadId, message: &MessageId) -> Result<Vec<RunId>> {
        self.take_turn(thread, message, true).await
    }

    /// Sends the messages that are held, in order.
    pub async fn release_queue(&self, thread: &ThreadId) -> Result<()> {
        let mut writer = self.write().await?;
        let queue = writer.queued_messages(thread).await?;
        writer.pass_queue(thread, None, Some(&self.owner()?)).await?;
        writer.commit().await?;
        for (place, message) in queue.iter().filter(|message| message.held).enumerate() {
            self.send_in_turn(thread, &message.id, place == 0);
        }
        self.notify(Notice::Thread(thread.clone()));
        Ok(())
    }

    pub async fn edit_queued(&self, thread: &ThreadId, message: &MessageId, text: &str) -> Result<()> {
        check_message(text)?;
        let mut writer = self.write().await?;
        if !writer.edit_queued(message, text).await? {
            return Err(no_longer_queued());
        }
        writer.commit().await?;
        self.notify(Notice::Thread(thread.clone()));
        Ok(())
    }

    /// Moves a queued message to the end of the thread's draft, and returns that.
    pub async fn take_back(&self, thread: &ThreadId, message: &MessageId) -> Result<Draft> {
        let mut writer = self.write().await?;
        let text = writer.dequeue(message).await?.ok_or_else(no_longer_queued)?;
        let draft = match writer.draft(Some(thread)).await? {
            draft if draft.trim().is_empty() => text,
            draft => format!("{draft}\n\n{text}"),
        };
        writer.save_draft(Some(thread), &draft).await?;
        let attachments = writer.take_attachments(Unsent(Some(thread), Some(message))).await?;
        writer.add_attachments(Unsent(Some(thread), None), &attachments).await?;
        let draft = Draft::read(&mut writer, Some(thread)).await?;
        writer.commit().await?;
        self.notify(Notice::Thread(thread.clone()));
        Ok(draft)
    }

    pub(crate) async fn ask(
        &self,
        mut writer: Writer,
        thread: Thread,
        text: String,
        mut attachments: Vec<Attachment>,
        overrides: Overrides,
    ) -> Result<Vec<RunId>> {
        let id = &thread.id;
        if !attachments.is_empty() {
            let earlier = writer.documents(&[Holder::Thread(id.clone())]).await?;
            let mut taken = self.in_the_way_of(attachments.clone(), id).await?;
            taken.extend(earlier.into_iter().map(|document| document.attachment));
            name_apart(&mut attachments, taken);
        }
        let message = Message::with_attachments(text, attachments);
        writer.append_message(thread.branch, &message).await?;
        writer.hold_files(id, &message).await?;
        if thread.archived {
            writer.change_thread(id, &ThreadChange::Archived(false)).await?;
        }
        self.start_runs(writer, thread, Cause::Question(&message), overrides).await
    }

    fn send_in_turn(&self, thread: &ThreadId, message: &MessageId, insist: bool) {
        let (engine, thread, message) = (self.clone(), thread.clone(), message.clone());
        self.in_background(async move {
            match engine.take_turn(&thread, &message, insist).await {
                Err(error) if error != no_longer_queued() => engine.hold_queue(engine.write().await?, &thread).await,
                _ => Ok(()),
            }
        });
    }

    async fn take_turn(&self, thread: &ThreadId, message: &MessageId, insist: bool) -> Result<Vec<RunId>> {
        let mut changes = self.changes.subscribe();
        loop {
            let mut writer = self.write().await?;
            let queue = writer.queued_messages(thread).await?.into_iter().filter(|queued| !queued.held);
            let (place, queued) =
                queue.enumerate().find(|(_, queued)| queued.id == *message).ok_or_else(no_longer_queued)?;
            let last = writer.last_run(thread).await?.map(|run| run.status);
            if place == 0 && !last.is_some_and(RunStatus::is_live) {
                // It was written as a follow-up to an answer that never came.
                if !insist && last != Some(RunStatus::Completed) {
                    self.hold_queue(writer, thread).await?;
                    return Err(no_longer_queued());
                }
                let text = writer.dequeue(message).await?.ok_or_else(no_longer_queued)?;
                let attachments = writer.take_attachments(Unsent(Some(thread), Some(message))).await?;
                let thread = open_thread(&mut writer, thread).await?;
                return self.ask(writer, thread, text, attachments, queued.overrides).await;
            }
            drop(writer);
            let _the_engine_holds_the_sender = changes.changed().await;
        }
    }

    async fn hold_queue(&self, mut writer: Writer, thread: &ThreadId) -> Result<()> {
        writer.pass_queue(thread, Some(&self.owner()?), None).await?;
        writer.commit().await?;
        self.notify(Notice::Thread(thread.clone()));
        Ok(())
    }
}
