//! Whether an image file holds nothing but its pixels and how to show them.
//!
//! A decoder reports only the metadata that it knows, so these accept only the parts that are known to be harmless.

use image::ImageFormat;

const PNG_CHUNKS: [&[u8]; 12] =
    [b"IHDR", b"PLTE", b"IDAT", b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"sBIT", b"pHYs", b"bKGD"];

pub fn is_bare(format: ImageFormat, bytes: &[u8]) -> bool {
    let rest = match format {
        ImageFormat::Png => after_png(bytes),
        ImageFormat::Jpeg => after_jpeg(bytes),
        _ => None,
    };
    rest.is_some_and(<[u8]>::is_empty)
}

/// What follows the image's end. None if anything before it may be metadata.
fn after_png(bytes: &[u8]) -> Option<&[u8]> {
    let mut rest = bytes.get(8..)?;
    loop {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        let name = rest.get(4..8)?;
        rest = rest.get(12..)?.get(length..)?;
        if !PNG_CHUNKS.contains(&name) {
            return (name == b"IEND").then_some(rest);
        }
    }
}

fn after_jpeg(mut rest: &[u8]) -> Option<&[u8]> {
    loop {
        rest = &rest[rest.iter().position(|byte| *byte == 0xff)? + 1..];
        let (marker, segment) = rest.split_first()?;
        let is_named = |name: &[u8]| segment.get(2..).is_some_and(|body| body.starts_with(name));
        match marker {
            0xd9 => return Some(segment),
            // Escapes, restarts, the image's start and padding have no length.
            0x00 | 0xd0..=0xd8 | 0xff => continue,
            0xc0..=0xdf => {}
            0xe0 if is_named(b"JFIF\0") => {}
            0xe2 if is_named(b"ICC_PROFILE\0") => {}
            _ => return None,
        }
        rest = segment.get(u16::from_be_bytes(*segment.first_chunk()?).into()..)?;
    }
}
