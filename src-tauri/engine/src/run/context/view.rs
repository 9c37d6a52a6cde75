//! A stored message as a model is to read it.

use bobbin_domain::{Message, Result, Role, trimmed};
use bobbin_providers::Images;
use bobbin_store::{Reader, Store};

use super::{attachments, estimate};

/// Less would tell a model nothing.
const LEAST_BYTES: usize = 256;
const LEAST_IMAGES: usize = 3;
/// Old images leave this many at a time, since each that leaves costs the service's cache.
const IMAGES_A_STEP: usize = 4;
const UNDONE: &str = "\n[The user has since undone the changes that this call made to files.]";

#[derive(Clone, Copy)]
pub struct Shares {
    /// In estimated tokens.
    pub room: u64,
    pub inline_bytes: u64,
}

/// Its results together take at most about half of `room`, so that the run that needs them can go on.
pub async fn as_sent(
    reader: &mut Reader,
    mut message: Message,
    Shares { room, inline_bytes }: Shares,
) -> Result<Message> {
    attachments::open(reader, &mut message, inline_bytes).await?;
    let share = room / 2 / message.tool_calls().count().max(1) as u64;
    for result in message.tool_calls_mut().filter_map(|call| call.ended_mut()) {
        if result.output.len() as u64 > share && estimate::text(&result.output) > share {
            // In coarse steps, so that a small change of the room leaves the service's cache warm.
            let bytes = estimate::truncated(&result.output, share).len().max(LEAST_BYTES);
            let step = 1 << (bytes.ilog2() - 2);
            result.output = trimmed(&result.output, bytes / step * step).into_owned();
        }
        if result.changes.as_ref().is_some_and(|changes| changes.undone) {
            result.output.push_str(UNDONE);
        }
    }
    Ok(message)
}

/// The bytes of the newest images, and of all in the last question.
pub async fn images_of(messages: &[Message], store: &Store) -> Result<Images> {
    let all: Vec<_> = messages.iter().flat_map(Message::sights).collect();
    let gone = all.len().saturating_sub(LEAST_IMAGES) / IMAGES_A_STEP * IMAGES_A_STEP;
    let question = messages.iter().rfind(|message| message.role == Role::User);
    let mut images = Images::new();
    for image in all.into_iter().skip(gone).chain(question.into_iter().flat_map(Message::sights)) {
        let mut reader = store.read().await?;
        // An import may have named it without holding it.
        if !images.contains_key(&image.file) && reader.file_size(&image.file).await?.is_some() {
            images.insert(image.file.clone(), reader.picture(&image.file).await?);
        }
    }
    Ok(images)
}
