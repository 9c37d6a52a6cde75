//! A message's attachments as a model is to read them.

use bobbin_domain::{Attachment, Image, Message, Part, Result, Role};
use bobbin_store::Reader;

/// Text goes whole while it fits `inline_bytes`, and otherwise only its opening.
pub async fn open(reader: &mut Reader, message: &mut Message, inline_bytes: u64) -> Result<()> {
    let (mut left, mut images) = (inline_bytes, Vec::new());
    let opening_bytes = inline_bytes as usize / 8 / message.attachments().count().max(1);
    for part in &mut message.parts {
        let Part::Attachment(attachment) = part else { continue };
        let Attachment { name, file, media_type, .. } = &*attachment;
        let hash = file.as_deref().unwrap_or_default();
        let content = match reader.reading(hash).await? {
            None => "[This file is not available.]".into(),
            Some(reading) if reading.problem.is_some() => format!("[{}]", reading.problem.unwrap_or_default()),
            Some(reading) if attachment.is_image() => {
                images.push(Part::Image(Image { file: hash.into(), media_type: media_type.clone() }));
                format!("[An image of {} pixels.]", reading.note)
            }
            Some(reading) if reading.length <= left => {
                left -= reading.length;
                reader.passages(hash, 0..reading.passages).await?.into_iter().map(|passage| passage.text).collect()
            }
            Some(reading) => {
                let first = reader.passages(hash, 0..1).await?.pop().map(|passage| passage.text).unwrap_or_default();
                let opening = &first[..first.floor_char_boundary(opening_bytes)];
                format!("{opening}\n[Only the opening of its {}. file_search finds the rest.]", reading.note)
            }
        };
        *part = Part::Text { text: format!("<attachment name={name:?}>\n{}\n</attachment>", content.trim_end()) };
    }
    if message.role == Role::User {
        message.parts.extend(images);
    }
    Ok(())
}
