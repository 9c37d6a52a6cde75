//! Bytes to text, and back to the same kind of bytes.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How much of a stream decides its format.
const HEAD: u64 = 1 << 20;
/// How much of a legacy encoding the detector sees, from the first byte that is not ASCII. It is slow.
const SAMPLE: usize = 1 << 14;

#[derive(Clone, Copy, Debug)]
pub struct Format {
    encoding: &'static Encoding,
    bom: bool,
    /// Lines end in a carriage return alone, as in a CSV file from an old Excel for Mac.
    returns: bool,
}

impl Format {
    pub const PLAIN: Self = Self { encoding: UTF_8, bom: false, returns: false };

    /// None for what is not text.
    fn of(head: &[u8], is_whole: bool) -> Option<Self> {
        let marked = Encoding::for_bom(head).map(|(encoding, _)| encoding);
        let encoding = match marked {
            Some(encoding) => encoding,
            None if head.contains(&0) || head.starts_with(b"%PDF-") => return None,
            None => unmarked(head, is_whole),
        };
        Some(Self { encoding, bom: marked.is_some(), returns: !head.contains(&b'\n') && head.contains(&b'\r') })
    }

    pub fn name(self) -> &'static str {
        self.encoding.name()
    }

    /// Fails with the first character that the encoding lacks.
    pub fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        let mut text = if self.returns { text.replace("\r\n", "\r").replace('\n', "\r") } else { text.to_owned() };
        if self.bom && !text.starts_with('\u{feff}') {
            text.insert(0, '\u{feff}');
        }
        // encoding_rs reads UTF-16 but does not write it.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let order = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(order).collect());
        }
        match self.encoding.encode(&text) {
            (bytes, _, false) => Ok(bytes.into_owned()),
            _ => Err(text.chars().find(|c| self.encoding.encode(c.encode_utf8(&mut [0; 4])).2).unwrap_or('?')),
        }
    }
}

fn unmarked(head: &[u8], is_whole: bool) -> &'static Encoding {
    match str::from_utf8(head) {
        Err(error) if is_whole || error.error_len().is_some() => {
            let end = head.len().min(error.valid_up_to() + SAMPLE);
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&head[..end], is_whole && end == head.len());
            detector.guess(None, Utf8Detection::Deny)
        }
        _ => UTF_8,
    }
}

/// The text of a whole file, its lines ending in LF or CRLF. None for what is not text.
pub fn decode(bytes: &[u8]) -> Option<(String, Format)> {
    let format = Format::of(bytes, true)?;
    let (text, _) = format.encoding.decode_with_bom_removal(bytes);
    Some((if format.returns { text.replace('\r', "\n") } else { text.into_owned() }, format))
}

/// The same as [`decode`], as UTF-8 in bounded memory.
pub fn stream(mut source: impl Read) -> io::Result<Option<impl Read>> {
    let mut head = Vec::with_capacity(1 << 14);
    let is_whole = (source.by_ref().take(HEAD).read_to_end(&mut head)? as u64) < HEAD;
    Ok(Format::of(&head, is_whole).map(|format| {
        let bytes = Cursor::new(head).chain(source);
        let text = DecodeReaderBytesBuilder::new().encoding(Some(format.encoding)).strip_bom(true).build(bytes);
        Lines { text, returns: format.returns }
    }))
}

struct Lines<R> {
    text: R,
    returns: bool,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        if self.returns {
            buffer[..length].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Ok(length)
    }
}
