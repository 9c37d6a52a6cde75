//! Which of a history's images the model is shown.

use std::collections::HashMap;

use bobbin_domain::{CallState, Image, Message, Protocol, ToolCall};

use super::picture::{GIF, JPEG, PNG, Picture, WEBP};
use super::{Draft, Parameter};
use crate::preset::Service;

/// The bytes of images, by their hash.
pub type Images = HashMap<String, Vec<u8>>;

/// What a service still takes. Bytes are counted before Base64 adds a third.
struct Room {
    types: &'static [&'static str],
    side: u32,
    bytes_each: usize,
    bytes: usize,
    count: usize,
}

impl Room {
    fn of(draft: &Draft) -> Self {
        // Mistral's count and size, within the 20 MB that Gemini takes in a request.
        let mut room = Self {
            types: &[PNG, JPEG, GIF, WEBP],
            side: u32::MAX,
            bytes_each: 10_000_000,
            bytes: 12_000_000,
            count: 8,
        };
        // A maker's limits hold behind a gateway too.
        match (draft.server.service, draft.server.protocol) {
            (Service::Groq, _) => (room.bytes, room.count) = (3_000_000, 5),
            (Service::Ollama, _) | (_, Protocol::Gemini) => room.types = &[PNG, JPEG, WEBP],
            (Service::Xai | Service::LmStudio | Service::LlamaCpp, _) => room.types = &[PNG, JPEG],
            (service, _) if service == Service::Anthropic || draft.model_is(&["claude"]) => {
                (room.side, room.bytes_each) = (8000, 3_750_000);
            }
            _ if draft.model_is(&["gemini"]) => room.types = &[PNG, JPEG, WEBP],
            _ if draft.model_is(&["grok"]) => room.types = &[PNG, JPEG],
            _ => {}
        }
        if draft.prompt.model.sees_images == Some(false) || draft.omits(Parameter::Images) {
            room.count = 0;
        } else if draft.omits(Parameter::SeveralImages) {
            room.count = 1;
        }
        room
    }

    fn admits(&mut self, picture: &Picture) -> bool {
        let fits = self.count > 0
            && self.types.contains(&picture.media_type)
            && picture.longer_side <= self.side
            && picture.bytes.len() <= self.bytes_each.min(self.bytes);
        if fits {
            self.count -= 1;
            self.bytes -= picture.bytes.len();
        }
        fits
    }
}

/// The images that are sent, each with its place in the history, since one file can stand in several.
pub struct Sight<'a>(Vec<(&'a Image, Picture<'a>)>);

impl<'a> Sight<'a> {
    /// Gives the room to the newest images.
    pub fn of(draft: &mut Draft<'a>) -> Self {
        let (prompt, mut room) = (draft.prompt, Room::of(draft));
        let all: Vec<_> = prompt.messages.iter().flat_map(Message::sights).collect();
        let shown = all.into_iter().rev().filter_map(|image| {
            let picture = Picture::read(prompt.images.get(&image.file)?)?;
            let this = Parameter::image(&image.file);
            (!draft.omits(this) && room.admits(&picture) && draft.sends(this)).then_some((image, picture))
        });
        let shown: Vec<_> = shown.collect();
        draft.sent.extend([Parameter::Images, Parameter::SeveralImages].into_iter().take(shown.len()));
        Self(shown)
    }

    /// Those of `images` that are sent, and a sentence about any others.
    pub fn show<'b>(&self, images: impl IntoIterator<Item = &'b Image>) -> (Vec<Picture<'a>>, Option<String>) {
        let find =
            |image: &Image| self.0.iter().find(|(shown, _)| std::ptr::eq(*shown, image)).map(|(_, picture)| *picture);
        let images: Vec<_> = images.into_iter().collect();
        let pictures: Vec<_> = images.iter().copied().filter_map(find).collect();
        let note = match images.len() - pictures.len() {
            0 => None,
            1 => Some("(The user sees an image here that you cannot see.)".into()),
            unseen => Some(format!("(The user sees {unseen} images here that you cannot see.)")),
        };
        (pictures, note)
    }
}

pub fn returned_by(call: &ToolCall) -> &[Image] {
    if let CallState::Ended(result) = &call.state { &result.images } else { &[] }
}
