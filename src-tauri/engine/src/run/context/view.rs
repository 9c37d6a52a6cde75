//! A stored message as a model is to read it.

use bobbin_domain::{Attachment, Message, Part, Result, trimmed};
use bobbin_providers::Images;
use bobbin_store::Store;

use super::estimate;

/// Less would tell a model nothing.
const LEAST_BYTES: usize = 256;
const LEAST_IMAGES: usize = 3;
/// Old images leave this many at a time, since each that leaves costs the service's cache.
const IMAGES_A_STEP: usize = 4;
const UNDONE: &str = "\n[The user has since undone the changes that this call made to files.]";

/// Its results together take at most about half of `room`, so that the run that needs them can go on.
pub fn as_sent(mut message: Message, room: u64) -> Message {
    for part in &mut message.parts {
        if let Part::Attachment(Attachment { name, text }) = part {
            *part = Part::Text { text: format!("<attachment name={name:?}>\n{text}\n</attachment>") };
        }
    }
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
    message
}

/// The bytes of the newest images that tools returned.
pub async fn images_of(messages: &[Message], store: &Store) -> Result<Images> {
    let all: Vec<_> =
        messages.iter().flat_map(Message::tool_calls).flat_map(|call| call.result().images.clone()).collect();
    let gone = all.len().saturating_sub(LEAST_IMAGES) / IMAGES_A_STEP * IMAGES_A_STEP;
    let mut images = Images::new();
    for image in all.into_iter().skip(gone) {
        let bytes = store.read().await?.file(&image.file).await?;
        images.insert(image.file, bytes);
    }
    Ok(images)
}
