//! Going on from an earlier point of a thread. What was there stays, as another branch.

use bobbin_domain::limits::{self, NAME_CHARS};
use bobbin_domain::{Author, BranchKey, Error, ErrorCode, Message, MessageId, Recipient, Result, Role, RunId, Thread};
use bobbin_domain::{Overrides, ThreadId, ToolCall, title_from};
use bobbin_folder::Folder;
use bobbin_store::{Detail, Durability, Place, Reader, Stem, ThreadChange};
use serde::Serialize;
use ts_rs::TS;

use crate::blocking::off_thread;
use crate::queue::idle_thread;
use crate::runs::Cause;
use crate::{Engine, Notice};

/// Where a message is on show.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Spot {
    pub thread: ThreadId,
    pub depth: u32,
}

async fn place_of(reader: &mut Reader, id: &MessageId) -> Result<Place> {
    let advice = "This message is part of a consultation. Use the one that consulted.";
    Some(reader.place(id).await?).filter(|place| !place.is_hidden).ok_or_else(|| Error::invalid(advice))
}

/// The user's message at that depth, or their last before it.
async fn question_at(reader: &mut Reader, branch: BranchKey, depth: u32) -> Result<Message> {
    for depth in (0..=depth).rev() {
        let message = reader.messages(branch, depth..depth + 1, Detail::Neutral).await?.pop();
        if let Some(question) = message.filter(|message| message.role == Role::User && message.counts()) {
            return Ok(question);
        }
    }
    Err(Error::invalid("No message of yours comes before this one, so there is nothing to answer."))
}

impl Engine {
    /// The user's message is answered anew, with its attachments. An edited answer starts no run.
    pub async fn edit_message(&self, id: &MessageId, text: String) -> Result<Vec<RunId>> {
        let mut writer = self.write().await?;
        let (place, before) = (place_of(&mut writer, id).await?, writer.message(id).await?);
        let attachments: Vec<_> = before.attachments().cloned().collect();
        limits::check_outgoing(&text, &attachments)?;
        let thread = idle_thread(&mut writer, &place.thread).await?;
        let branch = writer.fork(place.segment, place.depth).await?;
        writer.show_branch(branch).await?;
        if before.role == Role::User {
            return self.ask(writer, Thread { branch, ..thread }, text, attachments, Overrides::default()).await;
        }
        let author = before.author.map(|author| Author { model: "edited by you".into(), ..author });
        writer.append_message(branch, &Message { author, ..Message::new(Role::Assistant, text) }).await?;
        writer.commit().await?;
        self.notify(Notice::Thread(place.thread));
        Ok(Vec::new())
    }

    /// Answers again the question that this message is, or answers. Another recipient sticks to the thread.
    pub async fn regenerate(&self, id: &MessageId, recipient: Option<Recipient>) -> Result<Vec<RunId>> {
        let mut writer = self.write().await?;
        let place = place_of(&mut writer, id).await?;
        let mut thread = idle_thread(&mut writer, &place.thread).await?;
        let question = question_at(&mut writer, place.segment, place.depth).await?;
        let mut overrides = match writer.message(id).await?.run_id {
            Some(run) => writer.run(&run).await.map(|run| run.overrides.in_force()).unwrap_or_default(),
            None => Overrides::default(),
        };
        thread.branch = writer.fork(place.segment, question.depth + 1).await?;
        writer.show_branch(thread.branch).await?;
        if let Some(recipient) = recipient {
            writer.change_thread(&thread.id, &ThreadChange::Recipient(recipient.clone())).await?;
            (overrides.agent, overrides.model) = (recipient.agent.clone(), None);
            thread.recipient = recipient;
        }
        self.start_runs(writer, thread, Cause::Question(&question), overrides).await
    }

    /// Takes the way with that index at the fork at that depth.
    pub async fn take_way(&self, id: &ThreadId, depth: u32, index: usize) -> Result<()> {
        let mut writer = self.store.write(Durability::Process).await?;
        let thread = idle_thread(&mut writer, id).await?;
        let way = writer.way(thread.branch, depth, index).await?;
        let way = way.ok_or_else(|| Error::new(ErrorCode::NotFound, "The thread has no such branch."))?;
        let branch = writer.latest_through(way, depth).await?;
        writer.show_branch(branch).await?;
        writer.commit().await.map(|()| self.notify(Notice::Thread(thread.id)))
    }

