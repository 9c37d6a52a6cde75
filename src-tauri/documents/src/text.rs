//! Plain text, code and CSV.

use bobbin_domain::counted;
use encoding_rs::{Encoding, UTF_8};

use crate::Document;

pub fn read(bytes: &[u8]) -> Result<Document, String> {
    let text = match UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => text,
        (_, _, true) if looks_like(bytes) => {
            return Err("is text in an encoding other than UTF-8. Save it as UTF-8 (in Excel, as “CSV UTF-8”).".into());
        }
        _ => {
            return Err("is not UTF-8 text, a PDF, a Word document, a spreadsheet or an image. \
                        Save it as one of these."
                .into());
        }
    };
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let note = counted(text.lines().count(), "line");
    Ok(Document::plain(text, note))
}

/// Whether the file starts as text does, in any encoding.
pub fn looks_like(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(8192)];
    let is_utf8 = || Encoding::utf8_valid_up_to(start) + 3 >= start.len();
    Encoding::for_bom(start).is_some() || !start.contains(&0) && (is_utf8() || start.iter().all(|byte| *byte > 7))
}
