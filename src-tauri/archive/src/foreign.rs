//! Other programs' conversations as threads. Their ids follow from the export's, so that the same conversation is the
//! same thread in every import, on every computer.

use std::ops::ControlFlow;
use std::path::Path;

use bobbin_domain::*;
use bobbin_foreign::{Conversation, Item, Origin, Said, Upload};
use bobbin_store::Stem;
use tokio::runtime::Handle;

use crate::format::ThreadRecord;
use crate::intake::{Entry, Intake};
use crate::{Report, Transfer};

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].into()
}

struct Reading {
    conversation: Conversation,
    digest: String,
    has_begun: bool,
}

impl Reading {
    /// Those of one thread begin alike, and so stand together in the index of ids.
    fn message_id(&self, key: &str) -> MessageId {
        format!("msg_{}{}", &self.digest[..16], &digest(key)[..16]).into()
    }

    fn thread(&self, first: &Message) -> ThreadRecord {
        let Conversation { title, created_at, updated_at, pinned, archived, current, .. } = &self.conversation;
        let title = if title.trim().is_empty() { title_from(&first.searchable()) } else { title.trim().into() };
        let thread = Thread {
            id: format!("thread_{}", self.digest).into(),
            created_at: *created_at,
            updated_at: *updated_at,
            pinned: *pinned,
            archived: *archived,
            ..Thread::new(title, Recipient::default())
        };
        ThreadRecord { thread, current: Some(self.message_id(current)), unsent: Vec::new() }
    }

    fn message(&self, Said { key, role, created_at, model, mut parts, files, .. }: Said) -> (Message, Vec<Vec<u8>>) {
        let origin = self.conversation.origin;
        let author = (role == Role::Assistant).then(|| Author {
            revision: String::new().into(),
            agent: origin.name().into(),
            colour: match origin {
                Origin::ChatGpt => Colour::Teal,
                Origin::Claude => Colour::Rust,
                Origin::OpenWebUi => Colour::Slate,
            },
            provider: origin.name().into(),
            model: model.unwrap_or_default(),
        });
        parts.extend(files.iter().map(|upload| part(upload, role)));
        let message = Message { id: self.message_id(&key), parts, author, created_at, ..Message::new(role, "") };
        (message, files.into_iter().filter_map(|upload| upload.bytes).collect())
    }
}

fn part(Upload { name, bytes }: &Upload, role: Role) -> Part {
    let content = bytes.as_deref().unwrap_or_default();
    let attachment = Attachment {
        name: limits::clean_name("", name).unwrap_or_else(|_| "attachment".into()),
        file: bytes.as_ref().map(|bytes| blake3::hash(bytes).to_hex().to_string()),
        media_type: bobbin_documents::media_type(name, content).into(),
        bytes: content.len() as u64,
    };
    match attachment.file.clone().filter(|_| role == Role::Assistant && attachment.is_image()) {
        Some(file) => Part::Image(Image { file, media_type: attachment.media_type }),
        None => Part::Attachment(attachment),
    }
}

fn size(message: &Message) -> usize {
    let part = |part: &Part| match part {
        Part::Text { text } | Part::Reasoning { text } => text.len(),
        Part::ToolCall(call) => call.arguments.len() + call.result().output.len(),
        _ => 0,
    };
    message.parts.iter().map(part).sum()
}

pub fn take_in(transfer: &Transfer, path: &Path) -> Result<Report> {
    let (runtime, mut intake) = (Handle::current(), Intake::new(transfer));
    let (mut reading, mut outcome, mut absent) = (None::<Reading>, Ok(()), 0);
    let mut take = async |item| {
        match (item, &mut reading) {
            (Item::Conversation(conversation), _) => {
                intake.report.source = conversation.origin.name().into();
                let digest = digest(&format!("{}\n{}", conversation.origin.name(), conversation.key));
                reading = Some(Reading { conversation, digest, has_begun: false });
            }
            (Item::Message(said), Some(reading)) => {
                absent += said.files.iter().filter(|upload| upload.bytes.is_none()).count();
                let after = said.parent.as_deref().map(|key| reading.message_id(key));
                let (message, files) = reading.message(said);
                if !std::mem::replace(&mut reading.has_begun, true) {
                    intake.take(Entry::Thread(Box::new(reading.thread(&message)), Vec::new()), 0).await?;
                }
                let bytes = size(&message) + files.iter().map(Vec::len).sum::<usize>();
                intake.take(Entry::Line(Stem { after, branch: None }, vec![message], files), bytes).await?;
            }
            (Item::Message(_), None) => {}
            (Item::Skipped { what, why }, _) => intake.report.skip(&what, &why),
            (Item::Failed { what, why }, _) => intake.report.fail(&what, &why),
            (Item::Progress { done, total }, _) => transfer.advance(done, total)?,
        }
        transfer.check()
    };
    let read = bobbin_foreign::read(path, &transfer.scratch, &mut |item| {
        outcome = runtime.block_on(take(item));
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    // A file that breaks off has still given what came before.
    let outcome = match read {
        Err(error) if reading.is_some() => {
            outcome.inspect(|()| intake.report.fail("The rest of the file", &error.message))
        }
        read => read.and(outcome),
    };
    let mut report = runtime.block_on(intake.finish(outcome, true))?;
    if absent > 0 {
        report
            .remarks
            .push(format!("Attachments that the export names but does not hold: {absent}. They are shown by name."));
    }
    Ok(report)
}