    /// Puts a branch with this message on show, unless one is.
    pub async fn reveal(&self, id: &MessageId) -> Result<Spot> {
        let mut reader = self.store.read().await?;
        let place = place_of(&mut reader, id).await?;
        let shown = reader.thread(&place.thread).await?.branch;
        if reader.segment_at(shown, place.depth).await? != Some(place.segment) {
            drop(reader);
            let mut writer = self.store.write(Durability::Process).await?;
            idle_thread(&mut writer, &place.thread).await?;
            let branch = writer.latest_through(place.segment, place.depth).await?;
            writer.show_branch(branch).await?;
            writer.commit().await?;
            self.notify(Notice::Thread(place.thread.clone()));
        }
        Ok(Spot { thread: place.thread, depth: place.depth })
    }

    /// A new thread with copies of the messages up to this one, and of the private folder.
    pub async fn fork_thread(&self, id: &MessageId) -> Result<ThreadId> {
        let mut writer = self.write().await?;
        let place = place_of(&mut writer, id).await?;
        let source = idle_thread(&mut writer, &place.thread).await?;
        let title = format!("Fork of {}", source.title).chars().take(NAME_CHARS).collect();
        let copy = Thread { folder: source.folder, project: source.project, ..Thread::new(title, source.recipient) };
        // Temporary until it is whole, so that a crash leaves no half of it.
        writer.create_thread(&copy, Some(&self.owner()?)).await?;
        writer.commit().await?;

        let (mut depths, mut after) = (0..place.depth + 1, None);
        while !depths.is_empty() {
            let mut writer = self.store.write(Durability::Process).await?;
            let originals = writer.next_messages(place.segment, &mut depths, Detail::WithNative).await?;
            let copied = |message| Message { id: MessageId::generate(), run_id: None, ..message };
            let line: Vec<_> = originals.into_iter().filter(Message::counts).map(copied).collect();
            writer.graft(&copy.id, Stem { after: after.clone(), branch: None }, &line).await?;
            writer.commit().await?;
            after = line.last().map(|last| last.id.clone()).or(after);
            self.store.give_way().await;
        }
        let (from, to) = (self.private_folder(&source.id), self.private_folder(&copy.id));
        if from.exists() {
            std::fs::create_dir_all(&to).map_err(|error| self.home().unwritable(&error))?;
            off_thread(move || Folder::open(from)?.copy_into(&Folder::open(to)?)).await?;
        }
        if !source.temporary {
            self.change_thread(&copy.id, ThreadChange::Kept).await?;
        }
        Ok(copy.id)
    }

    /// Leaves a gap in its place, and returns once its text is off the disk. Later messages stay.
    pub async fn delete_message(&self, id: &MessageId) -> Result<()> {
        let mut writer = self.write().await?;
        let (place, message) = (place_of(&mut writer, id).await?, writer.message(id).await?);
        let thread = idle_thread(&mut writer, &place.thread).await?;
        if place.depth == 0 && thread.title == title_from(&message.searchable()) {
            writer.change_thread(&thread.id, &ThreadChange::Title(title_from(""))).await?;
        }
        let attached = message.attachments().cloned().collect();
        let mut going = vec![message];
        while let Some(message) = going.pop() {
            for inner in message.tool_calls().filter_map(ToolCall::consultation) {
                // A fork shows the consultations of its source, whose they stay.
                if writer.run(inner).await.is_ok_and(|run| run.thread_id == thread.id) {
                    going.extend(crate::report::conversation_of(&mut writer, inner).await?);
                }
            }
            writer.begin_erasing_message(&thread.id, message).await?;
        }
        let kept = writer.documents(&[bobbin_domain::Holder::Thread(thread.id.clone())]).await?;
        // First: after a crash in between, the message is still there to be deleted.
        self.clear_away(attached, kept.into_iter().map(|document| document.attachment).collect(), &thread).await?;
        writer.commit().await?;
        self.notify(Notice::Thread(thread.id.clone()));
        self.finish_erasing().await
    }
}
