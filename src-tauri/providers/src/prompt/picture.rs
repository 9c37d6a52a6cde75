//! An image as it goes into a request.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde_json::{Value, json};

pub const PNG: &str = "image/png";
pub const JPEG: &str = "image/jpeg";
pub const GIF: &str = "image/gif";
pub const WEBP: &str = "image/webp";

#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub media_type: &'static str,
    pub bytes: &'a [u8],
    /// In pixels.
    pub longer_side: u32,
}

/// What a message or a result says.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Content<'a> {
    Text(Cow<'a, str>),
    Parts(Vec<Value>),
}

impl<'a> Content<'a> {
    /// Plain text unless there are images, because some servers take nothing else.
    pub fn new(
        text: impl Into<Cow<'a, str>>,
        text_type: &str,
        images: &[Picture],
        image_part: fn(&Picture) -> Value,
    ) -> Self {
        if images.is_empty() {
            return Self::Text(text.into());
        }
        let text = json!({ "type": text_type, "text": text.into() });
        Self::Parts([text].into_iter().chain(images.iter().map(image_part)).collect())
    }
}

impl<'a> Picture<'a> {
    /// Goes by the bytes, because tools mislabel images and services then refuse them.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let (media_type, [width, height]) = match bytes {
            [0x89, b'P', b'N', b'G', ..] => (PNG, [big(bytes, 16, 4)?, big(bytes, 20, 4)?]),
            [0xff, 0xd8, segments @ ..] => (JPEG, jpeg_size(segments)?),
            [b'G', b'I', b'F', ..] => (GIF, [little(bytes, 6, 2)?, little(bytes, 8, 2)?]),
            [b'R', b'I', b'F', b'F', ..] => (WEBP, webp_size(bytes)?),
            _ => return None,
        };
        Some(Self { media_type, bytes, longer_side: width.max(height) })
    }

    pub fn base64(&self) -> String {
        BASE64_STANDARD.encode(self.bytes)
    }

    pub fn data_url(&self) -> String {
        bobbin_domain::data_url(self.media_type, self.bytes)
    }
}

fn big(bytes: &[u8], at: usize, length: usize) -> Option<u32> {
    Some(bytes.get(at..at + length)?.iter().fold(0, |number, &byte| (number << 8) | u32::from(byte)))
}

fn little(bytes: &[u8], at: usize, length: usize) -> Option<u32> {
    Some(big(bytes, at, length)?.swap_bytes() >> (32 - 8 * length))
}

fn jpeg_size(mut segments: &[u8]) -> Option<[u32; 2]> {
    loop {
        let length = match segments {
            // The start of a frame. The gaps in the range are tables.
            [0xff, 0xc0..=0xc3 | 0xc5..=0xc7 | 0xc9..=0xcb | 0xcd..=0xcf, ..] => {
                return Some([big(segments, 7, 2)?, big(segments, 5, 2)?]);
            }
            [0xff, 0xff, ..] => 1,
            [0xff, ..] => 2 + big(segments, 2, 2)? as usize,
            _ => return None,
        };
        segments = segments.get(length..)?;
    }
}

fn webp_size(bytes: &[u8]) -> Option<[u32; 2]> {
    const FOURTEEN_BITS: u32 = 0x3fff;
    match bytes.get(8..16)? {
        b"WEBPVP8 " => Some([little(bytes, 26, 2)?, little(bytes, 28, 2)?].map(|side| side & FOURTEEN_BITS)),
        b"WEBPVP8L" => little(bytes, 21, 4).map(|both| [both, both >> 14].map(|side| (side & FOURTEEN_BITS) + 1)),
        b"WEBPVP8X" => Some([little(bytes, 24, 3)? + 1, little(bytes, 27, 3)? + 1]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn type_and_size_come_from_the_header() {
        let headers: [(&[u8], _); 6] = [
            (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x02\0\0\x01\x2c", PNG),
            (b"\xff\xd8\xff\xc4\0\x04ab\xff\xff\xc2\0\x11\x08\x01\x2c\0\x02", JPEG),
            (b"GIF89a\x02\0\x2c\x01", GIF),
            (b"RIFF....WEBPVP8 .......\x9d\x01\x2a\x02\0\x2c\x41", WEBP),
            (b"RIFF....WEBPVP8L..../\x01\xc0\x4a\x10", WEBP),
            (b"RIFF....WEBPVP8X........\x01\0\0\x2b\x01\0", WEBP),
        ];
        for (header, media_type) in headers {
            let picture = Picture::read(header).unwrap();
            assert_eq!((picture.media_type, picture.longer_side), (media_type, 300));
            assert!((0..header.len()).all(|end| Picture::read(&header[..end]).is_none()));
        }
    }
}
